"""The optimizers' update rules as formulas."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mlviz.algorithms.descent.optimizers import EPSILON, AdaGrad, Adam, Momentum, RMSProp
from mlviz.maths import Expr, Formula, Symbol, sqrt
from mlviz.maths.code import Code, value_of
from mlviz.maths.expressions import Over

MEANINGS = {
    "w": "the weights",
    "g": "the gradient of the loss with respect to the weights",
    "beta": "the momentum",
    "beta1": "how slowly the average of g forgets",
    "beta2": "how slowly the average of g² forgets",
    "velocity": "the last step",
    "step": "this gradient's part of the step",
    "s": "the sum, or the moving average, of g²",
    "size": "the typical size of each entry of g",
    "m": "the moving average of g (the first moment)",
    "v": "the moving average of g² (the second moment)",
    "v_hat": "the second moment, with its bias corrected",
    "rate": "the learning rate, with the first moment's bias correction",
    "t": "the number of updates so far",
}


@dataclass(frozen=True)
class Entries:
    """Which of the weights an update is worked for, and how they are named."""

    noun: str = "weights"
    part: Any = ...  # a subscript into the weights
    labels: Sequence[str] = ()
    over: Over = ()
    letter: str = "w"
    subscript: str = ""  # in LaTeX, where several sets of entries are worked side by side

    def symbol(self, tex: str, meaning: str, code: Code) -> Symbol:
        return Symbol(tex + self.subscript, meaning, code[self.part], self.over, labels=self.labels)

    def formula(self, tex: str, meaning: str, expr: Expr, code: Code | None = None) -> Formula:
        computed = None if code is None else code[self.part]
        return Formula(tex + self.subscript, meaning, expr, computed, labels=self.labels)


def updated(
    entries: Entries, w: Code, g: Code, optimizer: Code, earlier: Code
) -> tuple[list[Formula], Expr]:
    """The averages that the rule keeps, and the new weights. `w` and `earlier` are from before."""
    rule, symbol, formula = value_of(optimizer), entries.symbol, entries.formula
    old = symbol(entries.letter, f"the {entries.noun} before this step", w)
    gradient = symbol("g", "the gradient", g)
    eta = Symbol(r"\eta", "the learning rate", optimizer.learning_rate)
    epsilon = Symbol(r"\epsilon", "keeps the division away from zero", EPSILON)
    if isinstance(rule, Momentum):
        beta = Symbol(r"\beta", "the momentum", optimizer.beta)
        step = beta * symbol("v", "the last step", earlier.velocity) - eta * gradient
        velocity = formula(r"v^{\text{new}}", "velocity", step, optimizer.velocity)
        return [velocity], old + velocity
    if isinstance(rule, AdaGrad):
        s, meaning = symbol("s", "its value before", earlier.s), "sum of squared gradients"
        summed = s + gradient**2
        if isinstance(rule, RMSProp):
            summed, meaning = 0.9 * s + 0.1 * gradient**2, "moving average of squared gradients"
        squares = formula(r"s^{\text{new}}", meaning, summed, optimizer.s)
        return [squares], old - eta * (gradient / (sqrt(squares) + epsilon))
    if not isinstance(rule, Adam):
        return [], old - eta * gradient
    beta1 = Symbol(r"\beta_1", "the momentum", optimizer.beta)
    beta2 = Symbol(r"\beta_2", MEANINGS["beta2"], 0.999)
    t = Symbol("t", MEANINGS["t"], optimizer.t)
    first = beta1 * symbol("m", "the first moment before", earlier.m) + (1 - beta1) * gradient
    second = beta2 * symbol("v", "the second moment before", earlier.v) + (1 - beta2) * gradient**2
    m = formula(r"m^{\text{new}}", "first moment", first, optimizer.m)
    v = formula(r"v^{\text{new}}", "second moment", second, optimizer.v)
    m_hat = formula(r"\hat{m}", "bias-corrected first moment", m / (1 - beta1**t))
    v_hat = formula(r"\hat{v}", "bias-corrected second moment", v / (1 - beta2**t))
    return [m, v, m_hat, v_hat], old - eta * (m_hat / (sqrt(v_hat) + epsilon))


def update_formulas(
    entries: Entries, new: Code, w: Code, g: Code, optimizer: Code, earlier: Code
) -> list[Formula]:
    averages, weights = updated(entries, w, g, optimizer, earlier)
    tex = rf"{entries.letter}^{{\text{{new}}}}"
    return [*averages, entries.formula(tex, f"new {entries.noun}", weights, new)]
