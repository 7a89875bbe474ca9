"""A column of titled panels, each view reused from step to step."""

from typing import Any

from PySide6.QtWidgets import QWidget

from mlviz.scene.panels import Deferred, Panel
from mlviz.views.links import Links
from mlviz.views.panels.catalogue import VIEWS
from mlviz.views.theme import font
from mlviz.views.widgets import Readout, column


class PanelStack(QWidget):
    def __init__(self, links: Links, large: bool = False) -> None:
        """Large panels share out the height that there is. Small ones take what they need."""
        super().__init__()
        self.views: dict[str, Any] = {}
        self._links, self._large = links, large
        self._blocks: dict[str, tuple[QWidget, Readout]] = {}
        self._order: list[str] = []
        self._column = column(None, gap=9)
        self.setLayout(self._column)

    def show_panels(self, panels: tuple[Panel, ...], glide_ms: int | None) -> None:
        order = []
        for panel in panels:
            if isinstance(panel, Deferred):  # what is there stays until the new one is made
                order += [panel.key] if panel.key in self._order else []
                continue
            if type(self.views.get(panel.key)) is not VIEWS[type(panel)]:
                self._create(panel)
            self._blocks[panel.key][1].set_text(panel.title)
            self.views[panel.key].show_panel(panel, glide_ms if panel.key in self._order else 0)
            order.append(panel.key)
        if order != self._order:
            self._order = order
            for key, (block, _) in self._blocks.items():
                block.setVisible(key in order)
            for position, key in enumerate(order):
                stretches = self._large and self.views[key].stretches
                self._column.insertWidget(position, self._blocks[key][0], int(stretches))
            shared_out = self._large and any(self.views[key].stretches for key in order)
            self._column.setStretch(self._column.count() - 1, int(not shared_out))

    def _create(self, panel: Panel) -> None:
        if panel.key in self._blocks:
            self._blocks[panel.key][0].hide()
            self._blocks[panel.key][0].deleteLater()
            self._order = []
        view = self.views[panel.key] = VIEWS[type(panel)](self._links, self._large)
        view.setAccessibleName(panel.title)
        block, title = QWidget(self), Readout(font(14 if self._large else 12, bold=True))
        layout = column(title, view, gap=3)
        layout.setStretch(1, 1)
        block.setLayout(layout)
        self._blocks[panel.key] = block, title
