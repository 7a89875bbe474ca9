"""Saves the README's picture: the real window, part of the way through its opening example."""

import sys

from PySide6.QtTest import QTest

from mlviz.algorithms.registry import FIRST_SHOWN
from mlviz.views.application import running

with running(FIRST_SHOWN) as window:
    window.show()
    window.player.seek(30)
    while not (window.player.settled and window.inspector.formula.complete):
        QTest.qWait(500)
    window.grab().save(sys.argv[1])
