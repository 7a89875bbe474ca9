"""LaTeX as a drawing. `typeset` takes tens of milliseconds, so it runs on a worker thread."""

from functools import lru_cache

from PySide6.QtCore import QByteArray
from PySide6.QtSvg import QSvgRenderer

from mlviz.views.theme import INK

TYPESET_SIZE = 19
STAND_IN = "#010203"  # for the ink, which changes with the theme


@lru_cache(maxsize=2048)
def typeset(latex: str) -> bytes:
    import ziamath  # half a second, so not at start-up

    ziamath.config.svg2 = False  # Qt reads only SVG 1.1
    return str(ziamath.Latex(latex, size=TYPESET_SIZE, color=STAND_IN).svg()).encode()


def drawing_of(svg: bytes) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(svg.replace(STAND_IN.encode(), INK.name().encode())))
