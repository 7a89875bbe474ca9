from driver import LEFT, count_colour
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from mlviz.views.theme import ACCENT


def finish(app, name):
    app.algorithm(name)
    app.show_tab(app.window.inspector.inside_page)
    app.press("End")
    app.rest()
    return app.window.inspector.inside.views


def test_hovering_a_tile_shows_that_tree_alone(app):
    gallery = finish(app, "random-forest")["trees"]
    assert count_colour(app.pixels(), ACCENT) == 0
    QTest.mouseMove(gallery, gallery.boxes()[3].center().toPoint())
    app.wait(lambda: count_colour(app.pixels(), ACCENT) > 1000)


def test_dragging_the_threshold_flags_more_points(app):
    histogram = finish(app, "isolation-forest")["anomaly-scores"]
    before = int(dict(app.frame.picture.figures)["Anomalies"])
    place = QPoint(histogram.width() // 2, histogram.height() // 2)
    QTest.mouseClick(histogram.viewport(), LEFT, pos=place)
    app.wait(lambda: int(dict(app.frame.picture.figures).get("Anomalies", 0)) > before)
    assert app.workspace.setup.values["contamination"] > 0.07


def test_the_followed_point_is_chosen_by_dragging(app):
    finish(app, "isolation-forest")
    points, step = app.points.X, app.frame.step
    app.drag(app.frame.picture.scene.handles.xy[0], (0, 0), points[0])
    assert abs(app.frame.picture.scene.handles.xy[0] - points[0]).max() < 0.05
    assert app.frame.step == step
    assert (points == app.points.X).all()
