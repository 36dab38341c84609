import itertools
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble as sk
from sklearn.metrics import log_loss, roc_auc_score

from mlalgos.ensemble import (
    GradientBoostingRegressor,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    LogLoss,
    SquaredError,
    best_cut,
    bin_edges,
    histogram,
)
from mlalgos.ensemble.histogram_tree import Limits
from mlalgos.inspection import permutation_importance
from mlalgos.model_selection import GridSearchCV, cross_val_score

seeds = st.integers(0, 2**32)


def table(rng, m, classes=0, gaps=0.0):
    X = rng.normal(size=(m, 3))
    y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=m)
    X[rng.random(X.shape) < gaps] = np.nan
    return X, np.digitize(y, [0, 1][: classes - 1]) if classes else y


def one_cut(x, y):
    stump = HistGradientBoostingRegressor(
        max_iter=1, learning_rate=1, max_depth=1, min_samples_leaf=1
    )
    return stump.fit(np.c_[x], y)


@pytest.mark.parametrize(("loss", "K"), [(SquaredError(), 1), (LogLoss(), 1), (LogLoss(), 4)])
def test_residuals_curvatures_and_baselines_agree_with_the_cost(rng, loss, K):
    z, w = rng.normal(size=(12, K)), rng.uniform(1, 2, 12)
    y = np.eye(max(K, 2))[np.arange(12) % max(K, 2), :K]
    r, c = loss.residuals_and_curvatures(z, y)
    step = np.zeros_like(z)
    step[3, -1] = 1e-3
    low, middle, high = (loss.cost(z + s, y, w) * w.sum() / w[3] for s in (-step, 0, step))
    assert r[3, -1] == pytest.approx((low - high) / 2e-3, rel=1e-5)
    raised = K / (K - 1) if K > 1 else 1
    assert c[3, -1] == pytest.approx(raised * (low - 2 * middle + high) / 1e-6, rel=1e-5)
    start = np.tile(loss.baseline(y, w), (12, 1))
    assert_allclose(w @ loss.residuals_and_curvatures(start, y)[0], 0, atol=1e-12)


def test_bins_share_the_rows_equally_however_skewed_the_values(rng):
    x = np.exp(10 * rng.normal(size=1000))
    assert np.bincount(np.searchsorted(bin_edges(x, 10), x)).tolist() == [100] * 10


def test_few_values_get_a_bin_each_and_a_common_top_value_is_set_apart():
    assert_allclose(bin_edges(np.r_[np.zeros(999), 1, 3], 3), [0.5, 2])
    assert_allclose(bin_edges(np.r_[:10, np.full(999, 11.0)], 4), [10])
    assert bin_edges(np.full(5, np.nan), 4).size == bin_edges(np.ones(5), 4).size == 0


@given(seed=seeds, penalty=st.sampled_from([0.0, 2.0]), fewest=st.integers(1, 8))
def test_the_best_cut_is_the_best_of_all_cuts(seed, penalty, fewest):
    rng = np.random.default_rng(seed)
    bins = rng.integers([0, 1, 0], 5, (30, 3)).astype(np.uint8)
    r, c = rng.normal(size=30), rng.uniform(0.1, 1, 30)

    def gain(j, last, gaps_left):
        left = np.where(bins[:, j] == 0, gaps_left, bins[:, j] <= last)
        if min(left.sum(), (~left).sum()) < fewest:
            return 0
        a, b, both = (r[s].sum() ** 2 / (c[s].sum() + penalty) for s in (left, ~left, slice(None)))
        return a + b - both

    cut = best_cut(histogram(bins, np.arange(30), r, c, 5), Limits(2, 1, fewest, 0.0, penalty))
    most = max(itertools.starmap(gain, itertools.product(range(3), range(5), (False, True))))
    assert cut.gain == pytest.approx(most)
    assert gain(*cut[1:]) == pytest.approx(most)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize(
    "settings",
    [{}, {"max_leaf_nodes": 5, "max_bins": 16}, {"max_depth": 2, "l2_regularization": 3}],
)
def test_it_agrees_with_scikit_learn_stage_by_stage(rng, classes, gaps, settings):
    X, y = table(rng, 1000, classes, gaps)
    kind = HistGradientBoostingClassifier if classes else HistGradientBoostingRegressor
    ours = kind(max_iter=6, **settings)
    theirs = getattr(sk, kind.__name__)(max_iter=6, **settings)
    if classes == 3:  # It does not raise the curvatures by K / (K − 1).
        theirs.learning_rate *= 2 / 3
        theirs.l2_regularization *= 2 / 3
    w = rng.uniform(0.5, 2, 1000)
    if "max_bins" in settings:
        w = None  # Its bins hold equal weights, and ours equal numbers of rows.
    else:
        X = X.round(1)
    staged = "staged_predict_proba" if classes else "staged_predict"
    stages = list(getattr(ours.fit(X, y, w), staged)(X))
    assert_allclose(stages, list(getattr(theirs.fit(X, y, w), staged)(X)), atol=1e-6)
    assert_allclose(getattr(ours, "predict_proba", ours.predict)(X), stages[-1])


def test_with_a_bin_for_each_value_it_is_ordinary_boosting(rng):
    X, y = table(rng, 200)
    same = {"max_depth": 3, "min_samples_leaf": 10}
    binned = HistGradientBoostingRegressor(max_iter=10, **same).fit(X, y)
    exact = GradientBoostingRegressor(n_estimators=10, **same).fit(X, y)
    assert_allclose(binned.predict(X), exact.predict(X))
    assert_allclose(-2 * binned.train_score_[1:], exact.train_score_)


@pytest.mark.parametrize("gap_target", [0, 8])
def test_gaps_join_the_side_that_they_resemble(gap_target):
    model = one_cut([1, 2, 3, 4, 5, np.nan], [0, 0, 8, 8, 8, gap_target])
    assert_allclose(model.predict([[-9], [np.nan], [9]]), [0, gap_target, 8], atol=1e-12)


@pytest.mark.parametrize("present", [[1, 2, 3], [7, 7, 7]])
def test_a_cut_may_ask_only_whether_a_value_is_missing(present):
    model = one_cut([*present, np.nan], [1, 1, 1, 5])
    assert_allclose(model.predict([[-1e150], [2], [1e150], [np.nan]]), [1, 1, 1, 5])


@pytest.mark.parametrize("y", [[1, 5, 5, 5], [5, 5, 5, 1]])
def test_gaps_unseen_in_training_go_with_most_rows(y):
    assert_allclose(one_cut([1, 2, 3, 4], y).predict([[np.nan]]), 5)


def test_a_column_or_a_table_of_nothing_but_gaps_is_harmless(rng):
    X, y = table(rng, 100)
    empty, model = np.full(100, np.nan), HistGradientBoostingRegressor(max_iter=5)
    expected = model.fit(X, y).predict(X)
    assert_allclose(model.fit(np.c_[empty, X], y).predict(np.c_[y, X]), expected)
    assert_allclose(model.fit(np.c_[empty], y).predict([[np.nan], [1]]), y.mean())


GAPS = {
    "None": lambda X: np.where(np.isnan(X), None, X).tolist(),
    "nullable frame": lambda X: pd.DataFrame(X).convert_dtypes(),
    "objects": lambda X: pd.DataFrame(np.where(np.isnan(X), pd.NA, X)),
    "float32": lambda X: X.astype(np.float32),
}


@pytest.mark.parametrize("form", GAPS.values(), ids=GAPS)
def test_every_way_to_write_a_gap_works_in_searches_and_inspection(rng, form):
    X, y = table(rng, 200, classes=2, gaps=0.2)
    X, model = np.round(9 * X), HistGradientBoostingClassifier(max_iter=5)

    def results(X):
        search = GridSearchCV(model, {"max_depth": [1, 3]}, cv=2).fit(X, y)
        falls = permutation_importance(search, X, y, n_repeats=1, random_state=0).importances_mean
        return np.r_[cross_val_score(model, X, y, cv=2), search.predict_proba(X)[:, 0], falls]

    assert_array_equal(results(form(X)), results(X))


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[None], [np.inf]], [1, 2], "infinity in row 1"),
        ([[None], ["?"]], [1, 2], r"'\?' in row 1"),
        ([[None], [1]], [1, None], "y has a missing value"),
    ],
)
def test_only_gaps_in_the_table_are_forgiven(X, y, message):
    with pytest.raises(ValueError, match=message):
        HistGradientBoostingRegressor().fit(X, y)


@pytest.mark.parametrize("settings", [{"max_bins": 256}, {"max_bins": 1}, {"max_leaf_nodes": 1}])
def test_impossible_sizes_are_refused(settings):
    with pytest.raises(ValueError, match=f"{next(iter(settings))} must be"):
        HistGradientBoostingRegressor(**settings).fit([[1], [2]], [1, 2])


def test_early_stopping_waits_for_a_stall_on_rows_that_were_held_out(rng):
    X, y = table(rng, 600)
    model = HistGradientBoostingRegressor(early_stopping=True, n_iter_no_change=4, random_state=0)
    scores = model.fit(X, y).validation_score_
    assert len(scores) == len(model.train_score_) == model.n_iter_ + 1 < 100
    assert scores[-5] >= scores[-4:].max()
    assert all(scores[t + 1 : t + 5].max() > scores[t] for t in range(len(scores) - 5))
    assert len(list(model.staged_predict(X))) == model.n_iter_
    model.set_params(validation_fraction=None, tol=0.05).fit(X, y)
    assert model.n_iter_ < 100
    assert model.validation_score_.size == 0
    assert model.set_params(early_stopping="auto").fit(X, y).n_iter_ == 100


@pytest.mark.parametrize(("unit", "origin"), [(1e-12, 0), (1e12, 0), (1, 1.7e9)])
def test_the_units_of_targets_and_weights_change_nothing(rng, unit, origin):
    X, y = table(rng, 600, gaps=0.1)
    model = HistGradientBoostingRegressor(early_stopping=True, random_state=0)
    expected = model.fit(X, y).predict(X)
    found = model.fit(X, unit * y + origin, np.full(600, unit)).predict(X)
    assert_allclose((found - origin) / unit, expected, atol=1e-4)


def test_timestamps_a_second_apart_and_rows_sorted_by_target():
    t = np.arange(10_200) // 51
    model = HistGradientBoostingRegressor(random_state=0).fit(np.c_[1.7e9 + t], t)
    assert model.do_early_stopping_
    assert_allclose(model.predict(np.c_[1.7e9 + t]), t, atol=0.5)


@pytest.mark.parametrize("m", [3000, 12_000])
def test_a_rare_class_is_learned_and_does_not_throw_the_scores_away(rng, m):
    X = rng.normal(size=(2 * m, 3))
    y = X[:, 0] > 2.6
    model = HistGradientBoostingClassifier(random_state=0).fit(X[::2], y[::2])
    p = model.predict_proba(X[1::2])
    assert log_loss(y[1::2], p) < log_loss(y[1::2], np.full(m, y[::2].mean()))
    assert roc_auc_score(y[1::2], p[:, 1]) > 0.99
    labels = np.r_[2, y[2::2]]  # A class of one row cannot be in both parts.
    assert np.isfinite(model.fit(X[::2], labels).decision_function(X)).all()


def test_class_weights_are_row_weights_and_weight_zero_is_absence(rng):
    X, y = table(rng, 500, classes=3)
    model = HistGradientBoostingClassifier(max_iter=5)
    expected = model.fit(X[100:], y[100:], 1 + 4 * (y[100:] == 1)).predict_proba(X)
    model.set_params(class_weight={1: 5}).fit(X, y, np.arange(500) >= 100)
    assert_allclose(model.predict_proba(X), expected)
    assert_allclose(model.set_params(class_weight="balanced").fit(X, y).baseline_, 0, atol=1e-12)


def test_plain_python_grows_the_same_trees(rng):
    X, y = table(rng, 150, classes=3, gaps=0.2)
    model = HistGradientBoostingClassifier(max_iter=3, min_samples_leaf=5)
    script = (
        "import pickle, sys; sys.modules['numba'] = None; "
        "model, X, y = pickle.load(sys.stdin.buffer); "
        "pickle.dump(model.fit(X, y).predict_proba(X), sys.stdout.buffer)"
    )
    found = subprocess.check_output(
        [sys.executable, "-W", "error", "-c", script], input=pickle.dumps((model, X, y))
    )
    assert_allclose(pickle.loads(found), model.fit(X, y).predict_proba(X))
