"""The list of keys, made from the commands themselves."""

import math
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from mlviz.views.scaling import spaced
from mlviz.views.widgets import column, label, scrolling, size_within_screen

COLUMNS = 3


class Shortcuts(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Keyboard shortcuts")
        native, lines = QKeySequence.SequenceFormat.NativeText, list[tuple[str, str]]()
        keyed = (action for action in window.actions() if not action.shortcut().isEmpty())
        for menu, actions in groupby(keyed, key=lambda action: action.data()):
            rows = [(action.shortcut().toString(native), action.iconText()) for action in actions]
            lines += [("", menu), *([("1 to 8", "Choose the class")] if menu == "Class" else rows)]
        lines += [
            ("", "Controls"),
            ("Tab", "Go to the next control"),
            ("Enter", "Press or open it"),
        ]
        lines += [("Up, Down", "Move a slider"), ("Esc", "Close this list")]
        self.finished.connect(self.deleteLater)
        grid, rows_each = QGridLayout(), math.ceil(len(lines) / COLUMNS)
        spaced(grid, 5, (16, 12, 16, 12))
        self.setLayout(column(area := scrolling(grid)))
        area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        size_within_screen(self, 1010, 22 * rows_each + 30)
        for n, (keys, text) in enumerate(lines):
            side, row = divmod(n, rows_each)
            if keys:
                grid.addWidget(label(keys, "keys"), row, 2 * side)
                grid.addWidget(
                    label(text.rstrip("…") + "  ", "small", wrap=True), row, 2 * side + 1
                )
            else:
                grid.addWidget(label(text.upper(), "heading"), row, 2 * side)
