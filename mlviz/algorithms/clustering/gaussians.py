"""A weighted sum of Gaussians, and its density."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.arrays import Floats

THINNEST = 1e-13  # of a correlation matrix's eigenvalues; anything less is rounding


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats
    means: Floats
    covariances: Floats  # a whole matrix each, whatever their type

    @cached_property
    def _whitening(self) -> tuple[Floats, Floats]:
        """Matrices that make each Gaussian round, and the log of each one's weighted peak.

        Unlike a Cholesky factor, this exists for a Gaussian that has collapsed onto a line.
        """
        spread = np.sqrt(np.einsum("kii->ki", self.covariances))[:, None, :]
        correlations = np.nan_to_num(self.covariances / spread / spread.swapaxes(1, 2))
        variances, axes = np.linalg.eigh(correlations)
        widths = np.sqrt(np.maximum(variances, THINNEST))
        volumes = np.log(np.sqrt(2 * np.pi) * widths * spread[:, 0]).sum(axis=1)
        return axes.swapaxes(1, 2) / spread / widths[:, :, None], np.log(self.weights) - volumes

    def log_joint(self, X: Floats) -> Floats:
        """log(weight x density), with a row for each Gaussian."""
        rows = []
        for mean, whiten, peak in zip(self.means, *self._whitening, strict=True):
            z = whiten @ (X - mean).T
            rows.append(peak - np.einsum("ij,ij->j", z, z) / 2)
        return np.array(rows)


def log_sum(logs: Floats) -> Floats:
    """The log of each column's sum, without underflow."""
    top = logs.max(axis=0)
    return np.asarray(top + np.log(np.exp(logs - top).sum(axis=0)))


def free_parameters(k: int, features: int, covariance_type: str) -> int:
    each = {"full": features * (features + 1) // 2, "diag": features, "spherical": 1}
    return k * (each[covariance_type] + features + 1) - 1
