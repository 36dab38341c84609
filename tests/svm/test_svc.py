import tracemalloc
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm as reference
from sklearn.metrics.pairwise import pairwise_kernels

from mlalgos.datasets import load_breast_cancer, load_digits
from mlalgos.exceptions import ConvergenceWarning
from mlalgos.svm import SVC, Kernel, smo
from mlalgos.svm.slide import levelling_move, slide_times
from mlalgos.svm.table import kernel_table, row

kernels = pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
SHAPE = {"gamma": 0.3, "coef0": 1.0, "degree": 3}


def early_slides(diagonal, C, end):
    return range(20, end, 50)


def overlapping(rng, m=80, n=3, classes=2):
    y = rng.permutation(np.arange(m) % classes)
    return rng.normal(size=(m, n)) + rng.normal(size=(classes, n))[y], y


def dual(model, kernel):
    c = model.dual_coef_[0]
    K = pairwise_kernels(model.support_vectors_, metric=kernel, filter_params=True, **SHAPE)
    return np.abs(c).sum() - c @ K @ c / 2


def assert_kkt(model, X, y, slack=1e-3):
    a = np.zeros(len(X))
    signs = np.where(y == model.classes_[1], 1, -1)
    a[model.support_] = model.dual_coef_[0] * signs[model.support_]
    margins = signs * model.decision_function(X)
    assert a.min() >= 0 and a.max() <= model.C
    assert abs(a @ signs) <= 1e-10 * model.C
    assert np.all(margins[a < model.C] >= 1 - slack)
    assert np.all(margins[a > 0] <= 1 + slack)


@kernels
@given(st.integers(0, 999), st.integers(2, 60), st.integers(1, 8), st.sampled_from([0.01, 1, 30]))
def test_kkt_holds_and_the_dual_equals_libsvms(kernel, seed, m, n, C):
    X, y = overlapping(np.random.default_rng(seed), m, n)
    X = X.round() if seed % 2 else X  # Repeated rows, some with both labels.
    ours = SVC(C=C, kernel=kernel, **SHAPE).fit(X, y)
    theirs = reference.SVC(C=C, kernel=kernel, **SHAPE).fit(X, y)
    assert_kkt(ours, X, y)
    assert dual(ours, kernel) == pytest.approx(dual(theirs, kernel), rel=1e-3)


@kernels
@pytest.mark.parametrize("classes", [2, 4])
# A much larger weight makes one pair's w zero, and then its multipliers are not unique.
@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 1.5}])
def test_attributes_and_scores_are_scikit_learns(rng, kernel, classes, class_weight):
    X, y = overlapping(rng, 83, classes=classes)
    for shape in ("ovo", "ovr"):
        settings = {"kernel": kernel, "tol": 1e-8, "class_weight": class_weight, **SHAPE}
        ours = SVC(**settings, decision_function_shape=shape).fit(X, y)
        theirs = reference.SVC(**settings, decision_function_shape=shape).fit(X, y)
        assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=2e-3)
    assert_array_equal(ours.predict(X), theirs.set_params(break_ties=True).predict(X))
    names = ["support_", "support_vectors_", "n_support_", "dual_coef_", "intercept_"]
    for name in names + ["coef_"] * (kernel == "linear"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=2e-3, err_msg=name)


@given(
    st.integers(0, 999),
    st.integers(2, 150),
    st.sampled_from([0.01, 1, 1000]),
    st.sampled_from([1e-4, 0.05, 5]),
)
def test_slides_keep_the_constraints_and_the_residuals(seed, m, C, gamma):
    X, y = overlapping(np.random.default_rng(seed), m, 12)
    X = X[np.arange(m) % 9] if seed % 3 == 0 else X  # Repeated rows, with both labels.
    signs, K = 2 * y - 1, pairwise_kernels(X, metric="rbf", gamma=gamma)
    with (
        patch("mlalgos.svm.slide.slide_times", early_slides),
        patch("mlalgos.svm.classifier.slide_times", early_slides),
    ):
        _, first, *later = smo(X, signs, C, Kernel("rbf", gamma))
        assert_kkt(SVC(C=C, gamma=gamma).fit(X, y), X, y)
    assert signs @ first.coefficients - first.coefficients @ K @ first.coefficients / 2 > 0
    for state in [first, *later[-1:]]:
        assert_allclose(state.residuals, signs - K @ state.coefficients, atol=1e-7)


def test_the_digits_take_about_as_many_steps_as_in_libsvm():
    X, y = load_digits(return_X_y=True)
    X, y = X[y < 4], y[y < 4]
    ours, theirs = SVC(gamma=1e-3).fit(X, y), reference.SVC(gamma=1e-3).fit(X, y)
    assert ours.n_iter_.sum() == pytest.approx(theirs.n_iter_.sum(), rel=0.1)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=2e-3)


@kernels
@pytest.mark.parametrize("megabytes", [1e-9, 1e-3, 1])
def test_cached_rows_are_those_of_the_kernel_matrix(rng, kernel, megabytes):
    X, _ = overlapping(rng, 30)
    expected = pairwise_kernels(X, metric=kernel, filter_params=True, **SHAPE)
    assert_allclose(Kernel(kernel, **SHAPE).matrix(X, X), expected)
    K = kernel_table(Kernel(kernel, **SHAPE), X, megabytes)
    assert_allclose(K.diagonal, expected.diagonal())
    for i, j in rng.integers(30, size=(100, 2)):
        assert_allclose([row(K, i), row(K, j)], expected[[i, j]])


def test_pausing_at_every_step_changes_no_step():
    X, y = load_breast_cancer(return_X_y=True)
    problem = X, 2 * y - 1, 1.0, Kernel()
    *_, watched = smo(*problem, stops=range(1235))
    *_, hurried = smo(*problem, stops=[*slide_times(Kernel().diagonal(X), 1.0, 1234), 1234])
    assert watched.step == hurried.step == 1234
    assert_array_equal(watched.coefficients, hurried.coefficients)


def test_the_levelling_move_makes_the_residuals_equal(rng):
    X, r = rng.normal(size=(5, 8)), rng.normal(size=5)
    move, bias = levelling_move(X @ X.T, r)
    assert abs(move.sum()) < 1e-15
    assert_allclose(r - X @ X.T @ move, bias, atol=1e-10)


def test_every_step_raises_the_dual_and_keeps_the_residuals_true(rng):
    X, y = overlapping(rng)
    X, signs = X * [30, 1, 1], 2 * y - 1
    states, K = list(smo(X, signs, 5.0, Kernel())), X @ X.T
    assert len(states) > 100
    duals = [signs @ c - c @ K @ c / 2 for _, c, *_ in states]
    assert all(before < after for before, after in pairwise(duals))
    assert_allclose(states[-1].residuals, signs - K @ states[-1].coefficients, atol=1e-8)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_origin_changes_nothing(rng, kernel):
    X, y = overlapping(rng, classes=3)
    moved, model = X + np.array([1.7e9, 0, -2000]), SVC(kernel=kernel, tol=1e-7)
    expected = model.fit(X, y).decision_function(X)
    assert_allclose(model.fit(moved, y).decision_function(moved), expected, atol=1e-4)


@pytest.mark.parametrize("unit", [1e-20, 1e20])
def test_a_common_unit_changes_nothing(rng, unit):
    X, y = overlapping(rng)
    model = SVC(tol=1e-7)
    expected = model.fit(X, y).decision_function(X)
    assert_allclose(model.fit(unit * X, y).decision_function(unit * X), expected, atol=1e-5)


def test_the_size_of_a_wild_value_does_not_matter_to_the_other_rows(rng):
    X, y = overlapping(rng)
    scores = []
    for X[0, 0] in (999, 1e30):
        scores.append(SVC(gamma=0.5, tol=1e-7).fit(X, y).decision_function(X))
    assert_allclose(*scores, atol=1e-5)


def test_renaming_the_labels_changes_no_prediction(rng):
    X, y = rng.normal(size=(100, 3)), np.arange(100) % 5  # Noise, so that many votes tie.
    names, model = np.array(list("dbeac")), SVC(kernel="linear", tol=1e-9)
    assert_array_equal(names[model.fit(X, y).predict(X)], model.fit(X, names[y]).predict(X))


@kernels
@pytest.mark.parametrize(
    "table",
    [lambda X: 0 * X + 7, lambda X: X[:, [0, 0, 1]] * [1, 1, 0], lambda X: X],
    ids=["constant", "repeated columns", "wide"],
)
def test_awkward_tables_with_a_class_of_one_row(rng, kernel, table):
    X, y = table(rng.normal(size=(12, 50))), np.arange(12) == 3
    assert_kkt(SVC(kernel=kernel).fit(X, y), X, y)


def test_the_linear_kernel_converges_on_raw_measurements():
    X, y = load_breast_cancer(return_X_y=True)
    model = SVC(kernel="linear").fit(X, y)
    assert_kkt(model, X, y)
    assert model.n_iter_ < 10_000  # Pairs alone take millions of steps.


@pytest.mark.parametrize("m, n", [(800, 12), (200, 40)])
def test_the_linear_kernel_converges_on_columns_of_many_scales(rng, m, n):
    X, y = overlapping(rng, m, n)
    X, y = X * np.logspace(-1, 3, n), y ^ (rng.random(m) < 0.2)
    assert_kkt(SVC(kernel="linear").fit(X, y), X, y)


def test_hopeless_scales_and_the_cap_warn(rng):
    X, y = overlapping(rng, 30)
    with pytest.warns(ConvergenceWarning, match="max_iter=3 steps"):
        assert SVC(max_iter=3).fit(X, y).n_iter_ == [3]
    with pytest.warns(ConvergenceWarning, match="Scale the columns"):
        model = SVC(kernel="linear", max_iter=2000).fit(X * [1e10, 1, 1], y)
    assert np.isfinite(model.decision_function(X)).all()


def test_a_small_cache_bounds_the_memory_and_changes_nothing(rng):
    X, y = overlapping(rng, 1000)
    tracemalloc.start()
    model = SVC(cache_size=0.2).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2e6  # The whole matrix takes 8e6 bytes.
    assert_allclose(model.decision_function(X), SVC().fit(X, y).decision_function(X), atol=1e-2)


def test_impossible_requests_are_named(rng):
    X, y = overlapping(rng)
    with pytest.raises(ValueError, match="only one class"):
        SVC().fit(X, 0 * y)
    with pytest.raises(ValueError, match="limited to 1,000"):
        SVC().fit(np.zeros((1001, 1)), np.arange(1001))
    with pytest.raises(ValueError, match="class_weight must be above 0"):
        SVC(class_weight={0: 0}).fit(X, y)
    with pytest.raises(ValueError, match="before the first step"):
        SVC(tol=2).fit(X, y)
    with pytest.raises(ValueError, match="too large"):
        SVC(kernel="poly").fit(X, y).predict(1e120 * X)


def test_new_parameters_wait_for_the_next_fit(rng):
    X, y = overlapping(rng, classes=4)
    model = SVC().fit(X, y)
    before = model.decision_function(X)
    model.set_params(kernel="linear", gamma=9, decision_function_shape="ovo")
    assert_array_equal(model.decision_function(X), before)
