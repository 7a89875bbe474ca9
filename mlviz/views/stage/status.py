"""The line under the stage."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent

from mlviz.views.panels.painted import MIDDLE
from mlviz.views.plot.legend import Entry, Legend
from mlviz.views.scaling import Painted, saved, sized
from mlviz.views.theme import INK, MUTED, WARNING_TINT, font

NARROW = 520  # a remark takes two lines


class Status(Painted):
    """Why the run ended, and anything that the picture alone would hide."""

    def __init__(self) -> None:
        super().__init__()
        sized(self, height=32)
        self.message, self.remark, self.alarming = "", "", False
        self.passing: tuple[str, bool] | None = None
        self.legend: tuple[Entry, ...] = ()  # of compared panes, which have no room for one

    @property
    def words(self) -> str:
        return self.passing[0] if self.passing else f"{self.message} {self.remark}".strip()

    def show_words(self, message: str, remark: str, alarming: bool) -> None:
        if (message, remark, alarming) != (self.message, self.remark, self.alarming):
            self.message, self.remark, self.alarming = message, remark, alarming
            self._refresh()

    def say(self, text: str, alarming: bool = False) -> None:
        """In passing: it shows until the next step or edit, and is never exported."""
        if text or self.passing:
            self.passing = (text, alarming) if text else None
            self._refresh()

    def resizeEvent(self, _: QResizeEvent) -> None:
        sized(self, height=32 if self.width() > NARROW else 44)

    def _refresh(self) -> None:
        self.setAccessibleName(self.words or "Status")
        self.setToolTip(self.words.replace("<", "‹"))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.passing is None:
            super().paintEvent(event)
            return
        with QPainter(self) as painter, saved(painter, self.scale):
            self._paint_words(painter, self.passing[0], "", self.passing[1])

    def paint(self, painter: QPainter) -> None:
        if self.legend:
            legend = Legend(self.legend, 10 * self.width(), 12)
            shrink = min(self.width() / legend.size.width(), 1)
            painter.scale(shrink, shrink)
            legend.draw(painter, QPointF((self.width() / shrink - legend.size.width()) / 2, 4))
        else:
            self._paint_words(painter, self.message, self.remark, self.alarming)

    def _paint_words(self, painter: QPainter, message: str, remark: str, alarming: bool) -> None:
        box = QRectF(self.rect())
        if message and alarming:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(WARNING_TINT)
            painter.drawRoundedRect(box, 6, 6)
        if message and remark:
            self._draw(painter, QRectF(0, 0, box.width(), 17), message, 13, True)
            self._draw(painter, box.adjusted(0, 16, 0, 0), remark, 12, False)
        else:
            self._draw(painter, box, message or remark, 14, bool(message))

    @staticmethod
    def _draw(painter: QPainter, box: QRectF, text: str, size: int, strong: bool) -> None:
        flags = MIDDLE | Qt.TextFlag.TextWordWrap
        for pixels in range(size, 9, -1):
            painter.setFont(font(pixels))
            if painter.boundingRect(box, flags, text).height() <= box.height():
                break
        painter.setPen(INK if strong else MUTED)
        painter.drawText(box, flags, text)
