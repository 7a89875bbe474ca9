"""Draws dots, from a few gliding centres to a crowd of points, and the words beside them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QTransform

from mlviz.arrays import Bools, Floats, Ints
from mlviz.scene.marks import Dots, Labels, Mix, Role
from mlviz.views.plot.glyphs import draw_glyph, sprite, stamp
from mlviz.views.plot.item import (
    ABOVE_POINTS,
    BELOW_POINTS,
    MarkItem,
    draw_badge,
    draw_label,
    mix,
    pixels,
)
from mlviz.views.scaling import is_vector, ratio_of
from mlviz.views.theme import PAPER, by_theme, colour, font, look

FEW = 16  # drawn as paths if they glide, so that they can stand between pixels
CROWD = 500  # stamped into one image by NumPy
DENSE = 80  # pixels for each dot
BLEND_STEPS = 10
LARGEST = 200  # pixels across
MOST_LABELS = 150


class DotsItem(MarkItem[Dots]):
    _crowd: tuple[object, QImage] | None = None

    def level(self) -> int:
        return BELOW_POINTS if self.mark.glyph == "halo" else ABOVE_POINTS

    def between(self, origin: Dots, share: float) -> Dots | None:
        if not self.mark.glide or origin.xy.shape != self.mark.xy.shape:
            return None
        size = self.mark.size
        if isinstance(size, np.ndarray):
            size = mix(np.asarray(origin.size), size, share)
        return replace(self.mark, xy=mix(origin.xy, self.mark.xy, share), size=size)

    def draw(self, painter: QPainter, mark: Dots, to_pixels: QTransform) -> None:
        if not len(mark.xy):
            return
        ratio, vector = ratio_of(painter), is_vector(painter)
        if len(mark.xy) > CROWD and not vector:
            if self._crowd is None or self._crowd[0] != (mark, to_pixels, ratio, look()):
                self._crowd = (
                    (mark, to_pixels, ratio, look()),
                    self._stamped(mark, to_pixels, ratio),
                )
            painter.drawImage(0, 0, self._crowd[1])
            return
        xy = pixels(mark.xy, to_pixels)
        for role, size, places in _alike(mark, xy):
            if (mark.glide and self.glided and len(xy) <= FEW) or vector:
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
        view = to_pixels.mapRect(self.boundingRect())
        width, height = int(view.right() * ratio) + 1, int(view.bottom() * ratio) + 1
        edge = int(ratio * (np.max(mark.size) + 8))
        stride = width + 2 * edge
        canvas = np.zeros((height + 2 * edge, stride), np.uint32)
        flat, layers = canvas.ravel(), []
        columns, rows = (pixels(mark.xy, to_pixels) * ratio).T.astype(np.int32)
        inside = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
        middles = np.where(inside, (rows + edge) * stride + columns + edge, -1)
        for role, size, found in _alike(mark, middles):
            places = found[found >= 0]
            down, across, colours = stamp(mark.glyph, role, size, ratio)
            offsets = down * stride + across
            if len(places) > len(flat) / DENSE:
                layers += _dilated(places, offsets, colours, len(flat))
            else:
                layers += [
                    (c, places, o) for c, o in zip(colours.tolist(), offsets.tolist(), strict=True)
                ]
        # Pixels that look like paper go first, so that rims never cover the dots.
        for shade, places, offset in sorted(layers, key=lambda layer: _ink(layer[0])):
            if places.dtype == bool:
                np.copyto(flat, shade, where=places)
            else:
                flat[places + offset] = shade
        whole = QImage(canvas.data, stride, len(canvas), QImage.Format.Format_ARGB32_Premultiplied)
        image = whole.copy(edge, edge, width, height)
        image.setDevicePixelRatio(ratio)
        return image


@by_theme
@lru_cache(maxsize=4096)
def _ink(pixel: int) -> float:
    """How far a premultiplied pixel is from showing just the paper."""
    alpha, *rgb = pixel.to_bytes(4, "big")
    return sum(
        abs(a - b * alpha / 255)
        for a, b in zip(rgb, (PAPER.red(), PAPER.green(), PAPER.blue()), strict=True)
    )


def _dilated(places: Ints, offsets: Ints, colours: Ints, area: int) -> list[tuple[int, Bools, int]]:
    """A faint and a solid mask. For a dense crowd, shifting one image beats placing each dot."""
    middles, masks = np.zeros(area, dtype=bool), []
    middles[places] = True
    inks = np.array(list(map(_ink, colours.tolist())))
    solid = inks > 0.75 * inks.max()
    for part in filter(np.any, (~solid, solid)):
        mask = np.zeros(area, dtype=bool)
        for offset in offsets[part].tolist():
            mask[max(offset, 0) : area + min(offset, 0)] |= middles[
                max(-offset, 0) : area - max(offset, 0)
            ]
        typical = inks[part].argsort()[-1 if part is solid else part.sum() // 2]
        masks.append((int(colours[part][typical]), mask, 0))
    return masks


def _alike(mark: Dots, xy: Floats) -> Iterator[tuple[Role, float, Floats]]:
    """The dots in sets of one role and size, the largest first so that they hide none."""
    if not isinstance(mark.size, np.ndarray):
        for role, rows in _by_role(mark):
            yield role, mark.size, xy.compress(rows, axis=0)
        return
    sizes, roles = np.clip(mark.size.round(), 2, LARGEST).astype(int), list(_by_role(mark))
    for size in np.flatnonzero(np.bincount(sizes))[::-1].tolist():
        for role, rows in roles:
            if len(places := xy[rows & (sizes == size)]):
                yield role, size, places


def _by_role(mark: Dots) -> Iterator[tuple[Role, Bools]]:
    if mark.shares is not None and mark.shares.shape[1] > 1:
        second, first = np.argsort(mark.shares, axis=1)[:, -2:].T
        rows = np.arange(len(first))
        lesser, greater = mark.shares[rows, second], mark.shares[rows, first]
        steps = np.rint(BLEND_STEPS * lesser / np.maximum(lesser + greater, 1e-300)).astype(int)
        shape = mark.shares.shape[1], mark.shares.shape[1], BLEND_STEPS
        kinds = np.ravel_multi_index((first, np.where(steps, second, first), steps), shape)
        for kind in np.unique(kinds):
            a, b, step = map(int, np.unravel_index(kind, shape))
            yield Mix(a, b, step / BLEND_STEPS), kinds == kind
    elif isinstance(mark.role, np.ndarray):
        for role in np.flatnonzero(np.bincount(mark.role + 1)) - 1:
            yield int(role), mark.role == role
    else:
        yield mark.role, np.ones(len(mark.xy), dtype=bool)


class LabelsItem(MarkItem[Labels]):
    def level(self) -> int:
        return ABOVE_POINTS

    def between(self, origin: Labels, share: float) -> Labels | None:
        if not self.mark.glide or origin.texts != self.mark.texts:
            return None
        return replace(self.mark, xy=mix(origin.xy, self.mark.xy, share))

    def draw(self, painter: QPainter, mark: Labels, to_pixels: QTransform) -> None:
        view, taken = to_pixels.mapRect(self.boundingRect()), list[QRectF]()
        ratio = ratio_of(painter)
        for n, (x, y) in enumerate(pixels(mark.xy, to_pixels).tolist()[:MOST_LABELS]):
            role = int(mark.role[n]) if isinstance(mark.role, np.ndarray) else mark.role
            image = _word(mark.texts[n], role, mark.size, ratio)
            w, h = image.width() / ratio, image.height() / ratio
            corners = [(5, -h / 2), (-5 - w, -h / 2), (-w / 2, -h - 3), (-w / 2, 3)]
            for dx, dy in [(-w / 2, -h / 2)] if mark.centred else corners:
                box = QRectF(x + dx, y + dy, w, h).adjusted(1, 2, -1, -2)
                if view.contains(box) and not any(map(box.intersects, taken)):
                    taken.append(box)
                    if is_vector(painter):
                        corner = QPointF(x + dx + 2, y + dy + mark.size + 1.5)
                        draw_label(painter, corner, mark.texts[n], colour(role), mark.size)
                    else:
                        painter.drawImage(round(x + dx), round(y + dy), image)
                    break


@by_theme
@lru_cache(maxsize=1024)
def _word(text: str, role: Role, size: int, ratio: float) -> QImage:
    width = QFontMetricsF(font(size, bold=True)).horizontalAdvance(text) + 5
    image = QImage(
        int(width * ratio), int((size + 7) * ratio), QImage.Format.Format_ARGB32_Premultiplied
    )
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_label(painter, QPointF(2, size + 1.5), text, colour(role), size)
    return image
