"""The Gaussian mixture's scores and side panels."""

from collections import deque
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from mlviz.algorithms.clustering.gaussians import Mixture, free_parameters, log_sum
from mlviz.algorithms.clustering.mixture.fit import Params, State, fit, log_unit
from mlviz.algorithms.legacy import Moment, Streams
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Lines, curve
from mlviz.scene.panels import Bar, Bars, Deferred, Panel, Plot
from mlviz.scene.words import number, percent

Now = Moment[Sample, Params, State]

BIC_POINTS = 1000
BIC_FEATURES = 20
BIC_RESTARTS = 4
MOST_RANKED = 300


def log_density(data: Sample, mixture: Mixture, X: Floats) -> Floats:
    """In the user's units, of rows in the model's."""
    return log_sum(mixture.log_joint(X)) - log_unit(data)


def bic(data: Sample, params: Params, likelihood: float) -> float:
    n, features = data.X.shape
    free = free_parameters(params.n_components, features, params.covariance_type)
    return float(free * np.log(n) - 2 * n * likelihood)


def panels(now: Now) -> tuple[Panel, ...]:
    weights = now.state.mixture.weights
    bars = tuple(Bar(f"component {k + 1}", w, percent(w), k) for k, w in enumerate(weights))
    title = "BIC: the lowest picks k"
    second = Bars("weights", "Weights", bars)
    if now.params.show == "density":
        return _ranking(now), second
    if now.data.X.shape[1] > BIC_FEATURES:
        return (second,)
    return Deferred("bic", title, partial(_bic_plot, now, title)), second


def _ranking(now: Now) -> Plot:
    scores = log_density(now.data, now.state.mixture, now.data.X)
    n, level = len(scores), np.quantile(scores, now.params.flagged)
    ranks = np.unique(np.linspace(0, n - 1, MOST_RANKED).astype(int))
    rows = np.argsort(scores)[ranks]
    xy, low = np.column_stack([100 * ranks / n, scores[rows]]), scores[rows] < level
    bounds, cut = Bounds.around(xy, 0.06), 100 * now.params.flagged
    upright = np.array([[cut, bounds.bottom], [cut, bounds.top]])
    marks = (
        Dots("usual", xy[~low], "muted", size=5, ids=now.data.ids[rows[~low]]),
        Dots("low", xy[low], "negative", size=8, ids=now.data.ids[rows[low]], legend="anomaly"),
        Lines("cut", (upright,), dashed=True, legend="threshold (drag it)"),
    )
    return Plot(
        "ranking",
        "The points, least likely first",
        marks,
        bounds,
        "% of the points",
        "log density",
        height=270,
        drag=lambda xy: {"flagged": round(float(np.clip(xy[0] / 100, 0.01, 0.5)), 2)},
    )


def _bic_plot(now: Now, title: str) -> Plot:
    params = now.params
    bics = best_bics(now.data, params.covariance_type, params.reg_covar)
    (path,) = curve(np.arange(1, len(bics) + 1), bics)
    here = np.array([[params.n_components, bic(now.data, params, now.state.likelihood)]])
    most = len(bics)
    path = path[np.isfinite(bics)]
    marks = (
        Lines("curve", (path,) if len(path) else (), legend=f"best of {BIC_RESTARTS} runs"),
        Dots("ks", path, size=8),
        Dots("here", here, "accent", "ring", 16, glide=True, legend="this step"),
    )
    return Plot(
        "bic",
        f"{title} = {number(path[path[:, 1].argmin(), 0])}" if len(path) else title,
        marks,
        Bounds.around(np.vstack([path, here]), 0.08),
        "components k (click to set)",
        "BIC",
        height=270,
        drag=lambda xy: {"n_components": int(np.clip(round(xy[0]), 1, most))},
    )


@lru_cache(maxsize=3)
def best_bics(data: Sample, covariance_type: str, reg_covar: float) -> Floats:
    """For k from 1 to 8. The Gaussians come from a sample of the points, the BIC from them all."""
    rng = np.random.default_rng(0)
    few = data.some(BIC_POINTS)
    quick = Params(covariance_type=covariance_type, reg_covar=reg_covar, tol=2e-4, max_iter=60)

    def score(k: int) -> float:
        params = replace(quick, n_components=k)
        (last,) = deque(fit(few, params, Streams(rng, rng), None), maxlen=1)
        return bic(data, params, log_density(data, last.mixture, data.X).mean())

    ks = range(1, min(8, len(data.X)) + 1)
    return np.array([min(score(k) for _ in range(BIC_RESTARTS)) for k in ks])
