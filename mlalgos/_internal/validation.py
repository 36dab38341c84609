"""Reading input: lists, arrays and data frames become float64 arrays, or a clear error.

A result may be the caller's own array, so no algorithm ever writes into one.
"""

from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from mlalgos.exceptions import DataConversionWarning, warn

Array: TypeAlias = np.ndarray[Any, Any]
ArrayLike: TypeAlias = Any  # A list, an array, or a data frame or series of any library.

NUMERIC_KINDS = "biuf"  # NumPy's letters for booleans, integers, unsigned integers and floats.
LARGEST_VALUE = 1e150  # Beyond this, sums of squares overflow.
MAX_GIGABYTES = 8


def column_names(table: ArrayLike) -> Array | None:
    """A data frame's column names; ``None`` for an array, or a frame with numbered columns."""
    names = list(getattr(table, "columns", ()))
    if any(isinstance(name, str) for name in names):
        return np.array([str(name) for name in names], dtype=object)
    return None


def column_label(table: ArrayLike, j: int) -> str:
    """Column j as a message should name it."""
    names = column_names(table)
    return str(j) if names is None else repr(names[j])


def locate(values: ArrayLike, index: tuple[int, ...]) -> str:
    """Say where an entry is, in the words of whoever made the table."""
    if len(index) != 2:
        return f" in row {index[0]}" if index else ""
    return f" in row {index[0]}, column {column_label(values, index[1])}"


def as_array(values: ArrayLike, name: str) -> Array:
    """``values`` as an array of any type, provided that it is dense and rectangular."""
    if values is None:
        raise ValueError(f"This call requires {name} to be passed, but the target {name} is None.")
    if hasattr(type(values), "toarray"):
        raise TypeError(f"{name} is sparse, and only dense data is read: pass {name}.toarray().")
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries. Drop those rows or fill them in.")
    try:
        return np.asarray(values)
    except ValueError as error:
        lengths = [len(row) if hasattr(row, "__len__") else 1 for row in values]
        odd = next((row for row, length in enumerate(lengths) if length != lengths[0]), None)
        detail = f": row 0 has {lengths[0]} values, row {odd} has {lengths[odd]}" if odd else ""
        raise ValueError(f"{name} is ragged{detail}. Its rows must all have one shape.") from error


def as_mixed(values: ArrayLike, name: str) -> Array:
    """As :func:`as_array`, but numbers beside text stay numbers, where NumPy makes them text."""
    array = as_array(values, name)
    return np.asarray(values, dtype=object) if array.dtype.kind in "US" else array


def is_missing(entry: Any) -> bool:
    """Whether an entry is ``None``, NaN, or pandas' ``NA`` or ``NaT``."""
    return entry is None or type(entry).__name__ == "NAType" or bool(np.any(entry != entry))


def refuse_entry(entries: Array, values: ArrayLike, name: str) -> None:
    """Raise an error about the entry that best shows why ``entries`` are not numbers."""
    culprits = (
        (index, entry)
        for index, entry in np.ndenumerate(entries)
        if not isinstance(entry, Number | np.bool_)
    )
    index, entry = next(culprits, ((0,) * entries.ndim, entries.flat[0]))
    if isinstance(entry, str):
        # One "?" turns a whole column of a file into text: show it rather than "130.0".
        words = (
            (at, text)
            for at, text in culprits
            if at[1:] == index[1:] and isinstance(text, str) and not looks_numeric(text)
        )
        index, entry = next(words, (index, entry)) if looks_numeric(entry) else (index, entry)
        raise ValueError(
            f"{name} has the text {str(entry)!r}{locate(values, index)}, where a number is "
            "needed. Convert that column to numbers, encode it or drop it."
        )
    if is_missing(entry):
        raise ValueError(missing_message(name, f"{entry!r}, like NaN", locate(values, index)))
    raise TypeError(
        f"{name} has {entry!r}{locate(values, index)}. Each entry of this argument must be "
        "neither a string nor a date nor any other object, but a number."
    )


def looks_numeric(text: str) -> bool:
    return text.strip().lstrip("+-").replace(".", "", 1).isdigit()


def missing_message(name: str, shown: str, where: str) -> str:
    return f"{name} has a missing value ({shown}){where}. Drop that row or fill the value in."


def check_finite(array: Array, values: ArrayLike, name: str) -> None:
    """Refuse NaN, infinity and numbers too large to square."""
    flat = array.ravel(order="K")
    if np.vdot(flat, flat) < LARGEST_VALUE**2:  # One fast pass clears almost every table.
        return
    for index in map(tuple, np.argwhere(~(np.abs(array) <= LARGEST_VALUE))[:1]):
        entry, where = array[index], locate(values, index)
        if np.isnan(entry):
            raise ValueError(missing_message(name, "NaN", where))
        shown = "infinity" if np.isinf(entry) else f"{entry:g}"
        raise ValueError(f"{name} has {shown}{where}. Values must lie within ±{LARGEST_VALUE:g}.")


def as_numbers(values: ArrayLike, name: str, *, allow_gaps: bool = False) -> Array:
    """``values`` as a finite float64 array of any shape. On request, missing values become NaN."""
    if hasattr(values, "iloc") and values.ndim == 2:
        # NumPy would box every entry of a pandas frame that mixes flags and numbers.
        numeric = all(dtype.kind in NUMERIC_KINDS for dtype in values.dtypes)
        array = values.to_numpy(dtype=float) if numeric else values.to_numpy(dtype=object)
    else:
        array = as_mixed(values, name)
    if allow_gaps and array.dtype == object:
        array = np.where(np.vectorize(is_missing, otypes=[bool])(array), np.nan, array)
    kinds = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    if any(issubclass(kind, complex | np.complexfloating) for kind in kinds):
        raise ValueError(f"Complex data not supported: {name} must hold real numbers.")
    numeric = all(issubclass(kind, Number | np.bool_) for kind in kinds)
    if array.size and (not numeric or array.dtype.kind == "m"):
        refuse_entry(array, values, name)
    array = array.astype(float, copy=False)
    check_finite(np.where(np.isnan(array), 0, array) if allow_gaps else array, values, name)
    return array


def check_table_shape(shape: tuple[int, ...], name: str) -> None:
    """Refuse anything but a table with at least one row and one column."""
    if shape[:1] == (0,):
        raise ValueError(f"{name} is empty: it has 0 rows (shape={shape}).")
    if len(shape) != 2:
        raise ValueError(
            f"{name} must be a table with a row for each example and a column for each feature, "
            f"but its shape is {shape}. Reshape your data: np.reshape({name}, (-1, 1)) is one "
            f"feature, and np.reshape({name}, (1, -1)) is one example."
        )
    if shape[1] == 0:
        raise ValueError(
            f"{name} is empty: it has 0 feature(s) (shape={shape}) "
            "while a minimum of 1 is required."
        )


def as_floats(values: ArrayLike, name: str) -> Array:
    """As :func:`as_numbers`, but float32 stays as it is, unless its squares might overflow."""
    dtypes: Any = values.dtypes if hasattr(values, "iloc") else getattr(values, "dtype", float)
    if all(dtype == np.float32 for dtype in np.ravel(dtypes)):
        array = as_array(values, name)
        flat = array.ravel(order="K")
        if np.vdot(flat, flat) < 1e30:
            return array
    return as_numbers(values, name)


def as_table(X: ArrayLike, name: str = "X", *, keep_float32: bool = False) -> Array:
    """``X`` as a finite array of shape (m, n): float64, or on request float32 if it was."""
    table = as_floats(X, name) if keep_float32 else as_numbers(X, name)
    check_table_shape(table.shape, name)
    return table


def as_table_with_gaps(X: ArrayLike) -> Array:
    """As :func:`as_table`, with NaN for each missing value: NaN, ``None`` or pandas' ``NA``."""
    table = as_numbers(X, "X", allow_gaps=True)
    check_table_shape(table.shape, "X")
    return table


def check_rows(array: Array, rows: int, name: str, other: str = "X") -> None:
    """Refuse ``array`` unless it has one entry for each of the ``rows`` rows of ``other``."""
    if array.ndim == 0 or len(array) != rows:
        found = f"has {len(array)}" if array.ndim else "is a single value"
        raise ValueError(f"{other} has {rows} rows, but {name} {found}. They must match.")


def as_vector(array: Array, name: str) -> Array:
    """``array`` with shape (m,). A single column is flattened, with a warning."""
    if array.ndim == 2 and array.shape[1] == 1:
        message = f"A column-vector {name} was passed when a 1d array was expected: flattening it."
        warn(message, DataConversionWarning)
        return array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"{name} must have one value for each row, not shape {array.shape}.")
    return array


def as_targets(y: ArrayLike, rows: int, *, several: bool = False) -> Array:
    """Regression targets of shape (m,); or (m, k), if the model can predict ``several``."""
    targets = as_numbers(y, "y")
    check_rows(targets, rows, "y")
    if several and targets.ndim == 2 and targets.size:
        return targets
    return as_vector(targets, "y")


def as_labels(y: ArrayLike, name: str = "y") -> Array:
    """Class labels of shape (m,): all numbers or all text, with none missing."""
    labels = as_vector(as_array(y, name), name)
    if labels.size == 0:
        raise ValueError(f"{name} is empty.")
    if labels.dtype.kind == "U" and isinstance(y, list | tuple):
        entries = np.asarray(y, dtype=object).ravel()  # NumPy has made a NaN among text "nan".
    else:
        entries = labels
    if entries.dtype == object and not all(isinstance(entry, str) for entry in entries):
        for row, entry in enumerate(entries):
            if is_missing(entry):
                raise ValueError(missing_message(name, f"{entry!r}, like NaN", f" in row {row}"))
            if isinstance(entry, str) != isinstance(entries[0], str):
                raise ValueError(f"{name} mixes text and numbers: {entries[0]!r} and {entry!r}.")
        labels = np.array(entries.tolist())
    if labels.dtype.kind in "mM" and (gaps := np.isnat(labels)).any():
        raise ValueError(missing_message(name, "NaT", f" in row {gaps.argmax()}"))
    if labels.dtype.kind == "f":
        check_finite(labels.astype(float, copy=False), y, name)
        if (fractions := labels[labels % 1 != 0]).size:
            raise ValueError(
                f"{name} holds continuous values such as {fractions[0]:g}, where class labels are "
                "needed. Numbers like these call for a regressor, or for a threshold."
            )
    return labels


def encode_labels(y: ArrayLike, rows: int, name: str = "y") -> tuple[Array, Array]:
    """The distinct labels in order, and each row's place among them."""
    labels = as_labels(y, name)
    check_rows(labels, rows, name)
    classes = np.unique(labels)
    return classes, np.searchsorted(classes, labels)


def as_weights(sample_weight: ArrayLike, rows: int) -> Array | None:
    """How many times each row counts, shape (m,); ``None`` if every row counts once."""
    if sample_weight is None:
        return None
    weights = as_numbers(sample_weight, "sample_weight")
    check_rows(weights, rows, "sample_weight", "The data")
    if weights.ndim != 1:
        raise ValueError(f"sample_weight must have shape ({rows},), not {weights.shape}.")
    if weights.min() < 0:
        raise ValueError(f"sample_weight is negative in row {weights.argmin()}.")
    if not weights.any():
        raise ValueError("sample_weight is zero for every row, so there is nothing to use.")
    return weights


def row_weights(sample_weight: ArrayLike, rows: int) -> Array:
    """As :func:`as_weights`, with a 1 for each row in place of ``None``."""
    weights = as_weights(sample_weight, rows)
    return np.ones(rows) if weights is None else weights


def weigh_classes(
    class_weight: dict | str | None, classes: Array, codes: Array, weights: Array | None
) -> Array | None:
    """Multiply each row's weight by that of its class, ``classes[code]``.

    ``class_weight`` maps labels to weights; "balanced" gives every class the same total.
    """
    if class_weight is None:
        return weights
    if isinstance(class_weight, dict):
        labels = classes.tolist()
        # A fold may lack a class, so a spare key is a slip only if some label has no weight.
        if (spare := class_weight.keys() - labels) and labels - class_weight.keys():
            raise ValueError(f"class_weight names {list(spare)}, but the classes are {labels}.")
        factors = as_numbers([class_weight.get(label, 1) for label in labels], "class_weight")
        if factors.min() < 0:
            raise ValueError(f"class_weight is negative for {labels[factors.argmin()]!r}.")
    else:
        totals = np.bincount(codes, weights)
        factors = totals[totals > 0].mean() / np.where(totals > 0, totals, 1)
    weights = factors[codes] if weights is None else factors[codes] * weights
    if not weights.any():
        raise ValueError("class_weight leaves every row with zero weight.")
    return weights


def check_same_columns(expected: Array | None, found: Array | None) -> None:
    """Refuse a frame whose named columns are not those that a model was fitted on."""
    if expected is None or found is None or np.array_equal(expected, found):
        return
    differences = {
        "missing": [name for name in expected if name not in found],
        "not seen in fit": [name for name in found if name not in expected],
    }
    causes = [f"{cause}: {names}" for cause, names in differences.items() if names]
    cause = "; ".join(causes) or f"they must be in the order {list(expected)}"
    raise ValueError(f"The columns of X differ from those given to fit ({cause}).")


def check_size(rows: int, columns: int, what: str) -> None:
    """Refuse, before any work, to make a table that would exhaust an ordinary computer."""
    if (gigabytes := 8 * rows * columns / 1e9) > MAX_GIGABYTES:
        raise ValueError(
            f"{what} would have {rows:,} rows and {columns:,} columns, which is "
            f"{gigabytes:,.1f} GB. The limit is {MAX_GIGABYTES} GB."
        )
