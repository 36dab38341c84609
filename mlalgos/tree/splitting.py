"""The search for a node's best question."""

import math
from typing import NamedTuple

import numpy as np

from mlalgos._internal.compiled import compiled
from mlalgos._internal.moments import EPSILON
from mlalgos._internal.validation import Array
from mlalgos.tree.impurity import GINI, count_row, split_cost
from mlalgos.tree.node import TIE, Examples, Node, put_all_on_the_left, sort_by_feature
from mlalgos.tree.sorting import varies
from mlalgos.tree.structure import LEAF

NO_LIMIT = 2**31 - 1


class Rules(NamedTuple):
    """What a split should lower, and which splits may be tried. The limits are never shares."""

    criterion: int = GINI
    max_depth: int = NO_LIMIT
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_features: int = NO_LIMIT
    min_weight_leaf: float = 0.0


class Split(NamedTuple):
    """A cut between two rows' values of one feature, and its :func:`split_cost`."""

    cost: float
    feature: int
    below: np.uint32
    above: np.uint32


NO_SPLIT = Split(math.inf, LEAF, np.uint32(0), np.uint32(0))


@compiled(allocates=False)
def best_threshold(node: Node, j: int, rank: Array, rules: Rules) -> Split:
    """Try every threshold of feature ``j``, by whose ``rank`` the rows are sorted."""
    rows, y, weights = node.rows, node.y, node.weights
    put_all_on_the_left(node)
    left, right = node.left_counts, node.right_counts
    m_left, m_right = node.m, 0.0
    best, k = NO_SPLIT, len(rows) - 1
    while rank[rows[k]] > rank[rows[0]]:  # Until the left side is all one value.
        i, below = rows[k], rows[k - 1]
        count_row(rules.criterion, left, y[i], -weights[i])  # Row i leaves the left side,
        count_row(rules.criterion, right, y[i], weights[i])  # and joins the right.
        m_left, m_right = m_left - weights[i], m_right + weights[i]
        allowed = sides_are_big_enough(k, len(rows) - k, m_left, m_right, rules)
        if allowed and rank[below] < rank[i]:  # No threshold parts equal values.
            cost = split_cost(rules.criterion, left, right, m_left, m_right)
            if cost <= best.cost + node.rounding:
                best = Split(cost, j, below, i)
        k -= 1
    return best


@compiled(allocates=False)
def best_split(node: Node, examples: Examples, rules: Rules, rng: np.random.Generator) -> Split:
    """Try the features in a random order, and keep the split of least cost."""
    best = NO_SPLIT
    for tried in range(len(examples.features)):
        if tried >= rules.max_features and best.feature != LEAF:
            break  # Enough features have been tried, and one of them can split the node.
        j = draw(examples.features, tried, rng)  # At random, from those not yet tried.
        rank = examples.ranks[j]
        if varies(node.rows, rank):
            sort_by_feature(node, examples, j)
            split = best_threshold(node, j, rank, rules)
            if split.cost < best.cost - node.rounding:
                best = split
    return best


@compiled
def sides_are_big_enough(
    left: int, right: int, m_left: float, m_right: float, rules: Rules
) -> bool:
    """Whether both sides have the rows, and the weight, that the rules ask of a leaf."""
    heavy_enough = min(m_left, m_right) >= rules.min_weight_leaf * (1 - TIE)
    return min(left, right) >= rules.min_samples_leaf and heavy_enough


@compiled(allocates=False)
def draw(items: Array, drawn: int, rng: np.random.Generator) -> int:
    """Draw without replacement. The ``drawn`` earlier ones are kept at the front of ``items``."""
    k = drawn + int(rng.random() * (len(items) - drawn))
    items[drawn], items[k] = items[k], items[drawn]
    return items[drawn]


@compiled
def halfway(low: float, high: float) -> float:
    """A threshold with ``low <= threshold < high``, even if no float lies between the two.

    It is a hair above the middle, so that a value right in the middle goes left in any units.
    """
    middle = (low + high) / 2
    middle += 1e-9 * (high - low) + 4 * EPSILON * abs(middle)
    return middle if middle < high else low
