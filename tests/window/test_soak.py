"""Random but seeded use of the real window.

MLVIZ_SOAK_ACTIONS sets how many actions there are in all, and MLVIZ_SOAK_SEED which ones.
"""

import logging
import os
import re
import tempfile
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from random import Random
from time import perf_counter

import numpy as np
import pytest
from documents import assert_equal
from driver import LEFT, PLAIN, RIGHT, Driver
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QMessageBox
from test_every_algorithm import leaves

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import settings_of
from mlviz.document.exercise import Goal, MultipleChoice, Predict, WorkItOut, WriteFunction
from mlviz.document.history import Effect
from mlviz.document.slide import Script
from mlviz.exercises.authoring import askable, with_script
from mlviz.exercises.references import FUNCTIONS
from mlviz.lessons.decode import read_lesson
from mlviz.views.application import running
from mlviz.views.controls.fields import Slider
from mlviz.views.handle_editor import HandleEditor
from mlviz.views.panels.stack import PanelStack
from mlviz.views.panels.title import PanelTitle

ACTIONS = int(os.environ.get("MLVIZ_SOAK_ACTIONS", "300"))
SEED = int(os.environ.get("MLVIZ_SOAK_SEED", "0"))
RULES_A_WINDOW = 50
PATIENCE = 0.5  # seconds, after which the user gives up on a long run and rewinds
TYPED = (
    "0",
    "1",
    "-1",
    "2",
    "7",
    "0.5",
    "1e9",
    "-1e99",
    "1e-9",
    "",
    " ",
    "none",
    "A",
    "<b>é",
    "1,2",
)
FORMULAS = ("x", "0", "1/x", "log(x)", "sqrt(x*y)", "exp(x^2*y^2)", "-x^2 - y^2", "x +", "abs(x)")

EVERY_ACTION = []


def user_action(do):
    """A rule that does this, and then any other action.

    Hypothesis gives each window only a few of the rules, which digs deep but mixes little. The
    details come from a seeded generator, since what there is to click depends on timing.
    """

    def act(self, random):
        self.perform(do, random)
        self.perform(random.choice(EVERY_ACTION), random)

    EVERY_ACTION.append(do)
    act.__name__ = do.__name__
    return rule(random=st.randoms(use_true_random=True))(act)


class QuickDriver(Driver):
    def wait(self, condition, seconds=60, required=True):
        deadline = perf_counter() + seconds
        while not condition() and not self.errors and perf_counter() < deadline:
            self.qtbot.wait(1)
        assert not self.errors
        assert condition() or not required, "The window has stopped answering."


class Lecture(RuleBasedStateMachine):
    def __init__(self, qtbot, qtlog, caplog, tally):
        super().__init__()
        self.qtbot, self.qtlog, self.caplog, self.tally = qtbot, qtlog, caplog, tally
        self.closing, self.app, self.story = ExitStack(), None, []

    def perform(self, do, random):
        """A hasty user goes on to the next action without waiting for the picture."""
        if self.tally["actions"] < ACTIONS:
            self.tally["actions"] += 1
            self.random = Random(random.random())
            self.open_window()
            do(self)
            self.wait_a_moment() if random.random() < 0.4 else self.wait_for_the_picture()
            self.assert_all_is_well()

    def open_window(self):
        if self.app is not None:
            return
        self.folder = Path(self.closing.enter_context(tempfile.TemporaryDirectory()))
        patch = self.closing.enter_context(pytest.MonkeyPatch.context())
        for kind in ("CACHE", "CONFIG", "DATA"):
            patch.setenv(f"XDG_{kind}_HOME", str(self.folder))
        first = self.random.choice(list(ALGORITHMS.values()))
        self.say("open on", first.id)
        self.window = window = self.closing.enter_context(running(first))
        self.workspace, self.commands = window.workspace, window.commands
        self.app = QuickDriver(self.qtbot, window)
        self.checked_frame = None

    def teardown(self):
        """In the middle of whatever is going on."""
        if self.app is not None:
            print(*self.story, sep="\n")
            self.closing.close()
            self.window.deleteLater()
            self.qtbot.wait(1)
            self.assert_no_complaints()

    # Ways to work the controls

    def say(self, *words):
        self.story.append(" ".join(map(str, words)))

    def command(self, *names):
        """One of them, as from its menu or its key."""
        chosen = getattr(self.commands, name := self.random.choice(names))
        chosen = self.random.choice(chosen) if isinstance(chosen, list) else chosen
        self.say("command", name, chosen.text())
        chosen.trigger()

    def spot_in(self, widget):
        return QPoint(*(self.random.randrange(max(side, 1)) for side in widget.size().toTuple()))

    def stroke(self, widget, spots, button=LEFT, midway=lambda: None):
        self.say("stroke", type(widget).__name__, button.name, [spot.toTuple() for spot in spots])
        QTest.mousePress(widget, button, PLAIN, spots[0])
        midway()
        for spot in spots[1:]:
            QTest.mouseMove(widget, spot)
        QTest.mouseRelease(widget, button, PLAIN, spots[-1])

    def stroke_on_a_canvas(self, button=LEFT, midway=lambda: None):
        canvas = self.random.choice(
            self.window.stage.picture.canvases[: len(self.workspace.setup.panes)]
        )
        if canvas.isVisible():
            spots = [self.spot_in(canvas) for _ in range(self.random.randint(1, 4))]
            handles = canvas.picture and canvas.picture.scene.handles
            targets = handles.xy if handles else self.workspace.setup.points.xy
            if len(targets) and self.random.random() < 0.5:
                pixels = canvas.to_pixels(targets[self.random.randrange(len(targets))])
                spots[0] = QPoint(*np.clip(pixels, 1, 2000).astype(int))
            self.stroke(canvas.viewport(), spots, button, midway)

    def work(self, *parts, kinds=(QAbstractButton, QComboBox, QLineEdit, Slider)):
        """Any one of the controls that are showing there."""
        window = self.window
        others = window.points_panel.open, window.rows_panel.open, window.form.chooser
        found = [c for part in parts for kind in kinds for c in part.findChildren(kind)]
        usable = [c for c in found if c.isVisible() and c.isEnabled() and c not in others]
        if usable:
            self.operate(self.random.choice(usable))

    def operate(self, control):
        name, random = control.accessibleName(), self.random
        if isinstance(control, Slider):
            notch = random.choice([0, control.maximum(), random.randint(0, control.maximum())])
            self.say("slide", name, notch)
            control.setValue(notch)
        elif isinstance(control, QLineEdit):
            text = random.choice(FORMULAS if name == "Formula" else TYPED)
            self.say("type", name, repr(text))
            control.setFocus()
            control.selectAll()
            control.insert(text)
            QTest.keyClick(control, "\r")
        elif not isinstance(control, QComboBox):
            self.say("click", name or control.text())
            control.click()
        elif control.count() and control.isVisible():
            control.setCurrentIndex(index := random.randrange(control.count()))
            self.say("choose", name, control.currentText())
            control.activated.emit(index)

    def show_controls(self):
        self.window.left.setCurrentIndex(0)
        self.window.form.fold.setChecked(True)
        self.wait_a_moment()

    def finish_with_files(self):
        """Lets unsaved work go, if asked."""
        self.app.wait(lambda: not self.window.disk.busy)
        if isinstance(QApplication.activeModalWidget(), QMessageBox):
            self.app.answer("Discard")
        assert not self.app.complaint()

    # The actions

    @user_action
    def draw(self):
        self.command("tools")
        self.command("classes")
        self.stroke_on_a_canvas()

    @user_action
    def erase(self):
        self.stroke_on_a_canvas(RIGHT)

    @user_action
    def press_a_key_in_the_middle_of_a_stroke(self):
        keys = "undo", "redo", "clear", "classes", "play", "advance", "next_pane", "close_pane"
        self.stroke_on_a_canvas(midway=lambda: self.command(*keys, "reset_slide", "reseed"))

    @user_action
    def edit_the_selection(self):
        self.command("select_all", "deselect", "delete", "clear", "classes", "switch_set")

    @user_action
    def type_the_handles(self):
        self.command("type_handles")
        for editor in filter(HandleEditor.isVisible, self.window.findChildren(HandleEditor)):
            self.say("type a handle", repr(text := self.random.choice(TYPED)))
            self.random.choice(list(editor.fields.values())).setText(text)
            editor.accept()
            if editor.isVisible():
                assert editor.complaint.text()
                editor.reject()

    @user_action
    def type_a_row(self):
        self.window.inspector.show_tab("data")
        view = self.window.inspector.data.view
        if view.isVisible():
            view.start_typing()
            for _ in range(self.random.randint(1, 5)):
                text = self.random.choice(["1", "-2.5", "A", "1 2 B", "3, 4", "1e99"])
                key = self.random.choice("\t\t\r\r\x1b")
                self.say("keys", repr(text + key))
                for character in text + key:
                    QTest.keyClick(view.indexWidget(view.currentIndex()) or view, character)

    @user_action
    def undo_or_redo(self):
        self.command("undo", "undo", "redo")

    @user_action
    def undo_everything(self):
        """Or any part of it, and then all of that is redone."""
        workspace, past = self.workspace, self.workspace.history.past
        latest, edits = workspace.document.content, self.random.randint(0, len(past))
        self.say("undo and redo", edits)
        for change in past[::-1][:edits]:
            assert self.commands.undo.isEnabled()
            self.commands.undo.trigger()
            assert workspace.document.content == change.before.content
        for _ in range(edits):
            assert self.commands.redo.isEnabled()
            self.commands.redo.trigger()
        assert workspace.document.content == latest

    @user_action
    def stage_a_panel(self):
        self.command("fill_stage", "stand_beside", "fold_controls", "fold_inspector", "tabs")
        self.wait_a_moment()
        if titles := [
            t for t in self.window.findChildren(PanelTitle) if t.isVisible() and t.buttons
        ]:
            title = self.random.choice(titles)
            button = self.random.choice([b for b in title.buttons if b.signal != "export_asked"])
            self.say(button.signal, title.name)
            QTest.mouseClick(title, LEFT, pos=title.place_of_button(button).center() * title.scale)

    @user_action
    def switch_algorithm(self):
        self.say("algorithm", name := self.random.choice(list(ALGORITHMS)))
        chooser = self.window.form.chooser
        chooser.setCurrentIndex(chooser.findData(name))
        chooser.activated.emit(chooser.currentIndex())

    @user_action
    def load_a_preset(self):
        self.show_controls()
        self.operate(self.window.form.presets)

    @user_action
    def switch_task(self):
        self.show_controls()
        if field := self.window.form.fields.get("task"):
            self.work(field)

    @user_action
    def change_a_setting(self):
        self.show_controls()
        self.work(self.window.form, self.window.slide_controls)

    @user_action
    def move_a_slider(self):
        self.show_controls()
        self.work(self.window.form, self.window.slide_controls, kinds=[Slider])

    @user_action
    def change_the_data(self):
        self.show_controls()
        self.work(self.window.points_panel, self.window.surface_panel, self.window.rows_panel)

    @user_action
    def use_real_data(self):
        self.show_controls()
        panel = self.window.points_panel
        if panel.extract and self.random.random() < 0.8:
            self.work(panel.extract)
        else:
            self.operate(panel.real)

    @user_action
    def answer_a_notice(self):
        self.work(self.window.notices)

    @user_action
    def play(self):
        self.operate(self.window.transport.speed)
        self.command("play")

    @user_action
    def step(self):
        self.command("forward", "back", "forward_whole", "back_whole", "rewind", "finish", "reseed")

    @user_action
    def step_into(self):
        for _ in range(self.random.randint(1, 5)):
            self.command("step_into", "step_into", "forward", "back", "step_out", "next_row")

    @user_action
    def read_the_maths(self):
        self.command("variables", "previous_row", "step_into")
        maths = self.window.inspector.maths
        part = self.random.choice([maths.formulas, maths.variables, maths.code.viewport()])
        if part.isVisible():
            self.say("point at", part.accessibleName() or "the code")
            self.stroke(part, [self.spot_in(part) for _ in range(3)])

    @user_action
    def scrub(self):
        timeline = self.window.transport.timeline
        self.stroke(timeline, [self.spot_in(timeline) for _ in range(3)])

    @user_action
    def look_around(self):
        self.command("tabs", "tabs", "note", "fit", "zoom_in", "zoom_out", "mark_mistakes")

    @user_action
    def show_the_grid_or_labels(self):
        self.command("grid", "labels")

    @user_action
    def use_a_panel(self):
        stacks = self.window.findChildren(PanelStack)
        if views := [view for s in stacks for view in s.views.values() if view.isVisible()]:
            view = self.random.choice(views)
            view = view.viewport() if hasattr(view, "viewport") else view
            self.say("hover", (spot := self.spot_in(view)).toTuple())
            QTest.mouseMove(view, spot)
            self.stroke(view, [spot, self.spot_in(view)][: self.random.randint(1, 2)])

    @user_action
    def use_the_scores(self):
        """The threshold, the sweep and the check against scikit-learn."""
        self.window.inspector.show_tab("scores")
        for _ in range(2):
            self.work(self.window.scores)

    @user_action
    def resample(self):
        self.window.inspector.show_tab("scores")
        for _ in range(2):
            self.work(self.window.scores.resampling)

    @user_action
    def compare_or_pin(self):
        self.command("add_pane", "add_pane", "close_pane", "next_pane", "pin", "pin")

    @user_action
    def arrange_slides(self):
        changes = "update_slide", "reset_slide", "duplicate_slide", "delete_slide"
        self.command("capture", "capture", "slide_up", "slide_down", *changes)

    @user_action
    def write_on_a_slide(self):
        names = tuple(settings_of(self.workspace.setup.algorithm.params))
        script = Script("Title", "$x^2$", self.random.choice(["", "Why?"]), names[:3])
        self.say("write", script)
        self.app.write_script(script)

    @user_action
    def use_own_code(self):
        self.command("new_algorithm", "edit_copy", "first_difference", "editor")
        self.finish_with_files()

    @user_action
    def do_an_exercise(self):
        slide, exercises = self.workspace.document.slide, self.window.exercises
        small = not self.workspace.setup.uses_points or len(self.workspace.setup.points) < 200
        if small and not slide.script.exercise and slide.state.view.step < 50:
            found, names = askable(slide.state), tuple(self.workspace.setup.values)[:2]
            exercise = self.random.choice([
                MultipleChoice(choices=("No", "Yes"), right=1),
                WriteFunction(function=self.random.choice(list(FUNCTIONS))),
                Goal(metric="accuracy", target=0.99, most_points=2),
                *(WorkItOut(blank=each.blank) for each in found.quantities[:2]),
                *(Predict(mark=each.mark, which=each.which) for each in found.targets[:2]),
            ])  # fmt: skip
            self.say("set", exercise)
            with suppress(ValueError):
                made = with_script(slide, Script("Title", "Because", "Why?", names, exercise))
                document = self.workspace.document.with_exercise(made)
                self.workspace.edit_slides("the exercise", document, Effect.REOPEN)
            self.wait_a_moment()
        self.work(exercises.panel)

    @user_action
    def present(self):
        self.command("present", "advance", "advance", "retreat", "next_slide", "previous_slide")

    @user_action
    def mark_the_stage(self):
        self.command("pen", "pen", "highlighter", "rubber")
        layer, keys = self.window.stage.ink, ("undo", "advance", "fill_stage", "tools", "zoom_in")
        for _ in range(self.random.randint(1, 3)):
            hasty = self.random.random() < 0.2
            spots = [self.spot_in(layer) for _ in range(self.random.randint(1, 5))]
            button = self.random.choice([LEFT, LEFT, LEFT, RIGHT])
            self.stroke(layer, spots, button, lambda hasty=hasty: hasty and self.command(*keys))
        self.command("tools", "tools", "clear_marks", "zoom_out")

    @user_action
    def use_the_bar(self):
        bar = self.window.bar
        if not bar.isVisible():
            self.command("present")
        for _ in range(self.random.randint(1, 4)):
            button = self.random.choice([*bar.buttons, bar.next, bar.next, bar.previous])
            if button.menu() is None:
                self.operate(button)
            else:
                choices = bar.algorithms.values() if button is bar.algorithm else None
                choice = self.random.choice(list(choices or button.menu().actions()))
                self.say("choose on the bar", choice.text())
                choice.trigger()

    @user_action
    def edit_the_table(self):
        self.window.inspector.show_tab("data")
        page, random = self.window.inspector.data, self.random
        model, rows = page.model, page.model.rowCount()
        if not page.isVisible():
            return
        if rows and random.random() < 0.6:
            cell = random.randrange(rows), random.randrange(model.columnCount())
            self.say("cell", cell, repr(text := random.choice(TYPED)))
            model.setData(model.index(*cell), text)
        else:
            self.say("select", "all" if (everything := random.random() < 0.3) else "one")
            page.view.selectAll() if everything else page.view.selectRow(0)
            self.operate(random.choice([page.add, page.remove]))

    @user_action
    def save_or_reopen(self):
        path = self.folder / "lesson.mlviz"
        if not path.exists() or self.random.random() < 0.6:
            self.say("save")
            document = self.workspace.document
            self.window.file.save_to(path)
            self.finish_with_files()
            assert_equal(read_lesson(path), document)
        if self.random.random() < 0.7:
            self.say("reopen")
            self.window.opening.open(path)
        elif self.random.random() < 0.3:
            self.command("new")
        self.finish_with_files()

    # What must always hold

    def wait_a_moment(self):
        self.qtbot.wait(1)

    def wait_for_the_picture(self):
        app, player = self.app, self.window.player

        def answered():
            return player.frame is not None and player.answered

        def shown():
            if request := player.frame and player.frame.request:
                view = request.view
                return (*view.bounds, view.width, view.height), request.focus, request.specs
            return None

        def wanted():
            view = app.canvas.viewport_spec
            rounding = 1e-6 * view.bounds.size.max()
            bounds = (pytest.approx(edge, abs=rounding) for edge in view.bounds)
            return (
                (*bounds, view.width, view.height),
                self.workspace.setup.focus,
                self.workspace.setup.specs,
            )

        def keeping_up():
            return player.playing and shown() == wanted()

        def refined():  # an example that was slow to load may clear the frame meanwhile
            return player.frame and player.frame.picture and player.frame.picture.fine

        self.wait_a_moment()
        app.wait(lambda: answered() or keeping_up(), PATIENCE, required=False)
        if not keeping_up():
            if not answered():
                self.command("rewind")
                app.wait(answered)
            assert shown() == wanted()
        if self.random.random() < 0.1:  # for the refined picture and the slow panels
            app.wait(refined, 0.3, required=False)

    def assert_no_complaints(self):
        assert not self.app.errors
        assert not [r.getMessage() for r in self.caplog.records if r.levelno >= logging.WARNING]
        assert not [record.message for record in self.qtlog.records if not record.ignored]

    def assert_all_is_well(self):
        self.assert_no_complaints()
        frame = self.app.frame
        if frame is not None and frame is not self.checked_frame:
            self.checked_frame = frame
            for pane in frame.panes:
                assert_no_nan(pane)
        assert np.isfinite(self.app.canvas.bounds).all()


def assert_no_nan(pane):
    shown = [pane.message, pane.remark]
    if picture := pane.picture:
        shown += (
            picture.sentence,
            picture.workings and picture.workings.working,
            picture.figures,
            picture.agreement,
        )
        shown += picture.marks, picture.columns, picture.panels, picture.score_panels
    for leaf in leaves(shown):
        if isinstance(leaf, str):
            assert not re.search(r"(?<!np\.)\b(nan|inf)\b|went wrong", leaf), leaf
        elif isinstance(leaf, float):
            assert not np.isnan(leaf)


def test_nothing_a_user_does_breaks_the_window(qtbot, qtlog, caplog):
    tally, began = {"actions": 0}, perf_counter()
    limits = settings(
        max_examples=2,  # later ones would be variations on these
        stateful_step_count=RULES_A_WINDOW,
        derandomize=False,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    for number in count(1000 * SEED):
        run_state_machine_as_test(
            seed(number)(lambda: Lecture(qtbot, qtlog, caplog, tally)), settings=limits
        )
        if tally["actions"] >= ACTIONS:
            break
    print(f"{ACTIONS:,} actions, {ACTIONS / (perf_counter() - began):.1f} a second")
