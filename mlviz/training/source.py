"""Finds the lines of code that produced a step."""

import linecache
from collections.abc import Generator
from typing import Any, NamedTuple


class Site(NamedTuple):
    """The place of a `yield`."""

    file: str
    line: int

    def block(self) -> range:
        """Line numbers from the comment that opens this yield's block to the yield itself."""
        first = self.line
        for number in range(self.line - 1, 0, -1):
            text = linecache.getline(self.file, number).strip()
            if not text or text.startswith("yield "):
                break
            if text.startswith("#"):
                first = number
        return range(first, self.line + 1)


def site_of(steps: Generator[Any, None, Any]) -> Site:
    """Where a generator is paused, following `yield from` to the innermost one."""
    paused: Any = steps
    while paused.gi_yieldfrom is not None:
        paused = paused.gi_yieldfrom
    return Site(paused.gi_code.co_filename, paused.gi_frame.f_lineno)
