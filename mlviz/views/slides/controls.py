"""The few settings that a slide puts in reach."""

from PySide6.QtWidgets import QWidget

from mlviz.algorithms.settings import settings_of
from mlviz.views.controls.fields import Field
from mlviz.views.controls.settings_form import field_for, show_settings
from mlviz.views.slides.deck import Deck
from mlviz.views.widgets import column, discard_children
from mlviz.views.workspace import Workspace


class SlideControls(QWidget):
    def __init__(self, deck: Deck, workspace: Workspace) -> None:
        super().__init__()
        self._deck, self._workspace = deck, workspace
        self.fields: dict[str, Field] = {}
        self._column = column(gap=5, margins=(14, 10, 12, 0))
        self.setLayout(self._column)
        deck.changed.connect(self._rebuild)
        workspace.algorithm_changed.connect(self._rebuild)
        workspace.settings_changed.connect(self._refresh)
        self.hide()

    def _rebuild(self) -> None:
        discard_children(self._column)
        slide, settings = self._deck.slide, settings_of(self._workspace.algorithm.params)
        self.fields = {}
        for name in (slide and slide.script.controls) or ():
            if name in settings and (field := field_for(self._workspace, name)):
                self.fields[name] = field
                self._column.addWidget(field)
        self.setVisible(bool(self.fields))
        self._refresh()

    def _refresh(self) -> None:
        show_settings(self._workspace, self.fields, unfolded=True)
