"""Which code may run: what the user has opened or written, or has seen and agreed to.

It goes by the code's exact text, and lasts until mlviz closes.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from mlviz.algorithms.program import Files, Program

AGREED: set[Files] = set()
LACKING = "This slide holds code, which runs only once you have seen it and agreed."


def give(program: Program) -> Program:
    AGREED.add(program.files)
    return program


@contextmanager
def lent(program: Program) -> Iterator[None]:
    """For marking. Opening that student's file afterwards still asks."""
    lacked = is_lacking(program)
    give(program)
    try:
        yield
    finally:
        if lacked:
            AGREED.discard(program.files)


def is_lacking(program: Program | None) -> bool:
    return program is not None and program.files not in AGREED
