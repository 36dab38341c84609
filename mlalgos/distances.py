"""Euclidean distances between rows: fast, accurate far from zero, and in bounded memory."""

from collections.abc import Iterator

import numpy as np

from mlalgos._internal.blocks import blocks
from mlalgos._internal.loops import last
from mlalgos._internal.moments import EPSILON
from mlalgos._internal.validation import LARGEST_VALUE, Array

__all__ = ["Points", "median_row", "squared_distances", "squared_lengths"]

CLOSE = 1e-4  # A squared distance below this share of a squared length has lost digits.
MEDIAN_ROWS = 100  # Enough to find the middle of the data.
FEW_DIFFERENCES = 12_000  # So few are quicker to take than a matrix product is to prepare.
EVERY_ROW = slice(None)


def squared_lengths(X: Array) -> Array:
    """The sum of the squares in each row, shape (m,)."""
    return np.einsum("ij,ij->i", X, X)


def median_row(X: Array) -> Array:
    """Each column's median over evenly spaced rows: a centre that no wild value can drag away."""
    rows = MEDIAN_ROWS if X.shape[1] <= 100 else MEDIAN_ROWS // 10  # Sorting many columns is slow.
    sample = np.sort(X[:: 1 + len(X) // rows], axis=0)
    return sample[len(sample) // 2].copy()


def measure(A: Array, B: Array, chosen: Array) -> tuple[Array, Array, Array]:
    """The row, column and squared distance, by subtraction, of each pair in a (q, m) mask."""
    rows, columns = np.divmod(chosen.ravel().nonzero()[0], len(B))
    squares = np.empty(len(rows))
    for block in blocks(len(rows), 4 * A.shape[1]):
        differences = A[rows[block]]
        differences -= B[columns[block]]
        squares[block] = squared_lengths(differences)
    return rows, columns, squares


def smallest_in_rows(rows: Array, values: Array, k: int) -> Array:
    """Where each row's ``k`` smallest ``values`` are, shape (q, k). ``rows`` must be in order."""
    counts = np.bincount(rows)
    table = np.full((len(counts), counts.max()), np.inf)
    table[np.arange(counts.max()) < counts[:, None]] = values
    return (counts.cumsum() - counts)[:, None] + table.argsort(axis=1, kind="stable")[:, :k]


class Points:
    r"""A table of shape (m, n), made ready for measuring the distances to its rows.

    .. math:: \lVert a - x \rVert^2 = \lVert a \rVert^2 - 2\,a^\top x + \lVert x \rVert^2

    gives all distances by one matrix product. Its terms nearly cancel when two rows are much
    closer to each other than to the origin. So the origin is moved to the median, and pairs that
    are still that close are measured again by subtraction.

    It keeps ``X`` itself, as ``rows``: pass a copy if ``X`` may change.

    Examples
    --------
    >>> import numpy as np
    >>> points = Points(np.array([[0.0, 0.0], [3.0, 4.0], [1.0, 0.0]]))
    >>> points.squared_distances(np.array([[3.0, 0.0]]))
    array([[ 9., 16.,  4.]])
    >>> points.nearest(np.array([[3.0, 0.0]]), k=2)
    (array([[2., 3.]]), array([[2, 0]]))
    """

    def __init__(self, X: Array) -> None:
        self.rows, self.origin = X, median_row(X)
        m, n = X.shape
        # A column (x, 1, |x|²) for each row, with the longer side running along the memory.
        self._terms = np.empty((n + 2, m), order="C" if m > n else "F")
        self._terms[-2] = 1
        for block in blocks(m, n):
            centred = np.subtract(X[block].T, self.origin[:, None], out=self._terms[:-2, block])
            self._terms[-1, block] = squared_lengths(centred.T)

    def _estimate(self, A: Array, among: Array | slice = EVERY_ROW) -> tuple[Array, Array]:
        """The expanded formula, (q, m), and the squared lengths, (q, 1), that set its error."""
        terms = np.empty((len(A), len(self._terms)))  # A row (-2a, |a|², 1) for each.
        lengths = squared_lengths(np.subtract(A, self.origin, out=terms[:, :-2]))
        terms[:, :-2] *= -2
        terms[:, -2], terms[:, -1] = lengths, 1
        return terms @ self._terms[:, among], lengths[:, None]

    def _rounding(self, lengths: Array, squares: Array | float) -> Array:
        """More than the error in any estimate of about the size ``squares``."""
        return 16 * (self.rows.shape[1] + 4) * EPSILON * (lengths + np.abs(squares))

    def squared_distances(self, A: Array) -> Array:
        """From each row of ``A``, shape (q, n), to each point: shape (q, m).

        Each is right to about ten digits, and exactly 0 between equal rows.
        """
        squares, lengths = self._estimate(A)
        if (close := squares < CLOSE * lengths).any():
            rows, columns, measured = measure(A, self.rows, close)
            squares[rows, columns] = measured
        return squares

    def in_blocks(self, A: Array) -> Iterator[tuple[slice, Array]]:
        """Yield a few rows of :meth:`squared_distances` at a time, with their place in ``A``."""
        for block in blocks(len(A), sum(self.rows.shape)):
            yield block, self.squared_distances(A[block])

    def within(self, A: Array, radius: float, among: Array | slice = EVERY_ROW) -> Array:
        """Whether each of the points ``among`` is at most ``radius`` from each row of ``A``.

        The shape is (q, points). Pairs near the limit are decided by subtraction.
        """
        estimates, lengths = self._estimate(A, among)
        limit = min(radius, 1e3 * LARGEST_VALUE) ** 2
        doubt = self._rounding(lengths, limit)
        near = estimates <= limit + doubt
        if (unsure := near & (estimates >= limit - doubt)).any():
            rows, columns, squares = measure(A, self.rows[among], unsure)
            near[rows, columns] = squares <= limit
        return near

    def nearest(self, A: Array, k: int) -> tuple[Array, Array]:
        """The distances to the ``k`` points nearest each row of ``A``, and their row numbers.

        Both have shape (q, k), nearest first. Of equally distant points the earlier comes first.
        """
        m, n = self.rows.shape
        distances, indices = np.empty((len(A), k)), np.empty((len(A), k), dtype=np.intp)
        groups = min(m, max(4 * k, int(4 * m**0.5)))
        for block in blocks(len(A), m + n):
            estimates, lengths = self._estimate(A[block])
            # If k groups each have a point within some reach, so do the k nearest points.
            dealt = estimates[:, : m - m % groups].reshape(len(estimates), -1, groups)
            reach = np.partition(dealt.min(axis=1), k - 1, axis=1)[:, k - 1 : k]
            reach += self._rounding(lengths, reach)
            rows, columns, squares = measure(A[block], self.rows, estimates <= reach)
            best = smallest_in_rows(rows, squares, k)
            distances[block], indices[block] = np.sqrt(squares[best]), columns[best]
        return distances, indices


def extended(X: Array, origin: Array) -> Array:
    """A row (x, |x|², 1) for each row x of ``X - origin``. Shape (m, n + 2)."""
    m, n = X.shape
    rows = np.empty((m, n + 2), order="F" if n < min(m, 32) else "C")  # Short runs are slow.
    np.subtract(X.T, origin[:, None], out=rows.T[:n])
    rows[:, n], rows[:, n + 1] = squared_lengths(rows[:, :n]), 1
    return rows


def in_blocks(
    A: Array, B: Array, out: Array | None = None, close: float = CLOSE
) -> Iterator[tuple[slice, Array]]:
    """Yield a few rows of :func:`squared_distances` at a time, with their place in ``A``.

    They are written into ``out``, shape (q, m), if that is given. A smaller ``close`` has fewer
    pairs measured again, and leaves fewer digits right.
    """
    origin, (m, n) = median_row(B), B.shape
    partners = extended(B, origin)
    lengths = partners[:, n].copy()
    partners[:, :n] *= -2
    partners[:, n], partners[:, n + 1] = 1, lengths  # (a, |a|², 1) · (-2b, 1, |b|²) is the formula.
    limits = close * lengths
    for block in blocks(len(A), min(2 * n, 128) + (m if out is None else min(2 * m, 256))):
        squares = None if out is None else out[block]
        squares = np.matmul(extended(A[block], origin), partners.T, out=squares)
        if squares.min() < limits.max():
            rows, columns, measured = measure(A[block], B, squares < limits)
            squares[rows, columns] = measured
        yield block, squares


def squared_distances(A: Array, B: Array) -> Array:
    r"""The squared distance from each row of ``A``, (q, n), to each row of ``B``, (m, n).

    The result has shape (q, m). Each entry is right to about ten digits, and exactly 0 between
    equal rows.

    .. math:: \lVert a - b \rVert^2 = \lVert a \rVert^2 - 2\,a^\top b + \lVert b \rVert^2

    gives them all by one matrix product. Its terms nearly cancel when two rows are much closer to
    each other than to the origin. So the origin is moved to the median, and pairs that are still
    that close are measured again by subtraction.

    Examples
    --------
    >>> import numpy as np
    >>> times = 1.7e9 + np.array([[0.0], [3.0]])
    >>> squared_distances(times, times)
    array([[0., 9.],
           [9., 0.]])
    """
    squares = np.empty((len(A), len(B)))
    if squares.size * (A.shape[1] + 8) <= FEW_DIFFERENCES:
        differences = A[:, None] - B
        return np.einsum("ijk,ijk->ij", differences, differences, out=squares)
    last(in_blocks(A, B, squares) if len(A) >= len(B) else in_blocks(B, A, squares.T))
    return squares
