"""The scores for classes, rankings and probabilities, against scikit-learn and by definition."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import calibration
from sklearn import metrics as theirs
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB

from mlalgos import metrics as ours
from mlalgos.calibration import calibration_curve
from mlalgos.exceptions import UndefinedMetricWarning
from mlalgos.metrics.scorers import SCORERS

ROWS = 60
NAMES = np.array(["cat", "dog", "hen"])


@pytest.fixture(params=[False, True], ids=["unweighted", "weighted"])
def weights(request, rng):
    return rng.integers(0, 4, ROWS) / 2 if request.param else None


def agree(name, *arguments, **options):
    found, expected = (getattr(library, name)(*arguments, **options) for library in (ours, theirs))
    pairs = zip(found, expected, strict=True) if isinstance(found, tuple) else [(found, expected)]
    for pair in pairs:
        assert_allclose(*pair, rtol=1e-12, atol=1e-15)


@pytest.mark.parametrize("labels", [NAMES, np.array([7, -1, 3]), np.array([True, False])], ids=str)
def test_scores_of_classes_are_scikit_learns(labels, weights, rng):
    y, f = rng.choice(labels, size=(2, ROWS))
    for name in ("accuracy_score", "balanced_accuracy_score", "confusion_matrix"):
        agree(name, y, f, sample_weight=weights)
    agree("confusion_matrix", y, f, labels=labels[::-1])
    for name in ("precision_score", "recall_score", "f1_score"):
        for average in ("macro", "micro", "weighted", None):
            agree(name, y, f, average=average, sample_weight=weights)


@pytest.mark.parametrize("positive", ["cat", "dog"])
def test_either_class_can_be_the_positive_one(positive, weights, rng):
    y, f = rng.choice(NAMES[:2], size=(2, ROWS))
    p = rng.integers(0, 9, ROWS) / 8
    options = {"pos_label": positive, "sample_weight": weights}
    for name in ("precision_score", "recall_score", "f1_score"):
        agree(name, y, f, **options)
    for name in ("roc_curve", "precision_recall_curve", "average_precision_score"):
        agree(name, y, p, **options)
    agree("brier_score_loss", y, p, **options)


def test_ties_and_certainty_are_scored_as_in_scikit_learn(weights, rng):
    y, p = rng.integers(0, 2, ROWS), rng.integers(0, 5, ROWS) / 4
    for name in ("roc_auc_score", "log_loss", "brier_score_loss"):
        agree(name, y, p, sample_weight=weights)
    agree("roc_curve", y, p, drop_intermediate=False, sample_weight=weights)


def test_probabilities_of_several_classes(weights, rng):
    y, p = rng.choice(NAMES, ROWS), rng.dirichlet([1, 1, 1], ROWS)
    for name in ("log_loss", "brier_score_loss", "average_precision_score"):
        agree(name, y, p, sample_weight=weights)
    for average in ("macro", "weighted", None):
        agree("roc_auc_score", y, p, multi_class="ovr", average=average, sample_weight=weights)
    assert ours.log_loss(y, p[:, ::-1], labels=NAMES[::-1]) == pytest.approx(ours.log_loss(y, p))


scores = st.lists(st.integers(-3, 3), min_size=1, max_size=12)


@given(scores, scores)
def test_the_area_under_roc_is_the_share_of_pairs_in_order(positives, negatives):
    gaps = np.subtract.outer(positives, negatives)
    y = [1] * len(positives) + [0] * len(negatives)
    area = ours.roc_auc_score(y, 1.7e9 + np.array(positives + negatives))
    assert area == pytest.approx(np.mean((gaps > 0) + (gaps == 0) / 2))


def test_the_form_of_the_labels_changes_nothing():
    y, f = ["a", "b", "b", "a"], ["a", "b", "a", "a"]
    for form in (np.array, pd.Categorical, lambda v: pd.Series(v, index=[3, 1, 2, 0])):
        assert ours.accuracy_score(form(y), f) == 0.75
        assert_array_equal(ours.confusion_matrix(form(y), f), [[2, 0], [1, 1]])
    assert ours.accuracy_score([True, False], [1.0, 1.0]) == 0.5
    assert ours.roc_auc_score([0, 1], np.uint8([0, 200])) == 1
    with pytest.warns(UserWarning, match="column-vector"):
        assert ours.accuracy_score([[0], [1]], [0, 1]) == 1


def test_zero_over_zero_warns_unless_its_value_is_chosen():
    with pytest.warns(UndefinedMetricWarning):
        assert ours.precision_score([0, 1], [0, 0]) == 0
    assert ours.precision_score([0, 1], [0, 0], zero_division=1) == 1
    assert ours.recall_score([0, 0], [0, 0], zero_division=0) == 0
    assert ours.f1_score([0, 1], [0, 0]) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ours.accuracy_score([0, 1], [0]), "2 rows, but y_pred has 1"),
        (lambda: ours.accuracy_score([], []), "empty"),
        (lambda: ours.accuracy_score([0, 1], [0.2, 0.9]), "continuous"),
        (lambda: ours.accuracy_score([0, 1], ["0", "1"]), "labels like"),
        (lambda: ours.accuracy_score([0, np.nan], [0, 1]), "NaN"),
        (lambda: ours.log_loss([0, 2], [0, 1], labels=[0, 1]), r"\[2\] are not among"),
        (lambda: ours.confusion_matrix([0, 1], [0, 1], labels=[2, 3]), "None of the labels"),
        (lambda: ours.confusion_matrix([0, 1], [0, 1], normalize=True), "normalize must be"),
        (lambda: ours.f1_score([0, 1], [0, 1], labels=["1"], average=None), "the classes are"),
        (lambda: ours.classification_report([0, 1], [0, 1], target_names=["a"]), "1 names for 2"),
        (lambda: ours.confusion_matrix([0, 1], [0, 1], labels=[0, 1, 1]), "twice"),
        (lambda: ours.confusion_matrix(range(50_000), range(50_000)), "limit"),
        (lambda: ours.f1_score([0, 1, 2], [0, 1, 2]), "3 classes, so choose average"),
        (lambda: ours.f1_score([0, 1], [0, 1], average="mean"), "average must be"),
        (lambda: ours.recall_score(["a", "b"], ["a", "b"]), "which .* is the positive class"),
        (lambda: ours.roc_curve([1, 2], [0.1, 0.2]), "which .* is the positive class"),
        (lambda: ours.roc_curve([0, 0], [0.1, 0.2]), "no positive row"),
        (lambda: ours.roc_curve([0, 1], np.eye(2)), "column alone"),
        (lambda: ours.roc_auc_score([1, 1], [0.1, 0.2]), "only the class 1"),
        (lambda: ours.roc_auc_score([0, 1], [0.1, np.nan]), "NaN"),
        (lambda: ours.log_loss([0, 1], [-2, 3]), r"lie in \[0, 1\]"),
        (lambda: ours.log_loss([0, 1], [[0.2, 0.2], [0, 1]]), "row 0 add up to 0.4"),
        (lambda: ours.log_loss([0, 1], np.eye(3)[:2]), "labels=model.classes_"),
        (lambda: ours.get_scorer("mse"), "neg_mean_squared_error"),
        (lambda: ours.get_scorer(ours.f1_score), r"function of \(model, X, y\)"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("name", SCORERS)
def test_each_named_scorer_is_scikit_learns(name, rng):
    X = rng.normal(size=(ROWS, 2))
    signal = X[:, 0] + rng.normal(size=ROWS)
    if name == "r2" or name.endswith("error"):
        cases = [(Ridge(), signal)]
    elif name.endswith(("macro", "micro", "weighted", "ovr")):
        cases = [(GaussianNB(), NAMES[np.digitize(signal, [-0.5, 0.5])])]
    else:
        cases = [(LogisticRegression(), 1 + (signal > 0)), (GaussianNB(), 1 * (signal > 0))]
    for model, y in cases:
        expected = theirs.get_scorer(name)(model.fit(X, y), X, y)
        assert ours.get_scorer(name)(model, X, y) == pytest.approx(expected, rel=1e-12)
        weights = {"sample_weight": rng.random(ROWS)}
        expected = theirs.get_scorer(name)(model, X, y, **weights)
        assert ours.get_scorer(name)(model, X, y, **weights) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("labels", [None, ["hen", "cat"], ["dog"], ["owl", "hen", "dog", "cat"]])
def test_chosen_labels_are_scored_and_reported_as_in_scikit_learn(labels, weights, rng):
    y, f = rng.choice(NAMES, size=(2, ROWS))
    options = {"labels": labels, "sample_weight": weights}
    for normalize in (None, "true", "pred", "all"):
        with warnings.catch_warnings(action="ignore"):  # scikit-learn's, about a single label.
            agree("confusion_matrix", y, f, normalize=normalize, **options)
    options["zero_division"] = 0
    for name in ("precision_score", "recall_score", "f1_score"):
        for average in ("macro", "micro", "weighted", None):
            agree(name, y, f, average=average, **options)
    names = [f"a rather long name {k}" for k in range(len(labels or NAMES))]
    for more in ({}, {"digits": 4, "target_names": names}):
        expected = theirs.classification_report(y, f, **options, **more)
        assert ours.classification_report(y, f, **options, **more) == expected
    found, expected = (
        library.classification_report(y, f, output_dict=True, **options)
        for library in (ours, theirs)
    )
    assert list(found) == list(expected)
    assert all(found[row] == pytest.approx(expected[row]) for row in expected)


@pytest.mark.parametrize("name", ours.__all__)
def test_an_unknown_argument_names_the_function_that_was_called(name):
    with pytest.raises(TypeError, match=rf"^{name}\(\)"):
        getattr(ours, name)([0, 1], [0, 1], colour="red")


@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
def test_the_calibration_curve_is_scikit_learns(strategy, rng):
    p = rng.integers(0, 11, 200) / 10
    y = rng.random(200) < p
    options = {"n_bins": 15, "strategy": strategy}
    assert_allclose(
        calibration_curve(y, p, **options), calibration.calibration_curve(y, p, **options)
    )
