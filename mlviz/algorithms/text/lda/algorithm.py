"""LDA as the catalogue has it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValues, groups, numbered
from mlviz.algorithms.text.bag import BAG_MEANINGS, Bag, count_words, unreadable
from mlviz.algorithms.text.lda import phases
from mlviz.algorithms.text.lda.fit import fit, normalised
from mlviz.algorithms.text.lda.params import Params
from mlviz.algorithms.text.lda.picture import draw, iterations
from mlviz.algorithms.text.lda.reading import Now, topics
from mlviz.algorithms.text.pages import sample
from mlviz.arrays import Floats, Ints
from mlviz.data.corpus import Corpus
from mlviz.scene.words import count

MOST_NUMBERS = 20_000_000  # filled cells x topics
ITERATIONS_FOR_NEW_TEXTS = 50


def conclude(now: Now) -> str:
    done = count(iterations(now), "iteration")
    if now.ending is Ending.CONVERGED:
        return f"Converged after {done}. Another seed may find other topics."
    return f"The responsibilities were still changing at the limit of {done}."


def objection(data: Corpus, params: Params) -> str:
    if reason := unreadable(data, params.stop_words):
        return reason
    most = MOST_NUMBERS // max(len(count_words(data, params.stop_words).value), len(data))
    if params.n_components > most:
        return f"A corpus of this size allows {count(most, 'topic')}. Use a sample of it."
    return ""


def learned(now: Now) -> dict[str, Any]:
    state = now.state
    return {
        "feature_names": state.X.feature_names,
        "components": state.n_word + state.beta,
        "doc_topics": state.theta.T,
        "n_iter": iterations(now),
    }


def main_topics(X: Bag, theta: Floats) -> Ints:
    """-1 for a document without words."""
    has_words = np.bincount(X.doc, minlength=X.documents) > 0
    return np.where(has_words, theta.argmax(axis=0), -1)


def predict(now: Now, texts: Sequence[str]) -> Ints:
    """The topics stay as they are, and only the new documents' proportions are learned."""
    X = now.state.X.read(texts)
    phi = topics(now)[:, X.word]
    n_doc = np.ones((len(phi), len(texts)))
    for _ in range(ITERATIONS_FOR_NEW_TEXTS):
        gamma = normalised(n_doc[:, X.doc] * phi, axis=0)
        n_doc = X.by_document(gamma * X.value) + now.state.alpha
    return main_topics(X, n_doc)


STORIES = sample("stories")
FOUR_NOTES = Corpus.of(BY_HAND, ("cat dog", "cat cat dog", "cake tea", "cake tea tea"))
USUAL = {"stop_words": "english", "doc_topic_prior": 0.3, "topic_word_prior": 0.1}


def row_values(now: Now) -> RowValues:
    yield groups("topic", main_topics(now.state.X, now.state.theta))
    yield from numbered("θ {}", now.state.theta)


ALGORITHM = Algorithm(
    id="topic-lda",
    fit=fit,
    kind="texts",
    params=Params,
    objection=objection,
    has_test_set=False,
    scratch=("gamma", "n_doc", "phi", "log_p", "a", "b", "p"),
    tagline="Sees each document as a mixture of topics, and finds the topics.",
    loss=Loss(
        "perplexity",
        lambda state: state.perplexity,
        "Approximate the posterior over each word's topic. The perplexity tends to fall as the "
        "topics come to predict the documents' words.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings=BAG_MEANINGS
    | {
        "K": "the number of topics",
        "V": "the size of the vocabulary",
        "alpha": "the Dirichlet prior on a document's topic proportions",
        "beta": "the Dirichlet prior on a topic's word probabilities",
        "gamma": "the responsibilities, a column for each word of each document",
        "n_doc": "each topic's expected count in each document",
        "n_word": "each topic's expected count of each word",
        "n_topic": "each topic's expected count in all",
        "theta": "the topic proportions, a column for each document",
        "phi": "the word probabilities, a row for each topic",
        "log_p": "each document's log-likelihood",
        "perplexity": "the exponential of minus the mean log-likelihood of a word",
        "shown": "the columns of gamma that are drawn",
        "a": "how much the rest of each word's document uses each topic",
        "b": "how much each topic uses each word elsewhere",
        "p": "each word's conditional probability of each topic",
        "factors": "the columns of a, b and p that are drawn",
        "moved": "the mean share of a word's responsibilities that changed topic",
    },
    marks={"shown": "gamma", "p": "gamma", "n_doc": "theta"},
    conclude=conclude,
    example=Example(STORIES, USUAL, speed=2),
    presets={
        BY_HAND: by_hand(
            FOUR_NOTES, n_components=2, doc_topic_prior=0.1, topic_word_prior=0.1, max_iter=5
        ),
        "Too many topics": Example(STORIES, USUAL | {"n_components": 6}, speed=15),
        "Stop words kept": Example(STORIES, USUAL | {"stop_words": "none"}),
    },
    row_values=row_values,
    learned=learned,
    metrics=lambda now: {"perplexity": now.loss},
    predict=predict,
    fitted=lambda now: main_topics(now.state.X, now.state.theta),
)
