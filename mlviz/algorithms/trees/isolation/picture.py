"""What the isolation forest draws: each tree's random splits, and the map of anomaly scores."""

from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.supervised import label_places
from mlviz.algorithms.trees.ensemble_picture import EnsemblePicture, outline
from mlviz.algorithms.trees.inputs import inputs_of
from mlviz.algorithms.trees.isolation.fit import USUAL_THRESHOLD, anomaly_score, is_above
from mlviz.algorithms.trees.isolation.panels import (
    Followed,
    Now,
    followed_pair,
    histogram,
    leaf_of,
    node_size_plot,
    path_plot,
)
from mlviz.algorithms.trees.tree_picture import TreePicture, rings
from mlviz.arrays import Floats, Ints
from mlviz.scene.marks import Boxes, Dots, Heat, Labels, Lines, Mark
from mlviz.scene.panels import Tip
from mlviz.scene.scene import Grouping, Handles, Scene, Sizing
from mlviz.scene.words import count, number

PALEST, DARKEST = 0.4, 0.8  # the scores at the ends of the map's tint


def threshold_of(now: Now) -> float:
    return float(now.state.tau) if now.state.phase == "flag" else USUAL_THRESHOLD


def scores_of(now: Now, X: Floats) -> Floats:
    if not len(now.state.forest):
        return np.full(len(X), USUAL_THRESHOLD)
    return anomaly_score(now.state.forest.mean(X)[0], len(now.state.sample))


def labels_of(now: Now, scores: Floats) -> Ints:
    """-1 for an anomaly, otherwise 1."""
    return np.where(is_above(scores, threshold_of(now)), -1, 1)


def draw(now: Now) -> Scene:
    state, data, pair = now.state, now.data, followed_pair(now)
    growing = state.phase in ("split", "path")
    figures, sizing = [("Trees", f"{len(state.forest):,}")], None
    grouping = Grouping(data.points.ids, np.zeros(len(data.points), dtype=int), ("point",))
    if state.phase == "flag":
        figures.insert(0, ("Anomalies", f"{state.anomaly.sum():,}"))
        grouping = Grouping(data.points.ids, state.anomaly.astype(int), ("normal", "anomaly"))
    if growing and len(state.sample) < len(data.X):
        unused = np.bincount(state.sample, minlength=len(data.X)) == 0
        sizing = Sizing(data.ids, np.ones(len(unused)), "", unused, "not in the subsample")
    return Scene(
        tuple(_tree_marks(now, pair) if growing else _map(now, pair)),
        lambda: (
            (histogram(now), path_plot(now, pair))
            if len(state.forest)
            else (node_size_plot(now, pair),)
        ),
        tuple(figures),
        partial(_probe, now),
        grouping,
        Handles("follow", data.xy[[pair[0].row]], is_start=False, value=lambda xy: tuple(xy[0])),
        sizing,
        describe=partial(_describe, now),
    )


def _ring(now: Now, point: Followed, text: str) -> list[Mark]:
    xy, hint = now.data.xy[[point.row]], "drag it" if point.role == "accent" else ""
    ring = Dots(point.name, xy, point.role, "ring", 22, legend=f"{point.name} point", hint=hint)
    # Words could not be read in the crowd.
    words = Labels(point.name, label_places(now, xy), (text,), point.role, 15, centred=True)
    return [ring, words] if hint else [ring]


def _tree_marks(now: Now, pair: tuple[Followed, ...]) -> list[Mark]:
    tree, picture = now.state.tree, TreePicture(now.state.tree, inputs_of(now.data))
    marks: list[Mark] = [picture.splits("muted", 1, "random split")]
    for point in pair[::-1]:
        leaf = leaf_of(now, point)
        splits = picture.slice.splits_made(np.array(tree.path_to(leaf)[:-1], dtype=int))
        marks.append(Lines(point.name, splits, point.role, 3 if point.role == "accent" else 2))
        if now.data.is_slice:
            left = now.data.xy[picture.rows(leaf)]
            marks.append(
                rings(f"with {point.name}", left, f"in the {point.name} point's leaf", point.role)
            )
        elif picture.slice.met[leaf]:
            marks.append(Boxes(point.name, picture.slice.boxes[[leaf]], point.role, 0.6))
        marks += _ring(now, point, count(int(tree.depth[leaf]), "split"))
    return marks


def _map(now: Now, pair: tuple[Followed, ...]) -> list[Mark]:
    state, picture = now.state, EnsemblePicture(now.state.forest, now)

    def scores(total: Floats) -> Floats:
        return anomaly_score(total[0] / len(state.forest), len(state.sample))

    def tint(score: Any) -> Any:
        return (score - PALEST) / (DARKEST - PALEST)

    traced = state.phase == "flag" and not picture.is_exact
    marks: list[Mark] = [
        Heat(
            "scores",
            lambda xs, ys: np.maximum(tint(scores(picture.total(xs, ys))), 0),
            "muted",
            level=tint(state.tau) if traced else None,
            level_legend="threshold" if traced else "",
            legend="anomaly score",
        )
    ]
    if state.phase == "flag" and picture.is_exact:
        xs, ys, total = picture.cells()
        edge = outline(xs, ys, labels_of(now, scores(total)))
        marks.append(Lines("threshold", edge, "ink", 2.2, legend="threshold"))
    for point in pair:
        marks += _ring(now, point, f"{state.s[point.row]:.2f}")
    return marks


def _probe(now: Now, xy: Floats) -> str:
    if not len(now.state.forest):
        return "no score yet"
    row = now.data.from_canvas(xy[None])
    path = now.state.forest.mean(row)[0, 0]
    return f"score {scores_of(now, row)[0]:.2f}\nmean path length {number(path)}"


def _describe(now: Now, id: int) -> Tip | None:
    scores = now.state.s[now.data.ids == id]
    return Tip(f"score {scores[0]:.2f}") if len(scores) and len(now.state.forest) else None
