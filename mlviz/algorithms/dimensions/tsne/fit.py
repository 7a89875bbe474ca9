"""t-SNE, with the exact gradient."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.dimensions import affinities
from mlviz.algorithms.dimensions.affinities import divergence, forces
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Number, Place
from mlviz.arrays import Floats
from mlviz.data.sample import Sample

SPECK = 1e-4  # the spread of the first map
EARLY = 250  # iterations with exaggeration
LONGEST_STEP = 25  # iterations
SETTLED = 0.002  # of the divergence, in such a step
TRIES_SHOWN = 7
MOST_TRIES = 60


@dataclass(frozen=True)
class Params:
    perplexity: Annotated[
        float,
        Number(
            "Perplexity",
            "About how many neighbours each point cares for.",
            slider=(2, 100),
            log=True,
            least=1,
            main=True,
        ),
    ] = 30
    early_exaggeration: Annotated[
        float,
        Number(
            "Early exaggeration",
            f"How many times harder neighbours pull in the first {EARLY} iterations.",
            slider=(1, 32),
            log=True,
            least=1,
            most=1000,
            main=True,
        ),
    ] = 12
    learning_rate: Annotated[
        float | str,
        Number(
            "Learning rate",
            "How far the points move. Auto is a quarter of their number, over the exaggeration.",
            slider=(1, 1000),
            log=True,
            most=1e6,
            words=("auto",),
        ),
    ] = "auto"
    max_iter: Annotated[
        int,
        Number(
            "Most iterations",
            "When to give up.",
            slider=(250, 2000),
            log=True,
            whole=True,
            least=1,
            most=100_000,
        ),
    ] = 1000
    follow: Annotated[
        tuple[float, float] | None,
        Place("", "The point whose neighbours are shown.", look=True, public=False),
    ] = None


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    Y: Floats  # the map
    beta: Floats  # each point's 1 / (2 sigma²)
    reached: Floats  # the perplexity that gives it
    goal: float
    tries: int
    P: Floats | None = None
    kl: float = 0
    kl_before: float = 0
    iteration: int = 0

    def moved(self, Y: Floats, kl: float, t: int) -> "State":
        phase = "exaggerate" if t <= EARLY else "settle"
        return replace(self, phase=phase, Y=Y, kl=kl, kl_before=self.kl, iteration=t)


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    n = len(data.X)
    Y = SPECK * random.init.normal(size=(n, 2))
    D = affinities.distances(data.X)
    state = yield from calibrate(D, Y, params)

    # Make each pair agree on how close it is
    p, _ = affinities.neighbours(D, state.beta)
    P = affinities.compact((p + p.T) / (2 * n))
    del p, D
    kl = divergence(P, Y)
    state = replace(state, phase="pair", P=P, kl=kl)
    yield state

    for t in range(1, params.max_iter + 1):
        if t in (1, EARLY + 1):
            step, gain = 0 * Y, np.ones_like(Y)
            rate = learning_rate(params, n, t)

        # Neighbours pull, and all points push.
        # Early on, the pull is exaggerated
        pull, push = forces(P, Y)
        g = -(boost(params, t) * pull + push)
        # Speed up where the way stays the same
        steady = g * step < 0
        gain[steady] += 0.2
        gain[~steady] *= 0.8
        gain = np.maximum(gain, 0.01)
        momentum = 0.5 if t <= EARLY else 0.8
        step = momentum * step - rate * gain * g
        Y = kept_open(Y + step, random.batches)
        if not is_shown(t, state, params):
            continue
        state = state.moved(Y, divergence(P, Y), t)
        yield state

        if t < params.max_iter and has_settled(state):
            return Ending.CONVERGED
    return Ending.STEP_LIMIT


def calibrate(D: Floats, Y: Floats, params: Params) -> Generator[State, None, State]:
    goal = perplexity(params, len(D))
    beta = affinities.first_guess(D)
    low, high = 0 * beta, np.inf + beta
    for tries in range(1, MOST_TRIES + 1):
        # Search for the width of bell that gives
        # each point `goal` neighbours, in effect
        _, reached = affinities.neighbours(D, beta)
        state = State("calibrate", Y, beta, reached, goal, tries)
        close = np.abs(reached / goal - 1) < 1e-4
        done = close.all() or tries == MOST_TRIES
        if done or tries <= TRIES_SHOWN:
            yield state

        if done:
            break
        low = np.where(reached > goal, beta, low)
        high = np.where(reached > goal, high, beta)
        middle = np.minimum((low + high) / 2, 2 * beta)
        beta = np.where(close, beta, middle)
    return state


def perplexity(params: Params, n: int) -> float:
    """A point cannot have more neighbours than there are other points."""
    return params.perplexity if params.perplexity <= n - 1 else max((n - 1) / 3, 1)


def learning_rate(params: Params, n: int, t: int) -> float:
    if isinstance(params.learning_rate, str):
        # Any faster, and the pull overshoots
        return n / boost(params, t) / 4
    return params.learning_rate


def boost(params: Params, t: int) -> float:
    return params.early_exaggeration if t <= EARLY else 1


def kept_open(Y: Floats, rng: np.random.Generator) -> Floats:
    """Exaggeration can crush a few points into one place or line, which no force would undo."""
    Y = Y - Y.mean(axis=0)
    Y = Y * max(SPECK / Y.std(), 1)
    return np.asarray(Y + 1e-3 * SPECK * rng.normal(size=Y.shape))


def is_shown(t: int, last: State, params: Params) -> bool:
    """Things move fastest as each stage begins, so its first steps are the shortest."""
    age = t if t <= EARLY else t - EARLY
    return t - last.iteration >= min(age / 4, LONGEST_STEP) or t in (EARLY, params.max_iter)


def has_settled(state: State) -> bool:
    quiet = abs(state.kl_before - state.kl) <= SETTLED * state.kl + 1e-6
    return quiet and state.iteration >= 2 * EARLY
