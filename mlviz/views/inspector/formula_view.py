"""The step's formula, and under it the same with this step's numbers."""

from functools import lru_cache, partial

from PySide6.QtCore import QByteArray, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from mlviz.scene.scene import Formula
from mlviz.views.scaling import Painted, sized
from mlviz.views.theme import INK, MUTED, font
from mlviz.views.workers import Worker

LINE_HEIGHTS = (54, 70)
STEADY_MS = 160  # typesetting takes tens of milliseconds, so numbers that flash by are skipped

STAND_IN = "#010203"  # for the ink, which changes with the theme


@lru_cache(maxsize=256)
def typeset(latex: str) -> bytes:
    import ziamath  # half a second, so not at start-up

    ziamath.config.svg2 = False  # Qt reads only SVG 1.1
    return str(ziamath.Latex(latex, size=19, color=STAND_IN).svg()).encode()


def drawing_of(svg: bytes) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(svg.replace(STAND_IN.encode(), INK.name().encode())))


class FormulaView(Painted):
    def __init__(self, chores: Worker) -> None:
        super().__init__()
        sized(self, height=sum(LINE_HEIGHTS))
        self.setAccessibleName("Formula")
        self.formula = Formula()
        self._chores = chores
        self._busy = self._numbers_due = self._racing = False
        self._symbols: dict[str, QSvgRenderer] = {}
        self._numbers: tuple[str, QSvgRenderer] | None = None
        self._steady = QTimer(self, interval=STEADY_MS, singleShot=True)
        self._steady.timeout.connect(self._on_steady)

    @property
    def complete(self) -> bool:
        return self._missing() is None and not self._steady.isActive()

    def show_formula(self, formula: Formula, stepping: bool) -> None:
        if formula == self.formula:
            return
        self._racing = self._steady.isActive() and not stepping
        self.formula, self._numbers_due = formula, stepping
        self._steady.start()
        if stepping or self._racing:
            self._request()
        self.update()

    def _on_steady(self) -> None:
        self._numbers_due = True
        self._request()

    def _missing(self) -> str | None:
        symbols, numbers = self.formula.symbols, self.formula.numbers
        if symbols and symbols not in self._symbols:
            return symbols
        return (
            numbers if numbers and self._numbers_due and not self._numbers_are_current() else None
        )

    def _numbers_are_current(self) -> bool:
        return self._numbers is not None and self._numbers[0] == self.formula.numbers

    def _request(self) -> None:
        if not self._busy and (latex := self._missing()):
            self._busy = True
            self._chores.submit(
                partial(typeset, latex), partial(self._receive, self.formula, latex)
            )

    def _receive(self, formula: Formula, latex: str, svg: bytes) -> None:
        self._busy, drawing = False, drawing_of(svg)
        if latex == formula.symbols:
            self._symbols[latex] = drawing
        else:
            self._numbers = latex, drawing
        self._request()
        self.update()

    def restyle(self) -> None:
        self._symbols, self._numbers = {}, None
        self._request()

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if symbols := self._symbols.get(self.formula.symbols):
            self._draw(painter, symbols, 0)
        if self._numbers is not None and self._numbers_are_current():
            self._draw(painter, self._numbers[1], 1)
        elif self.formula.numbers and self._racing:
            painter.setFont(font(12))
            painter.setPen(MUTED)
            line, upright = (
                QRectF(14, LINE_HEIGHTS[0], self.width(), LINE_HEIGHTS[1]),
                Qt.AlignmentFlag.AlignVCenter,
            )
            painter.drawText(line, upright, "The numbers appear when things slow down.")

    def _draw(self, painter: QPainter, drawing: QSvgRenderer, line: int) -> None:
        size, indent, room = drawing.viewBoxF().size(), 14 * line, LINE_HEIGHTS[line]
        size *= min(1, (self.width() - indent) / size.width(), (room - 6) / size.height())
        top = LINE_HEIGHTS[0] * line + (room - size.height()) / 2
        drawing.render(painter, QRectF(indent, top, size.width(), size.height()))
