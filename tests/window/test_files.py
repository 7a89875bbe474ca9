import csv
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from driver import Driver, count_colour
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from mlviz.algorithms.registry import USUAL_CLASSIFIER, find
from mlviz.cli import main
from mlviz.lessons.decode import read_lesson
from mlviz.views.application import running
from mlviz.views.files.autosave import abandoned, autosave_folder
from mlviz.views.files.dialogs import recent_files
from mlviz.views.theme import INK

BIRDS = "no;<b>mass</b>;wing;site;species\n" + "".join(
    f"{n};{3000 + 900 * (n % 2) + 11 * n};{n % 7},5;{'NS'[n < 20]};{['tern', '<i>gull'][n % 2]}\n"
    for n in range(1, 31)
)


def previewed(app):
    preview = app.dialog()
    app.wait(lambda: not preview.pending)
    return preview


def test_a_dropped_file_becomes_a_trained_picture(app, tmp_path):
    (path := tmp_path / "birds.csv").write_text(BIRDS + "31;NA;1;N;tern\n")
    app.drop(path, app.canvas)
    preview = previewed(app)
    assert (preview.go.text(), preview.standardize.isChecked()) == ("Use 30 rows, skipping 1", True)
    app.press("Return")
    app.back_in_the_window()
    before = count_colour(app.pixels(), INK)
    app.press("End")
    assert app.canvas.axis_labels == ("<b>mass</b>", "wing")
    assert [entry.text for entry in app.canvas.legend[:2]] == ["<i>gull", "tern"]
    assert app.frame.picture.figures[0] == ("Accuracy", "100%")
    assert count_colour(app.pixels(), INK) > before + 300
    assert recent_files() == [path]
    app.press("Ctrl+Z")
    assert len(app.points) == 150


def test_a_pasted_table_can_be_filtered_and_used_for_regression(app):
    QApplication.clipboard().setText(BIRDS.replace(";", "\t"))
    app.press("Ctrl+V")
    preview = previewed(app)
    for combo, value in ((preview.use, "values"), (preview.filter, 3)):
        app.choose(combo, value)
        previewed(app)
    preview.values.item(0).setCheckState(Qt.CheckState.Unchecked)
    previewed(app).go.click()
    app.back_in_the_window()
    assert (app.workspace.setup.algorithm.id, len(app.points)) == ("linear-regression", 19)


def test_points_are_edited_in_the_data_tab(app):
    app.press("Ctrl+4")
    model = app.window.inspector.data.model
    assert model.setData(model.index(0, 1), "2.5")
    assert not model.setData(model.index(0, 1), "=1+1")
    assert app.points.X[0, 1] == 2.5
    assert "not a number" in app.window.stage.status.words
    app.push(app.window.inspector.data.add)
    app.write("1")
    app.write(" 2 B")
    app.press("Return")
    assert len(app.points) == model.blank_row == 151


def test_work_edited_in_mid_run_reopens_on_the_same_picture(app, tmp_path):
    app.press("Space")
    app.wait(lambda: app.frame.step > 2)
    app.click((0, 1.6))
    app.wait(lambda: app.frame.progress.edits and app.frame.step > app.frame.progress.edits[0] + 2)
    app.press("Space", "Ctrl++")
    app.canvas.pointer = None
    app.window.links.clear()
    app.wait(lambda: app.player.settled and not app.canvas.layer.gliding)
    picture, sentence = app.pixels(), app.window.transport.sentence.text
    assert app.window.isWindowModified()
    app.press("Ctrl+S")
    app.name_file(tmp_path / "class")
    app.back_in_the_window()
    assert (app.window.windowTitle(), app.window.isWindowModified()) == (
        "class.mlviz[*] – mlviz",
        False,
    )
    app.press("Ctrl+N")
    assert len(app.points) == 0
    app.press("Ctrl+O")
    app.name_file(tmp_path / "class.mlviz")
    app.back_in_the_window()
    app.rest()
    assert app.window.transport.sentence.text == sentence
    assert np.array_equal(app.pixels(), picture)
    assert not app.window.isWindowModified()


def test_a_bad_file_or_a_failed_save_leaves_the_work_alone(app, tmp_path):
    (tmp_path / "gone").mkdir()
    app.save_to(tmp_path / "gone" / "a.mlviz")
    shutil.rmtree(tmp_path / "gone")
    app.click((0, 0))
    (tmp_path / "bad.mlviz").write_text('{"format": "mlviz-lesson", "version": 9}')
    app.window.opening.open(tmp_path / "bad.mlviz")
    app.finish_tasks()
    assert "newer" in app.complaint()
    app.press("Ctrl+Q")
    app.answer("Save")
    app.back_in_the_window()
    assert "Cannot write a.mlviz" in app.complaint()
    assert (len(app.points), app.window.isVisible(), app.window.isWindowModified()) == (
        151,
        True,
        True,
    )


def test_quitting_asks_first(app):
    app.click((0, 0))
    app.wait(app.window.file.autosave.path.exists)
    app.press("Ctrl+Q")
    app.answer("Cancel")
    app.back_in_the_window()
    app.press("Ctrl+Q")
    app.answer("Discard")
    app.wait(lambda: not app.window.isVisible())
    assert not list(autosave_folder().iterdir())


CRASH = """
import os, numpy as np
from PySide6.QtWidgets import QApplication
from mlviz.algorithms.registry import USUAL_CLASSIFIER, find
from mlviz.views.application import running
with running(find(USUAL_CLASSIFIER)) as window:
    window.show()
    window.workspace.edit("Place", window.workspace.setup.points.added(np.full((7, 2), 0.5), 0))
    while not window.file.autosave.path.exists():
        QApplication.processEvents()
    os.kill(os.getpid(), 9)
"""


def test_a_killed_windows_work_is_offered_back_and_a_live_ones_is_not(app, qtbot):
    app.click((0, 0))
    app.wait(app.window.file.autosave.path.exists)
    assert abandoned() is None
    assert subprocess.run([sys.executable, "-c", CRASH], timeout=120).returncode != 0
    with running(find(USUAL_CLASSIFIER)) as window:
        second = Driver(qtbot, window)
        assert abandoned() is None  # while one window offers it, no other does
        window.notices.shown["recovery"].buttons["Restore it"].click()
        second.finish_tasks()
        assert (len(second.points), window.isWindowModified()) == (157, True)
        assert not window.notices.shown
    assert len(read_lesson(app.window.file.autosave.path).state.setup.points) == 151


def export(app, action, path):
    action.trigger()
    app.name_file(path)
    app.back_in_the_window()
    assert not app.complaint()
    return path


def test_rows_and_scores_are_exported(app, tmp_path):
    commands = app.window.commands
    app.press("End")
    with export(app, commands.export_predictions, tmp_path / "a.csv").open(
        encoding="utf-8-sig"
    ) as file:
        rows = list(csv.DictReader(file))
    assert [float(row["x1"]) for row in rows] == app.points.X[:, 0].tolist()
    assert sum(row["class"] != row["prediction"] for row in rows) == len(app.frame.picture.mistakes)
    with export(app, commands.export_metrics, tmp_path / "b.csv").open(
        encoding="utf-8-sig"
    ) as file:
        steps = list(csv.DictReader(file))
    assert [float(step["dual_objective"]) for step in steps] == app.frame.progress.curves[
        0
    ].tolist()
    app.press("Ctrl+C")
    app.finish_tasks()
    assert QApplication.clipboard().text().count("\t") == 2 * 151


def test_pictures_are_exported(app, tmp_path):
    app.press("End", "Ctrl+Shift+C")
    assert QApplication.clipboard().image().width() == 2 * app.window.stage.width()
    picture = np.asarray(
        Image.open(export(app, app.window.commands.export_picture, tmp_path / "a.png"))
    )
    assert count_colour(picture.astype(int), INK) > 5000
    drawing = ElementTree.parse(export(app, app.window.commands.export_picture, tmp_path / "a.svg"))
    tags = [node.tag.rpartition("}")[2] for node in drawing.iter()]
    assert (tags.count("path") > 150, tags.count("image")) == (True, 1)
    assert "support vectors alone" in " ".join(drawing.getroot().itertext())


@pytest.mark.parametrize("name", ["run.gif", "run.mp4"])
def test_a_cancelled_film_leaves_no_file(app, tmp_path, name):
    (folder := tmp_path / "out").mkdir()
    app.window.commands.export_film.trigger()
    app.name_file(folder / name)
    notices = app.window.notices.shown
    app.wait(lambda: any(notice.progress.value() > 0 for notice in notices.values()))
    next(iter(notices.values())).buttons["Cancel"].click()
    app.back_in_the_window()
    assert not list(folder.iterdir())


def test_the_command_line_exports_a_lesson_and_a_run(app, tmp_path):
    app.save_to(tmp_path / "a.mlviz")
    assert (
        main(["export", str(tmp_path / "a.mlviz"), "--step", "3", "-o", str(tmp_path / "a.gif")])
        == 0
    )
    assert Image.open(tmp_path / "a.gif").n_frames == 4
    assert (
        main(["export", "k-means", "--data", "blobs", "--step", "1", "-o", str(tmp_path / "a.mp4")])
        == 0
    )
    assert (tmp_path / "a.mp4").read_bytes()[4:8] == b"ftyp"
    assert main(["export", "svm", "--data", "ring", "-o", str(tmp_path / "b.png")]) == 2
    assert not (tmp_path / "b.png").exists()


def test_the_preview_reads_a_file_again_in_another_encoding(app, tmp_path):
    (path := tmp_path / "plants.csv").write_text("длина,вид\n1.5,a\n2,a\n8,b\n9,b\n", "cp1251")
    app.drop(path, app.canvas)
    preview = previewed(app)
    preview.encoding.activated.emit(preview.encoding.findData("cp1251"))
    assert previewed(app).reading.table.names == ["длина", "вид"]
    assert (preview.encoding.currentData(), preview.go.text()) == ("cp1251", "Use 4 rows")
    preview.reject()


def test_enter_uses_the_rows_after_a_choice_in_the_preview(app, tmp_path):
    (path := tmp_path / "birds.csv").write_text(BIRDS + "31;NA;1;N;tern\n")
    app.drop(path, app.canvas)
    assert not app.dialog().sheet.isVisible()
    preview = previewed(app)
    preview.activateWindow()
    app.wait(preview.go.hasFocus)
    preview.fill_gaps.setFocus()
    preview.fill_gaps.click()
    assert previewed(app).go.isDefault()
