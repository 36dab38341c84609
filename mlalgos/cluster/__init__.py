"""Clustering: finding groups among rows that have no labels."""

from mlalgos.cluster.dbscan import DBSCAN, grow_clusters, label_rows
from mlalgos.cluster.kmeans import KMeans, assign, inertia, kmeans_plusplus, lloyd
from mlalgos.cluster.neighbourhoods import Neighbourhoods

__all__ = [
    "DBSCAN",
    "KMeans",
    "Neighbourhoods",
    "assign",
    "grow_clusters",
    "inertia",
    "kmeans_plusplus",
    "label_rows",
    "lloyd",
]
