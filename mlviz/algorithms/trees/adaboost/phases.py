"""What AdaBoost says and works out at each kind of step."""

from collections.abc import Iterator

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.trees.adaboost.fit import MIN_WEIGHT
from mlviz.algorithms.trees.adaboost.params import Params
from mlviz.algorithms.trees.ensemble_formulas import classes, if_few, mean_error, picked
from mlviz.algorithms.trees.formulas import Impurities
from mlviz.algorithms.trees.inputs import inputs_of
from mlviz.algorithms.trees.tree_picture import TreePicture
from mlviz.data.sample import Sample
from mlviz.maths import Expr, Formula, Index, Symbol, argmax, exp, indicator, larger, ln, total
from mlviz.scene.words import count, number, percent

Now = Moment[Sample, Params]

LARGEST_EXPONENT = 300


def _is_wrong(now: Now) -> Expr:
    i, k = now.rows, classes(now)
    h = Symbol("h(x_{<i>})", "the class that this stump predicts", now.code.h, i, among=k)
    return indicator(h, "≠", Symbol("y", "the row's class", now.code.y, i, among=k))


@phase("Initialise the weights")
def start(now: Now) -> Account:
    yield (
        f"All {len(now.rows):,} rows start with the same weight. Each weak learner will be a "
        "stump: a tree with one split, fitted to the weighted rows."
    )
    n = Symbol("n", "the number of rows", now.code.n)
    yield Formula("w_i", "weight of every row", 1 / n, now.code.w[0])


@phase("Fit a stump", detail=True)
def stump(now: Now) -> Account:
    state, code, tree, i = now.state, now.code, now.state.stump, now.rows
    does = "finds no split"
    if len(tree.branches):
        picture = TreePicture(tree, inputs_of(now.data))
        yes, no = map(now.data.class_name, (tree.value[n].argmax() for _, n in picture.branches(0)))
        answers = f"{yes} is heaviest on both sides" if yes == no else f"{yes} if so, else {no}"
        does = f"has the largest Gini gain at {picture.question_at(0)}: {answers}"
    yield (
        f"Stump {state.m} {does}. It misclassifies {count(int(state.wrong.sum()), 'row')}, "
        f"for a weighted error of {number(state.epsilon)}."
    )
    w = Symbol("w", "the row's weight; they add up to 1", code.w, i)
    yield Formula(r"\varepsilon", "weighted error", total(i, w * _is_wrong(now)), code.epsilon)
    if len(tree.branches):
        gain, impurities = tree.savings(now.data.X.shape[1]).sum(), code.stump.impurity
        yield from Impurities(now, "gini", now.data.y, state.w).gain_at(
            picture, 0, gain, impurities
        )


@phase("Weight the stump's vote")
def vote(now: Now) -> Account:
    state, code = now.state, now.code
    if not state.epsilon:
        yield (
            "This stump makes no mistake, so its weight α would be infinite. It is set to 1, and "
            f"there is nothing left to boost. {now.loss_change()}."
        )
        yield Symbol(r"\alpha", "the stump's weight, set to 1 as its error is 0", code.alpha)
    else:
        times = "twice" if state.eta == 1 else "2η times"
        classic = f", which for two classes is {times} the classic ½ ln((1 − ε)/ε)"
        yield (
            f"A weighted error of {number(state.epsilon)} gives the stump SAMME's weight "
            f"α = {number(state.alpha)}{classic * (state.K == 2)}. {now.loss_change()}."
        )
        yield from _alpha(now)
    yield from _weighted_vote(now)


def _alpha(now: Now) -> Iterator[Formula]:
    state, code = now.state, now.code
    epsilon = Symbol(r"\varepsilon", "the stump's weighted error", code.epsilon)
    eta, K = Symbol(r"\eta", "the learning rate", code.eta), Symbol("K", "the classes", code.K)
    log_odds = ln((1 - epsilon) / epsilon)
    alpha = eta * (log_odds + ln(K - 1))
    yield Formula(r"\alpha", "weight of the stump (SAMME)", alpha, code.alpha)
    if state.K == 2:
        meaning, half = "classic two-class weight, for comparison", state.alpha / state.eta / 2
        yield Formula(r"\alpha^{\text{classic}}", meaning, log_odds / 2, half)


def _weighted_vote(now: Now) -> Iterator[Formula]:
    state, code, rows, k = now.state, now.code, now.rows, classes(now)
    i, at, m = picked(rows), [rows.chosen], Index.of("m", "stump", state.m, state.m - 1)
    row = now.data.X[at]
    answers = state.ensemble.each(row[0]).argmax(axis=1)[:, None]
    h = Symbol("h_{<m>}(x_{<i>})", "the class that a stump predicts", answers, (m, i), among=k)
    alpha = Symbol(r"\alpha", "that stump's weight", code.alphas, m)
    label = Symbol("<k>", "the class voted for", np.arange(len(k)), k, among=k)
    summed, made = total(m, alpha * indicator(h, "=", label)), state.ensemble.total(row)
    votes = Formula("V_{<k>}(x_{<i>})", "weighted vote", summed, made, over=(k, i), each=k)
    yield votes
    yield Formula(r"\hat{y}", "predicted class", argmax(k, votes), code.y_hat[at])
    y_hat = Symbol(r"\hat{y}", "predicted class", code.y_hat, rows, among=k)
    yield Formula(r"\text{err}", now.loss_name, mean_error(now, rows, code.y, y_hat), now.loss)


@phase("Update the row weights", detail=True)
def reweight(now: Now) -> Account:
    state, code, i = now.state, now.code, now.rows
    yield (
        "Each misclassified row's weight is multiplied by exp(α), and all are normalised to add "
        "up to 1. The mistakes' share of the weight goes from "
        f"{percent(state.epsilon)} to {percent(state.w[state.wrong].sum())}."
    )
    w = Symbol("w", "the row's weight before this step", code.before.w, i)
    alpha, wrong = Symbol(r"\alpha", "the stump's weight", code.alpha), _is_wrong(now)
    # The code divides every weight by exp(α). The textbook does not, and nor do we unless we must.
    plain = state.alpha < LARGEST_EXPONENT
    factor = exp(alpha * (wrong if plain else wrong - 1))
    raised = Formula(r"\tilde{w}", "weight before normalising", w * factor, each=if_few(i))
    Z = Formula("Z", "normaliser", total(i, raised), state.total * np.exp(state.alpha * plain))
    new = larger(raised / Z, MIN_WEIGHT) if state.w.min() <= MIN_WEIGHT else raised / Z
    yield from (raised, Z)
    yield Formula(r"w^{\text{new}}", "new weight", new, code.w, each=if_few(i))
