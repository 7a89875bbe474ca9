from figures import accuracy, tested


def test_four_levels_box_in_the_centre(slide):
    (run,) = slide("forest", "One question at a time")
    assert (run.now.params.max_depth, accuracy(run)) == (4, 98.7)


def test_a_full_tree_overfits(slide):
    (run,) = slide("forest", "A fully grown tree")
    assert (accuracy(run), tested(run)) == (100, 74.4)


def test_pruning_fits_worse_and_predicts_better(slide):
    full, pruned = slide("forest", "Prune it back")
    assert (tested(full), accuracy(pruned), tested(pruned)) == (74.4, 85.1, 79.4)


def test_a_forest_beats_one_full_tree(slide):
    (run,) = slide("forest", "Many trees vote")
    assert (run.now.params.n_estimators, tested(run)) == (50, 79.4)


def test_trees_without_chance_score_as_one(slide):
    alike, varied = slide("forest", "A forest without chance")
    (tree,) = slide("forest", "A fully grown tree")
    assert tested(alike) == tested(tree) == 74.4
    assert tested(varied) == 79.4


def test_forty_trees_on_wine(slide):
    (run,) = slide("forest", "Your turn: how many trees?")
    assert (len(run.model["feature_importances"]), tested(run)) == (13, 96.2)
