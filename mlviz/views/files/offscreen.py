"""A stage that is never on screen, with an engine of its own, for figures and films."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any, TypeAlias, cast

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QApplication, QLayout, QWidget

from mlviz.algorithms.settings import unknown
from mlviz.document.history import Effect
from mlviz.document.layout import COMMON
from mlviz.document.slide import SlideState
from mlviz.training.comparison import score_panels_of
from mlviz.training.engine import Engine
from mlviz.training.messages import Command, Frame, Pane, Progress, Request, Restart, Seek
from mlviz.views.files.figure import Figure
from mlviz.views.links import Links
from mlviz.views.stage.stage import Stage
from mlviz.views.theme import adopt, px
from mlviz.views.transport import Narration
from mlviz.views.widgets import column
from mlviz.views.workers import Immediate

SIZE = 960, 640
TALLEST, GROWTH = 2000, 80  # for a panel that would scroll
WIDEST = 4000  # for a tree that would leave nodes unnamed
SLICE_SECONDS = 0.2  # of training between chances to cancel
CUT = "A panel goes on below what is shown here."
Work: TypeAlias = Generator[Callable[[], Any], Any, Frame]  # part of a task


class OffscreenStage(QWidget):
    def __init__(self, slide: SlideState, panel: str | None = None, bare: bool = False) -> None:
        """A panel that is named takes the place of the slide's layout."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        adopt(self)
        if panel is not None:
            layout = slide.setup.layout.filled_by(panel)
            slide = replace(slide, setup=replace(slide.setup, layout=layout))
        self._slide, self._panel, self._engine = slide, panel, Engine()
        self.worked = False  # each step has its formulas and code, wherever they are shown
        self._commands: tuple[Command, ...] = (Restart(slide.journals),)
        self.stage, self.narration = Stage(slide, Links(self), Immediate()), Narration()
        self.figure = Figure(self.stage, None if bare else self.narration)
        parts = column(self.stage, self.narration, gap=0)
        parts.setStretch(0, 1)
        parts.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(parts)
        self.narration.setVisible(not bare)
        self.resize(*map(px, SIZE))
        self.show()
        self.stage.show_state(slide, Effect.REOPEN)

    def _finish_sweep(self) -> Generator[Callable[[], Any], Any, None]:
        """One that is on the stage, and was saved before it was done."""
        while "sweep" in self._slide.setup.layout.names and (sweep := self._slide.sweep):
            if sweep.complete:
                return
            sweep = yield partial(sweep.advanced, lambda: False)
            self._slide = replace(self._slide, view=replace(self._slide.view, sweep=sweep))
            self.stage.show_state(self._slide, Effect.KEEP)

    def show_step(self, step: int) -> Work:
        yield from self._finish_sweep()
        while True:
            request = self._request(step)
            frame: Frame = yield partial(self._engine.serve, request)
            if not frame.arrived:
                continue
            if frame.picture is None:
                raise ValueError(f"There is nothing to export. {frame.message}")
            while not (yield partial(self._engine.score_ahead, _after(SLICE_SECONDS))):
                pass
            frame = cast(Frame, (yield partial(self._engine.polish, request)))
            self.stage.show_frame(frame, 0)
            self.narration.show_frame(frame)
            lay_out()
            if self.stage.picture.canvas.viewport_spec == request.view:
                return frame

    def show_untrained(self) -> None:
        """The data alone."""
        request = self._request(0)
        self._commands, panes = request.commands[:-1], (Pane(),) * len(self._slide.setup.panes)
        self.stage.show_frame(
            Frame(request, 0, True, False, Progress((), (), False, False), panes), 0
        )
        lay_out()

    def side_of(self, frame: Frame, tab: str) -> Work:
        """The frame that is showing, with the panels of the Inside or the Scores tab."""
        request = replace(frame.request, panels=tab == "inside", scores=tab == "scores", staged=())
        return cast(Frame, (yield partial(self._engine.polish, request)))

    def show_checked(self, step: int) -> Work:
        """Raises ValueError if that step lacks the panel that was named."""
        frame = yield from self.show_step(step)
        if self._panel not in (None, *COMMON):
            yield from self._require_panel(replace(frame.request, commands=(), listing=True))
        return frame

    def show_whole(self, step: int) -> Work:
        """As large as it takes to show a lone panel whole."""
        frame = yield from self.show_checked(step)
        if len(self.stage.shown) == 1:
            while self.stage.overflows and self.height() < px(TALLEST):
                self.resize(self.width(), self.height() + px(GROWTH))
                lay_out()
            while any(tree.note(False) for tree in self.stage.trees) and self.width() < px(WIDEST):
                self.resize(self.size() + QSize(px(3 * GROWTH), px(GROWTH // 2)))
                lay_out()
        if self.stage.overflows:
            self.stage.status.remark = CUT
        return frame

    def _require_panel(self, request: Request) -> Generator[Callable[[], Any], Any, None]:
        frame: Frame = yield partial(self._engine.serve, request)
        panels = (*frame.picture.staged, *score_panels_of(frame)) if frame.picture else ()
        swept = ["sweep"] if self._slide.sweep else []
        if self._panel not in (names := [*COMMON, *(panel.key for panel in panels), *swept]):
            raise ValueError(unknown("panel", str(self._panel), names))

    def _request(self, step: int) -> Request:
        setup, view, wanted = self._slide.setup, self._slide.view, self.stage.wanted
        commands, self._commands = (*self._commands, Seek(step)), ()
        request = Request(
            setup.specs, self.stage.picture.canvas.viewport_spec, setup.focus, commands,
            seconds=SLICE_SECONDS, panels=False, scores=False, row=view.row,
            workings=self.worked or bool(wanted["workings_staged"]), scoring=view.scoring,
            pin=setup.pin,
        )  # fmt: skip
        return replace(request, **wanted)  # type: ignore[arg-type]


def _after(seconds: float) -> Callable[[], bool]:
    deadline = perf_counter() + seconds
    return lambda: perf_counter() > deadline


def lay_out() -> None:
    for _ in range(6):  # one for each depth of layouts
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
