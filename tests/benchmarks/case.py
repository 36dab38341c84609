"""What a benchmark case is, and the tables that cases share. Each ``cases_*.py`` lists some."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from sklearn.metrics import accuracy_score, r2_score

from mlalgos import datasets

# Rows, columns and classes of the generated tables. "medium" is large for a slow method.
SHAPES = {
    "small": (1_000, 20, 2),
    "medium": (10_000, 20, 2),
    "large": (100_000, 20, 2),
    "wide": (200, 2_000, 2),
    "classes": (3_000, 20, 20),
}


def halves(X, y):
    """Training and held-out rows: (X, y, X_test, y_test)."""
    return tuple(np.ascontiguousarray(part) for part in (X[::2], y[::2], X[1::2], y[1::2]))


def correlated(rng, m, n):
    return rng.normal(size=(m, n)) + 0.5 * rng.normal(size=(m, 1))


@cache
def regression(size):
    """Generated, with ten columns that matter; or the diabetes table."""
    if size == "real":
        X, y = datasets.load_diabetes(return_X_y=True)
        return halves(X * np.sqrt(len(X)), y)
    m, n, _ = SHAPES[size]
    rng = np.random.default_rng(0)
    X = correlated(rng, 2 * m, n)
    return halves(X, X[:, :10] @ rng.normal(0, 5, 10) + rng.normal(0, 5, 2 * m))


def groups(size, count, apart):
    """Generated groups of rows, whose centres differ in ten columns."""
    m, n, _ = SHAPES[size]
    rng = np.random.default_rng(0)
    X, y = correlated(rng, 2 * m, n), rng.integers(count, size=2 * m)
    X[:, :10] += rng.normal(0, apart, (count, 10))[y]
    return halves(X, y)


@cache
def classification(size):
    """Generated classes that overlap; or the 8 × 8 digits, with ink from 0 to 1."""
    if size == "real":
        X, y = datasets.load_digits(return_X_y=True)
        return halves(X / 16, y)
    classes = SHAPES[size][2]
    return groups(size, classes, apart=0.7 if classes == 2 else 1.2)


@cache
def clusters(size):
    """Eight generated clusters; or the digits."""
    return classification(size) if size == "real" else groups(size, 8, apart=2)


def held_out_r2(model, X, y):
    return r2_score(y, model.predict(X))


def held_out_accuracy(model, X, y):
    return accuracy_score(y, model.predict(X))


def output_rms(model, X, y):
    return float(np.sqrt(np.mean(model.transform(X) ** 2)))


@dataclass(frozen=True)
class Case:
    #: Each makes an unfitted model.
    ours: Callable
    theirs: Callable
    #: Gives (X, y, X_test, y_test) for each of the sizes: the keys of SHAPES, or "real".
    data: Callable = regression
    sizes: tuple = ("small", "large", "wide", "real")
    #: What is timed after fit; None for a model that has nothing to apply to new rows.
    method: str | None = "predict"
    #: Scores (fitted model, X_test, y_test).
    quality: Callable = held_out_r2
    #: A rival other than scikit-learn's default for the job. It stays out of the means.
    extra: bool = False
    #: What tells it from another case of the same estimator.
    note: str = ""
    #: How many threads both libraries may use; None for as many as there are cores.
    threads: int | None = None


classifier = partial(
    Case,
    data=classification,
    sizes=("small", "large", "wide", "classes", "real"),
    quality=held_out_accuracy,
)
transformer = partial(Case, method="transform", quality=output_rms)
