"""Naive Bayes worked out at one point, and each feature's Gaussians."""

import numpy as np

from mlviz.algorithms.bayes.formulas import standardized
from mlviz.algorithms.bayes.naive.fit import log_gaussian
from mlviz.algorithms.bayes.naive.model import (
    DECIDED,
    Now,
    classes_fitted,
    columns_of,
    density_text,
    gaussians,
    log_likelihoods,
    probabilities,
    worked_row,
)
from mlviz.algorithms.staged import part
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Dots, Lines, Mark, curve
from mlviz.scene.panels import Bar, Bars, Panel, Plot, Table
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import number, percent

MOST_POINTS = 300
MOST_VALUES, MOST_CLASSES = 40, 5  # in the table of probabilities
MOST_FEATURE_PLOTS = 4
SPREAD = np.linspace(-4, 4, 65)  # standard deviations along a density


def _working(now: Now, row: Floats) -> dict[int, tuple[str, ...]]:
    """For each class, the likeliest first: its name, prior, likelihood and posterior."""
    state, logs = now.state, log_likelihoods(now, row)[:, 0]
    p = probabilities(now, row)[:, 0]
    prior = state.prior if state.phase == "posterior" else np.full(len(p), 1 / len(p))
    return {
        k: (
            now.data.class_name(k),
            number(prior[k]),
            density_text(logs[k]),
            density_text(logs[k] + np.log(prior[k])),
            percent(p[k]),
        )
        for k in np.argsort(-p, kind="stable")[:4].tolist()
    }


def probe(now: Now, xy: Floats) -> str:
    state, data, row = now.state, now.data, now.data.from_canvas(xy[None])
    if state.phase in DECIDED:
        lines = ["{}  {} × {} = {}  →  {}".format(*cells) for cells in _working(now, row).values()]
        return "\n".join(["prior × likelihood → posterior", *lines])
    if not classes_fitted(now):
        return "\n".join(f"{data.class_name(k)}  {percent(p)}" for k, p in enumerate(state.prior))
    logs = enumerate(log_likelihoods(now, row)[:, 0])
    return "\n".join(f"{data.class_name(k)}  likelihood {density_text(log)}" for k, log in logs)


def panels(now: Now) -> tuple[Panel, ...]:
    state, data = now.state, now.data
    priors = tuple(
        Bar(data.class_name(k), share, percent(share), int(data.classes[k]))
        for k, share in enumerate(state.prior.tolist())
    )
    numeric = columns_of(now).numeric.tolist()
    shown = dict.fromkeys([*(data.points.plane.axes or ()), *numeric])
    features = [numeric.index(j) for j in shown if j in numeric][:MOST_FEATURE_PLOTS]
    found: list[Panel] = [Bars("priors", "Priors", priors)]
    if state.phase in DECIDED:
        working = _working(now, data.X[[worked_row(now)]])
        header = ("", "prior", "likelihood", "product", "posterior")
        title = f"At {standardized(now)}row {now.rows.numbers[worked_row(now)]}" + (
            ", with equal priors" if state.phase == "compare" else ""
        )
        title += part(len(working), len(state.prior), "classes")
        roles = tuple(int(data.classes[k]) for k in working)
        found.insert(0, Table("working", title, header, tuple(working.values()), roles, chosen=0))
    if columns_of(now).categories:
        found.insert(0, _probability_table(now))
    return *found, *(_feature_plot(now, j) for j in features)


def _probability_table(now: Now) -> Table:
    """Each value's share of each class so far, as the textbook lays it out."""
    state, data, columns = now.state, now.data, columns_of(now)
    C, V, alpha = state.C, state.V, state.alpha
    classes, cells = range(min(len(state.prior), MOST_CLASSES)), []
    for k in classes:
        if k < len(vars(state).get("theta", ())):
            counts = np.bincount(C[state.y == k].ravel(), minlength=len(V)) + alpha
            totals = (state.y == k).sum() + alpha * V
            cells.append([f"{n:g}/{of:g}" for n, of in zip(counts, totals, strict=True)])
        else:
            cells.append([""] * len(V))
    rows = tuple(zip(columns.values, *cells, strict=True))[:MOST_VALUES]
    title = "P(value | class)" + f", smoothed by α = {number(alpha)}" * bool(alpha)
    title += part(len(rows), len(V), "values") + part(len(classes), len(state.prior), "classes")
    return Table("probabilities", title, ("", *map(data.class_name, classes)), rows)


def _feature_plot(now: Now, j: int) -> Plot:
    """One feature's densities over the points that they were fitted to."""
    state, data = now.state, now.data
    values = state.X[:, j]
    left, right = Bounds.around(np.column_stack([values, values]), 0.12)[:2]
    marks: list[Mark] = []
    peaks = []
    for k, (mean, var) in enumerate(gaussians(now)):
        x = mean[j] + np.sqrt(var[j]) * SPREAD
        density = np.exp(log_gaussian(x, mean[j], var[j]))
        peaks.append(density.max())
        marks.append(Lines(f"density {k}", curve(x, density), int(data.classes[k]), fill=0.15))
    top = 1.1 * min(max(peaks), 6 * min(peaks)) if peaks else 1.0
    rows = some_rows(len(values), MOST_POINTS)
    rug = np.column_stack([values, -top * (0.08 + 0.3 * data.y / len(state.prior))])[rows]
    marks.append(
        Dots(
            "points",
            rug,
            data.classes[data.y[rows]],
            "point",
            5,
            ids=data.ids[rows],
            out_of=len(values),
        )
    )
    if state.phase in DECIDED:
        at = np.full(2, values[worked_row(now)])
        marks.append(Lines("worked", curve(at, np.array([0, top])), "accent"))
    title = f"Gaussian densities of {standardized(now)}{columns_of(now).names[j]}"
    return Plot(
        f"density-{j + 1}", title, tuple(marks), Bounds(left, right, -0.4 * top, top), height=140
    )
