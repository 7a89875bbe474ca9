"""Nobody scrolls with a clicker, so while presenting a tab ends on a whole panel."""

from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from mlviz.scene.network import Network
from mlviz.scene.panels import Panel, Plot
from mlviz.scene.space import Space
from mlviz.views.panels.painted import PaintedPanel
from mlviz.views.panels.stack import PanelStack
from mlviz.views.theme import look, px
from mlviz.views.widgets import label

SHORTEST, COMFORTABLE, TALLEST = 110, 160, 320  # heights of a plot
TITLE, GAP = 22, 9


class PageFit(QObject):
    """The first plots share the page's height, and a panel that would be cut waits below."""

    def __init__(self, page: QScrollArea) -> None:
        super().__init__(page)
        self._page, self._stacks = page, page.findChildren(PanelStack)
        self._presenting = False
        self.more = label("Scroll for more", "small")
        self.more.setParent(page)
        self.more.hide()
        self._soon = QTimer(self, singleShot=True, interval=0)  # once the layout is done
        self._soon.timeout.connect(self._refit)
        for stack in self._stacks:
            stack.adapt = partial(self._fitted, stack)
        for watched in (page, *self._stacks):
            watched.installEventFilter(self)
        page.verticalScrollBar().valueChanged.connect(self._cut)

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        for view in self._page.findChildren(PaintedPanel):  # spare ones too
            view.magnification = 1
            view.restyle()
        self._refit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kinds = QEvent.Type
        if event.type() in (kinds.Resize, kinds.Move, kinds.LayoutRequest) and self._presenting:
            self._soon.start()
        return False

    def _refit(self) -> None:
        for stack in self._stacks:
            if _heights(stack.adapt(stack.given)) != _heights(stack.adapted):
                stack.show_panels(stack.given, 0)
            for name, block in zip(filter(None, stack.names), stack.blocks, strict=True):
                if isinstance(view := stack.views[name], PaintedPanel):
                    self._shrink(view, self._page.height() - self._top_of(block) - view.y())
        self._cut()

    def _shrink(self, view: PaintedPanel[Any], room: int) -> None:
        """Only as far as its size in the working window, and only if it then fits."""
        before, fitting = view.magnification, 1.0
        for eighths in (8, 7, 6, 5) if self._presenting else ():
            view.magnification = max(eighths / 8, 1 / look().scale)
            if view.needed_height() * view.scale <= room:
                fitting = view.magnification
                break
        view.magnification = fitting
        if fitting != before:
            view.restyle()
            view.update()

    def _top_of(self, widget: QWidget) -> int:
        return widget.mapTo(self._page.widget() or self._page, QPoint()).y()

    def _fitted(self, stack: PanelStack, panels: tuple[Panel, ...]) -> tuple[Panel, ...]:
        is_plot = [isinstance(panel, Plot | Network | Space) for panel in panels]
        if not (self._presenting and any(is_plot)):
            return panels
        first = is_plot.index(True)
        above = stack.blocks[first] if 0 < first < len(stack.blocks) else stack
        room = (self._page.height() - self._top_of(above)) / look().scale + GAP
        if first and room < SHORTEST + TITLE + GAP:
            return panels
        plots = int(min(max(room // COMFORTABLE, 1), len(list(takewhile(bool, is_plot[first:])))))
        height = min(max(int(room / plots) - TITLE - GAP, SHORTEST), TALLEST)
        return tuple(
            replace(panel, height=height)
            if isinstance(panel, Plot | Network | Space) and n < first + plots
            else panel
            for n, panel in enumerate(panels)
        )

    def _cut(self) -> None:
        page, spare = self._page, 0
        if self._presenting and not page.verticalScrollBar().value():
            shown = (stack for stack in self._stacks if stack.isVisibleTo(page))
            for block in (block for stack in shown for block in stack.blocks[1:]):
                if 0 < (room := page.height() - self._top_of(block)) < block.height():
                    spare = room
        if spare != page.viewportMargins().bottom():
            page.setViewportMargins(0, 0, 0, spare)
        self.more.adjustSize()
        self.more.move(px(14), page.height() - spare)
        self.more.setVisible(spare >= self.more.height())


def _heights(panels: tuple[Panel, ...]) -> list[int]:
    return [panel.height for panel in panels if isinstance(panel, Plot | Network | Space)]
