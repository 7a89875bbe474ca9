"""The slides, and the edits of their order."""

from dataclasses import field, replace

from mlviz.algorithms.program import Program
from mlviz.document.exercise import Answer, Homework, new_id
from mlviz.document.setup import Setup
from mlviz.document.slide import Script, Slide, SlideState
from mlviz.immutable import immutable
from mlviz.resampling.sweep import Sweep


@immutable
class Document:
    slides: tuple[Slide, ...]
    current: int = 0
    # Until something is captured, the one slide is simply what is on screen, and has no draft.
    has_slides: bool = False
    title: str = ""
    summary: str = ""
    homework: Homework | None = None
    # The user has made something that could not be had again with a click.
    has_work: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, setup: Setup) -> "Document":
        return cls((Slide(SlideState(setup)),))

    @property
    def slide(self) -> Slide:
        return self.slides[self.current]

    @property
    def state(self) -> SlideState:
        return self.slide.state

    @property
    def content(self) -> object:
        """What edits change, and what looking at it does not."""
        if not self.has_slides:
            return self.title, self.summary, self.state.setup
        slides = [(s.script, s.captured, s.state.setup, s.answer) for s in self.slides]
        return self.title, self.summary, self.homework, slides

    @property
    def hides_result(self) -> bool:
        """The slide opens on a question. Outside homework, changing its run drops that."""
        script = self.slide.script
        if script.exercise and self.homework:
            return script.exercise.hides_step
        asks = script.exercise.hides_step if script.exercise else bool(script.question)
        return asks and not self.slide.retrained

    @property
    def programs(self) -> list[Program]:
        """All the user's code that its slides hold."""
        setups = (state.setup for slide in self.slides for state in (slide.captured, slide.state))
        return list(dict.fromkeys(program for setup in setups for program in setup.programs))

    def showing(self, state: SlideState) -> "Document":
        """Marks made on a slide as it was captured become a part of it."""
        if not self.has_slides:
            return self._with_slide(Slide(state))
        captured, ink = self.slide.captured, state.setup.ink
        if ink != captured.setup.ink and replace(captured.setup, ink=ink) == state.setup:
            captured = replace(captured, setup=replace(captured.setup, ink=ink))
        return self._with_slide(replace(self.slide, captured=captured, draft=state))

    def with_sweep(self, sweep: Sweep | None) -> "Document":
        """A slide that was captured before its sweep was done gets the result too."""
        document, captured = self, self.slide.captured
        waits = captured.sweep is None or not captured.sweep.complete
        setup = captured.setup
        if sweep and sweep.complete and waits and sweep.describes(setup.model, setup.plan):
            captured = replace(captured, view=replace(captured.view, sweep=sweep))
            document = self._with_slide(replace(self.slide, captured=captured))
        return document.showing(replace(self.state, view=replace(self.state.view, sweep=sweep)))

    def turned_to(self, current: int) -> "Document":
        if current == self.current or not 0 <= current < len(self.slides):
            return self
        return replace(self._with_slide(self.slide.at_rest()), current=current)

    def captured(self) -> "Document":
        """What has been changed on screen belongs to the new slide, and not to the one before."""
        if not self.has_slides:
            return replace(self, has_slides=True)
        setup, earlier = self.state.setup, self.slide.captured.setup.ink
        own = replace(setup, ink=tuple(stroke for stroke in setup.ink if stroke not in earlier))
        return self.reset()._with_next(Slide(replace(self.state, setup=own)))

    def updated(self) -> "Document":
        return self._with_slide(replace(self.slide, captured=self.state, draft=None))

    def reset(self) -> "Document":
        return self._with_slide(replace(self.slide, draft=None))

    def with_script(self, script: Script) -> "Document":
        return replace(self._with_slide(replace(self.slide, script=script)), has_slides=True)

    def duplicated(self) -> "Document":
        if not self.has_slides:
            return self
        copy = replace(self.slide, answer=None)
        if exercise := copy.script.exercise:
            script = replace(copy.script, exercise=replace(exercise, id=new_id()))
            copy = replace(copy, script=script)
        return self._with_slide(self.slide.at_rest())._with_next(copy)

    def answered(self, answer: Answer) -> "Document":
        return self._with_slide(replace(self.slide, answer=answer))

    def with_exercise(self, slide: Slide) -> "Document":
        """In the place of the slide that is showing."""
        return replace(self._with_slide(slide), has_slides=True)

    def deleted(self) -> "Document":
        """When the last slide goes, what it showed stays on screen."""
        if len(self.slides) == 1:
            return replace(self, slides=(Slide(self.state),), has_slides=False)
        slides = self._others()
        return replace(self, slides=slides, current=min(self.current, len(slides) - 1))

    def moved_to(self, position: int) -> "Document":
        if not 0 <= position < len(self.slides):
            return self
        others = self._others()
        slides = (*others[:position], self.slide, *others[position:])
        return replace(self, slides=slides, current=position)

    def _others(self) -> tuple[Slide, ...]:
        return self.slides[: self.current] + self.slides[self.current + 1 :]

    def _with_slide(self, slide: Slide) -> "Document":
        slides = (*self.slides[: self.current], slide, *self.slides[self.current + 1 :])
        return replace(self, slides=slides)

    def _with_next(self, slide: Slide) -> "Document":
        after = self.current + 1
        slides = (*self.slides[:after], slide, *self.slides[after:])
        return replace(self, slides=slides, current=after)
