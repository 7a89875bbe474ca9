from figures import changed

LESSON = "recommenders"


def test_the_profile_picks_a_film_like_those_liked(slide):
    (run,) = slide(LESSON, "Content: more of what you like")
    assert "Viewer 1 is Moon Heist, with a cosine of 0.64" in run.sentence


def test_two_factors_fill_the_gaps(slide):
    (run,) = slide(LESSON, "Factors: tastes from ratings")
    assert "Viewer 1 is Laser Dawn, at 4.5" in run.sentence
    assert round(run.metrics["test_rmse"], 3) == 0.707


def test_six_factors_overfit_until_penalised(slide):
    (run,) = slide(LESSON, "Six factors, almost no penalty")
    assert run.metrics["rmse"] < 0.01
    assert round(run.metrics["test_rmse"], 1) == 1.2
    assert changed(run, alpha=0.5).metrics["test_rmse"] < 0.9


def test_an_unrated_film_has_no_factors(slide):
    (run,) = slide(LESSON, "A film nobody rated")
    model, film = run.model, list(run.model["items"]).index("Moon Heist")
    assert not model["item_factors"][film].any()
    assert round(model["intercept"] + model["user_bias"][2] + model["item_bias"][film], 1) == 3.1
    assert "Viewer 3 is Robo Picnic, at 3.2" in run.sentence


def test_features_rescue_the_unrated_film(slide):
    (run,) = slide(LESSON, "Blend in the features")
    assert "Viewer 3 is Moon Heist, at 4.2: 70% from its features" in run.sentence
    assert "guess of 3.1" in run.sentence


def test_a_new_viewer_gets_what_is_popular(slide):
    (run,) = slide(LESSON, "Try it: a new viewer")
    assert "only popularity is left to go on: Tea for Six leads" in run.sentence
