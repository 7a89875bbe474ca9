"""A classifier as a detector of one class, whose threshold can be moved."""

from functools import cached_property
from typing import Self

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.moment import AnyMoment
from mlviz.arrays import Bools, Floats, Ints
from mlviz.immutable import immutable
from mlviz.scene.marks import Regions, leads_of, pointwise
from mlviz.scene.words import number, percent


def rates(tp: Floats, fp: Floats, positives: int, negatives: int) -> dict[str, Floats]:
    """From the true and false positives. As in scikit-learn, 0 out of 0 counts as 0."""
    return {
        "Precision": tp / np.maximum(tp + fp, 1),
        "Recall": tp / max(positives, 1),
        "Specificity": (negatives - fp) / max(negatives, 1),
        "F1": 2 * tp / np.maximum(tp + fp + positives, 1),
        "False positive rate": fp / max(negatives, 1),
    }


def rates_of(actual: Bools, flagged: Bools) -> dict[str, Floats]:
    counts = (actual & flagged).sum(), (~actual & flagged).sum(), actual.sum(), (~actual).sum()
    return rates(*counts)


def rates_in_words(actual: Bools, flagged: Bools) -> dict[str, str]:
    """With nothing flagged there is no precision, though the curve takes it as 1."""
    words = {name: percent(float(rate)) for name, rate in rates_of(actual, flagged).items()}
    return words if flagged.any() else words | {"Precision": "0 / 0"}


def rates_at(scores: Floats, actual: Bools, thresholds: Floats) -> dict[str, Floats]:
    """A row is flagged when its score is above the threshold."""
    tp, fp = (
        len(side) - np.searchsorted(np.sort(side), thresholds, side="right")
        for side in (scores[actual], scores[~actual])
    )
    return rates(tp, fp, int(actual.sum()), int((~actual).sum()))


def area_under(path: Floats) -> float:
    return float(np.trapezoid(path[:, 1], path[:, 0]))


@immutable(eq=False)
class ThresholdCurve:
    thresholds: Floats  # falling
    path: Floats  # a point for each

    @classmethod
    def of(cls, scores: Floats, actual: Bools) -> Self:
        distinct = np.unique(scores)[::-1]
        thresholds = np.append(distinct, distinct[-1] - 1e-6 * (1 + abs(distinct[-1])))
        return cls(thresholds, cls.points(rates_at(scores, actual, thresholds)))

    @staticmethod
    def points(found: dict[str, Floats]) -> Floats:
        raise NotImplementedError

    @property
    def area(self) -> float:
        return area_under(self.line)

    @property
    def line(self) -> Floats:
        return self.path

    def threshold_near(self, xy: Floats) -> float:
        """Midway between two scores, so that the boundary runs between the points."""
        n = int(np.linalg.norm(self.path - xy, axis=1).argmin())
        return float(self.thresholds[max(n - 1, 0) : n + 1].mean()) if n else self.thresholds[0]


class Roc(ThresholdCurve):
    @staticmethod
    def points(found: dict[str, Floats]) -> Floats:
        return np.column_stack([found["False positive rate"], found["Recall"]])


class PrecisionRecall(ThresholdCurve):
    @staticmethod
    def points(found: dict[str, Floats]) -> Floats:
        """As in scikit-learn's curve, flagging nothing has a precision of 1."""
        flags = found["Recall"] + found["False positive rate"] > 0
        return np.column_stack([found["Recall"], np.where(flags, found["Precision"], 1)])

    @property
    def line(self) -> Floats:
        """In steps, so that the area under it is the average precision."""
        recall, precision = np.repeat(self.path, 2, axis=0).T
        return np.column_stack([recall[:-1], precision[1:]])


def own_threshold(algorithm: AnyAlgorithm, classes: int) -> float | None:
    """The model's own. Among more than two probabilities, the largest simply wins."""
    if algorithm.decision is not None:
        return 0.0
    return 0.5 if classes <= 2 else None


@immutable(eq=False)
class Detector:
    algorithm: AnyAlgorithm
    now: AnyMoment
    wanted: int | None  # a position in class_names; by default the last class
    threshold: float | None  # None leaves the model to its own rule

    @property
    def position(self) -> int:
        """Among the training classes."""
        classes: list[int] = self.now.data.classes.tolist()
        return classes.index(self.wanted) if self.wanted in classes else len(classes) - 1

    @property
    def positive(self) -> int:
        return int(self.now.data.classes[self.position])

    @property
    def name(self) -> str:
        return str(self.now.data.class_name(self.position))

    @property
    def gives_probabilities(self) -> bool:
        return self.algorithm.decision is None

    @property
    def quantity(self) -> str:
        return (
            f"probability of {self.name}" if self.gives_probabilities else f"score for {self.name}"
        )

    @property
    def level(self) -> float | None:
        """The threshold in force."""
        if self.threshold is not None:
            return self.threshold or 0.0
        return own_threshold(self.algorithm, len(self.now.data.classes))

    def scores(self, X: Floats) -> Floats:
        scores = self.algorithm.decision or self.algorithm.probabilities
        assert scores is not None
        return scores(self.now, X)

    @cached_property
    def row_scores(self) -> Floats:
        """For every row, training or test."""
        data = self.now.data
        return self.scores(data.scaler.to_model(data.points.features))

    def leads(self, scores: Floats) -> Floats:
        """Above the threshold the class wins. Below it, the best of the others does."""
        excess = scores[self.position] - self.threshold
        others = np.minimum(leads_of(np.delete(scores, self.position, axis=0)), -excess)
        return np.asarray(np.insert(others, self.position, excess, axis=0))

    def predictions(self) -> Ints:
        others = self.row_scores.copy()
        others[self.position] = -np.inf
        flagged = self.row_scores[self.position] > self.threshold
        return np.where(flagged, self.positive, self.now.data.classes[others.argmax(axis=0)])

    def regions(self) -> Regions:
        assert self.threshold is not None
        data = self.now.data
        return Regions(
            "threshold",
            pointwise(lambda xy: self.leads(self.scores(data.from_canvas(xy)))),
            tuple(data.classes.tolist()),
            0.5 if self.gives_probabilities else 1.2,
            legend=f"boundary at threshold {number(self.threshold)}",
        )
