"""A framed plot: small in a tab, or large on the stage."""

import numpy as np
from PySide6.QtCore import QMarginsF, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent, QWheelEvent

from mlviz.arrays import Bounds
from mlviz.scene.marks import Dots
from mlviz.scene.panels import Plot, Tip
from mlviz.views.links import Links
from mlviz.views.panels.painted import magnification_for
from mlviz.views.plot.axes import Ticks, named_ticks
from mlviz.views.plot.legend import Legend, entries
from mlviz.views.plot.piles import Piles, piled
from mlviz.views.plot.text import text_width
from mlviz.views.plot.view import PlotView
from mlviz.views.scaling import sized
from mlviz.views.theme import look, px

USUAL_SIZE = 560, 380  # past which a large plot's text and marks grow


def off_the_scale(plot: Plot) -> tuple[Dots, ...]:
    """The points that lie outside the plot, counted and brought to its edge."""
    dots = [(m.xy, m.ids) for m in plot.marks if isinstance(m, Dots) and m.ids is not None]
    if not dots:
        return ()
    xy, ids = map(np.concatenate, zip(*dots, strict=True))
    if not (outside := ~plot.bounds.contains(xy)).any():
        return ()
    reach = 0.485 * plot.bounds.size
    at = np.clip(xy[outside], plot.bounds.centre - reach, plot.bounds.centre + reach)
    legend = f"{outside.sum():,} off the scale"
    return (Dots("off the scale", at, "negative", "cross", 8, ids=ids[outside], legend=legend),)


class PanelPlot(PlotView):
    stretches = True

    def __init__(self, links: Links, large: bool) -> None:
        super().__init__(links)
        self._large = large
        self.text_size = 13 if large else 11

    def tick_values(self, axis: int, most: float) -> Ticks:
        names = self.panel and (self.panel.x_names, self.panel.y_names)[axis]
        return named_ticks(names, most) if names else super().tick_values(axis, most)

    def show_panel(self, panel: Plot, glide_ms: int | None) -> None:
        self.panel, self.is_log = panel, (panel.log_x, panel.log_y)
        self.has_ticks = panel.ticks and panel.x_ticks, panel.ticks and panel.y_ticks
        marks = (*panel.marks, *off_the_scale(panel))
        shown = piled(marks)
        self.legend = entries((*marks, *(mark for mark in shown if isinstance(mark, Piles))))
        self.axis_labels = panel.x_label, panel.y_label
        if not self._large and px(panel.height) != self.maximumHeight():
            sized(self, height=panel.height)
        hand, arrow = Qt.CursorShape.PointingHandCursor, Qt.CursorShape.ArrowCursor
        if self.viewport().cursor().shape() != (cursor := hand if panel.drag else arrow):
            self.viewport().setCursor(cursor)
        self._fit()
        self.layer.show(shown, glide_ms)

    def _fit(self) -> None:
        panel, bounds, top = self.panel, self.panel.bounds, 5.0
        before = self.margins, self.magnification
        if self._large:
            size = self.size() / look().scale
            self.magnification = magnification_for(size, *USUAL_SIZE)
            self.layer.magnify(self.magnification)
        if self.legend:
            top = Legend(self.legend, self.extent.width(), self.text_size, True).size.height() + 2
        names = min(max((text_width(name, 12) for name in panel.y_names), default=0) + 6, 130)
        left = (
            max(41, names) * self.has_ticks[1]
            + (10 if self.has_ticks[1] else 16) * bool(panel.y_label)
            + 1
        )
        margins = QMarginsF(left, top, 1, 15 * self.has_ticks[0] + 15 * bool(panel.x_label) + 1)
        if (margins, self.magnification) != before:
            self.margins = margins
            self.box.setGeometry(self.area)
        if panel.equal_axes:
            size = np.maximum([self.area.width(), self.area.height()], 1)
            half = size * (bounds.size / size).max() / 2
            bounds = Bounds.around(np.array([bounds.centre - half, bounds.centre + half]))
        if bounds != self.bounds:
            self.set_bounds(bounds)

    def tip(self) -> Tip | None:
        if self.panel.probe and self.pointer is not None and self.area.contains(self.pointer):
            return self.panel.probe(self.to_data(self.pointer))
        return super().tip()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if hasattr(self, "panel"):
            self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        if self.panel.drag and event.buttons() & Qt.MouseButton.LeftButton:
            xy = np.clip(self.to_data(self.pointer), self.bounds[::2], self.bounds[1::2])
            self.links.settings_asked.emit(self.panel.drag(xy))
        else:
            self.hover(self.pointer)
        if self.panel.probe or self.links.hovered is not None:
            self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
