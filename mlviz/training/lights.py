"""Marks that tie the formulas and the code to the canvas."""

import re
from dataclasses import replace

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.moment import AnyMoment
from mlviz.data.sample import Sample
from mlviz.scene.marks import Arrow, Boxes, Dots, Labels, Lines, Mark, Regions, halos, some_dots
from mlviz.scene.panels import Grid, Panel, Plot
from mlviz.scene.words import place
from mlviz.training.messages import Pointed
from mlviz.training.workings import Workings

MOST_LABELLED = 10  # points
ROW_NUMBERS = "row numbers"  # the key of their labels
MOST_RINGS = 400


def row_marks(now: AnyMoment, workings: Workings | None, framed: bool) -> tuple[Mark, ...]:
    """Which row the formulas are worked for. A few typed points get their numbers and places."""
    if not isinstance(now.data, Sample):
        return ()
    points, marks = now.data.points, list[Mark]()
    if framed:
        i = now.rows
        picked = ((int(now.data.ids[i.chosen]), int(i.numbers[i.chosen])),)
        for id, n in workings.working.rows[:1] if workings and workings.working else picked:
            xy = points.xy[np.flatnonzero(points.ids == id)]
            marks.append(Dots("worked row", xy, "accent", "frame", 22, legend=f"row {n}, worked"))
    if len(points) <= MOST_LABELLED and np.array_equal(points.X, points.X.round(2)):
        texts = (f"{n}: {place(row)}" for n, row in enumerate(points.X, start=1))
        marks.append(Labels(ROW_NUMBERS, points.xy, tuple(texts), "muted", gap=13))
    return tuple(marks)


def lights(
    algorithm: AnyAlgorithm,
    now: AnyMoment,
    marks: tuple[Mark, ...],
    workings: Workings,
    pointed: Pointed,
) -> list[Mark]:
    """What the hovered variable or symbol stands for."""
    name, data = pointed.name, now.data
    if isinstance(data, Sample) and pointed.row is not None:
        xy = data.points.xy[data.points.ids == pointed.row]
        return [Dots("lit row", xy, "accent", "spotlight", 34)]
    if workings.in_helper:
        return []
    key = _key_of(algorithm, name)
    if found := [lit for mark in marks if mark.key == key and (lit := _lit(mark, pointed))]:
        return found
    value = next((each.value for each in workings.variables if each.name == name), None)
    if not isinstance(data, Sample) or np.shape(getattr(value, "T", ()))[-1:] != (len(data.X),):
        return []
    assert isinstance(value, np.ndarray)
    if value.ndim == 1 and value.dtype.kind == "f":
        sizes = np.abs(np.where(np.isfinite(value), value, 0))
        return [halos("lit", data.xy, sizes / (sizes.max() or 1), "accent", f"size of {name}")]
    xy = data.xy[value] if value.ndim == 1 and value.dtype == bool else data.xy
    return [some_dots(Dots("lit", xy, "accent", "ring", 17, legend=name), MOST_RINGS)]


def lit_panel(algorithm: AnyAlgorithm, panel: Panel, pointed: Pointed) -> Panel:
    """A panel of the stage, with the mark or the grid that the hovered variable stands for lit."""
    key = _key_of(algorithm, pointed.name)
    if isinstance(panel, Plot):
        found = (lit for mark in panel.marks if mark.key == key and (lit := _lit(mark, pointed)))
        return replace(panel, marks=(*panel.marks, *found))
    if isinstance(panel, Grid) and panel.key == key:
        return replace(panel, touched=np.ones(panel.tints.shape, dtype=bool))
    return panel


def _key_of(algorithm: AnyAlgorithm, name: str) -> str:
    whole = re.split(r"[.\[]", name)[0]
    return algorithm.marks.get(name) or algorithm.marks.get(whole, whole)


def _lit(mark: Mark, pointed: Pointed) -> Mark | None:
    key, name = f"lit {mark.key}", pointed.name
    match mark:
        case Dots(xy=xy) | Labels(xy=xy):
            if pointed.part is not None and pointed.part[1] == len(xy):
                xy = xy[[pointed.part[0]]]
            size = float(np.max(mark.size, initial=0)) + 14
            return some_dots(Dots(key, xy, "accent", "spotlight", size, legend=name), MOST_RINGS)
        case Lines():
            width = mark.width + 2
            return Lines(key, mark.paths, "accent", width, opacity=0.8, legend=name)
        case Arrow():
            return replace(mark, key=key, role="accent", width=mark.width + 3, legend=name)
        case Boxes():
            return Boxes(key, mark.edges, "accent", 0.8, outlined=True, legend=name)
        case Regions():
            return Regions(key, mark.leads, mark.groups, width=6, proposal=True, legend=name)
    return None
