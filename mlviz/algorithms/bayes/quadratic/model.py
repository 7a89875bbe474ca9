"""What quadratic discriminant analysis makes of new rows, as far as it has got."""

import numpy as np

from mlviz.algorithms.bayes.classifier import prior_scores, softmax
from mlviz.algorithms.bayes.gaussians import mahalanobis2
from mlviz.algorithms.bayes.quadratic.params import Params
from mlviz.algorithms.moment import Moment
from mlviz.arrays import Floats
from mlviz.data.sample import Sample

Now = Moment[Sample, Params]

FARTHEST = 1e30  # keeps a squared distance finite, even in the picture's single precision


def squared_distances(now: Now, X: Floats) -> Floats:
    """A row for each class."""
    pairs = zip(now.state.means, now.state.Sigma, strict=True)
    return np.asarray(np.fmin([mahalanobis2(X, mean, Sigma) for mean, Sigma in pairs], FARTHEST))


def picked_distances(now: Now) -> Floats:
    return np.asarray(squared_distances(now, now.data.X[[now.rows.chosen]])[:, 0])


def scores(now: Now, X: Floats) -> Floats:
    if "b" not in now.state:
        return prior_scores(now.state.prior, X)
    return np.asarray(now.state.b[:, None] - squared_distances(now, X) / 2)


def probabilities(now: Now, X: Floats) -> Floats:
    return softmax(scores(now, X))
