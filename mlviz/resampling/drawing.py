"""A fitted model on the canvas: in full, or as one of many faint ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.supervised import curve_in_view, decision_regions
from mlviz.arrays import Bools, Bounds, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.resampling.model import Model
from mlviz.scene.marks import Dots, GridFunction, Lines, Mark, pointwise, some_dots
from mlviz.scene.scene import Sizing
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import number
from mlviz.training.sampling import contour_lines

GRID = 100, 64  # places across and up at which each of many models is asked
MOST_FAINT = 50
MOST_RINGS = 400


class Outline:
    """A model's curve or boundary in one view, and for a classifier who wins at each place."""

    def __init__(self, model: Model, view: Bounds) -> None:
        self.view, data = view, model.data
        if data.regression:
            (self.path,) = curve_in_view(replace(model.now, view=view), model.at)
            return
        scores = pointwise(lambda xy: model.class_scores(data.from_canvas(xy)))(*view.axes(*GRID))
        self.winners: Ints = data.classes[scores.argmax(axis=0)]
        self.path = boundary_of(scores, view)


_outlines: WeakKeyDictionary[Model, Outline] = WeakKeyDictionary()


def outline_of(model: Model, view: Bounds) -> Outline:
    """Every later step draws it again, so it is kept until the view changes."""
    if (found := _outlines.get(model)) is None or found.view != view:
        found = _outlines[model] = Outline(model, view)
    return found


def boundary_of(scores: Floats, view: Bounds) -> Floats:
    """From each class's score on a grid over the view. Rows of NaN part the lines."""
    scores = np.nan_to_num(scores.clip(-1e30, 1e30))
    # Two classes share a stretch, which is traced once, or its dashes would merge.
    earlier, later = np.maximum.accumulate(scores), np.maximum.accumulate(scores[::-1])[::-1]
    leads = scores[:-1] - later[1:]
    leads[1:][earlier[:-2] > later[1:-1]] = np.nan
    return contour_lines(view, leads, [0])[0]


def interpolated(layers: Floats, view: Bounds) -> GridFunction:
    def weights(wanted: Floats, known: Floats) -> Floats:
        apart = np.abs(wanted[:, None] - known) / (known[1] - known[0])
        return np.asarray(np.maximum(1 - apart, 0))

    across, up = view.axes(*GRID)
    return lambda xs, ys: weights(ys, up) @ layers @ weights(xs, across).T


def fit_mark(now: AnyMoment, model: Model, whose: str) -> Mark:
    if model.data.regression:
        path = outline_of(model, now.view).path
        return Lines("model", (path,), "ink", 3, glide=True, legend=f"{whose} curve")
    regions = decision_regions(model.data, model.class_scores, tint_legend="")
    return replace(regions, key="model", legend=f"{whose} boundary")


def faint_fits(now: AnyMoment, models: Sequence[Model], legend: str) -> Lines:
    shown = some_rows(len(models), MOST_FAINT)
    paths = tuple(outline_of(models[n], now.view).path for n in np.arange(len(models))[shown])
    opacity = float(np.interp(len(paths), [5, 30], [0.7, 0.35]))
    return Lines("models", paths, "muted", 1.4, opacity=opacity, legend=legend, out_of=len(models))


def validation_rings(data: Sample, rows: Bools) -> Dots:
    rings = Dots("validation", data.xy[rows], "accent", "ring", 18, legend="validation set")
    return some_dots(rings, MOST_RINGS)


def sizing_of(data: Sample, areas: Floats | float = 1, legend: str = "") -> Sizing:
    """The areas are the training rows'. The test set takes no part, so it steps back."""
    every = np.full(len(data.points), 0.3)
    every[~data.is_test] = areas
    return Sizing(data.points.ids, every, legend)


def probe_of(model: Model) -> Callable[[Floats], str]:
    return partial(_prediction_at, model)


def _prediction_at(model: Model, xy: Floats) -> str:
    data = model.data
    (made,) = model.at(data.from_canvas(xy[None]))
    text = number(float(made)) if data.regression else data.points.class_names[int(made)]
    return f"This fit predicts {text}"
