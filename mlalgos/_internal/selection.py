"""Finding the smallest values without sorting them all."""

import numpy as np

from mlalgos._internal.compiled import compiled
from mlalgos._internal.validation import Array

#: Pairs (value, row). The pair at place p is at least as large as those at 2p + 1 and 2p + 2.
Heap = list[tuple[float, int]]


@compiled
def replace_largest(heap: Heap, pair: tuple[float, int]) -> None:
    """Put ``pair`` in and take ``heap[0]`` out. The largest pair is then at the front again."""
    place, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap) and heap[child] < heap[child + 1]:
            child += 1
        if heap[child] <= pair:
            break
        heap[place] = heap[child]
        place, child = child, 2 * child + 1
    heap[place] = pair


@compiled
def unpack_in_order(heap: Heap, values: Array, rows: Array) -> None:
    """Empty ``heap`` into two arrays of its length, smallest first."""
    for place in range(len(heap) - 1, -1, -1):
        values[place], rows[place] = heap[0]
        replace_largest(heap, (-np.inf, place))


@compiled(allocates=False)
def partition(rows: Array, values: Array, place: int) -> None:
    """Rearrange ``rows`` so that none before ``place`` has a larger value than any from there on.

    This is quickselect, whose time is in proportion to the rows.
    """
    first, last = 0, len(rows) - 1
    while first < last:
        # An erratic choice, so that no regular pattern in the values makes every pivot a poor one.
        pivot = values[rows[first + (7919 * last + 104729) % 1000003 % (last - first + 1)]]
        i, j = first, last
        while i <= j:
            while values[rows[i]] < pivot:
                i += 1
            while values[rows[j]] > pivot:
                j -= 1
            if i <= j:
                rows[i], rows[j] = rows[j], rows[i]
                i, j = i + 1, j - 1
        if j < place:
            first = i
        if place < i:
            last = j
