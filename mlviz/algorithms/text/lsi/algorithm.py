"""LSI: a matrix that blurs, a map of words and documents, and a search on it."""

from typing import Any

import numpy as np

from mlviz.algorithms.legacy import Algorithm, Ending, Example, Formula, Phase
from mlviz.algorithms.staged import Told, brief, fixed, staged
from mlviz.algorithms.text.bag import count_words, unreadable
from mlviz.algorithms.text.lsi.fit import SPARE, TOLERANCE, Params, fit
from mlviz.algorithms.text.lsi.panels import (
    CLOSE,
    MOST_ROWS,
    Now,
    concept_map,
    documents,
    matrix,
    rarities,
    shares_a_word,
    strengths,
)
from mlviz.algorithms.text.pages import describer, sample
from mlviz.data.corpus import Corpus
from mlviz.scene.panels import Panel
from mlviz.scene.words import count, number, percent, tex

MOST_WORK = 150_000_000  # filled cells x directions
MOST_NUMBERS = 15_000_000  # (documents + words) x directions


def explain(now: Now) -> Any:
    state = now.state
    stage: tuple[tuple[Panel, ...], ...] = (documents(now),), (matrix(now),)
    inside: tuple[Panel, ...] = ()
    if len(state.strengths):
        first, second = (matrix, documents) if state.cosines is None else (documents, matrix)
        stage = (first(now),), (concept_map(now),)
        inside = strengths(now), second(now)
    figures = ("Words", f"{len(state.idf):,}"), ("Kept", percent(state.share_kept))
    return staged(
        TELL[state.phase](now),
        stage,
        lambda: inside or (rarities(now),),
        figures,
        describer(now.data),
    )


def tell_count(now: Now) -> Told:
    bag = now.state.matrix
    empty = 1 - len(bag.value) / (bag.documents * len(bag.words))
    return (
        f"{count(bag.documents, 'document')} and {count(len(bag.words), 'word')} make a matrix of "
        f"counts. {percent(empty)} of it is empty, and no word is known to be like any other.",
        Formula(
            r"A_{w,d} = \text{count of } w \text{ in } d",
            rf"{len(bag.words)} \times {bag.documents}",
        ),
    )


def tell_weigh(now: Now) -> Told:
    bag, idf = now.state.matrix, now.state.idf
    common, rare = bag.commonest[:MOST_ROWS][[0, -1]]
    return (
        f"Rare words say more. “{brief(bag.words[common])}” is in "
        f"{count(bag.frequency[common], 'document')} and weighs {number(idf[common])}; "
        f"“{brief(bag.words[rare])}” is in {bag.frequency[rare]:,} and weighs {number(idf[rare])}. "
        "Each document is then scaled to length 1.",
        Formula(
            r"\text{idf}_w = \log \frac{1 + n}{1 + \text{df}_w} + 1",
            rf"\log \frac{{1 + {bag.documents}}}{{1 + {bag.frequency[common]}}} + 1"
            f" = {tex(idf[common])}",
        ),
    )


def tell_refine(now: Now) -> Told:
    state = now.state
    return (
        f"Round {state.rounds}: multiplying by the matrix turns trial directions towards the "
        f"strongest. They are off by {number(state.error, 2)}, and {TOLERANCE} will do.",
        Formula(r"\| A v - \sigma u \| / \sigma_1", f"= {tex(state.error)}"),
    )


def tell_concept(now: Now) -> Told:
    state, k = now.state, len(now.state.strengths)
    weights, words = state.concepts[-1], state.matrix.words
    top, bottom = (f"“{brief(words[w])}”" for w in (weights.argmax(), weights.argmin()))
    what = f"sets {top} against {bottom}" if weights.min() < -0.05 else f"is led by {top}"
    return (
        f"Concept {k} {what}. With it, {percent(state.share_kept)} of the matrix is kept. "
        "Grey numbers are words that a document lacks, yet is now credited with.",
        Formula(
            r"A \approx \sum_{j=1}^{k} \sigma_j u_j v_j^\top",
            rf"\sigma_{{{k}}} = {tex(state.strengths[-1])}",
        ),
    )


def tell_search(now: Now) -> Told:
    state, cosines, shared = now.state, now.state.cosines, shares_a_word(now)
    assert cosines is not None
    query, symbols = brief(now.params.query, 30), r"\cos(V^\top q, V^\top d)"
    best = int(np.where(shared, -2, cosines).argmax())
    if not shared.any():
        said = "The query has no word that the documents use. Type one that is on the map."
    elif state.query is None:
        said = (
            f"A plain search for “{query}” finds {count(shared.sum(), 'document')}. The other "
            f"{(~shared).sum():,} share no word with it and score 0, whatever they are about."
        )
    elif not shared.all() and cosines[best] > CLOSE:
        said = (
            f"Document {best + 1} shares no word with “{query}”, yet scores "
            f"{fixed(cosines[best])}: its words keep the same company, so it points the same way."
        )
    else:
        best = int(cosines.argmax())
        said = (
            f"Document {best + 1} is closest to “{query}”, at {fixed(cosines[best])}. With "
            f"{count(len(state.strengths), 'concept')}, none that lacks its words passes {CLOSE}."
        )
    if state.query is None:
        best, symbols = int(cosines.argmax()), r"\cos(q, d) = \sum_w q_w d_w"
    return said, Formula(symbols, rf"d_{{{best + 1}}}: {tex(cosines[best])}")


TELL = {
    "count": tell_count,
    "weigh": tell_weigh,
    "refine": tell_refine,
    "concept": tell_concept,
    "match": tell_search,
    "search": tell_search,
}


def conclude(now: Now) -> str:
    state, k = now.state, len(now.state.strengths)
    if now.ending is Ending.STEP_LIMIT:
        return f"The concepts were still turning at the limit of {count(state.rounds, 'round')}."
    limit = ", all that there can be" if k < now.params.n_components else ""
    return f"Kept {count(k, 'concept')}{limit}: {percent(state.share_kept)} of the matrix."


def objection(data: Corpus, params: Params) -> str:
    if reason := unreadable(data, params.stop_words):
        return reason
    bag = count_words(data, params.stop_words)
    most = min(MOST_WORK // len(bag.value), MOST_NUMBERS // (len(data) + len(bag.words))) - SPARE
    if params.n_components > most:
        return f"A corpus of this size allows {count(max(most, 0), 'concept')}. Use a sample of it."
    return ""


def learned(now: Now) -> dict[str, Any]:
    state = now.state
    return {
        "feature_names": state.matrix.feature_names,
        "idf": state.idf,
        "components": state.concepts,
        "singular_values": state.strengths,
        "embedding": state.places,
    }


SEARCH = {"query": "automobile", "stop_words": "english"}
ALGORITHM = Algorithm(
    id="lsi",
    tagline="Finds documents by their meaning, even with no word in common.",
    needs="texts",
    params=Params,
    phases={
        "count": Phase("Count the words"),
        "weigh": Phase("Weigh by tf-idf"),
        "refine": Phase("Refine the directions"),
        "concept": Phase("Keep a concept", slow=True),
        "match": Phase("Search by words"),
        "search": Phase("Search by concepts"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": state.share_kept},
    curve_label="share of the matrix kept",
    learned=learned,
    metrics=lambda now: {"share_kept": now.state.share_kept},
    example=Example(sample("headlines"), SEARCH, speed=0.5),
    presets={
        "Too many concepts": Example(sample("headlines"), SEARCH | {"n_components": 10}, speed=1),
        "Three themes": Example(
            sample("stories"), SEARCH | {"query": "planet", "n_components": 3}, speed=0.5
        ),
    },
    objection=objection,
    fitted=lambda state: state.places,
    predict=lambda now, texts: now.state.predict(texts),
    carries_on=False,
    has_test_set=False,
)
