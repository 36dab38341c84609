"""A tree as a few flat arrays, and the walk from its root to its leaves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from mlalgos._internal.validation import Array

LEAF = -2  # What a leaf has for a feature and a threshold, as in scikit-learn.
BLOCK = 2**15  # Arrays of this many numbers stay in the processor's cache.


@dataclass(frozen=True, eq=False)
class Nodes:
    """What is known of some nodes of a tree. Each array has one entry for each node.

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
        return [getattr(self, field.name) for field in fields(Nodes)]


class Tree(Nodes):
    """The :class:`Nodes` of one tree, numbered level by level from the root, which is node 0.

    In that order the children of the first split are nodes 1 and 2, those of the second are 3 and
    4, and so on. The shape of the tree therefore follows from which nodes are leaves.
    """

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

    @property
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

    @cached_property
    def _grove(self) -> "Grove":
        return Grove([self])

    def apply(self, X: Array) -> Array:
        """The leaf that each row of ``X``, a float array of shape (m, n), ends in."""
        return self._grove.apply(X)[:, 0]


class Grove:
    """Trees laid end to end, so that many rows can walk down many trees in the same steps."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self.trees = trees
        sizes = np.array([tree.node_count for tree in trees])
        self.roots = sizes.cumsum() - sizes
        self.depth = max(tree.max_depth for tree in trees)
        left = np.concatenate([tree.children_left for tree in trees])
        # A leaf sends every row "left", to itself, so a row that arrives early can wait there.
        is_leaf = left < 0
        self.left = np.where(is_leaf, np.arange(len(left)), left + self.roots.repeat(sizes))
        self.feature = np.concatenate([tree.feature for tree in trees]).clip(min=0)
        self.threshold = np.concatenate([tree.threshold for tree in trees])
        self.threshold[is_leaf] = np.inf

    @cached_property
    def value(self) -> Array:
        """The values of all the nodes, shape (nodes, K)."""
        return np.concatenate([tree.value[:, 0] for tree in self.trees])

    def _walk(self, X: Array, roots: Array) -> Array:
        """The leaf that each row reaches from each root, shape (roots, m)."""
        entries, (m, n) = X.ravel(), X.shape
        node = leaves = roots.repeat(m)
        row_start = np.tile(np.arange(0, m * n, n), len(roots))
        walking = np.arange(len(node))
        for step in range(1, self.depth + 1):
            answer = entries.take(row_start + self.feature.take(node)) > self.threshold.take(node)
            node = self.left.take(node) + answer
            if step % 4 == 0:  # Now and then, set aside those that have arrived.
                leaves[walking] = node
                going = (self.threshold.take(node) < np.inf).nonzero()[0]
                node, row_start, walking = node[going], row_start[going], walking[going]
                if not len(going):
                    break
        leaves[walking] = node
        return leaves.reshape(len(roots), m)

    def _blocks(self, X: Array) -> Iterator[tuple[slice, slice, Array]]:
        """Walk a few rows down a few trees at a time. Yields the rows, the trees and the leaves."""
        height = min(len(X), BLOCK // 8)
        width = BLOCK // height
        for top in range(0, len(X), height):
            rows = slice(top, top + height)
            block = np.ascontiguousarray(X[rows])
            for first in range(0, len(self.roots), width):
                trees = slice(first, first + width)
                yield rows, trees, self._walk(block, self.roots[trees])

    def apply(self, X: Array) -> Array:
        """Each row's leaf in each tree, shape (m, trees)."""
        found = np.empty((len(X), len(self.roots)), dtype=np.intp)
        for rows, trees, leaves in self._blocks(X):
            found[rows, trees] = leaves.T - self.roots[trees]
        return found

    def total(self, X: Array) -> Array:
        """The sum over the trees of each row's leaf value, shape (m, K)."""
        total = np.zeros((len(X), self.value.shape[1]))
        for rows, _, leaves in self._blocks(X):
            total[rows] += self.value.take(leaves, axis=0).sum(axis=0)
        return total
