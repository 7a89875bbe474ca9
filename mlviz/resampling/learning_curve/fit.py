"""Cross-validates the model on more and more of the rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.points import Points
from mlviz.data.sample import Sample
from mlviz.resampling.choice import Resampling
from mlviz.resampling.cross_validation.fit import baseline
from mlviz.resampling.folds import folds_of
from mlviz.resampling.model import Trainer, Training

SIZES = 10
FEWEST = 4  # rows


def learning_curve(
    y: Floats,
    splits: list[tuple[Ints, Ints]],
    sizes: Ints,
    train: Callable[[Ints], Training],
    metric: Callable[[Floats, Floats], float],
) -> Steps:
    # A constant prediction is the score to beat
    y_hat = baseline(y)
    score = metric(y, y_hat)
    curve: list[tuple[Any, ...]] = []
    yield "start"

    for size in sizes:
        # For each fold, fit to only `size` of the
        # other rows, and score on both sets
        training_scores, scores = [], []
        for others, validation in splits:
            training = others[:size]
            model = yield from train(training)
            fitted = model.predict(training)
            y_hat = model.predict(validation)
            training_scores.append(metric(y[training], fitted))
            scores.append(metric(y[validation], y_hat))
        training_score = np.mean(training_scores)
        score = float(np.mean(scores))
        curve.append((training_score, score, np.std(scores)))
        yield "grow"


def splits_of(table: Points, resampling: Resampling, seed: int) -> list[tuple[Ints, Ints]]:
    """Each fold's other rows are shuffled. Stratified, the first few have every class."""
    folds, rng, found = folds_of(table, resampling, seed), np.random.default_rng([seed, 5]), []
    for fold in np.unique(folds):
        others = rng.permutation(np.flatnonzero(folds != fold))
        strata, turn = table.y[others] * resampling.stratify, np.zeros(len(others))
        for k in np.unique(strata):
            turn[strata == k] = np.linspace(0, 1, int((strata == k).sum()), endpoint=False)
        found.append((others[np.argsort(turn, kind="stable")], np.flatnonzero(folds == fold)))
    return found


def sizes_for(trainer: Trainer, splits: list[tuple[Ints, Ints]]) -> Ints:
    """From the first at which the model can be fitted in every fold."""
    most = min(len(others) for others, _ in splits)
    fewest = min(max(FEWEST, most // 20), most)
    sizes = np.unique(np.geomspace(fewest, most, SIZES).round().astype(int))
    for first, size in enumerate(sizes):
        if not any(trainer.objection(trainer.part(others[:size])) for others, _ in splits):
            return sizes[first:]
    return sizes[-1:]


def fit_with(trainer_of: Callable[[Sample, Any], Trainer], resampling: Resampling) -> Any:
    @hidden
    def fit(data: Sample, params: Any, random: Streams, start: Variables | None) -> Steps:
        trainer = trainer_of(data, params)
        splits = splits_of(trainer.table, resampling, trainer.spec.seed)
        metric, sizes = resampling.metric_for(data.regression).compute, sizes_for(trainer, splits)
        yield from learning_curve(trainer.table.truth, splits, sizes, trainer.on_rows, metric)

    return fit
