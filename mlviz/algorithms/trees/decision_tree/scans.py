"""The splits that a decision tree tries in one node: on the canvas, and as curves."""

from typing import NamedTuple

import numpy as np

from mlviz.algorithms.trees.inputs import Inputs
from mlviz.algorithms.trees.splits import BARRED, Scan, between
from mlviz.algorithms.trees.tree_picture import MOST_BARS, TreePicture
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Dots, Lines, Mark, curve
from mlviz.scene.panels import Bar, Bars, Panel, Plot
from mlviz.scene.words import number

MOST_CANDIDATES = 150
MOST_CURVES = 2


class Tried(NamedTuple):
    """The allowed splits along one feature."""

    feature: int
    thresholds: Floats
    gains: Floats

    @property
    def gain(self) -> float:
        return float(self.gains.max())

    @property
    def threshold(self) -> float:
        return float(self.thresholds[self.gains.argmax()])


def by_feature(*scans: Scan) -> list[Tried]:
    """The best first."""
    found = []
    for scan in scans:
        for feature, values, gains in zip(
            scan.features[:, 0], scan.values, scan.gains, strict=True
        ):
            if len(at := np.flatnonzero(gains != BARRED)):
                found.append(Tried(int(feature), between(values[at], values[at + 1]), gains[at]))
    return sorted(found, key=lambda tried: -tried.gain)


def candidates(picture: TreePicture, node: int, tried: Tried) -> list[Mark]:
    def across(thresholds: Floats) -> Floats:
        n, places = len(thresholds), picture.inputs.in_user_units(tried.feature, thresholds)
        return picture.slice.splits(np.full(n, node), np.full(n, tried.feature), places)

    every = 1 + len(tried.thresholds) // MOST_CANDIDATES
    legend = "candidate split" if every == 1 else f"1 in {every} candidate splits"
    best = across(np.array([tried.threshold]))
    return [
        Lines("gains", across(tried.thresholds[::every]), "accent", 1, opacity=0.22, legend=legend),
        Lines("best", best, "accent", 3, dashed=True, legend="best on this feature"),
    ]


def gain_panels(inputs: Inputs, ranked: list[Tried]) -> list[Panel]:
    """A curve for each of a few features. Many are ranked, and only the winner has its curve."""
    top = 1.15 * ranked[0].gain or 1
    if len(ranked) <= MOST_CURVES and all(inputs.has_thresholds(t.feature) for t in ranked):
        in_order = enumerate(sorted(ranked, key=lambda t: t.feature), start=1)
        return [_gain_curve(f"gain-{n}", inputs, tried, top) for n, tried in in_order]
    bars = tuple(
        Bar(inputs.features[t.feature].name, t.gain, number(t.gain), "muted" if n else "accent")
        for n, t in enumerate(ranked[: MOST_BARS - 2])
    )
    which = f" (top {len(bars)} of {len(ranked):,})" if len(bars) < len(ranked) else ""
    panels: list[Panel] = [Bars("gains", f"Best gain by feature{which}", bars)]
    if inputs.has_thresholds(ranked[0].feature):
        panels.append(_gain_curve("gain-1", inputs, ranked[0], top))
    return panels


def _gain_curve(key: str, inputs: Inputs, tried: Tried, top: float) -> Plot:
    (path,) = curve(inputs.in_user_units(tried.feature, tried.thresholds), tried.gains)
    marks = (Lines("gain", (path,)), Dots("best", path[[tried.gains.argmax()]], "accent", size=11))
    bounds = Bounds.around(path, 0.04)._replace(bottom=-0.05 * top, top=top)
    title = f"Gain of each split on {inputs.features[tried.feature].name}"
    return Plot(key, title, marks, bounds, height=92)
