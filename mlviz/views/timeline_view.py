"""The timeline, which is the loss curve itself: drag to scrub, hover for values."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QPixmap

from mlviz.arrays import Floats
from mlviz.scene.series import outline_steps, shared_range
from mlviz.scene.words import number
from mlviz.training.messages import Progress
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.paths import draw_zigzag
from mlviz.views.scaling import Painted, ratio_of, sized
from mlviz.views.theme import (
    ACCENT,
    INK,
    LINE,
    MUTED,
    PAPER,
    UNGROUPED,
    colour,
    font,
    look,
    veil,
)

SIDE = 8
CAPTION = 15


def levels(values: Floats, low: float, high: float, logarithmic: bool) -> Floats:
    """From 0 to 1. A log scale spans at most five decades, counted from a negative least value."""
    if logarithmic:
        zero = min(low, 0)
        floor = max(low - zero, 1e-5 * (high - zero))
        values, low, high = np.log(np.maximum(values - zero, floor)), *np.log([floor, high - zero])
    return np.asarray(np.nan_to_num(np.clip((values - low) / (high - low), 0, 1), nan=0.5))


class TimelineView(Painted):
    scrubbed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        sized(self, height=62)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setAccessibleName("Timeline")
        self.setToolTip("Drag to scrub; the arrow keys step")
        self.logarithmic = self.concealed = False
        self.unit = "step"
        self.step = self.focus = 0
        self.progress: Progress | None = None
        self._hovered: int | None = None
        self._drawn: tuple[object, QPixmap, Progress] | None = None

    def show_progress(self, progress: Progress) -> None:
        self.progress = progress
        self.update()

    def x_of(self, step: float | Floats) -> Floats:
        return np.asarray(SIDE + step / self._span * (self.width() - 2 * SIDE))

    @property
    def _span(self) -> int:
        """While the end is unknown, the axis grows in leaps, so that the curve does not creep."""
        if self.progress is None or self.progress.complete:
            return max(self.progress.last if self.progress else 0, 1)
        return int(32 * 1.5 ** np.ceil(np.log(max(self.progress.last, 32) / 32) / np.log(1.5)))

    def caption(self) -> str:
        curve = self.progress.curves[self.focus] if self.progress else ()
        if self.progress is None or not len(curve):
            return ""
        step = min(self.step if self._hovered is None else self._hovered, len(curve) - 1)
        where = "" if self._hovered is None else f"{self.unit} {step:,}: "
        if not (quantity := self.progress.quantities[self.focus]):
            return where.rstrip(": ")
        scale = "  (log scale)" if self.logarithmic else ""
        named = zip(self.progress.curves, self.progress.quantities, strict=False)
        if scale and any(name == quantity and each.min(initial=0) < 0 for each, name in named):
            scale = "  (log scale, above the least)"
        return f"{where}{quantity} {number(curve[step], 4)}{scale}"

    def _curves(self, progress: Progress, ratio: float) -> QPixmap:
        shapes = [
            (id(c if c.base is None else c.base), len(c), c[-1:].tolist()) for c in progress.curves
        ]
        key = shapes, id(progress.pinned), self._span, self.size(), self.focus, ratio, look()
        if self._drawn is None or self._drawn[0] != key:
            picture = QPixmap(self.size() * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter, np.errstate(all="ignore"):
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw_curves(painter, progress)
            # The curves are kept with the picture, so that their ids are not reused.
            self._drawn = key, picture, progress
        return self._drawn[1]

    def _draw_curves(self, painter: QPainter, progress: Progress) -> None:
        several = len(progress.curves) > 1
        curves: list[tuple[Floats, str, QPen]] = [
            (
                curve,
                quantity,
                pen(colour(n if several else "accent"), 2.2 if n == self.focus else 1.3),
            )
            for n, (curve, quantity) in enumerate(
                zip(progress.curves, progress.quantities, strict=False)
            )
        ]
        curves = [
            *curves[: self.focus],
            *curves[self.focus + 1 :],
            *curves[self.focus : self.focus + 1],
        ]
        if progress.pinned is not None:
            curves.insert(
                0, (progress.pinned[: self._span + 1], progress.quantities[0], pen(UNGROUPED, 2))
            )
        curves = [each for each in curves if len(each[0]) and each[1]]
        # Curves of the same quantity share a scale.
        ranges = {
            quantity: shared_range([curve for curve, name, _ in curves if name == quantity])
            for quantity in {name for _, name, _ in curves}
        }
        for curve, quantity, stroke in curves:
            low, high = ranges[quantity]
            steps = outline_steps(curve, 300)
            level = levels(curve[steps], low, high, self.logarithmic)
            y = 4 + (1 - level) * (self.height() - CAPTION - 7)
            draw_zigzag(painter, np.column_stack([self.x_of(steps), y]), stroke)

    def paint(self, painter: QPainter) -> None:
        floor, x = self.height() - CAPTION, float(self.x_of(self.step))
        painter.fillRect(QRectF(SIDE, floor, self.width() - 2 * SIDE, 1), LINE)
        if self.progress is None or self.concealed:
            return
        painter.drawPixmap(0, 0, self._curves(self.progress, ratio_of(painter)))
        # What has not happened yet is veiled.
        painter.fillRect(QRectF(x, 0, self.width(), floor), veil(0.7))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(INK, 2))
        for edit in self.x_of(np.array(self.progress.edits)).tolist():
            painter.drawLine(QLineF(edit, floor - 7, edit, floor + 1))
        if self._hovered is not None:
            painter.fillRect(QRectF(float(self.x_of(self._hovered)), 0, 1, floor), MUTED)
        painter.setPen(pen(ACCENT, 2))
        painter.drawLine(QLineF(x, 2, x, floor))
        painter.setBrush(PAPER)
        painter.drawEllipse(QPointF(x, floor - 1), 4, 4)
        painter.setFont(font(12))
        painter.setPen(MUTED)
        line = QRectF(2 * SIDE, floor + 1, self.width() - 4 * SIDE, CAPTION)
        note, caption = "", self.caption()
        if len(set(self.progress.quantities)) > 1:
            note = "Different losses, each on its own scale."
        elif self.progress.edits:
            note = "Ticks mark your edits."
        elif self.progress.pinned is not None:
            note = "The grey curve is the pinned run."
        # Where both do not fit, the note matters more: without it the curves mislead.
        if (
            painter.fontMetrics().horizontalAdvance(f"{note}  {caption}") <= line.width()
            or not note
        ):
            painter.drawText(line, Qt.AlignmentFlag.AlignRight, caption)
        painter.drawText(line, Qt.AlignmentFlag.AlignLeft, note)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.progress is None:
            return
        share = (self.place_of(event).x() - SIDE) / (self.width() - 2 * SIDE)
        self._hovered = min(max(round(share * self._span), 0), self.progress.last)
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.scrubbed.emit(self._hovered)
        self.update()

    def leaveEvent(self, _: QEvent) -> None:
        self._hovered = None
        self.update()
