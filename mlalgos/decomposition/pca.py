"""Principal component analysis."""

from dataclasses import KW_ONLY
from numbers import Integral
from typing import Self

import numpy as np

from mlalgos._internal.blocks import blocks
from mlalgos._internal.moments import centre, column_means, spread
from mlalgos._internal.parameters import Count, Share
from mlalgos._internal.validation import Array, ArrayLike, as_table
from mlalgos.base import Transformer, all_or_nothing
from mlalgos.distances import median_row

SMALLEST_EIGENVALUE = 1e-9  # Below this share of the largest, fewer than six digits are right.
SMALLEST_SINGULAR_VALUE = 1e-14  # Below this share of the largest, it is all rounding.


def covariance(X: Array) -> tuple[Array, Array]:
    r"""The covariance matrix of the columns of ``X``, shape (n, n), and their means.

    .. math:: \Sigma = \frac{1}{m - 1} \sum_i (x_i - \bar x)(x_i - \bar x)^\top

    Examples
    --------
    >>> import numpy as np
    >>> covariance(np.array([[0.0, 0.0], [1.0, 4.0], [2.0, 2.0]]))
    (array([[1., 1.],
           [1., 4.]]), array([1., 2.]))
    """
    m, n = X.shape
    origin, products, shift = median_row(X), np.zeros((n, n)), np.zeros(n)
    for rows in blocks(m, min(n, 64)):  # One pass, and no copy of a tall table.
        moved = X[rows] - origin
        products += moved.T @ moved
        shift += column_means(moved) * len(moved) / m
    return (products - m * np.outer(shift, shift)) / (m - 1), origin + shift


def eigenpairs(matrix: Array) -> tuple[Array, Array]:
    """A symmetric matrix's eigenvalues, largest first, and its unit eigenvectors as rows.

    Examples
    --------
    >>> import numpy as np
    >>> eigenpairs(np.diag([1.0, 4.0]))
    (array([4., 1.]), array([[0., 1.],
           [1., 0.]]))
    """
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1], vectors.T[::-1]


def axes_by_svd(centred: Array) -> tuple[Array, Array]:
    r"""The variances, :math:`s_k^2 / (m - 1)`, and the principal axes as rows, from the SVD.

    Examples
    --------
    >>> import numpy as np
    >>> variances, axes = axes_by_svd(np.array([[-3.0, -4.0], [0.0, 0.0], [3.0, 4.0]]))
    >>> variances, abs(axes[0])
    (array([25.,  0.]), array([0.6, 0.8]))
    """
    m, n = centred.shape
    # R in X = QR has the same s and V as X, and only n rows.
    small = np.asarray(np.linalg.qr(centred, mode="r")) if m > n else centred
    V, s, _ = np.linalg.svd(small.T, full_matrices=False)
    s[s < SMALLEST_SINGULAR_VALUE * s[0]] = 0
    return s**2 / (m - 1), V.T


def count_components(variances: Array, wanted: float | None) -> int:
    """How many axes to keep: all, a given number, or enough to exceed a share of the variance."""
    if wanted is None or isinstance(wanted, Integral):
        return int(wanted or len(variances))
    held = np.cumsum(variances)
    return int(np.argmax(held > wanted * held[-1])) + 1


def with_one_more_axis(axes: Array) -> Array:
    """Add a unit row at right angles to the others: what they miss of the least covered column."""
    column = np.einsum("kj,kj->j", axes, axes).argmin()
    extra = -axes[:, column] @ axes
    extra[column] += 1
    return np.vstack([axes, extra / np.linalg.norm(extra)])


def principal_axes(X: Array, wanted: float | None = None) -> tuple[Array, Array, Array]:
    """Find the principal axes of ``X``, shape (m, n), by the fastest way that is accurate.

    ``wanted`` is as ``n_components`` in :class:`PCA`. It returns all min(m, n) variances, the
    wanted axes as rows, and the columns' means.

    Examples
    --------
    >>> import numpy as np
    >>> variances, axes, mean = principal_axes(np.array([[0.0, 0], [3, 4], [6, 8]]), wanted=1)
    >>> variances.round(9), abs(axes), mean
    (array([25.,  0.]), array([[0.6, 0.8]]), array([3., 4.]))
    """
    m, n = X.shape
    if m >= n:
        matrix, mean = covariance(X)
    else:
        centred, mean = centre(X)
        matrix = centred @ centred.T / (m - 1)  # The same nonzero eigenvalues, in less room.
    variances, vectors = eigenpairs(matrix)
    rank = min(m - 1, np.count_nonzero(matrix.diagonal()) if m >= n else n)  # At the most.
    variances[rank:] = 0
    k = count_components(variances, wanted)
    if variances[min(k, rank) - 1] <= SMALLEST_EIGENVALUE * variances[0]:
        variances, vectors = axes_by_svd(centre(X)[0])
    elif m < n:  # Each eigenvector says how to mix the rows into an axis.
        mixes = vectors[: min(k, rank)]
        vectors = mixes / np.sqrt((m - 1) * variances[: len(mixes), None]) @ centred
        vectors = with_one_more_axis(vectors) if k > rank else vectors
    return np.maximum(variances, 0), vectors[:k], mean


class PCA(Transformer):
    r"""Project the rows onto the directions in which they vary most: :math:`Z = (X - \bar x) V`.

    Of all flat surfaces with as many dimensions, this one has the least squared distance to the
    rows. The columns are centred but not scaled, so their units matter.

    Parameters
    ----------
    n_components : int, float or None
        How many directions to keep. A number between 0 and 1 keeps the fewest that hold more than
        that share of the variance; ``None`` keeps all min(m, n).
    whiten : bool
        Whether to give each column of the result a variance of 1. One with no variance is left.

    Attributes
    ----------
    components_ : array of shape (k, n)
        The directions, as unit rows: :math:`V^\top`. The largest entry of each is positive.
    explained_variance_, explained_variance_ratio_ : arrays of shape (k,)
        The variance along each (over m − 1), and its share of the table's total.
    singular_values_ : array of shape (k,)
        Those of the centred table.
    mean_ : array of shape (n,)
        The mean of each training column.
    n_components_ : int
        The number of directions kept, k.

    Examples
    --------
    >>> pca = PCA(n_components=1).fit([[0, 0], [3, 4], [6, 8]])
    >>> print(pca.components_, pca.transform([[9, 12]]), pca.inverse_transform([[10]]))
    [[0.6 0.8]] [[10.]] [[ 9. 12.]]
    """

    n_components: Count | Share | None = None
    _: KW_ONLY
    whiten: bool = False

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike = None) -> Self:
        """Find the principal axes of ``X``, shape (m, n)."""
        X = self._start_fit(X)
        m, n = X.shape
        if m == 1:
            raise ValueError("PCA needs at least 2 rows to measure a variance, but X has 1 sample.")
        if (self.n_components or 0) > min(m, n):
            raise ValueError(
                f"n_components={self.n_components} is too many: a table of {m} rows and {n} "
                f"feature(s) has {min(m, n)} at most."
            )
        variances, axes, self.mean_ = principal_axes(X, self.n_components)
        self.n_components_ = k = len(axes)
        sizes = np.abs(axes)
        # Rounding must not choose the sign when the largest entries tie.
        largest = np.argmax(sizes >= (1 - 1e-9) * sizes.max(axis=1, keepdims=True), axis=1)
        self.components_ = axes * np.sign(axes[np.arange(k), largest])[:, None]
        self.explained_variance_ = variances[:k]
        self.explained_variance_ratio_ = variances[:k] / (variances.sum() or 1)
        self.singular_values_ = np.sqrt((m - 1) * variances[:k])
        self._scale = spread(variances[:k], sizes @ np.abs(self.mean_)) if self.whiten else None
        return self

    def transform(self, X: ArrayLike) -> Array:
        """The scores of each row of ``X``: its position along each axis, shape (m, k)."""
        X = self._read(X)
        scores = np.empty((len(X), self.n_components_))
        for rows in blocks(*X.shape):
            np.matmul(X[rows] - self.mean_, self.components_.T, out=scores[rows])
        return scores if self._scale is None else scores / self._scale

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Rebuild rows, shape (m, n), from their scores ``X``, shape (m, k)."""
        self._check_fitted()
        scores = as_table(X)
        if scores.shape[1] != self.n_components_:
            raise ValueError(
                f"X has {scores.shape[1]} columns, but this PCA has {self.n_components_} "
                "components. Pass scores, such as transform returns."
            )
        scores = scores if self._scale is None else scores * self._scale
        return scores @ self.components_ + self.mean_

    def get_feature_names_out(self, input_features: ArrayLike = None) -> Array:
        """The names of the scores: pca0, pca1, …"""
        self._input_names(input_features)
        return np.array([f"pca{k}" for k in range(self.n_components_)], dtype=object)
