"""Small pictures in rows."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from mlviz.scene.panels import Gallery, Tile
from mlviz.views.panels.painted import MIDDLE, USUAL_WIDTH, PaintedPanel, draw_text
from mlviz.views.plot.bitmap import draw_bitmap
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.paths import draw_zigzag
from mlviz.views.theme import INK, LINE, colour, font

GAP = 5


class GalleryView(PaintedPanel[Gallery]):
    stretches = True

    def _shape(self) -> tuple[int, float, float]:
        """The number of rows, a picture's height over its width, and the captions' height."""
        tiles = self.panel.tiles
        shape = next((tile.image.values.shape for tile in tiles if tile.image), (3, 4))
        caption = self.text_size + 3 if any(tile.caption for tile in tiles) else 0
        return math.ceil(len(tiles) / self.panel.columns), shape[0] / shape[1], caption

    def needed_height(self) -> int:
        rows, aspect, caption = self._shape()
        return math.ceil(
            rows * ((self.width() / self.panel.columns - GAP) * aspect + caption + GAP)
        )

    def usual_size(self) -> tuple[float, float]:
        return max(USUAL_WIDTH, 70 * self.panel.columns), max(240, 80 * self._shape()[0])

    def boxes(self) -> list[QRectF]:
        (rows, aspect, caption), columns = self._shape(), self.panel.columns
        by_height = (self.height() / max(rows, 1) - caption - GAP) / aspect
        width = max(min(self.width() / columns - GAP, by_height), 1)
        left = (self.width() - columns * (width + GAP) + GAP) / 2
        return [
            QRectF(
                left + n % columns * (width + GAP),
                2 + n // columns * (width * aspect + caption + GAP),
                width,
                width * aspect,
            )
            for n in range(len(self.panel.tiles))
        ]

    def _tile_at(self, pointer: QPointF | None) -> Tile | None:
        under = zip(self.panel.tiles, self.boxes(), strict=True)
        return next(
            (t for t, box in under if pointer and box.adjusted(-3, -3, 3, 3).contains(pointer)),
            None,
        )

    def hover(self, pointer: QPointF | None) -> None:
        tile = self._tile_at(pointer)
        self.links.hover(tile.id if tile else None)
        self.links.hover_key(tile.key if tile else "")

    def draw(self, painter: QPainter) -> None:
        painter.setFont(font(self.text_size - 1))
        hovered, lit = self._tile_at(self.pointer), self.links.lit.tolist()
        for tile, box in zip(self.panel.tiles, self.boxes(), strict=True):
            if tile.image:
                draw_bitmap(painter, box, tile.image)
            if tile.line is not None:
                shares = np.clip(tile.line, 0, 1) * (box.width(), -box.height())
                draw_zigzag(painter, shares + np.array([box.left(), box.bottom()]), pen(INK, 1.3))
            if tile.id in lit or (tile is hovered and tile.key):
                painter.setPen(pen(INK, 3))
            else:
                painter.setPen(pen(LINE) if tile.role is None else pen(colour(tile.role), 2.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box)
            below = QRectF(box.left() - 2, box.bottom() + 1, box.width() + 4, self.text_size + 3)
            draw_text(painter, below, MIDDLE, tile.caption)
