"""A program as an `Algorithm`, so that the whole window works with it. Making one runs nothing."""

import re
from dataclasses import replace
from functools import cache, partial
from typing import Any, NoReturn

import numpy as np

from mlviz.algorithms.base import Algorithm, AnyAlgorithm, Loss
from mlviz.algorithms.clustering.kmeans.fit import inertia_of
from mlviz.algorithms.clustering.silhouette import silhouette
from mlviz.algorithms.example import Example
from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.phase import Phase
from mlviz.algorithms.program import Program
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.usercode import consent
from mlviz.usercode.entries import parsed
from mlviz.usercode.parameters import parameters_of, params_class
from mlviz.usercode.picture import draw
from mlviz.usercode.plan import plan_of
from mlviz.usercode.predictions import predictor_of
from mlviz.usercode.reading import NO_ENTRY
from mlviz.usercode.sentences import account

NOT_LINEAR = re.compile(r"neighbo|knn|tree|forest|kernel|hidden|svc|boost|gini|entropy\(", re.I)
CLUSTERS = Example(Shape("blobs", noise=0.4), speed=1)
SEPARABLE = Example(Shape("separable", 60, 1, 5), speed=2)
MOONS = Example(Shape("moons"), speed=2)
LINE = Example(Shape("line", 40))
FOR_EACH_TASK = {
    "Two classes": replace(SEPARABLE, settings={"task": "classification"}),
    "A noisy line": replace(LINE, settings={"task": "regression"}),
}


@cache
def algorithm_of(program: Program) -> AnyAlgorithm:
    plan = plan_of(replace(program, source=program.last_readable or program.source))
    entry = plan.entry
    supervised = entry is not None and entry.supervised
    example = MOONS if NOT_LINEAR.search(plan.code) else SEPARABLE
    example = CLUSTERS if not supervised else LINE if plan.regresses else example
    return Algorithm(
        id=program.name,
        fit=_not_here,
        program=program,
        kind="classes" if supervised else "points",
        params=params_class(plan, parameters_of(plan)),
        objection=partial(_objection, program),
        has_test_set=supervised,
        uses_distance=not supervised,
        tagline=f"Your own {program.entry}, step by step.",
        loss=Loss("loss", lambda state: state.step.loss, "Whatever your code computes."),
        other_phase=lambda title: Phase(title, title, account),
        draw=draw,
        conclude=lambda now: now.state.history.conclusion,
        example=example,
        presets=FOR_EACH_TASK if supervised else {},
        has_model=lambda now: not supervised or predictor_of(now.state).has_model,
        learned=_learned,
        metrics=lambda now: {} if supervised else _cluster_metrics(now),
        predict=_predict if supervised else None,
        fitted=lambda now: None if supervised else _clusters(now),
        decision=lambda now, X: predictor_of(now.state).scores(X),
    )


def _not_here(*_: Any) -> NoReturn:
    raise ValueError("Your own code runs in a process of its own, so it cannot be a part of this.")


def _objection(program: Program, data: Sample, params: Any) -> str:
    if consent.is_lacking(program):
        return consent.LACKING
    if parsed(program.source) and plan_of(program).entry is None:
        return NO_ENTRY.format(program.name)
    signed = getattr(params, "given_labels", "") == "signed" and not data.regression
    if signed and len(data.classes) != 2:
        return f"Labels of −1 and +1 need two classes, and there are {len(data.classes)}."
    return ""


def _predict(now: AnyMoment, X: Floats) -> Floats:
    predictor = predictor_of(now.state)
    return predictor.scores(X) if now.data.regression else predictor.labels(X)


def _clusters(now: AnyMoment) -> Ints | None:
    labels: Ints | None = now.state.step.reading.labels(len(now.data.X))
    if labels is None and (predictor := predictor_of(now.state)).predicts:
        return predictor.labels(now.data.X)
    return labels


def _cluster_metrics(now: AnyMoment) -> dict[str, float]:
    centroids, labels, X = now.state.step.reading.centroids, _clusters(now), now.data.X
    found = {} if labels is None else silhouette(X, labels)
    usable = centroids is not None and np.isfinite(centroids).all()
    return {"inertia": inertia_of(X, centroids)} | found if usable else found


def _learned(now: AnyMoment) -> dict[str, Any]:
    """The variables that are drawn as the model, under their own names."""
    reading, values = now.state.step.reading, vars(now.state)
    roles = (option for role, option in reading.roles.items() if role != "colours")
    biases = reading.weights.names[1:] if reading.weights else ()
    found = {option.name: option.value for option in roles}
    return found | {name: values[name] for name in biases if name in values}
