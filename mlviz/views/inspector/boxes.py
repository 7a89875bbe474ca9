"""Lays a formula's notation out and paints it. Only its names need typesetting, so it is quick."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QPainter, QPainterPath
from PySide6.QtSvg import QSvgRenderer

from mlviz.maths import notation as n
from mlviz.views.plot.glyphs import pen
from mlviz.views.theme import ACCENT, ACCENT_TINT, INK, MUTED, font
from mlviz.views.typesetting import TYPESET_SIZE

SCRIPT = 0.72
AXIS = 0.27  # of the size: how far a fraction's bar is above the baseline
WITH_LIMITS = (r"\sum", r"\prod", r"\min", r"\max", r"\operatorname{arg")
SPACE = {"-": 0, " ": 0.06, ",": 0, "⋮": 0, "⋯": 0, "·": 0.12, "×": 0.14}  # else 0.22, each side
SHOWN = {"-": "−", " ": "", ",": ", "}  # other signs are as they are written
BREAKS = ("+", "−", "=", "≈")  # a line may break before these, and after a comma
Names = Mapping[str, QSvgRenderer]
# Such as K_{i,63}. Its numbers are new at every step, so its subscript is set as text.
NUMBERED = re.compile(r"([A-Za-z]|\\[A-Za-z]+|\\text\{\w+\})_\{((?=.*\d)[i-z\d,]+)\}")
ITALIC = {
    letter: letter - ord("a") + ord("\N{MATHEMATICAL ITALIC SMALL A}")
    for letter in b"ijklmnopqrstuvwxyz"
}


@dataclass(eq=False, slots=True)
class Box:
    """Its origin is the left end of its baseline."""

    width: float
    ascent: float
    descent: float
    parts: list[tuple[float, float, "Box"]] = field(default_factory=list)
    draw: Callable[[QPainter], object] | None = None
    entry: int | None = None  # of the key

    @classmethod
    def around(cls, parts: list[tuple[float, float, "Box"]], margin: float = 0) -> "Box":
        sides = [(x + box.width, box.ascent - y, box.descent + y) for x, y, box in parts]
        width, ascent, descent = map(max, zip(*sides or [(0, 0, 0)], strict=True))
        return cls(width + margin, ascent, descent, parts)

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    def paint(self, painter: QPainter, x: float, y: float) -> None:
        if self.draw:
            painter.translate(x, y)
            self.draw(painter)
            painter.translate(-x, -y)
        for dx, dy, part in self.parts:
            part.paint(painter, x + dx, y + dy)

    def links(self, x: float, y: float) -> Iterator[tuple[int, QRectF]]:
        if self.entry is not None:
            yield self.entry, QRectF(x - 1, y - self.ascent - 2, self.width + 2, self.height + 4)
        for dx, dy, part in self.parts:
            yield from part.links(x + dx, y + dy)


@cache
def _family() -> str:
    """The typesetter's own font, so that numbers match names. It is found without the import."""
    spec = find_spec("ziamath")
    assert spec is not None
    file = Path(str(spec.origin)).parent / "fonts" / "STIXTwoMath-Regular.ttf"
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(file)))[0]


@cache
def _maths_font(size: int) -> QFont:
    found = QFont(_family())
    found.setPixelSize(size)
    return found


@lru_cache(maxsize=4096)
def _text(text: str, size: int, space: float = 0, words: bool = False) -> Box:
    typeface = font(size) if words else _maths_font(size)

    def draw(painter: QPainter) -> None:
        painter.setFont(typeface)
        painter.setPen(MUTED if words else INK)
        painter.drawText(QPointF(space, 0), text)

    width = QFontMetricsF(typeface).horizontalAdvance(text) + 2 * space
    return Box(width, 0.7 * size, 0.05 * size, draw=draw)


def _blank(size: int) -> Box:
    area = QRectF(2, -0.95 * size, 1.7 * size, 1.25 * size)

    def draw(painter: QPainter) -> None:
        painter.setPen(pen(ACCENT, 1.5))
        painter.setBrush(ACCENT_TINT)
        painter.drawRoundedRect(area, 3, 3)
        painter.setFont(font(size, bold=True))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "?")

    return Box(area.width() + 4, -area.top(), area.bottom(), draw=draw)


def _stroked(path: QPainterPath, width: float, ascent: float, descent: float) -> Box:
    return Box(width, ascent, descent, draw=lambda painter: painter.strokePath(path, pen(INK, 1)))


def _through(*corners: tuple[float, float]) -> QPainterPath:
    path = QPainterPath(QPointF(*corners[0]))
    for corner in corners[1:]:
        path.lineTo(*corner)
    return path


def _beside(boxes: Sequence[Box]) -> Box:
    parts, x = [], 0.0
    ascent, descent = (boxes[0].ascent, boxes[0].descent) if boxes else (0, 0)
    for box in boxes:
        parts.append((x, 0.0, box))
        x, ascent, descent = x + box.width, max(ascent, box.ascent), max(descent, box.descent)
    return Box(x, ascent, descent, parts)


@lru_cache(maxsize=256)
def _bracket(kind: str, closing: bool, ascent: float, descent: float) -> Box:
    width = 4 + min((ascent + descent) / 12, 4) if kind in "([" else 6.5 if kind == "‖" else 4
    outer, inner = (width - 1.5, 1.0) if closing else (1.5, width - 1)
    if kind == "(":
        path = QPainterPath(QPointF(inner, -ascent))
        path.quadTo(2 * outer - inner, (descent - ascent) / 2, inner, descent)
    elif kind == "[":
        path = _through((inner, -ascent), (outer, -ascent), (outer, descent), (inner, descent))
    else:
        path = _through((2, -ascent), (2, descent))
        if kind == "‖":
            path.addPath(path.translated(2.5, 0))
    return _stroked(path, width, ascent, descent)


def _fences(kind: str, body: Sequence[Box], size: float) -> tuple[Box, Box]:
    ascent = max(0.72 * size, *(box.ascent + 1 for box in body))
    descent = max(0.2 * size, *(min(box.descent + 1, ascent) for box in body))
    return _bracket(kind, False, ascent, descent), _bracket(kind, True, ascent, descent)


def _centred(top: Box, bottom: Box, top_y: float, bottom_y: float, margin: float) -> Box:
    width = max(top.width, bottom.width) + 2 * margin
    placed = [((width - box.width) / 2, y, box) for box, y in ((top, top_y), (bottom, bottom_y))]
    return Box.around(placed, margin)


def _script(script: n.Script, names: Names, size: float) -> Box:
    base, small = box_of(script.base, names, size), max(SCRIPT * size, 10)
    if script.below and isinstance(script.base, n.Name) and script.base.tex.startswith(WITH_LIMITS):
        below = box_of(script.below, names, small)
        return _centred(base, below, 0, base.descent + below.ascent, 0)
    parts = [(0.0, 0.0, base)]
    if script.above:
        above = box_of(script.above, names, small)
        parts.append((base.width, -max(0.42 * size, base.ascent - 0.7 * above.ascent), above))
    if script.below:
        parts.append(
            (base.width, max(base.descent, 0.2 * size), box_of(script.below, names, small))
        )
    return Box.around(parts)


def _cells(cells: n.Cells, names: Names, size: float) -> Box:
    size *= 0.88
    rows = [[box_of(cell, names, size) for cell in line] for line in cells.rows] or [[Box(4, 0, 0)]]
    widths = [max(box.width for box in column) for column in zip(*rows, strict=True)]
    pitch, parts = 1.15 * size, []
    for r, line in enumerate(rows):
        x, y = 1.0, (r - (len(rows) - 1) / 2) * pitch + 0.05 * size
        for box, width in zip(line, widths, strict=True):
            parts.append((x + width - box.width, y, box))
            x += width + 0.6 * size
    body = Box.around(parts, 1)
    body.ascent, body.descent = body.ascent + 2, body.descent + 2
    opening, closing = _fences("[", [body], size)
    return _beside([opening, body, closing])


def to_typeset(notations: tuple[n.Notation, ...]) -> set[str]:
    """The LaTeX that must be among the `names` before these can be laid out."""
    return {_stem_and_numbers(tex)[0] for tex in n.names_in(notations)}


def _stem_and_numbers(tex: str) -> tuple[str, str]:
    found = NUMBERED.fullmatch(tex)
    return (found[1], found[2].translate(ITALIC)) if found else (tex, "")


def _name(tex: str, names: Names, size: float) -> Box:
    stem, numbers = _stem_and_numbers(tex)
    drawing, scale = names[stem], size / TYPESET_SIZE * (1.15 if tex in WITH_LIMITS[:2] else 1)
    area = drawing.viewBoxF()
    place = QRectF(0, area.top() * scale, area.width() * scale, area.height() * scale)
    box = Box(place.width(), -place.top(), place.bottom(), draw=lambda p: drawing.render(p, place))
    if not numbers:
        return box
    subscript = _text(numbers, round(SCRIPT * size))
    return Box.around([(0, 0, box), (box.width - 0.06 * size, 0.21 * size, subscript)], 0.05 * size)


def box_of(notation: n.Notation, names: Names, size: float) -> Box:
    # Most are numbers and signs, which a `match` would take as long to find as to lay out.
    if isinstance(notation, n.Digits):
        text = notation.text.replace("-", "−").replace(r"\infty", "∞")
        return _blank(round(size)) if text == "?" else _text(text, round(size))
    if isinstance(notation, n.Sign):
        text = notation.text
        return _text(SHOWN.get(text, text), round(size), SPACE.get(text, 0.22) * size)
    lay = partial(box_of, names=names, size=size)
    match notation:
        case n.Linked(entry, body):
            inner = lay(body)
            return Box(inner.width, inner.ascent, inner.descent, [(0, 0, inner)], entry=entry)
        case n.Name(tex):
            return _name(tex, names, size)
        case n.Row(parts):
            return _beside(list(map(lay, parts)))
        case n.Fraction(top, bottom):
            upper, lower, bar = lay(top), lay(bottom), -AXIS * size
            whole = _centred(upper, lower, bar - 3 - upper.descent, bar + 3.5 + lower.ascent, 3)
            line = _stroked(_through((1.5, bar), (whole.width - 1.5, bar)), 0, 0, 0)
            whole.parts.append((0, 0, line))
            return whole
        case n.Script():
            return _script(notation, names, size)
        case n.Fence(kind, body):
            inner = lay(body)
            opening, closing = _fences(kind, [inner], size)
            return _beside([opening, inner, closing])
        case n.Root(body):
            inner = lay(body)
            high, low = -inner.ascent - 3, inner.descent + 1
            corners = (1, low - 6), (3, low - 7), (6, low), (10, high), (11 + inner.width, high)
            return _beside([_stroked(_through(*corners), 11, -high, low), inner])
        case n.Cells():
            return _cells(notation, names, size)
        case n.Braced(body, words):
            inner, label = lay(body), _text(words, 10, words=True)
            return _centred(inner, label, 0, inner.descent + 13, 1)


def _pieces(notation: n.Notation, names: Names, size: float, room: float) -> list[tuple[str, Box]]:
    """The parts of a line, each with its sign if it is one. A bracket too wide for it is opened."""
    if isinstance(notation, n.Row):
        return [piece for part in notation.parts for piece in _pieces(part, names, size, room)]
    box = box_of(notation, names, size)
    if isinstance(notation, n.Fence) and box.width > 0.7 * room:
        inner = _pieces(notation.body, names, size, room)
        opening, closing = _fences(notation.kind, [box for _, box in inner], size)
        return [("", opening), *inner, ("", closing)]
    return [(notation.text if isinstance(notation, n.Sign) else "", box)]


def lines_of(notation: n.Notation, names: Names, size: float, room: float) -> list[Box]:
    """Broken at a sign where it is too wide, and set smaller where that is not enough."""
    groups: list[list[Box]] = [[]]
    last = ""
    for sign, box in _pieces(notation, names, size, room):
        if sign in BREAKS or last == ",":
            groups.append([])
        groups[-1].append(box)
        last = sign
    terms, indent = list(map(_beside, groups)), Box(size, 0, 0)
    if (widest := max(term.width for term in terms) + size) > room and size > 9:
        return lines_of(notation, names, max(min(size * room / widest, size - 1), 9), room)
    lines = [[terms[0]]]
    for term in terms[1:]:
        if sum(box.width for box in lines[-1]) + term.width > room:
            lines.append([indent])
        lines[-1].append(term)
    return list(map(_beside, lines))
