import numpy as np
import pytest
from figures import changed
from sklearn.cluster import DBSCAN
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

LESSON = "dimensions"


def kept(run):
    return round(100 * run.metrics["explained_variance"], 1)


def separation(run, places):
    """How often a point's neighbours on the map share its class."""
    return cross_val_score(KNeighborsClassifier(), places, run.now.data.points.y).mean()


def islands(places):
    across = np.ptp(places, axis=0).max()
    groups = DBSCAN(eps=across / 15, min_samples=4).fit_predict(places)
    return groups.max() + 1


def test_one_axis_keeps_most_of_the_cloud(slide):
    (run,) = slide(LESSON, "PCA finds the widest axis")
    assert kept(run) == 79.9


def test_proline_takes_over(slide):
    (run,) = slide(LESSON, "One feature takes over")
    assert run.metrics["explained_variance"] > 0.999
    assert abs(run.model["components"][0][-1]) > 0.999
    assert run.now.data.X[:, -1].max() > 1000


def test_standardising_parts_the_cultivars(slide):
    (run,) = slide(LESSON, "Standardise first")
    assert kept(run) == 55.4
    assert np.abs(run.model["components"]).max() < 0.6
    assert separation(run, run.predictions) > 0.9


def test_the_stretches(slide):
    (run,) = slide(LESSON, "SVD: turn, stretch, turn")
    assert run.model["singular_values"] == pytest.approx([1.47, 0.545], rel=0.002)


def test_twenty_layers_hold_most_of_the_photo(slide):
    (run,) = slide(LESSON, "A photo in 20 layers")
    assert round(run.metrics["relative_error"], 2) == 0.09
    assert "10,700 numbers; A takes 68,480" in run.sentence


def test_pca_piles_the_digits_up(slide):
    (run,) = slide(LESSON, "Digits: PCA piles them up")
    assert kept(run) == 30.8
    assert separation(run, run.predictions) < 0.75


def test_t_sne_parts_the_digits(slide):
    (run,) = slide(LESSON, "t-SNE keeps neighbours")
    assert separation(run, run.model["embedding"]) > 0.9


def test_a_low_perplexity_shatters_one_cloud(slide):
    (run,) = slide(LESSON, "Try it: clusters from nothing")
    assert islands(run.model["embedding"]) >= 6
    assert islands(changed(run, perplexity=50).model["embedding"]) <= 2
