"""LSI as the catalogue has it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValues, numbered, recorded
from mlviz.algorithms.text.bag import BAG_MEANINGS, count_words, unreadable
from mlviz.algorithms.text.lsi import phases
from mlviz.algorithms.text.lsi.fit import OVERSAMPLES, fit, tf_idf, tidy
from mlviz.algorithms.text.lsi.params import Params
from mlviz.algorithms.text.lsi.picture import draw
from mlviz.algorithms.text.lsi.reading import Now
from mlviz.algorithms.text.pages import sample
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Floats
from mlviz.data.corpus import Corpus
from mlviz.scene.words import count, percent

MOST_WORK = 150_000_000  # filled cells x vectors
MOST_NUMBERS = 15_000_000  # (documents + words) x vectors


def retained_energy(state: Variables) -> float:
    return float(min(np.sum(state.sigma_k**2) / state.energy, 1)) if "sigma_k" in state else 0.0


def conclude(now: Now) -> str:
    k = len(now.state.sigma_k)
    if now.ending is Ending.STEP_LIMIT:
        iterations = count(now.params.n_iter, "iteration")
        return f"The singular vectors were still changing at the limit of {iterations}."
    limit = ", all that there can be" if k < now.params.n_components else ""
    return f"Kept {count(k, 'concept')}{limit}: the retained energy is {percent(now.loss)}."


def objection(data: Corpus, params: Params) -> str:
    if reason := unreadable(data, params.stop_words):
        return reason
    bag = count_words(data, params.stop_words)
    most = (
        min(MOST_WORK // len(bag.value), MOST_NUMBERS // (len(data) + len(bag.words))) - OVERSAMPLES
    )
    if params.n_components > most:
        return f"A corpus of this size allows {count(max(most, 0), 'concept')}. Use a sample of it."
    return ""


def learned(now: Now) -> dict[str, Any]:
    """Before the SVD there are no concepts, and before tf-idf every word has a weight of 1."""
    found, (n, words) = vars(now.state), now.state.X.shape
    return {
        "feature_names": now.state.X.feature_names,
        "idf": found.get("idf", np.ones(words)),
        "components": found.get("U_k", np.zeros((words, 0))).T,
        "singular_values": found.get("sigma_k", np.zeros(0)),
        "embedding": found.get("D", np.zeros((n, 0))),
    }


def predict(now: Now, texts: Sequence[str]) -> Floats:
    if "U_k" not in now.state:
        return np.zeros((len(texts), 0))
    return tidy(tf_idf(now.state.X.read(texts), now.state.idf) @ now.state.U_k)


SEARCH = {"query": "automobile", "stop_words": "english"}
FOUR_TITLES = Corpus.of(BY_HAND, ("car engine", "auto engine oil", "bread oil", "bread"))
EVERY_SAMPLE = Corpus.of(
    "Made-up headlines, stories and messages",
    tuple(text for name in ("headlines", "stories", "messages") for text in sample(name).texts),
)


def row_values(now: Now) -> RowValues:
    if "D" in now.state:
        yield from numbered("concept {}", now.state.D.T)
    yield from recorded(now, "cosines", "cosine")


ALGORITHM = Algorithm(
    id="lsi",
    fit=fit,
    kind="texts",
    params=Params,
    objection=objection,
    has_test_set=False,
    scratch=("Q", "left", "right", "W", "Z", "misfit"),
    tagline="Finds documents by their meaning, even with no word in common.",
    loss=Loss(
        "retained energy",
        retained_energy,
        "Find the best rank-k approximation of the tf-idf matrix A: the one that retains the "
        "largest share of its energy, the sum of its squared entries.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings=BAG_MEANINGS
    | {
        "n": "the number of documents",
        "k": "the number of concepts to keep",
        "df": "how many documents have each word",
        "idf": "each word's inverse document frequency",
        "energy": "the sum of A's squared entries",
        "U": "the left singular vectors, a row for each word",
        "sigma": "the singular values, largest first",
        "V": "the right singular vectors, a row for each document",
        "error": "the relative error of the singular vectors",
        "j": "the number of concepts kept so far",
        "U_k": "the left singular vectors that are kept",
        "sigma_k": "the singular values that are kept",
        "d": "each document's coordinate on this concept",
        "D": "the documents in the concept space, a row for each",
        "query": "the words to search for",
        "q": "the query's tf-idf vector",
        "q_k": "the query in the concept space",
        "cosines": "each document's cosine similarity with the query",
        "size": "how many random vectors to start from, and their length",
        "Q": "orthonormal columns that span Z",
        "left": "the left singular vectors so far",
        "values": "the singular values so far",
        "W": "the rotation from Q to the right singular vectors",
        "right": "the right singular vectors so far",
        "Z": "the documents, projected onto the trial vectors",
        "misfit": "AᵀU − VΣ, which is 0 for an exact SVD",
    },
    marks={"X": "A", "U": "words", "U_k": "words", "q": "query", "q_k": "query", "cosines": "found"}
    | dict.fromkeys(("D", "d", "V", "Z"), "documents"),
    conclude=conclude,
    example=Example(sample("headlines"), SEARCH, speed=0.5),
    presets={
        BY_HAND: by_hand(FOUR_TITLES, query="auto"),
        "Too many concepts": Example(sample("headlines"), SEARCH | {"n_components": 10}, speed=1),
        "Three themes": Example(
            sample("stories"), SEARCH | {"query": "planet", "n_components": 3}, speed=0.5
        ),
        "Power iteration": Example(EVERY_SAMPLE, SEARCH | {"n_components": 4}, speed=1),
    },
    row_values=row_values,
    learned=learned,
    metrics=lambda now: {"share_kept": now.loss},
    predict=predict,
    fitted=lambda now: vars(now.state).get("D", np.zeros((len(now.data), 0))),
)
