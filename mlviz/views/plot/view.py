"""A plane of marks with light axes and a legend. The canvas and the panels' plots build on it."""

import warnings

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QMarginsF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPixmap, QResizeEvent, QTransform
from PySide6.QtWidgets import QSizePolicy

from mlviz.arrays import Bounds, Floats, Ints
from mlviz.scene.marks import Dots, Labels
from mlviz.scene.panels import Tip
from mlviz.scene.words import number
from mlviz.views.links import Links
from mlviz.views.plot.axes import Ticks, draw_axis_label, log_ticks, ticks
from mlviz.views.plot.bubbles import draw_tip
from mlviz.views.plot.glyphs import sprite
from mlviz.views.plot.item import pixels
from mlviz.views.plot.layer import Layer
from mlviz.views.plot.legend import Entry, Legend
from mlviz.views.scaling import ratio_of, saved
from mlviz.views.theme import LINE, MUTED, PAPER, font, look

HOVER_REACH = 9  # pixels
MOST_LIT = 2000

# At exit pyqtgraph disconnects what was never connected, and an older PySide6 warns of it.
warnings.filterwarnings("ignore", "Failed to disconnect", RuntimeWarning, r"pyqtgraph\.")


class PlotView(pg.GraphicsView):
    text_size = 11
    magnification = 1.0  # of everything in it, beyond the interface's scale

    def __init__(self, links: Links) -> None:
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.margins = QMarginsF()  # room for ticks; with none, they are drawn over the marks
        super().__init__(background=QColor(PAPER))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setAcceptDrops(False)  # the window takes them
        self.box.disableAutoRange()
        self.addItem(self.box)
        self.layer = Layer(self.box)
        self.legend: tuple[Entry, ...] = ()
        self.axis_labels: tuple[str, ...] = "", ""
        self._axes: tuple[object, QPixmap] | None = None
        self.links, self.has_ticks, self.is_log = links, (True, True), (False, False)
        self.pointer: QPointF | None = None
        links.lights_changed.connect(self._show_lights)

    @property
    def pixel(self) -> float:
        """The size on screen of one of the pixels that it is drawn in."""
        return look().scale * self.magnification

    def linked(self) -> list[tuple[Floats, Ints]]:
        """The places and ids of the dots that hovering links to other views."""
        dots = (mark for mark in self.layer.marks if isinstance(mark, Dots))
        return [(mark.xy, mark.ids) for mark in dots if mark.ids is not None]

    def hover(self, pointer: QPointF | None) -> None:
        found, nearest = None, HOVER_REACH * self.pixel
        for xy, ids in self.linked():
            if pointer is not None and len(xy):
                gaps = np.abs(self.to_pixels(xy) - (pointer.x(), pointer.y())).max(axis=1)
                if gaps.min() < nearest:
                    found, nearest = int(ids[gaps.argmin()]), gaps.min()
        self.links.hover(found)

    def tip(self) -> Tip | None:
        return None if self.links.hovered is None else self.links.describe(self.links.hovered)

    def leaveEvent(self, _: QEvent) -> None:
        self.pointer = None
        self.hover(None)
        self.viewport().update()

    def _show_lights(self) -> None:
        if self.isVisible() and self.linked():
            self.viewport().update()

    def _draw_lights(self, painter: QPainter) -> None:
        if len(lit := self.links.lit):
            ring = sprite("spotlight", "ink", 20, ratio_of(painter))
            half = ring.deviceIndependentSize().width() / 2
            for xy, ids in self.linked():
                inside = self.to_pixels(xy[np.isin(ids, lit) & self.bounds.contains(xy)][:MOST_LIT])
                for x, y in (inside / self.pixel - half).round().astype(int).tolist():
                    painter.drawImage(x, y, ring)

    @property
    def bounds(self) -> Bounds:
        (left, right), (bottom, top) = self.box.viewRange()
        return Bounds(float(left), float(right), float(bottom), float(top))

    def set_bounds(self, bounds: Bounds) -> None:
        self.box.setRange(xRange=bounds[:2], yRange=bounds[2:], padding=0)
        self.box.updateMatrix()  # left until painting, this would cause a second paint

    @property
    def area(self) -> QRectF:
        return QRectF(self.rect()).marginsRemoved(self.margins * self.pixel)

    def _transform(self) -> QTransform:
        transform: QTransform = self.box.childTransform() * self.box.sceneTransform()
        return transform

    def to_pixels(self, xy: Floats) -> Floats:
        return pixels(xy, self._transform())

    def to_data(self, position: QPointF) -> Floats:
        bounds, area = self.bounds, self.area
        shares = (
            (position.x() - area.left()) / area.width(),
            (area.bottom() - position.y()) / area.height(),
        )
        return np.asarray((bounds.left, bounds.bottom) + bounds.size * shares)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.box.setGeometry(self.area)

    @property
    def extent(self) -> QSize:
        """Its size at scale 1, which is how everything in it is drawn."""
        size: QSize = self.size() / self.pixel
        return size

    def layers(self) -> tuple[Layer, ...]:
        return (self.layer,)

    def restyle(self) -> None:
        self.setBackground(QColor(PAPER))
        self.box.setGeometry(self.area)
        for layer in self.layers():
            for item in layer.items:
                item.update()

    def paint_onto(self, painter: QPainter) -> None:
        """For export: the same drawing, with any painter."""
        scale, items = self.pixel, [item for layer in self.layers() for item in layer.items]
        items = [i for i in items if not (isinstance(i.mark, Labels) and i.mark.is_hint)]
        to_pixels = self._transform() * QTransform.fromScale(1 / scale, 1 / scale)
        painter.fillRect(self.rect(), PAPER)
        for item in sorted(items, key=lambda item: item.zValue()):
            with saved(painter):
                painter.setClipRect(self.area)
                painter.scale(scale, scale)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                item.draw(painter, item.mark, to_pixels)
        with saved(painter, scale):
            self._draw_axes(painter)
        with saved(painter, scale):
            self.draw_over(painter, on_screen=False)

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        painter.resetTransform()
        ratio, scale = self.devicePixelRatioF(), self.pixel
        ticked = self.bounds if any(self.has_ticks) else None
        key = ticked, self.area, self.axis_labels, self.has_ticks, self.is_log, ratio, look()
        if self._axes is None or self._axes[0] != (key, scale):
            self._axes = (key, scale), QPixmap(self.size() * ratio)
            self._axes[1].setDevicePixelRatio(ratio)
            self._axes[1].fill(Qt.GlobalColor.transparent)
            with QPainter(self._axes[1]) as axes:
                axes.scale(scale, scale)
                self._draw_axes(axes)
        painter.drawPixmap(0, 0, self._axes[1])
        painter.scale(scale, scale)
        self.draw_over(painter, on_screen=True)
        if self.pointer is not None:
            with np.errstate(all="ignore"):
                tip = self.tip()
            if tip is not None:
                draw_tip(painter, self.extent, tip, self.pointer / scale)

    def draw_over(self, painter: QPainter, on_screen: bool) -> None:
        """Hints are drawn only on screen."""
        self._draw_lights(painter)
        if self.legend:
            self.draw_legend(painter, on_screen)

    def draw_legend(self, painter: QPainter, hints: bool) -> None:
        """In the margin above the plot."""
        legend = Legend(self.legend, self.extent.width(), self.text_size, hints)
        legend.draw(painter, QPointF(self.extent.width() - legend.size.width(), 0))

    def tick_values(self, axis: int, most: float) -> Ticks:
        low, high = self.bounds[2 * axis : 2 * axis + 2]
        return ticks(low, high, most)

    def _draw_axes(self, painter: QPainter) -> None:
        bounds, whole, framed = self.bounds, self.extent, not self.margins.isNull()
        area = QRectF(QPointF(), whole.toSizeF()).marginsRemoved(self.margins)
        size = min(self.text_size, 12)
        metrics, (x_label, y_label) = QFontMetricsF(font(size)), self.axis_labels
        if framed:
            painter.setPen(QColor(LINE))
            painter.drawRect(area.adjusted(0, 0, -1, -1))
        painter.setFont(font(size))
        painter.setPen(QColor(MUTED))
        x_room = 0 if framed else metrics.horizontalAdvance(x_label) + 24
        across = self.tick_values(0, area.width() / (55 if framed else 80))
        up = self.tick_values(1, area.height() / (26 if size < 12 else 70))
        if self.is_log[0]:
            across = log_ticks(bounds.left, bounds.right, area.width() / 55)
        if self.is_log[1]:
            up = log_ticks(bounds.bottom, bounds.top, area.height() / 26) or [
                (value, number(10**value)) for value, _ in up
            ]
        for value, text in across if self.has_ticks[0] else ():
            width = metrics.horizontalAdvance(text)
            x = area.left() + (value - bounds.left) / bounds.size[0] * area.width() - width / 2
            if (0 if framed else 30) < x < whole.width() - width - x_room:
                painter.drawText(QPointF(x, area.bottom() + (13 if framed else -6)), text)
        for value, text in up if self.has_ticks[1] and (framed or y_label) else ():
            y = area.bottom() - (value - bounds.bottom) / bounds.size[1] * area.height() + 4
            if framed:
                painter.drawText(
                    QPointF(area.left() - 4 - metrics.horizontalAdvance(text), y), text
                )
            elif 46 < y < area.bottom() - 22:
                painter.drawText(QPointF(7, y), text)
        if framed:
            across_label = QRectF(area.left(), whole.height() - 15, area.width(), 15)
            draw_axis_label(painter, across_label, 0, whole.width(), x_label, size)
            painter.rotate(-90)
            up_label = QRectF(-area.bottom(), 0, area.height(), 14)
            draw_axis_label(painter, up_label, -whole.height(), 0, y_label, size)
        else:
            painter.setFont(font(size, bold=True))
            width = painter.fontMetrics().horizontalAdvance(x_label)
            painter.drawText(QPointF(area.right() - width - 8, area.bottom() - 6), x_label)
            painter.drawText(QPointF(7, 21), y_label)
