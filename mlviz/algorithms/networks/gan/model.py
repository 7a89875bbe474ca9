"""One of a GAN's two networks, with its weights and its optimizer."""

from dataclasses import dataclass, field, replace
from types import SimpleNamespace

import numpy as np

from mlviz.algorithms.descent.optimizers import Optimizer, optimizer_for
from mlviz.algorithms.networks.fit import backward, forward
from mlviz.algorithms.networks.gan.params import Params
from mlviz.algorithms.networks.layers import Architecture, Net
from mlviz.algorithms.variables import result_of
from mlviz.arrays import Floats


@dataclass
class Model:
    network: Architecture
    w: Floats
    optimizer: Optimizer
    _pass: SimpleNamespace = field(default_factory=SimpleNamespace)  # the last forward pass

    @classmethod
    def of(
        cls, network: Architecture, params: Params, rate: float, earlier: "Model | None"
    ) -> "Model":
        rule, w = replace(params, learning_rate=rate), np.zeros(network.starts[-1])
        optimizer = optimizer_for(rule, w, earlier.optimizer if earlier else None)
        return cls(network, earlier.w if earlier else w, optimizer)

    @property
    def net(self) -> Net:
        return self.network.at(self.w)

    def randomise(self, X: Floats, rng: np.random.Generator) -> None:
        self.w = self.network.random_weights(X, rng)

    def __call__(self, X: Floats) -> Floats:
        return self.net(X)

    def forward(self, X: Floats, frozen: bool = False) -> Floats:
        w = self.w if frozen else self.optimizer.look_ahead(self.w)
        W, b = self.network.unpack(w)
        z, a = result_of(forward(X, W, b, self.network.functions))
        vars(self._pass).update(W=W, z=z, a=a)  # in place, or each recorded step would keep one
        output: Floats = a[len(W)]
        return output

    def backward(self, error: Floats) -> Floats:
        last, f = self._pass, self.network.functions
        g: Floats = result_of(backward(error, last.W, last.z, last.a, f))
        return g

    def backward_to_input(self, error: Floats) -> Floats:
        W, z, f = self._pass.W, self._pass.z, self.network.functions
        for k in range(len(W), 0, -1):
            error = W[k].T @ (error * f[k].derivative(z[k]))
        return error

    def step(self, g: Floats) -> None:
        self.w = result_of(self.optimizer.update(self.w, g))
