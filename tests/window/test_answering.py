"""Exercises, from the teacher's dialog to the marks, in the real window."""

import csv
import random

import pytest
from answers import written
from PySide6.QtWidgets import QLineEdit

from mlviz.data.drawing import Drawing
from mlviz.data.shapes import Shape
from mlviz.data.typed import typed_number
from mlviz.lessons.ready import ready_lessons
from mlviz.maths.notation import latex


def posed(app):
    exercises = app.window.exercises
    app.wait(lambda: exercises.posed and not exercises.tasks.busy)
    app.settle()
    return exercises.posed


def turn_to(app, slide):
    app.workspace.turn_to(slide)
    return posed(app)


def verdict(app):
    app.wait(lambda: not app.window.exercises.tasks.busy)
    app.settle()
    return app.window.exercises.panel.verdict.text()


def make(app, kind, title, fill=lambda form: None):
    app.press("Shift+F2")
    editor = app.dialog()
    app.wait(editor.done_button.isEnabled)
    editor.kinds.setCurrentWidget(form := editor.forms[kind])
    editor.title.setText(title)
    editor.question.setText(f"{title}?")
    editor.solution.setPlainText("The teacher's own words.")
    fill(form)
    editor.done_button.click()
    app.back_in_the_window()
    posed(app)


def new_slide(app):
    """After the last, on the same run."""
    app.window.exercises.panel.give_up.click()
    app.settle()
    app.press("Ctrl+M")


def type_code(app, source):
    editor = app.window.inspector.editor
    app.wait(lambda: editor.box and editor.box.isVisible())
    editor.box.setFocus()
    editor.box.selectAll()
    editor.box.insertPlainText(source)
    app.press("Ctrl+Return")


def open_ready(app, name):
    file = next(each.file for each in ready_lessons() if each.file.name.endswith(f"{name}.mlviz"))
    app.window.file.open(file, own=False)
    app.finish_tasks()
    return len(app.workspace.document.slides)


@pytest.fixture
def lesson(app, tmp_path, monkeypatch):
    """With an exercise of each kind, saved, and its student copy too."""
    rng = random.Random(0)
    monkeypatch.setattr("mlviz.document.exercise.urandom", rng.randbytes)
    monkeypatch.setattr("secrets.randbelow", rng.randrange)

    def choices(form):
        for box, text in zip(form.boxes, ("Rises", "<b>Falls</b>"), strict=False):
            box.setText(text)
        form.right.button(1).click()

    def goal(form):
        form.bound.setCurrentIndex(1)
        form.target.setText("0.7")
        form.points.setValue(3)

    app.algorithm("k-means")
    app.choose(app.window.form.presets, "By hand")
    app.press("Right", "Right")
    make(app, "number", "Mean")
    new_slide(app)
    make(app, "place", "Move", lambda form: form.target.setCurrentIndex(1))
    new_slide(app)
    make(app, "choice", "Inertia", choices)
    new_slide(app)
    app.workspace.load(Drawing.of(Shape("blobs", 60, 0.2, 1)), fit=True)
    app.workspace.set_values({"n_clusters": 3, "init": "k-means++"})
    make(app, "goal", "Fail", goal)
    new_slide(app)
    make(app, "function", "Assign")
    app.save_to(tmp_path / "teacher.mlviz")
    app.window.commands.student_copy.trigger()
    app.name_file(tmp_path / "copy.mlviz")
    app.back_in_the_window()
    return tmp_path


def means(app):
    """Of the clusters that have points, from the By hand example's centroids."""
    X = app.points.X
    nearest = ((X[:, None] - [(0, 2), (3, 2)]) ** 2).sum(axis=2).argmin(axis=1)
    return [X[nearest == k].mean(axis=0) for k in sorted(set(nearest))]


def do_homework(app, folder, student, rightly):
    window, panel = app.window, app.window.exercises.panel
    window.opening.open(folder / "copy.mlviz")
    app.wait(window.exercises.student.isVisible)
    app.type(window.exercises.student.box, student)
    app.finish_tasks()
    posed(app)
    app.type(panel.box, str(means(app)[0][0] + (not rightly)))
    app.canvas.setFocus()
    app.press("Right", "End")
    assert (app.frame.step, panel.give_up.isVisible(), panel.check.isVisible()) == (1, False, False)
    assert "noted" in verdict(app)
    app.press("PgDown")
    posed(app)
    app.click(means(app)[-1] if rightly else (3, 2))
    assert len(app.points) == 6
    turn_to(app, 2)
    panel.choices.button(int(rightly)).click()
    turn_to(app, 3)
    app.workspace.edit("placing", app.points.added(app.points.xy[:2] + 40 * rightly, 0))
    turn_to(app, 4)
    type_code(app, written("assign", "" if rightly else "return np.ones(len(X), dtype=int)"))
    app.save_to(folder / "in" / f"{student}.mlviz")


def test_each_kind_is_made_set_answered_and_marked(app, lesson):
    assert "teacher's own" not in (lesson / "copy.mlviz").read_text("utf-8")
    (lesson / "in").mkdir()
    do_homework(app, lesson, "ann", rightly=True)
    do_homework(app, lesson, "bob", rightly=False)
    app.window.opening.open(lesson / "teacher.mlviz")
    app.finish_tasks()
    app.window.commands.mark_homework.trigger()
    app.answer("Run the students' code")
    for path in (lesson / "in", lesson / "marks.csv"):
        app.qtbot.wait(20)
        dialog = app.dialog()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
    app.back_in_the_window()
    with (lesson / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1:] == [
            ["ann.mlviz", "ann", *"11111", "5", ""],
            ["bob.mlviz", "bob", *"00000", "0", ""],
        ]


def test_practice_gives_feedback_and_then_the_worked_step(app):
    exercise = turn_to(app, open_ready(app, "regression") - 3)
    panel, step = app.window.exercises.panel, app.workspace.document.slide.captured.view.step
    app.press("Right")
    assert app.frame.step == step - 1
    assert "?" in latex(panel.formulas.working.formulas[-1].lines[-1])
    assert not panel.solution.isVisible()
    assert not app.window.inspector.tabs.isVisible()
    x, y = app.points.X.T
    app.type(panel.box, str((x * y).mean()))
    assert "Check its sign" in verdict(app)
    app.type(panel.box, str(-(x * y).mean()))
    assert verdict(app).startswith("Right")
    assert typed_number(exercise.solution[6:-1]) == -(x * y).mean()
    assert (app.frame.step, app.window.inspector.tab) == (step, "maths")
    assert panel.solution.isVisible()
    assert not app.window.isWindowModified()


def test_a_goal_says_which_rule_was_broken_and_a_function_its_slip(app):
    last, panel = open_ready(app, "regression") - 1, app.window.exercises.panel
    turn_to(app, last - 1)
    app.workspace.set_values({"degree": 5, "penalty": "l2"})
    panel.check.click()
    assert "not a setting that may be changed" in verdict(app)
    app.workspace.set_value("penalty", "none")
    panel.check.click()
    assert verdict(app).startswith("Right: the R² on unseen data")
    turn_to(app, last)
    assert "consent" not in app.window.notices.shown
    type_code(app, written("squared_error_gradient", "return X.T @ (X @ w - y)"))
    panel.check.click()
    assert "a 1/n is missing" in verdict(app)


def test_the_clicker_reveals_an_exercise_in_a_lecture(app):
    turn_to(app, open_ready(app, "clustering") - 3)
    app.press("F5", "Right")
    app.settle()
    assert (app.frame.step, app.window.runs.concealed) == (2, False)
    assert verdict(app) == "It is (5.5, 3.5)."


def test_a_student_is_told_of_a_change_and_cannot_copy_the_slide(app, lesson):
    app.window.opening.open(lesson / "copy.mlviz")
    app.wait(app.window.exercises.student.box.hasFocus)
    app.write("ann")
    app.press("Return")
    app.finish_tasks()
    posed(app)
    app.type(app.window.exercises.panel.box, "2")
    app.click((9, 0))
    assert "no longer fits the question" in verdict(app)
    app.press("Ctrl+M", "Ctrl+D", "Ctrl+Del", "Ctrl+R")
    posed(app)
    assert (len(app.workspace.document.slides), app.frame.step) == (5, 1)
    assert "noted" in verdict(app)


def test_a_solved_goal_fits_the_screen_and_a_captured_slide_hides_nothing(app):
    last, window = open_ready(app, "clustering") - 1, app.window
    turn_to(app, last - 2)
    app.press("Ctrl+M")
    assert (window.runs.concealed, app.frame.step) == (False, 2)
    app.workspace.undo()
    turn_to(app, open_ready(app, "bias-variance") - 1)
    window.notices.say("marked", "Wrote the marks.")
    app.press("F5")
    app.workspace.set_value("min_samples_leaf", 10)
    window.exercises.panel.check.click()
    assert verdict(app).startswith("Right")
    app.qtbot.wait(30)
    assert window.size() == window.screen().size()
    assert not window.notices.shown
