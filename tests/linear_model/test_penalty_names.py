"""The conversion that the book teaches, for whichever scikit-learn is installed."""

from numpy.testing import assert_allclose
from sklearn import linear_model

from mlalgos.linear_model import LogisticRegression


def test_scikit_learns_alpha_is_one_over_c(rng):
    X, y = rng.normal(size=(60, 3)), rng.integers(3, size=60)
    theirs = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-10)
    theirs.set_params(**{"alpha": 20} if "alpha" in theirs.get_params() else {"C": 1 / 20})
    assert_allclose(LogisticRegression(C=1 / 20).fit(X, y).coef_, theirs.fit(X, y).coef_, atol=1e-6)
