"""The hooks that instrumented code calls. They are builtins, so that no pickle takes them along."""

import builtins
import operator
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from mlviz.usercode.child.instrument import CHECKED
from mlviz.usercode.wire import RETURNED


class Hooks:
    """Says where steps end, and records nothing."""

    def __init__(self, paths: dict[str, int], stepping: str = "") -> None:
        self.paths, self.stepping = paths, stepping
        self.seen: set[int] = set()
        self.active = self._failing = False
        self._calls: list[list[Any]] = []  # each frame, and whether its step is still to come
        names = "ran", "returned", "looping", "passed", "called", "left", "failing", "seen"
        vars(builtins).update({f"__{name}__": getattr(self, name) for name in names})
        vars(builtins).update({f"__{name}__": self._checking(name) for name in CHECKED.values()})

    def step(self, kind: str, frame: FrameType, more: dict[str, Any]) -> None:
        pass

    def statement(
        self, key: int, outcome: bool | None, made: dict[str, Any], frame: FrameType
    ) -> None:
        self.seen.add(key)

    def broadcast(self, place: tuple[int, str, str], left: Any, right: Any, result: Any) -> None:
        pass

    def frames_from(self, frame: FrameType | None) -> list[FrameType]:
        """The user's own, outermost first."""
        found = []
        while frame is not None:
            if frame.f_code.co_filename in self.paths:
                found.append(frame)
            frame = frame.f_back
        return found[::-1]

    def ran(self, key: int, outcome: bool | None, names: tuple[str, ...], *values: Any) -> None:
        if self.active:
            self.statement(key, outcome, dict(zip(names, values, strict=True)), sys._getframe(1))

    def returned(self, key: int, value: Any) -> Any:
        if self.active and key not in self.seen:
            self.statement(key, None, {RETURNED: value}, sys._getframe(1))
        return value

    def failing(self) -> None:
        self._failing = True

    def looping(self) -> None:
        if self.active:
            self.step("start", sys._getframe(1), {})

    def passed(self) -> None:
        failed, self._failing = self._failing, False
        if self.active and not failed:
            self.step("pass", sys._getframe(1), {})

    def called(self) -> None:
        """A call's step comes once it has done its own work: when it first recurses, or returns."""
        if self.active:
            self._end_call()
            self._calls.append([sys._getframe(1), True])

    def left(self) -> None:
        failed, self._failing = self._failing, False
        if self.active and self._calls:
            if not failed:
                self._end_call()
            self._calls.pop()

    def _end_call(self) -> None:
        if self._calls and self._calls[-1][1]:
            self._calls[-1][1] = False
            self.step("call", self._calls[-1][0], {})

    def _checking(self, name: str) -> Callable[..., Any]:
        operate, ndarray = getattr(operator, name), np.ndarray

        def checked(left: Any, right: Any, place: tuple[int, str, str]) -> Any:
            result = operate(left, right)
            if type(result) is ndarray and result.ndim == 2:
                rows, columns = result.shape
                if rows == columns > 1 and np.size(left) == np.size(right) == rows:
                    self.broadcast(place, left, right, result)
            return result

        return checked
