"""The right-hand side: Inside, Maths & code, Scores and the note, over the headline figures."""

from dataclasses import replace

from PySide6.QtWidgets import QFrame, QTabWidget

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.example import Example
from mlviz.scene.network import Network
from mlviz.scene.panels import Panel, Plot
from mlviz.training.messages import Frame
from mlviz.views.inspector.data_page import DataPage
from mlviz.views.inspector.maths_page import MathsPage
from mlviz.views.inspector.note_view import NoteView
from mlviz.views.inspector.scores_page import ScoresPage
from mlviz.views.links import Links
from mlviz.views.panels.stack import PanelStack
from mlviz.views.theme import MUTED, font, look
from mlviz.views.widgets import Readout, column, frame, named, row, scrolling
from mlviz.views.workers import Worker

TABS = ("inside", "maths", "scores", "data", "note")
PAGE_MARGINS = (14, 10, 12, 4)


class Inspector(QFrame):
    def __init__(
        self, background: Worker, links: Links, maths: MathsPage, scores: ScoresPage, data: DataPage
    ) -> None:
        super().__init__()
        self.setObjectName("side")
        self.setMinimumWidth(280)
        self.inside, self.scores = PanelStack(links), scores
        self.inside_page = scrolling(column(self.inside, margins=PAGE_MARGINS))
        self.scores_page = scrolling(column(self.scores, margins=PAGE_MARGINS))
        self.maths, self.note = maths, NoteView(background)
        self.tabs = QTabWidget(usesScrollButtons=False)
        pages = {
            "Inside": self.inside_page,
            "Maths && code": self.maths,
            "Scores": self.scores_page,
            "Data": data,
            "Note": self.note,
        }
        named(self.tabs.tabBar(), "Tabs", "Ctrl+1 to Ctrl+4, and F1")
        for title, page in pages.items():
            self.tabs.addTab(page, title)
        self.tiles = [(Readout(font(12), MUTED), Readout(font(20, bold=True))) for _ in range(3)]
        self._cards = [
            frame("card", column(*tile, gap=0, margins=(8, 6, 2, 5))) for tile in self.tiles
        ]
        self.column = column(self.tabs, row(*self._cards, margins=(8, 8, 8, 10)), gap=0)
        self.setLayout(self.column)
        # Until the user picks a tab, each algorithm opens on the one that shows it best.
        self._tab_chosen = self._presenting = self.concealed = False
        self.pages = dict(zip(TABS, pages.values(), strict=True))
        self.tabs.tabBarClicked.connect(self._remember_choice)

    @property
    def wanted(self) -> dict[str, object]:
        page = self.tabs.currentWidget()
        return {
            "panels": page is self.inside_page,
            "scores": page is self.scores_page,
            "workings": page is self.maths,
            **self.maths.wanted,
            "scoring": self.scores.scoring,
            "reference": self.scores.reference,
        }

    @property
    def tab(self) -> str:
        return TABS[self.tabs.currentIndex()]

    def show_tab(self, name: str) -> None:
        self.tabs.setCurrentWidget(self.pages[name])

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        for name in ("data", "note"):
            self.tabs.setTabVisible(TABS.index(name), not presenting)

    def _fitted(self, panels: tuple[Panel, ...]) -> tuple[Panel, ...]:
        """Nobody scrolls with a clicker, so the first two panels share the height."""
        if not self._presenting:
            return panels
        room = self.inside_page.height() / look().scale - 14
        heights = [getattr(panel, "height", 90) + 28 for panel in panels[:2]]
        share = min(max(room / max(sum(heights), 1), 0.6), 1)
        return tuple(
            replace(panel, height=int(share * (panel.height + 28)) - 28)
            if isinstance(panel, Plot | Network)
            else panel
            for panel in panels
        )

    def _remember_choice(self) -> None:
        self._tab_chosen = True

    def show_algorithm(self, algorithm: AnyAlgorithm) -> None:
        self.note.show_note(algorithm.id)

    def start_afresh(self, example: Example) -> None:
        self._show(None, 0)
        if not self._tab_chosen:
            self.tabs.setCurrentWidget(self.inside_page if example.inside_first else self.maths)

    def show_frame(self, frame: Frame, glide_ms: int | None) -> None:
        if not frame.request.hurried or frame.picture is None:
            self._show(None if self.concealed else frame, glide_ms)

    def _show(self, frame: Frame | None, glide_ms: int | None) -> None:
        picture = frame.picture if frame else None
        self.inside.show_panels(self._fitted(picture.panels) if picture else (), glide_ms)
        self.scores.show_frame(frame, glide_ms)
        if picture is None or self.tabs.currentWidget() is self.maths:
            self.maths.show_frame(frame, glide_ms)
        figures = picture.figures if picture else ()
        for n, (card, tile) in enumerate(zip(self._cards, self.tiles, strict=True)):
            card.setVisible(n < len(figures))
            for readout, text in zip(
                tile, figures[n] if n < len(figures) else ("", ""), strict=True
            ):
                readout.set_text(text)
