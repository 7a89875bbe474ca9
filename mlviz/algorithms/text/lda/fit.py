"""Latent Dirichlet allocation, by collapsed variational Bayes (CVB0).

It has the update of the collapsed Gibbs sampler, but each word keeps a responsibility for every
topic instead of drawing one. Copies of a word in a document share theirs, so `gamma` has a row for
each topic and a column for each entry of X that is not 0.
"""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.text.bag import Bag, count_words
from mlviz.algorithms.text.lda.params import Params
from mlviz.algorithms.text.pages import MOST_SHOWN
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats
from mlviz.data.corpus import Corpus

# All words move at once, and with whole steps two can swap topics for ever.
STEP_SIZE = 0.7
TOLERANCE = 1e-4


def lda(
    X: Bag, K: int, alpha: float, beta: float, max_iter: int, rng: np.random.Generator
) -> Steps:
    # Give each word random responsibilities
    gamma = rng.dirichlet(np.ones(K), len(X.word)).T
    n_doc, n_word = expected_counts(X, gamma)
    theta = normalised(n_doc + alpha, axis=0)
    phi = normalised(n_word + beta, axis=1)
    log_p = log_likelihoods(X, theta, phi)
    perplexity = np.exp(-log_p.sum() / X.value.sum())
    (shown,) = first_documents(X, gamma)
    yield "initialise"

    V, iteration = X.shape[1], 0
    while iteration < max_iter:
        # Leaving each word out: how much its
        # document uses a topic (a), and how much
        # that topic uses the word (b)
        n_topic = n_word.sum(axis=1, keepdims=True)
        a = n_doc[:, X.doc] - gamma + alpha
        b = n_word[:, X.word] - gamma + beta
        b /= n_topic - gamma + V * beta
        p = normalised(a * b, axis=0)
        factors = first_documents(X, a, b, p)
        yield "condition"

        # Move the responsibilities towards p, and
        # estimate the proportions and topics again
        iteration += 1
        moved = STEP_SIZE * mean_change(X, p - gamma)
        gamma = gamma + STEP_SIZE * (p - gamma)
        n_doc, n_word = expected_counts(X, gamma)
        theta = normalised(n_doc + alpha, axis=0)
        phi = normalised(n_word + beta, axis=1)
        log_p = log_likelihoods(X, theta, phi)
        perplexity = np.exp(-log_p.sum() / X.value.sum())
        (shown,) = first_documents(X, gamma)
        yield "update"

        if moved < TOLERANCE:
            return "converged"
    return "step_limit"


def normalised(values: Floats, axis: int) -> Floats:
    sums = values.sum(axis=axis, keepdims=True)
    shares: Floats = values / sums
    return shares


def expected_counts(X: Bag, gamma: Floats) -> tuple[Floats, Floats]:
    """Each topic's count in each document, and of each word."""
    counts = gamma * X.value
    return X.by_document(counts), X.by_word(counts)


def log_likelihoods(X: Bag, theta: Floats, phi: Floats) -> Floats:
    """Of each document."""
    topics = range(len(theta))
    p = sum(theta[k][X.doc] * phi[k][X.word] for k in topics)
    log_p: Floats = X.by_document([X.value * np.log(p)])[0]
    return log_p


def mean_change(X: Bag, change: Floats) -> float:
    """The share of a word's responsibilities that goes to other topics, on average."""
    moved = np.abs(change).sum(axis=0) / 2
    return float(np.average(moved, weights=X.value))


def first_documents(X: Bag, *arrays: Floats) -> list[Floats]:
    """The columns that are drawn. All of them would be too many to store for every step."""
    end = X.cells_before(MOST_SHOWN)
    return [each[:, :end].copy() for each in arrays]


@hidden
def fit(data: Corpus, params: Params, random: Streams, start: Variables | None) -> Steps:
    X, (alpha, beta) = count_words(data, params.stop_words), params.priors
    return (yield from lda(X, params.n_components, alpha, beta, params.max_iter, random.init))
