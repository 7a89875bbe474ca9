"""The code of the step, with what has just run highlighted. Hovering a name shows its value."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from textwrap import wrap
from typing import Literal, NamedTuple

from pygments.token import Comment, Keyword, Number, String, is_token_subtype
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from mlviz.debugger.source import Listing
from mlviz.debugger.values import Variable
from mlviz.training.messages import Pointed
from mlviz.training.workings import Workings
from mlviz.views.inspector.variables_view import tip_of
from mlviz.views.links import Links
from mlviz.views.panels.painted import RIGHT
from mlviz.views.plot.bubbles import draw_tip
from mlviz.views.scaling import saved
from mlviz.views.theme import ACCENT, ACCENT_TINT, INK, MUTED, WARNING_TINT, font, look, shade
from mlviz.views.workers import Jobs

NAME = re.compile(r"(?<![\w.\"])[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)?")
TEXT_SIZE = 12
ROW = 17
PADDING = 7
LITERAL = shade("#2b6a55", "#86d3b5")
SHAPE = shade("#2a62b8", "#8fb8f7")
SHADES = {
    Comment: MUTED,
    String.Doc: MUTED,
    Keyword: shade("#8a3a78", "#e59bd3"),
    String: LITERAL,
    Number: LITERAL,
}

Line = list[tuple[str, QColor]]  # each character with its colour


class Row(NamedTuple):
    number: int  # of its line in the listing
    start: int  # the place in that line of its first character, less its indent
    runs: list[tuple[int, str, QColor]]  # column, text, colour
    kind: Literal["code", "shape", "warning"] = "code"  # the last two are remarks under that line


def tokens(source: str) -> Iterator[tuple[str, QColor]]:
    from pygments.lexers.python import PythonLexer  # slow, so not at start-up

    for kind, text in PythonLexer(stripnl=False).get_tokens(source):
        shades = (ink for parent, ink in SHADES.items() if is_token_subtype(kind, parent))
        yield text, next(shades, INK)


@lru_cache(maxsize=256)
def coloured(source: tuple[str, ...]) -> list[Line]:
    lines: list[Line] = [[]]
    for text, ink in tokens("\n".join(source)):
        for character in text:
            if character == "\n":
                lines.append([])
            else:
                lines[-1].append((character, ink))
    return lines


class CodeView(QAbstractScrollArea):
    """Indents are drawn at half width and long lines wrap, so that code fits a narrow panel."""

    def __init__(self, background: Jobs, links: Links) -> None:
        super().__init__()
        self.setObjectName("code")
        self.setAccessibleName("The code that ran")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(ROW)
        self.viewport().setMouseTracking(True)
        self.magnification = 1.0
        self.listing: Listing | None = None
        self.hovered: Variable | None = None
        self._workings: Workings | None = None
        self._background, self._links = background, links
        self._coloured: dict[tuple[str, ...], list[Line]] = {}
        self._wrapped: dict[tuple[str, ...], list[Row]] = {}
        self._annotated: tuple[object, list[Row]] = None, []
        self._advance = QFontMetricsF(font(TEXT_SIZE, mono=True)).horizontalAdvance("m")
        self._pointer: QPointF | None = None
        self._underline, self._warned = QRectF(), list[int]()

    @property
    def scale(self) -> float:
        return look().scale * self.magnification

    @property
    def highlighted(self) -> str:
        return self.listing.block if self.listing else ""

    def show_workings(self, workings: Workings | None, _glide_ms: int | None = 0) -> None:
        listing, self._workings = workings.listing if workings else None, workings
        if listing != self.listing:
            self.listing = listing
            if listing is not None and (source := listing.lines) not in self._coloured:
                self._coloured[source] = [[(each, INK) for each in line] for line in source]
                self._background.submit(partial(coloured, source), partial(self._receive, source))
            self._reveal()
        if self._pointer is not None and self._links.under_pointer is self:
            self._hover(self._pointer)

    def _receive(self, source: tuple[str, ...], lines: list[Line]) -> None:
        self._coloured[source] = lines
        self._wrapped.pop(source, None)
        self._reveal()

    def _rows(self) -> list[Row]:
        if self.listing is None:
            return []
        if (source := self.listing.lines) not in self._wrapped:
            lines, columns = enumerate(self._coloured[source]), self._columns
            self._wrapped[source] = [row for n, line in lines for row in _wrap(n, line, columns)]
        rows, remarks = self._wrapped[source], (self.listing.shapes, self.listing.warnings)
        if any(remarks) and self._annotated[0] != (rows, remarks):
            self._annotated = (
                (rows, remarks),
                list(_with_remarks(rows, self.listing, self._columns)),
            )
        return self._annotated[1] if any(remarks) else rows

    @property
    def _left(self) -> float:
        """Where the code begins, after any line numbers."""
        digits = len(str(len(self.listing.lines))) if self.listing and self.listing.file else -1
        return PADDING + (digits + 1) * self._advance

    @property
    def _columns(self) -> int:
        return max(20, int((self.viewport().width() / self.scale - self._left) / self._advance))

    def _reveal(self) -> None:
        """Scrolls only if the block is out of sight, so that a loop's blocks stay in place."""
        rows, bar = self._rows(), self.verticalScrollBar()
        height = int(self.viewport().height() / self.scale)
        bar.setRange(0, max(0, len(rows) * ROW - height))
        bar.setPageStep(height)
        block = self.listing.highlighted if self.listing else range(0)
        lit = [n * ROW for n, row in enumerate(rows) if row.number in block]
        warned = [n * ROW for n, row in enumerate(rows) if row.kind == "warning"]
        if warned and warned != self._warned:  # it is brought into view once
            lit = [warned[0] - 2 * ROW, warned[0] + 3 * ROW]
        self._warned = warned
        if lit and (lit[0] < bar.value() or lit[-1] + ROW > bar.value() + height):
            spare = max(0, height - (lit[-1] + ROW - lit[0]))
            bar.setValue(lit[0] - spare // 3 // ROW * ROW)
        self.viewport().update()

    def names(self) -> Iterator[tuple[Variable, QRectF]]:
        """Each place where a variable is named, at scale 1."""
        if (workings := self._workings) is None:
            return
        known, listing = {each.name: each for each in workings.variables}, workings.listing
        for n, row in enumerate(self._rows()):
            top = n * ROW - self.verticalScrollBar().value()
            if (
                not row.runs
                or row.kind != "code"
                or row.number < listing.innermost * workings.in_helper
            ):
                continue
            code = [run for run in row.runs if run[2] is not SHAPE]
            first, last = code[0][0], code[-1][0] + len(code[-1][1])
            for found in NAME.finditer(listing.lines[row.number].partition("#")[0]):
                name = found[0] if found[0] in known else found[0].partition(".")[0]
                if name in known and first <= (column := found.start() - row.start) < last:
                    left = self._left + column * self._advance
                    yield known[name], QRectF(left, top, len(name) * self._advance, ROW)

    def _hover(self, pointer: QPointF | None) -> None:
        under = (each for each in self.names() if pointer and each[1].contains(pointer))
        self._pointer, (self.hovered, self._underline) = pointer, next(under, (None, QRectF()))
        self._links.point(Pointed(self.hovered.name if self.hovered else ""))
        self.viewport().update()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self._links.under_pointer = self
            self._hover(event.position() / self.scale)
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.Hide) and self._pointer is not None:
            self._hover(None)
        return super().viewportEvent(event)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.fit_text()

    def fit_text(self) -> None:
        self._wrapped.clear()
        self._reveal()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self.paint_onto(painter)
            if self.hovered and self._pointer:
                painter.scale(self.scale, self.scale)
                painter.fillRect(self._underline.adjusted(0, ROW - 2, 0, 0), QColor(ACCENT))
                room = self.viewport().size() / self.scale
                draw_tip(painter, room, tip_of(self.hovered), self._pointer)

    def paint_onto(self, painter: QPainter) -> None:
        room, scrolled = self.viewport().size() / self.scale, self.verticalScrollBar().value()
        block, first = self.listing.highlighted if self.listing else range(0), scrolled // ROW
        with saved(painter, self.scale):
            painter.setClipRect(QRect(QPoint(), room))
            painter.setFont(font(TEXT_SIZE, mono=True))
            rows, left = self._rows(), self._left
            for n, row in enumerate(rows[first : first + room.height() // ROW + 2], first):
                top = n * ROW - scrolled
                if row.kind == "warning":
                    painter.fillRect(QRectF(0, top, room.width(), ROW), QColor(WARNING_TINT))
                elif row.number in block and self.listing:
                    if row.number not in self.listing.skipped:
                        painter.fillRect(QRectF(0, top, room.width(), ROW), QColor(ACCENT_TINT))
                    painter.fillRect(QRectF(0, top, 3, ROW), QColor(ACCENT))
                if left > PADDING and (not n or rows[n - 1].number != row.number):
                    painter.setPen(QColor(MUTED))
                    box = QRectF(0, top, left - self._advance, ROW)
                    painter.drawText(box, RIGHT, str(row.number + 1))
                for start, text, ink in row.runs:
                    painter.setPen(QColor(ink))
                    painter.drawText(QPointF(left + start * self._advance, top + ROW - 4), text)


def _with_remarks(rows: list[Row], listing: Listing, columns: int) -> Iterator[Row]:
    """A shape goes at the right of its line, or under it if there is no room."""
    shapes = dict(listing.shapes)
    for number, own in groupby(rows, key=lambda row: row.number):
        *earlier, last = own
        yield from earlier
        shape = shapes.get(number, "")[:columns] * bool(last.runs)
        run = columns - len(shape) - 1, shape, SHAPE
        if shape and last.runs[-1][0] + len(last.runs[-1][1]) < run[0]:
            yield last._replace(runs=[*last.runs, run])
        else:
            yield from [last, Row(number, 0, [run], "shape")][: 1 + bool(shape)]
        for words in (words for line, words in listing.warnings if line == number):
            parts = wrap(words, columns - 1)
            yield from (Row(number, 0, [(0, part, INK)], "warning") for part in parts)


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
        yield Row(number, start - indent, runs)
        if end >= len(text):
            return
        start, indent = end, first_indent + 4
