"""Any panel on the stage, on a slide and in a file."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from driver import LEFT, PLAIN, Driver
from PIL import Image
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSplitter

from mlviz.algorithms.registry import ALGORITHMS, USUAL_CLASSIFIER, find
from mlviz.cli import main
from mlviz.data.datasets import Real
from mlviz.data.loading import load
from mlviz.document.layout import COMMON
from mlviz.views.application import running
from mlviz.views.files.figure import Figure, as_svg
from mlviz.views.panels.title import BESIDE, CLOSE, EXPORT, FILL, PanelTitle
from mlviz.views.theme import look


def press_title(app, holder, name, button):
    titles = holder.findChildren(PanelTitle)
    (title,) = (t for t in titles if t.name == name and t.isVisible())
    QTest.mouseClick(title, LEFT, pos=title.place_of_button(button).center())
    app.settle()


def staged(app):
    return [card.name for card in app.window.stage.cards.values() if card.isVisible()]


def offered(app):
    menu = app.window.commands.fill_menu
    menu.aboutToShow.emit()
    app.rest()
    return menu.actions()


def words_in(svg):
    return " ".join(ElementTree.fromstring(svg).itertext())


def test_one_click_fills_the_stage_and_one_gives_it_back(app):
    app.algorithm("decision-tree")
    app.press("End", "Ctrl+1")
    press_title(app, app.window.inspector, "tree", FILL)
    card = app.window.stage.cards["tree"]
    assert (staged(app), card.width()) == (["tree"], app.window.stage.width())
    app.press("Ctrl+3", "Home", "Right", "Right", "Right")
    assert len(card.panel.nodes) == 3
    press_title(app, card, "tree", CLOSE)
    assert (staged(app), app.frame.step) == (["canvas"], 3)
    app.press("Ctrl+Z")
    assert staged(app) == ["tree"]
    app.algorithm("knn")
    assert staged(app) == ["canvas"]


def test_picture_inside_formulas_and_code_are_seen_together(app):
    QCursor.setPos(-100, -100)  # an earlier test may have left it over a panel
    app.algorithm("decision-tree")
    app.press("Ctrl+1", "Shift+Z", "Ctrl+2", "Shift+Z")
    press_title(app, app.window.inspector, "code", BESIDE)
    app.press("Ctrl+]", "Ctrl+[", "Right")
    cards = app.window.stage.cards
    assert sorted(staged(app)) == ["canvas", "code", "formulas", "tree"]
    assert app.window.stage.width() > 1340
    assert "gains" in cards["code"].view.highlighted
    assert "Gini gain" in [each.caption for each in cards["formulas"].view.working.formulas]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_panel_in_the_menu_can_fill_the_stage_and_be_exported(app, name):
    app.algorithm(name)
    app.press("Right", "Right")
    stage, count = app.window.stage, len(offered(app))
    assert count > len(COMMON)
    for n in reversed(range(count)):
        app.window.commands.fill_menu.actions()[n].trigger()
        app.rest()
        (card,) = stage.shown
        assert getattr(card, "panel", True) is not None, card.name
        words = words_in(as_svg(Figure(stage, app.window.transport.narration)))
        assert not re.search(r"\b(drag (it|me|to)|click (a|to|another)|hover|Press Space)\b", words)


def test_a_slide_keeps_its_layout_its_dividers_and_its_sweep(app, tmp_path):
    app.press("Ctrl+3")
    scores = app.window.scores
    app.push(scores.pages.buttons["sweep"])
    scores.sweep.start.click()
    app.window.links.beside_asked.emit("sweep")
    columns = app.window.stage.findChild(QSplitter)
    app.settle()
    handle = columns.handle(1)
    QTest.mousePress(handle, LEFT, PLAIN, QPoint(2, 50))
    QTest.mouseMove(handle, QPoint(-100, 50))
    QTest.mouseRelease(handle, LEFT, PLAIN, QPoint(2, 50))
    app.press("Ctrl+]", "Ctrl+M")
    app.wait(lambda: not scores.sweep.running)
    widths, results = columns.sizes(), scores.sweep.sweep.results
    assert widths[0] < 0.8 * widths[1]
    app.save_to(tmp_path / "a.mlviz")
    app.press("Ctrl+N")
    assert (staged(app), app.window.inspector.isVisible()) == (["canvas"], True)
    app.window.file.open(tmp_path / "a.mlviz")
    app.finish_tasks()
    assert (app.window.inspector.isVisible(), scores.sweep.running) == (False, False)
    assert columns.sizes() == pytest.approx(widths, abs=3)
    assert np.array_equal(scores.sweep.sweep.results, results)
    assert app.window.stage.cards["sweep"].panel.title == "5-fold cross-validation"


def test_compared_panes_share_a_roc_plot_on_the_stage(app):
    app.press("Ctrl+T")
    app.choose(app.window.form.chooser, "decision-tree")
    app.window.links.fill_asked.emit("roc")
    app.press("End")
    legends = [mark.legend for mark in app.window.stage.cards["roc"].panel.marks]
    assert sum(legend.startswith("AUC") for legend in legends) == 2


def test_a_passing_notice_is_not_exported_and_the_sentence_can_be_left_out(app, tmp_path):
    def exported(name):
        app.name_file(tmp_path / name)
        app.back_in_the_window()
        return words_in((tmp_path / name).read_bytes())

    app.window.links.beside_asked.emit("code")
    app.press("Ctrl+E")
    assert "Initialise the multipliers" in exported("a.svg")
    assert app.window.stage.status.words == "Wrote a.svg."
    app.window.commands.with_sentence.trigger()
    app.press("Ctrl+E")
    assert not re.search("Wrote|Initialise the multipliers", exported("b.svg"))
    press_title(app, app.window.stage, "code", EXPORT)
    words = exported("c.svg")
    assert ("np.zeros" in words, "x1" in words) == (True, False)


def test_the_command_line_exports_a_panel_of_a_slide(app, tmp_path, capsys):
    app.press("Ctrl+M")
    app.algorithm("decision-tree")
    app.press("End", "Ctrl+M")
    app.save_to(lesson := tmp_path / "a.mlviz")

    def export(name, *options):
        return main(["export", str(lesson), "-o", str(tmp_path / name), *options])

    assert export("tree.svg", "--slide", "2", "--panel", "tree", "--bare") == 0
    words = words_in((tmp_path / "tree.svg").read_bytes())
    assert ("Gini" in words, "leaves" in words) == (True, False)
    assert export("roc.pdf", "--slide", "1", "--panel", "roc") == 0
    assert b"/Subtype /Image" not in (tmp_path / "roc.pdf").read_bytes()
    assert export("tall.png", "--panel", "data") == 0
    assert Image.open(tmp_path / "tall.png").height > 2000
    assert export("none.png", "--slide", "1", "--panel", "tree") == 2
    assert "confusion" in capsys.readouterr().err
    assert not (tmp_path / "none.png").exists()


def test_the_window_works_on_a_small_screen_and_remembers_its_place(app, qtbot):
    window = app.window
    for algorithm in ALGORITHMS.values():
        app.workspace.choose(algorithm)
        app.settle()
        least = window.minimumSizeHint()
        assert least.boundedTo(QSize(1016, 560)) == least, algorithm.id
    app.workspace.choose(find(USUAL_CLASSIFIER))
    window.resize(least := window.minimumSizeHint() + QSize(0, 90))
    window.close()
    with running(find(USUAL_CLASSIFIER)) as second:
        assert second.height() == least.height()
        assert Driver(qtbot, second).frame.picture


def test_a_tree_is_exported_with_every_name_however_small_the_window(app, tmp_path):
    app.algorithm("decision-tree")
    app.workspace.load(load(Real("breast-cancer")), fit=True)
    app.window.resize(1016, 560)
    app.window.links.fill_asked.emit("tree")
    app.press("End", "Ctrl+E")
    assert app.window.stage.trees[0].note(False)
    app.name_file(tmp_path / "tree.svg")
    app.back_in_the_window()
    assert not re.search("unnamed|too small", words_in((tmp_path / "tree.svg").read_bytes()))


def test_while_presenting_the_inspector_gives_way_to_staged_panels(app):
    app.press("Ctrl+M", "F5")
    inspector, large = app.window.inspector, look().scale
    for name in ("code", "loss"):
        app.window.links.beside_asked.emit(name)
    assert (inspector.isVisible(), look().scale <= large) == (False, True)
    app.press("Ctrl+]")
    assert inspector.isVisible()
