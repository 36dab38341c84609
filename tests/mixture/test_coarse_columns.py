"""Flags, categories, ratings and counts hide no cluster, and may themselves be the clusters."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score

from mlalgos.mixture import GaussianMixture

pytestmark = pytest.mark.parametrize("kind", ["full", "diag"])
M = 360
GRID = np.array([[0, 0], [1, 0], [0, 1], [1, 1], [2, 0], [2, 1]])


def one_hot(rng, shares):
    return np.eye(len(shares))[rng.choice(len(shares), M, p=shares)]


def ratings(rng, n=1):
    return rng.integers(1, 6, (M, n))


UNRELATED = {
    "flags": lambda rng: rng.random((M, 4)) < [0.5, 0.5, 0.1, 0.01],
    "two categories": lambda rng: one_hot(rng, [0.5, 0.5]),
    "rare categories": lambda rng: one_hot(rng, [0.7, 0.25, 0.03, 0.01, 0.01]),
    "several": lambda rng: np.c_[one_hot(rng, [1 / 3] * 3), one_hot(rng, [0.25] * 4), ratings(rng)],
    "ratings": lambda rng: ratings(rng, 3),
    "filled ratings": lambda rng: np.where(rng.random((M, 1)) < 0.1, 3.02, ratings(rng)),
    "counts": lambda rng: rng.poisson([0.3, 1, 4], (M, 3)),
}
RELATED = {
    "alone": lambda rng, y: y[:, None],
    "beside noise": lambda rng, y: np.c_[y, rng.normal(size=(M, 2))],
    "one-hot beside noise": lambda rng, y: np.c_[np.eye(3)[y], rng.normal(size=(M, 2))],
    "counts": lambda rng, y: np.c_[rng.poisson(2 + 30 * y**2), one_hot(rng, [0.25] * 4)],
    "many flags": lambda rng, y: rng.random((M, 24)) < 0.1 + 0.8 * np.tile(np.eye(3), 8)[y],
}


def beside_blobs(rng, columns, K, apart=8):
    y = rng.integers(K, size=M)
    return np.c_[apart * GRID[y] + rng.normal(size=(M, 2)), UNRELATED[columns](rng)], y


def fits(X, K, kind, **settings):
    for seed in range(4):
        yield GaussianMixture(K, covariance_type=kind, random_state=seed, **settings).fit(X)


@pytest.mark.parametrize("K", [2, 3, 6])
@pytest.mark.parametrize("columns", UNRELATED)
def test_unrelated_coarse_columns_hide_no_cluster(rng, kind, columns, K):
    X, y = beside_blobs(rng, columns, K)
    for model in fits(X, K, kind):
        assert adjusted_rand_score(y, model.predict(X)) > 0.98
        assert np.all(np.diff(model.lower_bounds_) > -1e-9)


@pytest.mark.parametrize("columns", RELATED)
def test_coarse_columns_may_be_the_clusters(rng, kind, columns):
    y = rng.integers(3, size=M)
    X = RELATED[columns](rng, y)
    for model in fits(X, 3, kind):
        assert adjusted_rand_score(y, model.predict(X)) > 0.95


@pytest.mark.parametrize("columns", ["two categories", "rare categories", "several"])
def test_more_starts_lose_neither_likelihood_nor_clusters(rng, kind, columns):
    X, y = beside_blobs(rng, columns, 4, apart=6)
    for one, many in zip(fits(X, 4, kind), fits(X, 4, kind, n_init=8), strict=True):
        assert many.lower_bound_ >= one.lower_bound_
        assert adjusted_rand_score(y, many.predict(X)) > 0.95


def test_a_category_that_is_new_to_a_cluster_does_not_move_a_row_out_of_it(rng, kind):
    y = np.arange(M) % 2
    X = np.c_[8 * y + rng.normal(size=M), (y == 1) & (rng.random(M) < 0.05)]
    model = next(fits(X, 2, kind))
    assert model.predict([[0, 1]]) == model.predict([[0, 0]])


@pytest.mark.parametrize("first", [0, 2], ids=["with blobs", "coarse only"])
def test_units_and_origins_break_no_tie(rng, kind, first):
    X = beside_blobs(rng, "several", 3)[0][:, first:]
    units = rng.choice([1e-9, -0.3048, 1e6, 7], X.shape[1])
    moved = (X + rng.normal(0, 100, X.shape[1])) * units
    pairs = zip(fits(X, 4, kind, n_init=3), fits(moved, 4, kind, n_init=3), strict=True)
    for plain, model in pairs:
        assert_array_equal(model.predict(moved), plain.predict(X))
        assert_allclose(model.score(moved), plain.score(X) - np.log(abs(units)).sum())


def test_a_small_cluster_is_not_lost_beside_large_ones(rng, kind):
    y = np.repeat([0, 1, 2], [210, 140, 10])
    X = np.array([[0, 0], [20, 0], [0, 12]])[y] + rng.normal(size=(M, 2))
    X = np.c_[X, one_hot(rng, [0.25] * 4)]
    for model in fits(X, 3, kind):
        assert adjusted_rand_score(y, model.predict(X)) == 1
