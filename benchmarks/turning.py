"""The frame rate of a 3D panel that fills the stage and is dragged round."""

import math
from itertools import count

import numpy as np
from measure import PaintClock, run_for
from on_screen import bare_rate, frame_rate, rest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from mlviz.algorithms.registry import find
from mlviz.data.points import Points
from mlviz.training.run import END
from mlviz.views.application import running
from mlviz.views.panels.space.view import SpaceView


def dragged(window, name: str) -> SpaceView:
    """The mouse goes round an ellipse, a move every 16 ms, until the window closes."""
    window.show()
    window.staging.fill(name)
    rest(window)
    view, moves = window.stage.cards[name].stack.views[name], count()
    middle = view.geometry().center()

    def move() -> None:
        angle = next(moves) / 30
        way = QPoint(round(200 * math.sin(angle)), round(40 * math.cos(angle)))
        QTest.mouseMove(window.windowHandle(), view.mapTo(window, middle + way))

    QTest.mousePress(
        window.windowHandle(), Qt.MouseButton.LeftButton, pos=view.mapTo(window, middle)
    )
    timer = QTimer(view, interval=16, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(move)
    timer.start()
    return view


def race() -> float:
    """Counting only paints that show a new step, or those from a new side if they are fewer."""
    with running(find("optimizers")) as window:
        view = dragged(window, "surface")
        sides = PaintClock(view, lambda: view.camera)
        steps = frame_rate(window, view)
        del sides.times[: np.searchsorted(sides.times, sides.times[-1] - 2)]
        return min(steps, sides.rate())


def cloud(points: int = 5000) -> float:
    """At PCA's last step, where the plane of two components dims half of them."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(points, 3)) @ rng.normal(size=(3, 3))
    with running(find("pca"), Points.of(X, rng.integers(0, 3, points))) as window:
        window.workspace.set_values({"n_components": 2})
        window.player.seek(END)
        view = dragged(window, "cloud")
        run_for(0.7)
        sides = PaintClock(view, lambda: view.camera)
        run_for(2)
        return sides.rate()


def turning() -> None:
    print(f"Frames a second while turning, of a bare window's {bare_rate():.1f} (aim: 0.9)")
    for name, measure in (("a surface, in a race", race), ("5,000 points", cloud)):
        rate = measure()
        print(f"  {name:22} {rate:5.1f}  {rate / bare_rate():.2f}")
