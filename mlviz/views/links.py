"""What one view tells the others: what is under the cursor, and what was dragged or typed."""

from collections.abc import Callable, Mapping

import numpy as np
from PySide6.QtCore import QObject, Signal

from mlviz.arrays import Ints
from mlviz.scene.panels import Tip
from mlviz.scene.space import Camera
from mlviz.training.messages import Pointed

NOTHING: Ints = np.zeros(0, dtype=int)


class Links(QObject):
    lights_changed = Signal()
    marks_lit = Signal(object)  # extra marks for the canvas
    key_hovered = Signal(str)
    pointed = Signal(object)  # at a variable or a symbol
    row_picked = Signal(object)
    settings_asked = Signal(object)  # Changes
    data_edited = Signal(object)
    refused = Signal(str)
    placed = Signal(object)  # a click on the canvas, while a place is asked for
    camera_moved = Signal(str, object)  # by the user, with its panel's name
    cameras_changed = Signal()
    # Each with a panel's name.
    fill_asked = Signal(str)
    beside_asked = Signal(str)
    close_asked = Signal(str)
    export_asked = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.hovered: int | None = None  # the id of a point, document or user
        self.pinned = NOTHING  # ids lit by a click
        self.pinned_by: object = None
        self.describe: Callable[[int], Tip | None] = lambda id: None
        self.row: int | None = None  # the id of the one that formulas are worked for
        self.asks_for_place = False
        self.under_pointer: object = None  # the view that the mouse last moved in
        self.cameras: Mapping[str, Camera] = {}  # the slide's
        self._key, self._pointed = "", Pointed()

    @property
    def lit(self) -> Ints:
        return self.pinned if self.hovered is None else np.append(self.pinned, self.hovered)

    def hover(self, id: int | None) -> None:
        if id != self.hovered:
            self.hovered = id
            self.lights_changed.emit()

    def hover_key(self, key: str) -> None:
        if key != self._key:
            self._key = key
            self.key_hovered.emit(key)

    def point(self, pointed: Pointed) -> None:
        if pointed != self._pointed:
            self._pointed = pointed
            self.hover(pointed.row)
            self.pointed.emit(pointed)

    def pick(self, id: int | None) -> None:
        self.row_picked.emit(id)

    def pin(self, ids: Ints = NOTHING, by: object = None) -> None:
        if by != self.pinned_by or not np.array_equal(ids, self.pinned):
            self.pinned, self.pinned_by = ids, by
            self.lights_changed.emit()

    def show_cameras(self, cameras: Mapping[str, Camera]) -> None:
        if cameras != self.cameras:
            self.cameras = cameras
            self.cameras_changed.emit()

    def clear(self) -> None:
        self.hover(None)
        self.hover_key("")
        self.point(Pointed())
        self.pin()
