"""A Gaussian mixture, fitted by expectation-maximisation."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.clustering.gaussians import Mixture, log_sum
from mlviz.algorithms.clustering.kmeans import fit as kmeans
from mlviz.algorithms.clustering.kmeans.params import Params as KMeansParams
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Choice, Number
from mlviz.algorithms.variables import final_variables
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

TINY = 1e-15  # keeps a Gaussian that no point wants from dividing by zero


@dataclass(frozen=True)
class Params:
    n_components: Annotated[
        int,
        Number(
            "Components  k",
            "How many Gaussians to mix.",
            slider=(1, 8),
            whole=True,
            least=1,
            most=64,
            main=True,
        ),
    ] = 3
    covariance_type: Annotated[
        str,
        Choice(
            "Covariance",
            "Any ellipse, ellipses along the axes, or circles.",
            options={"full": "Full", "diag": "Diagonal", "spherical": "Round"},
            main=True,
        ),
    ] = "full"
    show: Annotated[
        str,
        Choice(
            "Show",
            "Who owns each point, or the density, which is low at anomalies.",
            options={"components": "Components", "density": "Anomalies"},
            main=True,
            look=True,
            public=False,
        ),
    ] = "components"
    flagged: Annotated[
        float,
        Number(
            "Share flagged",
            "The share of the points, lowest density first, to call anomalies.",
            slider=(0.01, 0.3),
            most=0.5,
            look=True,
            public=False,
            when={"show": ("density",)},
        ),
    ] = 0.05
    init_params: Annotated[
        str,
        Choice(
            "Start",
            "From the clusters of k-means, or from points picked at random.",
            options={"kmeans": "k-means", "random_from_data": "Random"},
        ),
    ] = "kmeans"
    reg_covar: Annotated[
        float,
        Number(
            "Least variance",
            "Added to every variance, so that no Gaussian can shrink to nothing.",
            slider=(1e-6, 1),
            log=True,
            live=True,
        ),
    ] = 1e-6
    tol: Annotated[
        float,
        Number(
            "Tolerance",
            "Stop when the log-likelihood per point changes by less.",
            slider=(1e-8, 0.01),
            log=True,
            least=0,
            live=True,
        ),
    ] = 1e-4
    max_iter: Annotated[
        int,
        Number(
            "Most iterations",
            "When to give up.",
            slider=(1, 300),
            log=True,
            whole=True,
            least=1,
            live=True,
        ),
    ] = 300


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    mixture: Mixture
    likelihood: float  # its log, per point, in the user's units
    shares: Floats | None = None  # the responsibilities, with a row for each Gaussian
    iteration: int = 0

    def predict(self, X: Floats) -> Ints:
        return np.asarray(self.mixture.log_joint(X).argmax(axis=0))


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    X, unit = data.X, log_unit(data)
    t = start.iteration if start else 0
    mix = start.mixture if start else guess(data, params, random)
    joint = mix.log_joint(X)
    total = log_sum(joint)
    score, gain = total.mean() - unit, np.inf
    if start is None:
        # Start from a guess at k Gaussians
        yield State("start", mix, score)

    while True:
        # E: share each point among the Gaussians
        shares = np.exp(joint - total)
        yield State("expect", mix, score, shares, t)

        if abs(gain) < params.tol:
            return Ending.CONVERGED
        if t >= params.max_iter:
            return Ending.STEP_LIMIT

        # M: fit each Gaussian to its shares
        t += 1
        mix = maximise(X, shares, params)
        joint = mix.log_joint(X)
        total = log_sum(joint)
        gain = total.mean() - unit - score
        score += gain
        yield State("refit", mix, score, shares, t)


def maximise(X: Floats, shares: Floats, params: Params) -> Mixture:
    sizes = shares.sum(axis=1) + TINY
    means = shares @ X / sizes[:, None]
    eye = np.eye(X.shape[1])
    covariances = []
    for r, n, mean in zip(shares, sizes, means, strict=True):
        offsets = (X - mean).T
        cov = (r * offsets) @ offsets.T / n
        if params.covariance_type == "diag":
            cov = cov * eye
        if params.covariance_type == "spherical":
            cov = cov.diagonal().mean() * eye
        covariances.append(cov + params.reg_covar * eye)
    weights = sizes / sizes.sum()
    return Mixture(weights, means, np.array(covariances))


def guess(data: Sample, params: Params, random: Streams) -> Mixture:
    X, k = data.X, params.n_components
    if params.init_params == "kmeans":
        labels = final_variables(
            kmeans.fit(data, KMeansParams(k, max_iter=30), random, None)
        ).labels
        owners = np.eye(k)[:, labels]
        return maximise(X, owners, params)
    # Each is a smaller copy of the whole cloud
    whole = maximise(X, np.ones((k, len(X))), params)
    rows = data.draw(random.init, np.ones(len(X)), k)
    return replace(whole, means=X[rows], covariances=whole.covariances / k)


def log_unit(data: Sample) -> float:
    """Taken from a log density to give it in the user's units."""
    return float(np.log(data.scaler.scale).sum())
