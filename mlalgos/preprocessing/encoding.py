"""Turning categories into columns of numbers."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY
from numbers import Real
from typing import Annotated, Any, Literal, Self

import numpy as np

from mlalgos._internal.parameters import Rule
from mlalgos._internal.validation import (
    Array,
    ArrayLike,
    as_mixed,
    check_size,
    check_table_shape,
    column_label,
    is_missing,
    locate,
)
from mlalgos.base import Transformer, all_or_nothing

Dense = Annotated[bool, Rule("False, as the output is always dense", lambda value: value is False)]


def as_entries(X: ArrayLike) -> Array:
    """``X`` as a table in which text stays text, and whole numbers stay whole."""
    types = set(X.dtypes) if hasattr(X, "iloc") and X.ndim == 2 else set()
    # pandas would turn whole numbers into floats if they had floats or gaps beside them.
    plain = len(types) < 2 and all(isinstance(kind, np.dtype) for kind in types)
    table = as_mixed(X, "X") if plain else X.astype(object).to_numpy()
    if table.dtype.kind == "c":
        raise ValueError("Complex data not supported: X must hold text or real numbers.")
    if table.dtype.kind in "mM":
        raise TypeError("X holds dates or durations. Turn them into text or numbers first.")
    check_table_shape(table.shape, "X")
    return table


def distinct(column: Array) -> list[Any]:
    """The different entries of a column."""
    if column.dtype != object:
        return np.unique(column).tolist()
    try:
        return list(set(column.flat))
    except TypeError as error:
        raise TypeError(f"Each argument must be a string or a number: {error}.") from error


def places(column: Array, entries: list[Any]) -> Array:
    """Each row's place among the column's :func:`distinct` ``entries``."""
    if column.dtype != object:
        return np.array(entries, dtype=column.dtype).searchsorted(column)
    place = {entry: place for place, entry in enumerate(entries)}
    return np.fromiter(map(place.__getitem__, column.tolist()), np.intp, len(column))


def first_fault(entries: Iterable[Any]) -> tuple[int, str] | None:
    """The place of the first entry that cannot be a category, and the reason."""
    first = None
    for place, entry in enumerate(entries):
        if not isinstance(entry, str) and is_missing(entry):
            continue
        first = entry if first is None else first
        if not isinstance(entry, str | Real | np.bool_) or entry in (math.inf, -math.inf):
            return place, "a category is text or a finite number"
        if isinstance(entry, str) != isinstance(first, str):
            return place, f"that column also has {first!r}, and may not mix text and numbers"
    return None


def as_categories(entries: list[Any], table: Array, j: int, X: ArrayLike) -> list[Any]:
    """Check the :func:`distinct` ``entries`` of column j, and put ``None`` for each missing one."""
    if first_fault(entries) and (fault := first_fault(column := table[:, j].tolist())):
        row, reason = fault
        shown = "infinity" if column[row] in (math.inf, -math.inf) else repr(column[row])
        raise ValueError(f"X has {shown}{locate(X, (row, j))}: {reason}.")
    return [entry if isinstance(entry, str) or not is_missing(entry) else None for entry in entries]


def check_same_kind(seen: Iterable[Any], found: Iterable[Any], column: str) -> None:
    """Refuse numbers for text, or text for numbers: every row would pass for an unknown one."""
    old, new = (next((one for one in both if one is not None), None) for both in (seen, found))
    if old is not None and new is not None and isinstance(old, str) != isinstance(new, str):
        raise ValueError(
            f"Column {column} had entries like {old!r} in fit, but now has {new!r}. One is text "
            "and the other a number: read both tables in the same way."
        )


class OneHotEncoder(Transformer):
    """Replace each column by one column of 0s and 1s for each of its categories.

    A column holds text or numbers. Being missing (``None``, NaN or pandas' ``NA``) is a category
    like any other: it comes last, and is named ``nan``.

    Parameters
    ----------
    drop : "first", "if_binary" or None
        Leave out the first category of every column, or of those that have only two.
    handle_unknown : "error" or "ignore"
        Whether a category that ``fit`` did not see is refused, or becomes all 0s. A column that
        changes from text to numbers, or back, is always refused.
    sparse_output : False
        Accepted so that one call suits scikit-learn's encoder too.

    Attributes
    ----------
    categories_ : list of arrays
        The sorted categories of each column, including any that is dropped.

    Examples
    --------
    >>> encoder = OneHotEncoder().fit([["red"], ["blue"], [None]])
    >>> encoder.get_feature_names_out(["colour"]).tolist()
    ['colour_blue', 'colour_red', 'colour_nan']
    >>> encoder.transform([["red"], [np.nan]])
    array([[0., 1., 0.],
           [0., 0., 1.]])
    """

    _: KW_ONLY
    drop: Literal["first", "if_binary"] | None = None
    handle_unknown: Literal["error", "ignore"] = "error"
    sparse_output: Dense = False

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike = None) -> Self:
        """Find the categories in each column of ``X``, shape (m, n)."""
        table = self._start_fit(X, as_entries)
        self.categories_, self._outputs, self._width = [], [], 0
        self._refuses_unknown = self.handle_unknown == "error"
        for j in range(table.shape[1]):
            found = set(as_categories(distinct(table[:, j]), table, j, X))
            ordered = sorted(found - {None}) + [None] * (None in found)
            shown = [np.nan if category is None else category for category in ordered]
            self.categories_.append(np.array(shown, dtype=table.dtype))
            dropped = int(self.drop == "first" or (self.drop == "if_binary" and len(found) == 2))
            # Each category's column in the output; -1 if it has none.
            columns = [-1] * dropped + list(range(self._width, self._width + len(found) - dropped))
            self._outputs.append(dict(zip(ordered, columns, strict=True)))
            self._width += len(found) - dropped
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Encode ``X``. The result has a column for each category that is not dropped."""
        table = self._read(X, as_entries)
        check_size(len(table), self._width, "The one-hot table")
        encoded = np.zeros((len(table), self._width))
        for j, outputs in enumerate(self._outputs):
            entries = distinct(table[:, j])
            found, which = as_categories(entries, table, j, X), places(table[:, j], entries)
            unknown = [place for place, entry in enumerate(found) if entry not in outputs]
            if unknown:
                check_same_kind(outputs, found, column_label(X, j))
            if unknown and self._refuses_unknown:
                row = int(np.isin(which, unknown).argmax())
                entry = found[which[row]]
                raise ValueError(
                    f"X has {'a missing value' if entry is None else repr(entry)}"
                    f"{locate(X, (row, j))}, an unknown category: fit did not see it. To encode "
                    'such entries as all 0s, fit with handle_unknown="ignore".'
                )
            columns = np.array([outputs.get(entry, -1) for entry in found])[which]
            rows = np.flatnonzero(columns >= 0)
            encoded[rows, columns[rows]] = 1
        return encoded

    def get_feature_names_out(self, input_features: ArrayLike = None) -> Array:
        """The name of each output column: the input column's, then the category."""
        names = [
            f"{name}_{'nan' if category is None else category}"
            for name, outputs in zip(self._input_names(input_features), self._outputs, strict=True)
            for category, column in outputs.items()
            if column >= 0
        ]
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.allow_nan = True
        return tags
