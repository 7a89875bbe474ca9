import numpy as np
import pytest
from driver import LEFT, count_colour
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from mlviz.views.theme import INK, ROLES


@pytest.fixture
def scores(app):
    app.algorithm("logistic-regression")
    app.press("End")
    app.show_tab(app.window.inspector.scores_page)
    return app.window.scores


def click_plot(app, plot, xy):
    QTest.mouseClick(plot.viewport(), LEFT, pos=QPoint(*plot.to_pixels(np.array(xy)).astype(int)))
    app.settle()


def test_clicking_a_confusion_cell_lights_its_points(app, scores):
    app.rest()
    grid, before = scores.panels.views["confusion"], count_colour(app.pixels(), INK)
    QTest.mouseClick(grid, LEFT, pos=grid.layout_now().cell(0, 1).center().toPoint())
    assert len(app.window.links.pinned) == int(grid.panel.text(0, 1)) > 0
    assert count_colour(app.pixels(), INK) > before + 100
    app.press("Esc")
    assert not len(app.window.links.pinned)


def test_dragging_the_threshold_moves_the_boundary(app, scores):
    def middle():
        return np.nanmean(app.frame.picture.marks[0].boundary[:, 0])

    before = middle()
    app.push(scores.pages.buttons["threshold"])
    app.rest()
    click_plot(app, scores.panels.views["f1"], (0.9, 0.5))
    assert scores.scoring.threshold == pytest.approx(0.9, abs=0.01)
    assert middle() > before + 0.3
    app.push(scores.reset)
    assert middle() == pytest.approx(before, abs=0.05)


def test_a_sweep_can_be_cancelled_finished_and_clicked(app, scores):
    app.push(scores.pages.buttons["sweep"])
    sweep = scores.sweep
    app.choose(sweep.setting, "C")
    sweep.start.click()
    sweep.start.click()
    assert not sweep.running
    app.push(sweep.start)
    app.wait(lambda: sweep.sweep.complete)
    click_plot(app, sweep.panels.views["sweep"], (-2, 0.95))
    assert app.workspace.setup.values["C"] == 0.01
    assert sweep.sweep.complete
    app.click((0, 2))
    assert sweep.sweep is None


def test_the_check_draws_scikit_learns_boundary_and_follows_edits(app, scores):
    app.push(scores.check)
    app.wait(lambda: "150 of 150" in scores.verdict.text)
    assert count_colour(app.pixels(), ROLES["negative"], 30) > 200
    app.click((0, 2))
    app.wait(lambda: "151 of 151" in scores.verdict.text)


def test_the_threshold_shows_the_models_own_until_it_is_changed(app, scores):
    def shown():
        return scores.threshold.box.text(), scores.threshold.slider.value()

    app.algorithm("logistic-regression")
    app.press("Ctrl+3")
    place = scores.pages.pos()
    app.push(scores.pages.buttons["threshold"])
    assert shown() == ("0.5", 100)
    app.type(scores.threshold.box, "0.8")
    app.press("Ctrl+1")
    app.algorithm("svm")
    app.press("Ctrl+3")
    assert shown() == ("0", 100)
    scores.threshold.slider.setValue(50)
    assert scores.scoring.threshold == -1  # a margin
    app.push(scores.pages.buttons["sweep"])
    assert scores.pages.pos() == place
