"""Poses the exercise of any slide."""

from mlviz.document.exercise import Goal, MultipleChoice, Predict, WorkItOut, WriteFunction
from mlviz.document.slide import Slide
from mlviz.exercises.functions import pose_function
from mlviz.exercises.goals import pose_goal
from mlviz.exercises.numbers import pose_choice, pose_number
from mlviz.exercises.places import pose_place
from mlviz.exercises.posed import Posed


def pose(slide: Slide) -> Posed:
    """As the slide was captured. It may train, and raises ValueError if it cannot be asked."""
    match exercise := slide.script.exercise:
        case WorkItOut():
            return pose_number(exercise, slide.captured)
        case MultipleChoice():
            return pose_choice(exercise)
        case Predict():
            return pose_place(exercise, slide.captured)
        case Goal():
            return pose_goal(exercise, slide)
        case WriteFunction():
            return pose_function(exercise)
    raise ValueError("This slide has no exercise.")
