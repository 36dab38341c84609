import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn import cluster as reference

from mlalgos.cluster import DBSCAN

ALGORITHMS = ["kd_tree", "brute"]
both_searches = pytest.mark.parametrize("algorithm", ALGORITHMS)


def assert_as_scikit_learn(X, eps, min_samples):
    theirs = reference.DBSCAN(eps, min_samples=min_samples, algorithm="kd_tree").fit(X)
    for algorithm in ALGORITHMS:
        ours = DBSCAN(eps, min_samples=min_samples, algorithm=algorithm).fit(X)
        for name in ("labels_", "core_sample_indices_", "components_"):
            assert_array_equal(getattr(ours, name), getattr(theirs, name), err_msg=name)
    return ours


@given(st.integers(0, 999), st.integers(1, 200), st.integers(1, 4), st.integers(1, 8))
def test_core_points_and_labels_are_scikit_learns(seed, m, n, min_samples):
    X = np.random.default_rng(seed).normal(0, 3, size=(m, n))
    # Whole numbers repeat, and lie exactly eps apart.
    assert_as_scikit_learn(X.round() if seed % 2 else X, 1.0, min_samples)


def test_clusters_that_cross_many_boxes_and_blocks(rng):
    model = assert_as_scikit_learn(rng.uniform(0, 55, size=(5000, 2)), 1.0, 5)
    assert model.labels_.max() > 10 and model.labels_.min() == -1


def test_waves_of_many_rows(rng):
    model = assert_as_scikit_learn(rng.normal(size=(2000, 3)), 0.7, 30)
    assert model.labels_.min() == -1


CHANGES = {
    "timestamps": (lambda X: X + np.array([1.7e9, 0]), 1),
    "tiny unit": (lambda X: 1e-30 * X, 1e-30),
    "huge unit": (lambda X: 1e100 * X, 1e100),
    "wide, with constant columns": (lambda X: np.c_[X, np.full((len(X), 300), 0.1)], 1),
    "repeated columns": (lambda X: np.tile(X, 4), 2),
}


@both_searches
@pytest.mark.parametrize(("change", "eps"), CHANGES.values(), ids=CHANGES)
def test_the_same_geometry_gives_the_same_clusters(rng, change, eps, algorithm):
    X = rng.normal(0, 4, size=(200, 2))
    labels = DBSCAN(eps, algorithm=algorithm).fit_predict(change(X))
    assert_array_equal(labels, DBSCAN(1).fit_predict(X))


@both_searches
def test_a_wild_value_is_noise_and_spoils_nothing(rng, algorithm):
    X = rng.normal(0, 4, size=(200, 2))
    labels = DBSCAN(1, algorithm=algorithm).fit_predict(np.r_[[[-1e30, 0]], X])
    assert_array_equal(labels, [-1, *DBSCAN(1).fit_predict(X)])


def test_a_border_point_joins_the_first_cluster_and_links_nothing():
    X = np.c_[[0, 1, 2, 3, 6, 9, 10, 11, 12]]
    for rows in (X, X[::-1]):
        assert DBSCAN(3, min_samples=4).fit_predict(rows).tolist() == [0] * 5 + [1] * 4


@both_searches
@pytest.mark.parametrize("eps", [2, 1e300])
def test_memory_stays_small_when_most_rows_are_near_most_others(rng, eps, algorithm):
    X = rng.normal(size=(5000, 2))
    DBSCAN(algorithm=algorithm).fit(X[:200])  # Compiling takes memory too.
    tracemalloc.start()
    labels = DBSCAN(eps, algorithm=algorithm).fit_predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not labels.any()
    assert peak < len(X) ** 2 / 5  # A fifth of a byte for each pair.
