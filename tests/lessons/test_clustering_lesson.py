import numpy as np
from sklearn.metrics import adjusted_rand_score

LESSON = "clustering"


def agreement(run):
    """With the groups that the points were made in: 1 is perfect."""
    return adjusted_rand_score(run.now.data.points.y, run.predictions)


def test_k_means_settles(slide):
    (run,) = slide(LESSON, "k-means: two moves")
    assert round(run.metrics["inertia"]) == 107
    assert "nothing changes" in run.sentence


def test_a_bad_start_splits_one_blob_and_joins_two(slide):
    stuck, spread = slide(LESSON, "A bad start")
    assert (round(stuck.metrics["inertia"]), round(spread.metrics["inertia"], 1)) == (156, 27.6)
    assert np.bincount(stuck.predictions).max() == 100
    assert agreement(spread) == 1


def test_only_the_mixture_finds_the_stripes(slide):
    k_means, mixture = slide(LESSON, "Long groups need a mixture")
    assert agreement(k_means) < 0.5
    assert agreement(mixture) == 1


def test_neither_finds_the_moons(slide):
    assert max(map(agreement, slide(LESSON, "Curved groups"))) < 0.6


def test_dbscan_finds_the_moons(slide):
    (run,) = slide(LESSON, "DBSCAN follows the crowd")
    assert (agreement(run), run.now.params.min_samples) == (1, 5)


def test_single_linkage_finds_the_moons(slide):
    (run,) = slide(LESSON, "Hierarchical: merge the closest")
    assert agreement(run) == 1


def test_complete_linkage_cuts_a_moon(slide):
    single, complete = slide(LESSON, "The linkage decides")
    assert agreement(single) == 1
    assert agreement(complete) < 0.6


def test_a_small_eps_breaks_the_moons(slide):
    (run,) = slide(LESSON, "Try it: choose eps")
    assert (run.metrics["clusters"], run.metrics["noise_points"]) == (14, 20)
