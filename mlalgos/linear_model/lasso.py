"""The lasso, by coordinate descent."""

from collections.abc import Iterator
from dataclasses import KW_ONLY
from itertools import count
from typing import Self

import numpy as np

from mlalgos._internal.loops import capped, last
from mlalgos._internal.moments import EPSILON, mean_squares
from mlalgos._internal.parameters import Count, NonNegative
from mlalgos._internal.validation import Array, ArrayLike
from mlalgos.base import all_or_nothing
from mlalgos.linear_model.least_squares import solve_least_squares
from mlalgos.linear_model.linear import LinearRegressor

FIRST_CANDIDATES = 50  # Columns that the first sweeps visit. Most lasso weights never leave zero.


def soft_threshold(value: float, threshold: float) -> float:
    """Move ``value`` towards zero by ``threshold``, stopping at zero.

    Examples
    --------
    >>> soft_threshold(5.0, 2.0), soft_threshold(-5.0, 2.0), soft_threshold(1.0, 2.0)
    (3.0, -3.0, 0.0)
    """
    if value > threshold:
        return value - threshold
    if value < -threshold:
        return value + threshold
    return 0.0


def coordinate_sweep(gram: Array, target: Array, w: Array, penalty: float) -> Array:
    r"""Give each weight in turn its best value while the others stand still.

    .. math:: w_j \leftarrow \frac{S(\rho_j, \lambda)}{G_{jj}},
        \qquad \rho_j = c_j - \sum_{k \ne j} G_{jk} w_k

    where :math:`S` is :func:`soft_threshold`.

    Parameters
    ----------
    gram : array of shape (n, n)
        :math:`G = X^\top X / m`, for centred columns none of which is all zero.
    target : array of shape (n,)
        :math:`c = X^\top y / m`.
    w : array of shape (n,)
        The weights before the sweep.
    penalty : float
        :math:`\lambda`.

    Examples
    --------
    >>> import numpy as np
    >>> coordinate_sweep(np.eye(2), np.array([3.0, 0.5]), np.zeros(2), penalty=1.0)
    array([2., 0.])
    """
    w = w.copy()
    for j, row in enumerate(gram):
        w[j] = 0
        rho = target[j] - row @ w
        w[j] = soft_threshold(rho, penalty) / row[j]
    return w


def slide(gram: Array, target: Array, w: Array, penalty: float) -> Array:
    """Move all nonzero weights at once, to the lowest cost that changes none of their signs.

    While the signs hold, the cost is a plain bowl, whose bottom one linear system gives. This ends
    the zigzag that coordinate descent makes between correlated columns.
    """
    w = w.copy()
    while (active := np.flatnonzero(w)).size:
        bowl, here = gram[np.ix_(active, active)], w[active]
        downhill = target[active] - bowl @ here - penalty * np.sign(here)
        # Where columns repeat, the bowl is a trough. A trace of curvature gives it a bottom.
        step = np.linalg.solve(bowl + np.diag(1e-13 * bowl.diagonal()), downhill)
        crossing = np.flatnonzero((here + step) * np.sign(here) < 0)
        if crossing.size == 0:
            w[active] += step
            break
        shares = -here[crossing] / step[crossing]
        w[active] += shares.min() * step
        w[active[crossing[shares.argmin()]]] = 0
    return w


def violations(pull: Array, w: Array, penalty: float) -> Array:
    r"""How far each weight is from the lasso's optimality condition.

    ``pull`` is :math:`X^\top (y - Xw) / m`. At the minimum it is :math:`\lambda \,
    \mathrm{sign}(w_j)` for a nonzero weight, and within :math:`\pm \lambda` for a zero one.

    Examples
    --------
    >>> import numpy as np
    >>> violations(np.array([1.0, 0.5, 3.0]), np.array([2.0, 0.0, 0.0]), penalty=1.0)
    array([0., 0., 2.])
    """
    return np.where(w == 0, np.maximum(abs(pull) - penalty, 0), abs(pull - penalty * np.sign(w)))


def coordinate_descent(X: Array, y: Array, penalty: float, tol: float = 1e-4) -> Iterator[Array]:
    r"""Yield the lasso's weights at the start and after each sweep, until they are optimal.

    ``X``, shape (m, n), and ``y``, shape (m,), are centred. It stops when no weight's
    :func:`violations` exceeds ``tol * penalty``, and has no cap of its own.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.array([[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]])
    >>> list(coordinate_descent(X, X @ [3.0, 0.5], penalty=1.0))
    [array([0., 0.]), array([2., 0.])]
    """
    m, n = X.shape
    sizes, y_size = np.sqrt(mean_squares(X)), np.sqrt(mean_squares(y))

    def is_optimal(pull: Array, weights: Array, columns: Array | slice) -> bool:
        rounding = 100 * EPSILON * sizes[columns] * (y_size + sizes[columns] @ np.abs(weights))
        return bool(np.all(violations(pull, weights, penalty) <= tol * penalty + rounding))

    w = np.zeros(n)
    target = pull = X.T @ y / m
    yield w
    while not is_optimal(pull, w, slice(None)):
        # Work on the nonzero weights, and on as many again of those that pull hardest.
        urgency = np.where(w == 0, np.abs(pull), np.inf)
        work = np.sort(np.argsort(-urgency)[: max(FIRST_CANDIDATES, 2 * np.count_nonzero(w))])
        work = work[sizes[work] > 0]
        columns = X if len(work) == n else X[:, work]
        gram, goal, weights = columns.T @ columns / m, target[work], w[work]
        for sweep in count(1):
            before, weights = weights, coordinate_sweep(gram, goal, weights, penalty)
            if sweep % 5 == 0 or np.array_equal(np.sign(before), np.sign(weights)):
                weights = slide(gram, goal, weights, penalty)
            w = np.zeros(n)
            w[work] = weights
            yield w
            if is_optimal(goal - gram @ weights, weights, work):
                break
        if len(work) == np.count_nonzero(sizes):
            return
        pull = X.T @ (y - columns @ weights) / m


class Lasso(LinearRegressor):
    r"""Least squares with a penalty that sets weak weights to exactly zero.

    It minimises :math:`\frac{1}{2m} \lVert y - Xw - b \rVert^2 + \alpha \lVert w \rVert_1`.

    Parameters
    ----------
    alpha : float
        The strength of the penalty: :math:`\lambda` in the book's notation.
    fit_intercept : bool
        Whether to fit :math:`b`, which is never penalised. If false, it is 0.
    max_iter : int
        The most sweeps. Reaching it warns.
    tol : float
        Stop when every weight meets its optimality condition to within ``tol * alpha``.

    Attributes
    ----------
    coef_ : array of shape (n,)
        The weights :math:`w`.
    intercept_ : float
        The bias :math:`b`.
    n_iter_ : int
        The number of sweeps.

    Examples
    --------
    >>> X = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
    >>> Lasso(alpha=1).fit(X, [3.5, 2.5, -2.5, -3.5]).coef_
    array([2., 0.])
    """

    alpha: NonNegative = 1.0
    _: KW_ONLY
    fit_intercept: bool = True
    max_iter: Count = 1000
    tol: NonNegative = 1e-4

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike = None) -> Self:
        """Fit to ``X``, shape (m, n), and ``y``, shape (m,)."""
        problem = self._start_centred_fit(X, y, sample_weight, self.fit_intercept)
        X, y = problem.X, problem.y
        if self.alpha == 0:
            w, self.n_iter_ = solve_least_squares(X, y, noise=problem.noise), 1
        else:
            penalty = self.alpha * problem.total_weight / len(X)  # The mean is over the weights.
            sweeps, w = last(capped(coordinate_descent(X, y, penalty, self.tol), self, "sweeps"))
            self.n_iter_ = max(sweeps, 1)
        self._store(w, problem.bias(w))
        return self
