"""Puts text, boxes and drawings one under another on the pages of a PDF."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPdfWriter, QTextBlock, QTextDocument, QTextOption
from PySide6.QtSvg import QSvgRenderer

from mlviz.lessons.markup import Math
from mlviz.views.handouts.steps import Drawing
from mlviz.views.inspector.boxes import Box
from mlviz.views.markdown import MIDDLE_LINE, SealedDocument
from mlviz.views.scaling import saved
from mlviz.views.theme import ACCENT, ACCENT_TINT, INK, LINE, MUTED, font
from mlviz.views.typesetting import drawing_of

MARGIN, GAP, TEXT_SIZE = 56, 9, 13
BOX_SCALE = 0.85  # of the formulas and their key, which are laid out for a screen
FORMULA_SCALE = 0.76  # from the typesetter's size to that of the text
STYLE = f"""
body {{ color: {INK.name()}; }}
p, pre {{ margin-top: 3px; margin-bottom: 3px; }}
pre, code {{ font-family: 'JetBrains Mono'; font-size: 11px; white-space: pre-wrap; }}
td, th {{ padding: 2px 6px; }}
.title {{ font-size: 26px; font-weight: 600; }}
.heading {{ font-size: 19px; font-weight: 600; }}
.step {{ font-size: 14px; font-weight: 600; color: {ACCENT.name()}; }}
.strong {{ font-weight: 600; }}
.muted {{ font-size: 12px; color: {MUTED.name()}; }}
.ran {{ background-color: {ACCENT_TINT.name()}; }}
"""


def _blocks(document: QTextDocument) -> Iterator[tuple[QTextBlock, QPointF]]:
    block = document.begin()
    while block.isValid():
        yield block, document.documentLayout().blockBoundingRect(block).topLeft()
        block = block.next()


class Sheets:
    def __init__(self, writer: QPdfWriter, painter: QPainter, footer: str) -> None:
        self._writer, self._painter, self._footer = writer, painter, footer
        self.width, self._height = writer.width() - 2 * MARGIN, writer.height() - 2 * MARGIN
        self._y, self._page = 0.0, 1
        self._formulas: dict[str, tuple[QSvgRenderer, QSizeF]] = {}
        painter.translate(MARGIN, MARGIN)
        self._paint_footer()

    def turn(self) -> None:
        if self._y:
            self._writer.newPage()
            self._y, self._page = 0, self._page + 1
            self._paint_footer()

    def need(self, height: float) -> None:
        if self._y + height > self._height:
            self.turn()

    def _paint_footer(self) -> None:
        painter, area = self._painter, QRectF(0, self._height + 16, self.width, 16)
        painter.setFont(font(10))
        painter.setPen(MUTED)
        words = " ".join(self._footer.split())
        painter.drawText(
            area,
            painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, self.width - 60),
        )
        painter.drawText(area, Qt.AlignmentFlag.AlignRight, str(self._page))

    def rule(self) -> None:
        if self._y:
            self._painter.fillRect(QRectF(0, self._y + GAP, self.width, 1), LINE)
            self._y += 2 * GAP

    def formula(self, formula: Math, svg: bytes) -> str:
        """HTML that keeps a place for it in `text`, which then paints it there as vectors."""
        drawing, name = drawing_of(svg), f"formula:{len(self._formulas)}"
        box = drawing.viewBoxF()
        reach = max(MIDDLE_LINE - box.top(), box.bottom() - MIDDLE_LINE)
        drawing.setViewBox(QRectF(box.left(), MIDDLE_LINE - reach, box.width(), 2 * reach))
        size = drawing.viewBoxF().size() * min(FORMULA_SCALE, self.width / max(box.width(), 1))
        self._formulas[name] = drawing, size
        sides = f'width="{max(size.width(), 1):.0f}" height="{max(size.height(), 1):.0f}"'
        image = f'<img src="{name}" {sides} style="vertical-align: middle">'
        return f"<br>{'&nbsp;' * 8}{image}<br>" if formula.display else image

    def text(self, html: str) -> None:
        """It goes on to further pages between two lines."""
        if not html:
            return
        document, option = SealedDocument(None), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        document.setDefaultTextOption(option)
        document.setDefaultFont(font(TEXT_SIZE))
        document.setDefaultStyleSheet(STYLE)
        document.setDocumentMargin(0)
        document.setIndentWidth(24)
        document.setHtml(f"<body>{html}</body>")
        document.setTextWidth(self.width)
        top, end = 0.0, document.size().height()
        breaks = [
            corner.y() + block.layout().lineAt(n).y()
            for block, corner in _blocks(document)
            for n in range(block.layout().lineCount())
        ]
        while top < end:
            limit = top + self._height - self._y
            fitting = (y for y in (*breaks, end) if top + 1 < y <= limit)
            bottom = max(fitting, default=top if self._y else limit)
            if bottom > top:
                self._paint_text(document, QRectF(0, top, self.width, bottom - top))
            self._y, top = self._y + bottom - top + GAP, bottom
            if top < end:
                self.turn()

    def _paint_text(self, document: QTextDocument, area: QRectF) -> None:
        painter, metrics = self._painter, self._painter.fontMetrics
        with saved(painter):
            painter.translate(0, self._y - area.top())
            document.drawContents(painter, area)
            painter.setFont(font(TEXT_SIZE))
            for block, corner in _blocks(document):
                for run in block.textFormats():
                    if (name := run.format.toImageFormat().name()) in self._formulas:
                        (drawing, size), line = (
                            self._formulas[name],
                            block.layout().lineForTextPosition(run.start),
                        )
                        middle = line.y() + line.ascent() - metrics().xHeight() / 2
                        x = line.cursorToX(run.start)[0]  # type: ignore[index]
                        place = QRectF(corner + QPointF(x, middle - size.height() / 2), size)
                        if area.contains(place.center()):
                            drawing.render(painter, place)

    def boxes(self, boxes: Sequence[tuple[Box, float]], gap: float) -> None:
        """Side by side, each at its own distance from the left."""
        height = BOX_SCALE * (gap + max(box.height for box, _ in boxes))
        self.need(height)
        with saved(self._painter, BOX_SCALE):
            self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for box, x in boxes:
                box.paint(self._painter, x, self._y / BOX_SCALE + gap + box.ascent)
        self._y += height

    def skip(self) -> None:
        self._y += GAP

    def drawings(
        self, drawings: Sequence[Drawing], most_scale: float = 0.8, below: float = 0
    ) -> None:
        """Side by side, in equal shares of the width, with that much room for a caption."""
        share = (self.width + GAP) / len(drawings)
        tallest = max(1, *(each.size.height() for each in drawings))
        widest = max(1, *(each.size.width() for each in drawings))
        scale = min(most_scale, (share - GAP) / widest, 0.8 * self._height / tallest)
        self.need(scale * tallest + below)
        for n, (size, paint, _) in enumerate(drawings):
            with saved(self._painter):
                left = n * share + (share - GAP - scale * size.width()) / 2
                self._painter.translate(left, self._y)
                self._painter.scale(scale, scale)
                paint(self._painter)
        self._y += scale * tallest + GAP
