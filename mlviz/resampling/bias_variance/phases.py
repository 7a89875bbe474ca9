"""The sentences and formulas of the bias-variance decomposition."""

from typing import Any

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.phase import Account, phase
from mlviz.maths import Expr, Formula, Index, Symbol, indicator, total
from mlviz.resampling.bias_variance.parts import averaged, measured, measured_rows, names_so_far
from mlviz.scene.words import count, number

TEX = {"bias2": r"\text{bias}^2", "variance": r"\text{var}", "noise": r"\text{noise}"}
TEX |= {"error": r"\text{err}"}


class Symbols:
    """Those of one step, which must share their subscripts."""

    def __init__(self, now: AnyMoment) -> None:
        self.now, self.fresh = now, now.state.shape is not None
        self.i, self._rows = measured_rows(now), measured(now.state)
        if not now.data.regression:
            self.c = Index.of("c", "class", now.data.points.class_names[: now.state.truth.shape[1]])
        if "y_hat" in now.state:
            self.b = Index.of("b", "fit", len(now.state.y_hat), len(now.state.y_hat) - 1)

    def code(self, variable: str) -> Any:
        return getattr(self.now.code, variable)[self._rows]

    def part(self, variable: str) -> Symbol:
        meaning = f"the {names_so_far(self.now.state)[variable]} at a row"
        return Symbol(TEX[variable], meaning, self.code(variable), self.i)

    def define(self, variable: str, expr: Expr) -> Formula:
        meaning = f"{names_so_far(self.now.state)[variable]} at a row"
        return Formula(TEX[variable], meaning, expr, self.code(variable))

    @property
    def truth(self) -> Symbol:
        name = "f" if self.now.data.regression else "p"
        known = self.code(name) if name in self.now.state else self.now.state.truth[self._rows]
        if self.now.data.regression:
            about = (
                ("f", "the true function at the row") if self.fresh else ("y", "the row's target")
            )
            return Symbol(*about, known, self.i)
        meaning = (
            "the class's true probability" if self.fresh else "1 for the row's class, or else 0"
        )
        return Symbol("p", meaning, known, (self.i, self.c))

    @property
    def y_hat(self) -> Symbol:
        made, among = self.now.code.y_hat[:, self._rows], getattr(self, "c", None)
        return Symbol(
            r"\hat{y}", "a fit's prediction at the row", made, (self.b, self.i), among=among
        )

    def over_fits(self, term: Expr) -> Expr:
        if self.fresh:
            return 1 / Symbol("B", "the number of fits", len(self.b)) * total(self.b, term)
        unseen = self.now.code.unseen[:, self._rows]
        u = Symbol("u", "1 if the fit's sample left the row out", unseen, (self.b, self.i))
        return total(self.b, u * term) / total(self.b, u)

    def over_rows(self, variable: str, values: Symbol) -> Formula:
        n = Symbol("n", "the number of rows where it is measured", len(self.i))
        state, tex = self.now.state, rf"\text{{mean }}{TEX[variable]}"
        meaning = f"{names_so_far(state)[variable]}, over all rows"
        return Formula(tex, meaning, 1 / n * total(self.i, values), averaged(state, variable))


@phase("The truth, and the noise")
def truth(now: AnyMoment) -> Account:
    noise = number(now.state.expected_error)
    if now.data.regression:
        yield (
            "These points come from a ready shape, so the true function is known. The targets "
            f"scatter round it, and no model can predict that: the noise is {noise}."
        )
        s = Symbols(now)
        expr = Symbol(r"\sigma", "the targets' standard deviation", s.code("sigma"), s.i) ** 2
    else:
        yield (
            "These points come from a ready shape, so the best possible boundary is known: the "
            f"Bayes boundary. Where classes overlap, even it errs. The noise is {noise}."
        )
        s = Symbols(now)
        expr = (1 - total(s.c, s.truth**2)) / 2
    yield (at_row := s.define("noise", expr))
    yield s.over_rows("noise", at_row)


@phase("Fit to another sample")
def refit(now: AnyMoment) -> Account:
    state, kind = now.state, "squared error" if now.data.regression else "error rate"
    size, error = count(len(state.sample.points), "row"), number(state.expected_error)
    if state.shape:
        drawn, where = f"{size} are drawn afresh from the same shape", "on new points"
    else:
        left_out = int(np.sum(state.sample.counts == 0))
        drawn = f"{size} are drawn with replacement from the training set, leaving {left_out:,} out"
        where = "on the rows left out"
    yield (
        f"Sample {state.b + 1} of {state.samples}: {drawn}, and the model is fitted to them"
        f"{', and diverges' * state.model.diverged}. So far, the expected {kind} {where} is "
        f"{error}."
    )
    s = Symbols(now)
    if now.data.regression:
        expr = s.over_fits((s.y_hat - s.truth) ** 2)
        expr = expr + s.part("noise") if s.fresh else expr
    else:
        chances = np.take_along_axis(s.truth.value.T, s.y_hat.value.astype(int), axis=0)
        meaning = "the chance that the fit's class is right" if s.fresh else "1 if the fit is right"
        expr = s.over_fits(1 - Symbol("r", meaning, chances, (s.b, s.i)))
    yield (at_row := s.define("error", expr))
    yield s.over_rows("error", at_row)


@phase("Bias")
def bias(now: AnyMoment) -> Account:
    state, value = now.state, number(averaged(now.state, "bias2"))
    mean = "mean" if now.data.regression else "vote"
    if state.shape:
        yield (
            f"The {mean} of the {len(state.y_hat)} fits is what this model learns on average. Its "
            f"distance from the truth is the bias, which no averaging removes: bias² is {value}."
        )
    else:
        yield (
            f"The truth behind these rows is unknown, so the {mean} of the {len(state.y_hat)} fits "
            f"is compared with the targets. That gives bias² and noise together: {value}."
        )
    s = Symbols(now)
    if now.data.regression:
        centre = Formula(r"\bar{y}", "mean prediction", s.over_fits(s.y_hat), s.code("mean"))
        expr = (centre - s.truth) ** 2
    else:
        k = Symbol(r"\text{class}", "a class", np.arange(len(s.c)), s.c, among=s.c)
        shares = s.over_fits(indicator(s.y_hat, "=", k))
        centre = Formula("q", "share of the votes", shares, s.code("mean"), over=(s.i, s.c))
        expr = total(s.c, (centre - s.truth) ** 2) / 2
    yield centre
    yield (at_row := s.define("bias2", expr))
    yield s.over_rows("bias2", at_row)


@phase("Variance")
def variance(now: AnyMoment) -> Account:
    differ = "spread round their mean" if now.data.regression else "disagree"
    yield (
        f"The fits {differ} only because their samples differ. That is the variance: "
        f"{number(averaged(now.state, 'variance'))}. It is how much the model depends on which "
        "rows it happened to get."
    )
    s = Symbols(now)
    if now.data.regression:
        mean = Symbol(r"\bar{y}", "the mean prediction", s.code("mean"), s.i)
        expr = s.over_fits((s.y_hat - mean) ** 2)
    else:
        q = Symbol("q", "the class's share of the votes", s.code("mean"), (s.i, s.c))
        expr = (1 - total(s.c, q**2)) / 2
    yield (at_row := s.define("variance", expr))
    yield s.over_rows("variance", at_row)


@phase("Add the parts")
def add(now: AnyMoment) -> Account:
    state = now.state
    *parts, _ = names_so_far(state).items()
    terms = " + ".join(f"{number(averaged(state, part))} ({name})" for part, name in parts)
    yield (
        f"{terms} = {number(averaged(state, 'total'))}. That is the expected error, as it was "
        f"measured from the fits themselves: {number(state.expected_error)}."
    )
    s = Symbols(now)
    first, *rest = (s.part(part) for part, _ in parts)
    expr = sum(rest, start=first)
    yield (at_row := Formula(TEX["error"], "expected error at a row", expr, s.code("error")))
    yield s.over_rows("error", at_row)
