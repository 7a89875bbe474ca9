"""Turns the mouse on the stage into marks, and rubs them out."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from mlviz.arrays import Floats
from mlviz.document.setup import Stroke
from mlviz.views.actions import Actions
from mlviz.views.stage.anchors import surface_of
from mlviz.views.stage.ink import InkLayer, Placed
from mlviz.views.theme import px
from mlviz.views.workspace import Workspace

RUBBER_RADIUS = 12
LEAST_STRIDE = 2  # pixels between a stroke's points


class Pen(QObject):
    def __init__(self, workspace: Workspace, commands: Actions, layer: InkLayer) -> None:
        super().__init__(layer)
        self._workspace, self._commands, self._layer = workspace, commands, layer
        self._path: list[tuple[float, float]] = []  # of the drag under way
        self._rubbing: object = None  # the same for a whole drag, which is undone as one
        self._put_down = commands.tools[0]
        layer.setCursor(Qt.CursorShape.CrossCursor)
        layer.installEventFilter(self)
        commands.tool_group.triggered.connect(self._follow_tool)
        commands.clear_marks.triggered.connect(lambda: self._set_ink("clearing the marks", ()))
        commands.deselect.triggered.connect(self._put_away)
        workspace.reopened.connect(self._cancel)
        workspace.layout_changed.connect(self._cancel)
        workspace.document_changed.connect(
            lambda: commands.clear_marks.setEnabled(bool(workspace.setup.ink))
        )

    def _follow_tool(self, tool: QAction) -> None:
        self._cancel()
        self._layer.set_drawing(tool in self._commands.pens)
        if tool not in self._commands.pens:
            self._put_down = tool

    def _put_away(self) -> None:
        if self._commands.tool_group.checkedAction() in self._commands.pens:
            self._commands.choose_tool(self._put_down)

    def _cancel(self) -> None:
        self._path = []
        self._layer.show_unfinished(None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            self._pass_on(event)
            return True
        if isinstance(event, QNativeGestureEvent):
            self._pass_on_pinch(event)
            return True
        if not isinstance(event, QMouseEvent):
            return False
        at, kinds = (event.position().x(), event.position().y()), QEvent.Type
        if event.type() in (kinds.MouseButtonPress, kinds.MouseButtonDblClick):
            rubs = self._commands.rubber.isChecked() or event.button() == Qt.MouseButton.RightButton
            self._path, self._rubbing = [at], object() if rubs else None
            self._follow_drag()
        elif self._path:
            if np.hypot(*np.subtract(at, self._path[-1])) >= LEAST_STRIDE:
                self._path.append(at)
                self._follow_drag()
            if event.type() == kinds.MouseButtonRelease:
                self._finish()
        return True

    def _follow_drag(self) -> None:
        pixels, layer = np.array(self._path), self._layer
        if self._rubbing:
            self._rub(pixels[-2:])
        elif found := layer.view_at(QPointF(*pixels[0]).toPoint()):
            stroke = Stroke(found[0], (), self._commands.highlighter.isChecked())
            layer.show_unfinished(Placed(stroke, pixels, layer.clip_of(found[1])))

    def _finish(self) -> None:
        pixels, highlighter = np.array(self._path), self._commands.highlighter.isChecked()
        self._cancel()
        if (
            pixels.size
            and not self._rubbing
            and (made := self._layer.anchored(pixels, highlighter))
        ):
            name = "the highlighter's mark" if highlighter else "the pen's mark"
            self._set_ink(name, (*self._workspace.setup.ink, made))

    def _rub(self, stride: Floats) -> None:
        """Whole strokes go, wherever the rubber passes over a part that can be seen."""
        reach = px(RUBBER_RADIUS)
        spots = np.linspace(stride[0], stride[-1], 2 + int(np.ptp(stride, axis=0).sum() / reach))
        touched = {
            mark.stroke
            for mark in self._layer.placed()
            for spot in spots
            if mark.clip.contains(QPoint(*map(int, spot))) and _distance(spot, mark.pixels) <= reach
        }
        kept = tuple(stroke for stroke in self._workspace.setup.ink if stroke not in touched)
        self._set_ink("rubbing out", kept, self._rubbing)

    def _set_ink(self, name: str, ink: tuple[Stroke, ...], stroke: object = None) -> None:
        if ink != (setup := self._workspace.setup).ink:
            self._workspace.apply(name, replace(setup, ink=ink), stroke=stroke, is_work=True)

    def _pass_on_pinch(self, event: QNativeGestureEvent) -> None:
        if found := self._layer.view_at(event.position().toPoint()):
            target, where = surface_of(found[1]), event.globalPosition()
            passed = QNativeGestureEvent(
                event.gestureType(), event.pointingDevice(), event.fingerCount(),
                target.mapFromGlobal(where), event.scenePosition(), where, event.value(),
                event.delta(),
            )  # fmt: skip
            QApplication.sendEvent(target, passed)

    def _pass_on(self, event: QWheelEvent) -> None:
        """So that the wheel still zooms and scrolls what is under the pen."""
        found = self._layer.view_at(event.position().toPoint())
        target, where = surface_of(found[1]) if found else None, event.globalPosition()
        while target is not None:
            passed = QWheelEvent(
                target.mapFromGlobal(where), where, event.pixelDelta(), event.angleDelta(),
                event.buttons(), event.modifiers(), event.phase(), event.inverted(),
            )  # fmt: skip
            taken = QApplication.sendEvent(target, passed) and passed.isAccepted()
            target = None if taken else target.parentWidget()


def _distance(spot: Floats, line: Floats) -> float:
    strides, offsets = np.diff(line, axis=0, append=line[-1:]), spot - line
    along = (offsets * strides).sum(axis=1) / np.maximum((strides**2).sum(axis=1), 1e-9)
    return float(np.hypot(*(offsets - along.clip(0, 1)[:, None] * strides).T).min())
