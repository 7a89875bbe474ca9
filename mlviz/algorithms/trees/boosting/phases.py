"""What gradient boosting says and works out at each kind of step."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.trees.boosting.fit import FLAT, log_likelihoods, outputs_boosted
from mlviz.algorithms.trees.boosting.params import Params
from mlviz.algorithms.trees.ensemble import softmax
from mlviz.algorithms.trees.ensemble_formulas import classes, if_few, mean_error
from mlviz.algorithms.trees.formulas import Impurities
from mlviz.algorithms.trees.inputs import inputs_of
from mlviz.algorithms.trees.tree_picture import TreePicture
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample
from mlviz.maths import (
    Expr,
    Formula,
    Index,
    Symbol,
    absolute,
    exp,
    ln,
    maximum,
    sigmoid,
    total,
    xlog,
)
from mlviz.scene.words import count, number, percent

Now = Moment[Sample, Params]

MOST_LEAVES = 4  # that are all worked, where the rows are few
LARGEST_EXPONENT = 300
SMALLEST_P = 1e-8  # below this, 1 − p has lost too many figures to work with


def output_of(now: Now) -> int:
    """The one that the newest tree is for."""
    return int(vars(now.state).get("k", outputs_boosted(now.data)[0]))


def residual_sizes(now: Now) -> Floats:
    """With three or more classes: for the tree's class, or else for the row's own."""
    r, y = now.state.r, now.data.y
    if r.ndim == 2:
        r = r[now.state.k if now.state.phase == "tree" else y, np.arange(len(y))]
    return np.asarray(np.abs(r))


@dataclass(frozen=True)
class Outputs:
    """Quantities with a value for each row, and with three or more classes for each class too."""

    now: Now

    @cached_property
    def over(self) -> tuple[Index, ...]:
        now = self.now
        return (classes(now), now.rows) if now.state.F.ndim == 2 else (now.rows,)

    @property
    def kind(self) -> str:
        if self.now.data.regression:
            return "prediction"
        return "score" if self.over[1:] else "log odds"

    def tex(self, letter: str, above: str = "") -> str:
        return letter + above + "_{<k>}" * len(self.over[1:]) + "(x_{<i>})"

    def symbol(self, tex: str, meaning: str, value: Any) -> Symbol:
        return Symbol(tex, meaning, value, self.over)

    def formula(self, tex: str, meaning: str, expr: Expr, computed: Any) -> Formula:
        each = self.over[0] if self.over[1:] else if_few(self.over[0])
        return Formula(tex, meaning, expr, computed, over=self.over, each=each)

    def probability(self, F: Symbol, above: str = "") -> Formula:
        code = self.now.code
        if not self.over[1:]:
            return Formula("p", "probability of the class with y = 1", sigmoid(F), code.p)
        k, i = self.over
        c, own = k.called("c"), F
        every: Expr = Symbol(f"F{above}_{{<c>}}(x_{{<i>}})", F.meaning, F.value, (c, i))
        if np.abs(F.value).max() > LARGEST_EXPONENT:
            top = maximum(c, every)
            return self.formula("p", "softmax", exp(own - top) / total(c, exp(every - top)), code.p)
        return self.formula("p", "probability (softmax)", exp(own) / total(c, exp(every)), code.p)

    def loss(self, F: Symbol, above: str = "") -> Iterator[Formula]:
        now, i = self.now, self.now.rows
        if now.data.regression:
            yield Formula("L", now.loss_name, mean_error(now, i, now.code.y, F), now.code.loss)
            return
        yield (p := self.probability(F, above))
        n, logs = Symbol("n", "the number of rows", len(i)), log_likelihoods(now.data.y, F.value)
        term: Expr
        if logs.min() < np.log(SMALLEST_P):
            term = Symbol(r"\ell", "the log of the probability of the row's own class", logs, i)
        elif self.over[1:]:
            own = p.value[now.data.y, np.arange(len(i))]
            term = ln(Symbol("p_{y,<i>}", "the probability of the row's own class", own, i))
        else:
            y = self.target()
            term = xlog(y, ln(p)) + xlog(1 - y, ln(1 - p))
        yield Formula("L", now.loss_name, -(1 / n) * total(i, term), now.code.loss)

    def target(self) -> Symbol:
        code = self.now.code
        if self.now.data.regression:
            return self.symbol("y", "the row's target", code.y)
        if self.over[1:]:
            return self.symbol("y", "1 if the row is of that class, else 0", code.Y)
        return self.symbol("y", "1 for the second class, 0 for the first", code.y)


@phase("Start from a constant")
def start(now: Now) -> Account:
    state, code, data, i, outputs = now.state, now.code, now.data, now.rows, Outputs(now)
    loss = f"The {now.loss_name} is {number(now.loss)}."
    if data.regression:
        yield f"The constant with the least loss is the mean, {number(state.F0)}. {loss}"
        n = Symbol("n", "the number of rows", len(i))
        yield Formula("F_0", "mean target", 1 / n * total(i, outputs.target()), code.F0)
    elif outputs.over[1:]:
        top, k, sizes = int(state.F0.argmax()), outputs.over[0], np.bincount(data.y)
        yield (
            "The constant with the least loss gives each class its share of the rows, such as "
            f"{percent(softmax(state.F0)[top])} for {data.class_name(top)}. {loss}"
        )
        ratio = Symbol("n", "the class's rows", sizes, k) / Symbol(
            r"n_{\text{first}}", "the first class's rows", sizes[0]
        )
        yield Formula("F_{0,<k>}", "starting score", ln(ratio), code.F0, each=k)
    else:
        yield (
            f"The constant with the least loss is the log odds of {data.class_name(1)}, the class "
            f"with y = 1, which has {percent(data.y.mean())} of the rows. {loss}"
        )
        ones = Symbol("n_1", "the rows with y = 1", data.y.sum())
        zeros = Symbol("n_0", "the rows with y = 0", len(i) - data.y.sum())
        yield Formula("F_0", "starting log odds", ln(ones / zeros), code.F0)
    yield from outputs.loss(outputs.symbol(outputs.tex("F"), f"the {outputs.kind}: F₀", code.F))


@phase("Compute pseudo-residuals", detail=True)
def residuals(now: Now) -> Account:
    sizes, outputs, code = residual_sizes(now), Outputs(now), now.code
    which = "for ½(y − F)² is y − F" if now.data.regression else "for the log loss is y − p"
    own = "For the rows' own classes they" if outputs.over[1:] else "They"
    yield (
        f"A pseudo-residual is the negative gradient of a row's loss, which {which}. "
        f"{own} average {number(sizes.mean())} in size; the largest is {number(sizes.max())}."
    )
    made = outputs.symbol(outputs.tex("F"), f"the {outputs.kind} so far", code.F)
    if not now.data.regression:
        yield (made := outputs.probability(made))
    yield outputs.formula("r", "pseudo-residual", outputs.target() - made, code.r)


@phase("Fit a tree to the residuals", detail=True)
def tree(now: Now) -> Account:
    fitted, data, i = now.state.tree, now.data, now.rows
    picture, leaves = TreePicture(fitted, inputs_of(data)), fitted.leaves
    values = fitted.value[leaves]
    whose = f" of class {data.class_name(output_of(now))}" if now.state.F.ndim == 2 else ""
    first = f", split first at {picture.question_at(0)}," if len(leaves) > 1 else ""
    yield (
        f"A regression tree with {count(len(leaves), 'leaf', 'leaves')}{first} is fitted to the "
        f"residuals{whose}. Each leaf takes {'their mean' if data.regression else 'a Newton step'}"
        f": from {number(values.min())} to {number(values.max())}."
    )
    if len(leaves) > 1 and if_few(i):
        yield from _first_split(now, picture)
    if len(leaves) > MOST_LEAVES or not if_few(i):
        leaves = fitted.apply(data.X[[i.chosen]])
    for leaf in leaves:
        yield _leaf_value(now, int(leaf), picture.rows(leaf))


def _first_split(now: Now, picture: TreePicture) -> Iterator[Formula]:
    state, tree = now.state, now.code.tree
    r = state.r[state.k] if state.r.ndim == 2 else state.r
    size, impurity = state.tree.weight[:3], state.tree.impurity[:3]
    gain = impurity[0] - size[1:] @ impurity[1:] / size[0]
    yield from Impurities(now, "variance", r, np.ones(len(r)), "r", "pseudo-residual").gain_at(
        picture, 0, gain, tree.impurity
    )


def _leaf_value(now: Now, leaf: int, rows: Ints) -> Symbol:
    state, code, K = now.state, now.code, len(now.data.classes)
    j = int(np.searchsorted(state.tree.leaves, leaf)) + 1
    i, tex = now.rows.only(rows, rf"i \in R_{{{j}}}"), rf"\gamma_{{{j}}}"
    meaning = "value of the picked row's leaf"
    if if_few(now.rows):
        meaning = f"value of leaf {j}: row{'s' * (len(i) > 1)} {', '.join(map(str, i.numbers))}"
    at = (state.k, rows) if state.F.ndim == 2 else rows
    r = Symbol("r", "the row's pseudo-residual", code.r[at], i)
    if now.data.regression:
        n = Symbol(f"n_{{{j}}}", "the number of rows in the leaf", code.tree.size[leaf])
        return Formula(tex, meaning, 1 / n * total(i, r), code.tree.value[leaf, 0])
    curvature = total(i, absolute(r) * (1 - absolute(r)))
    if curvature.value <= FLAT:
        return Symbol(tex, f"{meaning}; the loss is flat there", code.gamma[leaf])
    if curvature.value > SMALLEST_P:
        p = Symbol("p", "the row's probability of the tree's class", code.p[at], i)
        curvature = total(i, p * (1 - p))
    step = total(i, r) / curvature
    if K > 2:
        size = Symbol("K", "the number of classes", code.K)
        step = (size - 1) / size * step
    return Formula(tex, meaning, step, code.gamma[leaf])


@phase("Update the model")
def update(now: Now) -> Account:
    code, outputs, trees = now.code, Outputs(now), len(outputs_boosted(now.data))
    which = "the tree" if trees == 1 else f"each of the {trees} trees"
    yield (
        f"Iteration {now.state.m:,} adds {which} to the model, shrunk by the learning rate "
        f"ν = {number(now.state.nu)}. {now.loss_change()}."
    )
    F = outputs.symbol(outputs.tex("F"), f"the {outputs.kind} before this step", code.before.F)
    h = outputs.symbol(outputs.tex("h"), "the value γ of the row's leaf", code.h)
    nu, above = Symbol(r"\nu", "the learning rate", code.nu), r"^{\text{new}}"
    new = outputs.formula(outputs.tex("F", above), f"new {outputs.kind}", F + nu * h, code.F)
    yield new
    yield from outputs.loss(new, above)
