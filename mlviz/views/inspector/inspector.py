"""The right-hand side: Inside, Maths & code, Scores and the note, over the headline figures."""

from dataclasses import replace
from itertools import accumulate

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QTabWidget, QWidget

from mlviz.document.layout import CANVAS
from mlviz.maths.working import Working
from mlviz.training.messages import Frame
from mlviz.views.inspector.data_page import DataPage
from mlviz.views.inspector.editor import Editor
from mlviz.views.inspector.maths_page import MathsPage
from mlviz.views.inspector.note_view import NoteView
from mlviz.views.inspector.page_fit import PageFit
from mlviz.views.inspector.scores_page import ScoresPage
from mlviz.views.keys import with_keys_here
from mlviz.views.links import Links
from mlviz.views.panels.stack import PanelStack
from mlviz.views.plot.text import text_width
from mlviz.views.scaling import spaced
from mlviz.views.theme import MUTED, font, px
from mlviz.views.widgets import Readout, column, frame, named, row, scrolling
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace

TABS = ("inside", "maths", "scores", "data", "note", "editor")
NARROW = 350
CONCEALED = "The formulas and the code are hidden until you reveal the result."
PAGE_MARGINS = (14, 10, 12, 4)


class Inspector(QFrame):
    def __init__(
        self,
        workspace: Workspace,
        background: Worker,
        links: Links,
        maths: MathsPage,
        scores: ScoresPage,
    ) -> None:
        super().__init__()
        self.setObjectName("side")
        self.setMinimumWidth(280)
        self._workspace, self.data = workspace, DataPage(links)
        self.inside, self.scores = PanelStack(links), scores
        self.inside_page = scrolling(column(self.inside, margins=PAGE_MARGINS))
        self.scores_page = scrolling(column(self.scores, margins=PAGE_MARGINS))
        self.maths, self.note = maths, NoteView(background)
        self.editor = Editor()
        self.tabs = QTabWidget(usesScrollButtons=False)
        pages = {
            "Inside": self.inside_page,
            "Maths && code": self.maths,
            "Scores": self.scores_page,
            "Data": self.data,
            "Note": self.note,
            "Editor": self.editor,
        }
        named(self.tabs.tabBar(), "Tabs", with_keys_here("Ctrl+1 to Ctrl+4, and F1"))
        for title, page in pages.items():
            self.tabs.addTab(page, title)
        self.tiles = [(Readout(font(12), MUTED), Readout(font(20, bold=True))) for _ in range(3)]
        self._tile_columns = [column(*tile, gap=0, margins=(8, 6, 2, 5)) for tile in self.tiles]
        self._cards = [frame("card", each) for each in self._tile_columns]
        self._figures = row(*self._cards, margins=(8, 8, 8, 10))
        self.body = frame("page", column(self.tabs, self._figures, gap=0))
        # An exercise above it may need the room, and the window must not outgrow the screen.
        for part in (self, self.body):
            part.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.column = column(self.body, gap=0)
        self.column.setStretch(0, 1)
        self.setLayout(self.column)
        self._presenting = self.concealed = False
        self._fits = PageFit(self.inside_page), PageFit(self.scores_page)
        self.pages = dict(zip(TABS, pages.values(), strict=True))
        self.tabs.currentChanged.connect(self._follow_click)
        workspace.algorithm_changed.connect(self._follow_algorithm)
        workspace.edited.connect(lambda: self.data.show_setup(workspace.setup))
        workspace.view_changed.connect(self._show_tab)

    @property
    def wanted(self) -> dict[str, object]:
        page = None if self._workspace.setup.layout.inspector_folded else self.pages[self.tab]
        return {
            "panels": page is self.inside_page,
            "scores": page is self.scores_page,
            "workings": page is self.maths,
            "table": page is self.data,
            "reference": self.scores.reference,
        }

    @property
    def tab(self) -> str:
        """Until the user picks one, each algorithm opens on the tab that shows it best."""
        usual = "inside" if self._workspace.setup.example.inside_first else "maths"
        tab = self._workspace.view.tab
        return usual if not tab or (tab == "editor" and not self._is_own) else tab

    @property
    def _is_own(self) -> bool:
        return self._workspace.setup.algorithm.program is not None

    def _follow_algorithm(self) -> None:
        setup = self._workspace.setup
        subject = setup.method if setup.is_resampled else setup.algorithm.id
        self.note.show_note("your-own-code" if self._is_own else subject)
        self._offer_tabs()

    def _offer_tabs(self) -> None:
        """The editor takes the note's place, so that the tabs still fit."""
        offered = {"data": True, "note": not self._is_own, "editor": self._is_own}
        with QSignalBlocker(self.tabs):
            for name, wanted in offered.items():
                stays = name == "editor" or not self._presenting
                self.tabs.setTabVisible(TABS.index(name), wanted and stays)
        if self.tabs.isTabVisible(TABS.index(self.tab)):
            self._show_tab()
        self._follow_click(self.tabs.currentIndex())

    @property
    def first_panel(self) -> str:
        """Of the tab that is open."""
        if self.tab in ("inside", "scores"):
            names = self.inside.names if self.tab == "inside" else self.scores.names
            return next(filter(None, names), CANVAS)
        return {"maths": self.maths.view, "data": "data"}.get(self.tab, CANVAS)

    def name_at(self, widget: QWidget) -> str:
        """Of the panel that holds the widget, unless it is in a stack of panels."""
        if self.maths.isAncestorOf(widget):
            return "code" if self.maths.code_half.isAncestorOf(widget) else self.maths.view
        return "data" if self.data.isAncestorOf(widget) else ""

    def show_tab(self, name: str) -> None:
        again = name == self.tab and self.data.isVisible()
        self._workspace.lay_out(replace(self._workspace.setup.layout, inspector_folded=False))
        self._workspace.look(tab=name)
        if name == "data" and (again or self.data.is_empty):
            self.data.start_typing()

    def _show_tab(self) -> None:
        self.tabs.setCurrentWidget(self.pages[self.tab])

    def _follow_click(self, index: int) -> None:
        if TABS[index] != self.tab:
            self._workspace.look(tab=TABS[index])

    def resizeEvent(self, _: QResizeEvent) -> None:
        narrow = self.width() < px(NARROW)
        self.tabs.setTabText(TABS.index("maths"), "Maths" if narrow else "Maths && code")

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        self._offer_tabs()
        self.tabs.tabBar().setStyleSheet(
            f"QTabBar::tab {{ padding-top: {px(5)}px; padding-bottom: {px(4)}px; }}" * presenting
        )
        spaced(self._figures, *((4, (6, 2, 5, 3)) if presenting else (6, (8, 8, 8, 10))))
        for tile in self._tile_columns:
            spaced(tile, 0, (6, 2, 2, 1) if presenting else (8, 6, 2, 5))
        for part in (self.maths.code_half, self.maths.worked_row):
            part.setVisible(not presenting)
        self.maths.upper.show()
        self.scores.set_presenting(presenting)
        for fit in self._fits:
            fit.set_presenting(presenting)

    def _tile_widths(self, names: list[str]) -> list[int]:
        """While presenting, of as many tiles as can be named in full. The scores need none."""
        widths = [max(round(text_width(name, 10)), 44) + 16 for name in names]
        fitting = sum(px(total + 8) <= self.width() for total in accumulate(widths))
        return [] if self.tab == "scores" else widths[:fitting]

    def clear(self) -> None:
        self._show(None, 0)

    def show_frame(self, frame: Frame, glide_ms: int | None) -> None:
        if not frame.request.hurried or frame.picture is None:
            self._show(None if self.concealed else frame, glide_ms)

    def _show(self, frame: Frame | None, glide_ms: int | None) -> None:
        picture = frame.picture if frame else None
        self.inside.show_panels(picture.panels if picture else (), glide_ms)
        self.scores.show_frame(frame, glide_ms)
        self.data.show_frame(frame)
        # The room has space for the formulas or the code, and Step into asks for the code.
        wants_code = self._is_own or bool(frame and frame.finer)
        self.maths.code_half.setVisible(not self._presenting or wants_code)
        self.maths.upper.setVisible(not (self._presenting and self._is_own))
        if picture is None or self.tabs.currentWidget() is self.maths:
            self.maths.show_frame(frame, glide_ms)
        if self.concealed:
            self.maths.formulas.show_working(Working(), CONCEALED)
        figures = picture.figures if picture else ()
        shares = self._tile_widths([name for name, _ in figures]) if self._presenting else []
        figures = figures[: len(shares)] if self._presenting else figures
        for n, (card, tile) in enumerate(zip(self._cards, self.tiles, strict=True)):
            card.setVisible(n < len(figures))
            if (share := shares[n] if n < len(shares) else 0) != self._figures.stretch(n):
                self._figures.setStretch(n, share)
            for readout, text in zip(
                tile, figures[n] if n < len(figures) else ("", ""), strict=True
            ):
                readout.set_text(text)
