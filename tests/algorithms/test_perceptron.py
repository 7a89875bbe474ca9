import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from sklearn.datasets import load_iris, load_wine
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import scale
from support import example_spec, finished, shape, states
from worked import worked

import mlviz
from mlviz.algorithms.linear.online.classifier import ROW_STEPS
from mlviz.algorithms.linear.online.perceptron import perceptron
from mlviz.algorithms.linear.online.separability import separation
from mlviz.data.points import Points
from mlviz.data.shapes import Shape
from mlviz.training.run import END


@pytest.mark.parametrize(
    ("X", "y"), [shape("separable", noise=1), shape("moons"), load_wine(return_X_y=True)]
)
@pytest.mark.parametrize("eta0", [1, 0.3])
def test_in_order_it_matches_scikit_learn(X, y, eta0):
    settings = {"eta0": eta0, "max_iter": 12, "shuffle": False}
    ours, theirs = mlviz.train("perceptron", X, y, **settings), Perceptron(tol=None, **settings)
    assert np.array_equal(ours.predictions, theirs.fit(X, y).predict(X))
    assert ours.model["coef"] == pytest.approx(theirs.coef_)
    assert ours.model["intercept"] == pytest.approx(theirs.intercept_)


def test_it_can_start_from_any_weights():
    (X, y), w = shape("moons"), np.array([3.0, -2.0])

    def steps():
        yield (yield from perceptron(X, 2 * y - 1, w, 0.5, lambda: range(len(y)), 1, max_iter=3))

    *_, (coef, intercept, _, _) = steps()
    theirs = Perceptron(tol=None, shuffle=False, max_iter=3).fit(X, y, w[None].copy(), [0.5])
    assert np.r_[coef, intercept] == pytest.approx(np.r_[theirs.coef_[0], theirs.intercept_])
    assert w.tolist() == [3, -2]


def test_standardized_weights_are_reported_in_the_users_units():
    X, y = load_wine(return_X_y=True)
    ours = mlviz.train("perceptron", X, y, standardize=True, shuffle=False)
    theirs = Perceptron(tol=None, shuffle=False, max_iter=ours.model["n_iter"]).fit(scale(X), y)
    scores = X @ ours.model["coef"].T + ours.model["intercept"]
    assert (ours.ending, ours.metrics["accuracy"]) == ("converged", 1)
    assert scores == pytest.approx(theirs.decision_function(scale(X)))


def test_by_hand():
    run = finished(example_spec("perceptron/By hand"))
    start, updates = worked(run, 0), [s for s in states(run) if s.phase == "update"]
    assert [start[name] for name in ("radius", "margin of the data", "mistake bound")] == (
        pytest.approx([3, 0.5**0.5, 18])
    )
    assert [(s.i + 1, s.margin, *s.w, s.b) for s in updates] == [
        (1, 0, 0, -2, 1),
        (3, -1, -1, -1, 2),
        (4, -2, -3, 1, 1),
        (1, -1, -3, -1, 2),
    ]
    assert (run.ending, run.moment(END).state.epoch) == ("converged", 3)


def test_weights_that_separate_are_not_convergence_until_an_epoch_has_shown_it():
    run = finished(example_spec("perceptron/By hand", max_iter=2))
    assert (run.moment(END).loss, run.ending) == (0, "step_limit")
    assert "A hyperplane separates" in run.message


def test_on_xor_the_weights_go_round_in_a_cycle():
    run = finished(example_spec("perceptron/By hand: XOR"))
    *_, one, other = (s for s in states(run) if s.phase == "epoch")
    assert (*one.w, one.b, one.mistakes + 4) == (*other.w, other.b, other.mistakes)
    assert (run.ending, "No hyperplane separates" in run.message) == ("step_limit", True)


def test_on_xor_the_sentences_say_only_what_happens():
    run = finished(example_spec("perceptron/By hand: XOR"))
    said = [run.phase(n).sentence(run.moment(n)) for n in range(run.last + 1)]
    assert "only b changes" in said[2]
    assert "turns towards" in said[4]
    assert "becomes zero" in said[8]
    assert "another has to follow" in said[9]
    assert "back at zero" in said[9]
    assert "another" not in said[-1]
    assert "the last that is allowed" in said[-1]


def test_it_names_the_class_that_cannot_be_separated():
    X, y = load_iris(return_X_y=True)
    run = mlviz.train("perceptron", X, np.array(["se", "ve", "vi"])[y], max_iter=10)
    assert "No hyperplane separates ve from the rest" in run.message


def test_later_mistakes_are_inside_their_epochs_step():
    run = finished(example_spec("perceptron/No end on XOR"))
    last = run.moment(END).state
    assert last.mistakes > 10 * ROW_STEPS
    assert run.last == 2 * ROW_STEPS + last.epoch


@pytest.mark.parametrize("seed", range(6))
def test_the_margin_is_the_widest_and_the_bound_holds(seed):
    run = finished(example_spec("perceptron", Shape("separable", 40, 1, seed), max_iter=1000))
    state, found = run.moment(END).state, separation(run.moment(END).data, 1)
    Z = state.y[:, None] * np.c_[state.X, np.ones(40)]
    all_right = {"type": "ineq", "fun": lambda v: Z @ v - 1}
    shortest = minimize(lambda v: v @ v, np.zeros(3), constraints=all_right, tol=1e-10).x
    assert found.gamma == pytest.approx(1 / np.linalg.norm(shortest), 1e-5)
    assert run.ending == "converged"
    assert state.mistakes <= (found.R / found.gamma) ** 2


def test_separability_agrees_with_linear_programming_in_any_units():
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(80):
        d = rng.integers(1, 9)
        X, y = rng.normal(size=(2 * d + 2, d)).round(rng.integers(3)), np.arange(2 * d + 2) % 2
        Z = (2 * y - 1)[:, None] * np.c_[X, np.ones(len(X))]
        verdicts.append(linprog(0 * Z[0], -Z, -np.ones(len(Z)), bounds=(None, None)).success)
        for rows in (X, 1e-9 * X, X * np.geomspace(1, 1e9, d)):
            data = example_spec("perceptron", Points.of(rows, y)).prepared()
            assert separation(data, 1).separable is verdicts[-1]
    assert 20 < sum(verdicts) < 60
