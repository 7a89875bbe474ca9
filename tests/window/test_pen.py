import numpy as np
import pytest
from driver import LEFT, PLAIN, RIGHT, count_colour, pixels_of
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mlviz.views import theme
from mlviz.views.files.figure import Figure, as_image, as_svg
from mlviz.views.files.offscreen import OffscreenStage
from mlviz.views.stage.ink import HIGHLIGHTER, PEN


def on_layer(app, view, spot):
    return app.window.stage.ink.mapFromGlobal(view.mapToGlobal(QPointF(spot).toPoint()))


def draw(app, view, *spots, button=LEFT):
    """With whatever the window has on top there."""
    spots = [on_layer(app, view, spot) for spot in spots]
    layer = app.window.stage.ink
    assert app.window.childAt(layer.mapTo(app.window, spots[0])) is layer
    QTest.mousePress(layer, button, PLAIN, spots[0])
    for spot in spots[1:]:
        QTest.mouseMove(layer, spot)
    QTest.mouseRelease(layer, button, PLAIN, spots[-1])
    app.settle()


def draw_on_data(app, *path, button=LEFT):
    draw(app, app.canvas.viewport(), *map(app.spot, path), button=button)


def is_inked(app, view, spot):
    at = view.mapTo(app.window, QPointF(spot).toPoint())
    around = pixels_of(app.window)[at.y() - 3 : at.y() + 4, at.x() - 3 : at.x() + 4]
    return count_colour(around, PEN, 40) > 0


def staged(app, name):
    app.window.staging.fill(name)
    app.rest()
    return dict(app.window.stage.cards[name].views())[name]


def resize(app, *size):
    app.window.resize(*size)
    app.qtbot.wait(20)
    app.rest()


def test_a_mark_is_work_but_not_data_and_is_undone_whole(app):
    points = app.points
    app.press("End", "W")
    draw_on_data(app, (-1, 0), (0, 1), (1, 0))
    (stroke,) = app.workspace.setup.ink
    assert np.array(stroke.points) == pytest.approx(np.array([(-1, 0), (0, 1), (1, 0)]), abs=0.02)
    assert app.points is points
    assert app.frame.at_end
    assert app.window.isWindowModified()
    app.press("Ctrl+Z")
    assert not app.workspace.setup.ink
    assert count_colour(pixels_of(app.window), PEN) == 0
    app.press("Esc")
    app.click((0, 2))
    assert len(app.points) == len(points) + 1


def test_marks_on_the_canvas_follow_the_wheel_and_the_size(app):
    app.press("W")
    draw_on_data(app, (0.2, 0.5), (0.8, 0.5))
    before, layer, at = app.canvas.bounds, app.window.stage.ink, QPointF(200, 200)
    wheel = QWheelEvent(
        at, layer.mapToGlobal(at), QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, PLAIN,
        Qt.ScrollPhase.NoScrollPhase, False,
    )  # fmt: skip
    QApplication.sendEvent(layer, wheel)
    assert app.canvas.bounds.size[0] < 0.8 * before.size[0]
    resize(app, 1100, 640)
    assert is_inked(app, app.canvas, app.spot((0.5, 0.5)))
    assert not is_inked(app, app.canvas, app.spot((0.5, 0.7)))


def test_marks_belong_to_their_pane(app):
    app.press("Ctrl+T", "W")
    first, second = app.window.stage.picture.canvases
    draw(app, second.viewport(), QPoint(100, 200), QPoint(160, 200))
    assert [is_inked(app, pane, QPoint(130, 200)) for pane in (first, second)] == [False, True]


def test_a_mark_on_a_tree_stays_on_its_node_and_waits_for_it(app):
    app.algorithm("decision-tree")
    app.press("End", "W")
    tree = staged(app, "tree")
    node = max(range(len(tree.boxes())), key=lambda n: tree.boxes()[n].top())
    middle = tree.boxes()[node].center()
    draw(app, tree, middle - QPointF(3, 0), middle + QPointF(3, 0))
    resize(app, 1030, 620)
    assert (tree.boxes()[node].center() - middle).manhattanLength() > 30
    assert is_inked(app, tree, tree.boxes()[node].center())
    app.press("Home")
    assert count_colour(pixels_of(app.window), PEN) == 0
    app.press("End")
    app.rest()
    assert is_inked(app, tree, tree.boxes()[node].center())


def test_a_mark_on_the_roc_curve_keeps_its_rates(app):
    app.press("End", "W")
    roc = staged(app, "roc")

    def spot(*xy):
        return QPointF(*roc.to_pixels(np.array(xy)))

    draw(app, roc.viewport(), spot(0.5, 0.2), spot(0.7, 0.2))
    app.press("Ctrl+]")
    resize(app, 1100, 640)
    assert is_inked(app, roc, spot(0.6, 0.2))
    app.press("Z")
    assert count_colour(pixels_of(app.window), PEN) == 0


def test_a_mark_on_a_formula_stays_on_its_symbol(app):
    app.press("Right", "W")
    formulas = staged(app, "formulas")
    app.wait(lambda: formulas.complete and formulas.spots)
    resize(app, 1366, 760)

    def symbol():
        return formulas.spots[3][1].center() * formulas.scale

    before = symbol()
    draw(app, formulas, before)
    resize(app, 1030, 600)
    assert (symbol() - before).manhattanLength() > 10
    assert is_inked(app, formulas, symbol())


@pytest.mark.parametrize("name", ["code", "variables", "data", "loss"])
def test_any_panel_can_be_marked(app, name):
    app.press("End", "W")
    view = staged(app, name)
    view = view.viewport() if hasattr(view, "viewport") else view
    draw(app, view, QPoint(60, 40), QPoint(120, 40))
    assert is_inked(app, view, QPoint(90, 40))


def test_rubbing_out_takes_the_strokes_that_it_crosses(app):
    app.press("W")
    for x in (-1, 0, 1):
        draw_on_data(app, (x, -0.5), (x, 1))
    drawn = app.workspace.setup.ink
    app.press("Shift+W")
    draw_on_data(app, (-1.3, 0), (-0.5, 0), (0.4, 0))
    assert app.workspace.setup.ink == drawn[2:]
    app.press("Ctrl+Z", "U")
    draw_on_data(app, (1, 0.3), button=RIGHT)
    assert app.workspace.setup.ink == drawn[:2]
    app.press("Shift+Del")
    assert (app.workspace.setup.ink, len(app.points)) == ((), 150)


def test_marks_stay_with_their_slide_and_are_exported(app, tmp_path):
    app.press("Ctrl+M", "Ctrl+D", "W")
    draw_on_data(app, (-1, 0), (1, 0))
    app.press("Ctrl+PgUp")
    assert count_colour(pixels_of(app.window), PEN) == 0
    app.press("Ctrl+PgDown")
    assert is_inked(app, app.canvas, app.spot((0, 0)))
    assert PEN.name().encode() in as_svg(Figure(app.window.stage, None))
    offscreen = OffscreenStage(app.workspace.state)
    app.qtbot.addWidget(offscreen)
    for stage in (app.window.stage, offscreen.stage):
        as_image(Figure(stage, None), 1).save(str(tmp_path / "a.png"))
        pixels = np.array(Image.open(tmp_path / "a.png").convert("RGB"), dtype=int)
        canvas = stage.picture.canvas
        at = canvas.mapTo(stage, QPointF(*canvas.to_pixels(np.zeros(2))).toPoint())
        assert count_colour(pixels[at.y() - 3 : at.y() + 4, at.x()], PEN, 40)


def test_turning_the_slide_drops_a_stroke_under_way(app):
    app.press("Ctrl+M", "Ctrl+D", "W")
    layer = app.window.stage.ink
    QTest.mousePress(layer, LEFT, PLAIN, QPoint(100, 100))
    app.press("Ctrl+PgUp")
    QTest.mouseRelease(layer, LEFT, PLAIN, QPoint(200, 100))
    assert not any(slide.state.setup.ink for slide in app.workspace.document.slides)


@pytest.mark.parametrize("name", ["light", "dark"])
def test_their_colours_mean_nothing_else(app, name):
    app.window.commands.themes[name].trigger()
    taken = np.array([each.getRgb()[:3] for each in (*theme.GROUPS, *theme.ROLES.values())])
    for colour in (PEN, HIGHLIGHTER):
        assert np.linalg.norm(taken - QColor(colour).getRgb()[:3], axis=1).min() > 80
