from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model as reference

from mlalgos.linear_model import GradientDescentRegressor, Lasso, LinearRegression, Ridge
from mlalgos.preprocessing import PolynomialFeatures

UNIX_TIME = 1.7e9
seeds = st.integers(0, 10_000)


def exact_ridge(X, y, alpha=0):
    """The weights from the normal equations, in rational arithmetic."""
    table = np.vectorize(Fraction)(np.c_[X, y])
    table -= table.sum(axis=0) / len(table)
    system = (table.T @ table)[:-1]
    for j in range(len(system)):
        system[j, j] += Fraction(alpha)
    for j in range(len(system)):
        pivot = system[j] / system[j, j]
        system -= np.outer(system[:, j], pivot)
        system[j] = pivot
    return system[:, -1].astype(float)


@pytest.mark.parametrize("shape", [(60, 5), (8, 30), (6, 6), (1, 3)])
@pytest.mark.parametrize("targets", [(), (2,)])
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("kind", [LinearRegression, Ridge])
def test_equals_scikit_learn(kind, weighted, fit_intercept, targets, shape, rng):
    X = rng.normal(2, rng.uniform(1, 5, shape[1]), shape)
    y = rng.normal(3, size=(len(X), *targets))
    weights = rng.uniform(0.5, 2, len(X)) if weighted and len(X) > 1 else None
    ours = kind(fit_intercept=fit_intercept).fit(X, y, weights)
    theirs = getattr(reference, kind.__name__)(fit_intercept=fit_intercept).fit(X, y, weights)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-9, strict=True)
    assert_allclose(ours.predict(X + 1), theirs.predict(X + 1), atol=1e-9, strict=True)


@given(seed=seeds, correlation=st.integers(0, 6), alpha=st.sampled_from([0, 1e-6, 1]))
def test_equals_exact_arithmetic_in_any_units(seed, correlation, alpha):
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(25, 1)) + 10.0**-correlation * rng.normal(size=(25, 4))
    X = (Z + rng.choice([0, 2000], 4)) * 10.0 ** rng.integers(-9, 10, 4)
    y = Z @ rng.normal(size=4) + rng.normal(size=25)
    exact, spreads = exact_ridge(X, y, alpha), X.std(axis=0)
    error = (Ridge(alpha).fit(X, y).coef_ - exact) * spreads
    assert np.linalg.norm(error) < 1e-7 * np.linalg.norm(exact * spreads)


@given(seed=seeds)
def test_wide_ridge_with_a_timestamp_equals_exact_arithmetic(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(5, 8)), rng.normal(size=5)
    X[:, 3] = 1000 * (UNIX_TIME + 3e7 * X[:, 3])
    assert_allclose(Ridge().fit(X, y).coef_, exact_ridge(X, y, 1), rtol=1e-7)


def test_a_polynomial_of_degree_ten_keeps_six_digits(rng):
    x = rng.uniform(-9, -3, 80)
    X, y = np.vander(x, 11, increasing=True)[:, 1:], np.sin(x) + rng.normal(0, 0.01, 80)
    assert_allclose(LinearRegression().fit(X, y).coef_, exact_ridge(X, y), rtol=1e-6)


def test_a_cubic_in_calendar_years():
    year = np.arange(1980.0, 2021)[:, None]
    X, y = PolynomialFeatures(3).fit_transform(year), 0.01 * (year[:, 0] - 2000) ** 3
    assert_allclose(LinearRegression().fit(X, y).predict(X), y, atol=1e-5)


@pytest.mark.parametrize(
    "model", [LinearRegression(), Ridge(), Lasso(0.01), GradientDescentRegressor()]
)
def test_moving_the_origin_changes_no_prediction(model, rng):
    X = rng.integers(0, 50, (100, 3)).astype(float)
    y = X @ [1, -2, 0] + rng.integers(0, 5, 100)
    expected = model.fit(X, y).predict(X)
    moved = X + np.array([UNIX_TIME, 0, 2000])
    assert_allclose(model.fit(moved, y + UNIX_TIME).predict(moved) - UNIX_TIME, expected, atol=1e-5)


@pytest.mark.parametrize("model", [LinearRegression(), Lasso(0), GradientDescentRegressor()])
def test_a_column_that_is_constant_up_to_rounding_gets_no_weight(model, rng):
    x = rng.normal(size=50)
    X = np.c_[x, np.where(x > 0, 0.3, 0.1 + 0.2), np.full(50, 0.1)]
    y = 2 * x + rng.normal(size=50)
    assert_allclose(model.fit(X, y).coef_, [np.polyfit(x, y, 1)[0], 0, 0], atol=1e-7)


def test_repeated_columns_share_the_weight(rng):
    x = rng.normal(size=50)
    assert_allclose(LinearRegression().fit(np.c_[x, x], 4 * x + 1).coef_, [2, 2])
    assert_allclose(LinearRegression().fit(np.c_[x, 2 * x], 5 * x).coef_, [1, 2])


@pytest.mark.parametrize("unit", [1 / 3600, 1, 1e9])
def test_one_time_in_two_units_beside_a_full_set_of_dummies(unit, rng):
    t, dummies = UNIX_TIME + rng.uniform(0, 86_400, 300), np.eye(3)[rng.integers(0, 3, 300)]
    y = 1e-4 * (t - UNIX_TIME) + dummies @ [0, 5, 9] + rng.normal(size=300)
    X, plain = np.c_[t, t * unit, dummies], np.c_[t, dummies[:, 1:]]
    expected = LinearRegression().fit(plain, y).predict(plain)
    assert_allclose(LinearRegression().fit(X, y).predict(X), expected, atol=1e-5)


@pytest.mark.parametrize("targets", [(), (2,)])
def test_a_long_table_with_a_full_set_of_dummies_equals_scikit_learn(targets, rng):
    X = np.c_[rng.normal(size=6500), np.eye(3)[np.arange(6500) // 2200]]
    y = rng.normal(size=(6500, *targets))
    expected = reference.LinearRegression().fit(X, y).coef_
    assert_allclose(LinearRegression().fit(X, y).coef_, expected, atol=1e-12)


def test_all_columns_constant_predicts_the_mean():
    assert LinearRegression().fit(np.ones((3, 2)), [1, 2, 6]).predict([[5, 5]]) == [3]


def test_a_column_of_targets_gives_a_column_of_predictions():
    model = LinearRegression().fit([[0], [1]], [[4], [7]])
    assert_allclose(model.predict([[2]]), np.array([[10.0]]), strict=True)
