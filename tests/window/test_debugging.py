"""The Maths & code tab, worked with the mouse and the keyboard."""

import numpy as np
import pytest
from driver import LEFT
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from mlviz.data.drawing import Drawing
from mlviz.data.points import Points
from mlviz.maths.notation import latex


@pytest.fixture
def maths(app):
    app.algorithm("k-means")
    app.choose(app.window.form.presets, "By hand")
    app.press("Ctrl+2", "Right")
    page = app.window.inspector.maths
    app.wait(lambda: page.formulas.complete and page.code.highlighted)
    return page


def first_line(maths):
    return latex(maths.formulas.working.formulas[0].lines[0])


def lit(app):
    return [mark.xy.tolist() for mark in app.frame.picture.marks if mark.key.startswith("lit")]


def test_a_click_on_a_point_or_a_cell_picks_the_row_and_a_slide_remembers_it(app, maths):
    app.click((7, 6))
    assert len(app.points) == 6
    assert first_line(maths).startswith("d^2_{5,1}")
    assert first_line(maths).endswith("= 65")
    app.press("]")
    assert maths.worked_row.text == "Worked for row 6"
    app.press("Ctrl+M", "Ctrl+4")
    view = app.window.inspector.data.view
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(1, 0)).center())
    app.press("Ctrl+2")
    assert first_line(maths).startswith("d^2_{2,1}")
    app.press("Ctrl+R")
    app.wait(lambda: maths.worked_row.text == "Worked for row 6")


def test_hovering_a_name_or_a_symbol_shows_its_value_and_lights_it(app, maths):
    code = maths.code
    spots = (spot for each, spot in code.names() if each.name == "centroids" and spot.top() > 0)
    QTest.mouseMove(code.viewport(), next(spots).center().toPoint())
    app.wait(lambda: lit(app) == [[[0, 2], [3, 2]]])
    assert (code.hovered.preview, code.hovered.shape) == ("[[0, 2], [3, 2]]", "(2, 2)")
    formulas = maths.formulas
    linked = formulas.working.linked
    spots = (spot for n, spot in formulas.spots if latex(linked[n].symbol) == r"\mu_{2}")
    QTest.mouseMove(formulas, next(spots).center().toPoint())
    app.wait(lambda: lit(app) == [[[3, 2]]])
    assert formulas.tip().text == "a centroid\n(x1: 3, x2: 2)   shape (2,)\nin the code: centroids"


def test_variables_mark_what_changed_and_open_on_a_click(app, maths):
    app.press("V", "Right")
    view = maths.variables
    names = [each.name for each in view.panel]
    assert {each.name for each in view.panel if each.changed} >= {"centroids", "inertia"}
    assert not view.panel[names.index("X")].changed
    QTest.mouseClick(view, LEFT, pos=QPoint(30, int(view.tops()[names.index("centroids")]) + 8))
    app.wait(view.opened.isVisible)
    assert view.opened.views["watched"].panel.text(0, 1) == "2.5"
    assert view.opened.height() > 40


def test_step_into_and_out_by_keys_while_a_list_has_the_focus(app, maths):
    app.window.form.presets.setFocus()
    app.press("I", "Right", "Right", "Right")
    assert maths.code.highlighted.startswith("distances = squared_distances")
    assert app.window.transport.position.text.startswith("Step 1, line 4 of")
    app.press("I")
    assert maths.code.highlighted.startswith("columns = ")
    app.press("O", "O")
    assert maths.code.highlighted.startswith("# Assign each point")
    assert app.frame.step == 1


@pytest.mark.parametrize(
    ("choice", "heading", "steps"),
    [((False, "LaTeX"), r"\subsection*{Step", 1), ((True, "Markdown"), "## Step", 2)],
)
def test_the_worked_solution_is_copied(app, maths, choice, heading, steps):
    app.press("]")
    app.window.commands.copy_solution[choice].trigger()
    app.finish_tasks()
    text = QApplication.clipboard().text()
    assert text.count(heading) == steps
    assert first_line(maths) in text


def test_a_term_in_the_note_opens_the_glossary_which_can_be_searched(app):
    app.algorithm("k-means")
    app.press("F1")
    note = app.window.inspector.note
    app.wait(lambda: note.document().formulas)
    cursor = note.document().find("inertia")
    cursor.setPosition(cursor.selectionStart() + 3)
    QTest.mouseClick(note.viewport(), LEFT, pos=note.cursorRect(cursor).center())
    glossary = app.dialog()
    assert glossary.found.toPlainText().startswith("inertia")
    app.write("logit")
    assert glossary.found.toPlainText().startswith("log odds")


def test_descent_that_diverges_on_large_features_offers_to_standardize(app):
    app.algorithm("linear-regression")
    x = np.linspace(0, 300, 20)
    app.workspace.load(Drawing.given(Points.with_targets(x[:, None], 7 + x / 20)), fit=True)
    app.press("End")
    assert app.frame.ending == "diverged"
    offer = app.window.notices.shown["standardize"].findChildren(QAbstractButton)[0]
    app.push(offer)
    app.press("End")
    assert app.frame.ending == "converged"
    assert "standardize" not in app.window.notices.shown
