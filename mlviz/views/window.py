"""Lays the parts out and connects them."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QSplitter

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.arrays import Bools
from mlviz.scene.panels import Bitmap, Changes, Tip
from mlviz.training.run import END
from mlviz.training.spec import Data
from mlviz.views.actions import Actions
from mlviz.views.controls.material_panel import KINDS, MaterialPanel
from mlviz.views.controls.points_panel import PointsPanel
from mlviz.views.controls.settings_form import SettingsForm
from mlviz.views.controls.surface_panel import SurfacePanel
from mlviz.views.gestures import Gestures
from mlviz.views.inspector.data_page import DataPage
from mlviz.views.inspector.inspector import Inspector
from mlviz.views.inspector.scores_page import ScoresPage
from mlviz.views.links import Links
from mlviz.views.mouse import TOOLS, Mouse
from mlviz.views.player import Player
from mlviz.views.plot.canvas import Canvas
from mlviz.views.stage import Stage
from mlviz.views.transport import Transport
from mlviz.views.widgets import button, column, frame, row, scrolling
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace


class Window(QMainWindow):
    def __init__(self, algorithm: AnyAlgorithm, data: Data | None = None) -> None:
        super().__init__()
        self.setWindowTitle("mlviz")
        self.workspace = Workspace(self, algorithm, data)
        self.player = Player(self)
        # Typesetting and loading get their own thread, so that training never queues behind them.
        self.chores = Worker(self)
        self.studies = Worker(self)  # sweeps and scikit-learn's fits, which may take long
        self.commands = Actions(self)
        self.links = Links(self)
        self.canvas = Canvas(self.workspace, self.links)
        self.stage = Stage(self.canvas, self.links)
        self.mouse = Mouse(Gestures(self.canvas, self.workspace, self.player))
        self.form = SettingsForm(self.workspace, self.chores)
        self.points_panel = PointsPanel(self.workspace, self.chores, self.commands.mark_mistakes)
        self.surface_panel = SurfacePanel(self.workspace)
        self.transport = Transport(self.player, self.commands)
        self.material_panel = MaterialPanel(self.workspace)
        self.data_page = DataPage(self.workspace, self.links)
        self.scores = ScoresPage(self.workspace, self.studies, self.links)
        self.inspector = Inspector(self.chores, self.links, self.scores, self.data_page)
        self._view_kind: object = None
        self._lay_out()
        self._connect_editing()
        self._connect_training()
        self.resize(1366, 768)

    def _lay_out(self) -> None:
        commands = self.commands
        rule = QFrame()
        rule.setObjectName("rule")
        rule.setFixedHeight(1)
        inset = (14, 0, 10, 0)
        data = column(self.points_panel, self.surface_panel, self.material_panel, margins=inset)
        left = scrolling(
            column(column(self.form, margins=inset), rule, data, None, gap=9, margins=(0, 12, 0, 6))
        )
        left.setFixedWidth(246)
        tools = row(
            row(*map(button, commands.tools), gap=1),
            row(*(button(action, 17) for action in commands.classes), gap=0),
            None,
            row(*map(button, (commands.undo, commands.redo, commands.fit, commands.clear)), gap=1),
            gap=14,
            margins=(4, 2),
        )
        self._tools = frame("card", tools)
        centre = column(self._tools, self.stage, self.transport, margins=(8,))
        centre.setStretch(1, 1)
        splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        for part in (left, frame("centre", centre), self.inspector):
            splitter.addWidget(part)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([246, 732, 386])
        self.setCentralWidget(splitter)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.canvas.setFocus()

    def _connect_editing(self) -> None:
        commands, canvas, history = self.commands, self.canvas, self.workspace.history
        for action, tool in zip(commands.tools, TOOLS, strict=True):
            action.triggered.connect(lambda _=False, tool=tool: self.mouse.use(tool))
        for label, action in enumerate(commands.classes):
            action.triggered.connect(partial(self._choose_class, label))
        for action in (commands.undo, commands.redo, commands.delete, commands.clear):
            action.triggered.connect(self.mouse.cancel)
        commands.undo.triggered.connect(history.undo)
        commands.redo.triggered.connect(history.redo)
        history.indexChanged.connect(self._enable_editing)
        commands.select_all.triggered.connect(lambda: canvas.select(self._every_point()))
        commands.deselect.triggered.connect(lambda: canvas.select(~self._every_point()))
        commands.delete.triggered.connect(lambda: self._erase("Erase", canvas.selection))
        commands.clear.triggered.connect(lambda: self._erase("Clear", self._every_point()))
        commands.fit.triggered.connect(canvas.fit)
        commands.zoom_in.triggered.connect(lambda: canvas.zoom(1.25))
        commands.zoom_out.triggered.connect(lambda: canvas.zoom(0.8))
        commands.mark_mistakes.toggled.connect(canvas.set_marks_mistakes)
        commands.note.triggered.connect(
            lambda: self.inspector.tabs.setCurrentWidget(self.inspector.note)
        )
        self.material_panel.edit_asked.connect(
            lambda: self.inspector.tabs.setCurrentWidget(self.data_page)
        )
        commands.quit.triggered.connect(self.close)
        commands.deselect.triggered.connect(self.links.clear)
        self.links.describe = self._describe
        self.links.settings_asked.connect(self._change_settings)
        self.links.data_edited.connect(lambda data: self.workspace.load(data, fit=False))
        self.links.refused.connect(self.stage.report)

    def _connect_training(self) -> None:
        commands, player, workspace = self.commands, self.player, self.workspace
        commands.play.triggered.connect(player.toggle)
        commands.forward.triggered.connect(lambda: player.step(1))
        commands.back.triggered.connect(lambda: player.step(-1))
        commands.forward_whole.triggered.connect(lambda: player.step(1, whole=True))
        commands.back_whole.triggered.connect(lambda: player.step(-1, whole=True))
        commands.rewind.triggered.connect(player.rewind)
        commands.finish.triggered.connect(lambda: player.seek(END))
        commands.reseed.triggered.connect(lambda: workspace.set_seed(workspace.seed + 1))
        workspace.algorithm_changed.connect(self._show_algorithm)
        workspace.data_replaced.connect(self._show_new_data)
        workspace.edited.connect(self._retrain)
        self.canvas.view_changed.connect(lambda: player.update(view=self.canvas.viewport_spec))
        self.inspector.tabs.currentChanged.connect(lambda: player.update(**self.inspector.wanted))
        self.scores.changed.connect(lambda: player.update(**self.inspector.wanted))
        self.links.key_hovered.connect(lambda key: player.update(hovered=key))
        for part in (self.canvas, self.stage, self.transport, self.inspector):
            player.shown.connect(part.show_frame)

    def showEvent(self, event: QShowEvent) -> None:
        if self._view_kind is None:
            self._show_algorithm()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.mouse.cancel()
        self.workspace.history.blockSignals(True)  # it announces its own destruction
        self.player.close()
        self.scores.sweep.cancel()
        self.chores.stop()
        self.studies.stop()

    def _show_algorithm(self) -> None:
        workspace, algorithm = self.workspace, self.workspace.algorithm
        self.points_panel.setVisible(workspace.uses_points)
        self.surface_panel.setVisible(workspace.kind == "objective")
        self.material_panel.setVisible(workspace.kind in KINDS)
        self._enable_editing()
        self.mouse.cancel()
        self.mouse.use(self.mouse.tool)
        with self.player.batched():
            self.links.clear()
            self.stage.use_canvas(workspace.kind not in KINDS)
            self._tools.setVisible(workspace.kind not in KINDS)
            self.transport.show_algorithm(algorithm, workspace.example)
            self.inspector.show_algorithm(algorithm, workspace.example)
            self.canvas.clear_picture()
            # Between algorithms that see the same data the same way, the view stays put.
            kind = workspace.kind, workspace.drawing.source, algorithm.uses_distance
            if kind != self._view_kind:
                self._view_kind = kind
                self.canvas.fit()
            self.player.start_afresh(workspace.specs(), workspace.focus, self.canvas.viewport_spec)
            self.player.update(**self.inspector.wanted)

    def _show_new_data(self, fit: bool) -> None:
        with self.player.batched():
            self.canvas.select(~self._every_point())
            if fit:
                self.canvas.fit()
                if self.player.playing:
                    self.player.restart()
            self._retrain()

    def _retrain(self) -> None:
        self.player.update(specs=self.workspace.specs(), focus=self.workspace.focus)

    def _enable_editing(self) -> None:
        commands, history, editable = (
            self.commands,
            self.workspace.history,
            self.workspace.uses_points,
        )
        drawing = [
            action for action, tool in zip(commands.tools, TOOLS, strict=True) if tool.edits_points
        ]
        # The first tool stays, since it also places a start.
        for action in (
            *drawing[1:],
            commands.select_all,
            commands.delete,
            commands.clear,
        ):
            action.setEnabled(editable)
        for action in commands.classes:
            action.setEnabled(self.workspace.kind == "points")
        commands.undo.setEnabled(history.canUndo())
        commands.redo.setEnabled(history.canRedo())

    def _change_settings(self, changes: Changes) -> None:
        if "lens" in changes:
            self.scores.look_through(changes["lens"])
            return
        try:
            self.workspace.set_values(changes)
        except ValueError as error:
            self.stage.report(str(error))

    def _describe(self, id: int) -> Tip | None:
        picture, points = self.canvas.picture, self.workspace.points
        if picture and picture.scene.describe:
            return picture.scene.describe(id)
        rows = np.flatnonzero(points.ids == id)
        if not (self.workspace.uses_points and points.image_shape and len(rows)):
            return None
        return Tip(points.class_names[points.y[rows[0]]], Bitmap(points.image(points.X[rows[0]])))

    def _every_point(self) -> Bools:
        return np.ones(len(self.workspace.points), dtype=bool)

    def _erase(self, text: str, chosen: Bools) -> None:
        if chosen.any():
            self.workspace.edit(text, self.workspace.points.without(chosen))

    def _choose_class(self, label: int, _checked: bool = True) -> None:
        self.mouse.gestures.label = label
        points, chosen = self.workspace.points, self.canvas.selection
        if (points.y[chosen] != label).any():
            self.mouse.cancel()
            self.workspace.edit("Relabel", points.relabelled(chosen, label))
