"""Grid search, and the validation and learning curves."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection as theirs
from sklearn.base import is_classifier
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from mlalgos.datasets import load_diabetes, load_iris
from mlalgos.exceptions import FitFailedWarning, NotFittedError
from mlalgos.linear_model import Lasso, Ridge
from mlalgos.model_selection import (
    GridSearchCV,
    KFold,
    cross_val_score,
    learning_curve,
    validation_curve,
)
from mlalgos.preprocessing import StandardScaler
from mlalgos.tree import DecisionTreeClassifier

DIABETES, IRIS = load_diabetes(return_X_y=True), load_iris(return_X_y=True)


def pipeline():
    return Pipeline([("scale", StandardScaler()), ("model", Ridge())])


@pytest.mark.parametrize(
    ("model", "grid", "data", "scoring"),
    [
        (Ridge(), {"fit_intercept": [True, False], "alpha": np.logspace(-2, 1, 3)}, DIABETES, "r2"),
        (DecisionTreeClassifier(), {"max_depth": [1, 20, 2, None]}, IRIS, None),  # With a tie.
        (
            pipeline(),
            [{"model": [Lasso()], "model__alpha": [0.1, 9]}, {"scale": ["passthrough"]}],
            DIABETES,
            "neg_mean_squared_error",
        ),
        (GaussianMixture(random_state=0), {"n_components": range(1, 3)}, (IRIS[0], None), None),
    ],
)
def test_the_search_is_scikit_learns(model, grid, data, scoring):
    before = repr((model, grid))
    found, expected = (
        kind(model, grid, scoring=scoring, cv=KFold(3) if data[1] is None else 3).fit(*data)
        for kind in (GridSearchCV, theirs.GridSearchCV)
    )
    assert found.cv_results_["params"] == expected.cv_results_["params"]
    assert (found.best_index_, found.best_params_) == (expected.best_index_, expected.best_params_)
    table = pd.DataFrame(found.cv_results_)
    columns = table.filter(like="test_score")
    assert columns.shape[1] == 6
    for name in columns:
        assert_allclose(table[name], expected.cv_results_[name], rtol=1e-9)
    assert_allclose(found.predict(data[0]), expected.predict(data[0]))
    assert found.score(*data) == pytest.approx(expected.score(*data))
    assert repr((model, grid)) == before


def test_every_combination_gets_the_same_folds_even_without_a_seed():
    search = GridSearchCV(Ridge(), {"alpha": [1, 1]}, cv=KFold(shuffle=True)).fit(*DIABETES)
    assert search.cv_results_["rank_test_score"].tolist() == [1, 1]


@pytest.mark.parametrize("scoring", [None, "neg_log_loss"])
def test_nested_validation_is_scikit_learns(scoring):
    found, expected = (
        kind(DecisionTreeClassifier(), {"max_depth": [1, 2]}, cv=2)
        for kind in (GridSearchCV, theirs.GridSearchCV)
    )
    scores = theirs.cross_val_score(expected, *IRIS, cv=3, scoring=scoring)
    assert_allclose(cross_val_score(found, *IRIS, cv=3, scoring=scoring), scores)
    assert_allclose(theirs.cross_val_score(found, *IRIS, cv=3, scoring=scoring), scores)


def test_a_search_offers_what_its_model_offers():
    search = GridSearchCV(DecisionTreeClassifier().fit(*IRIS), {"max_depth": [2]})
    assert is_classifier(search) and not hasattr(search, "decision_function")
    for call in (search.predict, search.predict_proba, search.score):
        with pytest.raises(NotFittedError):
            call(IRIS[0])
    frame = pd.DataFrame(IRIS[0], columns=list("abcd"))
    search = pickle.loads(pickle.dumps(search.fit(frame, np.array(list("xyz"))[IRIS[1]])))
    assert search.classes_.tolist() == list("xyz") and search.feature_names_in_[0] == "a"
    assert search.predict_proba(frame).shape == (150, 3)


def test_a_method_that_was_put_aside_follows_each_new_fit():
    search = GridSearchCV(Ridge(), {"alpha": [1]})
    predict, (X, y) = search.predict, DIABETES
    for target in (y, -y):
        search.fit(X, target)
        assert_allclose(predict(X), Ridge().fit(X, target).predict(X))


class Fussy(Ridge):
    """With a penalty below 1, it fails unless it is shown the first patient."""

    def fit(self, X, y):
        if self.alpha < 1 and not np.array_equal(X[0], DIABETES[0][0]):
            raise ArithmeticError("Too weak.")
        return super().fit(X, y)


def test_a_combination_that_fails_on_one_fold_is_reported_and_cannot_win():
    grid = {"alpha": [0.1, 1, 10]}
    assert GridSearchCV(Ridge(), grid).fit(*DIABETES).best_params_ == {"alpha": 0.1}
    with pytest.warns(FitFailedWarning, match=r"1 of 15 fits.*Too weak.*alpha=0.1\).*fold 0"):
        search = GridSearchCV(Fussy(), grid).fit(*DIABETES)
    results = search.cv_results_
    assert search.best_params_ == {"alpha": 1} and results["rank_test_score"].tolist() == [3, 1, 2]
    assert np.isnan(results["mean_test_score"][0]) and results["error"][1:] == ["", ""]
    assert results["error"][0].startswith("ArithmeticError")
    with pytest.warns(FitFailedWarning), pytest.raises(ValueError, match="Every combination"):
        search.set_params(param_grid={"alpha": [0.1]}).fit(*DIABETES)
    assert search.cv_results_ is results


def test_an_interrupt_is_not_taken_for_a_failed_fit():
    def interrupted(model, X, y):
        raise KeyboardInterrupt

    search = GridSearchCV(Ridge(), {"alpha": [1]}, scoring=interrupted)
    with pytest.raises(KeyboardInterrupt):
        search.fit(*DIABETES)
    assert not hasattr(search, "best_params_")


@pytest.mark.parametrize(
    ("grid", "options", "message"),
    [
        ({"alhpa": [1]}, {}, "no parameter .*alhpa"),
        ({"alpha": 1}, {}, r"in a list, such as \[1\]"),
        ({"alpha": []}, {}, "no value of alpha"),
        ([], {}, "list of dicts"),
        ([1, 2], {}, "list of dicts"),
        ({"alpha": [-1]}, {}, "alpha must be"),
        ({}, {"cv": "five"}, "cv must be"),
        ({}, {"scoring": "mse"}, "scoring must be"),
        ({}, {"executor": 4}, "executor must be"),
    ],
)
def test_bad_settings_are_named(grid, options, message):
    with pytest.raises(ValueError, match=message):
        GridSearchCV(Ridge(), grid, **options).fit(*DIABETES)


def test_progress_counts_the_fits(capsys):
    search = GridSearchCV(Ridge(), {"alpha": [1, 2]}).fit(*DIABETES)
    assert capsys.readouterr().out == ""
    search.set_params(verbose=1).fit(*DIABETES)
    lines = capsys.readouterr().out.split("\r")
    assert lines[1].startswith("1 of 10 fits") and lines[-1].startswith("10 of 10 fits")


@pytest.mark.filterwarnings("always::mlalgos.exceptions.DataConversionWarning")
@parametrize_with_checks(
    [GridSearchCV(Ridge(), {"alpha": [0.1, 1]}, cv=2)],
    expected_failed_checks=lambda search: {
        "check_estimators_unfitted": "It wants scikit-learn's own exception class."
    },
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_the_validation_curve_is_scikit_learns():
    options = {"param_name": "model__alpha", "param_range": [0.1, 10, 1000], "cv": 4}
    expected = theirs.validation_curve(pipeline(), *DIABETES, **options)
    assert_allclose(validation_curve(pipeline(), *DIABETES, **options), expected)


@pytest.mark.parametrize("options", [{}, {"train_sizes": [200, 30]}, {"train_sizes": [0.29, 1.0]}])
def test_the_learning_curve_is_scikit_learns(options):
    sizes, *scores = learning_curve(pipeline(), *DIABETES, **options)
    their_sizes, *their_scores = theirs.learning_curve(pipeline(), *DIABETES, **options)
    assert_array_equal(sizes, their_sizes)
    assert_allclose(scores, their_scores)


def test_a_learning_curve_told_to_take_the_first_rows_says_to_shuffle():
    options = {"train_sizes": [30, 120], "random_state": 0}
    with pytest.warns(FitFailedWarning), pytest.warns(UserWarning, match="pass shuffle=True"):
        held_out = learning_curve(
            LogisticRegression(max_iter=500), *IRIS, shuffle=False, **options
        )[2]
    assert np.isnan(held_out[0]).all() and np.isfinite(held_out[1]).all()
    assert learning_curve(DecisionTreeClassifier(), *IRIS, shuffle=True, **options)[2].min() > 0.7


@pytest.mark.parametrize("sizes", [[0], [1.5], [400], []])
def test_impossible_training_sizes_are_refused(sizes):
    with pytest.raises(ValueError, match="train_sizes"):
        learning_curve(Ridge(), *DIABETES, train_sizes=sizes)


def test_the_settings_of_a_searchs_model_are_read_and_set_as_in_scikit_learn():
    found, expected = (
        kind(pipeline(), {}).set_params(estimator__model__alpha=7, cv=3)
        for kind in (GridSearchCV, theirs.GridSearchCV)
    )
    names = [{name for name in search.get_params() if "__" in name} for search in (found, expected)]
    assert names[0] == names[1] and found.get_params()["estimator__model__alpha"] == 7
    assert not any("__" in name for name in found.get_params(deep=False))
    assert found.set_params(estimator__alpha=2, estimator=Lasso()).estimator.alpha == 2
    for slip in ("estimator__alhpa", "estimator__", "cv__n_splits", "model__alpha"):
        with pytest.raises(ValueError, match="has no parameter"):
            found.set_params(cv=9, **{slip: 1})
    assert found.cv == 3
    grid = {"estimator__fit_intercept": [False, True]}
    for kind in (GridSearchCV, theirs.GridSearchCV):
        outer = kind(GridSearchCV(Ridge(), {"alpha": [1]}, cv=2), grid, cv=2).fit(*DIABETES)
        assert outer.best_params_ == {"estimator__fit_intercept": True}


def test_a_wrong_call_names_the_method():
    with pytest.raises(TypeError, match=r"^predict\(\) missing"):
        GridSearchCV(Ridge(), {}).predict()


def test_rounding_does_not_break_a_tie():
    scores = iter([0.3, 0.2, 0.1, 0.1, 0.2, 0.3])  # As floats, the last three add up to more.
    search = GridSearchCV(Ridge(), {"alpha": [1, 2]}, scoring=lambda *_: next(scores), cv=3)
    assert search.fit(*DIABETES).cv_results_["rank_test_score"].tolist() == [1, 1]


def test_a_learning_curve_reports_only_sizes_that_every_fold_has():
    folds = [(np.arange(rows), np.arange(300, 400)) for rows in (200, 40)]
    sizes, _, _ = learning_curve(Ridge(), *DIABETES, cv=folds, train_sizes=[0.5, 1.0])
    assert sizes.tolist() == [20, 40]


def test_a_share_of_the_rows_is_not_lost_to_rounding():
    folds = [(np.arange(100), np.arange(300, 400))]  # As floats, 0.29 × 100 is just below 29.
    assert learning_curve(Ridge(), *DIABETES, cv=folds, train_sizes=[0.29])[0].tolist() == [29]
