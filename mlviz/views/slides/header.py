"""Above the stage: the slide's title, and its question or its notes."""

from PySide6.QtWidgets import QFrame, QSizePolicy

from mlviz.views.keys import with_keys_here
from mlviz.views.markdown import NotesView
from mlviz.views.run_controller import RunController
from mlviz.views.scaling import sized
from mlviz.views.theme import font
from mlviz.views.widgets import Readout, column, label, row, text_button
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace


class SlideHeader(QFrame):
    def __init__(self, runs: RunController, workspace: Workspace, background: Worker) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._workspace, self._runs = workspace, runs
        self._with_notes = True
        self.title, self.count = Readout(font(17, bold=True)), label(style="small")
        self.reveal = text_button("Reveal", "Show the result (PageDown)")
        self.reset = text_button(
            "Reset", with_keys_here("Go back to the slide as it was captured (Ctrl+R)")
        )
        self.notes = NotesView(background)
        for button in (self.reveal, self.reset):
            sized(button, height=21)  # no taller than the title, so the canvas keeps its size
        top = row(self.title, self.reset, self.reveal, self.count, gap=8)
        self.setLayout(column(top, self.notes, gap=1, margins=(12, 4, 10, 4)))
        workspace.document_changed.connect(self._refresh)
        runs.concealed_changed.connect(self._refresh)
        self.hide()

    def show_notes(self, shown: bool) -> None:
        """Not while they are on the presenter's own screen."""
        self._with_notes = shown
        self._refresh()

    def _refresh(self) -> None:
        document, concealed = self._workspace.document, self._runs.concealed
        script = document.slide.script
        notes = script.notes if self._with_notes and not script.exercise else ""
        self.setVisible(any((script.title, notes, script.question)))
        self.title.set_text(script.title)
        self.count.setText(f"{document.current + 1} of {len(document.slides)}")
        self.reveal.setVisible(concealed and not script.exercise)
        self.reset.setVisible(document.slide.changed)
        text = script.question if concealed else notes or script.question
        self.notes.setVisible(bool(text))
        if text != self.notes.text:
            self.notes.show_notes(text)
