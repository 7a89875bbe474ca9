"""The base of panels that are painted directly."""

import math
from functools import lru_cache
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QMouseEvent, QPainter, QStaticText

from mlviz.scene.panels import Tip
from mlviz.views.links import Links
from mlviz.views.plot.bubbles import draw_tip
from mlviz.views.scaling import Painted
from mlviz.views.theme import INK, font, look, shade

P = TypeVar("P")
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
MIDDLE = Qt.AlignmentFlag.AlignCenter
ANY_HEIGHT = 2**24 - 1  # Qt's QWIDGETSIZE_MAX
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


@lru_cache(maxsize=8192)
def text_width(text: str, size: int) -> float:
    return QFontMetricsF(font(size)).horizontalAdvance(text)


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
        if self.pointer is not None:
            self.hover(self.pointer)
        self.update()

    def _take_height(self) -> None:
        if self.large and self.stretches:  # the last panel that it showed may not have
            self.setMinimumHeight(0)
            self.setMaximumHeight(ANY_HEIGHT)
        else:
            self.setFixedHeight(math.ceil(self.needed_height() * look().scale))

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

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and hasattr(self, "panel"):
            self._take_height()
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.Hide) and self.pointer is not None:
            self.pointer = None
            self.hover(None)
            self.update()
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = self.place_of(event)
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
        if self.pointer is not None and (tip := self.tip(self.pointer)):
            draw_tip(painter, self.size(), tip, self.pointer)
