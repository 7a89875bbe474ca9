"""The panel of three dimensions: it glides from step to step, and turns under the mouse."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import (
    QEasingCurve,
    QMarginsF,
    QObject,
    QPointF,
    QRectF,
    Qt,
    QTimer,
    QVariantAnimation,
)
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent

from mlviz.scene.panels import Tip
from mlviz.scene.space import LEAST_ZOOM, MOST_ZOOM, USUAL_CAMERA, Camera, Space
from mlviz.views.links import Links
from mlviz.views.panels.painted import LEFT, PaintedPanel, draw_text
from mlviz.views.panels.space.axes import Axes
from mlviz.views.panels.space.box import Box
from mlviz.views.panels.space.legend import entries_of
from mlviz.views.panels.space.marks import Arrangement
from mlviz.views.panels.space.projection import Projection, flatness_of, on_the_way, turned
from mlviz.views.panels.space.surface import EXPORTED, MOVING, RESTING, SurfacePicture
from mlviz.views.plot.glyphs import draw_glyph
from mlviz.views.plot.legend import Entry, Legend
from mlviz.views.plot.view import HOVER_REACH
from mlviz.views.scaling import ratio_of
from mlviz.views.theme import MUTED, PAPER, font, look

USUAL_SIZE = 620, 420  # past which its text and marks grow
WIDE = 1.7  # width over height
DEGREES_A_PIXEL = 0.4
NOTCH_ZOOM = 1.15
FLIGHT_MS = 900  # between the flat map and the surface
REST_MS = 140  # with no movement for this long, the surface is painted finely
NEXT_STEP_MS = 14  # after a step is painted, a turn waits this long to share the next one's paint
LEAST_DRAG = 3  # pixels
MOST_LIT = 300


def _animation(
    parent: QObject, easing: QEasingCurve.Type, show: Callable[[], None]
) -> QVariantAnimation:
    made = QVariantAnimation(parent)
    made.setStartValue(0.0)
    made.setEndValue(1.0)
    made.setEasingCurve(easing)
    made.valueChanged.connect(show)
    return made


def _is_running(animation: QVariantAnimation) -> bool:
    return animation.state() == animation.State.Running


class SpaceView(PaintedPanel[Space]):
    stretches = True

    def __init__(self, links: Links, large: bool) -> None:
        super().__init__(links, large)
        self.text_size = 13 if large else 11
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # what is behind is not painted
        self.arrangement: Arrangement | None = None  # as it was last painted
        self._legend: tuple[Entry, ...] = ()
        self._origin: Box | None = None  # of a glide
        self._dragged: Camera | None = None  # the slide is told once the drag ends
        self._grip: tuple[QPointF, Camera] | None = None
        self._is_new = False  # the step has not been painted yet
        self._departure = USUAL_CAMERA  # of a flight
        self._surface: tuple[object, tuple[int, int], SurfacePicture] | None = None
        self._glide = _animation(self, QEasingCurve.Type.OutQuad, self._repaint)
        self.flight = _animation(self, QEasingCurve.Type.InOutSine, self._repaint)
        self.flight.setDuration(FLIGHT_MS)
        self._rest = QTimer(self, interval=REST_MS, singleShot=True)
        self._rest.timeout.connect(self._repaint)
        self._next_step = QTimer(self, interval=NEXT_STEP_MS, singleShot=True)
        self._next_step.timeout.connect(self._paint_turn)
        links.cameras_changed.connect(self._repaint)

    def _repaint(self) -> None:
        self.update()

    def _paint_turn(self) -> None:
        if self._dragged and not self._next_step.isActive():
            self.update()

    def needed_height(self) -> int:
        return self.panel.height

    def usual_size(self) -> tuple[float, float]:
        return USUAL_SIZE

    def show_panel(self, panel: Space, glide_ms: int | None) -> None:
        if glide_ms is not None:
            self._origin = self.box if glide_ms and hasattr(self, "panel") else None
            self._glide.stop()
        self._box, self._legend = Box.of(panel), entries_of(panel)
        super().show_panel(panel, glide_ms)
        self._is_new = True
        if glide_ms:
            self._glide.setDuration(glide_ms)
            self._glide.start()

    @property
    def box(self) -> Box:
        if self._origin is None or not _is_running(self._glide):
            return self._box
        return self._box.reached_from(self._origin, self._glide.currentValue())

    @property
    def camera(self) -> Camera:
        """Where it is, or is flying to."""
        return self._dragged or self.links.cameras.get(self.panel.key, self.panel.camera)

    @property
    def _seen_from(self) -> Camera:
        if _is_running(self.flight):
            return on_the_way(self._departure, self.camera, self.flight.currentValue())
        return self.camera

    @property
    def projection(self) -> Projection:
        camera, line = self._seen_from, self.text_size + 4
        solid = 1 - flatness_of(camera)
        margins = QMarginsF(3.6 * line, 4, 4 + solid * line, (2.3 - 0.9 * solid) * line)
        area = self._room(True).marginsRemoved(margins)
        return Projection.fitted(camera, self._box.sides, self.panel.equal_axes, area)

    def _room(self, hints: bool) -> QRectF:
        """Beside the legend, or under it."""
        legend = self._legend_of(hints)
        if legend.stacked:
            return QRectF(0, 0, self.width() - legend.size.width(), self.height())
        top = legend.size.height() if self._legend else 0
        return QRectF(0, top, self.width(), max(self.height() - top, 1))

    def _legend_of(self, hints: bool) -> Legend:
        """In a wide panel it stands at the side, which leaves the whole height to the box."""
        legend = Legend(self._legend, self.width(), self.text_size, hints, stacked=True)
        wide = self.width() - legend.size.width() > WIDE * self.height()
        return legend._replace(stacked=wide and legend.size.height() <= self.height())

    def fly_to(self, camera: Camera, start: Camera | None = None) -> None:
        self._departure, self._dragged, self._grip = start or self._seen_from, None, None
        self.flight.stop()
        self.links.camera_moved.emit(self.panel.key, camera)
        self.flight.start()

    def flatten_or_raise(self) -> None:
        camera = self.camera
        if camera.elevation > 80:  # there would be nothing to see on the way
            self.fly_to(self.panel.camera._replace(from_above=False))
        else:
            self.fly_to(camera._replace(from_above=not camera.from_above))

    def click(self, pointer: QPointF) -> None:
        self._grip = pointer, self._seen_from

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None or not event.buttons() & Qt.MouseButton.LeftButton:
            super().mouseMoveEvent(event)
            return
        way = self.place_of(event) - self._grip[0]
        if self._dragged or way.manhattanLength() > LEAST_DRAG:
            self.flight.stop()
            self._dragged = turned(
                self._grip[1], *(DEGREES_A_PIXEL * a for a in (way.x(), way.y()))
            )
            self.pointer = None
            self.hover(None)
            self._paint_turn()

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        camera, self._dragged, self._grip = self._dragged, None, None
        if camera:
            self.links.camera_moved.emit(self.panel.key, camera)

    def mouseDoubleClickEvent(self, _: QMouseEvent) -> None:
        self.fly_to(self.panel.camera)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not (self.large or event.modifiers() & Qt.KeyboardModifier.ControlModifier):
            event.ignore()  # the page scrolls
            return
        self.pinch(NOTCH_ZOOM ** (event.angleDelta().y() / 120), self.place_of(event))

    def pinch(self, factor: float, pointer: QPointF) -> None:
        camera = self.camera
        zoom = 1 if camera.from_above else camera.zoom
        zoom = min(max(zoom * factor, LEAST_ZOOM), MOST_ZOOM)
        self.links.camera_moved.emit(
            self.panel.key, turned(camera, 0, 0)._replace(zoom=round(zoom, 3))
        )

    def hover(self, pointer: QPointF | None) -> None:
        found, nearest = None, HOVER_REACH
        if pointer is not None and self.arrangement:
            for xy, ids in self.arrangement.linked():
                gaps = np.abs(xy - (pointer.x(), pointer.y())).max(axis=1)
                if len(gaps) and gaps.min() < nearest:
                    found, nearest = int(ids[gaps.argmin()]), gaps.min()
        self.links.hover(found)

    def tip(self, pointer: QPointF) -> Tip | None:
        return None if self.links.hovered is None else self.links.describe(self.links.hovered)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._is_new:
            self._is_new = False
            self._next_step.start()

    def draw(self, painter: QPainter) -> None:
        box, view, room = self.box, self.projection, self._room(self.on_screen)
        axes = Axes(view, box.ranges, min(self.text_size, 12))
        self.arrangement = Arrangement(box, view, self._surface_picture(box, view, painter))
        rounding = int(self.on_screen)  # of its size, at other scales
        painter.fillRect(self.rect().adjusted(0, 0, rounding, rounding), PAPER)
        painter.save()
        painter.setClipRect(room.toAlignedRect(), Qt.ClipOperation.IntersectClip)
        axes.draw_walls(painter)
        self.arrangement.draw(painter, room)
        axes.draw_words(painter, self.panel.labels, room)
        if len(lit := self.links.lit):
            for xy, ids in self.arrangement.linked():
                for x, y in xy[np.isin(ids, lit)][:MOST_LIT].tolist():
                    draw_glyph(painter, QPointF(x, y), "spotlight", "ink", 20)
        painter.restore()
        painter.setFont(font(min(self.text_size, 12)))
        foot = QRectF(0, self.height() - 15, self.width(), 15)
        draw_text(painter, foot, LEFT, self.arrangement.left_out(), MUTED)
        if self._legend:
            legend = self._legend_of(self.on_screen)
            legend.draw(painter, QPointF(self.width() - legend.size.width(), 0))

    def _surface_picture(
        self, box: Box, view: Projection, painter: QPainter
    ) -> SurfacePicture | None:
        """Coarse while it keeps changing, and kept for as long as it does not."""
        if box.terrain is None:
            return None
        room, ratio = QRectF(self.rect()), ratio_of(painter)
        if not self.on_screen:
            return SurfacePicture(box.terrain, view, room, ratio, EXPORTED)
        key, kept = (box.terrain, view, room, ratio, look()), self._surface
        if kept is None or kept[0] != key:
            self._rest.start()
        detail = MOVING if self._rest.isActive() else RESTING
        if kept is None or kept[:2] != (key, detail):
            kept = self._surface = (
                key,
                detail,
                SurfacePicture(box.terrain, view, room, ratio, detail),
            )
        return kept[2]
