"""What the optimizer race says and works out at each kind of step."""

import numpy as np

from mlviz.algorithms.descent.formulas import Entries, update_formulas
from mlviz.algorithms.descent.race.params import Params
from mlviz.algorithms.descent.race.surface_formulas import height_of, slope_of
from mlviz.algorithms.descent.settings import NAMES
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.phase import Account, phase
from mlviz.data.objective import Objective
from mlviz.maths import Formula, Symbol
from mlviz.maths.code import Code
from mlviz.scene.words import number, place

Now = Moment[Objective, Params]

# How each rule makes its step, to follow the optimizer's name.
RULES = {
    "sgd": "steps against the gradient",
    "momentum": "adds the gradient's step to the velocity that it already had",
    "nesterov": "adds the step of the gradient ahead to its velocity",
    "adagrad": "divides each coordinate's gradient by the root of its summed squares",
    "rmsprop": "divides each coordinate's gradient by its recent root mean square",
    "adam": "divides the gradient's moving average by its root mean square",
}
COORDINATES = "x", "y"


def _coordinates(at: Code) -> tuple[Symbol, Symbol]:
    return Symbol("x", "the first coordinate", at[0]), Symbol("y", "the second", at[1])


def _loss(now: Now) -> Formula:
    return Formula(
        "f", now.loss_name, height_of(now.data.formula, *_coordinates(now.code.w)), now.loss
    )


@phase("Choose the starting point")
def initialise(now: Now) -> Account:
    yield (
        f"The descent starts at {place(now.state.w)}, where the loss is {number(now.loss)}. "
        "Click the flat map to start somewhere else."
    )
    yield _loss(now)


@phase("Compute the gradient", detail=True)
def gradient(now: Now) -> Account:
    state, code, noisy = now.state, now.code, bool(now.params.noise)
    ahead = now.params.optimizer == "nesterov" and state.iteration
    where = "where its velocity is about to carry it" if ahead else "where it is"
    yield (
        f"{NAMES[now.params.optimizer]} computes the gradient {where}: "
        f"{place(state.g)}{', noise included' * noisy}."
    )
    if ahead:
        w, v = (
            Symbol("w", "the position", code.w),
            Symbol("v", "the velocity", code.optimizer.velocity),
        )
        carried = w + Symbol(r"\beta", "the momentum", code.optimizer.beta) * v
        yield Formula("w'", "the point ahead, (x, y)", carried, code.ahead, labels=COORDINATES)
    x, y = _coordinates(code.ahead)
    for n, name in enumerate(COORDINATES):
        slope, meaning = (
            slope_of(now.data.formula, x, y, name),
            f"derivative with respect to {name}",
        )
        if noisy:
            draw = Symbol(rf"\epsilon_{name}", "a standard normal draw", code.epsilon[n])
            slope = slope + Symbol(r"\sigma", "the gradient noise", code.noise) * draw
        yield Formula(f"g_{name}", meaning + ", with noise" * noisy, slope, code.g[n])


@phase("Update the position")
def update(now: Now) -> Account:
    state, code, name = now.state, now.code, now.params.optimizer
    yield (
        f"{NAMES[name]} {RULES[name]}. It moves {number(np.hypot(*(state.w - state.old_w)))}. "
        f"{now.loss_change()}."
    )
    entries, rule = Entries("position", labels=COORDINATES), (code.optimizer, code.before.optimizer)
    yield from update_formulas(entries, code.w, code.old_w, code.g, *rule)
    yield _loss(now)
