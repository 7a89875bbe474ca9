"""Keeps the runs in step with the workspace, and turns what is on screen into a slide and back."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from mlviz.algorithms.moment import Ending
from mlviz.data.kinds import SourcedData
from mlviz.lessons.lesson import Slide, View
from mlviz.scene.panels import Bitmap, Changes, Tip
from mlviz.training.messages import MOST_PANES, Frame, Pin
from mlviz.training.run import END, Edit, Journal

if TYPE_CHECKING:
    from mlviz.views.window import Window

LARGE_FEATURE = 10


class RunController(QObject):
    concealed_changed = Signal()

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._workspace, self._player = window, window.workspace, window.player
        self.pin: Pin | None = None
        self.concealed = False  # a slide's question is open, so its result is hidden
        self._arriving: Slide | None = None  # shown, but not yet computed as far as its step
        self._arranged: object = None
        self._fitted: object = None
        self._pinning = self._standardize_offered = False
        self._offered = 0  # the size of the sample on offer, if there is one
        self.showing = False  # the workspace is changing for a slide, and not for the user
        self._connect_transport()
        self._connect_workspace()

    def _connect_transport(self) -> None:
        commands, player, workspace = self._window.commands, self._player, self._workspace
        moves = {
            commands.play: player.toggle,
            commands.forward: partial(player.step, 1),
            commands.back: partial(player.step, -1),
            commands.forward_whole: partial(player.step, 1, whole=True),
            commands.back_whole: partial(player.step, -1, whole=True),
            commands.step_into: partial(player.descend, True),
            commands.step_out: partial(player.descend, False),
            commands.rewind: player.rewind,
            commands.finish: partial(player.seek, END),
        }
        for action, move in moves.items():
            action.triggered.connect(lambda: self.reveal())
            action.triggered.connect(lambda _=False, move=move: move())
        self._window.transport.timeline.scrubbed.connect(lambda _: self.reveal())
        commands.step_into.triggered.connect(lambda: self._window.inspector.show_tab("maths"))
        commands.reseed.triggered.connect(lambda: workspace.set_seed(workspace.seed + 1))
        commands.pin.triggered.connect(self._toggle_pin)
        commands.add_pane.triggered.connect(workspace.add_pane)
        commands.close_pane.triggered.connect(workspace.close_pane)
        commands.next_pane.triggered.connect(
            lambda: workspace.focus_pane((workspace.pane + 1) % len(workspace.panes))
        )

    def _connect_workspace(self) -> None:
        window, player, workspace = self._window, self._player, self._workspace
        workspace.algorithm_changed.connect(self._show_algorithm)
        workspace.started_afresh.connect(self._start)
        workspace.data_replaced.connect(self._show_new_data)
        workspace.edited.connect(self._retrain)
        window.canvas.view_changed.connect(lambda: player.update(view=window.canvas.viewport_spec))
        for changed in (
            window.inspector.tabs.currentChanged,
            window.scores.changed,
            window.inspector.maths.changed,
        ):
            changed.connect(lambda *_: player.update(**window.inspector.wanted))
        window.links.key_hovered.connect(lambda key: player.update(hovered=key))
        window.links.pointed.connect(lambda pointed: player.update(pointed=pointed))
        window.links.row_picked.connect(lambda row: player.update(row=row))
        window.links.settings_asked.connect(self._change_settings)
        window.links.data_edited.connect(lambda data: workspace.load(data, fit=False))
        window.links.refused.connect(window.stage.report)
        window.links.describe = self._describe
        for part in (window.stage, window.transport, window.inspector):
            player.shown.connect(part.show_frame)
        player.shown.connect(self._on_frame)

    def begin(self) -> None:
        self._show_algorithm()
        self._start()

    def capture(self) -> Slide:
        if self._arriving is not None and self._arriving.specs == self._workspace.specs():
            return self._arriving
        window, specs, frame = self._window, self._workspace.specs(), self._player.frame
        journals: tuple[Journal, ...] = tuple((Edit(-1, spec),) for spec in specs)
        step = 0
        if frame is not None:
            step = END if frame.at_end and frame.step else frame.step
            if tuple(journal[-1].spec for journal in frame.journals) == specs:
                journals = frame.journals
        seen = window.canvas.viewport_spec if self._workspace.uses_canvas else None
        marked = window.commands.mark_mistakes.isChecked()
        view = View(
            seen,
            window.inspector.tab,
            self._player.speed,
            marked,
            window.scores.scoring,
            window.links.row,
        )
        return Slide(
            self._workspace.material, journals, self._workspace.focus, step, self.pin, view
        )

    def show(
        self, slide: Slide, concealed: bool = False, others: tuple[SourcedData, ...] = ()
    ) -> None:
        window, player, view = self._window, self._player, slide.view
        with player.batched():
            self.showing = True
            self._workspace.set_up(slide, others)
            self.showing = False
            self._conceal(concealed)
            self._arriving = None if concealed else slide
            window.stage.show_home(view.viewport)
            window.inspector.show_tab(view.tab)
            window.commands.mark_mistakes.setChecked(view.mistakes)
            window.transport.set_speed(view.speed or self._workspace.example.speed)
            window.scores.show_scoring(view.scoring)
            window.links.pick(view.row)
            if view.scoring.page == "sweep":
                window.scores.sweep.begin(slide.script.controls)
            self._set_pin(slide.pin)
            seen = window.canvas.viewport_spec
            player.start_afresh(
                self._workspace.specs(), self._workspace.focus, seen, slide.journals
            )
            player.seek(0 if concealed else slide.step)

    def reveal(self, step: int | None = None) -> None:
        self._arriving = None
        if self.concealed:
            self._conceal(False)
            self._player.update() if step is None else self._player.seek(step)

    def _conceal(self, concealed: bool) -> None:
        window, self.concealed = self._window, concealed
        window.inspector.concealed = window.transport.timeline.concealed = (
            window.stage.concealed
        ) = concealed
        self.concealed_changed.emit()

    def _show_algorithm(self) -> None:
        window, workspace = self._window, self._workspace
        commands, panes = window.commands, len(workspace.panes)
        commands.add_pane.setEnabled(workspace.uses_points and panes < MOST_PANES)
        commands.pin.setEnabled(workspace.uses_canvas)
        for action in (commands.close_pane, commands.next_pane):
            action.setEnabled(panes > 1)
        window.inspector.show_algorithm(workspace.algorithm)
        self._offer_sample(0)
        arranged = workspace.data_kind, [pane.algorithm for pane in workspace.panes]
        if arranged != self._arranged:
            self._arranged = arranged
            window.stage.arrange()

    def _start(self) -> None:
        window, workspace, player = self._window, self._workspace, self._player
        with player.batched():
            self._arriving = None
            self._conceal(False)
            window.links.clear()
            window.stage.arrange()
            window.transport.set_speed(workspace.example.speed)
            window.transport.timeline.progress = None
            window.inspector.start_afresh(workspace.example)
            # Between algorithms that see the same data the same way, the view stays put.
            source = getattr(workspace.material, "source", workspace.material)
            if (fitted := (source, workspace.uses_distance)) != self._fitted:
                self._fitted = fitted
                window.canvas.fit()
            player.start_afresh(workspace.specs(), workspace.focus, window.canvas.viewport_spec)
            player.update(**window.inspector.wanted)
            if self.pin and self.pin.journal[-1].spec.data is not workspace.data:
                self._set_pin(None)

    def _show_new_data(self, fit: bool) -> None:
        canvas = self._window.canvas
        with self._player.batched():
            canvas.select(np.zeros(len(self._workspace.points), dtype=bool))
            if fit:
                canvas.fit()
                if self._player.playing:
                    self._player.restart()
            self._retrain()

    def _retrain(self) -> None:
        self._player.update(specs=self._workspace.specs(), focus=self._workspace.focus)

    def _toggle_pin(self, pinned: bool) -> None:
        frame, self._pinning = self._player.frame, pinned and not self._player.answered
        if self._pinning:  # until the step that was asked for is there
            return
        pane = frame.focused if pinned and frame and frame.picture else None
        self._set_pin(Pin(pane.journal, pane.step) if pane else None)

    def _set_pin(self, pin: Pin | None) -> None:
        self.pin = pin
        self._window.commands.pin.setChecked(pin is not None)
        self._player.update(pin=pin)

    def _on_frame(self, frame: Frame, _glide_ms: int | None) -> None:
        if frame.arrived:
            self._arriving = None
        if self._pinning:
            self._toggle_pin(True)
        self._window.commands.step_out.setEnabled(bool(frame.finer))
        self._window.commands.step_into.setEnabled(frame.opens)
        self._offer_standardize(frame)
        most = self._workspace.algorithm.most_points or 0
        self._offer_sample(most * (frame.picture is None and most < len(self._workspace.points)))

    def _offer_standardize(self, frame: Frame) -> None:
        """A table's own units are rarely those that an example's learning rate suits."""
        workspace, notices = self._workspace, self._window.notices
        offered = (
            frame.ending is Ending.DIVERGED
            and workspace.uses_points
            and not (workspace.drawing.standardize or workspace.values.get("rescale"))
            and np.abs(workspace.points.features).max(initial=0) > LARGE_FEATURE
        )
        if offered and not self._standardize_offered:
            choices = {"Standardize": partial(workspace.set_standardize, True)}
            notices.say("standardize", "Features this large can make training diverge.", choices)
        elif not offered:
            notices.withdraw("standardize")
        self._standardize_offered = bool(offered)

    def _offer_sample(self, size: int) -> None:
        notices = self._window.notices
        if size and size != self._offered:
            choices = {f"Use {size:,} of them": partial(self._use_sample, size)}
            notices.say(
                "sample",
                "That is too many points for this method. Undo brings the rest back.",
                choices,
            )
        elif not size:
            notices.withdraw("sample")
        self._offered = size

    def _use_sample(self, size: int) -> None:
        points = self._workspace.points
        spare = np.random.default_rng(self._workspace.seed).permutation(len(points)) >= size
        self._workspace.load(replace(self._workspace.drawing, points=points.without(spare)), False)

    def _change_settings(self, changes: Changes) -> None:
        if "scoring" in changes:
            self._window.scores.show_scoring(changes["scoring"])
            return
        if not changes.keys() <= self._workspace.values.keys():
            return  # the panel is still that of the pane or algorithm before
        try:
            self._workspace.set_values(changes)
        except ValueError as error:
            self._window.stage.report(str(error))

    def _describe(self, id: int) -> Tip | None:
        frame, points = self._player.frame, self._workspace.points
        if frame and frame.picture and frame.picture.scene.describe:
            return frame.picture.scene.describe(id)
        rows = np.flatnonzero(points.ids == id)
        if not (self._workspace.uses_points and points.image_shape and len(rows)):
            return None
        return Tip(
            points.class_names[int(points.y[rows[0]])], Bitmap(points.image(points.X[rows[0]]))
        )
