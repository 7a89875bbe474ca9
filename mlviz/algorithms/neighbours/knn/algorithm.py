"""What k nearest neighbours shows and says."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.legacy import Algorithm, Estimator, Example, Formula, Phase, Scene
from mlviz.algorithms.neighbours.knn.fit import Params, State, fit, query_place
from mlviz.algorithms.neighbours.knn.map import vote_map
from mlviz.algorithms.neighbours.knn.panels import Now, panels
from mlviz.algorithms.neighbours.search import distance, effort
from mlviz.algorithms.supervised import fitted_curve, probe_probabilities, probe_value
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Boxes, Dots, Labels, Lines, Mark, segments
from mlviz.scene.scene import Handles
from mlviz.scene.words import column, count, number, percent, place, tex

MOST_SPOKES = 300
MOST_EFFORT = 600_000_000


def explain(now: Now) -> Any:
    state, data = now.state, now.data
    xy = query_place(data, now.params)
    marks: list[Mark] = []
    if state.phase == "map":
        marks.append(
            replace(fitted_curve(now, state.predict), width=2.4, glide=False)
            if data.regression
            else vote_map(data, state.memory)
        )
    if state.phase == "measure":
        ends = data.xy[:: 1 + len(data.X) // MOST_SPOKES]
        marks.append(Lines("all", _routes(now, xy, ends), "muted", 1, opacity=0.35))
    if len(state.rows):
        marks += _neighbourhood(now, xy)
    marks += _query(now, xy)
    sentence, formula = _words(now, xy[0])
    figures = (("Neighbours", f"{len(state.rows)} of {now.params.n_neighbors}"),)
    probe = partial(probe_value if data.regression else probe_probabilities, data)
    model = state.predict if data.regression else state.probabilities
    return Scene(
        sentence,
        formula,
        tuple(marks),
        partial(panels, now),
        figures,
        partial(probe, model),
        handles=Handles("query", xy, is_start=False),
    )


def _routes(now: Now, xy: Floats, ends: Floats) -> Floats:
    """The way that each distance is measured."""
    starts = np.broadcast_to(xy, ends.shape)
    turns = np.column_stack([starts[:, 0], ends[:, 1]])
    if now.data.regression:
        return segments(turns, ends)
    if now.params.metric == "manhattan":
        return np.vstack([segments(starts, turns), segments(turns, ends)])
    return segments(starts, ends)


def _neighbourhood(now: Now, xy: Floats) -> list[Mark]:
    state, data = now.state, now.data
    found, radius = data.xy[state.rows], float(state.gaps[-1])
    marks: list[Mark] = []
    # In a slice, the neighbours lie off the plane, and an outline on it would mislead.
    if data.X.shape[1] == 1:
        half = radius * data.scaler.scale[0]
        band = np.array([[xy[0, 0] - half, xy[0, 0] + half, -np.inf, np.inf]])
        marks.append(Boxes("reach", band, "accent", 0.5, legend="reach"))
    elif not data.is_slice:
        angles = np.linspace(0, 2 * np.pi, 65)
        ways = np.column_stack([np.cos(angles), np.sin(angles)])
        outline = state.query + radius * ways / distance(ways, now.params.metric)[:, None]
        paths = (data.to_canvas(outline),)
        marks.append(Lines("reach", paths, "accent", 2.2, glide=True, fill=0.1, legend="reach"))
    sizes = 17.0 if state.say is None else 11 + 8 * np.sqrt(np.minimum(state.say * len(found), 6))
    marks += [
        Lines("routes", _routes(now, xy, found[:MOST_SPOKES]), "accent", 1.3, opacity=0.7),
        Dots("found", found, "accent", "ring", sizes, ids=data.ids[state.rows], legend="neighbour"),
    ]
    if state.phase == "reach":
        marks.append(Dots("newest", found[-1:], "accent", "halo", 34, labels=(str(len(found)),)))
    return marks


def _query(now: Now, xy: Floats) -> list[Mark]:
    state, data = now.state, now.data
    marks: list[Mark] = []
    if data.regression:
        upright = np.array([[xy[0, 0], now.view.bottom], [xy[0, 0], now.view.top]])
        marks.append(Lines("upright", (upright,), "ink", 1.2, dashed=True))
    if state.answer is not None and data.regression:
        at = np.array([[xy[0, 0], state.answer[0]]])
        marks.append(Dots("answer", at, "accent", "ball", 15, legend="average"))
    elif state.answer is not None:
        marks.append(Dots("answer", xy, int(data.classes[state.answer.argmax()]), "centre", 21))
    marks.append(Dots("query", xy, "ink", "cross", 11, legend="query"))
    if state.phase == "store":
        marks.append(Labels("hint", xy, ("drag me",), size=15))
    return marks


def _words(now: Now, xy: Floats) -> tuple[str, Formula]:
    state, data, k = now.state, now.data, now.params.n_neighbors
    n, straight = len(data.X), now.params.metric == "euclidean"
    if state.phase == "store":
        where = number(xy[0]) if data.regression or data.X.shape[1] == 1 else place(xy)
        return (
            f"There is nothing to train: k-NN only stores the {count(n, 'point')}. "
            f"The work starts with a question, here the cross at {where}."
        ), Formula(r"\hat{y}(q) = \; ?", f"q = {column(data.scaler.to_user(state.query[0]))}")
    symbols = r"d = \sqrt{\sum_j (x_j - q_j)^2}" if straight else r"d = \sum_j |x_j - q_j|"
    if state.phase == "measure":
        how = "in a straight line" if straight else "along the axes, like a taxi"
        features = f", over all {data.X.shape[1]:,} features" if data.is_slice else ""
        target = f" The {data.target_name} values play no part." if data.regression else ""
        return (
            f"Measure the query's distance to each of the {n:,} points, {how}{features}.{target}"
        ), Formula(symbols, rf"\text{{for each of }} {n} \text{{ points}}")
    if state.phase == "reach":
        row, gap = state.rows[-1], state.gaps[-1]
        offsets = np.abs(data.X[row] - state.query[0])
        parts = [tex(offset) + "^2" * straight for offset in offsets[:3]]
        total = " + ".join([*parts, *[r"\cdots"] * (len(offsets) > 3)])
        what = (
            f"has {data.target_name} = {number(data.y[row])}"
            if data.regression
            else f"is of class {data.class_name(data.y[row])}"
        )
        units = " in standardized units" * data.standardized
        return (
            f"Neighbour {len(state.rows)} of {k} is {number(gap)} away{units}, and {what}."
        ), Formula(
            symbols, (rf"= \sqrt{{{total}}}" if straight else f"= {total}") + f" = {tex(gap)}"
        )
    verdict, formula = _verdict(now)
    if state.phase == "vote":
        return verdict, formula
    drawn = "the curve" if data.regression else "the map"
    return f"Asking the same at every place draws {drawn}. {verdict}", formula


def _verdict(now: Now) -> tuple[str, Formula]:
    state, data, k = now.state, now.data, now.params.n_neighbors
    assert state.answer is not None
    equal = now.params.weights == "uniform"
    weight = "" if equal else r",\quad w_i \propto 1 / d_i"
    total = r"\frac{1}{k} \sum_i" if equal else r"\sum_i w_i\,"
    if data.regression:
        how = "" if equal else ", the nearer counting more,"
        return (
            f"At the query, the average {data.target_name} of {count(k, 'neighbour')}{how} "
            f"is {number(state.answer[0])}."
        ), Formula(rf"\hat{{y}} = {total} y_i{weight}", f"= {tex(state.answer[0])}")
    winner = int(state.answer.argmax())
    share, tied = state.answer[winner], (state.answer == state.answer.max()).sum() > 1
    votes = (
        f"{round(share * k)} of {count(k, 'vote')}"
        if equal
        else f"{percent(share)} of the vote, the nearer counting more"
    )
    tie = " It is a tie, which goes to the first class." * int(tied)
    return f"The query goes to {data.class_name(winner)}, with {votes}.{tie}", Formula(
        rf"P(c) = {total} [y_i = c]{weight}", f"= {column(state.answer)}"
    )


def conclude(now: Now) -> str:
    k = count(now.params.n_neighbors, "nearest point")
    return f"Done: each place is decided by its {k}. Drag the cross to ask elsewhere."


def objection(data: Sample, params: Params) -> str:
    n, k = len(data.X), params.n_neighbors
    if k > n:
        return f"k is {k}, with only {count(n, 'training point')}. Lower k or add points."
    if len(data.points) * effort(n, data.X.shape[1], k, params.metric) > MOST_EFFORT:
        return (
            f"Finding {count(k, 'neighbour')} for each of {len(data.points):,} points would take "
            "too long. Use fewer points, features or neighbours."
        )
    return ""


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    arguments = {name: getattr(params, name) for name in ("n_neighbors", "weights", "metric")}
    kind = "Regressor" if data.regression else "Classifier"
    return (Estimator(f"neighbors.KNeighbors{kind}", arguments),)


def track(state: State) -> dict[str, float]:
    return {"curve": float(state.gaps.max(initial=0))}


NOISY_MOONS = Shape("moons", 50, 0.5, seed=49)

ALGORITHM = Algorithm(
    id="knn",
    tagline="Asks the nearest points, and goes with their vote.",
    needs="classes",
    params=Params,
    phases={
        "store": Phase("Store the points"),
        "measure": Phase("Measure the distances"),
        "reach": Phase("Find the next nearest"),
        "vote": Phase("Ask the neighbours"),
        "map": Phase("Ask everywhere"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=track,
    curve_label="reach",
    learned=lambda now: {"n_samples_fit": len(now.data.X)},
    metrics=lambda now: {},
    example=Example(NOISY_MOONS, {"n_neighbors": 7}, speed=1, inside_first=True),
    presets={
        "k = 1 learns the noise": Example(
            Shape("overlapping", 150, 0.5), {"n_neighbors": 1}, 1, True, test_share=0.3
        ),
        "Taxi distance": Example(NOISY_MOONS, {"n_neighbors": 9, "metric": "manhattan"}, 2, True),
        "Regression": Example(Shape("sine", 40), {"task": "regression"}, 1, True),
    },
    objection=objection,
    fitted=lambda state: state.memory.fitted,
    reference=reference,
    carries_on=False,
    uses_distance=True,
)
