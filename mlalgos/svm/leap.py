"""The leap: a head start for SMO, which makes a small RBF problem up to three times as fast.

It changes no answer. The names are those of :mod:`mlalgos.svm.solver`.
"""

from collections.abc import Callable
from itertools import count

import numpy as np

from mlalgos._internal.validation import Array
from mlalgos.svm.kernels import Kernel, is_held_whole
from mlalgos.svm.slide import levelling_move

LEAP_COLUMNS = 12  # With fewer, rows lie so close together that a leap seldom settles.
LEAP_ROUNDS = 15  # A leap that is going to settle has usually done so by then.
DAMPING = 0.005  # Added to the RBF kernel's diagonal of ones, to keep a leap from running wild.


def suits_a_leap(X: Array, kernel: Kernel, cache_size: float) -> bool:
    """Whether a :func:`leap` is likely to pay. It needs all of K, and rows of K that differ."""
    return kernel.name == "rbf" and X.shape[1] >= LEAP_COLUMNS and is_held_whole(len(X), cache_size)


def leap(
    row: Callable[[Array], Array], r: Array, c: Array, lower: Array, upper: Array, tol: float
) -> tuple[Array, Array]:
    """Guess which rows end clear of their walls, and jump to the coefficients that follow.

    Each round solves for the free rows, boxes aside. Those that overshoot are then pinned to their
    walls, and the pinned rows that break the KKT conditions most are freed. The guesses need not
    settle, so ``c`` and ``r`` come back unchanged unless the dual has risen.
    """
    free, newcomers = (lower < c) & (c < upper), min(30 + len(c) // 16, len(c))
    guess, residuals, bias = c, r, 0.0
    for rounds in count():
        boxed = np.minimum(np.maximum(guess, lower), upper)
        inside, gaps = boxed == guess, residuals - bias
        violations = np.abs(gaps) * np.where(gaps > 0, guess < upper, guess > lower)
        if inside.all() and (rounds >= LEAP_ROUNDS or violations.max() < tol / 2):
            break
        violations[free] = 0
        free &= inside
        if rounds < LEAP_ROUNDS:  # After that the free rows only dwindle, so the loop ends.
            free |= violations > max(tol / 2, np.sort(violations)[-newcomers])
        if not free.any():
            return c, r
        rows, pinned = row(free), row(~inside)
        residuals = residuals - (boxed - guess)[~inside] @ pinned
        move, bias = levelling_move(rows[:, free], residuals[free], DAMPING, total=-boxed.sum())
        boxed[free] += move
        guess, residuals = boxed, residuals - move @ rows
    gain = (guess - c) @ (r + residuals) / 2
    return (guess, residuals) if gain > 0 else (c, r)
