"""The line under the stage."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent

from mlviz.views.panels.painted import MIDDLE
from mlviz.views.plot.legend import Entry, Legend
from mlviz.views.plot.text import text_width
from mlviz.views.scaling import Painted, saved, sized
from mlviz.views.theme import INK, MUTED, WARNING_TINT, font

ONE_LINE, TWO_LINES = 32, 46


class Status(Painted):
    """Why the run ended, and anything that the picture alone would hide."""

    def __init__(self) -> None:
        super().__init__()
        sized(self, height=ONE_LINE)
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
        self.take_height()

    def take_height(self) -> None:
        """By the remark alone, which lasts, so that the canvas does not jump when a run ends."""
        tall = text_width(self.remark, 11) > self.width() or bool(self.legend and self.remark)
        sized(self, height=TWO_LINES if tall else ONE_LINE)

    def _refresh(self) -> None:
        self.take_height()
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
            self._draw(painter, QRectF(self.rect()).adjusted(0, 29, 0, 0), self.remark, 12, False)
            legend = Legend(self.legend, 10 * self.width(), 12)
            shrink = min(self.width() / legend.size.width(), 1)
            painter.scale(shrink, shrink)
            legend.draw(painter, QPointF((self.width() / shrink - legend.size.width()) / 2, 4))
        else:
            self._paint_words(painter, self.message, self.remark, self.alarming)

    def _paint_words(self, painter: QPainter, message: str, remark: str, alarming: bool) -> None:
        box = QRectF(self.rect())
        if alarming:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(WARNING_TINT)
            painter.drawRoundedRect(box, 6, 6)
        if message and remark:
            self._draw(painter, QRectF(0, 0, box.width(), 17), message, 13, True)
            self._draw(painter, box.adjusted(0, 16, 0, 0), remark, 12, alarming)
        else:
            self._draw(painter, box, message or remark, 14, bool(message) or alarming)

    @staticmethod
    def _draw(painter: QPainter, box: QRectF, text: str, size: int, strong: bool) -> None:
        flags = MIDDLE | Qt.TextFlag.TextWordWrap
        for pixels in range(size, 9, -1):
            painter.setFont(font(pixels))
            if painter.boundingRect(box, flags, text).height() <= box.height():
                break
        painter.setPen(INK if strong else MUTED)
        painter.drawText(box, flags, text)
