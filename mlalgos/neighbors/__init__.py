"""Predicting from the training rows that lie nearest, and two ways to find those rows."""

from mlalgos.neighbors.brute_force import keep_nearest, nearest_by_brute_force, squared_distance
from mlalgos.neighbors.estimators import (
    KNeighborsClassifier,
    KNeighborsRegressor,
    count_votes,
    vote_shares,
)
from mlalgos.neighbors.kd_tree import (
    KDTree,
    build_level,
    build_tree,
    nearest_in_tree,
    squared_gap,
    within_radius,
)

__all__ = [
    "KDTree",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "build_level",
    "build_tree",
    "count_votes",
    "keep_nearest",
    "nearest_by_brute_force",
    "nearest_in_tree",
    "squared_distance",
    "squared_gap",
    "vote_shares",
    "within_radius",
]
