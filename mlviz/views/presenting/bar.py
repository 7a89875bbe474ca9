"""The few commands that a lecturer needs without a keyboard, large enough for a finger."""

from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QShowEvent
from PySide6.QtWidgets import QToolButton, QWidget

from mlviz.algorithms.catalogue import FAMILIES
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.views.actions import Actions
from mlviz.views.icons import icon
from mlviz.views.presenting.buttons import MenuButton
from mlviz.views.theme import MUTED, px
from mlviz.views.widgets import FINGER, named, row
from mlviz.views.workspace import Workspace

SIDE, ICON = 32, 19


class PresentingBar(QWidget):
    def __init__(self, workspace: Workspace, commands: Actions) -> None:
        super().__init__()
        self._workspace = workspace
        self.tool = MenuButton("Tool", [*commands.tools, *commands.pens, commands.clear_marks])
        self.group = MenuButton("Class", commands.classes)
        self.algorithm = MenuButton("Algorithm")
        self.algorithm.setIcon(icon("function-variant", MUTED))
        self.algorithms: dict[str, QAction] = {}
        self._list_algorithms()
        self.previous = _button("Previous", "chevron-left", commands.retreat)
        self.next = _button("Next", "chevron-right", commands.advance)
        self.exit = _button("Stop presenting", "close", commands.present)
        choosers = self.tool, self.group, self.algorithm
        self.buttons = *choosers, self.previous, self.next, self.exit
        self.setLayout(row(*self.buttons, gap=0))
        workspace.algorithm_changed.connect(self._show_algorithm)
        self.hide()

    def showEvent(self, _: QShowEvent) -> None:
        self.restyle()

    def restyle(self) -> None:
        side = max(FINGER, px(SIDE))
        for button in self.buttons:
            button.setFixedSize(side, side)
            button.setIconSize(button.size() * ICON / SIDE)
        # A menu's items are as tall as a finger too, and no taller, so that they fit the screen.
        self.setStyleSheet(
            f"QMenu::item {{ height: {max(FINGER, px(28))}px; padding-top: 0; padding-bottom: 0; }}"
        )

    def _list_algorithms(self) -> None:
        group = QActionGroup(self)
        for title, family in FAMILIES.items():
            menu = self.algorithm.choices.addMenu(title.replace("&", "&&"))
            for id, (name, _) in family.items():
                action = self.algorithms[id] = group.addAction(menu.addAction(name))
                action.setCheckable(True)
                action.triggered.connect(partial(self._choose, id))

    def _choose(self, id: str, _checked: bool = True) -> None:
        if id != self._workspace.setup.algorithm.id:
            self._workspace.choose(ALGORITHMS[id])

    def _show_algorithm(self) -> None:
        setup = self._workspace.setup
        self.group.setEnabled(setup.data_kind == "points")
        for id, action in self.algorithms.items():
            action.setChecked(id == setup.algorithm.id)


def _button(name: str, picture: str, action: QAction) -> QToolButton:
    made = named(QToolButton(), name)
    made.setIcon(icon(picture, MUTED))
    made.clicked.connect(action.trigger)
    return made
