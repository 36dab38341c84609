import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mlalgos._internal.validation import as_labels, as_table, as_targets, as_weights, encode_labels
from mlalgos.exceptions import DataConversionWarning

DATES = pd.to_datetime(["2020-01-01", "2021-01-01"])


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[1, 2], [3, None]], "missing value .* row 1, column 1"),
        (pd.DataFrame({"a": pd.array([1, None], "Int64")}), "missing value .* row 1, column 'a'"),
        (pd.DataFrame({"a": pd.array([True, None])}), "missing value .* row 1, column 'a'"),
        (np.ma.masked_equal([[1, -999]], -999), "masked"),
        ([[1, 2], [3, "tall"]], "'tall' in row 1, column 1"),
        ([["1.5", "2"]], "text '1.5' in row 0, column 0"),
        (pd.read_csv(io.StringIO("a,b\n1,130.0\n2,?\n")), r"'\?' in row 1, column 'b'"),
        (pd.read_csv(io.StringIO("a;b\n1;2,5\n"), sep=";"), "'2,5' in row 0, column 'b'"),
        (pd.DataFrame({"a": [1, 2], "b": pd.Categorical(["x", "y"])}), "'x' in row 0, column 'b'"),
        (pd.DataFrame({"a": [1, 2], "when": DATES}), "2020-01-01.* column 'when'"),
        (DATES.to_numpy()[:, None], "2020-01-01"),
        (np.array([[1]], "timedelta64[s]"), "timedelta"),
        ([[1j]], "Complex"),
        ([[1e200]], r"1e\+200 in row 0, column 0"),
        ([], "empty"),
        (pd.DataFrame(), "empty"),
        (np.zeros((2, 2, 2)), r"shape is \(2, 2, 2\)"),
        (5, r"shape is \(\)"),
        (None, "X is None"),
        ("table.csv", "'table.csv'"),
    ],
)
def test_what_is_not_a_table_of_numbers_is_named(X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        as_table(X)


@pytest.mark.parametrize(
    "X",
    [
        pd.DataFrame({"flag": [True, False], "size": [2.5, 3.0]}),
        pd.DataFrame({"flag": pd.Categorical([1, 0]), "size": [Decimal("2.5"), 3]}),
        ((True, 2.5), (False, 3)),
        np.ma.array([[1, 2.5], [0, 3]]),
    ],
)
def test_flags_decimals_and_coded_categories_are_numbers(X):
    assert_array_equal(as_table(X), np.array([[1, 2.5], [0, 3]]), strict=True)


def test_many_large_values_are_not_mistaken_for_infinity():
    assert as_table(np.full((100, 2), 1e150)).shape == (100, 2)


def test_targets_must_match_the_rows():
    with pytest.raises(ValueError, match="X has 3 rows, but y has 2"):
        as_targets([1, 2], 3)
    with pytest.raises(ValueError, match=r"not shape \(2, 2\)"):
        as_targets(np.eye(2), 2)
    with pytest.warns(DataConversionWarning):
        assert as_targets([[1], [2]], 2).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("weights", "message"), [([1, -1], "negative in row 1"), ([0, 0], "zero"), ([1], "has 1")]
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(ValueError, match=message):
        as_weights(weights, 2)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a", np.nan], "missing value .* row 1"),
        (pd.Series(["a", None]), "missing value .* row 1"),
        ([1.0, np.nan], "missing value .* row 1"),
        (["a", 1], "mixes text and numbers"),
    ],
)
def test_bad_labels_are_named(labels, message):
    with pytest.raises(ValueError, match=message):
        as_labels(labels)


@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical])
def test_labels_are_numbered_in_order(form):
    classes, codes = encode_labels(form(["pear", "fig", "pear"]), 3)
    assert (classes.tolist(), codes.tolist()) == (["fig", "pear"], [1, 0, 1])


def test_a_missing_date_is_no_class():
    with pytest.raises(ValueError, match=r"missing value \(NaT\) in row 1"):
        as_labels(np.array(["2020-01-01", "NaT"], dtype="datetime64[D]"))
