from figures import accuracy, changed, swept, tested


def test_one_neighbour_is_perfect_in_training(slide):
    (run,) = slide("validation", "A perfect score")
    assert accuracy(run) == 100


def test_held_out_points_show_the_gap(slide):
    (run,) = slide("validation", "Hold some points out")
    assert (accuracy(run), tested(run)) == (100, 81.2)


def test_a_hundred_neighbours_underfit(slide):
    one, hundred = slide("validation", "Ask more neighbours")
    assert (accuracy(hundred), tested(hundred)) == (78.3, 75)
    assert tested(hundred) < tested(one)


def test_the_sweep_chooses_five(slide):
    (run,) = slide("validation", "Cross-validation chooses k")
    assert "n_neighbors = 5: 0.892 in validation" in swept(run, "n_neighbors")


def test_the_chosen_k_predicts_better(slide):
    chosen, one = slide("validation", "The final test")
    assert (chosen.now.params.n_neighbors, tested(chosen), tested(one)) == (5, 87.5, 81.2)


def test_the_depth_that_validates_best_predicts_better(slide):
    (run,) = slide("validation", "Your turn: validate a tree")
    assert (accuracy(run), tested(run)) == (100, 74.4)
    assert "max_depth = 2:" in swept(run, "max_depth")
    assert tested(changed(run, max_depth=2)) > tested(run)
