import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.paths import draw_polylines

GAP = [[np.nan, np.nan]]
ANGLES = np.linspace(0, 2 * np.pi, 900)
RING = 100 + 60 * np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
PATHS = {
    "two rings": np.vstack([RING, GAP, 100 + (RING - 100) / 2, GAP]),
    "two sticks": np.vstack([[[10, 20], [190, 20]], GAP, [[10, 180], [190, 170]]]),
    "far out of view": np.array([[-1e5, 50], [1e5, 150]]),
}


def inked(xy, dashed, exact):
    image = QImage(200, 200, QImage.Format.Format_Grayscale8)
    image.fill(QColor("black"))
    with QPainter(image) as painter:
        draw_polylines(painter, xy, pen(QColor("white"), 3, dashed), exact)
    return np.frombuffer(image.constBits(), np.uint8).reshape(200, 200) > 0


def widened(mask):
    return np.any([np.roll(mask, (a, b), (0, 1)) for a in (-1, 0, 1) for b in (-1, 0, 1)], axis=0)


@pytest.mark.parametrize("dashed", [False, True])
@pytest.mark.parametrize("name", PATHS)
def test_a_quick_stroke_follows_the_exact_one_and_bridges_no_gap(qapp, name, dashed):
    quick = inked(PATHS[name], dashed, exact=False)
    assert not (quick & ~widened(inked(PATHS[name], dashed=False, exact=True))).any()
    assert quick.sum() == pytest.approx(inked(PATHS[name], dashed, exact=True).sum(), rel=0.15)
