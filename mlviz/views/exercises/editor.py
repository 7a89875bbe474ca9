"""Makes an exercise of the slide as it is showing, or changes the one that it has."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QPlainTextEdit,
    QTabWidget,
    QWidget,
)
from shiboken6 import isValid

from mlviz.document.exercise import KINDS, Exercise
from mlviz.document.slide import Script, Slide
from mlviz.exercises.authoring import askable, with_script
from mlviz.views.exercises.forms import (
    ChoiceForm,
    Form,
    FunctionForm,
    GoalForm,
    NumberForm,
    PlaceForm,
)
from mlviz.views.scaling import sized, spaced
from mlviz.views.tasks import BackgroundTask, BackgroundTasks
from mlviz.views.widgets import ask, column, dialog_buttons, label, named, row, size_within_screen
from mlviz.views.workers import Worker


class ExerciseEditor(QDialog):
    made = Signal(object)  # the slide

    def __init__(
        self, parent: QWidget, slide: Slide, tasks: BackgroundTasks, background: Worker
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Exercise")
        self._slide, self._tasks, script = slide, tasks, slide.script
        old, self.goal = script.exercise, GoalForm(slide)
        forms = NumberForm(old, background), ChoiceForm(old), PlaceForm(old), self.goal
        self.forms: dict[str, Form] = dict(zip(KINDS, (*forms, FunctionForm(old)), strict=True))
        self.kinds = QTabWidget(usesScrollButtons=False)
        named(self.kinds.tabBar(), "Kind of exercise")
        for kind, form in self.forms.items():
            spaced(form.layout(), 6, (0, 10, 0, 0))  # type: ignore[arg-type]
            self.kinds.addTab(form, KINDS[kind].title)
        self.kinds.setCurrentWidget(self.forms[old.kind if old else "number"])
        self.title = sized(named(QLineEdit(script.title), "Title"), 190)
        self.question = named(QLineEdit(script.question), "Question", "Markdown, with formulas")
        self.solution = sized(named(QPlainTextEdit(script.notes), "Solution"), height=56)
        self.solution.setTabChangesFocus(True)
        self.complaint = label(style="wrong", wrap=True)
        self.complaint.setMargin(6)
        self.complaint.hide()
        buttons, self.done_button = dialog_buttons(self, "Done")
        self.remove = buttons.addButton("Remove it", QDialogButtonBox.ButtonRole.ResetRole)
        self.remove.setVisible(old is not None)
        self.remove.setAutoDefault(False)
        self.remove.clicked.connect(lambda: tasks.start(self._make(None)))
        words = row(column(label("Title"), self.title), column(label("Question"), self.question))
        solution = label("Solution, shown after the answer and left out of a student's copy")
        parts = words, self.kinds, solution, self.solution, self.complaint, buttons
        self.setLayout(column(*parts, margins=(16,)))
        self.kinds.currentChanged.connect(self.complaint.hide)
        self._typed = self._texts()
        size_within_screen(self, 660, 580)
        self.done_button.setEnabled(False)
        tasks.start(self._look())

    def _texts(self) -> list[str]:
        boxes = self.findChildren(QLineEdit)
        return [self.solution.toPlainText(), *sorted(box.text() for box in boxes)]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._texts() != self._typed:
            choices = {"Keep them": self.accept, "Discard": self.reject}
            ask(self, "Exercise", "Keep your changes to this exercise?", choices)
        else:
            super().keyPressEvent(event)

    def _look(self) -> BackgroundTask:
        found = yield partial(askable, self._slide.state)
        if isValid(self):
            for form in self.forms.values():
                form.show_askable(found)
            self.done_button.setEnabled(True)

    def accept(self) -> None:
        self._tasks.start(self._make(list(self.forms.values())[self.kinds.currentIndex()]))

    def _script(self, exercise: Exercise | None) -> Script:
        controls, old = self._slide.script.controls, self._slide.script.exercise
        if exercise and exercise.kind == "goal":
            controls = tuple(name for name, each in self.goal.controls.items() if each.isChecked())
        if exercise and old:  # copies that are out already still find it
            exercise = replace(exercise, id=old.id)
        words = self.title.text(), self.solution.toPlainText(), self.question.text()
        return Script(*words, controls, exercise)

    def _make(self, form: Form | None) -> BackgroundTask:
        try:
            script = self._script(form.exercise() if form else None)
            slide = yield partial(with_script, self._slide, script)
        except ValueError as error:
            if isValid(self):
                self.complaint.setText(str(error))
                self.complaint.show()
            return
        if isValid(self) and self.isVisible():
            super().accept()
            self.made.emit(slide)
