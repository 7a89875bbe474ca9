"""Keeps the runs and what shows them in step with the document."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from mlviz.data.points import Points
from mlviz.document import edits
from mlviz.document.history import Effect
from mlviz.document.layout import CANVAS
from mlviz.document.slide import SlideState
from mlviz.scene.panels import GO_TO, Bitmap, Changes, Tip
from mlviz.training.messages import MOST_PANES, Frame, Pin
from mlviz.training.run import END
from mlviz.usercode import consent
from mlviz.views.actions import Actions
from mlviz.views.inspector.inspector import Inspector
from mlviz.views.links import Links
from mlviz.views.pacing import PaintHold
from mlviz.views.player import Player
from mlviz.views.stage.stage import Stage
from mlviz.views.transport import Transport
from mlviz.views.workspace import Workspace


class RunController(QObject):
    concealed_changed = Signal()

    def __init__(
        self,
        workspace: Workspace,
        commands: Actions,
        links: Links,
        player: Player,
        stage: Stage,
        inspector: Inspector,
        transport: Transport,
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._commands, self._links = workspace, commands, links
        self._player, self._stage, self._canvas = player, stage, stage.picture.canvas
        self._inspector, self._transport = inspector, transport
        self._hold = PaintHold(self._canvas)
        self.concealed = False  # a slide's question is open, so its result is hidden
        self._arriving = False  # the runs are not yet computed as far as the view's step
        self._pinning = self._variables_shown = False
        self._connect_commands()
        self._connect_views()
        workspace.changed.connect(self._follow)
        workspace.view_changed.connect(self._follow_view)
        workspace.edited.connect(self._enable)
        workspace.edited.connect(self._request)  # once the widgets have had their turn
        workspace.document_changed.connect(self._enable)
        workspace.document_changed.connect(self._follow_script)
        workspace.reopened.connect(self._resume_sweep)

    def _connect_commands(self) -> None:
        commands, player, workspace = self._commands, self._player, self._workspace
        moves: dict[QAction, Callable[[], None]] = {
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
            action.triggered.connect(lambda _=False, move=move: self._move(move))
        self._transport.timeline.scrubbed.connect(lambda _: self.reveal())
        commands.step_into.triggered.connect(self._show_code)
        commands.reseed.triggered.connect(
            lambda: workspace.apply(
                "the new seed", replace(workspace.setup, seed=workspace.setup.seed + 1)
            )
        )
        commands.pin.triggered.connect(self._toggle_pin)
        commands.add_pane.triggered.connect(
            lambda: workspace.apply("adding a pane", edits.with_another_pane(workspace.setup))
        )
        commands.close_pane.triggered.connect(
            lambda: workspace.apply("closing the pane", edits.without_pane(workspace.setup))
        )
        commands.next_pane.triggered.connect(
            lambda: workspace.focus_pane((workspace.setup.pane + 1) % len(workspace.setup.panes))
        )
        commands.mark_mistakes.toggled.connect(lambda marked: workspace.look(mistakes=marked))

    def _connect_views(self) -> None:
        links, player, workspace = self._links, self._player, self._workspace
        stage, inspector = self._stage, self._inspector
        self._canvas.view_changed.connect(lambda: player.update(view=self._canvas.viewport_spec))
        stage.picture.moved.connect(lambda viewport: workspace.look(viewport=viewport))
        stage.picture.pane_clicked.connect(workspace.focus_pane)
        self._transport.speed_chosen.connect(lambda speed: workspace.look(speed=speed))
        for changed in (stage.changed, inspector.scores.changed, inspector.maths.changed):
            changed.connect(self._request)
        links.key_hovered.connect(lambda key: player.update(hovered=key))
        links.pointed.connect(lambda pointed: player.update(pointed=pointed))
        links.row_picked.connect(lambda row: workspace.look(row=row))
        links.settings_asked.connect(self._change_settings)
        links.data_edited.connect(self._take_edited_data)
        links.refused.connect(stage.report)
        links.describe = self._describe
        stage.pictured.connect(self._end_hold)
        for part in (stage, self._transport, inspector):
            player.shown.connect(part.show_frame)
        player.shown.connect(self._on_frame)

    def _move(self, move: Callable[[], None]) -> None:
        if self.held:
            self._stage.report("The run waits here while the exercise is open.")
        else:
            self.reveal()
            move()

    @property
    def held(self) -> bool:
        """By an exercise, which a stray key must not give away."""
        return self.concealed and self._workspace.document.slide.script.exercise is not None

    @property
    def locked(self) -> bool:
        """In homework, that step is never shown."""
        return self.held and self._workspace.document.homework is not None

    def preview(self, step: int) -> None:
        """Shows the step before the one that is hidden."""
        self._stage.concealed = self._inspector.concealed = self._transport.concealed = False
        self._player.seek(step)

    def reveal(self, step: int | None = None) -> None:
        self._arriving = False
        if self.concealed and not self.locked:
            self._conceal(False)
            self._player.refresh() if step is None else self._player.seek(step)

    def _follow_script(self) -> None:
        """A slide that is captured from one with an open question has none itself."""
        script = self._workspace.document.slide.script
        if self.concealed and not (script.question or script.exercise):
            self.reveal(self._workspace.view.step)

    def _conceal(self, concealed: bool) -> None:
        self.concealed = self._stage.concealed = self._transport.concealed = concealed
        self._transport.timeline.setEnabled(not self.held)
        self._inspector.concealed = self._transport.timeline.concealed = concealed
        self.concealed_changed.emit()

    def _follow(self, before: SlideState, effect: Effect) -> None:
        state, player = self._workspace.state, self._player
        if effect is Effect.KEEP:
            retrains = state.setup.specs != before.setup.specs
            if retrains and not player.playing:
                self._hold.edited()
            self._stage.show_state(state, effect)
            if state.setup is not before.setup and not retrains:
                self._request()
            if state.setup.layout != before.setup.layout:
                player.refresh()
            if _drawn_on(before, state) and state.view.viewport is None:
                self._workspace.look(viewport=self._canvas.viewport_spec)  # or it would be refitted
            return
        with player.batched():
            self._stage.show_state(state, effect)
            if effect is Effect.REOPEN:
                self._reopen(state)
            elif player.playing:
                player.restart()
            self._request()

    def _reopen(self, state: SlideState) -> None:
        player = self._player
        self._conceal(self._workspace.document.hides_result)
        self._arriving = True
        self._links.clear()
        self._inspector.clear()
        self._transport.timeline.progress = None
        seen = self._canvas.viewport_spec
        player.start_afresh(state.setup.specs, state.setup.focus, seen, state.journals)
        if state.view.step and not self.concealed:
            player.seek(state.view.step)

    def _resume_sweep(self) -> None:
        state = self._workspace.state
        if state.view.scoring.page == "sweep" or "sweep" in state.setup.layout.names:
            self._inspector.scores.sweep.go_on(self._workspace.document.slide.script.controls)

    def _follow_view(self) -> None:
        view = self._workspace.view
        self._links.row = view.row
        self._commands.mark_mistakes.setChecked(view.mistakes)
        self._transport.show_speed(view.speed or self._workspace.setup.speed)
        self._request()
        if view.variables != self._variables_shown:
            self._variables_shown = view.variables
            self._player.refresh()

    def _request(self) -> None:
        setup, view = self._workspace.setup, self._workspace.view
        wanted = self._inspector.wanted | self._stage.wanted
        wanted["workings"] = wanted["workings"] or wanted["workings_staged"]
        watched = self._stage.watched or self._inspector.maths.watched
        self._player.update(
            specs=setup.specs, focus=setup.focus, pin=setup.pin, scoring=view.scoring,
            row=view.row, watched=watched, **wanted,
        )  # fmt: skip

    def _enable(self) -> None:
        commands, setup = self._commands, self._workspace.setup
        commands.add_pane.setEnabled(setup.uses_points and len(setup.panes) < MOST_PANES)
        commands.pin.setEnabled(setup.uses_canvas and (bool(setup.pin) or not setup.is_resampled))
        commands.pin.setChecked(setup.pin is not None or self._pinning)
        for action in (commands.close_pane, commands.next_pane):
            action.setEnabled(setup.comparing)

    def _show_code(self) -> None:
        if "code" not in self._workspace.setup.layout.names:
            self._inspector.show_tab("maths")

    def _toggle_pin(self, pinned: bool) -> None:
        frame, self._pinning = self._player.frame, pinned and not self._player.answered
        if not self._pinning:  # or else it waits for the step that was asked for
            pane = frame.focused if pinned and frame and frame.picture else None
            pin = Pin(pane.journal, pane.step) if pane else None
            self._workspace.apply("the pin", replace(self._workspace.setup, pin=pin))
            self._enable()

    def _end_hold(self, frame: Frame) -> None:
        if self._hold.waiting and frame.request.specs == self._workspace.setup.specs:
            self._hold.refitted()

    def _on_frame(self, frame: Frame, _glide_ms: int | None) -> None:
        self._arriving &= not frame.arrived
        current = frame.request.specs == self._workspace.setup.specs
        unrun = any(map(consent.is_lacking, self._workspace.setup.programs))
        if current and not (self._arriving or self.concealed or unrun):
            edited = any(len(journal) > 1 for journal in frame.journals)
            step = END if frame.at_end and frame.step else frame.step
            self._workspace.look(step=step, journals=frame.journals if edited else ())
        if self._pinning:
            self._toggle_pin(True)
        self._commands.step_out.setEnabled(bool(frame.finer))
        self._commands.step_into.setEnabled(frame.opens)

    def _change_settings(self, changes: Changes) -> None:
        if "scoring" in changes:
            self._workspace.look(scoring=changes["scoring"])
            return
        values = {name: value for name, value in changes.items() if name != GO_TO}
        if not values.keys() <= self._workspace.setup.values.keys():
            return  # the panel is still that of the pane or algorithm before
        try:
            with self._player.batched():
                if values:
                    self._workspace.set_values(values, stroke=("panel", *values))
                if GO_TO in changes:
                    self._player.seek(min(changes[GO_TO], END))
        except ValueError as error:
            self._stage.report(str(error))

    def _take_edited_data(self, data: Any) -> None:
        if isinstance(data, Points):
            self._take_typed_points(data)
        else:
            self._workspace.load(data, fit=False)

    def _take_typed_points(self, points: Points) -> None:
        """The canvas comes to show them."""
        workspace = self._workspace
        typed = points.xy[points.placed_since(workspace.setup.points)]
        fitting = workspace.view.viewport is None
        with self._player.batched():
            workspace.edit("the edit of the table", points)
            if len(typed) and (fitting or not self._canvas.shows(typed)):
                workspace.look(viewport=None)

    def _describe(self, id: int) -> Tip | None:
        frame, points = self._player.frame, self._workspace.setup.points
        if frame and frame.picture and frame.picture.scene.describe:
            return frame.picture.scene.describe(id)
        rows = np.flatnonzero(points.ids == id)
        if not (points.image_shape and len(rows)):
            return None
        return Tip(
            points.class_names[int(points.y[rows[0]])], Bitmap(points.image(points.X[rows[0]]))
        )


def _drawn_on(before: SlideState, state: SlideState) -> bool:
    was, now = before.setup.drawing, state.setup.drawing
    edited = now.points is not was.points and now.source == was.source
    return edited and CANVAS in state.setup.layout.names
