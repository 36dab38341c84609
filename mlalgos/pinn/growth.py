"""How much an equation can amplify a small error."""

import numpy as np
import torch

from mlalgos._internal.validation import Array
from mlalgos.pinn.problem import Problem
from mlalgos.pinn.residuals import slopes
from mlalgos.pinn.solution import Solution


@torch.enable_grad()
def sensitivities(problem: Problem, solution: Solution, points: Array) -> Array:
    """The equation's slopes by u, u_t and u_tt, shape (3, m, residuals, outputs).

    The units are the network's scales, and the length of its span of time.
    """
    assert problem.equation is not None
    asked, network = problem.arguments(problem.equation), solution.network
    names = [
        u + by for by in ["", f"_{problem.time}", f"_{2 * problem.time}"] for u in network.scales
    ]
    given = problem.known(points)
    wanted = [name for name in dict.fromkeys(names + asked) if name not in given]
    values = torch.tensor(network.values(solution.theta, points, wanted), requires_grad=True)
    given |= dict(zip(wanted, values.T, strict=True))
    found = problem.equation(**{name: given[name] for name in asked})
    found = found if isinstance(found, tuple | list) else [found]
    M = np.hstack([slopes(r, [{"": values}])[0][..., : len(names)] for r in found])
    units = np.outer(np.ptp(solution.span) ** -np.arange(3.0), list(network.scales.values()))
    M = np.nan_to_num(M * units.ravel())
    M /= np.abs(M).max(axis=2, keepdims=True) + np.finfo(float).tiny
    return np.stack(np.split(M, 3, axis=2))


def growth(problem: Problem, solution: Solution, points: Array) -> float:
    r"""The logarithm of the factor by which an error may grow over one network's span.

    Near a point, an error :math:`v e^{\lambda t}` obeys the equation if
    :math:`(M_0 + \lambda M_1 + \lambda^2 M_2)\, v = 0`, where the matrices are the
    ``sensitivities``. This is the mean over ``points`` of the fastest such rate, or of 0 where
    every error fades. Errors that vary quickly across space are not considered.
    """
    M0, M1, M2 = sensitivities(problem, solution, points)
    one = np.tile(np.eye(M0.shape[2]), (len(points), 1, 1))
    # The same condition is (A + λB)(v, λv) = 0. B may have no inverse, so solve for 1 / (π − λ).
    A, B = np.block([[M0, M1], [0 * one, one]]), np.block([[0 * M2, M2], [-one, 0 * one]])
    inverses = np.linalg.eigvals(np.linalg.pinv(A + np.pi * B) @ B)
    rates = np.pi - 1 / np.where(abs(inverses) > 1e-6, inverses, 1 / np.pi)
    return float(rates.real.max(axis=1).clip(min=0).mean())
