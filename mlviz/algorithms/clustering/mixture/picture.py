"""What the Gaussian mixture draws on the canvas."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.algorithms.clustering.mixture.model import (
    Now,
    bic,
    responsibilities,
    score_samples,
)
from mlviz.algorithms.clustering.mixture.panels import panels
from mlviz.algorithms.clustering.wording import cluster_names
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Heat, Lines, Mark, ellipse, pointwise, some_dots
from mlviz.scene.scene import Grouping, Scene
from mlviz.scene.space import RAISED, Camera, Dots3D, Space, Surface
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import number, percent

AMBIGUOUS = 0.8  # a point whose largest responsibility is less
MOST_RINGS = 300
MOST_POINTS = 5000


def draw(now: Now) -> Scene:
    state, marks = now.state, _gaussians(now)
    if now.params.show == "density":
        marks += _anomalies(now)
    elif state.phase == "expectation":
        xy = now.data.xy[state.gamma.max(axis=0) < AMBIGUOUS]
        legend = f"no responsibility over {AMBIGUOUS}"
        marks.append(
            some_dots(Dots("ambiguous", xy, "accent", "ring", 18, legend=legend), MOST_RINGS)
        )
    figures = (
        ("BIC", number(bic(now.data, now.params, now.loss), 4)),
        ("Iteration", str(state.iteration)),
    )
    raised = {RAISED: partial(_density, now)} if _is_planar(now.data) else {}
    shown = tuple(marks), partial(panels, now), figures, partial(_probe, now), _grouping(now)
    return Scene(*shown, on_request=raised)


def _is_planar(data: Sample) -> bool:
    return data.X.shape[1] == 2 and not data.points.categories


def _density(now: Now) -> Space:
    """Each point lies on the surface, so its height is its likelihood."""
    state, data, n = now.state, now.data, len(now.data.X)
    heights = pointwise(lambda xy: np.exp(score_samples(state, data.from_canvas(xy))))
    surface, rows = Surface("density", heights, legend="density"), some_rows(n, MOST_POINTS)
    groups = state.gamma.argmax(axis=0)[rows] if "gamma" in state else -1
    marks: list[Mark] = [
        Dots3D(
            "points", data.xy[rows], groups, "point", 6 if n <= 500 else 4, data.ids[rows], out_of=n
        )
    ]
    if now.params.show == "density":
        scores = score_samples(state, data.X)
        level = np.quantile(scores, now.params.flagged)
        surface = replace(surface, level=float(np.exp(level)), level_legend="threshold")
        low = data.xy[rows][scores[rows] < level]
        marks.append(Dots3D("anomalies", low, "negative", "ring", 15, legend="anomaly"))
    centres = data.to_canvas(state.mu)
    marks.append(Dots3D("means", centres, np.arange(len(centres)), "centre", 12, legend="mean"))
    bounds, labels = Bounds.around(data.corners, 0.12), (*data.points.plane.names, "density")
    return Space(
        RAISED, "The mixture's density", (surface, *marks), bounds, labels,
        equal_axes=2, tallness=0.5, camera=Camera(-20, 32),
    )  # fmt: skip


def every_responsibility(now: Now) -> Floats:
    """A row for each point, training or test."""
    state, data = now.state, now.data
    gamma = np.zeros((len(data.points), len(state.pi)))
    gamma[~data.is_test] = state.gamma.T
    gamma[data.is_test] = responsibilities(state, data.X_test).T
    return gamma


def _grouping(now: Now) -> Grouping:
    state, data = now.state, now.data
    if "gamma" not in state:
        return Grouping(data.points.ids, np.full(len(data.points), -1), (), "before the E step")
    gamma = every_responsibility(now)
    names = cluster_names(len(state.pi), "component")
    return Grouping(data.points.ids, gamma.argmax(axis=1), names, shares=gamma)


def _gaussians(now: Now) -> list[Mark]:
    state, onto = now.state, now.data.scaler.scale[:, None] * now.data.points.plane.onto
    centres, faint = now.data.to_canvas(state.mu), now.params.show == "density"
    marks: list[Mark] = []
    outlines: list[Floats] = []
    for k, centre in enumerate(centres):
        covariance = onto.T @ state.Sigma[k] @ onto
        if now.data.X.shape[1] == 1:
            paths: tuple[Floats, ...] = (
                _density_curve(now, k, centre[0], np.sqrt(covariance[0, 0])),
            )
            legend = "weighted density"
        else:
            paths = tuple(ellipse(centre, covariance, radius) for radius in (1, 2))
            legend = "1 and 2 standard deviations"
        width, fill = (1.0, 0.0) if faint else (2.2, 0.08)
        legend = "" if k else legend
        marks.append(Lines(f"gaussian {k}", paths, k, width, glide=True, fill=fill, legend=legend))
        outlines.append(paths[0])
    # All of them as one unseen mark, for hovering over Sigma to light.
    marks.append(Lines("ellipses", tuple(outlines), "muted", 1, opacity=0))
    groups = np.arange(len(centres))
    return [*marks, Dots("means", centres, groups, "centre", 17, glide=True, legend="mean")]


def _density_curve(now: Now, k: int, mean: float, deviation: float) -> Floats:
    """Scaled so that the tallest fits the view."""
    state, z = now.state, np.linspace(-4, 4, 65)
    peaks = state.pi / np.sqrt(state.Sigma[:, 0, 0])
    height = 0.7 * abs(now.view.top) * peaks[k] / peaks.max()
    return np.column_stack([mean + deviation * z, height * np.exp(-(z**2) / 2)])


def _anomalies(now: Now) -> list[Mark]:
    data, state = now.data, now.state
    scores = score_samples(state, data.X)
    level = np.quantile(scores, now.params.flagged)
    span = scores.max() - level or 1.0

    def tint(xy: Floats) -> Floats:
        above = (score_samples(state, data.from_canvas(xy)) - level) / span
        return np.asarray(np.maximum(0.2 + 0.8 * above, 0))

    low = data.xy[scores < level]
    return [
        Heat("density", pointwise(tint), level=0.2, level_legend="threshold", legend="density"),
        Dots("anomalies", low, "negative", "spotlight", 20, legend="anomaly"),
    ]


def _probe(now: Now, xy: Floats) -> str:
    state, row = now.state, now.data.from_canvas(xy[None])
    gamma, score = responsibilities(state, row)[:, 0], score_samples(state, row)[0]
    lines = [f"component {k + 1}: {percent(gamma[k])}" for k in np.argsort(-gamma)[:3]]
    denser = percent(float((score_samples(state, now.data.X) > score).mean()))
    return "\n".join([*lines, f"log density {number(score)}", f"{denser} of points are likelier"])
