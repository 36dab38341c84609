"""Matching true labels with the scores or probabilities that a model gave them."""

import reprlib
from typing import Any

import numpy as np

from mlalgos._internal.validation import Array, ArrayLike, as_labels, as_numbers, check_rows


def listed(labels: Array) -> str:
    return reprlib.repr(labels.tolist())


def find_labels(y: Array, classes: Array) -> Array:
    """The place of each label of ``y`` in ``classes``, which may be in any order."""
    if len(np.unique(classes)) < len(classes):
        raise ValueError(f"labels names a class twice: {listed(classes)}.")
    if (unknown := np.setdiff1d(y, classes)).size:
        raise ValueError(f"The labels {listed(unknown)} are not among {listed(classes)}.")
    order = np.argsort(classes)
    return order[np.searchsorted(classes, y, sorter=order)]


def is_positive(y: Array, pos_label: Any) -> Array:
    """Which labels are the positive one of two classes. ``None`` means 1, against 0 or -1."""
    classes = np.unique(y)
    known = set(classes.tolist())
    if len(known) > 2:
        raise ValueError(f"This score is for two classes, but there are {listed(classes)}.")
    if pos_label is None and (known <= {0, 1} or known <= {-1, 1}):
        return y == 1
    only_negatives = len(known) == 1 and isinstance(pos_label, str) == isinstance(y[0], str)
    if pos_label is None or not (pos_label in known or only_negatives):
        raise ValueError(
            f"Say which of {listed(classes)} is the positive class: pos_label is {pos_label!r}."
        )
    return y == pos_label


def read_scores(y_true: ArrayLike, values: ArrayLike, name: str) -> tuple[Array, Array]:
    """True labels, and a score for each row, shape (m,), or for each row and class, (m, K)."""
    y, scores = as_labels(y_true, "y_true"), as_numbers(values, name)
    check_rows(scores, len(y), name, "y_true")
    if scores.ndim > 2 or scores.size == 0:
        raise ValueError(f"{name} must have shape (m,) or (m, classes), not {scores.shape}.")
    return y, scores[:, 0] if scores.shape[1:] == (1,) else scores


def read_binary(
    y_true: ArrayLike, values: ArrayLike, name: str, pos_label: Any
) -> tuple[Array, Array]:
    """Which rows are positive, and each row's score for the positive class."""
    y, scores = read_scores(y_true, values, name)
    if scores.ndim != 1:
        raise ValueError(f"{name} must be the positive class's column alone, such as p[:, 1].")
    return is_positive(y, pos_label), scores


def mark_classes(y: Array, scores: Array, labels: ArrayLike) -> Array:
    """Mark each row's true class among the columns of ``scores``: booleans of the same shape.

    A single column belongs to the second of two classes.
    """
    classes = np.unique(y) if labels is None else as_labels(labels, "labels")
    K = 2 if scores.ndim == 1 else scores.shape[1]
    if len(classes) != K:
        raise ValueError(
            f"The scores are for {K} classes, but the labels are {listed(classes)}. Give a column "
            "for each class, and if y_true lacks some of them pass labels=model.classes_."
        )
    places = find_labels(y, classes)
    return places == 1 if scores.ndim == 1 else places[:, None] == np.arange(K)


def check_probabilities(p: Array) -> None:
    """Refuse numbers outside [0, 1], and rows of a table that do not add up to 1."""
    if p.min() < 0 or p.max() > 1:
        raise ValueError(f"Probabilities lie in [0, 1], but these span [{p.min()}, {p.max()}].")
    if p.ndim == 2 and (gaps := np.abs(p.sum(axis=1) - 1)).max() > 0.02:  # They may be rounded.
        row = gaps.argmax()
        raise ValueError(f"The probabilities in row {row} add up to {p[row].sum():g}, not to 1.")
