"""The data fills the canvas where it may, and no words cover it."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from mlviz.scene.marks import Caption
from mlviz.views.plot.corners import covered


def test_a_short_canvas_is_filled_unless_distance_matters(app):
    app.canvas.setFixedHeight(180)
    app.algorithm("decision-tree")
    app.press("F")
    assert np.ptp(app.canvas.to_pixels(app.points.xy)[:, 0]) > 0.8 * app.canvas.width()
    app.algorithm("knn")
    app.press("F")
    across, up = np.ptp(app.canvas.to_pixels(np.array([[0.0, 0], [1, 1]])), axis=0)
    assert across == pytest.approx(up, rel=0.01)


def test_both_axes_get_one_scale_when_a_second_pane_needs_it(app):
    app.algorithm("logistic-regression")
    app.press("Ctrl+T")
    app.choose(app.window.form.chooser, "svm")
    app.rest()
    across, up = np.ptp(app.canvas.to_pixels(np.array([[0.0, 0], [1, 1]])), axis=0)
    assert across == pytest.approx(up, rel=0.01)


def test_the_legend_leaves_a_corner_that_gets_a_point(app):
    _, before, _ = app.canvas.legend_place()
    app.click(app.canvas.to_data(before.center()))
    _, after, hidden = app.canvas.legend_place()
    xy = app.canvas.to_pixels(app.points.xy)
    assert (covered(before, xy), covered(after, xy), hidden) == (1, 0, 0)


@pytest.mark.parametrize("lift", [0, 60, -60, 130])
def test_the_regression_line_misses_its_equation(app, lift):
    app.algorithm("linear-regression")
    app.canvas.pan(QPointF(0, lift))
    app.press("End")
    marks = {mark.key: mark for mark in app.frame.picture.marks}
    assert isinstance(marks["equation"], Caption)
    box = app.canvas.caption_box(marks["equation"].text)
    assert not covered(box, app.canvas.to_pixels(marks["prediction"].paths[0]))
    assert not covered(box, app.canvas.to_pixels(app.points.xy))
    assert not box.intersects(app.canvas.legend_place()[1])
