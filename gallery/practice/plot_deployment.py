"""
Save a model, and serve it
==========================

A pipeline learns to name a penguin's species from four measurements, and is saved with the versions
of its libraries. Run with no option, this script tries the saving and the input checks, and ends.
To start a server on this computer::

    python plot_deployment.py --save penguins.model
    python plot_deployment.py --serve penguins.model

Serve only a file that you saved yourself: loading a pickle can run any code.
"""

import argparse
import json
import pickle
import platform
import tempfile
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import pandas as pd
import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from sklearn.pipeline import Pipeline, make_pipeline

from mlalgos.linear_model import LogisticRegression
from mlalgos.plotting import report, show_table
from mlalgos.preprocessing import StandardScaler

# %%
# What a request must hold
# ------------------------


class Penguin(BaseModel):
    model_config = ConfigDict(
        strict=True,  # Text and true/false are not numbers.
        allow_inf_nan=False,
        extra="forbid",
    )
    bill_length_mm: float = Field(ge=20, le=80)
    bill_depth_mm: float = Field(ge=8, le=30)
    flipper_length_mm: float = Field(ge=120, le=300)
    body_mass_g: float = Field(ge=1500, le=9000)


# %%
# Train, save and load
# --------------------


def train() -> Pipeline:
    columns = list(Penguin.model_fields)
    with (files("mlalgos_data") / "penguins.csv").open("rb") as file:
        table = pd.read_csv(file).dropna(subset=columns)
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    return pipeline.fit(table[columns], table["species"])


def versions() -> dict[str, str]:
    libraries = ["mlalgos", "numpy", "scikit-learn"]
    found = {"python": ".".join(platform.python_version_tuple()[:2])}
    for name in libraries:
        found[name] = version(name)
    return found


def release(number: str) -> list[int]:
    return [int(part) for part in number.split(".")]  # As text, "0.10" is less than "0.9".


def save(model: Pipeline, path: Path) -> None:
    header = json.dumps(versions()).encode()
    path.write_bytes(header + b"\n" + pickle.dumps(model))


def load(path: Path) -> Pipeline:
    header, _, pickled = path.read_bytes().partition(b"\n")
    if not header.startswith(b'{"python"'):
        raise ValueError(f"{path} was not written by save().")
    then, now = json.loads(header), versions()
    if release(then["mlalgos"]) <= release(now["mlalgos"]):
        then["mlalgos"] = now["mlalgos"]  # It can read what its earlier releases saved.
    if then != now:
        raise ValueError(
            f"{path} was saved with {header.decode()}, but this is {json.dumps(now)}. "
            "Install those versions, or train the model again."
        )
    return pickle.loads(pickled)


# %%
# The service
# -----------


def answer(model: Pipeline, penguin: Penguin) -> dict:
    row = pd.DataFrame([penguin.model_dump()])
    chances = model.predict_proba(row)[0]
    return {
        "species": model.classes_[chances.argmax()],
        "probabilities": dict(zip(model.classes_, chances, strict=True)),
    }


def make_app(model: Pipeline) -> FastAPI:
    app = FastAPI(title="Penguin species")

    @app.post("/predict")
    def predict(penguin: Penguin) -> dict:
        return answer(model, penguin)

    @app.exception_handler(RequestValidationError)
    def refuse(request: Request, error: RequestValidationError) -> JSONResponse:
        # The default reply repeats the bad value, and JSON cannot hold NaN.
        faults = [{"loc": e["loc"], "msg": e["msg"]} for e in error.errors()]
        return JSONResponse({"detail": faults}, status_code=422)

    return app


# %%
# A trial with no server
# ----------------------


def demonstrate() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "penguins.model"
        save(train(), path)
        model = load(path)
    good = dict(zip(Penguin.model_fields, [39.1, 18.7, 181, 3750], strict=True))
    reply = answer(model, Penguin(**good))
    report(species=reply["species"], probability=max(reply["probabilities"].values()))

    bad = {
        "no mass": {name: good[name] for name in list(good)[:3]},
        'a mass of "heavy"': good | {"body_mass_g": "heavy"},
        "a mass of NaN": good | {"body_mass_g": float("nan")},
        "a mass in kilograms": good | {"body_mass_g": 3.75},
        "a field too many": good | {"sex": "male"},
    }
    rows = []
    for name, request in bad.items():
        try:
            Penguin(**request)
        except ValidationError as error:
            rows += [[name, fault["loc"][0], fault["msg"]] for fault in error.errors()]
    assert len(rows) == len(bad)
    show_table("refusals", ["request", "field named", "message"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Save a model of penguins, or serve one.")
    job = parser.add_mutually_exclusive_group()
    job.add_argument("--save", type=Path, metavar="FILE", help="train, and write the model")
    job.add_argument("--serve", type=Path, metavar="FILE", help="answer requests until Ctrl+C")
    parser.add_argument("--host", default="127.0.0.1", help="by default, this computer only")
    parser.add_argument("--port", type=int, default=8080, help="0 picks a free one")
    options = parser.parse_args()
    try:
        if options.save:
            save(train(), options.save)
            print(f"Saved {options.save}")
        elif options.serve:
            uvicorn.run(make_app(load(options.serve)), host=options.host, port=options.port)
        else:
            demonstrate()
    except (OSError, ValueError, EOFError, pickle.UnpicklingError) as error:
        parser.error(str(error))
