"""The sentences and formulas of cross-validation."""

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.phase import Account, phase
from mlviz.maths import Expr, Formula, Index, Symbol, sqrt, total
from mlviz.maths.code import Code
from mlviz.resampling.metrics import Metric, Scored
from mlviz.scene.words import count


def metric_of(now: AnyMoment) -> Metric:
    found: Metric = now.state.resampling.metric_for(now.data.regression)
    return found


def _scored(now: AnyMoment, i: Index, y: Code) -> Expr:
    names = now.data.points.class_names
    among = None if now.data.regression else Index.of("c", "class", names)
    true = Symbol("y", "the row's target", y, i, among=among)
    made = Symbol(r"\hat{y}", "its prediction", now.code.y_hat, i, among=among)
    return metric_of(now).formula(Scored(i, true, made, names))


def to_beat(now: AnyMoment) -> str:
    state, data, metric = now.state, now.data, metric_of(now)
    constant = "the mean" if data.regression else data.points.class_names[state.y_hat[0]]
    score = metric.text(state.score)
    return f" The {metric.name} to beat is {score}, from always predicting {constant}."


def baseline_score(now: AnyMoment) -> Formula:
    meaning = f"{metric_of(now).name} of a constant prediction"
    return Formula("s_0", meaning, _scored(now, now.rows, now.code.y), now.code.score)


@phase("Split into folds")
def split(now: AnyMoment) -> Account:
    state, data = now.state, now.data
    sizes = " or ".join(f"{size:,}" for size in np.unique(np.bincount(state.folds)))
    stratified = state.resampling.stratify and not data.regression
    dealt = f"are dealt at random into {state.k} folds of {sizes}"
    dealt += ", each with the same mix of classes" * stratified
    if state.k == len(state.y):
        dealt = "are each a fold of their own: leave-one-out"
    yield (
        f"The {count(len(state.y), 'training row')} {dealt}."
        + " The test set takes no part." * bool(data.is_test.any())
        + to_beat(now)
    )
    yield baseline_score(now)


@phase("Validate on a fold", slow=True)
def validate(now: AnyMoment) -> Account:
    state, metric, model = now.state, metric_of(now), now.state.model
    rows, n = np.flatnonzero(state.validation), state.fold + 1
    prepared = ["scaling"] * now.data.standardized + ["filling of gaps"] * bool(state.table.gaps)
    fitted = f", with its {' and '.join(prepared)}," if prepared else ""
    yield (
        f"Fold {n} is the validation set. A new model{fitted} is fitted to the other "
        f"{count(len(state.fitted), 'row')}{', and diverges' * model.diverged}. Its {metric.name} "
        f"is {metric.text(state.training_scores[-1])} on those, and {metric.text(state.score)} on "
        f"the {len(rows):,} that it has not seen."
    )
    i = now.rows.only(rows, rf"i \in \text{{fold {n}}}")
    meaning = f"validation {metric.name} of this fold"
    yield Formula(f"s_{{{n}}}", meaning, _scored(now, i, now.code.y[rows]), now.code.score)


@phase("Average the folds")
def average(now: AnyMoment) -> Account:
    state, metric = now.state, metric_of(now)
    yield (
        f"Every row has been in the validation set once. The mean {metric.name} of the "
        f"{state.k:,} folds is {metric.text(state.score)}, with a standard deviation of "
        f"{metric.text(state.spread)}. In training it was "
        f"{metric.text(np.mean(state.training_scores))}."
    )
    j, k = Index.of("j", "fold", state.k), Symbol("k", "the number of folds", now.code.k)
    s = Symbol("s", f"a fold's validation {metric.name}", now.code.scores, j)
    meaning = f"cross-validated {metric.name}"
    yield (mean := Formula(r"\bar{s}", meaning, 1 / k * total(j, s), now.code.score))
    deviation = sqrt(1 / k * total(j, (s - mean) ** 2))
    yield Formula(r"\text{sd}", "standard deviation of the folds", deviation, now.code.spread)
