import numpy as np
import pytest
from numpy.testing import assert_array_equal

from mlalgos._internal.moments import RUN, to_each_row


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(3, 2), (10 * RUN, 1), (10 * RUN + 7, 3), (10 * RUN,)])
def test_long_rows_give_exactly_what_broadcasting_gives(shape, order, rng):
    X = np.asarray(rng.normal(size=shape), order=order)
    for row in (X[-1].copy(), 2.0):
        expected = X - row
        assert_array_equal(to_each_row(np.subtract, X, row, np.empty_like(X)), expected)
        assert_array_equal(to_each_row(np.subtract, X, row, out=X), expected)
