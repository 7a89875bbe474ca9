"""Multinomial naive Bayes on word counts."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Number, Text
from mlviz.algorithms.text.bag import Bag, count_words
from mlviz.algorithms.text.tokens import words_of
from mlviz.arrays import Floats, Ints
from mlviz.data.corpus import Corpus

MOST_BATCHES = 14


@dataclass(frozen=True)
class Params:
    message: Annotated[
        str,
        Text(
            "Your message",
            "It is read word by word once the counting is done.",
            main=True,
            public=False,
            redo_from="begin",
        ),
    ] = ""
    alpha: Annotated[
        float,
        Number(
            "Smoothing  α",
            "Added to every count, so that one unseen word cannot rule a class out.",
            slider=(0.001, 100),
            log=True,
            least=1e-10,
            main=True,
        ),
    ] = 1.0


@dataclass(frozen=True, eq=False)
class Model:
    bag: Bag
    classes: Ints  # positions in class_names
    sizes: Floats  # documents in each class
    counts: Floats  # classes x words
    log_p: Floats  # of each word in each class

    @property
    def log_prior(self) -> Floats:
        return np.asarray(np.log(self.sizes / self.sizes.sum()))

    @cached_property
    def fitted(self) -> Ints:
        return self.classify(self.bag)

    def classify(self, bag: Bag) -> Ints:
        scores = self.log_prior + bag.times(self.log_p).T
        return np.asarray(self.classes[scores.argmax(axis=1)])

    def predict(self, texts: Sequence[str]) -> Ints:
        return self.classify(self.bag.read(texts))


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    model: Model
    accuracy: float
    batch: Ints  # the documents counted last
    scores: tuple[Floats, ...] = ()  # of each class: at first, and after each word read


def fit(data: Corpus, params: Params, random: Streams, start: State | None) -> Steps[State]:
    state = start or (yield from learn(data, params))
    model = state.model

    # A message starts at the log priors
    score = model.log_prior
    state = then(state, "begin", score)
    yield state

    for word in words_of(params.message):
        # Each known word adds its log chance
        w = model.bag.position.get(word)
        if w is not None:
            score = score + model.log_p[:, w]
        state = then(state, "word", score)
        yield state

    # The class with the highest score wins
    yield replace(state, phase="verdict")
    return Ending.CONVERGED


def learn(data: Corpus, params: Params) -> Generator[State, None, State]:
    bag = count_words(data, labelled=True)
    rows = np.flatnonzero(data.taught)

    def snapshot(phase: str, batch: Ints, p: Floats) -> State:
        model = Model(bag, data.classes, sizes, counts, np.log(p))
        right = model.fitted[rows] == data.y[rows]
        return State(phase, model, right.mean(), batch)

    # Count the documents of each class
    member = data.y == data.classes[:, None]
    sizes = member[:, rows].sum(axis=1)
    counts = np.zeros((len(sizes), len(bag.words)))
    p = smoothed(counts, params.alpha)
    yield snapshot("prior", rows[:0], p)

    for batch in batches(rows):
        # Add each word to its class's tally
        now = np.isin(range(len(data)), batch)
        counts = counts + bag.gather(member & now)
        p = smoothed(counts, params.alpha)
        yield snapshot("count", batch, p)

    # Add α, and turn counts into chances
    p = smoothed(counts, params.alpha)
    state = snapshot("smooth", rows, p)
    yield state
    return state


def smoothed(counts: Floats, alpha: float) -> Floats:
    """The chance of each word in each class."""
    padded = counts + alpha
    return np.asarray(padded / padded.sum(axis=1)[:, None])


def batches(rows: Ints) -> list[Ints]:
    return np.array_split(rows, min(len(rows), MOST_BATCHES))


def then(state: State, phase: str, score: Floats) -> State:
    return replace(state, phase=phase, scores=(*state.scores, score))
