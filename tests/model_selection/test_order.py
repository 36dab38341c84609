"""Default folds on rows that are in order give the honest score, or say what to do."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import model_selection as theirs
from sklearn.datasets import make_circles

from mlalgos import datasets
from mlalgos.cluster import KMeans
from mlalgos.linear_model import LogisticRegression, Ridge
from mlalgos.model_selection import (
    GridSearchCV,
    KFold,
    StratifiedKFold,
    cross_val_score,
    learning_curve,
    validation_curve,
)
from mlalgos.model_selection.order import find_order
from mlalgos.naive_bayes import GaussianNB
from mlalgos.neighbors import KNeighborsRegressor

RNG = np.random.default_rng(0)
X = RNG.normal(size=(300, 3))
y = X @ [1, 0.5, 0.2]
IRIS = datasets.load_iris(return_X_y=True)
SHUFFLED = KFold(shuffle=True, random_state=0)
REMEDIES = r"rows are in order.*shuffle=True.*TimeSeriesSplit"


def sorted_by(key, X=X, y=y):
    order = np.argsort(key, kind="stable")
    return X[order], y[order]


SHOPS = np.arange(300) // 15
CIRCLES = make_circles(200, noise=0.05, random_state=0)
ORDERED = {
    "target": (Ridge(), *sorted_by(y)),
    "falling": (Ridge(), *sorted_by(-y)),
    "lists": (Ridge(), *(part.tolist() for part in sorted_by(X[:, 2]))),
    "nearly": (Ridge(), *sorted_by(y + RNG.normal(size=300))),
    "wild target": (Ridge(), *sorted_by(y, X, np.exp(20 * y))),
    "second target": (Ridge(), *sorted_by(y, X, np.c_[RNG.normal(size=300), y])),
    "few rows": (Ridge(), *sorted_by(y[:20], X[:20], y[:20])),
    "feature": (Ridge(), *sorted_by(X[:, 1])),
    "whole feature": (Ridge(), *sorted_by(X[:, 1], (10 * X).round(), y)),
    "interaction": (Ridge(), *sorted_by(X[:, 0], X, X[:, 0] * X[:, 1])),
    "shop": (Ridge(), np.eye(20)[SHOPS], y + 2 * RNG.normal(size=20)[SHOPS]),
    "random walk": (Ridge(), X, y.cumsum()),
    "classes by a feature": (GaussianNB(), *sorted_by(CIRCLES[0][:, 0], *CIRCLES)),
    "no target": (KMeans(3), IRIS[0], None),
}


@pytest.mark.parametrize("name", ORDERED)
def test_an_order_that_would_mislead_is_named_with_both_remedies(name):
    with pytest.raises(ValueError, match=REMEDIES):
        cross_val_score(*ORDERED[name])


def test_the_search_and_the_curves_refuse_too():
    for call in (
        GridSearchCV(Ridge(), {"alpha": [1]}, cv=3).fit,
        lambda X, y: learning_curve(Ridge(), X, y),
        lambda X, y: validation_curve(Ridge(), X, y, param_name="alpha", param_range=[1]),
    ):
        with pytest.raises(ValueError, match=REMEDIES):
            call(*sorted_by(y))


def test_a_frames_sorted_column_is_named():
    frame = pd.DataFrame({"town": ["a", None] * 150, "area": X[:, 2], "y": y}).sort_values("area")
    with pytest.raises(ValueError, match="column 'area' is sorted"):
        cross_val_score(Ridge(), frame[["town", "area"]], frame["y"])


@pytest.mark.parametrize("cv", [KFold(), SHUFFLED, theirs.TimeSeriesSplit(3)], ids=repr)
def test_a_splitter_is_obeyed(cv):
    table = sorted_by(y)
    expected = theirs.cross_val_score(Ridge(), *table, cv=cv)
    assert_allclose(cross_val_score(Ridge(), *table, cv=cv), expected)


@pytest.mark.parametrize("name", ["iris", "wine", "spam", "digits", "breast_cancer", "heart"])
def test_tables_of_classes_keep_scikit_learns_folds(name):
    table = getattr(datasets, f"load_{name}")(return_X_y=True)
    expected = theirs.cross_val_score(GaussianNB(), *table)
    assert_allclose(cross_val_score(GaussianNB(), *table), expected)


def test_a_row_number_or_a_date_is_no_reason_to_refuse():
    frame = pd.DataFrame({"id": range(300), "day": pd.date_range("2020", periods=300), "x": y})
    assert find_order(frame, y, stratified=False) is None


@pytest.mark.parametrize("m", [5, 16, 30, 100, 3000])
def test_chance_is_not_taken_for_order(m, rng):
    for _ in range(40):
        table = np.c_[rng.normal(size=m), rng.lognormal(0, 5, m), rng.integers(3, size=m)]
        assert find_order(table, table, stratified=False) is None


def test_a_target_sorted_into_grades_gets_its_honest_score():
    grades, model = y.round().clip(-2, 2), KNeighborsRegressor()
    honest = cross_val_score(model, X, grades).mean()
    assert abs(cross_val_score(model, *sorted_by(grades, X, grades)).mean() - honest) < 0.03


@pytest.mark.parametrize("cv", [5, StratifiedKFold(shuffle=True, random_state=0), SHUFFLED])
def test_a_learning_curve_on_sorted_classes_is_honest_and_repeatable(cv):
    first, again = (learning_curve(LogisticRegression(), *IRIS, cv=cv)[2] for _ in range(2))
    assert first.mean(axis=1).min() > 0.8 and np.array_equal(first, again)


def test_a_learning_curve_with_shuffled_folds_does_not_train_on_the_lowest_targets():
    assert learning_curve(KNeighborsRegressor(), *sorted_by(y), cv=SHUFFLED)[2].min() > 0.4


def test_a_learning_curve_split_by_time_takes_the_earliest_rows():
    options = {"cv": theirs.TimeSeriesSplit(3), "train_sizes": [20, 60]}
    expected = theirs.learning_curve(Ridge(), X, y.cumsum(), **options)[2]
    assert_allclose(learning_curve(Ridge(), X, y.cumsum(), **options)[2], expected)
