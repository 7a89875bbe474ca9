"""Tick values, their labels, and the names of axes."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from mlviz.scene.words import number
from mlviz.views.plot.text import text_width
from mlviz.views.theme import font

SMALLEST_LABEL = 9

Ticks = list[tuple[float, str]]


def ticks(low: float, high: float, most: float) -> Ticks:
    """Round values between low and high, with just the digits that tell them apart."""
    rough = (high - low) / max(most, 1.5)
    if not (math.isfinite(rough) and rough > 1e-15 * max(abs(low), abs(high), 1e-280)):
        return []
    power = math.floor(math.log10(rough))
    gap = next(step * 10.0**power for step in (1, 2, 5, 10) if step * 10.0**power >= rough)
    values = np.arange(math.ceil(low / gap), math.floor(high / gap) + 1) * gap + 0.0
    digits = max(6, math.ceil(math.log10(max(abs(low), abs(high)) / gap)) + 1)
    return [(value, f"{value:.{digits}g}".replace("-", "−")) for value in values.tolist()]


def named_ticks(names: Sequence[str], most: float) -> Ticks:
    """For an axis of a category, whose values are at 0, 1, 2 and so on."""
    every: Ticks = [(n, name[:24]) for n, name in enumerate(names)]
    return every[:: math.ceil(len(names) / max(1.5 * most, 3))]


def log_ticks(low: float, high: float, most: float) -> list[tuple[float, str]]:
    """For an axis of logarithms: whole powers of ten, and their 2s and 5s if there is room."""
    stride = math.ceil((high - low) / max(most, 1.5)) or 1
    factors = (1, 2, 5) if 3 * (high - low) <= most + 1 else (1,)
    powers = range(
        max(math.floor(low / stride) * stride, -300), min(math.ceil(high) + 1, 300), stride
    )
    values = [factor * 10.0**power for power in powers for factor in factors]
    return [(math.log10(v), number(v)) for v in values if low <= math.log10(v) <= high]


def draw_axis_label(
    painter: QPainter, beside: QRectF, low: float, high: float, text: str, size: int
) -> None:
    """Centred beside its axis. A long one takes the room from low to high, and then shrinks."""
    while size > SMALLEST_LABEL and text_width(text, size) > high - low:
        size -= 1
    painter.setFont(font(size))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(high - low))
    width = max(text_width(text, size) + 1, beside.width())
    left = max(min(beside.center().x() - width / 2, high - width), low)
    box = QRectF(left, beside.top(), width, beside.height())
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
