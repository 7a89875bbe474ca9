import pytest
from figures import accuracy, changed

FIRST_REWEIGHING = 3


def mistakes(run):
    return run.predictions != run.now.data.points.y


def test_a_stumps_mistakes_get_half_of_the_weight(slide):
    (run,) = slide("boosting", "Mistakes gain weight", FIRST_REWEIGHING)
    assert mistakes(run).mean() < 0.5
    assert run.now.state.weights[mistakes(run)].sum() == pytest.approx(0.5)


def test_twenty_stumps_beat_one(slide):
    assert list(map(accuracy, slide("boosting", "One stump, then twenty"))) == [68.8, 96.2]


def test_two_strays_get_half_of_the_weight(slide):
    (run,) = slide("boosting", "Two strays", FIRST_REWEIGHING)
    assert (mistakes(run).sum(), len(run.predictions)) == (2, 80)
    assert run.now.state.weights[mistakes(run)].sum() == pytest.approx(0.5)


def test_small_trees_add_up_to_the_curve(slide):
    (run,) = slide("boosting", "Fit what is left over")
    assert round(run.metrics["r2"], 2) == 0.96


def test_small_steps_predict_better(slide):
    fast, slow = slide("boosting", "The learning rate")
    assert round(fast.metrics["r2"], 3) == 0.998
    assert [round(run.metrics["test_r2"], 2) for run in (fast, slow)] == [0.42, 0.65]


def test_small_steps_overfit_in_the_end(slide):
    (run,) = slide("boosting", "Your turn: when to stop")
    assert round(run.metrics["test_r2"], 2) == 0.53
    assert round(changed(run, n_estimators=30).metrics["test_r2"], 2) == 0.65
