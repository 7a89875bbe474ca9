"""Latent semantic indexing: tf-idf, then a truncated SVD."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Number, Text
from mlviz.algorithms.staged import unit
from mlviz.algorithms.text.bag import STOP_WORDS, Bag, count_words
from mlviz.arrays import Floats
from mlviz.data.corpus import Corpus

SPARE = 15  # directions beyond those wanted, which speed the search
TOLERANCE = 1e-3
ROUNDING = 1e-9


@dataclass(frozen=True)
class Params:
    query: Annotated[
        str,
        Text("Search for", "Words to look for.", main=True, public=False, redo_from="match"),
    ] = ""
    n_components: Annotated[
        int,
        Number(
            "Concepts  k",
            "How many directions to keep. Fewer blur more words together.",
            slider=(1, 10),
            whole=True,
            least=1,
            most=300,
            main=True,
        ),
    ] = 2
    stop_words: Annotated[str, STOP_WORDS] = "none"
    n_iter: Annotated[
        int,
        Number(
            "Most rounds",
            "When to stop refining the concepts of a large corpus.",
            slider=(1, 200),
            log=True,
            whole=True,
            least=1,
            most=10_000,
        ),
    ] = 60


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    matrix: Bag  # counts at first, and then tf-idf
    idf: Floats
    strengths: Floats  # singular values
    concepts: Floats  # concepts x words
    places: Floats  # documents x concepts
    rounds: int = 0
    error: float = 0  # of the concepts, against the strongest
    query: Floats | None = None  # its place
    cosines: Floats | None = None  # of each document with the query

    @property
    def share_kept(self) -> float:
        """Of the matrix's sum of squares."""
        return float(min(np.sum(self.strengths**2) / np.sum(self.matrix.value**2), 1))

    def weigh(self, texts: Sequence[str]) -> Bag:
        return tf_idf(self.matrix.read(texts), self.idf)

    def predict(self, texts: Sequence[str]) -> Floats:
        return tidy(self.weigh(texts).times(self.concepts).T)


def fit(data: Corpus, params: Params, random: Streams, start: State | None) -> Steps[State]:
    state = start or (yield from index(data, params, random))
    A, places = state.matrix, state.places

    # A plain search needs words in common
    q = state.weigh([params.query])
    typed = q.gather(np.ones((1, 1)))
    (cosines,) = A.times(typed)
    yield replace(state, phase="match", cosines=cosines)

    # LSI compares directions among concepts
    (query,) = tidy(typed @ state.concepts.T)
    cosines = tidy(unit(places) @ unit(query))
    state = replace(state, query=query, cosines=cosines)
    yield replace(state, phase="search")
    settled = state.error <= TOLERANCE
    return Ending.CONVERGED if settled else Ending.STEP_LIMIT


def index(data: Corpus, params: Params, random: Streams) -> Generator[State, None, State]:
    # Count each word in each document
    counts = count_words(data, params.stop_words)
    state = blank(counts)
    yield state

    # tf-idf: rare words count for more
    n, df = len(data), counts.frequency
    idf = np.log((1 + n) / (1 + df)) + 1
    A = tf_idf(counts, idf)
    state = replace(state, matrix=A, idf=idf)
    yield replace(state, phase="weigh")

    k = min(params.n_components, n, len(idf))
    size = k + SPARE, len(idf)
    AV = A.times(random.init.normal(size=size))
    for t in range(1, params.n_iter + 1):
        # Turn a few directions to the strongest
        Q = np.linalg.qr(AV.T).Q.T
        U, s, V = np.linalg.svd(A.gather(Q), False)
        AV = A.times(V)
        off = AV - s[:, None] * (U.T @ Q)
        error = np.linalg.norm(off[:k]) / s[0]
        state = replace(state, rounds=t, error=error)
        if error <= TOLERANCE:
            break
        yield keep(state, "refine", s, V, AV, min(k, 2))

    for j in range(1, k + 1):
        # Keep the next strongest concept
        state = keep(state, "concept", s, V, AV, j)
        yield state
    return state


def tf_idf(counts: Bag, idf: Floats) -> Bag:
    """Each document is scaled to length 1."""
    weights = counts.value * idf[counts.word]
    (squares,) = counts.by_document([weights**2])
    return counts.holding(weights / np.sqrt(squares[counts.doc]))


def blank(counts: Bag) -> State:
    n, words = counts.documents, len(counts.words)
    return State(
        "count", counts, np.ones(words), np.zeros(0), np.zeros((0, words)), np.zeros((n, 0))
    )


def keep(state: State, phase: str, s: Floats, V: Floats, AV: Floats, k: int) -> State:
    # A direction's sign is arbitrary, so its largest weight is made positive.
    signs = np.sign(V[range(k), np.abs(V[:k]).argmax(axis=1)])[:, None]
    places = tidy((signs * AV[:k]).T)
    return replace(state, phase=phase, strengths=s[:k], concepts=signs * V[:k], places=places)


def tidy(places: Floats) -> Floats:
    """Rounding error has a direction too, which a cosine would take seriously."""
    return np.where(np.abs(places) < ROUNDING, 0, places)
