from dataclasses import replace

import numpy as np
import pytest
from support import example_spec, numerical_gradient, states, worked

from mlviz.algorithms.networks.gan.algorithm import ALGORITHM as GAN
from mlviz.algorithms.networks.gan.fit import NOISE
from mlviz.maths.working import work
from mlviz.training.result import Result
from mlviz.training.run import Run
from mlviz.training.workings import formulas_of

ANGLES = np.arange(8) * np.pi / 4
MODES = 1.8 * np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def shares_of_modes(fit):
    return (np.linalg.norm(fit.model["samples"][:, None] - MODES, axis=2) < 0.35).mean(axis=0)


@pytest.mark.parametrize("seed", range(3))
def test_one_preset_covers_the_ring(seed):
    fit = Result(example_spec("gan/Covering a ring", seed=seed), None)
    assert shares_of_modes(fit).min() > 0.02
    assert shares_of_modes(fit).sum() > 0.75
    assert fit.metrics["coverage"] > 0.85
    assert "collapse" not in fit.message


@pytest.mark.parametrize("seed", range(3))
def test_the_other_collapses(seed):
    fit = Result(example_spec("gan/Mode collapse", seed=seed), None)
    assert (shares_of_modes(fit) > 0.02).sum() <= 2
    assert fit.metrics["coverage"] < 0.3
    assert fit.message.startswith("Mode collapse")


def test_each_turn_changes_one_network():
    run = Run(example_spec("gan"))
    run.reach(2)
    start, judged, forged = states(run)
    assert (judged.phase, forged.phase) == ("discriminator", "generator")
    assert judged.G.w is start.G.w
    assert forged.D.w is judged.D.w
    assert not np.array_equal(judged.D.w, start.D.w)
    assert not np.array_equal(forged.G.w, judged.G.w)


def test_both_step_down_their_numerical_gradients():
    settings = {"optimizer": "sgd", "activation": "tanh", "hidden_layer_sizes": (5,)}
    spec = example_spec("gan", **settings)
    run, params, n = Run(spec), spec.params, spec.params.batch_size
    run.reach(2)
    start, judged, forged = states(run)
    (real, fake), noise = np.hsplit(judged.x, 2), forged.z
    assert noise.shape == (NOISE, n)

    def judge_loss(w):
        D = start.D.network.at(w)
        return (np.logaddexp(0, -D(real)) + np.logaddexp(0, D(fake))).mean() / 2

    def forger_loss(w):
        return np.logaddexp(0, -judged.D(start.G.network.at(w)(noise))).mean()

    for after, rate, loss, net in (
        (judged.D, params.discriminator_rate, judge_loss, start.D),
        (forged.G, params.learning_rate, forger_loss, start.G),
    ):
        assert (net.w - after.w) / rate == pytest.approx(numerical_gradient(loss, net.w), abs=1e-6)


@pytest.mark.parametrize("row", range(4))
def test_a_real_points_rating_is_that_of_the_picked_row(row):
    run = Run(example_spec("gan/By hand"))
    run.reach(0)
    now = replace(run.moment(0), row=row)
    key = {entry.meaning: entry.value for entry in work(formulas_of(GAN, now)).key}
    x, D = worked("gan/By hand", 0, row)["the point as both networks see it"], now.state.D.w
    rating = 1 / (1 + np.exp(-(D[:2] @ x + D[2])))
    assert float(key["D's output on a real point"]) == pytest.approx(rating, abs=1e-4)
