"""Solving H d = g for Newton's direction: exactly if H is small, and roughly if it is not."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mlalgos._internal.validation import Array

LinearMap: TypeAlias = Callable[[Array], Array]

DAMPING = 1e-12  # The share of extra curvature that makes a flat direction solvable.


def solve_scaled(H: Array, g: Array) -> Array:
    """Solve H d = g in units that give every parameter a curvature of 1."""
    unit = np.sqrt(np.where(H.diagonal() > 0, H.diagonal(), 1))
    scaled = H / unit / unit[:, None] + DAMPING * np.eye(len(H))
    return (np.linalg.solve(scaled, (g.T / unit).T).T / unit).T


def conjugate_gradients(multiply: LinearMap, g: Array, guess: LinearMap) -> Array:
    """Solve :math:`H d = g` roughly, given only ``multiply(v)``, which is :math:`H v`.

    Each round improves :math:`d` along a new direction, chosen to spoil no earlier round's work.
    ``guess(r)`` is a cheap stand-in for :math:`H^{-1} r`: the better it is, the fewer the rounds.
    The shorter :math:`g`, the closer the answer.

    Examples
    --------
    >>> H = np.array([[2.0, 1.0], [1.0, 2.0]])
    >>> conjugate_gradients(lambda v: H @ v, np.array([3.0, 0.0]), lambda r: r / 2).round(6)
    array([ 2., -1.])
    """
    d, residual, v = np.zeros_like(g), g, guess(g)
    size = np.vdot(residual, v)
    small_enough = size * min(0.1, 3 * size**0.25)
    for _ in range(10 * g.size):
        if size <= small_enough:
            break
        Hv = multiply(v)
        length = size / np.vdot(v, Hv)
        d, residual = d + length * v, residual - length * Hv
        correction = guess(residual)
        previous, size = size, np.vdot(residual, correction)
        v = correction + size / previous * v
    return d


def guess_by_shared_hessian(A: Array, curvatures: Array, penalty: Array) -> LinearMap:
    """Let one small Hessian, with the classes' mean curvature in each row, serve every class."""
    B = A * np.sqrt(curvatures)[:, None]
    return solve_scaled(B.T @ B + np.diag(penalty), np.eye(len(penalty))).dot


def guess_by_diagonal(diagonal: Array, penalised: Array, m: int) -> LinearMap:
    """Let the diagonal of the Hessian stand in for the whole.

    m rows bend the cost in at most m directions. In all others it has the penalty's one curvature,
    which a single round deals with if the columns past the m steepest keep a common unit.
    """
    common = np.sort(diagonal)[-min(m, len(diagonal))]
    unit = np.maximum(diagonal, common * penalised)
    return lambda r: (r.T / unit).T
