"""A column of titled panels, each view reused from step to step."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from mlviz.scene.panels import Deferred, Panel
from mlviz.views.links import Links
from mlviz.views.panels.catalogue import VIEWS
from mlviz.views.panels.title import OFF_STAGE, Button, PanelTitle
from mlviz.views.widgets import column


class PanelStack(QWidget):
    def __init__(
        self, links: Links, large: bool = False, buttons: tuple[Button, ...] | None = OFF_STAGE
    ) -> None:
        """Large panels share out the height that there is. Small ones take what they need.

        With None for the buttons, the panels have no titles either.
        """
        super().__init__()
        self.views: dict[str, Any] = {}
        self._links, self._large, self._buttons = links, large, buttons
        self._blocks: dict[str, tuple[QWidget, PanelTitle]] = {}
        self._order: list[str] = []
        self.adapt: Callable[[tuple[Panel, ...]], tuple[Panel, ...]] = tuple  # to the room
        self.given = self.adapted = tuple[Panel, ...]()
        self._column = column(None, gap=9)
        self.setLayout(self._column)

    @property
    def can_stage(self) -> bool:
        return bool(self._buttons)

    @property
    def names(self) -> list[str]:
        return self._order

    @property
    def blocks(self) -> list[QWidget]:
        """Each panel with its title."""
        return [self._blocks[key][0] for key in self._order if key]

    def name_at(self, widget: QWidget) -> str:
        """Of the panel that holds the widget, or "" if none does."""
        blocks = ((key, self._blocks[key][0]) for key in self._order if key)
        return next((key for key, block in blocks if block.isAncestorOf(widget)), "")

    def show_panels(self, panels: tuple[Panel, ...], glide_ms: int | None) -> None:
        self.given, self.adapted, order = panels, self.adapt(panels), []
        for panel in self.adapted:
            if isinstance(panel, Deferred):  # what is there stays until the new one is made
                order += [panel.key] if panel.key in self._order else []
                continue
            if type(self.views.get(panel.key)) is not VIEWS[type(panel)]:
                self._provide(panel, {each.key for each in panels})
            self._blocks[panel.key][1].show_title(panel.key, panel.title, panel.hint)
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

    def _provide(self, panel: Panel, in_use: set[str]) -> None:
        """Views are slow to make, so one that is no longer needed is taken over."""
        if panel.key in self._blocks:  # by a view of another kind
            self._rename(panel.key, f"spare {id(self.views[panel.key])}")
        kind = VIEWS[type(panel)]
        spare = (
            key for key, view in self.views.items() if type(view) is kind and key not in in_use
        )
        if (key := next(spare, None)) is None:
            self._create(panel)
        else:
            self._rename(key, panel.key)
        self.views[panel.key].setAccessibleName(panel.title)

    def _rename(self, old: str, new: str) -> None:
        self.views[new], self._blocks[new] = self.views.pop(old), self._blocks.pop(old)
        self._order = ["" if key == old else key for key in self._order]

    def _create(self, panel: Panel) -> None:
        view = self.views[panel.key] = VIEWS[type(panel)](self._links, self._large)
        block, title = (
            QWidget(self),
            PanelTitle(self._links, 14 if self._large else 12, self._buttons or ()),
        )
        layout = column(title, view, gap=3)
        layout.setStretch(1, 1)
        block.setLayout(layout)
        title.setVisible(self._buttons is not None)
        self._blocks[panel.key] = block, title
