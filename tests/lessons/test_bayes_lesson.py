import numpy as np
from figures import accuracy, changed, tested

from mlviz.algorithms.bayes.quadratic.picture import parameter_counts


def test_the_gaussians_separate_three_blobs(slide, says):
    (run,) = slide("bayes", "A Gaussian for each feature")
    says("an accuracy of {}%", accuracy(run))


def test_the_rare_class_needs_a_larger_likelihood(slide, says, quoted):
    (run,) = slide("bayes", "Priors move the boundary")
    mean, variance = run.model["theta"], run.model["var"]
    squares = (run.now.data.X[:, None] - mean) ** 2 / variance
    common, rare = (np.exp(-squares / 2) / np.sqrt(variance)).prod(axis=2).T
    says("The priors are {} and {}", *run.model["class_prior"])
    (times,) = quoted("{} times the other's")
    assert np.array_equal(run.predictions == 1, rare > times * common)
    assert (rare > common).sum() > run.predictions.sum()


def test_naive_bayes_errs_at_the_ends_of_tilted_stripes(slide, says):
    (run,) = slide("bayes", "Correlated features")
    along = abs(run.now.data.X @ [0.94, 0.34])
    says("only {}%", accuracy(run))
    assert np.median(along[run.predictions != run.now.data.points.y]) > 2 * np.median(along)


def test_a_shared_covariance_follows_the_tilt(slide, says):
    naive, lda = slide("bayes", "One shared covariance")
    says("{}%, against {}%", accuracy(lda), accuracy(naive))


def test_only_naive_bayes_sees_a_difference_in_variance(slide, says):
    naive, lda = slide("bayes", "Same mean, different variance")
    says("by {}% to {}%", accuracy(naive), accuracy(lda))


def test_only_qda_sees_a_difference_in_correlation(slide, says):
    naive, lda, qda = slide("bayes", "A covariance for each class")
    says("{}%, against {}% for naive Bayes and {}% for LDA", *map(accuracy, (qda, naive, lda)))
    assert np.prod(qda.model["covariance"][:, 0, 1]) < 0


def test_qda_overfits_a_few_points(slide, says):
    lda, qda = slide("bayes", "QDA needs more points")
    says("only {} training points", len(qda.now.data.X))
    says("by {}% to {}%", tested(lda), tested(qda))
    counts = parameter_counts(*qda.model["means"].shape)
    says("estimates {} parameters, and QDA {}", counts["LDA"], counts["QDA"])


def test_some_shrinkage_keeps_every_point_right(slide, says):
    (run,) = slide("bayes", "Your turn: shrink the covariance")
    says("accuracy is {}%", accuracy(run))
    says("still get {}%", accuracy(changed(run, shrinkage=0.1)))
