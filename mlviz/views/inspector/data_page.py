"""The Data tab: the rows that the algorithm learns from, to be read and typed into."""

from PySide6.QtCore import QEvent, QModelIndex
from PySide6.QtWidgets import QWidget

from mlviz.document.setup import Setup
from mlviz.training.messages import Frame
from mlviz.views.inspector.sheet_model import SheetModel
from mlviz.views.inspector.sheet_view import SheetView
from mlviz.views.keys import with_keys_here
from mlviz.views.links import Links
from mlviz.views.panels.title import PanelTitle
from mlviz.views.scaling import sized
from mlviz.views.theme import MUTED, font
from mlviz.views.widgets import Readout, column, row, text_button

COMPUTED_NOTE = "Shaded: computed at this step."
CUT_NOTE = "Not all columns fit."
TYPING_NOTE = "Type a row, with Tab between its cells, and press Enter."


class DataPage(QWidget):
    def __init__(self, links: Links, large: bool = False) -> None:
        super().__init__()
        self._links, self._large = links, large
        self.model = SheetModel(self, links)
        self.view, self.note = (
            SheetView(self.model, large),
            Readout(font(16 if large else 12), MUTED),
        )
        self._setup: Setup | None = None
        self._followed: object = None
        parts = column(self.view, self.note, gap=4, margins=(0,) if large else (10, 8, 8, 0))
        if not large:  # on the stage, its card has a title, and the keys do the rest
            self.add = text_button("Add a row", "Go to the blank row at the end")
            self.remove = text_button("Remove", with_keys_here("Remove the selected rows (Del)"))
            self.add.clicked.connect(self.start_typing)
            self.remove.clicked.connect(self.view.remove_selected)
            buttons = sized(PanelTitle(links), 42)
            buttons.show_title("data", "")
            parts.insertLayout(0, row(None, self.add, self.remove, buttons))
        self.setLayout(parts)
        self.view.entered.connect(lambda index: links.hover(self._id_at(index)))
        self.view.horizontalScrollBar().rangeChanged.connect(lambda *_: self._show_note())
        self.view.pressed.connect(self._pick)
        links.lights_changed.connect(self.view.viewport().update)

    @property
    def is_empty(self) -> bool:
        return not self.model.blank_row

    def start_typing(self) -> None:
        self.view.start_typing()

    def show_setup(self, setup: Setup) -> None:
        self._setup = setup
        self._follow()

    def show_frame(self, frame: Frame | None) -> None:
        """There is no frame while a slide's result is hidden."""
        self.model.show_table(frame.picture.table if frame and frame.picture else None)
        self._describe()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._follow()
        elif event.type() == QEvent.Type.Leave:
            self._links.hover(None)
        return super().event(event)

    def _follow(self) -> None:
        if (setup := self._setup) is None or not self.isVisible():
            return
        shown = setup.data, setup.kind, setup.share_for_testing, setup.seed
        if shown != self._followed:
            self._followed = shown
            self.model.follow(setup)
            self._describe()
            if not self._large:
                self.add.setEnabled(self.model.sheet is not None)

    def _describe(self) -> None:
        self.view.fit_columns()
        self._show_note()

    def _show_note(self) -> None:
        invites = self.model.sheet is not None and not self._large
        note = COMPUTED_NOTE if self.model.computed else TYPING_NOTE * invites
        cut = self._large and self.view.horizontalScrollBar().maximum()  # unseen in an export
        self.note.set_text(f"{note} {CUT_NOTE}".strip() if cut else note)

    def _id_at(self, index: QModelIndex) -> int | None:
        sheet = self.model.sheet
        return sheet.id(index.row()) if sheet and index.row() < self.model.blank_row else None

    def _pick(self, index: QModelIndex) -> None:
        if (id := self._id_at(index)) is not None:
            self._links.pick(id)
