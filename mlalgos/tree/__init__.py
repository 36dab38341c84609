"""Decision trees: models that ask one question about one feature at a time."""

from mlalgos.tree.decision_tree import DecisionTreeClassifier, DecisionTreeRegressor
from mlalgos.tree.export import export_text
from mlalgos.tree.growing import assemble, grow, split_level
from mlalgos.tree.impurity import (
    ENTROPY,
    GINI,
    VARIANCE,
    count_row,
    entropy,
    gini,
    split_cost,
    variance,
)
from mlalgos.tree.pruning import PruningPath
from mlalgos.tree.sorting import RankedTable
from mlalgos.tree.splitting import Rules, best_split, best_threshold
from mlalgos.tree.structure import Tree, find_leaves

__all__ = [
    "ENTROPY",
    "GINI",
    "VARIANCE",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "PruningPath",
    "RankedTable",
    "Rules",
    "Tree",
    "assemble",
    "best_split",
    "best_threshold",
    "count_row",
    "entropy",
    "export_text",
    "find_leaves",
    "gini",
    "grow",
    "split_cost",
    "split_level",
    "variance",
]
