"""The key that goes between the view from above and the view in three dimensions."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QWidget

from mlviz.document.layout import CANVAS
from mlviz.scene.space import RAISED, Camera
from mlviz.training.messages import Frame
from mlviz.views.actions import Actions
from mlviz.views.links import Links
from mlviz.views.panels.space.view import SpaceView
from mlviz.views.player import Player
from mlviz.views.workspace import Workspace


class Raising(QObject):
    """A canvas that has a surface gives way to it, and comes back once that is flat again."""

    offered = Signal(bool)  # whether the canvas has a surface

    def __init__(
        self,
        workspace: Workspace,
        commands: Actions,
        links: Links,
        player: Player,
        stage: QWidget,
        inspector: QWidget,
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._links, self._player = workspace, links, player
        self._stage, self._inspector = stage, inspector
        self._awaited = False  # the surface has taken the canvas's place, but is not yet made
        self._stand_in: SpaceView | None = None
        commands.from_above.triggered.connect(self._toggle)
        links.camera_moved.connect(self._keep)
        player.shown.connect(self._rise)
        workspace.reopened.connect(self._forget)

    def _keep(self, key: str, camera: Camera) -> None:
        self._workspace.look(cameras={**self._workspace.view.cameras, key: camera})

    def _toggle(self) -> None:
        staged, beside = _spaces_in(self._stage), _spaces_in(self._inspector)
        under = QApplication.widgetAt(QCursor.pos())
        names = self._workspace.setup.layout.names
        if pointed := [view for view in staged + beside if view is under] or staged:
            for view in pointed:
                view.flatten_or_raise()
        elif _has_surface(self._player.frame) and CANVAS in names and RAISED not in names:
            self._awaited = True
            self._swap(CANVAS, RAISED)
        elif beside:
            beside[0].flatten_or_raise()
        else:
            self._links.refused.emit("Nothing in view has three dimensions.")

    def _rise(self, frame: Frame, _glide_ms: int | None) -> None:
        self.offered.emit(_has_surface(frame))
        for view in _spaces_in(self._stage) if self._awaited else ():
            if view.panel.key == RAISED:
                self._forget()
                self._stand_in, camera = view, view.camera._replace(from_above=False)
                view.flight.finished.connect(self._land)
                view.fly_to(camera, Camera(from_above=True))

    def _land(self) -> None:
        if self._stand_in and self._stand_in.camera.from_above:
            self._keep(RAISED, self._stand_in.camera._replace(from_above=False))
            self._forget()
            self._swap(RAISED, CANVAS)

    def _forget(self) -> None:
        if self._stand_in:
            self._stand_in.flight.finished.disconnect(self._land)
        self._awaited, self._stand_in = False, None

    def _swap(self, old: str, new: str) -> None:
        layout = self._workspace.setup.layout
        if new not in layout.names:
            self._workspace.lay_out(layout.swapped(old, new))


def _has_surface(frame: Frame | None) -> bool:
    return bool(frame and frame.picture and RAISED in frame.picture.scene.on_request)


def _spaces_in(part: QWidget) -> list[SpaceView]:
    return [view for view in part.findChildren(SpaceView) if view.isVisible()]
