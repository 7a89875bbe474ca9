"""The panel of three dimensions, under the mouse, on a slide and in a file."""

from xml.etree import ElementTree

import numpy as np
import pytest
from driver import LEFT, PLAIN, pixels_of
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mlviz.cli import main
from mlviz.lessons.decode import read_lesson
from mlviz.lessons.ready import ready_lessons

(LESSON,) = (each.file for each in ready_lessons() if each.file.name.endswith("-surfaces.mlviz"))


def surface(app):
    app.algorithm("optimizers")
    app.press("C")
    app.wait(lambda: "surface" in app.window.stage.cards)
    app.rest()
    view = app.window.stage.cards["surface"].stack.views["surface"]
    app.wait(lambda: view.flight.state() == view.flight.State.Stopped)
    return view


def drag(view, way):
    middle = view.rect().center()
    QTest.mousePress(view, LEFT, PLAIN, middle)
    QTest.mouseMove(view, middle + way)
    QTest.mouseRelease(view, LEFT, PLAIN, middle + way)


def test_a_key_raises_the_map_and_lays_it_down_again(app):
    view, tilts = surface(app), []
    assert app.workspace.setup.layout.names == ("surface",)
    view.flight.valueChanged.connect(lambda: tilts.append(view.projection.camera.elevation))
    app.press("C")
    app.wait(lambda: app.workspace.setup.layout.names == ("canvas",))
    assert tilts == sorted(tilts)
    assert tilts[-1] == pytest.approx(90)


def test_the_camera_follows_the_mouse_and_is_saved(app, tmp_path):
    view = surface(app)
    start, before = view.camera, pixels_of(view)
    drag(view, QPoint(100, -25))
    at, notch = QPointF(view.rect().center()), QPoint(0, 120)
    unpressed, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(
        view, QWheelEvent(at, at, QPoint(), notch, unpressed, PLAIN, phase, False)
    )
    assert view.camera[:3] == (start.azimuth + 40, start.elevation - 10, 1.15)
    assert np.mean(pixels_of(view) != before) > 0.1
    app.save_to(tmp_path / "a.mlviz")
    assert read_lesson(tmp_path / "a.mlviz").slides[0].state.view.cameras["surface"] == view.camera
    QTest.mouseDClick(view, LEFT)
    assert view.camera == start


def test_a_slide_keeps_its_camera_and_its_tab_while_presenting(app):
    app.window.file.open(LESSON)
    app.finish_tasks()
    app.press("F5")
    app.rest()
    view = app.window.stage.cards["surface"].stack.views["surface"]
    assert view.camera == read_lesson(LESSON).slides[0].state.view.cameras["surface"]
    app.press(*["Ctrl+PgDown"] * 3)
    assert app.window.stage.cards["surface"].stack.views["surface"].camera == view.panel.camera
    app.press("Ctrl+PgUp", "Ctrl+3", "Ctrl+1", "Ctrl+PgDown", "Ctrl+PgDown")
    assert app.window.inspector.tab == "scores"


def test_a_surface_is_exported_as_vectors(qapp, tmp_path):
    assert not main(["export", str(LESSON), "--panel", "surface", "-o", str(tmp_path / "a.svg")])
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    tags = [element.tag.rpartition("}")[2] for element in root.iter()]
    assert "image" not in tags
    assert tags.count("path") + tags.count("polygon") + tags.count("polyline") > 2000
    assert {"loss", "Momentum"} <= {text.strip() for text in root.itertext()}
