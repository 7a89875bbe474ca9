"""How a formula is laid out. The window paints this tree, and `latex` writes it as text."""

from collections.abc import Iterator
from types import NoneType
from typing import TypeAlias

from mlviz.immutable import immutable


@immutable
class Name:
    """A symbol or a function's name, in LaTeX. It never holds a user's text."""

    tex: str


@immutable
class Digits:
    text: str  # may begin with "-"


@immutable
class Sign:
    text: str  # one of SIGNS


@immutable
class Row:
    parts: tuple["Notation", ...]


@immutable
class Fraction:
    top: "Notation"
    bottom: "Notation"


@immutable
class Script:
    base: "Notation"
    above: "Notation | None" = None
    below: "Notation | None" = None


@immutable
class Fence:
    kind: str  # one of FENCES
    body: "Notation"


@immutable
class Root:
    body: "Notation"


@immutable
class Cells:
    """A matrix or a column vector."""

    rows: tuple[tuple["Notation", ...], ...]


@immutable
class Braced:
    """A term with a few words of ours under it."""

    body: "Notation"
    words: str


@immutable
class Linked:
    """Stands for one of the working's `linked` entries, as its symbol or as its number."""

    entry: int
    body: "Notation"


Notation: TypeAlias = (
    Name | Digits | Sign | Row | Fraction | Script | Fence | Root | Cells | Braced | Linked
)

SIGNS = {
    "+": " + ",
    "−": " - ",
    "-": "-",  # before a single operand
    "×": r" \times ",
    "·": r" \cdot ",
    "⊙": r" \odot ",
    " ": r"\,",
    ",": r",\ ",
    "=": " = ",
    "≈": r" \approx ",
    "≠": r" \ne ",
    "<": " < ",
    "≤": r" \le ",
    ">": " > ",
    "≥": r" \ge ",
    "⋮": r"\vdots",
    "⋯": r"\cdots",
}
FENCES = {"(": ("(", ")"), "[": ("[", "]"), "|": ("|", "|"), "‖": (r"\|", r"\|")}


def row(*parts: "Notation | str") -> Row:
    """A string is a sign. Rows within the row are opened out, so that a line can break in them."""
    opened: list[Notation] = []
    for part in parts:
        if isinstance(part, Row):
            opened += part.parts
        else:
            opened.append(Sign(part) if isinstance(part, str) else part)
    return Row(tuple(opened))


def joined(parts: list[Notation], sign: str) -> Row:
    return row(*[each for part in parts for each in (sign, part)][1:])


def latex(notation: Notation) -> str:
    match notation:
        case Name(text) | Digits(text):
            return text
        case Sign(text):
            return SIGNS[text]
        case Row(parts):
            return "".join(map(latex, parts))
        case Fraction(top, bottom):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
        case Script(base, above, below):
            text = latex(base)
            text = f"{{{text}}}" if "^" in text and not text.startswith(r"\left") else text
            text += f"_{{{latex(below)}}}" if below else ""
            return text + (f"^{{{latex(above)}}}" if above else "")
        case Fence(kind, body):
            return rf"\left{FENCES[kind][0]} {latex(body)} \right{FENCES[kind][1]}"
        case Root(body):
            return rf"\sqrt{{{latex(body)}}}"
        case Cells(rows):
            lines = (" & ".join(map(latex, cells)) for cells in rows)
            return r"\begin{bmatrix}" + r" \\ ".join(lines) + r"\end{bmatrix}"
        case Braced(body, words):
            return rf"\underbrace{{{latex(body)}}}_{{\text{{{words}}}}}"
        case Linked(_, body):
            return latex(body)


def names_in(notations: tuple[Notation, ...]) -> Iterator[str]:
    """The LaTeX that has to be typeset before these can be painted."""
    parts: list[object] = list(notations)
    for part in parts:  # which grows as it is read
        if isinstance(part, Name):
            yield part.tex
        elif isinstance(part, tuple):
            parts += part
        elif not isinstance(part, (Digits, Sign, str, int, NoneType)):
            parts += vars(part).values()
