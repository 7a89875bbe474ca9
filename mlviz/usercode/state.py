"""A step of the user's code, as the timeline keeps it."""

from dataclasses import dataclass, field
from typing import Any

from mlviz.algorithms.by_shape import Reading
from mlviz.algorithms.variables import Unkept, Variables
from mlviz.usercode import wire

Place = tuple[int, int]  # a file's number and a line


@dataclass(eq=False, slots=True)
class Step:
    number: int
    # "start", "pass", "call", "line", "yield", "return", "error" or "stopped"
    kind: str
    place: Place | None
    depth: int = 0  # of the user's functions under way
    count: int = 0  # of steps of this kind so far
    ran: frozenset[Place] = frozenset()
    shapes: dict[Place, str] = field(default_factory=dict)  # the last that each line has made
    output: str = ""
    earlier_output: tuple[str, ...] = ()  # of the last few steps that printed
    encoded: dict[str, Any] = field(default_factory=dict)  # for a child to rebuild the model from
    reading: Reading = field(default_factory=Reading)
    loss: float | None = None
    outcome: bool | None = None  # of a line's test


class ProgramState(Variables):
    __slots__ = ("history", "step")

    def __init__(
        self, title: str, values: dict[str, Any], earlier: dict[str, Any], step: Step, history: Any
    ) -> None:
        super().__init__(title, values, earlier)
        self.step, self.history = step, history


def decoded(encoded: Any) -> Any:
    """An object stands as its fields, or else as the name of its class."""
    return wire.decode(encoded, lambda name, like, _: f"<{name}>" if like is None else like, Unkept)


def place_of(key: int) -> Place:
    return key // wire.FILE, key % wire.FILE // wire.LINE


def shapes_text(shapes: list[tuple[str, tuple[int, ...]]]) -> str:
    """Such as "(150, 2)", with the names where a line makes several."""
    several = len(shapes) > 1
    return "  ".join(f"{name} {shape}" if several else str(shape) for name, shape in shapes)
