"""Logistic regression, by Newton's method and by gradient descent."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model as reference

from mlalgos.datasets import load_breast_cancer, load_digits, load_iris, load_tumours
from mlalgos.exceptions import ConvergenceWarning
from mlalgos.linear_model import (
    GradientDescentClassifier,
    LogisticCost,
    LogisticRegression,
    newton,
    newton_steps,
)
from mlalgos.linear_model.solvers import solve

seeds, class_counts = st.integers(0, 10_000), st.integers(2, 4)
both = pytest.mark.parametrize("kind", [LogisticRegression, GradientDescentClassifier])


def table(seed, K=2, m=150, n=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, n))
    y = (X[:, :3] @ rng.normal(size=(3, K)) / 2 + rng.gumbel(size=(m, K))).argmax(axis=1)
    y[:K] = range(K)
    return X, y


def objective(model, X, y, C=1.0):
    p = model.predict_proba(X)[np.arange(len(y)), y]
    return -np.log(p).sum() + (model.coef_**2).sum() / (2 * C)


def exact(**settings):
    return reference.LogisticRegression(solver="newton-cholesky", tol=1e-12, **settings)


@pytest.mark.parametrize(
    ("largest", "m"), [(200, 20), (0, 20), (0, 4)], ids=["Hessian", "implicit", "implicit and wide"]
)
@pytest.mark.parametrize("K", [2, 3])
def test_the_hessian_matches_finite_differences(
    rng, finite_differences, monkeypatch, K, largest, m
):
    monkeypatch.setattr(newton, "LARGEST_HESSIAN", largest)
    A, y = table(0, K, m, n=5)
    J = LogisticCost(A, y if K == 2 else np.eye(K)[y], 0.3, rng.uniform(size=m))

    def gradient(theta):
        return A.T @ (J.shares * (J.probabilities(A @ theta) - J.y)) + 0.3 * theta

    theta = rng.normal(size=J.penalty.shape)
    g = gradient(theta)
    assert_allclose(g, finite_differences(lambda t: J.at(t).cost, theta), 1e-6)
    g -= (K > 2) * g.mean(axis=-1, keepdims=True)
    H = J.hessian(J.probabilities(A @ theta))
    d = 1e40 * solve(H, 1e-40 * g)  # A short gradient is solved closely.
    assert_allclose(finite_differences(lambda t: np.vdot(gradient(t), d), theta), g, atol=1e-7)


@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"C": 0.01},
        {"C": np.inf},
        {"fit_intercept": False},
        {"class_weight": "balanced"},
        {"class_weight": {0: 5}},
    ],
    ids=str,
)
def test_agrees_with_scikit_learn(rng, K, settings):
    X, y = table(1, K)
    weights = rng.integers(0, 4, len(y))
    ours, theirs = (
        kind(**settings).fit(X + 1, y, sample_weight=weights)
        for kind in (LogisticRegression, exact)
    )
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-4)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-4)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-4)


def test_reaches_the_minimum_on_raw_measurements():
    X, y = load_breast_cancer(return_X_y=True)
    model = LogisticRegression().fit(X, y)
    assert objective(model, X, y) == pytest.approx(53.794611, abs=1e-6)
    assert model.n_iter_[0] <= 10


def test_the_cost_falls_even_where_a_full_step_overshoots():
    J = LogisticCost(np.ones((2, 1)), np.array([0, 1]))
    states = list(newton_steps(J, np.array([8.0])))
    assert np.all(np.diff([state.cost for state in states]) <= 0)
    assert states[-1].theta == pytest.approx(0, abs=1e-4)


@given(seeds, class_counts)
def test_origins_units_and_useless_columns_change_nothing_without_a_penalty(seed, K):
    X, y = table(seed, K)
    seconds = 1.7e9 + 1000 * X[:, 0]
    rounding = np.where(y == 0, 0.3, 0.1 + 0.2)
    raw = np.column_stack([seconds, X[:, 1:] * [1e-9, 1e12], seconds / 3600, X[:, 1], rounding])
    expected = LogisticRegression(C=np.inf, tol=1e-6).fit(X, y).predict_proba(X)
    found = LogisticRegression(C=np.inf).fit(raw, y).predict_proba(raw)
    assert_allclose(found, expected, atol=1e-4)


@both
@pytest.mark.parametrize("K", [2, 3])
def test_timestamps_and_renamed_labels_change_nothing(kind, K):
    X, y = table(2, K)
    names = np.array(["c", "b", "a"])[y]
    expected = kind().fit(X, y).predict_proba(X)[:, ::-1]
    assert_allclose(kind().fit(X + 1.7e9, names).predict_proba(X + 1.7e9), expected, atol=1e-5)


@given(seeds, st.sampled_from([999.0, 1e6, 2.0**31, 1e12]), st.booleans())
def test_one_wild_value_on_the_right_side_leaves_the_fit_alone(seed, wild, label):
    X, y = table(seed)
    expected = LogisticRegression(tol=1e-6).fit(X, y)
    column = np.abs(expected.coef_).argmax()
    row = np.zeros(3)
    row[column] = wild * np.sign(expected.coef_[0, column]) * (1 if label else -1)
    found = LogisticRegression().fit(np.vstack([row, X]), np.append(label, y))
    assert_allclose(found.predict_proba(X), expected.predict_proba(X), atol=1e-4)


@given(seeds, class_counts, st.sampled_from([3, 300]))
def test_separable_classes_end_with_finite_weights(seed, K, n):
    X, _ = table(seed, m=40, n=n)
    y = np.digitize(X[:, 0], [-0.5, 0, 0.5][: K - 1])
    model = LogisticRegression(C=np.inf).fit(X, y)
    assert np.isfinite(model.coef_).all()
    assert model.score(X, y) == 1


@given(seeds, class_counts)
def test_a_flag_that_settles_only_some_rows_leaves_the_others_their_fit(seed, K):
    X, y = table(seed, K)
    flag = (y == 0) & (np.arange(len(y)) % 2 == 1)
    flagged = np.column_stack([X, flag])
    found = LogisticRegression(C=np.inf).fit(flagged, y).predict_proba(flagged[~flag])
    expected = LogisticRegression(C=np.inf).fit(X[~flag], y[~flag]).predict_proba(X[~flag])
    assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("shape", [(30, 250), (500, 210)], ids=["wide", "tall"])
@pytest.mark.parametrize("decades", [0, 3])
def test_conjugate_gradients_find_the_same_minimum(rng, monkeypatch, K, shape, decades):
    X, y = table(3, K, *shape)
    X = X * 10 ** rng.uniform(-decades, decades / 2, shape[1])
    X[:, 0], X[:, 1], X[:, 2] = 1.7e9 + 1e6 * rng.normal(size=len(X)), 7, X[:, 3]
    found = LogisticRegression().fit(X, y)
    monkeypatch.setattr(newton, "LARGEST_HESSIAN", 10_000)
    expected = LogisticRegression(tol=1e-5).fit(X, y)
    assert objective(found, X, y) == pytest.approx(objective(expected, X, y), rel=1e-5)


def test_many_nearly_separable_classes_reach_the_minimum():
    X, y = (part[:600] for part in load_digits(return_X_y=True))
    model = LogisticRegression().fit(X, y)
    errors = model.predict_proba(X) - np.eye(10)[y]
    assert_allclose(model.coef_, -errors.T @ X, atol=1e-3)  # The gradient is zero.


def test_a_step_cut_short_by_a_sentinel_is_not_taken_for_convergence(monkeypatch):
    X, y = load_digits(return_X_y=True)
    X, y = X[:300, 16:40].copy(), y[:300]
    X[0, 4] = 99_999
    found = LogisticRegression().fit(X, y)
    monkeypatch.setattr(newton, "LARGEST_HESSIAN", 10_000)
    expected = LogisticRegression(tol=1e-5).fit(X, y)
    assert objective(found, X, y) == pytest.approx(objective(expected, X, y), rel=1e-6)


@pytest.mark.parametrize("wild", [1e5, 1e7, 999_999_999, 1e12, 1e20, 3.4e38])
@pytest.mark.parametrize(("K", "n"), [(2, 3), (4, 3), (5, 30)])
def test_a_sentinel_leaves_the_minimum_in_reach(K, n, wild):
    for seed in range(4):
        X, y = table(seed, K, n=n)
        X[0, 1] = 1e4  # A value further out raises the lowest cost by almost nothing.
        lowest = objective(exact().fit(X, y), X, y)
        X[0, 1] = wild
        assert objective(LogisticRegression().fit(X, y), X, y) < 1.002 * lowest


def test_sentinels_that_keep_the_fit_from_the_minimum_warn():
    X, y = table(0)
    X[0, 1] = 1e20 * (2 * y[0] - 1) * np.sign(LogisticRegression().fit(X, y).coef_[0, 1])
    X[100:, 2] = 1e20  # So many that they act as a flag, which pulling them in would change.
    with pytest.warns(ConvergenceWarning, match="Column 1 has a value over") as caught:
        LogisticRegression().fit(X, y)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("sample", ["typical", "one class", "no weight", "mislabelled"])
def test_a_misleading_head_start_does_no_harm(sample):
    X, y = table(4, m=8000)
    weights = np.ones(len(y))
    weights[::8] = sample != "no weight"
    y[::8] = {"one class": 0, "mislabelled": X[::8, 0] > 0}.get(sample, y[::8])
    ours, theirs = (kind().fit(X, y, weights) for kind in (LogisticRegression, exact))
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-4)


@both
def test_a_class_of_one_row_is_fitted_and_a_single_class_is_refused(kind):
    X, y = table(5)
    X[0], y[0] = 30, 2
    assert kind().fit(X, y).predict(X[:1]) == 2
    with pytest.raises(ValueError, match="one class, a"):
        kind().fit(X, ["a"] * len(X))


@both
def test_too_few_steps_warn(kind):
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        kind(max_iter=2).fit(*load_iris(return_X_y=True))


@pytest.mark.parametrize(
    ("class_weight", "message"),
    [({"O": 2}, r"names \['O'\]"), ({0: -1}, "negative for 0"), ({0: 0, 1: 0}, "zero weight")],
)
def test_bad_class_weights_are_named(class_weight, message):
    with pytest.raises(ValueError, match=message):
        LogisticRegression(class_weight=class_weight).fit(*table(0))


@pytest.mark.parametrize("load", [load_breast_cancer, load_iris, load_tumours])
def test_descent_reaches_newtons_minimum_on_raw_data(load):
    X, y = load(return_X_y=True)
    C = 1 / (len(X) * GradientDescentClassifier().alpha)
    descent, best = GradientDescentClassifier().fit(X, y), LogisticRegression(C=C).fit(X, y)
    assert objective(descent, X, y, C) == pytest.approx(objective(best, X, y, C), rel=2e-3)
    assert descent.score(X, y) > 0.95


@pytest.mark.parametrize("unit", [1, 1e3, 1e9])
@pytest.mark.parametrize("alpha", [0, 1e-4])
def test_descent_separates_separable_classes_without_a_warning(unit, alpha):
    X = unit * np.arange(200.0)[:, None]
    y = np.arange(200) // 70
    assert GradientDescentClassifier(alpha=alpha).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("gap", [0, 100], ids=["overlapping", "separable"])
def test_descent_stays_safe_long_after_the_minimum_is_reached(gap):
    X, y = table(0, K=3, m=30)
    X[:, 0] += gap * y
    model = GradientDescentClassifier(alpha=0, tol=None, max_iter=5000).fit(X, y)
    assert model.loss_curve_[2000:].max() <= model.loss_curve_.min() + 1e-4


def test_early_stopping_never_holds_out_the_only_row_of_a_class():
    X, y = table(5, m=40)
    X[0], y[0] = 30, 2
    for seed in range(10):
        model = GradientDescentClassifier(early_stopping=True, validation_fraction=0.3)
        *_, last = islice(model.set_params(random_state=seed).fit_steps(X, y), 3)
        assert (last.w[:, 2] > 0).all()


def test_partial_fit_learns_from_batches_that_lack_a_class():
    X, y = table(6, K=3, m=600)
    names = np.array(["a", "b", "c"])[y]
    model = GradientDescentClassifier().partial_fit(X[y < 2], names[y < 2], ["c", "a", "b"])
    for rows in np.array_split(np.arange(600), 6) * 40:
        model.partial_fit(X[rows], names[rows])
    best = exact(C=1 / (600 * model.alpha)).fit(X, y)
    assert objective(model, X, y, best.C) < 1.02 * objective(best, X, y, best.C)
    for _ in range(100):  # Whole batches have no noise, so they end at the minimum itself.
        model.partial_fit(X, names)
    assert_allclose(model.predict_proba(X), best.predict_proba(X), atol=1e-4)
    before = model.coef_
    with pytest.raises(ValueError, match=r"y has \['d'\]"):
        model.partial_fit(X[:2], ["a", "d"])
    with pytest.raises(ValueError, match="before"):
        model.partial_fit(X[:2], ["a", "b"], classes=["a", "b"])
    assert_array_equal(model.coef_, before)
    with pytest.raises(ValueError, match="needs classes"):
        GradientDescentClassifier().partial_fit(X, y)
