"""The learning curve of a model, as an algorithm, with its words and its picture."""

from functools import partial

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm, Loss
from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.phase import Account, phase
from mlviz.arrays import Bounds
from mlviz.maths import Formula, Index, Symbol, total
from mlviz.resampling.charts import score_marks, score_scale
from mlviz.resampling.choice import Plan
from mlviz.resampling.cross_validation.phases import baseline_score, metric_of, to_beat
from mlviz.resampling.drawing import fit_mark, probe_of, sizing_of, validation_rings
from mlviz.resampling.folds import objection_to_folds
from mlviz.resampling.learning_curve.fit import SIZES, fit_with
from mlviz.resampling.wrapping import trainer_for, wrapping
from mlviz.scene.marks import Dots
from mlviz.scene.panels import Panel, Plot
from mlviz.scene.scene import Scene
from mlviz.scene.words import count

MEANINGS = {
    "splits": "for each fold, the other rows and its own",
    "sizes": "the numbers of training rows to try",
    "size": "the number of training rows",
    "others": "the rows outside the fold, shuffled",
    "training": "the rows that the model is fitted to",
    "validation": "the rows of the fold",
    "fitted": "the predictions for the training rows",
    "y_hat": "the predictions for the validation rows, or at first a constant",
    "training_scores": "each fit's score on its own training rows",
    "scores": "each fold's validation score",
    "training_score": "the mean training score",
    "score": "the mean validation score, or at first the constant's",
    "curve": "for each size, both means and the validation scores' standard deviation",
}


@phase("Choose the sizes")
def start(now: AnyMoment) -> Account:
    sizes, folds = now.state.sizes, len(now.state.splits)
    fewest = f"{sizes[0]:,} to " * (len(sizes) > 1)
    yield (
        f"The model will be trained on {fewest}{count(sizes[-1], 'row')}, in each of {folds:,} "
        f"folds: {len(sizes) * folds:,} fits in all.{to_beat(now)}"
    )
    yield baseline_score(now)


@phase("Train on more rows", slow=True)
def grow(now: AnyMoment) -> Account:
    state, metric = now.state, metric_of(now)
    yield (
        f"With {count(state.size, 'training row')}, the mean {metric.name} over "
        f"{len(state.scores):,} folds is {metric.text(state.training_score)} in training and "
        f"{metric.text(state.score)} in validation. The last fold's fit is drawn."
    )
    j, k = Index.of("j", "fold", len(state.scores)), Symbol("k", "the folds", len(state.scores))
    t = Symbol("t", f"a fit's {metric.name} on its training rows", now.code.training_scores, j)
    s = Symbol("s", f"its {metric.name} on its fold", now.code.scores, j)
    yield Formula(
        r"\bar{t}", f"training {metric.name}", 1 / k * total(j, t), now.code.training_score
    )
    yield Formula(r"\bar{s}", f"validation {metric.name}", 1 / k * total(j, s), now.code.score)


def draw(now: AnyMoment) -> Scene:
    state, data, metric = now.state, now.data, metric_of(now)
    if not state.curve:
        figures = ("Folds", f"{len(state.splits):,}"), ("To beat", metric.text(state.score))
        return Scene(panels=partial(_panels, now), figures=figures, sizing=sizing_of(data))
    rows = np.arange(len(data.X))
    validation = np.isin(rows, state.validation)
    areas = np.where(validation | np.isin(rows, state.training), 1.3, 0.1)
    return Scene(
        (fit_mark(now, state.model, "the last fold's"), validation_rings(data, validation)),
        partial(_panels, now),
        (
            ("Validation", metric.text(state.score)),
            ("Training", metric.text(state.training_score)),
            ("Training rows", f"{state.size:,}"),
        ),
        probe_of(state.model),
        sizing=sizing_of(data, areas, "small: not used yet" * bool(areas.min() < 1)),
    )


def _panels(now: AnyMoment) -> tuple[Panel, ...]:
    state, metric, found = now.state, metric_of(now), np.reshape(now.state.curve, (-1, 3)).T
    scale, sizes = score_scale(metric, *found), state.sizes[: len(state.curve)]
    newest = np.column_stack([sizes, scale.of(found[1])])[-1:]
    ball = Dots("score", newest, "accent", "ball", 12)
    return (
        Plot(
            "learning-curve",
            "Learning curve",
            (*score_marks(scale, sizes, *found), ball) if state.curve else (),
            Bounds.around(np.array([[0, scale.low], [state.sizes[-1], scale.high]]), 0.05),
            "training rows",
            scale.label(metric.name),
            height=270,
            log_y=scale.log,
        ),
    )


def _conclude(now: AnyMoment) -> str:
    state, metric = now.state, metric_of(now)
    gap = metric.text(abs(state.training_score - state.score))
    return (
        f"The curves end {gap} apart. More rows help while the gap is wide and the validation "
        "curve still moves."
    )


def _metrics(now: AnyMoment) -> dict[str, float]:
    state, name = now.state, metric_of(now).name
    if not state.curve:
        return {}
    return {
        f"validation {name}": state.score,
        f"training {name}": state.training_score,
        "training rows": state.size,
    }


def around(model: AnyAlgorithm, plan: Plan, seed: int, regression: bool) -> AnyAlgorithm:
    resampling = plan.resampling
    name = resampling.metric_for(regression).name
    objective = f"Learning curve: see how the {name} changes with the number of training rows."
    return wrapping(
        model,
        lambda data: SIZES // 2,  # most of them have few rows
        lambda data: objection_to_folds(len(data.X), resampling, regression),
        fit=fit_with(trainer_for(model, seed), resampling),
        loss=Loss(f"validation {name}", lambda state: state.score, objective),
        phases=(start, grow),
        draw=draw,
        meanings=MEANINGS,
        conclude=_conclude,
        metrics=_metrics,
    )
