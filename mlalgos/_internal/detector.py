"""What anomaly detectors share: the step from a score to a verdict."""

from typing import Annotated

import numpy as np

from mlalgos._internal.parameters import number
from mlalgos._internal.validation import Array, ArrayLike
from mlalgos.base import Estimator, all_or_nothing

Contamination = Annotated[float, number("a share above 0 and at most 0.5", lambda x: 0 < x <= 0.5)]


class Detector(Estimator):
    """A model that scores how ordinary a row is, and flags those that score below ``offset_``."""

    _kind = "outlier_detector"
    offset_ = 0.0

    def fit(self, X: ArrayLike, y: ArrayLike = None) -> "Detector":
        """Learn from ``X`` what ordinary rows look like, and set ``offset_``."""
        raise NotImplementedError

    def score_samples(self, X: ArrayLike) -> Array:
        """A score for each row, shape (m,). The lower, the more unusual."""
        raise NotImplementedError

    def decision_function(self, X: ArrayLike) -> Array:
        """The scores minus ``offset_``, so that an anomaly is negative."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: ArrayLike) -> Array:
        """−1 for an anomaly and 1 for an ordinary row, shape (m,)."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    @all_or_nothing
    def fit_predict(self, X: ArrayLike, y: ArrayLike = None) -> Array:
        """Fit to ``X``, then judge its own rows."""
        return self.fit(X).predict(X)
