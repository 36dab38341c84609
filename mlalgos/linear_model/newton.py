"""Newton's method on the cross-entropy of a linear model."""

import copy
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlalgos._internal.blocks import blocks
from mlalgos._internal.loops import last
from mlalgos._internal.moments import EPSILON
from mlalgos._internal.validation import Array
from mlalgos.linear_model.solvers import (
    DAMPING,
    conjugate_gradients,
    guess_by_diagonal,
    guess_by_shared_hessian,
    solve_scaled,
)
from mlalgos.losses import any_cross_entropy, sigmoid, softmax

LARGEST_HESSIAN = 200  # Past this many parameters, or half as many for softmax, do not form it.
PERFECT_FIT = 1e-12  # Separable classes have no minimum, so a cost this low is the end.


def hessian(A: Array, curvatures: Array) -> Array:
    r""":math:`H = \sum_i c_i a_i a_i^\top`, where :math:`a_i` is row :math:`i` of ``A``.

    With two classes, the curvature of row :math:`i` is :math:`c_i = p_i (1 - p_i) / m`.

    Examples
    --------
    >>> hessian(np.array([[2.0, 1.0]]), np.array([0.25]))
    array([[1.  , 0.5 ],
           [0.5 , 0.25]])
    """
    return (A.T * curvatures) @ A


def cross_entropy_hessian(A: Array, p: Array, shares: Array) -> Array:
    """The Hessian at the probabilities ``p``. K classes have a block for each pair of them."""
    if p.ndim == 1:
        return hessian(A, shares * p * (1 - p))
    n, K = A.shape[1], p.shape[1]
    H = np.empty((n, K, n, K))
    for k in range(K):
        for other in range(k + 1):
            curvatures = shares * p[:, k] * ((k == other) - p[:, other])
            H[:, k, :, other] = H[:, other, :, k] = hessian(A, curvatures)
    return H.reshape(n * K, n * K)


class NewtonState(NamedTuple):
    """Where Newton's method stands."""

    #: The parameters: shape (n,) for two classes, and otherwise (n, K).
    theta: Array
    #: The scores of the training rows, ``A @ theta``.
    z: Array
    #: The cost, penalty included.
    cost: float
    #: The gradient of that cost.
    gradient: Array


class LogisticCost:
    r"""The cross-entropy of :math:`A \theta`, plus :math:`\sum_j \lambda_j \theta_j^2 / 2`.

    Parameters
    ----------
    A : array of shape (m, n)
        The features, and a column of ones if there is to be a bias.
    y : array of shape (m,) or (m, K)
        0 or 1 for two classes; for more, a 1 in the column of each row's class.
    penalty : float or array of shape (n,)
        :math:`\lambda_j` for each column.
    weights : array of shape (m,), or None
        How many times each row counts in the mean.
    """

    def __init__(
        self, A: Array, y: Array, penalty: Array | float = 0.0, weights: Array | None = None
    ) -> None:
        self.A, self.y = A, y
        self.shares = np.full(len(A), 1 / len(A)) if weights is None else weights / weights.sum()
        self.penalties = np.full((*y.shape[1:], A.shape[1]), penalty).T  # One for each parameter.
        self.forms_hessian = self.penalties.size <= LARGEST_HESSIAN / y.ndim

    def scores(self, theta: Array) -> Array:
        """``A @ theta``, stored column by column, which makes sums over the classes quick."""
        return (theta.T @ self.A.T).T

    def at(self, theta: Array) -> NewtonState:
        """The scores, the cost and the gradient at ``theta``."""
        z = self.scores(theta)
        cost, dJ_dz = any_cross_entropy(z, self.y, self.shares)
        shrinkage = self.penalties * theta
        cost += float(np.vdot(theta, shrinkage)) / 2
        return NewtonState(theta, z, cost, self.A.T @ dJ_dz + shrinkage)

    def direction(self, state: NewtonState) -> Array:
        """Newton's direction :math:`d`, which solves :math:`H d = g`."""
        A, g, binary = self.A, state.gradient, self.y.ndim == 1
        p = sigmoid(state.z) if binary else softmax(state.z)
        if self.forms_hessian:
            H = np.diag(self.penalties.ravel())
            for rows in blocks(len(A), 3 * A.shape[1]):
                H = H + cross_entropy_hessian(A[rows], p[rows], self.shares[rows])
            d = solve_scaled(H, g.ravel()).reshape(g.shape)
        else:
            d = self._solve_without_hessian(p, g)
        # Moving every class alike changes no probability, so leave that part out.
        return d if binary else d - d.mean(axis=1, keepdims=True)

    def _solve_without_hessian(self, p: Array, g: Array) -> Array:
        A, shares, penalty = self.A, self.shares, self.penalties.reshape(len(g), -1)[:, 0]
        curvatures = shares * (p * (1 - p)).reshape(len(A), -1).mean(axis=1)
        diagonal = np.einsum("ij,ij,i->j", A, A, curvatures) + penalty
        diagonal[diagonal == 0] = 1
        if p.ndim == 2 and len(g) <= min(len(A), LARGEST_HESSIAN * p.shape[1]):
            # Rows whose class is beyond doubt hardly bend the cost, and are often the majority.
            bends = curvatures * np.einsum("ij,ij,j->i", A, A, 1 / diagonal)
            if (kept := bends >= 1e-3 * bends.mean()).mean() < 0.8:
                A, shares, curvatures = A[kept], shares[kept], curvatures[kept]
                p = np.asfortranarray(p[kept])
            guess = guess_by_shared_hessian(A, curvatures, penalty + 1e-8 * diagonal)
        else:
            guess = guess_by_diagonal(diagonal, penalty > 0, len(A))
        weighted_p, stiffness = (p.T * shares).T, (self.penalties.T + DAMPING * diagonal).T

        def multiply(v: Array) -> Array:
            dz = (v.T @ A.T).T
            mean_dz = p * dz if p.ndim == 1 else (p * dz).sum(axis=1, keepdims=True)
            return ((weighted_p * (dz - mean_dz)).T @ A).T + stiffness * v

        return conjugate_gradients(multiply, g, guess)


def line_search(J: LogisticCost, state: NewtonState, d: Array) -> NewtonState:
    r"""Step to :math:`\theta - \alpha d`, halving :math:`\alpha` from 1 until the cost falls."""
    alpha, slope = 1.0, np.vdot(state.gradient, d)
    while alpha * slope > EPSILON * state.cost:  # A smaller fall would be lost in rounding.
        trial = J.at(state.theta - alpha * d)
        if trial.cost <= state.cost - 1e-4 * alpha * slope:
            return trial
        alpha /= 2
    return state


def newton_steps(
    J: LogisticCost, tol: float = 0.01, start: NewtonState | None = None
) -> Iterator[NewtonState]:
    """Yield a :class:`NewtonState` at ``start`` (by default zero) and after each Newton step.

    It ends when a full step moves no score :math:`z` by more than ``tol * (1 + abs(z))``. Near the
    minimum each step squares the error, so the last state is right to about ``tol**2``.

    Examples
    --------
    >>> J = LogisticCost(np.ones((4, 1)), np.array([0, 1, 1, 1]))
    >>> [round(float(state.theta[0]), 4) for state in newton_steps(J)]
    [0.0, 1.0, 1.0963, 1.0986]
    """
    state = start or J.at(np.zeros(J.penalties.shape))
    yield state
    moving = True
    while moving and state.cost > PERFECT_FIT:
        d = J.direction(state)
        before, state = state, line_search(J, state, d)
        yield state
        # Judge the whole step: one that the line search has cut short says nothing of the minimum.
        far = np.abs(J.scores(d)) > tol * (1 + np.abs(state.z))
        moving = bool(far.any()) and state.cost < before.cost


def head_start(J: LogisticCost) -> NewtonState | None:
    """On a long table, take the first, rough steps on every eighth row. ``None`` if no use."""
    if len(J.A) < 5000 or len(J.A) < 100 * J.penalties.size:
        return None
    sample = copy.copy(J)
    sample.A, sample.y, sample.shares = J.A[::8].copy("F"), J.y[::8].copy("F"), 8 * J.shares[::8]
    rough = last(itertools.islice(newton_steps(sample, 0.5, head_start(sample)), 8))
    state = J.at(rough.theta)
    cost_at_zero = np.log(2 if J.y.ndim == 1 else J.y.shape[1])
    return state if state.cost < cost_at_zero else None
