"""The formulas and the sentences that linear and logistic regression share."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.algorithms.descent import formulas as rules
from mlviz.algorithms.descent.settings import NAMES
from mlviz.algorithms.linear.basis import Basis, expand, term_name
from mlviz.algorithms.moment import AnyMoment, Ending
from mlviz.arrays import Ints
from mlviz.data.sample import Scaler
from mlviz.maths import Expr, Formula, Index, Symbol, indicator, norm, norm1, outer, total
from mlviz.scene.words import count, number

MOST_SUMMED = 5  # weights, for a matrix to be worked row by row
MEANINGS = rules.MEANINGS | {
    "X": "the features, a row for each point, with a first column of 1s",
    "w": "the weights, the intercept first",
    "strength": "the factor of the penalty",
    "l1": "the L1 penalty on each weight",
    "l2": "the L2 penalty on each weight",
    "batch": "the rows of this batch",
    "ahead": "where the gradient is measured: w, but for Nesterov",
    "y_hat": "the predictions",
    "error": "each prediction less its target",
    "proposed": "where the optimizer's step would take the weights",
    "ending": "why it should stop, if it should",
}


@dataclass(frozen=True, eq=False)
class Terms:
    """The symbols of one step. `strength` is the factor of the penalty."""

    now: AnyMoment
    strength: Expr

    @property
    def basis(self) -> Basis:
        basis: Basis = self.now.state.objective.basis
        return basis

    @cached_property
    def names(self) -> tuple[str, ...]:
        features = self.now.data.feature_names
        return "intercept", *(term_name(term, features) for term in self.basis.terms)

    @cached_property
    def classes(self) -> tuple[Index, ...]:
        """Softmax has a vector of weights for each class."""
        data = self.now.data
        if self.now.state.w.ndim == 1:
            return ()
        names = [data.class_name(k) for k in range(len(data.classes))]
        return (Index.of("k", "class", names, data.y[self.now.rows.chosen]),)

    @cached_property
    def batch(self) -> Index:
        return self.now.rows.only(vars(self.now.state).get("batch", slice(None)))

    def rows_of(self, i: Index) -> Ints | slice:
        every = slice(None)
        return vars(self.now.state).get("batch", every) if i is self.batch else every

    def where_measured(self) -> Symbol:
        """The weights at which the gradient was measured."""
        if self.now.params.optimizer != "nesterov" or "ahead" not in self.now.state:
            return self.weights()
        return self.vector("w'", "the weights, carried ahead by the momentum", self.now.code.ahead)

    def x(self, i: Index) -> Symbol:
        rows = self.rows_of(i)
        which = "rescaled features" if self.now.params.rescale else "features"
        meaning = f"the row's {which}, after a 1 for the intercept"
        return Symbol(r"\mathbf{x}", meaning, self.now.code.X[rows], i, labels=self.names)

    def vector(self, tex: str, meaning: str, value: object) -> Symbol:
        return Symbol(tex, meaning, value, self.classes, labels=self.names)

    def weights(self) -> Symbol:
        if self.now.state.phase in ("update", "newton_step"):
            return self.vector(r"w^{\text{new}}", "new weights", self.now.code.w)
        return self.vector("w", "the weights", self.now.code.w)

    def result(self, tex: str, meaning: str, expr: Expr, computed: object = None) -> Formula:
        return Formula(tex, meaning, expr, computed, labels=self.names)

    @cached_property
    def _scale(self) -> Symbol:
        scale = np.append(1, self.basis.scale)
        return Symbol("s", "each feature's scale", scale, labels=self.names)

    def rescaling(self, i: Index) -> Iterator[Formula]:
        now, basis = self.now, self.basis
        if not now.params.rescale:
            return
        centred = basis.centring.shift.any() or (basis.centring.scale != 1).any()
        meaning = "the row's terms, of z-scores" if centred else "the row's features as given"
        rows = self.rows_of(i)
        terms = expand(basis.centring.to_model(now.data.X[rows]), ((), *basis.terms)).T
        given = Symbol(r"x^{\text{given}}", meaning, terms, i, labels=self.names)
        mean = Symbol("m", "each feature's mean", np.append(0, basis.mean), labels=self.names)
        scaled = (given - mean) / self._scale
        yield self.result(
            r"\mathbf{x}",
            "rescaled features, which all that follows uses",
            scaled,
            now.code.X[rows],
        )

    def _penalised(self, w: Symbol) -> Expr:
        meaning = "the weights with the intercept set to 0, since it is not penalised"
        rest = self.vector(r"\tilde{w}", meaning, w.value * (np.arange(len(self.names)) > 0))
        return rest / self._scale if self.now.params.rescale else rest

    def penalty(self, w: Symbol) -> Iterator[Formula]:
        kind, u = self.now.params.penalty, self._penalised(w)
        if kind != "none":
            size = norm1(u) if kind == "l1" else norm(u) ** 2
            size = total(self.classes[0], size) if self.classes else size
            factor = self.strength if kind == "l1" else self.strength / 2
            computed = self.now.state.objective.penalty(w.value)
            yield Formula("P", f"{kind.upper()} penalty", factor * size, computed)

    def gradient(self, error: Expr, w: Symbol) -> Formula:
        """`error` runs over the batch, and `w` is where the gradient was measured."""
        now, i = self.now, self.batch
        n = Symbol("n" if len(i) == len(now.rows) else "n_b", "the number of rows summed", len(i))
        g = 1 / n * total(i, error * self.x(i))
        if now.params.penalty == "l2":
            u = self._penalised(w)
            g = g + self.strength * (u / self._scale if now.params.rescale else u)
        elif now.params.penalty == "l1":
            l1, weights = now.state.objective.penalty.l1, now.state.w
            cancelling = np.clip(-g.value / np.where(l1, l1, 1), -1, 1)
            signs = np.where(weights == 0, cancelling, np.sign(weights)) * (l1 > 0)
            meaning = (
                "subgradient of |w|: its sign, or at 0 whatever from −1 to 1 cancels the most; "
                "0 for the intercept"
            )
            sign = self.vector(r"\partial|w|", meaning, signs)
            g = g + self.strength * (sign / self._scale if now.params.rescale else sign)
        return self.result("g", "gradient of the loss", g, now.code.g)

    def scatter(self, weight: Expr | None = None) -> Expr | None:
        """Σ weight·x xᵀ, if it is small enough to be worked row by row."""
        if len(self.names) > MOST_SUMMED:
            return None
        x = self.x(self.now.rows)
        return total(self.now.rows, outer(x, x) if weight is None else weight * outer(x, x))

    def ridge(self) -> Expr:
        diagonal = np.append(0, self.basis.scale**-2.0)
        meaning = "the identity matrix, with 0 for the intercept"
        meaning += ", and divided by s²" * self.now.params.rescale
        return Symbol(r"\tilde{I}", meaning, np.diag(diagonal), labels=self.names)

    def update(self) -> Iterator[Formula]:
        code, state = self.now.code, self.now.state
        entries = rules.Entries(labels=self.names, over=self.classes)
        if "optimizer" not in state:
            eta = Symbol(r"\eta", "the learning rate", code.learning_rate)
            old = self.vector("w", "the weights before this step", code.before.w)
            step = old - eta * self.vector("g", "the gradient", code.g)
            yield self.result(r"w^{\text{new}}", "new weights", step, code.w)
        elif "proposed" not in state:
            rule = code.optimizer, code.before.optimizer
            yield from rules.update_formulas(entries, code.w, code.before.w, code.g, *rule)
        else:
            yield from self._truncated(entries)

    def _truncated(self, entries: rules.Entries) -> Iterator[Formula]:
        code, state = self.now.code, self.now.state
        rule = code.optimizer.rule, code.before.optimizer.rule
        averages, step = rules.updated(entries, code.before.w, code.g, *rule)
        for average in averages:
            if average.meaning == "velocity":  # the code has since truncated it
                average.computed = state.proposed - state.before.w
        proposed = self.result("w'", "the optimizer's step", step, code.proposed)
        yield from (*averages, proposed)
        old, free = state.before.w, state.objective.penalty.l1 == 0
        sides = np.where(old == 0, -np.sign(state.g), np.sign(old))
        meaning = "the side of 0 that each weight may be on"
        side = self.vector(r"\text{side}", meaning, np.where(free, np.sign(state.proposed), sides))
        kept = proposed * indicator(proposed * side, ">", 0)
        yield self.result(r"w^{\text{new}}", "new weights, stopped at 0", kept, code.w)

    def in_given_units(self) -> Iterator[Formula]:
        """Leads from the weights of the formulas to the coefficients of the user's features."""
        now, basis = self.now, self.basis
        if (
            now.params.degree > 1
            or self.classes
            or not (now.params.rescale or now.data.standardized)
        ):
            return
        names, scaler = self.names[1:], now.data.scaler
        own = Scaler(scaler.shift[basis.columns], scaler.scale[basis.columns])
        s = Symbol("s'", "what each feature was divided by", basis.scale * own.scale, labels=names)
        m = Symbol("m'", "what was taken from it first", own.to_user(basis.mean), labels=names)
        rest = Symbol("w_{1:}", "the weights after the intercept", now.code.w[1:], labels=names)
        given = basis.in_user_units(now.state.w[None], scaler)[0]
        meaning = "coefficients of the features in their own units"
        yield (beta := Formula(r"\beta", meaning, rest / s, given[1:], labels=names))
        first = Symbol("w_0", "the first weight", now.code.w[0])
        yield Formula(r"\beta_0", "intercept in those units", first - beta @ m, given[0])


def method_name(now: AnyMoment) -> str:
    if now.params.optimizer != "sgd":
        return NAMES[now.params.optimizer]
    kind = {"batch": "Batch", "mini-batch": "Mini-batch", "stochastic": "Stochastic"}
    return f"{kind[now.params.solver]} gradient descent"


def gradient_sentence(now: AnyMoment, error: str) -> str:
    n = len(now.state.error)
    rows = f"all {n:,} rows" if n == len(now.data.X) else f"a batch of {count(n, 'row')}"
    penalty = ", plus the penalty's gradient" * (now.params.penalty != "none")
    return f"The gradient is the mean over {rows} of error ({error}) times features{penalty}."


def update_sentence(now: AnyMoment, effect: str = "") -> str:
    state, outcome = now.state, now.loss_change()
    if now.loss > now.columns["loss"][now.step - 1]:
        outcome += ": it overshot" if now.params.solver == "batch" else ": one batch can mislead"
    distance = number(float(np.linalg.norm(state.w - state.before.w)))
    return f"{method_name(now)} {effect or f'moves the weights by {distance}'}. {outcome}."


def why_unconverged(now: AnyMoment) -> str:
    params = now.params
    iterations, rate = count(now.state.iteration, "iteration"), number(params.learning_rate)
    scaling = "" if params.rescale or now.data.standardized else ", or turn on Standardize"
    if now.ending is Ending.DIVERGED:
        return (
            f"Diverged: the loss shot up to {number(now.loss)}. "
            f"Lower the learning rate, {rate}{scaling}."
        )
    if params.solver != "batch":
        return (
            f"Stopped after {iterations}. Small batches keep the weights jittering; "
            "a lower learning rate calms them."
        )
    if (np.diff(now.trail("loss")[-40:]) > 1e-9).any():
        return (
            f"The loss was still oscillating after {iterations}. Lower the learning rate, {rate}."
        )
    return (
        f"The loss was still falling after {iterations}. "
        f"Allow more, or raise the learning rate{scaling}."
    )
