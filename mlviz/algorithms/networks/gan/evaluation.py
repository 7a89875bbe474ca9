"""How near a GAN's samples are to the real points, and how the discriminator rates both."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlviz.algorithms.cross_entropy import point_losses, probability
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Floats, Ints, read_only

MOST_COMPARED = 300  # real points
NEAR = 0.15  # of the points' spread, unless they lie further apart than that


class Evaluation(NamedTuple):
    to_fake: float  # the mean distance from a real point to the nearest sample
    to_real: float
    coverage: float  # the share of real points with a sample near
    precision: float  # the share of samples with a real point near
    real_score: float
    fake_score: float
    discriminator_loss: float
    generator_loss: float


def _squared_distances(first: Floats, second: Floats) -> Floats:
    squares = (first**2).sum(axis=0)[:, None] + (second**2).sum(axis=0)
    squares -= 2 * first.T @ second
    return np.asarray(squares)


def _root(squares: Floats) -> Floats:
    return np.asarray(np.sqrt(np.maximum(squares, 0)))


def compared(state: Variables) -> Ints:
    """The rows that the samples are compared with."""
    return _drawn_rows(state.X.shape[1])


@lru_cache(maxsize=8)
def _drawn_rows(rows: int) -> Ints:
    return read_only(np.random.default_rng(0).permutation(rows)[:MOST_COMPARED].copy())


@lru_cache(maxsize=8)
def evaluate(state: Variables) -> Evaluation:
    real, fake = state.X[:, compared(state)], state.G(state.noise)
    apart = _squared_distances(real, fake)
    to_fake, to_real = _root(apart.min(axis=1)), _root(apart.min(axis=0))
    own = _squared_distances(real[:, :40], real)
    near = max(NEAR, 1.5 * float(np.median(_root(np.partition(own, 1, axis=1)[:, 1]))))
    on_real, on_fake = state.D(real), state.D(fake)
    missed = point_losses(on_real, np.ones(1)).mean() + point_losses(on_fake, np.zeros(1)).mean()
    found = (
        to_fake.mean() * state.scaler.scale[0],
        to_real.mean() * state.scaler.scale[0],
        np.mean(to_fake < near),
        np.mean(to_real < near),
        probability(on_real).mean(),
        probability(on_fake).mean(),
        missed / 2,
        point_losses(on_fake, np.ones(1)).mean(),
    )
    return Evaluation(*map(float, found))


def chamfer_distance(state: Variables) -> float:
    return (evaluate(state).to_fake + evaluate(state).to_real) / 2
