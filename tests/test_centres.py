import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlalgos._internal.centres import FEW_CENTRES, squared_distances_to, standardised_squares
from mlalgos.cluster import assign


@pytest.mark.parametrize("K", [1, 3, FEW_CENTRES + 1])
@pytest.mark.parametrize("m", [1, 4, 7, 5001])
def test_distances_and_nearest_centres_match_subtraction(m, K, rng):
    X, centres = 1.7e9 + rng.normal(size=(m, 5)), 1.7e9 + rng.normal(size=(K, 5))
    offsets, variances = (X[:, None] - centres) ** 2, 0.5 + rng.random((K, 5))
    assert_allclose(squared_distances_to(X, centres), offsets.sum(axis=2))
    assert_allclose(standardised_squares(X, centres, variances), (offsets / variances).sum(axis=2))
    assert_array_equal(assign(np.asfortranarray(X), centres), offsets.sum(axis=2).argmin(axis=1))


def test_centres_of_the_wrong_width_are_refused():
    with pytest.raises(ValueError, match=r"Centres of shape \(2, 3\) do not suit"):
        assign(np.zeros((4, 5)), np.zeros((2, 3)))
