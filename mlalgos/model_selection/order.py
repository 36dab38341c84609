"""Noticing that the rows of a table are in order, so that runs of them are not fair samples."""

import math
from typing import Any

import numpy as np

from mlalgos._internal.validation import Array, ArrayLike, column_label
from mlalgos.model_selection.folds import KFold, StratifiedKFold, deal_folds
from mlalgos.model_selection.split import count_rows, take_rows

# Shares of a column's variance that its place in the table explains.
SLIGHT, MARKED, SORTED = 0.05, 0.2, 0.8


def ranks(column: Array) -> Array:
    """Twice the rank of each entry. Ties share their mean rank, and text is alphabetical."""
    try:
        column = column.real.astype(float)
    except (TypeError, ValueError):
        column = column.astype("U40")  # One long text would make every entry as long.
    ordered = np.sort(column)
    return ordered.searchsorted(column, "left") + ordered.searchsorted(column, "right")


def drifts(table: Array, classes: Array) -> Array:
    """For each column, the share of its ranks' variance that lies between runs of rows.

    The runs are cut within each class, as the folds are. The share is 0 if chance could explain it.
    """
    m, shares = len(table), np.zeros(table.shape[1])
    values = np.column_stack([ranks(column) for column in table.T]).astype(float)
    for label in np.unique(classes):
        values[classes == label] -= values[classes == label].mean(axis=0)
    total = np.maximum((values**2).sum(axis=0), 1)
    free = m - classes.max()  # Each class after the first has used up a row on its mean.
    for runs in {5, int(np.clip(free // 4, 5, 25))} if free >= 15 else ():
        members = deal_folds(classes, runs) == np.arange(runs)[:, None]
        between = 1 / members.sum(axis=1) @ (members @ values) ** 2 / total
        # Bartlett's test, at a level that a shuffled column hardly ever passes.
        limit = runs - 1 + 2 * math.sqrt(10 * (runs - 1)) + 20
        is_real = 1 - between < math.exp(-limit / (free - (runs + 3) / 2))
        shares = np.maximum(shares, is_real * (1 - (1 - between) * (m - 1) / (m - runs)))
    return shares


def sorted_measurements(table: Array) -> Array:
    """Which columns hold fractions, unlike row numbers and dates, and never turn back."""
    if table.dtype == object:
        table = np.vectorize(lambda one: one if isinstance(one, float) else 0.0, "d")(table)
    if table.dtype.kind != "f":
        return np.zeros(table.shape[1], dtype=bool)
    turns = (table[1:] > table[:-1]).any(axis=0) & (table[1:] < table[:-1]).any(axis=0)
    return np.any((table > np.floor(table)) & ~turns, axis=0)


def find_order(X: ArrayLike, y: ArrayLike, stratified: bool) -> str | None:
    """What the rows are in order of, if that makes runs of them unlike each other.

    A sorted row number or date does no harm unless the target changes along with it.
    ``stratified`` runs have their share of every class, so the order of the classes does none.
    """
    m = count_rows(X)
    rows = np.sort(np.random.default_rng(0).choice(m, min(m, 2000), replace=False))
    classes = np.zeros(len(rows), dtype=int)
    table, targets = sample(X, rows), sample(y, rows)
    drift = 1 if targets is None else drifts(targets, classes).max()
    if targets is not None and stratified:
        classes = np.unique(targets[:, 0], return_inverse=True)[1]
    elif targets is not None and drift > MARKED:
        return "the target changes steadily or in blocks down the table"
    if table is None or not (suspects := sorted_measurements(table) | (drift > SLIGHT)).any():
        return None
    shares = drifts(table[:, suspects], classes)
    column = column_label(X, int(np.flatnonzero(suspects)[shares.argmax()]))
    return f"column {column} is sorted, or nearly so" if shares.max() > SORTED else None


def sample(values: Any, rows: Array) -> Array | None:
    """These rows as a table; ``None`` for what is no table, such as images or a sparse matrix."""
    try:
        table = np.asarray(
            take_rows(values, rows), dtype=None if hasattr(values, "shape") else object
        )
    except ValueError:
        return None
    return table.reshape(len(rows), -1) if table.ndim in (1, 2) and table.size else None


def sorted_grades(y: ArrayLike, n_splits: int) -> Array | None:
    """Each row's grade from 0, if the target has a few values that each fill one run of rows."""
    target = np.asarray(y)
    if target.ndim != 1 or target.dtype.kind not in "biufU":
        return None
    starts = np.append(True, target[1:] != target[:-1])
    if not 1 < starts.sum() <= 10 or len(np.unique(target[starts])) < starts.sum():
        return None
    grades = np.cumsum(starts) - 1
    return grades if np.bincount(grades).min() >= n_splits else None


def default_folds(
    n_splits: int, classifies: bool, X: ArrayLike, y: ArrayLike, groups: ArrayLike
) -> list[tuple[Array, Array]]:
    """Unshuffled folds, or an error if they would mislead.

    Only the user knows whether an order is an accident, or time, where shuffling would flatter.
    """
    kind = StratifiedKFold if classifies else KFold
    # Sorted ratings from 1 to 5, say, can be shared among the folds as classes are.
    strata = y if classifies else sorted_grades(y, n_splits)
    stratified = classifies or strata is not None
    folds = list((StratifiedKFold if stratified else KFold)(n_splits).split(X, strata, groups))
    if order := find_order(X, y, stratified):
        raise ValueError(
            f"The rows are in order: {order}. Folds cut from runs of rows would give a misleading "
            f"score. If the table was merely sorted, shuffle: cv={kind.__name__}({n_splits}, "
            "shuffle=True, random_state=0). If the order is time, split by time with "
            f"scikit-learn's cv=TimeSeriesSplit({n_splits}). If neighbouring rows belong together, "
            f"use its GroupKFold. To keep the runs, pass cv={kind.__name__}({n_splits})."
        )
    return folds
