import numpy as np
from figures import accuracy

from mlviz.algorithms.linear.logistic.picture import probabilities
from mlviz.lessons.decode import read_lesson
from mlviz.lessons.ready import ready_lessons

LESSON = "logistic"


def chances(run):
    return probabilities(run.now, run.now.data.X)[1]


def true_and_false_positives(run, threshold):
    flagged, rare = chances(run) > threshold, run.now.data.points.y == 1
    return (flagged & rare).sum(), (flagged & ~rare).sum()


def recall(run, threshold):
    return true_and_false_positives(run, threshold)[0] / run.now.data.points.y.sum()


def test_the_loss_falls_from_a_coin_toss(slide, says):
    title = "From a line to a probability"
    (start,), (end,) = slide(LESSON, title, 0), slide(LESSON, title)
    says("from {} for a coin toss to {}", start.metrics["loss"], end.metrics["loss"])


def test_c_changes_the_confidence_and_not_the_accuracy(slide):
    timid, sure = slide(LESSON, "C sets the confidence")
    assert accuracy(timid) == accuracy(sure) == 100
    assert abs(chances(timid) - 0.5).max() < 0.15
    assert abs(chances(sure) - 0.5).min() > 0.45


def test_squares_draw_a_ring(slide, says):
    line, ring = slide(LESSON, "A ring round a centre")
    says("line: {}%", accuracy(line))
    says("gets {}%", accuracy(ring))


def test_a_high_accuracy_misses_most_of_the_rare_class(slide, says):
    (run,) = slide(LESSON, "Is 91.5% good?")
    common, rare = np.bincount(run.now.data.points.y)
    says("is {}% accurate. How many of the {}", accuracy(run), rare)
    says("Only {} of the {}", true_and_false_positives(run, 0.5)[0], rare)
    says("rate) of {}%", 100 * recall(run, 0.5))
    says("score {}%, so {}%", 100 * common / (common + rare), accuracy(run))


def test_a_lower_threshold_trades_misses_for_false_positives(slide, says):
    title = "Lower the threshold"
    (run,) = slide(LESSON, title)
    (ready,) = (each for each in ready_lessons() if each.file.name.endswith("-logistic.mlviz"))
    (view,) = (
        each.state.view for each in read_lesson(ready.file).slides if each.script.title == title
    )
    thresholds = view.scoring.threshold, 0.5
    says("$p > {}$", thresholds[0])
    says("from {}% to {}%", *(100 * recall(run, each) for each in thresholds[::-1]))
    false_positives = (true_and_false_positives(run, each)[1] for each in thresholds)
    says("{} false positives, where there were {}", *false_positives)


def test_the_recall_asked_for_can_be_reached(slide, quoted):
    (run,) = slide(LESSON, "Your turn: choose a threshold")
    assert recall(run, 0.5) < quoted("recall reaches {}")[0] <= recall(run, 0.1)
