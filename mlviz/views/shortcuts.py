"""The list of keys, made from the commands themselves."""

from itertools import groupby

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from mlviz.views.scaling import spaced
from mlviz.views.widgets import label

ROWS = 29


class Shortcuts(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Keyboard shortcuts")
        native, lines = QKeySequence.SequenceFormat.NativeText, list[tuple[str, str]]()
        keyed = (action for action in window.actions() if not action.shortcut().isEmpty())
        for menu, actions in groupby(keyed, key=lambda action: action.data()):
            rows = [(action.shortcut().toString(native), action.text()) for action in actions]
            lines += [("", menu), *([("1 to 8", "Choose the class")] if menu == "Class" else rows)]
        lines += [
            ("", "Controls"),
            ("Tab", "Go to the next control"),
            ("Enter", "Press or open it"),
        ]
        lines += [("Up, Down", "Move a slider"), ("Esc", "Close this list")]
        self.finished.connect(self.deleteLater)
        grid = QGridLayout(self)
        spaced(grid, 5, (16, 12, 16, 12))
        for n, (keys, text) in enumerate(lines):
            column, row = divmod(n, ROWS)
            if keys:
                grid.addWidget(label(keys, "keys"), row, 2 * column)
                grid.addWidget(label(text.rstrip("…") + "  ", "small"), row, 2 * column + 1)
            else:
                grid.addWidget(label(text.upper(), "heading"), row, 2 * column)
