import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import neighbors as reference

from mlalgos.neighbors import KNeighborsClassifier, KNeighborsRegressor, build_tree
from mlalgos.neighbors.kd_tree import TreeSearch
from mlalgos.neighbors.search import prepare_search

both_searches = pytest.mark.parametrize("algorithm", ["kd_tree", "brute"])


@both_searches
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("k", [1, 4, 60])
def test_agrees_with_scikit_learn(rng, weights, k, algorithm):
    queries = rng.normal(size=(90, 3))
    X, labels, targets = queries[:60], rng.choice(list("abc"), 60), rng.normal(size=(60, 2))
    settings = {"n_neighbors": k, "weights": weights}
    ours = KNeighborsClassifier(**settings, algorithm=algorithm).fit(X, labels)
    theirs = reference.KNeighborsClassifier(**settings, algorithm="kd_tree").fit(X, labels)
    assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries))
    assert_array_equal(ours.predict(queries), theirs.predict(queries))
    assert_allclose(ours.kneighbors(n_neighbors=3), theirs.kneighbors(n_neighbors=3))
    for y in (targets, targets[:, 0]):
        ours = KNeighborsRegressor(**settings, algorithm=algorithm).fit(X, y)
        theirs = reference.KNeighborsRegressor(**settings, algorithm="kd_tree").fit(X, y)
        assert_allclose(ours.predict(queries), theirs.predict(queries))


@pytest.mark.parametrize("m", [1, 2, 33, 500])
def test_each_node_is_a_tight_box_halved_across_its_longest_side(rng, m):
    X = (rng.normal(size=(m, 3)) * [1, 2, 0]).round(1)
    tree = build_tree(X, leaf_size=4)
    parts = [tree.order[start:stop] for start, stop in zip(tree.start, tree.stop, strict=True)]
    assert sorted(parts[0]) == list(range(m))
    for node, rows in enumerate(parts):
        assert_array_equal([tree.low[node], tree.high[node]], [X[rows].min(0), X[rows].max(0)])
        if halves := parts[2 * node + 1 : 2 * node + 3]:
            (left, right), j = halves, np.ptp(X[rows], axis=0).argmax()
            assert_array_equal(np.r_[left, right], rows)
            assert len(left) == len(rows) // 2 and X[left, j].max() <= X[right, j].min()
        else:
            assert len(rows) <= 4


def test_a_leaf_must_have_room_for_a_row():
    with pytest.raises(ValueError, match="leaf_size must be"):
        build_tree(np.zeros((3, 1)), leaf_size=0)


def test_a_tree_is_chosen_for_few_columns():
    assert isinstance(prepare_search(np.zeros((1000, 4)), "auto"), TreeSearch)
    assert not isinstance(prepare_search(np.zeros((1000, 20)), "auto"), TreeSearch)


def test_the_searches_agree_over_many_batches_and_any_layout(rng):
    X = np.asfortranarray(rng.normal(size=(6000, 4)).round(1))
    X.flags.writeable = False
    tree, brute = (KNeighborsRegressor(algorithm=a).fit(X, X[:, 0]) for a in ("kd_tree", "brute"))
    assert_array_equal(tree.kneighbors(X[::2]), brute.kneighbors(X[::2]))


@both_searches
def test_a_row_is_not_its_own_neighbour_even_among_copies(algorithm):
    model = KNeighborsRegressor(1, algorithm=algorithm).fit(np.zeros((4, 1)), np.arange(4))
    assert model.kneighbors(return_distance=False).tolist() == [[1], [0], [0], [0]]


def test_exact_matches_share_the_whole_vote():
    model = KNeighborsRegressor(3, weights="distance").fit([[1], [1], [2]], [10, 20, 900])
    assert model.predict([[1]]) == 15


def test_too_many_neighbours_are_refused():
    X, y = [[0], [1], [2]], [0, 1, 1]
    with pytest.raises(ValueError, match=r"n_neighbors=5 is more .*n_samples=3"):
        KNeighborsClassifier().fit(X, y)
    model = KNeighborsClassifier(3).fit(X, y)
    with pytest.raises(ValueError, match=r"n_neighbors=3 is more .*n_samples=2"):
        model.kneighbors()
    with pytest.raises(ValueError, match="n_neighbors must be"):
        model.kneighbors(X, 0)


def test_new_parameters_wait_for_the_next_fit(rng):
    X = rng.normal(size=(20, 2))
    model = KNeighborsRegressor().fit(X, X[:, 0])
    before = model.predict(X)
    assert_array_equal(model.set_params(n_neighbors=99, weights="distance").predict(X), before)
