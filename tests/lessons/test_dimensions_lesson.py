import numpy as np
from figures import changed
from sklearn.cluster import DBSCAN
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

LESSON = "dimensions"


def explained(run):
    return 100 * run.metrics["explained_variance"]


def separation(run, places):
    """How often a point's neighbours on the map share its class."""
    return cross_val_score(KNeighborsClassifier(), places, run.now.data.points.y).mean()


def islands(places):
    across = np.ptp(places, axis=0).max()
    groups = DBSCAN(eps=across / 15, min_samples=4).fit_predict(places)
    return groups.max() + 1


def test_one_component_explains_most_of_the_cloud(slide, says):
    (run,) = slide(LESSON, "The first principal component")
    says("explains {}%", explained(run))


def test_proline_takes_over(slide, says, quoted):
    (run,) = slide(LESSON, "One feature takes over")
    data = run.now.data
    says("of {} wine measurements", data.X.shape[1])
    assert explained(run) > quoted("over {}%")[0]
    loadings = np.abs(run.model["components"][0])
    assert data.feature_names[loadings.argmax()] == "proline"
    assert loadings.max() > 0.999
    assert data.X[:, loadings.argmax()].max() > quoted("run past {}")[0]


def test_standardizing_parts_the_cultivars(slide, says):
    (run,) = slide(LESSON, "Standardize first")
    says("only {}%", explained(run))
    assert np.abs(run.model["components"]).max() < 0.6
    assert separation(run, run.predictions) > 0.9


def test_the_singular_values(slide, says):
    (run,) = slide(LESSON, "SVD: rotate, scale, rotate")
    says("here {} and {}", *run.model["singular_values"])


def test_a_low_rank_holds_most_of_the_photo(slide, says):
    (run,) = slide(LESSON, "A photo at rank 20")
    A, rank = run.now.data.values, len(run.model["singular_values"])
    stored = rank * (sum(A.shape) + 1)
    says("The first {} rank-one", rank)
    says("error of only {}", run.metrics["relative_error"])
    says("take {} numbers; the photo takes {}", stored, A.size)
    says("from {}% of", 100 * stored / A.size)
    assert f"{stored:,} numbers" in run.sentence


def test_pca_piles_the_digits_up(slide, says):
    (run,) = slide(LESSON, "Digits: PCA piles them up")
    says("has {} pixels", run.now.data.X.shape[1])
    says("just {}%", explained(run))
    assert separation(run, run.predictions) < 0.75


def test_t_sne_parts_the_digits(slide):
    (run,) = slide(LESSON, "t-SNE keeps neighbours")
    assert separation(run, run.model["embedding"]) > 0.9


def test_a_low_perplexity_shatters_one_cloud(slide, says):
    (run,) = slide(LESSON, "Try it: clusters from nothing")
    says("a perplexity of {}", run.now.params.perplexity)
    assert islands(run.model["embedding"]) >= 6
    assert islands(changed(run, perplexity=50).model["embedding"]) <= 2
