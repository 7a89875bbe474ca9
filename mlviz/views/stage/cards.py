"""One panel on the stage, under its title."""

from collections.abc import Iterator

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from mlviz.document.layout import COMMON
from mlviz.document.slide import SlideState
from mlviz.scene.panels import Deferred, Panel
from mlviz.training.comparison import loss_plot, score_panels_of
from mlviz.training.messages import Frame
from mlviz.views.inspector.code_view import CodeView
from mlviz.views.inspector.data_page import DataPage
from mlviz.views.inspector.formula_view import FormulaView
from mlviz.views.inspector.variables_view import VariablesView
from mlviz.views.links import Links
from mlviz.views.panels.stack import PanelStack
from mlviz.views.panels.title import ON_STAGE, PanelTitle
from mlviz.views.plot.canvas import Canvas
from mlviz.views.scaling import spaced
from mlviz.views.theme import MUTED, font, look
from mlviz.views.widgets import Readout, column, scrolling
from mlviz.views.workers import Jobs

WORKED = ("formulas", "code", "variables")
USUAL_SIZE = 430, 300  # of a card whose text is as large as in the inspector
MOST_MAGNIFICATION = 1.8
TITLE_SIZE = 14


class Card(QFrame):
    changed = Signal()  # what it wants of the next frame

    def __init__(self, name: str, links: Links, content: QWidget) -> None:
        super().__init__()
        self.name, self.content = name, content
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(120, 70)
        self.title = PanelTitle(links, TITLE_SIZE, ON_STAGE)
        self.title.show_title(name, COMMON.get(name, ""))
        self._column = column(self.title, content, gap=4, margins=(8, 6))
        self._column.setStretch(1, 1)
        self.setLayout(self._column)

    @property
    def magnification(self) -> float:
        """Text grows with the room."""
        room = min(self.width() / USUAL_SIZE[0], self.height() / USUAL_SIZE[1]) / look().scale
        return round(min(max(room, 1), MOST_MAGNIFICATION), 1)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.title.set_size(round(TITLE_SIZE * self.magnification**0.7))

    def views(self) -> Iterator[tuple[str, QWidget]]:
        """What the pen can mark in it, by name."""
        for stack in self.findChildren(PanelStack):
            yield from ((name, stack.views[name]) for name in stack.names if name)

    def show_state(self, state: SlideState) -> None:
        pass

    def show_frame(self, frame: Frame | None, glide_ms: int | None) -> None:
        """There is no frame before a run starts, or while its result is hidden."""


class CanvasCard(Card):
    """Alone on the stage, it needs no frame and no title."""

    def views(self) -> Iterator[tuple[str, QWidget]]:
        for pane, canvas in enumerate(self.findChildren(Canvas), start=1):
            yield self.name if pane == 1 else f"{self.name} {pane}", canvas
        yield from super().views()

    def set_alone(self, alone: bool) -> None:
        self.title.setVisible(not alone)
        self.setStyleSheet("CanvasCard#card { background: none; border: none; }" * alone)
        spaced(self._column, 4, (0,) * 4 if alone else (8, 6) * 2)


class PanelCard(Card):
    """An Inside panel, a score panel, the loss or the sweep."""

    def __init__(self, name: str, links: Links) -> None:
        self.stack = PanelStack(links, large=True, buttons=None)
        self.absence = Readout(font(15), MUTED, lines=2)
        holder = QWidget()
        holder.setLayout(column(self.absence, self.stack))
        super().__init__(name, links, scrolling(column(holder)))
        self.panel: Panel | None = None
        self._swept: object = None
        self.absence.hide()

    def show_state(self, state: SlideState) -> None:
        if self.name == "sweep" and (shown := (state.sweep, state.setup.model)) != self._swept:
            self._swept, sweep = shown, state.sweep
            plot = sweep.plot(state.setup.values[sweep.name]) if sweep else None
            self._show(plot, 0, "Start a sweep in the Scores tab.")

    def show_frame(self, frame: Frame | None, glide_ms: int | None) -> None:
        if self.name == "sweep":
            return
        if frame is None or frame.picture is None:
            self._show(None, 0, "")
        elif self.name == "loss":
            self._show(loss_plot(frame), 0, "")
        elif self.name in frame.request.staged:
            panels = (*frame.picture.staged, *score_panels_of(frame))
            found = next((panel for panel in panels if panel.key == self.name), None)
            self._show(found, glide_ms, f"There is no panel “{self.name}” at this step.")

    def _show(self, panel: Panel | None, glide_ms: int | None, absence: str) -> None:
        self.stack.show_panels((panel,) if panel else (), glide_ms)
        self.absence.set_text(absence)
        self.absence.setVisible(panel is None)
        if panel is not None:
            self.title.show_title(self.name, panel.title, panel.hint)
        if not isinstance(panel, Deferred):
            self.panel = panel


class WorkedCard(Card):
    """The formulas, the code or the variables."""

    def __init__(self, name: str, links: Links, background: Jobs) -> None:
        self.view: FormulaView | CodeView | VariablesView
        if name == "code":
            self.view = CodeView(background, links)
        elif name == "formulas":
            self.view = FormulaView(background, links)
        else:
            self.view = VariablesView(links)
        content = self.view if name == "code" else scrolling(column(self.view, None))
        super().__init__(name, links, content)
        if isinstance(content, QScrollArea):  # the code scrolls to its block instead
            content.verticalScrollBar().rangeChanged.connect(self._shrink_to_fit)
        if isinstance(self.view, VariablesView):
            self.view.chosen.connect(self.changed)

    def views(self) -> Iterator[tuple[str, QWidget]]:
        yield self.name, self.view

    def show_frame(self, frame: Frame | None, glide_ms: int | None) -> None:
        self.view.show_workings(
            frame.picture.workings if frame and frame.picture else None, glide_ms
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._magnify(self.magnification)

    def _shrink_to_fit(self, _least: int, hidden: int) -> None:
        """Nobody scrolls with a clicker. It stays smaller, or it would jump at each step."""
        if hidden:
            self._magnify(max(self.view.magnification - 0.1, 1))

    def _magnify(self, magnification: float) -> None:
        if magnification != self.view.magnification:
            self.view.magnification = magnification
            self.view.fit_text()


class DataCard(Card):
    def __init__(self, links: Links) -> None:
        self.page = DataPage(links, large=True)
        super().__init__("data", links, self.page)

    def views(self) -> Iterator[tuple[str, QWidget]]:
        yield self.name, self.page.view

    def show_state(self, state: SlideState) -> None:
        self.page.show_setup(state.setup)

    def show_frame(self, frame: Frame | None, glide_ms: int | None) -> None:
        self.page.show_frame(frame)


def card_for(name: str, links: Links, background: Jobs) -> Card:
    if name in WORKED:
        return WorkedCard(name, links, background)
    return DataCard(links) if name == "data" else PanelCard(name, links)
