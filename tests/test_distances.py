import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from mlalgos.distances import in_blocks, squared_distances
from mlalgos.neighbors import build_tree, nearest_in_tree, within_radius
from mlalgos.neighbors.brute_force import BruteForce
from mlalgos.neighbors.kd_tree import TreeSearch

KINDS = {
    "plain": lambda X: X,
    "timestamps": lambda X: X + 1.7e9,
    "tiny unit": lambda X: X * 1e-30,
    "sentinel": lambda X: np.where(X.max() == X, -1e30, X),
    "tight clusters far apart": lambda X: 1e-3 * X + 1e8 * np.sign(X[:, :1]),
    "clusters at the limit of the estimates": lambda X: X + 1e4 * np.sign(X[:, :1]),
    "ties": np.round,
    "decimal ties": lambda X: X.round(1) + 5.1,
    "constant columns": lambda X: np.where(np.arange(X.shape[1]) % 2, X, 0.1),
    "many copies": lambda X: X[np.arange(len(X)) % 3],
    "one repeated row": np.ones_like,
}
SEARCHES = [BruteForce, TreeSearch]
tables = given(st.integers(0, 999), st.integers(1, 150), st.integers(1, 4) | st.integers(1, 30))


def by_subtraction(A, B):
    return sum(np.subtract.outer(a, b) ** 2 for a, b in zip(A.T, B.T, strict=True))


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
@tables
def test_distances_and_neighbours_are_those_of_plain_subtraction(kind, seed, m, n):
    rng = np.random.default_rng(seed)
    A = kind(rng.normal(size=(m + 10, n)))
    B, k = A[:m], int(rng.integers(1, min(m, 12) + 1))
    exact = by_subtraction(A, B)
    assert_allclose(squared_distances(A, B), exact, rtol=1e-10)
    radius = float(np.sqrt(np.sort(exact[-1])[k - 1]))  # Some pairs lie right on it.
    near = exact <= radius * radius
    wave, among = rng.permutation(m)[: rng.choice([1, 3, 40])], rng.random(m) < 0.7
    for search in SEARCHES:
        squares, rows = search(B).nearest(A, k)
        assert_array_equal(rows, exact.argsort(axis=1, kind="stable")[:, :k])
        assert_array_equal(squares, np.sort(exact)[:, :k])
        assert_array_equal(search(B).count(A, radius, enough=m), near.sum(axis=1))
        assert_array_equal(search(B).count(A, radius, enough=k) >= k, near.sum(axis=1) >= k)
        reached = np.sort(search(B).reach(wave, radius, among))
        assert_array_equal(reached, np.flatnonzero(among & near[wave].any(axis=0)))
    tree = build_tree(B, leaf_size=1 + seed % 3)
    assert_array_equal([i for _, i in sorted(nearest_in_tree(tree, A[-1], k))], rows[-1])
    assert sorted(within_radius(tree, A[-1], radius, m)) == np.flatnonzero(near[-1]).tolist()


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
@pytest.mark.parametrize("shape", [(3, 1, 2), (9000, 1, 3), (9000, 8, 3), (600, 300, 40)], ids=str)
def test_either_table_may_be_the_taller(rng, kind, shape):
    q, m, n = shape
    A = kind(rng.normal(size=(q, n)))
    exact = by_subtraction(A[:m], A)
    assert_allclose(squared_distances(A[:m], A), exact, rtol=1e-10)
    assert_allclose(squared_distances(A, A[:m]), exact.T, rtol=1e-10)


def test_the_blocks_cover_every_row_once(rng):
    A, B = rng.normal(size=(300, 2)), rng.normal(size=(1000, 2))
    places, parts = zip(*in_blocks(A, B), strict=True)
    assert len(parts) > 1
    assert_array_equal(np.r_[places], np.arange(300))
    assert_allclose(np.vstack(parts), by_subtraction(A, B))


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("kind", ["plain", "one repeated row"])
def test_the_search_never_holds_all_distances(rng, kind, search):
    X = KINDS[kind](rng.normal(size=(2500, 3)))
    search(X[:50]).nearest(X[:50], 3)  # Compiling takes memory too.
    tracemalloc.start()
    search(X).nearest(X, 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 4
