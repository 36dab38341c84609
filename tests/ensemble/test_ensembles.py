import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble as sk
from sklearn.base import is_classifier
from sklearn.metrics import log_loss

from mlalgos.datasets import load_diabetes, load_heart
from mlalgos.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from mlalgos.model_selection import train_test_split

KINDS = [
    RandomForestClassifier,
    RandomForestRegressor,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
]


def real_data(kind):
    return (load_heart if is_classifier(kind()) else load_diabetes)(return_X_y=True)


def output(model, X):
    return getattr(model, "predict_proba", model.predict)(X)


@pytest.mark.parametrize("kind", KINDS)
def test_held_out_scores_are_level_with_scikit_learns(kind):
    leads = []
    for seed in range(6):
        X, X_test, y, y_test = train_test_split(*real_data(kind), random_state=seed)
        ours, theirs = (
            which(n_estimators=40, random_state=seed).fit(X, y).score(X_test, y_test)
            for which in (kind, getattr(sk, kind.__name__))
        )
        leads.append(ours - theirs)
    assert abs(np.mean(leads)) < 0.025


@pytest.mark.parametrize("kind", KINDS)
def test_units_origins_and_later_settings_change_nothing(kind, rng):
    X, y = rng.integers(0, 9, (90, 3)).astype(float), rng.integers(0, 3, 90)
    moved = X * [1e-9, 0.1, 1] + [0, 5, 1.7e9]
    expected = output(kind(n_estimators=8, random_state=0).fit(X[:60], y[:60]), X)
    model = kind(n_estimators=8, random_state=0).fit(moved[:60], y[:60])
    model.set_params(**dict.fromkeys(model.get_params()))
    assert_allclose(output(model, moved), expected)


@pytest.mark.parametrize("kind", KINDS)
def test_a_row_of_weight_zero_is_ignored(kind, rng):
    X, y, weights = rng.normal(size=(40, 2)), np.arange(40) % 3, np.arange(40) > 9
    model = kind(n_estimators=5, random_state=0)
    expected = output(model.fit(X, y, weights), X)
    assert_allclose(output(model.fit(X, np.where(weights, y, 0), weights), X), expected)


@pytest.mark.parametrize("kind", KINDS[:2])
def test_a_forest_is_the_mean_of_its_trees(kind, rng):
    X, y = real_data(kind)
    forest = kind(20, random_state=0).fit(X, y)
    many = X[rng.integers(len(X), size=5000)]
    trees = forest.estimators_
    assert_allclose(output(forest, many), np.mean([output(tree, many) for tree in trees], axis=0))
    assert_array_equal(forest.apply(many).T, [tree.apply(many) for tree in trees])
    assert_allclose(
        forest.feature_importances_, np.mean([t.feature_importances_ for t in trees], 0)
    )


@pytest.mark.parametrize("kind", KINDS[:2])
def test_the_number_of_threads_changes_nothing(kind, rng):
    X, y = real_data(kind)
    many = X[rng.integers(len(X), size=30_000)]
    one, *others = (
        kind(25, oob_score=True, n_jobs=n_jobs, random_state=0).fit(X, y)
        for n_jobs in (None, 2, 7, -1)
    )
    for other in others:
        assert_array_equal(output(other, many), output(one, many))
        assert other.oob_score_ == one.oob_score_
    with pytest.raises(ValueError, match="n_jobs must be a whole number of at least 1 or -1"):
        kind(n_jobs=0).fit(X, y)


def test_out_of_bag_predictions_come_from_the_trees_that_missed_the_row(rng):
    X, y = rng.normal(size=(60, 2)), rng.normal(size=60)
    forest = RandomForestRegressor(40, oob_score=True, random_state=0).fit(X, y)
    each = np.array([tree.predict(X) for tree in forest.estimators_])
    expected = np.mean(each, axis=0, where=each != y)  # A full tree is exact on the rows it saw.
    assert_allclose(forest.oob_prediction_, expected)
    assert forest.oob_score_ == pytest.approx(1 - np.mean((expected - y) ** 2) / y.var())
    with pytest.warns(UserWarning, match="Raise n_estimators"):
        few = RandomForestClassifier(2, oob_score=True, random_state=0).fit(X, y > 0)
    assert_allclose(few.oob_decision_function_.sum(axis=1), 1)
    with pytest.raises(ValueError, match="needs bootstrap"):
        RandomForestRegressor(oob_score=True, bootstrap=False).fit(X, y)


def test_each_feature_is_drawn_equally_often(rng):
    forest = RandomForestRegressor(2000, max_depth=1, max_features=2, random_state=0)
    X = rng.normal(size=(200, 4))
    roots = [tree.tree_.feature[0] for tree in forest.fit(X, X[:, 2]).estimators_]
    assert np.mean(np.equal(roots, 2)) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_boosting_agrees_with_scikit_learn_stage_by_stage(rng, classes):
    X, w = rng.normal(size=(300, 3)).astype(np.float32), rng.uniform(0.5, 2, 300)
    y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=300)
    y = np.digitize(y, [0, 1][: classes - 1]) if classes else y
    kind = GradientBoostingClassifier if classes else GradientBoostingRegressor
    ours, theirs = (
        which(n_estimators=10, min_samples_leaf=10).fit(X, y, w)
        for which in (kind, getattr(sk, kind.__name__))
    )
    staged = "staged_predict_proba" if classes else "staged_predict"
    stages = list(getattr(ours, staged)(X))
    assert_allclose(stages, list(getattr(theirs, staged)(X)), atol=1e-9)
    assert_allclose(output(ours, X), stages[-1])
    assert_array_equal(list(ours.staged_predict(X))[-1].round(9), ours.predict(X).round(9))
    assert_allclose(ours.feature_importances_, theirs.feature_importances_)
    assert_allclose(ours.train_score_ * (2 if classes == 2 else 1), theirs.train_score_)


def test_subsample_draws_that_share_for_each_stage(rng):
    model = GradientBoostingRegressor(n_estimators=3, subsample=0.3)
    model.fit(rng.normal(size=(50, 2)), rng.normal(size=50))
    assert [member.tree_.n_node_samples[0] for member in model.estimators_.flat] == [15] * 3


def test_a_rare_class_does_not_throw_the_scores_away(rng):
    X = rng.normal(size=(6000, 3))
    y = rng.random(6000) < 0.003
    model = GradientBoostingClassifier(n_estimators=20, random_state=0).fit(X[::2], y[::2])
    assert (np.diff(model.train_score_) < 0).all()
    guess = log_loss(y[1::2], np.full(3000, y[::2].mean()))
    assert log_loss(y[1::2], model.predict_proba(X[1::2])) < 1.5 * guess


def test_separable_classes_and_a_class_of_one_row_stay_finite():
    X, y = np.c_[:9], list("aaaabbbbc")
    model = GradientBoostingClassifier(n_estimators=600, learning_rate=1, max_depth=2).fit(X, y)
    assert np.isfinite(model.decision_function(X)).all()
    assert model.predict(X).tolist() == y


@pytest.mark.parametrize("kind", KINDS)
def test_predicting_needs_no_table_of_rows_by_trees(rng, kind):
    X = rng.normal(size=(40_000, 2))
    model = kind(n_estimators=50, max_depth=1, random_state=0).fit(X[:20], X[:20, 0] > 0)
    tracemalloc.start()
    model.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40_000 * 50 * 8 / 3
