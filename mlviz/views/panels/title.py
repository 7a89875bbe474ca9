"""A panel's title, with the buttons that put it on the stage or take it off."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip

from mlviz.views.icons import draw_icon
from mlviz.views.links import Links
from mlviz.views.panels.painted import LEFT, draw_text
from mlviz.views.scaling import Painted, saved, sized
from mlviz.views.theme import ACCENT, MUTED, UNGROUPED, font

BUTTON_WIDTH = 21
SMALLEST_TEXT = 10


class Button(NamedTuple):
    icon: str
    hint: str
    signal: str  # of the links


BESIDE = Button(
    "view-split-vertical", "Put it on the stage, beside the rest (Shift+Z)", "beside_asked"
)
FILL = Button("arrow-expand", "Fill the stage with it (Z)", "fill_asked")
EXPORT = Button("export-variant", "Export it as a picture", "export_asked")
CLOSE = Button("close", "Take it off the stage (Shift+Z)", "close_asked")
OFF_STAGE, ON_STAGE = (BESIDE, FILL), (EXPORT, FILL, CLOSE)


class PanelTitle(Painted):
    """The hint and the buttons are for the screen, and are left out of an export."""

    def __init__(
        self, links: Links, size: int = 12, buttons: tuple[Button, ...] = OFF_STAGE
    ) -> None:
        super().__init__()
        self.name = self.text = self.hint = ""
        self.buttons, self._links = buttons, links
        self._hovered: Button | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(BUTTON_WIDTH * len(buttons))
        self.setMouseTracking(True)
        self.set_size(size)

    def set_size(self, size: int) -> None:
        self._size = size
        sized(self, height=round(1.25 * size) + 1)

    def show_title(self, name: str, text: str, hint: str = "") -> None:
        if (name, text, hint) != (self.name, self.text, self.hint):
            self.name, self.text, self.hint = name, text, hint
            self.setAccessibleName(text or name)
            self.update()

    def place_of_button(self, button: Button) -> QRect:
        left = self.width() - BUTTON_WIDTH * (len(self.buttons) - self.buttons.index(button))
        return QRect(left, 0, BUTTON_WIDTH, self.height())

    def _at(self, place: QPointF) -> Button | None:
        under = (b for b in self.buttons if self.place_of_button(b).contains(place.toPoint()))
        return next(under, None)

    def _draw_title(self, painter: QPainter, room: float) -> float:
        """Text that is too long gets smaller before it is cut. Returns its width."""
        for size in range(self._size, SMALLEST_TEXT - 1, -1):
            painter.setFont(font(size, bold=True))
            if (width := painter.fontMetrics().horizontalAdvance(self.text)) < room:
                break
        draw_text(painter, QRectF(0, 0, room, self.height()), LEFT, self.text)
        return width

    def paint(self, painter: QPainter) -> None:
        self._draw_title(painter, self.width())

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter, saved(painter, self.scale):
            room = self.width() - BUTTON_WIDTH * len(self.buttons)
            left = self._draw_title(painter, room) + 8
            painter.setFont(font(max(round(0.7 * self._size), 11)))
            if left + painter.fontMetrics().horizontalAdvance(self.hint) < room:
                draw_text(
                    painter, QRectF(left, 0, room - left, self.height()), LEFT, self.hint, MUTED
                )
            for button in self.buttons:
                place, ink = (
                    self.place_of_button(button),
                    ACCENT if button is self._hovered else UNGROUPED,
                )
                spare = max(place.height() - 17, 0) // 2
                draw_icon(painter, place.adjusted(0, spare, 0, -spare), button.icon, ink)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = self._at(self.place_of(event))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if button := self._at(self.place_of(event)):
            getattr(self._links, button.signal).emit(self.name)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hovered = None
            self.update()
        elif isinstance(event, QHelpEvent):
            button = self._at(QPointF(event.pos()) / self.scale)
            words = button.hint if button else self.hint.replace("<", "‹")
            QToolTip.showText(event.globalPos(), words, self)
            return True
        return super().event(event)
