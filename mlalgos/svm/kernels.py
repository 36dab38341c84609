"""Kernels, and a cache for the rows of a kernel matrix that is too large to hold."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlalgos._internal.blocks import blocks
from mlalgos._internal.validation import Array
from mlalgos.distances import Points, squared_lengths

LARGEST_KERNEL_VALUE = 1e80  # The solver squares such values and divides them by tiny ones.
WHOLE_MATRIX_ROWS = 1500  # Up to here, computing every row at once beats computing some singly.


@dataclass(frozen=True)
class Kernel:
    r"""The dot product of two rows after a feature expansion, found without expanding them.

    ========== =================================================
    ``linear`` :math:`u^\top x`
    ``poly``   :math:`(\gamma\, u^\top x + \text{coef0})^\text{degree}`
    ``rbf``    :math:`\exp(-\gamma \lVert u - x \rVert^2)`
    ========== =================================================

    Examples
    --------
    >>> import numpy as np
    >>> X = np.array([[1.0, 0.0], [1.0, 2.0]])
    >>> Kernel("poly", degree=2).matrix(X, Points(X))
    array([[ 1.,  1.],
           [ 1., 25.]])
    """

    name: str = "linear"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def matrix(self, A: Array, points: Points) -> Array:
        """The kernel between each row of ``A``, shape (q, n), and each point: shape (q, m)."""
        if self.name == "rbf":
            return np.exp(-self.gamma * points.squared_distances(A))
        return self.from_products(A @ points.rows.T)

    def from_products(self, products: Array) -> Array:
        """The linear or polynomial kernel, given the plain dot products."""
        if self.name == "poly":
            return (self.gamma * products + self.coef0) ** self.degree
        return products

    def diagonal(self, X: Array) -> Array:
        """The kernel between each row and itself, shape (m,). It refuses values that overflow."""
        if self.name == "rbf":
            return np.ones(len(X))
        with np.errstate(over="ignore"):
            diagonal = self.from_products(squared_lengths(X))
        if diagonal.max() > LARGEST_KERNEL_VALUE:
            raise ValueError(
                f"The {self.name} kernel reaches {diagonal.max():.0e} on X, which is too large to "
                "compute with. Scale the columns, and look for wild values."
            )
        return diagonal


def is_held_whole(m: int, megabytes: float) -> bool:
    """Whether the kernel matrix of ``m`` rows is computed all at once."""
    return m <= WHOLE_MATRIX_ROWS and 8 * m * m <= megabytes * 2**20


def kernel_rows(kernel: Kernel, X: Array, megabytes: float) -> Callable[[Any], Array]:
    """A function from i to row i of the kernel matrix, which keeps the rows used most recently.

    If the matrix :func:`is_held_whole`, i may also be a mask of several rows.
    """
    m, points = len(X), Points(X)
    if is_held_whole(m, megabytes):
        K = np.empty((m, m))
        for block in blocks(m, m):
            K[block] = kernel.matrix(X[block], points)
        return K.__getitem__
    capacity = int(min(megabytes * 2**20 / (8 * m), m))
    return functools.lru_cache(capacity)(lambda i: kernel.matrix(X[i : i + 1], points)[0])
