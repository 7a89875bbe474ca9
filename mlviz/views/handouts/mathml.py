"""Formulas as MathML, which a browser sets and reads aloud with nothing to load."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from mlviz.maths import notation as n
from mlviz.views.inspector.boxes import BREAKS, WITH_LIMITS

# A user's LaTeX can ask for links, classes and styles. Only these get through.
TAGS = re.compile(
    "m(i|n|o|s|text|space|row|frac|sqrt|root|style|padded|phantom"
    "|sub|sup|subsup|under|over|underover|table|tr|td)"
)
ATTRIBUTES = re.compile(
    "mathvariant|stretchy|fence|form|accent|movablelimits|linethickness|displaystyle"
    "|scriptlevel|width|lspace|rspace|minsize|maxsize|columnalign"
)
MOST_NUMBERS = 3  # decimals, in a bracket that stays on one line
BREAK = "</math><math>"
SIGNS = {
    " ": '<mspace width=".12em"></mspace>',
    "-": '<mo form="prefix">−</mo>',
}


def _written(element: Element) -> str:
    tag = element.tag if TAGS.fullmatch(element.tag) else "mrow"
    kept = {name: value for name, value in element.items() if ATTRIBUTES.fullmatch(name)}
    text = escape(unescape(element.text or ""))
    if tag == "mo" and "fence" not in kept and text in tuple("()[]{}|‖"):
        kept["stretchy"] = "false"  # as in LaTeX
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept.items())
    return f"<{tag}{attributes}>{text}{''.join(map(_written, element))}</{tag}>"


@lru_cache(maxsize=2048)
def of_latex(latex: str) -> str:
    (row,) = convert_to_element(latex)
    return _written(row[0] if len(row) == 1 else row)


def of_notation(notation: n.Notation) -> str:
    """One element."""
    match notation:
        case n.Name(tex):
            return of_latex(tex)
        case n.Digits("?"):
            return '<mtext class="blank">?</mtext>'
        case n.Digits(text):
            return f"<mn>{escape(text).replace('-', '−')}</mn>".replace(r"\infty", "∞")
        case n.Sign(text):
            return SIGNS.get(text) or f"<mo>{escape(text)}</mo>"
        case n.Row(parts):
            return f"<mrow>{''.join(map(of_notation, parts))}</mrow>"
        case n.Fraction(top, bottom):
            return f"<mfrac>{of_notation(top)}{of_notation(bottom)}</mfrac>"
        case n.Script(base, above, below):
            tag = f"m{'sub' * bool(below)}{'sup' * bool(above)}" if above or below else "mrow"
            if tag == "msub" and isinstance(base, n.Name) and base.tex.startswith(WITH_LIMITS):
                tag = "munder"
            return f"<{tag}>{''.join(of_notation(p) for p in (base, below, above) if p)}</{tag}>"
        case n.Fence(kind, body):
            opening, closing = _fences(kind)
            return f"<mrow><mo>{opening}</mo>{of_notation(body)}<mo>{closing}</mo></mrow>"
        case n.Root(body):
            return f"<msqrt>{of_notation(body)}</msqrt>"
        case n.Cells(rows):  # the style sheet draws its brackets, which then need no font
            cells = ("".join(f"<mtd>{of_notation(cell)}</mtd>" for cell in row) for row in rows)
            return f'<mtable class="cells">{"".join(f"<mtr>{r}</mtr>" for r in cells)}</mtable>'
        case n.Braced(body, words):
            return (
                f'<munder>{of_notation(body)}<mtext class="under">{escape(words)}</mtext></munder>'
            )
        case n.Linked(_, body):
            return of_notation(body)


def _fences(kind: str) -> tuple[str, str]:
    return kind, {"(": ")", "[": "]"}.get(kind, kind)


def _opened(notation: n.Notation) -> list[str]:
    """The parts of a line. A bracket round a long sum is opened, so that it can be broken."""
    if isinstance(notation, n.Row):
        return [each for part in notation.parts for each in _opened(part)]
    if isinstance(notation, n.Fence) and n.latex(notation).count(".") > MOST_NUMBERS:
        opening, closing = (f'<mo stretchy="false">{sign}</mo>' for sign in _fences(notation.kind))
        return [opening, *_opened(notation.body), closing]
    if isinstance(notation, n.Sign) and notation.text in BREAKS:
        sign = f'<mo form="infix">{notation.text}</mo>'
        return [sign, BREAK] if notation.text == "," else [BREAK, sign]
    return [of_notation(notation)]


def line(notation: n.Notation) -> str:
    """Browsers break no formula, so it is in several, which a narrow screen can wrap."""
    return f"<math>{''.join(_opened(notation))}</math>"
