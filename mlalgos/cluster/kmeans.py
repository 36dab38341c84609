"""k-means, by Lloyd's algorithm from a k-means++ start."""

from collections.abc import Iterator
from dataclasses import KW_ONLY
from typing import Literal, Self

import numpy as np

from mlalgos._internal.blocks import blocks
from mlalgos._internal.loops import warn_of_cap
from mlalgos._internal.parameters import Count, NonNegative, Seed
from mlalgos._internal.validation import Array, ArrayLike, as_table, check_size
from mlalgos.base import Clusterer, Transformer, all_or_nothing
from mlalgos.distances import Points, median_row, squared_distances, squared_lengths
from mlalgos.exceptions import ConvergenceWarning, warn

RANDOM_STARTS = 10  # What n_init="auto" means for init="random".


def inertia(X: Array, labels: Array, centres: Array) -> float:
    r"""The sum of the squared distances from the rows of ``X`` to their own centres.

    .. math:: J = \sum_i \lVert x_i - \mu_{c_i} \rVert^2

    Examples
    --------
    >>> inertia(np.array([[1.0], [3.0], [8.0]]), np.array([0, 0, 1]), np.array([[2.0], [6.0]]))
    6.0
    """
    offsets = (X[rows] - centres.take(labels[rows], axis=0) for rows in blocks(*X.shape))
    return float(sum(np.vdot(offset, offset) for offset in offsets))


def argmin_of_columns(table: Array) -> Array:
    """The same as ``table.argmin(axis=0)``, and several times faster if the columns are short."""
    K = len(table)
    countdown = np.arange(K, 0, -1, dtype=np.min_scalar_type(K))[:, None]
    return K - ((table == table.min(axis=0)) * countdown).max(axis=0).astype(np.intp)


def assign(points: Points, centres: Array) -> Array:
    r"""The number of the centre nearest each point, shape (m,). A tie goes to the first.

    .. math:: c_i = \arg\min_k \lVert x_i - \mu_k \rVert^2

    Examples
    --------
    >>> assign(Points(np.array([[1.0], [4.0], [8.0]])), np.array([[2.0], [6.0]]))
    array([0, 0, 1])
    """
    squares = points.squared_distances(centres)  # (K, m)
    return argmin_of_columns(squares)


def pulls(X: Array, labels: Array, centres: Array) -> Array:
    r"""How hard its rows pull at each centre, shape (K, n). It is zero at their mean.

    .. math:: p_k = \sum_{i:\, c_i = k} (x_i - \mu_k)

    Examples
    --------
    >>> pulls(np.array([[1.0], [3.0], [8.0]]), np.array([0, 0, 1]), np.array([[2.0], [6.0]]))
    array([[0.],
           [2.]])
    """
    total = np.zeros(centres.shape)
    for rows in blocks(len(X), sum(centres.shape)):
        belongs = labels[rows] == np.arange(len(centres))[:, None]  # (K, rows)
        total += belongs @ (X[rows] - centres.take(labels[rows], axis=0))
    return total


def in_parts(X: Array, K: int) -> Iterator[Points]:
    """``X`` in runs of rows whose distances to ``K`` centres fit in the processor's cache."""
    columns = min(X.shape[1], 64)  # Each run finds its own median, so it must not be short.
    return (Points(X[rows]) for rows in blocks(len(X), K + columns))


def lloyd(X: Array, centres: Array) -> Iterator[tuple[Array, Array]]:
    """Yield the centres and the labels, at the start and after each round, until no label changes.

    ``X`` has shape (m, n) and ``centres`` (K, n). A round moves each centre to the mean of its
    rows, and then gives each row to its nearest centre.

    Examples
    --------
    >>> X = np.array([[1.0], [3.0], [8.0], [12.0]])
    >>> [centres.ravel().round(2).tolist() for centres, labels in lloyd(X, X[:2])]
    [[1.0, 3.0], [1.0, 7.67], [2.0, 10.0]]
    """
    parts = list(in_parts(X, len(centres)))
    labels = np.concatenate([assign(part, centres) for part in parts])
    pull = pulls(X, labels, centres)
    yield centres, labels
    while True:
        sizes = np.bincount(labels, minlength=len(centres))
        centres = centres + pull / np.maximum(sizes, 1)[:, None]
        if (empty := np.flatnonzero(sizes == 0)).size:
            worst_served = np.argsort(-squared_lengths(X - centres[labels]))
            centres[empty] = X[worst_served[: len(empty)]]

        old, labels = labels, np.concatenate([assign(part, centres) for part in parts])
        yield centres, labels
        if (changed := np.flatnonzero(labels != old)).size == 0:
            return
        # The old members' pulls cancel at their mean, so only rows that came or went count.
        movers = X[changed]
        pull = pulls(movers, labels[changed], centres) - pulls(movers, old[changed], centres)


def kmeans_plusplus(X: Array, K: int, rng: np.random.Generator, tries: int = 1) -> Array:
    """Choose ``K`` rows of ``X`` that lie far apart, as starting centres: shape (K, n).

    A row's chance is in proportion to its squared distance from the nearest centre so far. Of
    ``tries`` such draws, the one that lowers the inertia most is kept.

    Examples
    --------
    >>> X = np.array([[0.0], [0.0], [0.0], [5.0]])
    >>> np.sort(kmeans_plusplus(X, 2, np.random.default_rng(0)).ravel())
    array([0., 5.])
    """
    points = Points(X)
    chosen = [rng.integers(len(X))]
    nearest = points.squared_distances(X[chosen])[0]
    for _ in range(1, K):
        # Lay the squared distances end to end, and drop pins on the line.
        ends = nearest.cumsum()
        drawn = ends.searchsorted(rng.uniform(0, ends[-1], tries))
        outcomes = points.squared_distances(X[drawn])  # (tries, m)
        np.minimum(outcomes, nearest, out=outcomes)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(drawn[best])
        nearest = outcomes[best]
    return X[chosen]


def usual_tries(K: int) -> int:
    """How many draws for each centre :func:`kmeans_plusplus` gets, as in scikit-learn."""
    return 2 + int(np.log(K))


def typical_variance(X: Array) -> float:
    """About the mean of the columns' variances, but unmoved by a wild value."""
    squares = squared_lengths(X[:: 1 + len(X) // 1000] - median_row(X))
    return float(np.sort(squares)[len(squares) // 2]) / X.shape[1]


class KMeans(Clusterer, Transformer):
    r"""Groups the rows around K centres, each of which is the mean of its group.

    It seeks the least :func:`inertia`, :math:`\sum_i \min_k \lVert x_i - \mu_k \rVert^2`, and finds
    a local minimum. Distances depend on units, so scale columns that measure different things.

    Parameters
    ----------
    n_clusters : int
        The number of centres, :math:`K`.
    init : "k-means++", "random" or array of shape (K, n)
        The start: :func:`kmeans_plusplus`, rows drawn with equal chances, or these centres.
    n_init : int or "auto"
        How many starts to draw, keeping the best result. "auto" is 1 for k-means++, else 10.
    max_iter : int
        The most rounds from one start. Reaching it warns.
    tol : float
        Stop when the centres' squared steps add up to less than ``tol`` times the typical variance
        of a column. With 0, stop only when no label changes.
    random_state : int, Generator or None
        The seed of the starts.

    Attributes
    ----------
    cluster_centers_ : array of shape (K, n)
        The centres :math:`\mu_k`.
    labels_ : array of shape (m,)
        The number of each training row's nearest centre.
    inertia_ : float
        The sum of the squared distances from the training rows to their centres.
    n_iter_ : int
        The number of rounds from the best start.

    Examples
    --------
    >>> model = KMeans(2, init=[[1], [3]]).fit([[1], [3], [8], [12]])
    >>> model.cluster_centers_.ravel(), model.inertia_, model.predict([[0], [7]])
    (array([ 2., 10.]), 10.0, array([0, 1]))
    """

    n_clusters: Count = 8
    _: KW_ONLY
    init: Literal["k-means++", "random"] | np.ndarray | list = "k-means++"
    n_init: Count | Literal["auto"] = "auto"
    max_iter: Count = 300
    tol: NonNegative = 1e-4
    random_state: Seed = None

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike = None) -> Self:
        """Find the clusters of ``X``, shape (m, n)."""
        X, K = self._start_fit(X), self.n_clusters
        if len(X) < K:
            raise ValueError(f"X has too few rows (n_samples={len(X)}) for n_clusters={K}.")
        small_step = self.tol * typical_variance(X)
        runs = (self._run(X, start, small_step) for start in self._starts(X))
        best = min(runs, key=lambda run: run[0])
        self.inertia_, self.cluster_centers_, self.labels_, self.n_iter_ = best
        if (found := np.count_nonzero(np.bincount(self.labels_))) < K:
            message = f"Only {found} of n_clusters={K} have rows. Has X fewer distinct rows?"
            warn(message, ConvergenceWarning)
        return self

    def _starts(self, X: Array) -> Iterator[Array]:
        K, rng = self.n_clusters, np.random.default_rng(self.random_state)
        if not isinstance(self.init, str):
            centres = as_table(self.init, "init")
            if centres.shape != (K, X.shape[1]):
                raise ValueError(f"init must have shape {(K, X.shape[1])}, not {centres.shape}.")
            yield centres
        elif self.init == "random":
            for _ in range(RANDOM_STARTS if self.n_init == "auto" else self.n_init):
                yield rng.choice(X, K, replace=False)
        else:
            for _ in range(1 if self.n_init == "auto" else self.n_init):
                yield kmeans_plusplus(X, K, rng, usual_tries(K))

    def _run(self, X: Array, start: Array, small_step: float) -> tuple[float, Array, Array, int]:
        """The inertia, centres and labels that one start leads to, and the number of rounds."""
        states = lloyd(X, start)
        before, old = next(states)
        for rounds, (centres, labels) in enumerate(states, 1):
            if np.sum((centres - before) ** 2) < small_step or np.array_equal(labels, old):
                break
            if rounds == self.max_iter:
                warn_of_cap(self, "rounds")
                break
            before, old = centres, labels
        return inertia(X, labels, centres), centres, labels, rounds

    def _nearest(self, X: Array) -> Array:
        parts = in_parts(X, len(self.cluster_centers_))
        return np.concatenate([assign(part, self.cluster_centers_) for part in parts])

    def predict(self, X: ArrayLike) -> Array:
        """The number of the centre nearest each row of ``X``."""
        return self._nearest(self._read(X))

    def transform(self, X: ArrayLike) -> Array:
        """The distance from each row of ``X`` to each centre, shape (m, K)."""
        X = self._read(X)
        check_size(len(X), len(self.cluster_centers_), "The table of distances")
        return np.sqrt(squared_distances(self.cluster_centers_, X)).T

    def score(self, X: ArrayLike, y: ArrayLike = None) -> float:
        """Minus the inertia of ``X``. More centres raise it, so it cannot choose their number."""
        X = self._read(X)
        return -inertia(X, self._nearest(X), self.cluster_centers_)

    def get_feature_names_out(self, input_features: ArrayLike = None) -> Array:
        """The names of the columns that ``transform`` makes: kmeans0, kmeans1, …"""
        self._input_names(input_features)
        return np.array([f"kmeans{k}" for k in range(len(self.cluster_centers_))], dtype=object)
