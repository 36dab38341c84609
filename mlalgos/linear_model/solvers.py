"""Solving H d = g for Newton's direction: exactly if H is small, and roughly if it is not."""

import numpy as np

from mlalgos._internal.validation import Array

DAMPING = 1e-12  # The share of extra curvature that makes a flat direction solvable.


def softmax_hessian(A: Array, p: Array, shares: Array, penalty: Array) -> Array:
    """The Hessian for K classes, which has an n × n block for each pair of them."""
    n, K = penalty.shape
    H = np.empty((n, K, n, K))
    for k in range(K):
        for other in range(k + 1):
            c = shares[:, 0] * p[:, k] * ((k == other) - p[:, other])
            H[:, k, :, other] = H[:, other, :, k] = (A.T * c) @ A
    return H.reshape(n * K, n * K) + np.diag(penalty.ravel())


class ImplicitHessian:
    """A Hessian too large to write out. It can multiply a vector, and roughly divide one."""

    def __init__(self, A: Array, p: Array, shares: Array, penalty: Array) -> None:
        m, n = A.shape
        c = (shares * p * (1 - p)).reshape(m, -1).mean(axis=1)
        column_penalty = penalty.reshape(n, -1)[:, 0]
        diagonal = np.einsum("ij,ij,i->j", A, A, c) + column_penalty
        diagonal[diagonal == 0] = 1
        if p.ndim == 2 and n <= min(m, 200 * p.shape[1]):
            # One small Hessian, with the classes' mean curvature in each row, serves every class.
            B = A * np.sqrt(c)[:, None]
            shared = B.T @ B + np.diag(column_penalty + 1e-8 * diagonal)
            inverse = solve_scaled(shared, np.eye(n))
            self.divide = lambda r: inverse @ r
        else:
            # m rows bend the cost in at most m directions. All others have the penalty's curvature,
            # which one round deals with if the columns past the m steepest keep a common unit.
            common = np.sort(diagonal)[-min(m, n)]
            unit = np.maximum(diagonal, common * (column_penalty > 0))
            self.divide = lambda r: (r.T / unit).T
        self.A, self.p, self.weighted_p = A, p, shares * p
        self.stiffness = (penalty.T + DAMPING * diagonal).T

    def __matmul__(self, v: Array) -> Array:
        A, p = self.A, self.p
        dz = (v.T @ A.T).T
        mean_dz = p * dz if p.ndim == 1 else (p * dz).sum(axis=1, keepdims=True)
        return ((self.weighted_p * (dz - mean_dz)).T @ A).T + self.stiffness * v


def solve(H: Array | ImplicitHessian, g: Array) -> Array:
    """Solve H d = g, even where the cost is flat. ``g`` may have a column for each class."""
    if isinstance(H, ImplicitHessian):
        d = conjugate_gradients(H, g)
    else:
        d = solve_scaled(H, g.ravel()).reshape(g.shape)
    # Moving every class alike changes no probability, so leave that part out.
    return d if d.ndim == 1 else d - d.mean(axis=1, keepdims=True)


def solve_scaled(H: Array, g: Array) -> Array:
    """Solve H d = g in units that give every parameter a curvature of 1."""
    unit = np.sqrt(np.where(H.diagonal() > 0, H.diagonal(), 1))
    scaled = H / unit / unit[:, None] + DAMPING * np.eye(len(H))
    return (np.linalg.solve(scaled, (g.T / unit).T).T / unit).T


def conjugate_gradients(H: ImplicitHessian, g: Array) -> Array:
    """Solve H d = g roughly. The shorter ``g``, the closer the answer.

    Each round improves d along a new direction, chosen to spoil no earlier round's work.
    """
    d, residual, v = np.zeros_like(g), g, H.divide(g)
    size = np.vdot(residual, v)
    small_enough = size * min(0.1, 3 * size**0.25)
    for _ in range(10 * g.size):
        if size <= small_enough:
            break
        Hv = H @ v
        length = size / np.vdot(v, Hv)
        d, residual = d + length * v, residual - length * Hv
        correction = H.divide(residual)
        previous, size = size, np.vdot(residual, correction)
        v = correction + size / previous * v
    return d
