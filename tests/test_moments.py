import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlalgos._internal.moments import RUN, group_means, mean_row, to_each_row, weighted_mean


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(3, 2), (10 * RUN, 1), (10 * RUN + 7, 3), (10 * RUN,)])
def test_long_rows_give_exactly_what_broadcasting_gives(shape, order, rng):
    X = np.asarray(rng.normal(size=shape), order=order)
    for row in (X[-1].copy(), 2.0):
        expected = X - row
        assert_array_equal(to_each_row(np.subtract, X, row, np.empty_like(X)), expected)
        assert_array_equal(to_each_row(np.subtract, X, row, out=X), expected)


@pytest.mark.parametrize("order", "CF")
def test_group_means_match_numpy_and_an_empty_group_has_none(order, rng):
    X, groups = np.asarray(rng.integers(9, size=(30, 3)), order=order), rng.choice([0, 1, 3], 30)
    means = group_means(X, groups.astype(np.int32), 4)
    assert_allclose(means[[0, 1, 3]], [X[groups == k].mean(axis=0) for k in (0, 1, 3)])
    assert np.isnan(means[2]).all()
    with pytest.raises(ValueError, match="group number from 0 to 2"):
        group_means(X, groups, 3)


def test_means_lose_no_digit_far_from_zero(rng):
    near, weights = rng.integers(100, size=(5000, 3)) * [1, 1, 0], rng.random(5000)
    origin = np.array([0, 2.0**45, 1.7e18])
    X, step = near + origin, np.spacing(origin) / 2 + 1e-10
    for found, expected in [
        (mean_row(X), near.mean(axis=0)),
        (weighted_mean(X, weights), np.average(near, 0, weights)),
        (group_means(X, np.zeros(5000, int), 1)[0], near.mean(axis=0)),
    ]:
        assert np.all(np.abs(found - origin - expected) <= step)
