"""The autoencoder as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.networks import phases, reports
from mlviz.algorithms.networks.autoencoder.fit import fit, layer_sizes
from mlviz.algorithms.networks.autoencoder.params import Params
from mlviz.algorithms.networks.autoencoder.picture import (
    decode,
    draw,
    encode,
    every_row,
    explained_variance,
)
from mlviz.algorithms.networks.phases import Now, net_of
from mlviz.algorithms.networks.task import size_objection
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValue, RowValues, numbered
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape


def learned(now: Now) -> dict[str, Any]:
    scaler = reports.chained(now.data.scaler, now.state.task.inputs.scaler)
    embedding = encode(now.state, every_row(now))
    weights = reports.in_user_units(net_of(now.state), scaler, scaler)
    return weights | {"embedding": embedding, "n_iter": now.state.epoch}


def objection(data: Sample, params: Params) -> str:
    if not np.ptp(data.X, axis=0).any():
        return "Every point is in the same place, so there is nothing to encode. Add some others."
    features = data.X.shape[1]
    return size_objection(len(data.points), (features, *layer_sizes(features, params)))


def row_values(now: Now) -> RowValues:
    X = now.data.scaler.to_model(now.data.points.X)
    codes = encode(now.state, X)
    yield from numbered("code {}", codes.T)
    errors = now.data.scaler.to_user(decode(now.state, codes)) - now.data.points.X
    yield RowValue("squared error", (errors**2).sum(axis=1))


ALGORITHM = Algorithm(
    id="autoencoder",
    fit=fit,
    params=Params,
    objection=objection,
    uses_distance=True,
    carries_on=True,
    scratch=("losses",),
    track=reports.track,
    tagline="Learns to reconstruct each point from a short code.",
    loss=Loss(
        "reconstruction loss",
        reports.loss_of,
        "Minimise the reconstruction loss: half the mean squared distance from each point to its "
        "reconstruction.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings=reports.MEANINGS,
    marks={"w": "decoded", "W": "decoded", "inputs": "batch", "X": "batch", "Y": "batch"},
    conclude=reports.conclude,
    row_values=row_values,
    learned=learned,
    metrics=lambda now: reports.metrics(now) | {"explained_variance": explained_variance(now)},
    predict=lambda now, X: now.data.scaler.to_user(decode(now.state, encode(now.state, X))),
    example=Example(Shape("arc"), {"tol": 1e-3, "hidden_layer_sizes": (6,)}, 8, inside_first=True),
    presets={
        BY_HAND: by_hand(
            typed_points([(1, 1), (5, 5), (1, 3), (5, 3)]),
            hidden_layer_sizes=(),
            optimizer="sgd",
            learning_rate=0.2,
            max_iter=2,
        ),
        "With linear units, it is PCA": Example(
            Shape("cloud"), {"hidden_layer_sizes": (), "n_iter_no_change": 10}, inside_first=True
        ),
        "A map of the digits": Example(
            Real("digits", 1000),
            {"n_components": 2, "hidden_layer_sizes": (48,), "batch_size": 32, "max_iter": 80},
            8,
            inside_first=True,
        ),
        "Long epochs": Example(
            Shape("arc", 700), {"batch_size": 4, "max_iter": 10}, inside_first=True
        ),
    },
)
