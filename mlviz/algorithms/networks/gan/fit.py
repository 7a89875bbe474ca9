"""A generative adversarial network. Arrays have a column for each point."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.cross_entropy import point_losses
from mlviz.algorithms.networks.gan.model import Model
from mlviz.algorithms.networks.gan.params import Params
from mlviz.algorithms.networks.layers import Architecture
from mlviz.algorithms.networks.task import even_scaler
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats
from mlviz.data.sample import Sample

NOISE = 2  # numbers that the generator is fed
WATCHED = 400  # samples that are followed
ITERATIONS_A_STEP = 5


def initialise(X: Floats, noise: Floats, G: Model, D: Model, rng: np.random.Generator) -> Steps:
    # G turns noise into points, and D scores how
    # real a point looks. Both start at random
    G.randomise(noise, rng)
    D.randomise(X, rng)
    yield "initialise"


def train(
    X: Floats, G: Model, D: Model, n: int, rng: np.random.Generator, iteration: int, max_iter: int
) -> Steps:
    while iteration < max_iter:
        # Train D to tell real (1) from generated (0)
        batch = rng.integers(X.shape[1], size=n)
        real = X[:, batch]
        fake = G(rng.normal(size=(NOISE, n)))
        x, y = np.hstack([real, fake]), np.repeat([1, 0], n)
        score = D.forward(x)
        loss = cross_entropy(score, y)
        g = D.backward(sigmoid(score) - y)
        D.step(g)
        yield "discriminator"

        # Train G so that D calls its samples real
        z = rng.normal(size=(NOISE, n))
        fake = G.forward(z)
        score = D.forward(fake, frozen=True)
        loss = cross_entropy(score, np.ones(n))
        dx = D.backward_to_input(sigmoid(score) - 1)
        g = G.backward(dx)
        G.step(g)
        iteration += 1
        yield "generator"

        if iteration % ITERATIONS_A_STEP == 0 or iteration == max_iter:
            # See how D rates the generator's samples
            ratings = sigmoid(D(G(z)))
            mean_rating = ratings.mean()
            yield "iterations"
    return "step_limit"


def sigmoid(score: Floats) -> Floats:
    # This is 1 / (1 + exp(-score)), without the overflow
    p: Floats = (1 + np.tanh(score / 2)) / 2
    return p


def cross_entropy(score: Floats, y: Floats) -> float:
    return float(point_losses(score, y[None]).mean())


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    scaler = start.scaler if start else even_scaler(data.X)
    X, units = np.ascontiguousarray(scaler.to_model(data.X).T), params.hidden_layer_sizes
    X.flags.writeable = False
    activations = *[params.activation] * len(units), "identity"
    networks = (NOISE, *units, len(X)), (len(X), *units, 1)
    rates = params.learning_rate, params.discriminator_rate
    G, D = (
        Model.of(
            Architecture(sizes, activations), params, rate, vars(start)[name] if start else None
        )
        for name, sizes, rate in zip("GD", networks, rates, strict=True)
    )
    noise = start.noise if start else random.init.normal(size=(NOISE, WATCHED))
    iteration = start.iteration if start else 0
    if start is None:
        yield from initialise(X, noise, G, D, random.init)
    n, most = params.batch_size, params.max_iter
    return (yield from train(X, G, D, n, random.batches, iteration, most))
