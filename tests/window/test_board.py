"""Exact work at the board: the grid, labels, typed points and handles, and the data table."""

import numpy as np
import pytest
from driver import LEFT
from PySide6.QtCore import QPoint, QRectF, QSizeF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mlviz.arrays import Bounds
from mlviz.document.slide import Script
from mlviz.training.sampling import Viewport
from mlviz.views.files.figure import Figure, as_svg
from mlviz.views.plot import dots
from mlviz.views.plot.grid import CanvasGrid
from mlviz.views.plot.text import text_width

SIX = [[1, 2], [3, 4], [2, 1], [6, 5], [-1, 12], [7, 3]]


def keys(app, text):
    for character in text:
        QTest.keyClick(QApplication.focusWidget(), character)
    app.settle()


def start_typing(app, algorithm=None):
    app.press("Ctrl+N")
    app.finish_tasks()
    if algorithm:
        app.algorithm(algorithm)
    app.press("Ctrl+4")


def shown(page, name):
    model = page.model
    return [model.index(n, model.headings.index(name)).data() for n in range(model.blank_row)]


def test_six_points_are_typed_in_any_of_the_forms_and_come_into_view(app):
    start_typing(app)
    keys(app, "1\t2\tA\r3\t4\tb\t2 1 A\r6, 5, B\r(-1, 12) A\r7\t3\r")
    assert (app.points.X.tolist(), app.points.y.tolist()) == (SIX, [0, 1, 0, 1, 0, 0])
    assert len(app.workspace.history.past) == 6
    assert app.canvas.bounds.contains(app.points.xy).all()


def test_a_decimal_comma_is_read_in_the_table_and_in_settings(app):
    start_typing(app, "svm")
    keys(app, "1,5\t-2,25\tA\r0,5 3,5 B\r")
    assert app.points.X.tolist() == [[1.5, -2.25], [0.5, 3.5]]
    app.set("C", "0,5")
    app.set("max_iter", "2,000")
    app.set("C", "1,000")
    assert "could be 1.000 or 1000" in app.window.form.fields["C"].complaint.text()
    assert [app.workspace.setup.values[name] for name in ("C", "max_iter")] == [0.5, 2000]


def test_a_refusal_goes_with_the_text_that_was_refused(app):
    field = app.window.form.fields["C"]
    app.set("C", "1,000")
    assert field.complaint.isVisible()
    app.set("gamma", "2")
    assert field.complaint.isVisible() == (field.box.text() == "1,000")
    app.press("Ctrl+Z")
    assert not field.complaint.isVisible()


def test_the_label_of_a_typed_point_covers_no_other_point(app, monkeypatch):
    start_typing(app)
    keys(app, "0.5 2 A\r3 0.25 B\r1 2 A\r1.5 2.5 B\r")
    boxes = []

    def note(painter, corner, text, role, size):
        boxes.append(QRectF(corner, QSizeF(text_width(text, size, True), size + 7)))

    monkeypatch.setattr(dots, "draw_word", note)
    app.canvas.grab()
    assert len(boxes) == 4
    assert not any(box.contains(app.spot(xy)) for box in boxes for xy in app.points.xy)


@pytest.mark.parametrize(
    ("algorithm", "typed"), [("k-means", "1\t2\t3 4\r"), ("linear-regression", "1\t2\r3, 4\r")]
)
def test_clustering_and_regression_ask_for_no_class(app, algorithm, typed):
    start_typing(app, algorithm)
    keys(app, typed)
    assert app.points.X.tolist() == SIX[:2]


@pytest.mark.parametrize(
    ("algorithm", "typed", "cells"),
    [
        ("text-naive-bayes", "spam\tfree, really\r", ["spam", "free, really"]),
        ("matrix-factorization", "Al B, Up, 4\r", ["Al B", "Up", "4"]),
        ("svd", "5 -6\r", ["5", "−6"]),
    ],
)
def test_other_kinds_of_rows_are_typed_too(app, algorithm, typed, cells):
    app.algorithm(algorithm)
    app.press("Ctrl+4", "Ctrl+4")
    model, rows = app.window.inspector.data.model, len(app.workspace.setup.data)
    keys(app, typed)
    assert [model.index(rows, n).data() for n in range(len(cells))] == cells


def test_a_half_made_point_is_no_data_and_a_mistake_is_typed_over(app):
    start_typing(app)
    keys(app, "1\rx\t")
    assert (len(app.points), app.workspace.history.past) == (0, ())
    assert "'x' is not a number" in app.window.stage.status.words
    keys(app, "2\tyes\r")
    assert (app.points.X.tolist(), app.points.class_names[0]) == ([[1, 2]], "yes")


def test_a_run_that_plays_does_not_disturb_the_typing(app):
    app.press("Ctrl+4", "Ctrl+4", "Space")
    for character in "1.25\t2\r":
        frame = app.frame
        QTest.keyClick(QApplication.focusWidget(), character)
        app.wait(lambda frame=frame: app.frame is not frame or not app.player.playing)
    assert app.points.X[-1].tolist() == [1.25, 2]


def test_placing_moving_and_handles_snap_while_the_grid_shows(app):
    app.press("Ctrl+N")
    app.finish_tasks()
    app.press("Ctrl+G")
    for xy in ((1.2, 0.8), (5.3, 4.4), (0.7, 1.3)):
        app.click(xy)
    assert app.points.X.tolist() == [[1, 1], [5, 4]]
    app.press("Ctrl+G")
    app.click((3.37, 2.21))
    app.press("Ctrl+G")
    app.drag(app.points.X[2], (6, 2.5), (6.9, 2.2))
    assert app.points.X[2].tolist() == [7, 2]
    app.algorithm("k-means")
    app.drag(app.canvas.picture.scene.handles.xy[0], (2, 2), (2.8, 5.1))
    assert app.workspace.setup.values["init"][0] == (3, 5)


@pytest.mark.parametrize(("span", "step"), [(3, 1), (15, 1), (30, 2), (1, 0.1), (700, 50)])
def test_the_grid_has_a_round_step(span, step):
    grid = CanvasGrid.over(Viewport(Bounds(0, 1.5 * span, 0, span), 600, 400))
    assert grid.steps == (step, step)
    assert grid.nearest(np.array([3.2, -0.2]) * step).tolist() == [round(3 * step, 9), 0]


def test_labels_are_exported_and_say_how_many_are_left_out(app):
    app.press("Ctrl+Shift+L")
    labels = app.canvas.point_labels
    assert labels.note[1] == f"{len(labels.words)} of 150 labelled"
    labelled = as_svg(Figure(app.window.stage, None))
    app.press("Ctrl+Shift+L")
    assert len(labelled) > len(as_svg(Figure(app.window.stage, None))) + 100 * len(labels.words)
    start_typing(app)
    keys(app, "1 2 A\r3 4.5 B\r")
    app.press("Ctrl+Shift+L")
    assert [text for _, text in app.canvas.point_labels.words] == ["1: (1, 2)", "2: (3, 4.5)"]
    assert app.canvas.point_labels.note is None


def test_all_the_centroids_are_typed_at_once(app):
    app.algorithm("k-means")
    app.press("T")
    editor = app.dialog()
    keys(app, "0\t1\t2\tthree\t4\t50\r")
    assert "x2 of number 2: 'three' is not a number" in editor.complaint.text()
    keys(app, "3\r")
    app.back_in_the_window()
    assert app.workspace.setup.values["init"] == ((0, 1), (2, 3), (4, 50))
    assert app.canvas.bounds.contains(np.array([[4, 50]])).all()


@pytest.mark.parametrize(("algorithm", "name"), [("knn", "query"), ("optimizers", "start")])
def test_a_double_click_on_a_handle_opens_its_coordinates(app, algorithm, name):
    app.algorithm(algorithm)
    points, spot = len(app.points), app.spot(app.canvas.picture.scene.handles.xy[0])
    QTest.mouseDClick(app.canvas.viewport(), LEFT, pos=spot + QPoint(1, 1))
    app.dialog()
    keys(app, "0.5\t-1\r")
    app.back_in_the_window()
    assert (app.workspace.setup.values[name], len(app.points)) == ((0.5, -1), points)


def test_a_point_changes_its_set_by_the_command_or_in_the_table(app):
    start_typing(app)
    keys(app, "1 2 A\r3 4 B\r5 5 B\r")
    page = app.window.inspector.data
    assert "set" not in page.model.headings
    app.canvas.select(np.array([False, True, True]))
    app.press("Ctrl+Shift+T")
    assert shown(page, "set") == ["train", "test", "test"]
    cell = page.view.visualRect(page.model.index(1, page.model.set_column)).center()
    QTest.mouseDClick(page.view.viewport(), LEFT, pos=cell)
    app.settle()
    assert app.frame.request.specs[0].prepared().is_test.tolist() == [False, False, True]


def test_computed_columns_are_read_only_and_hidden_by_a_question(app):
    app.algorithm("svm")
    app.press("End", "Ctrl+4")
    app.window.staging.toggle("data")
    app.rest()
    pages = app.window.inspector.data, app.window.stage.cards["data"].page
    assert shown(pages[0], "α") == shown(pages[1], "α") != ["0"] * 150
    assert not pages[0].model.setData(pages[0].model.index(0, pages[0].model.first_computed), "B")
    app.press("Ctrl+M")
    app.write_script(Script(question="Which are the support vectors?"))
    app.press("Ctrl+D", "Ctrl+PgUp")
    app.rest()
    assert [page.model.computed for page in pages] == [(), ()]
