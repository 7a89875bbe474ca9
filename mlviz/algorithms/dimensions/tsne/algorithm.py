"""t-SNE as the catalogue has it."""

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss
from mlviz.algorithms.dimensions.tsne import phases
from mlviz.algorithms.dimensions.tsne.fit import fit
from mlviz.algorithms.dimensions.tsne.params import EARLY, Params
from mlviz.algorithms.dimensions.tsne.phases import Now, on_target
from mlviz.algorithms.dimensions.tsne.picture import draw
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValues, numbered, recorded
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count, number


def conclude(now: Now) -> str:
    state, n = now.state, len(now.state.Y)
    iterations = count(state.t, "iteration")
    if now.ending is Ending.DIVERGED:
        message = "The map diverged. Lower the learning rate."
    elif now.ending is Ending.CONVERGED:
        message = f"The KL divergence has converged to {number(now.loss)}, after {iterations}."
    else:
        message = (
            f"Stopped at the limit of {iterations}, with a KL divergence of {number(now.loss)}."
        )
    if (used := state.perplexity) != now.params.perplexity:
        return f"{message} Perplexity was lowered to {number(used)}: there are only {n:,} points."
    if missed := n - on_target(state):
        return f"{message} Equal distances kept {count(missed, 'point')} off the perplexity."
    return message


def metrics(now: Now) -> dict[str, float]:
    return {"kl_divergence": now.loss if "P" in now.state else 0}


def objection(data: Sample, params: Params) -> str:
    if len(data.X) < 3:
        return "t-SNE compares neighbours, so it needs at least three points."
    if np.ptp(data.X, axis=0).max() < 1e-100:
        return "Every point is in the same place, so none is closer than another. Add some others."
    return ""


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    if params.perplexity >= len(data.X) or data.X.shape[1] < 2 or params.max_iter < EARLY:
        return ()
    names = "perplexity", "early_exaggeration", "learning_rate", "max_iter"
    arguments = {name: getattr(params, name) for name in names} | {"init": "random"}
    return (Estimator("manifold.TSNE", arguments),)


def row_values(now: Now) -> RowValues:
    yield from numbered("map {}", now.state.Y.T)
    yield from recorded(now, "sigma", "σ")
    yield from recorded(now, "perp", "perplexity")


ALGORITHM = Algorithm(
    id="t-sne",
    tagline="Embeds the points in a plane so that neighbours stay neighbours.",
    params=Params,
    fit=fit,
    scratch=("D", "p", "W", "Q", "high"),
    track=lambda state: {"iteration": state.t, "mapped": "P" in state},
    loss=Loss(
        "KL divergence",
        lambda state: float(state.kl),
        "Minimise the KL divergence of Q, the pairs' probabilities on the map, from P, those in "
        "the data.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "Y": "the map, or embedding: a row for each point",
        "perplexity": "the target perplexity",
        "D": "the squared distances, less the least in each row",
        "beta": "each point's precision, 1 / (2 σ²)",
        "sigma": "the bandwidth of each point's Gaussian",
        "low": "the lower end of the search for each beta",
        "high": "the upper end of the search for each beta",
        "too_high": "whether each point's last perplexity was above the target",
        "middle": "the middle of each search, or twice the last beta if that is less",
        "search": "the number of tries of the binary search so far",
        "p": "the conditional probabilities: row i holds p(j | i)",
        "H": "the entropy of each row of p, in bits",
        "perp": "each point's perplexity",
        "miss": "each perplexity's relative error",
        "close": "whether each point's perplexity is on target",
        "done": "whether the search is over",
        "P": "the joint probabilities in the data",
        "W": "the Student-t kernel between the points of the map",
        "Z": "the sum of W",
        "Q": "the joint probabilities on the map",
        "costs": "each row's part of the KL divergence",
        "kl": "the KL divergence of Q from P",
        "kl_old": "the KL divergence at the iteration that was shown last",
        "t": "the number of iterations so far",
        "shown": "the iterations that are steps of the timeline",
        "exaggeration": "the early exaggeration",
        "alpha": "the factor on P in this iteration",
        "momentum": "the share of the last step that is kept",
        "eta": "the learning rate in this iteration",
        "attraction": "for each point i, the sum over j of p w (yᵢ − yⱼ)",
        "repulsion": "for each point i, the sum over j of q w (yᵢ − yⱼ)",
        "g": "the gradient, a row for each point",
        "gain": "each coordinate's own factor on the learning rate",
        "step": "how far each point moves in this iteration",
        "scale": "the scaling that stops the map from collapsing; usually 1",
        "noise": "a little random noise, which parts points that coincide",
        "Y_old": "Y before this iteration",
        "Z_old": "Z before this iteration",
        "gain_old": "the gain of the iteration before",
        "step_old": "the step of the iteration before",
    },
    marks={"beta": "sigma", "P": "ties", "attraction": "ties", "Y": "points"},
    conclude=conclude,
    row_values=row_values,
    learned=lambda now: {"embedding": now.state.Y, **metrics(now)},
    metrics=metrics,
    example=Example(Shape("blobs"), {"perplexity": 15}, 4, inside_first=True),
    presets={
        BY_HAND: by_hand(
            typed_points([(1, 1), (1, 2), (3, 4), (2, 6)]),
            perplexity=2,
            early_exaggeration=1,
            learning_rate=10,
            max_iter=4,
        ),
        "A map of the digits": Example(
            Real("digits", 500), {"perplexity": 30}, 4, inside_first=True, standardize=False
        ),
        "Low perplexity: false clusters": Example(
            Shape("cloud"), {"perplexity": 2}, 8, inside_first=True
        ),
        "Spirals come undone": Example(
            Shape("spirals", 200, 0.1), {"perplexity": 8}, 8, inside_first=True
        ),
    },
    objection=objection,
    most_points=2500,
    has_test_set=False,
    uses_distance=True,
    reference=reference,
)
