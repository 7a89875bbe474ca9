"""A box for Python source, with line numbers, colours and indenting."""

import re

from PySide6.QtCore import QEvent, QMimeData, QRect, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from mlviz.views.inspector.code_view import TEXT_SIZE, tokens
from mlviz.views.theme import MUTED, WARNING_TINT, font, px

INDENT = "    "
Key = Qt.Key
OWN_KEYS = Key.Key_PageUp, Key.Key_PageDown, Key.Key_Escape  # which are the window's elsewhere


class Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        start = 0
        for word, ink in tokens(text) if text else ():
            self.setFormat(start, len(word), QColor(ink))
            start += len(word)


class LineNumbers(QWidget):
    def __init__(self, edit: "SourceEdit") -> None:
        super().__init__(edit)
        self._edit = edit

    def paintEvent(self, _: QPaintEvent) -> None:
        edit, block = self._edit, self._edit.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(edit.font())
            painter.setPen(QColor(MUTED))
            while block.isValid():
                top = int(edit.blockBoundingGeometry(block).translated(edit.contentOffset()).top())
                if top > self.height():
                    break
                box, line = (
                    QRect(0, top, self.width() - px(3), edit.fontMetrics().height()),
                    block.blockNumber() + 1,
                )
                if line in edit.marked:
                    painter.fillRect(box, QColor(WARNING_TINT))
                painter.drawText(box, Qt.AlignmentFlag.AlignRight, str(line))
                block = block.next()


class SourceEdit(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("code")
        self.setAccessibleName("Your code")
        self.marked: set[int] = set()  # lines with a warning or an error
        self._numbers, self._highlighter = LineNumbers(self), Highlighter(self.document())
        self.updateRequest.connect(lambda *_: self._numbers.update())
        self.blockCountChanged.connect(lambda _: self._place_numbers())
        self.restyle()

    def restyle(self) -> None:
        typeface = font(px(TEXT_SIZE), mono=True)
        self.setFont(typeface)
        self.setStyleSheet(f"font-family: '{typeface.family()}'; font-size: {px(TEXT_SIZE)}px;")
        self._highlighter.rehighlight()
        self._place_numbers()

    def mark(self, lines: set[int]) -> None:
        self.marked = lines
        self._numbers.update()

    def _place_numbers(self) -> None:
        digit = self.fontMetrics().horizontalAdvance("0")
        width, inside = digit * max(len(str(self.blockCount())), 2) + px(6), self.contentsRect()
        self.setTabStopDistance(len(INDENT) * digit)
        self.setViewportMargins(width, 0, 0, 0)
        self._numbers.setGeometry(inside.left(), inside.top(), width, inside.height())

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A dropped file goes on to the window, which opens it."""
        is_file = any(url.isLocalFile() for url in source.urls())
        return not is_file and super().canInsertFromMimeData(source)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_numbers()

    def event(self, event: QEvent) -> bool:
        is_own = isinstance(event, QKeyEvent) and event.key() in OWN_KEYS
        if is_own and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor, key = self.textCursor(), event.key()
        before = cursor.block().text()[: cursor.positionInBlock()]
        if self.isReadOnly():
            super().keyPressEvent(event)
        elif key == Key.Key_Escape:  # Tab indents, so this is the keyboard's way out
            self.clearFocus()
        elif key in (Key.Key_Return, Key.Key_Enter):
            indent = before[: len(before) - len(before.lstrip())]
            self.insertPlainText("\n" + indent + INDENT * before.rstrip().endswith(":"))
        elif key == Key.Key_Backtab or (key == Key.Key_Tab and cursor.hasSelection()):
            self._shift_lines(cursor, inwards=key == Key.Key_Tab)
        elif key == Key.Key_Tab:
            self.insertPlainText(INDENT)
        else:
            super().keyPressEvent(event)

    def _shift_lines(self, cursor: QTextCursor, inwards: bool) -> None:
        document = self.document()
        first, last = map(document.findBlock, (cursor.selectionStart(), cursor.selectionEnd()))
        cursor.setPosition(first.position())
        cursor.setPosition(last.position() + last.length() - 1, QTextCursor.MoveMode.KeepAnchor)
        text, start = cursor.selection().toPlainText(), first.position()
        cursor.insertText(
            re.sub("(?m)^(?=.)" if inwards else "(?m)^ {1,4}", INDENT * inwards, text)
        )
        cursor.setPosition(start, QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)
