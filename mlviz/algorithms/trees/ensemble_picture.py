"""Many trees as one picture, and side by side in a gallery."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.supervised import (
    DECISION,
    Model,
    decision_regions,
    fitted_curve,
    label_places,
)
from mlviz.algorithms.trees.ensemble import Ensemble
from mlviz.algorithms.trees.inputs import Inputs, inputs_of
from mlviz.algorithms.trees.slices import Slice, has_axes
from mlviz.algorithms.trees.tree import Questions, Tree
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.scene.marks import Boxes, Labels, Lines, Mark, Role, leads_of, pointwise, segments
from mlviz.scene.panels import Bitmap, Gallery, Tile

MOST_COLUMNS, MOST_ROWS = 150, 110
SHADES = 5
TILE_SIZE = 40, 30
TILES, TILE_COLUMNS = 20, 5
MOST_LABELLED = 8


@dataclass(frozen=True, eq=False)
class EnsemblePicture:
    ensemble: Ensemble
    now: AnyMoment

    @property
    def inputs(self) -> Inputs:
        return inputs_of(self.now.data, self.now.params)

    def _outputs(self, X: Floats) -> Floats:
        return self.ensemble.total(self.inputs.of(X))

    @cached_property
    def slice(self) -> Slice:
        return Slice(Questions.of(self.ensemble.trees), self.inputs)

    @property
    def is_exact(self) -> bool:
        return has_axes(self.now.data) and len(self.ensemble) > 0

    @cached_property
    def _values(self) -> Floats:
        return np.concatenate(self.ensemble.values)

    def total(self, xs: Floats, ys: Floats) -> Floats:
        """The ensemble's outputs over a grid on the canvas."""
        ensemble, data = self.ensemble, self.now.data
        if not self.is_exact:
            return pointwise(lambda xy: self._outputs(data.from_canvas(xy)))(xs, ys)
        return np.asarray(ensemble.start[:, None, None] + self.slice.total(self._values, xs, ys))

    def cells(self) -> tuple[Floats, Floats, Floats]:
        """The edges across and up between which nothing changes, and the outputs there."""
        view = self.now.view
        xs = self.slice.edges(0, view.left, view.right, MOST_COLUMNS)
        ys = self.slice.edges(1, view.bottom, view.top, MOST_ROWS)
        total = self.total(xs[:-1] + np.diff(xs) / 2, ys[:-1] + np.diff(ys) / 2)
        xs[[0, -1]] = ys[[0, -1]] = -np.inf, np.inf
        return xs, ys, total

    def regions(
        self, shares: Callable[[Floats], Floats], legend: str, full_lead: float = 1
    ) -> list[Mark]:
        """`shares` turns the outputs into something from 0 to 1 for each class."""
        data, ensemble = self.now.data, self.ensemble
        if not len(ensemble):
            everywhere, majority = (
                np.array([[-np.inf, np.inf] * 2]),
                data.classes[[ensemble.start.argmax()]],
            )
            lead = float(leads_of(shares(ensemble.start[:, None])).max())
            return [Boxes(DECISION, everywhere, majority, lead, legend=legend)]
        if not self.is_exact:
            return [
                decision_regions(data, lambda X: shares(self._outputs(X)), 1.6 * full_lead, legend)
            ]
        xs, ys, total = self.cells()
        # Rounded, since the running sums leave a trace that would break a tied vote at random.
        scores = shares(total).round(9)
        winners, lead = (
            scores.argmax(axis=0),
            np.minimum(leads_of(scores).max(axis=0) / full_lead, 1),
        )
        boxes, kinds = patches(xs, ys, winners * (SHADES + 1) + np.rint(lead * SHADES).astype(int))
        group, shade = np.divmod(kinds, SHADES + 1)
        return [
            Boxes(DECISION, boxes, data.classes[group], (shade + 0.5) / SHADES, legend=legend),
            Lines(DECISION, outline(xs, ys, winners), "ink", 2.2, legend="boundary"),
        ]

    def path(self, predict: Model) -> tuple[Floats]:
        return self.slice.staircase(self.now, predict)

    def prediction(self, predict: Model, legend: str) -> Lines:
        if not self.is_exact:
            return fitted_curve(self.now, predict, legend)
        return Lines("prediction", self.path(predict), "ink", 3, legend=legend)


def _runs(cells: Ints) -> tuple[Ints, Ints, Ints]:
    """The row, start and end of each stretch of equal cells."""
    starts = np.ones(cells.shape, dtype=bool)
    starts[:, 1:] = cells[:, 1:] != cells[:, :-1]
    row, start = starts.nonzero()
    following = np.roll(start, -1)
    return row, start, np.where(following > 0, following, cells.shape[1])


def patches(xs: Floats, ys: Floats, cells: Ints) -> tuple[Floats, Ints]:
    """Few boxes that cover a grid, and each one's kind: stretches, joined to their twins above."""
    row, start, end = _runs(cells)
    runs = np.array([cells[row, start], start, end, row])
    runs = runs[:, np.lexsort(runs[::-1])]
    apart = (np.diff(runs) != [[0], [0], [0], [1]]).any(axis=0)
    (kind, start, end, bottom), top = runs[:, np.r_[True, apart]], runs[3, np.r_[apart, True]] + 1
    return np.column_stack([xs[start], xs[end], ys[bottom], ys[top]]), kind


def outline(xs: Floats, ys: Floats, cells: Ints) -> Floats:
    """Segments between cells that differ."""

    def level(xs: Floats, ys: Floats, cells: Ints) -> Floats:
        differs = cells[1:] != cells[:-1]
        runs = _runs(differs)
        row, start, end = (part[differs[runs[:2]]] for part in runs)
        return segments(np.c_[xs[start], ys[row + 1]], np.c_[xs[end], ys[row + 1]])

    return np.concatenate([level(xs, ys, cells), level(ys, xs, cells.T)[..., ::-1]])


def row_labels(now: AnyMoment, key: str, text: Callable[[int], str]) -> list[Mark]:
    """A few words at each training point, where there are few enough to read."""
    if (n := len(now.data.X)) > MOST_LABELLED:
        return []
    return [Labels(key, label_places(now, now.data.xy), tuple(map(text, range(n))), centred=True)]


def hovered_tree(now: AnyMoment, ensemble: Ensemble) -> int | None:
    number = now.hovered.removeprefix("tree ")
    return int(number) if number.isdecimal() and int(number) < len(ensemble) else None


@lru_cache(maxsize=2 * TILES)
def tile_outputs(tree: Tree, inputs: Inputs, view: Bounds) -> Floats:
    """Outputs x rows x columns, top row first."""
    data, (xs, ys) = inputs.data, view.axes(*TILE_SIZE)
    ys = ys[:1] if data.regression else ys[::-1]
    return pointwise(lambda xy: tree.outputs(inputs.of(data.from_canvas(xy))))(xs, ys)


def tile_line(heights: Floats) -> Floats:
    """Steps across a tile, for heights from 0 to 1."""
    across = np.linspace(0, 1, len(heights) + 1).repeat(2)[1:-1]
    return np.column_stack([across, heights.repeat(2)])


def prediction_look(now: AnyMoment, tree: Tree) -> tuple[Bitmap | None, Floats | None]:
    outputs, view = tile_outputs(tree, inputs_of(now.data, now.params), now.view), now.view
    if now.data.regression:
        return None, tile_line((outputs[0, 0] - view.bottom) / view.size[1])
    return Bitmap(now.data.classes[outputs.argmax(axis=0)], "groups"), None


def gallery(
    title: str,
    trees: int,
    look: Callable[[int], tuple[Bitmap | None, Floats | None]],
    caption: Callable[[int], str],
    touched: int = 0,
) -> tuple[Gallery, ...]:
    """The newest trees, with a frame round the last `touched` of them."""
    tiles = []
    for n in range(max(trees - TILES, 0), trees):
        image, line = look(n)
        role: Role | None = "accent" if n >= trees - touched else None
        tiles.append(Tile(image, caption(n), role, line, key=f"tree {n}"))
    title += f" (last {TILES} of {trees:,})" * (trees > TILES)
    return (Gallery("trees", title, tuple(tiles), TILE_COLUMNS, hint="hover one"),) if tiles else ()
