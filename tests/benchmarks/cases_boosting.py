"""Gradient boosting at its default sizes: with every threshold, and with bins."""

from functools import cache, partial

import numpy as np
from case import Case, classifier, regression
from sklearn import ensemble as sk_ensemble

from mlalgos import ensemble


@cache
def with_gaps(size):
    """The regression table, with one entry in ten missing."""
    X, y, X_test, y_test = regression(size)
    rng = np.random.default_rng(0)
    X, X_test = (np.where(rng.random(part.shape) < 0.1, np.nan, part) for part in (X, X_test))
    return X, y, X_test, y_test


def both(name):
    """Our estimator of this name, and scikit-learn's."""
    return [partial(getattr(module, name), random_state=0) for module in (ensemble, sk_ensemble)]


# Trying every threshold of the large table would take minutes.
EXACT_SIZES = ("small", "medium", "wide", "real")

CASES = [
    classifier(*both("GradientBoostingClassifier"), sizes=(*EXACT_SIZES, "classes")),
    Case(*both("GradientBoostingRegressor"), sizes=EXACT_SIZES),
    classifier(*both("HistGradientBoostingClassifier"), threads=1),
    Case(*both("HistGradientBoostingRegressor"), threads=1),
    Case(
        *both("HistGradientBoostingRegressor"),
        data=with_gaps,
        sizes=("small", "large"),
        threads=1,
        note="with gaps",
    ),
]
