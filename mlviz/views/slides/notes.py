"""Markdown with formulas. It shows nothing but its own text: no HTML, files, links or pictures."""

import math
import re
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QPainter,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QTextEdit, QWidget

from mlviz.views.theme import look, px
from mlviz.views.typesetting import drawing_of, typeset
from mlviz.views.widgets import named
from mlviz.views.workers import Worker

# As in Pandoc, "$5 and $6" is money: a formula has no space inside its dollar signs.
FORMULA = re.compile(r"(?<!\\)\$\$?([^\s$](?:[^$\n]{0,300}[^\s$\\])?)\$\$?(?!\d)")
PLACEHOLDER = "\ue000"
TALLEST = 150
MIDDLE_LINE = -4.5  # above a typeset formula's baseline
SHRINK = 0.88  # from the size of a step's formula to that of the text


class SealedDocument(QTextDocument):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.formulas: dict[str, QImage] = {}

    def loadResource(self, type: int, name: QUrl | str) -> Any:
        # Given nothing, Qt would look for the name on disk.
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(0)
        return self.formulas.get(QUrl(name).toString(), blank)


def _typeset_all(formulas: list[str]) -> list[bytes | None]:
    return [_typeset_or_not(latex) for latex in formulas]


def _typeset_or_not(latex: str) -> bytes | None:
    try:
        return typeset(latex)
    except Exception:  # the typesetter raises all sorts on LaTeX that it cannot read
        return None


class MarkdownView(QTextEdit):
    def __init__(self, background: Worker, name: str) -> None:
        super().__init__(readOnly=True)
        named(self, name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._sealed, self._background, self.text = SealedDocument(self), background, ""
        self._sealed.setDocumentMargin(0)
        self.setDocument(self._sealed)

    def show_notes(self, text: str) -> None:
        self.text = text = text.replace(PLACEHOLDER, "")
        formulas = FORMULA.findall(text)
        self._lay_out(text, [None] * len(formulas))
        if formulas:
            self._background.submit(partial(_typeset_all, formulas), partial(self._lay_out, text))

    def restyle(self) -> None:
        self.show_notes(self.text)

    def _lay_out(self, text: str, drawings: list[bytes | None]) -> None:
        if text != self.text:
            return
        features, document = QTextDocument.MarkdownFeature, self._sealed
        document.formulas = {}
        document.clear()
        document.setIndentWidth(px(18))
        document.setMarkdown(
            FORMULA.sub(PLACEHOLDER, text), features.MarkdownDialectGitHub | features.MarkdownNoHTML
        )
        for n, (latex, svg) in enumerate(zip(FORMULA.findall(text), drawings, strict=True)):
            if not (place := document.find(PLACEHOLDER)).isNull():
                place.insertText(latex) if svg is None else self._insert(place, f"formula:{n}", svg)
        self._laid_out()

    def _laid_out(self) -> None:
        pass

    def _insert(self, place: QTextCursor, name: str, svg: bytes) -> None:
        drawing, picture = drawing_of(svg), QTextImageFormat()
        # Qt centres it on the line, so it is padded to be even about its own middle line.
        box = drawing.viewBoxF()
        reach = max(MIDDLE_LINE - box.top(), box.bottom() - MIDDLE_LINE)
        drawing.setViewBox(QRectF(box.left(), MIDDLE_LINE - reach, box.width(), 2 * reach))
        size = (drawing.viewBoxF().size() * SHRINK * look().scale).boundedTo(
            self.screen().size().toSizeF()
        )
        image = QImage(
            (size * self.devicePixelRatioF()).toSize().expandedTo(QSize(1, 1)),
            QImage.Format.Format_ARGB32_Premultiplied,
        )
        image.fill(0)
        with QPainter(image) as painter:
            drawing.render(painter)
        self._sealed.formulas[name] = image
        picture.setName(name)
        picture.setWidth(size.width())
        picture.setHeight(size.height())
        picture.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        place.insertImage(picture)


class NotesView(MarkdownView):
    """A slide's, as tall as they need."""

    def __init__(self, background: Worker) -> None:
        super().__init__(background, "Notes")
        self.setObjectName("notes")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._laid_out()

    def _laid_out(self) -> None:
        self._sealed.setTextWidth(self.viewport().width())
        self.setFixedHeight(min(math.ceil(self._sealed.size().height()) + 2, px(TALLEST)))
