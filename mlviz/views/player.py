"""The transport: turns keys, edits and the play clock into requests, one outstanding at a time."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from threading import Event
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mlviz.training.engine import Engine
from mlviz.training.messages import (
    Command,
    Frame,
    Into,
    Move,
    Out,
    Play,
    Progress,
    Request,
    Restart,
    Seek,
)
from mlviz.training.run import Journal
from mlviz.training.sampling import Viewport
from mlviz.training.spec import RunSpec
from mlviz.views.pacing import PanelPace, StepClock
from mlviz.views.priority import give_way, giving_way
from mlviz.views.workers import Worker

Job = Callable[[Request, Callable[[], bool]], Frame | Progress | None]

SPEEDS = (0.5, 1, 2, 4, 8, 15, 30, 60, 240, math.inf)  # steps a second
TICK_MS = 16
REST_MS = 90  # with no new frame for this long, the picture is refined
GLIDE_MS = 320
SLOW_GLIDE_MS = 1400
FASTEST_GLIDE = 15
PLAY_SECONDS = 0.006  # of training in a frame
SLICE_SECONDS = 0.04  # for which a step or a seek may keep the picture waiting
CATCH_UP_SECONDS = 0.25  # between later pictures on the way there: each slows the training down
REFIT_SECONDS = 0.3  # for which the old picture waits for an edit's result


class Player(QObject):
    shown = Signal(Frame, object)  # with the glide's milliseconds, or None for a refinement
    progressed = Signal(Progress)
    playing_changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.frame: Frame | None = None
        self.playing = False
        self.speed: float = 4
        self._engine, self._worker = Engine(), Worker(self)
        self._wanted: Request | None = None  # how things stand now, without commands
        self._commands: list[Command] = []
        self._changed = self._busy = self._idle_work = self._held = self._may_look_ahead = False
        self._batching = self._repolish = self._scrubbing = False
        self._seeking = False  # the outstanding request goes to another step
        self._catching_up = False  # it only nears the same goal, so new input cuts it short
        self._glide_ms = 0
        self._pace, self._last_shown = PanelPace(), 0.0
        self._story = 0  # counts fresh starts; frames from an earlier one are dropped
        self._interrupt = Event()
        self._due = StepClock()
        self._clock = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)
        self._rest = QTimer(self, interval=REST_MS, singleShot=True)
        self._rest.timeout.connect(self._use_idle_time)

    @property
    def answered(self) -> bool:
        """The frame on screen reflects every edit and command so far."""
        return not ((self._busy and not self._idle_work) or self._changed or self._commands)

    @property
    def settled(self) -> bool:
        """Answered, with no refining or looking ahead left to do."""
        return self.answered and not (self._busy or self._rest.isActive())

    def start_afresh(
        self,
        specs: tuple[RunSpec, ...],
        focus: int,
        view: Viewport,
        journals: tuple[Journal, ...] = (),
    ) -> None:
        self._set_playing(False)
        self.frame = None
        self._story += 1
        self._interrupt.set()
        self._wanted = replace(
            self._wanted or Request(specs, view), specs=specs, focus=focus, view=view
        )
        self._commands = []
        self._command(Restart(journals))

    def update(self, **changes: object) -> None:
        """Changes fields of the standing request: the specs, the view, the panels wanted."""
        if self._wanted is not None:
            wanted = replace(self._wanted, **changes)  # type: ignore[arg-type]
            if wanted != self._wanted:
                self._wanted = wanted
                self.refresh()

    def refresh(self) -> None:
        """Asks for the same frame again."""
        self._changed = True
        self._pump()

    def toggle(self) -> None:
        if self.playing:
            self.step(0)
        else:
            self.play()

    def play(self) -> None:
        if self.frame and self.frame.at_end and not (self._commands or self._seeking):
            self._command(Restart())
            self._due.reset(perf_counter())
        else:
            self._due.reset(perf_counter(), due=1)
        self._set_playing(True)

    def step(self, steps: int, whole: bool = False) -> None:
        self._set_playing(False)
        self._command(Move(steps, whole), GLIDE_MS if steps else 0)

    def descend(self, into: bool) -> None:
        """To a finer level of the step, or back out of one."""
        self._set_playing(False)
        self._command(Into() if into else Out())

    def seek(self, step: int) -> None:
        self._set_playing(False)
        self._command(Seek(step))

    def scrub(self, step: int) -> None:
        """One of a stream of seeks, which the side panels need not all follow."""
        self._scrubbing = 1000 * (perf_counter() - self._last_shown) < REST_MS
        self.seek(step)

    def rewind(self) -> None:
        self._set_playing(False)
        self.restart()

    def restart(self) -> None:
        """Back to the start, still playing if it was."""
        self._command(Restart())

    def hold(self, held: bool) -> None:
        """Stops the clock without leaving play, while a start is being dragged."""
        self._held = held
        self._due.reset(perf_counter())

    @contextmanager
    def batched(self) -> Iterator[None]:
        """Edits and commands made inside go out as one request."""
        outer, self._batching = self._batching, True
        try:
            yield
        finally:
            self._batching = outer
            self._pump()

    def close(self) -> None:
        self._clock.stop()
        self._rest.stop()
        self._interrupt.set()
        self._worker.stop()

    def _set_playing(self, playing: bool) -> None:
        if playing != self.playing:
            self.playing = playing
            self._clock.start() if playing else self._clock.stop()
            self.playing_changed.emit(playing)

    def _tick(self) -> None:
        if not self._held:
            self._due.tick(self.speed, perf_counter())
            self._pump()

    def _command(self, command: Command, glide_ms: int = 0) -> None:
        if isinstance(command, Seek | Restart):
            # What is queued no longer matters, short of a restart's forgetting the edits.
            self._commands = [*[c for c in self._commands if isinstance(c, Restart)][-1:]]
        self._commands.append(command)
        self._glide_ms = glide_ms
        self._pump()

    def _pump(self) -> None:
        steps_due = self._due.steps if self.playing else 0
        if (
            self._batching
            or self._wanted is None
            or not (self._changed or self._commands or steps_due)
        ):
            return
        if self._busy:
            if self._idle_work or self._catching_up:
                self._interrupt.set()
            return
        edited = self.frame is None or self.frame.request.specs != self._wanted.specs
        seconds = REFIT_SECONDS if edited else SLICE_SECONDS
        if steps_due and not self._commands:
            self._commands = [Play(self._due.take())]
            seconds = REFIT_SECONDS if edited else PLAY_SECONDS
            smooth = self.speed <= FASTEST_GLIDE and not edited
            self._glide_ms = int(min(GLIDE_MS * 1.5, 950 / self.speed)) if smooth else 0
        behind = self.frame is not None and not self.frame.arrived
        self._catching_up = behind and not (edited or self._commands)
        if self._catching_up:
            seconds = CATCH_UP_SECONDS
        request = replace(
            self._wanted, commands=tuple(self._commands), playing=self.playing, seconds=seconds
        )
        glide_ms = self._glide_ms if self._commands else 0
        # The window's layout may still be settling, which asks for the first frame again.
        again = self.frame is not None and self.frame.request.hurried and not self._commands
        launching = self._story == 1 and (self.frame is None or again)
        moving = edited or self._scrubbing or (steps_due and not glide_ms)
        if (launching or (self.frame is not None and moving)) and self._pace.may_skip():
            request = replace(request, hurried=True)
        else:
            self._pace.caught_up()
        self._commands, self._changed, self._scrubbing = [], False, False
        self._seeking = any(
            isinstance(command, Seek | Restart | Move) for command in request.commands
        )
        self._submit(self._engine.serve, request, glide_ms, idle=False)

    def _use_idle_time(self) -> None:
        frame = self.frame
        if self._busy or frame is None or frame.picture is None:
            return
        if not frame.picture.fine or self._repolish:
            self._repolish = False
            self._pace.caught_up()
            self._submit(self._engine.polish, replace(frame.request, hurried=False), None, True)
        elif self._may_look_ahead:
            request = replace(frame.request, seconds=SLICE_SECONDS)
            self._submit(self._engine.look_ahead, request, None, idle=True)

    def _submit(self, job: Job, request: Request, glide_ms: int | None, idle: bool) -> None:
        self._rest.stop()
        self._interrupt.clear()
        self._busy, self._idle_work = True, idle
        self._worker.submit(
            partial(self._work, job, request, request.playing and not idle),
            partial(self._receive, self._story, glide_ms),
        )

    def _work(self, job: Job, request: Request, urgent: bool) -> Frame | Progress | None:
        """On the worker. A frame of play is urgent: a wait for a paint would make it late."""
        if urgent:
            return job(request, self._interrupt.is_set)
        give_way()
        return job(request, giving_way(self._interrupt))

    def _receive(self, story: int, glide_ms: int | None, answer: Frame | Progress | None) -> None:
        self._busy = self._seeking = False
        if story == self._story and isinstance(answer, Progress):
            # A panel may frame the whole run, which is known only now.
            self._may_look_ahead, self._repolish = answer.may_look_ahead, not answer.may_look_ahead
            self.progressed.emit(answer)
        elif story == self._story and isinstance(answer, Frame):
            self._show(answer, glide_ms)
            if any(isinstance(command, Seek) for command in self._commands):
                # While scrubbing, the next step waits until this one has been painted.
                QTimer.singleShot(1, self, self._pump)
                return
        self._pump()
        if not self._busy and self._idle_work:
            self._use_idle_time()
        elif not self._busy:
            self._rest.start()

    def _show(self, frame: Frame, glide_ms: int | None) -> None:
        assert self._wanted is not None
        outdated = frame.request.specs != self._wanted.specs
        self._changed |= not frame.arrived
        # During a drag, a finished frame is worth showing even though the mouse has moved on.
        if (outdated and not frame.arrived) or len(frame.request.specs) != len(self._wanted.specs):
            return
        if frame.at_end and not (self._commands or self._held):
            self._set_playing(False)
        waited, self._last_shown = perf_counter() - self._last_shown, perf_counter()
        if self.playing:
            self._pace.note_frame(late=waited > 1.5 * max(TICK_MS / 1000, 1 / self.speed))
        self.frame, self._may_look_ahead = frame, frame.progress.may_look_ahead
        if glide_ms and frame.picture and frame.picture.slow:
            glide_ms = int(min(SLOW_GLIDE_MS, 950 / self.speed if self.playing else math.inf))
        self.shown.emit(frame, glide_ms)
        self.progressed.emit(frame.progress)
