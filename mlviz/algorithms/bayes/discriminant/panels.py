"""Discriminant analysis' insides: the covariances, and how well each direction separates."""

from functools import partial

import numpy as np

from mlviz.algorithms.bayes.discriminant.fit import fisher_criterion
from mlviz.algorithms.bayes.discriminant.model import Now, criterion_text
from mlviz.algorithms.bayes.estimates import class_table, covariance_grid
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Dots, Lines, curve
from mlviz.scene.panels import Panel, Plot

BINS = 28


def panels(now: Now) -> tuple[Panel, ...]:
    state, data = now.state, now.data
    if "w_pca" not in state:
        table = class_table(now)
        if "S" not in state:
            return (table,)
        if "S_W" not in state:
            k = data.y[now.rows.chosen]
            return table, covariance_grid(now, f"covariance of {data.class_name(k)}", state.S[k])
        return table, covariance_grid(now, "pooled covariance", state.S_W)
    found = [_histograms(now, state.w_pca, state.J_pca, "PCA")]
    if "w" in state:
        found.insert(0, _histograms(now, state.w, state.J, "Fisher"))
        if data.X.shape[1] > 1:
            found.append(_sweep(state, state.w_pca, state.w))
    return tuple(found)


def _histograms(now: Now, direction: Floats, J: float, name: str) -> Plot:
    data, along = now.data, (now.data.X - now.state.mean) @ direction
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
    title = f"Along {name}'s direction: J = {criterion_text(J)}"
    return Plot(
        name.lower(), title, marks, Bounds(left, right, 0, 1.1 * np.max(counts)), height=135
    )


def _sweep(state: Variables, widest: Floats, best: Floats) -> Plot:
    """J for every direction in the plane of the two."""
    criterion = partial(fisher_criterion, S_B=state.S_B, S_W=state.S_W)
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
    ratios = criterion(np.outer(np.cos(angles), widest) + np.outer(np.sin(angles), aside))
    marks = (
        Lines("ratio", curve(degrees, ratios)),
        Dots("PCA", np.array([[0, criterion(widest)]]), "muted", "ball", 11, legend="PCA"),
        Dots("best", np.array([[turn, criterion(best)]]), "accent", "ball", 12, legend="Fisher"),
    )
    top = float(ratios.max()) or 1.0
    bounds, across = Bounds(-45, 135, -0.08 * top, 1.12 * top), "degrees from PCA's direction"
    return Plot("criterion", "Fisher criterion J by direction", marks, bounds, across, height=185)
