"""Estimating a Gaussian, and measuring by its covariance."""

import numpy as np

from mlviz.arrays import Floats

SINGULAR = 1e-10  # a variance this small, in units of the features' own, counts as none


def mean_of(X: Floats) -> Floats:
    """Measured from the first row, so that a constant feature's is exact."""
    mean: Floats = X[0] + (X - X[0]).mean(axis=0)
    return mean


def covariance(X: Floats) -> Floats:
    deviations = X - mean_of(X)
    S: Floats = deviations.T @ deviations / len(X)
    return S


def whitening(S: Floats, units: Floats) -> Floats:
    """A matrix A for which Aᵀ S A = I."""
    variances, V = np.linalg.eigh(S / np.outer(units, units))
    # A direction may have no variance at all
    variances = np.maximum(variances, SINGULAR)
    A: Floats = V / np.sqrt(variances) / units[:, None]
    return A


def least_variance(S: Floats) -> float:
    """The smallest eigenvalue of the correlation matrix, which no choice of units changes."""
    deviations = np.sqrt(S.diagonal())
    if not deviations.all():
        return 0
    return float(np.linalg.eigvalsh(S / deviations / deviations[:, None])[0])


def mahalanobis2(X: Floats, mean: Floats, S: Floats) -> Floats:
    """(x − mean)ᵀ S⁻¹ (x − mean) for each row."""
    A = whitening(S, np.sqrt(S.diagonal()))
    squared: Floats = (((X - mean) @ A) ** 2).sum(axis=1)
    return squared
