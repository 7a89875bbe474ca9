import numpy as np
import pytest
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer
from support import numerical_gradient, worked

import mlviz
from mlviz.algorithms.descent.race.algorithm import suggest_rates
from mlviz.algorithms.descent.race.surface_formulas import height_of, slope_of
from mlviz.data.objective import SURFACES, objective
from mlviz.maths import Symbol

START = (-3.0, 2.0)


def position(optimizer, steps, surface="bowl", rate=0.1):
    settings = {"optimizer": optimizer, "learning_rate": rate, "max_iter": steps, "start": START}
    return mlviz.train("optimizers", surface, **settings).model["position"]


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("sgd", lambda w: SGDOptimizer(w, 0.1, momentum=0, nesterov=False)),
        ("momentum", lambda w: SGDOptimizer(w, 0.1, momentum=0.9, nesterov=False)),
        ("adam", lambda w: AdamOptimizer(w, 0.1)),
    ],
)
def test_it_matches_scikit_learns_optimizers(name, make):
    w = [np.array(START)]
    theirs = make(w)
    for _ in range(25):
        theirs.update_params(w, [SURFACES["ravine"].at(w[0])[1]])
    assert position(name, 25, "ravine") == pytest.approx(w[0], abs=1e-5)


def test_the_other_rules_match_two_steps_worked_out_on_the_bowl():
    # From x = -3, where the slope is 2x.
    assert position("nesterov", 2)[0] == pytest.approx(-2.4 + 0.54 + 0.2 * 1.86)
    assert position("adagrad", 2)[0] == pytest.approx(-2.9 + 0.58 / np.hypot(6, 5.8))
    x = -3 + 0.6 / np.sqrt(3.6)
    assert position("rmsprop", 2)[0] == pytest.approx(x - 0.2 * x / np.sqrt(3.24 + 0.4 * x * x))


@pytest.mark.parametrize("name", SURFACES)
def test_gradients_match_finite_differences(name):
    surface, w = SURFACES[name], np.array([0.7, -0.4])
    assert surface.at(w)[1] == pytest.approx(numerical_gradient(lambda w: surface.at(w)[0], w))


@pytest.mark.parametrize("name", SURFACES)
def test_no_racer_diverges_at_its_suggested_rate(name):
    for optimizer, rate in suggest_rates(SURFACES[name]).items():
        run = mlviz.train("optimizers", name, optimizer=optimizer, learning_rate=rate, max_iter=300)
        assert run.metrics["loss"] < SURFACES[name].at(np.array(SURFACES[name].start))[0]


@pytest.mark.parametrize(("surface", "rate"), [("bowl", 5), ("rosenbrock", 1), ("log(x^2+x)", 9)])
def test_a_runaway_ends_on_finite_numbers(surface, rate):
    run = mlviz.train("optimizers", surface, learning_rate=rate)
    assert run.ending != "converged"
    assert np.isfinite(run.model["position"]).all()


@pytest.mark.parametrize(
    "formula",
    [
        *(surface.formula for surface in SURFACES.values()),
        "x^y - sqrt(x)/y + tan(-x*y) + +abs(y - 2)*pi",
        "log(x + e)/tanh(x*y) + 2^x + x^-2 + y^0",
    ],
)
def test_the_worked_derivatives_are_those_that_the_descent_uses(formula):
    x, y = Symbol("x", "", 0.7), Symbol("y", "", 1.3)
    height, gradient = objective(formula).at(np.array([0.7, 1.3]))
    assert height_of(formula, x, y).value == pytest.approx(height)
    assert [slope_of(formula, x, y, by).value for by in "xy"] == pytest.approx(gradient)


def test_adams_moments_are_worked_from_the_gradient():
    values = worked("optimizers/By hand", 2, optimizer="adam")
    assert values["first moment"] == pytest.approx([0.6, 0.8])
    assert values["bias-corrected second moment"] == pytest.approx([36, 64])
    assert values["new position"] == pytest.approx([2.99, 1.99])
