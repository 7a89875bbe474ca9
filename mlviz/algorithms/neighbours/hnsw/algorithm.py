"""What HNSW shows and says."""

from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.legacy import Algorithm, Example, Formula, Phase, Scene
from mlviz.algorithms.neighbours.hnsw.fit import BUILD_EF, Params, State, fit, query_place
from mlviz.algorithms.neighbours.hnsw.graph import search
from mlviz.algorithms.neighbours.hnsw.panels import (
    Now,
    descent,
    links_in,
    panels,
    recall,
    spokes,
    stack,
    trial,
    wanted,
)
from mlviz.algorithms.neighbours.search import distance
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Arrow, Dots, Labels, Lines, Mark
from mlviz.scene.scene import Grouping, Handles, Sizing
from mlviz.scene.words import change, count, number, percent, tex

CROWD = 200  # points in a layer, past which they shrink to let the route show
MOST_EFFORT = 600_000_000


def explain(now: Now) -> Any:
    state, data = now.state, now.data
    graph, n = state.graph, len(data.X)
    layer = state.layer if state.route else 0
    inside = np.isin(np.arange(n), list(graph.layers[layer]))
    links = data.xy[links_in(graph, layer)]
    marks: list[Mark] = [Lines("links", links, "muted", 1.2, opacity=0.5, legend="link")]
    handles, figures = (
        None,
        [("Points", f"{len(graph.layers[0]):,} of {n:,}"), ("Layers", str(len(graph.layers)))],
    )
    if state.route:
        xy = query_place(data, now.params, graph)
        marks += _search(now, xy)
        sentence, formula = _search_words(now)
        handles = Handles("query", xy, is_start=False)
        figures = [
            ("Distances", f"{len(state.measured):,} of {n:,}"),
            ("Recall", percent(_recall(now))),
        ]
    else:
        made = data.xy[spokes(graph.layers[0], state.at)]
        marks.append(Lines("made", made, "accent", 3))
        marks.append(Dots("new", data.xy[[state.at]], "accent", "ring", 20, legend="new point"))
        sentence, formula = _build_words(now)
    outside = "lower down" if state.route else "to come"
    return Scene(
        sentence,
        formula,
        tuple(marks),
        partial(panels, now),
        tuple(figures),
        partial(_probe, now),
        Grouping(data.ids, inside - 1, (f"layer {layer}",), outside),
        handles,
        Sizing(data.ids, np.where(inside, 1.0 if inside.sum() <= CROWD else 0.35, 0.25), ""),
        ((stack(now),),),
    )


def _query(now: Now) -> Floats:
    return np.asarray(now.data.from_canvas(query_place(now.data, now.params, now.state.graph))[0])


def _found(now: Now) -> list[int]:
    return [point for _, point in now.state.best[: now.params.n_neighbors]]


def _recall(now: Now) -> float:
    return recall(now.data.X, _query(now), _found(now), wanted(now))


def _search(now: Now, query: Floats) -> list[Mark]:
    state, xy = now.state, now.data.xy
    path = xy[descent(state)[:, 1]]
    marks: list[Mark] = [
        Dots("measured", xy[list(state.measured)], "muted", "halo", 19, legend="measured"),
        Lines("route", (path,), "accent", 3, legend="route"),
    ]
    if state.phase == "answer":
        found, gaps = _found(now), distance(now.data.X - _query(now), "euclidean")
        true = np.argsort(gaps)[: len(found)]
        missed = np.setdiff1d(true[gaps[true] < gaps[found].max()], found)
        marks += [
            Dots("kept", xy[found], "accent", "ring", 19, ids=now.data.ids[found], legend="found"),
            Dots("missed", xy[missed], "negative", "spotlight", 19, legend="missed"),
        ]
    else:
        marks.append(Dots("at", xy[[state.at]], "accent", "ball", 14, glide=True))
    if state.phase in ("hop", "drop", "explore"):
        layer, point = state.route[-1 if state.phase == "explore" else -2]
        tried = xy[spokes(state.graph.layers[layer], point)]
        marks.append(Lines("tried", tried, "accent", 1.8, dashed=True, legend="tried"))
        if state.phase == "hop":
            marks.append(Arrow("hop", xy[point], xy[state.at], "accent", width=3.4))
    if state.phase == "explore":
        kept = xy[[point for _, point in state.best]]
        marks.append(Dots("kept", kept, "accent", "ring", 19, legend="candidate"))
    marks.append(Dots("query", query, "negative", "cross", 13, legend="query"))
    if state.phase == "enter":
        marks.append(Labels("hint", query, ("drag me",), size=15))
    return marks


def _build_words(now: Now) -> tuple[str, Formula]:
    state, M = now.state, now.params.M
    formula = Formula(
        r"P(\text{level} \geq l) = M^{-l}", f"{M}^{{-{state.layer}}} = {tex(M**-state.layer)}"
    )
    if state.phase == "first":
        return (
            f"Every point joins layer 0, and has a 1 in {M} chance of rising to each next layer. "
            f"The first draws level {state.layer}, and is the entry for now."
        ), formula
    links = sum(len(layer[state.at]) for layer in state.graph.layers[: state.layer + 1])
    added = state.at + 1 - int(now.columns["points"][now.step - 1])
    who = f"Point {state.at + 1:,}" + (f", the last of {added:,} more," if added > 1 else "")
    where = f"rises to layer {state.layer}" if state.layer else "stays in layer 0"
    entry = " It is the highest, so searches now enter there." * (state.graph.entry == state.at)
    return (
        f"{who} {where}. It searches the graph for its own place, and makes "
        f"{count(links, 'link')} to nearby points.{entry}"
    ), formula


def _search_words(now: Now) -> tuple[str, Formula]:
    state, k = now.state, wanted(now)
    gap, spent = state.best[0][0], len(state.measured)
    greedy = r"p \leftarrow \text{the link of } p \text{ nearest } q"
    formula = Formula(greedy, rf"\|p - q\| = {tex(gap)}")
    if state.phase == "enter":
        return (
            "The graph is ready. "
            f"A search for the cross enters layer {state.layer}, the top one, "
            f"{number(gap)} away."
        ), Formula(r"p \leftarrow \text{the entry point}", formula.numbers)
    falls = change(now.columns["gap"][now.step - 1], gap)
    if state.phase == "hop":
        return (
            f"In layer {state.layer}, hop along the link that ends nearest the query. "
            f"The distance {falls}."
        ), formula
    if state.phase == "drop":
        return (
            f"No link in layer {state.layer + 1} leads nearer than {number(gap)}, so drop to layer "
            f"{state.layer}, which has {count(len(state.graph.layers[state.layer]), 'point')}."
        ), formula
    if state.phase == "explore":
        new, ef = spent - int(now.columns["curve"][now.step - 1]), max(now.params.ef, k)
        return (
            f"Try the links of the nearest untried candidate: {count(new, 'new distance')}. "
            f"Keep the best {ef}. The nearest {falls}."
        ), Formula(
            r"W \leftarrow \text{nearest } ef \text{ of } W \cup \text{links}(p)",
            rf"|W| = {len(state.best)},\quad \text{{furthest}} = {tex(state.best[-1][0])}",
        )
    hits = round(_recall(now) * k)
    return (
        f"Every candidate has been tried. The search found {hits} of the true {k} nearest with "
        f"{count(spent, 'distance')}, where brute force takes {len(now.data.X):,}."
    ), Formula(
        r"\text{recall} = \frac{\text{true neighbours found}}{k}",
        rf"= \frac{{{hits}}}{{{k}}} = {tex(hits / k)}",
    )


def _probe(now: Now, xy: Floats) -> str:
    graph, query = now.state.graph, now.data.from_canvas(xy[None])[0]
    X = now.data.X[: len(graph.layers[0])]
    k = min(now.params.n_neighbors, len(X))
    found, cost = search(graph, query.tolist(), k, now.params.ef)
    return f"a search here: {count(cost, 'distance')}\nrecall {percent(recall(X, query, found, k))}"


def predict(now: Now, X: Floats) -> Ints:
    graph, params = now.state.graph, now.params
    return np.array([search(graph, row, params.n_neighbors, params.ef)[0] for row in X.tolist()])


def objection(data: Sample, params: Params) -> str:
    (n, features), k = data.X.shape, params.n_neighbors
    if k > n:
        return f"k is {k}, with only {count(n, 'point')}. Lower k or add points."
    if not np.isfinite(distance(np.ptp(data.X, axis=0), "euclidean")):
        return "The distances are too large to compute. Turn on Standardize."
    if n * (features + 30) * params.M * (BUILD_EF + max(params.ef, k)) > MOST_EFFORT:
        return (
            f"Linking and searching {n:,} points would take too long. "
            "Use fewer points or features, or lower M or ef."
        )
    return ""


def track(state: State) -> dict[str, float]:
    gap = state.best[0][0] if state.best else 0.0
    return {"curve": len(state.measured), "gap": gap, "points": len(state.graph.layers[0])}


def learned(now: Now) -> dict[str, Any]:
    levels = np.zeros(len(now.data.X), dtype=int)
    for level, layer in enumerate(now.state.graph.layers):
        levels[list(layer)] = level
    return {"levels": levels}


def metrics(now: Now) -> dict[str, float]:
    share, cost = trial(now.data, now.state.graph, now.params.n_neighbors, now.params.ef)
    return {"recall": share, "distances_per_query": cost}


ALGORITHM = Algorithm(
    id="hnsw",
    tagline="Finds near neighbours quickly, by hopping down layers of links.",
    needs="points",
    params=Params,
    phases={
        "first": Phase("Place the first point"),
        "insert": Phase("Insert a point"),
        "enter": Phase("Enter at the top"),
        "hop": Phase("Hop nearer"),
        "drop": Phase("Drop a layer"),
        "explore": Phase("Try a candidate's links"),
        "answer": Phase("Check the answer"),
    },
    fit=fit,
    explain=explain,
    conclude=lambda now: "Done. Drag the cross to search elsewhere.",
    track=track,
    curve_label="distances for the query",
    learned=learned,
    metrics=metrics,
    example=Example(Shape("xor", 32, 0.5, seed=3), {"M": 3, "ef": 4, "n_neighbors": 3}, 2, True),
    presets={
        "A thousand points": Example(Shape("xor", 1000, 0.8), {"M": 6, "ef": 8}, 4, True),
        "Too greedy: a miss": Example(
            Shape("spirals", 100, 0.5, seed=23), {"M": 3, "ef": 3, "n_neighbors": 3}, 4, True
        ),
    },
    objection=objection,
    predict=predict,
    most_points=20_000,
    carries_on=False,
    has_test_set=False,
    uses_distance=True,
)
