r"""Sequential minimal optimisation (SMO) of the support-vector machine's dual problem.

With signed coefficients :math:`c_i = y_i a_i`, the problem is to maximise
:math:`y^\top c - c^\top K c / 2`, where the :math:`c_i` sum to 0 and each stays in its box.
The gradient is :math:`r = y - Kc`: the residuals of a model that has no bias.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from mlalgos._internal.validation import Array
from mlalgos.svm.kernels import Kernel, kernel_rows
from mlalgos.svm.leap import leap, suits_a_leap
from mlalgos.svm.slide import FLATTEST, slide_free_rows

SLIDE_EVERY = 50  # Steps.


class SMOState(NamedTuple):
    """Where :func:`smo` stands after some steps."""

    step: int
    """The number of steps taken."""
    coefficients: Array
    """Each row's multiplier times its label, shape (m,). Nonzero for the support vectors."""
    residuals: Array
    """The bias that would put each row exactly on its edge of the margin, shape (m,)."""
    bias: float
    """Midway between the least and the most that the KKT conditions allow."""
    violation: float
    """How far that least exceeds that most. At the optimum it is 0 or less."""
    pair: tuple[int, int]
    """The rows that the next step moves."""


def choose_partner(gaps: Array, curvatures: Array) -> int:
    r"""The row whose step would raise the dual most, box aside: by gap² / (2 curvature).

    ``gaps``, shape (m,), holds :math:`r_i - r_j` for each row :math:`j`, or :math:`-\infty` if
    :math:`c_j` cannot fall. ``curvatures`` holds :math:`K_{ii} + K_{jj} - 2K_{ij}`.

    Examples
    --------
    >>> import numpy as np
    >>> choose_partner(np.array([-3.0, 2.0, 1.0]), curvatures=np.array([1.0, 8.0, 1.0]))
    2
    """
    return int((gaps * np.abs(gaps) / curvatures).argmax())


def move_pair(c: Array, i: int, j: int, wanted: float, lower: Array, upper: Array) -> Array:
    """Raise ``c[i]`` and lower ``c[j]`` by ``wanted``, or by as much as their boxes allow.

    Examples
    --------
    >>> import numpy as np
    >>> move_pair(np.zeros(2), 0, 1, 5.0, lower=np.array([0, -2]), upper=np.array([3, 0]))
    array([ 2., -2.])
    """
    room_i, room_j = upper[i] - c[i], c[j] - lower[j]
    step = min(wanted, room_i, room_j)
    c = c.copy()
    # Land on a wall exactly: rounding must not leave a sliver of room.
    c[i] = upper[i] if step == room_i else c[i] + step
    c[j] = lower[j] if step == room_j else c[j] - step
    return c


def smo(
    X: Array, y: Array, C: float | Array, kernel: Kernel, tol: float = 1e-3, cache_size: float = 200
) -> Iterator[SMOState]:
    """Yield the state at the start and after each step, until the KKT conditions hold to ``tol``.

    A step moves one pair of coefficients. Every 50 steps, those that are clear of their walls also
    move together, which ends any zigzag. It has no cap of its own.

    Parameters
    ----------
    X : array of shape (m, n)
        The training rows.
    y : array of shape (m,)
        The labels, -1 and +1. Both must occur.
    C : float or array of shape (m,)
        The largest multiplier allowed, for all rows or for each. Above 0.
    kernel : Kernel
        What stands in for the dot product.
    tol : float
        The largest violation that counts as optimal.
    cache_size : float
        Megabytes for rows of the kernel matrix.

    Examples
    --------
    >>> import numpy as np
    >>> *_, last = smo(np.array([[1.0], [3.0], [4.0]]), np.array([-1, 1, 1]), 10, Kernel())
    >>> last.coefficients, last.bias
    (array([-0.5,  0.5,  0. ]), -2.0)
    """
    diagonal = kernel.diagonal(X)
    row = kernel_rows(kernel, X, cache_size)  # row(i) is row i of K.
    lower, upper = np.minimum(C * y, 0.0), np.maximum(C * y, 0.0)
    c, r = np.zeros(len(y)), y.astype(float)
    for step in count():
        can_rise, can_fall = c < upper, c > lower
        i = int(np.where(can_rise, r, -np.inf).argmax())
        gaps = np.where(can_fall, r[i] - r, -np.inf)
        h = np.maximum(diagonal[i] + diagonal - 2 * row(i), FLATTEST)
        j = choose_partner(gaps, h)

        violation = float(gaps.max())
        bias = float(r[i] - violation / 2)
        yield SMOState(step, c, r, bias, violation, (i, j))
        if violation <= tol:
            return

        old, c = c, move_pair(c, i, j, gaps[j] / h[j], lower, upper)
        r = r - (c[i] - old[i]) * row(i) - (c[j] - old[j]) * row(j)
        if step == 0 and suits_a_leap(X, kernel, cache_size):
            c, r = leap(row, r, c, lower, upper, tol)
        if (step + 1) % SLIDE_EVERY == 0:
            c, r = slide_free_rows(row, r, c, lower, upper)
