"""A small editor for the coordinates of everything on the canvas that can be dragged."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QDialog, QGridLayout, QLayout, QLineEdit, QWidget

from mlviz.algorithms.settings import Starts, settings_of
from mlviz.arrays import Floats
from mlviz.data.typed import typed_number
from mlviz.document import edits
from mlviz.document.setup import Setup
from mlviz.scene.scene import Handles
from mlviz.views.scaling import sized, spaced
from mlviz.views.widgets import column, dialog_buttons, label, named, scrolling

MOST_UNSCROLLED = 8


def every_handle(handles: Handles, setup: Setup) -> Handles:
    """All the starts as they were placed, though this step may show fewer, or elsewhere."""
    name = handles.setting
    if not isinstance(settings_of(setup.algorithm.params)[name], Starts):
        return handles
    if isinstance(setup.values[name], str):
        shown = handles.value(handles.xy) if handles.value else handles.xy
        setup = edits.with_values(setup, {name: shown})
    rows, plane = np.array(setup.values[name]), setup.points.plane
    return replace(handles, xy=plane.project(rows), value=partial(plane.shifted, rows))


class HandleEditor(QDialog):
    def __init__(
        self,
        parent: QWidget,
        handles: Handles,
        setup: Setup,
        put: Callable[[Floats], None],
        first: int = 0,
    ) -> None:
        """`put` takes the places, and raises ValueError to refuse them."""
        super().__init__(parent)
        setting = settings_of(setup.algorithm.params)[handles.setting]
        self.setWindowTitle(" ".join(setting.label.split()) or handles.setting.capitalize())
        self._xy, self._put = handles.xy, put
        axes = [*filter(None, setup.points.plane.names)] if setup.uses_points else ["x", "y"]
        self.fields: dict[tuple[int, int], QLineEdit] = {}
        grid, several = QGridLayout(), len(handles.xy) > 1
        spaced(grid, 6, (0,) * 4)
        for axis, name in enumerate(axes):
            grid.addWidget(label(name), 0, axis + 1)
        for n, xy in enumerate(handles.xy):
            grid.addWidget(label(f"{n + 1}" * several), n + 1, 0)
            for axis, name in enumerate(axes):
                field = named(QLineEdit(_written(xy[axis])), name + f" of number {n + 1}" * several)
                grid.addWidget(sized(field, 120), n + 1, axis + 1)
                self.fields[n, axis] = field
        self.complaint = label(wrap=True)
        table = grid if len(handles.xy) <= MOST_UNSCROLLED else scrolling(grid)
        buttons = dialog_buttons(self, "Move")[0]
        parts = column(table, self.complaint, buttons, margins=(16,))
        parts.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)  # it grows for a complaint
        self.setLayout(parts)
        self._go_to(self.fields[min(first, len(handles.xy) - 1), 0])

    def accept(self) -> None:
        xy = self._xy.copy()
        for cell, field in self.fields.items():
            try:
                if field.text() != _written(xy[cell]):  # the others keep all their digits
                    xy[cell] = typed_number(field.text())
            except ValueError as error:
                self.complaint.setText(f"{field.accessibleName()}: {error}")
                self._go_to(field)
                return
        try:
            self._put(xy)
        except ValueError as error:
            self.complaint.setText(str(error))
        else:
            super().accept()

    def _go_to(self, field: QLineEdit) -> None:
        field.setFocus()
        field.selectAll()


def _written(value: float) -> str:
    return f"{value:.6g}"
