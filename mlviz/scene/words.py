"""Numbers as they appear in sentences and formulas."""

import math
import re
from collections.abc import Iterable

from mlviz.arrays import Floats

# A last sentence, or a clause, that tells the reader what to do with the mouse or the keys.
INVITATION = re.compile(
    r"\. (On the \w+ tab, drag|Drag|Click|Hover|Press|Type) [^.“”]*\.$|; drag [^.“”]*\."
)


def halves_up(value: float) -> float:
    """Nudged so that 22.25 rounds to 22.3, as it does on paper."""
    return value * (1 + 1e-14) if abs(value) < 1e300 else value


def _digits(value: float, significant: int) -> tuple[str, str]:
    """The digits, and the power of ten if one is needed."""
    if value == 0:
        return "0", ""
    value = halves_up(value)
    if 10 ** (significant - 1) <= abs(value) < 1e7:
        return f"{value:.0f}", ""
    if 1e-4 <= abs(value) < 1e7:
        return f"{float(f'{value:.{significant}g}'):.10g}", ""
    digits, _, power = f"{value:.{significant - 2}e}".partition("e")
    return digits.rstrip("0").rstrip(".") if "." in digits else digits, str(int(power))


def number(value: float, significant: int = 3) -> str:
    if not math.isfinite(value):
        return "too large to count"
    digits, power = _digits(value, significant)
    return (f"{digits}e{power}" if power else digits).replace("-", "−")


def place(xy: Iterable[float]) -> str:
    values = [number(value) for value in xy]
    if len(values) == 1:
        return values[0]
    return f"({', '.join(values if len(values) < 4 else [*values[:2], '…'])})"


def length(vector: Floats) -> str:
    return number(math.hypot(*vector.ravel()))


def capitalised(text: str) -> str:
    """Only a Latin first letter, since Α is not α."""
    return text[:1].upper() + text[1:] if text[:1].isascii() else text


def without_invitation(sentence: str) -> str:
    """For exports, where nothing can be dragged."""
    return INVITATION.sub(".", sentence)


def percent(share: float) -> str:
    return f"{100 * share:.1f}%".replace(".0%", "%")


def count(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def change(before: float, after: float) -> str:
    """'falls from 2 to 1.5', with enough digits for the difference to show."""
    for significant in range(3, 8):
        old, new = number(before, significant), number(after, significant)
        if old != new:
            return f"{'falls' if after < before else 'rises'} from {old} to {new}"
    return f"stays at {number(after)}"
