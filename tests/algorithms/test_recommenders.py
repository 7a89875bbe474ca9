from dataclasses import replace

import numpy as np
import pencil
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity
from support import VIEW, example_spec, finished, states
from test_every_algorithm import assert_fit_to_show, frame_at

import mlviz
from mlviz.data.inputs import as_ratings
from mlviz.maths.working import work
from mlviz.training.engine import Engine
from mlviz.training.messages import Pointed, Request, Seek
from mlviz.training.result import Result
from mlviz.training.run import END
from mlviz.training.workings import formulas_of

NAMES = "content-recommender", "matrix-factorization"


def planted(users=60, items=40, filled=0.4):
    rng = np.random.default_rng(0)
    truth = 3 + rng.normal(size=(users, 2)) @ rng.normal(size=(2, items)) / 2
    cells = np.argwhere(rng.random(truth.shape) < filled).tolist()
    return [(u, i, truth[u, i] + rng.normal(0, 0.1)) for u, i in cells]


def last_stage(spec):
    run = finished(spec)
    scene = spec.algorithm.draw(run.moment(run.last))
    return {panel.key: panel for column in scene.columns for panel in column}


def test_factorization_fills_the_gaps_of_a_planted_matrix():
    spec = example_spec("matrix-factorization", as_ratings(planted()), test_share=0.2)
    result = Result(spec, None)
    assert result.ending == "converged"
    assert result.metrics["rmse"] < result.metrics["test_rmse"] < 0.3 * spec.data.value.std()


def test_each_move_is_scikit_learns_ridge_and_lowers_the_loss():
    spec = example_spec("matrix-factorization", test_share=0, alpha=0.7)
    steps, data = states(finished(spec)), spec.data
    assert np.all(np.diff([state.loss for state in steps[1:]]) <= 1e-9)
    rows, moved = data.user == 3, steps[4]
    items, z = data.item[rows], (data.value - data.value.mean()) / data.value.std()
    theirs = Ridge(0.7, fit_intercept=False)
    theirs.fit(np.c_[np.ones(len(items)), moved.Q[items]], z[rows] - moved.c[items])
    assert np.r_[moved.b[3], moved.P[3]] == pytest.approx(theirs.coef_)


def test_factorization_by_hand():
    mean, start, users, *_, last = states(finished(example_spec(f"{NAMES[1]}/By hand")))
    assert (mean.mu, mean.s, mean.loss) == (3, 2, 12)
    assert list(start.c) == [0.25, 0, 0, -0.25]
    # Ann rated the first and third items. Her two normal equations, by Cramer's rule:
    (q1, _, q3, _), y1, y3 = start.Q[:, 0], 1 - 0.25, -1 - 0
    a, b, d = 2 + 1, q1 + q3, q1**2 + q3**2 + 1
    v, w = y1 + y3, q1 * y1 + q3 * y3
    solution = np.array([d * v - b * w, a * w - b * v]) / (a * d - b * b)
    assert [users.b[0], users.P[0, 0]] == pytest.approx(solution)
    assert last.P[0] @ last.Q[1] > 0 > last.P[0] @ last.Q[3]


def test_the_ridge_regression_is_worked_for_the_picked_user_or_item():
    spec = example_spec(f"{NAMES[1]}/By hand")
    run = finished(spec)
    now = replace(run.moment(2), row=2)
    assert work(formulas_of(spec.algorithm, now)).rows == ((2, 3),)
    assert np.argwhere(spec.algorithm.draw(now).columns[0][0].touched).tolist() == [
        [2, 0],
        [2, 2],
        [2, 3],
    ]
    now = replace(run.moment(3), row=len(spec.data.users) + 1)
    solved = formulas_of(spec.algorithm, now)[2].value[0]
    assert solved == pytest.approx([now.state.c[1], *now.state.Q[1]])


def test_hovering_a_variable_lights_it_on_the_stage():
    def stage(name):
        request = Request((example_spec(NAMES[1]),), VIEW, commands=(Seek(4),))
        return (
            Engine().serve(replace(request, workings=True, pointed=Pointed(name))).picture.columns
        )

    (ratings,), (plot, _) = stage("Q")
    assert (plot.marks[-1].key, ratings.touched.all()) == ("lit items", False)
    assert stage("z")[0][0].touched.all()


def test_content_by_hand():
    last = states(finished(example_spec(f"{NAMES[0]}/By hand")))[-1]
    # The mean is 3, and the features are space, comedy and action.
    assert list(last.profile) == [4 - 3, 1 - 3, 5 - 3]
    assert list(last.ranking) == [1, 0]
    assert last.cosines[:2] == pytest.approx(np.array([1 - 2, 1 + 2]) / (3 * 2**0.5))


def test_the_model_is_in_the_ratings_units_and_copes_with_strangers():
    rows = planted()
    ours = mlviz.train("matrix-factorization", [(u, i, 20 * r) for u, i, r in rows])
    assert ours.predictions == pytest.approx(20 * mlviz.train(NAMES[1], rows).predictions)
    model, (u, i, _) = ours.model, rows[0]
    mean, user, item = model["intercept"], model["user_bias"][0], model["item_bias"][0]
    match = model["user_factors"][0] @ model["item_factors"][0]
    assert ours.predict([(u, i), ("new", i), (u, "new"), ("new", "new")]) == pytest.approx(
        [mean + user + item + match, mean + item, mean + user, mean]
    )


def test_blending_lets_an_unrated_item_be_picked_for_its_features():
    def predicted(blend):
        bars = last_stage(example_spec(NAMES[1], user=2, blend=blend, test_share=0))["ranking"].bars
        return next(float(bar.text) for bar in bars if bar.label == "Moon Heist")

    content = Result(example_spec(NAMES[0]), None).predict([("Viewer 3", "Moon Heist")])
    assert predicted(1) == pytest.approx(content[0], abs=0.05)
    assert predicted(1) > predicted(0) + 0.5


def test_factors_that_have_shrunk_to_nothing_are_given_no_meaning():
    films = example_spec(NAMES[1]).data
    user, item = films.users.index("Viewer 10"), films.items.index("Moon Heist")
    run = finished(example_spec(NAMES[1], films.rated(user, item, 5), test_share=0, user=user))
    now, algorithm = run.moment(run.last), run.spec.algorithm
    assert "is about 0" in algorithm.phase(now.state.phase).sentence(now)
    similar = next(panel for panel in algorithm.draw(now).panels() if panel.key == "items")
    assert [row for row in similar.rows if "Moon Heist" in row] == [("Moon Heist", "–", "–")]


def test_the_grid_tells_a_zero_from_a_gap():
    spec = example_spec(NAMES[1], test_share=0)
    grid = last_stage(spec)["ratings"]
    zero, gap = (last_stage(replace(spec, data=grid.edit(0, 0, t)))["ratings"] for t in ("0", " "))
    assert (zero.text(0, 0), zero.faint[0, 0], gap.faint[0, 0]) == ("0", False, True)
    with pytest.raises(ValueError, match="not a number"):
        grid.edit(0, 0, "five")


@pytest.mark.parametrize("user", [0, 4, 8])
def test_content_ranks_by_scikit_learns_cosine(user):
    spec = example_spec(NAMES[0], user=user)
    data, last = spec.data, states(finished(spec))[-1]
    has = np.array([[name in tags for name in last.model.names] for tags in data.tags])
    X, rows = has / np.sqrt(has.sum(axis=1))[:, None], data.user == user
    profile = (data.value[rows] - data.value.mean()) @ X[data.item[rows]]
    assert last.profile == pytest.approx(profile)
    assert last.model.profiles[user] == pytest.approx(profile)
    assert sorted([*last.ranking, *data.item[rows]]) == list(range(len(X)))
    assert last.cosines == pytest.approx(cosine_similarity(X, [profile])[:, 0])
    assert np.all(np.diff(last.cosines[last.ranking]) <= 0)


def test_content_says_when_there_are_no_features():
    result = mlviz.train(NAMES[0], planted())
    assert result.ending == "unsuitable_data"
    assert "no features" in result.message


POOR = {
    "one rating": [("u", "i", 4, "x")],
    "all alike": [(u, i, 0.1, f"t{i % 2}") for u in range(4) for i in range(4) if u != i],
    "repeats": [("u", "i", 1, "x"), ("u", "i", 5), ("u", "j", 2), ("v", "k", 3, "x, y")],
    "huge": [(u, i, 1e9 * r, f"t{i % 3}") for u, i, r in planted(6, 6, 0.7)],
    "tiny": [(u, i, 1e-9 * r, f"t{i % 3}") for u, i, r in planted(6, 6, 0.7)],
    "wide": [("u" * 99 + str(u), i, r, f"t{i}, {'x' * 99}") for u, i, r in planted(30, 40)],
}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("case", POOR)
def test_poor_ratings_are_shown_for_any_user(name, case):
    data, blend = as_ratings(POOR[case]), {"blend": 0.5} if name == NAMES[1] else {}
    for user in (0, len(data.users) - 1, 1000):
        spec, engine = example_spec(name, data, test_share=0, user=user, **blend), Engine()
        for step in (0, 1, 2, 3, 12, END):
            assert_fit_to_show(frame := frame_at(engine, spec, step))
        assert frame.ending == "converged"
    for now, _ in pencil.moments(spec):
        assert not list(pencil.faults(spec.algorithm, now))


def test_content_shows_its_rmse_only_where_it_is_worked():
    run = finished(example_spec(f"{NAMES[0]}/By hand"))
    tiles = [run.spec.algorithm.draw(run.moment(step)).figures for step in range(7)]
    assert tiles == [()] * 6 + [(("Training RMSE", "0.36"),)]
    formulas = formulas_of(run.spec.algorithm, run.moment(6))
    (predicted,) = (each for each in formulas if each.meaning.startswith("predicted rating"))
    assert predicted.value.item() == pytest.approx(3 + 1 / 3 * (5 - 3))


def test_content_mentions_a_tie():
    run = finished(example_spec(f"{NAMES[0]}/By hand", user=1))
    rank = next(each for each in run.spec.algorithm.phases if each.name == "rank")
    assert "ties with Pie Fight" in rank.sentence(run.moment(run.last))


def test_the_factor_map_names_users_and_an_item_step_works_no_user():
    spec = example_spec(f"{NAMES[1]}/By hand")
    assert {"Ann", "Dev", "Kiss"} <= set(last_stage(spec)["map"].marks[-1].texts)
    assert not work(formulas_of(spec.algorithm, finished(spec).moment(3))).rows
