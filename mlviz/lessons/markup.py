"""Finds the formulas in Markdown. Code spans and fenced code hold none."""

import re
from typing import NamedTuple

# What comes first wins, so a dollar sign in code is code.
# Only a fence may hold a blank line.
_ON = r"(?!\n[ \t]*\n)"
_TOKEN = re.compile(
    rf"""
      ^[ \t>]* (?:(?:[-+*]|\d+[.)])[ ]+)?
        (?: (?P<ticks>`{{3,}}) [^`\n]*$ .*? (?:^[ \t>]*(?P=ticks)`*[ \t]*$|\Z)
          | (?P<tildes>~{{3,}}) .*? (?:^[ \t>]*(?P=tildes)~*[ \t]*$|\Z) )
    | (?P<span>`+)(?!`) (?:(?:{_ON}.)*? (?<!`)(?P=span)(?!`))?
    | \$\$ (?P<dollars>(?:{_ON}(?:[^\\$]|\\.))+) \$\$
    | \\\[ (?P<brackets>(?:{_ON}(?:[^\\]|\\[^][]))+) \\\]
    | \\\( (?P<parentheses>(?:{_ON}(?:[^\\]|\\[^()]))+) \\\)
    # As in Pandoc, "$5 and $6" is money: a formula has no space inside its dollar signs.
    | \$ (?!\s) (?P<dollar>(?:[^\\$`\n]|\\[^\n])+) (?<!\s) \$ (?!\d)
    | \\[^\n]
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_DISPLAYED = {"dollars": True, "brackets": True, "parentheses": False, "dollar": False}


class Math(NamedTuple):
    source: str  # as typed, delimiters included
    latex: str
    display: bool  # on a line of its own


def split(text: str) -> list[str | Math]:
    """Markdown and formulas in turn, beginning and ending with Markdown, which may be empty."""
    text = text.replace("\r\n", "\n")
    parts: list[str | Math] = []
    end = 0
    for token in _TOKEN.finditer(text):
        if (kind := token.lastgroup or "") in _DISPLAYED and (latex := token[kind].strip()):
            latex = re.sub(r"\n[ \t]*", " ", latex)
            parts += text[end : token.start()], Math(token[0], latex, _DISPLAYED[kind])
            end = token.end()
    return [*parts, text[end:]]


def formulas_in(text: str) -> list[str]:
    return [part.latex for part in split(text) if isinstance(part, Math)]
