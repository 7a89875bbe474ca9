import numpy as np
from figures import accuracy

from mlviz.lessons.decode import read_lesson
from mlviz.lessons.ready import ready_lessons


def chances(run):
    return run.now.state.probabilities(run.now.data.X)[1]


def hits_and_alarms(run, threshold):
    flagged, rare = chances(run) > threshold, run.now.data.points.y == 1
    return (flagged & rare).sum(), (flagged & ~rare).sum()


def test_the_loss_falls_from_a_coin_toss(slide):
    title = "From a line to a probability"
    (start,), (end,) = slide("logistic", title, 0), slide("logistic", title)
    assert round(start.metrics["loss"], 3) == 0.693
    assert round(end.metrics["loss"], 2) == 0.24


def test_c_changes_the_confidence_and_not_the_accuracy(slide):
    timid, sure = slide("logistic", "C sets the confidence")
    assert accuracy(timid) == accuracy(sure) == 100
    assert abs(chances(timid) - 0.5).max() < 0.15
    assert abs(chances(sure) - 0.5).min() > 0.45


def test_squares_draw_a_ring(slide):
    assert list(map(accuracy, slide("logistic", "A ring round a centre"))) == [55.3, 100]


def test_a_high_accuracy_misses_most_of_the_rare_class(slide):
    (run,) = slide("logistic", "Is 91.5% good?")
    assert np.bincount(run.now.data.points.y).tolist() == [180, 20]
    assert accuracy(run) == 91.5
    assert hits_and_alarms(run, 0.5) == (7, 4)


def test_a_lower_threshold_trades_misses_for_false_alarms(slide):
    title = "Lower the threshold"
    (run,) = slide("logistic", title)
    (ready,) = (each for each in ready_lessons() if each.file.name.endswith("-logistic.mlviz"))
    (view,) = (each.view for each in read_lesson(ready.file).slides if each.script.title == title)
    assert view.lens.threshold == 0.2
    assert hits_and_alarms(run, 0.5) == (7, 4)
    assert hits_and_alarms(run, 0.2) == (16, 19)


def test_the_recall_asked_for_can_be_reached(slide):
    (run,) = slide("logistic", "Your turn: choose a threshold")
    assert hits_and_alarms(run, 0.5)[0] < 18 <= hits_and_alarms(run, 0.1)[0]
