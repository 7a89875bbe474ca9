"""What discriminant analysis says and works out at each kind of step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlviz.algorithms.bayes.discriminant.fit import variance_along
from mlviz.algorithms.bayes.discriminant.model import UNLIMITED, Now, criterion_text, probabilities
from mlviz.algorithms.bayes.estimates import (
    INVERTED,
    by_feature,
    class_index,
    class_means,
    decision,
)
from mlviz.algorithms.bayes.formulas import (
    errors,
    prior_of,
    standardized,
)
from mlviz.algorithms.phase import Account, phase
from mlviz.maths import (
    Constant,
    Formula,
    Symbol,
    det,
    inverse,
    ln,
    norm,
    outer,
    sqrt,
    total,
)
from mlviz.scene.words import percent, place

MOST_INVERTED = 100  # features


def _S_W(now: Now) -> Symbol:
    return by_feature(now, "S_W", "the within-class covariance", now.code.S_W)


def _S_B(now: Now) -> Symbol:
    return by_feature(now, "S_B", "the between-class covariance", now.code.S_B)


def _is_invertible(now: Now) -> bool:
    """Clearly so, whatever the features' units."""
    S, deviations = now.state.S_W, now.data.X.std(axis=0)
    if len(S) > MOST_INVERTED or not (deviations**2).all():
        return False
    return bool(np.linalg.eigvalsh(S / np.outer(deviations, deviations))[0] > 1e-8)


@phase("Pool the covariances")
def pool(now: Now) -> Account:
    state, code, k, names = now.state, now.code, class_index(now), now.data.feature_names
    shrunk = f", shrunk {percent(state.shrinkage)} towards a sphere" * bool(state.shrinkage)
    yield (
        f"LDA gives every class the same covariance, their weighted mean{shrunk}. Its "
        f"{standardized(now)}variances are {place(state.S_W.diagonal())}."
    )
    pi, mu = prior_of(now, k), class_means(now, k)
    within = total(k, pi * by_feature(now, "S", "the class's covariance", code.S, k))
    if state.shrinkage:
        yield (
            pooled := Formula(r"\bar{S}", "pooled covariance", within, code.pooled, labels=names)
        )
        s = Symbol("s", "the shrinkage", code.shrinkage)
        variance = Symbol(
            r"\bar{\sigma}^2", "the mean of its diagonal", state.pooled.diagonal().mean()
        )
        within = (1 - s) * pooled + s * variance * Symbol("I", "the identity", np.eye(len(names)))
    yield Formula("S_W", "within-class covariance", within, code.S_W, labels=names)
    yield (mean := Formula(r"\mu", "overall mean", total(k, pi * mu), code.mean, labels=names))
    between = total(k, pi * outer(mu - mean, mu - mean))
    yield Formula("S_B", "between-class covariance", between, code.S_B, labels=names)


def _criterion(now: Now, w: Symbol, computed: Any, J: float) -> Iterator[Formula]:
    S_B, S_W = _S_B(now), _S_W(now)
    between, within = w @ (S_B @ w), w @ (S_W @ w)
    if within.value > 0 and J < UNLIMITED:
        yield Formula("J", "Fisher criterion", between / within, computed, tolerance=INVERTED)
    else:
        meaning = "variance between the classes, with none within them to divide by"
        yield Formula("s_B^2", meaning, between, variance_along(w.value, S_B.value))


@phase("Compare PCA's direction")
def pca(now: Now) -> Account:
    state, code, names = now.state, now.code, now.data.feature_names
    yield (
        "PCA ignores the classes and projects on the direction of greatest variance. There the "
        f"Fisher criterion, between-class over within-class variance, is J = "
        f"{criterion_text(state.J_pca)}."
    )
    pooled = by_feature(now, r"\bar{S}", "the pooled covariance", code.pooled)
    summed = (pooled if state.shrinkage else _S_W(now)) + _S_B(now)
    computed = np.cov(now.data.X, rowvar=False, bias=True).reshape(len(names), -1)
    yield (S_T := Formula("S_T", "total covariance", summed, computed, labels=names))
    w = by_feature(now, "w", "its top eigenvector, of length 1", code.w_pca)
    if len(names) == 2:
        t = Symbol("t", "half the sum of its diagonal", S_T.value.trace() / 2)
        top = t + sqrt(t**2 - det(S_T))
    if len(names) != 2 or not np.isfinite(top.value):
        top = w @ (S_T @ w)
    yield Formula(r"\lambda", "its largest eigenvalue", top, code.variances[-1])
    computed = state.variances[-1] * state.w_pca
    yield Formula(r"\lambda w", "eigenvector equation", S_T @ w, computed, labels=names)
    yield from _criterion(now, w, code.J_pca, state.J_pca)


@phase("Find Fisher's direction")
def fisher(now: Now) -> Account:
    state, code, names = now.state, now.code, now.data.feature_names
    yield (
        "Fisher's direction puts the means far apart for the variance within the classes: "
        f"J = {criterion_text(state.J)}, against {criterion_text(state.J_pca)} for PCA's. No "
        "direction has a larger Fisher criterion."
    )
    w, invertible = by_feature(now, "w", "Fisher's direction", code.w), _is_invertible(now)
    equation = "eigenvector equation, whose largest eigenvalue is J"
    if invertible and len(state.means) == 2 and state.J > 1e-12:
        equation = "eigenvector equation, which the code solves: it gives this same direction"
        first = by_feature(now, r"\mu_1", "the first class's mean", code.means[0])
        second = by_feature(now, r"\mu_2", "the second class's mean", code.means[1])
        direction = inverse(_S_W(now)) @ (second - first)
        meaning, computed = (
            "Fisher's direction, for two classes",
            (state.M[1] - state.M[0]) @ state.A @ state.A.T,
        )
        yield (v := Formula("v", meaning, direction, computed, labels=names, tolerance=INVERTED))
        meaning = "the same, of length 1"
        yield (w := Formula("w", meaning, v / norm(v), code.w, labels=names, tolerance=INVERTED))
    if invertible:
        image, computed = inverse(_S_W(now)) @ (_S_B(now) @ w), state.eigenvalues[-1] * state.w
        yield Formula(r"J\, w", equation, image, computed, labels=names, tolerance=INVERTED)
    yield from _criterion(now, w, code.J, state.J)


@phase("Classify by discriminants")
def classify(now: Now) -> Account:
    code, k, names, row = now.code, class_index(now), now.data.feature_names, now.rows.chosen
    yield (
        "The class with the largest discriminant function wins. One shared covariance makes those "
        f"functions linear, so the boundaries are straight. They make {errors(now)}."
    )
    mean, i = by_feature(now, r"\mu", "the overall mean", code.mean), now.rows.only([row])
    offset, w = (
        class_means(now, k) - mean,
        by_feature(now, "w", "the class's coefficients", code.coef, k),
    )
    if _is_invertible(now):
        solved, meaning = inverse(_S_W(now)) @ offset, "coefficients of each class"
        yield (
            w := Formula("w", meaning, solved, code.coef, each=k, labels=names, tolerance=INVERTED)
        )
    constant = ln(prior_of(now, k)) - Constant(1) / 2 * (w @ offset)
    yield (
        b := Formula("b", "intercept of each class", constant, code.b, each=k, tolerance=INVERTED)
    )
    score = w @ (by_feature(now, "x", "the point", code.X[[row]], i) - mean) + b
    tex, computed = r"\delta_{<k>}(x_{<i>})", code.delta[:, [row]]
    delta = Formula(tex, "discriminant function", score, computed, each=k, tolerance=INVERTED)
    yield delta
    yield from decision(now, k, delta, probabilities(now, now.data.X[[row]]))
