import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC
from support import example_spec, finished, shape, states
from worked import worked

import mlviz
from mlviz.algorithms.kernel.kernels import KernelRows
from mlviz.algorithms.kernel.machine import machines_of
from mlviz.algorithms.registry import find
from mlviz.data.inputs import as_points
from mlviz.data.points import Points
from mlviz.data.shapes import Shape
from mlviz.debugger.values import variables_named
from mlviz.training.run import END, Run
from mlviz.training.spec import checked_spec


@pytest.mark.parametrize("data", ["moons", "blobs"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_it_matches_libsvm(kernel, data):
    X, y = shape(data, noise=0.5)
    settings = {"kernel": kernel, "C": 2.0, "gamma": 0.4, "coef0": 1.0, "tol": 1e-7}
    ours, theirs = mlviz.train("svm", X, y, **settings), SVC(**settings).fit(X, y)
    assert ours.ending == "converged"
    assert np.array_equal(ours.model["support"], theirs.support_)
    assert ours.model["dual_coef"] == pytest.approx(theirs.dual_coef_, abs=5e-3)
    assert ours.model["intercept"] == pytest.approx(theirs.intercept_, abs=1e-3)
    elsewhere = np.random.default_rng(0).uniform(-3, 3, (300, 2))
    assert np.array_equal(ours.predict(elsewhere), theirs.predict(elsewhere))


def test_a_standardized_line_is_reported_in_the_users_units():
    X, y = shape("overlapping")
    X = X * [100, 0.01] + [5000, -3]
    run = mlviz.train("svm", X, y, kernel="linear", standardize=True)
    assert np.array_equal(X @ run.model["coef"][0] + run.model["intercept"] > 0, run.predictions)


def test_every_move_raises_the_dual_objective():
    curve = finished(example_spec("svm")).timeline.columns()["loss"]
    assert (np.diff(curve) >= -1e-12).all()


def test_it_admits_to_stopping_early():
    assert mlviz.train("svm", *shape("moons"), max_iter=3).ending == "step_limit"


@pytest.mark.parametrize("preset", ["Kernel trick on a line", "Kernel trick on circles"])
def test_the_kernel_trick_is_a_linear_machine_on_the_lifted_points(preset):
    spec = example_spec(f"svm/{preset}", tol=1e-6)
    X, y = spec.data.X, spec.data.y
    lifted = np.column_stack([X - X.mean(axis=0), ((X - X.mean(axis=0)) ** 2).sum(axis=1)])
    theirs = SVC(kernel="linear", C=10, tol=1e-6).fit(lifted, y)
    (machine,) = machines_of(finished(spec).moment(END).state)
    assert machine.decide(X) == pytest.approx(theirs.decision_function(lifted), abs=1e-3)
    assert theirs.score(lifted, y) == 1 > 0.8 > SVC(kernel="linear").fit(X, y).score(X, y)


def test_by_hand_takes_three_steps_of_smo_and_clips_the_second():
    run = finished(example_spec("svm/By hand"))
    updates = [state for state in states(run) if state.phase == "optimise"]
    assert [(s.i + 1, s.j + 1, s.eta) for s in updates] == [(4, 2, 8), (6, 1, 1), (5, 2, 16)]
    assert [s.alpha.tolist() for s in updates] == [
        [0, 0.25, 0, 0.25, 0, 0],
        [1, 0.25, 0, 0.25, 0, 1],
        [1, 0.5, 0, 0.25, 0.25, 1],
    ]
    second = worked(run, 4)
    names = "unclipped optimum", "lower bound", "upper bound", "new multiplier of j"
    assert [second[name] for name in names] == [2.5, 0, 1, 1]


def test_by_hand_names_the_rows_that_the_pair_is_chosen_from():
    run = finished(example_spec("svm/By hand"))
    up, low, i, j = (
        run.spec.algorithm.phase("select").formulas(run.moment(3))[n] for n in (0, 2, 1, 3)
    )
    # Rows 2 and 4 have left zero, so each is now in both sets.
    assert [up.value.tolist(), low.value.tolist()] == [[2, 4, 5, 6], [1, 2, 3, 4]]
    assert i.meaning.endswith("rows 2, 4, 5, 6")
    assert j.meaning.endswith("rows 1, 2, 3, 4")


def test_by_hand_takes_its_errors_from_the_output_without_the_intercept():
    run = finished(example_spec("svm/By hand"))
    last, state = worked(run, END), states(run)[-1]
    u = run.spec.data.X @ [-0.5, -0.5]
    assert (u[1], state.E[1], last["decision function"][1]) == (-3.5, -2.5, -1)
    assert last["output"].tolist() == u.tolist() == (state.E + state.y).tolist()


def test_by_hand_ends_with_the_primal_equal_to_the_dual():
    last = worked(finished(example_spec("svm/By hand")), END)
    assert last["weights"].tolist() == [-0.5, -0.5]
    assert last["intercept"] == 2.5
    assert last["margin width"] == pytest.approx(8**0.5)
    assert last["slack"].tolist() == [0.5, 0, 0, 0, 0, 2]
    assert [last["primal objective"], last["dual objective"]] == pytest.approx([2.75, 2.75])


def test_a_kernel_margin_and_its_primal_objective_match_libsvm():
    spec = example_spec("svm", tol=1e-8)
    X, y = spec.data.X, spec.data.y
    theirs = SVC(C=5, gamma=0.6, tol=1e-8).fit(X, y)
    (a,), vectors = theirs.dual_coef_, theirs.support_vectors_
    squared = a @ np.exp(-0.6 * ((vectors[:, None] - vectors) ** 2).sum(axis=2)) @ a
    slack = np.maximum(1 - (2 * y - 1) * theirs.decision_function(X), 0)
    last = worked(finished(spec), END)
    assert last["margin width"] == pytest.approx(2 / squared**0.5, 1e-4)
    assert last["primal objective"] == pytest.approx(squared / 2 + 5 * slack.sum(), 1e-4)


def test_a_standardized_margin_is_the_same_on_its_tile_and_in_its_formula():
    X, y = shape("separable")
    run = finished(
        example_spec("svm", Points.of(X * [100, 1], y), standardize=True, kernel="linear")
    )
    tile = dict(run.spec.algorithm.draw(run.moment(END)).figures)["Margin width"]
    assert tile == f"{worked(run, END)['margin width']:.3g} sd"


def test_a_line_far_from_the_origin_is_the_same_line():
    X, y = shape("overlapping")
    near, far = (mlviz.train("svm", X + shift, y, kernel="linear", tol=1e-6) for shift in (0, 1e8))
    assert far.model["coef"] == pytest.approx(near.model["coef"], 1e-4)


@pytest.mark.parametrize("step", [0, 7, 40])
def test_carrying_on_after_an_edit_ends_where_a_fresh_run_does(step):
    spec = example_spec("svm", Shape("blobs", noise=0.8), tol=1e-8)
    edited = replace(
        spec, data=spec.data.without(spec.data.ids % 7 == 0), params=replace(spec.params, C=2)
    )
    run = Run(spec)
    run.reach(step)
    run.carry_on(edited, step)
    run.reach(END)
    carried, fresh = (spec.algorithm.learned(each.moment(END)) for each in (run, finished(edited)))
    assert carried["dual_coef"] == pytest.approx(fresh["dual_coef"], abs=1e-4)


def test_finished_machines_let_go_of_their_kernel_caches():
    run = finished(example_spec("svm", Shape("blobs")))
    caches = {state.K for state in states(run)[1:]}
    assert len(caches) == 3
    assert all(isinstance(K, KernelRows) and not vars(K) for K in caches)


def test_fifty_classes_keep_their_machines_and_their_steps_within_the_budget():
    y = np.arange(10_000) % 50
    X = np.random.default_rng(0).normal(size=(len(y), 2)) + y[:, None]
    spec = checked_spec(
        find("svm"), as_points(X, y, regression=False)[0], {"max_iter": 5}, 0, False
    )
    tracemalloc.start()
    run = Run(spec, budget=60 * 2**20)
    run.reach(END)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(run.moment(run.last).state.ensemble.trained) == 1225
    assert peak < 60 * 2**20


def test_the_last_step_marks_only_what_it_changes():
    run = finished(example_spec("svm"))
    state = run.moment(run.last).state
    changed = {each.name for each in variables_named(vars(state), state, {}) if each.changed}
    assert {"b", "margin"} <= changed
    assert not {"alpha", "E"} & changed
