import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from mlalgos.distances import Points, squared_distances, squared_lengths

KINDS = {
    "plain": lambda X: X,
    "timestamps": lambda X: X + 1.7e9,
    "tiny unit": lambda X: X * 1e-30,
    "sentinel": lambda X: np.where(X.max() == X, -1e30, X),
    "tight clusters far apart": lambda X: 1e-3 * X + 1e8 * np.sign(X[:, :1]),
    "ties": np.round,
    "decimal ties": lambda X: X.round(1) + 5.1,
    "one repeated row": np.ones_like,
}
tables = given(st.integers(0, 999), st.integers(1, 150), st.integers(1, 30))


def by_subtraction(A, B):
    return np.array([squared_lengths(row - B) for row in A])


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
@tables
def test_distances_and_neighbours_are_those_of_plain_subtraction(kind, seed, m, n):
    rng = np.random.default_rng(seed)
    A = kind(rng.normal(size=(m + 10, n)))
    B, k = A[:m], rng.integers(1, min(m, 12) + 1)
    exact = by_subtraction(A, B)
    assert_allclose(squared_distances(A, B), exact, rtol=1e-10)
    distances, indices = Points(B).nearest(A, k)
    assert_array_equal(indices, exact.argsort(axis=1, kind="stable")[:, :k])
    assert_array_equal(distances, np.sqrt(np.sort(exact)[:, :k]))
    radius = distances[-1, -1]  # Some pairs lie right on it.
    assert_array_equal(Points(B).within(A, radius), exact <= radius**2)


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
    places, parts = zip(*Points(B).in_blocks(A), strict=True)
    assert len(parts) > 1
    assert_array_equal(np.r_[places], np.arange(300))
    assert_allclose(np.vstack(parts), by_subtraction(A, B))


@pytest.mark.parametrize("kind", ["plain", "one repeated row"])
def test_the_search_never_holds_all_distances(rng, kind):
    X = KINDS[kind](rng.normal(size=(2500, 3)))
    tracemalloc.start()
    Points(X).nearest(X, 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 4
