"""The real source of the step, with the block that just ran highlighted."""

import linecache
from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from pygments.token import Comment, Keyword, Number, String, is_token_subtype
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from mlviz.training.source import Site
from mlviz.views.theme import (
    ACCENT,
    ACCENT_TINT,
    INK,
    MUTED,
    font,
    look,
    shade,
)
from mlviz.views.workers import Worker

TEXT_SIZE = 12
ROW = 17
PADDING = 7
LITERAL = shade("#2b6a55", "#86d3b5")
SHADES = {
    Comment: MUTED,
    String.Doc: MUTED,
    Keyword: shade("#8a3a78", "#e59bd3"),
    String: LITERAL,
    Number: LITERAL,
}

Line = list[tuple[str, QColor]]  # each character with its colour


class Row(NamedTuple):
    number: int  # of its line in the file
    runs: list[tuple[int, str, QColor]]  # column, text, colour


@cache
def coloured(file: str) -> list[Line]:
    from pygments.lexers.python import PythonLexer  # slow, so not at start-up

    lines: list[Line] = [[]]
    for kind, text in PythonLexer(stripnl=False).get_tokens("".join(linecache.getlines(file))):
        ink = next((ink for parent, ink in SHADES.items() if is_token_subtype(kind, parent)), INK)
        for character in text:
            if character == "\n":
                lines.append([])
            else:
                lines[-1].append((character, ink))
    return lines


class CodeView(QAbstractScrollArea):
    """Indents are drawn at half width and long lines wrap, so that code fits a narrow panel."""

    def __init__(self, chores: Worker) -> None:
        super().__init__()
        self.setObjectName("code")
        self.setAccessibleName("The code that ran")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(ROW)
        self.site: Site | None = None
        self._chores = chores
        self._files: dict[str, list[Line]] = {}
        self._wrapped: dict[str, list[Row]] = {}
        self._advance = QFontMetricsF(font(TEXT_SIZE, mono=True)).horizontalAdvance("m")

    @property
    def highlighted(self) -> str:
        if self.site is None or self.site.file not in self._files:
            return ""
        lines = self._files[self.site.file]
        return "\n".join("".join(c for c, _ in lines[n - 1]) for n in self.site.block() if lines)

    def show_site(self, site: Site | None) -> None:
        if site == self.site:
            return
        self.site = site
        if site is not None and site.file not in self._files:
            self._files[site.file] = []
            self._chores.submit(partial(coloured, site.file), partial(self._receive, site.file))
        self._reveal()

    def _receive(self, file: str, lines: list[Line]) -> None:
        self._files[file] = lines
        self._wrapped.pop(file, None)
        self._reveal()

    def _rows(self) -> list[Row]:
        if self.site is None:
            return []
        if self.site.file not in self._wrapped:
            columns = max(
                20, int((self.viewport().width() / look().scale - PADDING) / self._advance)
            )
            lines = enumerate(self._files[self.site.file], start=1)
            self._wrapped[self.site.file] = [
                row for n, line in lines for row in _wrap(n, line, columns)
            ]
        return self._wrapped[self.site.file]

    def _reveal(self) -> None:
        """Scrolls only if the block is out of sight, so that a loop's blocks stay in place."""
        rows, bar, height = (
            self._rows(),
            self.verticalScrollBar(),
            int(self.viewport().height() / look().scale),
        )
        bar.setRange(0, max(0, len(rows) * ROW - height))
        bar.setPageStep(height)
        block = self.site.block() if self.site else range(0)
        lit = [n * ROW for n, row in enumerate(rows) if row.number in block]
        if lit and (lit[0] < bar.value() or lit[-1] + ROW > bar.value() + height):
            spare = max(0, height - (lit[-1] + ROW - lit[0]))
            bar.setValue(lit[0] - spare // 3 // ROW * ROW)
        self.viewport().update()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._wrapped.clear()
        self._reveal()

    def paintEvent(self, _: QPaintEvent) -> None:
        view, scrolled = self.viewport(), self.verticalScrollBar().value()
        block, first = self.site.block() if self.site else range(0), scrolled // ROW
        with QPainter(view) as painter:
            painter.scale(look().scale, look().scale)
            painter.setFont(font(TEXT_SIZE, mono=True))
            for n, row in enumerate(self._rows()[first : first + view.height() // ROW + 2], first):
                top = n * ROW - scrolled
                if row.number in block:
                    painter.fillRect(QRectF(0, top, view.width(), ROW), QColor(ACCENT_TINT))
                    painter.fillRect(QRectF(0, top, 3, ROW), QColor(ACCENT))
                for start, text, ink in row.runs:
                    painter.setPen(QColor(ink))
                    painter.drawText(QPointF(PADDING + start * self._advance, top + ROW - 4), text)


def _wrap(number: int, line: Line, columns: int) -> Iterator[Row]:
    text = "".join(character for character, _ in line)
    start = len(text) - len(text.lstrip())
    indent = first_indent = min(start // 2, columns // 2)
    while True:
        end = start + columns - indent
        if end < len(text):
            end = text.rfind(" ", start + 1, end + 1) + 1 or end
        runs, column = [], indent
        for ink, characters in groupby(line[start:end], key=itemgetter(1)):
            runs.append((column, "".join(character for character, _ in characters), ink))
            column += len(runs[-1][1])
        yield Row(number, runs)
        if end >= len(text):
            return
        start, indent = end, first_indent + 4
