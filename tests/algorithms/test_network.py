from dataclasses import replace

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor
from support import example_spec, finished, numerical_gradient, shape, states

import mlviz
from mlviz.algorithms.networks.fit import forward
from mlviz.algorithms.networks.phases import batch_of
from mlviz.algorithms.variables import result_of
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Heat
from mlviz.training.result import Result
from mlviz.training.run import Run
from mlviz.training.workings import formulas_of

NAME = "neural-network"


def first_steps(spec, steps):
    run = Run(spec)
    run.reach(steps)
    return run


@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic", "identity"])
@pytest.mark.parametrize("data", ["moons", "blobs", "sine"])
@pytest.mark.parametrize(("penalty", "dropout"), [("l1", 0), ("l2", 0.4)])
def test_backpropagation_finds_the_numerical_gradient(activation, data, penalty, dropout):
    spec = example_spec(
        NAME,
        Shape(data, 40),
        task="regression" if data == "sine" else "classification",
        inputs=("linear", "squares", "products", "sines"),
        activation=activation,
        penalty=penalty,
        alpha=0.3,
        dropout=dropout,
    )
    run = first_steps(spec, 4)
    state, g = run.moment(3).state, run.moment(4).state.g
    task, batch = state.task, state.batch

    def objective(w):
        W, b = state.network.unpack(w)
        _, a = result_of(forward(task.A[:, batch], W, b, state.f))
        weights = np.concatenate([each.ravel() for each in W.values()])
        cost = np.abs(weights).sum() if penalty == "l1" else weights @ weights / 2
        return task.losses(a[len(W)], task.Y[:, batch]).mean() + 0.3 * cost / len(batch)

    assert g == pytest.approx(numerical_gradient(objective, state.w), abs=1e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("data", ["moons", "blobs", "sine"])
def test_from_the_same_start_it_follows_scikit_learn(optimizer, data):
    regression = data == "sine"
    spec = example_spec(
        NAME,
        Shape(data, 60),
        test_share=0,
        task="regression" if regression else "classification",
        optimizer=optimizer,
        batch_size=60,
        alpha=0.5,
        max_iter=20,
        tol=0,
        n_iter_no_change=99,
    )
    run = finished(spec)
    start, end = (spec.algorithm.learned(run.moment(step)) for step in (0, run.last))

    class SameStart(MLPRegressor if regression else MLPClassifier):
        def _init_coef(self, *_):
            return start["coefs"].pop(0), start["intercepts"].pop(0)

    (estimator,) = spec.algorithm.reference(spec.prepared(), spec.params)
    arguments = estimator.arguments["regressor"].arguments if regression else estimator.arguments
    theirs = SameStart(**arguments).fit(spec.data.features, spec.data.truth)
    for name in ("coefs", "intercepts"):
        for ours, expected in zip(end[name], getattr(theirs, f"{name}_"), strict=True):
            assert ours == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"])
def test_every_optimizer_learns_xor(optimizer):
    rate = 0.1 if optimizer in ("sgd", "adagrad") else 0.02
    fit = mlviz.train(NAME, *shape("xor"), optimizer=optimizer, learning_rate=rate, max_iter=60)
    assert fit.metrics["accuracy"] > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_the_preset_learns_the_spirals(seed):
    fit = Result(example_spec(f"{NAME}/Two spirals", seed=seed), None)
    assert fit.metrics["test_accuracy"] > 0.95


def test_the_overfitting_preset_overfits():
    columns = finished(example_spec(f"{NAME}/Overfitting")).timeline.columns()
    assert columns["loss"][-1] < columns["loss"][30] / 2
    assert columns["test_loss"][-1] > 2 * columns["test_loss"].min()


def test_showing_more_updates_changes_nothing_that_is_learned():
    runs = [
        finished(example_spec(NAME, detail=detail, dropout=0.2, max_iter=4))
        for detail in ("start", "some", "all")
    ]
    assert runs[0].last < runs[1].last < runs[2].last
    assert all(np.array_equal(states(run)[-1].w, states(runs[0])[-1].w) for run in runs)
    phases = [state.phase for state in states(runs[0])]
    assert phases[:5] == ["initialise", "forward", "loss", "backward", "update"]


def test_weights_are_reported_in_the_users_units():
    X, y = shape("sine")
    X, y = 1000 + 50 * X, 300 * y
    fit = mlviz.train(NAME, X, y, task="regression", hidden_layer_sizes=8, standardize=True)
    (W, V), (b, c) = fit.model["coefs"], fit.model["intercepts"]
    assert (np.maximum(X @ W + b, 0) @ V + c).ravel() == pytest.approx(fit.predictions)
    assert fit.metrics["loss"] == pytest.approx(fit.metrics["mse"] / 2)
    assert fit.metrics["r2"] > 0.8


def test_the_dropped_units_are_the_ones_drawn_off():
    spec = example_spec(f"{NAME}/Dropout")
    now = first_steps(spec, 1).moment(1)
    network = spec.algorithm.draw(now).panels()[0]
    off = [[unit.off for unit in layer.units] for layer in network.layers[1:-1]]
    assert off == [(now.state.f[k].mask[:, batch_of(now).chosen] == 0).tolist() for k in (1, 2)]
    assert np.any(off)


def test_the_backward_step_shows_a_unit_on_the_canvas():
    spec = example_spec(NAME)
    run = first_steps(spec, 4)
    marks = [spec.algorithm.draw(run.moment(step)).marks for step in range(1, 5)]
    assert len({frozenset(mark.key for mark in step) for step in marks}) == 4
    assert isinstance(marks[2][0], Heat)


def test_a_run_carries_on_from_its_weights():
    run = first_steps(example_spec(NAME), 20)
    before = run.moment(20).state
    run.carry_on(example_spec(NAME, learning_rate=1e-9), 20)
    run.reach(21)
    assert run.moment(21).state.epoch == before.epoch + 1
    assert run.moment(21).state.w == pytest.approx(before.w, abs=1e-6)


def test_bad_ends_are_named():
    X, y = shape("sine")
    wild = mlviz.train(NAME, X, y, task="regression", optimizer="sgd", learning_rate=50)
    assert wild.ending == "diverged"
    assert (
        "constant prediction" in mlviz.train(NAME, *shape("circles"), hidden_layer_sizes=()).message
    )
    assert "limit" in mlviz.train(NAME, *shape("xor"), hidden_layer_sizes=(512, 512)).message
    assert mlviz.train(NAME, *shape("xor"), inputs=()).ending == "unsuitable_data"


def test_the_badges_of_backpropagation_are_the_derivatives_by_z_for_the_picked_row():
    spec = example_spec(f"{NAME}/By hand")
    run = first_steps(spec, 3)
    start = spec.algorithm.learned(run.moment(0))
    (W, V), (b, c) = start["coefs"], start["intercepts"]
    hidden = 1 / (1 + np.exp(-(np.array([3, 1]) @ W + b)))
    delta = 1 / (1 + np.exp(-(hidden @ V + c))) - 1
    network = spec.algorithm.draw(replace(run.moment(3), row=2)).panels()[0]
    badges = [float(unit.badge.replace("−", "-")) for unit in network.layers[1].units]
    assert badges == pytest.approx(V @ delta * hidden * (1 - hidden), abs=5e-3)
    assert abs(V @ delta - badges).min() > 0.02  # the derivatives by a


def test_a_small_networks_update_is_worked_for_every_weight_and_bias():
    run = Run(example_spec("neural-network/By hand"))
    run.reach(4)
    now = run.moment(4)
    layers = [f.value for f in formulas_of(run.spec.algorithm, now) if "of layer" in f.meaning]
    assert np.concatenate(layers) == pytest.approx(now.state.w)
