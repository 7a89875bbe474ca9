"""Discriminant analysis' insides: the scatter, and how well each direction separates."""

import numpy as np

from mlviz.algorithms.bayes.discriminant.fit import Params, State
from mlviz.algorithms.legacy import Moment
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Lines, curve
from mlviz.scene.panels import Grid, Panel, Plot, Table
from mlviz.scene.words import number, percent, place

Now = Moment[Sample, Params, State]

MOST_MATRIX_ROWS = 13
BINS = 28


def spreads(state: State, w: Floats) -> tuple[Floats, Floats]:
    """The scatter between and within the classes, along each direction."""
    return ((w @ state.between) * w).sum(axis=-1), ((w @ state.within) * w).sum(axis=-1)


def _ratio(state: State, w: Floats) -> Floats:
    between, within = spreads(state, w)
    return np.asarray(np.maximum(between, 0) / np.maximum(within, 1e-10 * abs(between) + 1e-300))


def ratio_text(now: Now, w: Floats) -> str:
    ratio = float(_ratio(now.state, w))
    return number(ratio) if ratio < 1e9 else "unlimited"


def panels(now: Now) -> tuple[Panel, ...]:
    state, data = now.state, now.data
    if state.widest is None:
        means = data.scaler.to_user(state.centre + state.means)
        rows = tuple(
            (data.class_name(k), percent(state.prior[k]), place(mean))
            for k, mean in enumerate(means)
        )
        roles = tuple(data.classes.tolist())
        table = Table("means", "The classes", ("", "prior", "mean"), rows, roles)
        if state.scatters is None:
            return (table,)
        if state.within is None:
            return table, _matrix(data, f"Scatter of {data.class_name(0)}", state.scatters[0])
        return table, _matrix(data, "Pooled scatter", state.within)
    found = [_histograms(now, state.widest, "PCA")]
    if state.best is not None:
        found.insert(0, _histograms(now, state.best, "Fisher"))
        if data.X.shape[1] > 1:
            found.append(_sweep(state, state.widest, state.best))
    return tuple(found)


def _matrix(data: Sample, title: str, scatter: Floats) -> Grid:
    shown = slice(MOST_MATRIX_ROWS)
    scale, names = data.scaler.scale[shown], data.feature_names[shown]
    cells = scatter[shown, shown] * np.outer(scale, scale)
    tints = cells / (np.abs(cells).max() or 1)
    return Grid("scatter", title, tints, lambda i, j: number(cells[i, j]), names, names)


def _histograms(now: Now, direction: Floats, name: str) -> Plot:
    data, along = now.data, (now.data.X - now.state.centre) @ direction
    left, right = Bounds.around(np.column_stack([along, along]), 0.04)[:2]
    edges = np.linspace(left, right, BINS + 1)
    counts = [np.histogram(along[data.y == k], edges)[0] for k in range(len(data.classes))]
    marks = tuple(
        Lines(
            f"class {k}",
            curve(np.repeat(edges, 2), np.r_[0, np.repeat(own, 2), 0]),
            k,
            1.5,
            fill=0.3,
        )
        for k, own in zip(data.classes.tolist(), counts, strict=True)
    )
    title = f"Along {name}'s direction: J = {ratio_text(now, direction)}"
    return Plot(name, title, marks, Bounds(left, right, 0, 1.1 * np.max(counts)), height=135)


def _sweep(state: State, widest: Floats, best: Floats) -> Plot:
    """J for every direction in the plane of the two."""
    aside = best - (best @ widest) * widest
    if np.linalg.norm(aside) < 1e-6:
        other = np.eye(len(best))[np.abs(widest).argmin()]
        aside = other - (other @ widest) * widest
    aside = aside / np.linalg.norm(aside)
    turn = np.degrees(np.arctan2(best @ aside, best @ widest))
    if turn > 90:  # the same line is nearer the other way round
        turn, aside = 180 - turn, -aside
    degrees = np.sort(np.r_[np.linspace(-45, 135, 121), turn])
    angles = np.radians(degrees)
    ratios = _ratio(state, np.outer(np.cos(angles), widest) + np.outer(np.sin(angles), aside))
    marks = (
        Lines("ratio", curve(degrees, ratios)),
        Dots("PCA", np.array([[0, _ratio(state, widest)]]), "muted", "ball", 11, legend="PCA"),
        Dots(
            "best", np.array([[turn, _ratio(state, best)]]), "accent", "ball", 12, legend="Fisher"
        ),
    )
    top = float(ratios.max()) or 1.0
    bounds, across = Bounds(-45, 135, -0.08 * top, 1.12 * top), "degrees from PCA's direction"
    return Plot("sweep", "Separation J as the direction turns", marks, bounds, across, height=185)
