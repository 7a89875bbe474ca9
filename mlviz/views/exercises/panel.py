"""Above the inspector's tabs: what an exercise asks, the place for an answer, and the verdict."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QPushButton, QSizePolicy, QWidget

from mlviz.document.exercise import Exercise, Goal, MultipleChoice, Predict, WorkItOut
from mlviz.maths.working import Working
from mlviz.views.inspector.formula_view import FormulaView
from mlviz.views.inspector.source_edit import SourceEdit
from mlviz.views.links import Links
from mlviz.views.markdown import NotesView
from mlviz.views.scaling import sized
from mlviz.views.widgets import (
    column,
    discard_children,
    label,
    named,
    row,
    scrolling,
    text_button,
)
from mlviz.views.workers import Worker

MARGINS = 14, 8, 12, 4


class Choice(QPushButton):
    """Its words wrap, which a button's own do not."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setObjectName("choice")
        self.setAccessibleName(text)
        words = label(text, wrap=True)
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(column(words, margins=(10, 7)))
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)


class ExercisePanel(QWidget):
    chosen = Signal(int)

    def __init__(self, background: Worker, links: Links) -> None:
        super().__init__()
        self.kind, self.task = label(style="kind"), label(wrap=True)
        self.formulas, self.solution = FormulaView(background, links), NotesView(background)
        self._working = scrolling(column(self.formulas, None, margins=(0, 0, 6, 0)))
        self.formulas.laid_out.connect(self._show_blank, Qt.ConnectionType.QueuedConnection)
        self._reference = column()
        self.choices, self._choices = QButtonGroup(self), column(gap=5)
        self.choices.idClicked.connect(self.chosen)
        self.box = named(QLineEdit(maxLength=60), "Your answer")
        self.check = text_button("Check", "Judge the answer")
        self.give_up = text_button("Show the answer", "Give up, and see it worked")
        self.verdict = label(wrap=True)
        self.verdict.setMargin(6)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.verdict.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        answer = row(self.box, self.check, None)
        answer.setStretch(0, 1)
        self._column = column(
            row(self.kind, None, self.give_up), self.task, self._choices, answer,
            self.verdict, self.solution, self._reference, self._working, None, margins=MARGINS,
        )  # fmt: skip
        self._column.setStretchFactor(self._working, 1000)
        self.setLayout(self._column)
        self.hide()

    def show_exercise(self, exercise: Exercise) -> None:
        """With nothing answered."""
        self.kind.setText(exercise.title)
        self.show_posed("", None)
        self.say("")
        self.box.clear()
        self.box.setPlaceholderText("or type x y" if isinstance(exercise, Predict) else "Answer")
        self.give_up.setText(f"Show {'a solution' if isinstance(exercise, Goal) else 'the answer'}")
        for button in self.choices.buttons():
            self.choices.removeButton(button)
        discard_children(self._choices)
        for n, text in enumerate(exercise.choices if isinstance(exercise, MultipleChoice) else ()):
            self.choices.addButton(button := Choice(text), n)
            self._choices.addWidget(button)

    def show_posed(self, task: str, working: Working | None) -> None:
        self.task.setText(task)
        self.formulas.show_working(working or Working())

    def _show_blank(self, bottom: int) -> None:
        self._working.ensureVisible(0, bottom, 0, 40)

    def show_reference(self, source: str) -> None:
        if bool(source) != bool(self._reference.count()):
            discard_children(self._reference)
            if source:
                box = named(sized(SourceEdit(), height=130), "A right answer")
                box.setReadOnly(True)
                box.setPlainText(source)
                self._reference.addWidget(box)

    def arrange(self, exercise: Exercise, is_open: bool, judges: bool, solution: str) -> None:
        """It `judges` answers except in homework."""
        typed = isinstance(exercise, WorkItOut | Predict)
        asks = is_open or not exercise.hides_step
        self.task.setVisible(is_open and bool(self.task.text()))
        self.box.setVisible(typed and is_open)
        self.check.setVisible(judges and asks and not isinstance(exercise, MultipleChoice))
        self.give_up.setVisible(judges and is_open)
        self._working.setVisible(is_open and isinstance(exercise, WorkItOut))
        for button in self.choices.buttons():
            button.setVisible(is_open)
        self.solution.setVisible(bool(solution))
        if solution != self.solution.text:
            self.solution.show_notes(solution)

    def say(self, words: str, style: str = "noted") -> None:
        self.verdict.setText(words)
        self.verdict.setVisible(bool(words))
        self.verdict.setObjectName(style)
        self.verdict.style().unpolish(self.verdict)
        self.verdict.style().polish(self.verdict)


class StudentPanel(QWidget):
    """Asks for the ID that a student's copy does not have yet."""

    given = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.box = named(QLineEdit(maxLength=60, placeholderText="Student ID"), "Student ID")
        self.start = text_button("Start", "Make your own variant of the exercises")
        words = "Type your student ID. It decides your own data, and cannot be changed later."
        parts = label("Homework", "kind"), label(words, wrap=True), row(self.box, self.start)
        self.setLayout(column(*parts, margins=MARGINS))
        for signal in (self.start.clicked, self.box.returnPressed):
            signal.connect(lambda: self.given.emit(self.box.text()))
        self.hide()

    def ask(self, wanted: bool) -> None:
        appears = wanted and self.isHidden()
        if not wanted and self.box.hasFocus():
            self.window().setFocus()
        self.setVisible(wanted)
        if appears:
            self.box.setFocus()
