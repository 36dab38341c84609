"""Training: one generator of states, which ``solve`` runs to its end."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Literal

import numpy as np
import torch

from mlalgos._internal.loops import last
from mlalgos._internal.parameters import Count, NonNegative, Seed, check_value
from mlalgos._internal.progress import with_progress
from mlalgos._internal.validation import Array, check_size
from mlalgos.exceptions import ConvergenceWarning, warn
from mlalgos.optim import Adam, descend
from mlalgos.pinn.marquardt import levenberg_marquardt
from mlalgos.pinn.problem import Problem
from mlalgos.pinn.residuals import Residuals
from mlalgos.pinn.solution import Solution

Method = Literal["lm", "adam"]
Activation = Literal["tanh", "relu"]

MAX_ITER = {"lm": 500, "adam": 5000}
ADAM_STRIDE = 50  # A check costs several of Adam's steps.
PATIENCE = 10


def training_states(
    problem: Problem,
    *,
    method: Method = "lm",
    tol: float = 1e-4,
    max_iter: int | None = None,
    learning_rate: float = 0.01,
    activation: Activation = "tanh",
    random_state: Seed = None,
) -> Iterator[Solution]:
    """Yield a :class:`Solution` at the start and after each step (for Adam, each 50 steps).

    The parameters are those of :func:`solve`. This never warns: read ``converged``.
    """
    check_value("problem", problem, Problem)
    check_value("method", method, Method)
    check_value("tol", tol, NonNegative)
    check_value("max_iter", max_iter, Count | None)
    check_value("activation", activation, Activation)
    check_value("random_state", random_state, Seed)
    adam = Adam(learning_rate)  # This checks the learning rate, whichever the method.
    cap, rng = max_iter or MAX_ITER[method], np.random.default_rng(random_state)
    states = train(problem, activation, rng, adam if method == "adam" else None, cap, tol)
    return on_one_thread(states)


def on_one_thread(states: Iterator[Solution]) -> Iterator[Solution]:
    """Compute each state with torch on one thread, and give the caller's setting back in between.

    The tensors are small, so threads mostly wait for each other, and for NumPy's. On a busy
    machine that takes many times as long as the work.
    """
    while True:
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            state = next(states, None)
        finally:
            torch.set_num_threads(threads)
        if state is None:
            return
        yield state


def train(
    problem: Problem,
    activation: str,
    rng: np.random.Generator,
    adam: Adam | None,
    cap: int,
    tol: float,
) -> Iterator[Solution]:
    """Take up to ``cap`` steps of Adam, or else of Levenberg–Marquardt, and check each state."""
    residuals = Residuals(problem, activation, rng)
    network, theta = residuals.network, residuals.start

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
        residual, misfit = residuals.check(theta, refine=adam is None)
        misfits.append(misfit)
        # Noise keeps the misfit above any tolerance, so it need only have stopped changing.
        settled = len(misfits) == PATIENCE and np.ptp(misfits) < 5 * tol
        # A few readings pull the residual up to about their own misfit; far more is a failure.
        converged = bool(math.hypot(residual, misfit) <= tol or (settled and residual < 3 * misfit))
        factors = np.exp(theta[len(theta) - len(problem.unknowns) :]).tolist()
        guesses = zip(problem.unknowns.items(), factors, strict=True)
        constants = {name: guess * factor for (name, guess), factor in guesses}
        points = {term.name: term.points for term in residuals.terms}
        yield Solution(network, theta, points, constants, step, residual, misfit, converged)
        if converged:
            return


def solve(
    problem: Problem,
    *,
    method: Method = "lm",
    tol: float = 1e-4,
    max_iter: int | None = None,
    learning_rate: float = 0.01,
    activation: Activation = "tanh",
    random_state: Seed = None,
    verbose: bool = False,
) -> Solution:
    """Train a network to satisfy a problem's equation, conditions and readings.

    It minimises the sum of their mean squared residuals. Each residual is first divided by how
    strongly it responds to the network, so that the units of an equation do not matter.

    Parameters
    ----------
    problem : Problem
        What to solve, and the size of the network.
    method : "lm" or "adam"
        Levenberg–Marquardt, which also adds points where the residual is worst, or full-batch Adam.
    tol : float
        Stop when the residual *on fresh points*, relative to the size of the solution, is at most
        this. Noisy readings never allow that. With them, stop when ten states in a row have misfits
        within ``5 * tol`` of each other, and the residual is under three misfits.
    max_iter : int or None
        The most steps: by default 500, or 5,000 of Adam. Ending unconverged warns.
    learning_rate : float
        Adam's learning rate.
    activation : "tanh" or "relu"
        ReLU is for comparison only: its second derivatives are zero.
    random_state : int, Generator or None
        The seed of the first weights and of the points.
    verbose : bool
        Show progress on one line.

    Examples
    --------
    >>> from mlalgos.pinn import Heat1D
    >>> solution = solve(Heat1D(diffusivity=0.1), tol=1e-3, random_state=0)
    >>> solution([[0.5, 0.0], [0.5, 1.0]]).round(2)
    array([[1.  ],
           [0.37]])
    """
    states = training_states(
        problem,
        method=method,
        tol=tol,
        max_iter=max_iter,
        learning_rate=learning_rate,
        activation=activation,
        random_state=random_state,
    )
    solution = last(with_progress(states) if verbose else states)
    if not solution.converged:
        message = (
            f"solve has not converged to tol={tol:g} ({solution}). Check that the conditions agree "
            "where they meet and rule out u = 0, and that the problem's scale is about right. "
            "Then raise max_iter, or the problem's hidden."
        )
        warn(message, ConvergenceWarning)
    return solution
