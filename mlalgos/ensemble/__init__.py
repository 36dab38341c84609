"""Many trees that predict together."""

from mlalgos._internal.score_classifier import class_probabilities
from mlalgos.ensemble.boosting import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    Stage,
    newton_leaves,
)
from mlalgos.ensemble.forest import (
    RandomForestClassifier,
    RandomForestRegressor,
    bootstrap_counts,
    grow_forest,
)
from mlalgos.ensemble.isolation import (
    IsolationForest,
    anomaly_score,
    average_path_length,
    isolate,
)

__all__ = [
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "IsolationForest",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "Stage",
    "anomaly_score",
    "average_path_length",
    "bootstrap_counts",
    "class_probabilities",
    "grow_forest",
    "isolate",
    "newton_leaves",
]
