"""Edits what a slide says, and which settings it shows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.settings import settings_of
from mlviz.document.slide import Script
from mlviz.views.controls.settings_form import has_control
from mlviz.views.widgets import ask, column, dialog_buttons, label, named, size_within_screen


def setting_switches(
    algorithm: AnyAlgorithm, checked: tuple[str, ...]
) -> tuple[dict[str, QCheckBox], QGridLayout]:
    switches, grid = dict[str, QCheckBox](), QGridLayout()
    for name, setting in settings_of(algorithm.params).items():
        if has_control(setting):
            switch = named(QCheckBox(" ".join(setting.label.split())), setting.label, setting.help)
            switch.setChecked(name in checked)
            grid.addWidget(switch, *divmod(len(switches), 3))
            switches[name] = switch
    return switches, grid


class ScriptEditor(QDialog):
    def __init__(self, parent: QWidget, script: Script, algorithm: AnyAlgorithm) -> None:
        super().__init__(parent)
        self.setWindowTitle("Slide")
        self._exercise = script.exercise
        self.title = named(QLineEdit(script.title), "Title")
        self.question = named(
            QLineEdit(script.question), "Question", "The result stays hidden until it is revealed"
        )
        self.notes = named(
            QPlainTextEdit(script.notes), "Notes", "Markdown, with formulas as $x^2$"
        )
        self.notes.setTabChangesFocus(True)
        self.controls, switches = setting_switches(algorithm, script.controls)
        self.setLayout(
            column(
                *(label("Title"), self.title),
                *(label("Question, asked before the result is shown (optional)"), self.question),
                *(label("Notes, in Markdown. Write a formula as $x^2$."), self.notes),
                *(label("Settings to show beside the slide"), switches),
                dialog_buttons(self, "Done")[0],
                margins=(16,),
            )
        )
        self._before = self.script()
        size_within_screen(self, 560, 430)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.script() != self._before:
            choices = {"Keep them": self.accept, "Discard": self.reject}
            ask(self, "Slide", "Keep your changes to this slide's words?", choices)
        else:
            super().keyPressEvent(event)

    def script(self) -> Script:
        controls = tuple(name for name, switch in self.controls.items() if switch.isChecked())
        words = self.title.text(), self.notes.toPlainText(), self.question.text()
        return Script(*words, controls, self._exercise)
