"""Poses the slide's exercise, takes its answer, and judges or records it."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from mlviz.data.typed import typed_number
from mlviz.document.exercise import Answer, Exercise, Goal, MultipleChoice, Predict, WorkItOut
from mlviz.document.history import Effect
from mlviz.document.slide import Slide
from mlviz.scene.marks import Dots
from mlviz.scene.words import number
from mlviz.views.actions import Actions
from mlviz.views.exercises.panel import ExercisePanel, StudentPanel
from mlviz.views.inspector.inspector import Inspector
from mlviz.views.keys import with_keys_here
from mlviz.views.links import Links
from mlviz.views.notices import Notices
from mlviz.views.player import Player
from mlviz.views.run_controller import RunController
from mlviz.views.tasks import BackgroundTask, BackgroundTasks
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace

if TYPE_CHECKING:
    from mlviz.exercises.posed import Posed, Verdict

CHECKING = "Checking…"
RECORDED = with_keys_here("Your answer is noted. Save the file (Ctrl+S) before you hand it in.")
NO_SOLUTION = "The lesson gives no solution."
CHANGED = "The slide has been changed, so the picture no longer fits the question. Press Reset."


def _pose(slide: Slide) -> "Posed":
    from mlviz.exercises.posing import pose  # slow to import

    return pose(slide)


class Exercises(QObject):
    def __init__(
        self,
        workspace: Workspace,
        commands: Actions,
        links: Links,
        player: Player,
        runs: RunController,
        inspector: Inspector,
        background: Worker,
        notices: Notices,
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._links, self._runs = workspace, links, runs
        self._inspector, self._background, self._notices = inspector, background, notices
        self.panel, self.student = ExercisePanel(background, links), StudentPanel()
        self.posed: Posed | None = None
        self._shown: object = None  # what has been posed; replies about anything else are dropped
        self._solved = False  # or given up
        self._guess: tuple[float, float] | None = None
        panel = self.panel
        panel.check.clicked.connect(lambda: self._submit(self._answer))
        panel.box.returnPressed.connect(lambda: self._submit(self._answer))
        panel.box.textEdited.connect(self._follow_typing)
        panel.chosen.connect(lambda n: self._submit(partial(Answer, choice=n)))
        panel.give_up.clicked.connect(lambda: self._finish())
        links.placed.connect(self._take_place)
        commands.edit_exercise.triggered.connect(self._edit)
        workspace.reopened.connect(self._begin)
        workspace.document_changed.connect(self._follow_document)
        workspace.edited.connect(self._follow_edit)
        runs.concealed_changed.connect(self._arrange)

    @cached_property
    def tasks(self) -> BackgroundTasks:
        """Its thread is started only for a lesson that has exercises."""
        return BackgroundTasks(self, self._notices)

    def close(self) -> None:
        if "tasks" in vars(self):
            self.tasks.stop()

    @property
    def _slide(self) -> Slide:
        return self._workspace.document.slide

    @property
    def _exercise(self) -> Exercise | None:
        """None until homework has its student."""
        homework = self._workspace.document.homework
        return None if homework and not homework.student else self._slide.script.exercise

    @property
    def _is_open(self) -> bool:
        exercise = self._exercise
        return self._runs.held if exercise and exercise.hides_step else not self._solved

    def _subject(self) -> object:
        slide = self._slide
        return slide.script, slide.captured.setup.specs, slide.captured.view.step, self._exercise

    def _follow_document(self) -> None:
        if self._subject() != self._shown:
            self._begin()
        elif self._workspace.document.homework and not self.panel.box.hasFocus():
            self._show_recorded()
        self._arrange()

    def _begin(self) -> None:
        self._shown, self.posed, self._solved = self._subject(), None, False
        self._show_guess(None)
        if exercise := self._exercise:
            self.panel.show_exercise(exercise)
            self._show_recorded()
            self.tasks.start(self._ask(partial(_pose, self._slide), self._take_posed))
        self._arrange()

    def _ask(self, job: Callable[[], Any], then: Callable[[Any], None]) -> BackgroundTask:
        shown = self._shown
        try:
            found = yield job
        except ValueError as error:
            found, then = str(error), partial(self.panel.say, style="wrong")
        if shown is self._shown:
            then(found)

    def _take_posed(self, posed: "Posed") -> None:
        self.posed = posed
        self.panel.show_posed(posed.task, posed.working)
        is_map = self._workspace.setup.data_kind == "objective"  # which has no points to show
        if self._runs.held and (posed.step or (is_map and posed.working is None)):
            self._runs.preview(max(posed.step - 1, 0))
        self._arrange()

    def _arrange(self) -> None:
        exercise, homework, posed = self._exercise, self._workspace.document.homework, self.posed
        self.student.ask(homework is not None and not homework.student)
        self.panel.setVisible(exercise is not None)
        is_open = exercise is not None and self._is_open
        self._links.asks_for_place = is_open and isinstance(exercise, Predict)
        fills = is_open and self._runs.held  # a panel of the step before can give it away
        if fills and self._inspector.body.isAncestorOf(QApplication.focusWidget() or self.panel):
            self._inspector.window().setFocus()  # or Qt would hand it to Show the answer
        self._inspector.body.setVisible(not fills)
        column = self._inspector.column  # setStretchFactor would lay the window out at every edit
        column.setStretch(column.indexOf(self.panel), int(fills))
        if exercise is None:
            return
        shows = not (is_open or homework or (exercise.hides_step and self._slide.retrained))
        self.panel.arrange(exercise, is_open, not homework, self._slide.script.notes * shows)
        self.panel.show_reference(posed.reference * shows if posed else "")
        if shows and posed and not self._solved:
            self._solved = True
            self.panel.say(posed.solution)

    def _finish(self, verdict: "Verdict | None" = None) -> None:
        self._solved = True
        if verdict is None:
            said = self.posed and (self.posed.reference or self._slide.script.notes)
            self.panel.say((self.posed and self.posed.solution) or NO_SOLUTION * (not said))
        if self._runs.held:
            self._runs.reveal(self._slide.captured.view.step)
            if not isinstance(self._exercise, MultipleChoice):
                self._workspace.look(tab="maths", variables=False)
            self._inspector.window().setFocus()
        self._arrange()

    def _answer(self) -> Answer:
        """Raises ValueError with the cause."""
        from mlviz.exercises.goals import answer_on
        from mlviz.exercises.numbers import typed_place

        match self._exercise:
            case WorkItOut():
                return Answer(number=typed_number(self.panel.box.text()))
            case Predict():
                return Answer(place=self._guess or typed_place(self.panel.box.text()))
            case Goal():
                return answer_on(self._slide)
        if not self._workspace.document.homework:
            self._inspector.editor.commit()
        written = self._workspace.setup.focused.own_code
        return Answer(source=written.program.source if written and written.program else "")

    def _submit(self, make: Callable[[], Answer]) -> None:
        try:
            answer = make()
        except ValueError as error:
            self.panel.say(str(error), "wrong")
            return
        if answer.place:
            self._show_guess(answer.place)
        if self._workspace.document.homework:
            document = self._workspace.document.answered(answer)
            self._workspace.edit_slides("the answer", document, stroke="answer")
            self.panel.say(RECORDED)
        else:
            slide, posed = self._slide, self.posed
            self.panel.say(CHECKING)
            self.tasks.start(self._ask(lambda: (posed or _pose(slide)).check(answer), self._judge))

    def _judge(self, verdict: "Verdict") -> None:
        self.panel.say(verdict.words, "right" if verdict.right else "wrong")
        if verdict.right:
            self._finish(verdict)

    def _follow_typing(self) -> None:
        """Homework is noted as it is typed, so that nothing waits for a button."""
        self._show_guess(None)
        if self._workspace.document.homework:
            self._submit(self._answer)

    def _take_place(self, xy: tuple[float, float]) -> None:
        self.panel.box.setText(" ".join(map(number, xy)))
        self._submit(partial(Answer, place=xy))

    def _show_guess(self, xy: tuple[float, float] | None) -> None:
        if xy != self._guess:
            self._guess = xy
            marks = (Dots("guess", np.array([xy]), "ink", "cross", 20, labels=("yours",)),)
            self._links.marks_lit.emit(marks if xy else ())

    def _follow_edit(self) -> None:
        exercise, document = self._exercise, self._workspace.document
        if exercise is None or self._subject() != self._shown:
            return
        if exercise.hides_step:
            if self._runs.held and (self._slide.retrained or self.panel.verdict.text() == CHANGED):
                self.panel.say(CHANGED * self._slide.retrained, "wrong")
        elif document.homework and (self._slide.retrained or self._slide.answer):
            try:
                answer, words, style = self._answer(), RECORDED, "noted"
            except ValueError as error:
                answer, words, style = Answer(), str(error), "wrong"
            self._workspace.amend(document.answered(answer))
            self.panel.say(words * self._slide.retrained, style)
        elif self.panel.verdict.text() != CHECKING:
            self.panel.say("")  # it was about what there was before

    def _show_recorded(self) -> None:
        answer, panel, exercise = self._slide.answer, self.panel, self._exercise
        if exercise is None or not self._workspace.document.homework:
            return
        given = answer or Answer()
        self._show_guess(given.place)
        typed = given.place or ([] if given.number is None else [given.number])
        panel.box.setText(" ".join(f"{each:.{3 if given.place else 12}g}" for each in typed))
        panel.choices.setExclusive(False)
        for button in panel.choices.buttons():
            button.setChecked(panel.choices.id(button) == given.choice)
        panel.choices.setExclusive(True)
        if exercise.hides_step and self._slide.retrained:
            panel.say(CHANGED, "wrong")
        elif given != Answer() or exercise.hides_step:
            panel.say(RECORDED * (given != Answer()))

    def _edit(self) -> None:
        from mlviz.views.exercises.editor import ExerciseEditor

        editor = ExerciseEditor(self._inspector.window(), self._slide, self.tasks, self._background)
        editor.made.connect(self._take_slide)
        editor.open()

    def _take_slide(self, slide: Slide) -> None:
        document = self._workspace.document.with_exercise(slide)
        self._workspace.edit_slides("the exercise", document, Effect.REOPEN)
