"""The canvas at a step of the user's code."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.by_shape import class_scores, is_drawable, linear_mark, scene_of
from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.roles import as_array
from mlviz.algorithms.supervised import (
    DECISION,
    curve_in_view,
    decision_regions,
    fitted_curve,
    probe_value,
    residual_sticks,
)
from mlviz.arrays import Floats
from mlviz.scene.marks import Dots, Lines, Mark, Regions, ellipse, segments
from mlviz.scene.scene import Grouping, Scene
from mlviz.scene.words import capitalised, number
from mlviz.usercode.panels import panels
from mlviz.usercode.predictions import Predictor, predictor_of

COVARIANCES = re.compile(r"^(?!.*inv).*(cov|sigma)", re.IGNORECASE)


def draw(now: AnyMoment) -> Scene:
    state: Any = now.state
    step, history, data = state.step, state.history, now.data
    scene, predictor = scene_of(now, step.reading), predictor_of(state)
    grouping = scene.grouping
    if grouping is None and history.groups < 0 and predictor.predicts:
        names = tuple(f"predict gives {k}" for k in range(predictor.groups))
        grouping = Grouping(data.ids, predictor.labels(data.X), names)
    name, loss = history.loss_name, now.loss if step.kind == "line" and now.step else step.loss
    name = name if name in history.numbers else capitalised(name)
    return replace(
        scene,
        marks=(
            *_model(now, predictor),
            *_trails(now),
            *_ellipses(now),
            *scene.marks,
            *_built_in(now),
        ),
        panels=partial(panels, now, predictor),
        figures=((name, "–" if loss is None else number(loss)),) * bool(name),
        probe=partial(_probe, now, predictor.weights),
        grouping=grouping,
    )


def _model(now: AnyMoment, predictor: Predictor) -> list[Mark]:
    data, marks = now.data, list[Mark]()
    if weights := predictor.weights:
        marks.append(linear_mark(now, weights))
    elif not predictor.predicts:
        return []
    elif data.regression:
        marks.append(fitted_curve(now, predictor.scores, "predict"))
    else:
        supervised = hasattr(now.params, "task")
        groups = tuple(data.classes.tolist() if supervised else range(predictor.groups))
        marks.append(Regions(DECISION, predictor.leads(now.view), groups, 2, legend="predict"))
    if data.regression and not data.is_slice:
        reach = 20 * now.view.size[1]
        fitted = np.clip(np.nan_to_num(predictor.scores(data.X)), data.y - reach, data.y + reach)
        marks.insert(0, residual_sticks(data, fitted))
    return marks


def _trails(now: AnyMoment) -> list[Mark]:
    state: Any = now.state
    if (centroids := state.step.reading.centroids) is None:
        return []
    moves = (each for step, each in state.history.moves if step < now.step)
    places = np.array([*(each for each in moves if each.shape == centroids.shape), centroids])
    paths = (path[is_drawable(path).all(axis=1)] for path in places.swapaxes(0, 1))
    return [
        Lines(f"trail {k}", (now.data.to_canvas(path),), k, 2, glide=True)
        for k, path in enumerate(paths)
        if len(path) > 1
    ]


def _ellipses(now: AnyMoment) -> list[Mark]:
    """Of a mixture, which has a 2 × 2 covariance for each mean."""
    means = now.state.step.reading.centroids
    if means is None or now.data.X.shape[1] != 2 or not is_drawable(means).all():
        return []
    for name, value in vars(now.state).items():
        found = as_array(value) if COVARIANCES.search(name) else None
        if found is not None and found.shape == (len(means), 2, 2) and is_drawable(found).all():
            paths = map(now.data.to_canvas, map(ellipse, means, found, [2] * len(means)))
            legend = f"{name}, at 2 standard deviations"
            return [
                Lines(f"{name} {k}", (path,), k, 2.4, glide=True, legend=legend * (not k))
                for k, path in enumerate(paths)
            ]
    return []


def _built_in(now: AnyMoment) -> list[Mark]:
    """What the built-in method has at this step, where it is being compared."""
    state: Any = now.state
    model, reading, data = state.history.built_in.get(now.step), state.step.reading, now.data
    if model is None or state.step.kind == "line" or not is_drawable(model).all():
        return []
    if model.ndim == 2:
        theirs, kept = data.to_canvas(model), is_drawable(reading.centroids).all(axis=1)
        gaps = segments(theirs[kept], data.to_canvas(reading.centroids[kept]))
        rings = Dots("built-in", theirs, "accent", "ring", 34, legend="built-in")
        return [Lines("gaps", gaps, "accent", 2, dashed=True), rings]
    weights = replace(reading.weights, values=model[:, None])
    if data.regression:
        path = curve_in_view(now, lambda X: weights.scores(X)[:, 0])
        return [Lines("built-in", path, "accent", 3, dashed=True, legend="built-in")]
    regions = decision_regions(data, partial(class_scores, weights))
    return [replace(regions, key="built-in", proposal=True, width=3, legend="built-in")]


def _probe(now: AnyMoment, weights: Any, xy: Floats) -> str:
    """It runs on the GUI thread, so it never asks the child."""
    if weights is None:
        return ""
    if now.data.regression:
        return probe_value(now.data, lambda X: weights.scores(X)[:, 0], xy)
    scores = weights.scores(now.data.from_canvas(xy[None]))[0]
    return f"score {', '.join(map(number, scores))}"
