"""The densities of Gaussians and of their mixture, as logarithms so that none underflows."""

import numpy as np

from mlviz.arrays import Floats

SMALLEST = 1e-13  # of a correlation matrix's eigenvalues; anything less is rounding


def log_gaussian(X: Floats, mu: Floats, Sigma: Floats) -> Floats:
    """ln N(x | mu, Sigma), with a row for each component and a column for each point."""
    roots, log_dets = whitening(Sigma)
    rows = []
    for mean, root, log_det in zip(mu, roots, log_dets, strict=True):
        z = root @ (X - mean).T
        mahalanobis = np.einsum("ij,ij->j", z, z)
        rows.append(-(mahalanobis + log_det) / 2)
    return np.array(rows)


def whitening(Sigma: Floats) -> tuple[Floats, Floats]:
    """A square root of each inverse, and ln det(2 pi Sigma).

    Unlike a Cholesky factor, this exists for a Gaussian that has collapsed onto a line.
    """
    sd = np.sqrt(np.einsum("kii->ki", Sigma))[:, None, :]
    correlations = np.nan_to_num(Sigma / sd / sd.swapaxes(1, 2))
    variances, axes = np.linalg.eigh(correlations)
    widths = np.sqrt(np.maximum(variances, SMALLEST))
    log_dets = 2 * np.log(np.sqrt(2 * np.pi) * widths * sd[:, 0]).sum(axis=1)
    return axes.swapaxes(1, 2) / sd / widths[:, :, None], log_dets


def log_mixture(pi: Floats, log_density: Floats) -> Floats:
    """ln p(x) for each point, by the log-sum-exp trick."""
    terms = np.log(pi)[:, None] + log_density
    top = terms.max(axis=0)
    log_p: Floats = top + np.log(np.exp(terms - top).sum(axis=0))
    return log_p
