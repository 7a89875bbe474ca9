"""What k-means shows and says."""

from collections import deque
from functools import lru_cache, partial
from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Ending, Estimator, Example, Moment, Phase, Streams
from mlviz.algorithms.clustering.kmeans.fit import Params, State, distances, fit, nearest
from mlviz.algorithms.clustering.silhouette import silhouette
from mlviz.algorithms.clustering.wording import TOO_LARGE, cluster_names, too_few_points, units
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import (
    Dots,
    Lines,
    Mark,
    Regions,
    curve,
    halos,
    leads_of,
    pointwise,
    segments,
)
from mlviz.scene.panels import Bar, Bars, Deferred, Panel, Plot
from mlviz.scene.scene import Formula, Grouping, Handles, Scene
from mlviz.scene.words import change, column, count, number, percent, place, tex

Now = Moment[Sample, Params, State]

MOST_SPOKES = 600
ELBOW_POINTS = 1000
ELBOW_RESTARTS = 3


def explain(now: Now) -> Scene:
    state, data = now.state, now.data
    rows, centres = data.scaler.to_user(state.centres), data.to_canvas(state.centres)
    groups = np.arange(len(centres))
    marks = _cells(now) if state.labels is not None else _chances(now)
    marks.append(
        Dots("centres", centres, groups, "centre", 22, glide=True, legend="centre (drag it)")
    )
    if state.phase == "pick":
        marks.append(Dots("picked", centres[-1:], "accent", "ring", 38, legend="new centre"))
    sentence, formula = _words(now)
    return Scene(
        sentence,
        formula,
        tuple(marks),
        partial(_panels, now),
        (("Inertia", number(state.gaps.sum())), ("Iteration", str(state.iteration))),
        partial(_probe, now),
        _grouping(now),
        Handles("init", centres, rewinds=True, value=partial(data.points.plane.shifted, rows)),
    )


def _grouping(now: Now) -> Grouping:
    state, data = now.state, now.data
    groups = np.full(len(data.points), -1)
    if state.labels is None:
        return Grouping(data.points.ids, groups, ())
    groups[~data.is_test] = state.labels
    groups[data.is_test] = state.predict(data.X_test)
    return Grouping(data.points.ids, groups, cluster_names(len(state.centres)))


def _chances(now: Now) -> list[Mark]:
    gaps = now.state.gaps
    if len(now.state.centres) == now.params.n_clusters or not gaps.any():
        return []
    return [halos("chance", now.data.xy, gaps / gaps.max(), "muted", "chance of being picked next")]


def _cells(now: Now) -> list[Mark]:
    state, data = now.state, now.data
    assert state.labels is not None
    k = len(state.centres)
    trails = now.trail("centres")[now.trail("seeded") > 0].swapaxes(0, 1)
    # The cells are those the points were assigned by, until they are assigned again.
    sites = now.trail("centres")[now.trail("assigned") > 0][-1]

    def leads(xy: Floats) -> Floats:
        squares = distances(data.from_canvas(xy), sites)
        return leads_of(-squares) if k > 1 else np.ones_like(squares)

    fade = 0.3 * float(state.gaps.mean()) or 1.0
    marks: list[Mark] = [
        Regions("cells", pointwise(leads), tuple(range(k)), fade, width=1.4, legend="cell edge")
    ]
    if len(data.X) <= MOST_SPOKES:
        ends = data.to_canvas(state.centres)[state.labels]
        spokes = segments(data.xy, ends)
        marks.append(
            Lines("spokes", spokes, "muted", 1, opacity=0.35, glide=True, legend="distance")
        )
    marks.append(
        Lines("trails", data.to_canvas(trails), "accent", 3, glide=True, legend="centre's trail")
    )
    if state.before is not None:
        switched = data.xy[state.labels != state.before]
        marks.append(Dots("switched", switched, "accent", "ring", 17, legend="changed cluster"))
    return marks


def _words(now: Now) -> tuple[str, Formula]:
    state, k = now.state, now.params.n_clusters
    centres = now.data.scaler.to_user(state.centres)
    inertia = float(state.gaps.sum())
    total = Formula(r"J = \sum_i \min_k \|x_i - \mu_k\|^2", f"= {tex(inertia)}")
    if state.phase == "start":
        if not isinstance(now.params.init, str):
            return "The centres start where you placed them. Drag one to try another start.", total
        if len(centres) < k:
            return (
                f"The first centre is a point picked at random, {place(centres[0])}. "
                "The further a point is from it, the likelier it is to be picked next."
            ), total
        return f"The start is {count(k, 'point')} picked at random, however badly spread.", total
    if state.phase == "pick":
        return (
            f"Centre {len(centres)} is the point at {place(centres[-1])}. Its distance from the "
            f"other centres gave it a {percent(state.chance)} chance, against "
            f"{percent(1 / len(state.gaps))} in an even draw."
        ), Formula(r"P(x) = D(x)^2 \,/\, \sum_i D(x_i)^2", f"= {tex(state.chance)}")
    assert state.labels is not None
    falls = change(now.columns["curve"][now.step - 1], inertia)
    if state.phase == "assign":
        if state.before is None:
            return f"Every point joins its nearest centre. The inertia is {number(inertia)}.", total
        switched = int((state.labels != state.before).sum())
        if not switched:
            return "Every point is already with its nearest centre, so nothing changes.", total
        return f"{count(switched, 'point')} found a nearer centre. The inertia {falls}.", total
    shifts = np.linalg.norm(
        centres - now.data.scaler.to_user(now.columns["centres"][now.step - 1]), axis=1
    )
    furthest = int(shifts.argmax())
    index, there = furthest + 1, column(centres[furthest])
    if state.phase == "rescue":
        return (
            f"No point chose centre {index}, so it jumps to the point that is worst served."
        ), Formula(
            r"\mu_k = \text{the } x_i \text{ furthest from its centre}",
            rf"\mu_{{{index}}} = {there}",
        )
    members = now.data.features[state.labels == furthest]
    numbers = (
        rf"\mu_{{{index}}} = \frac{{1}}{{{len(members)}}}{column(members.sum(axis=0))} = {there}"
    )
    return (
        f"Each centre moves to the mean of its points. Centre {index} goes furthest, "
        f"{number(shifts[furthest])}, and the inertia {falls}."
    ), Formula(r"\mu_k = \frac{1}{n_k} \sum_{i \in C_k} x_i", numbers if len(members) else "")


def _probe(now: Now, xy: Floats) -> str:
    labels, gaps = nearest(now.data.from_canvas(xy[None]), now.state.centres)

    return f"cluster {labels[0] + 1}\n{number(np.sqrt(gaps[0]))}{units(now.data)} from its centre"


def _panels(now: Now) -> tuple[Panel, ...]:
    state = now.state
    labels = state.predict(now.data.X) if state.labels is None else state.labels
    sizes = np.bincount(labels, minlength=len(state.centres))
    shares = np.bincount(labels, state.gaps, minlength=len(state.centres))
    bars = tuple(
        Bar(f"{k + 1}: {count(size, 'point')}", share, number(share), k)
        for k, (size, share) in enumerate(zip(sizes, shares, strict=True))
    )
    title = "Elbow: the inertia that each k can reach"
    return (
        Deferred("elbow", title, partial(_elbow, now, title)),
        Bars("shares", "Inertia by cluster", bars),
    )


def _elbow(now: Now, title: str) -> Plot:
    inertias = best_inertias(now.data)
    ks = np.arange(1, len(inertias) + 1)
    here = np.array([[len(now.state.centres), now.state.gaps.sum()]])
    (path,) = curve(ks, inertias)
    marks = (
        Lines("curve", (path,), legend=f"best of {ELBOW_RESTARTS} runs"),
        Dots("ks", path, size=8),
        Dots("here", here, "accent", "ring", 16, glide=True, legend="this step"),
    )
    bounds = Bounds.around(np.vstack([path, here, [[1, 0]]]), 0.08)
    return Plot("elbow", title, marks, bounds, "number of clusters k", "inertia", height=270)


@lru_cache(maxsize=2)
def best_inertias(data: Sample) -> Floats:
    """For k from 1 to 8. Centres come from a sample of the points, inertia from all of them."""
    rng = np.random.default_rng(0)
    few = data.some(ELBOW_POINTS)

    def inertia(k: int) -> float:
        (last,) = deque(fit(few, Params(k, max_iter=30), Streams(rng, rng), None), maxlen=1)
        return float(nearest(data.X, last.centres)[1].sum())

    ks = range(1, min(8, len(data.X)) + 1)
    return np.array([min(inertia(k) for _ in range(ELBOW_RESTARTS)) for k in ks])


def conclude(now: Now) -> str:
    state = now.state
    iterations = count(state.iteration, "iteration")
    if now.ending is Ending.DIVERGED:
        return TOO_LARGE
    if now.ending is Ending.STEP_LIMIT:
        return f"Points were still changing cluster at the limit of {iterations}."
    assert state.labels is not None
    used = len(np.unique(state.labels))
    if used < len(state.centres):
        return (
            f"Converged with {count(used, 'cluster')}: there are too few distinct points for more."
        )
    return f"Converged after {iterations}: no point changes cluster any more."


def objection(data: Sample, params: Params) -> str:
    if refusal := too_few_points(data, params.n_clusters):
        return refusal
    if not isinstance(params.init, str) and len(params.init[0]) != data.X.shape[1]:
        raise ValueError(f"Each centre in init needs {count(data.X.shape[1], 'coordinate')}.")
    return ""


def track(state: State) -> dict[str, Any]:
    tracked = {"curve": state.gaps.sum(), "assigned": state.phase == "assign"}
    # While k-means++ is picking, the number of centres still grows.
    if state.labels is None:
        return tracked | {"seeded": False}
    return tracked | {"seeded": True, "centres": state.centres}


def metrics(now: Now) -> dict[str, float]:
    found = {"inertia": float(now.state.gaps.sum())}
    if len(now.data.X_test):
        found["test_inertia"] = float(nearest(now.data.X_test, now.state.centres)[1].sum())
    labels = now.state.labels
    return found if labels is None else found | silhouette(now.data.X, labels)


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    init = params.init
    start = init if isinstance(init, str) else data.scaler.to_model(np.array(init))
    arguments = {"n_clusters": params.n_clusters, "max_iter": params.max_iter, "init": start}
    return (Estimator("cluster.KMeans", arguments | {"n_init": 1, "tol": 0}),)


ALGORITHM = Algorithm(
    id="k-means",
    tagline="Groups points round k centres, without looking at classes.",
    needs="points",
    params=Params,
    phases={
        "start": Phase("Place the start"),
        "pick": Phase("Pick a centre"),
        "assign": Phase("Assign the points", detail=True),
        "move": Phase("Move the centres"),
        "rescue": Phase("Rescue an empty centre", detail=True),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=track,
    curve_label="inertia",
    learned=lambda now: {
        "cluster_centers": now.data.scaler.to_user(now.state.centres),
        "n_iter": now.state.iteration,
    },
    metrics=metrics,
    example=Example(Shape("blobs", noise=0.4), speed=1, inside_first=True),
    presets={
        "A bad start gets stuck": Example(
            Shape("blobs", noise=0.1), {"init": ((-2.4, -0.3), (-2.0, -1.5), (1.0, 0.4))}, 1, True
        ),
        "It cuts long groups": Example(Shape("stretched", noise=0.2), {}, 2, True),
        "It cuts the moons": Example(Shape("moons", noise=0.1), {"n_clusters": 2}, 2, True),
    },
    objection=objection,
    reference=reference,
    fitted=lambda state: state.labels,
    uses_distance=True,
)
