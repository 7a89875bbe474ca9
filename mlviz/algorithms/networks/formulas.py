"""The forward pass, the loss and backpropagation as formulas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mlviz.algorithms.cross_entropy_formulas import cross_entropy_of, probability_of
from mlviz.algorithms.networks.layers import Dropout
from mlviz.maths import (
    Constant,
    Expr,
    Formula,
    Index,
    Symbol,
    indicator,
    norm,
    outer,
    relu,
    sigmoid,
    tanh,
    total,
)
from mlviz.maths.code import Code, value_of

MOST_TERMS = 2_000_000  # of a layer's gradient, for it to be worked row by row


def layer(letter: str, k: int) -> str:
    return f"{letter}^{{({k})}}"


def activated(name: str, z: Expr) -> Expr:
    return z if name == "identity" else {"relu": relu, "tanh": tanh, "logistic": sigmoid}[name](z)


def derivative(name: str, z: Expr, a: Expr) -> Expr | None:
    """None stands for 1."""
    if name == "relu":
        return indicator(z, ">", 0)
    return {"tanh": 1 - a**2, "logistic": a * (1 - a)}.get(name)


@dataclass(frozen=True, eq=False)
class Pass:
    """One batch's way through one network. `code` has its W, b, f, z and a, and then delta."""

    code: Any
    i: Index  # over the batch
    activations: Sequence[str]
    input_names: Sequence[str] = ()

    def _units(self, letter: str, k: int, meaning: str, value: Code) -> Symbol:
        labels = () if k else self.input_names
        return Symbol(layer(letter, k), meaning, value.T, self.i, labels=labels)

    def W(self, k: int) -> Symbol:
        return Symbol(layer("W", k), f"layer {k}'s weights, a row for each unit", self.code.W[k])

    def z(self, k: int) -> Symbol:
        return self._units("z", k, f"weighted sums of layer {k}", self.code.z[k])

    def a(self, k: int) -> Symbol:
        meaning = f"activations of layer {k}" if k else "the inputs"
        return self._units("a", k, meaning, self.code.a[k])

    def delta(self, k: int) -> Symbol:
        return self._units(r"\delta", k, f"∂ℓ/∂z at layer {k}", self.code.delta[k])

    def mask(self, k: int) -> Symbol | None:
        if not isinstance(value_of(self.code.f[k]), Dropout):
            return None
        meaning = "dropout: 0 for a unit that is off, and 1/(1 − p) for the rest"
        return self._units("m", k, meaning, self.code.f[k].mask)

    def forward(self, k: int) -> Iterator[Formula]:
        b = Symbol(layer("b", k), f"layer {k}'s biases", self.code.b[k][:, 0])
        weighted = self.W(k) @ self.a(k - 1) + b
        yield (z := Formula(layer("z", k), self.z(k).meaning, weighted, self.code.z[k].T))
        a, mask = activated(self.activations[k - 1], z), self.mask(k)
        if (a := a if mask is None else mask * a) is not z:
            yield Formula(layer("a", k), self.a(k).meaning, a, self.code.a[k].T)

    def slope(self, k: int, z: Expr, a: Expr, mask: Expr | None) -> Expr | None:
        name = self.activations[k - 1]
        slope = derivative(name, z, a if mask is None else activated(name, z))
        return slope if mask is None else mask if slope is None else mask * slope

    def backward(self, k: int) -> Formula:
        """A hidden layer's δ."""
        back = self.W(k + 1).T @ self.delta(k + 1)
        slope = self.slope(k, self.z(k), self.a(k), self.mask(k))
        meaning = f"∂ℓ/∂z at layer {k}, from layer {k + 1}'s"
        meaning += " and the activation's derivative" * (slope is not None)
        delta = back if slope is None else back * slope
        return Formula(layer(r"\delta", k), meaning, delta, self.code.delta[k].T)

    @cached_property
    def n(self) -> Symbol:
        return Symbol("n_b", "the number of rows in the batch", len(self.i))

    def gradients(self, k: int) -> Iterator[Formula]:
        code, delta, a = self.code, self.delta(k), self.a(k - 1)
        if delta.value.size * a.value.shape[1] <= MOST_TERMS:
            summed = total(self.i, outer(delta, a))
        else:
            deltas = Symbol(layer(r"\Delta", k), "a column of δ for each row", code.delta[k])
            summed = deltas @ Symbol(layer("A", k - 1), "and one of a", code.a[k - 1]).T
        meaning = f"gradient of the batch's loss for layer {k}'s"
        yield Formula(
            rf"\nabla {layer('W', k)}", f"{meaning} weights", 1 / self.n * summed, code.dW[k]
        )
        biases = 1 / self.n * total(self.i, delta)
        yield Formula(rf"\nabla {layer('b', k)}", f"{meaning} biases", biases, code.db[k])

    def chain_rule(self, unit: int, source: int) -> Iterator[Formula]:
        """For the first layer's weight from an input to a unit."""
        code, i, w = self.code, self.i, f"w_{{{unit + 1},{source + 1}}}"
        x = Symbol(rf"x_{{<i>,{source + 1}}}", "the input, which is ∂z/∂w", code.a[0][source], i)
        if len(self.activations) == 1:
            factors: Expr = Symbol(
                r"\frac{\partial \ell_{<i>}}{\partial z}", "its δ", code.delta[1][unit], i
            )
        else:
            leaving = Symbol("u", "the weights that leave the unit", code.W[2][:, unit])
            tex, meaning = (
                r"\frac{\partial \ell_{<i>}}{\partial a}",
                f"how the loss depends on unit {unit + 1} of layer 1",
            )
            yield (factors := Formula(tex, meaning, leaving @ self.delta(2)))
            z = Symbol("z", "the unit's weighted sum", code.z[1][unit], i)
            a = Symbol("a", "its activation", code.a[1][unit], i)
            mask = (
                None
                if self.mask(1) is None
                else Symbol("m", "its dropout mask", code.f[1].mask[unit], i)
            )
            if (slope := self.slope(1, z, a, mask)) is not None:
                tex = r"\frac{\partial a_{<i>}}{\partial z}"
                yield (slope := Formula(tex, "the activation's derivative there", slope))
                factors = factors * slope
        meaning = f"chain rule for one weight, from input {source + 1} to unit {unit + 1}"
        yield (
            own := Formula(rf"\frac{{\partial \ell_{{<i>}}}}{{\partial {w}}}", meaning, factors * x)
        )
        mean, tex = 1 / self.n * total(i, own), rf"\frac{{\partial L}}{{\partial {w}}}"
        yield Formula(tex, "its mean over the batch", mean, code.dW[1][unit, source])


def row_loss(
    z: Any, Y: Any, i: Index, classes: Sequence[str], computed: Any = None
) -> Iterator[Formula]:
    """`z` and `Y` have a row for each point. With no classes, it is half the squared error."""
    if not classes:
        y_hat = Symbol(r"\hat{y}", "the network's output", z, i)
        half = Constant(1) / 2 * norm(y_hat - Symbol("y", "the target", Y, i)) ** 2
        yield Formula(r"\ell", "half the row's squared error", half)
        return
    k: Index | None = None
    first: tuple[Any, ...] = (slice(None), 0)
    meaning = f"1 for class {classes[-1]} and 0 for {classes[0]}"
    if len(classes) > 2:
        k = Index.of("k", "class", classes, int(value_of(Y)[i.chosen].argmax()))
        first, meaning = (...,), "1 for the row's class and 0 for the others"
    over = (i,) if k is None else (i, k)
    score = Symbol("z", "the output layer's weighted sum", z[first], over)
    p = probability_of(r"\hat{y}", score, i, k, computed[first])
    yield from (p, cross_entropy_of(score, p, Symbol("y", meaning, Y[first], over), i, k))
