"""An algorithm's note, whose terms lead to the glossary."""

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QMouseEvent, QShowEvent, QTextBlockFormat, QTextCursor

from mlviz.views.markdown import MarkdownView
from mlviz.views.theme import RESOURCES
from mlviz.views.workers import Worker


class NoteView(MarkdownView):
    term_clicked = Signal(str)

    def __init__(self, background: Worker) -> None:
        super().__init__(background, "Note", shipped=True)
        self.setToolTip("")
        self.document().setDocumentMargin(14)
        self.viewport().setMouseTracking(True)
        self._id = ""

    def show_note(self, id: str) -> None:
        """Its formulas are slow to typeset, so they wait until it is looked at."""
        self._id = id
        if self.isVisible():
            self.show_notes((RESOURCES / "notes" / f"{id}.md").read_text(encoding="utf-8"))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._id:
            self.show_note(self._id)

    def _laid_out(self) -> None:
        airy, everything = QTextBlockFormat(), QTextCursor(self.document())
        airy.setTopMargin(8)
        everything.select(QTextCursor.SelectionType.Document)
        everything.mergeBlockFormat(airy)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        on_term, shapes = self.anchorAt(event.position().toPoint()), Qt.CursorShape
        self.viewport().setCursor(shapes.PointingHandCursor if on_term else shapes.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if link := self.anchorAt(event.position().toPoint()):
            self.term_clicked.emit(QUrl(link).fragment().replace("_", " "))
