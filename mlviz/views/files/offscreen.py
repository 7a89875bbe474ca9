"""Paints the stage and its sentence into images and SVG, from the window or with none."""

import re
from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QBuffer, QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from mlviz.atomic import replacing
from mlviz.document.history import Effect
from mlviz.document.slide import SlideState
from mlviz.training.engine import Engine
from mlviz.training.messages import Command, Frame, Request, Restart, Seek
from mlviz.views.links import Links
from mlviz.views.scaling import saved
from mlviz.views.stage.stage import Stage
from mlviz.views.theme import PAPER, adopt, look, px
from mlviz.views.transport import Narration
from mlviz.views.widgets import column
from mlviz.views.workers import Immediate

SIZE = 960, 640
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # not even when escaped
SLICE_SECONDS = 0.2  # of training between chances to cancel


def _extent(parts: tuple[QWidget, ...]) -> QSize:
    return QSize(max(part.width() for part in parts), sum(part.height() for part in parts))


def _paint(painter: QPainter, parts: tuple[QWidget, ...]) -> None:
    """One below the other."""
    painter.fillRect(QRect(QPoint(), _extent(parts)), PAPER)
    for part in parts:
        for widget in part.findChildren(QWidget):
            if widget.isVisibleTo(part) and (paint := getattr(widget, "paint_onto", None)):
                with saved(painter):
                    painter.translate(widget.mapTo(part, QPoint()))
                    paint(painter)
        painter.translate(0, part.height())


def as_image(parts: tuple[QWidget, ...], sharpness: float) -> QImage:
    factor = sharpness / look().scale
    image = QImage(_extent(parts) * factor, QImage.Format.Format_RGB32)
    image.fill(PAPER)
    with QPainter(image) as painter:
        painter.scale(factor, factor)
        _paint(painter, parts)
    return image


def as_svg(parts: tuple[QWidget, ...]) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setTitle("mlviz")
    generator.setDescription("A step of an algorithm")
    generator.setViewBox(QRect(QPoint(), _extent(parts)))
    with QPainter(generator) as painter:
        _paint(painter, parts)
    # The stand-ins are narrower than Inter, so that captions still fit where it is not installed.
    svg = bytes(buffer.data().data()).decode(errors="replace")
    svg = svg.replace('font-family="Inter"', 'font-family="Inter, Arial, Helvetica, sans-serif"')
    return NOT_XML.sub("\ufffd", svg).encode()


def _png(image: QImage) -> bytes:
    """Qt's own saving to a file reports success when only the last bytes do not fit."""
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def picture_job(parts: tuple[QWidget, ...], path: Path) -> Callable[[], None]:
    """Paints now, and returns the slow part: compressing and writing."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise ValueError(f"A picture's name ends in .png or .svg, and {path.name} does not.")
    picture = as_svg(parts) if path.suffix.lower() == ".svg" else as_image(parts, 2)

    def write() -> None:
        with replacing(path) as draft:
            draft.write_bytes(picture if isinstance(picture, bytes) else _png(picture))

    return write


class OffscreenStage(QWidget):
    """A stage that is never on screen, with an engine of its own."""

    def __init__(self, slide: SlideState) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        adopt(self)
        self._slide, self._engine = slide, Engine()
        self._commands: tuple[Command, ...] = (Restart(slide.journals),)
        self.stage, self.narration = Stage(slide, Links(self), Immediate()), Narration()
        self.parts = self.stage, self.narration
        layout = column(*self.parts, gap=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFixedSize(*map(px, SIZE))
        self.show()
        self.stage.show_state(slide, Effect.REOPEN)

    def show_step(self, step: int) -> Generator[Callable[[], Any], Any, Frame]:
        """Part of a task."""
        slide = self._slide
        while True:
            view, commands = self.stage.picture.canvas.viewport_spec, (*self._commands, Seek(step))
            setup = slide.setup
            request = Request(
                setup.specs, view, setup.focus, commands, False, SLICE_SECONDS, False, False,
                workings=False, scoring=slide.view.scoring, pin=setup.pin, row=slide.view.row,
            )  # fmt: skip
            request = replace(request, **self.stage.wanted)  # type: ignore[arg-type]
            self._commands = ()
            frame: Frame = yield partial(self._engine.serve, request)
            if not frame.arrived:
                continue
            if frame.picture is None:
                raise ValueError(f"There is nothing to export. {frame.message}")
            frame = cast(Frame, (yield partial(self._engine.polish, request)))
            self.stage.show_frame(frame, 0)
            self.narration.show_frame(frame)
            for _ in range(3):  # one for each depth of layouts
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            if self.stage.picture.canvas.viewport_spec == view:
                return frame
