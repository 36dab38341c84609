"""Finding the rows within a radius of each other, without storing who is near whom."""

from collections.abc import Iterator

import numpy as np

from mlalgos._internal.blocks import BLOCK_ENTRIES, FEWEST_BLOCK_ROWS
from mlalgos._internal.validation import Array
from mlalgos.distances import Points, median_row

STRIP_ROWS = 1000  # Measuring this many distances in vain costs less than starting a new block.


class Neighbourhoods:
    """The rows of ``X``, shape (m, n), that are at most ``eps`` from each row.

    Rows within ``eps`` of each other are within ``eps`` in every column. So the rows are sorted by
    the most spread-out column, and each is compared with only a strip of the others.

    Examples
    --------
    >>> import numpy as np
    >>> neighbourhoods = Neighbourhoods(np.array([[5.0], [0.0], [1.0], [2.0]]), eps=1)
    >>> neighbourhoods.sizes()
    array([1, 2, 3, 2])
    >>> neighbourhoods.reach(np.array([1]), among=np.array([True, False, True, True]))
    array([2])
    """

    def __init__(self, X: Array, eps: float) -> None:
        column = X[:, median_row(np.abs(X - median_row(X))).argmax()]
        self._order = np.argsort(column)
        self._places, self._eps = np.argsort(self._order), eps
        self._points, column = Points(X[self._order]), column[self._order]
        self._starts = np.searchsorted(column, column - 1.001 * eps)  # Room for rounding.
        self._stops = np.searchsorted(column, column + 1.001 * eps, side="right")

    def _strips(self, places: Array) -> Iterator[tuple[Array, slice]]:
        """Cut rising places in the sorted table into runs, each with the strip that it reaches."""
        while places.size:
            start, stop = self._starts[places[0]], self._stops[places[0]] + STRIP_ROWS
            most = max(BLOCK_ENTRIES // (stop - start), FEWEST_BLOCK_ROWS)
            count = min(places.searchsorted(stop), most)
            run, places = places[:count], places[count:]
            yield run, slice(start, self._stops[run[-1]])

    def sizes(self) -> Array:
        """How many rows each neighbourhood holds, the row itself included. Shape (m,)."""
        sizes = np.zeros(len(self._order), dtype=np.int32)
        for run, strip in self._strips(np.arange(len(sizes))):
            # Nearness is mutual, so look only ahead, and count each pair for both of its rows.
            near = self._points.within(self._points.rows[run], self._eps, slice(run[0], strip.stop))
            sizes[run] += near.sum(axis=1, dtype=np.int32)
            sizes[run[-1] + 1 : strip.stop] += near[:, len(run) :].sum(axis=0, dtype=np.int32)
        return sizes[self._places].astype(int)

    def reach(self, rows: Array, among: Array) -> Array:
        """The numbers of the rows, of those marked in ``among``, that are near any of ``rows``."""
        left, found = among.copy(), [rows[:0]]
        for run, strip in self._strips(np.sort(self._places[rows])):
            places = strip.start + np.flatnonzero(left[self._order[strip]])
            near = self._points.within(self._points.rows[run], self._eps, places)
            found.append(self._order[places[near.any(axis=0)]])
            left[found[-1]] = False
        return np.concatenate(found)
