"""A tree's impurities and gains as formulas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.trees.tree_picture import TreePicture
from mlviz.arrays import Floats, Ints
from mlviz.maths import Formula, Index, Symbol, log2, total
from mlviz.maths.code import value_of
from mlviz.maths.working import MOST_LINES

IMPURITIES = {"gini": "Gini impurity", "entropy": "entropy", "variance": "variance (MSE)"}
GAINS = {"gini": "Gini gain", "entropy": "information gain", "variance": "variance reduction"}
LETTERS = {"gini": "G", "entropy": "H", "variance": "V"}
PLACES = {"": "the node", "L": "the left child (yes)", "R": "the right child (no)"}


def _place(side: str) -> str:
    return PLACES.get(side, f"child {side}")


def kind_of(regression: bool, criterion: str) -> str:
    return "variance" if regression else criterion


@dataclass(frozen=True, eq=False)
class Impurities:
    """For a tree that is fitted to `y`, where each row counts as much as its weight."""

    now: AnyMoment
    kind: str  # a key of IMPURITIES
    y: Floats
    weights: Floats
    letter: str = "y"
    noun: str = "target"

    def size(self, rows: Ints, side: str = "") -> Symbol:
        what = "number of rows" if (self.weights == 1).all() else "total weight of the rows"
        tex = f"n_{side}" if side else "n"
        return Symbol(tex, f"the {what} in {_place(side)}", self.weights[rows].sum())

    def of(self, rows: Ints, side: str = "", computed: Any = None) -> list[Formula]:
        """The impurity of a node, or of its child "L", "R", "1", "2" and so on, comes last."""
        n, place, below = self.size(rows, side), _place(side), f"_{side}" * bool(side)
        tex, meaning = LETTERS[self.kind] + below, f"{IMPURITIES[self.kind]} of {place}"
        if self.kind == "variance":
            i = self.now.rows.only(rows, rf"i \in {side}" * bool(side))
            y = Symbol(self.letter, f"the row's {self.noun}", self.y[rows], i)
            weight = Symbol("w", "how much the row counts", self.weights[rows], i)
            even = (self.weights == 1).all()
            summed = total(i, y if even else weight * y)
            mean = Formula(rf"\bar{{{self.letter}}}{below}", f"mean of {place}", 1 / n * summed)
            squares = total(i, (y - mean) ** 2 if even else weight * (y - mean) ** 2)
            return [mean, Formula(tex, meaning, 1 / n * squares, computed)]
        data = self.now.data
        counts = np.bincount(self.y[rows], self.weights[rows], len(data.classes))
        present = np.flatnonzero(counts)
        k = Index.of("k", "class", [*map(data.class_name, range(len(counts)))]).only(present)
        subscript = f"{side},<k>" if side else "<k>"
        what = "count" if (self.weights == 1).all() else "total weight"
        p = Symbol(f"c_{{{subscript}}}", f"the class's {what} in {place}", counts[present], k) / n
        impurity = 1 - total(k, p**2) if self.kind == "gini" else -total(k, p * log2(p))
        return [Formula(tex, meaning, impurity, computed)]

    def gain(
        self, left: Ints, right: Ints, computed: Any, impurities: tuple[Any, ...] = (None,) * 3
    ) -> Iterator[Formula]:
        """`impurities` are what the code has for the node and its children, where it has them."""
        groups = np.sort(np.concatenate([left, right])), left, right
        worked = [self.of(*each) for each in zip(groups, PLACES, impurities, strict=True)]
        parent, yes, no = (formulas[-1] for formulas in worked)
        n, n_left, n_right = (self.size(*each) for each in zip(groups, PLACES, strict=True))
        yield from (formula for formulas in worked for formula in formulas)
        fall = parent - n_left / n * yes - n_right / n * no
        yield Formula(r"\text{gain}", GAINS[self.kind], fall, computed)

    def gain_by_value(
        self, children: Sequence[Ints], names: Sequence[str], computed: Any, known: Sequence[Any]
    ) -> Iterator[Formula]:
        """Of a branch for each value. `known` is the code's impurity of the node and each child."""
        rows = np.sort(np.concatenate(children))
        yield from (worked := self.of(rows, "", known[0]))
        for number, own in enumerate(children[:MOST_LINES], start=1):
            yield from self.of(own, str(number), known[number])
        v, n = Index.of("v", "child", names), self.size(rows)
        sizes = [self.weights[own].sum() for own in children]
        size = Symbol("n", n.meaning.replace("the node", "the child"), sizes, v)
        meaning = f"{IMPURITIES[self.kind]} of the child"
        impurity = Symbol(LETTERS[self.kind], meaning, [*map(value_of, known[1:])], v)
        fall = worked[-1] - total(v, size / n * impurity)
        yield Formula(r"\text{gain}", GAINS[self.kind], fall, computed)

    def gain_at(
        self, picture: TreePicture, node: int, computed: Any, known: Any
    ) -> Iterator[Formula]:
        """Of a split that has been made. `known` is the code's impurity of every node."""
        names, nodes = zip(*picture.branches(node), strict=True)
        children = [rows[self.weights[rows] > 0] for rows in map(picture.rows, nodes)]
        impurities = tuple(known[each] for each in (node, *nodes))
        if picture.inputs.is_category[picture.tree.feature[node]]:
            return self.gain_by_value(children, names, computed, impurities)
        return self.gain(children[0], children[1], computed, impurities)
