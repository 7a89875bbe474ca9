"""Chooses data that is not points: documents, ratings or a matrix."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mlviz.data.samples import samples
from mlviz.views.controls.fields import Combo
from mlviz.views.controls.points_panel import test_share_field
from mlviz.views.widgets import column, label, row, text_button
from mlviz.views.workspace import Workspace


class RowsPanel(QWidget):
    edit_asked = Signal()
    open_asked = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._count, self._title = label(style="small"), label(style="small", wrap=True)
        self.samples = Combo("Sample", {}, lambda name: workspace.load(samples()[name], fit=True))
        self.samples.setPlaceholderText("Made-up samples…")
        self.edit = text_button("Edit", "Show the rows in the Data tab")
        self.open = text_button("Open your own…", "Read a file")
        self.test_share = test_share_field(workspace)
        heading = row(label("DATA", "heading"), None, self._count)
        buttons = row(self.edit, self.open, None)
        self.setLayout(column(heading, self.samples, self._title, buttons, self.test_share))
        self.edit.clicked.connect(self.edit_asked)
        self.open.clicked.connect(self.open_asked)
        workspace.points_changed.connect(self._refresh)
        workspace.algorithm_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace, data = self._workspace, self._workspace.setup.data
        if workspace.setup.uses_canvas:
            return
        offered = {
            name: s.title for name, s in samples().items() if s.kind == workspace.setup.data_kind
        }
        chosen = next((name for name, title in offered.items() if title == data.title), None)
        self.samples.set_options(offered)
        self.samples.show_value(chosen)
        self.samples.setVisible(bool(offered))
        self._count.setText(data.extent)
        self._title.setText(data.title)
        self._title.setVisible(chosen is None)
        self.open.setText(
            "Open a picture…" if workspace.setup.data_kind == "matrix" else "Open your own…"
        )
        self.test_share.setVisible(workspace.setup.algorithm.has_test_set)
        self.test_share.show_value(round(100 * workspace.setup.test_share))
