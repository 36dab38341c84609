"""The gallery's prediction service, started as a reader starts it and called over real HTTP."""

import http.client
import json
import pickle
import re
import runpy
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose

ROOT = Path(__file__).parents[1]
SCRIPT = ROOT / "gallery" / "practice" / "plot_deployment.py"
GOOD = {
    "bill_length_mm": 39.1,
    "bill_depth_mm": 18.7,
    "flipper_length_mm": 181,
    "body_mass_g": 3750,
}


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(SCRIPT))


@pytest.fixture(scope="module")
def model(example):
    return example["train"]()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Where the server says that it listens. It picks a free port itself."""
    folder = tmp_path_factory.mktemp("service")
    command, log = [sys.executable, SCRIPT], folder / "log"
    subprocess.run([*command, "--save", "saved"], cwd=folder, check=True, timeout=120)
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, "--serve", "saved", "--port", "0"], cwd=folder, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 120
        while not (found := re.search(r"running on http://(\S+):(\d+) ", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield found[1], int(found[2])
    finally:
        server.kill()
        server.wait()


def post(address, body):
    with closing(http.client.HTTPConnection(*address, timeout=60)) as connection:
        connection.request("POST", "/predict", body, {"Content-Type": "application/json"})
        reply = connection.getresponse()
        return reply.status, json.load(reply)


def test_the_server_listens_on_loopback_by_default(address):
    assert address[0] == "127.0.0.1"


def test_http_gives_the_predictions_made_in_process(address, model):
    table = pd.read_csv(ROOT / "data" / "penguins.csv")[list(GOOD)].dropna()[::10]
    backwards = table[table.columns[::-1]]  # The order of the fields must not matter.
    statuses, replies = zip(
        *(post(address, json.dumps(row)) for row in backwards.to_dict("records")), strict=True
    )
    assert set(statuses) == {200}
    assert [reply["species"] for reply in replies] == model.predict(table).tolist()
    assert {reply["species"] for reply in replies} == {"Adelie", "Chinstrap", "Gentoo"}
    chances = [[reply["probabilities"][name] for name in model.classes_] for reply in replies]
    assert_allclose(chances, model.predict_proba(table), rtol=1e-12)


@pytest.mark.parametrize("field", GOOD)
@pytest.mark.parametrize(
    "value",
    [None, "null", '"long"', '"40"', "true", "[40]", "NaN", "Infinity", "-Infinity", "1e999", "-1"],
    ids=lambda value: value or "missing",
)
def test_a_bad_value_gets_a_422_that_names_its_field(address, field, value):
    fields = [f'"{name}": {text}' for name, text in (GOOD | {field: value}).items() if text]
    status, reply = post(address, "{" + ", ".join(fields) + "}")
    assert status == 422
    assert [fault["loc"] for fault in reply["detail"]] == [["body", field]]


@pytest.mark.parametrize("body", ["", "{", "[1, 2, 3, 4]", json.dumps(GOOD | {"sex": "male"})])
def test_a_malformed_request_is_refused_and_the_server_carries_on(address, body):
    assert post(address, body)[0] == 422
    assert post(address, json.dumps(GOOD))[0] == 200


@pytest.mark.parametrize("library", ["mlalgos", "numpy", "scikit-learn", "python"])
def test_a_file_from_another_version_is_refused_before_it_is_unpickled(example, tmp_path, library):
    other = "10.0.0" if library == "mlalgos" else "0.0.1"
    header = json.dumps(example["versions"]() | {library: other})
    (tmp_path / "other").write_text(f"{header}\nnot a pickle")
    with pytest.raises(ValueError, match=f'"{library}": "{other}".*train the model again'):
        example["load"](tmp_path / "other")


def test_a_file_from_an_older_mlalgos_is_loaded(example, tmp_path):
    model, row = example["train"](), pd.DataFrame([GOOD])
    header = json.dumps(example["versions"]() | {"mlalgos": "0.0.10"})
    (tmp_path / "old").write_bytes(header.encode() + b"\n" + pickle.dumps(model))
    assert_allclose(example["load"](tmp_path / "old").predict_proba(row), model.predict_proba(row))


def test_another_kind_of_file_is_refused(example):
    with pytest.raises(ValueError, match="not written by save"):
        example["load"](ROOT / "data" / "penguins.csv")


def test_with_no_option_the_script_finishes_and_leaves_nothing(tmp_path):
    output = subprocess.check_output([sys.executable, SCRIPT], cwd=tmp_path, text=True, timeout=120)
    assert "species = Adelie" in output
    assert not list(tmp_path.iterdir())
