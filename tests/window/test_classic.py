import pytest
from driver import LEFT
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest


def test_the_query_is_dragged_without_leaving_the_step(app):
    app.algorithm("knn")
    app.press("Right", "Right", "Right")
    before, points = app.frame.picture, len(app.points)
    app.drag(before.scene.handles.xy[0], (1, 1), (1.5, 1.2))
    assert app.workspace.setup.values["query"] == pytest.approx((1.5, 1.2), abs=0.03)
    assert (app.frame.step, len(app.points)) == (3, points)
    assert app.frame.picture.sentence != before.sentence


def test_a_click_on_the_coefficient_path_sets_alpha(app):
    app.algorithm("linear-regression")
    app.set("solver", "exact")
    app.set("penalty", "l1")
    app.press("End")
    app.rest()
    plot = app.window.inspector.inside.views["path"]
    for x, is_flat in ((plot.width() - 3, True), (plot.width() // 2, False)):
        QTest.mouseClick(plot.viewport(), LEFT, pos=QPoint(x, 60))
        app.settle()
        assert ("leaves 0 of" in app.frame.picture.sentence) == is_flat
