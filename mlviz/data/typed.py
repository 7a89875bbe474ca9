"""Numbers as people type them. Many keypads have a decimal comma and no point."""

import math
import re

from mlviz.arrays import LARGEST

THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")
# A comma in a number that stands alone, as in "1,5 2,5" but not in "1,2,3".
DECIMAL = re.compile(r"(?<![^\s;(])[-+−]?(\d+|^),\d+([eE][-+−]?\d+)?(?=,?\s|[;)]|$)")
BRACKETED_LIST = re.compile(r"\([^\s;]*\)")  # such as "(1,2)"
SEPARATOR = re.compile(r"\)?(?:\s*[,;]\s*|\s+)|\)$")


class AmbiguousNumber(ValueError):
    pass


def typed_number(text: str, whole: bool = False) -> float:
    """Such as 0.25, 0,25 or 1/4. Where it has to be `whole`, 1,000 is a thousand."""
    try:
        top, slash, bottom = text.replace("−", "-").partition("/")
        value = _decimal(top, whole) / (_decimal(bottom, whole) if slash else 1)
    except AmbiguousNumber:
        raise
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{text!r} is not a number. Type one such as 0.25 or 1/4.")
    if abs(value) > LARGEST:
        raise ValueError(f"{text} is too large to compute with, so nothing was changed.")
    return value


def _decimal(text: str, whole: bool) -> float:
    pointed, joined = text.strip().replace(",", "."), text.strip().replace(",", "")
    if not THOUSANDS.fullmatch(text.strip()):
        return float(pointed)
    if whole or text.count(",") > 1:
        return float(joined)
    raise AmbiguousNumber(f"{text.strip()} could be {pointed} or {joined}. Type one of those.")


def typed_parts(text: str, most: int = 0) -> list[str]:
    """As in "1 2 A", "1, 2, A", "(1,2) A" or "1,5; 2,5". The last of `most` has all the rest."""
    text = text.strip()
    if not BRACKETED_LIST.match(text):
        text = DECIMAL.sub(lambda number: number[0].replace(",", "\0"), text)
    parts = SEPARATOR.split(text.removeprefix("("), maxsplit=max(most - 1, 0))
    return [part.replace("\0", ",") for part in parts]
