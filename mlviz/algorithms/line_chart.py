"""A panel of a few curves, on axes that hold them all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Dots, Lines, Mark, Role, curve
from mlviz.scene.panels import Plot


class Series(NamedTuple):
    legend: str
    x: Floats
    y: Floats
    role: Role = "ink"
    dashed: bool = False  # a limit or a guide. Any other is the run so far, and ends in a ball


def line_chart(
    key: str, title: str, series: Sequence[Series], x_label: str, y_label: str, log: bool = False
) -> Plot:
    """Plain axes include the origin. Logarithmic ones have no place for a 0, and leave it out."""
    marks: list[Mark] = []
    paths = [curve(each.x, each.y)[0] for each in series]
    if log:
        paths = [np.log10(path[(path > 0).all(axis=1)]) for path in paths]
    for n, (each, path) in enumerate(zip(series, paths, strict=True)):
        marks.append(Lines(f"curve {n}", (path,), each.role, 2.4, each.dashed, legend=each.legend))
        if not each.dashed:
            marks.append(Dots(f"end {n}", path[-1:], "accent", "ball", 11))
    box = Bounds.around(np.vstack(paths if log else [*paths, [0, 0], [1, 1]]), 0.06)
    return Plot(key, title, tuple(marks), box, x_label, y_label, height=190, log_x=log, log_y=log)
