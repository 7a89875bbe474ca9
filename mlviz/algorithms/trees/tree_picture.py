"""A tree as regions on the canvas and as a diagram."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.algorithms.trees.tree import NONE, Tree
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample
from mlviz.scene.marks import Boxes, Lines, Mark, segments
from mlviz.scene.panels import Diagram, Node
from mlviz.scene.words import count, number

MOST_NODES = 400


@dataclass(frozen=True, eq=False)
class TreePicture:
    tree: Tree
    data: Sample
    impurity_name: str

    @property
    def is_flat(self) -> bool:
        return self.data.X.shape[1] == 2 and self.data.points.plane.axes == (0, 1)

    def in_user_units(self, feature: int | Ints, threshold: float | Floats) -> Floats:
        scaler = self.data.scaler
        return np.asarray(threshold * scaler.scale[feature] + scaler.shift[feature])

    @cached_property
    def thresholds(self) -> Floats:
        return self.in_user_units(self.tree.feature, self.tree.threshold)

    @cached_property
    def boxes(self) -> Floats:
        """Each node's left, right, bottom and top."""
        tree = self.tree
        boxes = np.tile([-np.inf, np.inf, -np.inf, np.inf], (len(tree.left), 1))
        branches = tree.branches
        for depth in range(tree.depth.max()):
            nodes = branches[tree.depth[branches] == depth]
            left, side = tree.left[nodes], 2 * tree.feature[nodes]
            boxes[left] = boxes[left + 1] = boxes[nodes]
            boxes[left, side + 1] = boxes[left + 1, side] = self.thresholds[nodes]
        return boxes

    def cuts(self, nodes: Ints, features: Ints, thresholds: Floats) -> Floats:
        """Segments across these nodes' boxes."""
        ends = self.boxes[nodes].reshape(-1, 2, 2)
        ends[np.arange(len(nodes)), features] = thresholds[:, None]
        return segments(ends[:, :, 0], ends[:, :, 1])

    def cuts_made(self, nodes: Ints) -> Floats:
        return self.cuts(nodes, self.tree.feature[nodes], self.thresholds[nodes])

    def regions(self) -> list[Mark]:
        leaves = self.tree.leaves
        counts = np.sort(self.tree.counts[leaves], axis=1)
        lead = (counts[:, -1] - counts[:, -2]) / counts.sum(axis=1)
        winners = self.data.classes[self.tree.counts[leaves].argmax(axis=1)]
        return [
            Boxes("leaves", self.boxes[leaves], winners, lead, legend="leaf: purer is darker"),
            Lines("cuts", self.cuts_made(self.tree.branches), "ink", 1.8, legend="cut"),
        ]

    def light(self, key: str, node: int, legend: str = "", strength: float = 0) -> Boxes:
        return Boxes(key, self.boxes[[node]], "accent", strength, outlined=True, legend=legend)

    def question(self, feature: int, threshold: float) -> str:
        return f"{self.data.points.feature_names[feature]} ≤ {self.value(feature, threshold)}"

    def value(self, feature: int, threshold: float) -> str:
        return number(float(self.in_user_units(feature, threshold)))

    def makeup(self, node: int) -> str:
        counts = self.tree.counts[node]
        return ", ".join(
            f"{counts[k]:,.0f} {self.data.class_name(k)}" for k in np.flatnonzero(counts)
        )

    def diagram(self, touched: int | None) -> Diagram:
        tree = self.tree
        per_level = np.bincount(tree.depth[tree.alive])
        levels = int((per_level.cumsum() <= MOST_NODES).sum())
        shown = np.flatnonzero(tree.alive & (tree.depth < levels)).tolist()
        xs, slot = self._layout(shown, levels), {node: n for n, node in enumerate(shown)}
        nodes = tuple(self._node(node, xs[node], node == touched) for node in shown)
        links = tuple(
            (
                slot[tree.parent[node]],
                slot[node],
                "yes" if tree.left[tree.parent[node]] == node else "no",
            )
            for node in shown[1:]
        )
        title = "The tree" if levels == len(per_level) else f"The tree's first {levels} levels"
        return Diagram("tree", f"{title} (hover a node)", nodes, links)

    def _layout(self, shown: list[int], levels: int) -> dict[int, float]:
        """Tips side by side in order, and each parent midway between its children."""
        left, tips, stack = self.tree.left, [], [0]
        while stack:
            node = stack.pop()
            if left[node] == NONE or self.tree.depth[node] == levels - 1:
                tips.append(node)
            else:
                stack += [left[node] + 1, left[node]]
        xs = {node: (n + 0.5) / len(tips) for n, node in enumerate(tips)}
        for node in reversed(shown):
            if node not in xs:
                xs[node] = (xs[left[node]] + xs[left[node] + 1]) / 2
        return xs

    def _node(self, node: int, x: float, touched: bool) -> Node:
        tree, counts = self.tree, self.tree.counts[node]
        if tree.left[node] == NONE:
            heading = brief = self.data.class_name(counts.argmax())
        else:
            feature, threshold = tree.feature[node], tree.threshold[node]
            heading, brief = (
                self.question(feature, threshold),
                f"≤ {self.value(feature, threshold)}",
            )
        mix = f"{tree.impurity[node]:.3f}"
        impurity, size = f"{self.impurity_name} {mix}", int(counts.sum())
        return Node(
            x,
            int(tree.depth[node]),
            ((heading, brief), (impurity, mix), (count(size, "point"), f"{size:,}")),
            tuple((int(self.data.classes[k]), counts[k] / size) for k in np.flatnonzero(counts)),
            f"{heading}\n{impurity}\n{self.makeup(node)}",
            touched,
            (self.light("hovered", node, "hovered node", 0.8),) if self.is_flat else (),
        )
