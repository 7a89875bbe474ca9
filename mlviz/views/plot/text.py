"""Measures text."""

from functools import lru_cache

from PySide6.QtGui import QFontMetricsF

from mlviz.views.theme import font


@lru_cache(maxsize=8192)
def text_width(text: str, size: int, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)
