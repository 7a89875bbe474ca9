"""What the isolation forest says and works out at each kind of step."""

from collections.abc import Iterator

import numpy as np

from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.trees.ensemble_formulas import if_few, picked
from mlviz.algorithms.trees.inputs import inputs_of
from mlviz.algorithms.trees.isolation.fit import ROUNDING
from mlviz.algorithms.trees.isolation.panels import Followed, Now, followed_pair, leaf_of
from mlviz.maths import Formula, Index, Symbol, indicator, ln, maximum, total
from mlviz.scene.words import count, number

WATCHED_TREES = 2  # grown a level at a step; the others' levels are finer steps


def _fates(now: Now) -> str:
    tree = now.state.tree

    def fate(point: Followed) -> str:
        leaf = leaf_of(now, point)
        splits, size = count(int(tree.depth[leaf]), "split"), int(tree.size[leaf])
        if point.row not in now.state.sample:
            return f"lands beside {count(size, 'point')} after {splits}"
        if size == 1:
            return f"is isolated after {splits}"
        return f"still shares its node with {count(size - 1, 'other')} after {splits}"

    followed, typical = map(fate, followed_pair(now))
    return f"The followed point {followed}; the typical one {typical}."


def _average_path(size: Symbol, tex: str, among: str) -> Formula:
    meaning = f"average path length among {among}"
    if size.value <= 2:
        meaning += ", which for 1 or 2 rows is one less than their number"
        return Formula(f"c({tex})", meaning, size - 1)
    gamma = Symbol(r"\gamma", "Euler's constant", np.euler_gamma)
    return Formula(f"c({tex})", meaning, 2 * (ln(size - 1) + gamma) - 2 * (size - 1) / size)


@phase("Split at random", detail=True, numbered=lambda live: live.t <= WATCHED_TREES)
def split(now: Now) -> Account:
    state, code = now.state, now.code
    at = np.flatnonzero(state.low < state.high)
    drawn = f" ({inputs_of(now.data).name(state.j[at[0]])})" * (len(at) == 1)
    yield (
        f"Tree {state.t} splits {count(len(at), 'node')} on a random feature{drawn}, at a random "
        f"value. {_fates(now)}"
    )
    nodes, leaf = state.nodes[at], state.tree.apply(now.data.X[[now.rows.chosen]])[0]
    names = [now.data.feature_names[j] for j in state.j[at]]
    chosen = int(np.argmax(nodes == state.tree.parent[leaf]))
    v = Index.of("v", "node of this level, and its feature", names, chosen)
    u = Symbol("u", "a uniform random number from 0 to 1", code.u[at], v)
    low = Symbol("a", "the feature's least value in the node", code.low[at], v)
    high = Symbol("b", "its greatest value there", code.high[at], v)
    meaning = "threshold" + ", in standard deviations" * now.data.standardized
    made = code.tree.threshold[nodes]
    yield Formula(r"\theta", meaning, (1 - u) * low + u * high, made, each=if_few(v))


@phase("Measure the path lengths", detail=True)
def path(now: Now) -> Account:
    state, code, rows = now.state, now.code, now.rows
    limit = (len(state.sample) - 1).bit_length()
    yield f"Tree {state.t} is grown, to a depth of at most {limit}. {_fates(now)}"
    i, leaf = picked(rows), int(state.tree.apply(now.data.X[[rows.chosen]])[0])
    size = Symbol("m", "the number of points in the row's leaf", code.tree.size[leaf])
    yield (rest := _average_path(size, "m", "the leaf's points"))
    depth = Symbol("e", "the splits from the root to that leaf", code.tree.depth[[leaf]], i)
    yield Formula("h(x_{<i>})", "path length", depth + rest, code.path[[leaf]])


@phase("Compute the anomaly scores")
def score(now: Now) -> Account:
    state, code, rows = now.state, now.code, now.rows
    pair = [point.row for point in followed_pair(now)]
    paths, scores = state.forest.mean(now.data.X[pair])[0], state.s[pair]
    yield (
        f"Over {count(state.t, 'tree')}, the followed point's mean path length is "
        f"{number(paths[0])}, for an anomaly score of {number(scores[0])}. The typical one's is "
        f"{number(paths[1])}, for {number(scores[1])}."
    )
    i, t = picked(rows), Index.of("t", "tree", state.t, state.t - 1)
    lengths = state.forest.each(now.data.X[rows.chosen])
    h = Symbol("h_{<t>}(x_{<i>})", "the path length in that tree", lengths, (t, i))
    T = Symbol("T", "the number of trees so far", code.t)
    yield (mean := Formula(r"\bar{h}(x_{<i>})", "mean path length", 1 / T * total(t, h)))
    psi = Symbol(r"\psi", "the subsample size", code.psi)
    yield (usual := _average_path(psi, r"\psi", "a tree's points"))
    yield Formula("s", "anomaly score", 2 ** (-mean / usual), code.s[[rows.chosen]])
    every = Symbol("s", "anomaly score", code.s, rows)
    yield Formula(r"s_{\max}", now.loss_name, maximum(rows, every), now.loss)


@phase("Flag the anomalies")
def flag(now: Now) -> Account:
    state, code, i = now.state, now.code, now.rows
    yield (
        f"Points that score above {number(state.tau)} are anomalies: {state.anomaly.sum():,} of "
        f"{len(i):,}. On the Inside tab, drag the histogram's line to flag more or fewer."
    )
    *_, tau = worked = [*_threshold(now)]
    yield from worked
    tied = np.abs(state.s - tau.value) <= ROUNDING
    s = Symbol(
        "s", "anomaly score", np.where(tied, tau.value, state.s) if tied.any() else code.s, i
    )
    flagged = total(i, indicator(s, ">", tau))
    yield Formula(r"n_{\text{flagged}}", "number of anomalies", flagged, state.anomaly.sum())


def _threshold(now: Now) -> Iterator[Symbol]:
    state, code = now.state, now.code
    if isinstance(state.contamination, str):
        yield Symbol(r"\tau", "threshold: the score of an average path length", code.tau)
        return
    n = Symbol("n", "the number of points", len(state.s))
    share = Symbol(r"\rho", "the contamination", code.contamination)
    yield (q := Formula("q", "rank of the threshold among the scores", 1 + (1 - share) * (n - 1)))
    ranked = np.sort(state.s)
    whole = min(int(1 + (1 - state.contamination) * (len(ranked) - 1)), len(ranked) - 1)
    r = Symbol("r", "the whole part of q", whole)
    below = Symbol("s_{(r)}", "the score of that rank, from the lowest", ranked[whole - 1])
    above = Symbol("s_{(r+1)}", "the next score up", ranked[whole])
    yield Formula(r"\tau", "threshold, a quantile", below + (q - r) * (above - below), code.tau)
