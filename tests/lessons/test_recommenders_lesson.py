import numpy as np
from figures import changed

from mlviz.algorithms.recommenders.factors.reading import best_items, scores

LESSON = "recommenders"


def viewer(run):
    return int(run.now.data.users[run.now.params.user].removeprefix("Viewer "))


def recommended(run):
    """Each film's predicted rating, the best first."""
    return {run.now.data.items[item]: scores(run.now)[item] for item in best_items(run.now)}


def test_the_profile_finds_a_film_like_those_liked(slide, says):
    (run,) = slide(LESSON, "Content-based filtering")
    best = run.now.state.ranking[0]
    says("Viewer {}'s profile", viewer(run))
    says(
        f"{run.now.data.items[best]}, with a cosine similarity of {{}}", run.now.state.cosines[best]
    )


def test_two_factors_fill_the_gaps(slide, says):
    (run,) = slide(LESSON, "Collaborative filtering")
    (film, rating), *_ = recommended(run).items()
    says(f"Viewer {{}}'s top recommendation is {film}, at {{}}", viewer(run), rating)


def test_six_factors_overfit_until_regularised(slide, says):
    (run,) = slide(LESSON, "Overfitting the ratings")
    errors = run.metrics["test_rmse"], changed(run, alpha=0.5).metrics["test_rmse"]
    before = changed(run, n_components=2, alpha=0.5).metrics["test_rmse"]
    assert run.metrics["rmse"] < 0.01
    says("the test RMSE rises from {} to {}", before, errors[0])
    assert errors[1] < 0.75 * errors[0]


def test_an_unrated_film_has_no_factors(slide, says):
    (run,) = slide(LESSON, "Cold start: a new film")
    model, film = run.model, list(run.model["items"]).index("Moon Heist")
    assert not np.any([model["item_bias"][film], *model["item_factors"][film]])
    (first, best), (second, rating), *_ = recommended(run).items()
    assert (second, rating) == ("Moon Heist", model["intercept"] + model["user_bias"][2])
    says("Viewer {} loves", viewer(run))
    says(f"the viewer's bias, {{}}, and it comes second to {first} at {{}}", rating, best)


def test_features_rescue_the_unrated_film(slide, says):
    (run,) = slide(LESSON, "A hybrid recommender")
    (film, rating), *_ = recommended(run).items()
    says("Take {}% of each", 100 * run.now.params.blend)
    says(f"{film} rises from {{}} to {{}}", recommended(changed(run, blend=0))[film], rating)
    says("becomes Viewer {}'s", viewer(run))


def test_a_new_viewer_gets_what_is_popular(slide, says):
    (run,) = slide(LESSON, "Try it: a new viewer")
    film = run.model["items"][run.model["item_bias"].argmax()]
    assert next(iter(recommended(run))) == film
    assert run.now.params.user not in run.now.data.user
    says(
        f"Viewer {{}} has rated nothing, another cold start, so only popularity is left: {film}",
        viewer(run),
    )
