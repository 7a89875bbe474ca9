from figures import accuracy, best, changed, tested

LESSON = "validation"


def percentages(run):
    return [100 * run.metrics[f"{part} accuracy"] for part in ("training", "validation")]


def test_one_neighbour_is_perfect_in_training(slide, says):
    (run,) = slide(LESSON, "A perfect score")
    says("accuracy is {}%", accuracy(run))


def test_the_test_set_shows_the_gap(slide, says):
    (run,) = slide(LESSON, "Keep a test set")
    assert accuracy(run) == 100
    says("Only {}%", tested(run))


def test_the_folds_show_the_gap_too(slide, says):
    (run,) = slide(LESSON, "Cross-validation, fold by fold")
    says("mean accuracy, {}%", percentages(run)[1])


def test_ninety_neighbours_underfit(slide, says):
    one, many = slide(LESSON, "Ask more neighbours")
    says("{}% in training and {}%", *percentages(many))
    assert percentages(many)[1] < percentages(one)[1]


def test_the_sweep_chooses_k(slide, says):
    (run,) = slide(LESSON, "Cross-validation chooses k")
    says("error is {}, first reached by k = {}", *best(run, "n_neighbors")[::-1])


def test_the_chosen_k_predicts_better(slide, says):
    chosen, one = slide(LESSON, "The final test")
    says("choosing k = {}", best(chosen, "n_neighbors")[0])
    says("fair: {}%, against {}%", tested(chosen), tested(one))
    says("only {} points", chosen.now.data.is_test.sum())


def test_the_learning_curves_close_in(slide, says):
    (run,) = slide(LESSON, "Would more rows help?")
    first, *_, last = run.now.state.curve
    says("MSE of {} and {}", *last[:2])
    assert first[0] < last[0] < last[1] < first[1]


def test_the_depth_that_validates_best_predicts_better(slide, says):
    (run,) = slide(LESSON, "Your turn: validate a tree")
    says("{}% in training", accuracy(run))
    assert tested(changed(run, max_depth=best(run, "max_depth")[0])) > tested(run)
