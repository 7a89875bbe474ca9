"""Work it out: a hidden number of a formula, or a choice among answers."""

import math
from contextlib import suppress

import numpy as np

from mlviz.data.typed import typed_number, typed_parts
from mlviz.document.exercise import Answer, MultipleChoice, WorkItOut
from mlviz.document.slide import SlideState
from mlviz.exercises.posed import AtStep, Posed, Verdict
from mlviz.maths import Symbol
from mlviz.maths.blanks import Quantity, blanked, quantities
from mlviz.maths.working import plain_number
from mlviz.training.workings import formulas_of, with_scratch

NEARLY_ZERO = 0.005  # counts as right where the answer is 0


def typed_place(text: str) -> tuple[float, float]:
    with suppress(ValueError):
        x, y = map(typed_number, filter(None, typed_parts(text)))
        return x, y
    raise ValueError("Click on the canvas, or type two numbers, such as 1.5 -2.")


def formulas_at(at: AtStep) -> list[Symbol]:
    now = at.moment(at.step)
    with np.errstate(all="ignore"):
        return formulas_of(at.run.spec.algorithm, with_scratch(at.run, now, lambda: False) or now)


def pose_number(exercise: WorkItOut, state: SlideState) -> Posed:
    formulas = formulas_at(at := AtStep(state))
    hidden = next((each for each in quantities(formulas) if each.blank == exercise.blank), None)
    if hidden is None:
        raise ValueError("This step's formulas do not have the number that is asked for.")
    share = 0 if hidden.is_position else exercise.tolerance
    near = f", to within {100 * share:g}%" * bool(share)
    return Posed(
        f"Find the number at the ?{near}: {hidden.words}.",
        lambda answer: _judge(answer.number, hidden, share, at),
        f"It is {plain_number(hidden.value)}.",
        at.step,
        blanked(formulas, hidden, exercise.with_numbers),
    )


def _judge(given: float | None, hidden: Quantity, share: float, at: AtStep) -> Verdict:
    if given is None:
        raise ValueError("No number was given.")

    def is_near(value: float) -> bool:
        return abs(given - value) <= (share * abs(value) * (1 + 1e-9) if value else NEARLY_ZERO)

    if is_near(right := hidden.value):
        return Verdict(True, f"Right: it is {plain_number(right)}.")
    n = len(at.moment(at.step).rows)
    slips = {
        "Check its sign.": -right,
        "Is a square missing?": math.sqrt(abs(right)),
        "Is a square root missing?": right * right,
        f"Is a division by n = {n} missing?": right * n,
        "Is the logarithm's base right?": right * math.log(2),
    }
    is_close = abs(given - right) <= 5 * share * abs(right)
    hints = (hint for hint, value in slips.items() if share and value and is_near(value))
    hint = "It is close: keep more figures on the way." if is_close else next(hints, "")
    return Verdict(False, f"It is not {plain_number(given, 6)}. {hint}".strip())


def pose_choice(exercise: MultipleChoice) -> Posed:
    def check(answer: Answer) -> Verdict:
        if answer.choice is None:
            raise ValueError("Nothing was chosen.")
        right = answer.choice == exercise.right
        return Verdict(
            right, f"Right: {exercise.choices[answer.choice]}" if right else "Not that one."
        )

    known = exercise.right is not None
    return Posed("", check, f"It is: {exercise.choices[exercise.right or 0]}" * known)
