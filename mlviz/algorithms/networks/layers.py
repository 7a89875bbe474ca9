"""Layers of units. Arrays have a row for each unit and a column for each point."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Protocol

import numpy as np

from mlviz.arrays import Floats

ByLayer = dict[int, Floats]  # layers count from 1, and layer 0 is the input
Signals = tuple[Floats, ...]  # the inputs, then each layer
LOG2_E = 1 / np.log(2)
CHUNK = 15_000  # signals of one layer that fit in the processor's cache


class Activation(Protocol):
    def __call__(self, z: Floats) -> Floats: ...
    def derivative(self, z: Floats) -> Floats | float: ...


Activations = dict[int, Activation]


class Identity:
    def __call__(self, z: Floats) -> Floats:
        return z

    def derivative(self, z: Floats) -> float:
        return 1.0


class ReLU:
    def __call__(self, z: Floats) -> Floats:
        a: Floats = np.maximum(z, 0.0)
        return a

    def derivative(self, z: Floats) -> Floats:
        return z > 0


def sigmoid(z: Floats) -> Floats:
    # 1 / (1 + exp(-z)); powers of 2 are quicker
    a: Floats = 1 / (1 + np.exp2(z * -LOG2_E))
    return a


class Sigmoid:
    def __call__(self, z: Floats) -> Floats:
        return sigmoid(z)

    def derivative(self, z: Floats) -> Floats:
        a = sigmoid(z)
        slope: Floats = a - a * a
        return slope


class Tanh:
    def __call__(self, z: Floats) -> Floats:
        # tanh(z) = 2 / (1 + exp(-2z)) - 1
        a: Floats = 2 / (1 + np.exp2(z * (-2 * LOG2_E))) - 1
        return a

    def derivative(self, z: Floats) -> Floats:
        a = self(z)
        slope: Floats = 1.0 - a * a
        return slope


@dataclass(frozen=True, eq=False)
class Dropout:
    f: Activation
    mask: Floats  # 0 for a unit that is off, and 1 / (1 - p) for one that is kept

    def __call__(self, z: Floats) -> Floats:
        return self.f(z) * self.mask

    def derivative(self, z: Floats) -> Floats:
        return self.f.derivative(z) * self.mask


ACTIVATIONS: dict[str, Activation] = {
    "relu": ReLU(),
    "tanh": Tanh(),
    "logistic": Sigmoid(),
    "identity": Identity(),
}


def flatten(W: ByLayer, b: ByLayer) -> Floats:
    """Each layer's weights and then its biases, as one vector."""
    return np.concatenate([part.ravel() for k in sorted(W) for part in (W[k], b[k])])


@dataclass(frozen=True)
class Architecture:
    sizes: tuple[int, ...]  # the inputs, then each layer
    activations: tuple[str, ...]  # of each layer

    @cached_property
    def functions(self) -> Activations:
        return {k: ACTIVATIONS[name] for k, name in enumerate(self.activations, start=1)}

    @cached_property
    def starts(self) -> tuple[int, ...]:
        """Where each layer's weights begin in the vector of them all, and where that ends."""
        return tuple(np.cumsum([0, *((m + 1) * n for m, n in pairwise(self.sizes))]).tolist())

    def unpack(self, w: Floats) -> tuple[ByLayer, ByLayer]:
        W, b = {}, {}
        for k, (m, n) in enumerate(pairwise(self.sizes), start=1):
            first, last = self.starts[k - 1], self.starts[k]
            W[k] = w[first : last - n].reshape(n, m)
            b[k] = w[last - n : last, None]
        return W, b

    def random_weights(self, X: Floats, rng: np.random.Generator) -> Floats:
        W, b = {}, {}
        for k, n in enumerate(self.sizes[1:], start=1):
            # Glorot initialisation, with biases that
            # put each unit's bend among the points
            limit = np.sqrt(6 / (len(X) + n))
            W[k] = rng.uniform(-limit, limit, (n, len(X)))
            z = W[k] @ X
            off_centre = rng.uniform(-1, 1, n) * (self.activations[k - 1] != "identity")
            b[k] = off_centre * z.std(axis=1) - z.mean(axis=1)
            X = self.functions[k](z + b[k][:, None])
        return flatten(W, b)

    def is_weight(self) -> Floats:
        """1 for a weight and 0 for a bias."""
        parts = [np.repeat([1.0, 0.0], [m * n, n]) for m, n in pairwise(self.sizes)]
        return np.concatenate(parts)

    def at(self, w: Floats) -> "Net":
        return Net(self.sizes, self.activations, w)


@dataclass(frozen=True, eq=False)
class Net(Architecture):
    """An architecture with its weights, for pictures and predictions."""

    w: Floats

    @cached_property
    def layers(self) -> list[tuple[Floats, Floats, Callable[[Floats], Floats]]]:
        W, b = self.unpack(self.w)
        return [(W[k], b[k], f) for k, f in self.functions.items()]

    def part(self, first: int, last: int) -> "Net":
        """From one row of units to a later one."""
        w = self.w[self.starts[first] : self.starts[last]]
        return Net(self.sizes[first : last + 1], self.activations[first:last], w)

    def signals(self, X: Floats) -> Signals:
        a = [X]
        for W, b, f in self.layers:
            a.append(f(W @ a[-1] + b))
        return tuple(a)

    def __call__(self, X: Floats) -> Floats:
        size = max(CHUNK // max(self.sizes), 64)
        starts = range(0, X.shape[1] or 1, size)
        return np.hstack([self.signals(X[:, n : n + size])[-1] for n in starts])
