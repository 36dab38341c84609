"""Methods that search for near rows: by a k-d tree on few columns, and by brute force on many."""

from functools import partial

import numpy as np
from case import SHAPES, Case, classification, classifier, clusters, regression
from sklearn import cluster as sk_cluster
from sklearn import neighbors as sk_neighbors

from mlalgos import cluster, neighbors


def plane(size):
    """Generated points in a plane, with about ten neighbours each at a radius of 1."""
    m = SHAPES[size][0]
    X = np.random.default_rng(0).normal(0, np.sqrt(m / 40), (m, 2))
    return X, X[:, 0], X + 0.1, X[:, 0] + 0.1


def four_columns(data):
    """The first four columns of a generated table."""

    def narrowed(size):
        X, y, X_test, y_test = data(size)
        return X[:, :4].copy(), y, X_test[:, :4].copy(), y_test

    return narrowed


def share_of_noise(model, X, y):
    return np.mean(model.labels_ == -1)


def dbscan(eps, data, sizes, note=""):
    ours, theirs = partial(cluster.DBSCAN, eps), partial(sk_cluster.DBSCAN, eps)
    return Case(ours, theirs, data, sizes, method=None, quality=share_of_noise, note=note)


SIZES = ("small", "medium", "wide", "classes", "real")
CASES = [
    classifier(neighbors.KNeighborsClassifier, sk_neighbors.KNeighborsClassifier, sizes=SIZES),
    Case(
        neighbors.KNeighborsRegressor,
        sk_neighbors.KNeighborsRegressor,
        sizes=("small", "medium", "wide", "real"),
    ),
    Case(
        neighbors.KNeighborsRegressor,
        sk_neighbors.KNeighborsRegressor,
        plane,
        sizes=("medium",),
        note="2 columns",
    ),
    classifier(
        neighbors.KNeighborsClassifier,
        sk_neighbors.KNeighborsClassifier,
        data=four_columns(classification),
        sizes=("small", "large"),
        note="4 columns",
    ),
    Case(
        neighbors.KNeighborsRegressor,
        sk_neighbors.KNeighborsRegressor,
        four_columns(regression),
        sizes=("small", "large"),
        note="4 columns",
    ),
    dbscan(5.0, clusters, ("small", "medium")),
    dbscan(1.4, clusters, ("real",)),
    dbscan(1.0, plane, ("small", "large"), note="2 columns"),
    dbscan(0.8, four_columns(clusters), ("small", "medium"), note="4 columns"),
]
