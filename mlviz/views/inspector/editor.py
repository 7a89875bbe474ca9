"""The Editor tab. What is typed goes into the document when it is run, or when the box is left."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent, QTextCursor
from PySide6.QtWidgets import QFrame

from mlviz.algorithms.program import Program
from mlviz.views.inspector.source_edit import SourceEdit
from mlviz.views.keys import with_keys_here
from mlviz.views.theme import MUTED, font
from mlviz.views.widgets import Readout, column, row, text_button

# On a Mac these are ⌘ and Control, so a lesson's "Ctrl+Enter" is true there too.
RUNNING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


class Editor(QFrame):
    edited = Signal(object, str)  # the program as it was, and its new source
    save_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("page")
        self.program: Program | None = None
        self.box: SourceEdit | None = None  # made when it is first looked at
        self._name, self._marked = Readout(font(12), MUTED), set[int]()
        self.run = text_button("Run", with_keys_here("Run the code as it is now (Ctrl+Enter)"))
        self.save = text_button(
            "Save the file", with_keys_here("Write the code to a file (Ctrl+S, while typing)")
        )
        self.run.clicked.connect(lambda: self.commit())
        self.save.clicked.connect(lambda: self._save())
        self._column = column(row(self._name, self.save, self.run), gap=6, margins=(8,))
        self.setLayout(self._column)

    def show_program(self, program: Program | None) -> None:
        was, self.program = self.program, program
        self._name.set_text(program.name if program else "")
        if self.box and program and program != was and self.box.toPlainText() != program.source:
            place, scrolled = self.box.textCursor().position(), self.box.verticalScrollBar().value()
            self.box.setPlainText(program.source)
            cursor = QTextCursor(self.box.document())
            cursor.setPosition(min(place, self.box.document().characterCount() - 1))
            self.box.setTextCursor(cursor)
            self.box.verticalScrollBar().setValue(scrolled)

    def mark(self, lines: set[int]) -> None:
        self._marked = lines
        if self.box:
            self.box.mark(lines)

    def commit(self) -> None:
        if self.box and self.program and self.box.document().isModified():
            self.box.document().setModified(False)
            self.edited.emit(self.program, self.box.toPlainText())

    def _save(self) -> None:
        self.commit()
        self.save_asked.emit()

    def showEvent(self, _: QShowEvent) -> None:
        if self.box is None:
            self.box = SourceEdit()
            self.box.setLineWrapMode(SourceEdit.LineWrapMode.NoWrap)  # it would hide the indents
            self.box.setPlainText(self.program.source if self.program else "")
            self.box.mark(self._marked)
            self.box.installEventFilter(self)
            self._column.addWidget(self.box, 1)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.commit()
        elif isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease:
            enters = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            runs = enters and bool(event.modifiers() & RUNNING)
            if runs or event.matches(QKeySequence.StandardKey.Save):
                event.accept()
                if event.type() == QEvent.Type.KeyPress:
                    self.commit() if runs else self._save()
                return True
        return False
