import re

from figures import accuracy, changed, swept, tested

LESSON = "validation"


def best(run, setting):
    value, score = re.search(
        rf"{setting} = (\d+): ([\d.]+) in validation", swept(run, setting)
    ).groups()
    return int(value), float(score)


def test_one_neighbour_is_perfect_in_training(slide, says):
    (run,) = slide(LESSON, "A perfect score")
    says("accuracy is {}%", accuracy(run))


def test_the_test_set_shows_the_gap(slide, says):
    (run,) = slide(LESSON, "Keep a test set")
    assert accuracy(run) == 100
    says("Only {}%", tested(run))


def test_a_hundred_neighbours_underfit(slide, says):
    one, hundred = slide(LESSON, "Ask more neighbours")
    says("{}% in training and {}%", accuracy(hundred), tested(hundred))
    assert tested(hundred) < tested(one)


def test_the_sweep_chooses_k(slide, says):
    (run,) = slide(LESSON, "Cross-validation chooses k")
    says("peaks at {}, first reached by k = {}", *best(run, "n_neighbors")[::-1])


def test_the_chosen_k_predicts_better(slide, says):
    chosen, one = slide(LESSON, "The final test")
    says("choosing k = {}", best(one, "n_neighbors")[0])
    says("fair: {}%, against {}%", tested(chosen), tested(one))
    says("only {} points", chosen.now.data.is_test.sum())


def test_the_depth_that_validates_best_predicts_better(slide, says):
    (run,) = slide(LESSON, "Your turn: validate a tree")
    says("{}% in training and {}%", accuracy(run), tested(run))
    assert tested(changed(run, max_depth=best(run, "max_depth")[0])) > tested(run)
