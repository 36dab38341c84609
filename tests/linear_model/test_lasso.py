import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model as reference

from mlalgos.datasets import load_diabetes
from mlalgos.exceptions import ConvergenceWarning
from mlalgos.linear_model import Lasso
from mlalgos.linear_model.lasso import working_set_descent


@st.composite
def problems(draw):
    """Tall and wide tables, with correlated, repeated and constant columns in mixed units."""
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    m, n = draw(st.sampled_from([(200, 6), (40, 30), (15, 120), (100, 150), (2, 3)]))
    X = rng.normal(size=(m, 1)) + draw(st.sampled_from([0.01, 0.3, 10])) * rng.normal(size=(m, n))
    y = X[:, :3] @ [5, -4, 3] + 0.1 * rng.normal(size=m)
    if draw(st.booleans()):
        X[:, -1], X[:, -2] = X[:, 0], 7
    X *= 10.0 ** rng.integers(-2, 3, n) if draw(st.booleans()) else 1
    X, y = X - X.mean(axis=0), y - y.mean()
    return X, y, np.abs(X.T @ y / m).max() * 10.0 ** draw(st.integers(-6, -1))


@given(problems())
def test_the_optimality_conditions_hold(problem):
    X, y, alpha = problem
    model = Lasso(alpha).fit(X, y)
    pull, active = X.T @ (y - model.predict(X)) / len(X), model.coef_ != 0
    assert_allclose(pull[active], alpha * np.sign(model.coef_[active]), rtol=2e-4)
    assert np.all(np.abs(pull) <= alpha * (1 + 2e-4))


@given(problems())
def test_no_sweep_raises_the_cost(problem):
    X, y, alpha = problem
    X = X[:, X.any(axis=0)]
    path = working_set_descent(X, y, alpha, 1e-4)
    costs = [np.mean((y - X @ w) ** 2) / 2 + alpha * np.abs(w).sum() for w in path]
    assert np.all(np.diff(costs) <= 1e-12 * costs[0])


@pytest.mark.parametrize("alpha", [0.01, 1, 30])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_equals_scikit_learn_with_weights(alpha, fit_intercept, rng):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    weights = rng.integers(0, 4, len(y))
    ours = Lasso(alpha, fit_intercept=fit_intercept).fit(X, y, weights)
    theirs = reference.Lasso(alpha, fit_intercept=fit_intercept, tol=1e-14, max_iter=10**6)
    assert_allclose(ours.coef_, theirs.fit(X, y, weights).coef_, rtol=1e-6)
    assert_allclose(ours.intercept_, theirs.intercept_, rtol=1e-6)


def test_the_first_weight_appears_exactly_at_the_largest_pull():
    X, y = load_diabetes(return_X_y=True)
    largest = np.abs(X.T @ (y - y.mean()) / len(y)).max()
    assert_array_equal(Lasso(1.001 * largest).fit(X, y).coef_, 0)
    assert_array_equal(Lasso(largest * (1 - 1e-15)).fit(X, y).coef_, 0)
    assert np.count_nonzero(Lasso(0.999 * largest).fit(X, y).coef_) == 1


def test_reaching_the_cap_warns_and_just_finishing_does_not():
    X, y = load_diabetes(return_X_y=True)
    needed = Lasso(0.01).fit(X, y).n_iter_
    assert Lasso(0.01, max_iter=needed).fit(X, y).n_iter_ == needed
    with pytest.warns(ConvergenceWarning, match=f"max_iter={needed - 1}"):
        Lasso(0.01, max_iter=needed - 1).fit(X, y)
