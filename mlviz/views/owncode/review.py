"""Shows the code that a lesson holds, and asks whether it may run."""

from collections import Counter

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTabWidget, QWidget

from mlviz.algorithms.program import Program
from mlviz.views.inspector.source_edit import SourceEdit
from mlviz.views.widgets import column, label, size_within_screen

WARNING = (
    "This code came with the lesson. Like any Python program, it can do whatever you can do on "
    "this computer, so run it only if you trust it."
)


class Review(QDialog):
    def __init__(self, parent: QWidget, programs: list[Program]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Run this code?")
        self.files, seen = QTabWidget(), Counter[str]()
        for name, source in dict.fromkeys(file for each in programs for file in each.files):
            box = SourceEdit()
            box.setReadOnly(True)
            box.setPlainText(source)
            seen[name] += 1
            self.files.addTab(box, name.replace("&", "&&") + f" ({seen[name]})" * (seen[name] > 1))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        several = self.files.count() > 1
        text = f"Run these {self.files.count()} files" if several else "Run it"
        self.agree = buttons.addButton(text, QDialogButtonBox.ButtonRole.AcceptRole)
        self.agree.setAutoDefault(False)
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.deleteLater)
        self.setLayout(column(label(WARNING, wrap=True), self.files, buttons, gap=8, margins=(12,)))
        size_within_screen(self, 760, 560)
