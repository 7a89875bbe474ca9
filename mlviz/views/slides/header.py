"""Above the stage: the slide's title, and its question or its notes."""

from PySide6.QtWidgets import QFrame, QSizePolicy

from mlviz.views.run_controller import RunController
from mlviz.views.scaling import sized
from mlviz.views.slides.deck import Deck
from mlviz.views.slides.notes import NotesView
from mlviz.views.theme import font
from mlviz.views.widgets import Readout, column, label, row, text_button
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace


class SlideHeader(QFrame):
    def __init__(
        self, deck: Deck, runs: RunController, workspace: Workspace, background: Worker
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._deck, self._runs = deck, runs
        self.title, self.count = Readout(font(17, bold=True)), label(style="small")
        self.reveal = text_button("Reveal", "Show the result (PageDown)")
        self.reset = text_button("Reset", "Go back to the slide as it was captured (Ctrl+R)")
        self.notes = NotesView(background)
        for button in (self.reveal, self.reset):
            sized(button, height=21)  # no taller than the title, so the canvas keeps its size
        top = row(self.title, self.reset, self.reveal, self.count, gap=8)
        self.setLayout(column(top, self.notes, gap=2, margins=(12, 6, 10, 6)))
        deck.changed.connect(self._refresh)
        runs.concealed_changed.connect(self._refresh)
        for changed in (workspace.edited, workspace.started_afresh, deck.changed):
            changed.connect(lambda: self.reset.setVisible(deck.departed))
        self.hide()

    def _refresh(self) -> None:
        slide, order, concealed = self._deck.slide, self._deck.order, self._runs.concealed
        self.setVisible(
            slide is not None
            and any((slide.script.title, slide.script.notes, slide.script.question))
        )
        if slide is not None:
            self.title.set_text(slide.script.title)
            self.count.setText(f"{order.current + 1} of {len(order.slides)}")
            self.reveal.setVisible(concealed)
            text = (
                slide.script.question if concealed else slide.script.notes or slide.script.question
            )
            self.notes.setVisible(bool(text))
            if text != self.notes.text:
                self.notes.show_notes(text)
