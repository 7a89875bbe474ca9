"""t-SNE's marks and panels, which follow one point and its neighbours."""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from mlviz.algorithms.dimensions import affinities
from mlviz.algorithms.dimensions.drawing import CIRCLE, placed, some_rows
from mlviz.algorithms.dimensions.tsne.fit import EARLY, Params, State
from mlviz.algorithms.legacy import Moment
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.scene.marks import Boxes, Dots, Lines, Mark, curve, halos, segments
from mlviz.scene.panels import Bitmap, Gallery, Panel, Plot, Tile
from mlviz.scene.scene import Grouping
from mlviz.scene.words import number

Now: TypeAlias = Moment[Sample, Params, State]

TIES = 12
OTHER_BELLS = 9
MOST_RANKS = 120


@dataclass(frozen=True, eq=False)
class Followed:
    row: int
    p: Floats  # its chance of picking each point
    nearest: Ints  # the other points, likeliest first

    @classmethod
    def of(cls, now: Now) -> "Followed":
        data, state, row = now.data, now.state, 0
        if now.params.follow is not None:
            row = nearest_row(data, np.array(now.params.follow))
        if state.P is None:
            rows = slice(row, row + 1)
            p = affinities.neighbours(affinities.distances(data.X, rows), state.beta[rows])[0][0]
        else:
            p = state.P[row] / state.P[row].sum(dtype=float)
        order = np.argsort(-p, kind="stable")
        return cls(row, p, order[order != row])

    def marks(self, xy: Floats, legends: bool) -> list[Mark]:
        ends = xy[self.nearest[:TIES]]
        ties = segments(np.broadcast_to(xy[self.row], ends.shape), ends)
        legend = "" if legends else f"its {len(ends)} closest in the data"
        ring = Dots("followed", xy[[self.row]], "ink", "ring", 20, glide=True)
        return [
            Lines("ties", ties, "accent", 1.6, glide=True, legend=legend),
            replace(ring, legend="followed (drag it)" if legends else ""),
        ]


def nearest_row(data: Sample, xy: Floats) -> int:
    return int(np.hypot(*(data.xy - xy).T).argmin())


def width(state: State) -> Floats:
    """Each bell's sigma, in the model's units."""
    return np.asarray(np.sqrt(0.5 / state.beta))


def marks(now: Now, point: Followed) -> list[Mark]:
    data, state = now.data, now.state
    ties, ring = point.marks(data.xy, legends=True)
    found: list[Mark] = [halos("p", data.xy, point.p / point.p.max(), "accent", "its neighbours")]
    if data.X.shape[1] == 2:

        def bell(row: int) -> Floats:
            return data.to_canvas(data.X[row] + width(state)[row] * CIRCLE)

        if state.P is None:
            others = tuple(map(bell, some_rows(data, OTHER_BELLS).tolist()))
            found.append(Lines("bells", others, "muted", 1.2, glide=True, legend="others' σ"))
        found.append(Lines("bell", (bell(point.row),), "accent", 2.6, glide=True, legend="its σ"))
    return [*found, ring] if state.P is None else [*found, ties, ring]


def sides(data: Sample) -> Grouping | None:
    """Where colour is not taken by classes, it ties each point to its place on the map."""
    if len(data.classes) > 1:
        return None
    x = data.xy[:, 0]
    right = (x - x.min()) / (np.ptp(x) or 1)
    shares = np.column_stack([1 - right, right])
    return Grouping(data.ids, shares.argmax(axis=1), ("left", "right"), shares=shares)


def map_plot(now: Now, point: Followed) -> Plot:
    """The map grows a millionfold, so it is always scaled to fill the frame."""
    state, data = now.state, now.data
    across = float(np.ptp(state.Y, axis=0).max())
    xy = (state.Y - (state.Y.min(axis=0) + state.Y.max(axis=0)) / 2) / (across or 1)
    dots, *names = placed(data, np.arange(len(xy)), xy, named=state.iteration > 50)
    if (grouping := sides(data)) and isinstance(dots, Dots):
        dots = replace(dots, shares=grouping.shares)
    title = (
        f"The map, {number(across, 2)} across" if state.iteration else "The map starts at random"
    )
    found = dots, *point.marks(xy, legends=False), *names
    bounds = Bounds(-0.54, 0.54, -0.54, 0.54)
    return Plot("map", title, found, bounds, equal_axes=True, ticks=False)


def panels(now: Now, point: Followed) -> tuple[Panel, ...]:
    first = _search(now) if now.state.P is None else _divergence(now)
    if not now.data.points.image_shape:
        return first, _chances(now, point)
    data = now.data
    tiles = tuple(
        Tile(
            Bitmap(data.points.image(data.features[row])),
            role="ink" if row == point.row else None,
            id=int(data.ids[row]),
        )
        for row in (point.row, *point.nearest[:15])
    )
    gallery = Gallery("near", "The followed picture and its neighbours", tiles)
    return first, _chances(now, point), gallery


def _search(now: Now) -> Plot:
    state, n = now.state, len(now.state.Y)
    goal, rows = state.goal, some_rows(now.data, 300)
    xy = np.column_stack([rows + 1, state.reached[rows]])
    line = (np.array([[0, goal], [n + 1, goal]]),)
    found = (
        Dots("reached", xy, "accent", size=5, glide=True, ids=now.data.ids[rows]),
        Lines("goal", line, dashed=True, legend="the perplexity wanted"),
    )
    title, bounds = "How many neighbours each point has", Bounds(0, n + 1, 0, min(n, 6 * goal))
    bounds = bounds._replace(top=max(bounds.top, 1.05 * xy[:, 1].max()))
    return Plot("search", title, found, bounds, "point", "perplexity", height=210)


def _divergence(now: Now) -> Plot:
    mapped = now.trail("mapped") > 0
    t, kl = now.trail("iteration")[mapped], now.trail("curve")[mapped]
    (path,) = curve(t, kl)
    found = (
        Boxes("early", np.array([[0, EARLY, -np.inf, np.inf]]), "muted", 0.6, legend="exaggerated"),
        Lines("kl", (path,)),
        Dots("now", path[-1:], "accent"),
    )
    bounds = Bounds(0, 1.03 * max(t[-1], 2 * EARLY), 0, 1.08 * kl.max() or 1)
    title = "How far the map is from the data"
    return Plot("kl", title, found, bounds, "iteration", "KL divergence", height=210)


def _chances(now: Now, point: Followed) -> Plot:
    state = now.state
    rows = point.nearest[: min(int(3 * state.goal), MOST_RANKS)]
    ranks, p = np.arange(1, len(rows) + 1), 100 * point.p[rows]
    found: list[Mark] = [Lines("p", curve(ranks, p), "accent", 3, glide=True, legend="p: data")]
    top = p.max()
    if state.P is not None:
        close = 1 / (1 + np.sum((state.Y - state.Y[point.row]) ** 2, axis=1))
        q = 100 * close[rows] / close[point.nearest].sum()
        xy, top = np.column_stack([ranks, q]), max(top, q.max())
        found.append(Dots("q", xy, size=5, glide=True, ids=now.data.ids[rows], legend="q: map"))
    title, bounds = "Whom the followed point picks", Bounds(0, len(rows) + 1, 0, 1.1 * top)
    return Plot(
        "chances", title, tuple(found), bounds, "neighbour, closest first", "% chance", height=200
    )
