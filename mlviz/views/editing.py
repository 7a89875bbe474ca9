"""Connects the tools, the classes, the selection and undo to every canvas."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from mlviz.arrays import Bools
from mlviz.scene.scene import Handles
from mlviz.views.actions import Actions
from mlviz.views.gestures import Gestures
from mlviz.views.handle_editor import HandleEditor, every_handle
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
        self._links = links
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
        commands.switch_set.triggered.connect(self._switch_set)
        commands.type_handles.triggered.connect(lambda: self._type_handles(0))
        commands.grid.triggered.connect(self._show_grid)
        commands.labels.triggered.connect(lambda shown: workspace.look(labels=shown))
        workspace.view_changed.connect(self._follow_view)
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
        mouse.handle_opened.connect(self._type_handles)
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

    def _follow_view(self) -> None:
        self._commands.grid.setChecked(self._workspace.view.grid)
        self._commands.labels.setChecked(self._workspace.view.labels)

    def _show_grid(self, shown: bool) -> None:
        setup = self._workspace.setup
        empty = setup.uses_points and not len(setup.points)
        self._workspace.look(grid=shown, viewport=None if empty else self._workspace.view.viewport)

    def _switch_set(self) -> None:
        setup, chosen = self._workspace.setup, self._canvas.selection
        if not chosen.any():
            self._links.refused.emit("Select some points first, with the Select tool (B).")
            return
        self.cancel()
        to_test = not setup.is_test[chosen].all()
        self._workspace.edit("the change of set", setup.points.assigned(chosen, to_test))

    def _handles(self) -> Handles | None:
        """Unless the picture is still that of another algorithm or other data."""
        frame, setup = self._player.frame, self._workspace.setup
        picture = self.mice[setup.pane].gestures.canvas.picture
        specs = frame.request.specs if frame else ()
        learners = [[(s.algorithm, s.data) for s in each] for each in (specs, setup.specs)]
        current = learners[0] == learners[1]
        return picture.scene.handles if picture and current else None

    def _type_handles(self, first: int) -> None:
        self.cancel()
        setup = self._workspace.setup
        if (shown := self._handles()) is None:
            self._links.refused.emit("This step has no centroid, query or start to move.")
            return
        handles, gestures = every_handle(shown, setup), self.mice[setup.pane].gestures
        put = partial(gestures.put_handles, handles)
        HandleEditor(self._canvas.window(), handles, setup, put, first).open()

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
        setup = workspace.setup
        commands.switch_set.setEnabled(setup.uses_points and setup.algorithm.has_test_set)
        commands.labels.setEnabled(setup.uses_points)
        for action in (commands.grid, commands.type_handles):
            action.setEnabled(setup.uses_canvas)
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
