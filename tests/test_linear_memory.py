"""Memory: the models whose cost is linear in the size of the table hold a few copies of it."""

import tracemalloc

import numpy as np
import pytest

from mlalgos import linear_model, naive_bayes, neural_network, preprocessing
from mlalgos.base import clone

FEW_STEPS = {"max_iter": 2, "tol": None}
MODELS = [
    linear_model.LinearRegression(),
    linear_model.Ridge(),
    linear_model.Lasso(0.01),
    linear_model.LogisticRegression(),
    linear_model.GradientDescentRegressor(**FEW_STEPS),
    linear_model.GradientDescentClassifier(**FEW_STEPS),
    naive_bayes.GaussianNB(),
    naive_bayes.MultinomialNB(),
    neural_network.MLPClassifier(5, **FEW_STEPS),
    neural_network.MLPRegressor(5, **FEW_STEPS),
    preprocessing.StandardScaler(),
]


def peak_bytes(model, X, y):
    clone(model).fit(X, y)  # Compiling a loop takes memory too, but only once.
    tracemalloc.start()
    model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
@pytest.mark.parametrize("shape", [(5000, 30), (30, 5000)], ids=["tall", "wide"])
def test_a_fit_holds_a_few_copies_of_the_table(model, shape, rng):
    X, y = rng.uniform(size=shape), np.arange(shape[0]) % 3
    assert peak_bytes(model, X, y) < 4 * X.nbytes


def test_counting_words_needs_no_table_of_rows_by_classes(rng):
    X, y = rng.uniform(size=(5000, 2)), np.arange(5000) % 1000
    assert peak_bytes(naive_bayes.MultinomialNB(), X, y) < 8 * 5000 * 1000 / 10
