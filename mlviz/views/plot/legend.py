"""A legend made from the marks themselves, so that it cannot disagree with them."""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QLinearGradient, QPainter

from mlviz.arrays import Ints
from mlviz.scene.marks import Arrow, Boxes, Dots, Labels, Lines, Mark, Role
from mlviz.training.sampling import SHADES, Field, Relief, Wash
from mlviz.views.plot.dots import glyph_of
from mlviz.views.plot.glyphs import draw_glyph, pen
from mlviz.views.plot.piles import Piles, draw_pie
from mlviz.views.plot.strokes import draw_arrow
from mlviz.views.scaling import blank_image, is_vector, ratio_of, saved
from mlviz.views.theme import (
    HEIGHTS,
    INK,
    LINE,
    PAPER,
    by_theme,
    channels,
    colour,
    font,
    tinted,
    veil,
)

SWATCH = 18
LONGEST_NAME = 340


class Entry(NamedTuple):
    text: str
    kind: Any  # a glyph, or "line", "dashes", "arrow", "box", "pie", "tint" or "heights"
    role: Role = "ink"
    size: float = 2
    other: Role = "muted"  # the far end of a tint
    note: str = ""  # what is left out
    hint: str = ""


def _left_out(mark: Mark) -> str:
    shown = len(getattr(mark, "xy", getattr(mark, "paths", ())))
    return f" ({shown:,} of {mark.out_of:,})" if 0 < shown < mark.out_of else ""


def entries(marks: Iterable[Mark]) -> tuple[Entry, ...]:
    return tuple(entry for mark in marks for entry in _entries_of(mark) if entry.text)


def _entries_of(mark: Mark) -> list[Entry]:
    given: Role | Ints = getattr(mark, "role", "ink")
    note, role = _left_out(mark), -1 if isinstance(given, np.ndarray) else given
    # A mark that leaves something out is listed even if it has no legend of its own.
    text = mark.legend or ("points" if isinstance(mark, Dots) else "lines") * bool(note)
    entry = partial(Entry, text, note=note, hint=mark.hint)
    match mark:
        case Piles():
            return [entry("pie" if mark.slices else "point", -1, 13)]
        case Dots() if len(mark.xy):
            size = 15 if mark.glyph == "halo" else 13 if mark.glyph in ("ring", "frame") else 9
            return [entry(glyph_of(mark), role, size)]
        case Labels() if note:
            return [entry("dot", role, 5)]
        case Lines() if len(mark.paths) and not mark.width:
            return [entry("tint", role, other=role)]
        case Lines() if len(mark.paths):
            return [entry("dashes" if mark.dashed else "line", role, mark.width)]
        case Arrow():
            return [entry("arrow", role)]
        case Boxes(outlined=True):
            return [entry("box", role)]
        case Relief():
            return [entry("heights")]
        case Boxes():
            return [entry("tint", "muted")]
        case Wash(source=heat):
            other = heat.below if mark.shades.min() < SHADES - 1 else heat.role
            level = Entry(heat.level_legend * bool(len(mark.line)), "line")
            return [entry("tint", heat.role, other=other), level]
        case Field(source=source) if source.proposal:
            return [entry("dashes", source.proposal_role)] * bool(len(mark.boundary))
        case Field(source=source):
            return [
                Entry(source.tint_legend, "tint", source.groups[0], other=source.groups[-1]),
                *[entry("line", size=source.width)] * bool(len(mark.boundary)),
                Entry(source.margin_legend * bool(len(mark.margins)), "dashes", "muted", 1.4),
            ]
    return []


class Legend(NamedTuple):
    entries: tuple[Entry, ...]
    most_width: float
    text_size: int
    hints: bool = False
    stacked: bool = False  # one entry to a row

    @property
    def size(self) -> QSizeF:
        return _laid_out(self)[0]

    def draw(self, painter: QPainter, corner: QPointF) -> None:
        if not is_vector(painter):
            painter.drawImage(corner, _image(self, ratio_of(painter)))
            return
        with saved(painter):
            painter.translate(corner)
            _paint(painter, self)


@lru_cache(maxsize=32)
def _laid_out(legend: Legend) -> tuple[QSizeF, list[tuple[Entry, str, QPointF]]]:
    """Entries side by side, in as many rows as they need."""
    metrics, row = QFontMetricsF(font(legend.text_size)), legend.text_size + 7
    places: list[tuple[Entry, str, QPointF]] = []
    x, y, width = 7.0, 2.0, 0.0
    for entry in legend.entries:
        end = entry.note + (f" ({entry.hint})" if entry.hint and legend.hints else "")
        room = legend.most_width - SWATCH - 18 - metrics.horizontalAdvance(end)
        longest = min(max(room, 60), LONGEST_NAME)
        text = metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, longest) + end
        length = SWATCH + 3 + metrics.horizontalAdvance(text)
        if places and (legend.stacked or x + length + 8 > legend.most_width):
            x, y = 7, y + row
        places.append((entry, text, QPointF(x, y + row / 2)))
        width, x = max(width, x + length + 8), x + length + 11
    return QSizeF(int(width), y + row + 2), places


@by_theme
@lru_cache(maxsize=32)
def _image(legend: Legend, ratio: float) -> QImage:
    image = blank_image((legend.size * ratio).toSize(), ratio)
    with QPainter(image) as painter:
        _paint(painter, legend)
    return image


def _paint(painter: QPainter, legend: Legend) -> None:
    size, places = _laid_out(legend)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen(LINE))
    painter.setBrush(veil(0.92))
    painter.drawRoundedRect(QRectF(0.5, 0.5, size.width() - 1, size.height() - 1), 6, 6)
    painter.setFont(font(legend.text_size))
    for entry, text, at in places:
        _draw_swatch(painter, entry, at)
        painter.setPen(INK)
        painter.drawText(at + QPointF(SWATCH + 3, 0.36 * legend.text_size), text)


def _draw_swatch(painter: QPainter, entry: Entry, left: QPointF) -> None:
    x, y, shade = left.x(), left.y(), colour(entry.role)
    box = QRectF(x + 1, y - 5, SWATCH - 3, 10)
    if entry.kind in ("line", "dashes"):
        painter.setPen(pen(shade, min(entry.size, 3), entry.kind == "dashes"))
        painter.drawLine(QLineF(x, y, x + SWATCH - 2, y))
    elif entry.kind == "arrow":
        draw_arrow(painter, np.array([x, y]), np.array([x + SWATCH, y]), shade)
    elif entry.kind == "pie":
        draw_pie(painter, box.center(), ((-1, False, 3),), entry.size)
    elif entry.kind == "box":
        painter.setPen(pen(shade, 2))
        painter.setBrush(QColor(PAPER))
        painter.drawRect(box)
    elif entry.kind == "heights":
        fade = QLinearGradient(box.topLeft(), box.topRight())
        for n, stop in enumerate(HEIGHTS):
            fade.setColorAt(n / (len(HEIGHTS) - 1), stop)
        painter.fillRect(box, fade)
    elif entry.kind == "tint":
        fade = QLinearGradient(box.topLeft(), box.topRight())
        ends = (entry.role, 0.5), (entry.other, 0.08 if entry.other == entry.role else 0.5)
        for place, (role, strength) in enumerate(ends):  # opaque, as a PDF's gradient must be
            fade.setColorAt(
                place, QColor(*tinted(np.array(channels(role)), np.array(strength)).tolist())
            )
        painter.fillRect(box, fade)
    else:
        draw_glyph(painter, box.center(), entry.kind, entry.role, entry.size)
