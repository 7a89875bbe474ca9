"""The two points that the isolation forest follows, and its plots."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.trees.isolation.params import Params
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample
from mlviz.scene.marks import Boxes, Dots, Lines, Mark, Role, curve
from mlviz.scene.panels import Changes, Plot

Now = Moment[Sample, Params]

BINS = 30


class Followed(NamedTuple):
    """A point whose paths are shown."""

    row: int
    name: str
    role: Role


def followed_pair(now: Now) -> tuple[Followed, Followed]:
    """The user's choice, at first the farthest out, and one from the thick of the points."""
    data = now.data
    ranges = np.ptp(data.xy, axis=0)
    scale = np.where(ranges > 0, ranges, 1)

    def distances(place: Any) -> Floats:
        return np.asarray((((data.xy - place) / scale) ** 2).sum(axis=1))

    cells = ((data.xy - data.xy.min(axis=0)) / scale * 5.99).astype(int) @ [6, 1]
    crowd = distances(data.xy[cells == np.bincount(cells).argmax()].mean(axis=0))
    if now.params.follow is None:
        chosen = distances(data.xy.mean(axis=0)).argmax()
    else:
        chosen = distances(now.params.follow).argmin()
    return Followed(int(chosen), "followed", "accent"), Followed(
        int(crowd.argmin()), "typical", "ink"
    )


def leaf_of(now: Now, point: Followed) -> int:
    return int(now.state.tree.apply(now.data.X[[point.row]])[0])


def _contamination_at(scores: Floats, place: Floats) -> Changes:
    share = np.clip(np.mean(scores > place[0]), 0.5 / len(scores), 0.5)
    return {"contamination": float(f"{share:.3g}")}


def histogram(now: Now) -> Plot:
    state, scores = now.state, now.state.s
    low, high = min(0.35, scores.min()), max(0.75, scores.max())
    counts, edges = np.histogram(scores, BINS, (low, high))
    bars, top = np.column_stack([edges[:-1], edges[1:], 0 * counts, counts]), 1.1 * counts.max()
    marks: list[Mark] = [Boxes("counts", bars, 0, 3.5)]
    hint, drag = "", None
    if state.phase == "flag":
        tau = state.tau
        above = bars[bars[:, 1] > tau]
        above[:, 0] = np.maximum(above[:, 0], tau)
        marks += [
            Boxes("flagged", above, 1, 4),
            Lines("threshold", curve(np.full(2, tau), np.array([0, top])), "ink", 3),
        ]
        hint, drag = "drag the threshold", partial(_contamination_at, scores)
    bounds = Bounds(low - 0.01, high + 0.01, 0, top)
    return Plot(
        "anomaly-scores",
        "Anomaly scores",
        tuple(marks),
        bounds,
        "anomaly score",
        height=210,
        drag=drag,
        hint=hint,
    )


def path_plot(now: Now, pair: tuple[Followed, ...]) -> Plot:
    forest = now.state.forest
    paths = np.hstack([forest.each(now.data.X[point.row]) for point in pair])
    trees = np.arange(1.0, len(forest) + 1)
    marks: list[Mark] = []
    for point, lengths in zip(pair, paths.T, strict=True):
        mean = curve(trees, lengths.cumsum() / trees)
        marks += [
            Dots(point.name, np.column_stack([trees, lengths]), point.role, size=5),
            Lines(point.name, mean, point.role, legend=f"{point.name} point's mean"),
        ]
    bounds = Bounds(0, now.params.n_estimators + 1, 0, 1.1 * paths.max())
    return Plot("paths", "Path length in each tree", tuple(marks), bounds, "tree", height=210)


def node_size_plot(now: Now, pair: tuple[Followed, ...]) -> Plot:
    tree, m = now.state.tree, len(now.state.sample)
    marks: list[Mark] = []
    for point in pair:
        sizes = tree.size[tree.path_to(leaf_of(now, point))].astype(float)
        (path,) = curve(np.arange(len(sizes)), sizes)
        marks += [
            Lines(point.name, (path,), point.role, legend=f"{point.name} point"),
            Dots(point.name, path, point.role, size=7),
        ]
    bounds = Bounds(-0.2, (m - 1).bit_length() + 0.2, -0.04 * m, 1.05 * m)
    return Plot("sizes", "Points left in its node", tuple(marks), bounds, "depth", height=210)
