from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from support import VIEW, example_spec, finished, shape, states
from worked import worked

import mlviz
from mlviz.algorithms.neighbours import memory
from mlviz.algorithms.neighbours.knn import map as knn_map
from mlviz.algorithms.neighbours.knn.panels import errors_by_k
from mlviz.algorithms.neighbours.search import distance, nearest
from mlviz.data.points import Points
from mlviz.data.shapes import Shape
from mlviz.maths.notation import latex
from mlviz.maths.working import work
from mlviz.training.engine import Engine
from mlviz.training.messages import Request, Seek
from mlviz.training.run import END

metrics = pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
weightings = pytest.mark.parametrize("weights", ["uniform", "distance"])


@metrics
@weightings
def test_it_matches_scikit_learn(metric, weights):
    settings = {"n_neighbors": 6, "metric": metric, "weights": weights}
    for task, model, (X, y) in (
        ("classification", KNeighborsClassifier, shape("blobs", 1500, 0.9)),
        ("classification", KNeighborsClassifier, load_wine(return_X_y=True)),
        ("regression", KNeighborsRegressor, shape("sine", 800)),
    ):
        ours, theirs = mlviz.train("knn", X, y, task=task, **settings), model(**settings).fit(X, y)
        new = X + np.random.default_rng(0).normal(size=X.shape)
        assert ours.predict(new) == pytest.approx(theirs.predict(new))
        assert ours.predictions == pytest.approx(theirs.predict(X))


@metrics
@pytest.mark.parametrize("features", [1, 3, 8])
def test_the_search_is_exact_and_ties_go_to_the_first_row(metric, features):
    X = 1e9 + np.random.default_rng(0).integers(0, 4, (500, features))
    rows, _ = nearest(X, X, 7, metric)
    expected = np.argsort(distance(X[:, None] - X, metric), kind="stable")[:, :7]
    assert np.array_equal(np.sort(rows), np.sort(expected))


@weightings
def test_the_steps_find_the_neighbours_in_order_and_agree_with_the_map(weights):
    run = finished(example_spec("knn", weights=weights, query=(0.5, 0.2)))
    data, last = run.moment(0).data, run.moment(run.last).state
    theirs = KNeighborsClassifier(7, weights=weights).fit(data.X, data.y)
    found = [state.neighbours[-1] for state in states(run) if state.phase == "neighbour"]
    assert found == theirs.kneighbors([[0.5, 0.2]])[1][0].tolist()
    assert last.votes == pytest.approx(theirs.predict_proba([[0.5, 0.2]])[0])
    assert last.votes == pytest.approx(last.memory.outputs(last.query[None])[:, 0])


def test_the_error_curve_leaves_each_point_out():
    data = example_spec("knn").prepared()
    own, left_out = errors_by_k(data, "uniform", "euclidean")
    for k in (1, 4, 15):
        theirs = KNeighborsClassifier(k).fit(data.X, data.y)
        assert own[k - 1] == pytest.approx(100 * np.mean(theirs.predict(data.X) != data.y))
        assert left_out[k - 1] == pytest.approx(100 * np.mean(theirs.predict(None) != data.y))


def test_moving_the_query_searches_for_nothing_else_again(monkeypatch):
    spec, engine = example_spec("knn", test_share=0.2), Engine()
    engine.serve(Request((spec,), VIEW, commands=(Seek(END),)))
    monkeypatch.delattr(memory.Search, "in_blocks")
    moved = replace(spec, params=replace(spec.params, query=(1.0, 1.0)))
    frame = engine.serve(Request((moved,), VIEW))
    assert frame.at_end
    assert frame.picture.scene.handles.xy.tolist() == [[1, 1]]


def test_a_map_that_costs_too_much_is_coarser_but_alike(monkeypatch):
    data = example_spec("knn", Shape("blobs")).prepared()
    mark = knn_map.vote_map(data, memory.remember(data, 5, "uniform", "euclidean"))
    exact = mark.leads(*VIEW.bounds.axes(80, 60)).argmax(axis=0)
    monkeypatch.setattr(knn_map, "MOST_EFFORT", 100_000)
    coarse = mark.leads(*VIEW.bounds.axes(80, 60)).argmax(axis=0)
    assert 0.95 < np.mean(coarse == exact) < 1


def test_too_few_points_and_too_much_work_are_refused():
    assert "Lower k" in mlviz.train("knn", [[0], [1]], [0, 1]).message
    assert "too long" in mlviz.train("knn", np.zeros((120_000, 12)), np.arange(120_000) % 2).message


def test_by_hand_has_a_table_of_distances_and_outvotes_the_nearest_point():
    run = finished(example_spec("knn/By hand"))
    assert worked(run, 1)["Euclidean distance"] ** 2 == pytest.approx([25, 1, 13, 4, 5, 16])
    table = run.spec.algorithm.draw(run.moment(3)).panels()[0]
    assert [row[:4] for row in table.rows] == [
        ("2", "A", "1", "1"),
        ("4", "B", "2", "2"),
        ("5", "B", "2.24", ""),
        ("3", "A", "3.61", ""),
        ("6", "B", "4", ""),
        ("1", "A", "5", ""),
    ]
    assert worked(run, END)["share of the vote"] == pytest.approx([1 / 3, 2 / 3])


def working(title, step):
    run = finished(example_spec(f"knn/{title}"))
    now = run.moment(step)
    return work(run.spec.algorithm.phase(now.state.phase).formulas(now))


def test_a_training_point_is_worked_as_its_own_neighbour():
    last = worked(finished(example_spec("knn/By hand")), END)
    # Row 1's squared distances are 0, 18, 50, 41, 52 and 65.
    assert working("By hand", END).formulas[0].caption.endswith("itself: rows 1, 2, 4")
    assert last["vote at the row"] == pytest.approx([2 / 3, 1 / 3])
    assert last["training error rate"] == pytest.approx(1 / 6)
    assert [number for _, number in working("By hand", END).rows] == [1]
    last = worked(finished(example_spec("knn/By hand: weighted regression")), END)
    assert [last["prediction at the row"], last["training mean squared error"]] == [1, 0]


def test_a_worked_term_comes_before_the_results_and_no_symbol_is_a_bare_number():
    vote = working("By hand", 5)
    assert [latex(line).startswith("P") for line in vote.formulas[0].lines] == [False, True, True]
    assert not [entry for entry in vote.key if latex(entry.symbol).isdigit()]
    _, weights, _ = working("By hand: weighted regression", 5).formulas
    assert len(weights.lines) == 3


def test_by_hand_weights_a_regression_by_inverse_distance():
    last = worked(finished(example_spec("knn/By hand: weighted regression")), END)
    assert last["weight"] == pytest.approx(np.array([6, 3, 2]) / 11)
    assert last["prediction at the query"] == pytest.approx((6 * 2 + 3 * 5 + 2 * 1) / 11)


def test_a_query_on_a_point_gives_it_all_the_weight():
    run = finished(example_spec("knn/By hand", weights="distance", query=(3, 4)))
    assert worked(run, END)["weight"].tolist() == [1, 0, 0]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("k", [1, 7, 150])
def test_the_tree_finds_the_same_neighbours_as_a_full_search_ties_included(metric, k):
    rng = np.random.default_rng(k)
    X = rng.integers(0, 9, (6000, 6)) * np.array([1, 1, 1, 1, 0.5, 30])
    queries = np.vstack([X[:150], rng.normal(4, 9, (50, 6))])
    rows, _ = nearest(X, queries, k, metric)
    every = distance(queries[:, None] - X, metric).argsort(axis=1, kind="stable")
    assert np.array_equal(np.sort(rows), np.sort(every[:, :k]))


def test_on_a_large_table_the_query_is_answered_before_the_scores():
    X = np.random.default_rng(0).normal(size=(20_000, 6))
    spec = example_spec("knn", Points.of(X, (X[:, 0] > 0).astype(int)))
    engine, request = Engine(), Request((spec,), VIEW, commands=(Seek(END),), seconds=5)
    frame = engine.serve(request)
    assert (frame.at_end, frame.picture.figures[0]) == (True, ("Scores", "computing…"))
    assert "The query goes to" in frame.picture.sentence
    while engine.look_ahead(request).may_look_ahead:
        pass
    theirs = KNeighborsClassifier(7).fit(X, spec.data.y).score(X, spec.data.y)
    assert engine.polish(request).picture.metrics["accuracy"] == pytest.approx(theirs)
