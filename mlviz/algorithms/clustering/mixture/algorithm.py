"""The Gaussian mixture as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss
from mlviz.algorithms.clustering.mixture import phases
from mlviz.algorithms.clustering.mixture.fit import fit
from mlviz.algorithms.clustering.mixture.model import (
    Now,
    bic,
    log_likelihood,
    predict,
    score_samples,
)
from mlviz.algorithms.clustering.mixture.params import Params
from mlviz.algorithms.clustering.mixture.picture import draw, every_responsibility
from mlviz.algorithms.clustering.silhouette import silhouette
from mlviz.algorithms.clustering.wording import TOO_LARGE, too_few_points
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValues, groups, numbered
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count, number

MOST_FEATURES = 200
MOST_CELLS = 2_000_000  # points x components
MOST_EFFORT = 2_000_000_000  # points x components x features squared


def conclude(now: Now) -> str:
    iterations = count(now.state.iteration, "iteration")
    if now.ending is Ending.DIVERGED:
        return TOO_LARGE
    if now.ending is Ending.STEP_LIMIT:
        return f"Stopped at the limit of {iterations}, before the log-likelihood converged."
    smallest = np.linalg.eigvalsh(now.state.Sigma)[:, 0]
    if smallest.min() < 2 * now.params.reg_covar:
        return (
            f"Converged, but component {smallest.argmin() + 1} has collapsed: "
            "only the regularisation ε keeps its covariance from being singular."
        )
    tol = number(now.params.tol)
    return f"Converged after {iterations}: the mean log-likelihood changes by under {tol}."


def objection(data: Sample, params: Params) -> str:
    (n, features), k = data.X.shape, params.n_components
    if features > MOST_FEATURES:
        return (
            f"A Gaussian mixture takes up to {MOST_FEATURES} features, and there are {features:,}."
        )
    if n * k > MOST_CELLS or n * k * features**2 > MOST_EFFORT:
        return (
            f"Fitting {count(k, 'component')} to {n:,} points would take too long. "
            "Use fewer points, features or components."
        )
    return too_few_points(data, k, "component")


def learned(now: Now) -> dict[str, Any]:
    data, state = now.data, now.state
    covariances = state.Sigma * np.outer(data.scaler.scale, data.scaler.scale)
    kind = now.params.covariance_type
    if kind != "full":
        covariances = np.einsum("kii->ki", covariances)
    # A circle in standardized units is not one in the user's, so it keeps a variance per feature.
    if kind == "spherical" and not data.standardized:
        covariances = covariances[:, 0]
    return {
        "weights": state.pi,
        "means": data.scaler.to_user(state.mu),
        "covariances": covariances,
        "score_samples": score_samples(state, data.scaler.to_model(data.points.features)),
        "n_iter": now.state.iteration,
    }


def metrics(now: Now) -> dict[str, float]:
    state, data = now.state, now.data
    found = {"log_likelihood": now.loss, "bic": bic(data, now.params, now.loss)}
    if len(data.X_test):
        found["test_log_likelihood"] = score_samples(state, data.X_test).mean()
    return found | silhouette(data.X, predict(now, data.X))


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    names = ("n_components", "covariance_type", "init_params", "reg_covar", "tol", "max_iter")
    return (Estimator("mixture.GaussianMixture", {name: getattr(params, name) for name in names}),)


STRETCHED = Shape("stretched", 180, 0.25, seed=2)


def row_values(now: Now) -> RowValues:
    if "gamma" in now.state:
        gamma = every_responsibility(now)
        yield groups("component", gamma.argmax(axis=1))
        yield from numbered("γ {}", gamma.T)


ALGORITHM = Algorithm(
    id="gaussian-mixture",
    tagline="Fits a weighted sum of Gaussians by expectation-maximisation.",
    params=Params,
    fit=fit,
    carries_on=True,
    scratch=("log_density", "log_p", "dx"),
    loss=Loss(
        "mean log-likelihood",
        log_likelihood,
        "Maximise the mean log-likelihood of the points under a weighted sum of K Gaussians.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "K": "the number of components",
        "k": "a component, counted from 0",
        "pi": "the mixing coefficients, which add up to 1",
        "mu": "the means, a row for each component",
        "Sigma": "the covariance matrices, one for each component",
        "gamma": "the responsibilities, a row for each component and a column for each point",
        "N": "each component's effective number of points",
        "log_density": "the log of each component's Gaussian density at each point",
        "log_p": "the log of the mixture's density at each point",
        "L": "the mean log-likelihood, in the units of X",
        "dx": "each point less the mean, a column for each point",
        "S": "one covariance matrix, on its way to Sigma",
        "kind": "the covariance type",
        "eps": "the regularisation, which is added to each variance",
        "converged": "whether the last M step changed L by less than the tolerance",
        "labels": "each point's cluster by k-means, counted from 0",
    },
    marks={"mu": "means", "pi": "means", "N": "means", "Sigma": "ellipses", "S": "ellipses"},
    conclude=conclude,
    predict=predict,
    row_values=row_values,
    learned=learned,
    metrics=metrics,
    example=Example(STRETCHED, speed=2, inside_first=True),
    presets={
        BY_HAND: by_hand(
            typed_points([(3, 2), (2, 1), (2, 3), (1, 2), (4, 3), (5, 1), (7, 3), (8, 1)]),
            n_components=2,
        ),
        "From a random start": Example(
            Shape("blobs", seed=3), {"init_params": "random_from_data"}, 2, True
        ),
        "A bad start gets stuck": Example(
            Shape("blobs"), {"init_params": "random_from_data"}, 2, True
        ),
        "Spherical covariances": Example(
            STRETCHED, {"covariance_type": "spherical", "tol": 1e-3}, 4, True
        ),
        "Finding anomalies": Example(
            Shape("strays", noise=0.3), {"n_components": 2, "show": "density"}, 2, True
        ),
        "A component collapses": Example(Shape("blobs", 24, 0.3), {"n_components": 6}, 2, True),
    },
    objection=objection,
    reference=reference,
    uses_distance=True,
)
