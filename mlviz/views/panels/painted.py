"""The base of panels that are painted directly."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QStaticText,
)
from PySide6.QtWidgets import QWidget

from mlviz.scene.panels import Tip
from mlviz.views.links import Links
from mlviz.views.plot.bubbles import draw_tip
from mlviz.views.scaling import Painted, pinch_factor
from mlviz.views.theme import INK, font, look, shade

P = TypeVar("P")
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
MIDDLE = Qt.AlignmentFlag.AlignCenter
MOST_MAGNIFICATION = 3
USUAL_WIDTH = 480  # of a column of the stage
SHARES = {LEFT: 0, MIDDLE: 0.5, RIGHT: 1}  # of the spare room, that go before the text
LIT = shade("#1e1c2130", "#30e8eaf2")  # behind a row whose id is lit


def draw_text(
    painter: QPainter, box: QRectF, align: Qt.AlignmentFlag, text: str, ink: QColor = INK
) -> None:
    """On one line, shortened to fit. `align` is LEFT, MIDDLE or RIGHT."""
    line, width, height = _laid_out(text, painter.font(), int(box.width()))
    x, y = box.x() + (box.width() - width) * SHARES[align], box.y() + (box.height() - height) / 2
    painter.setPen(ink)
    painter.drawStaticText(QPointF(x, y), line)


def draw_centred(
    painter: QPainter, typeface: QFont, room: int, texts: Iterable[tuple[float, float, str]]
) -> None:
    """Many of one width, each round its x and y, at half the cost of `draw_text`."""
    painter.setFont(typeface)
    laid_out = cache(lambda text: _laid_out(text, typeface, room))  # a font is slow to hash
    for x, y, text in texts:
        line, width, height = laid_out(text)
        painter.drawStaticText(QPointF(x - width / 2, y - height / 2), line)


def magnification_for(room: QSize, width: float, height: float) -> float:
    """How much larger something of this size can be drawn. In steps, as each has its own caches."""
    fitting = min(room.width() / width, room.height() / max(height, 1))
    return min(max(math.floor(8 * fitting) / 8, 1), MOST_MAGNIFICATION)


@lru_cache(maxsize=4096)
def _laid_out(text: str, typeface: QFont, room: int) -> tuple[QStaticText, float, float]:
    """Laying text out takes ten times as long as drawing it, and most outlasts a step."""
    metrics = QFontMetricsF(typeface)
    fitting = metrics.elidedText(" ".join(text.splitlines()), Qt.TextElideMode.ElideMiddle, room)
    line = QStaticText(fitting)
    line.setTextFormat(Qt.TextFormat.PlainText)
    return line, metrics.horizontalAdvance(fitting), metrics.height()


class PaintedPanel(Painted, Generic[P]):
    panel: P
    stretches = False  # on the stage, it takes the height that is left
    on_screen = False  # while it is painted there and not for export, so that hints are drawn
    _wanted_height = 0

    def __init__(self, links: Links, large: bool) -> None:
        super().__init__()
        self.links, self.large = links, large
        self.text_size, self.row = (14, 23) if large else (12, 19)
        self.pointer: QPointF | None = None
        self.setMouseTracking(True)
        links.lights_changed.connect(self.update)

    def show_panel(self, panel: P, glide_ms: int | None) -> None:
        self.panel = panel
        self._take_height()
        if self.pointer is not None and self.links.under_pointer is self:
            self.hover(self.pointer)
        self.update()

    def _take_height(self) -> None:
        if not self.large:
            self.setFixedHeight(math.ceil(self.needed_height() * self.scale))
            return
        room, usual = QWidget.size(self) / look().scale, self.usual_size()
        self.magnification = magnification_for(room, *usual) if usual else 1
        # The last panel that it showed may have stretched, or not.
        least = wanted = 0.0
        if not self.stretches:
            least = usual[1] if usual else self.needed_height()
            wanted = least * (magnification_for(room, usual[0], 0) if usual else 1)
        self.setMinimumHeight(math.ceil(least * look().scale))
        if (height := math.ceil(wanted * look().scale)) != self._wanted_height:
            self._wanted_height = height
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(0, self._wanted_height)

    def usual_size(self) -> tuple[float, float] | None:
        """On the stage, everything in it grows with any room beyond this."""
        return None

    def needed_height(self) -> int:
        raise NotImplementedError

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def hover(self, pointer: QPointF | None) -> None:
        """Tells the links what is under the pointer."""

    def click(self, pointer: QPointF) -> None:
        pass

    def tip(self, pointer: QPointF) -> Tip | None:
        return None

    def pinch(self, factor: float, pointer: QPointF) -> None:
        """For a panel that zooms."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and (factor := pinch_factor(event)) != 1:
            self.pinch(factor, self.place_of(event))
            return True
        if event.type() == QEvent.Type.Resize and hasattr(self, "panel"):
            self._take_height()
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.Hide) and self.pointer is not None:
            self.pointer = None
            self.hover(None)
            self.update()
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer, self.links.under_pointer = self.place_of(event), self
        self.hover(self.pointer)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hover(self.place_of(event))
        if self.links.hovered is not None:
            self.links.pick(self.links.hovered)
        self.click(self.place_of(event))

    def restyle(self) -> None:
        if hasattr(self, "panel"):
            self._take_height()

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font(self.text_size))
        self.draw(painter)
        if self.on_screen and self.pointer is not None and (tip := self.tip(self.pointer)):
            draw_tip(painter, self.size(), tip, self.pointer)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.on_screen = True
        try:
            super().paintEvent(event)
        finally:
            self.on_screen = False
