"""Connects the tools, the classes, the selection and undo to every canvas."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QUndoStack

from mlviz.arrays import Bools
from mlviz.views.gestures import Gestures
from mlviz.views.mouse import TOOLS, Mouse, Tool
from mlviz.views.plot.canvas import Canvas

if TYPE_CHECKING:
    from mlviz.views.window import Window


class Editing(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self.mice: list[Mouse] = []
        self._tool, self._label = TOOLS[0], 0
        commands, canvas = window.commands, window.canvas
        self._add_mouse(canvas)
        window.stage.canvas_added.connect(self._add_mouse)
        for action, tool in zip(commands.tools, TOOLS, strict=True):
            action.triggered.connect(lambda _=False, tool=tool: self._use(tool))
        for label, action in enumerate(commands.classes):
            action.triggered.connect(partial(self._choose_class, label))
        for action in (commands.undo, commands.redo, commands.delete, commands.clear):
            action.triggered.connect(self.cancel)
        commands.undo.triggered.connect(self._undo)
        commands.redo.triggered.connect(self._workspace.history.redo)
        commands.select_all.triggered.connect(lambda: canvas.select(self._every_point()))
        commands.deselect.triggered.connect(lambda: canvas.select(~self._every_point()))
        commands.deselect.triggered.connect(window.links.clear)
        commands.delete.triggered.connect(lambda: self._erase("Erase", canvas.selection))
        commands.clear.triggered.connect(lambda: self._erase("Clear", self._every_point()))
        commands.fit.triggered.connect(canvas.fit)
        commands.zoom_in.triggered.connect(lambda: canvas.zoom(1.25))
        commands.zoom_out.triggered.connect(lambda: canvas.zoom(0.8))
        commands.mark_mistakes.toggled.connect(window.stage.set_marks_mistakes)
        self._workspace.history.indexChanged.connect(self._enable)
        self._workspace.algorithm_changed.connect(self._follow_algorithm)
        self._workspace.data_replaced.connect(self.cancel)  # real data arrives when it is ready
        self._enable()

    def cancel(self) -> None:
        for mouse in self.mice:
            mouse.cancel()

    def _add_mouse(self, canvas: Canvas) -> None:
        mouse = Mouse(Gestures(canvas, self._workspace, self._window.player, self._label))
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

    def _undoable(self) -> list[QUndoStack]:
        """The data and the slides have a history each. The one last changed goes first."""
        workspace = self._workspace
        stacks = workspace.history.activeStack(), workspace.data_history, self._window.deck.history
        return [stack for stack in stacks if stack.canUndo()]

    def _undo(self) -> None:
        for stack in self._undoable()[:1]:
            self._workspace.history.setActiveStack(stack)
            stack.undo()

    def _enable(self) -> None:
        commands, workspace = self._window.commands, self._workspace
        drawing = [a for a, tool in zip(commands.tools, TOOLS, strict=True) if tool.edits_points]
        # The first tool stays, since it also places a start.
        for action in (*drawing[1:], commands.select_all, commands.delete, commands.clear):
            action.setEnabled(workspace.uses_points)
        for action in commands.classes:
            action.setEnabled(workspace.data_kind == "points")
        commands.undo.setEnabled(bool(self._undoable()))
        commands.redo.setEnabled(workspace.history.canRedo())

    def _every_point(self) -> Bools:
        return np.ones(len(self._workspace.points), dtype=bool)

    def _erase(self, text: str, chosen: Bools) -> None:
        if chosen.any():
            self._workspace.edit(text, self._workspace.points.without(chosen))

    def _choose_class(self, label: int, _checked: bool = True) -> None:
        self._label = label
        for mouse in self.mice:
            mouse.gestures.label = label
        points, chosen = self._workspace.points, self._window.canvas.selection
        if (points.y[chosen] != label).any():
            self.cancel()
            self._workspace.edit("Relabel", points.relabelled(chosen, label))
