import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlalgos.model_selection import train_test_split


@pytest.mark.parametrize("m", [100, 100_000])
def test_a_whole_percentage_is_exact(m):
    rows = np.arange(m)
    for percent in range(1, 100):
        size = {"test_size": percent / 100}, {"train_size": percent / 100}
        assert len(train_test_split(rows, shuffle=False, **size[0])[1]) == percent * m // 100
        assert len(train_test_split(rows, shuffle=False, **size[1])[0]) == percent * m // 100


def test_rows_stay_together_by_position_and_keep_their_container():
    frame = pd.DataFrame({"x": range(10)}, index=range(9, -1, -1))
    parts = train_test_split(frame, frame["x"], list(range(10)), np.arange(10), random_state=0)
    assert [type(part) for part in parts[::2]] == [pd.DataFrame, pd.Series, list, np.ndarray]
    assert len({tuple(np.ravel(part)) for part in parts[1::2]}) == 1
    assert sorted(parts[4] + parts[5]) == list(range(10))
    assert len(parts[5]) == 3


def test_the_seed_decides_the_rows():
    first, again, other = (train_test_split(range(50), random_state=seed) for seed in (0, 0, 1))
    assert first == again != other


@given(counts=st.lists(st.integers(1, 40), min_size=4, max_size=6), seed=st.integers(0, 99))
def test_stratified_shares_are_within_one_row(counts, seed):
    y = np.repeat(list("abcdef")[: len(counts)], counts)
    train, test = train_test_split(np.arange(len(y)), stratify=y, random_state=seed)
    assert sorted([*train, *test]) == list(range(len(y)))
    for label, count in zip("abcdef", counts, strict=False):
        assert abs(np.sum(y[test] == label) - count * len(test) / len(y)) < 1


@pytest.mark.parametrize(
    ("arrays", "options", "message"),
    [
        ([[1, 2], [1]], {}, r"\[2, 1\]"),
        ([[1]], {}, "0 for training"),
        ([[1, 2], 0.2], {}, "one or more arrays"),
        ([range(9)], {"test_size": 20}, "test_size=20"),
        ([range(9)], {"test_size": 1.0}, "test_size must be"),
        ([range(9)], {"test_size": 0.6, "train_size": 0.6}, "cannot give"),
        ([range(9)], {"stratify": [0] * 9, "shuffle": False}, "shuffle=True"),
        ([range(9)], {"stratify": [0] * 8}, "stratify has 8"),
    ],
)
def test_bad_arguments_are_named(arrays, options, message):
    with pytest.raises(ValueError, match=message):
        train_test_split(*arrays, **options)


def test_the_names_of_the_classes_do_not_decide_which_gets_the_odd_row():
    rows, y = np.arange(6), np.repeat([0, 1], 3)
    first, renamed = (
        train_test_split(rows, test_size=3, stratify=labels, random_state=0)[1].tolist()
        for labels in (y, 1 - y)
    )
    assert first == renamed


@pytest.mark.parametrize("form", [pd.DataFrame, np.asarray, lambda table: table.values.tolist()])
def test_several_columns_are_stratified_by_their_combinations(form, rng):
    sites, bands = np.repeat(["x", "y"], [20, 40]), pd.cut(np.tile([5, 5, 30, 70], 15), [0, 18, 99])
    table = pd.DataFrame({"site": sites, "band": bands, "paid": np.arange(60) % 2 == 0})
    table = table.iloc[rng.permutation(60)]
    test = train_test_split(table, stratify=form(table), test_size=0.2, random_state=0)[1]
    assert (5 * test.value_counts()).to_dict() == table.value_counts().to_dict()


@pytest.mark.parametrize(
    "labels", [pd.cut([5, 70] * 10, [0, 18, 99]), pd.PeriodIndex(["2020", "2021"] * 10, freq="Y")]
)
def test_intervals_and_periods_can_be_strata(labels):
    test = train_test_split(np.arange(20), stratify=labels, test_size=10, random_state=0)[1]
    assert np.sum(test % 2) == 5
