"""Describing each row by a few numbers, from which it can nearly be rebuilt."""

from mlalgos.decomposition.pca import (
    PCA,
    axes_by_svd,
    axes_of_wide_table,
    eigenpairs,
    principal_axes,
)

__all__ = ["PCA", "axes_by_svd", "axes_of_wide_table", "eigenpairs", "principal_axes"]
