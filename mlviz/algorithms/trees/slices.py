"""Trees where they meet the canvas. On two axes that is exact: boxes, with square corners."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.supervised import Model, curve_in_view
from mlviz.algorithms.trees.inputs import Inputs
from mlviz.algorithms.trees.tree import NONE, Questions
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.scene.marks import curve, segments

MOST_CURVE_STEPS = 340


def has_axes(data: Sample) -> bool:
    return data.points.plane.shows_columns


@dataclass(frozen=True, eq=False)
class Slice:
    """Features that are not on an axis are held at the plane's origin."""

    questions: Questions
    inputs: Inputs

    @property
    def data(self) -> Sample:
        return self.inputs.data

    @cached_property
    def thresholds(self) -> Floats:
        return self.inputs.in_user_units(self.questions.feature, self.questions.threshold)

    @cached_property
    def _walked(self) -> tuple[Floats, Bools, Bools]:
        nodes, left, feature, *_ = self.questions
        boxes = np.tile([-np.inf, np.inf, -np.inf, np.inf], (len(left), 1))
        met, way = np.zeros(len(left), dtype=bool), self.inputs.directions[feature]
        if not has_axes(self.data):
            return boxes, met, met
        origin, ends = self.inputs.of(self.data.from_canvas(np.zeros((1, 2))))[0], left == NONE
        while len(nodes):
            met[nodes] = True
            nodes = nodes[left[nodes] != NONE]
            shown, hidden = nodes[way[nodes] != NONE], nodes[way[nodes] == NONE]
            first, side = left[shown], 2 * way[shown]
            boxes[first] = boxes[first + 1] = boxes[shown]
            boxes[first, side + 1] = boxes[first + 1, side] = self.thresholds[shown]
            taken = self.questions.next(hidden, origin[feature[hidden]])
            boxes[taken], ends[hidden] = boxes[hidden], taken == hidden
            nodes = np.concatenate([first, first + 1, taken[taken != hidden]])
        return boxes, met, ends

    @property
    def boxes(self) -> Floats:
        """Each node's left, right, bottom and top."""
        return self._walked[0]

    @property
    def met(self) -> Bools:
        """The nodes that the canvas passes through as boxes."""
        return self._walked[1]

    @cached_property
    def leaves(self) -> Ints:
        """With any node that never saw the value at which a category is held."""
        return np.flatnonzero(self.met & self._walked[2])

    def splits(self, nodes: Ints, features: Ints, thresholds: Floats) -> Floats:
        """Segments across these nodes' boxes, for those of the splits that can be seen."""
        way = self.inputs.directions[features]
        seen = self.met[nodes] & (way != NONE)
        ends = self.boxes[nodes[seen]].reshape(-1, 2, 2)
        ends[np.arange(len(ends)), way[seen]] = thresholds[seen, None]
        return segments(ends[:, :, 0], ends[:, :, 1])

    def splits_made(self, nodes: Ints) -> Floats:
        return self.splits(nodes, self.questions.feature[nodes], self.thresholds[nodes])

    def edges(self, way: int, low: float, high: float, most: int) -> Floats:
        """Where splits cross an axis between two places; if crowded, one to each small stretch."""
        edges = np.unique(self.boxes[self.leaves, 2 * way])
        edges = edges[(low < edges) & (edges < high)]
        if len(edges) > most:
            stretch = ((edges - low) / (high - low) * most).astype(int)
            edges = edges[np.unique(stretch, return_index=True)[1]]
        return np.concatenate([[low], edges, [high]])

    def total(self, amounts: Floats, xs: Floats, ys: Floats) -> Floats:
        """The leaves' amounts (nodes x layers) added up over a grid.

        Each box marks its four corners, and two running sums fill them all in.
        """
        boxes, shape = self.boxes[self.leaves], (len(ys) + 1, len(xs) + 1)
        columns = xs.searchsorted(boxes[:, :2], "right")
        rows = ys.searchsorted(boxes[:, 2:], "right")
        corners = (rows[:, :, None] * shape[1] + columns[:, None]).ravel()
        layers = [
            np.bincount(corners, np.outer(amount, [1, -1, -1, 1]).ravel(), shape[0] * shape[1])
            for amount in amounts[self.leaves].T
        ]
        return np.asarray(np.reshape(layers, (-1, *shape)).cumsum(1).cumsum(2)[:, :-1, :-1])

    def staircase(self, now: AnyMoment, predict: Model) -> tuple[Floats]:
        """A regressor's path across the view, which is upright at each split."""
        if not has_axes(self.data):
            return curve_in_view(now, predict)
        edges = self.edges(0, now.view.left, now.view.right, MOST_CURVE_STEPS)
        hair = 1e-6 * np.diff(edges)
        xs = np.column_stack([edges[:-1] + hair, edges[1:] - hair]).ravel()
        return curve(xs, predict(self.data.from_canvas(np.column_stack([xs, 0 * xs]))))
