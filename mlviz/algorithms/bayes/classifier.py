"""What naive Bayes and discriminant analysis have in common: Bayes' rule, from scores.

Scores are log posteriors up to a constant, with a row for each class.
"""

import numpy as np

from mlviz.arrays import Floats


def prior_scores(prior: Floats, X: Floats) -> Floats:
    return np.repeat(np.log(prior)[:, None], len(X), axis=1)


def softmax(scores: Floats) -> Floats:
    """exp(scores), divided by its sum over the classes."""
    scores = np.maximum(scores, -1e300)
    odds = np.exp(scores - scores.max(axis=0))
    shares: Floats = odds / odds.sum(axis=0)
    return shares
