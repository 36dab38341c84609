"""Where EM starts: k-means, on columns that are scaled so that their units change nothing."""

from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from mlalgos._internal.moments import group_means, mean_squares
from mlalgos._internal.validation import Array
from mlalgos.cluster.kmeans import kmeans_plusplus, lloyd, usual_tries

ROUNDS = 20  # Of k-means. A start need not be exact.
TRIES = 3  # Times the usual draws of k-means++. Unless X is wide, a poor start costs more.
SETTLED = 0.002  # The share of the rows that may still be changing cluster.
SAMPLE_ROWS = 500  # For each component. Enough to tell how wide the clusters are.
NARROWEST = 0.3  # In scales. A column can have no width at all within its clusters.
WILDEST = 1e100  # In scales. The square of more could overflow.
WIDEST_RANGE = 30  # In typical spreads. A Gaussian column's range is about 10.
FILLED_GAP = 0.005  # In ranges. Whatever more lies between two percentiles is empty.
MUTED_SCALE = 15  # In steps. A 1-to-5 column then varies half as much as Gaussian noise.
DIGITS = 6  # Rounding errors depend on the units, so they must not break ties.


def filled_range(X: Array, spread: Array) -> Array:
    """Each column's range, less the share of it that is empty. Clumps make it small."""
    ordered, q = np.sort(X, axis=0), np.linspace(0, 1, 100)[1:-1]
    percentiles = ordered[np.rint(q * (len(X) - 1)).astype(int)]
    ranges = np.minimum(ordered[-1] - ordered[0], 1.5 * (percentiles[-1] - percentiles[0]))
    ranges = ranges.clip(spread, WIDEST_RANGE * spread)
    gaps = (np.diff(percentiles, axis=0) / ranges).clip(1e-9, 1)
    parted = q[1:] * (1 - q[:-1])  # The pairs of rows that a gap parts. A long tail is no clump.
    filled = (parted @ np.minimum(gaps, FILLED_GAP)) / (parted @ gaps)
    return ranges * np.maximum(filled, 0.1)


def in_units(centred: Array, scales: Array) -> Array:
    """Each column divided by its scale."""
    X = np.divide(centred, scales, order="C")
    return X.clip(-WILDEST, WILDEST, out=X).round(DIGITS, out=X)


def offsets(X: Array, labels: Array) -> Array:
    """Each row minus the mean of its cluster."""
    means = group_means(X, labels, labels.max() + 1).take(labels, axis=0)
    return np.subtract(X, means, out=means)


def short_kmeans(X: Array, K: int, rng: np.random.Generator) -> Array:
    """The labels after a few rounds of k-means."""
    tries = usual_tries(K) * (TRIES if len(X) > X.shape[1] else 1)
    states = lloyd(X, kmeans_plusplus(X, K, rng, tries))
    for (_, before), (_, labels) in pairwise(islice(states, ROUNDS)):
        if np.count_nonzero(before != labels) < SETTLED * len(X):
            break
    return labels


def tightness(X: Array, labels: Array, blur: Array) -> float:
    """The mean log-likelihood, but for a constant, if each label has a diagonal Gaussian.

    ``blur``, shape (n,), is added to the variances.
    """
    shares = np.bincount(labels) / len(X)
    used = shares > 0
    variances = group_means(offsets(X, labels) ** 2, labels, len(shares))[used] + blur
    scores = np.log(shares[used]) - np.log(variances).sum(axis=1) / 2
    return round(float(shares[used] @ scores), DIGITS)


def first_guesses(
    centred: Array, spread: Array, steps: Array, K: int, rng: np.random.Generator
) -> Iterator[Array]:
    """Yield responsibilities of 0 and 1, shape (m, K), without end.

    A trial on a sample finds how wide the clusters are in each column. The real run, in those
    widths, pays most heed to the columns that tell the clusters apart. Any flag is two perfect
    clumps, so both runs mute the coarse columns. If there are such, a third run does not. It is
    kept unless the muted clusters are tighter than its own, and than no clusters at all.
    """
    rows = centred[:: 1 + len(centred) // (SAMPLE_ROWS * K)]
    scales, least = np.maximum(filled_range(rows, spread), steps), MUTED_SCALE * steps
    muted = np.maximum(scales, least)
    sample = in_units(rows, muted)
    while True:
        trial = short_kmeans(sample, K, rng)
        widths = muted * np.maximum(4 * np.sqrt(mean_squares(offsets(sample, trial))), NARROWEST)
        labels = short_kmeans(in_units(centred, np.maximum(widths, least)), K, rng)
        if np.any(least > scales):
            X, blur = in_units(centred, scales), (steps / scales / 2) ** 2 + 10.0**-DIGITS
            unmuted, unclustered = short_kmeans(X, K, rng), np.zeros_like(labels)
            best = max(tightness(X, unmuted, blur), tightness(X, unclustered, blur))
            if tightness(X, labels, blur) <= best:
                labels = unmuted
        yield (labels == np.arange(K)[:, None]).astype(float).T
