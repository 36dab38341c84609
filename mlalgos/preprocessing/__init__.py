"""Preparing columns for a model."""

from mlalgos.preprocessing.encoding import OneHotEncoder
from mlalgos.preprocessing.polynomial import (
    PolynomialFeatures,
    count_terms,
    list_terms,
    polynomial_terms,
)
from mlalgos.preprocessing.scaling import StandardScaler

__all__ = [
    "OneHotEncoder",
    "PolynomialFeatures",
    "StandardScaler",
    "count_terms",
    "list_terms",
    "polynomial_terms",
]
