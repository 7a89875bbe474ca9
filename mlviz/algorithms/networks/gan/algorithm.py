"""The GAN as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.networks.gan import phases
from mlviz.algorithms.networks.gan.evaluation import chamfer_distance, evaluate
from mlviz.algorithms.networks.gan.fit import NOISE, fit
from mlviz.algorithms.networks.gan.params import Params
from mlviz.algorithms.networks.gan.phases import Now
from mlviz.algorithms.networks.gan.picture import draw, generated, realness
from mlviz.algorithms.networks.task import size_objection
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValue, RowValues
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count, percent

TIME_TO_SPREAD = 200  # iterations; the samples start close together


def conclude(now: Now) -> str:
    state, found = now.state, evaluate(now.state)
    if now.ending is Ending.DIVERGED:
        return "Diverged: the weights grew too large to compute with. Lower the learning rates."
    iterations, covered = count(state.iteration, "iteration"), percent(found.coverage)
    spread = state.G(state.noise).var(axis=1).sum() / state.X.var(axis=1).sum()
    huddled = spread < 0.25 or found.precision > 0.7
    if huddled and found.coverage < 0.5 and state.iteration >= TIME_TO_SPREAD:
        return (
            f"Mode collapse: the samples cover {covered} of the points. Try a faster discriminator."
        )
    return f"Stopped after {iterations}, with {covered} covered. This game has no last move."


def objection(data: Sample, params: Params) -> str:
    if not np.ptp(data.X, axis=0).any():
        return "Every point is in the same place, so there is nothing to imitate. Add some others."
    features, hidden = data.X.shape[1], params.hidden_layer_sizes
    return size_objection(len(data.X), (NOISE, *hidden, features), (features, *hidden, 1))


def learned(now: Now) -> dict[str, Any]:
    return {"samples": generated(now, now.state.noise), "n_iter": now.state.iteration}


def metrics(now: Now) -> dict[str, float]:
    names = "coverage", "precision", "discriminator_loss", "generator_loss"
    return {name: getattr(evaluate(now.state), name) for name in names}


RING = Shape("ring", 240, 0.25)


def row_values(now: Now) -> RowValues:
    yield RowValue("D(x)", realness(now.state, now.data.X))


ALGORITHM = Algorithm(
    id="gan",
    fit=fit,
    tagline="A generator learns to fool a discriminator that learns to catch it.",
    params=Params,
    carries_on=True,
    track=lambda state: {"iteration": state.iteration, **evaluate(state)._asdict()},
    loss=Loss(
        "Chamfer distance",
        chamfer_distance,
        "D maximises the mean of ln D(x) + ln(1 − D(G(z))), and G minimises the non-saturating "
        "loss −ln D(G(z)). Neither keeps falling, so the timeline follows the Chamfer distance "
        "from samples to points.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "X": "the real points, scaled, a column for each",
        "w": "the network's weights and biases",
        "noise": "the noise behind the samples that are drawn",
        "n": "the batch size",
        "batch": "the rows that were drawn",
        "real": "a batch of real points",
        "fake": "a batch of generated samples",
        "x": "both batches, the real one first",
        "y": "1 for a real point and 0 for a sample",
        "z": "a batch of noise",
        "score": "the discriminator's log odds that each is real",
        "loss": "the cross-entropy of the network in hand, on this batch",
        "g": "the gradient of that loss for its weights",
        "dx": "the gradient of the generator's loss for each sample",
        "ratings": "how real each of the last batch of samples now looks",
        "mean_rating": "their mean",
    },
    marks={"G": "samples", "noise": "samples", "x": "batch", "dx": "gradients"},
    conclude=conclude,
    row_values=row_values,
    learned=learned,
    metrics=metrics,
    example=Example(Shape("arc", 200, 0.25), {"max_iter": 1000}, 15, inside_first=True),
    presets={
        BY_HAND: by_hand(
            typed_points([(1, 1), (1, 3), (5, 3), (5, 5)]),
            hidden_layer_sizes=(),
            optimizer="sgd",
            learning_rate=0.5,
            discriminator_rate=0.5,
            batch_size=2,
            max_iter=2,
        ),
        "Covering a ring": Example(RING, {"max_iter": 1500}, 15, inside_first=True),
        "Mode collapse": Example(
            RING,
            {"discriminator_rate": 0.0005, "max_iter": 1000},
            15,
            inside_first=True,
        ),
    },
    objection=objection,
    has_test_set=False,
    uses_distance=True,
)
