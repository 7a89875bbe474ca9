"""What a network is asked to learn: its inputs, the outputs wanted, and the loss."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise
from typing import ClassVar

import numpy as np

from mlviz.algorithms.cross_entropy import point_losses, probability
from mlviz.algorithms.networks.layers import Architecture, Net
from mlviz.arrays import Floats
from mlviz.data.plane import spread
from mlviz.data.sample import Sample, Scaler

MOST_WEIGHTS = 50_000
MOST_SIGNALS = 10_000_000  # points times units


@dataclass(frozen=True, eq=False)
class Inputs:
    """Turns the model's rows into the network's inputs, a row for each."""

    scaler: Scaler
    kinds: tuple[str, ...] = ("linear",)

    def __call__(self, X: Floats) -> Floats:
        x = np.ascontiguousarray(self.scaler.to_model(X).T)
        if self.kinds == ("linear",):
            return x
        return np.concatenate([_expand(x, kind) for kind in self.kinds])

    def names(self, features: tuple[str, ...]) -> list[str]:
        forms = {"linear": "{}", "squares": "{}²", "products": "{}·{}", "sines": "sin 2{}"}
        return [
            forms[kind].format(*names)
            for kind in self.kinds
            for names in combinations(features, 1 + (kind == "products"))
        ]


def _expand(x: Floats, kind: str) -> Floats:
    if kind == "products":
        first, second = np.triu_indices(len(x), 1)
        return np.asarray(x[first] * x[second])
    return x if kind == "linear" else x * x if kind == "squares" else np.sin(2 * x)


def input_count(features: int, kinds: tuple[str, ...]) -> int:
    return sum(features * (features - 1) // 2 if kind == "products" else features for kind in kinds)


def even_scaler(X: Floats) -> Scaler:
    """Centres, and scales every column alike, so that shapes and nearness are kept."""
    centre = X.mean(axis=0)
    size = np.sqrt(np.mean((X - centre) ** 2))
    return Scaler(centre, np.full(X.shape[1], size if size > 1e-13 * np.abs(X).max() else 1.0))


@dataclass(frozen=True, eq=False)
class Task:
    listed: ClassVar[bool] = False  # its arrays are the code's X and Y

    inputs: Inputs
    targets: Scaler | None  # from the outputs to the values they stand for; None for classes
    A: Floats  # inputs x points
    Y: Floats  # outputs x points
    A_test: Floats
    Y_test: Floats

    @classmethod
    def supervised(cls, data: Sample, kinds: tuple[str, ...]) -> "Task":
        """Pixels are scaled to run from 0 to 1, and Standardize scales a target too."""
        pixels = data.points.image_shape is not None and not data.standardized
        darkest = (np.abs(data.X).max() or 1.0) if pixels else 1.0
        inputs = Inputs(Scaler(np.zeros(data.X.shape[1]), np.full(data.X.shape[1], darkest)), kinds)
        truth, X_test = data.points.truth[data.is_test], data.X_test
        if data.regression:
            y = data.y[:, None]
            targets = Scaler(y.mean(axis=0), spread(y) if data.standardized else np.ones(1))
            Y, Y_test = targets.to_model(y.T), targets.to_model(truth[None])
            return cls(inputs, targets, inputs(data.X), Y, inputs(X_test), Y_test)
        # Two classes share one output. A class that was never trained on has no loss.
        first, known = int(len(data.classes) == 2), np.isin(truth, data.classes)
        Y = np.eye(len(data.classes))[first:, data.y]
        Y_test = 1.0 * (data.classes[first:, None] == truth[known])
        return cls(inputs, None, inputs(data.X), Y, inputs(X_test[known]), Y_test)

    @classmethod
    def copying(cls, data: Sample, scaler: Scaler) -> "Task":
        inputs = Inputs(scaler)
        A, A_test = inputs(data.X), inputs(data.X_test)
        return cls(inputs, scaler, A, A, A_test, A_test)

    @property
    def loss_unit(self) -> float:
        """Turns a loss into the units of the values predicted."""
        return float(self.targets.scale[0] ** 2) if self.targets else 1.0

    def prediction(self, z: Floats) -> Floats:
        # The output itself, or its sigmoid or softmax
        return z if self.targets else probability(z)

    def losses(self, z: Floats, Y: Floats) -> Floats:
        return np.asarray(((z - Y) ** 2).sum(axis=0) / 2) if self.targets else point_losses(z, Y)

    def outputs(self, network: Architecture, w: Floats) -> Floats:
        """For the training rows. A step's loss and its accuracy share this one pass."""
        return _outputs(self, network, w.tobytes())

    def loss(self, network: Architecture, w: Floats) -> float:
        return _loss(self, network, w.tobytes())

    def test_loss(self, net: Net) -> float:
        return float(self.losses(net(self.A_test), self.Y_test).mean()) if self.Y_test.size else 0.0

    def decided(self, z: Floats) -> Floats:
        """The values or the classes that those outputs stand for."""
        if self.targets:
            return self.targets.to_user(z[0])
        return np.asarray(z[0] > 0 if len(z) == 1 else z.argmax(axis=0), dtype=int)

    def baseline_loss(self) -> float:
        """Of the best prediction that ignores the inputs."""
        mean = self.Y.mean(axis=1, keepdims=True)
        if not self.targets:
            mean = np.log(mean / (1 - mean) if len(mean) == 1 else mean)
        return float(self.losses(mean + 0 * self.Y, self.Y).mean())


@lru_cache(maxsize=3)
def _outputs(task: Task, network: Architecture, w: bytes) -> Floats:
    return network.at(np.frombuffer(w))(task.A)


@lru_cache(maxsize=3)
def _loss(task: Task, network: Architecture, w: bytes) -> float:
    return float(task.losses(_outputs(task, network, w), task.Y).mean())


def size_objection(points: int, *networks: tuple[int, ...]) -> str:
    weights = sum((m + 1) * n for s in networks for m, n in pairwise(s))
    units = sum(map(sum, networks))
    if weights > MOST_WEIGHTS:
        return (
            f"This would take {weights:,} weights, and the limit is {MOST_WEIGHTS:,}. "
            "Use fewer units or fewer inputs."
        )
    if points * units > MOST_SIGNALS:
        return (
            f"A network of {units:,} units can learn from at most {MOST_SIGNALS // units:,} "
            f"points, not {points:,}. Use fewer units or fewer points."
        )
    return ""
