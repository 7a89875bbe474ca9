"""What the lecturer sees on the other screen."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QToolButton, QWidget

from mlviz.document.document import Document
from mlviz.training.messages import Frame
from mlviz.views.actions import Actions
from mlviz.views.markdown import MarkdownView
from mlviz.views.theme import adopt, look
from mlviz.views.widgets import FINGER, column, label, row, text_button
from mlviz.views.workers import Worker

ROOM = 760, 440  # that its text is sized for
TEXT_SIZES = {"QLabel, QToolButton": 14, "#title": 22, "#question, #notes": 17}


class PresenterWindow(QFrame):
    closed = Signal()

    def __init__(self, keys: list[QAction], commands: Actions, background: Worker) -> None:
        super().__init__()
        self.setObjectName("page")
        self.setWindowTitle("mlviz: the presenter's notes")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.addActions(keys)
        self.title, self.upcoming = _words("title"), _words()
        self.position, self.step = label(), _words("small")
        self.question = MarkdownView(background, "Question")
        self.notes = MarkdownView(background, "Notes")
        self.question.setObjectName("question")
        self.notes.setObjectName("notes")
        self.question_heading = label(style="heading")
        self.previous = _button("Previous", commands.retreat)
        self.next = _button("Next", commands.advance)
        self.swap = _button("Swap the screens", commands.swap_screens)
        self.exit = _button("Stop presenting", commands.present)
        self.one_screen = text_button("Notes on the slide", "Close this window")
        self.one_screen.clicked.connect(self.close)
        top = row(self.title, self.position)
        top.setStretch(0, 1)
        buttons = row(self.previous, self.next, None, self.one_screen, self.swap, self.exit)
        asked, notes = (self.question_heading, self.question), label("NOTES", "heading")
        parts = column(top, self.step, *asked, notes, self.notes, self.upcoming, buttons)
        parts.setStretchFactor(self.question, 1)
        parts.setStretchFactor(self.notes, 3)
        parts.setSizeConstraint(parts.SizeConstraint.SetNoConstraint)
        self._page = QWidget()
        self._page.setLayout(parts)
        self._page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(column(self._page, margins=(18, 14)))
        adopt(self)

    def show_slide(self, document: Document, concealed: bool) -> None:
        script, after = document.slide.script, document.slides[document.current + 1 :]
        self.title.setText(script.title or f"Slide {document.current + 1}")
        self.position.setText(f"{document.current + 1} of {len(document.slides)}")
        title = after and (after[0].script.title or f"slide {document.current + 2}")
        self.upcoming.setText(f"Next: {title}" if after else "This is the last slide.")
        self.question_heading.setText("QUESTION, STILL OPEN" if concealed else "QUESTION, REVEALED")
        for part in (self.question_heading, self.question):
            part.setVisible(bool(script.question))
        for view, text in ((self.question, script.question), (self.notes, script.notes)):
            if text != view.text:
                view.show_notes(text)

    def show_frame(self, frame: Frame, _glide_ms: int | None = None) -> None:
        unit = "Iteration" if frame.request.comparing else "Step"
        title = f": {frame.picture.title}" if frame.picture else ""
        self.step.setText(f"{unit} {frame.step:,}{', the last' * frame.at_end}{title}")

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.restyle()

    def restyle(self) -> None:
        """Its text suits its own screen, whereas the interface's scale suits the audience's."""
        scale = max(min(self.width() / ROOM[0], self.height() / ROOM[1]), 1)
        rules = (
            f"{part} {{ font-size: {size * scale:.0f}px; }}" for part, size in TEXT_SIZES.items()
        )
        small = f"#small, #heading {{ font-size: {12 * scale:.0f}px; }}"
        buttons = (
            f"#action {{ padding: 0 {9 * scale:.0f}px; height: {max(FINGER, 30 * scale):.0f}px; }}"
        )
        self._page.setStyleSheet(" ".join([*rules, small, buttons]))
        for view in (self.question, self.notes):
            view.zoom = scale / look().scale * TEXT_SIZES["#question, #notes"] / 14
            view.restyle()

    def closeEvent(self, _: QCloseEvent) -> None:
        self.closed.emit()


def _words(style: str = "") -> QLabel:
    made = label(style=style, wrap=True)
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return made


def _button(text: str, action: QAction) -> QToolButton:
    made = text_button(text, action.toolTip())
    made.clicked.connect(action.trigger)
    return made
