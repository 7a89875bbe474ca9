"""What both linear models say about descent."""

import numpy as np

from mlviz.algorithms.descent.rules_explain import NAMES, step_formula
from mlviz.algorithms.legacy import AnyMoment, Ending, Formula
from mlviz.scene.words import change, count, length, number

PENALTY_SLOPES = {"none": "", "l1": r" + \lambda\,\text{sign}(w)", "l2": r" + \lambda w"}


def who_pulls(now: AnyMoment) -> str:
    n = now.state.error.shape[1]
    return f"All {n:,} points pull" if n == len(now.data.X) else f"A batch of {n:,} pulls"


def step_words(now: AnyMoment, effect: str = "") -> tuple[str, Formula]:
    state, params, before = now.state, now.params, now.columns["curve"][now.step - 1]
    outcome = f"The loss {change(before, state.loss)}"
    if state.loss > before:
        outcome += (
            ": it overshot" if params.solver == "batch" else ": good for the batch, bad overall"
        )
    effect = effect or f"moves the weights by {length(state.move.step)}"
    return (
        f"{NAMES[params.optimizer]} {effect}, "
        f"at learning rate {number(params.learning_rate)}. {outcome}."
    ), step_formula(state.move, params)


def why_unconverged(now: AnyMoment) -> str:
    state, params = now.state, now.params
    iterations, rate = count(state.move.count, "iteration"), number(params.learning_rate)
    if now.ending is Ending.DIVERGED:
        return (
            f"Diverged: the loss shot up to {number(state.loss)}. "
            f"The learning rate, {rate}, is far too large."
        )
    if params.solver != "batch":
        return (
            f"Stopped after {iterations}. Small batches keep the weights jittering; "
            "a lower learning rate calms them."
        )
    if (np.diff(now.trail("curve")[-40:]) > 1e-9).any():
        return f"The loss was still bouncing after {iterations}. Lower the learning rate, {rate}."
    return f"The loss was still falling after {iterations}. Allow more, or raise the learning rate."
