"""Means and spreads of columns, accurate however far from zero the data lies."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlalgos._internal.validation import Array

EPSILON = float(np.finfo(float).eps)  # The relative error with which a float64 holds a number.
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
