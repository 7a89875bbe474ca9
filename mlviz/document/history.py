"""One undo history, of whole documents. They share what an edit leaves alone."""

from dataclasses import replace
from enum import Enum, auto

from mlviz.document.document import Document
from mlviz.immutable import immutable

MOST_UNDONE = 500


class Effect(Enum):
    """What an edit does to the view, in either direction."""

    KEEP = auto()
    FIT = auto()  # the canvas is fitted to the data
    REOPEN = auto()  # the runs start again, and go to the view's step


@immutable
class Change:
    name: str
    before: Document
    after: Document
    effect: Effect
    stroke: object


@immutable
class History:
    present: Document
    past: tuple[Change, ...] = ()
    future: tuple[Change, ...] = ()
    effect: Effect = Effect.REOPEN  # of what led to the present

    def edited(
        self, name: str, document: Document, effect: Effect = Effect.KEEP, stroke: object = None
    ) -> "History":
        """Edits in a row that share a stroke are undone together."""
        if document.content == self.present.content:
            return self.amended(replace(document, has_work=self.present.has_work), effect)
        past, before = self.past, self.present
        if stroke is not None and past and past[-1].stroke == stroke and not self.future:
            same_slide = past[-1].after.current == before.current
            past, before = (past[:-1], past[-1].before) if same_slide else (past, before)
        change = Change(name, before, document, effect, stroke)
        return History(_seen(document, effect), (*past[1 - MOST_UNDONE :], change), (), effect)

    def amended(self, document: Document, effect: Effect = Effect.KEEP) -> "History":
        """For looking, and for turning to another slide. Neither is undone or ends a redo."""
        return History(_seen(document, effect), self.past, self.future, effect)

    def undone(self) -> "History":
        if not self.past:
            return self
        change = self.past[-1]
        present, effect = self._crossing(change.after, change.before, change.effect)
        return History(present, self.past[:-1], (change, *self.future), effect)

    def redone(self) -> "History":
        if not self.future:
            return self
        change = self.future[0]
        present, effect = self._crossing(change.before, change.after, change.effect)
        return History(present, (*self.past, change), self.future[1:], effect)

    def _crossing(self, start: Document, end: Document, effect: Effect) -> tuple[Document, Effect]:
        """It turns to the slide where the edit was made. On that slide, the step and zoom stay."""
        if effect is Effect.REOPEN or self.present.current != start.current:
            return end, Effect.REOPEN
        return _seen(end.showing(replace(end.state, view=self.present.state.view)), effect), effect


def _seen(document: Document, effect: Effect) -> Document:
    if effect is not Effect.FIT:
        return document
    state = document.state
    return document.showing(replace(state, view=replace(state.view, viewport=None)))
