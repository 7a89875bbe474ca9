"""The algorithm's picture: a canvas for each pane, and large panels beside it or in its place."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QWidget

from mlviz.arrays import Ints
from mlviz.document.history import Effect
from mlviz.document.setup import Setup
from mlviz.document.slide import SlideState
from mlviz.training.messages import Frame, Pane
from mlviz.training.naming import pane_names
from mlviz.training.sampling import Viewport
from mlviz.views.keys import with_keys_here
from mlviz.views.links import Links
from mlviz.views.panels.painted import LEFT, RIGHT, draw_text
from mlviz.views.panels.stack import PanelStack
from mlviz.views.plot.canvas import Canvas
from mlviz.views.plot.text import text_width
from mlviz.views.scaling import Painted, sized, spaced
from mlviz.views.theme import ACCENT_TINT, PAPER, colour, font
from mlviz.views.widgets import column, frame, row
from mlviz.views.workers import Jobs

MOST_COLUMNS = 3
WIDE = 1.6  # width over height
DOT_SCALES = (1, 0.8, 0.65, 0.65)  # by the number of panes


class PaneTitle(Painted):
    clicked = Signal()

    def __init__(self, number: int) -> None:
        super().__init__()
        sized(self, height=23)
        self.number, self.name, self.figure, self.focused = number, "", "", False
        self.setToolTip(with_keys_here("Click to change this pane's algorithm and settings (F6)"))

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), ACCENT_TINT if self.focused else PAPER)
        painter.fillRect(QRectF(5, self.height() / 2 - 2, 16, 4), colour(self.number))
        needed = text_width(self.name, 13, True) + text_width(self.figure, 13) + 40
        size = 13 if needed <= self.width() else 11
        painter.setFont(font(size))
        figure = painter.fontMetrics().horizontalAdvance(self.figure) + 8
        draw_text(
            painter, QRectF(self.width() - figure, 0, figure - 5, self.height()), RIGHT, self.figure
        )
        painter.setFont(font(size, bold=True))
        draw_text(
            painter, QRectF(27, 0, self.width() - figure - 31, self.height()), LEFT, self.name
        )

    def mousePressEvent(self, _: QMouseEvent) -> None:
        self.clicked.emit()


def _points_look(setup: Setup) -> object:
    return setup.sourced, setup.share_for_testing, setup.seed


class PictureView(QWidget):
    canvas_added = Signal(Canvas)
    pane_clicked = Signal(int)
    moved = Signal(object)  # by the user, to a Viewport, or None to fit

    def __init__(self, setup: Setup, links: Links, background: Jobs) -> None:
        super().__init__()
        self._setup, self._links, self._background = setup, links, background
        self._arranged: object = None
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
        self.setLayout(parts)
        self._add_canvas()

    @property
    def canvas(self) -> Canvas:
        return self.canvases[0]

    def _add_canvas(self) -> None:
        number, holder = len(self.canvases), QWidget()
        canvas = Canvas(self._setup, self._links, self._background)
        title = PaneTitle(number)
        title.clicked.connect(partial(self.pane_clicked.emit, number))
        canvas.moved.connect(self.show_home)
        canvas.moved.connect(self.moved)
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

    def show_state(self, state: SlideState, effect: Effect) -> None:
        before, setup, view = self._setup, state.setup, state.view
        self._setup = setup
        for canvas in self.canvases:
            canvas.setup = setup
        arranged = setup.data_kind, [pane.algorithm for pane in setup.panes]
        if effect is Effect.REOPEN or arranged != self._arranged:
            self._arranged = arranged
            self._arrange()
        elif setup is not before and _points_look(setup) != _points_look(before):
            for canvas in self.canvases:
                canvas.show_points()
        if effect is not Effect.KEEP or view.viewport != self.canvas.home:
            self.show_home(view.viewport)
        for canvas in self.canvases:
            canvas.show_guides(view.grid, view.labels)
            if canvas.marks_mistakes != view.mistakes:
                canvas.set_marks_mistakes(view.mistakes)

    def _arrange(self) -> None:
        """For the panes and the kind of data, with nothing shown yet."""
        panes = len(self._setup.panes)
        while len(self.canvases) < panes:
            self._add_canvas()
        for n, canvas in enumerate(self.canvases):
            canvas.in_use, canvas.has_legend = n < panes, panes == 1
            self._holders[n].setVisible(n < panes)
            self.titles[n].setVisible(panes > 1)
            for layer in canvas.layers():
                layer.dot_scale = DOT_SCALES[panes - 1]
            canvas.clear_picture()
        self._place_panes()
        self._panes.setVisible(self._setup.uses_canvas)
        self._show_columns(Pane(), 0)

    def _place_panes(self) -> None:
        """Two to a row, but three side by side where that leaves each more room."""
        panes = min(len(self._setup.panes), len(self._holders))
        across = 3 if panes == 3 and self.width() > WIDE * self.height() else 2
        for n, holder in enumerate(self._holders):
            self._grid.removeWidget(holder)
            self._grid.addWidget(holder, *divmod(n, across))
        for n in range(3):
            self._grid.setColumnStretch(n, int(n < min(panes, across)))
            self._grid.setRowStretch(n, int(panes > across * n))

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._place_panes()

    def show_frame(self, frame: Frame, glide_ms: int | None, concealed: bool) -> None:
        for canvas, pane in zip(self.canvases, frame.panes, strict=False):
            canvas.show_pane(Pane() if concealed else pane, glide_ms)
        focused = frame.focused
        if frame.request.comparing:
            self._show_titles(frame, concealed)
        # With no picture the canvas keeps its size, which must not change under a stroke.
        if focused.picture or self._panes.isHidden():
            self._show_columns(focused, glide_ms)

    def _show_columns(self, pane: Pane, glide_ms: int | None) -> None:
        columns = pane.picture.columns if pane.picture else ()
        for n, (stack, card) in enumerate(zip(self.columns, self._cards, strict=True)):
            stack.show_panels(columns[n] if n < len(columns) else (), glide_ms)
            card.setVisible(n < len(columns))

    def _show_titles(self, frame: Frame, concealed: bool) -> None:
        names = pane_names(frame.request.specs)
        for n, (title, name, pane) in enumerate(zip(self.titles, names, frame.panes, strict=False)):
            figures = pane.picture.figures if pane.picture and not concealed else ()
            tested = [figure for figure in figures if figure[0].startswith("Test")]
            label, value = next(iter([*tested, *figures]), ("", ""))
            title.name, title.focused = name, n == frame.request.focus
            title.figure = (
                f"{label if title.width() > 320 else label.partition(' ')[0].lower()} {value}"
            )
            title.setAccessibleName(name)
            title.update()

    def show_home(self, home: Viewport | None) -> None:
        for canvas in self.canvases:
            canvas.show_home(home)

    def _point(self, pointer: QPointF | None) -> None:
        if self._setup.comparing and self.canvas.probing:
            for canvas in self.canvases:
                canvas.pointer = pointer
                canvas.viewport().update()

    def _select(self, ids: Ints) -> None:
        for canvas in self.canvases:
            canvas.show_selected(ids)
