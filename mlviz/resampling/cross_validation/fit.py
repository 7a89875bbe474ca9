"""Each fold takes its turn as the validation set."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.resampling.choice import Resampling
from mlviz.resampling.folds import dealing_order
from mlviz.resampling.model import Trainer, Training


def cross_validate(
    y: Floats,
    order: Ints,
    k: int,
    train: Callable[[Bools], Training],
    metric: Callable[[Floats, Floats], float],
) -> Steps:
    # Deal the rows into k folds, like cards.
    # A constant prediction is the score to beat
    folds = np.argsort(order) % k
    y_hat = baseline(y)
    score = metric(y, y_hat)
    yield "split"

    models, training_scores, scores = [], [], []
    for fold in range(k):
        # Fill gaps, scale and fit on the other
        # folds alone. Then score on this one
        validation = folds == fold
        training = ~validation
        model = yield from train(training)
        fitted = model.predict(training)
        y_hat = model.predict(validation)
        score = metric(y[validation], y_hat)
        scores.append(score)
        training_scores.append(metric(y[training], fitted))
        models.append(model)
        yield "validate"

    # Average the scores of the folds
    score = float(np.mean(scores))
    spread = np.std(scores)
    yield "average"


def baseline(y: Floats) -> Floats:
    if y.dtype.kind == "f":
        return np.full(len(y), y.mean())
    return np.full(len(y), np.bincount(y).argmax())


def fit_with(trainer_of: Callable[[Sample, Any], Trainer], resampling: Resampling) -> Any:
    @hidden
    def fit(data: Sample, params: Any, random: Streams, start: Variables | None) -> Steps:
        trainer = trainer_of(data, params)
        table, scoring = trainer.table, resampling.metric_for(data.regression)
        order = dealing_order(table, resampling, trainer.spec.seed)
        k = resampling.folds or len(table)
        yield from cross_validate(table.truth, order, k, trainer.on_rows, scoring.compute)

    return fit
