"""What can be asked about a slide, and the slide with an exercise on it."""

from dataclasses import replace

from mlviz.data.drawing import Drawing
from mlviz.document import edits
from mlviz.document.exercise import Goal, MultipleChoice, WriteFunction
from mlviz.document.setup import PaneSetup, Setup
from mlviz.document.slide import Script, Slide, SlideState
from mlviz.exercises.goals import holding_back, refuse_if_met
from mlviz.exercises.numbers import formulas_at
from mlviz.exercises.places import Target, targets
from mlviz.exercises.posed import AtStep
from mlviz.exercises.posing import pose
from mlviz.immutable import immutable
from mlviz.maths import Symbol
from mlviz.maths.blanks import Quantity, quantities
from mlviz.training.run import END
from mlviz.usercode.algorithm import algorithm_of
from mlviz.usercode.templates import starter


@immutable(eq=False)
class Askable:
    formulas: list[Symbol]
    quantities: list[Quantity]  # the results first
    targets: list[Target]
    objection: str = ""  # why there are none


def askable(state: SlideState) -> Askable:
    try:
        at = AtStep(state)
    except ValueError as error:
        return Askable([], [], [], str(error))
    found = quantities(formulas := formulas_at(at))
    return Askable(formulas, sorted(found, key=lambda each: not each.is_result), list(targets(at)))


def with_script(slide: Slide, script: Script) -> Slide:
    """On the slide as it is showing. Raises ValueError if the exercise cannot be asked."""
    setup, view, exercise = slide.state.setup, slide.state.view, script.exercise
    was = slide.script.exercise if isinstance(slide.script.exercise, Goal) else None
    if was and was.whole:
        setup = edits.with_data(setup, was.whole)
    match exercise:
        case Goal():
            if not isinstance(setup.sourced, Drawing):
                raise ValueError("A goal needs data that is points.")
            if setup.comparing:
                raise ValueError("A goal is about one run. Close the other panes first.")
            if "task" in script.controls:
                raise ValueError("The task cannot be a setting that is changed for a goal.")
            if not (script.controls or exercise.most_points):
                raise ValueError("Allow a setting to be changed, or some points to be drawn.")
            goal, setup = holding_back(replace(exercise, secret=was.secret if was else None), setup)
            script, view = replace(script, exercise=goal), replace(view, step=END, journals=())
        case WriteFunction():
            setup = _with_starter(setup, exercise.function)
            view = replace(view, step=END, journals=(), tab="editor", viewport=None)
        case MultipleChoice():
            if not script.question.strip():
                raise ValueError("Type the question.")
            if not 2 <= len(exercise.choices) <= 8 or exercise.right is None:
                raise ValueError("Type at least two choices, and mark the right one.")
    made = Slide(SlideState(setup, view), script)
    if exercise:
        pose(made)
    if isinstance(script.exercise, Goal):
        refuse_if_met(made, script.exercise)
    return made


def _with_starter(setup: Setup, function: str) -> Setup:
    algorithm = algorithm_of(starter(function))
    alone = replace(setup, panes=(PaneSetup(setup.algorithm),), pane=0, pin=None)
    return edits.with_algorithm(alone if setup.comparing else setup, algorithm)
