"""Latent Dirichlet allocation, by collapsed variational Bayes (CVB0).

It has the update of the usual Gibbs sampler, but each word
keeps a share in every topic instead of drawing one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Number
from mlviz.algorithms.text.bag import STOP_WORDS, Bag, count_words
from mlviz.algorithms.text.pages import MOST_SHOWN
from mlviz.arrays import Floats, Ints
from mlviz.data.corpus import Corpus

# All words move at once, and with whole steps two can swap topics for ever.
PACE = 0.7
TOLERANCE = 1e-4
ROUNDS_IN_DETAIL = 3
ROUNDS_FOR_NEW_TEXTS = 50


def prior(label: str, help: str) -> Number:
    return Number(label, help, slider=(0.01, 10), log=True, least=1e-6, most=1e6, none="1/k")


@dataclass(frozen=True)
class Params:
    n_components: Annotated[
        int,
        Number(
            "Topics  k",
            "How many topics to find.",
            slider=(1, 8),
            whole=True,
            least=1,
            most=100,
            main=True,
        ),
    ] = 3
    doc_topic_prior: Annotated[
        float | None,
        replace(prior("Mixing  α", "Low values expect few topics in a document."), main=True),
    ] = None
    topic_word_prior: Annotated[
        float | None, prior("Word spread  β", "Low values expect few words in a topic.")
    ] = None
    stop_words: Annotated[str, STOP_WORDS] = "none"
    max_iter: Annotated[
        int,
        Number(
            "Most rounds",
            "When to give up.",
            slider=(1, 1000),
            log=True,
            whole=True,
            least=1,
            most=100_000,
        ),
    ] = 200

    @property
    def priors(self) -> tuple[float, float]:
        usual = 1 / self.n_components
        return self.doc_topic_prior or usual, self.topic_word_prior or usual


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    bag: Bag
    mixtures: Floats  # topics x documents; a column adds up to 1
    components: Floats  # topics x words: counts, plus the prior
    shares: Floats  # topics x cells, for the documents that are shown
    perplexity: float
    round: int = 0
    before: Floats | None = None  # the shares before this step
    moved: float = 0  # the share of all words that changed topic
    pulls: tuple[Floats, ...] = ()  # on those cells: the document's, and the word's

    @property
    def topics(self) -> Floats:
        return np.asarray(self.components / self.components.sum(axis=1)[:, None])


def fit(data: Corpus, params: Params, random: Streams, start: State | None) -> Steps[State]:
    bag = count_words(data, params.stop_words)
    alpha, beta = params.priors
    even = np.ones(params.n_components)

    # Share each word among topics at random
    z = random.init.dirichlet(even, len(bag.doc)).T
    in_doc, in_word = tally(bag, z)
    state = snapshot(bag, z, in_doc + alpha, in_word + beta)
    yield state

    for t in range(1, params.max_iter + 1):
        # Leaving a word out, ask two things:
        # how much its document uses each topic,
        doc = in_doc[:, bag.doc] - z + alpha
        # and how much each topic uses the word
        word = in_word[:, bag.word] - z + beta
        size = (in_word + beta).sum(axis=1)
        word /= size[:, None] - z
        if t <= ROUNDS_IN_DETAIL:
            yield weighing(state, doc, word)

        # Each word moves towards their product
        step = PACE * (normal(doc * word) - z)
        z = z + step
        in_doc, in_word = tally(bag, z)
        new = snapshot(bag, z, in_doc + alpha, in_word + beta)
        state = after(state, new, step)
        yield state
        if state.moved < TOLERANCE:
            return Ending.CONVERGED
    return Ending.STEP_LIMIT


def normal(columns: Floats) -> Floats:
    return np.asarray(columns / columns.sum(axis=0))


def tally(bag: Bag, z: Floats) -> tuple[Floats, Floats]:
    """Each topic's count in each document, and of each word."""
    counted = z * bag.value
    return bag.by_document(counted), bag.by_word(counted)


def snapshot(bag: Bag, z: Floats, in_doc: Floats, in_word: Floats) -> State:
    mixtures, topics = normal(in_doc), normal(in_word.T).T
    chance = sum(m[bag.doc] * t[bag.word] for m, t in zip(mixtures, topics, strict=True))
    perplexity = np.exp(-np.average(np.log(chance), weights=bag.value))
    shown = z[:, : bag.cells_before(MOST_SHOWN)].copy()
    return State("start", bag, mixtures, in_word, shown, perplexity)


def weighing(state: State, doc: Floats, word: Floats) -> State:
    cells = state.shares.shape[1]
    return replace(state, phase="weigh", pulls=(normal(doc[:, :cells]), word[:, :cells].copy()))


def after(old: State, new: State, step: Floats) -> State:
    moved = np.average(np.abs(step).sum(axis=0) / 2, weights=old.bag.value)
    return replace(new, phase="move", round=old.round + 1, before=old.shares, moved=moved)


def main_topics(bag: Bag, mixtures: Floats) -> Ints:
    """-1 for a document without words."""
    has_words = np.bincount(bag.doc, minlength=bag.documents) > 0
    return np.where(has_words, mixtures.argmax(axis=0), -1)


def predict(state: State, params: Params, texts: Sequence[str]) -> Ints:
    """The topics stay as they are, and only the new mixtures are learned."""
    bag = state.bag.read(texts)
    word = state.topics[:, bag.word]
    in_doc = np.ones((len(word), len(texts)))
    for _ in range(ROUNDS_FOR_NEW_TEXTS):
        z = normal(in_doc[:, bag.doc] * word)
        in_doc = bag.by_document(z * bag.value) + params.priors[0]
    return main_topics(bag, in_doc)
