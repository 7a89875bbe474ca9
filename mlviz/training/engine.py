"""Owns the runs and the current step, and answers the window's requests.

It has no thread of its own. The window calls it from its worker thread, one request at a time.
"""

import logging
from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest
from time import perf_counter

import numpy as np

from mlviz.algorithms.phase import Phase
from mlviz.data.points import Points
from mlviz.data.remarks import remark, split_remark
from mlviz.training.finer import Finer, locate
from mlviz.training.lane import Lane
from mlviz.training.messages import (
    Command,
    Frame,
    Into,
    Move,
    Out,
    Pane,
    Play,
    Progress,
    Request,
    Restart,
    Seek,
)
from mlviz.training.picture import make_picture
from mlviz.training.pinned import PinnedRun
from mlviz.training.run import END, Run
from mlviz.training.sampling import Interrupted, Sampler
from mlviz.training.score_panels import PAGE_OF
from mlviz.usercode import consent

log = logging.getLogger(__name__)

LOOK_AHEAD_STEPS = 20_000
PATIENCE_SECONDS = 0.05  # for the next step of the user's code
Stop = Callable[[], bool]


def never() -> bool:
    return False


def apology(error: BaseException) -> str:
    cause = f"{type(error).__name__}: {error}"
    return f"Something went wrong inside mlviz ({cause}). It is logged, and your points are safe."


def next_path(
    path: tuple[int, ...], finer: Finer | None, command: Command
) -> tuple[tuple[int, ...], Command | None]:
    """Where a command leads inside a step, and what is still to be done from there."""
    match command:
        case Into():
            return (*path, 0) if finer is None or finer.opens else path, None
        case Out():
            return path[:-1], None
        case Move(steps, whole=False) if finer is not None:
            if 0 <= path[-1] + steps < finer.count:
                return (*path[:-1], path[-1] + steps), None
            # What encloses the parts shows their result, so it lies after the last of them.
            return path[:-1], None if steps > 0 else command
    return (), command


class Engine:
    def __init__(self) -> None:
        self._lanes: list[Lane] = []
        self._pinned: PinnedRun | None = None
        self._step = 0
        # Outlives edits: END keeps a finished run finished, and a step keeps a paused one there.
        self._goal = 0
        self._sampler = Sampler()
        # Inside the step: a position at each level, and the commands that wait for a replay.
        self._path: tuple[int, ...] = ()
        self._finer: Finer | None = None
        self._waiting: list[Command] = []
        self._subject: object = None

    def serve(self, request: Request, interrupted: Stop = never) -> Frame:
        """Takes in the request's edits and commands, and returns a quickly sampled frame."""
        deadline = perf_counter() + request.seconds

        def stop() -> bool:
            return perf_counter() > deadline or interrupted()

        try:
            self._adopt(request)
            for command in request.commands:
                if isinstance(command, Seek | Restart | Play):
                    self._leave_step()
                self._waiting.append(command)
                self._obey_waiting(request.focus, stop)
            self._obey_waiting(request.focus, stop)
            return self._frame(request, self._approach(stop) and not self._waiting, False, never)
        except Exception as error:
            return self._failure(request, error)

    def polish(self, request: Request, interrupted: Stop = never) -> Frame | None:
        """The last frame again, finely sampled and with its slow panels. None if interrupted."""
        try:
            return self._frame(request, True, True, interrupted)
        except Interrupted:
            return None
        except Exception as error:
            return self._failure(request, error)

    def look_ahead(self, request: Request, interrupted: Stop = never) -> Progress | Frame:
        """Computes steps that nobody has asked for yet, so that the timeline can show them."""
        deadline = perf_counter() + request.seconds
        try:
            self._reach(
                self._step + LOOK_AHEAD_STEPS,
                lambda: perf_counter() > deadline or interrupted() or not self._has_room(),
            )
            self.score_ahead(lambda: perf_counter() > deadline or interrupted())
        except Exception as error:
            return self._failure(request, error)
        return self._progress()

    @property
    def _last(self) -> int:
        return max(0, *(lane.last for lane in self._lanes))

    @property
    def _known(self) -> int:
        """How far every run has been computed, or has no need to be."""
        return min((lane.last for lane in self._lanes if not lane.run.ending), default=END)

    @property
    def _complete(self) -> bool:
        return all(lane.run.ending for lane in self._lanes)

    @property
    def _longest(self) -> Lane:
        return max(self._lanes, key=lambda lane: lane.last)

    def _adopt(self, request: Request) -> None:
        self._pin(request)
        before = [lane.run for lane in self._lanes]
        if (request.specs, request.focus) != self._subject:
            self._subject = request.specs, request.focus
            self._leave_step()
        if len(request.specs) != len(before):
            if self._lanes and self._goal != END:
                # The first run stays at its step as panes come and go.
                step = self._lanes[0].step(self._step)
                self._goal = self._step = Lane(before[0], request.comparing).position(max(step, 0))
            same = (next((r for r in before if r.spec == spec), None) for spec in request.specs[:1])
            runs = [run or Run(request.specs[0]) for run in same] + list(
                map(Run, request.specs[1:])
            )
            self._lanes = [Lane(run, request.comparing) for run in runs]
        position = self._step
        for lane, spec in zip(self._lanes, request.specs, strict=True):
            run, step, lane.by_iteration = lane.run, lane.step(position), request.comparing
            agreed = run.awaits_consent and not consent.is_lacking(spec.algorithm.program)
            if not agreed and (spec == run.spec or run.adjust(spec)):
                continue
            under_way = 0 < position <= lane.last - bool(run.ending)
            if request.playing and under_way and spec.can_follow(run.segment(step).spec):
                self._goal = lane.position(run.carry_on(spec, step))
            else:
                lane.run = Run(spec)

    def _pin(self, request: Request) -> None:
        pin = request.pin
        if pin is None:
            self._pinned = None
        elif self._pinned is None or self._pinned.pin != pin:
            runs = (lane.run for lane in self._lanes if lane.run.journal == pin.journal)
            self._pinned = PinnedRun(pin, next(runs, None) or Run.replaying(pin.journal))
            self._pinned.catch_up(lambda: True)

    def _leave_step(self) -> None:
        self._path, self._finer, self._waiting = (), None, []

    def _obey_waiting(self, focus: int, stop: Stop) -> None:
        while self._waiting:
            command, lane = self._waiting[0], self._lanes[focus]
            path, then = next_path(self._path, self._finer, command)
            if path and lane.last >= 0:
                now = lane.run.moment(lane.step(self._step))
                if (finer := locate(lane.run, now, path, stop)) is None:
                    return
                if finer.count:
                    self._path, self._finer = path, finer
            else:
                self._path, self._finer = (), None
            self._waiting[:1] = [then] if then and path else []
            if then and not path:
                self._obey(then, stop)

    def _obey(self, command: Command, stop: Stop) -> None:
        match command:
            case Restart(journals):
                # A pane may have come or gone since they were saved.
                journals = journals if len(journals) == len(self._lanes) else ()
                for lane, journal in zip_longest(self._lanes, journals):
                    if journal and journal != lane.run.journal:
                        lane.run = Run.replaying(journal)
                    elif not journal and len(lane.run.journal) > 1:
                        lane.run = Run(lane.run.spec)
                self._step = self._goal = 0
                return
            case Seek(step):
                self._goal = step
                self._approach(stop)
            case Play(steps):
                # The step after the one shown is computed too, and comes out of the same time.
                self._reach(min(self._step + steps + 1, END), stop)
                self._goal = min(self._step + steps, max(self._known - 1, self._step + 1))
                self._approach(stop, forwards=True)
                self._goal = self._step
            case Move(steps, whole):
                for _ in range(abs(steps)):
                    self._move(1 if steps > 0 else -1, whole)
                if self._goal <= self._known:  # or else the user's code is still on its way there
                    self._goal = self._step
        if self._complete and 0 < self._last == self._step:
            self._goal = END

    def _move(self, direction: int, whole: bool) -> None:
        while True:
            before, self._goal = self._step, max(self._step + direction, 0)
            self._approach(self._patience(), forwards=direction > 0)
            if self._step == before or not (whole and self._phase(self._step).detail):
                return

    def _patience(self) -> Stop:
        """A built-in algorithm's next step is always waited for, unless it is a whole fit."""
        deadline = perf_counter() + PATIENCE_SECONDS
        algorithms = (lane.run.spec.algorithm for lane in self._lanes)
        may_be_slow = any(each.program or each.resamples for each in algorithms)
        return lambda: may_be_slow and perf_counter() > deadline

    def _phase(self, position: int) -> Phase:
        return self._longest.run.phase(self._longest.step(position))

    def _reach(self, position: int, stop: Stop) -> None:
        # The one that is furthest behind goes first, as it holds the others up.
        for lane in sorted(self._lanes, key=lambda lane: lane.last):
            lane.reach(position, stop)

    def _approach(self, stop: Stop, forwards: bool = False) -> bool:
        """Goes as near the goal as there is time for, and says whether it got there."""
        self._reach(self._goal, stop)
        known = self._known
        step = max(min(self._goal, known, self._last), 0)
        if self._longest.last >= 0:
            step = self._longest.kept(step, forwards)
        self._step = step
        # One step more says what comes next, or that nothing does.
        self._reach(step + 1, self._patience())
        pinned = self._pinned is None or self._pinned.catch_up(stop)
        return pinned and (known >= self._goal or (self._complete and step == self._last))

    def _has_room(self) -> bool:
        """Looking ahead must not thin out steps that have yet to be seen."""
        return all(lane.run.timeline.size < lane.run.timeline.budget / 2 for lane in self._lanes)

    def score_ahead(self, stop: Stop) -> bool:
        """Says whether every run can now be scored without a wait."""
        runs = (lane.run for lane in self._lanes if lane.run.last >= 0)
        slow = ((run, run.spec.algorithm.score_ahead) for run in runs)
        return all(go_on is None or go_on(run.moment(run.last), stop) for run, go_on in slow)

    def _progress(self) -> Progress:
        lanes, horizon = self._lanes, self._step + LOOK_AHEAD_STEPS
        unfinished = any(not lane.run.ending and lane.last < horizon for lane in lanes)
        return Progress(
            tuple(lane.curve() for lane in lanes),
            tuple(sorted({lane.position(step) for lane in lanes for step in lane.run.edits})),
            self._complete,
            (unfinished and self._has_room()) or not self.score_ahead(lambda: True),
            tuple(lane.run.loss_name for lane in lanes),
            self._pinned.curve(lanes[0]) if self._pinned else None,
        )

    def _pane(self, n: int, request: Request, fine: bool, stop: Stop) -> Pane:
        lane, position = self._lanes[n], self._step
        run, step, picture, note = lane.run, lane.step(position), None, ""
        if run.last >= 0:
            now = run.moment(step)
            finer = self._finer if n == request.focus else None
            now = finer.now if finer else now
            if len(self._lanes) > 1 and not request.comparing:
                rivals = (other.run.moment(position) for other in self._lanes if other.last >= 0)
                now = replace(now, rivals=tuple(rivals))
            if n != request.focus:
                usual = replace(request.scoring, threshold=None)
                overlaid = tuple(key for key in request.staged if key in PAGE_OF)
                request = replace(request, panels=False, workings=False, workings_staged=False)
                request = replace(request, table=False, table_staged=False)
                request = replace(request, hovered="", scoring=usual, staged=overlaid)
            picture = make_picture(
                run, now, request, finer, self._pinned, self._sampler, fine, stop
            )
            if run.segment(step).spec != run.spec and len(run.journal) > 1:
                note = "This step came before your edit, so it shows the earlier model."
            elif isinstance(run.spec.data, Points):
                classes_matter = run.spec.kind == "classes"
                note = (
                    split_remark(now.data, classes_matter)
                    + " "
                    + remark(run.spec.data, classes_matter)
                )
                note = note.strip()
            if (warnings := run.warnings) and not (position >= lane.last and run.ending == "error"):
                note = warnings[0] + f" ({len(warnings) - 1} more in Inside.)" * (len(warnings) > 1)
        elif run.ending is None:
            return Pane(None, None, "It has not reached its first step yet.", heading="Running")
        elif run.awaits_consent:
            return Pane(None, run.ending, run.message, journal=run.journal, heading="Not run")
        ending, message = (run.ending, run.message) if position >= lane.last else (None, "")
        return Pane(
            picture, ending, message, note, step, run.journal, marked_lines=run.marked_lines
        )

    def _frame(self, request: Request, arrived: bool, fine: bool, stop: Stop) -> Frame:
        shown = range(len(self._lanes)) if request.comparing else [request.focus]
        with np.errstate(all="ignore"):
            panes = tuple(self._pane(n, request, fine, stop) for n in shown)
        at_end, next_title = self._complete and self._step >= self._last, ""
        if not at_end and self._longest.last >= 0:
            following = self._phase(self._longest.kept(self._step + 1, forwards=True))
            next_title = "Next iteration" if request.comparing else following.title
        journals = tuple(lane.run.journal for lane in self._lanes)
        frame = Frame(request, self._step, arrived, at_end, self._progress(), panes, next_title)
        frame = replace(frame, journals=journals, opens=frame.picture is not None)
        if (finer := self._finer) is None:
            return frame
        is_last = finer.position + 1 == finer.count
        next_title = "Step out" if is_last else f"Next {'line' if finer.line else 'part'}"
        return replace(frame, next_title=next_title, finer=finer.label, opens=finer.opens)

    def _failure(self, request: Request, error: Exception) -> Frame:
        log.exception("Training %s failed", request.specs[0].algorithm.id)
        self._lanes, self._pinned, self._step, self._goal = [], None, 0, 0
        self._leave_step()
        progress = Progress((np.zeros(0),) * len(request.specs), (), True, False)
        panes = (Pane(message=apology(error)),) * (len(request.specs) if request.comparing else 1)
        return Frame(request, 0, True, True, progress, panes)
