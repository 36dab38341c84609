"""How mixed a group of rows is, and how mixed a split leaves them.

Axis 0 runs over the classes, and each function keeps any further axes. One call therefore scores
thousands of groups.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mlalgos._internal.validation import Array

Impurity: TypeAlias = Callable[[Array], Array]

TINY = np.finfo(float).tiny


def gini(p: Array) -> Array:
    r"""The chance that two rows, drawn with replacement, differ in class.

    .. math:: I = \sum_k p_k (1 - p_k)

    Parameters
    ----------
    p : array of shape (K, ...)
        The share of each class.

    Examples
    --------
    >>> print(gini(np.array([0.75, 0.25])))
    0.375
    """
    return (p * (1 - p)).sum(axis=0)


def entropy(p: Array) -> Array:
    r"""The mean surprise, in bits, on learning a row's class. ``p`` is as in :func:`gini`.

    .. math:: I = -\sum_k p_k \log_2 p_k

    Examples
    --------
    >>> print(entropy(np.array([0.5, 0.25, 0.25, 0])))
    1.5
    """
    surprise = -np.log2(np.maximum(p, TINY))  # An absent class adds 0, not 0 × infinity.
    return (p * surprise).sum(axis=0)


def variance(mean: Array, mean_square: Array | float = 0.0) -> Array:
    r"""The mean squared error of predicting the mean.

    .. math:: I = \overline{y^2} - \bar{y}^2

    Parameters
    ----------
    mean, mean_square : arrays of shape (1, ...) and (...)
        The mean of the targets, and of their squares. The squares add the same amount to the cost
        of every split of a node, so the search for the best one leaves them out.

    Examples
    --------
    >>> y = np.array([[1.0], [5.0]])
    >>> print(variance(y.mean(axis=0), (y**2).mean()))
    4.0
    """
    return mean_square - mean[0] ** 2


def split_cost(
    impurity: Impurity, left: Array, right: Array, m_left: Array, m_right: Array
) -> Array:
    r"""The impurity that a split leaves, with each side counted once for each of its rows.

    .. math:: S = m_L I_L + m_R I_R

    The information gain is :math:`I - S / (m_L + m_R)`, so the least cost has the most gain.

    Parameters
    ----------
    impurity : function
        :func:`gini`, :func:`entropy` or :func:`variance`.
    left, right : arrays of shape (K, ...)
        The count of each class on each side; for :func:`variance`, the sum of the targets.
    m_left, m_right : arrays of shape (...)
        The number of rows on each side, or their weight.

    Examples
    --------
    >>> print(split_cost(gini, np.array([2, 0]), np.array([1, 3]), 2, 4))
    1.5
    """
    return m_left * impurity(left / m_left) + m_right * impurity(right / m_right)
