"""The step's variables, with those that it changed marked. A click shows one large."""

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QPainter

from mlviz.debugger.values import Variable
from mlviz.scene.panels import Tip
from mlviz.training.messages import Pointed
from mlviz.views.panels.painted import LEFT, LIT, RIGHT, PaintedPanel, draw_text
from mlviz.views.theme import ACCENT, ACCENT_TINT, INK, MUTED, font

LONGEST_PREVIEW = 240


def tip_of(variable: Variable) -> Tip:
    preview = variable.preview
    preview = preview if len(preview) <= LONGEST_PREVIEW else f"{preview[:LONGEST_PREVIEW]}…"
    shape = f"shape {variable.shape}" if variable.shape.startswith("(") else variable.shape
    lines = f"{variable.name} = {preview}", shape, variable.meaning
    return Tip("\n".join(filter(None, lines)))


class VariablesView(PaintedPanel[tuple[Variable, ...]]):
    chosen = Signal(str)
    watched = ""

    def needed_height(self) -> int:
        return max(self.row * len(self.panel), 90)

    def _at(self, pointer: QPointF | None) -> Variable | None:
        n = -1 if pointer is None else int(pointer.y() // self.row)
        return self.panel[n] if 0 <= n < len(self.panel) else None

    def hover(self, pointer: QPointF | None) -> None:
        variable = self._at(pointer)
        self.links.point(Pointed(variable.name if variable else ""))

    def click(self, pointer: QPointF) -> None:
        if variable := self._at(pointer):
            self.watched = "" if variable.name == self.watched else variable.name
            self.chosen.emit(self.watched)

    def tip(self, pointer: QPointF) -> Tip | None:
        variable = self._at(pointer)
        return Tip(variable.meaning) if variable and variable.meaning else None

    def draw(self, painter: QPainter) -> None:
        painter.setFont(font(12, mono=True))
        advance, width, row = painter.fontMetrics().horizontalAdvance, self.width(), self.row
        names = min(max((advance(each.name) for each in self.panel), default=0) + 20, width // 2)
        for n, variable in enumerate(self.panel):
            top, ink = n * row, ACCENT if variable.changed else INK
            if variable.name == self.watched:
                painter.fillRect(QRectF(0, top, width, row), LIT)
            if variable.changed:
                painter.fillRect(QRectF(0, top, width, row), ACCENT_TINT)
                painter.fillRect(QRectF(0, top, 3, row), ACCENT)
            painter.setFont(font(12, bold=variable.name == self.watched, mono=True))
            draw_text(painter, QRectF(8, top, names - 12, row), LEFT, variable.name, ink)
            painter.setFont(font(12))
            shape = painter.fontMetrics().horizontalAdvance(variable.shape) + 8
            draw_text(
                painter, QRectF(width - shape, top, shape - 2, row), RIGHT, variable.shape, MUTED
            )
            draw_text(
                painter, QRectF(names, top, width - names - shape, row), LEFT, variable.preview
            )
