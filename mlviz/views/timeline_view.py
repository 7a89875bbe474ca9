"""The timeline, which is the loss curve itself: drag to scrub, hover for values."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from mlviz.arrays import Floats
from mlviz.scene.marks import Role
from mlviz.scene.words import number
from mlviz.training.messages import Progress
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.strokes import draw_zigzag
from mlviz.views.theme import ACCENT, INK, LINE, MUTED, PAPER, colour, font

SIDE = 8
CAPTION = 15


class TimelineView(QWidget):
    scrubbed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(62)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setAccessibleName("Timeline")
        self.quantity, self.logarithmic = "", False
        self.step = self.focus = 0
        self.progress: Progress | None = None
        self._hovered: int | None = None
        self._drawn: tuple[object, QPixmap] | None = None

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
        if not len(curve):
            return ""
        step = min(self.step if self._hovered is None else self._hovered, len(curve) - 1)
        where = "" if self._hovered is None else f"step {step:,}: "
        scale = "  (log scale)" if self.logarithmic else ""
        return f"{where}{self.quantity} {number(curve[step], 4)}{scale}"

    def _curves(self, progress: Progress) -> QPixmap:
        ratio = self.devicePixelRatioF()
        key = (
            [(id(c.base), len(c), c[-1:].tolist()) for c in progress.curves],
            self._span,
            self.size(),
            self.focus,
            ratio,
        )
        if self._drawn is not None and self._drawn[0] == key:
            return self._drawn[1]
        picture = QPixmap(self.size() * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        # The curves are kept with the picture, so that their ids are not reused.
        self._drawn, self._drawn_curves = (key, picture), progress.curves
        known = [curve for curve in progress.curves if len(curve)]
        if not known:
            return picture
        low, start = min(c.min() for c in known), max(c[0] for c in known)
        # One run that shoots up must not flatten the others.
        high = max(c.max() for c in known)
        if start > low:
            high = min(high, start + 3 * (start - low))
        with QPainter(picture) as painter, np.errstate(all="ignore"):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for n, curve in sorted(
                enumerate(progress.curves), key=lambda run: run[0] == self.focus
            ):
                if not len(curve):
                    continue
                steps = np.unique(np.linspace(0, len(curve) - 1, 300).astype(int))
                level = np.nan_to_num(np.clip((curve[steps] - low) / (high - low), 0, 1), nan=0.5)
                if self.logarithmic:
                    level = np.log10(level + 1e-5) / 5 + 1
                y = 4 + (1 - level) * (self.height() - CAPTION - 7)
                role: Role = n if len(progress.curves) > 1 else "accent"
                stroke = pen(colour(role), 2 if n == self.focus else 1)
                draw_zigzag(painter, np.column_stack([self.x_of(steps), y]), stroke)
        return picture

    def paintEvent(self, _: QPaintEvent) -> None:
        if self.progress is None:
            return
        floor, x = self.height() - CAPTION, float(self.x_of(self.step))
        with QPainter(self) as painter:
            painter.fillRect(QRectF(SIDE, floor, self.width() - 2 * SIDE, 1), QColor(LINE))
            painter.drawPixmap(0, 0, self._curves(self.progress))
            # What has not happened yet is veiled.
            painter.fillRect(QRectF(x, 0, self.width(), floor), QColor(255, 255, 255, 180))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(INK, 2))
            for edit in self.x_of(np.array(self.progress.edits)).tolist():
                painter.drawLine(QLineF(edit, floor - 7, edit, floor + 1))
            if self._hovered is not None:
                painter.fillRect(
                    QRectF(float(self.x_of(self._hovered)), 0, 1, floor), QColor(MUTED)
                )
            painter.setPen(pen(ACCENT, 2))
            painter.drawLine(QLineF(x, 2, x, floor))
            painter.setBrush(QColor(PAPER))
            painter.drawEllipse(QPointF(x, floor - 1), 4, 4)
            painter.setFont(font(12))
            painter.setPen(QColor(MUTED))
            line = QRectF(2 * SIDE, floor + 1, self.width() - 4 * SIDE, CAPTION)
            painter.drawText(line, Qt.AlignmentFlag.AlignRight, self.caption())
            if self.progress.edits:
                painter.drawText(line, Qt.AlignmentFlag.AlignLeft, "Dark ticks mark your edits.")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.progress is None:
            return
        share = (event.position().x() - SIDE) / (self.width() - 2 * SIDE)
        self._hovered = min(max(round(share * self._span), 0), self.progress.last)
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.scrubbed.emit(self._hovered)
        self.update()

    def leaveEvent(self, _: QEvent) -> None:
        self._hovered = None
        self.update()
