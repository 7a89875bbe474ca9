"""What the random forest says and works out at each kind of step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.trees.ensemble_formulas import classes, if_few, mean_error, picked
from mlviz.algorithms.trees.forest.params import Params
from mlviz.algorithms.trees.formulas import GAINS, Impurities, kind_of
from mlviz.algorithms.trees.impurity import class_weights
from mlviz.algorithms.trees.inputs import Inputs, inputs_of
from mlviz.algorithms.trees.tree import prediction_of
from mlviz.algorithms.trees.tree_picture import TreePicture
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample
from mlviz.maths import (
    Expr,
    Formula,
    Index,
    Symbol,
    argmax,
    function,
    indicator,
    larger,
    log2,
    smaller,
    sqrt,
    total,
)
from mlviz.scene.words import count, number, percent

Now = Moment[Sample, Params]

OOB = r"^{\text{oob}}"

floor = function(r"\operatorname{floor}", np.floor)


def _inputs(now: Now) -> Inputs:
    return inputs_of(now.data, now.params)


def _weights(now: Now) -> Floats:
    return np.asarray(now.state.draws * class_weights(now.data, now.params.class_weight))


def _error_name(now: Now) -> str:
    return "MSE" if now.data.regression else "error"


def _listed(numbers: Ints) -> str:
    return ", ".join(map(str, numbers)) or "none"


@phase("Draw a bootstrap sample", detail=True)
def bootstrap(now: Now) -> Account:
    state, code, rows = now.state, now.code, now.rows
    n, left_out = len(rows), int(state.oob.sum())
    expected = f"On average (1 − 1/n)ⁿ = {percent((1 - 1 / n) ** n)} are."
    if not state.bootstrap:
        yield (
            f"Bootstrap is off, so tree {state.b} gets all {count(n, 'row')}, once each. "
            "None is out of bag to test it on."
        )
    elif if_few(rows):
        yield (
            f"Tree {state.b} draws {n} rows with replacement: "
            f"{_listed(rows.numbers[state.sample])}. Never drawn, and so out of bag: "
            f"{_listed(rows.numbers[state.oob])}. {expected}"
        )
    else:
        yield (
            f"Tree {state.b} draws {n:,} rows with replacement. {(state.draws > 1).sum():,} came "
            f"up more than once, and {left_out:,} ({percent(left_out / n)}) never did: they are "
            f"out of bag. {expected}"
        )
    i, at, t = picked(rows), [rows.chosen], Index.of("t", "draw", n)
    drawn = Symbol("S", "the row that came up in that draw", rows.numbers[state.sample], t)
    own = Symbol(r"\text{row}", "the number of the picked row", i.numbers, i)
    meaning = "times that the row was drawn"
    yield Formula("w", meaning, total(t, indicator(drawn, "=", own)), code.draws[at])
    never = indicator(Symbol("w", meaning, code.draws, rows), "=", 0)
    yield Formula(r"n_{\text{oob}}", "number of out-of-bag rows", total(rows, never), left_out)


def _subset_size(now: Now) -> Expr:
    d, wanted = (
        Symbol("d", "the number of features", _inputs(now).X.shape[1]),
        now.params.max_features,
    )
    if wanted == "sqrt":
        return floor(sqrt(d))
    if wanted == "log2":
        return larger(1, floor(log2(d)))
    return smaller(Symbol(r"\text{max}", "the setting Max features", wanted), d) if wanted else d


@phase("Draw a feature subset", detail=True)
def features(now: Now) -> Account:
    state, code, data, d = now.state, now.code, now.data, _inputs(now).X.shape[1]
    picture, kind = (
        TreePicture(state.tree, _inputs(now)),
        kind_of(data.regression, now.params.criterion),
    )
    if is_split := len(state.tree.branches):
        names = " and ".join(_inputs(now).name(f) for f in state.tried.features[:2, 0])
        offer = f"only {state.m} of the {d} features, drawn at random"
        offer += f": {names}" * (state.m <= 2)
        yield (
            f"The root may split on {offer if state.m < d else 'any feature'}. "
            f"On this tree's sample, the largest {GAINS[kind]} is at {picture.question_at(0)}."
        )
    else:
        yield "The rows in this sample need no split, or allow none: the tree is one leaf."
    searched = len(state.tried.features) if state.tried else code.m
    yield Formula("m", "features drawn for each split", _subset_size(now), searched)
    impurities, drawn = Impurities(now, kind, data.y, _weights(now)), np.flatnonzero(state.draws)
    if not is_split:
        yield from impurities.of(drawn, computed=code.tree.impurity[0])
        return
    yield from impurities.gain_at(picture, 0, state.tried.gains.max(), code.tree.impurity)


@phase("Grow the tree", detail=True)
def tree(now: Now) -> Account:
    state, code, data = now.state, now.code, now.data
    oob = np.flatnonzero(state.oob)
    tested = (
        f"Alone, its {_error_name(now)} on its {count(len(oob), 'out-of-bag row')} is "
        f"{number(state.tree_error)}."
    )
    yield (
        f"Tree {state.b} grows to {count(len(state.tree.leaves), 'leaf', 'leaves')}, drawing the "
        f"features anew for each split. {tested if len(oob) else 'No row is out of bag.'}"
    )
    yield _leaf_output(now)
    if len(oob):
        i, among = (
            now.rows.only(oob, r"i \in \text{oob}"),
            None if data.regression else classes(now),
        )
        made = state.tree.predict(_inputs(now).X[oob])
        h = Symbol("h(x_{<i>})", "this tree's prediction", made, i, among=among)
        error = mean_error(now, i, code.y[oob], h, r"n_{\text{oob}}")
        meaning = f"this tree's {_error_name(now)} on its out-of-bag rows"
        yield Formula(r"\text{err}_b", meaning, error, code.tree_error)


def _leaf_output(now: Now) -> Formula:
    code, data, weights, i = now.code, now.data, _weights(now), picked(now.rows)
    leaf = now.state.tree.apply(_inputs(now).X[[now.rows.chosen]])
    rows = TreePicture(now.state.tree, _inputs(now)).rows(int(leaf[0]))
    rows, value = rows[weights[rows] > 0], code.tree.value[leaf]
    size = Symbol(r"n_{\text{leaf}(<i>)}", "the draws in the row's leaf", code.tree.weight[leaf], i)
    place = "leaf" if now.state.tree.left[leaf[0]] < 0 else "last node, which never saw its value"
    if data.regression:
        j = Index("j", "row", now.rows.numbers[rows], under=r"j \in \text{leaf}")
        w = Symbol("w", "times that the row was drawn", code.draws[rows], j)
        mean = 1 / size * total(j, w * Symbol("y", "the row's target", code.y[rows], j))
        return Formula("h(x_{<i>})", f"mean of the row's {place}", mean, value[:, 0])
    k = classes(now)
    counts = np.bincount(data.y[rows], weights[rows], len(k))
    c = Symbol("c", "the class's draws in that leaf, times any class weight", counts, k)
    meaning = f"the tree's vote: class proportions in the {place}"
    return Formula("p_{<k>}(x_{<i>})", meaning, c / size, value, over=(i, k), each=k)


@phase("Average the trees")
def vote(now: Now) -> Account:
    state, code, rows, regression = now.state, now.code, now.rows, now.data.regression
    what = "predictions" if regression else "votes (the class proportions in their leaves)"
    opening = f"The {state.b:,} trees' {what} are averaged."
    scored = np.flatnonzero(state.scored)
    if len(scored):
        result = f"Asking only the trees that did not draw a row, the {now.loss_name}"
    else:
        result = f"No row is out of bag; the training {_error_name(now)}"
    opening = opening if state.b > 1 else "The forest is one tree so far."
    yield f"{opening} {result} is {number(now.loss)}."
    k, at = None if regression else classes(now), [rows.chosen]
    output = state.forest.mean(_inputs(now).X[at])
    yield from _average(now, k, rows.chosen, np.arange(state.b), "", output, code.y_hat[at])
    if not len(scored):
        y_hat = Symbol(r"\hat{y}", "the forest's prediction", code.y_hat, rows, among=k)
        error = mean_error(now, rows, code.y, y_hat)
        yield Formula(r"\text{err}", f"training {_error_name(now)}", error, now.loss)
        return
    i, made = rows.only(scored), prediction_of(state.f_oob)
    row, at = int(scored[i.chosen]), [i.chosen]
    trees = np.flatnonzero([oob[row] for oob in state.forest.out_of_bag])
    yield from _average(now, k, row, trees, OOB, code.f_oob[:, at], made[at])
    y_oob = Symbol(r"\hat{y}" + OOB, "out-of-bag prediction", made, i, among=k)
    error = mean_error(now, i, code.y[scored], y_oob, "n" + OOB)
    yield Formula(r"\text{err}" + OOB, now.loss_name, error, code.oob_error)


def _average(
    now: Now, k: Index | None, row: int, trees: Ints, above: str, output: Any, prediction: Any
) -> Iterator[Formula]:
    """Of some trees for one row. `output` and `prediction` are what the code made of them."""
    whose = "out-of-bag" if above else "forest's"
    i, everyone = now.rows.only([row]), Index.of("b", "tree", now.state.b, now.state.b - 1)
    b = everyone.only(trees, r"b:\ i \in \text{oob}_b" * bool(above))
    B = Symbol("B" + above, "the trees that did not draw the row" if above else "the trees", len(b))
    outputs = now.state.forest.each(_inputs(now).X[row])[trees]
    if k is None:
        h = Symbol("h_{<b>}(x_{<i>})", "that tree's prediction", outputs, (b, i))
        yield Formula(r"\hat{y}" + above, f"{whose} prediction", 1 / B * total(b, h), prediction)
        return
    p = Symbol("p_{<b>,<k>}(x_{<i>})", "that tree's vote", outputs[..., None], (b, k, i))
    tex, mean = rf"\bar{{p}}{above}_{{<k>}}(x_{{<i>}})", 1 / B * total(b, p)
    yield (share := Formula(tex, f"{whose} mean vote", mean, output, over=(k, i), each=k))
    tied = "; a tie goes to the first class" * int((share.value == share.value.max()).sum() > 1)
    yield Formula(r"\hat{y}" + above, f"{whose} prediction{tied}", argmax(k, share), prediction)
