"""The lesson's slides, and what can be done to them. All of it can be undone."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from mlviz.data.kinds import kind_of
from mlviz.lessons.lesson import Lesson, Script, Slide
from mlviz.views.run_controller import RunController
from mlviz.views.workspace import Workspace


class Order(NamedTuple):
    slides: tuple[Slide, ...] = ()
    current: int = 0


class Deck(QObject):
    """With no slides, what is on screen is the whole lesson.

    A slide stays as it was captured. Changes made on it are its draft, until it is reset.
    """

    changed = Signal()
    edited = Signal()

    def __init__(self, workspace: Workspace, runs: RunController) -> None:
        super().__init__(workspace)
        self._workspace, self._runs = workspace, runs
        self.history = QUndoStack(workspace.history)
        self.order, self.title, self.summary = Order(), "", ""
        self._drafts: dict[Slide, Slide] = {}

    @property
    def slide(self) -> Slide | None:
        return self.order.slides[self.order.current] if self.order.slides else None

    @property
    def departed(self) -> bool:
        """The data or the settings are no longer the slide's own."""
        return self.slide is not None and self._workspace.specs() != self.slide.specs

    def lesson(self) -> Lesson:
        self._keep_draft()
        slides = tuple(replace(slide, draft=self._drafts.get(slide)) for slide in self.order.slides)
        slides = slides or (self._runs.capture(),)
        shown = {kind_of(slide.data) for slide in slides}
        others = tuple(m for m in self._workspace.own_materials if kind_of(m) not in shown)
        return Lesson(slides, self.title, self.summary, self.order.current, others)

    def open(self, lesson: Lesson | None) -> None:
        self.history.clear()
        self.order, self.title, self.summary, self._drafts = Order(), "", "", {}
        if lesson is not None:
            slide, self.title, self.summary = (
                lesson.slides[lesson.current],
                lesson.title,
                lesson.summary,
            )
            self._drafts = {each: each.draft for each in lesson.slides if each.draft}
            if len(lesson.slides) > 1 or slide.script != Script() or slide.draft:
                self.order = Order(lesson.slides, lesson.current)
            self._runs.show(slide.draft or slide, bool(slide.script.question), lesson.other_data)
        self.changed.emit()

    def go_to(self, current: int) -> None:
        if 0 <= current < len(self.order.slides) and current != self.order.current:
            self._keep_draft()
            self.arrange(Order(self.order.slides, current), show=True)

    def reset(self) -> None:
        self._drop_draft()
        self.arrange(self.order, show=True)

    def capture(self) -> None:
        """What has been changed on screen belongs to the new slide, and not to the one before."""
        self._drop_draft()
        slides, after = self.order.slides, self.order.current + bool(self.order.slides)
        self._push((*slides[:after], self._runs.capture(), *slides[after:]), after)

    def update(self) -> None:
        if self.slide is not None:
            self._drop_draft()
            self._replace(replace(self._runs.capture(), script=self.slide.script))

    def write(self, script: Script) -> None:
        if self.slide is None:
            self._push((replace(self._runs.capture(), script=script),), 0)
        elif script != self.slide.script:
            self._replace(replace(self.slide, script=script))

    def duplicate(self) -> None:
        if self.slide is not None:
            self._drop_draft()
            slides, after = self.order.slides, self.order.current + 1
            self._push((*slides[:after], replace(self.slide), *slides[after:]), after)

    def delete(self) -> None:
        if self.slide is not None:
            self._keep_draft()
            slides = tuple(slide for slide in self.order.slides if slide is not self.slide)
            self._push(slides, max(min(self.order.current, len(slides) - 1), 0), show=True)

    def move_to(self, position: int) -> None:
        if self.slide is not None and 0 <= position < len(self.order.slides):
            slides = [slide for slide in self.order.slides if slide is not self.slide]
            self._push((*slides[:position], self.slide, *slides[position:]), position)

    def arrange(self, order: Order, show: bool) -> None:
        self.order = order
        if show and self.slide is not None:
            draft = self._drafts.get(self.slide)
            self._runs.show(draft or self.slide, bool(self.slide.script.question) and not draft)
        self.changed.emit()

    def revert_to(self, order: Order) -> None:
        """For undo and redo. The screen is left alone if it shows the same runs."""
        before = self.slide
        self._keep_draft()
        after = order.slides[order.current] if order.slides else None
        same = before and after and (before.journals, before.step) == (after.journals, after.step)
        self.arrange(order, show=not same)
        self.edited.emit()

    def _drop_draft(self) -> None:
        if self.slide is not None:
            self._drafts.pop(self.slide, None)

    def _keep_draft(self) -> None:
        self._drop_draft()
        if self.slide is not None and self.departed:
            self._drafts[self.slide] = self._runs.capture()

    def _replace(self, new: Slide) -> None:
        self._push(
            tuple(new if s is self.slide else s for s in self.order.slides), self.order.current
        )

    def _push(self, slides: tuple[Slide, ...], current: int, show: bool = False) -> None:
        before = self.order
        self.arrange(Order(slides, current), show)
        self.history.push(Rearrangement(self, before, self.order))
        self._workspace.history.setActiveStack(self.history)
        self.edited.emit()


class Rearrangement(QUndoCommand):
    def __init__(self, deck: Deck, before: Order, after: Order) -> None:
        super().__init__("Change the slides")
        self._deck, self._before, self._after = deck, before, after

    def redo(self) -> None:
        if self._deck.order is not self._after:  # it is pushed once it has been done
            self._deck.revert_to(self._after)

    def undo(self) -> None:
        self._deck.revert_to(self._before)
