from dataclasses import replace

import numpy as np
import pytest
from driver import LEFT, count_colour, pixels_of
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QThread
from PySide6.QtTest import QTest

from mlviz.algorithms.registry import ALGORITHMS, find
from mlviz.data.drawing import Drawing
from mlviz.data.points import Points
from mlviz.views.application import _is_idle
from mlviz.views.plot.point_placer import MANY
from mlviz.views.theme import ACCENT, ACCENT_TINT, INK, colour


@pytest.mark.parametrize("name", ALGORITHMS)
def test_space_plays_each_algorithm_to_its_end(app, name):
    app.algorithm(name)
    inspector = app.window.inspector
    app.show_tab(inspector.inside_page)
    start = pixels_of(app.window)
    app.press(*"+" * 9, "Space")
    app.wait(lambda: app.frame.at_end and not app.player.playing)
    app.rest()
    assert app.frame.ending in ("converged", "step_limit")
    assert app.window.stage.status.message == app.frame.message
    assert (pixels_of(app.window) != start).any(axis=-1).mean() > 0.01
    assert inspector.inside.views
    app.show_tab(inspector.scores_page)
    app.show_tab(inspector.maths)
    app.wait(lambda: inspector.maths.formulas.complete and inspector.maths.code.highlighted)
    assert count_colour(pixels_of(inspector.maths.formulas), INK, 60) > 20
    assert count_colour(pixels_of(inspector.maths.code), ACCENT_TINT, 2) > 2000


def test_the_trained_regions_and_boundary_are_painted(app):
    ink_before = count_colour(app.pixels(), INK)
    app.press("End")
    red, _, blue = app.colour_at((-1.2, 1.7))
    assert blue > red + 15
    red, _, blue = app.colour_at((1.6, -1.7))
    assert red > blue + 15
    assert count_colour(app.pixels(), INK) > ink_before + 800


def test_a_step_shows_its_pair_sentence_and_code(app):
    app.press("Ctrl+1")  # beside the formulas, the worked row has a frame in the accent
    assert count_colour(app.pixels(), ACCENT) == 0
    app.press("Right")
    assert count_colour(app.pixels(), ACCENT) > 200
    app.press("Ctrl+2")
    assert app.window.transport.upcoming.text() == "SMO: optimise the pair"
    app.push(app.window.transport.upcoming)
    app.wait(lambda: "Optimise the pair" in app.window.inspector.maths.code.highlighted)
    assert "multipliers move" in app.window.transport.sentence.text


def test_shortcuts_work_wherever_the_focus_is(app):
    form, panel = app.window.form, app.window.points_panel
    before = dict(app.workspace.setup.values), app.workspace.setup.drawing
    for widget in (
        form.chooser,
        form.fields["C"].slider,
        form.fields["kernel"].buttons["linear"],
        panel.standardize,
        panel.thumbnails.buttons["xor"],
        app.window.transport.speed,
        app.window.inspector.tabs.tabBar(),
    ):
        widget.setFocus()
        app.press("Right", "Shift+Right", "Shift+Right", "Left")
        assert app.frame.step == 3
        app.press("Space")
        assert app.player.playing
        app.press("Space", "End")
        assert app.frame.at_end
        app.press("Home")
        assert app.frame.step == 0
    assert (app.workspace.setup.values, app.workspace.setup.drawing) == before


def test_a_text_field_keeps_its_keys_and_refuses_nonsense(app):
    app.set("C", "2 s")
    assert (app.workspace.setup.values["C"], app.player.playing) == (5, False)
    assert "must be a number" in app.window.form.fields["C"].complaint.text()


def test_the_side_catches_up_with_a_scrub(app):
    app.algorithm("k-means")
    app.press("Ctrl+2")
    for step in (1, 2, 3):
        app.window.transport.timeline.scrubbed.emit(step)
        app.settle()
    app.rest()
    assert app.frame.step == 3
    assert app.window.inspector.maths.formulas.working == app.frame.picture.workings.working


def test_in_fast_play_the_sentence_is_of_the_same_step_as_the_formulas(app):
    transport, shown = app.window.transport, []
    app.algorithm("gan")  # it plays for long
    app.rest()
    app.window.player.shown.connect(lambda frame: shown.append((frame, transport.sentence.text)))
    app.window.player.speed = 60
    app.press("Space")
    app.wait(lambda: app.frame.step > 30 and any(frame.request.hurried for frame, _ in shown))
    played, said = list(shown), None
    app.window.player.step(0)
    app.settle()
    for frame, text in played:
        said = said if frame.request.hurried else frame.picture.sentence
        assert said is None or text == said
    assert transport.sentence.text == app.frame.picture.sentence
    assert transport.upcoming.text() == (app.frame.next_title or "The end")


def test_the_timeline_scrubs(app):
    app.rest()
    timeline = app.window.transport.timeline
    QTest.mouseClick(timeline, LEFT, pos=QPoint(round(float(timeline.x_of(40))), 20))
    app.settle()
    assert app.frame.step == 40
    assert timeline.caption().startswith("step 40: dual objective")


def test_a_key_cuts_short_the_way_to_a_distant_end(app, monkeypatch):
    monkeypatch.setattr("mlviz.views.player.CATCH_UP_SECONDS", np.inf)
    app.algorithm("logistic-regression")
    app.workspace.set_values({"solver": "stochastic", "max_iter": 1_000_000})
    QTest.keyClick(app.window, Qt.Key.Key_End)
    app.wait(lambda: not app.frame.arrived)
    app.press("Home")
    assert app.frame.step == 0
    assert not app.frame.progress.complete


def test_a_finished_model_follows_a_drag_before_the_release(app):
    app.press("End")
    before = app.frame.progress.curves[0][-1]
    app.drag(app.points.X[0], (0.5, -0.8), (0.8, -1.2), release=False)
    assert app.frame.at_end
    assert app.frame.progress.curves[0][-1] > before
    QTest.mouseRelease(app.canvas.viewport(), LEFT)


def test_a_rate_changed_while_playing_leaves_a_tick(app):
    app.algorithm("optimizers")
    app.press("Space")
    app.wait(lambda: app.frame.step > 3)
    app.type(app.window.form.racers["adam"][1].box, "0.3")
    app.wait(lambda: app.frame.progress.edits)
    assert app.player.playing
    assert app.frame.progress.edits[0] > 3


def test_a_typed_surface_and_a_clicked_start(app):
    app.algorithm("optimizers")
    panel = app.window.surface_panel
    app.type(panel.formula, "x^2 + import")
    assert panel.complaint.isVisible()
    app.type(panel.formula, "(x - 1)^2 + y^2")
    app.click((2, 2))
    assert app.workspace.setup.values["start"] == pytest.approx((2, 2), abs=0.02)
    app.press("End")
    assert "converged to (1, " in app.window.stage.status.message


def test_a_centre_can_be_dragged(app):
    app.algorithm("k-means")
    app.press("Right", "Right", "Right")
    app.drag(app.frame.picture.scene.handles.xy[0], (0, 0), (3, 2))
    assert app.workspace.setup.values["init"][0] == pytest.approx((3, 2), abs=0.03)
    assert len(app.points) == 150


def test_hovering_a_node_lights_its_region(app):
    app.algorithm("decision-tree")
    app.press("End")
    diagram = app.window.inspector.inside.views["tree"]
    assert count_colour(app.pixels(), ACCENT) == 0
    QTest.mouseMove(diagram, diagram.boxes()[1].center().toPoint())
    app.wait(lambda: count_colour(app.pixels(), ACCENT) > 1000)


def test_reseeding_changes_a_random_start_and_rewinding_keeps_it(app):
    app.algorithm("k-means")
    first = app.frame.picture.scene.handles.xy
    app.press("End", "Home")
    assert np.array_equal(app.frame.picture.scene.handles.xy, first)
    app.press("R")
    assert not np.array_equal(app.frame.picture.scene.handles.xy, first)


def test_an_exception_is_shown_and_logged_and_the_drawing_survives(app, tmp_path):
    def fit(*_):
        assert QThread.currentThread() is not app.window.thread()
        yield 1 / 0

    app.click((0, 0))
    app.workspace.choose(replace(ALGORITHMS["svm"], fit=fit))
    app.settle()
    assert "ZeroDivisionError" in app.window.stage.status.words
    assert "Traceback" in (tmp_path / "mlviz" / "mlviz.log").read_text()
    app.algorithm("k-means")
    assert len(app.points) == 151
    assert app.frame.picture


def test_quitting_in_the_middle_of_training_stops_the_threads(app):
    app.type(app.window.points_panel.shape_fields["size"].box, "20000")
    app.player.seek(10**9)
    app.wait(lambda: app.frame.step > 0)
    assert not app.frame.at_end
    app.window.commands.quit.trigger()
    assert not app.window.isVisible()
    assert all(thread.isFinished() for thread in app.window.findChildren(QThread))


def test_an_edit_does_not_lay_the_window_out_or_paint_its_controls_again(app):
    class Watch(QObject):
        def eventFilter(self, _, event):
            seen.add(event.type())
            return False

    app.click((0.3, 0.2))  # the first edit changes the title and the source of the data
    app.rest()
    seen, watch = set(), Watch()
    for widget in (app.window.inspector, app.window.points_panel.test_share.box):
        widget.installEventFilter(watch)
    app.workspace.edit("the move", app.points.moved(app.points.ids == 0, np.array([0.1, 0])))
    app.qtbot.wait(1)
    assert not seen & {QEvent.Type.LayoutRequest, QEvent.Type.Paint}


def test_a_large_table_has_its_points_and_their_legend(app):
    X = np.random.default_rng(0).normal(size=(MANY + 1, 2))
    app.workspace.choose(
        find("logistic-regression"), Drawing.given(Points.of(X, 1 * (X[:, 0] > 0)))
    )
    app.wait(lambda: [entry.text for entry in app.canvas.legend][:2] == ["A", "B"])
    assert count_colour(app.pixels(), colour(1)) > 5000


def test_no_full_collection_starts_while_a_file_is_being_read(app):
    def reading():
        yield lambda: None

    app.rest()
    assert _is_idle(app.window)
    app.window.disk.start(reading())
    assert not _is_idle(app.window)


def test_a_log_scale_of_negative_losses_says_where_it_starts(app):
    app.algorithm("optimizers")
    app.press("End")
    timeline = app.window.transport.timeline
    assert timeline.caption().endswith("(log scale)")
    progress = timeline.progress
    timeline.show_progress(replace(progress, curves=tuple(c - 1 for c in progress.curves)))
    assert timeline.caption().endswith("(log scale, above the least)")
    curves, timeline.focus = (progress.curves[0], progress.curves[1] - 1), 0
    timeline.show_progress(replace(progress, curves=curves, quantities=("loss", "another loss")))
    assert timeline.caption().endswith("(log scale)")
