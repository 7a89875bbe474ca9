"""The glossary, searched as one types."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QTextEdit, QWidget

from mlviz.lessons.glossary import Term, look_up
from mlviz.views.theme import MUTED
from mlviz.views.widgets import column, named, size_within_screen


def _html(term: Term) -> str:
    also = f"&nbsp; also {escape(', '.join(term.also))}" * bool(term.also)
    name = f'<b>{escape(term.name)}</b><span style="color: {MUTED.name()}">{also}</span>'
    return f"<p>{name}<br>{escape(term.meaning)}</p>"


class GlossaryDialog(QDialog):
    def __init__(self, window: QWidget, term: str) -> None:
        super().__init__(window)
        self.setWindowTitle("Glossary")
        self.search = named(QLineEdit(term, clearButtonEnabled=True), "Search the glossary")
        self.search.setPlaceholderText("Search for a term, or another name for it")
        self.found = named(QTextEdit(readOnly=True), "Terms")
        self.found.setToolTip("")
        self.found.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(column(self.search, self.found, margins=(12,)))
        size_within_screen(self, 560, 460)
        self.search.textChanged.connect(self._show)
        self.finished.connect(self.deleteLater)
        self.search.selectAll()
        self._show(term)

    def _show(self, query: str) -> None:
        self.found.setHtml("".join(map(_html, look_up(query))) or "No term has these words.")
