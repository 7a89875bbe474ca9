"""Multinomial naive Bayes on word counts."""

from collections.abc import Mapping, Sequence

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.text.bag import Bag, count_words
from mlviz.algorithms.text.naive.params import Params
from mlviz.algorithms.text.tokens import words_of
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Bools, Floats, Ints, read_only
from mlviz.data.corpus import Corpus

MOST_BATCHES = 14


def train(X: Bag, Y: Bools, alpha: float) -> Steps:
    # The prior: each class's share of documents
    sizes = Y.sum(axis=1)
    prior = sizes / sizes.sum()
    counts = np.zeros((len(Y), X.shape[1]))
    likelihood = smoothed(counts, alpha)
    y_hat = most_probable(X, prior, likelihood)
    yield "prior"

    for batch in batches(Y):
        # Add each word to its class's counts
        counts = counts + (Y & batch) @ X
        likelihood = smoothed(counts, alpha)
        y_hat = most_probable(X, prior, likelihood)
        yield "count_words"

    # Laplace smoothing: add α to every count
    totals = (counts + alpha).sum(axis=1)
    likelihood = (counts + alpha) / totals[:, None]
    y_hat = most_probable(X, prior, likelihood)
    yield "smooth"
    return sizes, prior, counts, likelihood, y_hat


def classify(
    message: Sequence[str], vocabulary: Mapping[str, int], prior: Floats, likelihood: Floats
) -> Steps:
    # Each class's score starts at its log prior
    scores = np.log(prior)
    yield "begin"

    for position, word in enumerate(message):
        # A known word adds its log likelihood
        w = vocabulary.get(word)
        if w is not None:
            scores = scores + np.log(likelihood[:, w])
        yield "word"

    # Bayes' theorem: the posterior is prior
    # times likelihood, normalised
    joint = np.exp(scores - scores.max())
    posterior = joint / joint.sum()
    prediction = posterior.argmax()
    yield "predict"


def smoothed(counts: Floats, alpha: float) -> Floats:
    """The likelihoods from the counts so far, so that every step has a model to score."""
    totals = (counts + alpha).sum(axis=1)
    likelihood: Floats = (counts + alpha) / totals[:, None]
    return likelihood


def log_joint(X: Bag, prior: Floats, likelihood: Floats) -> Floats:
    """A row for each document, and a column for each class."""
    scores: Floats = np.log(prior) + X @ np.log(likelihood).T
    return scores


def most_probable(X: Bag, prior: Floats, likelihood: Floats) -> Ints:
    y_hat: Ints = log_joint(X, prior, likelihood).argmax(axis=1)
    return y_hat


def batches(Y: Bools) -> list[Bools]:
    """The training documents one at a time, or in groups if there are many."""
    rows = np.flatnonzero(Y.any(axis=0))
    groups = np.array_split(rows, min(len(rows), MOST_BATCHES))
    return [np.isin(np.arange(Y.shape[1]), group) for group in groups]


@hidden
def fit(data: Corpus, params: Params, random: Streams, start: Variables | None) -> Steps:
    X = count_words(data, labelled=True)
    Y = read_only((data.y == data.classes[:, None]) & data.taught)
    if start is None:
        model = yield from train(X, Y, params.alpha)
    else:
        model = start.sizes, start.prior, start.counts, start.likelihood, start.y_hat
    sizes, prior, counts, likelihood, y_hat = map(read_only, model)
    yield from classify(words_of(params.message), X.vocabulary, prior, likelihood)
