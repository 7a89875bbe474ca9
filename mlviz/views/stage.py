"""The middle of the window: a canvas for each pane, and large panels beside it or in its place."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QWidget

from mlviz.algorithms.moment import Ending
from mlviz.arrays import Ints
from mlviz.training.messages import Frame, Pane
from mlviz.training.naming import pane_names
from mlviz.training.sampling import Viewport
from mlviz.views.links import Links
from mlviz.views.panels.painted import LEFT, MIDDLE, RIGHT, draw_text
from mlviz.views.panels.stack import PanelStack
from mlviz.views.plot.canvas import Canvas
from mlviz.views.plot.legend import Entry, Legend
from mlviz.views.scaling import Painted, sized, spaced
from mlviz.views.theme import ACCENT_TINT, INK, MUTED, PAPER, WARNING_TINT, colour, font
from mlviz.views.widgets import column, frame, row
from mlviz.views.workspace import Workspace

MOST_COLUMNS = 3
DOT_SCALES = (1, 0.8, 0.65, 0.65)  # by the number of panes


class Status(Painted):
    """Why the run ended, and anything that the picture alone would hide."""

    def __init__(self) -> None:
        super().__init__()
        sized(self, height=32)
        self.message, self.remark, self.alarming = "", "", False
        self.legend: tuple[Entry, ...] = ()  # of compared panes, which have no room for one

    def show_words(self, message: str, remark: str, alarming: bool) -> None:
        if (message, remark, alarming) != (self.message, self.remark, self.alarming):
            self.message, self.remark, self.alarming = message, remark, alarming
            words = f"{message} {remark}".strip()
            self.setAccessibleName(words or "Status")
            self.setToolTip(words.replace("<", "‹"))
            self.update()

    def paint(self, painter: QPainter) -> None:
        box = QRectF(self.rect())
        if self.legend:
            legend = Legend(self.legend, 10 * self.width(), 12)
            shrink = min(self.width() / legend.size.width(), 1)
            painter.scale(shrink, shrink)
            legend.draw(painter, QPointF((self.width() / shrink - legend.size.width()) / 2, 4))
            return
        if self.message and self.alarming:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(WARNING_TINT)
            painter.drawRoundedRect(box, 6, 6)
        if self.message and self.remark:
            self._draw(painter, box.adjusted(0, 0, 0, -15), self.message, 13, True)
            self._draw(painter, box.adjusted(0, 16, 0, 0), self.remark, 12, False)
        else:
            self._draw(painter, box, self.message or self.remark, 14, bool(self.message))

    @staticmethod
    def _draw(painter: QPainter, box: QRectF, text: str, size: int, strong: bool) -> None:
        flags = MIDDLE | Qt.TextFlag.TextWordWrap
        for pixels in range(size, 9, -1):
            painter.setFont(font(pixels))
            if painter.boundingRect(box, flags, text).height() <= box.height():
                break
        painter.setPen(INK if strong else MUTED)
        painter.drawText(box, flags, text)


class PaneTitle(Painted):
    clicked = Signal()

    def __init__(self, number: int) -> None:
        super().__init__()
        sized(self, height=23)
        self.number, self.name, self.figure, self.focused = number, "", "", False
        self.setToolTip("Click to change this pane's algorithm and settings (F6)")

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), ACCENT_TINT if self.focused else PAPER)
        painter.fillRect(QRectF(5, self.height() / 2 - 2, 16, 4), colour(self.number))
        painter.setFont(font(13))
        figure = painter.fontMetrics().horizontalAdvance(self.figure) + 8
        draw_text(
            painter, QRectF(self.width() - figure, 0, figure - 5, self.height()), RIGHT, self.figure
        )
        painter.setFont(font(13, bold=True))
        draw_text(
            painter, QRectF(27, 0, self.width() - figure - 31, self.height()), LEFT, self.name
        )

    def mousePressEvent(self, _: QMouseEvent) -> None:
        self.clicked.emit()


class Stage(QWidget):
    canvas_added = Signal(Canvas)

    def __init__(self, workspace: Workspace, links: Links) -> None:
        super().__init__()
        self._workspace, self._links = workspace, links
        self.concealed = False
        self.canvases: list[Canvas] = []
        self.titles: list[PaneTitle] = []
        self._holders: list[QWidget] = []
        self._panes, self._grid = QWidget(), QGridLayout()
        spaced(self._grid, 5, (0,) * 4)
        self._panes.setLayout(self._grid)
        self._panes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.columns = [PanelStack(links, large=True) for _ in range(MOST_COLUMNS)]
        self._cards: list[QFrame] = []
        parts = row(self._panes)
        parts.setStretch(0, 1)
        for stack in self.columns:
            card = frame("card", column(stack, margins=(8, 6)))
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            card.hide()
            self._cards.append(card)
            parts.addWidget(card, 1)
        self.status = Status()
        layout = column(parts, self.status, gap=3)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._add_canvas()

    @property
    def canvas(self) -> Canvas:
        return self.canvases[0]

    def _add_canvas(self) -> None:
        number, canvas, holder = len(self.canvases), Canvas(self._workspace, self._links), QWidget()
        title = PaneTitle(number)
        title.clicked.connect(partial(self._workspace.focus_pane, number))
        canvas.moved.connect(self.show_home)
        canvas.pointed.connect(self._point)
        canvas.selection_changed.connect(self._select)
        holder.setLayout(column(title, canvas, gap=0))
        holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._grid.addWidget(holder, *divmod(number, 2))
        self.canvases.append(canvas)
        self.titles.append(title)
        self._holders.append(holder)
        canvas.home, canvas.marks_mistakes = self.canvas.home, self.canvas.marks_mistakes
        self.canvas_added.emit(canvas)

    def arrange(self) -> None:
        """For the workspace's panes and kind of data, with nothing shown yet."""
        panes = len(self._workspace.panes)
        while len(self.canvases) < panes:
            self._add_canvas()
        for n, canvas in enumerate(self.canvases):
            canvas.in_use, canvas.has_legend = n < panes, panes == 1
            self._holders[n].setVisible(n < panes)
            self.titles[n].setVisible(panes > 1)
            for layer in canvas.layers():
                layer.dot_scale = DOT_SCALES[panes - 1]
            canvas.clear_picture()
        for n in (0, 1):
            self._grid.setColumnStretch(n, int(panes > n))
            self._grid.setRowStretch(n, int(panes > 2 * n))
        self._panes.setVisible(self._workspace.uses_canvas)
        self.status.legend = ()
        self.status.show_words("", "", False)
        self._show_columns(Pane(), 0)

    def show_frame(self, frame: Frame, glide_ms: int | None) -> None:
        for canvas, pane in zip(self.canvases, frame.panes, strict=False):
            canvas.show_pane(Pane() if self.concealed else pane, glide_ms)
        focused, legend = frame.focused, tuple[Entry, ...]()
        self.status.show_words(
            "" if self.concealed else focused.message,
            focused.remark,
            focused.ending is not Ending.CONVERGED,
        )
        if frame.request.comparing:
            self._show_titles(frame)
            legend = self.canvases[frame.request.focus].entries
        if legend != self.status.legend:
            self.status.legend = legend
            self.status.update()
        # With no picture the canvas keeps its size, which must not change under a stroke.
        if focused.picture or self._panes.isHidden():
            self._show_columns(focused, glide_ms)

    def _show_columns(self, pane: Pane, glide_ms: int | None) -> None:
        columns = pane.picture.columns if pane.picture else ()
        for n, (stack, card) in enumerate(zip(self.columns, self._cards, strict=True)):
            stack.show_panels(columns[n] if n < len(columns) else (), glide_ms)
            card.setVisible(n < len(columns))

    def _show_titles(self, frame: Frame) -> None:
        names = pane_names(frame.request.specs)
        for n, (title, name, pane) in enumerate(zip(self.titles, names, frame.panes, strict=False)):
            figures = pane.picture.figures if pane.picture and not self.concealed else ()
            tested = [figure for figure in figures if figure[0].startswith("Test")]
            label, value = next(iter([*tested, *figures]), ("", ""))
            title.name, title.focused = name, n == frame.request.focus
            title.figure = f"{label} {value}" if title.width() > 320 else value
            title.setAccessibleName(name)
            title.update()

    def report(self, message: str) -> None:
        self.status.legend = ()
        self.status.show_words(message, "", True)

    def show_home(self, home: Viewport | None) -> None:
        for canvas in self.canvases:
            canvas.show_home(home)

    def set_marks_mistakes(self, marked: bool) -> None:
        for canvas in self.canvases:
            canvas.set_marks_mistakes(marked)

    def _point(self, pointer: QPointF | None) -> None:
        if self._workspace.comparing and self.canvas.probing:
            for canvas in self.canvases:
                canvas.pointer = pointer
                canvas.viewport().update()

    def _select(self, ids: Ints) -> None:
        for canvas in self.canvases:
            canvas.show_selected(ids)
