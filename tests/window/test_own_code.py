"""The user's own code, in the real window."""

import numpy as np
import psutil
import pytest
from own_code import STYLES, changed, saved
from PySide6.QtGui import QTextCursor

from mlviz.cli import main
from mlviz.usercode import consent
from mlviz.usercode.processes import POOL

KMEANS = STYLES["kmeans_numpy"]["source"]


def opened(app, path):
    app.window.opening.open(path)
    app.wait(lambda: app.workspace.setup.algorithm.id == path.name)
    app.finish_tasks()


def centroids(app):
    return next(mark.xy for mark in app.frame.picture.marks if mark.key == "centroids")


def source(app):
    return app.frame.request.specs[0].algorithm.program.source


def answer_notice(app, key):
    (button,) = app.window.notices.shown[key].buttons.values()
    button.click()


def test_saving_elsewhere_or_dragging_a_point_reruns_it_at_the_same_step(app, tmp_path):
    opened(app, saved(tmp_path, KMEANS))
    assert app.frame.ending == "converged"
    app.press("Home", "Right", "Right")
    before = centroids(app)
    app.drag(app.points.xy[0], (2.5, 2.5))
    assert app.frame.step == 2
    assert not np.allclose(centroids(app), before)
    saved(tmp_path, KMEANS.replace("k=3", "k=4"))
    app.wait(lambda: app.frame.picture and len(centroids(app)) == 4 and app.player.answered)
    assert app.frame.step == 2


def test_a_file_with_two_candidates_asks_which(app, tmp_path):
    app.window.opening.open(saved(tmp_path, KMEANS + STYLES["perceptron_signed"]["source"]))
    app.dialog()
    app.press("Down", "Return")
    app.back_in_the_window()
    assert app.workspace.setup.algorithm.program.entry == "perceptron"


def test_a_copy_is_edited_in_the_window_and_the_edit_undone(app):
    app.algorithm("k-means")
    points = app.points
    app.window.commands.edit_copy.trigger()
    app.wait(lambda: app.workspace.setup.algorithm.program)
    editor = app.window.inspector.editor
    app.wait(lambda: editor.box and editor.box.hasFocus())
    assert app.points is points
    editor.box.moveCursor(QTextCursor.MoveOperation.Start)
    app.write("1 / 0; ")
    app.press("Ctrl+Return")
    app.wait(lambda: "ZeroDivisionError on line 1" in app.frame.message)
    app.canvas.setFocus()
    app.press("Ctrl+Z")
    assert source(app).startswith("import numpy")
    assert editor.box.toPlainText() == source(app)


def test_first_difference_goes_to_the_step(app, tmp_path):
    bug = ".mean(axis=0)", ".mean(axis=0) + (i == 2 == j)"
    opened(app, saved(tmp_path, changed("kmeans_numpy", *bug)[0]))
    app.press("Home", "Shift+D")
    app.wait(lambda: "First difference" in app.frame.message)
    assert app.frame.step == 3


def test_stop_ends_an_endless_loop_and_closing_leaves_no_process(app, tmp_path):
    path = saved(tmp_path, "def fit(X):\n    for n in range(5):\n        while n > 2: pass\n")
    app.window.opening.open(path)
    app.wait(lambda: "running" in app.window.notices.shown)
    answer_notice(app, "running")
    app.wait(lambda: app.frame and "as you asked" in app.frame.message)
    assert app.frame.step == 4
    children = [child.process for child in POOL.children]
    app.window.shut_down()
    assert not psutil.wait_procs(children, timeout=10)[1]


@pytest.fixture
def lesson(app, tmp_path):
    """Saved with code that leaves a file when it runs, which nobody has yet agreed to."""
    trace, path = tmp_path / "ran", tmp_path / "lesson.mlviz"
    opened(app, saved(tmp_path, f"open({str(trace)!r}, 'w').close()\n{KMEANS}"))
    app.press("Home", "Right")
    app.press("Ctrl+M")
    app.save_to(path)
    app.algorithm("svm")
    app.save_to(tmp_path / "other.mlviz")
    consent.AGREED.clear()
    trace.unlink()
    return path, trace


def test_a_lessons_code_runs_only_once_it_has_been_seen(app, lesson):
    path, trace = lesson
    app.window.opening.open(path)
    app.wait(lambda: "consent" in app.window.notices.shown)
    app.press("End", "I", "Ctrl+3", "Ctrl+T", "Ctrl+Z", "Ctrl+R")
    answer_notice(app, "consent")
    review = app.dialog()
    assert "def kmeans" in review.files.currentWidget().toPlainText()
    app.press("Return")
    app.back_in_the_window()
    assert (app.frame.picture, trace.exists()) == (None, False)
    answer_notice(app, "consent")
    app.dialog().agree.click()
    app.wait(lambda: app.frame and app.frame.picture and app.player.answered)
    assert (app.frame.step, trace.exists()) == (1, True)


def test_the_command_line_runs_a_lessons_code_only_if_told_to(lesson, tmp_path, capsys):
    path, trace = lesson
    for command in (["explain"], ["export", "-o", str(tmp_path / "slide.png")]):
        assert main([*command, str(path)]) == 2
        assert "--run-code" in capsys.readouterr().err
    assert not trace.exists()
    assert main(["explain", str(path), "--run-code"]) == 0
    assert "Assign, then move" in capsys.readouterr().out


def test_what_was_typed_survives_a_save_elsewhere(app, tmp_path):
    opened(app, saved(tmp_path, KMEANS))
    app.press("Ctrl+5")
    editor = app.window.inspector.editor
    app.wait(lambda: editor.box and editor.box.hasFocus())
    app.write("# mine")
    saved(tmp_path, KMEANS + "# theirs\n")
    app.wait(lambda: "# theirs" in editor.box.toPlainText())
    assert "Undo brings back" in app.window.notices.shown["saved"].text.text()
    app.workspace.undo()
    assert "# mine" in editor.box.toPlainText()


def test_a_file_dropped_on_the_editor_opens_and_what_was_typed_is_kept(app, tmp_path):
    opened(app, saved(tmp_path, KMEANS))
    app.press("Ctrl+5")
    editor = app.window.inspector.editor
    app.wait(lambda: editor.box and editor.box.hasFocus())
    app.write("# mine")
    (other := tmp_path / "other.py").write_text(KMEANS)
    app.drop(other, editor.box)
    app.wait(lambda: app.workspace.setup.algorithm.id == other.name)
    app.workspace.undo()
    assert "# mine" in editor.box.toPlainText()
    assert "other.py" not in editor.box.toPlainText()
