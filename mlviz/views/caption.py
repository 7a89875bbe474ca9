"""A step's title and sentence as one paragraph, large enough for the back row."""

import math

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QResizeEvent, QTextCharFormat, QTextLayout

from mlviz.views.scaling import Painted
from mlviz.views.theme import ACCENT, INK, font
from mlviz.views.widgets import Readout

SCREEN_SHARE = 1 / 30  # of the screen's height, for the size of the text
LINE = 1.22
ROOM = 190  # characters that it has lines for; more than that are set smaller
CHARACTER = 0.5  # of the text's size, in width


class Caption(Painted):
    """Its height depends on the screen and not on the words, so that the canvas keeps still."""

    def __init__(self, title: Readout, sentence: Readout) -> None:
        """It shows their words in their place."""
        super().__init__()
        self._title, self._sentence = title, sentence

    @property
    def usual_size(self) -> int:
        return math.ceil(round(self.screen().size().height() * SCREEN_SHARE / self.scale, 2))

    def refresh(self) -> None:
        if (words := f"{self._title.text}. {self._sentence.text}") != self.accessibleName():
            self.setAccessibleName(words)
            self.update()

    def resizeEvent(self, _: QResizeEvent) -> None:
        size = self.usual_size
        lines = min(math.ceil(ROOM * CHARACTER * size / max(self.width(), 1)), 4)
        self.setFixedHeight(math.ceil((max(lines, 2) * LINE * size + 1) * self.scale))

    def fitted(self) -> QTextLayout:
        for size in range(self.usual_size, 9, -1):
            if (layout := self._laid_out(size)).lineCount() * LINE * size <= self.height():
                return layout
        return self._laid_out(9)

    def _laid_out(self, size: int) -> QTextLayout:
        layout = QTextLayout(f"{self._title.text}\u2002{self._sentence.text}", font(size))
        title, strong = QTextLayout.FormatRange(), QTextCharFormat()
        strong.setFont(font(size, bold=True))
        strong.setForeground(ACCENT)
        title.start, title.length, title.format = 0, len(self._title.text), strong
        layout.setFormats([title])
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self.width())
            line.setPosition(QPointF(0, line.lineNumber() * LINE * size))
        layout.endLayout()
        return layout

    def paint(self, painter: QPainter) -> None:
        painter.setPen(INK)
        self.fitted().draw(painter, QPointF())
