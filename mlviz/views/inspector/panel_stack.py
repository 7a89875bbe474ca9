"""A column of titled panels, each view reused from step to step."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from mlviz.scene.panels import Bars, Deferred, Diagram, Panel, Plot, Table
from mlviz.views.inspector.diagram import DiagramView
from mlviz.views.inspector.painted import BarsView, TableView
from mlviz.views.plot.panel_plot import PanelPlot
from mlviz.views.widgets import column, label, scrolling

VIEWS: dict[type[Panel], type[Any]] = {
    Plot: PanelPlot,
    Bars: BarsView,
    Table: TableView,
    Diagram: DiagramView,
}


class PanelStack(QWidget):
    lit = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.views: dict[str, Any] = {}
        self._blocks: dict[str, tuple[QWidget, QLabel]] = {}
        self._order: list[str] = []
        self._column = column(None, gap=9, margins=(14, 10, 12, 4))
        self.setLayout(column(scrolling(self._column)))

    def show_panels(self, panels: tuple[Panel, ...], glide_ms: int | None) -> None:
        order = []
        for panel in panels:
            if isinstance(panel, Deferred):  # what is there stays until the new one is made
                order += [panel.key] if panel.key in self._order else []
                continue
            if type(self.views.get(panel.key)) is not VIEWS[type(panel)]:
                self._create(panel)
            self._blocks[panel.key][1].setText(panel.title)
            self.views[panel.key].show_panel(panel, glide_ms if panel.key in self._order else 0)
            order.append(panel.key)
        if order != self._order:
            self._order = order
            for key, (block, _) in self._blocks.items():
                block.setVisible(key in order)
            for position, key in enumerate(order):
                self._column.insertWidget(position, self._blocks[key][0])

    def _create(self, panel: Panel) -> None:
        if panel.key in self._blocks:
            self._blocks[panel.key][0].deleteLater()
            self._order = []
        view = self.views[panel.key] = VIEWS[type(panel)]()
        if isinstance(view, DiagramView):
            view.lit.connect(self.lit)
        block, title = QWidget(self), label(style="caption")
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        block.setLayout(column(title, view, gap=3))
        self._blocks[panel.key] = block, title
