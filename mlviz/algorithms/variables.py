"""A `fit`'s variables as they were at one `yield`."""

from collections.abc import Callable, Generator, Iterator
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
_hidden: dict[int, CodeType] = {}  # by id, since code is slow to hash


def hidden(function: F) -> F:
    """Marks plumbing. Its variables are recorded, but it is never listed or stepped into."""
    _hidden[id(function.__code__)] = function.__code__
    return function


def is_hidden(frame: FrameType) -> bool:
    return id(frame.f_code) in _hidden


class Unkept(NamedTuple):
    """In place of a large scratch array, which is computed again when someone looks at it."""

    shape: tuple[int, ...]


class Variables:
    """Each is an attribute, and `vars` gives them all. An inner function's hide an outer one's."""

    __slots__ = ("__dict__", "_earlier", "phase")

    def __init__(self, phase: str, values: dict[str, Any], earlier: dict[str, Any]) -> None:
        self.__dict__ = values
        self.phase, self._earlier = phase, earlier

    @property
    def before(self) -> "Variables":
        """As they were one step earlier."""
        return Variables("", self._earlier, {})

    def __contains__(self, name: str) -> bool:
        return name in self.__dict__

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


def paused_frames(steps: Any) -> Iterator[FrameType]:
    """Down the chain of `yield from`, outermost first."""
    while steps is not None:
        yield steps.gi_frame
        steps = steps.gi_yieldfrom


def live_variables(steps: Any, phase: str) -> Variables:
    """Of a paused `fit`. Nothing is copied, so they hold only until it goes on."""
    values: dict[str, Any] = {}
    for frame in paused_frames(steps):
        values |= frame.f_locals
    return Variables(phase, values, {})


def final_variables(steps: Generator[str, None, Any]) -> Variables:
    """Runs a `fit` with no record kept, for a method that is built on another."""
    last = Variables("", {}, {})
    for phase in steps:
        last = live_variables(steps, phase)
    return last


def result_of(steps: Generator[str, None, T]) -> T:
    """What a generator returns, for code that needs its result and not its steps."""
    while True:
        try:
            next(steps)
        except StopIteration as finished:
            return cast(T, finished.value)
