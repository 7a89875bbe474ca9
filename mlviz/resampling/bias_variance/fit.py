"""Fits the model to many samples, and splits its expected error into three parts.

For classes this is Kohavi and Wolpert's split of the error rate. With the bootstrap a row's own
target stands in for the truth, so the bias² holds the noise too.
"""

from collections.abc import Callable, Generator, Sequence
from typing import Any

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.populations import class_probabilities, true_function
from mlviz.data.sample import Sample
from mlviz.resampling.bias_variance.samples import Drawn, Source
from mlviz.resampling.choice import Plan
from mlviz.resampling.model import Model, Trainer, Training
from mlviz.scene.subsets import some_rows

MOST_MEASURED = 500  # rows
Fits = tuple[list[Model], list[Floats], list[Bools], Floats]


def noise_of_values(sigma: Floats) -> Generator[str, None, Floats]:
    # Targets scatter round the true function.
    # No model can predict that part
    noise = sigma**2
    expected_error = noise.mean()
    yield "truth"
    return noise


def noise_of_classes(p: Floats) -> Generator[str, None, Floats]:
    # Where classes overlap, a row's class is
    # partly chance. No model can predict that
    noise = (1 - (p**2).sum(axis=1)) / 2
    expected_error = noise.mean()
    yield "truth"
    return np.asarray(noise)


def fit_samples(
    rows: Ints,
    samples: int,
    draw: Callable[[], Drawn],
    train: Callable[[Drawn], Training],
    loss: Callable[[Floats], Floats],
) -> Generator[str, None, Fits]:
    models, y_hat, unseen = [], [], []
    for b in range(samples):
        # Fit the model to another sample. Average
        # each row's loss over the fits so far
        sample = draw()
        model = yield from train(sample)
        models.append(model)
        y_hat.append(model.predict(rows))
        unseen.append(sample.unseen)
        error = over_fits(loss(np.array(y_hat)), unseen)
        expected_error = over_rows(error, unseen)
        yield "refit"
    return models, y_hat, unseen, error


def split_squared_error(y_hat: Floats, unseen: Sequence[Bools], f: Floats, noise: Floats) -> Steps:
    # How far is the mean fit from the truth?
    mean = over_fits(y_hat, unseen)
    bias2 = (mean - f) ** 2
    yield "bias"

    # How far are the fits from their mean?
    variance = over_fits((y_hat - mean) ** 2, unseen)
    yield "variance"

    # The parts add up to the error
    total = bias2 + variance + noise
    yield "add"


def split_error_rate(y_hat: Floats, unseen: Sequence[Bools], p: Floats, noise: Floats) -> Steps:
    # How far are the fits' shares of votes
    # from the true probabilities?
    votes = [over_fits(y_hat == c, unseen) for c in range(len(p.T))]
    mean = np.column_stack(votes)
    bias2 = ((mean - p) ** 2).sum(axis=1) / 2
    yield "bias"

    # How often do two of the fits disagree?
    variance = (1 - (mean**2).sum(axis=1)) / 2
    yield "variance"

    # The parts add up to the error
    total = bias2 + variance + noise
    yield "add"


def over_fits(values: Floats, unseen: Sequence[Bools]) -> Floats:
    # Only fits that have not seen a row count there
    fits = np.maximum(np.sum(unseen, axis=0), 1)
    return np.asarray((values * np.array(unseen)).sum(axis=0) / fits)


def over_rows(values: Floats, unseen: Sequence[Bools]) -> float:
    return float(values[np.any(unseen, axis=0)].mean())


def fit_with(trainer_of: Callable[[Sample, Any], Trainer], plan: Plan) -> Any:
    shape, samples = plan.shape, plan.resampling.samples

    @hidden
    def fit(data: Sample, params: Any, random: Streams, start: Variables | None) -> Steps:
        trainer = trainer_of(data, params)
        table = trainer.table
        rows = np.arange(len(table))[some_rows(len(table), MOST_MEASURED)]
        source, noise = Source(trainer, shape, rows), np.zeros(len(rows))
        if shape is None:
            y = table.truth[rows]
            truth = y if data.regression else np.eye(table.y.max() + 1)[table.y[rows]]
        elif data.regression:
            truth, sigma = true_function(shape, table.features[rows])
            noise = yield from noise_of_values(sigma)
        else:
            truth = class_probabilities(shape, table.features[rows])
            noise = yield from noise_of_classes(truth)

        def loss(y_hat: Floats) -> Floats:
            if data.regression:
                return np.asarray((y_hat - truth) ** 2 + noise)
            return np.asarray(1 - truth[np.arange(len(rows)), y_hat])

        fits = fit_samples(rows, samples, source.draw, source.train, loss)
        models, y_hat, unseen, error = yield from fits
        expected_error = over_rows(error, unseen)
        split = split_squared_error if data.regression else split_error_rate
        yield from split(np.array(y_hat), unseen, truth, noise)

    return fit
