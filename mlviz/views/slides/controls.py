"""The few settings that a slide puts in reach."""

from PySide6.QtWidgets import QLineEdit, QWidget

from mlviz.algorithms.settings import settings_of
from mlviz.views.controls.fields import Field
from mlviz.views.controls.settings_form import field_for, show_settings
from mlviz.views.widgets import column, discard_children
from mlviz.views.workspace import Workspace


class SlideControls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._built: object = None
        self.fields: dict[str, Field] = {}
        self._column = column(gap=5, margins=(14, 6, 12, 0))
        self.setLayout(self._column)
        workspace.document_changed.connect(self._rebuild)
        workspace.algorithm_changed.connect(self._rebuild)
        workspace.settings_changed.connect(self._refresh)
        self.hide()

    def _rebuild(self) -> None:
        algorithm = self._workspace.setup.algorithm
        names, settings = (
            self._workspace.document.slide.script.controls,
            settings_of(algorithm.params),
        )
        if (algorithm, names) == self._built:
            self._refresh()
            return
        discard_children(self._column)
        self.fields, self._built = {}, (algorithm, names)
        for name in names:
            if name in settings and (field := field_for(self._workspace, name)):
                self.fields[name] = field
                self._column.addWidget(field)
                for box in field.findChildren(QLineEdit):  # or it would keep a clicker's keys
                    box.returnPressed.connect(box.clearFocus)
        self.setVisible(bool(self.fields))
        self._refresh()

    def _refresh(self) -> None:
        show_settings(self._workspace, self.fields, unfolded=True)
