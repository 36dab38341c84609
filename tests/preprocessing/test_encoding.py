import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn import preprocessing as sk

from mlalgos.preprocessing import OneHotEncoder

FRAME = pd.DataFrame(
    {
        "town": ["York", "Bath", np.nan, "York"],
        "rooms": [10, 2, 2, 3],
        "floor": [0.5, np.nan, 0.5, np.nan],
        "let": [True, False, True, True],
    }
)


@pytest.mark.parametrize("drop", [None, "first", "if_binary"])
@pytest.mark.parametrize("X", [FRAME, FRAME[["rooms", "floor"]], np.array([["b"], ["a"], ["c"]])])
def test_agrees_with_scikit_learn(X, drop):
    ours, theirs = (
        kind(drop=drop, sparse_output=False).fit(X) for kind in (OneHotEncoder, sk.OneHotEncoder)
    )
    assert_array_equal(ours.transform(X), theirs.transform(X))
    assert_array_equal(ours.get_feature_names_out(), theirs.get_feature_names_out())


def test_every_kind_of_missing_value_is_one_category_and_the_word_nan_is_not():
    encoded = OneHotEncoder().fit_transform([[None], [np.nan], [pd.NA], ["nan"], [float("nan")]])
    assert encoded.argmax(axis=1).tolist() == [1, 1, 1, 0, 1]


def test_numbers_beside_text_stay_numbers_and_large_ones_stay_apart():
    encoder = OneHotEncoder().fit([["a", 2**60 + 1], ["a", 2**60], ["b", 9]])
    assert encoder.categories_[1].tolist() == [9, 2**60, 2**60 + 1]
    assert encoder.transform([["b", 9.0]]).tolist() == [[0, 1, 1, 0, 0]]


def test_a_frame_of_whole_numbers_with_gaps_keeps_them_whole_and_apart():
    frame = pd.DataFrame({"id": pd.array([2**60 + 1, None, 2**60, 7], dtype="Int64")})
    names = OneHotEncoder().fit(frame).get_feature_names_out()
    assert names.tolist() == ["id_7", f"id_{2**60}", f"id_{2**60 + 1}", "id_nan"]


def test_of_several_faults_the_earliest_is_named():
    words = [[word] for word in "abcdefgh"]
    with pytest.raises(ValueError, match=r"has 3 in row 8, .* also has 'a'"):
        OneHotEncoder().fit([*words, [3], [1], [2]])
    with pytest.raises(ValueError, match="'b' in row 1"):
        OneHotEncoder().fit(words[:1]).transform(words)


def test_an_unknown_category_is_named_or_becomes_zeros():
    new = FRAME.assign(town=["York", "Hull", "York", "York"])
    with pytest.raises(ValueError, match="'Hull' in row 1, column 'town', an unknown category"):
        OneHotEncoder().fit(FRAME).transform(new)
    assert not OneHotEncoder(handle_unknown="ignore").fit(FRAME).transform(new)[1, :3].any()


def test_a_column_of_identifiers_is_refused_before_it_fills_the_memory():
    with pytest.raises(ValueError, match=r"one-hot table.* limit"):
        OneHotEncoder().fit_transform(np.c_[:40_000])


@pytest.mark.parametrize(("seen", "new"), [(["1", "2"], [1, 2]), ([1, None], [None, "1"])])
def test_a_column_that_changes_between_text_and_numbers_is_refused(seen, new):
    encoder = OneHotEncoder(handle_unknown="ignore").fit(pd.DataFrame({"code": seen}))
    with pytest.raises(ValueError, match=r"Column 'code' had .* One is text"):
        encoder.transform(pd.DataFrame({"code": new}))
    assert encoder.transform(pd.DataFrame({"code": [np.nan]})).sum() == (None in seen)


def assert_same_table(found, expected):
    assert pd.DataFrame(found).astype(str).equals(pd.DataFrame(expected).astype(str))


@pytest.mark.filterwarnings("ignore:Found unknown categories")
@pytest.mark.parametrize("drop", [None, "first", "if_binary"])
@pytest.mark.parametrize("least", [None, 2, 0.6, 9])
@pytest.mark.parametrize("unknown", ["error", "ignore", "infrequent_if_exist"])
def test_rare_categories_and_the_way_back_are_scikit_learns(drop, least, unknown):
    options = {"drop": drop, "min_frequency": least, "handle_unknown": unknown}
    ours, theirs = (
        kind(sparse_output=False, **options).fit(FRAME)
        for kind in (OneHotEncoder, sk.OneHotEncoder)
    )
    new = FRAME if unknown == "error" else FRAME.assign(rooms=[2, 3, 77, 10])
    encoded = theirs.transform(new)
    assert_array_equal(ours.transform(new), encoded)
    assert_array_equal(ours.get_feature_names_out(), theirs.get_feature_names_out())
    if drop and least:  # scikit-learn's own way back then gives wrong categories.
        whole = theirs.set_params(drop=None).fit(FRAME)
        expected = whole.inverse_transform(whole.transform(FRAME))
        assert_same_table(ours.inverse_transform(ours.transform(FRAME)), expected)
    else:
        assert_same_table(ours.inverse_transform(encoded), theirs.inverse_transform(encoded))
    if least:
        rare = [encoder.infrequent_categories_[1].tolist() for encoder in (ours, theirs)]
        assert rare[0] == rare[1]


def test_the_way_back_keeps_the_type_and_refuses_what_no_row_encodes_to():
    encoder = OneHotEncoder().fit([[3, 1], [5, 1]])
    back = encoder.inverse_transform([[0, 1, 1]])
    assert back.tolist() == [[5, 1]] and back.dtype.kind == "i"
    with pytest.raises(ValueError, match="Row 0 of X marks no category of x0"):
        encoder.inverse_transform([[0, 0, 1]])
    with pytest.raises(ValueError, match=r"shape \(rows, 3\)"):
        encoder.inverse_transform([[0, 1]])


def test_intervals_and_periods_are_categories():
    months = pd.PeriodIndex(["2021-01", "2020-12", "2021-01", "2020-02"], freq="M")
    frame = pd.DataFrame({"age": pd.cut([70, 5, 30, 9], [0, 8, 18, 120]), "month": months})
    ours, theirs = OneHotEncoder().fit(frame), sk.OneHotEncoder(sparse_output=False).fit(frame)
    assert_array_equal(ours.transform(frame), theirs.transform(frame))
    assert_array_equal(ours.get_feature_names_out(), theirs.get_feature_names_out())
    assert ours.inverse_transform(ours.transform(frame)).tolist() == frame.values.tolist()
    frame.iloc[0] = None
    assert OneHotEncoder().fit_transform(frame)[0].tolist() == [0, 0, 0, 1] * 2
    with pytest.raises(ValueError, match="One is an interval and the other a number"):
        ours.transform(frame.assign(age=5))
