"""A generative adversarial network: a forger and a judge, trained in turn."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.cross_entropy import probability
from mlviz.algorithms.descent.rules import RULES, Move, look_ahead
from mlviz.algorithms.descent.rules_explain import OPTIMIZER
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.networks import settings
from mlviz.algorithms.networks.backprop import is_shown
from mlviz.algorithms.networks.layers import Net
from mlviz.algorithms.networks.task import even_scaler
from mlviz.algorithms.settings import Number
from mlviz.arrays import Floats
from mlviz.data.sample import Sample, Scaler

NOISE = 2  # numbers that the generator is fed
WATCHED = 400  # samples that are followed
ROUNDS_A_STEP = 5


@dataclass(frozen=True)
class Params:
    learning_rate: Annotated[
        float,
        replace(settings.LEARNING_RATE, label="Generator's rate", slider=(1e-4, 0.1)),
    ] = 0.005
    discriminator_rate: Annotated[
        float,
        replace(settings.LEARNING_RATE, label="Discriminator's rate", slider=(1e-4, 0.1)),
    ] = 0.01
    hidden_layer_sizes: Annotated[
        tuple[int, ...],
        replace(settings.LAYERS, help="The units in each, in both networks.", main=False),
    ] = (32, 32)
    activation: Annotated[str, settings.ACTIVATION] = "relu"
    optimizer: Annotated[str, OPTIMIZER] = "adam"
    momentum: Annotated[float, settings.MOMENTUM] = 0.5
    batch_size: Annotated[int, replace(settings.BATCH_SIZE, most=4096)] = 64
    max_iter: Annotated[
        int,
        Number(
            "Rounds",
            "In each, both networks are updated once.",
            slider=(100, 20_000),
            log=True,
            whole=True,
            least=1,
            most=1_000_000,
            live=True,
        ),
    ] = 2000
    detail: Annotated[str, settings.DETAIL] = "start"


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    scaler: Scaler
    real: Floats  # features x points, scaled
    watched: Floats  # noise that never changes
    G: Net
    D: Net
    G_move: Move
    D_move: Move
    batch: Floats | None = None  # that D has just learned from

    @property
    def rounds(self) -> int:
        return self.G_move.count


Turn = Generator[State, None, State]


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    scaler = start.scaler if start else even_scaler(data.X)
    real = np.ascontiguousarray(scaler.to_model(data.X).T)
    if start is None:
        # G turns noise into points, and D says
        # how real a point looks. Both are random
        rng, hidden = random.init, params.hidden_layer_sizes
        bends = *[params.activation] * len(hidden), "identity"
        z = rng.normal(size=(NOISE, WATCHED))
        G = Net.random(z, (*hidden, len(real)), bends, rng)
        D = Net.random(real, (*hidden, 1), bends, rng)
        moves = Move.none(G.w), Move.none(D.w)
        state = State("start", scaler, real, z, G, D, *moves)
        yield state
    else:
        state = replace(start, real=real)

    while state.rounds < params.max_iter:
        turns = one_round(state, params, random.batches)
        is_due = state.rounds % ROUNDS_A_STEP == 0
        if is_shown(params.detail, state.rounds // 2, is_due):
            state = yield from turns
        else:
            *_, state = turns
        if state.rounds % ROUNDS_A_STEP == 0 or state.rounds == params.max_iter:
            # Round after round, each chases the other
            yield replace(state, phase="rounds")
    return Ending.STEP_LIMIT


def one_round(state: State, params: Params, rng: np.random.Generator) -> Turn:
    n, G, real = params.batch_size, state.G, state.real
    rates = replace(params, learning_rate=params.discriminator_rate)

    # D's turn: learn to call the real points 1
    # and the generated ones 0
    D = ahead(state.D, state.D_move, rates)
    rows = rng.integers(real.shape[1], size=n)
    fake = G(rng.normal(size=(NOISE, n)))
    a = D.signals(np.hstack([real[:, rows], fake]))
    error = probability(a[-1]) - (np.arange(2 * n) < n)
    g, _ = D.gradient(a, error)
    move = step(g, state.D_move, rates)
    D = D.at(state.D.w + move.step)
    state = replace(state, D=D, D_move=move)
    yield replace(state, phase="discriminator", batch=a[0])

    # G's turn: ask D which way each sample
    # would look more real, and go that way
    G = ahead(G, state.G_move, params)
    made = G.signals(rng.normal(size=(NOISE, n)))
    a = D.signals(made[-1])
    _, blame = D.gradient(a, probability(a[-1]) - 1)
    g, _ = G.gradient(made, blame[0])
    move = step(g, state.G_move, params)
    G = G.at(state.G.w + move.step)
    state = replace(state, G=G, G_move=move)
    yield replace(state, phase="generator")
    return state


def ahead(net: Net, last: Move, rates: Params) -> Net:
    w = look_ahead(net.w, last, rates)
    return net if w is net.w else net.at(w)


def step(g: Floats, last: Move, rates: Params) -> Move:
    rule = RULES[rates.optimizer]
    return next(rule(g, last, rates, lambda move: move))
