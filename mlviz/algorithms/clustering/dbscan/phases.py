"""What DBSCAN says and works out at each kind of step."""

import numpy as np

from mlviz.algorithms.clustering.dbscan.fit import NOISE
from mlviz.algorithms.clustering.dbscan.params import Params
from mlviz.algorithms.clustering.wording import units
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.variables import Variables
from mlviz.data.sample import Sample
from mlviz.maths import Formula, Index, Symbol, indicator, total
from mlviz.scene.words import count, number

Now = Moment[Sample, Params]


def _is_step(state: Variables) -> bool:
    return bool(state.visits % state.stride == 0)


def _min_samples(now: Now) -> Symbol:
    return Symbol(r"\text{MinPts}", "the fewest neighbours of a core point", now.code.min_samples)


def _neighbourhood(now: Now, row: int, size: object, is_core: bool) -> Account:
    """Squares are compared, as in the code, so that a point on the circle is counted alike."""
    code, n = now.code, len(now.rows)
    squares = now.state.region_query.squared_distances(row)
    others = np.argsort(squares, kind="stable")
    others = others[others != row]
    i, p = now.rows.only(others, r"i \ne p"), now.rows.only([row]).called("p")
    tex = rf"|N_\varepsilon(x_{{{p.numbers[0]}}})|"
    meaning = "size of the ε-neighbourhood, with the point itself"
    if n == 1:
        neighbours = Symbol(tex, meaning, size)
    else:
        j = Index.of("j", "feature", now.data.feature_names)
        x = Symbol("x", "a feature of another point", code.X[others], (i, j))
        centre = Symbol(f"x_{{{p.numbers[0]},<j>}}", "that of the point p", code.X[row], j)
        about = (
            f"squared distance from the tested row, p = {p.numbers[0]}, to the worked row "
            "and the others, nearest first"
        )
        yield (d2 := Formula("d^2", about, total(j, (x - centre) ** 2), squares[others], each=i))
        eps = Symbol(r"\varepsilon", "the radius of a neighbourhood", code.eps)
        neighbours = Formula(tex, meaning, 1 + total(i, indicator(d2, "≤", eps**2)), size)
    yield neighbours
    test = indicator(neighbours, "≥", _min_samples(now))
    yield Formula(r"\text{core}", "core point test: 1 if it passes", test, is_core)


def _clustered(now: Now) -> Formula:
    c = Symbol("c", "the point's cluster, or 0 for none", now.state.labels + 1, now.rows)
    return Formula("m", now.loss_name, total(now.rows, indicator(c, ">", 0)), now.loss)


def _visit(now: Now, verdict: str) -> Account:
    state = now.state
    lead = f"Visit {state.visits:,}: row" if state.stride > 1 else "Row"
    yield (
        f"{lead} {now.rows.numbers[state.p]} has {count(state.counts[state.p], 'point')} within "
        f"ε, itself included, and MinPts is {state.min_samples}. {verdict}"
    )
    is_core = state.phase in ("new_cluster", "expand")
    yield from _neighbourhood(now, state.p, now.code.counts[state.p], is_core)
    if is_core:
        yield _clustered(now)


@phase("Define the ε-neighbourhood")
def start(now: Now) -> Account:
    state = now.state
    yield (
        f"A point's neighbourhood is everything within ε = {number(state.eps)}{units(now.data)}. "
        f"A core point has at least MinPts = {count(state.min_samples, 'point')} there, itself "
        "included. Each point is visited once."
    )
    size = len(state.region_query(0))
    yield from _neighbourhood(now, 0, size, size >= state.min_samples)


@phase("Noise point", numbered=_is_step)
def noise(now: Now) -> Account:
    return _visit(now, "It is noise, unless it proves to be the neighbour of a core point.")


def _added(now: Now) -> str:
    new = now.state.new
    text = f"{count(len(new), 'point')} to cluster {now.state.cluster + 1}"
    if former := int(np.count_nonzero(now.state.counts[new])):
        return f"{text}, and so relabels {count(former, 'noise point')} as border"
    return text


@phase("Core point: start a cluster", numbered=_is_step)
def new_cluster(now: Now) -> Account:
    return _visit(now, f"It is a core point, and starts a cluster. It adds {_added(now)}.")


@phase("Border point", numbered=_is_step)
def border(now: Now) -> Account:
    cluster = now.state.cluster + 1
    return _visit(now, f"It is a border point: it is in cluster {cluster}, but cannot expand it.")


@phase("Core point: expand the cluster", numbered=_is_step)
def expand(now: Now) -> Account:
    state = now.state
    queued = int(np.count_nonzero((state.labels != NOISE) & (state.counts == 0)))
    gain = f"and adds {_added(now)}"
    if not len(state.new):
        gain = "but all its neighbours are in a cluster already"
    return _visit(now, f"It is a core point, {gain}. The queue holds {count(queued, 'point')}.")


@phase("Core, border and noise points")
def finish(now: Now) -> Account:
    state, i = now.state, now.rows
    cores, borders, noises = (int(kind.sum()) for kind in (state.core, state.border, state.noise))
    yield (
        f"Every point has been visited: {cores:,} core, {borders:,} border, and {noises:,} that "
        f"{'is' if noises == 1 else 'are'} density-reachable from no core point, and so noise."
    )
    size = Symbol(r"|N_\varepsilon(x_{<i>})|", "size of the ε-neighbourhood", now.code.counts, i)
    is_core = indicator(size, "≥", _min_samples(now))
    yield (core := Formula(r"n_{\text{core}}", "core points", total(i, is_core), cores))
    yield (m := _clustered(now))
    yield Formula(r"n_{\text{border}}", "border points", m - core, borders)
    n = Symbol("n", "the number of points", len(i))
    yield Formula(r"n_{\text{noise}}", "noise points", n - m, noises)
