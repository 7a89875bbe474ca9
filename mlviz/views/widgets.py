"""Small pieces that the window's parts share."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QFontMetrics,
    QIcon,
    QPainter,
    QPixmap,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from mlviz.scene.marks import Glyph
from mlviz.views.plot.glyphs import sprite
from mlviz.views.scaling import Painted, sized, spaced
from mlviz.views.theme import INK, px

L = TypeVar("L", bound=QBoxLayout)
W = TypeVar("W", bound=QWidget)
FRAME = QSize(8, 40)  # for a window's border and title bar, which are not known before it shows
FINGER = 44  # pixels on the screen, at any scale, that a target needs for touch
MOST_RESIZES = 4  # of a scrolled page, each inside the one before
Part = QWidget | QLayout | None  # None is a stretch


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    """Always plain text, so that a user's names are never read as markup."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setObjectName(style)
    made.setWordWrap(wrap)
    return made


class Readout(Painted):
    """Text that changes with every frame. Unlike a QLabel, it never causes a new layout."""

    def __init__(
        self,
        font: QFont,
        shade: QColor = INK,
        align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
        lines: int = 1,
    ) -> None:
        super().__init__()
        self.text = ""
        self._font, self._shade, self._align = font, shade, align
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        sized(self, height=lines * QFontMetrics(font).lineSpacing() + 1)
        self._wraps = lines > 1

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleName(text)
            self.update()

    def paint(self, painter: QPainter) -> None:
        flags = self._align | (
            Qt.TextFlag.TextWordWrap if self._wraps else Qt.AlignmentFlag.AlignVCenter
        )
        font = QFont(self._font)
        # Text that is too long gets smaller instead of being cut off.
        for size in range(font.pixelSize(), 9, -1):
            font.setPixelSize(size)
            painter.setFont(font)
            if self.rect().contains(painter.boundingRect(self.rect(), flags, self.text)):
                break
        painter.setPen(self._shade)
        text = self.text
        if not self._wraps and font.pixelSize() <= 10:
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width())
        painter.drawText(self.rect(), flags, text)


def frame(style: str, layout: QLayout) -> QFrame:
    made = QFrame()
    made.setObjectName(style)
    made.setLayout(layout)
    return made


def _filled(layout: L, parts: tuple[Part, ...], gap: int, margins: tuple[int, ...]) -> L:
    spaced(layout, gap, (margins * 4)[:4])
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, gap: int = 6, margins: tuple[int, ...] = (0,)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, gap, margins)


def column(*parts: Part, gap: int = 6, margins: tuple[int, ...] = (0,)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margins)


class _ScrollArea(QScrollArea):
    """Text that is set anew beside a scroll bar may come out short enough to need none.

    Qt would then take the bar away and put it back until its stack overflowed, so the bar stays.
    """

    _depth = 0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Resize:
            return super().eventFilter(watched, event)
        self._depth += 1
        if self._depth > MOST_RESIZES:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        handled = super().eventFilter(watched, event)
        self._depth -= 1
        return handled

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        return super().event(event)


def scrolling(layout: QLayout) -> QScrollArea:
    area = _ScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame("page", layout))
    return area


def button(action: QAction, size: int = 19) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    sized(made, icon=size)
    made.setAccessibleName(action.text())
    return made


def named(widget: W, name: str, hint: str = "") -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(hint or name)
    return widget


def text_button(text: str, hint: str) -> QToolButton:
    made = QToolButton()
    made.setObjectName("action")
    made.setText(text)
    made.setToolTip(hint)
    return made


def dialog_buttons(dialog: QDialog, verb: str) -> tuple[QDialogButtonBox, QPushButton]:
    """Cancel, and the button that accepts. The dialog is deleted when it closes."""
    box, roles = QDialogButtonBox(), QDialogButtonBox.ButtonRole
    accept = named(box.addButton(verb, roles.AcceptRole), verb)
    named(box.addButton("Cancel", roles.RejectRole), "Cancel").setAutoDefault(False)
    accept.setDefault(True)
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    dialog.finished.connect(dialog.deleteLater)
    return box, accept


def group_icon(group: int, glyph: Glyph = "point") -> QIcon:
    return QIcon(QPixmap.fromImage(sprite(glyph, group, 16, 4)))


def discard_children(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()


def size_within_screen(window: QWidget, width: int, height: int) -> None:
    room = window.screen().availableSize() - FRAME
    window.resize(QSize(px(width), px(height)).boundedTo(room))


def ask(
    parent: QWidget, title: str, text: str, choices: Mapping[str, Callable[[], object]]
) -> None:
    """The first choice is the safe one, which Enter takes. Cancel is added."""
    box, roles = QMessageBox(parent), QMessageBox.ButtonRole
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    for n, (name, choose) in enumerate(choices.items()):
        button = box.addButton(name, roles.DestructiveRole if n else roles.AcceptRole)
        button.clicked.connect(lambda _=False, choose=choose: choose())
        if not n:
            box.setDefaultButton(button)
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.finished.connect(box.deleteLater)
    box.open()
