"""The Gaussian mixture's scores and side panels."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from mlviz.algorithms.base import Streams
from mlviz.algorithms.clustering.mixture.fit import fit
from mlviz.algorithms.clustering.mixture.model import Now, bic, score_samples
from mlviz.algorithms.clustering.mixture.params import Params
from mlviz.algorithms.clustering.tables import FEW_ROWS, row_table
from mlviz.algorithms.staged import part
from mlviz.algorithms.variables import final_variables
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Lines, curve
from mlviz.scene.panels import Bar, Bars, Deferred, Panel, Plot, Table
from mlviz.scene.words import number, percent

BIC_POINTS = 1000
BIC_FEATURES = 20
BIC_RESTARTS = 4
MOST_RANKED = 300
MOST_COLUMNS = 5


def panels(now: Now) -> tuple[Panel, ...]:
    bars = tuple(Bar(f"component {k + 1}", w, percent(w), k) for k, w in enumerate(now.state.pi))
    weights = Bars("weights", "Mixing coefficients π", bars)
    if now.params.show == "density":
        return _ranking(now), weights
    table = (_responsibilities(now),) if "gamma" in now.state else ()
    title = "BIC"
    plot = Deferred("bic", title, partial(_bic_plot, now, title))
    plots = (plot,) * (now.data.X.shape[1] <= BIC_FEATURES)
    return (*table, weights, *plots) if len(now.rows) <= FEW_ROWS else (*plots, weights, *table)


def _responsibilities(now: Now) -> Table:
    gamma = now.state.gamma
    shown = range(min(len(gamma), MOST_COLUMNS))
    return row_table(
        now,
        "responsibilities",
        "Responsibilities γ" + f", first {len(shown)} components" * (len(shown) < len(gamma)),
        [f"k = {k + 1}" for k in shown],
        lambda row: [f"{gamma[k, row]:.4f}" for k in shown],
        lambda row: int(gamma[:, row].argmax()),
    )


def _ranking(now: Now) -> Plot:
    scores = score_samples(now.state, now.data.X)
    n, level = len(scores), np.quantile(scores, now.params.flagged)
    ranks = np.unique(np.linspace(0, n - 1, MOST_RANKED).astype(int))
    rows = np.argsort(scores)[ranks]
    xy, low = np.column_stack([100 * ranks / n, scores[rows]]), scores[rows] < level
    bounds, cut = Bounds.around(xy, 0.06), 100 * now.params.flagged
    upright = np.array([[cut, bounds.bottom], [cut, bounds.top]])
    marks = (
        Dots("usual", xy[~low], "muted", size=5, ids=now.data.ids[rows[~low]]),
        Dots("low", xy[low], "negative", size=8, ids=now.data.ids[rows[low]], legend="anomaly"),
        Lines("cut", (upright,), dashed=True, legend="threshold", hint="drag it"),
    )
    return Plot(
        "ranking",
        "The points, lowest density first" + part(len(rows), n, "rows"),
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
    here = np.array([[params.n_components, bic(now.data, params, now.loss)]])
    most = len(bics)
    path = path[np.isfinite(bics)]
    marks = (
        Lines("curve", (path,) if len(path) else (), legend=f"best of {BIC_RESTARTS} runs"),
        Dots("ks", path, size=8),
        Dots("here", here, "accent", "ring", 16, glide=True, legend="this step"),
    )
    return Plot(
        "bic",
        f"{title}: lowest at K = {number(path[path[:, 1].argmin(), 0])}" if len(path) else title,
        marks,
        Bounds.around(np.vstack([path, here]), 0.08),
        "components K",
        "BIC",
        height=270,
        hint="click to set K",
        drag=lambda xy: {"n_components": int(np.clip(round(xy[0]), 1, most))},
    )


@lru_cache(maxsize=3)
def best_bics(data: Sample, covariance_type: str, reg_covar: float) -> Floats:
    """For K from 1 to 8. The Gaussians come from a sample of the points, the BIC from them all."""
    rng = np.random.default_rng(0)
    few = data.some(BIC_POINTS)
    quick = Params(covariance_type=covariance_type, reg_covar=reg_covar, tol=2e-4, max_iter=60)

    def score(k: int) -> float:
        params = replace(quick, n_components=k)
        last = final_variables(fit(few, params, Streams(rng, rng), None))
        return bic(data, params, score_samples(last, data.X).mean())

    ks = range(1, min(8, len(data.X)) + 1)
    return np.array([min(score(k) for _ in range(BIC_RESTARTS)) for k in ks])
