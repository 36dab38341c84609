"""Who is whose neighbour in the table, as probabilities."""

import numpy as np

from mlalgos._internal.blocks import blocks
from mlalgos._internal.validation import Array
from mlalgos.distances import squared_distances

LARGEST_EXPONENT = 200  # exp(−200) is as good as 0, and numbers that underflow are slow.
HALVINGS = 28  # These narrow the search for log c from a range of 720 to 3 millionths.


def neighbour_probabilities(squares: Array, sharpness: Array | float) -> Array:
    r"""The chance that each row picks each other row as its neighbour.

    .. math:: p_{j|i} = \frac{\exp(-c_i d_{ij}^2)}{\sum_{k \ne i} \exp(-c_i d_{ik}^2)}

    Parameters
    ----------
    squares : array of shape (q, m − 1)
        Squared distances from q rows to all the others. Subtract each row's smallest first if
        they may be large: it cancels.
    sharpness : float, or array of shape (q, 1)
        :math:`c_i = 1 / (2\sigma_i^2)`.

    Examples
    --------
    >>> import numpy as np
    >>> neighbour_probabilities(np.array([[0.0, 0.0, 1.0]]), np.log(2))
    array([[0.4, 0.4, 0.2]])
    """
    bells = np.exp(np.maximum(-sharpness * squares, -LARGEST_EXPONENT))
    return bells / bells.sum(axis=1, keepdims=True)


def perplexities(p: Array) -> Array:
    r"""The effective number of neighbours, :math:`\exp(-\sum_j p_j \log p_j)`, of each row.

    ``p``, shape (q, m − 1), holds no zeros.

    Examples
    --------
    >>> import numpy as np
    >>> perplexities(np.array([[0.25, 0.25, 0.25, 0.25], [0.97, 0.01, 0.01, 0.01]])).round(2)
    array([4.  , 1.18])
    """
    return np.exp(-np.vecdot(p, np.log(p)))


def calibrate(squares: Array, perplexity: float) -> Array:
    """:func:`neighbour_probabilities`, with each row's sharpness set to give this ``perplexity``.

    A row with more than ``perplexity`` equally near neighbours shares its probability among them.

    Examples
    --------
    >>> import numpy as np
    >>> calibrate(np.array([[1.0, 4.0, 9.0], [100.0, 400.0, 900.0]]), perplexity=2).round(2)
    array([[0.73, 0.24, 0.04],
           [0.73, 0.24, 0.04]])
    """
    # Bring each row between 0 and 1, so that one range of c suits any units.
    gaps = squares - squares.min(axis=1, keepdims=True)
    widest = gaps.max(axis=1, keepdims=True)
    gaps /= np.where(widest > 0, widest, 1)
    low, high = np.full(len(gaps), -20.0), np.full(len(gaps), 700.0)  # Limits of log c.
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        p = neighbour_probabilities(gaps, np.exp(middle)[:, None])
        too_wide = perplexities(p) > perplexity
        low, high = np.where(too_wide, middle, low), np.where(too_wide, high, middle)
    return p


def joint_probabilities(X: Array, perplexity: float) -> Array:
    r"""The table :math:`p_{ij} = (p_{j|i} + p_{i|j}) / 2m`, of shape (m, m), which sums to 1.

    Examples
    --------
    >>> import numpy as np
    >>> 6 * joint_probabilities(np.array([[0.0], [1.0], [5.0]]), perplexity=1).round(9)
    array([[0., 2., 0.],
           [2., 0., 1.],
           [0., 1., 0.]])
    """
    m = len(X)
    picks = np.zeros((m, m))
    for rows in blocks(m, m):
        squares = squared_distances(X[rows], X)
        others = np.arange(m)[rows, None] != np.arange(m)
        picks[rows][others] = calibrate(squares[others].reshape(-1, m - 1), perplexity).ravel()
    return (picks + picks.T) / (2 * m)
