"""Draws dots, from a few gliding centres to a crowd of points, and the words beside them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QTransform

from mlviz.arrays import Bools, Floats, Ints
from mlviz.scene.marks import Dots, Glyph, Labels, Mix, Role
from mlviz.scene.subsets import mixed_order
from mlviz.views.plot.crowd import Style, crowd_image
from mlviz.views.plot.glyphs import draw_glyph, sprite
from mlviz.views.plot.item import (
    ABOVE_POINTS,
    BELOW_POINTS,
    MarkItem,
    draw_badge,
    draw_label,
    mix,
    pixels,
)
from mlviz.views.plot.piles import Piles, draw_pie, pie_sizes, pie_sprite
from mlviz.views.scaling import blank_image, is_vector, ratio_of
from mlviz.views.theme import by_theme, colour, font, look

FEW = 16  # drawn as paths if they glide, so that they can stand between pixels
CROWD = 500  # stamped into one image by NumPy
MOST_BOLD_RINGS, MOST_RINGS = 40, 120
BLEND_STEPS = 10
LARGEST = 200  # pixels across
MOST_LABELS = 150
Styled = tuple[list[Style], Ints, Floats]

_styled = WeakKeyDictionary[Dots, Styled]()


class DotsItem(MarkItem[Dots]):
    _crowd: tuple[object, QImage] | None = None

    def level(self) -> int:
        return BELOW_POINTS if glyph_of(self.mark) in ("halo", "faint ring") else ABOVE_POINTS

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
        styles, kinds, ordered = styled(mark)
        xy, glyph = pixels(ordered, to_pixels), glyph_of(mark)
        if (mark.glide and self.glided and len(xy) <= FEW) or vector:
            for kind, (x, y) in zip(kinds.tolist(), xy.tolist(), strict=True):
                draw_glyph(painter, QPointF(x, y), glyph, *styles[kind])
        else:
            images = [sprite(glyph, role, size, ratio) for role, size in styles]
            halves = np.array([image.width() / (2 * ratio) for image in images])
            corners = (xy - halves[kinds, None]).round().astype(int)
            for kind, (x, y) in zip(kinds.tolist(), corners.tolist(), strict=True):
                painter.drawImage(x, y, images[kind])
        labelled = pixels(mark.xy, to_pixels).tolist() if mark.labels else ()
        for text, (x, y) in zip(mark.labels, labelled, strict=False):
            offset = 0.35 * float(np.max(mark.size)) + 7
            draw_badge(painter, QPointF(x + offset, y - offset), text)

    def _stamped(self, mark: Dots, to_pixels: QTransform, ratio: float) -> QImage:
        view, (styles, kinds, ordered) = to_pixels.mapRect(self.boundingRect()), styled(mark)
        size = int(view.right() * ratio) + 1, int(view.bottom() * ratio) + 1
        xy = pixels(ordered, to_pixels * QTransform.fromScale(ratio, ratio))
        return crowd_image(xy, glyph_of(mark), styles, kinds, size, ratio)


class PilesItem(DotsItem):
    def draw(self, painter: QPainter, mark: Dots, to_pixels: QTransform) -> None:
        assert isinstance(mark, Piles)
        if not mark.slices:
            super().draw(painter, mark.tops, to_pixels)
            return
        ratio, vector, places = (
            ratio_of(painter),
            is_vector(painter),
            pixels(mark.tops.xy, to_pixels),
        )
        xy, sizes = places.tolist(), pie_sizes(mark, places)
        for n in np.argsort(-sizes, kind="stable").tolist():
            (x, y), size = xy[n], float(sizes[n])
            if vector:
                draw_pie(painter, QPointF(x, y), mark.slices[n], size)
            else:
                image = pie_sprite(mark.slices[n], size, ratio)
                half = image.width() / (2 * ratio)
                painter.drawImage(round(x - half), round(y - half), image)


def glyph_of(mark: Dots) -> Glyph:
    """Many rings would bury what lies under them."""
    bold = isinstance(mark.role, str) and mark.role == "accent"
    many = mark.glyph == "ring" and len(mark.xy) > (MOST_BOLD_RINGS if bold else MOST_RINGS)
    return "faint ring" if many else mark.glyph


def styled(mark: Dots) -> Styled:
    """The styles, and each dot's style and place in the order of painting.

    Large dots go first, so that they hide none. Classes are mixed, so that none is always on top.
    """
    if found := _styled.get(mark):
        return found
    styles, kinds, order = list[Style](), np.zeros(len(mark.xy), int), mixed_order(len(mark.xy))
    shrink = 0.82 if glyph_of(mark) == "faint ring" else 1
    for role, size, rows in _alike(mark):
        kinds[rows] = len(styles)
        styles.append((role, size * shrink))
    if isinstance(mark.size, np.ndarray):
        order = order[np.argsort(-mark.size[order].round().astype(np.int16), kind="stable")]
    found = _styled[mark] = styles, kinds[order], mark.xy.take(order, axis=0)
    return found


def _alike(mark: Dots) -> Iterator[tuple[Role, float, Bools]]:
    """The dots in sets of one role and size."""
    if not isinstance(mark.size, np.ndarray):
        for role, rows in _by_role(mark):
            yield role, mark.size, rows
        return
    sizes, roles = np.clip(mark.size.round(), 2, LARGEST).astype(int), list(_by_role(mark))
    for size in np.flatnonzero(np.bincount(sizes))[::-1].tolist():
        for role, rows in roles:
            if (both := rows & (sizes == size)).any():
                yield role, size, both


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
        ratio, places = ratio_of(painter), pixels(mark.xy, to_pixels).tolist()[:MOST_LABELS]
        dots = [QRectF(x - 7, y - 7, 14, 14) for x, y in places] if len(places) <= FEW else []
        for n, (x, y) in enumerate(places):
            role = int(mark.role[n]) if isinstance(mark.role, np.ndarray) else mark.role
            image = _word(mark.texts[n], role, mark.size, ratio)
            w, h = image.width() / ratio, image.height() / ratio
            gap = mark.gap
            sides = [(gap, -h / 2), (-gap - w, -h / 2), (-w / 2, 2 - gap - h), (-w / 2, gap - 2)]
            boxes = (
                QRectF(x + dx + 1, y + dy + 2, w - 2, h - 4)
                for dx, dy in ([(-w / 2, -h / 2)] if mark.centred else sides)
            )
            free = (b for b in boxes if view.contains(b) and not any(map(b.intersects, taken)))
            if (box := _clear_of(dots[:n] + dots[n + 1 :], free)) is not None:
                taken.append(box)
                draw_word(painter, box.topLeft() - QPointF(1, 2), mark.texts[n], role, mark.size)


def _clear_of(dots: list[QRectF], boxes: Iterator[QRectF]) -> QRectF | None:
    """The first that covers none of them, or else the first of all."""
    covering = []
    for box in boxes:
        if not any(map(box.intersects, dots)):
            return box
        covering.append(box)
    return covering[0] if covering else None


def draw_word(painter: QPainter, corner: QPointF, text: str, role: Role, size: int) -> None:
    if is_vector(painter):
        draw_label(painter, corner + QPointF(2, size + 1.5), text, colour(role), size)
    else:
        painter.drawImage(corner.toPoint(), _word(text, role, size, ratio_of(painter)))


@by_theme
@lru_cache(maxsize=1024)
def _word(text: str, role: Role, size: int, ratio: float) -> QImage:
    width = QFontMetricsF(font(size, bold=True)).horizontalAdvance(text) + 5
    image = blank_image(QSize(int(width * ratio), int((size + 7) * ratio)), ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_label(painter, QPointF(2, size + 1.5), text, colour(role), size)
    return image
