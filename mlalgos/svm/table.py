"""The kernel matrix K, which may be too large to hold: rows are computed on demand, and cached."""

from typing import NamedTuple

import numpy as np

from mlalgos._internal.compiled import compiled, contiguous
from mlalgos._internal.validation import Array
from mlalgos.svm.kernels import Kernel


class KernelTable(NamedTuple):
    """K, in a form that compiled code can read."""

    X: Array
    is_rbf: bool
    gamma: float
    coef0: float
    degree: int
    diagonal: Array
    cache: Array  # Its slots hold the rows of K that were used most recently.
    slot_of: Array  # For each row of K; -1 if it is not held.
    last_used: Array  # For each slot, the time by the clock.
    clock: Array  # One number, which counts the uses.


def kernel_table(kernel: Kernel, X: Array, megabytes: float) -> KernelTable:
    """K for the rows of ``X``, with an empty cache that has room for two rows at least."""
    X, m = np.asarray(X, float), len(X)
    slots = max(int(min(megabytes * 2**20 / (8 * m), m)), 2)
    return KernelTable(
        contiguous(X),
        kernel.name == "rbf",
        *kernel.as_polynomial(),
        kernel.diagonal(X),
        cache=np.empty((slots, m)),
        slot_of=np.full(m, -1),
        last_used=np.zeros(slots, np.int64),
        clock=np.zeros(1, np.int64),
    )


@compiled(fastmath=True)
def compute_row(K: KernelTable, i: int, out: Array) -> None:
    """One row of what :meth:`Kernel.matrix` gives."""
    X, (m, n) = K.X, K.X.shape
    u = X[i]
    if K.is_rbf:
        for j in range(m):
            square = 0.0
            for column in range(n):
                square += (u[column] - X[j, column]) ** 2
            out[j] = -K.gamma * square
        for j in range(m):  # A loop of its own is quicker.
            out[j] = np.exp(out[j])
    else:
        for j in range(m):
            product = 0.0
            for column in range(n):
                product += u[column] * X[j, column]
            out[j] = (K.gamma * product + K.coef0) ** K.degree


@compiled
def row(K: KernelTable, i: int) -> Array:
    """Row ``i`` of K, shape (m,). It stays valid while one more row is fetched."""
    if K.slot_of[i] < 0:
        oldest = K.last_used.argmin()
        for j in range(len(K.slot_of)):
            if K.slot_of[j] == oldest:
                K.slot_of[j] = -1
        K.slot_of[i] = oldest
        compute_row(K, i, K.cache[oldest])
    K.clock[0] += 1
    K.last_used[K.slot_of[i]] = K.clock[0]
    return K.cache[K.slot_of[i]]
