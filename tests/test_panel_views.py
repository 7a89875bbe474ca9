import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from mlviz.scene.panels import Passage, Passages, Word
from mlviz.views.links import Links
from mlviz.views.panels.stack import PanelStack
from mlviz.views.plot.bitmap import draw_cells
from mlviz.views.timeline_view import levels


def test_documents_get_their_room_in_a_view_that_last_held_a_message(qtbot):
    stack = PanelStack(Links(None), large=True)
    qtbot.addWidget(stack)
    stack.resize(300, 400)
    stack.show()
    stack.show_panels((Passages("message", "A message", (Passage((Word("hi"),)),)),), 0)
    view = stack.views["message"]
    qtbot.waitUntil(lambda: view.height() < 50)
    stack.show_panels((Passages("documents", "Documents", (Passage((Word("hi"),), id=0),)),), 0)
    assert stack.views["documents"] is view
    qtbot.waitUntil(lambda: view.height() > 350)


def test_cells_are_rectangles_in_a_vector_picture(qapp):
    file, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(file)
    with QPainter(svg) as painter:
        draw_cells(painter, QRectF(0, 0, 90, 60), np.full((2, 3, 3), (255, 0, 0)))
    written = bytes(file.data())
    assert (written.count(b"<rect"), written.count(b"<image")) == (6, 0)
    assert b"#ff0000" in written


def test_the_timelines_log_scale_gives_equal_ratios_equal_drops():
    assert levels(np.array([16, 8, 4, 2]), 2, 16, True) == pytest.approx([1, 2 / 3, 1 / 3, 0])
    assert levels(np.array([9, 0, -1]), -1, 9, True) == pytest.approx([1, 0.8, 0])
