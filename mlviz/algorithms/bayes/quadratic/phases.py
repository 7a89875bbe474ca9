"""What quadratic discriminant analysis says and works out once it has the covariances."""

import numpy as np

from mlviz.algorithms.bayes.estimates import (
    INVERTED,
    a_few,
    by_feature,
    class_index,
    class_means,
    decision,
)
from mlviz.algorithms.bayes.formulas import errors, prior_of, standardized
from mlviz.algorithms.bayes.quadratic.model import Now, picked_distances, probabilities
from mlviz.algorithms.phase import Account, phase
from mlviz.maths import Constant, Formula, Index, Symbol, det, inverse, ln
from mlviz.scene.words import number, percent, place

DISTANCE = "squared Mahalanobis distance"


def _sigma(now: Now, k: Index) -> Symbol:
    """It is S itself unless that was regularised."""
    if now.params.reg_param:
        return by_feature(now, r"\Sigma", "the class's regularised covariance", now.code.Sigma, k)
    return by_feature(now, "S", "the class's covariance", now.code.Sigma, k)


@phase("Regularise the covariances")
def regularise(now: Now) -> Account:
    k, names = class_index(now), now.data.feature_names
    yield (
        f"Each covariance is shrunk {percent(now.state.reg_param)} of the way to the identity, "
        f"which makes its ellipses rounder. Class {k.names[k.chosen]}'s {standardized(now)}"
        f"variances become {place(now.state.Sigma[k.chosen].diagonal())}."
    )
    r = Symbol("r", "the shrinkage", now.code.reg_param)
    identity = Symbol("I", "the identity", np.eye(len(names)))
    for one in a_few(k):
        S = by_feature(now, "S", "the class's covariance", now.code.S[one.numbers - 1], one)
        blend, computed = (1 - r) * S + r * identity, now.code.Sigma[one.numbers - 1]
        yield Formula(r"\Sigma", "regularised covariance", blend, computed, labels=names)


@phase("Measure the distances")
def distances(now: Now) -> Account:
    k, row = class_index(now), now.rows.chosen
    D = np.sqrt(picked_distances(now))
    first, second = np.argsort(D, kind="stable")[:2]
    yield (
        "The Mahalanobis distance counts standard deviations of each class's own ellipse. Row "
        f"{now.rows.numbers[row]} is {number(D[first])} from {k.names[first]}'s mean, and "
        f"{number(D[second])} from {k.names[second]}'s."
    )
    x = by_feature(now, "x", "the point", now.code.X[[row]], now.rows.only([row]))
    v, Sigma, computed = x - class_means(now, k), _sigma(now, k), now.code.D2[:, [row]].T
    yield Formula("D^2", DISTANCE, v @ (inverse(Sigma) @ v), computed, each=k, tolerance=INVERTED)


@phase("Classify by discriminants")
def classify(now: Now) -> Account:
    code, k, row = now.code, class_index(now), now.rows.chosen
    yield (
        "The class with the largest discriminant function wins. A covariance for each class makes "
        f"those functions quadratic, so the boundaries can curve. They make {errors(now)}."
    )
    log_det = Symbol(r"\ell", "the log determinant of the class's covariance", code.log_det, k)
    # With many features or extreme units, the determinant itself is out of a float's range.
    if np.abs(now.state.log_det).max() < 500:
        worked = ln(det(_sigma(now, k)))
        yield (log_det := Formula(r"\ell", "log determinant", worked, code.log_det, each=k))
    i, half = now.rows.only([row]), Constant(1) / 2
    D2 = Symbol("D^2", f"the {DISTANCE}", code.D2[:, [row]].T, (i, k))
    score = ln(prior_of(now, k)) - half * log_det - half * D2
    tex, computed = r"\delta_{<k>}(x_{<i>})", code.delta[:, [row]]
    yield (delta := Formula(tex, "discriminant function", score, computed, each=k))
    yield from decision(now, k, delta, probabilities(now, now.data.X[[row]]))
