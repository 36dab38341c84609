"""Folds, cloning and cross-validation."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection as theirs
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import fbeta_score, get_scorer, make_scorer
from sklearn.pipeline import make_pipeline

from mlalgos.base import clone, is_classifier
from mlalgos.datasets import load_diabetes, load_iris
from mlalgos.linear_model import Ridge
from mlalgos.metrics import f1_score
from mlalgos.model_selection import KFold, StratifiedKFold, cross_val_score
from mlalgos.preprocessing import OneHotEncoder, StandardScaler
from mlalgos.tree import DecisionTreeClassifier

class_sizes = st.lists(st.integers(4, 15), min_size=1, max_size=4)


def mixed_labels(sizes):
    return np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))


def as_lists(splitter, y):
    return [(train.tolist(), test.tolist()) for train, test in splitter.split(y, y)]


@given(class_sizes, st.integers(2, 4))
def test_unshuffled_folds_are_scikit_learns(sizes, folds):
    y = mixed_labels(sizes)
    assert as_lists(KFold(folds), y) == as_lists(theirs.KFold(folds), y)
    assert as_lists(StratifiedKFold(folds), y) == as_lists(theirs.StratifiedKFold(folds), y)


@given(class_sizes, st.integers(2, 4), st.integers(0, 9))
def test_shuffled_folds_hold_each_row_out_once_and_share_each_class(sizes, folds, seed):
    y, splitter = mixed_labels(sizes), StratifiedKFold(folds, shuffle=True, random_state=seed)
    pairs = as_lists(splitter, y)
    assert sorted(row for _, test in pairs for row in test) == list(range(len(y)))
    assert all(sorted(train + test) == list(range(len(y))) for train, test in pairs)
    counts = np.array([np.bincount(y[test]) for _, test in pairs])
    assert np.ptp(counts, axis=0).max() <= 1 and np.ptp(counts.sum(axis=1)) <= 1
    assert as_lists(splitter, np.array(["z", "a", "m", "b"])[y]) == pairs


def test_the_seed_decides_the_shuffle():
    first, second = (KFold(shuffle=True, random_state=seed) for seed in (0, 1))
    assert as_lists(first, range(20)) == as_lists(first, range(20)) != as_lists(second, range(20))


def test_a_class_of_one_row_warns():
    with pytest.warns(UserWarning, match="class rare has only 1 row"):
        assert len(as_lists(StratifiedKFold(2), ["common"] * 4 + ["rare"])) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KFold(1), "at least 2"),
        (lambda: KFold(2.5), "whole number"),
        (lambda: KFold(random_state=0), "unless shuffle"),
        (lambda: as_lists(KFold(5), [0, 1]), "2 sample"),
        (lambda: as_lists(StratifiedKFold(3), [0, 0, 1, 1]), "Every class has fewer"),
        (lambda: as_lists(StratifiedKFold(2), [0.5, 1.5]), "continuous"),
        (lambda: cross_val_score(Ridge(), np.eye(6), range(5)), "same number of rows"),
        (lambda: cross_val_score(Ridge(), np.eye(6), range(6), groups=range(6)), "GroupKFold"),
        (lambda: cross_val_score(Ridge(), np.eye(6), range(6), cv=iter([])), "used up"),
        (lambda: cross_val_score(Ridge, np.eye(6), range(6)), "with its brackets"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_a_clone_has_the_parameters_and_nothing_that_was_learnt():
    pipeline = make_pipeline(StandardScaler(), Ridge(alpha=3)).fit([[0], [1]], [0, 1])
    for fresh in (clone(pipeline)[-1], clone(pipeline[-1])):
        assert fresh.alpha == 3 and not hasattr(fresh, "coef_")
    assert not is_classifier(pipeline) and is_classifier(make_pipeline(DecisionTreeClassifier()))


@pytest.mark.parametrize(
    ("model", "load", "scoring"),
    [
        (Ridge(), load_diabetes, "neg_mean_absolute_error"),
        (DecisionTreeClassifier(), load_iris, None),
        (make_pipeline(StandardScaler(), LogisticRegression()), load_iris, "neg_log_loss"),
        (Ridge(), load_diabetes, get_scorer("neg_median_absolute_error")),
        (DecisionTreeClassifier(), load_iris, get_scorer("neg_log_loss")),
        (DecisionTreeClassifier(), load_iris, make_scorer(fbeta_score, beta=2, average="micro")),
        (DecisionTreeClassifier(), load_iris, make_scorer(f1_score, labels=[2], average="macro")),
    ],
)
def test_scores_are_scikit_learns(model, load, scoring):
    X, y = load(return_X_y=True)
    groups = np.arange(len(y)) % 7
    for options in (
        {},
        {"cv": KFold(3, shuffle=True, random_state=0)},
        {"cv": list(theirs.ShuffleSplit(2, random_state=0).split(X))},
        {"cv": theirs.GroupKFold(3), "groups": groups},
    ):
        expected = theirs.cross_val_score(model, X, y, scoring=scoring, **options)
        assert_allclose(cross_val_score(model, X, y, scoring=scoring, **options), expected)
    assert not hasattr(model, "n_features_in_")


def test_a_frame_keeps_its_columns_and_is_cut_by_position():
    frame = pd.DataFrame({"colour": ["red", "blue"] * 10}, index=np.arange(20)[::-1])
    y = pd.Series(["stop", "go"] * 10, index=np.arange(100, 120))
    encoder = make_column_transformer((OneHotEncoder(), ["colour"]))
    model = make_pipeline(encoder, DecisionTreeClassifier())
    assert_array_equal(cross_val_score(model, frame, y), np.ones(5))


def test_a_failed_fold_raises_and_is_named():
    X, y = load_diabetes(return_X_y=True)
    with pytest.raises(ValueError, match=r"(?s)alpha must be.*Ridge\(alpha=-1\) failed on fold 0"):
        cross_val_score(Ridge(alpha=-1), X, y)
    with pytest.raises(ValueError, match="not a finite number"):
        cross_val_score(Ridge(), X, y, scoring=lambda model, X, y: np.nan)
