"""The best split of every node in a level, found for all of them at once."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from mlalgos._internal.moments import EPSILON
from mlalgos._internal.validation import Array
from mlalgos.tree.impurity import TINY, Impurity, gini, split_cost, variance
from mlalgos.tree.structure import BLOCK

Tally: TypeAlias = Callable[[slice], Array]
Picked: TypeAlias = tuple[Array, Array] | None  # Places in an (f, rows) array, and in their rows.

BITS = 52  # Weights are turned into integers that add up to about 2**BITS in each node.
TIE = 1e-11  # Costs that agree this closely are equal: rounding must not choose between them.


@dataclass(frozen=True)
class Rules:
    """What a split should lower, and which splits may be tried. The limits are never shares."""

    impurity: Impurity = gini
    max_depth: float = math.inf
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_features: int | None = None
    min_weight_leaf: float = 0.0


class RankedTable:
    """A table whose columns are sorted once, for all the trees that will grow on it.

    Attributes
    ----------
    X : array of shape (m, n)
    ranks : array of shape (m, n)
        Each entry's place among the distinct values of its column.

    Examples
    --------
    >>> RankedTable(np.array([[7.5], [0.2], [7.5], [3.0]])).ranks.tolist()
    [[2], [0], [2], [1]]
    """

    def __init__(self, X: Array) -> None:
        self.X = np.ascontiguousarray(X)
        columns = np.ascontiguousarray(X.T)
        order = columns.argsort(axis=1)
        order += np.arange(0, X.size, len(X))[:, None]  # Places in the flattened columns.
        ordered, ranks = columns.take(order), np.zeros(X.size, dtype=np.uint32)
        ranks[order[:, 1:]] = (ordered[:, 1:] > ordered[:, :-1]).cumsum(axis=1, dtype=np.uint32)
        self.ranks = np.ascontiguousarray(ranks.reshape(columns.shape).T)


@dataclass
class Groups:
    """The rows of several nodes, laid end to end, with their targets and weights."""

    rows: Array
    y: Array
    weights: Array
    sizes: Array  # How many of the rows belong to each node.

    def __post_init__(self) -> None:
        self.starts = self.sizes.cumsum() - self.sizes

    @cached_property
    def row_counts(self) -> tuple[Array, Array]:
        """How many of its node's rows come up to and with each row, and how many after it."""
        left = np.arange(1, len(self.rows) + 1) - self.spread(self.starts)
        return left, self.spread(self.sizes) - left

    def sum(self, per_row: Array) -> Array:
        return np.add.reduceat(per_row, self.starts, axis=-1)

    def spread(self, per_node: Array) -> Array:
        return per_node.repeat(self.sizes, axis=-1)

    def take(self, places: Array, sizes: Array) -> "Groups":
        return Groups(self.rows[places], self.y[places], self.weights[places], sizes)

    def select(self, chosen: Array) -> "Groups":
        """The rows of some of the nodes, which are given by a mask or by rising numbers."""
        sizes = self.sizes[chosen]
        if len(sizes) == len(self.sizes):
            return self
        places = (self.starts[chosen] + sizes - sizes.cumsum()).repeat(sizes)
        return self.take(places + np.arange(len(places)), sizes)


def sorter(table: RankedTable, groups: Groups) -> Callable[[Array], tuple[Array, Array]]:
    """Make a function that orders the rows of each node by features of the node's own.

    The function maps features, shape (f, nodes), to the order, and to whether each row in that
    order ties with the next; both have shape (f, rows). A row's node, rank and place in the node
    are packed into the bits of one integer, because NumPy sorts plain integers fastest by far.
    """
    m, n = table.X.shape
    bits = np.frexp(groups.sizes - 1)[1].astype(np.int64)  # Enough for a place in the node.
    room = 1 << (bits + m.bit_length())
    kind: Any = np.uint32 if room.sum() < 2**32 else np.int64
    start, row_start = groups.spread(groups.starts), groups.rows * n
    base = (groups.spread(room.cumsum() - room - 1) + groups.row_counts[0]).astype(kind)
    shift, mask = (groups.spread(part.astype(kind)) for part in (bits, (1 << bits) - 1))

    def sort(features: Array) -> tuple[Array, Array]:
        keys = table.ranks.take(groups.spread(features) + row_start) << shift
        keys += base
        keys.sort(axis=1)
        ranks = keys >> shift
        tied = np.ones(keys.shape, dtype=bool)
        np.equal(ranks[:, :-1], ranks[:, 1:], out=tied[:, :-1])
        return (keys & mask) + start, tied

    return sort


def pick(per_row: Array, at: Picked) -> Array:
    """What ``per_row``, shape (K, rows), holds at each place that is tried."""
    return per_row[:, None] if at is None else per_row.take(at[1], axis=1)


def side_sums(groups: Groups, amounts: Array, order: Array, at: Picked) -> tuple[Array, Array]:
    """Put ``amounts`` in each ``order``, and sum them up to each row of a node, and after it.

    ``amounts`` has shape (K, rows) and ``order`` (f, rows). Both results have shape (K, f, rows),
    or (K, places) if ``at`` picks some places of ``order``. The amounts are integers: NumPy sums
    those fastest, and without rounding, so no node leaks an error into the next.
    """
    totals = groups.sum(amounts)
    left = amounts.take(order, axis=1)
    left[..., groups.starts[1:]] -= totals[:, None, :-1]  # Start afresh at each node.
    left.cumsum(axis=-1, out=left)
    left = (left if at is None else left.reshape(len(left), -1).take(at[0], axis=1)).astype(float)
    return left, pick(groups.spread(totals.astype(float)), at) - left


def tallies(groups: Groups, value: Array, weights: Array, impurity: Impurity) -> tuple[int, Tally]:
    """How many sums describe a side, and a function that gives each row's part in some of them."""
    if impurity is variance:
        pulls = weights * (groups.y - groups.spread(value[:, 0]))
        pulls /= groups.spread(np.maximum(groups.sum(np.abs(pulls)), TINY))
        amounts = np.rint(pulls[None] * 2**BITS).astype(np.int64)
        return 1, lambda _: amounts
    # Number the classes within each node, since a deep node holds few of them.
    number = (value > 0).cumsum(axis=1)
    classes = number[groups.spread(np.arange(len(value))), groups.y] - 1
    terms = number[:, -1].max()
    terms = 1 if impurity is gini and terms == 2 else terms  # Gini's two terms are equal.
    return terms, lambda some: weights * (classes == np.arange(terms)[some, None])


def scorer(groups: Groups, value: Array, rules: Rules) -> Callable[[Array, Array], Array]:
    """Make a function that, given an order, finds the cost of a split after each allowed row."""
    exponent = BITS - np.frexp(groups.sum(groups.weights))[1]
    weights = np.maximum(np.ldexp(groups.weights, groups.spread(exponent)), 1).astype(np.int64)
    terms, tally = tallies(groups, value, weights, rules.impurity)
    even = (weights == groups.spread(weights[groups.starts])).all()  # Then order is immaterial.
    counted = np.array(groups.row_counts, dtype=float) * weights if even else None

    def score(order: Array, barred: Array) -> Array:
        at = None
        # Picking out the allowed places takes time, which pays when a column has many ties.
        if np.count_nonzero(barred) > barred.size * (0.2 + 0.4 / terms):
            places = np.flatnonzero(~barred)
            at = places, places - places // len(weights) * len(weights)  # NumPy's % is slower.
        if counted is None:
            (m_left,), (m_right,) = side_sums(groups, weights[None], order, at)
        else:
            m_left, m_right = pick(counted, at)
        # An impurity is a sum over classes. Taking a few at a time bounds the memory.
        few = max(1, BLOCK // order.size)
        sums = (
            side_sums(groups, tally(np.s_[k : k + few]), order, at) for k in range(0, terms, few)
        )
        with np.errstate(divide="ignore", invalid="ignore"):  # Nothing lies right of a node's end.
            parts = (split_cost(rules.impurity, *both, m_left, m_right) for both in sums)
            costs = sum(parts, start=next(parts))
        if rules.min_weight_leaf:
            lightest = groups.spread(np.ldexp(rules.min_weight_leaf * (1 - TIE), exponent[None]))
            costs = np.where(np.minimum(m_left, m_right) < pick(lightest, at)[0], np.inf, costs)
        if at is None:
            np.putmask(costs, barred, np.inf)
            return costs
        everywhere = np.full(order.shape, np.inf)
        everywhere.ravel()[at[0]] = costs
        return everywhere

    return score


def best_splits(
    table: RankedTable, groups: Groups, value: Array, features: Array, rules: Rules
) -> tuple[Array, Array, Array]:
    """Try every threshold of each node's ``features``, shape (f, nodes).

    Returns which nodes can be split; each node's best feature; and the two rows between which its
    threshold falls, shape (2, nodes). Of equal splits, the first one tried wins.
    """
    sort, score = sorter(table, groups), scorer(groups, value, rules)
    count, nodes = len(groups.rows), len(groups.sizes)
    node = groups.spread(np.arange(nodes))
    too_few = np.minimum(*groups.row_counts) < rules.min_samples_leaf
    to_beat = np.full(nodes, np.inf)
    feature, between = np.zeros(nodes, dtype=np.intp), np.zeros((2, nodes), dtype=np.intp)
    step = max(1, BLOCK // count)
    for first in range(0, len(features), step):
        order, tied = sort(features[first : first + step])
        costs = score(order, tied | too_few)
        least = np.minimum.reduceat(costs.min(axis=0), groups.starts)
        better = (least < to_beat).nonzero()[0]
        slack = TIE * np.abs(least[better]) + 4  # A few units of the integer weights.
        to_beat[better] = least[better] - slack
        good_enough = np.full(nodes, -np.inf)
        good_enough[better] = least[better] + slack
        hits = np.flatnonzero(costs <= groups.spread(good_enough))
        winner = np.full(nodes, costs.size)
        np.minimum.at(winner, node[hits % count], hits)
        winner = winner[better]
        feature[better] = features[first + winner // count, better]
        between[:, better] = groups.rows[order.take([winner, winner + 1])]
    return to_beat < np.inf, feature, between


def halfway(low: Array, high: Array) -> Array:
    """A threshold with ``low <= threshold < high``, even if no float lies between the two.

    It is a hair above the middle, so that a value right in the middle goes left in any units.
    """
    middle = (low + high) / 2
    middle += 1e-9 * (high - low) + 4 * EPSILON * np.abs(middle)
    return np.where(middle < high, middle, low)
