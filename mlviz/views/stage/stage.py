"""Lays the slide's panels out between dividers, over the status line."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractScrollArea, QGraphicsView, QSplitter, QWidget

from mlviz.algorithms.moment import Ending
from mlviz.document.history import Effect
from mlviz.document.layout import CANVAS, COLUMNS, COMMON, MOST_COLUMNS, Layout, rows_of
from mlviz.document.slide import SlideState
from mlviz.training.messages import MODEL, Frame
from mlviz.usercode import consent
from mlviz.views.inspector.variables_view import VariablesView
from mlviz.views.links import Links
from mlviz.views.panels.diagram import DiagramView
from mlviz.views.plot.legend import Entry
from mlviz.views.stage.cards import WORKED, CanvasCard, Card, WorkedCard, card_for
from mlviz.views.stage.ink import InkLayer
from mlviz.views.stage.picture import PictureView
from mlviz.views.stage.status import Status
from mlviz.views.widgets import column, row
from mlviz.views.workers import Jobs


def _splitter(orientation: Qt.Orientation) -> QSplitter:
    made = QSplitter(orientation, handleWidth=6, childrenCollapsible=False)
    made.setObjectName("stage")
    return made


class Stage(QWidget):
    divider_moved = Signal(str, list)  # its group, and the lengths of the parts
    changed = Signal()  # what it wants of the next frame
    pictured = Signal(Frame)  # the canvas has the frame, and nothing else does yet

    def __init__(self, state: SlideState, links: Links, background: Jobs) -> None:
        super().__init__()
        self._state, self._links, self._background = state, links, background
        self.concealed = False
        self.picture, self.status = PictureView(state.setup, links, background), Status()
        self._canvas_card = CanvasCard(CANVAS, links, self.picture)
        self.cards: dict[str, Card] = {CANVAS: self._canvas_card}
        self._layout: Layout | None = None
        self._groups = {COLUMNS: _splitter(Qt.Orientation.Horizontal)}
        for n in range(MOST_COLUMNS):
            self._groups[rows_of(n)] = _splitter(Qt.Orientation.Vertical)
            self._groups[COLUMNS].addWidget(self._groups[rows_of(n)])
        for group, splitter in self._groups.items():
            splitter.splitterMoved.connect(partial(self._report_divider, group))
        self.footer = row(self.status, gap=2)
        self.footer.setStretch(0, 1)
        layout = column(self._groups[COLUMNS], self.footer, gap=3)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.ink = InkLayer(self, self._groups[COLUMNS], self._views)
        self._arrange(state.setup.layout)

    @property
    def shown(self) -> list[Card]:
        return [self.cards[name] for name in self._state.setup.layout.names]

    @property
    def wanted(self) -> dict[str, object]:
        names = self._state.setup.layout.names
        return {
            "staged": tuple(n for n in names if n == MODEL or n not in (*COMMON, "sweep")),
            "workings_staged": any(name in WORKED for name in names),
            "table_staged": "data" in names,
        }

    @property
    def overflows(self) -> bool:
        """Some panel has more than it shows, and scrolls."""
        areas = (area for card in self.shown for area in card.findChildren(QAbstractScrollArea))
        return any(
            a.isVisible() and a.verticalScrollBar().maximum()
            for a in areas
            if not isinstance(a, QGraphicsView)
        )

    @property
    def trees(self) -> list[DiagramView]:
        found = (tree for card in self.shown for tree in card.findChildren(DiagramView))
        return [tree for tree in found if tree.isVisible()]

    @property
    def watched(self) -> str:
        views = (card.view for card in self.shown if isinstance(card, WorkedCard))
        return next((view.watched for view in views if isinstance(view, VariablesView)), "")

    def _views(self) -> Iterator[tuple[str, QWidget]]:
        """What can be marked, by name."""
        views = (each for card in self.shown for each in card.views())
        return ((name, view) for name, view in views if view.isVisibleTo(self))

    def show_state(self, state: SlideState, effect: Effect) -> None:
        self._state = state
        self._links.show_cameras(state.view.cameras)
        if state.setup.layout != self._layout:
            self._arrange(state.setup.layout)
        self.picture.show_state(state, effect)
        self.ink.show_strokes(state.setup.ink)
        for card in self.shown:
            card.show_state(state)
            if effect is Effect.REOPEN:
                card.show_frame(None, 0)
        if effect is Effect.REOPEN:
            self._show_status("", "", False, ())

    def show_frame(self, frame: Frame, glide_ms: int | None) -> None:
        has_canvas = CANVAS in self._state.setup.layout.names
        if has_canvas or not frame.request.hurried:
            self.picture.show_frame(frame, glide_ms, self.concealed)
        self.pictured.emit(frame)
        for card in self.shown:
            card.show_frame(None if self.concealed else frame, glide_ms)
        pane, legend = frame.focused, tuple[Entry, ...]()
        if frame.request.comparing and has_canvas:
            legend = self.picture.canvases[frame.request.focus].entries
        if glide_ms is not None:
            self.status.say("")
        message = "" if self.concealed or pane.message == consent.LACKING else pane.message
        remark = pane.remark if has_canvas or len(pane.journal) > 1 else ""
        remark = "" if self.concealed and pane.marked_lines else remark
        failed = bool(message) and pane.ending is not Ending.CONVERGED
        self._show_status(message, remark, failed or bool(remark and pane.marked_lines), legend)

    def report(self, message: str) -> None:
        self.status.say(message, alarming=True)

    def _show_status(
        self, message: str, remark: str, alarming: bool, legend: tuple[Entry, ...]
    ) -> None:
        self.status.show_words(message, remark, alarming)
        if legend != self.status.legend:
            self.status.legend = legend
            self.status.take_height()
            self.status.update()

    def _arrange(self, layout: Layout) -> None:
        if self._layout is None or layout.stage != self._layout.stage:
            self._place_cards(layout)
        self._layout = layout
        counts = {COLUMNS: len(layout.stage)} | {
            rows_of(n): len(c) for n, c in enumerate(layout.stage)
        }
        for group, count in counts.items():
            shares, splitter = layout.sizes.get(group, ()), self._groups[group]
            if layout.resized(group, splitter.sizes()[:count]).sizes[group] != shares:
                shares = shares if len(shares) == count else (1,) * count
                spare = [0] * (splitter.count() - count)
                splitter.setSizes([round(10_000 * share) + 1 for share in shares] + spare)

    def _place_cards(self, layout: Layout) -> None:
        for name, card in self.cards.items():
            if name not in layout.names:
                if card.isAncestorOf(self.focusWidget() or self):
                    self.setFocus()  # or Qt would hand it to some button
                card.hide()
        for n in range(MOST_COLUMNS):
            splitter = self._groups[rows_of(n)]
            for position, name in enumerate(layout.stage[n] if n < len(layout.stage) else ()):
                if name not in self.cards:
                    self.cards[name] = card_for(name, self._links, self._background)
                    self.cards[name].changed.connect(self.changed)
                if splitter.indexOf(self.cards[name]) != position:
                    splitter.insertWidget(position, self.cards[name])
                self.cards[name].show()
            splitter.setVisible(n < len(layout.stage))
        self._canvas_card.set_alone(layout.names == (CANVAS,))

    def _report_divider(self, group: str, *_: int) -> None:
        self.divider_moved.emit(group, [size for size in self._groups[group].sizes() if size])
