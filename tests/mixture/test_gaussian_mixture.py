import tracemalloc
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn import mixture
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from mlalgos.datasets import load_digits, load_iris
from mlalgos.exceptions import ConvergenceWarning, NotFittedError
from mlalgos.mixture import GaussianMixture, em, fit_gaussian, log_density

both_types = pytest.mark.parametrize("kind", ["full", "diag"])
IRIS = load_iris().data
BLOBS, GROUPS = make_blobs(300, centers=[[0, 0], [20, 0], [0, 20]], random_state=0)


def fitted(X, K=3, kind="full", **settings):
    return GaussianMixture(K, covariance_type=kind, random_state=0, **settings).fit(X)


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("counted", [1, 0.1])
def test_a_weighted_gaussian_matches_numpy_and_scipy(rng, diagonal, counted):
    X, weights = rng.normal(size=(40_000, 4)) @ rng.normal(size=(4, 4)), rng.random(40_000)
    weights[weights > counted] = 0
    gaussian = fit_gaussian(X, weights, np.full(4, 1e-9), diagonal)
    mean, covariance = np.average(X, 0, weights), np.cov(X.T, aweights=weights, bias=True)
    covariance = covariance.diagonal() if diagonal else covariance
    assert_allclose(gaussian.covariance, covariance, rtol=1e-9)
    assert_allclose(log_density(X, gaussian), stats.multivariate_normal(mean, covariance).logpdf(X))


@given(
    seed=st.integers(0, 10_000),
    diagonal=st.booleans(),
    floor=st.sampled_from([1e-6, 0.3]),
    whole=st.booleans(),
)
def test_the_likelihood_never_falls_even_against_the_floor(seed, diagonal, floor, whole):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(25, 3))
    states = em(X.round() if whole else X, rng.dirichlet([1] * 4, 25), np.full(3, floor), diagonal)
    assert np.all(np.diff([score for _, score in islice(states, 25)]) > -1e-8)


@both_types
def test_matches_scikit_learn_round_for_round(kind):
    with pytest.warns(ConvergenceWarning, match="max_iter=1 "):
        start = fitted(IRIS, kind=kind, tol=0, max_iter=1)
    with pytest.warns(ConvergenceWarning):
        ours = fitted(IRIS, kind=kind, tol=0, max_iter=9)
    precisions = np.linalg.inv(start.covariances_) if kind == "full" else 1 / start.covariances_
    theirs = mixture.GaussianMixture(3, covariance_type=kind, reg_covar=0, tol=0, max_iter=8)
    theirs.set_params(weights_init=start.weights_, means_init=start.means_)
    with pytest.warns(UserWarning, match="did not converge"):
        theirs.set_params(precisions_init=precisions).fit(IRIS)
    assert not ours.converged_ and ours.n_iter_ == 9
    for name in ("weights_", "means_", "covariances_"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=1e-8)
    for name in ("predict", "predict_proba", "score_samples", "score", "bic"):
        assert_allclose(getattr(ours, name)(IRIS), getattr(theirs, name)(IRIS), atol=1e-8)


@both_types
def test_each_column_may_have_any_unit_and_origin(kind):
    units = np.array([1e-9, -1, 1e6, 3])
    moved = IRIS * units + [0, 1.7e9, 0, -40]
    plain, model = fitted(IRIS, kind=kind), fitted(moved, kind=kind)
    assert_allclose(model.predict_proba(moved), plain.predict_proba(IRIS), atol=1e-4)
    assert model.score(moved) == pytest.approx(plain.score(IRIS) - np.log(abs(units)).sum(), 1e-5)


@both_types
def test_a_wild_value_takes_one_component_and_spoils_no_other(kind):
    model = fitted(np.vstack([BLOBS, [1e15, -1e15]]), 4, kind)
    assert_allclose(model.score_samples(BLOBS), fitted(BLOBS, 3, kind).score_samples(BLOBS), 0.01)
    assert np.isfinite(fitted(np.vstack([BLOBS, [1e15, -1e15]]), 1, kind).score(BLOBS))


@both_types
@pytest.mark.parametrize("extra", [np.full(300, 0.1), np.full(300, 1.7e18), BLOBS[:, 0]])
def test_a_constant_or_repeated_column_changes_no_cluster(kind, extra):
    X = np.column_stack([BLOBS, extra])
    assert adjusted_rand_score(GROUPS, fitted(X, kind=kind).predict(X)) == 1


@both_types
def test_repeated_rows_stop_at_the_floor_and_spare_components_get_no_weight(kind):
    X = np.repeat([[0.0], [4.0]], 10, axis=0)
    model = fitted(X, 3, kind)
    assert_allclose(np.sort(model.weights_), [0, 0.5, 0.5])
    assert_allclose(model.covariances_[model.weights_ > 0], 4**2 / 12)
    assert set(model.sample(50)[1]) == set(np.flatnonzero(model.weights_))


@both_types
def test_ties_in_a_fine_column_stop_at_reg_covar(kind):
    X = np.repeat([[0.0], [4.0], [4.0001]], [10, 5, 5], axis=0)
    assert_allclose(fitted(X, 2, kind).covariances_, 1e-6 * 2**2, rtol=1e-3)


@both_types
def test_coarse_columns_do_not_ruin_the_density_of_new_rows(kind):
    X = load_digits().data
    model = fitted(X[::2], 8, kind)
    assert model.score(X[1::2]) > model.score(X[::2]) - X.shape[1]  # Less than 1 a pixel is lost.


@both_types
@pytest.mark.parametrize("seed", range(5))
def test_a_coin_toss_hides_no_cluster(kind, seed):
    rng, groups = np.random.default_rng(seed), np.arange(150) % 3
    X = rng.normal(size=(150, 8)) + 9 * np.eye(8)[groups]
    X = np.column_stack([X, rng.random(150) < 0.5])
    assert adjusted_rand_score(groups, fitted(X, 3, kind).predict(X)) == 1


def test_a_wild_value_among_tiny_ones_does_not_overflow():
    X = np.vstack([1e-9 * BLOBS, [1e150, 0]])
    assert adjusted_rand_score(GROUPS, fitted(X, 4).predict(X[:-1])) == 1


@both_types
def test_wide_data_and_distant_rows_give_proper_probabilities(rng, kind):
    X = rng.normal(size=(12, 40))
    assert_allclose(fitted(X, 2, kind).predict_proba(np.vstack([X, X * 1e149])).sum(axis=1), 1)


@both_types
def test_samples_follow_their_components(kind):
    model = fitted(IRIS, kind=kind)
    X, labels = model.sample(60_000)
    assert_allclose(np.bincount(labels) / len(X), model.weights_, atol=0.01)
    for k in range(3):
        spread = np.cov(X[labels == k].T) if kind == "full" else X[labels == k].var(axis=0)
        assert_allclose(X[labels == k].mean(axis=0), model.means_[k], atol=0.02)
        assert_allclose(spread, model.covariances_[k], atol=0.015)


def test_bic_finds_the_number_of_components():
    assert np.argmin([fitted(BLOBS, K).bic(BLOBS) for K in range(1, 7)]) + 1 == 3


def test_restarts_keep_the_likeliest():
    stream = np.random.default_rng(0)
    singles = [GaussianMixture(6, random_state=stream).fit(IRIS).score(IRIS) for _ in range(5)]
    model = fitted(IRIS, 6, n_init=5)
    assert model.score(IRIS) == pytest.approx(max(singles)) and np.ptp(singles) > 0.01
    assert_array_equal(model.fit_predict(IRIS), model.predict(IRIS))


def test_impossible_requests_name_their_cause():
    with pytest.raises(ValueError, match="too few rows"):
        fitted(IRIS[:2])
    with pytest.raises(ValueError, match=r"limited to 5,000\. Use covariance_type='diag'"):
        fitted(np.zeros((3, 5001)))
    with pytest.raises(ValueError, match="The limit is 8 GB"):
        fitted(np.zeros((20, 5000)), 20)
    with pytest.raises(ValueError, match="table of responsibilities"):
        fitted(np.zeros((100_000, 1)), 20_000)
    with pytest.raises(ValueError, match="n_samples must be"):
        fitted(IRIS).sample(0)
    with pytest.raises(NotFittedError):
        GaussianMixture().sample()


@both_types
def test_memory_is_a_few_copies_of_the_table_not_one_for_each_component(rng, kind):
    X = rng.normal(size=(10_000, 30)) + 20 * np.eye(30)[np.arange(10_000) % 12]
    tracemalloc.start()
    fitted(X, 12, kind, tol=1).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * X.nbytes
