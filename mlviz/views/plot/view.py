"""A plane of marks with light axes and a legend. The canvas and the panels' plots build on it."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from mlviz.arrays import Bounds, Floats
from mlviz.views.plot.axes import ticks
from mlviz.views.plot.item import pixels
from mlviz.views.plot.layer import Layer
from mlviz.views.plot.legend import Entry, legend_image
from mlviz.views.theme import LINE, MUTED, PAPER, font


class PlotView(pg.GraphicsView):
    text_size = 11

    def __init__(self) -> None:
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.margins = QMarginsF()  # room for ticks; with none, they are drawn over the marks
        super().__init__(background=PAPER)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.box.disableAutoRange()
        self.addItem(self.box)
        self.layer = Layer(self.box)
        self.legend: tuple[Entry, ...] = ()
        self.axis_labels: tuple[str, ...] = "", ""
        self._axes: tuple[object, QPixmap] | None = None

    @property
    def bounds(self) -> Bounds:
        (left, right), (bottom, top) = self.box.viewRange()
        return Bounds(float(left), float(right), float(bottom), float(top))

    def set_bounds(self, bounds: Bounds) -> None:
        self.box.setRange(xRange=bounds[:2], yRange=bounds[2:], padding=0)
        self.box.updateMatrix()  # left until painting, this would cause a second paint

    @property
    def area(self) -> QRectF:
        return QRectF(self.rect()).marginsRemoved(self.margins)

    def to_pixels(self, xy: Floats) -> Floats:
        return pixels(xy, self.box.childTransform() * self.box.sceneTransform())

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

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        painter.resetTransform()
        ratio = self.devicePixelRatioF()
        key = self.bounds, self.area, self.axis_labels, ratio
        if self._axes is None or self._axes[0] != key:
            self._axes = key, QPixmap(self.size() * ratio)
            self._axes[1].setDevicePixelRatio(ratio)
            self._axes[1].fill(Qt.GlobalColor.transparent)
            with QPainter(self._axes[1]) as axes:
                self._draw_axes(axes)
        painter.drawPixmap(0, 0, self._axes[1])
        if self.legend:
            inset = 0 if self.margins.top() else 6
            name = QFontMetricsF(font(12, bold=True)).horizontalAdvance(self.axis_labels[1])
            room = self.width() - (min(name, 200) + 22 if inset else 0)
            image = legend_image(self.legend, room, self.text_size, ratio)
            painter.drawImage(QPointF(self.width() - image.width() / ratio - inset, inset), image)

    def _draw_axes(self, painter: QPainter) -> None:
        bounds, area, framed = self.bounds, self.area, not self.margins.isNull()
        size = min(self.text_size, 12)
        metrics, (x_label, y_label) = QFontMetricsF(font(size)), self.axis_labels
        if framed:
            painter.setPen(QColor(LINE))
            painter.drawRect(area.adjusted(0, 0, -1, -1))
        painter.setFont(font(size))
        painter.setPen(QColor(MUTED))
        x_room = 0 if framed else metrics.horizontalAdvance(x_label) + 24
        for value, text in ticks(bounds.left, bounds.right, area.width() / (55 if framed else 80)):
            width = metrics.horizontalAdvance(text)
            x = area.left() + (value - bounds.left) / bounds.size[0] * area.width() - width / 2
            if (0 if framed else 30) < x < self.width() - width - x_room:
                painter.drawText(QPointF(x, area.bottom() + (13 if framed else -6)), text)
        for value, text in ticks(bounds.bottom, bounds.top, area.height() / (26 if framed else 70)):
            y = area.bottom() - (value - bounds.bottom) / bounds.size[1] * area.height() + 4
            if framed:
                painter.drawText(
                    QPointF(area.left() - 4 - metrics.horizontalAdvance(text), y), text
                )
            elif 46 < y < area.bottom() - 22:
                painter.drawText(QPointF(7, y), text)
        centred = Qt.AlignmentFlag.AlignCenter
        if framed:
            painter.drawText(
                QRectF(area.left(), self.height() - 15, area.width(), 15), centred, x_label
            )
            painter.rotate(-90)
            painter.drawText(QRectF(-area.bottom(), 0, area.height(), 14), centred, y_label)
        else:
            painter.setFont(font(size, bold=True))
            width = painter.fontMetrics().horizontalAdvance(x_label)
            painter.drawText(QPointF(area.right() - width - 8, area.bottom() - 6), x_label)
            painter.drawText(QPointF(7, 21), y_label)
