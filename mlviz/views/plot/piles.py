"""Points at one place, drawn as a pie with a slice for each, so that none hides another."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from mlviz.arrays import Bools, Floats, Ints
from mlviz.immutable import immutable
from mlviz.scene.marks import Dots, Mark
from mlviz.scene.subsets import mixed_order
from mlviz.views.plot.glyphs import pen
from mlviz.views.scaling import blank_image
from mlviz.views.theme import PAPER, by_theme, colour

LEGEND = "several at one place"
MOST_PIES = 500  # past this, a pile is one of its points, drawn larger
MOST_SLICES = 16
MOST_GROWTH = 1.7
Slices = tuple[tuple[int, bool, int], ...]  # a group, whether it is hollow, and how many


@immutable(eq=False, kw_only=True)
class Piles(Dots):
    """Its `xy` and `ids` are those of every point in a pile."""

    tops: Dots  # one for each pile
    slices: tuple[Slices, ...]  # empty if there are too many piles


def piled(marks: Iterable[Mark], gliding_too: bool = False) -> tuple[Mark, ...]:
    """The same marks, with their coincident points moved to one mark of piles under the rest."""
    marks = tuple(marks)
    dots = [m for m in marks if isinstance(m, Dots) and _piles_up(m, gliding_too)]
    if not dots:
        return marks
    xy = np.concatenate([mark.xy for mark in dots])
    # Sorting one number for each point settles the usual case, where none coincide, quickly.
    keys = np.sort(xy[:, 0] + np.pi * xy[:, 1])
    if not (keys[1:] == keys[:-1]).any():
        return marks
    rows, places = _coincident(xy.astype(float).tobytes())
    if not len(places):
        return marks
    cuts = np.cumsum([len(mark.xy) for mark in dots])[:-1]
    alone: dict[Mark, Mark] = {
        mark: _only(mark, ~own) for mark, own in zip(dots, np.split(rows, cuts), strict=True)
    }
    rest, first = [alone.get(mark, mark) for mark in marks], marks.index(dots[0])
    return *rest[:first], _piles(dots, xy, np.flatnonzero(rows), places), *rest[first:]


def _piles_up(mark: Dots, gliding_too: bool) -> bool:
    is_data = mark.glyph in ("point", "hollow") and isinstance(mark.role, int | np.ndarray)
    return is_data and (gliding_too or not mark.glide)


@lru_cache(maxsize=4)  # points change colour far more often than they move
def _coincident(xy: bytes) -> tuple[Bools, Ints]:
    """Which points share their place, and the number of each such point's pile."""
    columns = np.frombuffer(xy).reshape(-1, 2).T
    across, up = (np.unique(column, return_inverse=True)[1] for column in columns)
    _, places, counts = np.unique(across * len(up) + up, return_inverse=True, return_counts=True)
    rows = counts[places] > 1
    return rows, (counts > 1).cumsum()[places[rows]] - 1


def _only(mark: Dots, rows: Bools) -> Dots:
    each: dict[str, Any] = {
        name: getattr(mark, name) for name in ("xy", "role", "size", "ids", "shares")
    }
    each |= {
        name: value.compress(rows, axis=0)
        for name, value in each.items()
        if isinstance(value, np.ndarray)
    }
    return replace(mark, **each)


def _piles(dots: list[Dots], xy: Floats, rows: Ints, places: Ints) -> Piles:
    def each(values: Iterable[object]) -> Floats:
        whole = (np.full(len(m.xy), value) for m, value in zip(dots, values, strict=True))
        return np.asarray(np.concatenate(list(whole))[rows])

    xy, groups, sizes = xy[rows], each(m.role for m in dots), each(m.size for m in dots)
    counts, order = np.bincount(places), mixed_order(len(rows))
    top, largest = np.zeros(len(counts), dtype=int), np.zeros(len(counts))
    top[places[order]] = order
    np.maximum.at(largest, places, sizes.astype(float))
    grown = largest * np.minimum(1.1 * counts**0.2, MOST_GROWTH)
    tops, slices = Dots("tops", xy[top], groups[top], "point", grown.round()), list[Slices]()
    if len(counts) <= MOST_PIES:
        kinds = 2 * groups + each(m.glyph == "hollow" for m in dots)
        present, kinds = np.unique(kinds, return_inverse=True)
        table = np.zeros((len(counts), len(present)))
        np.add.at(table, (places, kinds), 1)
        # Rounded up, so that no class vanishes from a large pile.
        table = np.ceil(table * np.minimum(MOST_SLICES / counts, 1)[:, None]).astype(int)
        styles = [(kind // 2, bool(kind % 2)) for kind in present.tolist()]
        slices = [
            tuple((*style, int(n)) for style, n in zip(styles, row, strict=True) if n)
            for row in table.tolist()
        ]
    ids = None if any(m.ids is None for m in dots) else each(m.ids for m in dots)
    legend = LEGEND if slices else f"larger: {LEGEND}"
    return Piles(
        "piles",
        xy,
        size=float(largest.min()),
        ids=ids,
        tops=tops,
        slices=tuple(slices),
        legend=legend,
    )


def pie_sizes(piles: Piles, xy: Floats) -> Floats:
    """Piles on a grid, at these pixels, grow only until they touch."""
    steps = [np.diff(np.unique(column)) for column in xy.T]
    room = min((float(np.median(each)) for each in steps if len(each)), default=np.inf)
    return np.asarray(np.minimum(piles.tops.size, max(np.floor(room), piles.size)))


def draw_pie(painter: QPainter, at: QPointF, slices: Slices, size: float) -> None:
    box, total = QRectF(0, 0, size, size), sum(n for *_, n in slices)
    box.moveCenter(at)
    painter.setPen(pen(PAPER, 1.8))
    painter.setBrush(PAPER)
    painter.drawEllipse(box)
    start, turn = 90 * 16.0, 360 * 16 / total  # Qt counts sixteenths of a degree
    for group, hollow, n in slices:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(group, 0.12 if hollow else 1))
        painter.drawPie(box, round(start), round(n * turn))
        if hollow:
            painter.setPen(pen(colour(group), 1.5))
            painter.drawArc(box.adjusted(0.7, 0.7, -0.7, -0.7), round(start), round(n * turn))
        start += n * turn
    painter.setPen(pen(PAPER, 1 if total < 6 else 0.6))
    for n in range(total if total <= size else 0):
        spoke = QLineF.fromPolar(size / 2, 90 + 360 * n / total)
        painter.drawLine(spoke.translated(at))


@by_theme
@lru_cache(maxsize=2048)
def pie_sprite(slices: Slices, size: float, ratio: float) -> QImage:
    side = 2 * round(ratio * (size / 2 + 2)) + 1
    image = blank_image(QSize(side, side), ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_pie(painter, QPointF(side, side) / (2 * ratio), slices, size)
    return image
