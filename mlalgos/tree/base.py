"""What the models that are made of trees share: their settings, and how they read targets."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Annotated, Literal

import numpy as np

from mlalgos._internal.parameters import BelowOne, Count, NonNegative, Seed, Share, count_of, number
from mlalgos._internal.validation import (
    Array,
    ArrayLike,
    as_targets,
    as_weights,
    check_size,
    row_weights,
    weigh_classes,
)
from mlalgos.base import Classifier, Estimator, Regressor
from mlalgos.tree.growing import assemble, grow
from mlalgos.tree.impurity import ENTROPY, GINI, VARIANCE
from mlalgos.tree.pruning import prune
from mlalgos.tree.sorting import RankedTable
from mlalgos.tree.splitting import Rules
from mlalgos.tree.structure import Tree

Portion = Annotated[float, number("a share above 0 and at most 1", lambda x: 0 < x <= 1)]
MaxFeatures = Count | Portion | Literal["sqrt", "log2"] | None

CRITERIA = {"gini": GINI, "entropy": ENTROPY, "squared_error": VARIANCE}


def count_features(max_features: MaxFeatures, n: int) -> int:
    """How many of the n features each node tries."""
    if isinstance(max_features, str):
        return max(1, int(math.sqrt(n) if max_features == "sqrt" else math.log2(n)))
    if (count := int(count_of(max_features or 1.0, n))) > n:
        raise ValueError(f"max_features is {max_features}, but X has only {n} feature(s).")
    return max(1, count)


def gain_by_feature(trees: Sequence[Tree], n: int) -> Array:
    """How much impurity the splits on each feature remove, as shares of the total."""
    features = np.concatenate([tree.feature[tree.splits] for tree in trees])
    gains = np.bincount(features, np.concatenate([tree.gains() for tree in trees]), n)
    return gains / (gains.sum() or 1)


class TreeModel(Estimator):
    """A model that grows trees."""

    _: KW_ONLY
    max_depth: Count | None = None
    min_samples_split: Count | Portion = 2
    min_samples_leaf: Count | Share = 1
    min_weight_fraction_leaf: BelowOne = 0.0
    max_features: MaxFeatures = None
    ccp_alpha: NonNegative = 0.0
    random_state: Seed = None

    def _rules(self, table: RankedTable, y: Array, weight: float, criterion: str) -> Rules:
        """The settings as counts, for a tree whose rows have this ``weight`` in all."""
        n, m = table.columns.shape
        split = min(math.ceil(count_of(self.min_samples_split, m)), m + 1)
        leaf = min(math.ceil(count_of(self.min_samples_leaf, m)), m)
        depth, features = int(min(self.max_depth or m, m)), count_features(self.max_features, n)
        if CRITERIA[criterion] != VARIANCE:
            nodes = 2 * min(m // leaf, 2 ** min(depth, 64))
            check_size(nodes, int(y.max()) + 1, "The tree's table of class shares")
        lightest = float(self.min_weight_fraction_leaf * weight)
        return Rules(CRITERIA[criterion], depth, split, leaf, features, lightest)

    def _grow(
        self, table: RankedTable, y: Array, weights: Array, criterion: str, rng: np.random.Generator
    ) -> Tree:
        """Grow one tree, and prune it."""
        rules = self._rules(table, y, weights.sum(), criterion)
        return prune(assemble(grow(table, y, weights, rules, rng)), self.ccp_alpha)


class Averaging(TreeModel):
    """A tree or a forest: it predicts the mean of the training targets in a row's leaves."""

    criterion = ""  # Each kind of target has its own choices.

    def _read_targets(self, y: ArrayLike, sample_weight: ArrayLike, m: int) -> tuple[Array, Array]:
        """The targets as the grower wants them, and each row's weight."""
        raise NotImplementedError

    def _values(self, X: ArrayLike) -> Array:
        """The mean value of each row's leaves, shape (m, K)."""
        raise NotImplementedError


class AveragingClassifier(Averaging, Classifier):
    _: KW_ONLY
    criterion: Literal["gini", "entropy"] = "gini"
    class_weight: dict | Literal["balanced"] | None = None

    def _read_targets(self, y: ArrayLike, sample_weight: ArrayLike, m: int) -> tuple[Array, Array]:
        codes = self._read_classes(y, m)
        weights = as_weights(sample_weight, m)
        weights = weigh_classes(self.class_weight, self.classes_, codes, weights)
        return codes, row_weights(weights, m)

    def _class_scores(self, X: ArrayLike) -> Array:
        return self._values(X)

    def predict_proba(self, X: ArrayLike) -> Array:
        """The share of each class in the leaves that each row reaches, shape (m, K)."""
        return self._values(X)


class AveragingRegressor(Averaging, Regressor):
    _: KW_ONLY
    criterion: Literal["squared_error"] = "squared_error"

    def _read_targets(self, y: ArrayLike, sample_weight: ArrayLike, m: int) -> tuple[Array, Array]:
        return as_targets(y, m), row_weights(sample_weight, m)

    def predict(self, X: ArrayLike) -> Array:
        """The mean training target in the leaves that each row reaches, shape (m,)."""
        return self._values(X)[:, 0]
