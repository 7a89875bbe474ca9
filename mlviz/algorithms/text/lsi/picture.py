"""What LSI draws: the matrix and its approximation, and a map of words and documents."""

from functools import partial

import numpy as np

from mlviz.algorithms.staged import brief, fixed, flat, map_bounds, part
from mlviz.algorithms.text.lsi.reading import CLOSE, MOST_ROWS, Now, approximation, worked_document
from mlviz.algorithms.text.pages import (
    MOST_SHOWN,
    describer,
    is_tiny,
    names_of,
    opening,
    row_number,
    word_id,
)
from mlviz.algorithms.text.tokens import words_of
from mlviz.arrays import Floats, Ints
from mlviz.scene.marks import Arrow, Dots, Labels, Lines, Mark, Role, segments
from mlviz.scene.panels import Bar, Bars, Grid, Panel, Passage, Passages, Plot, Word
from mlviz.scene.scene import Scene
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import number

MOST_COLUMNS = 10
MOST_DOTS = 1500
MOST_MAPPED_WORDS = 30
SPREAD_OUT = "height only separates the names"
WORD = 4  # the words' colour, dark enough to read


def draw(now: Now) -> Scene:
    state = now.state
    columns: tuple[tuple[Panel, ...], ...]
    if "U_k" in state:
        inputs = (matrix(now),) if is_tiny(state.X) else ()
        main = documents(now) if "cosines" in state else low_rank(now)
        columns = (*inputs, main), (concept_map(now),)
    else:
        columns = (documents(now),), (matrix(now),)
    return Scene(
        panels=partial(_panels, now),
        figures=(("Vocabulary", f"{len(state.X.words):,}"),),
        columns=columns,
        describe=describer(now.data),
    )


def _panels(now: Now) -> tuple[Panel, ...]:
    if "U_k" not in now.state:
        return (frequencies(now),)
    return singular_values(now), low_rank(now) if "cosines" in now.state else documents(now)


def shown_words(now: Now) -> Ints:
    """The commonest, in the order that they first appear, so that themes form blocks."""
    X = now.state.X
    if is_tiny(X):  # as in the formulas
        return np.arange(len(X.words))
    words = X.commonest[:MOST_ROWS]
    has = X.corner(min(X.documents, MOST_COLUMNS), words) > 0
    return np.asarray(words[np.argsort(has.argmax(axis=1), kind="stable")])


def documents(now: Now) -> Passages:
    data, state, cosines = now.data, now.state, vars(now.state).get("cosines")
    typed = set(words_of(state.query)) if cosines is not None else set()
    worked = worked_document(now)

    def dress(word: str) -> Word:
        return Word(word, "ink", 0, word in typed) if word in state.X.vocabulary else Word(word)

    def passage(row: int) -> Passage:
        lead = [row_number(row, worked)]
        if cosines is not None:
            sign: Role = "positive" if cosines[row] >= 0 else "negative"
            lead.insert(0, Word(fixed(cosines[row]), sign, abs(cosines[row])))
        return Passage((*lead, *opening(data.texts[row], dress)), id=row)

    order = np.arange(len(data)) if cosines is None else np.argsort(-cosines, kind="stable")
    rows = order[:MOST_SHOWN].tolist()
    titles = {"match": "Ranked by keywords", "search": "Ranked by concepts"}
    title = titles.get(state.phase, "Documents") + part(len(rows), len(data), "rows")
    return Passages("documents", title, tuple(map(passage, rows)))


def matrix(now: Now) -> Grid:
    title = "Term frequencies" if now.state.phase == "count_words" else "tf-idf matrix A"
    return _grid(now, "A", title)


def low_rank(now: Now) -> Grid:
    values = approximation(now, shown_words(now), slice(MOST_COLUMNS))
    return _grid(now, "approximation", f"Rank-{len(now.state.sigma_k)} approximation", values)


def _grid(now: Now, key: str, title: str, instead: Floats | None = None) -> Grid:
    """Of the matrix, or of other values in its place."""
    state, words, n = now.state, shown_words(now), min(len(now.data), MOST_COLUMNS)
    given, worked = state.A.corner(n, words), worked_document(now)
    values = given if instead is None else instead
    decimals = 0 if state.phase == "count_words" else 3 if n <= 5 else 1

    def text(row: int, column: int) -> str:
        value = round(values[row, column], decimals)
        return f"{value:.{decimals}f}".replace("-", "−") if value else ""

    whole = (len(words), n) == state.A.shape
    return Grid(
        key,
        title if whole else f"{title} (a corner)",
        values / (given.max() or 1),
        text,
        tuple(names_of(state.X, words)),
        tuple(f"{'▶' * (row == worked)}{row + 1}" for row in range(n)),
        faint=given == 0,
        row_ids=tuple(word_id(now.data, w) for w in words),
        column_ids=tuple(range(n)),
    )


def concept_map(now: Now) -> Plot:
    state, k = now.state, len(now.state.sigma_k)
    places, loadings = flat(state.D), flat(state.U_k)
    # Only directions are compared, so the words are stretched to lie about the documents.
    loadings *= 1.3 * np.hypot(*places.T).max() / np.hypot(*loadings.T).max()
    words = np.argsort(-np.hypot(*loadings.T), kind="stable")[:MOST_MAPPED_WORDS]
    rows, found = some_rows(len(now.data), MOST_DOTS), np.zeros(0, dtype=int)
    if "cosines" in state:
        best = np.argsort(-state.cosines, kind="stable")[:MOST_SHOWN]
        found = best[state.cosines[best] > (CLOSE if "q_k" in state else 0)]
        rows = np.union1d(rows, found)
    named = rows if len(rows) <= MOST_SHOWN else found
    names = [str(row + 1) for row in named] + [brief(state.X.words[w]) for w in words]
    if k == 1:  # each gets a line of its own, so that the names do not collide
        height = np.abs(loadings[words, 0]).max() / 2
        places[rows, 1] = height * np.linspace(-0.15, -1, len(rows))
        loadings[words, 1] = height * np.linspace(1, 0.15, len(words))
    bounds = map_bounds(places[rows], loadings[words])
    size = 10 if len(rows) < 100 else 4
    few = places[named]
    marks: list[Mark] = [
        Lines("rays", segments(few * [0, k == 1], few), 0, 1, opacity=0.3, glide=True),
        Dots(
            "documents",
            places[rows],
            0,
            "point",
            size,
            glide=True,
            ids=rows,
            legend="document",
            out_of=len(now.data),
        ),
        Dots(
            "words",
            loadings[words],
            WORD,
            "point",
            8,
            glide=True,
            ids=word_id(now.data, 0) + words,
            legend="word",
            out_of=len(loadings),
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
    if "q_k" in state and (tip := flat(state.q_k[None])[0]).any():
        # Only its direction matters, so it is drawn as far out as the documents.
        tip = tip / np.hypot(*tip) * np.hypot(*flat(state.D[rows]).T).max()
        marks.insert(0, Arrow("query", np.zeros(2), tip, "accent", legend="query"))
        bounds = map_bounds(places[rows], loadings[words], tip[None])
    title = "Words and documents" + part(min(k, 2), k, "concepts")
    y_label = "concept 2" if k > 1 else SPREAD_OUT
    return Plot("map", title, tuple(marks), bounds, "concept 1", y_label, True, ticks=False)


def singular_values(now: Now) -> Bars:
    values = now.state.sigma_k
    bars = tuple(
        Bar(f"concept {j + 1}", s, number(s), "positive") for j, s in enumerate(values[:10])
    )
    return Bars("sigma", "Singular values" + part(len(bars), len(values), "kept"), bars)


def frequencies(now: Now) -> Bars:
    state, X = now.state, now.state.X
    values, title = state.df, "Document frequency"
    if "idf" in state:
        values, title = state.idf, "Inverse document frequency"
    bars = tuple(
        Bar(brief(X.words[w]), values[w], number(values[w]), "positive", word_id(now.data, w))
        for w in X.commonest[:MOST_ROWS]
    )
    return Bars("frequencies", title + part(len(bars), len(values), "words"), bars)
