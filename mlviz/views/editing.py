"""Connects the tools, the classes, the selection and undo to every canvas."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from mlviz.arrays import Bools
from mlviz.views.actions import Actions
from mlviz.views.gestures import Gestures
from mlviz.views.links import Links
from mlviz.views.mouse import TOOLS, Mouse, Tool
from mlviz.views.player import Player
from mlviz.views.plot.canvas import Canvas
from mlviz.views.stage.picture import PictureView
from mlviz.views.workspace import Workspace


class Editing(QObject):
    def __init__(
        self,
        workspace: Workspace,
        commands: Actions,
        links: Links,
        player: Player,
        picture: PictureView,
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._commands, self._player = workspace, commands, player
        self.mice: list[Mouse] = []
        self._tool, self._label = TOOLS[0], 0
        canvas = self._canvas = picture.canvas
        self._add_mouse(canvas)
        picture.canvas_added.connect(self._add_mouse)
        for action, tool in zip(commands.tools, TOOLS, strict=True):
            action.triggered.connect(lambda _=False, tool=tool: self._use(tool))
        for label, action in enumerate(commands.classes):
            action.triggered.connect(partial(self._choose_class, label))
        for action in (commands.undo, commands.redo, commands.delete, commands.clear):
            action.triggered.connect(self.cancel)
        commands.undo.triggered.connect(workspace.undo)
        commands.redo.triggered.connect(workspace.redo)
        commands.select_all.triggered.connect(lambda: canvas.select(self._every_point()))
        commands.deselect.triggered.connect(self._deselect)
        commands.deselect.triggered.connect(links.clear)
        commands.deselect.triggered.connect(lambda: links.pick(None))
        commands.delete.triggered.connect(lambda: self._erase("erasing", canvas.selection))
        commands.clear.triggered.connect(lambda: self._erase("clearing", self._every_point()))
        commands.fit.triggered.connect(canvas.fit)
        commands.zoom_in.triggered.connect(lambda: canvas.zoom(1.25))
        commands.zoom_out.triggered.connect(lambda: canvas.zoom(0.8))
        workspace.document_changed.connect(self._name_undo)
        workspace.algorithm_changed.connect(self._follow_algorithm)
        workspace.data_replaced.connect(self.cancel)  # real data arrives when it is ready
        workspace.data_replaced.connect(self._deselect)
        workspace.reopened.connect(self._deselect)

    def cancel(self) -> None:
        for mouse in self.mice:
            mouse.cancel()

    def _add_mouse(self, canvas: Canvas) -> None:
        mouse = Mouse(Gestures(canvas, self._workspace, self._player, self._label))
        mouse.pressed.connect(partial(self._workspace.focus_pane, len(self.mice)))
        mouse.use(self._tool)
        self.mice.append(mouse)

    def _use(self, tool: Tool) -> None:
        self._tool = tool
        for mouse in self.mice:
            mouse.use(tool)

    def _follow_algorithm(self) -> None:
        self.cancel()
        self._use(self._tool)
        self._enable()

    def _name_undo(self) -> None:
        history, commands = self._workspace.history, self._commands
        nearest = history.past[-1:], history.future[:1]
        for action, verb, changes in zip(
            (commands.undo, commands.redo), ("Undo", "Redo"), nearest, strict=True
        ):
            action.setEnabled(bool(changes))
            action.setText(" ".join([verb, *(change.name for change in changes)]))

    def _deselect(self) -> None:
        if len(self._canvas.selected):
            self._canvas.select(~self._every_point())

    def _enable(self) -> None:
        commands, workspace = self._commands, self._workspace
        drawing = [a for a, tool in zip(commands.tools, TOOLS, strict=True) if tool.edits_points]
        # The first tool stays, since it also places a start.
        for action in (*drawing[1:], commands.select_all, commands.delete, commands.clear):
            action.setEnabled(workspace.setup.uses_points)
        for action in commands.classes:
            action.setEnabled(workspace.setup.data_kind == "points")

    def _every_point(self) -> Bools:
        return np.ones(len(self._workspace.setup.points), dtype=bool)

    def _erase(self, text: str, chosen: Bools) -> None:
        if chosen.any():
            self._workspace.edit(text, self._workspace.setup.points.without(chosen))

    def _choose_class(self, label: int, _checked: bool = True) -> None:
        self._label = label
        for mouse in self.mice:
            mouse.gestures.label = label
        points, chosen = self._workspace.setup.points, self._canvas.selection
        if (points.y[chosen] != label).any():
            self.cancel()
            self._workspace.edit("relabelling", points.relabelled(chosen, label))
