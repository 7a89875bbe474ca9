"""Starts Qt for a command that draws with no window and no display."""

import os
import sys
from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from mlviz.views import theme


def start_windowless(platform: str = sys.platform) -> None:
    if QApplication.instance() is not None:
        return
    collections: list[Path] = []
    if platform == "win32":  # where Qt's offscreen platform knows of no fonts for other alphabets
        fonts = Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts")
        os.environ.setdefault("QT_QPA_FONTDIR", str(fonts))
        collections = sorted(fonts.glob("*.ttc"))  # which hold Chinese and Japanese
    app = QApplication(["mlviz", "-platform", "offscreen"])
    for file in collections:
        QFontDatabase.addApplicationFont(str(file))
    theme.apply(app, theme.Look())
