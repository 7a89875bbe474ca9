"""One tree as regions on the canvas, as a diagram and in words."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.supervised import DECISION, decision_regions
from mlviz.algorithms.trees.inputs import Inputs, shortened
from mlviz.algorithms.trees.slices import Slice, has_axes
from mlviz.algorithms.trees.tree import NONE, Questions, Tree
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.scene.marks import Boxes, Dots, Lines, Mark, Role, some_dots
from mlviz.scene.panels import Bar, Bars, Diagram, Node
from mlviz.scene.words import count, number, percent

MOST_NODES = 400
MOST_RINGS = 300
MOST_BARS = 6


def impurity_name(data: Sample, criterion: str) -> str:
    return "variance" if data.regression else {"gini": "Gini", "entropy": "entropy"}[criterion]


def rings(
    key: str, xy: Floats, legend: str, role: Role = "accent", size: float | Floats = 16
) -> Dots:
    return some_dots(Dots(key, xy, role, "ring", size, legend=legend), MOST_RINGS)


def importance_bars(inputs: Inputs, importances: Floats) -> tuple[Bars, ...]:
    if len(importances) == 1:
        return ()
    top = np.argsort(-importances, kind="stable")[:MOST_BARS].tolist()
    bars = tuple(Bar(inputs.features[f].name, importances[f], percent(importances[f])) for f in top)
    which = f" (top {len(top)} of {len(importances):,})" if len(top) < len(importances) else ""
    return (Bars("importances", f"Feature importance{which}", bars),)


@dataclass(frozen=True, eq=False)
class TreePicture:
    tree: Tree
    inputs: Inputs
    impurity_name: str = "Gini"
    _rows: dict[int, Ints] = field(default_factory=dict)

    @property
    def data(self) -> Sample:
        return self.inputs.data

    def outputs(self, X: Floats) -> Floats:
        return self.tree.outputs(self.inputs.of(X))

    @cached_property
    def slice(self) -> Slice:
        return Slice(Questions.of([self.tree]), self.inputs)

    def rows(self, node: int) -> Ints:
        """The training rows that reach a node."""
        tree, found = self.tree, self._rows
        if not found:
            found[0] = np.arange(len(self.data.X))
        for above in tree.path_to(node)[:-1]:
            if int(tree.left[above]) not in found:
                rows = found[above]
                values = self.inputs.X[rows, tree.feature[above]]
                reached = self.slice.questions.next(np.full(len(rows), above), values)
                found |= {child: rows[reached == child] for child in tree.children(above)}
        return found[node]

    def branches(self, node: int) -> list[tuple[str, int]]:
        """Each answer with the child that it leads to: the values in order, or yes and then no."""
        tree, children = self.tree, self.tree.children(node)
        if not children:
            return []
        if values := self.inputs.features[tree.feature[node]].values:
            return [(shortened(values[tree.category[child]]), child) for child in children]
        # "Outlook is Overcast" holds above the threshold.
        ordered = children[::-1] if self.inputs.is_one_hot[tree.feature[node]] else children
        return [*zip(("yes", "no"), ordered, strict=True)]

    def says_yes(self, rows: Ints, feature: int, threshold: float) -> Bools:
        below = self.inputs.X[rows, feature] <= threshold
        return np.asarray(below != self.inputs.is_one_hot[feature])

    def model(self, now: AnyMoment, whole: bool = True) -> list[Mark]:
        """What the tree predicts. It is not `whole` if it is one of many."""
        tree, data = self.tree, self.data
        if data.regression:
            path = self.steps(now)
            if whole:
                return [
                    self.splits("muted", 1),
                    Lines("prediction", path, "ink", 3, legend="prediction"),
                ]
            return [Lines("one tree", path, "accent", 3, legend="this tree")]
        if not has_axes(data):
            return [decision_regions(data, self.outputs, tint_legend="leaf: purer is stronger")]
        leaves = self.slice.leaves
        shares = np.sort(tree.value[leaves], axis=1)
        winners, lead = (
            data.classes[tree.value[leaves].argmax(axis=1)],
            shares[:, -1] - shares[:, -2],
        )
        key, boxes = DECISION if whole else "one tree", self.slice.boxes[leaves]
        return [
            Boxes(key, boxes, winners, lead, legend="leaf: purer is stronger"),
            self.splits("ink") if whole else self.splits("accent", 2.4, "this tree's splits"),
        ]

    def steps(self, now: AnyMoment) -> tuple[Floats]:
        return self.slice.staircase(now, lambda X: self.outputs(X)[0])

    def splits(self, role: Role, width: float = 1.8, legend: str = "split") -> Lines:
        return Lines(
            "splits", self.slice.splits_made(self.tree.branches), role, width, legend=legend
        )

    def light(self, key: str, node: int, legend: str, strength: float = 0) -> list[Mark]:
        """The node's box, and its points wherever a box would not tell which they are."""
        marks: list[Mark] = []
        if self.slice.met[node]:
            box = self.slice.boxes[[node]]
            marks.append(Boxes(key, box, "accent", strength, outlined=True, legend=legend))
        asked = self.tree.feature[self.tree.path_to(node)[:-1]]
        if not marks or (self.inputs.directions[asked] == NONE).any():
            marks.append(rings(key, self.data.xy[self.rows(node)], f"points in {legend}"))
        return marks

    def question(self, feature: int, threshold: float) -> str:
        name = self.inputs.name(feature)
        if not self.inputs.has_thresholds(feature):
            return name
        return f"{name} ≤ {self.value(feature, threshold)}"

    def question_at(self, node: int) -> str:
        return self.question(self.tree.feature[node], self.tree.threshold[node])

    def value(self, feature: int, threshold: float) -> str:
        return number(float(self.inputs.in_user_units(feature, threshold)))

    def makeup(self, node: int) -> str:
        data, rows = self.data, self.rows(node)
        if data.regression:
            return f"{count(len(rows), 'point')}, mean {number(self.tree.value[node, 0])}"
        counts = np.bincount(data.y[rows])
        named = np.flatnonzero(counts).tolist()
        if len(named) > 3:
            top = counts.argmax()
            return f"{len(rows):,} points, {counts[top]:,} of class {data.class_name(top)}"
        return ", ".join(f"{counts[k]:,} {self._class(k)}" for k in named)

    def _class(self, k: int) -> str:
        name = self.data.class_name(k)
        return f"of class {name}" if name[:1].isdigit() else name

    def diagram(self, touched: int | None, title: str = "The tree") -> Diagram:
        tree = self.tree
        per_level = np.bincount(tree.depth[tree.alive])
        levels = int((per_level.cumsum() <= MOST_NODES).sum())
        shown = np.flatnonzero(tree.alive & (tree.depth < levels)).tolist()
        xs, slot = self._layout(shown, levels), {node: n for n, node in enumerate(shown)}
        answers = {child: answer for node in shown for answer, child in self.branches(node)}
        # Where all the answers are yes and no, those below the root stand for the rest.
        named = (tree.category[shown] != NONE).any()
        nodes = tuple(
            self._node(node, xs[node], node == touched, answers[node] if node and named else "")
            for node in shown
        )
        links = tuple(
            (slot[tree.parent[node]], slot[node], "" if named else answers[node])
            for node in shown[1:]
        )
        title = title if levels == len(per_level) else f"{title}'s first {levels} levels"
        return Diagram("tree", title, nodes, links, hint="hover a node")

    def _layout(self, shown: list[int], levels: int) -> dict[int, float]:
        """Tips side by side in order, and each parent midway between its children."""
        left, tips, stack = self.tree.left, [], [0]
        while stack:
            node = stack.pop()
            if left[node] == NONE or self.tree.depth[node] == levels - 1:
                tips.append(node)
            else:
                stack += [child for _, child in reversed(self.branches(node))]
        xs = {node: (n + 0.5) / len(tips) for n, node in enumerate(tips)}
        for node in reversed(shown):
            if node not in xs:
                children = self.tree.children(node)
                xs[node] = (xs[children[0]] + xs[children[-1]]) / 2
        return xs

    def _node(self, node: int, x: float, touched: bool, branch: str) -> Node:
        tree, data, value = self.tree, self.data, self.tree.value[node]
        if tree.left[node] != NONE:
            heading = self.question_at(node)
            joint = "is" if self.inputs.is_one_hot[tree.feature[node]] else "≤"
            brief = f"\n{joint} ".join(heading.rsplit(f" {joint} ", 1))
        elif data.regression:
            heading, brief = number(value[0]), number(value[0], 2)
        else:
            heading = brief = data.class_name(value.argmax())
        mix = number(tree.impurity[node]) if data.regression else f"{tree.impurity[node]:.3f}"
        impurity, size = f"{self.impurity_name} {mix}", int(tree.size[node])
        if data.regression:  # the strip's length shows the mean, within the targets' range
            low, high = self._target_range
            strip = [(0, (value[0] - low) / (high - low or 1))]
        else:
            strip = [(int(data.classes[k]), value[k]) for k in np.flatnonzero(value)]
        return Node(
            x,
            int(tree.depth[node]),
            ((heading, brief), (impurity, mix), (count(size, "point"), f"{size:,}")),
            tuple(strip),
            f"{heading}\n{impurity}\n{self.makeup(node)}",
            touched,
            tuple(self.light("hovered", node, "hovered node", 0.8)),
            branch,
        )

    @cached_property
    def _target_range(self) -> tuple[float, float]:
        return self.data.y.min(), self.data.y.max()
