"""What HNSW says and works out at each kind of step."""

from collections.abc import Iterator, Sequence
from math import dist

import numpy as np

from mlviz.algorithms.neighbours.hnsw.progress import (
    Now,
    nearest_so_far,
    position,
    recall_so_far,
    wanted,
)
from mlviz.algorithms.neighbours.search import distance
from mlviz.algorithms.neighbours.words import listed
from mlviz.algorithms.phase import Account, phase
from mlviz.maths import (
    Expr,
    Formula,
    Index,
    Symbol,
    argmin,
    indicator,
    ln,
    maximum,
    norm,
    smaller,
    total,
)
from mlviz.maths.expressions import Operation
from mlviz.maths.functions import called
from mlviz.maths.notation import Fraction
from mlviz.maths.writing import Piece
from mlviz.scene.words import change, count, number

MOST_WORKED = 6  # candidates for a new point's links


def _points(now: Now, rows: Sequence[int], under: str = "") -> Index:
    return now.rows.only(list(rows), under).called("e")


def _x(now: Now, rows: Sequence[int], e: Index) -> Symbol:
    return Symbol("x", "a point", now.data.X[list(rows)], e, labels=now.data.feature_names)


def _units(now: Now) -> str:
    return " standard deviations" * now.data.standardized


def _floor_of_quotient(a: Piece, b: Piece) -> Piece:
    return called(r"\operatorname{floor}")(Piece(Fraction(a.notation, b.notation), a.value))


def _level(now: Now, point: int) -> Formula:
    i, code = now.rows.only([point]), now.code
    meaning = "the row's random draw, −ln U for a uniform U"
    r, M = Symbol("r", meaning, code.draws[[point]], i), Symbol("M", "the links per point", code.M)
    meaning, uncapped = "level: the highest layer that it joins", r.value[0] // np.log(M.value)
    draw: Expr = r
    if uncapped > now.state.levels[point]:
        draw = smaller(r, ln(Symbol("n", "the number of rows", len(now.rows))))
        meaning = (
            f"level, where the paper's floor(r / ln M) gives {uncapped:.0f}: mlviz caps r at ln n, "
            "as a higher layer expects less than one point"
        )
    level = Operation(np.floor_divide, _floor_of_quotient, draw, ln(M))
    return Formula(r"\ell", meaning, level, code.levels[[point]])


@phase("Insert the first point")
def first(now: Now) -> Account:
    yield (
        f"Every point joins layer 0, and rises to each next layer with probability 1/{now.state.M}."
        f" The first draws level {now.state.levels[0]}, and is the entry point for now."
    )
    yield _level(now, 0)


def _selection(now: Now) -> Iterator[Formula]:
    """Why the nearest candidates in layer 0 were linked or not. The anchor always is."""
    state, names = now.state, now.data.feature_names
    rows, links = state.graph.rows, state.graph.layers[0][state.i]
    near = [point for _, point in state.W[:MOST_WORKED]]
    e, new = _points(now, near), Symbol("q", "the new point", now.code.X[state.i], labels=names)
    computed = [state.to_new[point] for point in near]
    which = "each candidate" if len(near) == len(state.W) else f"the nearest {len(near)} candidates"
    meaning = f"distance to {which}, of at most efConstruction = {state.efConstruction}"
    yield Formula("d", meaning, norm(_x(now, near, e) - new), computed, each=e)
    kept, rivals = [links[0]], {}
    for point in near:
        between, rival = min((dist(rows[point], rows[other]), other) for other in kept)
        if between and len(kept) < state.M:
            rivals[point] = between, rival
            kept += [point] * (point in links)
    if not rivals:
        return
    e, (between_all, nearest_links) = _points(now, [*rivals]), zip(*rivals.values(), strict=True)
    meaning = "the nearest of the points linked so far"
    z = Symbol("z", meaning, now.data.X[list(nearest_links)], e, labels=names)
    meaning = "distance to the nearest point linked so far"
    yield Formula("s", meaning, norm(_x(now, [*rivals], e) - z), between_all, each=e)
    # The code's own values, as these may tie but for rounding.
    s = Symbol("s", meaning, between_all, e)
    d = Symbol("d", "the distance to the new point", [state.to_new[point] for point in rivals], e)
    meaning, linked = "selection heuristic, after the nearest", [point in links for point in rivals]
    yield Formula(r"\text{link}", meaning, indicator(d, "≤", s), linked, each=e)


@phase("Insert a point")
def insert(now: Now) -> Account:
    state, (level, i) = now.state, position(now.state)
    links = sum(len(layer[i]) for layer in state.graph.layers[: level + 1])
    added = i + 1 - int(now.columns["points"][now.step - 1])
    who = f"Row {i + 1:,}" + (f", the last of {added:,} more," if added > 1 else "")
    where = f"rises to layer {level}" if level else "stays in layer 0"
    entry = " As the highest, it is now the entry point." * (state.graph.entry == i)
    yield (
        f"{who} {where}. Its search keeps up to efConstruction = {state.efConstruction} candidates "
        f"(ef is for queries), and it makes {count(links, 'link')}.{entry}"
    )
    yield _level(now, i)
    yield from _selection(now)


def _query(now: Now) -> Symbol:
    meaning = f"the {'standardized ' * now.data.standardized}query"
    return Symbol("q", meaning, now.code.query, labels=now.data.feature_names)


def _distances(now: Now, rows: Sequence[int], meaning: str, under: str = "") -> Formula:
    e, computed = _points(now, rows, under), [now.state.distance[point] for point in rows]
    return Formula("d", meaning, norm(_x(now, rows, e) - _query(now)), computed, each=e)


def _reuse(now: Now, rows: Sequence[int]) -> str:
    known = [point for point in rows if point in now.state.before.distance]
    return f" (already known for {listed(_points(now, known))})" if known else ""


def _cost(now: Now) -> Formula:
    before = vars(now.state.before).get("distance", {})
    old = Symbol(r"c^{\text{old}}", "the number before this step", len(before))
    new = sum(point not in before for point in now.state.distance)
    added = Symbol(r"\Delta c", "the points that had no distance yet", new)
    return Formula("c", now.loss_name, old + added, now.loss)


@phase("Start at the entry point")
def enter(now: Now) -> Account:
    state = now.state
    yield (
        f"The graph is ready. The search starts at the entry point, row {state.p + 1:,} in layer "
        f"{state.layer}, which is {number(state.W[0][0])}{_units(now)} from the query."
    )
    yield _distances(now, [state.p], "distance from the entry point to the query")


def _greedy(now: Now, start: int) -> Iterator[Formula]:
    state = now.state
    rows = sorted([start, *state.links])
    meaning = f"distance from the query to this point and its links{_reuse(now, rows)}"
    yield (d := _distances(now, rows, meaning))
    (e,) = d.over
    own = Symbol("d", d.meaning, [state.distance[point] for point in rows], e)
    yield Formula("p", f"the nearest, among {listed(e)}", argmin(e, own), rows.index(state.p))
    yield _cost(now)


@phase("Greedy search: move")
def hop(now: Now) -> Account:
    state = now.state
    falls = change(state.distance[state.old_p], state.distance[state.p])
    yield (
        f"In layer {state.layer}, move from row {state.old_p + 1:,} to row {state.p + 1:,}, its "
        f"link nearest the query. The distance {falls}{_units(now)}."
    )
    yield from _greedy(now, state.old_p)


@phase("Descend a layer")
def descend(now: Now) -> Account:
    state = now.state
    yield (
        f"No link of row {state.p + 1:,} in layer {state.layer + 1} is nearer than its own "
        f"{number(state.distance[state.p])}{_units(now)}, so descend to layer {state.layer}, which "
        f"has {count(len(state.graph.layers[state.layer]), 'point')}."
    )
    yield from _greedy(now, state.p)


@phase("Expand a candidate")
def expand(now: Now) -> Account:
    state, before = now.state, now.state.before
    visited = vars(before).get("visited", ())
    fresh = [point for point in state.links if point not in visited]
    new = len(state.distance) - len(before.distance)
    reused = f", and {len(fresh) - new} reused from a higher layer" * (len(fresh) > new)
    earlier = before.W[0][0] if "visited" in before else before.distance[before.p]
    yield (
        f"Expand row {state.p + 1:,}, the nearest candidate left: {count(new, 'new distance')}"
        f"{reused}. W keeps the nearest ef = {state.ef}. The least distance "
        f"{change(earlier, nearest_so_far(state)[0])}{_units(now)}."
    )
    if fresh:
        meaning = f"distance of each link not yet visited in this layer{_reuse(now, fresh)}"
        yield _distances(now, fresh, meaning)
    kept = [point for _, point in state.W]
    e = _points(now, kept, r"e \in W")
    d = Symbol("d", "the distance to the query", [state.distance[point] for point in kept], e)
    meaning = f"the furthest in W, {listed(e)}: a point must beat it once W is full"
    yield Formula(r"d^{\max}", meaning, maximum(e, d), now.code.W[-1][0])
    yield _cost(now)


@phase("Return the k nearest")
def answer(now: Now) -> Account:
    state, k, share = now.state, wanted(now), recall_so_far(now)
    yield (
        f"No candidate left can improve W. The search found {round(share * k)} of the true {k} "
        f"nearest with {count(len(state.distance), 'distance')}, where brute force takes "
        f"{len(now.data.X):,}."
    )
    yield _distances(now, state.neighbours, "distance of each neighbour that was found")
    # Both sides come from the same brute-force pass, so that a tie is exact.
    distances = distance(now.data.X - state.query, "euclidean")
    e = _points(now, state.neighbours)
    d = Symbol("d", "the distance to the query", distances[list(state.neighbours)], e)
    meaning = "the distance of the true k-th nearest, by brute force"
    radius = Symbol("d_{(k)}", meaning, np.partition(distances, k - 1)[k - 1])
    hits = total(e, indicator(d, "≤", radius))
    size = Symbol("k", "the number of neighbours", k)
    yield Formula(r"\text{recall}", "share of the true neighbours found", 1 / size * hits, share)
