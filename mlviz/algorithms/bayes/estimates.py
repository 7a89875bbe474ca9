"""The steps that both kinds of discriminant analysis begin with, and what they show."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlviz.algorithms.bayes.formulas import Now, classes, error_rate, members, priors, standardized
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.staged import part
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.maths import Formula, Index, Symbol, argmax, exp, outer, total
from mlviz.scene.panels import Grid, Table
from mlviz.scene.words import capitalised, number, percent, place

MOST_FEATURES = 1000
MOST_ENTRIES = 10_000_000  # classes x features x features
MOST_WORKED = 3  # classes
MOST_CELLS = 200_000  # in the terms of one sum
INVERTED = 1e-5  # the tolerance for what passes through an inverse
MOST_MATRIX_ROWS = 13
MEANINGS = {
    "y": "each point's class, counted from 0",
    "prior": "each class's prior probability",
    "means": "the class means, a row for each class",
    "y_hat": "each point's predicted class",
    "error": "the training error rate",
    "S": "each class's covariance matrix",
    "delta": "each point's discriminant function, a row for each class",
}


def too_many_features(data: Sample) -> str:
    features = data.X.shape[1]
    most = min(MOST_FEATURES, int(np.sqrt(MOST_ENTRIES / len(data.classes))))
    if features > most:
        return f"There are {features:,} features, and the limit here is {most:,}."
    return ""


def class_index(now: Now) -> Index:
    return classes(now, now.data.y[now.rows.chosen])


def a_few(k: Index) -> list[Index]:
    """One class each, starting with the picked row's."""
    others = (n for n in range(len(k)) if n != k.chosen)
    return [k.only([n]) for n in [k.chosen, *others][:MOST_WORKED]]


def by_feature(now: Now, tex: str, meaning: str, value: Any, *over: Index) -> Symbol:
    return Symbol(tex, meaning, value, over, labels=now.data.feature_names)


def class_means(now: Now, k: Index) -> Symbol:
    return by_feature(now, r"\mu", "the class's mean", now.code.means[k.numbers - 1], k)


@phase("Estimate the class means")
def means(now: Now) -> Account:
    state, k, names = now.state, class_index(now), now.data.feature_names
    yield (
        f"Each of the {len(k)} classes gets a prior and a {standardized(now)}mean: {k.names[0]} at "
        f"{place(state.means[0])}, {k.names[1]} at {place(state.means[1])}"
        f"{', and so on' * (len(k) > 2)}."
    )
    yield priors(now, k)
    for one in a_few(k):
        x, n, i = members(now, one)
        computed = now.code.means[one.numbers - 1]
        yield Formula(r"\mu", "class mean", 1 / n * total(i, x), computed, labels=names)


@phase("Estimate the covariances")
def covariances(now: Now) -> Account:
    k, names = class_index(now), now.data.feature_names
    yield (
        "Each class's covariance matrix is drawn as ellipses at 1 and 2 standard deviations. "
        f"Class {k.names[k.chosen]}'s {standardized(now)}features have variances "
        f"{place(now.state.S[k.chosen].diagonal())}."
    )
    for one in a_few(k):
        (x, n, i), mu = members(now, one), class_means(now, one)
        if len(i) * len(names) ** 2 <= MOST_CELLS:
            scatter = total(i, outer(x - mu, x - mu))
        else:
            D = Symbol("D", "the class's rows less their mean", [x.value - mu.value], one)
            scatter = D.T @ D
        computed = now.code.S[one.numbers - 1]
        yield Formula(
            "S", "covariance matrix of the class", 1 / n * scatter, computed, labels=names
        )


def decision(now: Now, k: Index, delta: Formula, posteriors: Floats) -> Iterator[Formula]:
    """What follows from the picked row's discriminant functions."""
    row = now.rows.chosen
    yield Formula(r"\hat{y}", "predicted class", argmax(k, delta), now.code.y_hat[[row]])
    if abs(delta.value.max()) < 500:
        tex, share = r"P(y{=}<k> \mid x_{<i>})", exp(delta) / total(k, exp(delta))
        yield Formula(tex, "posterior", share, posteriors, tolerance=INVERTED)
    yield error_rate(now, k, row)


def class_table(now: Now) -> Table:
    state, data = now.state, now.data
    rows = tuple(
        (data.class_name(k), percent(state.prior[k]), place(mean))
        for k, mean in enumerate(state.means)
    )
    header, roles = ("", "prior", f"{standardized(now)}mean"), tuple(data.classes.tolist())
    return Table("means", "The classes", header, rows, roles)


def covariance_grid(now: Now, name: str, S: Floats, key: str = "covariance") -> Grid:
    shown = slice(MOST_MATRIX_ROWS)
    cells, names = S[shown, shown], now.data.feature_names[shown]
    tints, title = cells / (np.abs(cells).max() or 1), capitalised(standardized(now) + name)
    title += part(len(cells), len(S), "features")
    return Grid(key, title, tints, lambda i, j: number(cells[i, j]), names, names)
