"""The middle of the window: the canvas, and any large panels beside it or in its place."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from mlviz.training.messages import Frame
from mlviz.views.links import Links
from mlviz.views.panels.stack import PanelStack
from mlviz.views.plot.canvas import Canvas
from mlviz.views.theme import font
from mlviz.views.widgets import Readout, column, frame, row

MOST_COLUMNS = 3


class Stage(QWidget):
    def __init__(self, canvas: Canvas, links: Links) -> None:
        super().__init__()
        self.canvas = canvas
        self.columns = [PanelStack(links, large=True) for _ in range(MOST_COLUMNS)]
        self._cards: list[QFrame] = []
        self._parts = row(canvas)
        self._parts.setStretch(0, 1)
        for stack in self.columns:
            card = frame("card", column(stack, margins=(8, 6)))
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            card.hide()
            self._cards.append(card)
            self._parts.addWidget(card, 1)
        # The canvas shows messages itself. Without one, they go here.
        self.message = Readout(font(14), align=Qt.AlignmentFlag.AlignCenter)
        self.message.setFixedHeight(22)
        self.message.hide()
        layout = column(self._parts, self.message, gap=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def use_canvas(self, used: bool) -> None:
        self.canvas.setVisible(used)
        self.message.setVisible(not used)
        self.message.set_text("")
        for stack, card in zip(self.columns, self._cards, strict=True):
            stack.show_panels((), 0)
            card.hide()

    def show_frame(self, frame: Frame, glide_ms: int | None) -> None:
        self.message.set_text(frame.message)
        if frame.picture is None and not self.canvas.isHidden():
            return  # the canvas must not change its size under a stroke
        columns = frame.picture.stage if frame.picture else ()
        for n, (stack, card) in enumerate(zip(self.columns, self._cards, strict=True)):
            stack.show_panels(columns[n] if n < len(columns) else (), glide_ms)
            card.setVisible(n < len(columns))

    def report(self, message: str) -> None:
        self.canvas.report(message)
        self.message.set_text(message)
