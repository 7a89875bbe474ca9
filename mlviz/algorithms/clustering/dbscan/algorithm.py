"""What DBSCAN shows and says."""

from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from mlviz.algorithms.clustering.dbscan.fit import NONE, Params, State, fit, stride_for
from mlviz.algorithms.clustering.silhouette import silhouette
from mlviz.algorithms.clustering.strips import Strips
from mlviz.algorithms.clustering.wording import TOO_LARGE, cluster_names, units
from mlviz.algorithms.distances import squared
from mlviz.algorithms.legacy import Algorithm, Estimator, Example, Formula, Moment, Phase, Scene
from mlviz.algorithms.neighbours.search import nearest
from mlviz.arrays import Bools, Bounds, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Boxes, Dots, Lines, Mark, ellipse, segments
from mlviz.scene.panels import Bar, Bars, Deferred, Panel, Plot
from mlviz.scene.scene import Grouping, Sizing
from mlviz.scene.words import count, number, tex

Now = Moment[Sample, Params, State]

MOST_SPOKES = 100
MOST_RANKED = 400
QUICK_CELLS = 10_000  # rows x features for which the k-distances need not wait
MOST_EFFORT = 3_000_000_000


class Kinds(NamedTuple):
    core: Bools
    border: Bools
    noise: Bools
    frontier: Bools


def kinds_of(now: Now) -> Kinds:
    counts, claimed = now.state.counts, now.state.labels != NONE
    core, visited = counts >= now.params.min_samples, counts > 0
    return Kinds(core, claimed & visited & ~core, visited & ~claimed, claimed & ~visited)


def explain(now: Now) -> Any:
    state, data, kinds = now.state, now.data, kinds_of(now)
    size = 1.0 if len(data.X) <= 500 else 0.6
    marks: list[Mark] = [
        Dots("noise", data.xy[kinds.noise], "ink", "cross", 9 * size, legend="noise"),
        Dots("frontier", data.xy[kinds.frontier], "accent", "ring", 15 * size, legend="frontier"),
    ]
    if state.phase != "done":
        marks += _circle(now)
    clusters = int(state.labels.max()) + 1
    areas = np.select([kinds.core, kinds.border, kinds.noise], [1.4, 1.2, 0.2], 0.55)
    return Scene(
        *_words(now, kinds),
        tuple(marks),
        partial(_panels, now, kinds),
        (("Clusters", f"{clusters:,}"), ("Noise", f"{kinds.noise.sum():,}")),
        partial(_probe, now),
        Grouping(data.ids, state.labels, cluster_names(clusters), "in no cluster"),
        sizing=Sizing(
            data.ids, areas, "large: core" * bool(clusters), kinds.border, "hollow: border"
        ),
    )


def _within(now: Now, place: Floats) -> Ints:
    return np.flatnonzero(squared(now.data.X - place) <= now.params.eps**2)


def _circle(now: Now) -> list[Mark]:
    data, eps, row = now.data, now.params.eps, max(now.state.row, 0)
    here, marks = data.xy[[row]], list[Mark]()
    if data.X.shape[1] == 1:
        x, half = here[0, 0], eps * data.scaler.scale[0]
        band = np.array([[x - half, x + half, -np.inf, np.inf]])
        marks.append(Boxes("eps", band, "accent", 0.5, legend="within eps"))
    else:
        # With more features this is the ball's shadow: it also covers points that are too far.
        onto = data.scaler.scale[:, None] * data.points.plane.onto
        outline = (ellipse(here[0], onto.T @ onto, eps),)
        legend = "shadow of the eps ball" if data.is_slice else "eps circle"
        marks.append(Lines("eps", outline, "accent", 2.6, glide=True, fill=0.1, legend=legend))
    if now.state.row != NONE:
        ends = data.xy[_within(now, data.X[row])[:MOST_SPOKES]]
        spokes = segments(np.broadcast_to(here, ends.shape), ends)
        marks.append(Lines("spokes", spokes, "accent", 1.4, opacity=0.7))
        marks.append(Dots("here", here, "accent", "halo", 26, glide=True))
    return marks


def _words(now: Now, kinds: Kinds) -> tuple[str, Formula]:
    state, least, eps = now.state, now.params.min_samples, now.params.eps
    symbols = r"N(p) = \{q : \|p - q\| \leq \varepsilon\}"
    if state.phase == "start":
        return (
            f"A circle of radius {number(eps)}{units(now.data)} will visit every point. One with "
            f"at least {count(least, 'point')} in its circle, itself included, is a core point."
        ), Formula(
            symbols, rf"\varepsilon = {tex(eps)},\quad \text{{core if }} |N(p)| \geq {least}"
        )
    if state.phase == "done":
        core, border, noise = (int(kind.sum()) for kind in kinds[:3])
        return (
            f"Every point has been visited: {core:,} core, {border:,} on a border, and {noise:,} "
            "that no core point reaches, which stay noise."
        ), Formula(
            r"n = \text{core} + \text{border} + \text{noise}", f"= {core} + {border} + {noise}"
        )
    inside, cluster = int(state.counts[state.row]), state.labels[state.row] + 1
    stride = stride_for(len(state.counts))
    holds = f"{f'{stride} visits later, the' if stride > 1 else 'The'} circle holds"
    enough = f"{holds} {count(inside, 'point')}, and {least} would do: a core point."
    few = f"{holds} only {inside} of the {least} points needed."
    claims = (
        f"It adds {count(state.gained, 'point')} to cluster {cluster}"
        if state.gained
        else "Its neighbours are all claimed"
    )
    sentence = {
        "found": f"{enough} It starts cluster {cluster}, with {count(state.gained, 'neighbour')}.",
        "grow": f"{enough} {claims}; the frontier has {kinds.frontier.sum():,} to visit.",
        "border": f"{few} A border point: it is in cluster {cluster}, but cannot spread it.",
        "noise": f"{few} This point is noise, unless a core point reaches it later.",
    }[state.phase]
    sign = r"\geq" if inside >= least else r"\lt"
    return sentence, Formula(symbols, f"|N(p)| = {inside} {sign} {least}")


def _probe(now: Now, xy: Floats) -> str:
    rows = _within(now, now.data.from_canvas(xy[None])[0])
    cores = rows[now.state.counts[rows] >= now.params.min_samples]
    verdict = f"cluster {now.state.labels[cores].min() + 1}" if len(cores) else "no cluster"
    return f"{count(len(rows), 'point')} within eps\nreached by {verdict}"


def _panels(now: Now, kinds: Kinds) -> tuple[Panel, ...]:
    sizes = {name: int(kind.sum()) for name, kind in kinds._asdict().items()}
    sizes["not reached"] = len(now.data.X) - sum(sizes.values())
    bars = tuple(
        Bar(name, size, f"{size:,}", "accent" if name == "frontier" else "muted")
        for name, size in sizes.items()
    )
    title = "k-distance: put eps at the bend"
    make = partial(_k_distance_plot, now, title)
    plot = make() if now.data.X.size <= QUICK_CELLS else Deferred("k-distance", title, make)
    return plot, Bars("kinds", "Kinds of point", bars)


@lru_cache(maxsize=2)
def k_distances(data: Sample, k: int) -> tuple[Ints, Floats]:
    """Some rows, and the least eps that puts k points in each one's circle, in rising order."""
    rows = np.random.default_rng(0).permutation(len(data.X))[:MOST_RANKED]
    reach = nearest(data.X, data.X[rows], min(k, len(data.X)), "euclidean")[1].max(axis=1)
    return rows[reach.argsort()], np.sort(reach)


def _k_distance_plot(now: Now, title: str) -> Plot:
    eps, k = now.params.eps, min(now.params.min_samples, len(now.data.X))
    rows, reach = k_distances(now.data, k)
    xy = np.column_stack([np.linspace(0, 100, len(rows)), reach])
    # The scale does not follow eps, or it would slide under a drag.
    top, core, ids = 1.15 * float(reach[-1]) or 2 * eps, reach <= eps, now.data.ids[rows]
    line = np.array([[-4, min(eps, top)], [104, min(eps, top)]])
    legend = f"eps = {number(eps)} ({'drag it' if eps <= top else 'off the scale'})"
    marks = (
        Lines("eps", (line,), "accent", 2.6, legend=legend),
        Dots("core", xy[core], "ink", size=6, ids=ids[core], legend="core"),
        Dots("other", xy[~core], "muted", "hollow", 7, ids=ids[~core], legend="not core"),
    )
    return Plot(
        "k-distance",
        title,
        marks,
        Bounds(-4, 104, 0, 1.02 * top),
        "% of the points, densest first",
        f"radius that holds {count(k, 'point')}",
        height=300,
        drag=lambda xy: {"eps": min(float(f"{max(xy[1], top / 200):.3g}"), 1e12)},
    )


def conclude(now: Now) -> str:
    clusters, noise = int(now.state.labels.max()) + 1, int((now.state.labels == NONE).sum())
    if not clusters:
        return "Done: every point is noise. Raise eps, or ask for fewer points for a core."
    return f"Done: {count(clusters, 'cluster')} and {count(noise, 'noise point')}."


def objection(data: Sample, params: Params) -> str:
    if not np.isfinite(squared(np.ptp(data.X, axis=0)[None])[0]):
        return TOO_LARGE
    if Strips(data.X, params.eps).effort > MOST_EFFORT:
        return (
            f"Finding the neighbours of {len(data.X):,} points would take too long. "
            "Lower eps, or use fewer points or features."
        )
    return ""


def learned(now: Now) -> dict[str, Any]:
    return {"core_sample_indices": np.flatnonzero(kinds_of(now).core)}


def metrics(now: Now) -> dict[str, float]:
    labels = now.state.labels
    found = {"clusters": labels.max() + 1, "noise_points": kinds_of(now).noise.sum()}
    return found | silhouette(now.data.X, labels)


ALGORITHM = Algorithm(
    id="dbscan",
    tagline="Grows clusters through dense places, and leaves the rest as noise.",
    needs="points",
    params=Params,
    phases={
        "start": Phase("Choose the circle"),
        "found": Phase("Start a cluster"),
        "grow": Phase("Grow from a core point"),
        "border": Phase("Stop at a border point"),
        "noise": Phase("Mark noise"),
        "done": Phase("Finish"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": float(np.count_nonzero(state.labels != NONE))},
    curve_label="points in clusters",
    learned=learned,
    metrics=metrics,
    example=Example(Shape("strays", 75, 0.45), {"eps": 0.45}, 4, True),
    presets={
        "Any shape: the moons": Example(Shape("moons", 160, 0.1), {"eps": 0.5}, 15, True),
        "eps too small": Example(Shape("moons", 160, 0.1), {"eps": 0.17}, 15, True),
        "The sparser ring breaks up": Example(Shape("circles", 160, 0.15), {"eps": 0.25}, 15, True),
    },
    objection=objection,
    fitted=lambda state: state.labels.astype(int),
    predict=None,
    reference=lambda data, params: (
        Estimator("cluster.DBSCAN", {"eps": params.eps, "min_samples": params.min_samples}),
    ),
    most_points=50_000,
    carries_on=False,
    has_test_set=False,
    uses_distance=True,
)
