"""Owns the runs and the current step, and answers the window's requests.

It has no thread of its own. The window calls it from its worker thread, one request at a time.
"""

import logging
from collections.abc import Callable
from time import perf_counter

import numpy as np

from mlviz.data.points import Points
from mlviz.data.remarks import remark
from mlviz.training.messages import Command, Frame, Move, Play, Progress, Request, Restart, Seek
from mlviz.training.picture import make_picture
from mlviz.training.run import END, Run
from mlviz.training.sampling import Interrupted, Sampler

log = logging.getLogger(__name__)

LOOK_AHEAD_STEPS = 20_000
Stop = Callable[[], bool]


def never() -> bool:
    return False


def apology(error: BaseException) -> str:
    cause = f"{type(error).__name__}: {error}"
    return f"Something went wrong inside mlviz ({cause}). It is logged, and your points are safe."


class Engine:
    def __init__(self) -> None:
        self._runs: list[Run] = []
        self._step = 0
        # Outlives edits: END keeps a finished run finished, and a step keeps a paused one there.
        self._goal = 0
        self._sampler = Sampler()

    def serve(self, request: Request, interrupted: Stop = never) -> Frame:
        """Takes in the request's edits and commands, and returns a quickly sampled frame."""
        deadline = perf_counter() + request.seconds

        def stop() -> bool:
            return perf_counter() > deadline or interrupted()

        try:
            self._adopt(request)
            for command in request.commands:
                self._obey(command, stop)
            return self._frame(request, self._approach(stop), False, never)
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
        except Exception as error:
            return self._failure(request, error)
        return self._progress()

    @property
    def _last(self) -> int:
        return max(0, *(run.last for run in self._runs))

    @property
    def _complete(self) -> bool:
        return all(run.ending for run in self._runs)

    @property
    def _longest(self) -> Run:
        return max(self._runs, key=lambda run: run.last)

    def _adopt(self, request: Request) -> None:
        if len(request.specs) != len(self._runs):
            self._runs = [Run(spec) for spec in request.specs]
        for n, (run, spec) in enumerate(zip(self._runs, request.specs, strict=True)):
            if spec == run.spec or run.adjust(spec):
                continue
            under_way = 0 < self._step <= run.last - bool(run.ending)
            if request.playing and under_way and spec.can_follow(run.leg(self._step).spec):
                self._goal = run.carry_on(spec, self._step)
            else:
                self._runs[n] = Run(spec)

    def _obey(self, command: Command, stop: Stop) -> None:
        match command:
            case Restart():
                self._runs = [Run(run.spec) if run.edits else run for run in self._runs]
                self._step = self._goal = 0
                return
            case Seek(step):
                self._goal = step
                self._approach(stop)
            case Play(steps):
                self._goal = min(self._step + steps, END)
                self._approach(stop, forwards=True)
                self._goal = self._step
            case Move(steps, whole):
                for _ in range(abs(steps)):
                    self._move(1 if steps > 0 else -1, whole)
                self._goal = self._step
        if self._complete and 0 < self._last == self._step:
            self._goal = END

    def _move(self, direction: int, whole: bool) -> None:
        while True:
            before, self._goal = self._step, max(self._step + direction, 0)
            self._approach(never, forwards=direction > 0)
            if self._step == before or not (whole and self._longest.phase(self._step).detail):
                return

    def _reach(self, step: int, stop: Stop) -> None:
        for run in self._runs:
            run.reach(step, stop)

    def _approach(self, stop: Stop, forwards: bool = False) -> bool:
        """Goes as near the goal as there is time for, and says whether it got there."""
        self._reach(self._goal, stop)
        known = min((run.last for run in self._runs if not run.ending), default=END)
        step = max(min(self._goal, known, self._last), 0)
        if self._longest.last >= 0:
            timeline = self._longest.timeline
            step = (timeline.at_or_after if forwards else timeline.at_or_before)(step).step
        self._step = step
        # One step more says what comes next, or that nothing does.
        self._reach(step + 1, never)
        return known >= self._goal or (self._complete and step == self._last)

    def _has_room(self) -> bool:
        """Looking ahead must not thin out steps that have yet to be seen."""
        return all(run.timeline.size < run.timeline.budget / 2 for run in self._runs)

    def _progress(self) -> Progress:
        near = any(
            not run.ending and run.last < self._step + LOOK_AHEAD_STEPS for run in self._runs
        )
        return Progress(
            tuple(run.timeline.columns().get("curve", np.zeros(0)) for run in self._runs),
            tuple(sorted({step for run in self._runs for step in run.edits})),
            self._complete,
            near and self._has_room(),
        )

    def _frame(self, request: Request, arrived: bool, fine: bool, stop: Stop) -> Frame:
        run, step = self._runs[request.focus], self._step
        at_end, ended = self._complete and step >= self._last, step >= run.last
        picture, next_title, note = None, "", ""
        with np.errstate(all="ignore"):
            if run.last >= 0:
                picture = make_picture(self._runs, step, request, self._sampler, fine, stop)
                if run.edits and step < run.edits[-1]:
                    note = "This step came before your edit, so it shows the earlier model."
                elif isinstance(run.spec.data, Points):
                    note = remark(run.spec.data, run.spec.needs == "classes")
        if not at_end:
            following = self._longest.timeline.at_or_after(step + 1).step
            next_title = self._longest.phase(following).title
        ending, message = (run.ending, run.message) if ended else (None, "")
        return Frame(
            request,
            step,
            arrived,
            at_end,
            self._progress(),
            picture,
            next_title,
            ending,
            message,
            note,
        )

    def _failure(self, request: Request, error: Exception) -> Frame:
        log.exception("Training %s failed", request.specs[0].algorithm.id)
        self._runs, self._step, self._goal = [], 0, 0
        message = apology(error)
        return Frame(
            request, 0, True, True, Progress((np.zeros(0),), (), True, False), message=message
        )
