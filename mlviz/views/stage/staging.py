"""The keys, buttons and menus that put panels on the stage."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from mlviz.document.layout import CANVAS, COMMON
from mlviz.training.comparison import score_panels_of
from mlviz.training.messages import Frame
from mlviz.views.actions import Actions
from mlviz.views.inspector.inspector import Inspector
from mlviz.views.links import Links
from mlviz.views.panels.stack import PanelStack
from mlviz.views.player import Player
from mlviz.views.stage.stage import Stage
from mlviz.views.workspace import Workspace

LONGEST_TITLE = 60


class Staging(QObject):
    def __init__(
        self,
        workspace: Workspace,
        commands: Actions,
        links: Links,
        player: Player,
        stage: Stage,
        inspector: Inspector,
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._player = workspace, player
        self._stage, self._inspector = stage, inspector
        self._menus = {commands.fill_menu: self.fill, commands.beside_menu: self.toggle}
        self._titles = dict(COMMON)
        links.fill_asked.connect(self.fill)
        links.beside_asked.connect(self.toggle)
        links.close_asked.connect(self.toggle)
        commands.fill_stage.triggered.connect(lambda: self.fill(self._meant()))
        commands.stand_beside.triggered.connect(lambda: self.toggle(self._meant()))
        stage.divider_moved.connect(self.resize)
        for menu in self._menus:
            menu.aboutToShow.connect(self._ask_for_titles)
        player.shown.connect(self._receive_titles)
        workspace.algorithm_changed.connect(lambda: setattr(self, "_titles", dict(COMMON)))

    def fill(self, name: str) -> None:
        """A panel that fills the stage already gives it back to the canvas."""
        layout = self._workspace.setup.layout
        self._workspace.lay_out(layout.filled_by(CANVAS if layout.names == (name,) else name))

    def toggle(self, name: str) -> None:
        layout = self._workspace.setup.layout
        on_stage = name in layout.names
        self._workspace.lay_out(layout.without(name) if on_stage else layout.beside(name))

    def resize(self, group: str, lengths: list[int]) -> None:
        layout = self._workspace.setup.layout
        self._workspace.lay_out(layout.resized(group, lengths), stroke=("divider", group))

    def _meant(self) -> str:
        """The panel under the cursor, or else the one that the inspector shows first."""
        under, names = QApplication.widgetAt(QCursor.pos()), self._workspace.setup.layout.names
        if under is not None:
            name = _name_in(self._stage.picture, under) or self._inspector.name_at(under)
            name = name or _name_in(self._inspector, under)
            cards = (card.name for card in self._stage.shown if card.isAncestorOf(under))
            if (name := name or next(cards, "")) and (name, names) != (CANVAS, (CANVAS,)):
                return name
        return names[0] if len(names) == 1 and names != (CANVAS,) else self._inspector.first_panel

    def _ask_for_titles(self) -> None:
        """Making every panel takes time, so the menu fills when the worker has made them."""
        self._player.update(listing=True)
        self._fill_menus()

    def _receive_titles(self, frame: Frame, _glide_ms: int | None) -> None:
        if frame.request.listing:
            self._player.update(listing=False)
            panels = (*frame.picture.staged, *score_panels_of(frame)) if frame.picture else ()
            swept = {"sweep": "Sweep"} if self._workspace.state.sweep else {}
            titles = COMMON | {p.key: p.title for p in panels if p.key not in COMMON} | swept
            if titles != self._titles:
                self._titles = titles
                self._fill_menus()

    def _fill_menus(self) -> None:
        for menu, choose in self._menus.items():
            self._fill_menu(menu, choose)

    def _fill_menu(self, menu: QMenu, choose: Callable[[str], None]) -> None:
        menu.clear()
        for name, title in self._titles.items():
            action = menu.addAction(title[:LONGEST_TITLE].replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(name in self._workspace.setup.layout.names)
            action.triggered.connect(partial(lambda name, *_: choose(name), name))
        if menu.isVisible():  # it has grown since Qt found a place for it
            room, size = menu.screen().availableGeometry(), menu.sizeHint()
            left = min(menu.x(), room.right() - size.width())
            menu.move(left, max(min(menu.y(), room.bottom() - size.height()), room.top()))


def _name_in(part: QWidget, under: QWidget) -> str:
    stacks = (stack for stack in part.findChildren(PanelStack) if stack.can_stage)
    return next(filter(None, (stack.name_at(under) for stack in stacks)), "")
