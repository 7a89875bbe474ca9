"""The part of the exercise dialog that each kind has to itself."""

from typing import Any

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QLineEdit, QRadioButton, QSpinBox, QWidget

from mlviz.data.typed import typed_number
from mlviz.document.exercise import (
    Exercise,
    Goal,
    MultipleChoice,
    Predict,
    WorkItOut,
    WriteFunction,
)
from mlviz.document.slide import Slide
from mlviz.exercises.authoring import Askable
from mlviz.exercises.goals import METRICS, metrics_for
from mlviz.exercises.places import task_of
from mlviz.exercises.references import FUNCTIONS
from mlviz.maths.blanks import blanked
from mlviz.maths.working import plain_number
from mlviz.scene.words import capitalised, percent, place
from mlviz.views.controls.fields import Combo
from mlviz.views.inspector.formula_view import FormulaView
from mlviz.views.links import Links
from mlviz.views.scaling import sized
from mlviz.views.slides.editor import setting_switches
from mlviz.views.widgets import column, label, named, row, scrolling
from mlviz.views.workers import Worker

MOST_CHOICES = 5
PREDICTING = (
    "Students see the step before this one, and click on the canvas. Ask for something that "
    "follows from that step, and not for a random draw."
)
NO_TARGET = "In this step nothing moves far, and no point is picked. Go to another."


def _combo(name: str, options: dict[Any, str], current: Any = None) -> Combo:
    combo = Combo(name, options, lambda _: None)
    combo.setCurrentIndex(max(combo.findData(current), 0))
    return combo


def _spin(name: str, value: int, least: int, most: int, suffix: str = "") -> QSpinBox:
    return named(QSpinBox(minimum=least, maximum=most, value=value, suffix=suffix), name)


class Form(QWidget):
    def show_askable(self, askable: Askable) -> None:
        pass

    def exercise(self) -> Exercise:
        """Raises ValueError with the cause."""
        raise NotImplementedError


class NumberForm(Form):
    def __init__(self, old: Exercise | None, background: Worker) -> None:
        super().__init__()
        self._old, self._askable = old if isinstance(old, WorkItOut) else None, Askable([], [], [])
        self.hidden = _combo("The number to hide", {})
        self.tolerance = sized(named(QLineEdit(), "Tolerance, in per cent"), 60)
        self.tolerance.setText(f"{100 * (self._old.tolerance if self._old else 0.01):g}")
        self.with_numbers = QCheckBox("Show the arithmetic that leads to it")
        self.with_numbers.setChecked(not self._old or self._old.with_numbers)
        self.preview = FormulaView(background, Links(self))
        options = row(self.with_numbers, None, label("Right to within"), self.tolerance, label("%"))
        preview = scrolling(column(self.preview, None, margins=(8, 0)))
        self.setLayout(column(label("The number to hide"), self.hidden, options, preview))
        self.hidden.currentIndexChanged.connect(self._show_preview)
        self.with_numbers.toggled.connect(self._show_preview)

    def show_askable(self, askable: Askable) -> None:
        self._askable, blanks = askable, [each.blank for each in askable.quantities]
        words = (f"{capitalised(q.words)} = {plain_number(q.value)}" for q in askable.quantities)
        self.hidden.set_options(dict(enumerate(words)))
        if self._old and self._old.blank in blanks:
            self.hidden.setCurrentIndex(blanks.index(self._old.blank))

    def _show_preview(self) -> None:
        if (n := self.hidden.currentIndex()) >= 0:
            hidden, given = self._askable.quantities[n], self.with_numbers.isChecked()
            self.with_numbers.setEnabled(hidden.is_result)
            self.preview.show_working(blanked(self._askable.formulas, hidden, given))

    def exercise(self) -> Exercise:
        if (n := self.hidden.currentIndex()) < 0:
            raise ValueError(self._askable.objection or "This step has no formula with a number.")
        if not 0 < (share := typed_number(self.tolerance.text()) / 100) <= 0.5:
            raise ValueError("The tolerance is more than 0% and at most 50%.")
        blank = self._askable.quantities[n].blank
        return WorkItOut(blank=blank, tolerance=share, with_numbers=self.with_numbers.isChecked())


class ChoiceForm(Form):
    def __init__(self, old: Exercise | None) -> None:
        super().__init__()
        texts, right = (old.choices, old.right) if isinstance(old, MultipleChoice) else ((), 0)
        texts += ("",) * (MOST_CHOICES - len(texts))
        self.boxes = [named(QLineEdit(text), f"Choice {n + 1}") for n, text in enumerate(texts)]
        self.right, rows = QButtonGroup(self), []
        for n, box in enumerate(self.boxes):
            mark = named(QRadioButton(), f"Choice {n + 1} is right")
            mark.setChecked(n == right)
            self.right.addButton(mark, n)
            rows.append(row(mark, box))
        self.setLayout(column(label("The choices. Mark the right one."), *rows, None))

    def exercise(self) -> Exercise:
        typed = {n: text for n, box in enumerate(self.boxes) if (text := box.text().strip())}
        right = list(typed).index(n) if (n := self.right.checkedId()) in typed else None
        return MultipleChoice(choices=tuple(typed.values()), right=right)


class PlaceForm(Form):
    def __init__(self, old: Exercise | None) -> None:
        super().__init__()
        self._old, self._askable = old if isinstance(old, Predict) else None, Askable([], [], [])
        self.target = _combo("What to predict", {})
        share = round(100 * (self._old.tolerance if self._old else 0.3))
        self.tolerance = _spin("Tolerance", share, 1, 90, "%")
        near = row(label("A click may miss by"), self.tolerance, label("of the move"), None)
        self._words = label(PREDICTING, wrap=True)
        self.setLayout(column(self._words, self.target, near, None))

    def show_askable(self, askable: Askable) -> None:
        self._askable = askable
        self._words.setText(PREDICTING if askable.targets else askable.objection or NO_TARGET)
        words = (f"{task_of(each)} It is {place(each.xy)}." for each in askable.targets)
        self.target.set_options(dict(enumerate(words)))
        for n, each in enumerate(askable.targets):
            if self._old and (each.mark, each.which) == (self._old.mark, self._old.which):
                self.target.setCurrentIndex(n)

    def exercise(self) -> Exercise:
        if (n := self.target.currentIndex()) < 0:
            raise ValueError(self._words.text())
        target = self._askable.targets[n]
        return Predict(mark=target.mark, which=target.which, tolerance=self.tolerance.value() / 100)


class GoalForm(Form):
    def __init__(self, slide: Slide) -> None:
        super().__init__()
        old, setup = slide.script.exercise, slide.state.setup
        goal = old if isinstance(old, Goal) else None
        names = {key: METRICS[key].name for key in metrics_for(setup)}
        self.measure = _combo("Metric", names, goal and goal.metric)
        bounds = {True: "at least", False: "at most"}
        self.bound = sized(_combo("Bound", bounds, not goal or goal.at_least), 100)
        self.target = sized(named(QLineEdit(f"{goal.target:g}" if goal else ""), "Target"), 80)
        self.target.setPlaceholderText("0.9")
        self.points = _spin("Points that may be drawn", goal.most_points if goal else 0, 0, 1000)
        self.controls, switches = setting_switches(setup.algorithm, slide.script.controls)
        judged = (
            "It is judged on fresh points of a ready shape. Of any other data, a third of the "
            "rows are taken off the slide and held back. Try to reach it yourself afterwards."
        )
        aim = row(label("Get the"), self.measure, label("to"), self.bound, self.target)
        aim.setStretch(1, 1)
        drawn = row(label("Points that may be drawn"), self.points, None)
        parts = aim, label("Settings that may be changed"), switches, drawn
        self.setLayout(column(*parts, label(judged, "small", wrap=True), None))

    def exercise(self) -> Exercise:
        if (key := self.measure.currentData()) is None:
            raise ValueError("A goal needs data that is points.")
        target = typed_number(text := self.target.text().replace("%", " "))
        in_per_cent = text != self.target.text() or (METRICS[key].words is percent and target > 1)
        return Goal(
            metric=key,
            target=target / 100 if in_per_cent else target,
            at_least=self.bound.currentData(),
            most_points=self.points.value(),
        )


class FunctionForm(Form):
    def __init__(self, old: Exercise | None) -> None:
        super().__init__()
        titles = {name: each.title for name, each in FUNCTIONS.items()}
        self.function = _combo("Function", titles, getattr(old, "function", None))
        words = (
            "The slide's algorithm becomes a short program that calls the student's function. "
            "That is compared with a right one on small inputs."
        )
        self.setLayout(column(self.function, label(words, "small", wrap=True), None))

    def exercise(self) -> Exercise:
        return WriteFunction(function=self.function.currentData())
