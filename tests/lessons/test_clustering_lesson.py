import numpy as np
from figures import changed
from sklearn.metrics import adjusted_rand_score

LESSON = "clustering"


def agreement(run):
    """With the groups that the points were made in: 1 is perfect."""
    return adjusted_rand_score(run.now.data.points.y, run.predictions)


def test_k_means_converges(slide, says):
    (run,) = slide(LESSON, "k-means: assign and update")
    says("falls to {}", run.metrics["inertia"])
    assert "nothing changes" in run.sentence


def test_a_bad_start_splits_one_blob_and_joins_two(slide, says):
    stuck, spread = slide(LESSON, "A bad start")
    says("an inertia of {}", stuck.metrics["inertia"])
    says("reaches {}", spread.metrics["inertia"])
    assert np.bincount(stuck.predictions).max() == 2 * len(stuck.predictions) / 3
    assert agreement(spread) == 1


def test_only_the_mixture_finds_the_stripes(slide):
    k_means, mixture = slide(LESSON, "Long clusters need a mixture")
    assert agreement(k_means) < 0.5
    assert agreement(mixture) == 1


def test_neither_finds_the_moons(slide):
    assert max(map(agreement, slide(LESSON, "Curved clusters"))) < 0.6


def test_dbscan_finds_the_moons(slide, says):
    (run,) = slide(LESSON, "DBSCAN follows the density")
    says("at least {} points", run.now.params.min_samples)
    assert agreement(run) == 1


def test_single_linkage_finds_the_moons(slide):
    (run,) = slide(LESSON, "Hierarchical: merge the closest")
    assert agreement(run) == 1


def test_complete_linkage_cuts_a_moon(slide):
    single, complete = slide(LESSON, "The linkage decides")
    assert agreement(single) == 1
    assert agreement(complete) < 0.6


def test_a_small_eps_breaks_the_moons(slide, says):
    (run,) = slide(LESSON, "Try it: choose eps")
    says("With eps at {}", run.now.params.eps)
    says("into {} clusters, and {} points", run.metrics["clusters"], run.metrics["noise_points"])
    assert changed(run, eps=0.5).metrics["clusters"] == 2
