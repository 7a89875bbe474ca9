"""What naive Bayes draws: each feature's densities, and the contours of their product."""

from functools import partial

import numpy as np

from mlviz.algorithms.bayes.drawing import contours, former_boundary, onto_canvas, regions, rings
from mlviz.algorithms.bayes.naive.model import (
    DECIDED,
    Now,
    classes_fitted,
    columns_of,
    gaussians,
    log_likelihoods,
    scores,
    worked_row,
)
from mlviz.algorithms.bayes.naive.panels import SPREAD, panels, probe
from mlviz.algorithms.bayes.naive.phases import PRIORS_DIFFER
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Labels, Lines, Mark, segments, some_dots
from mlviz.scene.scene import Scene

PEAK_SHARE = 0.17  # of the canvas, for the tallest density
EDGE = 0.055  # of the canvas, left for the tick labels
MOST_RINGED = 300


def draw(now: Now) -> Scene:
    state, data, fitted = now.state, now.data, classes_fitted(now)
    marks: list[Mark] = [regions(data, partial(scores, now))] if state.phase in DECIDED else []
    if state.phase == "posterior" and np.ptp(state.prior) > PRIORS_DIFFER:
        marks.append(former_boundary(data, partial(log_likelihoods, now), "without priors"))
    marks += _gaussians(now) if gaussians(now) else [] if fitted else [_counts(data)]
    if state.phase in ("counts", "gaussians"):
        own = Dots("own", data.xy[data.y == state.k], "accent", "halo", 20, legend="this class")
        marks.append(some_dots(own, MOST_RINGED))
    elif state.phase in DECIDED:
        xy = data.xy[[worked_row(now)]]
        marks.append(Dots("worked", xy, "accent", "spotlight", 24))
    figures = (("Classes fitted", f"{fitted} of {len(state.prior)}"),)
    return Scene(tuple(marks), partial(panels, now), figures, partial(probe, now))


def _counts(data: Sample) -> Labels:
    counts = np.bincount(data.y).tolist()
    xy = np.array([data.xy[data.y == k].mean(axis=0) for k in range(len(counts))])
    texts = tuple(f"{data.class_name(k)}: {n:,} of {len(data.y):,}" for k, n in enumerate(counts))
    return Labels("counts", xy, texts, size=20, centred=True)


def _gaussians(now: Now) -> list[Mark]:
    """Each class's densities along the canvas's edges, and the contours of their product."""
    state, data, view = now.state, now.data, now.view
    onto, last = onto_canvas(data), len(state.mean) - 1
    columns = columns_of(now)
    means = np.tile(data.X.mean(axis=0) if columns.categories else 0.0 * data.X[0], (last + 1, 1))
    means[:, columns.numeric], onto = state.mean, onto[columns.numeric]
    centres, covariances = data.to_canvas(means), [onto.T * var @ onto for var in state.var]
    deviations = np.sqrt([covariance.diagonal() for covariance in covariances])
    corner, axes = np.array([view.left, view.bottom]) + EDGE * view.size, onto.any(axis=0)
    if not axes.any():
        return []
    # One needle-thin density must not flatten all the others.
    narrowest = np.maximum(deviations.min(axis=0), deviations.max(axis=0) / 6)
    marks: list[Mark] = []
    for k, (centre, deviation) in enumerate(zip(centres, deviations, strict=True)):
        paths = []
        for along in np.flatnonzero(axes):
            across, tallest = 1 - along, PEAK_SHARE * view.size[1 - along] * (1 - 0.3 * along)
            height = tallest * min(narrowest[along] / deviation[along], 1.5)
            path = np.empty((len(SPREAD), 2))
            path[:, along] = centre[along] + deviation[along] * SPREAD
            path[:, across] = corner[across] + height * np.exp(-(SPREAD**2) / 2)
            paths.append(path)
        role, legend = int(data.classes[k]), "" if k else "Gaussian densities"
        marks.append(Lines(f"densities {k}", tuple(paths), role, 2.2, fill=0.2, legend=legend))
        if axes.all() and (k < last or state.phase != "gaussians"):
            marks.append(rings(data, k, means[k], covariances[k], ""))
    marks.append(contours(data, means, covariances))
    if state.phase == "likelihood":
        feet = np.where(np.eye(2), centres[last], corner)[axes]
        guides = segments(feet, np.broadcast_to(centres[last], feet.shape))
        marks.append(Lines("guides", guides, "accent", 2, dashed=True, legend="means"))
    return marks
