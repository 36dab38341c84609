"""Trees, their ensembles, and the encoder of categories."""

from functools import cache, partial

import numpy as np
from case import SHAPES, Case, classifier, correlated, halves, transformer
from sklearn import ensemble as sk_ensemble
from sklearn import preprocessing as sk_preprocessing
from sklearn import tree as sk_tree
from sklearn.metrics import roc_auc_score

from mlalgos import datasets, ensemble, preprocessing, tree


@cache
def anomalies(size):
    """Generated rows, of which one in twenty is scattered more widely; or the breast masses."""
    if size == "real":
        X, benign = datasets.load_breast_cancer(return_X_y=True)
        return halves(X, 1 - benign)
    m, n, _ = SHAPES[size]
    rng = np.random.default_rng(0)
    odd = rng.random(2 * m) < 0.05
    return halves(correlated(rng, 2 * m, n) * np.where(odd, 1.5, 1)[:, None], odd)


@cache
def categories(size):
    """Generated columns of five words each; or the heart table's codes."""
    if size == "real":
        X, y = datasets.load_heart(return_X_y=True)
        return halves(X[:, [1, 2, 5, 8, 10, 11, 12]], y)
    m, n, _ = SHAPES[size]
    words = np.array(["red", "green", "blue", "black", "white"], dtype=object)
    return halves(np.random.default_rng(0).choice(words, (2 * m, n)), np.zeros(2 * m))


@cache
def one_hot(size):
    """Ten generated categories of 30 values each, as 300 columns of 0s and 1s."""
    rng = np.random.default_rng(0)
    X = (rng.integers(30, size=(6000, 10, 1)) == np.arange(30)).reshape(6000, -1).astype(float)
    return halves(X, X @ rng.normal(size=300) + rng.normal(size=6000) > 0)


@cache
def seventeen_classes(size):
    """Generated, with 16 columns of small whole numbers."""
    rng = np.random.default_rng(0)
    y = rng.integers(17, size=16_000)
    return halves(np.round(2 * (correlated(rng, len(y), 16) + rng.normal(size=(17, 16))[y])), y)


def held_out_auc(model, X, y):
    return roc_auc_score(y, -model.score_samples(X))


def both(name, **settings):
    """Our estimator of this name, and scikit-learn's, with the same settings."""
    modules = (tree, sk_tree) if hasattr(tree, name) else (ensemble, sk_ensemble)
    return [partial(getattr(module, name), random_state=0, **settings) for module in modules]


SIZES = ("small", "medium", "wide", "real")

CASES = [
    classifier(*both("DecisionTreeClassifier")),
    Case(*both("DecisionTreeRegressor")),
    classifier(*both("RandomForestClassifier"), sizes=(*SIZES, "classes")),
    Case(*both("RandomForestRegressor"), sizes=SIZES),
    *(
        classifier(*both(name), data=data, sizes=("awkward",), note=note)
        for name in ("DecisionTreeClassifier", "RandomForestClassifier")
        for note, data in {"one-hot": one_hot, "17 classes": seventeen_classes}.items()
    ),
    classifier(
        *both("RandomForestClassifier", n_jobs=2), sizes=("medium",), extra=True, note="2 threads"
    ),
    Case(*both("IsolationForest"), data=anomalies, method="score_samples", quality=held_out_auc),
    transformer(
        preprocessing.OneHotEncoder,
        partial(sk_preprocessing.OneHotEncoder, sparse_output=False),
        data=categories,
    ),
]
