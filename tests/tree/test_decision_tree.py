import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import tree as sk

from mlalgos.datasets import load_heart
from mlalgos.tree import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    RankedTable,
    Rules,
    assemble,
    export_text,
    grow,
)
from mlalgos.tree.sorting import sort_rows

CRITERIA = ["gini", "entropy", "squared_error"]
seeds, criteria = st.integers(0, 10**6), st.sampled_from(CRITERIA)


def make(criterion, **options):
    kind = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    return kind(criterion=criterion, **options)


def coarse_data(seed, m=40):
    """Few distinct values, so that rows, thresholds and gains all tie."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, rng.integers(2, 12, 3), (m, 3)).astype(float)
    return X, rng.integers(0, rng.integers(2, 5), m), rng.integers(1, 4, m)


def plain_cost(criterion, y, w):
    if criterion == "squared_error":
        return w @ (y - np.average(y, weights=w)) ** 2
    p = np.array([w[y == k].sum() for k in set(y)]) / w.sum()
    return w.sum() * (1 - p @ p if criterion == "gini" else -p @ np.log2(p))


def rows_by_node(tree, X):
    rows = {0: np.arange(len(X))}
    for node in tree.splits:
        left = X[rows[node], tree.feature[node]] <= tree.threshold[node]
        rows[tree.children_left[node]] = rows[node][left]
        rows[tree.children_right[node]] = rows[node][~left]
    return rows


@given(seeds, criteria, st.integers(1, 4), st.booleans())
def test_every_split_is_as_good_as_a_brute_force_search(seed, criterion, leaf, weighted):
    X, y, w = coarse_data(seed, 30)
    w = w / 7 if weighted else np.ones(len(y))
    model = make(criterion, min_samples_leaf=leaf).fit(X, y, w)
    tree, members = model.tree_, rows_by_node(model.tree_, X)

    def cost(*sides):
        return sum(plain_cost(criterion, y[side], w[side]) for side in sides)

    for node, rows in members.items():
        assert tree.n_node_samples[node] == len(rows) >= leaf
        assert tree.impurity[node] * w[rows].sum() == pytest.approx(cost(rows), abs=1e-12)
        lefts = [column <= value for column in X[rows].T for value in set(column)]
        costs = [cost(rows[s], rows[~s]) for s in lefts if min(s.sum(), (~s).sum()) >= leaf]
        if (child := tree.children_left[node]) < 0:
            assert not costs or len(set(y[rows])) == 1
            assert set(model.apply(X[rows])) == {node}
        else:
            assert cost(members[child], members[child + 1]) == pytest.approx(min(costs), abs=1e-12)


@given(seeds, criteria)
def test_units_and_origins_change_no_prediction_even_halfway_between_rows(seed, criterion):
    X, y, w = coarse_data(seed)
    new = np.random.default_rng(seed).integers(0, 24, (200, 3)) / 2
    scale, origin = np.array([1e-9, 0.1, 1 / 3]), np.array([0, 1.7e9, -7])
    other_y = 0.37 * y + 11 if criterion == "squared_error" else np.array(list("dbca"))[y]
    moved = make(criterion).fit(X * scale + origin, other_y, w * 1e-7 / 3)
    assert_array_equal(moved.apply(new * scale + origin), make(criterion).fit(X, y, w).apply(new))


@given(seeds, criteria)
def test_a_weight_is_a_number_of_repeats(seed, criterion):
    X, y, w = coarse_data(seed)
    weighted = make(criterion).fit(X, y, w - 1)
    repeated = make(criterion).fit(X.repeat(w - 1, axis=0), y.repeat(w - 1))
    assert_array_equal(weighted.apply(X), repeated.apply(X))


@pytest.mark.parametrize(("target", "weight"), [(1e15, 1), (1e100, 1e100), (50, 1e18)])
def test_a_wild_row_does_not_spoil_the_other_nodes(rng, target, weight):
    X, y = rng.uniform(1, 2, (200, 3)), rng.normal(size=200)
    plain = DecisionTreeRegressor(max_depth=3).fit(X, y)
    wild = DecisionTreeRegressor(max_depth=4)
    wild.fit([[0, 0, 0], *X], [target, *y], [weight] + [1] * 200)
    assert_allclose(wild.predict(X), plain.predict(X), rtol=1e-12)


@pytest.mark.parametrize("start", [0, 5e-324, -1, 1 + 2**-52, 1.7e18, 9e149])
def test_adjacent_floats_are_told_apart(start):
    x = [float(start)]
    for _ in range(5):
        x.append(np.nextafter(x[-1], np.inf))
    assert DecisionTreeClassifier().fit(np.c_[x], range(6)).predict(np.c_[x]).tolist() == [
        *range(6)
    ]


def test_a_chain_deeper_than_the_recursion_limit_grows_prints_and_prunes():
    m = sys.getrecursionlimit() + 50
    X, y = np.c_[:m], np.arange(m) % 2
    model = DecisionTreeClassifier().fit(X, y)
    assert (model.get_depth(), model.get_n_leaves(), model.score(X, y)) == (m - 1, m, 1)
    assert export_text(model, max_depth=None).count("class") == m
    assert model.tree_.cut(np.arange(2 * m - 1) > 2).max_depth == 2


@pytest.mark.parametrize("criterion", CRITERIA)
def test_agrees_with_scikit_learn_where_nothing_ties(rng, criterion):
    X, w = rng.normal(size=(600, 4)).astype(np.float32), rng.uniform(0.5, 2, 600)
    y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=600)
    y = y if criterion == "squared_error" else np.digitize(y, [-1, 1])
    ours = make(criterion, min_samples_leaf=0.02, min_samples_split=30, ccp_alpha=0.004)
    ours.set_params(min_weight_fraction_leaf=0.022)
    theirs = getattr(sk, type(ours).__name__)(**ours.get_params()).fit(X, y, w)
    assert_allclose(ours.fit(X, y, w).predict(X), theirs.predict(X))
    assert_allclose(ours.feature_importances_, theirs.feature_importances_)
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())
    path, expected = (model.cost_complexity_pruning_path(X, y, w) for model in (ours, theirs))
    assert_allclose(path.ccp_alphas, expected.ccp_alphas, atol=1e-12)
    assert_allclose(path.impurities, expected.impurities)


@given(seeds, criteria)
def test_each_step_of_the_pruning_path_is_the_best_subtree(seed, criterion):
    X, y, _ = coarse_data(seed, 20)
    whole = make(criterion).fit(X, y).tree_
    for alpha, impurity in zip(*make(criterion).cost_complexity_pruning_path(X, y), strict=True):
        best = whole.costs() + alpha
        for node in whole.splits[::-1]:
            best[node] = min(best[node], best[whole.children_left[node] + np.arange(2)].sum())
        tree = make(criterion, ccp_alpha=alpha).fit(X, y).tree_
        assert tree.costs()[tree.children_left < 0].sum() == pytest.approx(impurity)
        assert impurity + alpha * tree.n_leaves == pytest.approx(best[0])
    assert tree.n_leaves == 1 or alpha == 0


def test_ties_favour_no_column(rng):
    x = rng.normal(size=(1000, 1))
    model = DecisionTreeClassifier().fit(np.tile(x, 4), rng.integers(0, 2, 1000))
    assert_allclose(model.feature_importances_, 0.25, atol=0.1)


def test_a_node_draws_more_features_until_one_splits(rng):
    X, y = np.c_[np.ones((50, 9)), np.arange(50)], rng.integers(0, 3, 50)
    assert DecisionTreeClassifier(max_features=2).fit(X, y).score(X, y) == 1
    with pytest.raises(ValueError, match="max_features is 11, but X has only 10"):
        DecisionTreeClassifier(max_features=11).fit(X, y)


def test_constant_columns_give_one_leaf():
    model = DecisionTreeClassifier(ccp_alpha=0.1).fit(np.ones((4, 2)), list("abbb"))
    assert model.predict_proba([[5, 5]]).tolist() == [[0.25, 0.75]]
    assert model.feature_importances_.tolist() == [0, 0]
    assert export_text(model) == "|--- class: b\n"


def test_class_weights_multiply_the_rows():
    X, y = np.ones((4, 1)), list("abbb")
    for class_weight, share in [("balanced", 0.5), ({"a": 9}, 0.75)]:
        model = DecisionTreeClassifier(class_weight=class_weight).fit(X, y)
        assert model.predict_proba([[1]])[0, 0] == pytest.approx(share)


def test_many_classes_need_no_table_of_rows_by_classes(rng):
    X, y = rng.normal(size=(5000, 2)), np.arange(5000) % 500
    tracemalloc.start()
    DecisionTreeClassifier(max_depth=2).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5000 * 500 * 8 / 4
    with pytest.raises(ValueError, match=r"class shares.* limit"):
        DecisionTreeClassifier().fit(np.c_[:50_000], np.arange(50_000))


@given(seeds, st.integers(1, 300), st.sampled_from([2, 3, 40, 5000, 10**6]))
def test_rows_are_sorted_whatever_their_number_and_ranks(seed, m, values):
    rng = np.random.default_rng(seed)
    ranks = rng.integers(values, size=400).astype(np.uint32)
    given_rows = rng.permutation(400)[:m].astype(np.uint32)
    rows = given_rows.copy()
    sort_rows(rows, ranks, values - 1)
    assert_array_equal(ranks[rows], np.sort(ranks[given_rows]))
    assert sorted(rows) == sorted(given_rows)


def test_a_table_with_more_values_than_16_bits_hold(rng):
    X = rng.normal(size=(70_000, 2))
    y = (X[:, 0] > 0.3) & (X[:, 1] > -1)
    model = DecisionTreeClassifier().fit(X, y)
    assert (model.get_n_leaves(), model.score(X, y)) == (3, 1)


def test_the_first_levels_are_the_tree_with_that_depth(rng):
    X, y, weights = rng.normal(size=(80, 1)), rng.integers(0, 3, 80), rng.integers(0, 3, 80)
    levels = list(grow(RankedTable(X), y, weights, Rules(), rng))
    for depth in (2, len(levels)):
        limited = DecisionTreeClassifier(max_depth=depth).fit(X, y, weights)
        assert_array_equal(assemble(levels[: depth + 1]).apply(X), limited.apply(X))


def test_rules_use_the_frames_names_and_enough_digits():
    heart = load_heart()
    frame = pd.DataFrame(heart.data, columns=heart.feature_names)
    model = DecisionTreeClassifier().fit(frame, heart.target)
    assert export_text(model, class_names=heart.target_names, max_depth=1).splitlines()[:2] == [
        "|--- cp <= 0.5",
        "|   |--- class: disease (splits further)",
    ]
    for x, threshold in [([1.7e9, 1.7e9 + 1], "1700000000.5"), ([1e-9, 2e-9], "1.5e-09")]:
        text = export_text(DecisionTreeRegressor().fit(np.c_[x], [0.001, 0.002]))
        assert text.startswith(f"|--- feature_0 <= {threshold}\n|   |--- value: 0.001\n")
    with pytest.raises(ValueError, match="feature_names has 1 names, but the tree needs 13"):
        export_text(model, feature_names=["age"])
