"""Layers of units, and the two passes through them.

Arrays have a row for each unit and a column
for each point. Each pass yields once, with
whatever `show` makes of its result.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from mlviz.arrays import Floats

S = TypeVar("S")
Signals = tuple[Floats, ...]  # the inputs, then each layer
Masks = tuple[Floats | None, ...]  # on each layer's input
Pass = Generator[S, None, S]
LOG2_E = 1 / np.log(2)
CHUNK = 15_000  # signals of one layer that fit in the processor's cache


class Activation(NamedTuple):
    of: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats | float]  # from its output


def sigmoid(z: Floats) -> Floats:
    # Powers of 2 are the quickest to compute
    return np.asarray(1 / (1 + np.exp2(z * -LOG2_E)))


ACTIVATIONS = {
    "relu": Activation(lambda z: np.maximum(z, 0.0), lambda a: a > 0),
    "tanh": Activation(lambda z: 2 * sigmoid(2 * z) - 1, lambda a: 1.0 - a * a),
    "logistic": Activation(sigmoid, lambda a: a - a * a),
    "identity": Activation(lambda z: z, lambda a: 1.0),
}


@dataclass(frozen=True, eq=False)
class Net:
    sizes: tuple[int, ...]  # the inputs, then each layer
    activations: tuple[str, ...]  # of each layer
    w: Floats  # each layer's weights, then its biases

    @classmethod
    def random(
        cls, X: Floats, sizes: tuple[int, ...], bends: tuple[str, ...], rng: np.random.Generator
    ) -> "Net":
        """Glorot's weights, with biases that put
        each unit's bend among the points X.
        """
        inputs, parts = len(X), []
        for n, bend in zip(sizes, bends, strict=True):
            reach = np.sqrt(6 / (len(X) + n))
            W = rng.uniform(-reach, reach, (n, len(X)))
            z = W @ X
            off_centre = rng.uniform(-1, 1, n) * (bend != "identity")
            b = off_centre * z.std(axis=1) - z.mean(axis=1)
            parts += [W.ravel(), b]
            X = ACTIVATIONS[bend].of(z + b[:, None])
        return cls((inputs, *sizes), bends, np.concatenate(parts))

    def at(self, w: Floats) -> "Net":
        return Net(self.sizes, self.activations, w)

    @cached_property
    def layers(self) -> list[tuple[Floats, Floats, Activation]]:
        layers, start = [], 0
        for k, name in enumerate(self.activations):
            m, n = self.sizes[k : k + 2]
            end = start + m * n
            W = self.w[start:end].reshape(n, m)
            b = self.w[end : end + n, None]
            layers.append((W, b, ACTIVATIONS[name]))
            start = end + n
        return layers

    def is_weight(self) -> Floats:
        """1 for a weight and 0 for a bias."""
        parts = [np.repeat([1.0, 0.0], [m * n, n]) for m, n in pairwise(self.sizes)]
        return np.concatenate(parts)

    def part(self, first: int, last: int) -> "Net":
        """From one row of units to a later one."""
        ends = np.cumsum([0, *((m + 1) * n for m, n in pairwise(self.sizes))])
        w = self.w[ends[first] : ends[last]]
        return Net(self.sizes[first : last + 1], self.activations[first:last], w)

    @property
    def all_on(self) -> Masks:
        return (None,) * len(self.activations)

    def signals(self, X: Floats) -> Signals:
        return next(forward(self, X, self.all_on, lambda a: a))

    def __call__(self, X: Floats) -> Floats:
        size = max(CHUNK // max(self.sizes), 64)
        starts = range(0, X.shape[1] or 1, size)
        return np.hstack([self.signals(X[:, n : n + size])[-1] for n in starts])

    def gradient(self, a: Signals, error: Floats) -> tuple[Floats, Signals]:
        return next(backward(self, a, self.all_on, error, lambda *both: both))


def forward(net: Net, X: Floats, on: Masks, show: Callable[[Signals], S]) -> Pass[S]:
    # Forward: each layer weighs the one before
    a = [X]
    for k, (W, b, f) in enumerate(net.layers):
        z = W @ kept(a[k], on[k]) + b
        a.append(f.of(z))
    state = show(tuple(a))
    yield state
    return state


def backward(
    net: Net, a: Signals, on: Masks, error: Floats, show: Callable[[Floats, Signals], S]
) -> Pass[S]:
    # Backward: pass the blame from layer to
    # layer, by the chain rule
    blame = [error]
    g: list[Floats] = []
    for k in reversed(range(len(net.layers))):
        W, _, f = net.layers[k]
        dz = blame[0] * f.slope(a[k + 1])
        dW = dz @ kept(a[k], on[k]).T
        g[:0] = dW.ravel(), dz.sum(axis=1)
        blame.insert(0, kept(W.T @ dz, on[k]))
    mean = np.concatenate(g) / error.shape[1]
    state = show(mean, tuple(blame))
    yield state
    return state


def kept(a: Floats, mask: Floats | None) -> Floats:
    return a if mask is None else a * mask


def dropout(net: Net, share: float, points: int, rng: np.random.Generator) -> Masks:
    """Turns hidden units off, and the rest up to match."""
    if not share:
        return net.all_on
    draws = (rng.random((n, points)) for n in net.sizes[1:-1])
    return None, *((draw >= share) / (1 - share) for draw in draws)
