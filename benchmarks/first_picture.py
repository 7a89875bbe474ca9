"""Opens a window, "mlviz" or "bare", and exits as soon as its first picture has been painted."""

import gc
import os
import sys
from importlib import import_module

if sys.argv[1] == "mlviz":
    gc.disable()  # as the command does, before the imports that are made early here
# What each side imports before Qt when it is started by itself. Qt slows every later import.
for name in {"bare": ["numpy"], "mlviz": ["mlviz.cli", "mlviz.api"]}[sys.argv[1]]:
    import_module(name)

from PySide6.QtCore import QEvent, QObject, QTimer  # noqa: E402
from PySide6.QtWidgets import QApplication  # noqa: E402


class Watch(QObject):
    def __init__(self, widget, ready):
        super().__init__(widget)
        self._ready = ready
        widget.installEventFilter(self)

    def eventFilter(self, _, event):
        if event.type() == QEvent.Type.Paint and self._ready():
            QTimer.singleShot(0, lambda: os._exit(0))
        return False


if sys.argv[1] == "bare":
    import numpy as np
    import pyqtgraph as pg

    pg.mkQApp()
    window = pg.PlotWidget()
    window.addItem(pg.ImageItem(np.zeros((128, 128))))
    window.resize(1366, 768)
    Watch(window.viewport(), lambda: True)
    window.show()
    QApplication.exec()
else:
    from mlviz import cli

    def watch():
        (window,) = (each for each in QApplication.topLevelWidgets() if each.isVisible())
        Watch(window.canvas.viewport(), lambda: window.canvas.picture)

    app = QApplication([])
    QTimer.singleShot(0, watch)
    cli.main([])
