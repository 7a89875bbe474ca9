import numpy as np
import pytest
from driver import LEFT
from PySide6.QtTest import QTest


def test_an_axis_dragged_onto_the_first_component_holds_its_variance(app):
    app.algorithm("pca")
    app.press("End")
    step, scene = app.frame.step, app.frame.picture.scene
    first = next(mark for mark in scene.marks if mark.key == "PC 1")
    app.drag(scene.handles.xy[0], first.tail + np.array([0, 1]), first.tip)
    tiles = dict(app.frame.picture.figures)
    explained = 100 * float(tiles["Variance explained"])
    assert float(tiles["Your axis"][:-1]) == pytest.approx(explained, abs=0.2)
    assert app.frame.step == step


def test_typing_into_the_matrix_decomposes_it_again(app):
    app.algorithm("svd")
    app.press("End")
    grid = app.window.stage.picture.columns[1].views["A"]
    QTest.mouseClick(grid, LEFT, pos=grid.layout_now().cell(1, 1).center().toPoint())
    app.type(grid.editor, "0")
    app.press("End")
    app.wait(lambda: "A has rank 1" in app.frame.message)


def test_dragging_the_ring_follows_another_point(app):
    app.algorithm("t-sne")
    app.press("Right", "Right")
    app.drag(app.frame.picture.scene.handles.xy[0], (0, 0), app.points.xy[1])
    assert np.hypot(*(app.frame.picture.scene.handles.xy[0] - app.points.xy[1])) < 0.1
    assert app.frame.step == 2
