"""t-SNE's marks and panels, which follow one point and its neighbours."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mlviz.algorithms.dimensions.drawing import CIRCLE, placed
from mlviz.algorithms.dimensions.tsne.params import EARLY
from mlviz.algorithms.dimensions.tsne.phases import Now, conditional, perplexity_of
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.scene.marks import Boxes, Dots, Labels, Lines, Mark, curve, halos, segments
from mlviz.scene.panels import Bitmap, Gallery, Panel, Plot, Table, Tile
from mlviz.scene.scene import Grouping, Handles, Scene
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import number, place

TIES = 12
OTHER_CIRCLES = 9
MOST_RANKS = 120
FEW_POINTS = 8  # whose places and σ are all listed


@dataclass(frozen=True, eq=False)
class Followed:
    row: int
    p: Floats  # its probability of picking each point
    nearest: Ints  # the other points, likeliest first

    @classmethod
    def of(cls, now: Now) -> "Followed":
        data, state, row = now.data, now.state, now.rows.chosen
        if now.params.follow is not None:
            row = nearest_row(data, np.array(now.params.follow))
        if "P" not in state:
            p = conditional(now, row)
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
            replace(ring, legend="followed" if legends else "", hint="drag it"),
        ]


def nearest_row(data: Sample, xy: Floats) -> int:
    return int(np.hypot(*(data.xy - xy).T).argmin())


def draw(now: Now) -> Scene:
    state, point = now.state, Followed.of(now)
    figures: tuple[tuple[str, str], ...] = (("Iteration", f"{state.t:,}"),)
    if state.phase == "calibrate":
        figures = (
            ("Its perplexity", perplexity_of(state.perp[point.row])),
            ("Try", str(state.search)),
        )
    return Scene(
        tuple(marks(now, point)),
        partial(panels, now, point),
        figures,
        partial(_probe, now),
        sides(now.data),
        Handles("follow", now.data.xy[[point.row]], is_start=False, value=lambda xy: tuple(xy[0])),
        columns=((map_plot(now, point),),),
    )


def _probe(now: Now, xy: Floats) -> str:
    return f"the nearest point is mapped to {place(now.state.Y[nearest_row(now.data, xy)])}"


def marks(now: Now, point: Followed) -> list[Mark]:
    data, state = now.data, now.state
    ties, ring = point.marks(data.xy, legends=True)
    found: list[Mark] = [halos("p", data.xy, point.p / point.p.max(), "accent", "its neighbours")]
    if data.X.shape[1] == 2:

        def circle(row: int) -> Floats:
            return data.to_canvas(data.X[row] + state.sigma[row] * CIRCLE)

        if "P" not in state:
            others = tuple(map(circle, some_rows(len(data.X), OTHER_CIRCLES).tolist()))
            found.append(
                Lines(
                    "sigmas",
                    others,
                    "muted",
                    1.2,
                    glide=True,
                    legend="others' σ",
                    out_of=len(data.X),
                )
            )
        found.append(
            Lines("sigma", (circle(point.row),), "accent", 2.6, glide=True, legend="its σ")
        )
    return [*found, ring] if "P" not in state else [*found, ties, ring]


def sides(data: Sample) -> Grouping | None:
    """Where colour is not taken by classes, it ties each point to its place on the map."""
    if len(data.classes) > 1:
        return None
    x = data.xy[:, 0]
    right = (x - x.min()) / (np.ptp(x) or 1)
    shares = np.column_stack([1 - right, right])
    blended = shares if len(x) > FEW_POINTS else None  # a few would not show that it is a scale
    return Grouping(data.ids, shares.argmax(axis=1), ("left", "right"), shares=blended)


def map_plot(now: Now, point: Followed) -> Plot:
    """The map grows a millionfold, so it is always scaled to fill the frame."""
    state, data = now.state, now.data
    across = float(np.ptp(state.Y, axis=0).max())
    xy = (state.Y - (state.Y.min(axis=0) + state.Y.max(axis=0)) / 2) / (across or 1)
    dots, *names = placed(data, np.arange(len(xy)), xy, named=state.t > 50)
    if (grouping := sides(data)) and isinstance(dots, Dots):
        dots = replace(dots, role=grouping.groups, shares=grouping.shares)
    title = f"The map, {number(across, 2)} across" if state.t else "The map starts at random"
    if len(xy) <= FEW_POINTS:
        names.append(Labels("rows", xy, tuple(map(str, now.rows.numbers)), glide=True))
    found = dots, *point.marks(xy, legends=False), *names
    bounds = Bounds(-0.54, 0.54, -0.54, 0.54)
    return Plot("map", title, found, bounds, equal_axes=True, ticks=False)


def panels(now: Now, point: Followed) -> tuple[Panel, ...]:
    first = _search(now) if "P" not in now.state else _divergence(now)
    if len(now.rows) <= FEW_POINTS:
        return _table(now), first, _probabilities(now, point)
    if not now.data.points.image_shape:
        return first, _probabilities(now, point)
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
    return first, _probabilities(now, point), gallery


def _table(now: Now) -> Table:
    state, i = now.state, now.rows
    columns = zip(i.numbers, state.sigma, state.perp, state.Y, strict=True)
    return Table(
        "points",
        "The points",
        ("row", "σ", "perplexity", "on the map"),
        tuple(
            (str(n), number(sigma), perplexity_of(perp), place(y)) for n, sigma, perp, y in columns
        ),
        ids=tuple(now.data.ids.tolist()),
        chosen=i.chosen,
    )


def _search(now: Now) -> Plot:
    state, n = now.state, len(now.state.Y)
    goal, rows = state.perplexity, some_rows(len(now.data.X), 300)
    xy = np.column_stack([rows + 1, state.perp[rows]])
    line = (np.array([[0, goal], [n + 1, goal]]),)
    found = (
        Dots("reached", xy, "accent", size=5, glide=True, ids=now.data.ids[rows], out_of=n),
        Lines("goal", line, dashed=True, legend="target"),
    )
    title, bounds = "Each point's perplexity", Bounds(0, n + 1, 0, min(n, 6 * goal))
    bounds = bounds._replace(top=max(bounds.top, 1.05 * xy[:, 1].max()))
    return Plot("search", title, found, bounds, "point", "perplexity", height=210)


def _divergence(now: Now) -> Plot:
    mapped = now.trail("mapped") > 0
    t, kl = now.trail("iteration")[mapped], now.trail("loss")[mapped]
    (path,) = curve(t, kl)
    found: tuple[Mark, ...] = Lines("kl", (path,)), Dots("now", path[-1:], "accent")
    if now.params.early_exaggeration > 1:
        early = np.array([[0, EARLY, -np.inf, np.inf]])
        found = Boxes("early", early, "muted", 0.6, legend="exaggerated"), *found
    last = max(t[-1], min(2 * EARLY, now.params.max_iter))
    bounds = Bounds(0, 1.03 * last, 0, 1.08 * kl.max() or 1)
    title = "KL divergence of Q from P"
    return Plot("kl", title, found, bounds, "iteration", "KL divergence", height=210)


def _probabilities(now: Now, point: Followed) -> Plot:
    state = now.state
    rows = point.nearest[: min(int(3 * state.perplexity), MOST_RANKS)]
    ranks, p = np.arange(1, len(rows) + 1), 100 * point.p[rows]
    found: list[Mark] = [Lines("p", curve(ranks, p), "accent", 3, glide=True, legend="p: data")]
    top = p.max()
    if "P" in state:
        close = 1 / (1 + np.sum((state.Y - state.Y[point.row]) ** 2, axis=1))
        q = 100 * close[rows] / close[point.nearest].sum()
        xy, top = np.column_stack([ranks, q]), max(top, q.max())
        found.append(Dots("q", xy, size=5, glide=True, ids=now.data.ids[rows], legend="q: map"))
    title, bounds = "The followed point's neighbours", Bounds(0, len(rows) + 1, 0, 1.1 * top)
    return Plot(
        "probabilities",
        title,
        tuple(found),
        bounds,
        "neighbour, closest first",
        "% of its row",
        height=200,
    )
