import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_clustering

from mlalgos.cluster import KMeans, inertia, kmeans_plusplus, lloyd
from mlalgos.datasets import load_breast_cancer, load_iris
from mlalgos.exceptions import ConvergenceWarning


@pytest.fixture
def blobs():
    return make_blobs(300, centers=[[0, 0], [20, 0], [0, 20]], random_state=0)


@given(seed=st.integers(0, 10_000), K=st.integers(1, 12), whole=st.booleans())
def test_inertia_never_rises_and_the_end_is_a_fixed_point(seed, K, whole):
    rng = np.random.default_rng(seed)
    X = 0.1 * rng.integers(4, size=(40, 2)) if whole else rng.normal(size=(40, 3))
    states = list(lloyd(X, rng.normal(size=(K, X.shape[1]))))  # Some start with no rows.
    assert np.all(np.diff([inertia(X, labels, centres) for centres, labels in states]) <= 1e-12)
    centres, labels = states[-1]
    squares = np.sum((X[:, None] - centres) ** 2, axis=2)
    assert_allclose(squares[np.arange(len(X)), labels], squares.min(axis=1), atol=1e-12)
    assert len(set(labels)) == min(K, len(np.unique(X, axis=0)))
    for k in set(labels):
        assert_allclose(centres[k], X[labels == k].mean(axis=0), atol=1e-12)


def test_a_move_leaves_the_inertia_no_slope(rng, finite_differences):
    X = rng.normal(size=(20, 3))
    (_, labels), (centres, _), *_ = lloyd(X, X[:4])
    slope = finite_differences(lambda moved: inertia(X, labels, moved), centres)
    assert_allclose(slope, 0, atol=1e-6)


@pytest.mark.parametrize(
    ("X", "K"),
    [
        (load_iris().data, 3),
        (load_breast_cancer().data, 6),
        (make_blobs(9000, 20, cluster_std=6, random_state=0)[0], 5),
        (np.random.default_rng(0).normal(size=(900, 2)), 300),
        (np.random.default_rng(0).normal(size=(30, 500)), 4),
    ],
    ids=["iris", "raw", "several blocks", "more than 255 clusters", "wide"],
)
def test_matches_scikit_learn_from_the_same_start(X, K):
    ours, theirs = (kind(K, init=X[:K], tol=0).fit(X) for kind in (KMeans, cluster.KMeans))
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_array_equal(ours.predict(X), ours.labels_)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-9)
    assert_allclose(ours.transform(X), theirs.transform(X), atol=1e-5)
    assert_allclose([ours.inertia_, ours.score(X + 1)], [theirs.inertia_, theirs.score(X + 1)])


def test_passes_scikit_learns_check_for_clusterers():
    check_clustering("KMeans", KMeans())


def test_plusplus_draws_in_proportion_to_squared_distance(rng):
    X = np.array([[0.0], [1.0], [3.0]])
    pairs = np.array([kmeans_plusplus(X, 2, rng).ravel() for _ in range(1500)])
    assert np.mean(pairs[pairs[:, 0] == 0, 1] == 3) == pytest.approx(9 / 10, abs=0.04)
    assert np.all(pairs[:, 0] != pairs[:, 1])


def test_restarts_keep_the_best(rng):
    X = rng.normal(size=(200, 2))
    stream = np.random.default_rng(1)
    singles = [KMeans(9, random_state=stream).fit(X).inertia_ for _ in range(6)]
    assert KMeans(9, n_init=6, random_state=1).fit(X).inertia_ == min(singles) < singles[0]


@pytest.mark.parametrize(("scale", "shift"), [(1, 1.7e9), (1e-9, 0), (1e100, 0)])
def test_a_common_unit_and_the_origin_change_nothing(rng, scale, shift):
    X = rng.normal(size=(300, 2))
    plain, moved = (KMeans(5, random_state=0).fit(table) for table in (X, X * scale + shift))
    assert_array_equal(moved.labels_, plain.labels_)
    assert_array_equal(moved.predict(X * scale + shift), moved.labels_)
    assert moved.inertia_ == pytest.approx(plain.inertia_ * scale**2, rel=1e-5, abs=0)


def test_a_huge_constant_column_changes_nothing(blobs):
    X, y = blobs
    model = KMeans(3, random_state=0).fit(np.column_stack([X, np.full(len(X), 1.7e18)]))
    assert adjusted_rand_score(y, model.labels_) == 1


def test_a_wild_value_takes_one_centre_and_does_not_end_the_search_early(rng):
    X, wild = rng.normal(size=(300, 2)), [[1e15, 0]]
    plain = KMeans(4, init=X[:4]).fit(X)
    spoilt = KMeans(5, init=np.vstack([X[:4], wild])).fit(np.vstack([X, wild]))
    assert plain.n_iter_ > 3
    assert_array_equal(spoilt.labels_, [*plain.labels_, 4])


def test_a_centre_without_rows_is_put_to_use(blobs):
    X, y = blobs
    model = KMeans(3, init=[[0, 0], [1e30, 0], [1e30, 0]]).fit(X)
    assert adjusted_rand_score(y, model.labels_) == 1


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_fewer_distinct_rows_than_clusters_warns_and_fits_exactly(init):
    X = np.repeat([[0.1, 0.7], [0.3, 1.1]], 10, axis=0)
    with pytest.warns(ConvergenceWarning, match="Only 2 of n_clusters=4"):
        model = KMeans(4, init=init, random_state=0).fit(X)
    assert model.inertia_ < 1e-30
    assert_array_equal(model.predict(X), model.labels_)


def test_the_cap_warns_and_the_labels_still_match_the_centres(rng):
    X = rng.normal(size=(300, 2))
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        model = KMeans(6, max_iter=2, random_state=0).fit(X)
    assert model.n_iter_ == 2
    assert_array_equal(model.predict(X), model.labels_)


def test_impossible_requests_name_their_cause(blobs):
    with pytest.raises(ValueError, match=r"too few rows \(n_samples=2\) for n_clusters=3"):
        KMeans(3).fit([[0], [1]])
    with pytest.raises(ValueError, match=r"init must have shape \(3, 2\)"):
        KMeans(3, init=[[0, 0], [1, 1]]).fit(blobs[0])


def test_memory_does_not_grow_as_rows_times_clusters(rng):
    X = rng.normal(size=(20_000, 2))
    tracemalloc.start()
    KMeans(500, init=X[:500], tol=1e9).fit(X).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 20_000 * 500 / 10
