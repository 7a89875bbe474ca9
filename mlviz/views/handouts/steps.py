"""Takes a slide to any of its steps off screen, and gives the step's drawings and words."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QWidget

from mlviz.data.objective import Objective
from mlviz.document.layout import CANVAS
from mlviz.document.slide import SlideState
from mlviz.immutable import immutable
from mlviz.scene.panels import Choices, Panel
from mlviz.scene.words import without_invitation
from mlviz.training.comparison import score_panels_of
from mlviz.training.messages import Frame
from mlviz.training.naming import pane_names
from mlviz.training.workings import Workings
from mlviz.views.files.figure import paint_children
from mlviz.views.files.offscreen import CUT, GROWTH, OffscreenStage, Work, lay_out
from mlviz.views.handouts.alternatives import canvas_in_words, panel_in_words
from mlviz.views.handouts.contents import data_alone, shows_sweep
from mlviz.views.links import Links
from mlviz.views.panels.stack import PanelStack
from mlviz.views.plot.legend import Legend
from mlviz.views.stage.cards import PanelCard
from mlviz.views.theme import px

# By the number of columns. Each is narrow enough to be read on a phone when it stands alone.
SIZES = (600, 470), (920, 490), (1200, 490)
TWO_ROWS = 660  # of height, for panes over panes
SIDE_WIDTH, MOST_SIDE_PANELS = 380, 4
LEGEND_WIDTH = 460
TALLEST = 900  # of a table of data


class Part(NamedTuple):
    area: QRect
    words: str  # for those who cannot see it


class Drawing(NamedTuple):
    """It can be painted only until its slide is taken to another step."""

    size: QSize
    paint: Callable[[QPainter], object]
    parts: tuple[Part, ...]  # side by side, which a narrow screen may put one under another


@immutable(eq=False)
class Step:
    number: int
    label: str  # such as "Step 3"
    title: str
    sentence: str
    figures: tuple[str, ...]  # a line for each pane
    remark: str
    drawings: tuple[Drawing, ...]
    workings: Workings | None


class SlideSteps:
    def __init__(self, state: SlideState, tick: Callable[[], bool]) -> None:
        self._state, self._tick = state, tick
        self._offscreen = OffscreenStage(state, bare=True)
        self._stage = self._offscreen.stage
        self._frame: Frame | None = None

    def close(self) -> None:
        self._offscreen.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _finish(self, work: Work) -> Frame:
        try:
            job = next(work)
            while True:
                self._tick()
                job = work.send(job())
        except StopIteration as done:
            frame: Frame = done.value
            return frame

    def data(self) -> tuple[tuple[Drawing, ...], str]:
        """And its caption. Nothing is trained."""
        if isinstance(self._state.setup.sourced, Objective):  # only a run draws it, with its start
            with suppress(ValueError):
                return self.at(0, worked=False).drawings, ""
        self._offscreen.show_untrained()
        self._fit()
        self._offscreen.show_untrained()
        while self._stage.overflows and self._offscreen.height() < px(TALLEST):
            self._offscreen.resize(self._offscreen.size() + QSize(0, px(GROWTH)))
            lay_out()
        return (self._drawing(),), CUT * self._stage.overflows

    def at(self, step: int, worked: bool = True) -> Step:
        """Or at the nearest that there is. Raises ValueError if the run has no steps."""
        offscreen, setup = self._offscreen, self._state.setup
        offscreen.worked = worked
        if self._frame is None:
            self._finish(offscreen.show_step(step))
            self._fit()
            if CANVAS not in setup.layout.names:
                self._finish(offscreen.show_whole(step))
        frame = self._frame = self._finish(offscreen.show_step(step))
        picture, status = frame.picture, self._stage.status
        assert picture is not None
        names = [f"{name}. " for name in pane_names(setup.specs)] if setup.comparing else [""]
        figures = (
            name + ", ".join(f"{label}: {value}" for label, value in pane.picture.figures)
            for name, pane in zip(names, frame.panes, strict=True)
            if pane.picture and pane.picture.figures
        )
        cut = CUT * self._stage.overflows
        return Step(
            frame.step,
            f"{'Iteration' if setup.comparing else 'Step'} {frame.step:,}",
            picture.title,
            names[setup.pane] + without_invitation(picture.sentence),
            tuple(figures),
            without_invitation(" ".join(filter(None, (status.message, status.remark, cut)))),
            (self._drawing(), *self._legend()),
            picture.workings,
        )

    def _fit(self) -> None:
        setup = self._state.setup
        width, height = SIZES[min(len(self._parts()), len(SIZES)) - 1]
        stacked = len(setup.panes) > 3 or any(len(names) > 1 for names in setup.layout.stage)
        if len(setup.panes) == 3:
            width = SIZES[-1][0]
        self._offscreen.resize(px(width), px(TWO_ROWS if stacked else height))
        lay_out()

    def _views(self) -> Iterator[tuple[QWidget, str]]:
        picture, setup = self._stage.picture, self._state.setup
        names = pane_names(setup.specs) if setup.comparing else ("",)
        for card in self._stage.shown:
            if card.name == CANVAS:
                for canvas, name in zip(picture.canvases, names, strict=False):
                    yield canvas, canvas_in_words(canvas, name)
                for stack in picture.columns:
                    yield stack.parentWidget() or stack, " ".join(map(panel_in_words, stack.given))
            elif isinstance(card, PanelCard) and card.panel:
                yield card, panel_in_words(card.panel)
            else:
                yield card, f"The {card.name} panel."

    def _parts(self) -> tuple[Part, ...]:
        """The stage, cut between its columns."""
        stage, columns = self._stage, list[tuple[int, int, str]]()
        seen = ((view, words) for view, words in self._views() if view.isVisibleTo(stage))
        placed = ((view.mapTo(stage, QPoint()).x(), view.width(), words) for view, words in seen)
        for left, width, words in sorted(placed, key=lambda each: each[0]):
            right = left + width
            if columns and left < columns[-1][1]:
                left, earlier_right, earlier = columns.pop()
                right, words = max(right, earlier_right), f"{earlier} {words}"
            columns.append((left, right, words))
        columns = columns or [(0, stage.width(), "There is no picture.")]
        edges = [0, *(left - 2 for left, _, _ in columns[1:]), stage.width()]
        return tuple(
            Part(QRect(left, 0, right - left, stage.status.y()), words)
            for left, right, (_, _, words) in zip(edges, edges[1:], columns, strict=False)
        )

    def _drawing(self) -> Drawing:
        stage = self._stage
        size = QSize(stage.width(), stage.status.y())
        return Drawing(size, partial(paint_children, part=stage, but=stage.status), self._parts())

    def _legend(self) -> Iterator[Drawing]:
        """Compared panes share one."""
        if entries := self._stage.status.legend:
            legend = Legend(entries, LEGEND_WIDTH, 12)
            size, words = legend.size.toSize(), ", ".join(entry.text for entry in entries)
            part = Part(QRect(QPoint(), size), f"The legend: {words}.")
            yield Drawing(size, partial(legend.draw, corner=QPointF()), (part,))

    def side_panels(self) -> list[Drawing]:
        """At the present step, of the tab that the slide has open. Its notes may speak of them."""
        state, frame, panels = self._state, self._frame, tuple[Panel, ...]()
        tab, layout = state.view.tab or "inside", state.setup.layout
        if frame is None or layout.inspector_folded:
            return []
        if (sweep := state.sweep) and shows_sweep(state) and "sweep" not in layout.names:
            panels = (sweep.plot(state.setup.values[sweep.name]),)
        elif tab in ("inside", "scores"):
            frame = self._finish(self._offscreen.side_of(frame, tab))
            inside = frame.picture.panels if frame.picture else ()
            panels = inside if tab == "inside" else score_panels_of(frame)
        others = [p for p in panels if p.key not in layout.names and not isinstance(p, Choices)]
        return list(map(self._alone, others[:MOST_SIDE_PANELS]))

    def _alone(self, panel: Panel) -> Drawing:
        stack = PanelStack(Links(self._offscreen), buttons=())
        stack.setParent(self._offscreen)  # outside its layout, and no part of the stage
        stack.setFixedWidth(px(SIDE_WIDTH))
        stack.show()
        stack.show_panels((replace(panel, hint=""),), 0)
        lay_out()
        stack.adjustSize()
        lay_out()
        part = Part(stack.rect(), panel_in_words(panel))
        return Drawing(stack.size(), partial(paint_children, part=stack), (part,))


@contextmanager
def steps_of(state: SlideState, tick: Callable[[], bool]) -> Iterator[SlideSteps]:
    steps = SlideSteps(state, tick)
    try:
        yield steps
    finally:
        steps.close()


@contextmanager
def still(
    state: SlideState, step: int | None, tick: Callable[[], bool]
) -> Iterator[tuple[tuple[Drawing, ...], str]]:
    """One picture and its caption, with nothing worked out. With no step, of the data alone."""
    with steps_of(data_alone(state) if step is None else state, tick) as steps:
        if step is None:
            yield steps.data()
            return
        try:
            found = steps.at(step, worked=False)
        except ValueError as cause:
            yield (), str(cause)
        else:
            figures = "".join(f" {line}." for line in found.figures)
            yield found.drawings, f"{found.label}: {found.title}. {found.sentence}{figures}"
