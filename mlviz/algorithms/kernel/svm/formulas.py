"""The symbols of one machine at one step, and the formulas that several phases share."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlviz.algorithms.kernel.machine import active_machine
from mlviz.algorithms.kernel.svm.params import Params
from mlviz.algorithms.moment import Moment
from mlviz.arrays import Bools, Ints
from mlviz.data.sample import Sample
from mlviz.maths import (
    Constant,
    Expr,
    Formula,
    Index,
    Symbol,
    exp,
    maximum,
    minimum,
    norm,
    sqrt,
    total,
)
from mlviz.maths.notation import Digits, Name, Notation, joined, row
from mlviz.maths.sums import MOST_TERMS
from mlviz.maths.writing import Pen, Piece

Now = Moment[Sample, Params]

MOST_CELLS = 100_000  # of the kernel matrix in one formula
DRIFT = 1e-4  # the code updates its errors thousands of times, where a formula starts afresh
I_UP, I_LOW = r"I_{\text{up}}", r"I_{\text{low}}"
OUTPUT = "output, before the intercept b is added"


class RowSet(Symbol):
    """Row numbers, written in braces."""

    def in_numbers(self, pen: Pen, figures: int) -> Piece:
        members: list[Notation] = [Digits(f"{n:.0f}") for n in self.value[: MOST_TERMS + 1]]
        if len(members) > MOST_TERMS:
            members[4:] = [Name(r"\ldots")]
        return Piece(row(Name(r"\{"), joined(members, ","), Name(r"\}")), self.value)


class Terms:
    """The letters i and j are the pair's, so rows go by n and m, as in Bishop."""

    def __init__(self, now: Now) -> None:
        self.now, self.code, self.machine = now, now.code, active_machine(now.state)
        self.problem = self.machine.problem
        self.kernel, self.X = self.problem.kernel, self.problem.X
        self.n = now.rows.only(self.problem.rows).called("n")
        self.names = now.data.feature_names
        self.several = len(now.state.ensemble.untrained) > 1

    @property
    def C(self) -> Symbol:
        return Symbol("C", "the regularisation parameter", self.code.C)

    def computed(self, name: str, otherwise: Any) -> Any:
        """Only the last step's code has the solution's variables."""
        return getattr(self.code, name) if name in self.now.state else otherwise

    def among(self, chosen: Bools, letter: str, under: str) -> tuple[Index, Ints]:
        places = np.flatnonzero(chosen)
        return self.n.only(places, under).called(letter), places

    def y(self, index: Index, places: Any = slice(None)) -> Symbol:
        meaning = "the class: −1 for the first and +1 for the second"
        return Symbol("y", meaning, self.code.y[places], index)

    def alpha(self, index: Index, places: Ints | slice) -> Symbol:
        return Symbol(r"\alpha", "the Lagrange multiplier", self.code.alpha[places], index)

    def E(self, index: Index, places: Any = slice(None)) -> Symbol:
        meaning = "the error u − y, where u = Σ α y K is the output before b is added"
        return Symbol("E", meaning, self.code.E[places], index)

    def point(self, tex: str, places: Any, over: Index | tuple[()] = ()) -> Expr:
        """Less the centre, where the kernel measures from there and that shows."""
        x = Symbol(tex, "the point", self.X[places], over, labels=self.names)
        if self.kernel.name == "rbf" or not self.kernel.origin.any():
            return x
        centre = Symbol(r"\bar{x}", "the mean point", self.kernel.origin, labels=self.names)
        return x - centre

    def kernel_of(self, a: Expr, b: Expr) -> Expr:
        kernel = self.kernel
        gamma = Symbol(r"\gamma", "the kernel coefficient", kernel.gamma)
        if kernel.name == "rbf":
            return exp(-gamma * norm(a - b) ** 2)
        if kernel.name == "poly":
            constant = Symbol("r", "the constant coef0", kernel.coef0)
            return (gamma * (a @ b) + constant) ** Symbol("d", "the degree", kernel.degree)
        return a @ b + norm(a) ** 2 * norm(b) ** 2 if kernel.name == "lifted" else a @ b

    def support(self, letter: str) -> tuple[Index, Ints]:
        """While there are none, any row will do: its term is 0."""
        support = self.machine.support
        return self.among(support if support.any() else ~support, letter, rf"{letter} \in S")

    def expansion(self, n: Index, rows: Any) -> Expr | None:
        """The sum over the support vectors for those rows, unless it has too many terms."""
        m, places = self.support("m")
        if len(n) * len(m) > MOST_CELLS:
            return None
        values = self.kernel(self.X[rows], self.X[places])
        K = Symbol("K", "the kernel of two rows", values, (n, m))
        return total(m, self.alpha(m, places) * self.y(m, places) * K)

    def weights(self) -> Formula:
        """The vector w of a linear machine, or else its squared length, through the kernel."""
        machine, (n, places) = self.machine, self.support("n")
        signed = self.alpha(n, places) * self.y(n, places)
        if self.kernel.name == "linear":
            w = total(n, signed * self.point("x", places, n))
            meaning, computed = "weights, from the support vectors S", self.computed("w", machine.w)
            return Formula("w", meaning, w, computed, labels=self.names)
        inner = self.expansion(n, places) or self.E(n, places) + self.y(n, places)
        meaning = "squared norm of the weights, from the support vectors S"
        squared, computed = total(n, signed * inner), self.computed("w_squared", machine.w_squared)
        return Formula(r"\|w\|^2", meaning, squared, computed, tolerance=DRIFT)

    def margin(self, w: Formula) -> Iterator[Formula]:
        if self.machine.margin is not None:
            computed = self.computed("margin", self.machine.margin)
            meaning = "margin width" + ("" if w.rank else ", in the kernel's feature space")
            width = 2 / (norm(w) if w.rank else sqrt(w))
            yield Formula(r"\text{margin}", meaning, width, computed, tolerance=DRIFT)

    def intercept(self) -> list[Symbol]:
        """Its formula, after any sets that it needs."""
        alpha, C = self.machine.alpha, self.problem.C
        computed = self.computed("b", self.machine.b)
        if (free := (alpha > 0) & (alpha < C)).any():
            n, places = self.among(free, "n", r"n \in M")
            size = Symbol("N_M", "the number of rows in M", len(n))
            meaning = "intercept, from the rows M that have 0 < α < C"
            return [Formula("b", meaning, -(1 / size) * total(n, self.E(n, places)), computed)]
        in_up, in_low = self.machine.index_sets
        up, ups = self.among(in_up, "n", rf"n \in {I_UP}")
        low, lows = self.among(in_low, "n", rf"n \in {I_LOW}")
        ends = minimum(up, self.E(up, ups)) + maximum(low, self.E(low, lows))
        meaning = "intercept, midway in its range as every α is 0 or C"
        return [*self.index_sets(), Formula("b", meaning, -(ends / 2), computed)]

    def index_sets(self) -> tuple[RowSet, RowSet]:
        up, low = (self.n.numbers[members] for members in self.machine.index_sets)
        return (
            RowSet(I_UP, "rows with y = +1 and α < C, or y = −1 and α > 0", up),
            RowSet(I_LOW, "rows with y = +1 and α > 0, or y = −1 and α < C", low),
        )

    def dual(self, w: Formula) -> Iterator[Formula]:
        (n, places), now = self.support("n"), self.now
        W = total(n, self.alpha(n, places)) - half_squared(w)
        computed = self.code.W if now.state.phase == "optimise" else self.machine.dual_objective
        if not self.several:
            yield Formula("W", now.loss_name, W, computed, tolerance=DRIFT)
            return
        yield (own := Formula("W", "this machine's dual objective", W, computed, tolerance=DRIFT))
        others = Symbol(r"W_{\text{others}}", "the other machines' total", now.state.others)
        yield Formula(r"W_{\text{all}}", now.loss_name, own + others, now.loss, tolerance=DRIFT)


def half_squared(w: Formula) -> Expr:
    return Constant(1) / 2 * (norm(w) ** 2 if w.rank else w)
