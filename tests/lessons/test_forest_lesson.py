from dataclasses import replace

from figures import accuracy, changed, tested

from mlviz.algorithms.trees.decision_tree.algorithm import ALGORITHM as TREE
from mlviz.training.run import END, Edit


def test_a_shallow_tree_boxes_in_the_centre(slide, says):
    (run,) = slide("forest", "One split at a time")
    says("depth {}", run.model["max_depth"])
    says("training accuracy of {}%", accuracy(run))


def test_a_full_tree_overfits(slide, says):
    (run,) = slide("forest", "A fully grown tree")
    says("training accuracy of {}%", accuracy(run))
    says("Only {}%", tested(run))


def test_pruning_fits_worse_and_predicts_better(slide, says):
    full, pruned = slide("forest", "Cost-complexity pruning")
    says("α = {}", pruned.now.params.ccp_alpha)
    says("falls to {}%", accuracy(pruned))
    says("rises from {}% to {}%", tested(full), tested(pruned))


def test_a_forest_is_as_good_as_the_pruned_tree(slide, says):
    (run,) = slide("forest", "A random forest")
    says("test accuracy of {}%", tested(run))
    pruned = replace(run.run.spec, algorithm=TREE, params=TREE.params(ccp_alpha=0.02))
    assert tested(type(run)((Edit(-1, pruned),), END)) == tested(run)


def test_trees_without_randomness_score_as_one(slide, says):
    alike, varied = slide("forest", "A forest without randomness")
    says("Do {} trees", len(alike.now.state.forest))
    says("test accuracy of {}%", tested(alike))
    says("forest gets {}%", tested(varied))
    assert tested(changed(alike, n_estimators=1)) == tested(alike)


def test_a_forest_on_wine(slide, says):
    (run,) = slide("forest", "Your turn: how many trees?")
    says("On {} features", len(run.model["feature_importances"]))
    says("{} trees have an", len(run.now.state.forest))
    says("out-of-bag error rate of {}", run.metrics["oob_error"])
