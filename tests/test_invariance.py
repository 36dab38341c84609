"""What must not matter: a column's origin and unit, the labels' names, and an awkward table."""

import warnings

import numpy as np
import pytest
from catalogue import ESTIMATORS, make, method_for_new_rows, output
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import is_classifier

from mlalgos.exceptions import ConvergenceWarning

ROWS, COLUMNS = 48, 3
few = settings(max_examples=3, phases=[Phase.generate])  # A seed cannot be made simpler.
seeds = st.integers(0, 2**32)


def each(*names, but=()):
    """Run a test for the estimators whose names begin so; with no name, for all."""
    kinds = [kind for kind in ESTIMATORS if kind.__name__.startswith(names or "")]
    kinds = [kind for kind in kinds if not kind.__name__.startswith(but)]
    assert all(any(kind.__name__.startswith(name) for kind in kinds) for name in names)
    return pytest.mark.parametrize("kind", kinds, ids=lambda kind: kind.__name__)


def per_column(*values):
    return st.lists(st.sampled_from(values), min_size=COLUMNS, max_size=COLUMNS).map(np.array)


def problem(kind, seed, rows=ROWS, columns=COLUMNS):
    """Three loose groups, and new rows. Entries are multiples of 2⁻¹², so a shift is exact."""
    rng = np.random.default_rng(seed)
    groups = np.arange(2 * rows) % 3
    X = np.abs(rng.uniform(2, 4, (3, columns))[groups] + rng.normal(0, 0.3, (2 * rows, columns)))
    X = np.round(X * 2**12) / 2**12
    y = groups if is_classifier(kind()) else X @ rng.normal(0, 9, columns) + rng.normal(size=len(X))
    return X[:rows], y[:rows], X[rows:]


def result(kind, X, y, new):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return output(make(kind).fit(X, y), new)


def assert_same(found, expected):
    assert_allclose(found, expected, rtol=0, atol=1e-4 * np.abs(expected).max())


# Counts, products and a network's first layer all depend on where zero is.
@each(but=("MLP", "MultinomialNB", "PolynomialFeatures"))
@few
@given(seed=seeds, origin=per_column(1.7e9, -1e6, 2026, 0))
def test_moving_a_columns_origin_changes_nothing(kind, seed, origin):
    X, y, new = problem(kind, seed)
    assert_same(result(kind, X + origin, y, new + origin), result(kind, X, y, new))


@each(
    *("LinearRegression", "GradientDescentRegressor", "GaussianNB", "GaussianDetector"),
    *("DecisionTree", "RandomForest", "GradientBoosting", "IsolationForest", "GaussianMixture"),
    *("HistGradientBoosting", "StandardScaler"),
)
@few
@given(seed=seeds, unit=per_column(1e-9, 1e9, 0.3048, 1))
def test_changing_a_columns_unit_changes_nothing(kind, seed, unit):
    X, y, new = problem(kind, seed)
    assert_same(result(kind, X * unit, y, new * unit), result(kind, X, y, new))


@each("KNeighbors", "KMeans", "SVC")
@few
@given(seed=seeds, unit=st.sampled_from([2.0**-40, 2.0**40]))
def test_one_unit_for_all_columns_changes_no_distance_method(kind, seed, unit):
    X, y, new = problem(kind, seed)
    assert_same(result(kind, X * unit, y, new * unit), result(kind, X, y, new))


@each("LinearRegression", "Ridge", "Lasso", "GradientDescentRegressor", "KNeighborsRegressor",
      "DecisionTreeRegressor", "RandomForestRegressor", "GradientBoostingRegressor",
      "HistGradientBoostingRegressor")  # fmt: skip
@few
@given(seed=seeds)
def test_moving_the_targets_origin_moves_the_predictions(kind, seed):
    X, y, new = problem(kind, seed)
    y = np.round(y * 2**12) / 2**12
    assert_same(result(kind, X, y + 1.7e9, new) - 1.7e9, result(kind, X, y, new))


@each("KNeighbors", "DBSCAN")
@few
@given(seed=seeds, sentinel=st.sampled_from([-9999, 1e15, -3.4e38]))
def test_a_wild_training_value_leaves_the_other_distances_alone(kind, seed, sentinel):
    X, y, new = problem(kind, seed)
    wild = np.vstack([X, [sentinel, 3, 3]])
    assert_same(result(kind, wild, np.append(y, y[0]), new)[:ROWS], result(kind, X, y, new))


@each(but=("MultinomialNB", "DBSCAN", "TSNE"))
@few
@given(seed=seeds, sentinel=st.sampled_from([-9999, 1e15, -3.4e38]))
def test_a_wild_new_row_leaves_the_other_rows_alone(kind, seed, sentinel):
    X, y, new = problem(kind, seed)
    found = result(kind, X, y, np.vstack([new, [sentinel, 3, 3]]))
    assert np.isfinite(found).all()
    assert_allclose(found[:-1], result(kind, X, y, new), rtol=1e-9, atol=1e-12)


NAMES = [["ant", "bee", "cat"], [-7, 0, 10**12], [0.0, 1.0, 2.0], ["1", "10", "2"]]


@each(*(kind.__name__ for kind in ESTIMATORS if is_classifier(kind())))
@few
@given(seed=seeds, names=st.sampled_from(NAMES).map(np.array))
def test_renaming_the_labels_changes_nothing(kind, seed, names):
    X, y, new = problem(kind, seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        named, numbered = make(kind).fit(X, names[y]), make(kind).fit(X, y)
    assert_array_equal(named.predict(new), names[numbered.predict(new)])
    if method_for_new_rows(named) != named.predict:
        assert_array_equal(output(named, new), output(numbered, new))


def with_a_class_of_one_row(X, y):
    return X, np.append(y[:-1], 3)


AWKWARD = {
    "a constant column": lambda X, y: (np.c_[X, np.full(len(X), 0.1)], y),
    "only constant columns": lambda X, y: (np.full_like(X, 0.1), y),
    "only zeros": lambda X, y: (0 * X, y),
    "a repeated column": lambda X, y: (np.c_[X, X[:, 0]], y),
    "one column": lambda X, y: (X[:, :1], y),
    "repeated rows": lambda X, y: (np.tile(X[:3], (16, 1)), y),
    "repeated rows that disagree": lambda X, y: (np.repeat(X[:4], 12, axis=0), y),
    "a class of one row": with_a_class_of_one_row,
    "more columns than rows": lambda X, y: (X.reshape(9, 16), y[:9]),
}


@each()
@pytest.mark.parametrize("change", AWKWARD.values(), ids=AWKWARD)
@settings(few, max_examples=1)
@given(seed=seeds)
def test_an_awkward_table_gives_finite_answers_and_no_numpy_warning(kind, change, seed):
    X, y = change(*problem(kind, seed)[:2])
    assert np.isfinite(result(kind, X, y, np.vstack([X, X + 1]))).all()


# In the others, one more column changes the random draws, or where a descent stops.
@each(
    *("LinearRegression", "Ridge", "Lasso", "LogisticRegression", "GaussianNB", "GaussianMixture"),
    *("KNeighbors", "SVC", "KMeans", "DBSCAN", "HistGradientBoosting"),
)
@few
@given(seed=seeds, constant=st.sampled_from([0.1, 1.7e9, 0]))
def test_a_constant_column_changes_no_prediction(kind, seed, constant):
    X, y, new = problem(kind, seed)
    wider, new_wider = (np.c_[table, np.full(ROWS, constant)] for table in (X, new))
    assert_same(result(kind, wider, y, new_wider), result(kind, X, y, new))
