"""What a handout has of each slide. Whatever gives a result away is kept out of the question."""

from collections.abc import Callable
from dataclasses import replace

from mlviz.algorithms.program import Program
from mlviz.document.document import Document
from mlviz.document.exercise import Goal, MultipleChoice, WriteFunction
from mlviz.document.layout import CANVAS, Layout
from mlviz.document.slide import Slide, SlideState
from mlviz.exercises.homework import as_set
from mlviz.exercises.posing import pose
from mlviz.immutable import immutable
from mlviz.maths.working import Working
from mlviz.resampling.sweep import Sweep, sweepable
from mlviz.training.naming import pane_names
from mlviz.usercode import consent

QUESTION = "Question"  # the kind that is no exercise
NOT_RUN = "This slide holds code that had not been agreed to, so it is shown and was not run."
NO_ANSWERS = "The answers to the questions are left out."
OTHER_NUMBERS = "Your own data, and so your answers, will differ once you type your ID in mlviz."
IN_THE_APP = "Do this one in mlviz, which checks it."


@immutable(eq=False)
class Question:
    kind: str
    prompt: str  # Markdown
    state: SlideState
    step: int | None = None  # of its picture; None for the data alone
    task: str = ""
    choices: tuple[str, ...] = ()
    working: Working | None = None  # with its blank
    code: str = ""  # to be filled in


@immutable(eq=False)
class Body:
    """The slide itself, or under a question its answer."""

    notes: str  # Markdown
    state: SlideState | None  # whose run is shown
    solution: str = ""
    reference: str = ""  # code
    unrun: tuple[Program, ...] = ()  # with these, the picture is of the data alone


@immutable(eq=False)
class Section:
    number: int
    title: str
    subject: str  # the algorithms
    question: Question | None
    body: Body | None


@immutable(eq=False)
class Handout:
    title: str
    summary: str
    remarks: tuple[str, ...]
    sections: tuple[Section, ...]


def handout_of(document: Document, name: str, answers: bool, tick: Callable[[], bool]) -> Handout:
    """Of the slides as they were captured. `name` stands in for a title."""
    homework = document.homework
    answers = answers and homework is None
    slides = enumerate(document.slides, start=1)
    sections = tuple(_section(n, slide, answers, tick) for n, slide in slides)
    remarks = [NO_ANSWERS] * (not answers and any(each.question for each in sections))
    if homework:
        remarks += [
            f"The data is that of {homework.student}." if homework.student else OTHER_NUMBERS
        ]
    return Handout(document.title or name, document.summary, tuple(remarks), sections)


def unrun_in(slide: Slide) -> tuple[Program, ...]:
    """The code that a handout would run if it were agreed to."""
    if isinstance(slide.script.exercise, WriteFunction):
        return ()
    return tuple(dict.fromkeys(filter(consent.is_lacking, slide.captured.setup.programs)))


def _section(number: int, slide: Slide, answers: bool, tick: Callable[[], bool]) -> Section:
    tick()
    script, setup, question = slide.script, slide.captured.setup, None
    body = Body(script.notes, slide.captured, unrun=unrun_in(slide))
    if script.exercise:
        question, body = _exercise(slide, body)
    elif script.question:
        question = Question(QUESTION, script.question, slide.captured)
    subject = "; ".join(pane_names(setup.specs)) if setup.comparing else setup.algorithm.name
    if setup.comparing and all(pane.algorithm is setup.algorithm for pane in setup.panes):
        subject = f"{setup.algorithm.name}: {subject}"
    section = Section(number, script.title or setup.algorithm.name, subject, question, None)
    if question and not answers:
        return section
    if body.state and not body.unrun:
        body = replace(body, state=_swept(body.state, script.controls, tick))
    return replace(section, body=body)


def _exercise(slide: Slide, body: Body) -> tuple[Question, Body]:
    exercise, state = slide.script.exercise, as_set(slide).captured
    assert exercise is not None
    # The loss is plotted as far as it has been computed, and so includes the hidden step.
    layout = state.setup.layout.without("loss").without("sweep")
    state = replace(state, setup=replace(state.setup, layout=layout))
    choices = exercise.choices if isinstance(exercise, MultipleChoice) else ()
    question = Question(exercise.title, slide.script.question, state, choices=choices)
    if body.unrun and not choices:
        return replace(question, task=NOT_RUN), body
    try:
        posed = pose(slide)
    except ValueError as cause:
        return replace(question, task=f"This exercise cannot be asked. {cause}"), body
    question = replace(question, task=posed.task.replace("Click ", "Mark ", 1))
    body = replace(body, solution=posed.solution, reference=posed.reference)
    if exercise.hides_step:
        step = posed.step - 1 if posed.step else None
        return replace(question, step=step, working=posed.working), body
    question = replace(question, task=f"{IN_THE_APP} {posed.task}")
    if isinstance(exercise, Goal):
        question = replace(question, step=state.view.step)
    elif program := state.setup.algorithm.program:
        question = replace(question, code=program.source)
    return question, replace(body, state=None)


def data_alone(state: SlideState) -> SlideState:
    """With no pen marks either, since they may point at the result."""
    has_canvas = state.setup.uses_canvas and "data" not in state.setup.layout.names
    layout = Layout(((CANVAS if has_canvas else "data",),))
    return replace(state, setup=replace(state.setup, layout=layout, ink=(), pin=None))


def shows_sweep(state: SlideState) -> bool:
    in_the_tab = (state.view.tab, state.view.scoring.page) == ("scores", "sweep")
    return in_the_tab or "sweep" in state.setup.layout.names


def _swept(state: SlideState, controls: tuple[str, ...], tick: Callable[[], bool]) -> SlideState:
    """The window finishes a slide's sweep when it opens it, and so does this."""
    if not shows_sweep(state):
        return state
    setup, sweep = state.setup, state.sweep
    name = next((name for name in controls if name in sweepable(setup.model)), None)
    if sweep is None and name:
        sweep = Sweep(setup.model, name, plan=setup.plan.for_sweep)
    while sweep and not sweep.complete:
        sweep = sweep.advanced(tick)
    return replace(state, view=replace(state.view, sweep=sweep))
