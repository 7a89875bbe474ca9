"""No ordinary key loses work, and no save loses somebody else's."""

from dataclasses import replace

from driver import Driver

from mlviz.algorithms.registry import USUAL_CLASSIFIER, find
from mlviz.document.setup import Stroke
from mlviz.lessons.decode import read_lesson
from mlviz.views.application import running


def sizes(app):
    return [len(slide.state.setup.points) for slide in app.workspace.document.slides]


def test_drawing_and_capturing_in_turn_is_undone_and_redone(app):
    for n in range(3):
        app.click((n - 1, 1.7))
        app.press("Ctrl+M")
    app.press("Ctrl+Z")
    assert (sizes(app), len(app.points)) == ([151, 153], 153)
    app.press(*["Ctrl+Z"] * 9)
    assert (sizes(app), app.window.isWindowModified()) == ([150], False)
    app.press(*["Ctrl+Y"] * 9)
    assert (sizes(app), app.window.isWindowModified()) == ([151, 152, 153], True)


def test_update_and_reset_are_undone_even_from_another_slide(app):
    app.press("Ctrl+M", "Ctrl+D")
    app.click((0, 1.7))
    app.press("Ctrl+U", "Ctrl+Z")
    assert (len(app.points), app.workspace.document.slide.changed) == (151, True)
    app.press("Ctrl+R", "Ctrl+PgUp")
    assert sizes(app) == [150, 150]
    app.press("Ctrl+Z")
    assert (sizes(app), app.workspace.document.current) == ([150, 151], 1)


def test_undoing_an_edit_stays_on_the_step_and_undoing_a_choice_returns_to_it(app):
    app.press("Right")
    app.click((0, 1.7))
    app.press("Right", "Right", "Ctrl+Z")
    assert (app.frame.step, len(app.points)) == (3, 150)
    app.algorithm("k-means")
    app.press("Ctrl+Z")
    assert (app.frame.step, app.frame.request.specs[0].algorithm.id) == (3, "svm")


def test_a_drawing_is_saved_while_another_kind_of_data_is_on_screen(app, tmp_path):
    app.press("Ctrl+M")
    app.click((0, 1.7))
    app.algorithm("linear-regression")
    app.save_to(tmp_path / "a.mlviz")
    app.press("Ctrl+N")
    app.window.file.open(tmp_path / "a.mlviz")
    app.finish_tasks()
    app.algorithm("svm")
    assert len(app.points) == 151


def test_saving_asks_before_it_replaces_what_was_changed_elsewhere(app, tmp_path):
    app.save_to(path := tmp_path / "a.mlviz")
    app.click((0, 1.7))
    app.press("Ctrl+S", "Ctrl+S")  # its own changes are no conflict
    app.finish_tasks()
    path.write_text("another window's")
    app.click((1, 1.7))
    app.press("Ctrl+S")
    assert "changed by another" in app.dialog().text()
    app.answer("Cancel")
    app.back_in_the_window()
    assert (path.read_text(), app.window.isWindowModified()) == ("another window's", True)
    app.press("Ctrl+S")
    app.answer("Replace it")
    app.back_in_the_window()
    assert len(read_lesson(path).state.setup.points) == 152


def test_a_read_only_file_is_not_replaced(app, tmp_path):
    app.save_to(path := tmp_path / "a.mlviz")
    path.chmod(0o444)
    app.click((0, 1.7))
    app.press("Ctrl+S")
    assert "read-only" in app.dialog().text()
    app.answer("Save as…")
    app.name_file(tmp_path / "b.mlviz")
    app.back_in_the_window()
    saved = [len(read_lesson(tmp_path / f"{name}.mlviz").state.setup.points) for name in "ab"]
    assert saved == [150, 151]


def test_recovered_work_knows_its_file(app, qtbot, tmp_path):
    app.save_to(path := tmp_path / "a.mlviz")
    app.click((0, 1.7))
    app.window.shut_down()
    with running(find(USUAL_CLASSIFIER)) as window:
        second, notice = Driver(qtbot, window), window.notices.shown["recovery"]
        assert "a.mlviz" in notice.text.text()
        notice.buttons["Restore it"].click()
        second.finish_tasks()
        second.press("Ctrl+S")
        second.finish_tasks()
    assert len(read_lesson(path).state.setup.points) == 151


def test_marks_stay_on_their_slide_when_the_next_is_captured(app):
    app.press("Ctrl+M")
    ink = (Stroke("canvas", ((0, 0), (1, 1))),)
    app.workspace.apply("the mark", replace(app.workspace.setup, ink=ink))
    app.set("C", 7)
    app.press("Ctrl+M")
    assert [slide.state.setup.ink for slide in app.workspace.document.slides] == [ink, ()]


def test_escape_asks_before_it_drops_a_slides_words(app):
    app.press("F2")
    app.dialog()
    app.write("Margins")
    app.press("Esc")
    app.answer("Keep them")
    app.back_in_the_window()
    assert app.workspace.document.slide.script.title == "Margins"


def test_panes_that_have_to_close_are_offered_back(app):
    app.press("Ctrl+T")
    app.algorithm("linear-regression")
    app.window.notices.shown["panes"].buttons["Undo"].click()
    assert len(app.workspace.setup.panes) == 2
