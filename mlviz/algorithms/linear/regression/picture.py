"""What linear regression draws: the line, the loss contours, the coefficient path, residuals."""

from functools import lru_cache, partial

import numpy as np

from mlviz.algorithms.linear.basis import term_name
from mlviz.algorithms.linear.coefficients import coefficient_table
from mlviz.algorithms.linear.regression.phases import Now, user_weights
from mlviz.algorithms.linear.regression.plane import has_plane, regression_plane
from mlviz.algorithms.linear.regression.squared_loss import SquaredLoss
from mlviz.algorithms.staged import part
from mlviz.algorithms.supervised import fitted_curve, probe_value, residual_sticks
from mlviz.arrays import Bounds, Floats
from mlviz.data.plane import spread
from mlviz.data.sample import Sample
from mlviz.scene.marks import (
    Caption,
    Dots,
    GridFunction,
    Labels,
    Lines,
    Mark,
    curve,
    pointwise,
    segments,
)
from mlviz.scene.panels import Changes, Deferred, Panel, Plot
from mlviz.scene.scene import Scene
from mlviz.scene.space import Camera, Dots3D, Lines3D, Space, Surface
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import number

MOST_TERMS_WRITTEN = 3
LONGEST_EQUATION = 50  # characters
MOST_ERRORS = 300
MOST_POINTS = 400
MOST_PATHS = 24
QUICK_WEIGHTS = 30
MOST_PATH_WEIGHTS = 120
ALPHAS = 60
BINS = 15
WIDE = np.array([1.55, 1])  # the shape of the contour plot


def predict(now: Now, X: Floats) -> Floats:
    return np.asarray(now.state.objective.basis.design(X) @ now.state.w)


def fitted(now: Now) -> Floats:
    return np.asarray(now.state.objective.X @ now.state.w)


def draw(now: Now) -> Scene:
    state, data, heights = now.state, now.data, fitted(now)
    marks: list[Mark] = [residual_sticks(data, heights), fitted_curve(now, partial(predict, now))]
    if state.phase == "gradient":
        rows = vars(state).get("batch", slice(None))
        n = len(state.error)
        some = some_rows(n, MOST_ERRORS)
        xy = data.xy[rows][some]
        errors = segments(xy, np.column_stack([xy[:, 0], heights[rows][some]]))
        marks.append(
            Lines("error", errors, "accent", 1.6, opacity=0.75, legend="error, ŷ − y", out_of=n)
        )
        if len(state.error) < len(data.X):
            marks.append(Dots("batch", xy, "accent", "ring", 17, legend="this batch", out_of=n))
    marks.append(Caption("equation", equation(now)))
    figures = (("Iteration", f"{state.iteration:,}"),)
    probe = partial(probe_value, data, partial(predict, now))
    columns = ((regression_plane(now, partial(predict, now)),),) if has_plane(data) else ()
    return Scene(tuple(marks), partial(panels, now), figures, probe, columns=columns)


def equation(now: Now) -> str:
    """In the user's units and names."""
    intercept, *coef = user_weights(now).tolist()
    across = now.data.points.plane.axes or ()
    weighted = zip(now.state.objective.basis.terms, coef, strict=True)
    terms = [
        f" {'−' if weight < 0 else '+'} {number(abs(weight))} "
        + term_name(term, now.data.feature_names)
        for term, weight in sorted(weighted, key=lambda each: each[0][0] not in across)
        if weight
    ]
    most = MOST_TERMS_WRITTEN
    while most > 1 and len("".join(terms[:most])) > LONGEST_EQUATION:
        most -= 1
    rest, written = " + …" * (len(terms) > most), "".join(terms[:most])
    return f"{now.data.target_name} = {number(intercept)}{written}{rest}"


def panels(now: Now) -> tuple[Panel, ...]:
    size, path = now.state.w.size, list[Panel]()
    if now.params.penalty != "none" and size <= MOST_PATH_WEIGHTS:
        later = Deferred("path", "Coefficient path", partial(_path, now))
        path = [_path(now) if size <= QUICK_WEIGHTS else later]
    residuals = _residuals(now)
    solved_line = now.params.solver == "exact" and size <= 3
    if now.params.penalty == "none" and (solved_line or len(now.data.given_features) > 1):
        return coefficient_table(now), *residuals, _contours(now)
    if now.params.penalty == "none" and now.params.solver == "exact" and size > 3:
        return *residuals, _contours(now), coefficient_table(now)
    return *path, _contours(now), *residuals, coefficient_table(now)


def _contours(now: Now) -> Space:
    """The MSE over two weights, with the others as they are now."""
    state, data, loss = now.state, now.data, now.state.objective
    single, penalty = state.w.size == 2, now.params.penalty
    pair = [1, 0] if single else [1, 2]
    # A penalty's diamond or circle has that shape only in the units that it is charged in.
    own_units = now.params.degree == 1 and (single or penalty == "none")
    units = np.append(1, data.scaler.scale[loss.basis.columns])[pair] if own_units else np.ones(2)
    scale = np.append(1, loss.basis.scale)[pair] * units
    (slope, curvature), here = loss.bowl(state.w, pair), state.w[pair]

    whole = now.columns["weights"][:, pair] / units
    path = whole[: now.step + 1][now.trail("moved") > 0]
    lowest = (here - np.linalg.lstsq(curvature, slope, rcond=None)[0])[None] / scale
    others = tuple(0.0 if n in pair else w for n, w in enumerate(state.w.tolist()))
    marks: list[Mark] = [
        Surface("loss", _mse_over(loss, tuple(pair), others, tuple(scale)), basin=True, smooth=True)
    ]
    shown, round_ = [whole, lowest], penalty != "none" and not single
    shown += [_same_penalty(here / scale, penalty)] if round_ else []
    box, stretch = Bounds.around(np.vstack(shown)), WIDE * (1 if round_ else 1 / scale)
    half = 0.65 * (box.size / stretch).max() * stretch
    bounds = Bounds.around(np.array([box.centre - half, box.centre + half]))
    if penalty != "none":
        outline = shown[-1] if round_ else _band(abs(here[0] / scale[0]), bounds)
        marks.append(Lines3D("budget", outline[None], "accent", fill=0.15, legend="same penalty"))
    marks += [
        Lines3D("path", path[None]),
        Dots3D("lowest", lowest, "ink", "cross", 9, legend="least MSE"),
        Dots3D("here", path[-1:], "accent", "ball", 13, legend="now"),
    ]
    if single:
        centred = loss.basis.rescaled or data.standardized
        across, up = (
            "slope",
            "intercept" + f" at mean {data.feature_names[loss.basis.columns[0]]}" * centred,
        )
    else:
        names = [term_name(term, data.feature_names) for term in loss.basis.terms[:2]]
        across, up = (f"weight of {name}" for name in names)
    title = "MSE over slope and intercept" if single else "MSE over two weights"
    if not own_units and (data.standardized or (penalty == "none" and loss.basis.rescaled)):
        title += ", standardized"
    # Where the penalty's outline touches a contour is seen best from above.
    camera = Camera(20, 45, from_above=penalty != "none")
    labels = across, up, "MSE"
    return Space(
        "contours", title, tuple(marks), bounds, labels, equal_axes=2 * round_, camera=camera
    )


@lru_cache(maxsize=2)
def _mse_over(
    loss: SquaredLoss, pair: tuple[int, ...], others: tuple[float, ...], scale: tuple[float, ...]
) -> GridFunction:
    """The same function while the other weights stay, so that the bowl is sampled once."""
    w = np.array(others)
    slope, curvature = loss.bowl(w, list(pair))
    w[list(pair)] = lowest = -np.linalg.lstsq(curvature, slope, rcond=None)[0]
    least = loss.mse(w)

    def mse(xy: Floats) -> Floats:
        offset = xy * scale - lowest
        return np.asarray(least + ((offset @ curvature) * offset).sum(axis=1))

    return pointwise(mse)


def _same_penalty(here: Floats, penalty: str) -> Floats:
    """The diamond or circle of weights that cost as much penalty as these."""
    angles, order = np.linspace(0, 2 * np.pi, 65), 1 if penalty == "l1" else 2
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(ways * np.linalg.norm(here, order) / np.linalg.norm(ways, order, 1)[:, None])


def _band(slope: float, bounds: Bounds) -> Floats:
    """The intercept is free, so the same penalty is a band. It closes outside the bounds."""
    along = bounds.centre[1] + bounds.size[1] * np.linspace(-0.55, 0.55, 32)
    return np.column_stack([np.repeat([-slope, slope], len(along)), np.r_[along, along[::-1]]])


def _deviation(data: Sample) -> float:
    return float(spread(data.y[:, None])[0])


@lru_cache(maxsize=2)
def coefficient_path(
    data: Sample, degree: int, penalty: str, categorical: str = "one-hot"
) -> tuple[Floats, Floats, Floats]:
    """log₁₀ α, the best weights on standardized terms at each, and the terms' spreads."""
    loss = SquaredLoss.of(data, degree, penalty, 0, True, categorical)
    scale = loss.basis.scale
    if penalty == "l1":
        ends = _deviation(data) * np.array([scale.min() / 1000, scale.max() * 1.5])
    else:
        ends = len(data.X) * np.array([scale.min() ** 2 / 1e5, scale.max() ** 2 * 300])
    low, high = np.log10(ends)
    high = min(high, 12)
    powers, w, found = np.linspace(high, min(low, high - 3), ALPHAS), np.zeros(len(scale) + 1), []
    for power in powers:
        penalised = loss.penalised(penalty, 10**power)
        w = penalised.active_set(w) if penalty == "l1" else penalised.least_squares()
        found.append(w[1:])
    return powers, np.array(found), scale


def _path(now: Now) -> Plot:
    params, basis = now.params, now.state.objective.basis
    powers, weights, scale = coefficient_path(
        now.data, params.degree, params.penalty, params.categorical
    )
    shown = np.argsort(-np.abs(weights).max(axis=0), kind="stable")[:MOST_PATHS]
    current = (now.state.w[1:] / basis.scale * scale)[shown]
    unit, up = _deviation(now.data), "per s.d."
    # A polynomial's unpenalised weights are so large that they would flatten all the rest.
    if np.abs(weights).max() > 30 * unit:
        weights, current, up = np.arcsinh(weights / unit), np.arcsinh(current / unit), "asinh scale"
    at = float(np.clip(np.log10(max(params.alpha, 1e-300)), powers[-1], powers[0]))
    heights = np.append(weights[:, shown], 0)
    span = Bounds.around(np.column_stack([0 * heights, heights]), 0.1)
    names = tuple(term_name(basis.terms[term], now.data.feature_names) for term in shown)
    marks: list[Mark] = [
        Lines(f"term {term}", curve(powers, weights[:, term]), int(term), 1.8) for term in shown
    ]
    marks += [
        Lines("alpha", curve(np.full(2, at), np.array(span[2:])), "accent", 2),
        Dots("now", np.column_stack([np.full(len(shown), at), current]), shown, "dot", 7),
        Labels("names", np.c_[np.full(len(shown), powers[-1]), weights[-1, shown]], names, shown),
    ]

    def drag(xy: Floats) -> Changes:
        return {"alpha": float(f"{10 ** xy[0]:.2g}")}

    bounds = span._replace(left=powers[-1], right=powers[0])
    title = f"Coefficient path at α = {number(params.alpha)}" + part(
        len(shown), len(scale), "terms"
    )
    return Plot(
        "path",
        title,
        tuple(marks),
        bounds,
        "log₁₀ α",
        up,
        height=200,
        drag=drag,
        hint="drag to set α",
    )


def _residuals(now: Now) -> tuple[Plot, Plot]:
    data = now.data
    predicted = fitted(now)
    residuals, rows = data.y - predicted, some_rows(len(predicted), MOST_POINTS)
    if len(rows) < len(predicted):  # the extremes set the scale, so they are shown
        rows = np.r_[residuals.argmin(), rows[1:-1], residuals.argmax()]
    xy = np.column_stack([predicted, residuals])[rows]
    extent = 1.15 * max(np.abs(residuals).max(), 1e-9 * _deviation(data))
    # The targets' range keeps the axis still while the line moves.
    along = np.append(predicted, [data.y.min(), data.y.max()])
    box = Bounds.around(np.column_stack([along, along]), 0.05)
    marks = (
        Lines("zero", curve(np.array(box[:2]), np.zeros(2)), "ink", 1.4),
        Dots("points", xy, 0, "point", 6, glide=True, ids=data.ids[rows], out_of=len(predicted)),
    )
    bounds = Bounds(box.left, box.right, -extent, extent)
    counts, edges = np.histogram(residuals, BINS, (-extent, extent))
    outline = curve(np.repeat(edges, 2), np.r_[0, np.repeat(counts, 2), 0])
    bars = (Lines("counts", outline, 0, 1.5, fill=0.3),)
    frame = Bounds(-extent, extent, 0, 1.1 * counts.max())
    return (
        Plot("residuals", "Residuals against fitted values", marks, bounds, height=130),
        Plot("histogram", "Histogram of residuals", bars, frame, height=95),
    )
