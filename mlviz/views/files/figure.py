"""Paints the stage, with or without its sentence, into images, SVG and PDF."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QTableView, QWidget

from mlviz.atomic import replacing
from mlviz.immutable import immutable
from mlviz.scene.words import without_invitation
from mlviz.views.scaling import saved
from mlviz.views.stage.stage import Stage
from mlviz.views.theme import PAPER, look
from mlviz.views.transport import Narration

FORMATS = {"png": "Picture", "svg": "Vector picture", "pdf": "Vector PDF"}
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # not even when escaped
PIXELS_AN_INCH = 96


@immutable
class Figure:
    stage: Stage
    narration: Narration | None  # None for a bare figure

    @property
    def size(self) -> QSize:
        status, size = self.stage.status, self.stage.size()
        if self.narration is not None:
            return size + QSize(0, self.narration.height())
        return size if status.remark or status.legend else QSize(size.width(), status.y())

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(QRect(QPoint(), self.size), PAPER)
        with self._words_for_paper():
            paint_children(painter, self.stage)
            if self.narration is not None:
                painter.translate(0, self.stage.height())
                paint_children(painter, self.narration)

    @contextmanager
    def _words_for_paper(self) -> Iterator[None]:
        """Nothing in a figure can be dragged. A bare one keeps only what the picture would hide."""
        texts: list[tuple[object, str]] = [(self.stage.status, "message")]
        texts += [(self.narration.sentence, "text")] if self.narration else []
        with ExitStack() as undo:
            for widget, name in texts:
                undo.callback(setattr, widget, name, words := getattr(widget, name))
                setattr(widget, name, without_invitation(words) if self.narration else "")
            yield


def paint_children(painter: QPainter, part: QWidget, but: QWidget | None = None) -> None:
    for widget in part.findChildren(QWidget):
        paint = getattr(widget, "paint_onto", None)
        if (
            widget is not but
            and widget.isVisibleTo(part)
            and (paint or isinstance(widget, QTableView))
        ):
            with saved(painter):
                painter.translate(widget.mapTo(part, QPoint()))
                if (seen := _seen(widget, part)) != QWidget.rect(widget):
                    painter.setClipRect(seen)
                paint(painter) if paint else widget.render(painter, QPoint())


def _seen(widget: QWidget, part: QWidget) -> QRect:
    """What is not scrolled out of sight."""
    seen, holder = QWidget.rect(widget), widget.parentWidget()
    while holder is not None and holder is not part:
        seen &= QWidget.rect(holder).translated(-widget.mapTo(holder, QPoint()))
        holder = holder.parentWidget()
    return seen


def as_image(figure: Figure, sharpness: float) -> QImage:
    factor = sharpness / look().scale
    image = QImage(figure.size * factor, QImage.Format.Format_RGB32)
    image.fill(PAPER)
    with QPainter(image) as painter:
        painter.scale(factor, factor)
        figure.paint(painter)
    return image


def as_svg(figure: Figure) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setTitle("mlviz")
    generator.setDescription("A step of an algorithm")
    generator.setViewBox(QRect(QPoint(), figure.size))
    with QPainter(generator) as painter:
        figure.paint(painter)
    # The stand-ins are narrower than Inter, so that captions still fit where it is not installed.
    svg = bytes(buffer.data().data()).decode(errors="replace")
    svg = svg.replace('font-family="Inter"', 'font-family="Inter, Arial, Helvetica, sans-serif"')
    return NOT_XML.sub("\ufffd", svg).encode()


def as_pdf(figure: Figure) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer, inches = QPdfWriter(buffer), figure.size.toSizeF() / PIXELS_AN_INCH
    writer.setCreator("mlviz")
    writer.setResolution(PIXELS_AN_INCH)
    writer.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        figure.paint(painter)
    return bytes(buffer.data().data())


def _png(image: QImage) -> bytes:
    """Qt's own saving to a file reports success when only the last bytes do not fit."""
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def picture_job(figure: Figure, path: Path) -> Callable[[], None]:
    """Paints now, and returns the slow part: compressing and writing."""
    if (kind := path.suffix.lower()[1:]) not in FORMATS:
        raise ValueError(f"A picture's name ends in .png, .svg or .pdf, and {path.name} does not.")
    vector = {"svg": as_svg, "pdf": as_pdf}.get(kind)
    picture = vector(figure) if vector else as_image(figure, 2)

    def write() -> None:
        with replacing(path) as draft:
            draft.write_bytes(picture if isinstance(picture, bytes) else _png(picture))

    return write
