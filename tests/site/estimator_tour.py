"""Fit and use every estimator. The same text runs here and in the page's Python."""

import numpy as np
from catalogue import ESTIMATORS, make, output

from mlalgos.model_selection import GridSearchCV
from mlalgos.tree import DecisionTreeClassifier


def tour():
    """Each estimator's name, and its output on a small table."""
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 4, size=(30, 3))
    signal = X @ [1, -2, 0.5] + rng.normal(size=len(X))
    labels = np.digitize(signal, np.quantile(signal, [1 / 3, 2 / 3]))
    search = GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": [1, 3]})
    for model in [*map(make, ESTIMATORS), search]:
        if hasattr(model, "n_jobs"):
            model.set_params(n_jobs=2)
        if hasattr(model, "perplexity"):  # A long descent magnifies differences in rounding.
            model.set_params(max_iter=5)
        model.fit(X, labels)
        yield type(model).__name__, np.asarray(output(model, X), dtype=float).tolist()
