"""Means and spreads of columns, accurate however far from zero the data lies."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlalgos._internal.blocks import blocks
from mlalgos._internal.compiled import as_plain_floats, compiled, contiguous
from mlalgos._internal.validation import Array

EPSILON = float(np.finfo(float).eps)  # The relative error with which a float64 holds a number.
SHARED_DIGITS = 1e-4  # Values that differ by less than this share lose digits in a plain sum.
RUN = 256  # Rows that are treated as one long row.


def to_each_row(operation: np.ufunc, X: Array, row: Array | float, out: Array) -> Array:
    """``operation(X, row, out=out)``, up to three times as fast on a long, narrow table.

    NumPy starts its inner loop afresh for each row, so give it fewer and longer rows.
    """
    if X.ndim != 2 or len(X) < 10 * RUN or not (X.flags.c_contiguous and out.flags.c_contiguous):
        return operation(X, row, out=out)
    end, long_row = len(X) - len(X) % RUN, np.broadcast_to(row, (RUN, X.shape[1])).ravel()
    operation(X[:end].reshape(-1, len(long_row)), long_row, out=out[:end].reshape(end // RUN, -1))
    operation(X[end:], row, out=out[end:])
    return out


def column_means(X: Array, weights: Array | None = None) -> Array:
    """The mean of each column. A matrix product is several times faster than ``X.mean(0)``."""
    weights = np.ones(len(X)) if weights is None else weights
    return weights @ X / weights.sum()


def centre(X: Array, weights: Array | None = None) -> tuple[Array, Array]:
    """Return ``X`` minus the mean of each column, and those means.

    Subtracting one row first removes the digits that all rows share, so a timestamp loses no
    precision in the sum, and a constant column becomes exactly zero.
    """
    origin = X[0 if weights is None else weights.argmax()]
    centred = to_each_row(np.subtract, X, origin, np.empty_like(X, float))
    shift = column_means(centred, weights)
    return to_each_row(np.subtract, centred, shift, centred), origin + shift


def mean_row(X: Array, weights: Array | None = None) -> Array:
    """The means that :func:`centre` finds, with a copy of only those columns that need one."""
    mean, row = column_means(X, weights), X[0 if weights is None else weights.argmax()]
    if (far_from_zero := np.abs(mean - row) < SHARED_DIGITS * np.abs(mean)).any():
        mean[far_from_zero] = centre(X[:, far_from_zero], weights)[1]
    return mean


def scatter_matrix(X: Array, mean: Array, weights: Array | None = None) -> Array:
    """``(X - mean).T @ (X - mean)``, with row i counted ``weights[i]`` times, in little memory."""
    m, n = X.shape
    total = np.zeros((n, n))
    for rows in blocks(m, min(n, 64)):
        offsets = to_each_row(np.subtract, X[rows], mean, np.empty_like(X[rows], float))
        if weights is not None:
            offsets *= np.sqrt(weights[rows, None])
        total += offsets.T @ offsets
    return total


def as_shares(weights: Array) -> Array:
    """``weights`` scaled to add up to 1. If they are all 0, the rows count equally."""
    weights = weights if weights.any() else np.ones(len(weights))
    return np.divide(weights, weights.sum(), dtype=float)


def weighted_mean(X: Array, weights: Array) -> Array:
    """The mean of the rows, shape (n,), if row i counts ``weights[i]`` times."""
    return mean_row(X, as_shares(weights))


def weighted_covariance(X: Array, weights: Array, mean: Array) -> Array:
    """The weighted mean of ``np.outer(x - mean, x - mean)`` over the rows x, shape (n, n)."""
    return scatter_matrix(X, mean, as_shares(weights))


def weighted_variances(X: Array, weights: Array, mean: Array) -> Array:
    """The diagonal of :func:`weighted_covariance`, shape (n,)."""
    return sum_squared_offsets(as_plain_floats(X), as_shares(weights), mean)


@compiled
def sum_squared_offsets(X: Array, weights: Array, mean: Array) -> Array:
    m, n = X.shape
    total = np.zeros(n)
    for i in range(m):
        if weights[i] > 0:  # In many dimensions, most responsibilities are exactly 0.
            for j in range(n):
                total[j] += weights[i] * (X[i, j] - mean[j]) ** 2
    return total


def group_means(X: Array, groups: Array, K: int) -> Array:
    """``X[groups == k].mean(axis=0)`` for each k below K, shape (K, n). NaN for an empty group."""
    if groups.shape != (len(X),) or groups.min() < 0 or groups.max() >= K:
        raise ValueError(f"Each of the {len(X)} rows needs a group number from 0 to {K - 1}.")
    return average_by_group(as_plain_floats(X), contiguous(np.asarray(groups, np.intp)), int(K))


@compiled
def average_by_group(X: Array, groups: Array, K: int) -> Array:
    """As in :func:`centre`, each group is measured from one of its own rows."""
    m, n = X.shape
    means, sizes, first = np.zeros((K, n)), np.zeros(K), np.zeros(K, np.intp)
    for i in range(m):
        k = groups[i]
        if sizes[k] == 0:
            first[k] = i
        sizes[k] += 1
        origin = first[k]
        for j in range(n):
            means[k, j] += X[i, j] - X[origin, j]
    for k in range(K):
        for j in range(n):
            means[k, j] = X[first[k], j] + means[k, j] / sizes[k] if sizes[k] else np.nan
    return means


def mean_squares(X: Array, weights: Array | None = None) -> Array:
    """The mean of the squares in each column: the variance, if ``X`` is centred."""
    if weights is None:
        return np.einsum("i...,i...->...", X, X) / len(X)
    return column_means(X**2, weights)


def varies(variance: Array, mean: Array) -> Array:
    """Which columns vary by more than rounding, as 0.3 and 0.1 + 0.2 do not."""
    return np.sqrt(variance) > 2 * EPSILON * np.abs(mean)


def spread(variance: Array, mean: Array) -> Array:
    """What to divide each column by: its standard deviation, or 1 if it is constant."""
    return np.where(varies(variance, mean), np.sqrt(variance), 1.0)


@dataclass(frozen=True)
class Units:
    """The origin and the unit in which some columns are measured."""

    origin: Array | float = 0.0
    unit: Array | float = 1.0

    @classmethod
    def standard(cls, values: Array, centred: bool, penalty: float = 0.0) -> Self:
        """Units in which the cost curves equally along every weight. A penalty adds curvature."""
        deviations, mean = centre(values) if centred else (values, np.zeros(values.shape[1:]))
        return cls(mean, spread(mean_squares(deviations) + penalty, mean))

    def measure(self, values: Array) -> Array:
        measured = to_each_row(np.subtract, values, self.origin, np.empty_like(values))
        return to_each_row(np.divide, measured, self.unit, measured)
