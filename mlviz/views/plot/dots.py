"""Draws dots, from a few gliding centres to a crowd of points."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter, QTransform

from mlviz.arrays import Floats
from mlviz.scene.marks import Dots, Role
from mlviz.views.plot.glyphs import draw_glyph, sprite, stamp
from mlviz.views.plot.item import ABOVE_POINTS, BELOW_POINTS, MarkItem, draw_badge, mix, pixels

FEW = 16  # drawn as paths if they glide, so that they can stand between pixels
CROWD = 500  # stamped into one image by NumPy


class DotsItem(MarkItem[Dots]):
    _crowd: tuple[Dots, QTransform, QImage] | None = None

    def level(self) -> int:
        return BELOW_POINTS if self.mark.glyph == "halo" else ABOVE_POINTS

    def between(self, origin: Dots, share: float) -> Dots | None:
        if not self.mark.glide or origin.xy.shape != self.mark.xy.shape:
            return None
        return replace(self.mark, xy=mix(origin.xy, self.mark.xy, share))

    def draw(self, painter: QPainter, mark: Dots, to_pixels: QTransform) -> None:
        ratio = painter.device().devicePixelRatioF()
        if len(mark.xy) > CROWD:
            if self._crowd is None or self._crowd[:2] != (mark, to_pixels):
                self._crowd = mark, to_pixels, self._stamped(mark, to_pixels, ratio)
            painter.drawImage(0, 0, self._crowd[2])
            return
        xy = pixels(mark.xy, to_pixels)
        for role, size, places in _alike(mark, xy):
            if mark.glide and len(xy) <= FEW:
                for x, y in places.tolist():
                    draw_glyph(painter, QPointF(x, y), mark.glyph, role, size)
                continue
            image = sprite(mark.glyph, role, size, ratio)
            for x, y in (places - image.width() / (2 * ratio)).round().astype(int).tolist():
                painter.drawImage(x, y, image)
        for text, (x, y) in zip(mark.labels, xy.tolist(), strict=False):
            offset = 0.35 * float(np.max(mark.size)) + 7
            draw_badge(painter, QPointF(x + offset, y - offset), text)

    def _stamped(self, mark: Dots, to_pixels: QTransform, ratio: float) -> QImage:
        view = self.getViewWidget().viewport()
        width, height = int(view.width() * ratio), int(view.height() * ratio)
        edge = int(ratio * (np.max(mark.size) + 8))
        stride = width + 2 * edge
        canvas = np.zeros((height + 2 * edge, stride), np.uint32)
        layers = []
        for role, size, places in _alike(mark, pixels(mark.xy, to_pixels) * ratio):
            x, y = places.astype(int).T
            inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
            middles = (y[inside] + edge) * stride + x[inside] + edge
            rows, columns, colours = stamp(mark.glyph, role, size, ratio)
            offsets = (rows * stride + columns).tolist()
            layers += [(c, middles, o) for c, o in zip(colours.tolist(), offsets, strict=True)]
        # Faint pixels first (alpha is the top byte), so that they never cover solid ones.
        flat = canvas.ravel()
        for shade, middles, offset in sorted(layers, key=lambda layer: layer[0] >> 24):
            flat[middles + offset] = shade
        whole = QImage(canvas.data, stride, len(canvas), QImage.Format.Format_ARGB32_Premultiplied)
        image = whole.copy(edge, edge, width, height)
        image.setDevicePixelRatio(ratio)
        return image


def _alike(mark: Dots, xy: Floats) -> Iterator[tuple[Role, float, Floats]]:
    """The dots in sets of one role and size."""
    if isinstance(mark.role, np.ndarray):
        for role in np.flatnonzero(np.bincount(mark.role + 1)) - 1:
            yield int(role), float(np.max(mark.size)), xy[mark.role == role]
    elif isinstance(mark.size, np.ndarray):
        sizes = 2 * (mark.size / 2).round()
        for size in np.unique(sizes):
            yield mark.role, float(size), xy[sizes == size]
    else:
        yield mark.role, mark.size, xy
