"""The panels of LSI."""

from typing import TypeAlias

import numpy as np

from mlviz.algorithms.legacy import Moment
from mlviz.algorithms.staged import brief, fixed, flat, map_bounds, part
from mlviz.algorithms.text.lsi.fit import Params, State
from mlviz.algorithms.text.pages import MOST_SHOWN, opening, word_id
from mlviz.algorithms.text.tokens import words_of
from mlviz.arrays import Bools, Ints
from mlviz.data.corpus import Corpus
from mlviz.scene.marks import Arrow, Dots, Labels, Lines, Mark, Role, segments
from mlviz.scene.panels import Bar, Bars, Grid, Passage, Passages, Plot, Word
from mlviz.scene.words import count, number

Now: TypeAlias = Moment[Corpus, Params, State]
MOST_ROWS, MOST_COLUMNS = 16, 10
MOST_DOTS = 1500
MOST_MAPPED_WORDS = 30
WORD = 4  # the words' colour, dark enough to read
CLOSE = 0.7  # a cosine that counts as found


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
