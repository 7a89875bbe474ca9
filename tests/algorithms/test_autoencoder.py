import numpy as np
import pytest
from sklearn.decomposition import PCA
from support import example_spec, finished, shape

import mlviz
from mlviz.training.result import Result


def pca_copies(X, size):
    pca = PCA(size).fit(X)
    return pca.inverse_transform(pca.transform(X))


def test_without_bends_it_finds_the_principal_plane():
    X = np.random.default_rng(0).normal(size=(100, 4)) * [30, 20, 3, 1] + 500
    settings = {"hidden_layer_sizes": (), "batch_size": 100, "max_iter": 1500, "tol": 1e-9}
    fit = mlviz.train("autoencoder", X, n_components=2, **settings)
    assert fit.predictions == pytest.approx(pca_copies(X, 2), abs=0.1)
    assert fit.metrics["explained_variance"] == pytest.approx(
        PCA(2).fit(X).explained_variance_ratio_.sum(), abs=1e-4
    )


@pytest.mark.parametrize("seed", range(4))
def test_it_follows_the_arc_far_better_than_pca(seed):
    spec = example_spec("autoencoder", seed=seed)
    X = spec.data.X
    error = np.mean((Result(spec, None).predictions - X) ** 2)
    assert error < np.mean((pca_copies(X, 1) - X) ** 2) / 8


def test_the_model_is_in_the_users_units():
    X = shape("arc")[0] * [1, 200] + 40
    fit = mlviz.train("autoencoder", X, hidden_layer_sizes=5, standardize=True, max_iter=5)
    W, b = fit.model["coefs"], fit.model["intercepts"]
    codes = np.tanh(X @ W[0] + b[0]) @ W[1] + b[1]
    assert codes == pytest.approx(fit.model["embedding"])
    assert np.tanh(codes @ W[2] + b[2]) @ W[3] + b[3] == pytest.approx(fit.predict(X))


def test_the_map_of_digits_decodes_under_the_cursor():
    spec = example_spec("autoencoder/A map of the digits", max_iter=15)
    run = finished(spec)
    now = run.moment(run.last)
    plot = spec.algorithm.draw(now).columns[0][0]
    code = spec.algorithm.learned(now)["embedding"][0]
    copy = spec.algorithm.predict(now, now.data.X[:1])[0]
    assert plot.probe(code).image.values == pytest.approx(spec.data.image(copy))
