"""Markdown with formulas. It shows nothing but its own text: no HTML, files, links or pictures."""

import math
from functools import partial
from itertools import takewhile, zip_longest
from string import punctuation
from typing import Any

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QPainter,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextImageFormat,
)
from PySide6.QtWidgets import QTextEdit, QWidget

from mlviz.lessons.markup import Math, split
from mlviz.views.theme import look, px
from mlviz.views.typesetting import MOST_FORMULAS, drawing_of, typeset, typeset_within_limits
from mlviz.views.widgets import named
from mlviz.views.workers import Worker

LONGEST_MARKDOWN = 10_000  # characters; what follows is plain text
LONGEST_SHOWN = 20_000
PLACEHOLDER = "\ue000"  # on both sides of a formula's number
AS_TYPED = {ord(sign): f"\\{sign}" for sign in punctuation}
TALLEST = 150
MIDDLE_LINE = -4.5  # above a typeset formula's baseline
SHRINK = 0.88  # from the size of a step's formula to that of the text


class SealedDocument(QTextDocument):
    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.formulas: dict[str, QImage] = {}

    def loadResource(self, type: int, name: QUrl | str) -> Any:
        # Given nothing, Qt would look for the name on disk.
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(0)
        return self.formulas.get(QUrl(name).toString(), blank)


def with_placeholders(text: str) -> tuple[str, list[Math]]:
    pieces: list[str] = []
    formulas: list[Math] = []
    for part in split(text.replace(PLACEHOLDER, "")):
        if isinstance(part, str):
            pieces.append(part)
        elif len(formulas) < MOST_FORMULAS:
            pieces.append(f"{PLACEHOLDER}{len(formulas)}{PLACEHOLDER}")
            formulas.append(part)
        else:
            pieces.append(part.source.translate(AS_TYPED))
    return "".join(pieces), formulas


def _overflow(text: str) -> str:
    hidden = len(text) - LONGEST_SHOWN
    rest = text[LONGEST_MARKDOWN:LONGEST_SHOWN]
    return f"{rest}\n… and {hidden:,} more characters." if hidden > 0 else rest


def _in_code(place: QTextCursor) -> bool:
    return place.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)


def _set_apart(place: QTextCursor) -> None:
    """Gives the cursor an empty, centred paragraph."""
    around = QTextBlockFormat()
    around.setIndent(listed.format().indent() if (listed := place.currentList()) else 0)
    if place.block().text()[: place.positionInBlock()].strip():
        place.insertBlock(around)
    if not place.atBlockEnd():
        place.insertBlock(around)
        if place.block().text().startswith(" "):
            place.deleteChar()
        place.movePosition(QTextCursor.MoveOperation.PreviousCharacter)
    centred = QTextBlockFormat()
    centred.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    place.mergeBlockFormat(centred)


class MarkdownView(QTextEdit):
    zoom = 1.0  # of its formulas, where its text is not of the usual size

    def __init__(self, background: Worker, name: str, shipped: bool = False) -> None:
        """Text that is `shipped` with mlviz is typeset without limits, which is quicker."""
        super().__init__(readOnly=True)
        self._shipped = shipped
        named(self, name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._sealed, self._background, self.text = SealedDocument(self), background, ""
        self._sealed.setDocumentMargin(0)
        self.setDocument(self._sealed)

    def show_notes(self, text: str) -> None:
        self.text = text
        markdown, formulas = with_placeholders(text[:LONGEST_MARKDOWN])
        lay_out = partial(self._lay_out, text, markdown, formulas)
        lay_out([])
        if formulas:
            typeset_all = partial(map, typeset) if self._shipped else typeset_within_limits
            drawings = typeset_all(formula.latex for formula in formulas)
            wanted = takewhile(lambda _: self.text == text, drawings)
            self._background.submit(partial(list, wanted), lay_out)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange and self._sealed.formulas:
            self.restyle()  # they are pictures, made for the last screen
        return super().event(event)

    def restyle(self) -> None:
        self.show_notes(self.text)

    def _lay_out(
        self, text: str, markdown: str, formulas: list[Math], drawings: list[bytes | None]
    ) -> None:
        if text != self.text:
            return
        features, document = QTextDocument.MarkdownFeature, self._sealed
        document.formulas = {}
        document.setLayoutEnabled(False)
        document.clear()
        document.setIndentWidth(px(18))
        document.setMarkdown(markdown, features.MarkdownDialectGitHub | features.MarkdownNoHTML)
        place = QTextCursor(document)
        for n, (formula, svg) in enumerate(zip_longest(formulas, drawings)):
            # One in a link's address is not in the text.
            if (found := document.find(f"{PLACEHOLDER}{n}{PLACEHOLDER}", place)).isNull():
                continue
            place = found
            if svg is None or _in_code(place):  # only Qt knows which indented lines are code
                place.insertText(formula.source)
                continue
            place.removeSelectedText()
            if formula.display:
                _set_apart(place)
            self._insert(place, f"formula:{n}", svg)
        if rest := _overflow(text):
            place.movePosition(QTextCursor.MoveOperation.End)
            place.insertText(rest, QTextCharFormat())
        document.setLayoutEnabled(True)
        self._laid_out()

    def _laid_out(self) -> None:
        pass

    def _insert(self, place: QTextCursor, name: str, svg: bytes) -> None:
        drawing, picture = drawing_of(svg), QTextImageFormat()
        # Qt centres it on the line, so it is padded to be even about its own middle line.
        box = drawing.viewBoxF()
        reach = max(MIDDLE_LINE - box.top(), box.bottom() - MIDDLE_LINE)
        drawing.setViewBox(QRectF(box.left(), MIDDLE_LINE - reach, box.width(), 2 * reach))
        size = (drawing.viewBoxF().size() * SHRINK * look().scale * self.zoom).boundedTo(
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
