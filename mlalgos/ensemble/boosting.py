"""Gradient boosting: small trees, each fitted to what the earlier ones got wrong."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, replace
from typing import NamedTuple, Self

import numpy as np

from mlalgos._internal.moments import EPSILON, centre
from mlalgos._internal.parameters import Count
from mlalgos._internal.score_classifier import ScoreClassifier, class_probabilities
from mlalgos._internal.validation import Array, ArrayLike, as_targets, row_weights
from mlalgos.base import Regressor, all_or_nothing
from mlalgos.tree import DecisionTreeRegressor, RankedTable, Tree
from mlalgos.tree.base import Portion, TreeModel, gain_by_feature
from mlalgos.tree.structure import leaf_totals

TINY = np.finfo(float).tiny
LONGEST_STEP = 2.0  # The most that one stage may add to a class's score.


class Stage(NamedTuple):
    """One step of boosting: its trees, and the training rows' scores and loss after it."""

    trees: list[Tree]
    scores: Array
    loss: float


def newton_leaves(leaf: Array, residuals: Array, p: Array, weights: Array, limit: float) -> Array:
    r"""One Newton step on the log loss for each leaf: minus the slope, over the curvature.

    .. math:: v = \frac{\sum_i (y_i - p_i)}{\sum_i p_i (1 - p_i)}

    Parameters
    ----------
    leaf, residuals, p, weights : arrays of shape (m,)
        Each row's leaf, its :math:`y_i - p_i`, its probability and its weight in the sums.
    limit : float
        The longest step. Where the model is sure and wrong the loss is almost straight, and
        Newton's step would be enormous.

    Examples
    --------
    >>> p, y = np.full(3, 0.5), np.array([1, 1, 0])
    >>> newton_leaves(np.array([0, 1, 1]), y - p, p, np.ones(3), limit=20)
    array([2., 0.])
    """
    pull = np.bincount(leaf, weights * residuals)
    curvature = np.bincount(leaf, weights * p * (1 - p))
    return pull / np.maximum(curvature, np.abs(pull) / limit + TINY)


class GradientBoosting(TreeModel):
    """What the classifier and the regressor have in common."""

    _: KW_ONLY
    n_estimators: Count = 100
    learning_rate: Portion = 0.1
    subsample: Portion = 1.0
    max_depth: Count | None = 3

    def _start(self, y: ArrayLike, weights: Array) -> tuple[Array, Array]:
        """The targets, with a column for each score, and the best constant scores."""
        raise NotImplementedError

    def _compare(self, targets: Array, scores: Array) -> tuple[Array, Array]:
        """What the scores predict for each column of ``targets``, and each row's loss."""
        raise NotImplementedError

    def _set_leaves(self, tree: Tree, leaf: Array, r: Array, p: Array, weights: Array) -> Tree:
        return tree  # For squared error, the mean residual is already the best step.

    def _stages(self, X: Array, targets: Array, start: Array, weights: Array) -> Iterator[Stage]:
        """Add one tree to each column of scores, ``n_estimators`` times."""
        table, rng = RankedTable(X), np.random.default_rng(self.random_state)
        scores = np.tile(start, (len(X), 1))
        predicted, _ = self._compare(targets, scores)
        for _ in range(self.n_estimators):
            residuals, bag = (targets - predicted).T, self._subsample(weights, rng)
            trees = [self._grow(table, r, bag, "squared_error", rng) for r in residuals]
            for k, leaf in enumerate([tree.apply(X) for tree in trees]):
                trees[k] = self._set_leaves(trees[k], leaf, residuals[k], predicted[:, k], bag)
                scores[:, k] += self.learning_rate * trees[k].value.take(leaf)
            predicted, losses = self._compare(targets, scores)
            yield Stage(trees, scores.copy(), float(losses @ (bag / bag.sum())))

    def _subsample(self, weights: Array, rng: np.random.Generator) -> Array:
        """The weights, with 0 for the rows that this stage leaves out."""
        if self.subsample == 1:
            return weights
        rows, bag = np.flatnonzero(weights), np.zeros(len(weights))
        drawn = rng.choice(rows, max(1, round(self.subsample * len(rows))), replace=False)
        bag[drawn] = weights[drawn]
        return bag

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike = None) -> Self:
        """Run all the stages on ``X``, shape (m, n)."""
        X = self._start_fit(X)
        weights = row_weights(sample_weight, len(X))
        targets, self.baseline_ = self._start(y, weights)
        stages = self._stages(X, targets, self.baseline_, weights)
        rows, losses = zip(*((stage.trees, stage.loss) for stage in stages), strict=True)
        self.train_score_, self._rate = np.array(losses), self.learning_rate
        members = DecisionTreeRegressor._members(self, [tree for row in rows for tree in row])
        self.estimators_ = np.array(members, dtype=object).reshape(len(rows), -1)
        return self

    def _scores(self, X: ArrayLike) -> Array:
        X = self._read(X)
        columns = ([member.tree_ for member in column] for column in self.estimators_.T)
        return self.baseline_ + self._rate * np.hstack([leaf_totals(trees, X) for trees in columns])

    def _staged_scores(self, X: ArrayLike) -> Iterator[Array]:
        X = self._read(X)
        steps = np.zeros((len(X), len(self.baseline_)))
        for stage in self.estimators_:
            for k, member in enumerate(stage):
                steps[:, k] += member.tree_.value.take(member.tree_.apply(X))
            yield self.baseline_ + self._rate * steps

    @property
    def feature_importances_(self) -> Array:
        """Each feature's share of the squared error that the splits remove from the residuals."""
        self._check_fitted()
        trees = [member.tree_ for member in self.estimators_.flat]
        return gain_by_feature(trees, self.n_features_in_)


class GradientBoostingRegressor(GradientBoosting, Regressor):
    r"""Start from the mean, and add small trees that are fitted to the residuals.

    .. math:: f^{(t)} = f^{(t-1)} + \alpha\, h_t,
        \qquad h_t(\mathbf{x}_i) \approx y_i - f^{(t-1)}(\mathbf{x}_i)

    Parameters
    ----------
    n_estimators : int
        The number of stages.
    learning_rate : float
        The share α of each tree's prediction that is added; at most 1.
    subsample : float
        The share of the rows that each stage draws, without replacement.
    max_depth, min_samples_split, min_samples_leaf, min_weight_fraction_leaf, max_features
        For each tree, as in :class:`~mlalgos.tree.DecisionTreeClassifier`.
    ccp_alpha : float
        Prunes each tree.
    random_state : int, Generator or None
        Draws rows and features, and chooses among equally good splits.

    Attributes
    ----------
    baseline_ : array of shape (1,)
        The prediction before the first stage.
    estimators_ : array of DecisionTreeRegressor, shape (stages, 1)
        The trees, whose values are not yet multiplied by the learning rate.
    train_score_ : array of shape (stages,)
        The mean squared error after each stage, on the rows that the stage drew.

    Examples
    --------
    >>> model = GradientBoostingRegressor(n_estimators=3, learning_rate=0.5)
    >>> [f.tolist() for f in model.fit([[0], [1]], [0, 16]).staged_predict([[0], [1]])]
    [[4.0, 12.0], [2.0, 14.0], [1.0, 15.0]]
    """

    def _start(self, y: ArrayLike, weights: Array) -> tuple[Array, Array]:
        targets = as_targets(y, len(weights))[:, None]
        return targets, centre(targets, weights)[1]

    def _compare(self, targets: Array, scores: Array) -> tuple[Array, Array]:
        return scores, (targets - scores)[:, 0] ** 2

    def predict(self, X: ArrayLike) -> Array:
        """The prediction after the last stage, shape (m,)."""
        return self._scores(X)[:, 0]

    def staged_predict(self, X: ArrayLike) -> Iterator[Array]:
        """Yield the prediction after each stage."""
        return (scores[:, 0] for scores in self._staged_scores(X))


class GradientBoostingClassifier(GradientBoosting, ScoreClassifier):
    """Boost the scores inside a sigmoid or a softmax, so as to lower the log loss.

    Each stage fits one tree to each class's residuals, or one in all for two classes, and sets its
    leaves by :func:`newton_leaves`. With K > 2 classes, the steps are multiplied by (K − 1) / K.
    The parameters are those of :class:`GradientBoostingRegressor`.

    Attributes
    ----------
    baseline_ : array of shape (K,), or (1,) for two classes
        The scores before the first stage, which predict the overall class shares.
    estimators_ : array of DecisionTreeRegressor, shape (stages, K) or (stages, 1)
        The trees, whose values are not yet multiplied by the learning rate.
    train_score_ : array of shape (stages,)
        The mean log loss after each stage, on the rows that the stage drew.

    Examples
    --------
    >>> model = GradientBoostingClassifier().fit([[1], [2], [3], [4]], ["no", "no", "yes", "yes"])
    >>> model.predict_proba([[3.5]]).round(3)
    array([[0., 1.]])
    """

    def _start(self, y: ArrayLike, weights: Array) -> tuple[Array, Array]:
        codes = self._read_classes(y, len(weights))
        targets = self._indicators(codes).reshape(len(codes), -1) == 1
        log_shares = np.log(np.maximum(np.bincount(codes, weights) / weights.sum(), EPSILON))
        binary = targets.shape[1] == 1
        return targets, np.diff(log_shares) if binary else log_shares - log_shares.mean()

    def _compare(self, targets: Array, scores: Array) -> tuple[Array, Array]:
        p = class_probabilities(scores)
        binary = targets.shape[1] == 1
        p_true = np.where(targets[:, 0], p[:, 1], p[:, 0]) if binary else p[targets]
        return p[:, 1:] if binary else p, -np.log(np.maximum(p_true, TINY))

    def _set_leaves(self, tree: Tree, leaf: Array, r: Array, p: Array, weights: Array) -> Tree:
        K = len(self.classes_)
        shrink = 1 if K == 2 else (K - 1) / K
        steps = newton_leaves(leaf, r, p, weights, LONGEST_STEP / self.learning_rate / shrink)
        return replace(tree, value=shrink * steps[:, None, None])

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[Array]:
        """Yield the probabilities after each stage."""
        return map(class_probabilities, self._staged_scores(X))

    def staged_predict(self, X: ArrayLike) -> Iterator[Array]:
        """Yield the predicted classes after each stage."""
        return map(self._winners, self._staged_scores(X))
