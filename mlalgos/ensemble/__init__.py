"""Many trees that predict together."""

from mlalgos._internal.score_classifier import class_probabilities
from mlalgos.ensemble.binning import bin_edges
from mlalgos.ensemble.boosting import GradientBoostingClassifier, GradientBoostingRegressor
from mlalgos.ensemble.forest import (
    RandomForestClassifier,
    RandomForestRegressor,
    bootstrap_counts,
    grow_forest,
)
from mlalgos.ensemble.histogram_boosting import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
)
from mlalgos.ensemble.histogram_tree import best_cut, grow_best_first, histogram, worth
from mlalgos.ensemble.isolation import (
    IsolationForest,
    anomaly_score,
    average_path_length,
    isolate,
)
from mlalgos.ensemble.stages import LogLoss, SquaredError, Stage, boost, newton_leaves

__all__ = [
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "HistGradientBoostingClassifier",
    "HistGradientBoostingRegressor",
    "IsolationForest",
    "LogLoss",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "SquaredError",
    "Stage",
    "anomaly_score",
    "average_path_length",
    "best_cut",
    "bin_edges",
    "boost",
    "bootstrap_counts",
    "class_probabilities",
    "grow_best_first",
    "grow_forest",
    "histogram",
    "isolate",
    "newton_leaves",
    "worth",
]
