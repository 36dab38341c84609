"""Training one network, as a generator of its states."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np

from mlalgos._internal.validation import Array, check_size
from mlalgos.optim import Adam, descend
from mlalgos.pinn.marquardt import levenberg_marquardt
from mlalgos.pinn.residuals import Residuals
from mlalgos.pinn.solution import Solution

ADAM_STRIDE = 50  # A check costs several of Adam's steps.
PATIENCE = 10


def train(
    residuals: Residuals, cap: int, tol: float, adam: Adam | None = None, least_size: float = 0
) -> Iterator[Solution]:
    """Take up to ``cap`` steps of Adam, or else of Levenberg–Marquardt, and check each state."""
    problem, network, theta = residuals.problem, residuals.network, residuals.start

    path: Iterator[tuple[int, Array]]
    if adam is None:
        check_size(len(residuals(theta)), len(theta), "The Jacobian")
        steps = levenberg_marquardt(residuals, residuals.jacobian, theta)
        path = enumerate(islice(steps, cap + 1))
    else:
        run = descend(residuals.cost_and_gradient, theta, adam, epochs=cap)
        path = ((s.step, s.theta) for s in run if s.step % ADAM_STRIDE == 0 or s.step == cap)

    misfits: deque[float] = deque(maxlen=PATIENCE)
    for step, theta in path:
        residual, misfit = residuals.check(theta, adam is None, least_size)
        misfits.append(misfit)
        # Noise keeps the misfit above any tolerance, so it need only have stopped changing.
        settled = len(misfits) == PATIENCE and np.ptp(misfits) < 5 * tol
        # A few readings pull the residual up to about their own misfit; far more is a failure.
        converged = bool(math.hypot(residual, misfit) <= tol or (settled and residual < 3 * misfit))
        converged = converged and residuals.explains_readings(theta)
        factors = np.exp(theta[len(theta) - len(problem.unknowns) :]).tolist()
        guesses = zip(problem.unknowns.items(), factors, strict=True)
        constants = {name: guess * factor for (name, guess), factor in guesses}
        points = {term.name: term.points for term in residuals.terms}
        yield Solution(network, theta, points, constants, step, residual, misfit, converged)
        if converged:
            return
