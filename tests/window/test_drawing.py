import numpy as np
import pytest
from driver import RIGHT, count_colour
from PySide6.QtCore import QPointF, Qt

from mlviz.data.shapes import GALLERIES
from mlviz.views.theme import GROUPS, PAPER


@pytest.fixture
def blank(app):
    app.press("Ctrl+Backspace")
    return app


@pytest.fixture
def three(blank):
    for xy in ((-1, 1), (0, 1), (2, 1)):
        blank.click(xy)
    return blank


def test_a_click_paints_a_point_of_the_current_class(blank):
    for n, colour in enumerate(GROUPS[:8]):
        blank.press(str(n + 1))
        blank.click((n / 2 - 2, 1))
        assert count_colour(blank.colour_at((n / 2 - 2, 1)), colour)
    assert blank.points.y.tolist() == list(range(8))


def test_a_spray_stroke_is_one_undo(blank):
    blank.press("S")
    blank.drag(*[(x, 0) for x in np.linspace(-2, 2, 12)])
    sprayed = len(blank.points)
    assert sprayed > 8
    blank.press("Ctrl+Z")
    assert len(blank.points) == 0
    blank.press("Ctrl+Shift+Z")
    assert len(blank.points) == sprayed


def test_dragging_moves_a_point(three):
    three.drag((0, 1), (0, 0.5), (0.5, -1))
    assert three.points.X[1] == pytest.approx([0.5, -1], abs=0.02)
    assert count_colour(three.colour_at((0, 1)), PAPER)


def test_a_box_selects_points_to_move_relabel_and_erase(three):
    three.press("B")
    three.drag((-1.5, 1.5), (0.5, 0.5))
    three.drag((0, 1), (0, 0.5), (0, 0))
    assert three.points.X[:, 1] == pytest.approx([0, 0, 1], abs=0.03)
    three.press("3")
    assert three.points.y.tolist() == [2, 2, 0]
    three.press("Del")
    assert three.points.y.tolist() == [0]


def test_erasing_and_relabelling_brushes(three):
    three.click((2, 1), RIGHT)
    three.press("2", "L")
    three.drag((-2, 1), (-0.5, 1))
    assert three.points.y.tolist() == [1, 0]
    three.press("E")
    three.drag((-2, 1), (1, 1))
    assert len(three.points) == 0


def test_the_probe_shows_the_prediction(app):
    app.press("End", "P")
    app.hover((-0.7, 1.2))
    assert app.canvas.probe_text().startswith("A")
    app.hover((0.8, -1.2))
    assert app.canvas.probe_text().startswith("B")


def test_pan_zoom_and_fit_keep_circles_round(app):
    fitted = app.canvas.bounds
    app.press("H")
    app.drag((0, 0), (1, 0))
    assert app.canvas.bounds.left == pytest.approx(fitted.left - 1, abs=0.02)
    app.press("Ctrl+=")
    app.window.resize(1200, 760)
    app.settle()
    across, up = app.canvas.to_data(QPointF(1, 0)) - app.canvas.to_data(QPointF(0, 1))
    assert across == pytest.approx(up)
    app.press("F")
    assert app.canvas.bounds.contains(app.points.X).all()


def test_every_shape_loads_and_follows_its_size(app):
    panel = app.window.points_panel
    app.type(panel.shape_fields["size"].box, "60")
    for name in GALLERIES["classes"]:
        app.push(panel.thumbnails.buttons[name])
        assert (app.workspace.setup.drawing.source.name, len(app.points)) == (name, 60)
        assert count_colour(app.pixels(), GROUPS[1]) > 100


def test_iris_with_other_axes_and_fewer_classes(app):
    panel = app.window.points_panel
    app.algorithm("decision-tree")
    app.set("criterion", "entropy")
    app.choose(panel.real, "iris")
    app.wait(lambda: "1.585" in app.window.transport.sentence.text)
    app.choose(panel.extract.axes[0], 0)
    app.push(panel.extract.classes[0])
    assert (app.canvas.axis_labels[0], app.points.X.shape) == ("sepal length (cm)", (100, 4))
    assert "slice" in app.window.stage.status.remark
    app.push(panel.extract.all_features)
    assert app.points.X.shape == (100, 2)
    assert "slice" not in app.window.stage.status.remark


def test_points_of_the_test_set_are_hollow(app):
    app.type(app.window.points_panel.shape_fields["size"].box, "20")
    app.type(app.window.points_panel.test_share.box, "50")
    is_test = app.frame.request.specs[0].prepared().is_test
    hollow = np.array([count_colour(app.colour_at(xy), PAPER) for xy in app.points.X])
    assert hollow[is_test].mean() > 0.8 > 0.2 > hollow[~is_test].mean()


def test_poor_data_gets_a_sentence_on_the_canvas(blank):
    assert "no points" in blank.window.stage.status.message
    blank.click((0, 0))
    assert "One point" in blank.window.stage.status.message
    blank.click((1, 0))
    assert "second class" in blank.window.stage.status.message
    blank.press("2")
    blank.click((1, 0), keys=Qt.KeyboardModifier.ShiftModifier)
    assert "share a place" in blank.window.stage.status.remark
