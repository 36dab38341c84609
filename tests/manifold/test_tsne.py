import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform
from sklearn import manifold
from sklearn.manifold._t_sne import _joint_probabilities, _kl_divergence

from mlalgos.datasets import load_digits
from mlalgos.distances import median_row
from mlalgos.exceptions import DivergenceError
from mlalgos.manifold import (
    TSNE,
    calibrate,
    joint_probabilities,
    kl_divergence,
    kl_gradient,
    map_steps,
    perplexity,
    starting_map,
    trustworthiness,
    tsne,
)

GROUPS = np.arange(60) % 3


@pytest.fixture
def blobs(rng):
    return rng.normal(size=(60, 4)) + 15 * np.eye(4)[GROUPS]


def keeps_the_groups(Y):
    distances = squareform(pdist(Y)) + np.diag(np.full(len(Y), np.inf))
    return (GROUPS[distances.argmin(axis=1)] == GROUPS).all()


@given(st.floats(1.1, 18), st.integers(-100, 100), st.integers(0, 99))
def test_every_row_gets_the_perplexity_in_any_units(target, power, seed):
    squares = np.random.default_rng(seed).exponential(size=(5, 19)) * 10.0**power
    for row in squares:
        p = calibrate(row, target)
        assert_allclose(p.sum(), 1)
        assert_allclose(perplexity(p), target, rtol=1e-4)


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_the_gradient_is_the_slope_of_the_cost(rng, finite_differences, dimensions):
    P, Y = joint_probabilities(rng.normal(size=(9, 4)), 3), rng.normal(size=(9, dimensions))
    slopes = finite_differences(lambda Y: kl_divergence(P, Y), Y)
    assert_allclose(kl_gradient(P, Y), slopes, atol=1e-8)


def test_probabilities_cost_and_gradient_are_scikit_learns(rng):
    X, Y = load_digits().data[:400], rng.normal(0, 10, size=(400, 2))
    P = joint_probabilities(X, 30)
    theirs = _joint_probabilities(squareform(pdist(X, "sqeuclidean")), 30, verbose=0)
    assert_allclose(P, squareform(theirs), rtol=1e-3, atol=1e-10)
    cost, gradient = _kl_divergence(Y.ravel(), squareform(P), 1, 400, 2)
    assert_allclose(kl_divergence(P, Y), cost)
    assert_allclose(kl_gradient(P, Y).ravel(), gradient, atol=1e-12)
    _, exaggerated = _kl_divergence(Y.ravel(), squareform(12 * P), 1, 400, 2)
    assert_allclose(kl_gradient(12 * P, Y).ravel(), exaggerated, atol=1e-12)


def test_the_gradient_refuses_probabilities_of_another_table():
    with pytest.raises(AssertionError, match="for each point"):
        kl_gradient(np.zeros((2, 2)), np.zeros((3, 2)))


def test_the_map_of_the_digits_is_as_good_as_scikit_learns():
    X = load_digits().data[:200]
    ours, theirs = TSNE().fit(X), manifold.TSNE(method="exact", random_state=0).fit_transform(X)
    assert trustworthiness(X, ours.embedding_) > trustworthiness(X, theirs) - 0.002
    assert ours.kl_divergence_ < 1.02 * kl_divergence(joint_probabilities(X, 30), theirs)


def test_fit_ends_on_the_last_state_which_is_a_resting_point(blobs, capsys):
    centred = blobs - median_row(blobs)
    P = joint_probabilities(centred, 30)
    maps = list(map_steps(P, starting_map(centred, seed=0)))
    model = TSNE(verbose=True).fit(blobs)
    assert len(maps) - 1 == model.n_iter_ == 500 and "step 500" in capsys.readouterr().out
    assert_array_equal(model.embedding_, maps[-1])
    assert np.abs(kl_gradient(P, maps[-1])).max() < 1e-4


CHANGES = {
    "far from zero": lambda X: X + 1.7e9,
    "tiny units": lambda X: X * 1e-12,
    "wild value": lambda X: np.vstack([X, [0, 0, 0, 1e30]]),
    "repeated rows": lambda X: np.vstack([X, np.repeat(X[:1], 20, axis=0)]),
    "wide, with constant and repeated columns": lambda X: np.tile(np.c_[X, np.ones(60)], 20),
    "one column": lambda X: X @ [[0], [2], [4], [0]],
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_groups_survive(blobs, change):
    assert keeps_the_groups(TSNE(perplexity=8, max_iter=250).fit_transform(change(blobs))[:60])


def test_a_wild_value_leaves_the_other_rows_their_neighbours(blobs):
    wild = joint_probabilities(np.vstack([blobs, [0, 0, 0, 1e30]]), 8)
    assert_allclose(61 * wild[:60, :60], 60 * joint_probabilities(blobs, 8), atol=1e-5)


@pytest.mark.parametrize("X", [np.ones((10, 3)), np.eye(2), np.eye(6)], ids=["equal", "2", "eye"])
def test_rows_that_are_all_equally_far_apart_give_a_finite_map(X):
    model = TSNE(perplexity=1).fit(X)
    assert np.isfinite(model.embedding_).all() and abs(model.kl_divergence_) < 1e-3


def test_a_map_that_exaggeration_crushes_unfolds_in_both_directions(rng):
    Y = TSNE(perplexity=20).fit_transform(rng.normal(size=(40, 30)))
    assert np.linalg.eigvalsh(np.cov(Y.T)).min() > 0.1


def test_a_random_start_follows_its_seed(blobs):
    maps = [
        TSNE(init="random", random_state=s, max_iter=20).fit_transform(blobs) for s in (1, 1, 2)
    ]
    assert np.array_equal(maps[0], maps[1]) and not np.allclose(maps[0], maps[2])


def test_refusals_come_before_any_work(blobs, monkeypatch):
    monkeypatch.setattr(tsne, "joint_probabilities", None)
    with pytest.raises(ValueError, match=r"10,001 rows.* at most 10,000"):
        TSNE().fit(np.zeros((10_001, 2)))
    with pytest.raises(ValueError, match=r"perplexity=60 .* 60 sample"):
        TSNE(perplexity=60).fit(blobs)


def test_an_exaggeration_below_one_is_refused():
    with pytest.raises(ValueError, match="early_exaggeration must be a number of at least 1"):
        TSNE(early_exaggeration=1e-9).fit(np.eye(40))


def test_divergence_names_the_learning_rate(blobs):
    with pytest.raises(DivergenceError, match="learning_rate"):
        TSNE(learning_rate=1e14).fit(blobs)


@pytest.mark.parametrize("k", [1, 5, 40])
def test_trustworthiness_is_scikit_learns(rng, k):
    X = rng.normal(size=(400, 5))
    expected = manifold.trustworthiness(X, X[:, :2], n_neighbors=k)
    assert_allclose(trustworthiness(X + 1e6, X[:, :2], n_neighbors=k), expected)


def test_trustworthiness_forgives_ties_and_checks_its_input(rng):
    X = rng.integers(3, size=(50, 2))
    assert trustworthiness(X, X[:, ::-1]) == 1
    with pytest.raises(ValueError, match="below half of the 50 rows"):
        trustworthiness(X, X, n_neighbors=25)
    with pytest.raises(ValueError, match="50 rows, but X_embedded has 49"):
        trustworthiness(X, X[1:])
