"""The folds, each one's model and validation rows, and their scores."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.arrays import Bounds
from mlviz.resampling.cross_validation.phases import metric_of
from mlviz.resampling.drawing import (
    MOST_RINGS,
    faint_fits,
    fit_mark,
    probe_of,
    sizing_of,
    validation_rings,
)
from mlviz.scene.marks import Dots, Lines, Mark, curve, segments, some_dots
from mlviz.scene.panels import Grid, Panel, Plot
from mlviz.scene.scene import Grouping, Scene

MOST_IN_GRID = 10  # folds


def draw(now: AnyMoment) -> Scene:
    state, text = now.state, metric_of(now).text
    scene = Scene(panels=partial(_panels, now), sizing=sizing_of(now.data))
    if state.phase == "split":
        names = tuple(f"fold {n + 1}" for n in range(state.k))
        grouping = Grouping(now.data.ids, state.folds, names, "in no fold")
        figures = ("Folds", f"{state.k:,}"), ("To beat", text(state.score))
        return replace(scene, figures=figures, grouping=grouping)
    if state.phase == "average":
        means = (
            ("Validation mean", text(state.score)),
            ("Spread (sd)", text(state.spread)),
            ("Training", text(np.mean(state.training_scores))),
        )
        marks = (faint_fits(now, state.models, "each fold's fit"),)
        return replace(scene, marks=marks, figures=means)
    return replace(
        scene,
        marks=(fit_mark(now, state.model, f"fold {state.fold + 1}'s"), *_validated(now)),
        figures=(("Validation", text(state.score)), ("Training", text(state.training_scores[-1]))),
        probe=probe_of(state.model),
    )


def _validated(now: AnyMoment) -> list[Mark]:
    state, rings = now.state, validation_rings(now.data, now.state.validation)
    xy = now.data.xy[state.validation]
    if now.data.regression:
        sticks = segments(xy, np.column_stack([xy[:, 0], state.y_hat]))[:MOST_RINGS]
        return [rings, Lines("y_hat", sticks, "accent", 2, legend="its errors", out_of=len(xy))]
    wrong = xy[state.y_hat != state.y[state.validation]]
    crosses = Dots("y_hat", wrong, "negative", "cross", 12, legend="misclassified")
    return [rings, some_dots(crosses, MOST_RINGS)]


def _panels(now: AnyMoment) -> tuple[Panel, ...]:
    return (_folds(now), _scores(now)) if now.state.k <= MOST_IN_GRID else (_scores(now),)


def _folds(now: AnyMoment) -> Grid:
    """A row for each fit. The test set has a column that no fit touches."""
    state, data, k = now.state, now.data, now.state.k
    scores, tested = vars(state).get("scores", ()), bool(data.is_test.any())
    tints = np.c_[np.where(np.eye(k), 0.75, 0.18), np.zeros((k, int(tested)))]
    touched = np.zeros(tints.shape, dtype=bool)
    if state.phase == "validate":
        touched[state.fold, state.fold] = True

    def text(fit: int, fold: int) -> str:
        if fold == fit:
            return metric_of(now).text(scores[fit]) if fit < len(scores) else "?"
        return "train" if fold < k else "–"

    return Grid(
        "folds",
        "Each fold validates once, and trains the rest",
        tints,
        text,
        tuple(f"fit {n + 1}" for n in range(k)),
        (*(f"fold {n + 1}" for n in range(k)), *["test"] * tested),
        touched=touched,
        members=lambda _, n: data.ids[state.folds == n] if n < k else data.points.ids[data.is_test],
    )


def _scores(now: AnyMoment) -> Plot:
    state, metric, ends = now.state, metric_of(now), np.array([0.5, now.state.k + 0.5])
    validation, training = (np.array(vars(state).get(n, ())) for n in ("scores", "training_scores"))
    folds, marks = np.arange(len(validation)) + 1.0, list[Mark]()
    heights = np.r_[validation, training, 0 if metric.is_error else 1]
    if state.phase == "average":
        edges = state.score + state.spread * np.array([-1, -1, 1, 1])
        heights = np.r_[heights, edges]
        marks += [
            Lines(
                "spread", curve(ends[[0, 1, 1, 0]], edges), "accent", 0, fill=0.14, legend="± 1 sd"
            ),
            Lines("score", curve(ends, np.full(2, state.score)), "accent", 2.6, legend="mean"),
        ]
    size = 11 if state.k <= 20 else 6
    marks += [
        Dots(
            "training_scores", curve(folds, training)[0], "muted", "ring", size, legend="training"
        ),
        Dots("scores", curve(folds, validation)[0], "ink", size=size, legend="validation"),
    ]
    heights = heights if len(validation) else np.r_[heights, state.score]
    corners = np.column_stack(
        [ends, [heights.min(), heights.max() if np.ptp(heights) else heights[0] + 0.1]]
    )
    names = ("", *map(str, range(1, state.k + 1))) if state.k <= MOST_IN_GRID else ()
    title = f"{metric.label} of each fold"
    box = Bounds.around(corners, 0.08)._replace(left=ends[0], right=ends[1])
    return Plot("fold-scores", title, tuple(marks), box, "fold", metric.name, x_names=names)
