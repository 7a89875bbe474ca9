"""What each tool does between the press of a button and its release.

A gesture is a generator. It is sent each new mouse position, and None on release.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeAlias, cast

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from mlviz.arrays import Bools, Floats
from mlviz.scene.scene import Handles
from mlviz.views.player import Player
from mlviz.views.plot.canvas import Canvas
from mlviz.views.theme import px
from mlviz.views.workspace import Workspace

Gesture: TypeAlias = Generator[None, QPointF | None, None]

# All in pixels.
GRAB = 10
ON_POINT = 5
HANDLE_GRAB = 16
CLICK_WOBBLE = 4
SPRAY_RADIUS = 34
BRUSH_RADIUS = 18


@dataclass
class Gestures:
    canvas: Canvas
    workspace: Workspace
    player: Player
    label: int = 0  # the current class

    def __post_init__(self) -> None:
        self._rng = np.random.default_rng()

    def place(self, at: QPointF) -> Gesture:
        """A click adds a point, or picks the one it is on. A drag from a point moves that point."""
        if self._grabbed(at).any():
            while (to := (yield)) is not None:
                if QLineF(at, to).length() > CLICK_WOBBLE:
                    yield from self._drag(self._grabbed(at), at, to)
                    return
            if self._grabbed(at, ON_POINT).any():
                self.pick(at)
                return
        crossing = QPointF(*self.canvas.to_pixels(self.canvas.snapped(at)))
        if self.canvas.has_grid and self._grabbed(crossing, 0.01).any():
            self.pick(crossing)
        else:
            self.add(at)

    def add(self, at: QPointF) -> None:
        points = self.workspace.setup.points.added(self.canvas.snapped(at)[None], self.label)
        self.workspace.edit("placing a point", points)

    def pick(self, at: QPointF) -> None:
        """For the formulas to be worked for."""
        if self.workspace.setup.uses_points and (grabbed := self._grabbed(at)).any():
            self.canvas.links.pick(int(self.workspace.setup.points.ids[grabbed][0]))

    def spray(self, at: QPointF | None) -> Gesture:
        stroke = object()
        while at is not None:
            distance, angle = (
                px(SPRAY_RADIUS) * np.sqrt(self._rng.random()),
                self._rng.uniform(0, 2 * np.pi),
            )
            xy = self.canvas.to_data(at + QPointF(np.cos(angle), np.sin(angle)) * distance)
            self.workspace.edit(
                "spraying", self.workspace.setup.points.added(xy[None], self.label), stroke
            )
            at = yield

    def move(self, at: QPointF) -> Gesture:
        """Drags a point, or the selection that it is in. From an empty spot, selects a box."""
        grabbed, selection = self._grabbed(at), self.canvas.selection
        if not grabbed.any():
            yield from self.select(at)
        elif (to := (yield)) is not None:
            yield from self._drag(selection if (grabbed & selection).any() else grabbed, at, to)
        else:
            self.pick(at)

    def select(self, at: QPointF) -> Gesture:
        canvas = self.canvas
        if (self._grabbed(at) & canvas.selection).any():
            yield from self.move(at)
            return
        to: QPointF | None = at
        try:
            while to is not None:
                box = canvas.band = QRectF(at, to).normalized()
                x, y = canvas.to_pixels(self.workspace.setup.points.xy).T
                canvas.select(
                    (box.left() <= x) & (x <= box.right()) & (box.top() <= y) & (y <= box.bottom())
                )
                to = yield
        finally:
            canvas.band = None

    def erase(self, at: QPointF) -> Gesture:
        return self._brush(at, erasing=True)

    def relabel(self, at: QPointF) -> Gesture:
        return self._brush(at, erasing=False)

    def pan(self, at: QPointF) -> Gesture:
        while (to := (yield)) is not None:
            self.canvas.pan(to - at)
            at = to

    def drag_handle(self, at: QPointF, handles: Handles, index: int) -> Gesture:
        player, xy, stroke = self.player, handles.xy.copy(), object()
        finished = player.frame is not None and player.frame.at_end
        to = at if handles.follows_clicks else (yield)
        if to is None:
            self.pick(at)
            return
        player.hold(True)
        try:
            while to is not None:
                xy[index] = self.canvas.snapped(to)
                self._put(handles, xy, finished, stroke)
                to = yield
        finally:
            player.hold(False)
        if finished and handles.rewinds:
            player.play()

    def put_handles(self, handles: Handles, xy: Floats) -> None:
        """As if they had been dragged there. Raises ValueError if the places are not accepted."""
        finished = self.player.frame is not None and self.player.frame.at_end
        self._put(handles, xy, finished, None)
        self.canvas.bring_into_view(xy)
        if finished and handles.rewinds:
            self.player.play()

    def _put(self, handles: Handles, xy: Floats, finished: bool, stroke: object) -> None:
        with self.player.batched():
            if handles.value is None:
                self.workspace.place(handles.setting, xy, stroke)
            else:
                self.workspace.set_value(handles.setting, handles.value(xy), stroke)
            if handles.is_start and (handles.rewinds or not finished):
                self.player.restart()

    def handle_at(self, at: QPointF) -> int | None:
        handles = self.canvas.picture.scene.handles if self.canvas.picture else None
        if handles is None:
            return None
        distances = self._distances(handles.xy, at, at)
        return (
            int(distances.argmin())
            if handles.follows_clicks or distances.min() <= px(HANDLE_GRAB)
            else None
        )

    def _drag(self, chosen: Bools, at: QPointF, to: QPointF | None) -> Gesture:
        stroke, before, origin = object(), self.workspace.setup.points, self.canvas.to_data(at)
        held = before.xy[
            np.flatnonzero(chosen)[self._distances(before.xy[chosen], at, at).argmin()]
        ]
        while to is not None:
            if self.canvas.has_grid:  # by way of 0, so that the held point lands exactly
                moved = before.moved(chosen, -held).moved(chosen, self.canvas.snapped(to))
            else:
                moved = before.moved(chosen, self.canvas.to_data(to) - origin)
            if not np.array_equal(moved.X, self.workspace.setup.points.X):
                self.workspace.edit("the move", moved, stroke)
            to = yield

    def _brush(self, at: QPointF, erasing: bool) -> Gesture:
        stroke, to = object(), cast(QPointF | None, at)
        while to is not None:
            points = self.workspace.setup.points
            touched = self._distances(points.xy, at, to) <= px(BRUSH_RADIUS)
            if erasing and touched.any():
                self.workspace.edit("erasing", points.without(touched), stroke)
            elif not (erasing or points.regression) and (points.y[touched] != self.label).any():
                self.workspace.edit("relabelling", points.relabelled(touched, self.label), stroke)
            at, to = to, (yield)

    def _grabbed(self, at: QPointF, reach: float = GRAB) -> Bools:
        """The nearest point, if it is within reach."""
        distances = self._distances(self.workspace.setup.points.xy, at, at)
        grabbed = np.zeros(len(distances), dtype=bool)
        if len(distances) and distances.min() <= px(reach):
            grabbed[distances.argmin()] = True
        return grabbed

    def _distances(self, xy: Floats, start: QPointF, end: QPointF) -> Floats:
        """In pixels from the mouse's path, so that a quick stroke misses nothing."""
        offsets = self.canvas.to_pixels(xy) - (start.x(), start.y())
        path = np.array([end.x() - start.x(), end.y() - start.y()])
        along = np.clip(offsets @ path / (path @ path or 1), 0, 1)
        return np.asarray(np.hypot(*(offsets - np.outer(along, path)).T))
