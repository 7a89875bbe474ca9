import numpy as np
import pytest
from driver import LEFT, count_colour, pixels_of
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLabel,
    QLineEdit,
    QWidget,
)

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.document.slide import Script
from mlviz.views import theme


def titles(app):
    return [slide.script.title for slide in app.workspace.document.slides]


def write_slide(app, title, question="", notes=""):
    app.press("Ctrl+M", "F2")
    app.dialog()
    for text in (title, question, notes):
        app.write(text)
        app.press("Tab")
    app.press("Return")
    app.back_in_the_window()


def test_a_lesson_is_built_saved_reopened_and_presented_by_keyboard(app, tmp_path):
    window = app.window
    app.press("End")
    write_slide(app, "Margins", "Which points matter?", "Only the **ringed** ones.")
    app.press("A")
    app.write("k-means")
    app.press("Return")
    app.back_in_the_window()
    write_slide(app, "Clusters")
    app.press("Ctrl+S")
    app.name_file(tmp_path / "week 1")
    app.back_in_the_window()
    app.press("Ctrl+N", "Ctrl+O")
    app.name_file(tmp_path / "week 1.mlviz")
    app.back_in_the_window()
    assert titles(app) == ["Margins", "Clusters"]

    app.press("F5", "PgUp")
    assert window.isFullScreen()
    assert not window.left.isVisible()
    assert (window.header.notes.toPlainText(), app.canvas.picture) == ("Which points matter?", None)
    app.press("PgDown")
    assert (window.header.notes.toPlainText(), app.frame.at_end) == ("Only the ringed ones.", True)
    app.press("PgDown", "PgDown", "PgDown")
    assert (app.workspace.setup.algorithm.id, app.frame.step) == ("k-means", 2)
    app.press("PgUp")
    assert app.frame.step == 1
    app.press(*["PgDown"] * 20)
    assert app.frame.at_end
    app.press("Esc")
    assert window.left.isVisible()
    assert not window.isWindowModified()


def test_changes_to_the_slides_are_undone(app):
    for title in "ab":
        app.press("Ctrl+M")
        app.write_script(Script(title))
    seen = [titles(app)]
    for key in ("Ctrl+Shift+Up", "Ctrl+D", "Ctrl+Shift+Down", "Ctrl+Del"):
        app.press(key)
        seen.append(titles(app))
    assert list(map("".join, seen)) == ["ab", "ba", "bba", "bab", "ba"]
    for before in seen[-2::-1]:
        app.press("Ctrl+Z")
        assert titles(app) == before
    app.press("Ctrl+Shift+Z")
    assert titles(app) == seen[1]


def test_a_slide_keeps_what_is_drawn_on_it_until_it_is_reset(app):
    app.press("Ctrl+M", "Ctrl+D")
    app.write_script(Script(controls=("C",)))
    app.click((0, 0))
    app.type(app.window.slide_controls.fields["C"].box, "7")
    app.press("Ctrl+PgUp")
    assert (len(app.points), app.workspace.setup.values["C"], app.window.slide_controls.fields) == (
        150,
        5,
        {},
    )
    app.press("Ctrl+PgDown")
    assert (len(app.points), app.workspace.setup.values["C"]) == (151, 7)
    app.press("Ctrl+R")
    assert (len(app.points), app.workspace.setup.values["C"]) == (150, 5)


def test_notes_show_formulas_and_nothing_from_outside(app, tmp_path):
    Image.new("RGB", (60, 60), "#ff00ff").save(picture := tmp_path / "secret.png")
    sources = f"![a]({picture}) ![b]({picture.as_uri()}) <img src='{picture}'>"
    app.write_script(Script("<h1>", rf"$5 and $6, $\frac{{a}}{{b}}$, $\frac{{$ {sources}"))
    notes = app.window.header.notes
    app.wait(lambda: notes.document().formulas)
    assert notes.toPlainText().startswith("$5 and $6, \ufffc")
    assert count_colour(pixels_of(notes), "#ff00ff", 60) == 0


def test_panes_share_the_data_the_view_and_the_transport(app):
    app.press("Ctrl+T")
    app.choose(app.window.form.chooser, "decision-tree")
    first, second = app.window.stage.picture.canvases
    app.press("Right", "Right")
    assert [pane.picture.title for pane in app.frame.panes] == [
        "SMO: optimise the pair",
        "Split the node",
    ]
    assert app.frame.panes[0].step == 4
    app.press("End", "Ctrl++", "Ctrl+3")
    assert first.bounds == pytest.approx(second.bounds, abs=0.02)
    QTest.mouseClick(second.viewport(), LEFT, pos=app.spot((0, 1.6)))
    app.rest()
    assert [len(pane.journal[-1].spec.data) for pane in app.frame.panes] == [151, 151]
    assert app.frame.at_end
    names = [row[0] for row in app.window.scores.panels.views["panes"].panel.rows]
    assert names == ["Support vector machine", "Decision tree"]
    app.press("P")
    app.hover((0, 0))
    assert "f(x)" in first.probe_text()
    assert "leaf" in second.probe_text()
    app.press("F6", "Ctrl+W")
    assert (app.workspace.setup.algorithm.id, app.frame.at_end) == ("decision-tree", True)


def test_a_pinned_run_stays_in_view(app):
    app.press("End", "G")
    curve, boundary = app.frame.progress.curves[0].copy(), app.frame.picture.marks[0].boundary
    app.set("gamma", 30)
    pinned = app.frame.picture.marks[-1]
    assert np.nanmean(pinned.boundary, axis=0) == pytest.approx(
        np.nanmean(boundary, axis=0), abs=0.1
    )
    assert np.array_equal(app.frame.progress.pinned, curve)
    app.press("G")
    assert app.frame.progress.pinned is None


def test_the_dark_theme_repaints_everything(app):
    app.press("End")
    app.rest()
    app.window.commands.themes["dark"].trigger()
    app.rest()
    assert theme.look().dark
    assert (pixels_of(app.window).min(axis=-1) > 235).mean() < 0.002


def test_every_control_has_a_name_a_tooltip_and_a_place_in_the_tab_order(app):
    def tip(widget):
        return widget is not None and (widget.toolTip() or tip(widget.parentWidget()))

    kinds, wanting = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit), set()
    for algorithm in ALGORITHMS.values():
        app.workspace.choose(algorithm)
        app.window.form.fold.setChecked(True)
        for widget in app.window.findChildren(QWidget):
            if (
                isinstance(widget, kinds)
                and widget.isVisible()
                and not widget.inherits("QScrollBar")
            ):
                name = widget.accessibleName() or getattr(widget, "text", str)()
                if not (name and tip(widget) and widget.focusPolicy() & Qt.FocusPolicy.TabFocus):
                    wanting.add((type(widget).__name__, name))
    assert not wanting
    app.press("?")
    assert "Pin this run" in "".join(child.text() for child in app.dialog().findChildren(QLabel))


def test_a_capture_outlives_what_is_done_on_it_and_after_it(app, tmp_path):
    app.press("Ctrl+M")
    app.algorithm("k-means")
    app.press("Ctrl+M")
    app.click((0, 2))
    app.save_to(tmp_path / "a.mlviz")
    app.window.file.open(tmp_path / "a.mlviz")
    app.finish_tasks()
    assert (len(app.points), app.workspace.document.slide.changed) == (151, True)
    app.press("Ctrl+R")
    assert (len(app.points), app.workspace.setup.algorithm.id) == (150, "k-means")
    app.press("Ctrl+PgUp")
    assert app.workspace.setup.algorithm.id == "svm"


def test_a_slides_learning_rate_is_that_of_the_optimizer_that_is_followed(app):
    app.algorithm("optimizers")
    app.window.form.racers["adam"][0].click()
    app.press("Ctrl+M")
    app.write_script(Script("Rates", controls=("learning_rate",)))
    box, before = app.window.slide_controls.fields["learning_rate"].box, app.workspace.setup.rates
    assert float(box.text()) == before["adam"]
    app.type(box, "0.25")
    assert [spec.params.learning_rate for spec in app.frame.request.specs] == list(
        (before | {"adam": 0.25}).values()
    )
