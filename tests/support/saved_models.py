"""Save small models of every kind, with their answers, for later releases to load.

At a release that changes what models store: ``python tests/support/saved_models.py NAME``.
"""

import pickle
import sys
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from catalogue import ESTIMATORS, make

from mlalgos import optim
from mlalgos.base import Regressor
from mlalgos.model_selection import GridSearchCV, KFold, StratifiedKFold

FOLDER = Path(__file__).parents[1] / "migration"
METHODS = [
    *("predict", "predict_proba", "decision_function", "transform", "score_samples", "apply"),
    *("kneighbors", "staged_predict", "staged_predict_proba", "bic"),
]
SETTINGS = {
    "DecisionTreeClassifier": [{"criterion": "entropy", "ccp_alpha": 0.02}],
    "GaussianMixture": [{"n_components": 2}, {"n_components": 2, "covariance_type": "diag"}],
    "GradientBoostingRegressor": [{"subsample": 0.7, "learning_rate": 0.5}],
    "GradientDescentClassifier": [{"alpha": 0.1}, {"optimizer": "adam", "batch_size": 16}],
    "GradientDescentRegressor": [{"optimizer": "momentum"}, {"early_stopping": True}],
    "IsolationForest": [{"contamination": 0.1}],
    "KNeighborsClassifier": [{"weights": "distance"}],
    "MLPClassifier": [{"solver": optim.Nesterov(optim.InverseTimeDecay(0.001, 0.1))}],
    "MLPRegressor": [{"activation": "tanh", "early_stopping": True}, {"activation": "logistic"}],
    "PCA": [{"n_components": 2, "whiten": True}],
    "RandomForestClassifier": [{"oob_score": True}],
    "SVC": [{"kernel": "linear"}, {"kernel": "poly", "decision_function_shape": "ovo"}],
}


def table(seed):
    X = np.random.default_rng(seed).normal(size=(40, 3)).round(1) * [1, 2, 0.5] + [0, 3, 1]
    return pd.DataFrame(X, columns=["a", "b", "c"])


def targets(model, X):
    z = (X.a + X.b / 2).to_numpy()
    if isinstance(model, Regressor):
        return [z]
    if model._kind == "classifier":
        return [z > 1.5, np.array(["low", "middle", "top"])[np.digitize(z, [1, 2])]]
    return [None]


def answers(model, X):
    """All that a model says about the rows ``X``, and its public attributes that are numbers."""
    found = {name: getattr(model, name)(X) for name in METHODS if hasattr(model, name)}
    found = {name: list(found[name]) if "staged" in name else found[name] for name in found}
    for name in dir(model):
        if name.endswith("_") and not name.startswith("_") and hasattr(model, name):
            value = getattr(model, name)
            if isinstance(value, np.ndarray | float | int) and np.asarray(value).dtype != object:
                found[name] = value
    return {name: np.asarray(value) for name, value in found.items()}


def fitted_models():
    for kind in ESTIMATORS:
        for settings in [{}, *SETTINGS.get(kind.__name__, [])]:
            X = table(0).abs() if kind.__name__ == "MultinomialNB" else table(0)
            for y in targets(kind(), X):
                model = make(kind).set_params(**settings)
                if hasattr(model, "hidden_layer_sizes"):
                    model.set_params(hidden_layer_sizes=(4, 3))
                yield model.fit(X, y)
                if kind.__name__ in ("SVC", "RandomForestRegressor") and not settings:
                    grid = {"C": [1, 10]} if kind.__name__ == "SVC" else {"max_depth": [1, 3]}
                    cv = StratifiedKFold(2) if kind.__name__ == "SVC" else KFold(2)
                    yield GridSearchCV(make(kind), grid, cv=cv).fit(X, y)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # A model need not have converged to be saved.
    with zipfile.ZipFile(FOLDER / f"{sys.argv[1]}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, model in enumerate(fitted_models()):
            X = table(1).abs()
            saved = (model, X.to_numpy(), answers(model, X))
            archive.writestr(f"{number:02}-{type(model).__name__}.pickle", pickle.dumps(saved))
