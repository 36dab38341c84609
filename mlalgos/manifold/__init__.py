"""Maps of a table, in which rows that are alike lie close together."""

from mlalgos.manifold.affinities import (
    calibrate,
    joint_probabilities,
    neighbour_probabilities,
    perplexity,
)
from mlalgos.manifold.trust import trustworthiness
from mlalgos.manifold.tsne import (
    TSNE,
    closeness,
    kl_divergence,
    kl_gradient,
    map_steps,
    starting_map,
)

__all__ = [
    "TSNE",
    "calibrate",
    "closeness",
    "joint_probabilities",
    "kl_divergence",
    "kl_gradient",
    "map_steps",
    "neighbour_probabilities",
    "perplexity",
    "starting_map",
    "trustworthiness",
]
