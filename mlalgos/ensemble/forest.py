"""Random forests: the average of deep trees that chance has made different."""

from dataclasses import KW_ONLY
from typing import Self

import numpy as np

from mlalgos._internal.parameters import Count
from mlalgos._internal.validation import Array, ArrayLike
from mlalgos.base import all_or_nothing
from mlalgos.exceptions import warn
from mlalgos.metrics import accuracy_score, r2_score
from mlalgos.tree import DecisionTreeClassifier, DecisionTreeRegressor, Grove, RankedTable, Tree
from mlalgos.tree.base import (
    Averaging,
    AveragingClassifier,
    AveragingRegressor,
    MaxFeatures,
    batches,
    gain_by_feature,
)


def bootstrap_counts(weights: Array, trees: int, rng: np.random.Generator) -> Array:
    """How often each row comes up in each tree's draw with replacement, shape (trees, m).

    A row's chance is in proportion to its weight, and there are as many draws as rows that can
    come up. Rows with a count of 0 are that tree's *out-of-bag* rows.

    Examples
    --------
    >>> counts = bootstrap_counts(np.ones(1000), 100, np.random.default_rng(0))
    >>> print(counts[0].sum(), (counts == 0).mean().round(2))
    1000 0.37
    """
    return rng.multinomial(np.count_nonzero(weights), weights / weights.sum(), size=trees)


class RandomForest(Averaging):
    """What the classifier and the regressor have in common."""

    n_estimators: Count = 100
    _: KW_ONLY
    bootstrap: bool = True
    oob_score: bool = False

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike = None) -> Self:
        """Grow the trees on ``X``, shape (m, n)."""
        if self.oob_score and not self.bootstrap:
            raise ValueError("oob_score needs bootstrap=True: without it no row is out of bag.")
        X = self._start_fit(X)
        y, weights = self._read_targets(y, sample_weight, len(X))
        table, rng = RankedTable(X), np.random.default_rng(self.random_state)
        trees: list[Tree] = []
        left_out = []
        for batch in batches(self.n_estimators, len(X)):
            if self.bootstrap:
                counts = bootstrap_counts(weights, len(batch), rng).astype(float)
            else:
                counts = np.tile(weights, (len(batch), 1))
            trees += self._grow(table, y, counts, self.criterion, rng)
            left_out += list(counts == 0) if self.oob_score else []
        self._grove = Grove(trees)
        classifies = isinstance(self, AveragingClassifier)
        member = DecisionTreeClassifier if classifies else DecisionTreeRegressor
        self.estimators_ = member._members(self, trees)
        if self.oob_score:
            self._score_out_of_bag(*self._out_of_bag(X, left_out, weights > 0), y, sample_weight)
        return self

    def _out_of_bag(self, X: Array, left_out: list[Array], used: Array) -> tuple[Array, Array]:
        """Each row's mean value in the trees that never saw it, and which rows have such a tree."""
        votes = np.sum(left_out, axis=0)
        if np.count_nonzero(votes[used]) < 2:
            raise ValueError("Too few rows are out of bag for a score: use more trees or rows.")
        values = np.zeros((len(X), self._grove.value.shape[1]))
        for tree, unseen in zip(self._grove.trees, left_out, strict=True):
            if unseen.any():
                values[unseen] += Grove([tree]).total(X[unseen]) / votes[unseen, None]
        if not votes.all():
            warn(
                f"Every tree saw {np.sum(votes == 0)} of the rows, so the out-of-bag score leaves "
                "them out. Raise n_estimators."
            )
            values[votes == 0] = self._grove.value[self._grove.roots].mean(axis=0)
        return values, votes > 0

    def _score_out_of_bag(self, values: Array, scored: Array, y: Array, weights: ArrayLike) -> None:
        weights = None if weights is None else np.asarray(weights)[scored]
        if isinstance(self, AveragingClassifier):
            self.oob_decision_function_, predictions = values, values.argmax(axis=1)
            self.oob_score_ = accuracy_score(y[scored], predictions[scored], sample_weight=weights)
        else:
            self.oob_prediction_ = values[:, 0]
            self.oob_score_ = r2_score(y[scored], values[scored, 0], sample_weight=weights)

    def _values(self, X: ArrayLike) -> Array:
        X = self._read(X)
        return self._grove.total(X) / len(self._grove.trees)

    def apply(self, X: ArrayLike) -> Array:
        """The leaf that each row reaches in each tree, shape (m, trees)."""
        X = self._read(X)
        return self._grove.apply(X)

    @property
    def feature_importances_(self) -> Array:
        """Each feature's share of the impurity that the splits remove, averaged over the trees."""
        self._check_fitted()
        shares = np.sum([gain_by_feature([t], self.n_features_in_) for t in self._grove.trees], 0)
        return shares / (shares.sum() or 1)


class RandomForestClassifier(RandomForest, AveragingClassifier):
    """Average the class shares of many trees, each grown on its own draw of rows and features.

    Parameters
    ----------
    n_estimators : int
        The number of trees.
    max_features : int, float, "sqrt", "log2" or None
        How many features each node draws at random.
    bootstrap : bool
        Whether each tree gets its own draw of the rows, by :func:`bootstrap_counts`.
    oob_score : bool
        Whether to score each training row by the trees that did not draw it.
    random_state : int, Generator or None
        The seed of all the draws.
    criterion, max_depth, min_samples_split, min_samples_leaf, min_weight_fraction_leaf
        As in :class:`~mlalgos.tree.DecisionTreeClassifier`.
    ccp_alpha, class_weight
        Likewise. With ``bootstrap``, weights act through a row's chance of being drawn.

    Attributes
    ----------
    estimators_ : list of DecisionTreeClassifier
        The trees.
    oob_score_ : float
        The out-of-bag accuracy.
    oob_decision_function_ : array of shape (m, K)
        The out-of-bag probabilities. A row that every tree drew gets the overall class shares.

    Examples
    --------
    >>> from mlalgos.datasets import load_iris
    >>> forest = RandomForestClassifier(oob_score=True, random_state=0)
    >>> forest.fit(*load_iris(return_X_y=True)).oob_score_ > 0.93
    True
    """

    _: KW_ONLY
    max_features: MaxFeatures = "sqrt"


class RandomForestRegressor(RandomForest, AveragingRegressor):
    """Average the predictions of many regression trees, each grown on its own draw of rows.

    The parameters are those of :class:`RandomForestClassifier`, except ``class_weight``. By default
    each node tries all the features.

    Attributes
    ----------
    estimators_ : list of DecisionTreeRegressor
        The trees.
    oob_score_ : float
        The out-of-bag R².
    oob_prediction_ : array of shape (m,)
        The out-of-bag predictions. A row that every tree drew gets the overall mean.

    Examples
    --------
    >>> x = np.linspace(0, 1, 200)
    >>> RandomForestRegressor(random_state=0).fit(x[:, None], x**2).predict([[0.5]]).round(2)
    array([0.25])
    """

    _: KW_ONLY
    max_features: MaxFeatures = 1.0
