"""What every estimator promises. New estimators are found by themselves."""

import pickle

import numpy as np
import pandas as pd
import pytest
from catalogue import ESTIMATORS, make, method_for_new_rows, output
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import parametrize_with_checks

from mlalgos.base import Estimator
from mlalgos.exceptions import NotFittedError

EXPECTED_FAILURES = {"check_estimators_unfitted": "It wants scikit-learn's own exception class."}
COLUMNS = ["age", "height", "income"]


@pytest.fixture(params=ESTIMATORS, ids=lambda kind: kind.__name__)
def model(request):
    return make(request.param)


@pytest.fixture
def X(rng):
    return rng.integers(0, 100, size=(40, 3)).astype(float)


@pytest.fixture
def y(X, rng, model):
    signal = X @ [1, -2, 0.5] + rng.normal(0, 20, len(X))
    return (signal > np.median(signal)).astype(int) if is_classifier(model) else signal


@pytest.fixture
def takes_new_rows(model):
    if not method_for_new_rows(model):
        pytest.skip("It only describes the rows that it was fitted on.")


def expected_failures(model):
    failures = dict(EXPECTED_FAILURES) if hasattr(model, "predict") else {}
    if getattr(model, "bootstrap", False):  # scikit-learn exempts its own forests too.
        failures["check_sample_weight_equivalence_on_dense_data"] = "Repeats change the draws."
    return failures


def test_the_search_finds_the_estimators():
    assert {"Lasso", "StandardScaler"} <= {kind.__name__ for kind in ESTIMATORS}


@pytest.mark.filterwarnings("always::mlalgos.exceptions.DataConversionWarning")
@parametrize_with_checks(
    [make(kind) for kind in ESTIMATORS],
    expected_failed_checks=expected_failures,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.usefixtures("takes_new_rows")
def test_works_in_a_pipeline_a_column_transformer_and_a_grid_search(model, X, y):
    frame = pd.DataFrame(X, columns=COLUMNS)
    if hasattr(model, "predict"):
        pipeline = make_pipeline(ColumnTransformer([("kept", "passthrough", COLUMNS)]), model)
        expected = output(clone(model).fit(X, y), X)
    else:
        pipeline = make_pipeline(ColumnTransformer([("ours", model, COLUMNS)]), Ridge())
        table = clone(model).fit_transform(X)
        expected = Ridge().fit(table, y).predict(table)
    nested = tuple(f"__{name}" for name in model.get_params())
    grid = {path: [value] for path, value in pipeline.get_params().items() if path.endswith(nested)}
    assert len(grid) >= len(nested)
    scoring = None if hasattr(pipeline, "score") else lambda *_: 0.0
    search = GridSearchCV(pipeline, grid, scoring=scoring, cv=2, error_score="raise")
    assert_allclose(output(search.fit(frame, y), frame), expected, rtol=1e-6, atol=1e-9)


FORMS = {
    "lists": lambda X: X.tolist(),
    "integers": lambda X: X.astype(int),
    "uint8": lambda X: X.astype(np.uint8),
    "float32": lambda X: X.astype(np.float32),
    "objects": lambda X: X.astype(object),
    "columns first": np.asfortranarray,
    "strided": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "frame": lambda X: pd.DataFrame(X, columns=COLUMNS, index=np.arange(len(X))[::-1]),
    "nullable frame": lambda X: pd.DataFrame(X, columns=COLUMNS).convert_dtypes(),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_the_form_of_the_table_changes_nothing(model, X, y, form):
    expected = output(clone(model).fit(X, y), X)
    found = output(model.fit(form(X), y), form(X))
    if form is FORMS["float32"] and hasattr(model, "hidden_layer_sizes"):  # It trains in float32.
        assert_allclose(found, expected, rtol=1e-3, atol=1e-3)
    else:
        assert_allclose(found, expected, rtol=1e-7, atol=1e-9)


def test_the_callers_arrays_are_neither_changed_nor_kept(model, X, y):
    original_X, original_y = X.copy(), y.copy()
    before = output(model.fit(X, y), X)
    assert_array_equal(X, original_X)
    assert_array_equal(y, original_y)
    X[:], y[:] = 0, 0
    assert_array_equal(output(model, original_X), before)


def test_a_pickled_model_gives_the_same_output(model, X, y):
    model.fit(X, y)
    assert_array_equal(output(pickle.loads(pickle.dumps(model)), X), output(model, X))


@pytest.mark.usefixtures("takes_new_rows")
def test_an_unfitted_model_says_so(model, X):
    with pytest.raises(NotFittedError, match=f"{type(model).__name__} is not fitted"):
        output(model, X)


def with_entry(X, entry):
    rows = X.tolist()
    rows[5][1] = entry
    return pd.DataFrame(rows, columns=COLUMNS)


BAD_TABLES = {
    "NaN": (lambda X: with_entry(X, np.nan), "NaN.* row 5, column 'height'"),
    "infinity": (lambda X: with_entry(X, -np.inf), "infinity in row 5, column 'height'"),
    "text": (lambda X: with_entry(X, "n/a"), "'n/a' in row 5, column 'height'"),
    "empty": (lambda X: X[:0], "empty"),
    "sparse": (sparse.csr_array, "sparse"),
    "ragged": (lambda X: [*X[:-1].tolist(), [1, 2]], "row 39 has 2"),
    "flat": (lambda X: X[:, 0], "Reshape"),
}


@pytest.mark.parametrize(("spoil", "message"), BAD_TABLES.values(), ids=BAD_TABLES)
def test_a_bad_table_is_named_and_the_earlier_fit_survives(model, X, y, spoil, message):
    if spoil is BAD_TABLES["NaN"][0] and get_tags(model).input_tags.allow_nan:
        assert np.isfinite(output(model.fit(spoil(X), y), spoil(X))).all()
        return
    before = output(model.fit(X, y), X)
    for call in filter(None, [lambda bad: model.fit(bad, y), method_for_new_rows(model)]):
        with pytest.raises((ValueError, TypeError), match=message):
            call(spoil(X))
    assert_array_equal(output(model, X), before)


def test_an_interrupted_fit_leaves_the_earlier_fit(model, X, y, monkeypatch):
    before = output(model.fit(X, y), X)
    start = Estimator._start_fit

    def interrupted(*arguments, **options):
        start(*arguments, **options)
        raise KeyboardInterrupt

    monkeypatch.setattr(Estimator, "_start_fit", interrupted)
    with pytest.raises(KeyboardInterrupt):
        model.fit(X[:, :2], y)
    assert_array_equal(output(model, X), before)


@pytest.mark.usefixtures("takes_new_rows")
def test_other_or_reordered_columns_are_refused(model, X, y):
    frame = pd.DataFrame(X, columns=COLUMNS)
    assert model.fit(frame, y).feature_names_in_.tolist() == COLUMNS
    with pytest.raises(ValueError, match=r"order \['age', 'height', 'income'\]"):
        output(model, frame[COLUMNS[::-1]])
    with pytest.raises(ValueError, match=r"missing: \['age'\]; not seen in fit: \['Age'\]"):
        output(model, frame.rename(columns={"age": "Age"}))
    assert not hasattr(model.fit(X, y), "feature_names_in_")


def test_every_parameter_is_checked(model, X, y):
    for name in model.get_params():
        for nonsense in ("nonsense", -7, np.nan):
            with pytest.raises(ValueError, match=f"{name} must be .*{nonsense}"):
                clone(model).set_params(**{name: nonsense}).fit(X, y)


def test_an_unknown_parameter_is_an_error(model):
    with pytest.raises(TypeError, match=f"^{type(model).__name__}.*colour"):
        type(model)(colour="red")
    with pytest.raises(TypeError, match=r"^fit\(\).*colour"):
        model.fit([[1]], [1], colour="red")
    with pytest.raises(ValueError, match="colour"):
        model.set_params(colour="red")
