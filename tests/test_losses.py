"""The losses against SciPy, finite differences and exact answers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

from mlalgos.losses import (
    binary_cross_entropy,
    cross_entropy,
    log_sum_exp,
    sigmoid,
    softmax,
    softplus,
)


@pytest.mark.parametrize("size", [1e-3, 1, 50, 1e4, 1e150])
def test_probabilities_are_right_for_scores_of_any_size(rng, size):
    z = size * rng.normal(size=(30, 4))
    assert_allclose(sigmoid(z), special.expit(z), atol=1e-300)
    assert_allclose(softplus(z), np.logaddexp(0, z), atol=1e-300)
    assert_allclose(softmax(z), special.softmax(z, axis=1), atol=1e-300)
    assert_allclose(log_sum_exp(z), special.logsumexp(z, axis=1))


@pytest.mark.parametrize(
    ("loss", "columns"),
    [(binary_cross_entropy, 0), (binary_cross_entropy, [0]), (cross_entropy, ...)],
)
def test_derivatives_match_finite_differences(rng, finite_differences, loss, columns):
    z, y = rng.normal(size=(8, 3))[:, columns], np.eye(3)[rng.integers(3, size=8)][:, columns]
    expected = finite_differences(lambda z: loss(z, y)[0], z)
    assert_allclose(loss(z, y)[1], expected, atol=1e-8)


def test_two_class_softmax_is_the_sigmoid(rng):
    z, y = rng.normal(size=(9, 2)), rng.integers(2, size=9)
    cost, slopes = cross_entropy(z, np.eye(2)[y])
    binary_cost, binary_slopes = binary_cross_entropy(z[:, 1] - z[:, 0], y)
    assert cost == pytest.approx(binary_cost)
    assert_allclose(slopes[:, 1], binary_slopes)


def test_a_confident_mistake_costs_its_score():
    cost, slopes = binary_cross_entropy(np.array([1000.0, -1000.0]), np.array([0, 1]))
    assert cost == 1000
    assert_array_equal(slopes, [0.5, -0.5])
    assert cross_entropy(np.array([[1000.0, 0.0]]), np.array([[0, 1]]))[0] == 1000


def test_scores_far_from_zero_lose_no_digits():
    z, y = np.array([[0.0, 1.0, 3.0]]), np.array([[0, 1, 0]])
    for near, far in zip(cross_entropy(z, y), cross_entropy(z + 2.0**50, y), strict=True):
        assert_allclose(far, near, rtol=1e-15)
