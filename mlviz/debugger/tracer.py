"""Records the lines that run between two `yield`s, and inside each line the helpers it calls."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import CO_GENERATOR
from itertools import takewhile
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from mlviz import algorithms
from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.variables import Variables, is_hidden
from mlviz.debugger.recorder import Site
from mlviz.debugger.snapshots import Snapshots
from mlviz.debugger.source import Statement, function_of
from mlviz.debugger.values import RETURNED

MOST_LINES = 300  # in a step, and inside any one line
MOST_IN_ALL = 3000  # after this, helpers are no longer followed
MOST_BYTES = 96 * 2**20
FOLDER = str(Path(algorithms.__file__).parent)


@dataclass(eq=False)
class Line:
    """A statement that has run, with the variables as it left them."""

    site: Site
    in_helper: bool
    state: Variables = field(default_factory=lambda: Variables("", {}, {}))
    inside: "Lines" = field(default_factory=lambda: Lines())


@dataclass(eq=False)
class Lines:
    ran: list[Line] = field(default_factory=list)
    cut_short: bool = False  # more ran than are kept

    def condition_at(self, position: int) -> bool | None:
        """How the test of an `if` or a `while` came out, going by what ran next."""
        code, number = self.ran[position].site[-1]
        guards, later = function_of(code).statements[number].guards, self.ran[position + 1 :]
        if not guards or (self.cut_short and not later):
            return None
        return any(c is code and n in guards for line in later[:1] for c, n in line.site)


@dataclass(eq=False)
class Scope:
    """The generators of a `fit` share one, and each call of a helper has its own."""

    lines: Lines
    snapshots: Snapshots
    frames: tuple[FrameType, ...]  # whose variables it has
    callers: Site = ()
    is_helper: bool = False
    running: Line | None = None
    statement: Statement | None = None


@contextmanager
def lines_run() -> Iterator[dict[tuple[CodeType, int], None]]:
    """The lines that generators run, by when each last did. It is far quicker than recording."""
    found: dict[tuple[CodeType, int], None] = {}

    def follow(frame: FrameType, _event: str, _argument: object) -> Callable[..., Any] | None:
        if not frame.f_code.co_flags & CO_GENERATOR:
            return None
        line = frame.f_code, frame.f_lineno
        found[line] = found.pop(line, None)
        return follow

    before = sys.gettrace()
    sys.settrace(follow)
    try:
        yield found
    finally:
        sys.settrace(before)


class Tracer:
    def __init__(self, algorithm: AnyAlgorithm, earlier: dict[str, Any]) -> None:
        self.lines = Lines()
        self._file = algorithm.fit.__code__.co_filename
        self._snapshots = Snapshots((), whole=True, seals=False)
        self._snapshots.last = earlier
        self._scopes: dict[FrameType, Scope] = {}
        self._count = self._bytes = 0

    @contextmanager
    def tracing(self) -> Iterator[None]:
        before = sys.gettrace()
        sys.settrace(self._enter)
        try:
            yield
        finally:
            sys.settrace(before)
            for frame in self._scopes:
                frame.f_trace = None
            self._scopes.clear()

    def _is_ours(self, frame: FrameType) -> bool:
        file = frame.f_code.co_filename
        return file == self._file or file.startswith(FOLDER)

    def _enter(self, frame: FrameType, _event: str, _argument: object) -> Callable[..., Any] | None:
        code = frame.f_code
        if not self._is_ours(frame) or code.co_name.startswith("<") or is_hidden(frame):
            return None
        # A comprehension has a frame of its own, between a line and the helper that it calls.
        callers = list(self._callers(frame))
        caller = next((self._scopes[each] for each in callers if each in self._scopes), None)
        between = takewhile(lambda each: each not in self._scopes, callers)
        delegated = all(each.f_code.co_flags & CO_GENERATOR for each in (frame, *callers))
        if delegated and not (caller and caller.running):
            frames = (*callers[::-1], frame)
            site = tuple((f.f_code, f.f_lineno) for f in frames[:-1] if not is_hidden(f))
            self._scopes[frame] = Scope(self.lines, self._snapshots, frames, site)
        elif caller and caller.running and not any(map(is_hidden, between)):
            if self._count > MOST_IN_ALL:
                caller.running.inside.cut_short = True
                return None
            snapshots = Snapshots((), whole=True, seals=False)
            snapshots.take(frame.f_locals)
            self._bytes += snapshots.new_bytes
            site = caller.running.site
            self._scopes[frame] = Scope(caller.running.inside, snapshots, (frame,), site, True)
        else:
            return None
        return self._follow

    def _callers(self, frame: FrameType) -> Iterator[FrameType]:
        while (frame := frame.f_back) and self._is_ours(frame):  # type: ignore[assignment]
            yield frame

    def _follow(self, frame: FrameType, event: str, result: object) -> Callable[..., Any] | None:
        if (scope := self._scopes.get(frame)) is None:
            return None
        if event == "return":
            self._finish(scope, {RETURNED: result} if scope.is_helper else {})
            del self._scopes[frame]
        elif event == "line":
            statement = function_of(frame.f_code).statements.get(frame.f_lineno)
            if statement and statement is not scope.statement:
                self._finish(scope, {})
                self._begin(scope, frame, statement)
        return self._follow

    def _begin(self, scope: Scope, frame: FrameType, statement: Statement) -> None:
        scope.statement, line = statement, statement.lines[0]
        hands_over = statement.yields or (statement.returns and not scope.is_helper)
        if hands_over or line not in function_of(frame.f_code).lines:
            return
        if len(scope.lines.ran) >= MOST_LINES or self._bytes > MOST_BYTES:
            scope.lines.cut_short = True
            if not scope.is_helper:
                sys.settrace(None)
            return
        scope.running = Line((*scope.callers, (frame.f_code, line)), scope.is_helper)
        scope.lines.ran.append(scope.running)
        self._count += 1

    def _finish(self, scope: Scope, more: dict[str, Any]) -> None:
        if scope.running is not None:
            live = {name: value for frame in scope.frames for name, value in frame.f_locals.items()}
            earlier = scope.snapshots.last
            scope.running.state = Variables("", scope.snapshots.take(live | more), earlier)
            self._bytes += scope.snapshots.new_bytes
            scope.running = None
