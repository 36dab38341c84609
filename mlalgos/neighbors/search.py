"""Choosing between the two searches."""

from typing import Literal

from mlalgos._internal.compiled import contiguous
from mlalgos._internal.validation import Array
from mlalgos.neighbors.brute_force import BruteForce
from mlalgos.neighbors.kd_tree import TreeSearch

Algorithm = Literal["auto", "kd_tree", "brute"]


def prepare_search(X: Array, algorithm: Algorithm) -> BruteForce | TreeSearch:
    """A search of ``X``, which it keeps. A tree pays if it has rows enough to halve each column."""
    m, n = X.shape
    by_tree = m >= 2**n if algorithm == "auto" else algorithm == "kd_tree"
    return TreeSearch(contiguous(X)) if by_tree else BruteForce(contiguous(X))
