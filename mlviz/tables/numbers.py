"""Numbers as people write them: decimal commas, grouped thousands, signs of money and percent."""

import math
import re
from typing import NamedTuple

MISSING_TEXT = frozenset(("", "NA", "N/A", "#N/A", "?"))
MISSING_NUMBER = MISSING_TEXT | {
    "na",
    "n/a",
    "NaN",
    "nan",
    "NULL",
    "null",
    "None",
    "-",
    "–",
    "—",
    ".",
    *("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),  # as a spreadsheet exports them
}

UNIT = re.compile(r"^([+-]?)([$€£¥])\s*|\s*([$€£¥%])$")
NEGATIVE = re.compile(r"\((.+)\)|(.+)[-−]")
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def _pattern(point: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{group}'’\s]\d{{3}})+|\d+)"
    return re.compile(rf"[+-]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?")


WITH_POINT, WITH_COMMA = _pattern(r"\.", ","), _pattern(",", r"\.")


class Readings(NamedTuple):
    """What a text means if the decimal mark is a point, and if it is a comma."""

    point: float | None
    comma: float | None
    unit: str

    @property
    def ambiguous(self) -> bool:
        return None not in (self.point, self.comma) and self.point != self.comma


def readings(text: str) -> Readings:
    text, unit = text.replace("−", "-"), ""
    if found := UNIT.search(text):
        unit, text = (
            found[2] or found[3],
            text[: found.start()] + (found[1] or "") + text[found.end() :],
        )
    point = _finite(re.sub(r"[,'’\s]", "", text)) if WITH_POINT.fullmatch(text) else None
    comma = None
    if WITH_COMMA.fullmatch(text):
        comma = _finite(re.sub(r"[.'’\s]", "", text).replace(",", "."))
    return Readings(point, comma, unit)


def respelled(text: str) -> str:
    """Full-width signs as plain ones, and an accountant's (2.5) or 2.5- as -2.5."""
    text = text.translate(FULL_WIDTH)
    return f"-{found[1] or found[2]}" if (found := NEGATIVE.fullmatch(text)) else text


def _finite(text: str) -> float | None:
    return value if math.isfinite(value := float(text)) else None


def looks_numeric(text: str) -> bool:
    return len(text) < 400 and readings(text)[:2] != (None, None)
