"""Paints the marks of the pen and the highlighter over the stage's panels."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from mlviz.arrays import Floats
from mlviz.document.setup import Stroke
from mlviz.views.scaling import saved
from mlviz.views.stage.anchors import PART, Anchor, anchor_of, part_under, surface_of
from mlviz.views.theme import look, shade, veil

# Far from every class's colour, and from the accent.
PEN = shade("#f000c8", "#ff3df0")
HIGHLIGHTER = shade("#6678ff00", "#5578ff00")
PEN_WIDTH, HIGHLIGHTER_WIDTH = 2.6, 16
FARTHEST = 1e6  # pixels; a deep zoom would overflow the painter's coordinates

Views = Callable[[], Iterator[tuple[str, QWidget]]]


class Placed(NamedTuple):
    stroke: Stroke
    pixels: Floats
    clip: QRect


class InkLayer(QWidget):
    """Lies over the panels. It is hidden when unused, and lets the mouse through unless drawing."""

    def __init__(self, stage: QWidget, panels: QWidget, views: Views) -> None:
        super().__init__(stage)
        self.setAccessibleName("Marks")
        self._stage, self._views = stage, views
        self._strokes: tuple[Stroke, ...] = ()
        self._unfinished: Placed | None = None
        panels.installEventFilter(self)
        self.set_drawing(False)

    def set_drawing(self, drawing: bool) -> None:
        self._drawing = drawing
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not drawing)
        self.setVisible(drawing or bool(self._strokes))

    def show_strokes(self, strokes: tuple[Stroke, ...]) -> None:
        if strokes != self._strokes:
            self._strokes = strokes
            self.set_drawing(self._drawing)
            self.update()

    def show_unfinished(self, placed: Placed | None) -> None:
        self._unfinished = placed
        self.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, QWidget) and event.type() == QEvent.Type.Resize:
            self.setGeometry(watched.geometry())
        return False

    def view_at(self, place: QPoint) -> tuple[str, QWidget] | None:
        return next((each for each in self._views() if self.clip_of(each[1]).contains(place)), None)

    def clip_of(self, view: QWidget) -> QRect:
        """What can be seen of it, which in a scroll area is not all."""
        clip, widget = self.rect(), surface_of(view)
        while widget is not self._stage and (parent := widget.parentWidget()):
            clip &= QRect(self._corner_of(widget), QWidget.size(widget))
            widget = parent
        return clip

    def anchored(self, pixels: Floats, highlighter: bool) -> Stroke | None:
        """On the panel where it begins."""
        if (found := self.view_at(QPointF(*pixels[0]).toPoint())) is None:
            return None
        name, view = found
        corner = self._corner_of(surface_of(view))
        part = part_under(view, pixels - (corner.x(), corner.y()))
        anchor = self._anchor(view, part)
        assert anchor is not None
        points = tuple((x, y) for x, y in anchor.from_pixels(pixels).tolist())
        return Stroke(PART.join(filter(None, (name, part))), points, highlighter)

    def placed(self) -> Iterator[Placed]:
        """The strokes whose panels, and parts of them, are on the stage."""
        for name, view in self._views():
            anchors: dict[str, Anchor | None] = {}
            for stroke in self._strokes:
                panel, _, part = stroke.panel.partition(PART)
                if panel == name and part not in anchors:
                    anchors[part] = self._anchor(view, part)
                if panel == name and (anchor := anchors[part]):
                    with np.errstate(over="ignore"):
                        pixels = anchor.to_pixels(np.array(stroke.points))
                    yield Placed(stroke, pixels.clip(-FARTHEST, FARTHEST), self.clip_of(view))

    def _corner_of(self, widget: QWidget) -> QPoint:
        return widget.mapTo(self._stage, QPoint()) - self.pos()

    def _anchor(self, view: QWidget, part: str) -> Anchor | None:
        anchor, corner = anchor_of(view, part), self._corner_of(surface_of(view))
        return anchor and Anchor(np.add(anchor.origin, (corner.x(), corner.y())), anchor.unit)

    def paint_onto(self, painter: QPainter) -> None:
        marks = [*self.placed(), *filter(None, [self._unfinished])]
        for stroke, pixels, clip in sorted(marks, key=lambda mark: not mark.stroke.highlighter):
            with saved(painter):
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setClipRect(clip)
                path = _smooth(pixels)
                if stroke.highlighter:
                    painter.strokePath(path, _pen(HIGHLIGHTER, HIGHLIGHTER_WIDTH))
                else:
                    painter.strokePath(path, _pen(veil(0.7), PEN_WIDTH + 2))
                    painter.strokePath(path, _pen(PEN, PEN_WIDTH))

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_onto(painter)


def _pen(colour: QColor, width: float) -> QPen:
    shape = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    return QPen(colour, width * look().scale, *shape)


def _smooth(pixels: Floats) -> QPainterPath:
    """Rounds off the steps between mouse events, and keeps the corners of long strides."""
    strides = np.diff(pixels, axis=0)
    lengths = np.hypot(*strides.T)[:, None]
    rounded = strides * np.minimum(0.5, 8 / np.maximum(lengths, 1))
    corners = pixels[1:-1]
    path = QPainterPath(QPointF(*pixels[0]))
    for x0, y0, x1, y1, x2, y2 in np.hstack(
        [corners - rounded[:-1], corners, corners + rounded[1:]]
    ).tolist():
        path.lineTo(x0, y0)
        path.quadTo(x1, y1, x2, y2)
    path.lineTo(pixels[-1, 0] + 0.01, pixels[-1, 1])  # so that a tap leaves a dot
    return path
