"""What the Gaussian mixture shows and says."""

from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.bayes.drawing import onto_canvas
from mlviz.algorithms.clustering.gaussians import Mixture, log_sum
from mlviz.algorithms.clustering.mixture.fit import Params, fit
from mlviz.algorithms.clustering.mixture.panels import Now, bic, log_density, panels
from mlviz.algorithms.clustering.silhouette import silhouette
from mlviz.algorithms.clustering.wording import TOO_LARGE, cluster_names, too_few_points
from mlviz.algorithms.legacy import Algorithm, Ending, Estimator, Example, Formula, Phase, Scene
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Heat, Lines, Mark, ellipse, pointwise
from mlviz.scene.scene import Grouping
from mlviz.scene.words import change, column, count, number, percent, tex

SURE = 0.8  # a point whose largest share is less is torn
MOST_RINGS = 300
MOST_FEATURES = 200
MOST_CELLS = 2_000_000  # points x components
MOST_EFFORT = 2_000_000_000  # points x components x features squared


def explain(now: Now) -> Any:
    state = now.state
    sentence, formula = _words(now)
    marks = _gaussians(now)
    if now.params.show == "density":
        marks = [*marks, *_anomalies(now)]
    elif state.phase == "expect" and state.shares is not None:
        torn = now.data.xy[state.shares.max(axis=0) < SURE][:MOST_RINGS]
        marks.append(
            Dots("torn", torn, "accent", "ring", 18, legend=f"torn: under {SURE:.0%} sure")
        )
    figures = (
        ("Log-likelihood", number(state.likelihood, 4)),
        ("BIC", number(bic(now.data, now.params, state.likelihood), 4)),
        ("Iteration", str(state.iteration)),
    )
    probe = partial(_probe, now)
    return Scene(
        sentence, formula, tuple(marks), partial(panels, now), figures, probe, _grouping(now)
    )


def _shares(mixture: Mixture, X: Floats) -> Floats:
    joint = mixture.log_joint(X)
    return np.asarray(np.nan_to_num(np.exp(joint - log_sum(joint))))


def _grouping(now: Now) -> Grouping:
    state, data = now.state, now.data
    if state.shares is None:
        return Grouping(data.points.ids, np.full(len(data.points), -1), (), "not shared out yet")
    shares = np.zeros((len(data.points), len(state.shares)))
    shares[~data.is_test] = state.shares.T
    shares[data.is_test] = _shares(state.mixture, data.X_test).T
    names = cluster_names(len(state.shares), "component")
    return Grouping(data.points.ids, shares.argmax(axis=1), names, shares=shares)


def _gaussians(now: Now) -> list[Mark]:
    mixture, onto = now.state.mixture, onto_canvas(now.data)
    centres, faint = now.data.to_canvas(mixture.means), now.params.show == "density"
    marks: list[Mark] = []
    for k, centre in enumerate(centres):
        covariance = onto.T @ mixture.covariances[k] @ onto
        if now.data.X.shape[1] == 1:
            paths: tuple[Floats, ...] = (_bell(now, k, centre[0], np.sqrt(covariance[0, 0])),)
            legend = "weighted density"
        else:
            paths = tuple(ellipse(centre, covariance, radius) for radius in (1, 2))
            legend = "1 and 2 standard deviations"
        width, fill = (1.0, 0.0) if faint else (2.2, 0.08)
        legend = "" if k else legend
        marks.append(Lines(f"gaussian {k}", paths, k, width, glide=True, fill=fill, legend=legend))
    groups = np.arange(len(centres))
    return [*marks, Dots("means", centres, groups, "centre", 17, glide=True, legend="mean")]


def _bell(now: Now, k: int, mean: float, deviation: float) -> Floats:
    """Scaled so that the tallest fits the view."""
    mixture, z = now.state.mixture, np.linspace(-4, 4, 65)
    peaks = mixture.weights / np.sqrt(mixture.covariances[:, 0, 0])
    height = 0.7 * abs(now.view.top) * peaks[k] / peaks.max()
    return np.column_stack([mean + deviation * z, height * np.exp(-(z**2) / 2)])


def _anomalies(now: Now) -> list[Mark]:
    data, mixture = now.data, now.state.mixture
    scores = log_density(data, mixture, data.X)
    level = np.quantile(scores, now.params.flagged)
    span = scores.max() - level or 1.0

    def tint(xy: Floats) -> Floats:
        above = (log_density(data, mixture, data.from_canvas(xy)) - level) / span
        return np.asarray(np.maximum(0.2 + 0.8 * above, 0))

    low = data.xy[scores < level]
    return [
        Heat("density", pointwise(tint), level=0.2, level_legend="threshold", legend="density"),
        Dots("anomalies", low, "negative", "spotlight", 20, legend="anomaly"),
    ]


def _words(now: Now) -> tuple[str, Formula]:
    state, k = now.state, now.params.n_components
    if state.shares is None:
        where = (
            "the clusters that k-means finds"
            if now.params.init_params == "kmeans"
            else "points picked at random"
        )
        return (
            f"Start with {count(k, 'Gaussian')}, on {where}. "
            f"The log-likelihood, {number(state.likelihood)} per point, says how well that fits."
        ), Formula(
            r"L = \frac{1}{n} \sum_i \log \sum_k \pi_k N(x_i \mid \mu_k, \Sigma_k)",
            f"= {tex(state.likelihood)}",
        )
    if state.phase == "expect":
        largest = state.shares.max(axis=0)
        row, torn = int(largest.argmin()), int((largest < SURE).sum())
        shares = np.sort(state.shares[:, row])[::-1]
        found = (
            f"{count(torn, 'point')} {'is' if torn == 1 else 'are'} torn; the least sure is "
            f"split {percent(shares[0])} to {percent(shares[1])}."
            if torn
            else f"Even the least sure gives {percent(shares[0])} to one."
        )
        return (
            f"E step: the Gaussians share each point, by how well each explains it. {found}"
        ), Formula(
            r"r_{ik} = \frac{\pi_k N(x_i \mid \mu_k, \Sigma_k)}"
            r"{\sum_j \pi_j N(x_i \mid \mu_j, \Sigma_j)}",
            rf"\text{{least sure: }} r = {column(state.shares[:, row].round(3))}",
        )
    heaviest = int(state.mixture.weights.argmax())
    shares, mean = state.shares[heaviest], now.data.scaler.to_user(state.mixture.means[heaviest])
    rises = change(now.columns["curve"][now.step - 1], state.likelihood)
    return (
        "M step: each Gaussian takes the mean, shape and weight of its shares of the points. "
        f"The log-likelihood per point {rises}."
    ), Formula(
        r"\mu_k = \sum_i r_{ik} x_i \,/\, \sum_i r_{ik}",
        rf"\mu_{{{heaviest + 1}}} = \frac{{1}}{tex(shares.sum())}"
        rf"{column(shares @ now.data.features)} = {column(mean)}",
    )


def _probe(now: Now, xy: Floats) -> str:
    data, mixture, row = now.data, now.state.mixture, now.data.from_canvas(xy[None])
    shares, score = _shares(mixture, row)[:, 0], log_density(data, mixture, row)[0]
    lines = [f"component {k + 1}: {percent(shares[k])}" for k in np.argsort(-shares)[:3]]
    denser = percent(float((log_density(data, mixture, data.X) > score).mean()))
    return "\n".join([*lines, f"log density {number(score)}", f"{denser} of points are likelier"])


def conclude(now: Now) -> str:
    iterations = count(now.state.iteration, "iteration")
    if now.ending is Ending.DIVERGED:
        return TOO_LARGE
    if now.ending is Ending.STEP_LIMIT:
        return f"Stopped at the limit of {iterations}, before the log-likelihood had settled."
    thinnest = np.linalg.eigvalsh(now.state.mixture.covariances)[:, 0]
    if thinnest.min() < 2 * now.params.reg_covar:
        return (
            f"Converged, but component {thinnest.argmin() + 1} has collapsed: "
            "only the least variance (reg_covar) gives it width."
        )
    tol = number(now.params.tol)
    return f"Converged after {iterations}: the log-likelihood changes by under {tol}."


def objection(data: Sample, params: Params) -> str:
    (n, features), k = data.X.shape, params.n_components
    if features > MOST_FEATURES:
        return (
            f"A Gaussian mixture takes up to {MOST_FEATURES} features, and there are {features:,}."
        )
    if n * k > MOST_CELLS or n * k * features**2 > MOST_EFFORT:
        return (
            f"Sharing {n:,} points among {count(k, 'component')} would take too long. "
            "Use fewer points, features or components."
        )
    return too_few_points(data, k, "component")


def learned(now: Now) -> dict[str, Any]:
    data, mixture = now.data, now.state.mixture
    covariances = mixture.covariances * np.outer(data.scaler.scale, data.scaler.scale)
    kind = now.params.covariance_type
    if kind != "full":
        covariances = np.einsum("kii->ki", covariances)
    # A circle in standardized units is not one in the user's, so it keeps a variance per feature.
    if kind == "spherical" and not data.standardized:
        covariances = covariances[:, 0]
    return {
        "weights": mixture.weights,
        "means": data.scaler.to_user(mixture.means),
        "covariances": covariances,
        "score_samples": log_density(data, mixture, data.scaler.to_model(data.points.features)),
        "n_iter": now.state.iteration,
    }


def metrics(now: Now) -> dict[str, float]:
    state, data = now.state, now.data
    found = {"log_likelihood": state.likelihood, "bic": bic(data, now.params, state.likelihood)}
    if len(data.X_test):
        found["test_log_likelihood"] = log_density(data, state.mixture, data.X_test).mean()
    return found | silhouette(data.X, state.predict(data.X))


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    names = ("n_components", "covariance_type", "init_params", "reg_covar", "tol", "max_iter")
    return (Estimator("mixture.GaussianMixture", {name: getattr(params, name) for name in names}),)


STRETCHED = Shape("stretched", 180, 0.25, seed=2)

ALGORITHM = Algorithm(
    id="gaussian-mixture",
    tagline="Fits overlapping ellipses that share the points between them.",
    needs="points",
    params=Params,
    phases={
        "start": Phase("Guess the Gaussians"),
        "expect": Phase("E: share the points", detail=True),
        "refit": Phase("M: refit the Gaussians"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": state.likelihood},
    curve_label="log-likelihood",
    learned=learned,
    metrics=metrics,
    example=Example(STRETCHED, speed=2, inside_first=True),
    presets={
        "From a random start": Example(
            Shape("blobs", seed=3), {"init_params": "random_from_data"}, 2, True
        ),
        "A bad start gets stuck": Example(
            Shape("blobs"), {"init_params": "random_from_data"}, 2, True
        ),
        "Circles cannot stretch": Example(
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
