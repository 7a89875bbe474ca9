"""What logistic regression draws: the boundary, the sigmoid, the loss contours, odds ratios."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.algorithms.cross_entropy import class_scores, point_losses, probability
from mlviz.algorithms.linear.basis import term_name
from mlviz.algorithms.linear.coefficients import coefficient_table
from mlviz.algorithms.linear.logistic.phases import Now
from mlviz.algorithms.linear.logistic.surface import probability_surface
from mlviz.algorithms.supervised import DECISION, probe_probabilities
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.scene.marks import (
    Dots,
    Labels,
    Lines,
    Mark,
    Regions,
    curve,
    halos,
    leads_of,
    pointwise,
    segments,
)
from mlviz.scene.panels import Bar, Bars, Panel, Plot
from mlviz.scene.scene import Scene
from mlviz.scene.space import RAISED, Camera, Dots3D, Lines3D, Space, Surface
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import number

MOST_POINTS = 200
MOST_BARS = 24


def scores(now: Now, X: Floats, w: Floats | None = None) -> Floats:
    """A row for each class."""
    weights = np.atleast_2d(now.state.w if w is None else w)
    return class_scores(weights @ now.state.objective.basis.design(X).T)


def probabilities(now: Now, X: Floats) -> Floats:
    return probability(scores(now, X))


def draw(now: Now) -> Scene:
    state, data = now.state, now.data
    marks: list[Mark] = [_regions(now, state.w, DECISION, "boundary")]
    if state.phase == "hessian":
        aimed = _regions(now, state.w + state.d, "d", "after a full Newton step")
        marks.append(replace(aimed, proposal=True, tint_legend=""))
    elif state.phase == "gradient":
        xy = data.xy[vars(state).get("batch", slice(None))]
        errors = np.abs(np.atleast_2d(state.error.T)).max(axis=0)
        marks.append(halos("error", xy, errors, "accent", "error, |p − y|"))
        if len(xy) < len(data.X):
            marks.append(Dots("batch", xy, "accent", "ring", 17, legend="this batch"))
    if data.X.shape[1] == 1 and not data.points.categories:
        marks += _probability_curves(now)
    probe = partial(probe_probabilities, data, partial(probabilities, now))
    figures = (("Iteration", f"{state.iteration:,}"),)
    surface = partial(probability_surface, data, partial(probabilities, now))
    raised = {RAISED: surface} if data.X.shape[1] == 2 and not data.points.categories else {}
    return Scene(tuple(marks), partial(panels, now), figures, probe, on_request=raised)


def _regions(now: Now, w: Floats, key: str, legend: str) -> Regions:
    leads = pointwise(lambda xy: leads_of(scores(now, now.data.from_canvas(xy), w)))
    groups = tuple(now.data.classes.tolist())
    # At this full lead the tint is proportional to how far the probability is from a half.
    return Regions(key, leads, groups, 4, tint_legend="probability", legend=legend)


def panels(now: Now) -> tuple[Panel, ...]:
    contours = (_contours(now),) if len(now.state.objective.basis.columns) > 1 else ()
    if len(now.data.given_features) > 2:
        return coefficient_table(now), _odds(now), _sigmoid(now), *contours
    return *contours, _sigmoid(now), _odds(now), coefficient_table(now)


def _probability_curves(now: Now) -> list[Mark]:
    """With one feature the canvas's height is free, so it shows the probability."""
    data, view, classes = now.data, now.view, range(len(now.data.classes))
    low, span = view.bottom + 0.3 * view.size[1], 0.54 * view.size[1]  # above the strip of points
    xs, last = np.linspace(view.left, view.right, 300), classes[-1]
    p = probabilities(now, data.from_canvas(np.column_stack([xs, 0 * xs])))
    levels = np.array([0, 0.5, 1])
    ends = (np.column_stack([np.full(3, x), low + span * levels]) for x in view[:2])
    marks: list[Mark] = [
        Lines("levels", segments(left := next(ends), next(ends)), "muted", 1, True)
    ]
    marks.append(Labels("level names", left, tuple(f"P = {p:g}" for p in levels), "muted"))
    for k in classes if last > 1 else [last]:
        path, name = curve(xs, low + span * p[k]), data.class_name(k)
        marks.append(Lines(f"curve {k}", path, int(data.classes[k]), 3.2, legend=f"P({name})"))
    if last == 1:
        rows = some_rows(len(data.X), MOST_POINTS)
        observed = np.column_stack([data.xy[rows, 0], low + span * data.y[rows]])
        legend = f"observed: 1 for {data.class_name(1)}"
        marks.append(Dots("observed", observed, "ink", size=5, legend=legend, out_of=len(data.X)))
    return marks


def _sigmoid(now: Now) -> Plot:
    """For the last class against the rest, softmax is a sigmoid too."""
    data, rows = now.data, some_rows(len(now.data.X), MOST_POINTS)
    each, last = scores(now, data.X[rows]), len(data.classes) - 1
    log_odds = each[-1] - np.logaddexp.reduce(each[:-1], axis=0)
    extent = float(np.clip(1.08 * np.abs(log_odds).max(), 4, 1e6))
    z = np.concatenate([[-extent], np.linspace(-1, 1, 60) * min(extent, 10), [extent]])
    truth = np.column_stack([log_odds, data.y[rows] == last])
    marks = (
        Lines("sigmoid", curve(z, probability(z[None])[0])),
        Dots(
            "points",
            truth,
            data.classes[data.y[rows]],
            "point",
            7,
            glide=True,
            ids=data.ids[rows],
            out_of=len(data.X),
        ),
    )
    title = f"Sigmoid: log odds to probability of {data.class_name(last)}"
    return Plot("sigmoid", title, marks, Bounds(-extent, extent, -0.12, 1.12), height=105)


def _bowl(now: Now, per_unit: Floats) -> Surface:
    """A slice through the last class's first two weights, with the others as they are now."""
    loss, w = now.state.objective, np.atleast_2d(now.state.w)
    A, truth = loss.X.T, np.atleast_2d(loss.y.T)[-1]
    others, here = w.copy(), w[-1, 1:3]
    others[-1, 1:3] = 0
    fixed = others @ A
    # The other classes' scores stay put, so they act as one rival.
    base = fixed[-1] - (np.logaddexp.reduce(fixed[:-1], axis=0) if len(fixed) > 1 else 0)
    rest = loss.penalty(others.reshape(now.state.w.shape))
    if len(fixed) > 1:  # the cross-entropy of telling those classes apart
        among = np.logaddexp.reduce(fixed[:-1], axis=0) - fixed[:-1]
        rest += float((loss.y.T[:-1] * among).sum(axis=0).mean())

    def heights(rows: Ints | slice, tilt: Floats, shift: float, xs: Floats, ys: Floats) -> Floats:
        across, up = xs / per_unit[0], ys / per_unit[1]
        by_x, by_y = np.outer(across, A[1, rows]) + base[rows], np.outer(up, A[2, rows])
        z = by_x.astype(np.float32) + by_y.astype(np.float32)[:, None]
        l1, l2 = loss.penalty.l1, loss.penalty.l2
        along_x = l1[1] * np.abs(across) + l2[1] * across**2 / 2 + tilt[0] * across
        along_y = l1[2] * np.abs(up) + l2[2] * up**2 / 2 + tilt[1] * up
        losses = point_losses(z[None], truth[None, rows].astype(np.float32))
        return np.asarray(losses.mean(axis=-1) + along_x + along_y[:, None] + rest + shift)

    exact = Surface("loss", partial(heights, slice(None), np.zeros(2), 0), basin=True, smooth=True)
    if len(rows := some_rows(len(truth), MOST_POINTS)) == len(truth):
        return exact
    # With the true loss and gradient here, so that a converged path ends at its lowest point too.
    errors = probability((base + here @ A[1:3])[None])[0] - truth
    tilt = A[1:3] @ errors / len(errors) - A[1:3, rows] @ errors[rows] / len(rows)
    shift = now.loss - heights(rows, tilt, 0, *(here * per_unit)[:, None]).item()
    return replace(exact, estimate=partial(heights, rows, tilt, shift), estimate_legend="estimated")


def _contours(now: Now) -> Space:
    state = now.state
    pair = state.objective.basis.columns[:2]
    per_unit = 1 / (state.objective.basis.scale[:2] * now.data.scaler.scale[pair])
    whole = now.columns["coef"] / now.data.scaler.scale[pair]
    path = whole[: now.step + 1][now.trail("moved") > 0]
    marks: list[Mark] = [
        _bowl(now, per_unit),
        Lines3D("path", path[None], legend="path"),
        Dots3D("here", path[-1:], "accent", "ball", 13, legend="now"),
    ]
    if state.phase == "hessian":
        aim = np.atleast_2d(state.w + state.d)[-1:, 1:3] * per_unit
        marks.append(Dots3D("aim", aim, "accent", "cross", 11, legend="Newton step"))
    box = Bounds.around(whole)
    half = 0.5 * box.size + 0.3 * max((box.size / per_unit).max(), 1) * per_unit
    bounds = Bounds.around(np.array([box.centre - half, box.centre + half]))
    across, up = (f"weight of {now.data.feature_names[n]}" for n in pair)
    whose = f" for {now.data.class_name(-1)}" if state.w.ndim > 1 else ""
    title = f"Loss over two weights{whose}"
    return Space(
        "contours",
        title,
        tuple(marks),
        bounds,
        (across, up, "loss"),
        camera=Camera(-60, 40),
        height=245,
    )


def _odds(now: Now) -> Bars:
    state, data = now.state, now.data
    basis = state.objective.basis
    coef = basis.in_user_units(np.atleast_2d(state.w), data.scaler)[:, 1:]
    per_deviation = now.params.odds_per == "deviation"
    if per_deviation:
        coef = coef * basis.plain(data.features)[:, 1:].std(axis=0)
    against_first = coef if len(coef) == 1 else coef[1:] - coef[0]
    bars = [
        Bar(
            ("" if len(coef) == 1 else f"{data.class_name(k)}: ")
            + term_name(term, data.points.feature_names),
            weight,
            f"×{number(np.exp(weight), 4)}" if abs(weight) < 500 else f"×exp({number(weight)})",
            int(data.classes[k if weight > 0 else 0]),
        )
        for k, row in enumerate(against_first, start=1)
        for term, weight in zip(basis.terms, row, strict=True)
    ]
    unit = "standard deviation" if per_deviation else "unit"
    whose = f"{data.class_name(1)} to " if len(coef) == 1 else "each class to "
    shown = f", first {MOST_BARS} of {len(bars):,}" if len(bars) > MOST_BARS else ""
    return Bars(
        "odds",
        f"Odds ratios per {unit}, {whose}{data.class_name(0)}{shown}",
        tuple(bars[:MOST_BARS]),
    )
