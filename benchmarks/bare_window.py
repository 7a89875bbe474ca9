"""The yardstick for frame rates: a pyqtgraph window that only swaps an image at 60 Hz.

Prints its frames a second.
"""

from itertools import cycle

import numpy as np
import pyqtgraph as pg
from measure import PaintClock, run_for
from PySide6.QtCore import Qt, QTimer


def main() -> None:
    pg.mkQApp()
    window, image = pg.PlotWidget(), pg.ImageItem()
    window.addItem(image)
    window.setRange(xRange=(0, 128), yRange=(0, 128))
    window.resize(1366, 768)
    window.show()
    images = cycle(np.random.default_rng(0).integers(0, 255, (8, 128, 128, 3), dtype=np.uint8))
    timer = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: image.setImage(next(images), autoLevels=False))
    timer.start()
    run_for(0.5)
    clock = PaintClock(window.viewport())
    run_for(3)
    print(clock.rate())


if __name__ == "__main__":
    main()
