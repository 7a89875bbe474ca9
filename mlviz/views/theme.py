"""Colours, fonts and the interface's scale. One colour has one meaning everywhere.

A change of theme alters the colour objects in place, so whoever holds one paints in the new shade.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple, TypeVar

import numpy as np
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from mlviz.arrays import Floats
from mlviz.scene.marks import Mix, Role

C = TypeVar("C")
RESOURCES = files("mlviz_resources")


class Look(NamedTuple):
    dark: bool = False
    scale: float = 1


_look: Look | None = None
_application_look: Look | None = None
_confined = False
_shades: list[tuple[QColor, str, str]] = []
_caches: list[Any] = []


def shade(light: str, dark: str) -> QColor:
    made = QColor(dark if look().dark else light)
    _shades.append((made, light, dark))
    return made


def look() -> Look:
    return _look or Look()


INK = shade("#1c2130", "#e8eaf2")
MUTED = shade("#626b83", "#a0a8bd")
ACCENT = shade("#5b4bd5", "#a99cff")  # what this step touched
ACCENT_TINT = shade("#ebe8fb", "#35305c")
LINE = shade("#dcdfe6", "#383d4d")
PAPER = shade("#ffffff", "#1b1e28")
DESK = shade("#f3f4f7", "#12141b")
WELL = shade("#eceef3", "#2a2e3c")
UNGROUPED = shade("#8d94a6", "#7b8397")
RIGHT_TINT = shade("#dff5e8", "#1d4433")
WARNING_TINT = shade("#fff4dc", "#4a3d1c")
# Okabe-Ito, with the yellow and the black changed to read as points on paper. The wine and the
# brown after them make ten, for the digits.
GROUPS = (
    shade("#0072b2", "#2f95dc"),
    shade("#e69f00", "#f0ab1a"),
    shade("#009e73", "#1cba8c"),
    shade("#cc79a7", "#dc8fba"),
    shade("#d55e00", "#ee7422"),
    shade("#56b4e9", "#8fd3f7"),
    shade("#b5a800", "#e6dc4e"),
    shade("#4d4d4d", "#c4c4c4"),
    shade("#882255", "#c8457f"),
    shade("#8c6239", "#b58a5c"),
)
# The heights of a surface, from the lowest. None is strong enough to be taken for a group.
HEIGHTS = (
    shade("#fffbdc", "#171a33"),
    shade("#e6f4c6", "#1b3352"),
    shade("#b2e2c6", "#1b5666"),
    shade("#7bc6c6", "#2a7a72"),
    shade("#5a9dbd", "#6a9e74"),
)
ROLES = {
    "ink": INK,
    "muted": MUTED,
    "accent": ACCENT,
    "positive": shade("#0b7f86", "#2fc1c9"),
    "negative": shade("#c8324f", "#f4617d"),
}


def colour(role: Role, opacity: float = 1) -> QColor:
    if isinstance(role, str):
        found = QColor(ROLES[role])
    elif isinstance(role, Mix):
        ends = zip(channels(role.first), channels(role.second), strict=True)
        found = QColor(*(round(a + (b - a) * role.share) for a, b in ends))
    else:
        found = QColor(GROUPS[role % len(GROUPS)] if role >= 0 else UNGROUPED)
    found.setAlphaF(opacity)
    return found


def veil(opacity: float) -> QColor:
    return QColor(PAPER.red(), PAPER.green(), PAPER.blue(), round(255 * opacity))


def channels(role: Role) -> tuple[int, int, int]:
    found = colour(role)
    return found.red(), found.green(), found.blue()


def tinted(towards: Any, amount: Floats) -> Floats:
    """Red, green and blue bytes that share of the way from the paper to other channels."""
    paper = np.array([PAPER.red(), PAPER.green(), PAPER.blue()])
    return np.ascontiguousarray(paper + amount[..., None] * (towards - paper), dtype=np.uint8)


def by_theme(cached: C) -> C:
    """Empties a function's cache when the look changes."""
    _caches.append(cached)
    return cached


def px(size: float) -> int:
    return round(size * look().scale)


@cache
def font(pixels: int, bold: bool = False, mono: bool = False) -> QFont:
    found = QFont("JetBrains Mono" if mono else "Inter")
    found.setPixelSize(pixels)
    found.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    found.setFeature(QFont.Tag("calt"), 0)  # or "<=" and "3 x1" would be redrawn as other signs
    return found


def apply(app: QApplication, wanted: Look) -> None:
    with applying(app, wanted):
        pass


@contextmanager
def applying(app: QApplication, wanted: Look) -> Iterator[None]:
    """The style sheet is set last, since widgets are built twice as fast without one.

    Widgets that keep anything drawn or measured in the old look have a `restyle` method.
    """
    global _look, _application_look
    _load_fonts()
    if wanted == _look and (_confined or wanted == _application_look):
        yield
        return
    _look = wanted
    for held, light, dark in _shades:
        held.setRgba(QColor(dark if wanted.dark else light).rgba())
    for cached in _caches:
        cached.cache_clear()
    if _confined:
        windows = [w for w in app.topLevelWidgets() if w.property("mlviz")]
        earlier = [part for w in windows for part in (w, *w.findChildren(QWidget))]
        yield
        for window in windows:
            adopt(window)
    else:
        if _application_look is None:
            app.setStyle("Fusion")
            app.setWindowIcon(_icon())
        _application_look = wanted
        app.setPalette(_palette())
        app.setFont(font(px(13)))
        earlier = app.allWidgets()
        yield
        app.setStyleSheet(_style_sheet())
    for widget in earlier:
        if restyle := getattr(widget, "restyle", None):
            restyle()


@contextmanager
def confined() -> Iterator[None]:
    """For another program's QApplication: the look goes only to the windows that are adopted."""
    global _confined
    earlier, _confined = _confined, True
    try:
        yield
    finally:
        _confined = earlier


def adopt(window: QWidget) -> None:
    """Every widget that has no parent needs this, in case the look is confined."""
    if _confined:
        window.setProperty("mlviz", True)
        window.setWindowIcon(_icon())
        window.setPalette(_palette())
        window.setFont(font(px(13)))
        window.setStyleSheet(_style_sheet("confined.qss") + _style_sheet())


@cache
def _load_fonts() -> None:
    for name in ("Inter-Regular.otf", "Inter-SemiBold.otf", "JetBrainsMono-Regular.ttf"):
        QFontDatabase.addApplicationFont(str(RESOURCES / "fonts" / name))


def _icon() -> QIcon:
    return QIcon(str(RESOURCES / "icon.svg"))


def _palette() -> QPalette:
    palette, role = QPalette(DESK, PAPER), QPalette.ColorRole
    for part, fill in ((role.Highlight, ACCENT), (role.Accent, ACCENT), (role.Base, PAPER)):
        palette.setColor(part, fill)
    palette.setColor(role.HighlightedText, PAPER)
    palette.setColor(role.PlaceholderText, MUTED)
    palette.setColor(role.Link, ACCENT)
    return palette


def _style_sheet(file: str = "style.qss") -> str:
    names = {name: value.name() for name, value in globals().items() if isinstance(value, QColor)}
    style = (RESOURCES / file).read_text(encoding="utf-8")
    style = re.sub(r"(\d+)px", lambda size: f"{px(int(size[1]))}px", style)
    return Template(style).substitute(names, RESOURCES=str(RESOURCES).replace("\\", "/"))
