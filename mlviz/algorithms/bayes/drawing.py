"""Draws Gaussians and boundaries for the models in this folder."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mlviz.algorithms.supervised import Model, decision_regions
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Lines, Regions, ellipse, segments
from mlviz.scene.subsets import some_rows

MOST_SPOKES = 300


def onto_canvas(data: Sample) -> Floats:
    """Features x 2: how far a unit of each of the model's features goes on the canvas."""
    return np.asarray(data.scaler.scale[:, None] * data.points.plane.onto)


def rings(data: Sample, k: int, mean: Floats, covariance: Floats, legend: str) -> Lines:
    """One and two standard deviations round a mean. The covariance is in the canvas's units."""
    centre = data.to_canvas(mean[None])[0]
    paths = tuple(ellipse(centre, covariance, radius) for radius in (1, 2))
    role = int(data.classes[k])
    return Lines(f"rings {k}", paths, role, 2, glide=True, fill=0.08, legend=legend)


def contours(data: Sample, means: Floats, covariances: list[Floats]) -> Lines:
    """Every class's inner ring in one unseen mark, for a hovered variable to light."""
    pairs = zip(data.to_canvas(means), covariances, strict=True)
    return Lines("contours", tuple(ellipse(*pair, 1) for pair in pairs), opacity=0)


def ellipses(
    data: Sample, means: Floats, covariances: Iterable[Floats], legend: str
) -> list[Lines]:
    """Every class's rings. The covariances are in the model's units."""
    onto = onto_canvas(data)
    shapes = [onto.T @ S @ onto for S in covariances]
    each = [rings(data, k, means[k], S, "" if k else legend) for k, S in enumerate(shapes)]
    return [*each, contours(data, means, shapes)]


def spokes(data: Sample, means: Floats) -> Lines:
    rows = some_rows(len(data.X), MOST_SPOKES)
    paths = segments(data.xy[rows], data.to_canvas(means)[data.y[rows]])
    return Lines("spokes", paths, "muted", 1, opacity=0.4, out_of=len(data.X))


def mean_dots(data: Sample, means: Floats) -> Dots:
    roles = data.classes[: len(means)]
    return Dots("means", data.to_canvas(means), roles, "centre", 16, legend="mean")


def regions(data: Sample, scores: Model) -> Regions:
    # Scores, unlike probabilities, stay smooth across a sharp boundary.
    return decision_regions(data, scores, full_lead=4)


def former_boundary(data: Sample, scores: Model, legend: str) -> Regions:
    return replace(
        regions(data, scores), key="former", proposal=True, tint_legend="", legend=legend
    )
