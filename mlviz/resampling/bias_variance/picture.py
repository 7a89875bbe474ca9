"""The truth, each sample and its fit, the mean of the fits, and the parts of the error."""

from functools import lru_cache, partial

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.supervised import CURVE_POINTS
from mlviz.algorithms.variables import final_variables
from mlviz.arrays import Bounds, Floats
from mlviz.data.populations import class_probabilities, true_function
from mlviz.data.shapes import Shape
from mlviz.resampling.bias_variance import fit
from mlviz.resampling.bias_variance.parts import averaged, measured, measured_rows, names_so_far
from mlviz.resampling.charts import BIAS_ROLE, VARIANCE_ROLE, parts_scale
from mlviz.resampling.drawing import (
    GRID,
    boundary_of,
    faint_fits,
    interpolated,
    outline_of,
    sizing_of,
)
from mlviz.scene.marks import (
    Dots,
    Lines,
    Mark,
    Regions,
    Role,
    curve,
    leads_of,
    pointwise,
    some_dots,
)
from mlviz.scene.panels import Bar, Bars, Panel, Plot
from mlviz.scene.scene import Grouping, Scene, Sizing
from mlviz.scene.words import capitalised, number

ROLES: dict[str, Role] = {"bias2": BIAS_ROLE, "variance": VARIANCE_ROLE, "noise": "muted"}
ROLES |= {"error": "ink"}
MOST_DOTS = 1000


def draw(now: AnyMoment) -> Scene:
    state, data, names = now.state, now.data, names_so_far(now.state)
    marks: list[Mark] = []
    grouping, sizing = None, sizing_of(data)
    if state.phase == "refit":
        newest = outline_of(state.model, now.view).path
        marks += [
            faint_fits(now, state.models[:-1], "earlier fits"),
            Lines("model", (newest,), "accent", 3, legend="this fit"),
        ]
        if state.shape:  # the canvas's own points are only where the error is measured
            grouping = Grouping(data.ids, np.full(len(data.ids), -1), (), "where it is scored")
            sizing = sizing_of(data, 0.1)
            marks += _sample(now)
        else:
            counts = state.sample.counts
            legend = "larger: drawn more often"
            sizing = Sizing(data.ids, np.maximum(counts, 1), legend, counts == 0, "left out")
    elif state.phase != "truth":
        marks += [faint_fits(now, state.models, "each fit"), *_mean(now)]
    if state.shape:
        marks.append(_truth(state.shape, now.view))
    first = [part for part in ("error", "bias2", "variance", "noise") if part in names]
    labels = names | {"error": "error (expected)"}  # a narrow pane shows only the first word
    figures = tuple((capitalised(labels[part]), number(averaged(state, part))) for part in first)
    panels, probe = partial(_panels, now), partial(_probe, now)
    return Scene((*marks, _probed_row(now)), panels, figures, probe, grouping, sizing=sizing)


def _sample(now: AnyMoment) -> list[Mark]:
    points = now.state.sample.points
    names = ("this sample",) if points.regression else points.class_names
    dots = (
        Dots(f"sample {k}", points.xy[points.y == k], k, "point", 9, legend=names[k])
        for k in np.unique(points.y).tolist()
    )
    return [some_dots(each, MOST_DOTS) for each in dots]


def _across(view: Bounds) -> Floats:
    return np.linspace(view.left, view.right, CURVE_POINTS)


@lru_cache(maxsize=4)
def _truth(shape: Shape, view: Bounds) -> Lines:
    if shape.regression:
        xs, legend = _across(view), "true function"
        (path,) = curve(xs, true_function(shape, xs[:, None])[0])
    else:
        features = shape.points().X.shape[1]
        chances = pointwise(lambda xy: class_probabilities(shape, xy[:, :features]).T)
        logs = np.log(chances(*view.axes(*GRID)) + 1e-300)  # smoother, so the line is too
        path, legend = boundary_of(logs, view), "Bayes boundary"
    return Lines("truth", (path,), "negative", 3, dashed=True, legend=legend)


def _mean(now: AnyMoment) -> list[Mark]:
    state, view = now.state, now.view
    outlines = [outline_of(model, view) for model in state.models]
    if not now.data.regression:
        winners, classes = np.array([each.winners for each in outlines]), now.data.classes
        leads = leads_of(np.array([(winners == k).mean(axis=0) for k in classes]))
        groups, tint = tuple(classes.tolist()), "share of the votes"
        vote = interpolated(leads, view)
        return [Regions("mean", vote, groups, 1.6, tint_legend=tint, width=3, legend="their vote")]
    xs, heights = _across(view), np.array([each.path[:, 1] for each in outlines])
    mean, sd = heights.mean(axis=0), heights.std(axis=0)

    def band(key: str, low: Floats, high: Floats, legend: str) -> Lines:
        edge = curve(np.r_[xs, xs[::-1]], np.r_[low, high[::-1]])
        return Lines(key, edge, ROLES[key], 0, fill=0.3, legend=legend)

    marks: list[Mark] = []
    if state.phase != "variance" and state.shape:
        marks.append(band("bias2", mean, true_function(state.shape, xs[:, None])[0], "bias"))
    if state.phase != "bias":
        marks.append(band("variance", mean - sd, mean + sd, "± √variance"))
    return [*marks, Lines("mean", curve(xs, mean), "ink", 3.4, legend="mean fit")]


def _probed_row(now: AnyMoment) -> Mark:
    i = measured_rows(now)
    xy = now.data.points.xy[[i.numbers[i.chosen] - 1]]
    return Dots("worked row", xy, "accent", "frame", 22, legend=f"probe: row {i.numbers[i.chosen]}")


def _panels(now: AnyMoment) -> tuple[Panel, ...]:
    state, i, names = now.state, measured_rows(now), names_so_far(now.state)
    row = measured(state)[i.chosen]

    def bars(values: list[float]) -> tuple[Bar, ...]:
        parts = zip(names.items(), values, strict=True)
        return tuple(Bar(name, value, number(value), ROLES[part]) for (part, name), value in parts)

    everywhere = bars([averaged(state, part) for part in names])
    at_row = bars([float(vars(state)[part][row]) for part in names])
    where, hint = f"At the probe, row {i.numbers[i.chosen]}", "Click a row with the Probe tool"
    return (
        Bars("decomposition", f"Averaged over {len(i):,} rows", everywhere),
        Bars("probe", where, at_row, hint=hint),
        *([_along_x(now)] if state.shape and now.data.regression else []),
    )


def _along_x(now: AnyMoment) -> Plot:
    state, names = now.state, names_so_far(now.state)
    order = now.data.xy[state.rows, 0].argsort()
    xs = now.data.xy[state.rows[order], 0]
    parts = {part: vars(state)[part][order] for part in names}
    scale = parts_scale(parts.get("error", parts["noise"]))
    marks = (scale.line(names[part], xs, parts[part], ROLES[part], 2.4) for part in parts)
    box = Bounds.around(np.array([[xs[0], scale.low], [xs[-1], scale.high]]), 0.06)
    return Plot("along-x", "At each x", tuple(marks), box, "x", "squared error", height=210)


def _probe(now: AnyMoment, xy: Floats) -> str:
    """The same code as the last steps, for one place and the fits so far."""
    state, data, shape = now.state, now.data, now.state.shape
    if "models" not in state:
        return ""
    y_hat = np.array([model.at(model.data.from_canvas(xy[None])) for model in state.models])
    X, unseen = data.scaler.to_user(data.from_canvas(xy[None])), list(np.ones(y_hat.shape, bool))
    truth, noise = state.truth[:1], np.zeros(1)  # with no shape, only the variance is shown
    if shape and data.regression:
        truth, sigma = true_function(shape, X)
        noise = final_variables(fit.noise_of_values(sigma)).noise
    elif shape:
        truth = class_probabilities(shape, X)
        noise = final_variables(fit.noise_of_classes(truth)).noise
    split = fit.split_squared_error if data.regression else fit.split_error_rate
    found = vars(final_variables(split(y_hat, unseen, truth, noise)))
    names = {"bias2": "bias²", "variance": "variance", "noise": "noise", "total": "expected error"}
    shown = names if shape else ["variance"]
    return "\n".join(f"{names[part]}  {number(found[part][0])}" for part in shown)
