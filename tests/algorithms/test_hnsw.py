import numpy as np
import pytest
from scipy.spatial.distance import cdist
from support import example_spec, finished, states
from worked import worked

import mlviz
from mlviz.algorithms.neighbours.hnsw.algorithm import ALGORITHM as HNSW
from mlviz.data.points import Points

RNG = np.random.default_rng(0)
DATA = {
    "cloud": RNG.normal(size=(400, 8)),
    "copies": RNG.permutation(RNG.normal(size=(8, 2)).repeat(50, axis=0)),
    "one place": np.ones((200, 2)),
    "islands": (1e4 * RNG.normal(size=(8, 2))).repeat(50, axis=0) + RNG.normal(size=(400, 2)),
}


@pytest.mark.parametrize("M", [2, 8])
@pytest.mark.parametrize("case", DATA)
def test_every_point_can_be_reached_within_the_limit_on_links(case, M):
    X = DATA[case]
    spec = example_spec("hnsw", Points.of(X, np.zeros(len(X), dtype=int)), M=M)
    layers = states(finished(spec))[-1].graph.layers
    assert len(layers[0]) == len(X)
    for level, links in enumerate(layers):
        assert max(map(len, links.values())) <= (M if level else 2 * M)
        for start in (min(links), max(links)):
            reached = edge = {start}
            while edge := {other for point in edge for other in links[point]} - reached:
                reached = reached | edge
            assert reached == set(links)


@pytest.mark.parametrize("case", DATA)
def test_it_finds_what_brute_force_finds(case):
    X = DATA[case]
    queries = X[::5] + 0.05
    found = mlviz.train("hnsw", X, n_neighbors=10).predict(queries)
    gaps = cdist(queries, X)
    assert all(len(set(rows)) == 10 for rows in found)
    assert (np.take_along_axis(gaps, found, 1) <= np.sort(gaps)[:, [9]]).mean() >= 0.95


def test_the_search_shown_is_the_one_that_predicts():
    run = finished(example_spec("hnsw", query=(1.0, -0.5)))
    now = run.moment(run.last)
    (found,) = HNSW.predict(now, np.array([[1.0, -0.5]]))
    assert list(now.state.neighbours) == list(found)


def test_a_new_query_keeps_the_graph():
    spec = example_spec("hnsw")
    run = finished(spec)
    graph = run.moment(run.last).state.graph
    assert run.adjust(example_spec("hnsw", spec.data, query=(0, 0)))
    run.reach(1000)
    assert run.moment(run.last).state.graph is graph


def test_the_greedy_preset_misses_a_neighbour():
    run = finished(example_spec("hnsw/A small ef misses one"))
    assert dict(HNSW.draw(run.moment(run.last)).figures)["Recall"] != "100%"


def formulas_by_hand(step):
    now = finished(example_spec("hnsw/By hand")).moment(step)
    return HNSW.phase(now.state.phase).formulas(now)


def test_the_cap_on_a_level_is_shown_only_where_it_changes_the_level():
    free, capped = (formulas_by_hand(step)[0] for step in (1, 2))
    assert [free.value.item(), capped.value.item()] == [1, 1]
    assert not free.expr.parts[0].parts
    # 2.46 / ln 3 is 2.24, and ln 7 / ln 3 is 1.77.
    assert capped.expr.parts[0].value.item() == np.log(7)
    assert "floor(r / ln M) gives 2: mlviz caps" in capped.meaning


def test_by_hand_names_its_candidates_and_the_distance_that_it_reuses():
    candidates = formulas_by_hand(6)[1]
    assert len(candidates.value) == 6
    assert candidates.meaning.endswith("efConstruction = 40")
    assert formulas_by_hand(8)[1].meaning.endswith("rows 2, 3")
    distances, _, cost = formulas_by_hand(10)
    assert (len(distances.value), cost.expr.parts[1].value) == (3, 2)
    assert distances.meaning.endswith("(already known for row 2)")


def test_by_hand_finds_both_neighbours_with_five_distances():
    run = finished(example_spec("hnsw/By hand"))
    steps = states(run)
    assert steps[0].levels.tolist() == [0, 1, 1, 0, 0, 0, 0]
    # Row 3 links to row 2, and also to row 1, which is nearer to it than to row 2.
    assert steps[2].graph.layers[0][2] == (1, 0)
    # Row 4 links to row 3 and skips row 2, which is nearer to row 3 than to it. It keeps row 1.
    assert worked(run, 3)["selection heuristic"].tolist() == [0, 1]
    route = [(state.phase, state.p + 1) for state in steps[7:-1]]
    assert route == [("enter", 2), ("hop", 3), ("descend", 3), ("expand", 3), ("expand", 4)]
    squares = {point + 1: round(d**2) for point, d in steps[-1].distance.items()}
    assert squares == {2: 13, 3: 8, 1: 50, 4: 5, 7: 25}
    assert (steps[-1].neighbours, worked(run, run.last)["share of the true neighbours found"]) == (
        (3, 2),
        1,
    )
