"""Runs the entry and reports its steps, or the lines of one step."""

import io
import sys
from collections.abc import Callable
from inspect import isgenerator
from traceback import walk_tb
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from mlviz.usercode.child.calling import Call, predictions
from mlviz.usercode.child.hooks import Hooks
from mlviz.usercode.child.loading import Sources, follow_seed
from mlviz.usercode.wire import FILE, LINE, RETURNED, Encoder

MOST_OUTPUT = 4000  # characters in a step
MOST_LINES, MOST_IN_ALL = 2000, 6000  # at one level of a step, and at all of them
TRIED_ROWS = 37  # that `predict` is tried on, so that an error in it stops on its line
ABSENT = object()
Place = tuple[int, int]  # a file's number and a line


class Abandoned(BaseException):
    """Ends a run that is no longer wanted."""


class Output(io.TextIOBase):
    def __init__(self) -> None:
        self._kept, self._count = "", 0

    def write(self, text: str) -> int:
        if self._count < MOST_OUTPUT:
            self._kept += text[: MOST_OUTPUT - self._count]
        self._count += len(text)
        return len(text)

    def take(self) -> str:
        kept, more = self._kept, self._count - len(self._kept)
        self._kept, self._count = "", 0
        return f"{kept}\n… and {more:,} more characters" if more else kept


class Recording(Hooks):
    def __init__(self, job: dict[str, Any], sources: Sources, send: Callable[[Any], None]) -> None:
        sources.take(job)
        super().__init__(sources.paths, job["stepping"])
        self.job, self._sources, self._send = job, sources, send
        self.abandoned, self.steps = False, 0
        rows, size = job["rows"], 8 * job["rows"] * (job["columns"] + 2)
        self._encoder = Encoder(max(4 * 2**20, size), max(2000, rows))
        self._call: Call | None = None
        self._frames: list[FrameType] = []
        self._sent: dict[str, Any] = {}
        self._made: dict[int, Any] = {}
        self._events: dict[Any, Any] = {}
        self._inputs: dict[str, bytes] = {}
        self._modified: list[str] = []
        sys.stdout = sys.stderr = self._output = Output()

    def run(self) -> None:
        np.seterrcall(self._floating_point)
        try:
            with np.errstate(all="call", under="ignore"):
                ending = self._fit(Call(self.job, self._sources.load()))
        except Abandoned:
            return
        except BaseException as error:
            ending = self._failure(error)
        self.active = False
        for name in self._modified:
            self._send(("modified", name, self._place_of_writing(name)))
        self._send(("end", *ending))

    def _fit(self, call: Call) -> tuple[str, Any]:
        self._inputs = {name: value.tobytes() for name, value in call.inputs.items()}
        follow_seed(self.job["seed"])
        self._call, self.active = call, True
        result, yielded = call.fit(), False
        if isgenerator(result):
            result, yielded = self._follow(result), True
        self.active = False
        variables = self._variables(self._frames) | {RETURNED: result}
        name, predict = call.predictor(call.model, variables)
        if not (yielded and self.steps and (result is None or isinstance(result, str))):
            self._step("return", self._frames, {} if result is None else {RETURNED: result})
        if name:
            predictions(predict, np.array(next(iter(call.inputs.values()))[:TRIED_ROWS]))
        return "returned", result if isinstance(result, str) else ""

    def _follow(self, steps: Any) -> Any:
        self.stepping = "yield"
        while True:
            try:
                value = next(steps)
            except StopIteration as finished:
                return finished.value
            frames, inner = [], steps
            while isgenerator(inner):
                frames.append(inner.gi_frame)
                inner = inner.gi_yieldfrom
            own = [frame for frame in frames if frame and frame.f_code.co_filename in self.paths]
            self._step("yield", own, {} if value is None else {"yielded": value})

    def _failure(self, error: BaseException) -> tuple[str, Any]:
        self.active = False
        trace = [each for each in walk_tb(error.__traceback__) if self._is_own(each[0])]
        place = (self.paths[trace[-1][0].f_code.co_filename], trace[-1][1]) if trace else None
        text = str(error)
        if isinstance(error, SyntaxError) and error.filename in self.paths:
            place, text = (self.paths[error.filename], error.lineno or 1), error.msg
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        self._step("error", [frame for frame, _ in trace] or self._frames, {}, place)
        return "raised", (type(error).__name__, text[:400], missing or "")

    def _is_own(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename in self.paths

    def interrupt(self, frame: FrameType) -> None:
        """From another thread, just before the process is ended."""
        self._step("stopped", self.frames_from(frame), {})

    def step(self, kind: str, frame: FrameType, more: dict[str, Any]) -> None:
        self._step(kind, self.frames_from(frame), more)

    def _step(
        self, kind: str, frames: list[FrameType], more: dict[str, Any], place: Place | None = None
    ) -> None:
        if self.abandoned:
            raise Abandoned
        self._frames = frames
        self.report(kind, frames, more, place)
        self.steps += 1

    def report(
        self, kind: str, frames: list[FrameType], more: dict[str, Any], place: Place | None
    ) -> None:
        for name, value in self._call.inputs.items() if self._call else ():
            if name not in self._modified and value.tobytes() != self._inputs[name]:
                self._modified.append(name)
                self._events["input", name] = None
        shown = frames[-1:] if kind == "call" else frames
        if kind == "return" and self.stepping == "call":
            shown = frames = frames[:1]
        changed, removed = self._changes(self._variables(shown) | more)
        if frames and not place:
            place = self._place(frames[0 if kind == "return" else -1])
        ran, events, output = self._made, self._events, self._output.take()
        self._made, self._events = {}, {}
        self.seen.clear()
        self._send(("step", kind, place, len(frames), changed, removed, ran, events, output))

    def statement(
        self, key: int, outcome: bool | None, made: dict[str, Any], frame: FrameType
    ) -> None:
        self.seen.add(key)
        self._made[key] = shapes_of(made)
        if self.stepping == "line" or not self._frames:
            self._take_line(key, made, frame)

    def _take_line(self, key: int, made: dict[str, Any], frame: FrameType) -> None:
        code = frame.f_code
        if (self.paths.get(code.co_filename), code.co_qualname) == self.job["function"]:
            self._frames = self.frames_from(frame)
            if self.stepping == "line" and RETURNED not in made:
                self._step("line", self._frames, {}, (key // FILE, key % FILE // LINE))

    def broadcast(self, place: tuple[int, str, str], left: Any, right: Any, result: Any) -> None:
        key, *texts = place
        shapes = np.shape(left), np.shape(right), result.shape
        self._events.setdefault(("broadcast", key), (*texts, *shapes))

    def _floating_point(self, kind: str, _flag: int) -> None:
        if ("floating", kind) not in self._events and (own := self.frames_from(sys._getframe())):
            self._events["floating", kind] = self._place(own[-1])

    def _place(self, frame: FrameType) -> Place:
        return self.paths[frame.f_code.co_filename], frame.f_lineno or frame.f_code.co_firstlineno

    def _variables(self, frames: list[FrameType]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for frame in frames:
            code, known = frame.f_code, frame.f_globals
            if code.co_name != "<module>":
                found |= {name: known[name] for name in code.co_names if name in known}
            found |= frame.f_locals
        model = self._call.model if self._call else None
        own = {f"self.{name}": value for name, value in getattr(model, "__dict__", {}).items()}
        return own | {
            name: value
            for name, value in found.items()
            if name[0] not in "._" and not isinstance(value, ModuleType) and not callable(value)
            if value is not model or value is None
        }

    def _changes(self, variables: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
        encode, before, whole = self._encoder.encode, self._sent, self.job["whole"]
        self._sent = now = {
            name: encode(value, name in whole or name[:5] == "self.")
            for name, value in variables.items()
        }
        changed = {name: each for name, each in now.items() if each != before.get(name, ABSENT)}
        return changed, [name for name in before if name not in now]

    def _place_of_writing(self, name: str) -> Place | None:
        """Runs it again with that input read-only, so that NumPy refuses on the very line."""
        try:
            call = Call(self.job, self._sources.load())
            call.inputs[name].setflags(write=False)
            follow_seed(self.job["seed"])
            with np.errstate(all="ignore"):
                if isgenerator(result := call.fit()):
                    list(result)
        except Exception as error:
            own = [each for each in walk_tb(error.__traceback__) if self._is_own(each[0])]
            if own and "read-only" in str(error):
                return self.paths[own[-1][0].f_code.co_filename], own[-1][1]
        return None


class Replaying(Recording):
    """Goes to one step at full speed, and reports each statement that runs in it."""

    def __init__(self, job: dict[str, Any], sources: Sources, send: Callable[[Any], None]) -> None:
        super().__init__(job, sources, send)
        self._counts: dict[int, int] = {}  # at each depth, since a line above it ran
        self._total = 0

    def report(
        self, kind: str, frames: list[FrameType], more: dict[str, Any], place: Place | None
    ) -> None:
        if self.steps == self.job["step"]:
            self._send(("end", "returned", ""))
            self.abandoned = True
            raise Abandoned
        if self.steps + 1 == self.job["step"] or self.stepping == "line":
            self.seen.clear()

    def run(self) -> None:
        try:
            super().run()
        except Abandoned:  # the step was the one that failed
            return

    def statement(
        self, key: int, outcome: bool | None, made: dict[str, Any], frame: FrameType
    ) -> None:
        if self.abandoned:
            raise Abandoned
        if self.steps == self.job["step"]:
            self._report_line(key, outcome, made, frame)
        else:
            self.seen.add(key)
        if self.stepping == "line":
            self._take_line(key, made, frame)

    def _report_line(
        self, key: int, outcome: bool | None, made: dict[str, Any], frame: FrameType
    ) -> None:
        frames = self.frames_from(frame)
        depth, counts = len(frames), self._counts
        self._counts = counts = {level: n for level, n in counts.items() if level <= depth}
        counts[depth] = counts.get(depth, 0) + 1
        if counts[depth] > MOST_LINES or (self._total > MOST_IN_ALL and len(counts) > 1):
            self._send(("left out", depth))
            self.seen.add(key)
            return
        self._total += 1
        returned = {name: made[name] for name in made if name == RETURNED}
        changes = self._changes(self._variables(frames[-1:]) | returned)
        self._send(("line", key, depth, outcome, shapes_of(made), *changes, self._output.take()))


def shapes_of(made: dict[str, Any]) -> list[tuple[str, tuple[int, ...]]]:
    return [
        (name, (len(value),) if isinstance(value, list) else tuple(map(int, value.shape)))
        for name, value in made.items()
        if isinstance(value, list | np.ndarray)
    ]
