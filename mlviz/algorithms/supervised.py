"""Marks that every classifier or regressor draws. Each takes a function of the model's rows."""

from collections.abc import Callable

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.scene.marks import Lines, Regions, curve, leads_of, pointwise, segments
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import number, percent

Model = Callable[[Floats], Floats]

# A mark with this key shows the whole model's decision, and gives way to a dragged threshold.
DECISION = "regions"
CURVE_POINTS = 480
MOST_STICKS = 500


def decision_regions(
    data: Sample, scores: Model, full_lead: float = 1.6, tint_legend: str = "probability"
) -> Regions:
    """`scores` has a row for each class. The default tint suits probabilities."""
    leads = pointwise(lambda xy: leads_of(scores(data.from_canvas(xy))))
    groups = tuple(data.classes.tolist())
    return Regions(DECISION, leads, groups, full_lead, tint_legend=tint_legend, legend="boundary")


def curve_in_view(now: AnyMoment, predict: Model) -> tuple[Floats]:
    """A regressor's path from one side of the canvas to the other."""
    xs, reach = np.linspace(now.view.left, now.view.right, CURVE_POINTS), 20 * now.view.size[1]
    heights = np.nan_to_num(predict(now.data.from_canvas(np.column_stack([xs, 0 * xs]))))
    return curve(xs, np.clip(heights, now.view.bottom - reach, now.view.top + reach))


def fitted_curve(now: AnyMoment, predict: Model, legend: str = "prediction") -> Lines:
    return Lines("prediction", curve_in_view(now, predict), "ink", 3, glide=True, legend=legend)


def residual_sticks(data: Sample, fitted: Floats, legend: str = "residual") -> Lines:
    rows = some_rows(len(fitted), MOST_STICKS)
    xy = data.xy[rows]
    sticks = segments(xy, np.column_stack([xy[:, 0], fitted[rows]]))
    return Lines(
        "residuals",
        sticks,
        "muted",
        1.4,
        opacity=0.7,
        glide=True,
        legend=legend,
        out_of=len(fitted),
    )


def probe_probabilities(data: Sample, probabilities: Model, xy: Floats) -> str:
    p = probabilities(data.from_canvas(xy[None]))[:, 0]
    return "\n".join(f"{data.class_name(k)}  {percent(p[k])}" for k in np.argsort(-p)[:3])


def probe_value(data: Sample, predict: Model, xy: Floats) -> str:
    value = float(predict(data.from_canvas(xy[None]))[0])
    return (
        f"at {data.points.plane.names[0]} = {number(xy[0])}\n{data.target_name} = {number(value)}"
    )


def label_places(now: AnyMoment, xy: Floats) -> Floats:
    """Under points, as row numbers are to their right; or above, to keep clear of the axis."""
    gap = 0.055 * now.view.size[1]
    on_the_axis = xy[:, 1:] < now.view.bottom + 2.2 * gap
    return np.asarray(xy + np.where(on_the_axis, 1, -1) * [0, gap])
