"""A tree as a few flat arrays, and the walk from its root to its leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from mlalgos._internal.blocks import blocks
from mlalgos._internal.compiled import compiled, contiguous
from mlalgos._internal.migration import retired_classes
from mlalgos._internal.threads import Jobs, parallel_map
from mlalgos._internal.validation import Array

LEAF = -2  # What a leaf has for a feature and a threshold, as in scikit-learn.


@dataclass(frozen=True, eq=False)
class Tree:
    """The nodes of a tree, numbered level by level from the root, which is node 0.

    In that order the children of the first split are nodes 1 and 2, those of the second are 3 and
    4, and so on. Each array has one entry for each node.

    Attributes
    ----------
    feature, threshold : arrays
        A row goes left if ``row[feature] <= threshold``. Both are -2 for a leaf.
    gap : array
        The distance between the training values on the two sides of the threshold.
    value : array of shape (nodes, 1, K)
        The share of each class; for regression, K is 1 and this is the mean target.
    impurity : array
        How mixed the node's training rows are.
    n_node_samples, weighted_n_node_samples : arrays
        The number of those rows, and their weight.
    """

    feature: Array
    threshold: Array
    gap: Array
    value: Array
    impurity: Array
    n_node_samples: Array
    weighted_n_node_samples: Array

    def arrays(self) -> list[Array]:
        """All the arrays, in the order above."""
        return [getattr(self, field.name) for field in fields(self)]

    @property
    def node_count(self) -> int:
        """The number of nodes, leaves included."""
        return len(self.feature)

    @property
    def n_leaves(self) -> int:
        """The number of leaves: one more than the number of splits."""
        return (self.node_count + 1) // 2

    @cached_property
    def splits(self) -> Array:
        """The nodes that are not leaves."""
        return np.flatnonzero(self.feature != LEAF)

    @cached_property
    def children_left(self) -> Array:
        """Each node's left child; -1 for a leaf."""
        children = np.full(self.node_count, -1)
        children[self.splits] = np.arange(1, self.node_count, 2)
        return children

    @cached_property
    def children_right(self) -> Array:
        """Each node's right child; -1 for a leaf."""
        return self.children_left + (self.feature != LEAF)

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes at depth 0, at depth 1, and so on."""
        levels = [slice(0, 1)]
        while (start := levels[-1].stop) < self.node_count:
            levels.append(slice(start, 1 + 2 * int(self.splits.searchsorted(start))))
        return levels

    @cached_property
    def max_depth(self) -> int:
        """The most questions that any row is asked."""
        return len(self.levels) - 1

    def costs(self) -> Array:
        """Each node's impurity, times its share of the training weight."""
        return self.impurity * (self.weighted_n_node_samples / self.weighted_n_node_samples[0])

    def gains(self) -> Array:
        """By how much each of the ``splits`` lowers the total of the leaves' :meth:`costs`."""
        costs = self.costs()
        gains = costs[self.splits] - costs[1::2] - costs[2::2]
        return np.where(gains > 1e-14 * costs[self.splits], gains, 0)  # The rest is rounding.

    def cut(self, to_leaf: Array) -> "Tree":
        """A copy in which the nodes marked in ``to_leaf`` are leaves, with nothing below them."""
        kept = np.ones(self.node_count, dtype=bool)
        for level in self.levels[1:]:
            parents = self.splits[level.start // 2 : level.stop // 2]
            kept[level] = np.repeat(kept[parents] & ~to_leaf[parents], 2)
        feature, threshold = (np.where(to_leaf, LEAF, old) for old in self.arrays()[:2])
        tree = replace(self, feature=feature, threshold=threshold)
        return Tree(*(array[kept] for array in tree.arrays()))

    def apply(self, X: Array) -> Array:
        """The leaf that each row of ``X``, a float array of shape (m, n), ends in."""
        parts = [find_leaves(contiguous(X[rows]), *self._routes) for rows in row_blocks(X)]
        return np.concatenate(parts, dtype=np.intp)

    @cached_property
    def _routes(self) -> tuple[Array, Array, Array, int]:
        """The tree as :func:`find_leaves` takes it."""
        is_leaf = self.feature == LEAF
        feature = np.where(is_leaf, 0, self.feature).astype(np.uint32)
        left = np.where(is_leaf, np.arange(self.node_count), self.children_left).astype(np.uint32)
        return feature, np.where(is_leaf, np.inf, self.threshold), left, self.max_depth


def row_blocks(X: Array) -> list[slice]:
    """Runs of rows that stay in the cache. A walk reads few entries of a row, however wide."""
    return list(blocks(len(X), min(X.shape[1], 32)))


@compiled
def find_leaves(X: Array, feature: Array, threshold: Array, left_child: Array, depth: int) -> Array:
    """Walk the rows of ``X`` down to their leaves.

    The arrays have an entry for each node. A leaf has an infinite threshold, and is its own left
    child, so a row that arrives early stays there.
    """
    nodes = np.zeros(len(X), dtype=np.uint32)  # Every row starts at the root.
    for _ in range(depth):
        for i in range(len(X)):
            node = nodes[i]
            goes_right = X[i, feature[node]] > threshold[node]
            nodes[i] = left_child[node] + goes_right  # The right child is the next node.
    return nodes


@compiled
def add_values(totals: Array, value: Array, leaves: Array) -> None:
    for i in range(len(leaves)):
        for k in range(totals.shape[1]):
            totals[i, k] += value[leaves[i], 0, k]


def leaf_totals(trees: Sequence[Tree], X: Array, n_jobs: Jobs = None) -> Array:
    """The sum, over the trees, of the value of the leaf that each row reaches: shape (m, K)."""
    totals = np.zeros((len(X), trees[0].value.shape[2]))

    def add_up(rows: slice) -> None:
        some, sums = contiguous(X[rows]), totals[rows]
        for tree in trees:
            add_values(sums, tree.value, find_leaves(some, *tree._routes))

    parallel_map(add_up, row_blocks(X), n_jobs)
    return totals


__getattr__ = retired_classes(__name__)
