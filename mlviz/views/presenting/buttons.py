"""Buttons that open a menu of choices, and show the one that is made."""

from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from mlviz.views.actions import Actions
from mlviz.views.scaling import sized
from mlviz.views.widgets import named


class MenuButton(QToolButton):
    def __init__(self, name: str, choices: Sequence[QAction] = (), hint: str = "") -> None:
        super().__init__()
        named(self, name, hint)
        self.setObjectName("menu")
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.choices = QMenu(self)
        self.choices.addActions(list(choices))
        self.setMenu(self.choices)
        for action in choices:
            action.toggled.connect(self._show_choice)
        if choices:
            self._show_choice()

    def _show_choice(self) -> None:
        choices = self.choices.actions()
        self.setIcon(next((each for each in choices if each.isChecked()), choices[0]).icon())
        self.setChecked(any(each.isChecked() for each in choices))

    def nextCheckState(self) -> None:
        """Only a choice changes it."""


def pen_button(commands: Actions) -> MenuButton:
    hint = "Pen (W) and highlighter (U), for marks that are not data"
    made = MenuButton("Pen", [*commands.pens, commands.clear_marks], hint)
    made.setCheckable(True)
    return sized(made, icon=19)
