"""Rows of small pictures to choose data from."""

from collections.abc import Callable, Mapping

import numpy as np
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap, QShowEvent
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from mlviz.arrays import Bounds
from mlviz.data.objective import Objective
from mlviz.data.points import Points
from mlviz.data.shapes import Shape
from mlviz.views.plot.glyphs import sprite
from mlviz.views.plot.ramps import height_ramp
from mlviz.views.scaling import sized

SIDE = 72  # pixels, shown at half the size
MOST_DOTS = 90


def shape_picture(name: str) -> QPixmap:
    return points_picture(Shape(name, 60, 0.12).points())


def points_picture(points: Points) -> QPixmap:
    shown = np.random.default_rng(0).permutation(len(points))[:MOST_DOTS]
    bounds = Bounds.around(points.xy[shown] if len(points) else np.zeros((1, 2)), 0.08)
    lopsided = bounds.size.max() > 2.5 * bounds.size.min()
    span = bounds.size if lopsided else bounds.size.max()
    xy = SIDE / 2 + (points.xy[shown] - bounds.centre) * (SIDE, -SIDE) / span
    picture = QPixmap(SIDE, SIDE)
    picture.fill("transparent")
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for (x, y), group in zip(xy.tolist(), points.y[shown].tolist(), strict=True):
            painter.drawImage(round(x) - 7, round(y) - 7, sprite("dot", group, 5.5, 1))
    return picture


def surface_picture(surface: Objective) -> QPixmap:
    heights = surface.heights(*surface.bounds.axes(2 * SIDE, SIDE))[::-1]
    bands = np.digitize(heights, np.quantile(heights, np.linspace(0.15, 0.9, 6) ** 2))
    pixels = height_ramp(7).astype(np.uint8)[bands]
    return QPixmap.fromImage(
        QImage(pixels.data, 2 * SIDE, SIDE, QImage.Format.Format_RGB888).copy()
    )


class Thumbnails(QWidget):
    def __init__(
        self,
        choices: Mapping[str, str],
        picture: Callable[[str], QPixmap],
        columns: int,
        chosen: Callable[[str], None],
    ) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self._picture = picture
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        for n, (name, title) in enumerate(choices.items()):
            thumbnail = self.buttons[name] = QToolButton()
            thumbnail.setObjectName("thumbnail")
            thumbnail.setCheckable(True)
            width = 212 // columns - 2
            sized(thumbnail, width, 41, (width - 5, SIDE // 2))
            thumbnail.setToolTip(title)
            thumbnail.setAccessibleName(title)
            thumbnail.clicked.connect(lambda _=False, name=name: chosen(name))
            grid.addWidget(thumbnail, *divmod(n, columns))

    def showEvent(self, _: QShowEvent) -> None:
        for name, thumbnail in self.buttons.items():
            if thumbnail.icon().isNull():
                thumbnail.setIcon(QIcon(self._picture(name)))

    def show_chosen(self, chosen: str | None) -> None:
        for name, thumbnail in self.buttons.items():
            thumbnail.setChecked(name == chosen)
