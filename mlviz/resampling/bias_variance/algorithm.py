"""The bias and variance of a model, as an algorithm."""

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm, Loss
from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValue, RowValues
from mlviz.resampling.bias_variance import phases
from mlviz.resampling.bias_variance.fit import fit_with
from mlviz.resampling.bias_variance.parts import averaged, measured, names_so_far
from mlviz.resampling.bias_variance.picture import draw
from mlviz.resampling.choice import Plan
from mlviz.resampling.wrapping import trainer_for, wrapping

MEANINGS = {
    "rows": "the rows where the error is measured",
    "samples": "the number of samples",
    "b": "the number of this sample, from 0",
    "f": "the true function at each row; with the bootstrap, its target",
    "p": "each class's true probability at each row; with the bootstrap, 1 for the row's class",
    "sigma": "the standard deviation of the target at each row",
    "models": "the fitted models",
    "y_hat": "each fit's prediction at each row",
    "unseen": "for each fit, whether its sample is without each row",
    "error": "the expected error at each row",
    "expected_error": "the expected error, averaged over the rows",
    "votes": "for each class, the share of the fits that predict it",
    "mean": "the mean of the fits at each row",
    "bias2": "the squared bias at each row",
    "variance": "the variance at each row",
    "noise": "the noise at each row",
    "total": "the sum of the three",
}


def _row_values(now: AnyMoment) -> RowValues:
    state, known = now.state, measured(now.state)
    for part, name in names_so_far(state).items():
        values = np.full(len(now.data.X), np.nan)
        values[state.rows[known]] = vars(state)[part][known]
        yield RowValue(name, values)


def _conclude(now: AnyMoment) -> str:
    state = now.state
    names = names_so_far(state)
    largest = max(names.keys() - {"error"}, key=lambda part: (averaged(state, part), part))
    return f"From {state.samples} samples, the largest part of the error is the {names[largest]}."


def around(model: AnyAlgorithm, plan: Plan, seed: int, regression: bool) -> AnyAlgorithm:
    error = "squared error" if regression else "error rate"
    objective = f"Split the expected {error} on new rows into bias², variance and noise."
    return wrapping(
        model,
        lambda data: plan.resampling.samples,
        lambda data: "",
        fit=fit_with(trainer_for(model, seed), plan),
        loss=Loss("expected error", lambda state: state.expected_error, objective),
        phases=phases_of(phases),
        draw=draw,
        meanings=MEANINGS,
        marks={"f": "truth", "p": "truth", "y_hat": "models"},
        conclude=_conclude,
        metrics=lambda now: {n: averaged(now.state, v) for v, n in names_so_far(now.state).items()},
        row_values=_row_values,
    )
