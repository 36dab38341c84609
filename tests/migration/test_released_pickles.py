"""Every model that a release pickled loads, and answers as it did then."""

import pickle
import pickletools
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from saved_models import answers

from mlalgos.base import clone

SAVED = {
    f"{path.stem}/{file.name}": file.read_bytes()
    for path in sorted(Path(__file__).parent.glob("*.zip"))
    for file in zipfile.Path(path).iterdir()
}


def assert_same_answers(model, X, expected):
    found = answers(model, X)
    for name, answer in expected.items():
        if answer.dtype.kind == "f":
            assert_allclose(found[name], answer, rtol=1e-10, atol=1e-12, err_msg=name)
        else:
            assert_array_equal(found[name], answer, err_msg=name)


@pytest.mark.parametrize("name", SAVED)
def test_a_released_model_gives_its_answers_and_can_be_saved_again(name):
    model, X, expected = pickle.loads(SAVED[name])
    assert expected
    assert_same_answers(model, X, expected)
    again = pickle.dumps(model)
    assert_same_answers(pickle.loads(again), X, expected)
    assert "mlalgos.moments" not in {word for _, word, _ in pickletools.genops(again)}
    assert repr(clone(model)) == repr(model)


@pytest.mark.parametrize("name", [name for name in SAVED if "GradientDescent" in name])
@pytest.mark.parametrize("optimizer", ["auto", "nesterov"])
def test_a_released_model_carries_on_training(name, optimizer):
    model, X, expected = pickle.loads(SAVED[name])
    steps = model.set_params(early_stopping=False, optimizer=optimizer).t_
    assert model.partial_fit(X, expected["predict"]).t_ > steps
    assert np.isfinite(model.coef_).all()


@pytest.mark.parametrize("name", [name for name in SAVED if "OneHotEncoder" in name])
def test_a_released_encoder_finds_the_way_back(name):
    model, _, expected = pickle.loads(SAVED[name])
    encoded = expected["transform"]
    assert_array_equal(model.transform(model.inverse_transform(encoded)), encoded)


@pytest.mark.parametrize("kind", ["GradientDescentClassifier", "KNeighborsRegressor", "Forest"])
def test_loading_needs_no_import_beforehand(kind):
    saved = next(content for name, content in SAVED.items() if kind in name)
    program = "import pickle, sys; print(type(pickle.load(sys.stdin.buffer)[0]).__name__)"
    assert kind in subprocess.check_output([sys.executable, "-c", program], input=saved).decode()
