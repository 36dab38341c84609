"""Isolation forests: a few random cuts are enough to set an unusual row apart."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import KW_ONLY
from typing import Literal, Self

import numpy as np

from mlalgos._internal.detector import Contamination, Detector
from mlalgos._internal.parameters import Count, Seed, count_of
from mlalgos._internal.validation import Array, ArrayLike
from mlalgos.base import all_or_nothing
from mlalgos.tree import Grove, Level, assemble
from mlalgos.tree.base import Portion, batches
from mlalgos.tree.growing import deal, divide
from mlalgos.tree.splitting import Groups
from mlalgos.tree.structure import LEAF


def average_path_length(m: ArrayLike) -> Array:
    r"""The mean number of random cuts that isolate one of m evenly spaced rows.

    .. math:: c(m) = 2 \left( \tfrac12 + \tfrac13 + \dots + \tfrac1m \right)

    Examples
    --------
    >>> average_path_length(np.array([1, 2, 3, 256])).round(2)
    array([ 0.  ,  1.  ,  1.67, 10.25])
    """
    harmonic = np.cumsum(1 / np.arange(1, np.max(m) + 1))
    return 2 * (harmonic[m - 1] - 1)


def anomaly_score(relative_length: Array) -> Array:
    r"""From a row's mean path length over :math:`c(m)` to a score: near 1 is unusual, ½ average.

    .. math:: s = 2^{-\bar{h} / c(m)}

    Examples
    --------
    >>> anomaly_score(np.array([0, 1, 2]))
    array([1.  , 0.5 , 0.25])
    """
    return 2.0**-relative_length


def random_thresholds(low: Array, high: Array, rng: np.random.Generator) -> Array:
    """For each node, a cut drawn evenly between its lowest and highest value.

    Examples
    --------
    >>> random_thresholds(np.array([0, 10]), np.array([1, 20]), np.random.default_rng(0)).round(1)
    array([ 0.6, 12.7])
    """
    cuts = low + rng.random(len(low)) * (high - low)
    return np.where(cuts < high, cuts, low)  # Rounding must not empty a side.


def random_splits(
    X: Array, groups: Groups, wanted: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """For each ``wanted`` node, a random feature of those that vary there, and a random cut."""
    feature, threshold = np.full(len(wanted), LEAF), np.full(len(wanted), float(LEAF))
    waiting = wanted.copy()
    for which, (drawn,) in deal(waiting, X.shape[1], 1, rng):
        chosen = groups.select(waiting)
        values = X[chosen.rows, chosen.spread(drawn)]
        low, high = (end.reduceat(values, chosen.starts) for end in (np.minimum, np.maximum))
        varies = low < high
        which = which[varies]
        feature[which], threshold[which] = drawn[varies], random_thresholds(low, high, rng)[varies]
        waiting[which] = False
    return feature, threshold


def isolate(X: Array, samples: Array, rng: np.random.Generator) -> Iterator[Level]:
    """Grow a tree of random cuts on each row of ``samples``, and yield each level.

    ``samples``, shape (trees, m), holds numbers of rows of ``X``. Cutting stops at depth log₂ m,
    since only short paths are of interest. A node's value is its path length over c(m): its depth,
    plus the cuts that its rows would still need.

    Examples
    --------
    >>> X, rng = np.array([[0.0], [1], [2], [100]]), np.random.default_rng(0)
    >>> [level.n_node_samples.tolist() for level in isolate(X, np.array([[0, 1, 2, 3]]), rng)]
    [[4], [3, 1], [2, 1]]
    """
    (trees, m), rows = samples.shape, samples.ravel()
    groups, tree = Groups(rows, rows, rows, np.full(trees, m)), np.arange(trees)  # No targets.
    for depth in itertools.count():
        sizes, blank = groups.sizes, np.zeros(len(tree))
        feature, threshold = random_splits(X, groups, (sizes > 1) & (depth < math.log2(m)), rng)
        length = (depth + average_path_length(sizes)) / average_path_length(m)
        # Short numbers add up exactly in any order, so equal rows always get equal verdicts.
        value = length.astype(np.float32).astype(float)[:, None, None]
        yield Level(feature, threshold, blank, value, blank, sizes, sizes, tree)
        if not (split := feature != LEAF).any():
            return
        groups = divide(X, groups.select(split), feature[split], threshold[split])
        tree = tree[split].repeat(2)


class IsolationForest(Detector):
    """Flag the rows that random cuts isolate soonest.

    Parameters
    ----------
    n_estimators : int
        The number of trees.
    max_samples : "auto", int or float
        How many rows each tree draws, without replacement: 256, this many, or this share.
    contamination : "auto" or float
        The share of the training rows to flag. "auto" flags an :func:`anomaly_score` above ½.
    random_state : int, Generator or None
        The seed of all the draws.

    Attributes
    ----------
    trees_ : list of Tree
        The trees, as :func:`isolate` grew them.
    max_samples_ : int
        The number of rows that each drew.
    offset_ : float
        The value of ``score_samples`` below which a row is flagged.

    Examples
    --------
    >>> IsolationForest(random_state=0).fit_predict([[1.0], [1.1], [1.2], [1.3], [9.0]])
    array([ 1,  1,  1,  1, -1])
    """

    _: KW_ONLY
    n_estimators: Count = 100
    max_samples: Count | Portion | Literal["auto"] = "auto"
    contamination: Contamination | Literal["auto"] = "auto"
    random_state: Seed = None

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike = None) -> Self:
        """Grow the trees on ``X``, shape (m, n). ``y`` is ignored."""
        X = np.ascontiguousarray(self._start_fit(X))
        asked = 256 if self.max_samples == "auto" else self.max_samples
        size = min(len(X), int(count_of(asked, len(X))))
        if size < 2:
            raise ValueError(
                f"Each tree would get {size} sample(s) of the {len(X)} in X, and needs at least 2. "
                "Give more rows, or raise max_samples."
            )
        rng = np.random.default_rng(self.random_state)
        self.max_samples_, self.trees_ = size, []
        for batch in batches(self.n_estimators, size):
            samples = np.array([rng.choice(len(X), size, replace=False) for _ in batch])
            self.trees_ += assemble(isolate(X, samples, rng))
        self._grove, self.offset_ = Grove(self.trees_), -0.5
        if self.contamination != "auto":
            self.offset_ = float(np.quantile(self.score_samples(X), self.contamination))
        return self

    def score_samples(self, X: ArrayLike) -> Array:
        """Minus the :func:`anomaly_score` of each row, shape (m,). The lower, the more unusual."""
        X = self._read(X)
        return -anomaly_score(self._grove.total(X)[:, 0] / len(self.trees_))
