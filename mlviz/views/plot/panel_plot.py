"""A small framed plot in a tab."""

import numpy as np
from PySide6.QtCore import QMarginsF
from PySide6.QtGui import QResizeEvent, QWheelEvent

from mlviz.arrays import Bounds
from mlviz.scene.panels import Plot
from mlviz.views.plot.legend import entries
from mlviz.views.plot.view import PlotView


class PanelPlot(PlotView):
    def show_panel(self, panel: Plot, glide_ms: int | None) -> None:
        self.legend, self.axis_labels = entries(panel.marks), (panel.x_label, panel.y_label)
        margins = QMarginsF(
            52 if panel.y_label else 42, 24 if self.legend else 5, 1, 31 if panel.x_label else 16
        )
        if margins != self.margins or panel.height != self.height():
            self.margins = margins
            self.setFixedHeight(panel.height)
            self.box.setGeometry(self.area)
        self._panel = panel
        self._fit()
        self.layer.show(panel.marks, glide_ms)

    def _fit(self) -> None:
        bounds = self._panel.bounds
        if self._panel.equal_axes:
            size = np.maximum([self.area.width(), self.area.height()], 1)
            half = size * (bounds.size / size).max() / 2
            bounds = Bounds.around(np.array([bounds.centre - half, bounds.centre + half]))
        if bounds != self.bounds:
            self.set_bounds(bounds)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if hasattr(self, "_panel"):
            self._fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
