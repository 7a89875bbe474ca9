"""Holds the document's history, applies the edits that widgets ask for, and says what changed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.settings import settings_of
from mlviz.arrays import Floats
from mlviz.data.drawing import Drawing
from mlviz.data.kinds import SourcedData
from mlviz.data.points import Points
from mlviz.document import edits
from mlviz.document.document import Document
from mlviz.document.history import Effect, History
from mlviz.document.layout import Layout
from mlviz.document.setup import Setup
from mlviz.document.slide import SlideState, View
from mlviz.views.priority import gui_first


class Workspace(QObject):
    changed = Signal(object, object)  # first of all, with the state before and the effect
    algorithm_changed = Signal()  # or the kind of data, the panes, or the pane in focus
    settings_changed = Signal()
    data_replaced = Signal()  # by something other than an edit of its points
    points_changed = Signal()  # or any other data, or its test set
    edited = Signal()  # after any of those
    view_changed = Signal()  # apart from the step
    layout_changed = Signal()
    reopened = Signal()  # the runs have started again, on another slide or algorithm
    document_changed = Signal()  # by an edit, an undo or a turn of the slide

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.history = History(document)

    @property
    def document(self) -> Document:
        return self.history.present

    @property
    def state(self) -> SlideState:
        return self.history.present.state

    @property
    def setup(self) -> Setup:
        return self.state.setup

    @property
    def view(self) -> View:
        return self.state.view

    def open(self, document: Document) -> None:
        self._become(History(document))

    def undo(self) -> None:
        self._become(self.history.undone())

    def redo(self) -> None:
        self._become(self.history.redone())

    def amend(self, document: Document, effect: Effect = Effect.KEEP) -> None:
        self._become(self.history.amended(document, effect))

    def look(self, **changes: Any) -> None:
        """Changes fields of the view."""
        if any(getattr(self.view, name) != value for name, value in changes.items()):
            self.amend(self.document.showing(SlideState(self.setup, replace(self.view, **changes))))

    def turn_to(self, slide: int) -> None:
        if (turned := self.document.turned_to(slide)) is not self.document:
            self.amend(turned, Effect.REOPEN)

    def edit_slides(
        self, name: str, document: Document, effect: Effect = Effect.KEEP, stroke: object = None
    ) -> None:
        is_work = self.document.has_work or _captured(document) != _captured(self.document)
        self._become(self.history.edited(name, replace(document, has_work=is_work), effect, stroke))

    def apply(
        self,
        name: str,
        setup: Setup,
        effect: Effect = Effect.KEEP,
        stroke: object = None,
        is_work: bool = False,
    ) -> None:
        """`name` completes "Undo …". Edits that share a stroke are undone together."""
        if setup.data_kind != self.setup.data_kind:
            effect = Effect.REOPEN
        state = (
            self.state.restarted(setup) if effect is Effect.REOPEN else SlideState(setup, self.view)
        )
        document = replace(self.document.showing(state), has_work=self.document.has_work or is_work)
        self._become(self.history.edited(name, document, effect, stroke))

    def choose(self, algorithm: AnyAlgorithm, data: SourcedData | None = None) -> None:
        setup = edits.with_algorithm(self.setup, algorithm, data)
        if data is not None:
            self.apply("opening the data", setup, Effect.REOPEN, is_work=True)
        else:
            effect = Effect.KEEP if setup.comparing else Effect.REOPEN
            self.apply("the choice of algorithm", setup, effect)

    def load_preset(self, title: str, data: SourcedData) -> None:
        self.apply("loading the example", edits.with_preset(self.setup, title, data), Effect.REOPEN)

    def load(self, data: SourcedData, fit: bool, stroke: object = None) -> None:
        """Of the kind in use."""
        effect, typed = Effect.FIT if fit else Effect.KEEP, not (fit or isinstance(data, Drawing))
        self.apply("the change of data", edits.with_data(self.setup, data), effect, stroke, typed)

    def edit(self, name: str, points: Points, stroke: object = None) -> None:
        self.apply(name, edits.with_points(self.setup, points), stroke=stroke, is_work=True)

    def set_standardize(self, standardize: bool) -> None:
        drawing = replace(self.setup.drawing, standardize=standardize)
        self.apply("Standardize", edits.with_data(self.setup, drawing), Effect.FIT)

    def set_test_share(self, share: float, stroke: object = None) -> None:
        self.apply("the test set's size", edits.with_new_split(self.setup, share), stroke=stroke)

    def set_value(self, name: str, value: Any, stroke: object = None) -> None:
        self.set_values({name: value}, stroke)

    def set_values(self, changes: Mapping[str, Any], stroke: object = None) -> None:
        """Raises ValueError, and changes nothing, if a value is not accepted."""
        setup = edits.with_values(self.setup, changes)
        names = (settings_of(self.setup.algorithm.params)[name].label or name for name in changes)
        self.apply(f"the change of {' '.join(', '.join(names).split())}", setup, stroke=stroke)

    def place(self, name: str, xy: Floats, stroke: object = None) -> None:
        self.apply(f"the change of {name}", edits.with_placed(self.setup, name, xy), stroke=stroke)

    def set_rate(self, racer: str, value: Any, stroke: object = None) -> None:
        self.apply("the learning rate", edits.with_rate(self.setup, racer, value), stroke=stroke)

    def resample(self, changes: Mapping[str, Any], stroke: object = None) -> None:
        """Another method is another kind of run, which starts from its first step."""
        setup = edits.with_resampling(self.setup, changes)
        effect = Effect.KEEP if setup.method == self.setup.method else Effect.REOPEN
        self.apply("the change of resampling", setup, effect, stroke)

    def focus_pane(self, pane: int) -> None:
        if pane != self.setup.pane:
            self.apply("", replace(self.setup, pane=pane))

    def lay_out(self, layout: Layout, stroke: object = None) -> None:
        self.apply("the change of layout", replace(self.setup, layout=layout), stroke=stroke)

    @gui_first()
    def _become(self, history: History) -> None:
        if history is self.history:
            return
        before, self.history = self.history, history
        old, effect = before.present.state, history.effect
        was, now, view, anew = old.setup, self.setup, self.view, effect is Effect.REOPEN
        self.changed.emit(old, effect)
        if anew or was is not now:
            self._announce_setup(was, now, effect)
        if (
            anew
            or view != replace(old.view, step=view.step, journals=view.journals)
            or (view.sweep is not old.view.sweep)
        ):
            self.view_changed.emit()
        if anew or history.past is not before.past:
            self.document_changed.emit()
        if anew:
            self.reopened.emit()

    def _announce_setup(self, was: Setup, now: Setup, effect: Effect) -> None:
        if effect is Effect.REOPEN or was.pane != now.pane or _algorithms(was) != _algorithms(now):
            self.algorithm_changed.emit()
            edited = True
        else:
            points = was.sourced != now.sourced or was.test_share != now.test_share
            replaced = effect is Effect.FIT or _source(was) != _source(now)
            settings = (was.panes, was.seed, was.own_rates) != (now.panes, now.seed, now.own_rates)
            settings |= was.resampling != now.resampling
            changes = self.settings_changed, self.data_replaced, self.points_changed
            for signal, changed in zip(
                changes, (settings or replaced, replaced, points), strict=True
            ):
                if changed:
                    signal.emit()
            edited = settings or points
        if edited:
            self.edited.emit()
        if effect is Effect.REOPEN or was.layout != now.layout:
            self.layout_changed.emit()


def _captured(document: Document) -> object:
    """Resetting a ready lesson's slide leaves this as it was, and so is nothing to save."""
    return document.has_slides and [(slide.script, slide.captured) for slide in document.slides]


def _algorithms(setup: Setup) -> list[AnyAlgorithm]:
    return [pane.algorithm for pane in setup.panes]


def _source(setup: Setup) -> object:
    return setup.drawing.source if setup.uses_points else setup.sourced
