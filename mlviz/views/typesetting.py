"""LaTeX as a drawing. `typeset` takes tens of milliseconds, so it runs on a worker thread."""

import re
import sys
import threading
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QByteArray
from PySide6.QtSvg import QSvgRenderer

from mlviz.views.priority import give_way
from mlviz.views.theme import INK

TYPESET_SIZE = 19
STAND_IN = "#010203"  # for the ink, which changes with the theme

# Limits on users' formulas. Work is counted in the lines of Python that the typesetter runs. Most
# kinds of nesting double it with each level, some quadruple it, and so can a large length, so no
# count of braces would bound it.
MOST_FORMULAS = 100
LONGEST_FORMULA = 1000
WORK_FOR_ONE, WORK_FOR_ALL = 12_000_000, 24_000_000
LARGEST_DRAWING = {b"width": 2000, b"height": 400}
DEFINITION = re.compile(r"\\(def|newcommand|newenvironment)(?![a-zA-Z])")  # can fill the memory

_one_at_a_time = threading.RLock()  # the typesetter reads its font through one file position


@lru_cache(maxsize=2048)
def typeset(latex: str) -> bytes:
    give_way()
    return _svg(latex)


def _svg(latex: str) -> bytes:
    import ziamath  # half a second, so not at start-up

    ziamath.config.svg2 = False  # Qt reads only SVG 1.1
    with _one_at_a_time:
        return str(ziamath.Latex(latex, size=TYPESET_SIZE, color=STAND_IN).svg()).encode()


def typeset_within_limits(formulas: Iterable[str]) -> Iterator[bytes | None]:
    """The formulas of one text. None is for one that cannot be read, or is past a limit."""
    work = 0
    for n, latex in enumerate(formulas):
        svg = None
        allowed = n < MOST_FORMULAS and work < WORK_FOR_ALL and len(latex) <= LONGEST_FORMULA
        if allowed and not DEFINITION.search(latex):
            svg, lines = _typeset_counting(latex)
            work += lines
        yield svg if svg and _fits(svg) else None


class _TooMuchWork(BaseException):
    """Not an Exception, which the typesetter might catch."""


@lru_cache(maxsize=512)
def _typeset_counting(latex: str) -> tuple[bytes | None, int]:
    lines = 0

    def count(*_: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > WORK_FOR_ONE:
            raise _TooMuchWork
        return count

    typeset("x")  # loading the typesetter does not count
    earlier = sys.gettrace()
    with _one_at_a_time:
        sys.settrace(count)
        try:
            svg = _svg(latex)
        except (Exception, _TooMuchWork):  # it raises all sorts on LaTeX that it cannot read
            svg = None
        finally:
            sys.settrace(earlier)
    return svg, lines


def _fits(svg: bytes) -> bool:
    sides = re.findall(rb' (width|height)="([^"]*)"', svg.partition(b">")[0])
    return all(0 <= float(length) <= LARGEST_DRAWING[side] for side, length in sides)


def drawing_of(svg: bytes) -> QSvgRenderer:
    # Unless the width is 0, Qt's PDF writer outlines every glyph.
    svg = svg.replace(b"<path ", b'<path stroke-width="0" ')
    return QSvgRenderer(QByteArray(svg.replace(STAND_IN.encode(), INK.name().encode())))
