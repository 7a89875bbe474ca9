"""The step's variables, with those that it changed marked. A click shows one large."""

import math
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QPainter

from mlviz.debugger.values import Variable, one_by_one
from mlviz.scene.panels import Tip
from mlviz.training.messages import Pointed
from mlviz.training.workings import Workings
from mlviz.views.links import Links
from mlviz.views.panels.painted import LEFT, LIT, RIGHT, PaintedPanel, draw_text
from mlviz.views.panels.stack import PanelStack
from mlviz.views.plot.text import text_width
from mlviz.views.theme import ACCENT, ACCENT_TINT, INK, MUTED, font

LONGEST_PREVIEW = 240


def tip_of(variable: Variable) -> Tip:
    preview = variable.preview
    preview = preview if len(preview) <= LONGEST_PREVIEW else f"{preview[:LONGEST_PREVIEW]}…"
    shape = f"shape {variable.shape}" if variable.shape.startswith("(") else variable.shape
    lines = f"{variable.name} = {preview}", shape, variable.meaning
    return Tip("\n".join(filter(None, lines)))


class VariablesView(PaintedPanel[tuple[Variable, ...]]):
    chosen = Signal()

    def __init__(self, links: Links) -> None:
        super().__init__(links, large=False)
        self.setAccessibleName("Variables")
        self.watched, self.panel = "", ()
        self.opened = PanelStack(links, buttons=())  # lies under the watched variable's line
        self.opened.setParent(self)

    def fit_text(self) -> None:
        self.restyle()

    def show_workings(self, workings: Workings | None, glide_ms: int | None = 0) -> None:
        variables, watched = (workings.variables, workings.watched) if workings else ((), None)
        self.opened.show_panels((watched,) if watched else (), glide_ms)
        self.opened.setVisible(watched is not None)
        self.show_panel(one_by_one(variables), glide_ms)

    def tops(self) -> list[float]:
        """Of each variable's line, and then the end."""
        gap = 0 if self.opened.isHidden() else self.opened.sizeHint().height() / self.scale
        heights = (self.row + gap * (each.name == self.watched) for each in self.panel)
        return list(accumulate(heights, initial=0))

    def needed_height(self) -> int:
        tops = self.tops()
        for variable, top, end in zip(self.panel, tops, tops[1:], strict=False):
            if variable.name == self.watched:
                edges = 8, top + self.row, self.width() - 8, end - top - self.row
                self.opened.setGeometry(*(round(edge * self.scale) for edge in edges))
        return max(math.ceil(tops[-1]), 90)

    def _at(self, pointer: QPointF | None) -> Variable | None:
        lines = zip(self.panel, self.tops(), strict=False)
        under = (each for each, top in lines if pointer and 0 <= pointer.y() - top < self.row)
        return next(under, None)

    def hover(self, pointer: QPointF | None) -> None:
        variable = self._at(pointer)
        self.links.point(Pointed(variable.name if variable else ""))

    def click(self, pointer: QPointF) -> None:
        if variable := self._at(pointer):
            self.watched = "" if variable.name == self.watched else variable.name
            self.chosen.emit()

    def tip(self, pointer: QPointF) -> Tip | None:
        variable = self._at(pointer)
        shown = variable and variable.meaning and variable.name != self.watched
        return Tip(variable.meaning) if variable and shown else None

    def draw(self, painter: QPainter) -> None:
        width, row = self.width(), self.row
        longest = max((len(each.name) for each in self.panel), default=0)
        names = min(
            longest * QFontMetricsF(font(12, mono=True)).averageCharWidth() + 20, width * 0.4
        )
        for variable, top in zip(self.panel, self.tops(), strict=False):
            is_watched = variable.name == self.watched
            if variable.changed or is_watched:
                painter.fillRect(
                    QRectF(0, top, width, row), ACCENT_TINT if variable.changed else LIT
                )
            if variable.changed:
                painter.fillRect(QRectF(0, top, 3, row), ACCENT)
            painter.setFont(font(12, bold=is_watched, mono=True))
            ink = ACCENT if variable.changed else INK
            draw_text(painter, QRectF(8, top, names - 12, row), LEFT, variable.name, ink)
            painter.setFont(font(12))
            shape = text_width(variable.shape, 12) + 8
            draw_text(
                painter, QRectF(width - shape, top, shape - 2, row), RIGHT, variable.shape, MUTED
            )
            space = int(width - names - shape)
            preview = painter.fontMetrics().elidedText(
                variable.preview, Qt.TextElideMode.ElideRight, space - 2
            )
            draw_text(painter, QRectF(names, top, space, row), LEFT, preview)
