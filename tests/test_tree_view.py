"""A big tree pans and zooms, and every box that it draws is named."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from support import example_spec, finished

from mlviz.data.shapes import Shape
from mlviz.training.run import END
from mlviz.views import theme
from mlviz.views.links import Links
from mlviz.views.panels.diagram import DiagramView
from mlviz.views.plot.text import text_width

LEFT, KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier


@pytest.fixture(scope="module")
def tree():
    spec = example_spec("decision-tree", Shape("overlapping", 400, 1.0), max_depth=7)
    diagram = spec.algorithm.draw(finished(spec).moment(END)).panels()[0]
    assert len(diagram.nodes) > 50
    return diagram


@pytest.fixture
def shown(qtbot, qapp, tree):
    theme.apply(qapp, theme.Look())

    def show(large, width, height=350):
        view = DiagramView(Links(None), large)
        qtbot.addWidget(view)
        view.resize(width, height)
        view.show_panel(tree, 0)
        view.show()
        return view

    return show


def turn_wheel(view, at, notches, keys=KEYS.NoModifier):
    turn, none = QPoint(0, 120 * notches), Qt.MouseButton.NoButton
    event = QWheelEvent(at, at, QPoint(), turn, none, keys, Qt.ScrollPhase.NoScrollPhase, False)
    view.wheelEvent(event)
    return event.isAccepted()


@pytest.mark.parametrize("room", [(False, 300), (True, 700, 330), (True, 1800, 900)])
@pytest.mark.parametrize("notches", [0, 2, 30])
def test_a_box_holds_its_whole_name_and_the_rest_are_counted(shown, tree, room, notches):
    view = shown(*room)
    turn_wheel(view, QPointF(150, 150), notches, KEYS.ControlModifier)
    layout = view.tree_layout()
    for node, box, lines in zip(tree.nodes, layout.boxes, layout.texts, strict=True):
        assert " ".join(text for text, is_name in lines if is_name) in ("", node.lines[0][0])
        assert all(text_width(text, layout.text_size, True) < box.width() for text, _ in lines)
        assert -1 < box.left() < box.right() < view.width() * view.zoom + 1
    assert not any(a.intersects(b) for a, b in combinations(layout.boxes, 2))
    unnamed = sum(not lines for lines in layout.texts)
    assert view.note(False).startswith(f"{unnamed} nodes too small") == bool(unnamed)
    assert not (unnamed and (notches == 30 or room[1] == 1800))
    assert notches or layout.height <= view.height()


def test_a_full_stage_has_text_for_the_back_row(shown):
    assert shown(True, 1800, 900).tree_layout().text_size >= 20


def test_in_the_side_the_wheel_scrolls_the_page_unless_ctrl_is_held(shown):
    view = shown(False, 360)
    assert (turn_wheel(view, QPointF(99, 99), 1), view.zoom) == (False, 1)
    assert (turn_wheel(view, QPointF(99, 99), 1, KEYS.ControlModifier), view.zoom) == (True, 1.25)


def test_the_wheel_zooms_about_the_cursor_a_drag_pans_and_a_double_click_fits(shown):
    view = shown(True, 700, 330)
    fitted, middle = view.boxes(), QPointF(350, 150)
    node = min(range(len(fitted)), key=lambda n: (fitted[n].center() - middle).manhattanLength())
    at = fitted[node].center()
    turn_wheel(view, at, 5)
    assert view.zoom > 3
    assert (view.boxes()[node].center() - at).manhattanLength() < 1
    QTest.mousePress(view, LEFT, pos=QPoint(300, 200))
    QTest.mouseMove(view, QPoint(330, 180))
    QTest.mouseRelease(view, LEFT, pos=QPoint(330, 180))
    assert (view.boxes()[node].center() - at).toPoint() == QPoint(30, -20)
    assert "drag" in view.note(True)
    assert "drag" not in view.note(False)
    QTest.mouseDClick(view, LEFT)
    assert view.boxes() == fitted
