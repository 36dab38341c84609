"""Growing trees a level at a time. Single trees, forests and boosting all grow here."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from mlalgos._internal.validation import Array
from mlalgos.tree.impurity import Impurity, variance
from mlalgos.tree.splitting import Groups, RankedTable, Rules, best_splits, halfway
from mlalgos.tree.structure import LEAF, Nodes, Tree

PARCEL = 2**19  # Entries × passes: worth starting a search for, yet small enough for the cache.
SORTING = 2  # Sorting the entries takes about as long as this many passes over them.


@dataclass(frozen=True, eq=False)
class Level(Nodes):
    """The :class:`Nodes` at one depth. ``tree`` says which tree each belongs to."""

    tree: Array


def summarise(groups: Groups, impurity: Impurity, classes: int) -> tuple[Array, Array, Array]:
    """Each node's value, shape (nodes, K), its impurity and its weight."""
    weight = groups.sum(groups.weights)
    if impurity is variance:
        shares = groups.weights / groups.spread(weight)
        rough = groups.sum(shares * groups.y)
        errors = groups.y - groups.spread(rough)  # Small, however far from zero the targets lie.
        shift, square = groups.sum(shares * errors), groups.sum(shares * errors**2)
        return (rough + shift)[:, None], np.maximum(variance(shift[None], square), 0), weight
    cell = groups.spread(np.arange(len(weight)) * classes) + groups.y
    counts = np.bincount(cell, groups.weights, len(weight) * classes).reshape(-1, classes)
    p = counts / counts.sum(axis=1, keepdims=True)
    return p, impurity(p.T), weight


def deal(
    waiting: Array, n: int, hand: int, rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Deal the n features, ``hand`` at a time, to the nodes that are still ``waiting`` for a split.

    Yields those nodes, and their features, shape (hand, nodes). The caller clears a node's entry in
    ``waiting`` once it is split. A shuffle for each node would be slow, so each cuts one of a few
    shuffled packs, and is dealt from there.
    """
    count = int(np.count_nonzero(waiting))
    packs = rng.random((min(count, 32), n)).argsort(axis=1)
    cuts = np.zeros(len(waiting), dtype=np.intp)
    cuts[waiting] = n * rng.random(count)
    for dealt in range(0, n, hand):
        if not len(which := waiting.nonzero()[0]):
            return
        cards = (np.arange(dealt, min(dealt + hand, n))[:, None] + cuts[which]) % n
        yield which, packs[which % len(packs), cards]


def parcels(entries: Array, value: Array) -> list[Array] | list[slice]:
    """Sort nodes into parcels to search together, given how many table entries each will read.

    A search makes a pass for each class of its most mixed node, so like nodes belong together.
    """
    if entries.sum() * (SORTING + value.shape[1]) < PARCEL:
        return [slice(None)]
    passes = SORTING + np.count_nonzero(value, axis=1)
    order = passes.argsort(kind="stable")
    parcel = (entries * passes)[order].cumsum() // PARCEL
    return [np.sort(part) for part in np.split(order, np.flatnonzero(np.diff(parcel)) + 1)]


def choose_splits(
    table: RankedTable,
    groups: Groups,
    value: Array,
    wanted: Array,
    rules: Rules,
    rng: np.random.Generator,
) -> tuple[Array, Array, Array]:
    """The feature, threshold and gap of each node. Only the ``wanted`` nodes are split."""
    nodes, n = len(wanted), table.X.shape[1]
    feature, threshold, gap = np.full(nodes, LEAF), np.full(nodes, float(LEAF)), np.zeros(nodes)
    waiting = wanted.copy()
    for dealt, features in deal(waiting, n, rules.max_features or n, rng):
        for part in parcels(groups.sizes[dealt] * len(features), value[dealt]):
            which = dealt[part]
            found, best, between = best_splits(
                table, groups.select(which), value[which], features[:, part], rules
            )
            which, best = which[found], best[found]
            low, high = table.X[between[:, found], best]
            feature[which], threshold[which], gap[which] = best, halfway(low, high), high - low
            waiting[which] = False
    return feature, threshold, gap


def divide(X: Array, groups: Groups, feature: Array, threshold: Array) -> Groups:
    """Send the rows of each node to its two children. ``X`` should be stored row by row."""
    children = 2 * len(feature)
    values = X.take(groups.rows * X.shape[1] + groups.spread(feature))
    child = groups.spread(np.arange(0, children, 2, dtype=np.min_scalar_type(children)))
    child += values > groups.spread(threshold)
    return groups.take(child.argsort(kind="stable"), np.bincount(child.astype(np.intp)))


def grow(
    table: RankedTable, y: Array, weights: Array, rules: Rules, rng: np.random.Generator
) -> Iterator[Level]:
    """Grow several trees side by side, and yield each :class:`Level` as it is decided.

    Parameters
    ----------
    table : RankedTable
        The training table, of m rows.
    y : array of shape (m,) or (trees, m)
        Classes numbered from 0, or any numbers if the impurity is :func:`variance`.
    weights : array of shape (trees, m)
        How many times each row counts in each tree. A row of weight 0 is left out.
    rules : Rules
        The impurity and the limits.
    rng : numpy.random.Generator
        Decides the order in which each node tries the features.

    Examples
    --------
    >>> table, y = RankedTable(np.array([[1.0], [2], [4], [8]])), np.array([0, 0, 1, 0])
    >>> for level in grow(table, y, np.ones((1, 4)), Rules(), np.random.default_rng(0)):
    ...     print(level.n_node_samples, level.impurity)
    [4] [0.375]
    [2 2] [0.  0.5]
    [1 1] [0. 0.]
    """
    classes = 1 if rules.impurity is variance else int(y.max()) + 1
    used, tree = weights > 0, np.arange(len(weights))
    targets = np.broadcast_to(y, used.shape)[used]
    groups = Groups(used.nonzero()[1], targets, weights[used], used.sum(axis=1))
    fewest = max(rules.min_samples_split, 2 * rules.min_samples_leaf)
    for depth in itertools.count():  # Every level makes the nodes smaller, so this ends.
        value, impurity, weight = summarise(groups, rules.impurity, classes)
        mixed = groups.y != groups.spread(groups.y[groups.starts])
        wanted = np.logical_or.reduceat(mixed, groups.starts) & (groups.sizes >= fewest)
        wanted &= depth < rules.max_depth
        feature, threshold, gap = choose_splits(table, groups, value, wanted, rules, rng)
        yield Level(feature, threshold, gap, value[:, None], impurity, groups.sizes, weight, tree)
        if not (split := feature != LEAF).any():
            return
        groups = divide(table.X, groups.select(split), feature[split], threshold[split])
        tree = tree[split].repeat(2)


def assemble(levels: Iterable[Level]) -> list[Tree]:
    """Join the levels that :func:`grow` has yielded into trees.

    Given only the first few levels, it returns the trees as they stood at that depth.
    """
    levels = list(levels)
    arrays = [np.concatenate(parts) for parts in zip(*map(Level.arrays, levels), strict=True)]
    for question in arrays[:2]:
        question[-len(levels[-1].tree) :] = LEAF
    tree = np.concatenate([level.tree for level in levels])
    members = np.split(tree.argsort(kind="stable"), np.bincount(tree).cumsum()[:-1])
    return [Tree(*(array[nodes] for array in arrays)) for nodes in members]
