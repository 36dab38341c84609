"""Every public estimator, found by searching the package, and one way to ask each for a result."""

import importlib
import inspect
import pkgutil

import mlalgos
from mlalgos.base import Estimator

# The estimators in model_selection wrap another, and have checks of their own.
LEFT_OUT = {"_internal", "base", "model_selection", "pinn", "plotting"}
# These keep the checks quick and suit small tables. A held-out fold has categories of its own.
SETTINGS = {"n_estimators": 10, "handle_unknown": "ignore", "perplexity": 2}


def public_estimators():
    names = {module.name for module in pkgutil.iter_modules(mlalgos.__path__)} - LEFT_OUT
    modules = [importlib.import_module(f"mlalgos.{name}") for name in sorted(names)]
    public = [
        getattr(module, name) for module in modules for name in getattr(module, "__all__", ())
    ]
    return [kind for kind in public if inspect.isclass(kind) and issubclass(kind, Estimator)]


ESTIMATORS = public_estimators()


def make(kind):
    model = kind()
    if hasattr(model, "hidden_layer_sizes"):  # A network takes long to settle on raw columns.
        model.set_params(tol=None, max_iter=50, learning_rate_init=0.01)
    if hasattr(model, "max_bins"):  # Its default leaves are too large for a small table to split.
        model.set_params(min_samples_leaf=1, max_iter=10)
    model.set_params(**{name: value for name, value in SETTINGS.items() if hasattr(model, name)})
    return model.set_params(random_state=0) if "random_state" in model.get_params() else model


def method_for_new_rows(model):
    """The method with the most telling output; None if the model only describes its own rows."""
    names = ("predict_proba", "decision_function", "predict", "transform")
    return next((getattr(model, name) for name in names if hasattr(model, name)), None)


def output(model, X):
    if method := method_for_new_rows(model):
        return method(X)
    return model.embedding_ if hasattr(model, "embedding_") else model.labels_
