"""Colours, fonts and icons. One colour has one meaning everywhere."""

from functools import cache
from importlib.resources import files
from string import Template

import qtawesome
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from mlviz.scene.marks import Mix, Role

INK = "#1c2130"
MUTED = "#626b83"
ACCENT = "#5b4bd5"  # what this step touched
ACCENT_TINT = "#ebe8fb"
LINE = "#dcdfe6"
PAPER = "#ffffff"
DESK = "#f3f4f7"
UNGROUPED = "#8d94a6"
WARNING_TINT = "#fff4dc"
# Okabe-Ito, with the yellow darkened and the black lightened to read as points on white.
# The wine and the brown after them make ten, for the digits.
GROUPS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#b5a800", "#4d4d4d"),
    *("#882255", "#8c6239"),
)
ROLES = {
    "ink": INK,
    "muted": MUTED,
    "accent": ACCENT,
    "positive": "#0b7f86",
    "negative": "#c8324f",
}

RESOURCES = files("mlviz_resources")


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


def channels(role: Role) -> tuple[int, int, int]:
    shade = colour(role)
    return shade.red(), shade.green(), shade.blue()


@cache
def font(pixels: int, bold: bool = False, mono: bool = False) -> QFont:
    found = QFont("JetBrains Mono" if mono else "Inter")
    found.setPixelSize(pixels)
    found.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    if mono:  # students should see "<=" as it is typed
        found.setFeature(QFont.Tag("calt"), 0)
    return found


def icon(name: str, shade: str = INK) -> QIcon:
    found: QIcon = qtawesome.icon(f"mdi6.{name}", color=shade, color_disabled="#b9becb")
    return found


@cache
def apply(app: QApplication) -> None:
    for name in ("Inter-Regular.otf", "Inter-SemiBold.otf", "JetBrainsMono-Regular.ttf"):
        QFontDatabase.addApplicationFont(str(RESOURCES / "fonts" / name))
    app.setStyle("Fusion")
    app.setFont(font(13))
    palette = QPalette(QColor(DESK), QColor(PAPER))
    palette.setColor(QPalette.ColorRole.Highlight, QColor(ACCENT))
    palette.setColor(QPalette.ColorRole.Accent, QColor(ACCENT))
    app.setPalette(palette)
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    names = {name: value for name, value in globals().items() if name.isupper()}
    folder = {"RESOURCES": str(RESOURCES).replace("\\", "/")}
    style = (RESOURCES / "style.qss").read_text(encoding="utf-8")
    app.setStyleSheet(Template(style).substitute(names | folder))
