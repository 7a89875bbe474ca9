"""What a fitted mixture says about rows, which are in the model's units."""

import numpy as np

from mlviz.algorithms.clustering.mixture.gaussians import log_gaussian, log_mixture
from mlviz.algorithms.clustering.mixture.params import Params
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

Now = Moment[Sample, Params]


def log_likelihood(state: Variables) -> float:
    """The mean for a point, in the user's units, so that Standardize leaves it alone."""
    return float(state.L - state.log_scale)


def score_samples(state: Variables, X: Floats) -> Floats:
    """The log density at each row, in the user's units."""
    log_p = log_mixture(state.pi, log_gaussian(X, state.mu, state.Sigma))
    return np.asarray(log_p - state.log_scale)


def responsibilities(state: Variables, X: Floats) -> Floats:
    """A row for each component."""
    log_density = log_gaussian(X, state.mu, state.Sigma)
    ratios = np.exp(log_density - log_mixture(state.pi, log_density))
    return np.asarray(np.nan_to_num(state.pi[:, None] * ratios))


def predict(now: Now, X: Floats) -> Ints:
    state = now.state
    log_joint = np.log(state.pi)[:, None] + log_gaussian(X, state.mu, state.Sigma)
    return np.asarray(log_joint.argmax(axis=0))


def bic(data: Sample, params: Params, mean_log_likelihood: float) -> float:
    n, d = data.X.shape
    each = {"full": d * (d + 1) // 2, "diag": d, "spherical": 1}[params.covariance_type]
    free = params.n_components * (each + d + 1) - 1
    return float(free * np.log(n) - 2 * n * mean_log_likelihood)
