"""Cross-validation of a model, as an algorithm."""

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm, Loss
from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValue, RowValues
from mlviz.resampling.choice import Plan
from mlviz.resampling.cross_validation import phases
from mlviz.resampling.cross_validation.fit import fit_with
from mlviz.resampling.cross_validation.picture import draw
from mlviz.resampling.folds import objection_to_folds, title_of
from mlviz.resampling.wrapping import trainer_for, wrapping

MEANINGS = {
    "order": "the rows, in the order in which they are dealt",
    "k": "the number of folds",
    "folds": "each row's fold, from 0",
    "fold": "the fold whose turn it is, from 0",
    "validation": "whether each row is in that fold",
    "training": "whether each row is in another fold",
    "fitted": "the predictions for the training rows",
    "y_hat": "the predictions that are scored",
    "score": "the baseline's score, then each fold's, and at last their mean",
    "scores": "each fold's validation score",
    "training_scores": "each fit's score on its own training rows",
    "models": "the fitted models",
    "spread": "the standard deviation of the folds' scores",
}


def _row_values(now: AnyMoment) -> RowValues:
    state = now.state
    yield RowValue("fold", state.folds + 1)
    if state.phase == "validate":
        yield RowValue("used for", state.validation, ("training", "validation"))
        made = np.full(len(state.y), np.nan)
        made[state.validation] = state.y_hat
        yield RowValue(
            "prediction", made, () if now.data.regression else now.data.points.class_names
        )


def _metrics(now: AnyMoment) -> dict[str, float]:
    state, name = now.state, phases.metric_of(now).name
    if state.phase == "split":
        return {}
    return {
        f"validation {name}": np.mean(state.scores),
        f"training {name}": np.mean(state.training_scores),
    }


def around(model: AnyAlgorithm, plan: Plan, seed: int, regression: bool) -> AnyAlgorithm:
    resampling = plan.resampling
    metric = resampling.metric_for(regression)
    objective = (
        f"{title_of(resampling)} cross-validation: estimate the {metric.name} on new rows, from "
        "the training set alone."
    )
    return wrapping(
        model,
        lambda data: resampling.folds or len(data.X),
        lambda data: objection_to_folds(len(data.X), resampling, regression),
        fit=fit_with(trainer_for(model, seed), resampling),
        loss=Loss(metric.name, lambda state: state.score, objective),
        phases=phases_of(phases),
        draw=draw,
        meanings=MEANINGS,
        conclude=lambda now: (
            f"Cross-validated {metric.name}: {metric.text(now.state.score)} ± "
            f"{metric.text(now.state.spread)}. Choose settings by this, and not by a test set."
        ),
        metrics=_metrics,
        row_values=_row_values,
    )
