"""Naive Bayes worked out at one point, and each feature's bell curves."""

from dataclasses import replace

import numpy as np

from mlviz.algorithms.bayes.naive.fit import Params, State, log_bell
from mlviz.algorithms.legacy import Moment
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Lines, Mark, curve
from mlviz.scene.panels import Bar, Bars, Panel, Plot, Table
from mlviz.scene.words import number, percent

Now = Moment[Sample, Params, State]

MOST_POINTS = 300
MOST_FEATURE_PLOTS = 4
DECIDED = ("compare", "posterior")
SPREAD = np.linspace(-4, 4, 65)  # standard deviations along a bell


def worked_row(now: Now) -> int:
    """A training row near the boundary, the same with and without the priors."""
    best = replace(now.state, phase="posterior").probabilities(now.data.X[:500]).max(axis=0)
    return int(np.abs(best - 0.7).argmin())


def density_text(log: float) -> str:
    """A density, which may be beyond what a float can hold."""
    return number(np.exp(log)) if abs(log) < 700 else f"exp({number(log)})"


def user_log_likelihoods(now: Now, row: Floats) -> Floats:
    """Of one row, as a density in the user's units."""
    return np.asarray(now.state.log_likelihoods(row)[:, 0] - np.log(now.data.scaler.scale).sum())


def _working(now: Now, row: Floats) -> dict[int, tuple[str, ...]]:
    """For each class, the likeliest first: its name, prior, likelihood and posterior."""
    state, logs = now.state, user_log_likelihoods(now, row)
    p = state.probabilities(row)[:, 0]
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
    if not state.theta:
        return "\n".join(f"{data.class_name(k)}  {percent(p)}" for k, p in enumerate(state.prior))
    logs = enumerate(user_log_likelihoods(now, row))
    return "\n".join(f"{data.class_name(k)}  likelihood {density_text(log)}" for k, log in logs)


def panels(now: Now) -> tuple[Panel, ...]:
    state, data = now.state, now.data
    priors = tuple(
        Bar(data.class_name(k), share, percent(share), int(data.classes[k]))
        for k, share in enumerate(state.prior.tolist())
    )
    shown = dict.fromkeys([*(data.points.plane.axes or ()), *range(data.X.shape[1])])
    features = [j for j in shown if j is not None][:MOST_FEATURE_PLOTS]
    found: list[Panel] = [Bars("priors", "Priors", priors)]
    if state.phase in DECIDED:
        working = _working(now, data.X[[worked_row(now)]])
        header = ("", "prior", "likelihood", "product", "share")
        title = "At the ringed point" + (", with equal priors" if state.phase == "compare" else "")
        roles = tuple(int(data.classes[k]) for k in working)
        found.insert(0, Table("working", title, header, tuple(working.values()), roles, chosen=0))
    return *found, *(_feature_plot(now, j) for j in features)


def _feature_plot(now: Now, j: int) -> Plot:
    """One feature's bells over the points that they were fitted to."""
    state, data = now.state, now.data
    values, shift, scale = data.features[:, j], data.scaler.shift[j], data.scaler.scale[j]
    left, right = Bounds.around(np.column_stack([values, values]), 0.12)[:2]
    marks: list[Mark] = []
    peaks = []
    for k, (mean, var) in enumerate(zip(state.theta, state.var, strict=True)):
        x = mean[j] + np.sqrt(var[j]) * SPREAD
        density = np.exp(log_bell(x, mean[j], var[j])) / scale
        peaks.append(density.max())
        marks.append(
            Lines(f"bell {k}", curve(x * scale + shift, density), int(data.classes[k]), fill=0.15)
        )
    top = 1.1 * min(max(peaks), 6 * min(peaks)) if peaks else 1.0
    rows = slice(None, None, 1 + len(values) // MOST_POINTS)
    rug = np.column_stack([values, -top * (0.08 + 0.3 * data.y / len(state.prior))])[rows]
    marks.append(Dots("points", rug, data.classes[data.y[rows]], "point", 5, ids=data.ids[rows]))
    if state.phase in DECIDED:
        at = np.full(2, values[worked_row(now)])
        marks.append(Lines("worked", curve(at, np.array([0, top])), "accent"))
    title = f"Bell curves of {data.feature_names[j]}"
    return Plot(
        f"feature {j}", title, tuple(marks), Bounds(left, right, -0.4 * top, top), height=140
    )
