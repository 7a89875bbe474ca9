import numpy as np
from figures import accuracy, changed


def test_the_bells_separate_three_blobs(slide):
    (run,) = slide("bayes", "A bell for each feature")
    assert accuracy(run) == 97.5


def test_the_rare_class_needs_nine_times_the_likelihood(slide):
    (run,) = slide("bayes", "Priors move the boundary")
    mean, variance = run.model["theta"], run.model["var"]
    squares = (run.now.data.X[:, None] - mean) ** 2 / variance
    common, rare = (np.exp(-squares / 2) / np.sqrt(variance)).prod(axis=2).T
    assert run.model["class_prior"].tolist() == [0.9, 0.1]
    assert np.array_equal(run.predictions == 1, rare > 9 * common)
    assert (rare > common).sum() > run.predictions.sum()


def test_naive_bayes_errs_at_the_ends_of_tilted_stripes(slide):
    (run,) = slide("bayes", "Tilted stripes")
    along = abs(run.now.data.X @ [0.94, 0.34])
    assert accuracy(run) == 87.3
    assert np.median(along[run.predictions != run.now.data.points.y]) > 2 * np.median(along)


def test_a_shared_covariance_follows_the_tilt(slide):
    assert list(map(accuracy, slide("bayes", "One shared covariance"))) == [87.3, 100]


def test_only_naive_bayes_sees_a_difference_in_spread(slide):
    assert list(map(accuracy, slide("bayes", "Same mean, different spread"))) == [98, 55.3]


def test_some_shrinkage_keeps_every_point_right(slide):
    (run,) = slide("bayes", "Your turn: shrink the tilt away")
    assert accuracy(run) == 94
    assert accuracy(changed(run, shrinkage=0.1)) == 100
