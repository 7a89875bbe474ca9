"""Unlucky orders of events, each of which once went wrong."""

import numpy as np
from driver import LEFT, PLAIN
from PySide6.QtTest import QTest

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import Flag, settings_of
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.loading import load
from mlviz.data.shapes import Shape


def test_every_tick_box_changes_its_setting(app):
    ticked = 0
    app.push(app.window.form.fold)
    for algorithm in ALGORITHMS.values():
        for name, setting in settings_of(algorithm.params).items():
            if isinstance(setting, Flag) and setting.label:
                app.algorithm(algorithm.id)
                before = app.workspace.setup.values[name]
                app.window.form.fields[name].check.click()
                assert app.workspace.setup.values[name] is not before
                ticked += 1
    assert ticked


def test_an_empty_table_follows_changes_quietly(app):
    app.press("Ctrl+Backspace", "Ctrl+4", "Ctrl+T")
    assert app.window.inspector.data.model.blank_row == 0


def test_a_network_that_has_no_classes_can_be_pinned(app):
    app.algorithm("autoencoder")
    app.press("Right", "G")
    assert app.frame.picture
    assert app.frame.progress.pinned is not None


def test_real_data_that_arrives_during_a_drag_ends_the_drag(app):
    app.drag(app.points.xy[0], (0, 1.5), release=False)
    app.workspace.load(iris := load(Real("iris")), fit=True)
    view = app.canvas.viewport()
    QTest.mouseMove(view, view.rect().center())
    QTest.mouseRelease(view, LEFT, PLAIN, view.rect().center())
    assert app.points is iris.points


def test_a_slow_preset_does_not_replace_a_later_one(app):
    app.algorithm("t-sne")
    presets, loaded = app.window.form.presets, []
    for title in ("A map of the digits", "Low perplexity: false clusters"):
        presets.activated.emit(presets.findData(title))
    app.window.background.submit(lambda: True, loaded.append)
    app.wait(lambda: loaded)
    assert app.workspace.setup.values["perplexity"] == 2


def test_the_last_algorithms_picture_sets_nothing_on_the_next(app):
    app.algorithm("knn")
    app.press("Ctrl+T")
    app.workspace.choose(ALGORITHMS["k-means"])
    app.window.links.settings_asked.emit({"n_neighbors": 3})
    assert "n_neighbors" not in app.workspace.setup.values


def test_the_sample_on_offer_suits_the_algorithm_in_use(app):
    limited = sorted(
        (a for a in ALGORITHMS.values() if a.most_points and a.kind == "points"),
        key=lambda algorithm: algorithm.most_points,
    )
    strict = limited[0]
    lenient = next(a for a in limited if a.most_points > strict.most_points)
    app.workspace.load(Drawing.of(Shape("blobs", lenient.most_points + 1)), fit=True)
    app.algorithm(lenient.id)
    app.algorithm(strict.id)
    app.push(app.window.notices.shown["sample"].buttons[f"Use {strict.most_points:,} of them"])
    assert len(app.points) == strict.most_points


def test_a_number_too_large_to_draw_cannot_be_typed(app):
    app.press("Ctrl+4")
    model = app.window.inspector.data.model
    assert not model.setData(model.index(0, 0), "1e308")
    assert "too large" in app.window.stage.status.words
    assert np.abs(app.points.X).max() < 10


def test_the_clicker_forgets_where_it_was_going_on_another_slide(app):
    app.press("Ctrl+M", "Ctrl+D", "Ctrl+PgUp", *["PgDown"] * 13)
    app.window.commands.next_slide.trigger()
    app.window.commands.advance.trigger()
    app.settle()
    assert (app.workspace.document.current, app.frame.step) == (1, 1)


def test_a_centre_of_the_last_datas_picture_sets_no_start_on_the_next(app):
    app.algorithm("k-means")
    app.press("End")
    centre = app.frame.picture.scene.handles.xy[0]
    with app.player.batched():  # so that the old picture stays
        app.workspace.load(load(Real("iris")), fit=False)
        view, at = app.canvas.viewport(), app.spot(centre)
        QTest.mousePress(view, LEFT, PLAIN, at)
        QTest.mouseMove(view, view.rect().center())
        QTest.mouseRelease(view, LEFT, PLAIN, view.rect().center())
    app.press("End")
    assert app.frame.ending == "converged"


def test_starts_placed_by_hand_do_not_outlive_another_algorithms_example(app):
    app.algorithm("k-means")
    app.workspace.load(load(Real("iris")), fit=True)
    app.workspace.set_values({"init": app.points.X[:3], "n_clusters": 3})
    app.algorithm("pca")
    app.workspace.load_preset(next(iter(app.workspace.setup.algorithm.presets)), load(Real("wine")))
    app.algorithm("k-means")
    app.press("End")
    assert app.frame.ending == "converged"
