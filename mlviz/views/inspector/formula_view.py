"""A step's formulas, each in symbols and in numbers, and under them the key."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from shiboken6 import isValid

from mlviz.maths.notation import Notation, latex
from mlviz.maths.working import Entry, Working
from mlviz.scene.panels import Tip
from mlviz.training.messages import Pointed
from mlviz.training.workings import Workings
from mlviz.views.inspector.boxes import Box, box_of, lines_of, to_typeset
from mlviz.views.links import Links
from mlviz.views.plot.bubbles import draw_tip
from mlviz.views.scaling import Painted
from mlviz.views.theme import ACCENT, ACCENT_TINT, INK, LINE, MUTED, font
from mlviz.views.typesetting import drawing_of, typeset
from mlviz.views.workers import Jobs

SYMBOLS_SIZE, NUMBERS_SIZE, KEY_SIZE = 18, 16, 15
INDENT = 10
NARROWEST_COLUMN, GUTTER = 335, 20  # a wide view has several
KEY_COLUMN = VALUE_COLUMN = 46
MOST_NAMES, MOST_FORMULAS = 1500, 100  # kept ready to paint
WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap


class Placed(NamedTuple):
    x: float
    y: float  # of the baseline
    box: Box


def _typeset_all(names: set[str]) -> dict[str, bytes]:
    return {name: typeset(name) for name in names}


@lru_cache(maxsize=512)
def _wrapped(text: str, typeface: QFont, width: float) -> QRectF:
    return QFontMetricsF(typeface).boundingRect(QRectF(0, 0, width, 0), WRAPPED, text)


def _words(text: str, typeface: QFont, ink: QColor, width: float) -> Box:
    area = _wrapped(text, typeface, width)

    def draw(painter: QPainter) -> None:
        painter.setFont(typeface)
        painter.setPen(ink)
        painter.drawText(QRectF(0, 0, width, area.height()), WRAPPED, text)

    return Box(min(area.width(), width), 0, area.height(), draw=draw)


class FormulaView(Painted):
    laid_out = Signal(int)  # with the height at which the last formula ends

    def __init__(self, background: Jobs, links: Links) -> None:
        super().__init__()
        self.setAccessibleName("Formulas")
        self.setMouseTracking(True)
        self.objective = ""
        self.working: Working | None = Working()  # None while it is being worked out
        self._background, self._links, self._busy = background, links, False
        self._names: dict[str, QSvgRenderer] = {}
        self._key: tuple[Entry, ...] = ()
        self._placed: list[Placed] = []
        self._symbols: dict[tuple[Notation, int], list[Box]] = {}  # which outlast a step
        self._spots: list[tuple[int, QRectF]] | None = None
        self._pointer: QPointF | None = None
        self._hovered: int | None = None
        self._laid_out_for = 0

    @property
    def complete(self) -> bool:
        return self.working is not None and not self._busy

    @property
    def spots(self) -> list[tuple[int, QRectF]]:
        """Where each entry of the key is seen."""
        if self._spots is None:
            self._spots = [spot for x, y, box in self._placed for spot in box.links(x, y)]
        return self._spots

    def show_workings(self, workings: Workings | None, _glide_ms: int | None = 0) -> None:
        objective, working = (workings.objective, workings.working) if workings else ("", Working())
        self.show_working(working, objective)

    def show_working(self, working: Working | None, objective: str = "") -> None:
        if (objective, working) != (self.objective, self.working):
            self.objective, self.working = objective, working
            self._refresh()

    def fit_text(self) -> None:
        self._refresh()

    def restyle(self) -> None:
        self._names, self._symbols = {}, {}
        self._refresh()

    def _refresh(self) -> None:
        """What is there stays until the names of its successor have been typeset."""
        working = self.working or Working()
        lines = (line for formula in working.formulas for line in formula.shown)
        needed = to_typeset((*lines, *(entry.symbol for entry in working.key)))
        if len(self._names) > MOST_NAMES:
            self._names = {name: self._names[name] for name in needed & self._names.keys()}
        if len(self._symbols) > MOST_FORMULAS:
            self._symbols = {}
        if not (missing := needed - self._names.keys()):
            self._lay_out(working)
        elif not self._busy:
            self._busy = True
            self._background.submit(partial(_typeset_all, missing), self._receive)
            self.update()

    def _receive(self, drawings: dict[str, bytes]) -> None:
        if not isValid(self):  # its dialog has closed
            return
        self._busy = False
        self._names |= {name: drawing_of(svg) for name, svg in drawings.items()}
        self._refresh()

    def _lay_out(self, working: Working) -> None:
        columns = max(self.width() // NARROWEST_COLUMN, 1)
        width = (self.width() - GUTTER * (columns - 1)) // columns
        blocks = list(self.blocks(working, width))
        heights = [sum(gap + box.height for box, _, gap in block) for block in blocks]
        placed, column, y, bottom = list[Placed](), 0, 0.0, 0.0
        for block, height in zip(blocks, heights, strict=True):
            if y and y + height / 2 > sum(heights) / columns and column + 1 < columns:
                column, y = column + 1, -block[0][2]
            for box, x, gap in block:
                placed.append(Placed(column * (width + GUTTER) + x, y + gap + box.ascent, box))
                y += gap + box.height
            bottom = max(bottom, y)
        self._placed, self._key = placed, working.linked + working.key
        self._laid_out_for, self._spots = self.width(), None
        self.setFixedHeight(math.ceil((bottom + 8) * self.scale))
        self.setAccessibleDescription("; ".join(latex(f.symbols) for f in working.formulas))
        self._pointer = self._pointer if self._links.under_pointer is self else None
        self._hover(self._pointer)
        above_key = heights[: len(blocks) - len(working.key)]
        self.laid_out.emit(round(sum(above_key) * self.scale))

    def blocks(self, working: Working, width: int) -> Iterator[list[tuple[Box, float, float]]]:
        """Lines that stay in one column, each with its indent and the gap above it."""
        if self.objective:
            yield [(_words(self.objective, font(12), MUTED, width), 0, 0)]
        if self.working is None:
            yield [(_words("Working it out…", font(12), MUTED, width), 0, 12)]
        for formula in working.formulas:
            block = [(_words(formula.caption, font(12, bold=True), INK, width), 0.0, 11.0)]
            for line in formula.shown:
                if line is formula.symbols:
                    block += [(box, 0, 6) for box in self._in_symbols(line, width)]
                else:
                    lines = lines_of(line, self._names, NUMBERS_SIZE, width - INDENT)
                    block += [(box, INDENT, 6) for box in lines]
            yield block
        heading = [(_words("KEY", font(11, bold=True), MUTED, width), 0.0, 14.0)]
        for n, entry in enumerate(working.key):
            yield [*heading[n:], (self._key_line(len(working.linked) + n, entry, width), 0, 5)]

    def _in_symbols(self, line: Notation, width: int) -> list[Box]:
        if (found := self._symbols.get((line, width))) is None:
            found = self._symbols[line, width] = lines_of(line, self._names, SYMBOLS_SIZE, width)
        return found

    def _key_line(self, n: int, entry: Entry, width: int) -> Box:
        symbol = box_of(entry.symbol, self._names, KEY_SIZE)
        left = max(KEY_COLUMN, symbol.width + 8)
        code = _words(entry.code, font(11, mono=True), ACCENT, width / 2)
        value = _words(entry.value, font(12), INK, width - left)
        beside = max(value.width + 10, VALUE_COLUMN) * (value.width < 2 * VALUE_COLUMN)
        meaning = _words(entry.meaning, font(12), MUTED, width - left - beside - code.width - 8)
        parts = [(left + beside, 2, meaning), (left, 2 if beside else 2 + meaning.height, value)]
        line = Box.around([(0, 15, symbol), *parts, (width - code.width - 1, 3, code)])
        line.entry = n
        line.draw = lambda painter: painter.fillRect(QRectF(0, -2, width, 1), LINE)
        return line

    def _hover(self, pointer: QPointF | None) -> None:
        self._pointer, before = pointer, self._hovered
        under = [] if pointer is None else [n for n, spot in self.spots if spot.contains(pointer)]
        self._hovered = under[0] if under else None
        if self._hovered is not None:
            entry = self._key[self._hovered]
            self._links.point(Pointed(entry.code, entry.row, entry.part))
        elif before is not None:
            self._links.point(Pointed())
        self.update()

    def tip(self) -> Tip | None:
        if self._hovered is None:
            return None
        entry = self._key[self._hovered]
        shape = f"   shape {entry.shape}" * bool(entry.shape)
        code = f"\nin the code: {entry.code}" * bool(entry.code)
        return Tip(f"{entry.meaning}\n{entry.value}{shape}{code}")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._links.under_pointer = self
        self._hover(self.place_of(event))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.Hide) and self._pointer is not None:
            self._hover(None)
        elif event.type() == QEvent.Type.Resize and self.width() != self._laid_out_for:
            self._refresh()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setClipRect(event.rect())
            self.paint_onto(painter)

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(0.25 if self._busy else 1)  # these are still the last step's
        seen = painter.clipBoundingRect() if painter.hasClipping() else QRectF(self.rect())
        if self._hovered is not None:
            for n, spot in self.spots:
                if self._key[n] == self._key[self._hovered]:
                    painter.fillRect(spot, ACCENT_TINT)
        for x, y, box in self._placed:
            if y + box.descent >= seen.top() and y - box.ascent - 3 <= seen.bottom():
                box.paint(painter, x, y)
        if self._pointer is not None and (tip := self.tip()):
            top = QPointF(0, self.visibleRegion().boundingRect().top() / self.scale)
            painter.translate(top)
            draw_tip(painter, self.size(), tip, self._pointer - top)
