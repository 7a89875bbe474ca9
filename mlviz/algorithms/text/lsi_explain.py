"""LSI: a matrix that blurs, a map of words and documents, and a search on it."""

from typing import Any, TypeAlias

import numpy as np

from mlviz.algorithms.base import Algorithm, Ending, Example, Moment, Phase
from mlviz.algorithms.staged import Told, brief, fixed, flat, map_bounds, part, staged
from mlviz.algorithms.text.bag import count_words, unreadable
from mlviz.algorithms.text.lsi import SPARE, TOLERANCE, Params, State, fit
from mlviz.algorithms.text.pages import MOST_SHOWN, describer, opening, sample, word_id
from mlviz.algorithms.text.tokens import words_of
from mlviz.arrays import Bools, Ints
from mlviz.data.corpus import Corpus
from mlviz.scene.marks import Arrow, Dots, Labels, Lines, Mark, Role, segments
from mlviz.scene.panels import Bar, Bars, Grid, Panel, Passage, Passages, Plot, Word
from mlviz.scene.scene import Formula, Scene
from mlviz.scene.words import count, number, percent, tex

Now: TypeAlias = Moment[Corpus, Params, State]
MOST_ROWS, MOST_COLUMNS = 16, 10
MOST_DOTS = 1500
MOST_MAPPED_WORDS = 30
MOST_WORK = 150_000_000  # filled cells x directions
MOST_NUMBERS = 15_000_000  # (documents + words) x directions
WORD = 4  # the words' colour, dark enough to read
CLOSE = 0.7  # a cosine that counts as found


def explain(now: Now) -> Scene:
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


def shown_words(now: Now) -> Ints:
    """The commonest, in the order that they first appear, so that themes form blocks."""
    bag = now.state.matrix
    words = bag.commonest[:MOST_ROWS]
    has = bag.corner(min(bag.documents, MOST_COLUMNS), words) > 0
    return np.asarray(words[np.argsort(has.argmax(axis=1), kind="stable")])


def shares_a_word(now: Now) -> Bools:
    bag = now.state.matrix
    typed = [bag.position.get(word, -1) for word in words_of(now.params.query)]
    return np.bincount(bag.doc[np.isin(bag.word, typed)], minlength=bag.documents) > 0


def documents(now: Now) -> Passages:
    data, state, cosines = now.data, now.state, now.state.cosines
    typed = set(words_of(now.params.query)) if cosines is not None else set()

    def dress(word: str) -> Word:
        known = word in state.matrix.position
        return Word(word, "ink", 0, word in typed) if known else Word(word)

    def passage(row: int) -> Passage:
        lead = [Word(f"#{row + 1}")]
        if cosines is not None:
            sign: Role = "positive" if cosines[row] >= 0 else "negative"
            lead.insert(0, Word(fixed(cosines[row]), sign, abs(cosines[row])))
        return Passage((*lead, *opening(data.texts[row], dress)), id=row)

    order = np.arange(len(data)) if cosines is None else np.argsort(-cosines, kind="stable")
    rows = order[:MOST_SHOWN].tolist()
    titles = {"match": "Ranked by shared words", "search": "Ranked by concepts"}
    title = titles.get(state.phase, "Documents") + part(len(rows), len(data), "rows")
    return Passages("documents", title, tuple(map(passage, rows)))


def matrix(now: Now) -> Grid:
    state, words, n = now.state, shown_words(now), min(len(now.data), MOST_COLUMNS)
    values = given = state.matrix.corner(n, words)
    title, k = "Counts" if state.phase == "count" else "tf-idf", len(state.strengths)
    if k:
        values = (state.places[:n] @ state.concepts[:, words]).T
        title = f"Rebuilt from {count(k, 'concept')}"

    def text(row: int, column: int) -> str:
        value = values[row, column]
        if abs(value) < 0.05:
            return ""
        return f"{value:.0f}" if state.phase == "count" else f"{value:.1f}".replace("-", "−")

    whole = len(words) == len(state.idf) and n == len(now.data)
    return Grid(
        "matrix",
        f"{title}: words × documents" if whole else f"{title} (a corner of the matrix)",
        values / (given.max() or 1),
        text,
        tuple(brief(state.matrix.words[w]) for w in words),
        tuple(str(row + 1) for row in range(n)),
        faint=given == 0,
        row_ids=tuple(word_id(now.data, w) for w in words),
        column_ids=tuple(range(n)),
    )


def concept_map(now: Now) -> Plot:
    state, k = now.state, len(now.state.strengths)
    places, loadings = flat(state.places), flat(state.concepts.T)
    # Only directions are compared, so the words are stretched to lie about the documents.
    loadings *= 1.3 * np.hypot(*places.T).max() / np.hypot(*loadings.T).max()
    words = np.argsort(-np.hypot(*loadings.T), kind="stable")[:MOST_MAPPED_WORDS]
    rows, found = np.arange(min(len(now.data), MOST_DOTS)), np.zeros(0, dtype=int)
    if state.cosines is not None:
        best = np.argsort(-state.cosines, kind="stable")[:MOST_SHOWN]
        found = best[state.cosines[best] > (0 if state.query is None else CLOSE)]
        rows = np.union1d(rows, found)
    named = rows if len(rows) <= MOST_SHOWN else found
    bounds = map_bounds(places[rows], loadings[words])
    names = [str(row + 1) for row in named] + [brief(state.matrix.words[w]) for w in words]
    size = 10 if len(rows) < 100 else 4
    few = places[named]
    marks: list[Mark] = [
        Lines("rays", segments(0 * few, few), 0, 1, opacity=0.3, glide=True),
        Dots("documents", places[rows], 0, "point", size, glide=True, ids=rows, legend="document"),
        Dots(
            "words",
            loadings[words],
            WORD,
            "point",
            8,
            glide=True,
            ids=word_id(now.data, 0) + words,
            legend="word",
        ),
        Dots("found", places[found], "accent", "ring", 18, legend="found"),
        Labels(
            "names",
            np.vstack([few, loadings[words]]),
            tuple(names),
            np.repeat([0, WORD], [len(named), len(words)]),
            14,
            glide=True,
        ),
    ]
    if state.query is not None and (tip := flat(state.query[None])[0]).any():
        # Only its direction matters, so it is drawn as far out as the documents.
        tip = tip / np.hypot(*tip) * np.hypot(*places[rows].T).max()
        marks.insert(0, Arrow("query", np.zeros(2), tip, "accent", legend="query"))
        bounds = map_bounds(places[rows], loadings[words], tip[None])
    title = "Words and documents" + part(min(k, 2), k, "concepts")
    y_label = "concept 2" if k > 1 else ""
    return Plot("map", title, tuple(marks), bounds, "concept 1", y_label, True, ticks=False)


def strengths(now: Now) -> Bars:
    values = now.state.strengths
    bars = tuple(
        Bar(f"concept {j + 1}", s, number(s), "positive") for j, s in enumerate(values[:10])
    )
    return Bars("strengths", "Singular values" + part(len(bars), len(values), "kept"), bars)


def rarities(now: Now) -> Bars:
    state, bag = now.state, now.state.matrix
    counting = state.phase == "count"
    values = bag.frequency if counting else state.idf
    bars = tuple(
        Bar(brief(bag.words[w]), values[w], number(values[w]), "positive", word_id(now.data, w))
        for w in bag.commonest[:MOST_ROWS]
    )
    return Bars("rarities", "Documents with each word" if counting else "Weights (idf)", bars)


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
LSI = Algorithm(
    id="lsi",
    name="Latent semantic indexing",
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
    holds_out=False,
)
