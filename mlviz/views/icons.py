"""Icons from the Material Design font that comes with qtawesome.

qtawesome itself is not imported: that would take a tenth of the start-up.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from mlviz.views.theme import INK, UNGROUPED


@cache
def _glyphs() -> tuple[str, dict[str, str]]:
    """The font's family, and each icon's code."""
    package = find_spec("qtawesome")
    folder = Path(str(package and package.origin)).with_name("fonts")
    font, codes = (next(folder.glob(f"materialdesignicons6*.{kind}")) for kind in ("ttf", "json"))
    family = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))[0]
    return family, json.loads(codes.read_bytes())


def draw_icon(painter: QPainter, rect: QRect, name: str, ink: QColor) -> None:
    family, codes = _glyphs()
    font = QFont(family)
    font.setPixelSize(max(round(0.9 * rect.height()), 1))
    painter.save()
    painter.setFont(font)
    painter.setPen(ink)
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    painter.restore()


class Glyph(QIconEngine):
    """Drawn afresh each time, so that it follows the theme and the scale."""

    def __init__(self, name: str, ink: QColor) -> None:
        super().__init__()
        self._name, self._ink = name, ink

    def clone(self) -> "Glyph":
        return Glyph(self._name, self._ink)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, _: QIcon.State) -> None:
        draw_icon(
            painter, rect, self._name, UNGROUPED if mode == QIcon.Mode.Disabled else self._ink
        )

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        if not picture.isNull():
            with QPainter(picture) as painter:
                self.paint(painter, QRect(QPoint(), size), mode, state)
        return picture


def icon(name: str, ink: QColor = INK) -> QIcon:
    return QIcon(Glyph(name, ink))
