"""Routes the mouse on the canvas to the current tool."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QWheelEvent

from mlviz.views.gestures import BRUSH_RADIUS, SPRAY_RADIUS, Gesture, Gestures
from mlviz.views.scaling import pinch_factor

Cursor = Qt.CursorShape
SHIFT = Qt.KeyboardModifier.ShiftModifier
SPRAY_MS = 45


class Tool(NamedTuple):
    name: str
    key: str
    icon: str
    hint: str
    gesture: Callable[[Gestures, QPointF], Gesture] | None
    cursor: Cursor = Cursor.CrossCursor
    radius: float = 0
    edits_points: bool = True


PLACE = Tool(
    "Place",
    "D",
    "circle-medium",
    "Click to place a point; drag one to move it, or click it to work its row",
    Gestures.place,
)
SPRAY = Tool("Spray", "S", "spray", "Hold to spray points", Gestures.spray, radius=SPRAY_RADIUS)
PROBE = Tool(
    "Probe",
    "P",
    "crosshairs-question",
    "Show the prediction under the cursor",
    None,
    edits_points=False,
)
PAN = Tool(
    "Pan",
    "H",
    "hand-back-right-outline",
    "Drag the view; the middle button does too",
    Gestures.pan,
    Cursor.OpenHandCursor,
    edits_points=False,
)
TOOLS = (
    PLACE,
    SPRAY,
    Tool(
        "Move",
        "M",
        "cursor-move",
        "Drag a point or the selection",
        Gestures.move,
        Cursor.SizeAllCursor,
    ),
    Tool(
        "Select",
        "B",
        "select-drag",
        "Drag a box, then move, relabel or delete its points",
        Gestures.select,
    ),
    Tool(
        "Erase",
        "E",
        "eraser",
        "Rub points out; the right button does too",
        Gestures.erase,
        radius=BRUSH_RADIUS,
    ),
    Tool(
        "Relabel",
        "L",
        "brush",
        "Paint points with the current class",
        Gestures.relabel,
        radius=BRUSH_RADIUS,
    ),
    PROBE,
    PAN,
)


class Mouse(QObject):
    pressed = Signal()
    handle_opened = Signal(int)  # by a double click

    def __init__(self, gestures: Gestures) -> None:
        super().__init__(gestures.canvas)
        self.gestures, self._canvas = gestures, gestures.canvas
        self._gesture: Gesture | None = None
        self._spraying = QTimer(self, interval=SPRAY_MS)
        self._spraying.timeout.connect(self._spray_again)
        self._canvas.viewport().installEventFilter(self)
        self.use(PLACE)

    def use(self, tool: Tool) -> None:
        self.tool = tool
        self._canvas.probing = tool is PROBE
        self._canvas.brush_radius = tool.radius if self.gestures.workspace.setup.uses_points else 0
        self._canvas.viewport().setCursor(tool.cursor)
        self._canvas.viewport().update()

    def cancel(self) -> None:
        """Ends the gesture under way, as its points may no longer be the ones it began with."""
        self._spraying.stop()
        if self._gesture is not None and not self._gesture.gi_running:  # type: ignore[attr-defined]
            self._gesture.close()
            self._gesture = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            self._canvas.zoom(1.0015 ** event.angleDelta().y(), event.position())
            return True
        if isinstance(event, QNativeGestureEvent) and (factor := pinch_factor(event)) != 1:
            self._canvas.zoom(factor, event.position())
            return True
        if not isinstance(event, QMouseEvent):
            return False
        at = self._canvas.pointer = event.position()
        self._canvas.pointed.emit(at)
        if event.type() == QEvent.Type.MouseMove:
            self._move(at)
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._send(None)
            self.cancel()
        elif (handle := self._double_clicked_handle(event)) is not None:
            self.handle_opened.emit(handle)
        else:
            self._press(event.button(), at, bool(event.modifiers() & SHIFT))
        canvas = self._canvas
        follows = canvas.probing or canvas.brush_radius or canvas.links.hovered is not None
        if self._gesture or follows or event.button():
            self._canvas.viewport().update()
        return True

    def _press(self, button: Qt.MouseButton, at: QPointF, shifted: bool) -> None:
        self.cancel()
        self._canvas.setFocus()
        self.pressed.emit()
        self._canvas.hover(None)
        gestures, tool, picture = self.gestures, self.tool, self._canvas.picture
        handle, has_points = self._handle_at(at), gestures.workspace.setup.uses_points
        if button == Qt.MouseButton.MiddleButton:
            self._gesture = gestures.pan(at)
        elif self._canvas.links.asks_for_place and tool is not PAN:
            self._canvas.links.placed.emit(tuple(self._canvas.to_data(at).tolist()))
        elif button == Qt.MouseButton.RightButton:
            self._gesture = gestures.erase(at) if has_points else None
        elif shifted and tool is PLACE and has_points:  # even on top of another
            gestures.add(at)
        elif handle is not None and picture and (handles := picture.scene.handles):
            # Just after a change of algorithm, the picture may still be the old one's.
            if handles.setting in gestures.workspace.setup.values:
                self._gesture = gestures.drag_handle(at, handles, handle)
        elif tool is PROBE:
            gestures.pick(at)
        elif tool.gesture and (has_points or not tool.edits_points):
            self._gesture = tool.gesture(gestures, at)
            if tool is SPRAY:
                self._spraying.start()
        self._send(None)  # a generator is started with None

    def _move(self, at: QPointF) -> None:
        if self._gesture is None:
            self._canvas.hover(at)
            over_handle = self._handle_at(at) is not None
            self._canvas.viewport().setCursor(
                Cursor.PointingHandCursor if over_handle else self.tool.cursor
            )
        elif not self._spraying.isActive() or (at - self._sprayed_at).manhattanLength() > 12:
            self._send(at)

    def _handle_at(self, at: QPointF) -> int | None:
        return self.gestures.handle_at(at) if self.tool.edits_points else None

    def _double_clicked_handle(self, event: QMouseEvent) -> int | None:
        twice = event.type() == QEvent.Type.MouseButtonDblClick
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers() & SHIFT
        return self._handle_at(event.position()) if twice and plain else None

    def _spray_again(self) -> None:
        if self._canvas.pointer is not None:
            self._send(self._canvas.pointer)

    def _send(self, at: QPointF | None) -> None:
        self._sprayed_at = self._canvas.pointer or QPointF()
        if self._gesture is not None:
            with suppress(StopIteration):
                self._gesture.send(at)
