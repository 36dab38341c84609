"""What a growing tree knows of its training rows, and of those in one node."""

import math
from typing import NamedTuple

import numpy as np

from mlalgos._internal.compiled import compiled
from mlalgos._internal.validation import Array
from mlalgos.tree.impurity import VARIANCE, count_row, impurity
from mlalgos.tree.sorting import RankedTable, sort_rows

TIE = 1e-11  # Costs that agree this closely are equal: rounding must not choose between them.


class Examples(NamedTuple):
    """The training rows of one tree."""

    columns: Array
    ranks: Array
    highest: Array
    features: Array  # Their numbers, in the order of the latest draw.
    y: Array
    weights: Array
    K: int  # The number of classes; 1 for regression.
    node_y: Array  # Room for each node's own version of the targets,
    node_weights: Array  # and of the weights.


def training_examples(table: RankedTable, y: Array, weights: Array, criterion: int) -> Examples:
    K = 1 if criterion == VARIANCE else int(y.max()) + 1
    y, weights = y.astype(float), weights.astype(float)
    features = np.arange(len(table.columns))
    return Examples(
        table.columns, table.ranks, table.highest, features, y, weights, K, y.copy(), weights.copy()
    )


def used_rows(weights: Array) -> Array:
    return np.flatnonzero(weights).astype(np.uint32)  # Indexing is quicker without a sign.


class Node(NamedTuple):
    """Some rows, summed up."""

    rows: Array
    y: Array  # The targets and weights, for looking up by row number.
    weights: Array
    counts: Array  # What the impurity reads.
    left_counts: Array  # Room for the counts on each side of a threshold.
    right_counts: Array
    m: float  # The number of rows, or their weight.
    mean: float  # Of the targets, for regression.
    impurity: float
    pure: bool
    rounding: float  # Costs of splits that differ by less than this are equal.


@compiled
def summarise(examples: Examples, rows: Array, criterion: int) -> Node:
    """Count the rows of a node, so that moving some of them between counts loses no digits."""
    y, weights = examples.y, examples.weights
    first, pure, total, moment = y[rows[0]], True, 0.0, 0.0
    for i in rows:
        pure &= y[i] == first
        total += weights[i]
        moment += weights[i] * (y[i] - first)
    origin = first + moment / total if criterion == VARIANCE else 0.0
    # Whole multiples of this unit add and subtract exactly, even if one row outweighs all others.
    unit = math.ldexp(1.0, max(math.frexp(total)[1] - 52, -1074))
    counts, m = np.zeros(max(examples.K, 2)), 0.0
    for i in rows:
        examples.node_y[i] = y[i] - origin
        examples.node_weights[i] = unit * max(np.rint(weights[i] / unit), 1.0)
        count_row(criterion, counts, examples.node_y[i], examples.node_weights[i])
        m += examples.node_weights[i]
    mean, mixed = origin + counts[0] / m, max(impurity(criterion, counts, m), 0.0)
    y, weights, left, right = examples.node_y, examples.node_weights, counts.copy(), counts.copy()
    return Node(rows, y, weights, counts, left, right, m, mean, mixed, pure, TIE * m * mixed)


@compiled(allocates=False)
def sort_by_feature(node: Node, examples: Examples, j: int) -> None:
    sort_rows(node.rows, examples.ranks[j], examples.highest[j])


@compiled(allocates=False)
def put_all_on_the_left(node: Node) -> None:
    for k in range(len(node.counts)):
        node.left_counts[k], node.right_counts[k] = node.counts[k], 0
