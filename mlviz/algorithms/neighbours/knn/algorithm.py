"""k-nearest neighbours as the catalogue has it."""

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.neighbours.knn import phases
from mlviz.algorithms.neighbours.knn.fit import fit
from mlviz.algorithms.neighbours.knn.params import Params
from mlviz.algorithms.neighbours.knn.phases import Now
from mlviz.algorithms.neighbours.knn.picture import draw
from mlviz.algorithms.neighbours.search import effort
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValue, RowValues, recorded
from mlviz.algorithms.supervised import DECISION
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count

MOST_EFFORT = 12_000_000_000  # about a minute
NOISY_MOONS = Shape("moons", 50, 0.5, seed=49)


def conclude(now: Now) -> str:
    if now.ending is Ending.DIVERGED:
        return "The distances are too large to compute. Turn on Standardize."
    k = count(now.params.n_neighbors, "nearest neighbour")
    return f"Done: each prediction comes from the {k}. Drag the cross to move the query."


def objection(data: Sample, params: Params) -> str:
    n, k = len(data.X), params.n_neighbors
    if k > n:
        return f"k is {k}, with only {count(n, 'training point')}. Lower k or add points."
    if len(data.points) * effort(n, data.X.shape[1], k, params.metric) > MOST_EFFORT:
        return (
            f"Finding {count(k, 'neighbour')} for each of {len(data.points):,} points would take "
            "too long. Use fewer points, features or neighbours."
        )
    return ""


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    arguments = {name: getattr(params, name) for name in ("n_neighbors", "weights", "metric")}
    kind = "Regressor" if data.regression else "Classifier"
    return (Estimator(f"neighbors.KNeighbors{kind}", arguments),)


def row_values(now: Now) -> RowValues:
    yield from recorded(now, "distances", "distance")
    if "neighbours" in now.state:
        ranks = np.full(len(now.data.X), np.nan)
        ranks[now.state.neighbours] = np.arange(len(now.state.neighbours)) + 1
        yield RowValue("neighbour", ranks)


ALGORITHM = Algorithm(
    id="knn",
    fit=fit,
    kind="classes",
    params=Params,
    objection=objection,
    uses_distance=True,
    scratch=("distances", "order", "error"),
    tagline="Predicts by a vote, or an average, of the k nearest training points.",
    loss=Loss(
        "neighbourhood radius",
        lambda state: vars(state).get("radius", 0),
        "Nothing is minimised: find the k training points nearest the query, and predict from "
        "them alone.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "query": "the point to predict for",
        "stored": "how many numbers the model keeps",
        "k": "the number of neighbours",
        "metric": "the distance metric",
        "weights": "how the neighbours are weighted",
        "classes": "the number of classes, or 0 in regression",
        "distances": "each point's distance to the query",
        "order": "the points from nearest to furthest, counted from 0",
        "found": "the number of neighbours so far",
        "neighbours": "the neighbours so far, counted from 0",
        "d": "their distances",
        "radius": "the distance of the furthest of them",
        "w": "each neighbour's weight",
        "votes": "each class's share of the vote",
        "prediction": "the prediction for the query",
        "rows": "the number of training points",
        "y_hat": "the prediction for each training point",
        "error": "the training error rate, or mean squared error",
    },
    marks={
        **dict.fromkeys(("k", "neighbours", "w", "votes"), "found"),
        "d": "routes",
        "prediction": "answer",
        "y_hat": DECISION,
    },
    conclude=conclude,
    example=Example(NOISY_MOONS, {"n_neighbors": 7}, speed=1, inside_first=True),
    presets={
        BY_HAND: by_hand(
            typed_points([(0, 7), (3, 4), (1, 0), (5, 3), (4, 1), (7, 3)], "AAABBB"),
            n_neighbors=3,
            query=(3, 3),
        ),
        f"{BY_HAND}: weighted regression": by_hand(
            typed_points([(0,), (2,), (5,), (8,), (9,)], (1, 2, 5, 9, 7)),
            task="regression",
            n_neighbors=3,
            weights="distance",
            query=(3, 7),
        ),
        "k = 1 overfits": Example(
            Shape("overlapping", 150, 0.5), {"n_neighbors": 1}, 1, True, test_share=0.3
        ),
        "Manhattan distance": Example(
            NOISY_MOONS, {"n_neighbors": 9, "metric": "manhattan"}, 2, True
        ),
        "Regression": Example(Shape("sine", 40), {"task": "regression"}, 1, True),
    },
    row_values=row_values,
    learned=lambda now: {"n_samples_fit": len(now.data.X)},
    predict=lambda now, X: now.state.memory.predict(X),
    score_ahead=lambda now, stop: now.state.memory.score_ahead(stop),
    fitted=lambda now: now.state.memory.fitted,
    probabilities=lambda now, X: now.state.memory.outputs(X),
    reference=reference,
)
