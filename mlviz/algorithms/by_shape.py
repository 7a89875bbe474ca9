"""The picture of an algorithm that has none of its own, from the shapes of its variables."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.roles import Option, assign, options_of
from mlviz.algorithms.supervised import decision_regions, fitted_curve
from mlviz.algorithms.weights import Weights, mapping_to, weights_of
from mlviz.arrays import LARGEST, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.immutable import immutable
from mlviz.scene.marks import Arrow, Dots, Mark
from mlviz.scene.scene import Grouping, Scene, Sizing


@immutable(eq=False)
class Reading:
    """What a step's variables stand for."""

    roles: Mapping[str, Option] = field(default_factory=dict)
    centroids: Floats | None = None  # in the model's units; some may be NaN
    weights: Weights | None = None

    @property
    def finite_weights(self) -> Weights | None:
        return self.weights if self.weights and is_drawable(self.weights.values).all() else None

    def labels(self, n: int) -> Ints | None:
        if (option := self.roles.get("colours")) is None:
            return None
        value = option.value.squeeze()
        return value.argmax(axis=int(len(value) == n)) if value.ndim == 2 else value.astype(int)


def is_drawable(values: Floats) -> Any:
    return np.abs(values) < LARGEST


def groups_in(data: Sample, supervised: bool) -> int:
    return -1 if not supervised else 0 if data.regression else len(data.classes)


def read(
    variables: Mapping[str, Any], data: Sample, roles: Mapping[str, Option], bias_last: bool = False
) -> Reading:
    centroids = weights = None
    if option := roles.get("centroids"):
        centroids = option.value.astype(float)
        if (mapping := mapping_to(variables, data.X, data.X.shape[1])) is not None:
            centroids = (centroids - mapping[-1]) @ np.linalg.pinv(mapping[:-1])
    if option := roles.get("boundary"):
        weights = weights_of(option, variables, data.X, len(data.classes), bias_last)
    return Reading(roles, centroids, weights)


def class_scores(weights: Weights, X: Floats) -> Floats:
    """A row for each class."""
    scores = weights.scores(X).T
    return np.vstack([-scores, scores]) if len(scores) == 1 else scores


def linear_mark(now: AnyMoment, weights: Weights) -> Mark:
    if now.data.regression:
        return fitted_curve(now, lambda X: weights.scores(X)[:, 0], f"line of {named(weights)}")
    spread = 2 * float(np.abs(weights.scores(now.data.X[:500])).mean()) or 1
    return decision_regions(now.data, lambda X: class_scores(weights, X), spread, "")


def named(weights: Weights) -> str:
    return " and ".join(weights.names)


def scene_of(now: AnyMoment, reading: Reading) -> Scene:
    """All but the boundary, which a `predict` may know better."""
    data, roles, marks = now.data, reading.roles, list[Mark]()
    grouping = sizing = None
    if reading.centroids is not None:
        name, kept = roles["centroids"].name, is_drawable(reading.centroids).all(axis=1)
        places, groups = data.to_canvas(reading.centroids[kept]), np.flatnonzero(kept)
        marks.append(
            Dots(name, places, groups, "centre", 22, glide=True, legend=name, out_of=len(kept))
        )
    if (labels := reading.labels(len(data.X))) is not None:
        name, value = roles["colours"].name, roles["colours"].value.squeeze()
        shares = None if value.ndim < 2 else value if len(value) == len(labels) else value.T
        count = labels.max() + 1 if shares is None else shares.shape[1]
        names = tuple(f"{name} {'=' if shares is None else 'column'} {k}" for k in range(count))
        grouping = Grouping(data.ids, labels, names, f"{name} = −1", shares)
    if (option := roles.get("sizes")) and is_drawable(sizes := np.abs(option.value.ravel())).all():
        sizing = Sizing(data.ids, sizes / (sizes.mean() or 1), f"size: {option.name}")
    if (option := roles.get("directions")) and is_drawable(option.value).all():
        marks += _arrows(data, option)
    return Scene(tuple(marks), grouping=grouping, sizing=sizing)


def _arrows(data: Sample, option: Option) -> list[Mark]:
    """From the mean, each as long as two standard deviations of the data along it."""
    vectors, centre = np.atleast_2d(option.value), data.X.mean(axis=0)
    by_column = vectors.shape[1] != len(centre) or ("vec" in option.name and len(vectors) > 1)
    arrows: list[Mark] = []
    for n, vector in enumerate((vectors.T if by_column else vectors)[:3]):
        unit = vector / (np.linalg.norm(vector) or 1)
        tail, tip = data.to_canvas(np.array([centre, centre + 2 * (data.X @ unit).std() * unit]))
        arrows.append(Arrow(f"{option.name} {n}", tail, tip, legend=option.name * (not n)))
    return arrows


def draw_by_shape(now: AnyMoment) -> Scene:
    """k × d rows are centroids, n whole numbers are colours, and `w` and `b` are a boundary."""
    data, variables = now.data, vars(now.state)
    if not isinstance(data, Sample):
        return Scene()
    groups = groups_in(data, supervised="y" in variables)
    roles = assign(options_of(variables, data.X, data.y, groups), groups, {}, frozenset())
    reading = read(variables, data, roles)
    scene, weights = scene_of(now, reading), reading.finite_weights
    marks = (linear_mark(now, weights), *scene.marks) if weights else scene.marks
    return Scene(marks, grouping=scene.grouping, sizing=scene.sizing)
