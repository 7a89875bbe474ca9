"""A legend made from the marks themselves, so that it cannot disagree with them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QLinearGradient, QPainter

from mlviz.arrays import Ints
from mlviz.scene.marks import Arrow, Boxes, Dots, Lines, Mark, Role
from mlviz.training.sampling import SHADES, Field, Relief, Wash
from mlviz.views.plot.glyphs import draw_glyph, pen
from mlviz.views.plot.strokes import draw_arrow
from mlviz.views.scaling import is_vector, ratio_of, saved
from mlviz.views.theme import INK, LINE, PAPER, by_theme, colour, font, veil

SWATCH = 18
LONGEST_NAME = 230


class Entry(NamedTuple):
    text: str
    kind: Any  # a glyph, or "line", "dashes", "arrow", "box" or "tint"
    role: Role = "ink"
    size: float = 2
    other: Role = "muted"  # the far end of a tint


def entries(marks: Iterable[Mark]) -> tuple[Entry, ...]:
    found = []
    for mark in marks:
        given: Role | Ints = getattr(mark, "role", "ink")
        text, role = mark.legend, -1 if isinstance(given, np.ndarray) else given
        if isinstance(mark, Dots) and len(mark.xy):
            size = 15 if mark.glyph == "halo" else 13 if mark.glyph in ("ring", "frame") else 9
            found.append(Entry(text, mark.glyph, role, size))
        elif isinstance(mark, Lines) and len(mark.paths) and not mark.width:
            found.append(Entry(text, "tint", role, other=role))
        elif isinstance(mark, Lines) and len(mark.paths):
            found.append(Entry(text, "dashes" if mark.dashed else "line", role, mark.width))
        elif isinstance(mark, Arrow):
            found.append(Entry(text, "arrow", role))
        elif isinstance(mark, Boxes) and mark.outlined:
            found.append(Entry(text, "box", role))
        elif isinstance(mark, Boxes | Relief):
            found.append(Entry(text, "tint", "muted"))
        elif isinstance(mark, Wash):
            heat, signed = mark.source, mark.shades.min() < SHADES - 1
            found += [
                Entry(text, "tint", heat.role, other=heat.below if signed else heat.role),
                Entry(heat.level_legend, "line"),
            ]
        elif isinstance(mark, Field) and mark.source.proposal:
            found.append(Entry(text, "dashes", mark.source.proposal_role))
        elif isinstance(mark, Field):
            source = mark.source
            found += [
                Entry(source.tint_legend, "tint", source.groups[0], other=source.groups[-1]),
                Entry(text, "line", size=source.width),
                Entry(source.margin_legend, "dashes", "muted", 1.4),
            ]
    return tuple(entry for entry in found if entry.text)


class Legend(NamedTuple):
    entries: tuple[Entry, ...]
    most_width: float
    text_size: int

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
        text = metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, LONGEST_NAME)
        length = SWATCH + 3 + metrics.horizontalAdvance(text)
        if x + length + 8 > legend.most_width and places:
            x, y = 7, y + row
        places.append((entry, text, QPointF(x, y + row / 2)))
        width, x = max(width, x + length + 8), x + length + 11
    return QSizeF(int(width), y + row + 2), places


@by_theme
@lru_cache(maxsize=32)
def _image(legend: Legend, ratio: float) -> QImage:
    image = QImage((legend.size * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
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
    elif entry.kind == "box":
        painter.setPen(pen(shade, 2))
        painter.setBrush(QColor(PAPER))
        painter.drawRect(box)
    elif entry.kind == "tint":
        fade = QLinearGradient(box.topLeft(), box.topRight())
        fade.setColorAt(0, colour(entry.role, 0.5))
        fade.setColorAt(1, colour(entry.other, 0.08 if entry.other == entry.role else 0.5))
        painter.fillRect(box, fade)
    else:
        draw_glyph(painter, box.center(), entry.kind, entry.role, entry.size)
