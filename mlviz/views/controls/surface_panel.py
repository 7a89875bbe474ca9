"""Chooses the surface that optimizers descend."""

from PySide6.QtWidgets import QLineEdit, QWidget

from mlviz.data.formula import FUNCTIONS
from mlviz.data.objective import SURFACES, objective
from mlviz.views.controls.thumbnails import Thumbnails, surface_picture
from mlviz.views.scaling import sized
from mlviz.views.widgets import column, label, named, row
from mlviz.views.workspace import Workspace


class SurfacePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        titles = {name: surface.title for name, surface in SURFACES.items()}
        self.thumbnails = Thumbnails(
            titles, lambda name: surface_picture(SURFACES[name]), 3, self._choose
        )
        self._title = label(style="small")
        self.formula = QLineEdit()
        named(self.formula, "Formula", "Arithmetic in x and y")
        sized(self.formula, height=28)
        self.complaint = label(style="complaint", wrap=True)
        hint = label(f"Use + − * / ^ and {', '.join(FUNCTIONS)}.", "small", wrap=True)
        heading = row(label("SURFACE", "heading"), None, self._title)
        self.setLayout(
            column(
                heading,
                self.thumbnails,
                label("Or type one:  f(x, y) ="),
                self.formula,
                self.complaint,
                hint,
            )
        )
        self.formula.editingFinished.connect(self._typed)
        self.formula.returnPressed.connect(self.formula.clearFocus)
        workspace.algorithm_changed.connect(self._refresh)
        workspace.data_replaced.connect(self._refresh)
        self._refresh()

    def _typed(self) -> None:
        if self.formula.isModified():
            self.formula.setModified(False)
            self._choose(self.formula.text())

    def _choose(self, text: str) -> None:
        try:
            surface = objective(text)
        except ValueError as error:
            self.complaint.setText(str(error))
            self.complaint.show()
        else:
            self._workspace.load(surface, fit=True)

    def _refresh(self) -> None:
        surface = self._workspace.setup.objective
        self.complaint.hide()
        self._title.setText(surface.title)
        self.formula.setText(surface.formula)
        self.formula.setCursorPosition(0)
        self.thumbnails.show_chosen(
            next((name for name, s in SURFACES.items() if s is surface), None)
        )
