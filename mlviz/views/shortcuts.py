"""The list of keys, made from the commands themselves."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from mlviz.views.scaling import spaced
from mlviz.views.widgets import column, label, row, scrolling, size_within_screen

COLUMNS = 3
Sections = dict[str, list[tuple[str, str]]]  # under each heading, keys and what they do
CONTROLS = [
    ("Tab", "Go to the next control"),
    ("Enter", "Press or open it"),
    ("Up, Down", "Move a slider"),
    ("Esc", "Close this list"),
]


def _sections(window: QWidget) -> Sections:
    sections: Sections = {}
    for action in window.actions():
        if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            sections.setdefault(action.data(), []).append((keys, action.iconText().rstrip("…")))
    return sections | {"Class": [("1 to 8", "Choose the class")], "Controls": CONTROLS}


def _in_columns(sections: Sections) -> list[Sections]:
    """Of about equal length, with no section split."""
    columns: list[Sections] = [{} for _ in range(COLUMNS)]
    total, above = sum(map(len, sections.values())), 0
    for heading, lines in sections.items():
        columns[int((above + len(lines) / 2) * COLUMNS / total)][heading] = lines
        above += len(lines)
    return columns


def _grid(sections: Sections) -> QGridLayout:
    grid = QGridLayout()
    spaced(grid, 5, (0, 0, 0, 0))
    for heading, lines in sections.items():
        grid.addWidget(label(heading.upper(), "heading"), grid.rowCount(), 0)
        for keys, text in lines:
            grid.addWidget(label(keys, "keys"), n := grid.rowCount(), 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(label(text, "small", wrap=True), n, 1)
        grid.addWidget(label(style="small"), grid.rowCount(), 0)
    grid.setColumnStretch(1, 1)
    grid.setRowStretch(grid.rowCount(), 1)
    return grid


class Shortcuts(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Keyboard shortcuts")
        self.finished.connect(self.deleteLater)
        grids = row(*map(_grid, _in_columns(_sections(window))), gap=24, margins=(16, 12, 16, 0))
        self.setLayout(column(area := scrolling(grids)))
        area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        size_within_screen(self, 1180, 860)
