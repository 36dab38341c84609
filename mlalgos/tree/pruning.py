"""Cost-complexity pruning: each leaf has a price, and a branch must gain enough to pay it."""

import heapq
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from mlalgos._internal.validation import Array
from mlalgos.tree.node import TIE
from mlalgos.tree.structure import Tree

Link = tuple[float, float, int]  # Splits that are cut together: −price, their gain, their number.


class PruningPath(NamedTuple):
    """The penalties at which a tree shrinks, and the total impurity of its leaves at each."""

    ccp_alphas: Array
    impurities: Array


def weakest_links(tree: Tree) -> tuple[Array, list[Link]]:
    """The price of a leaf at which each node is cut, and the tree's links, weakest first.

    A branch earns its keep while its gain per split is above the price. A split that is worth
    less than a link below it cannot go before that link does, so the two are counted as one.
    """
    prices = np.zeros(tree.node_count)
    below: dict[int, list[Link]] = defaultdict(list)  # Heaps, with the strongest link on top.
    for node, gain in zip(tree.splits[::-1].tolist(), tree.gains()[::-1].tolist(), strict=True):
        left = int(tree.children_left[node])
        few, links = sorted((below.pop(left, []), below.pop(left + 1, [])), key=len)
        for link in few:
            heapq.heappush(links, link)
        splits = 1
        while links and -links[0][0] >= gain / splits:
            _, more_gain, more_splits = heapq.heappop(links)
            gain, splits = gain + more_gain, splits + more_splits
        prices[node] = gain / splits
        heapq.heappush(links, (-gain / splits, gain, splits))
        below[node] = links
    return prices, sorted(below[0], reverse=True)


def prune(tree: Tree, ccp_alpha: float) -> Tree:
    """Cut every branch that gains no more than ``ccp_alpha`` for each leaf that it adds.

    A ``ccp_alpha`` of 0 cuts nothing.
    """
    return tree.cut(weakest_links(tree)[0] <= ccp_alpha * (1 + TIE)) if ccp_alpha else tree


def pruning_path(tree: Tree) -> PruningPath:
    """Each distinct result of :func:`prune`, from the whole tree to its root alone."""
    links = np.array([(0, 0, 0), *weakest_links(tree)[1]], dtype=float)
    prices = np.abs(links[:, 0])
    impurities = tree.costs()[tree.children_left < 0].sum() + links[:, 1].cumsum()
    last_of_equals = np.append(prices[1:] > prices[:-1] * (1 + TIE), True)
    return PruningPath(prices[last_of_equals], impurities[last_of_equals])
