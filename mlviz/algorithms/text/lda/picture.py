"""What LDA draws: words that change colour until the topics stand out."""

from functools import partial

import numpy as np

from mlviz.algorithms.staged import brief, part
from mlviz.algorithms.text.lda.reading import Now, is_shown, topics, worked_cell
from mlviz.algorithms.text.pages import MOST_SHOWN, describer, opening, row_number, word_id
from mlviz.arrays import Ints
from mlviz.scene.panels import Bar, Bars, Grid, Panel, Passage, Passages, Table, Word
from mlviz.scene.scene import Scene
from mlviz.scene.words import number, percent

MOST_TOPICS_SHOWN = 10
MOST_TABULATED = 10  # cells, in a corpus whose responsibilities are all on the stage


def draw(now: Now) -> Scene:
    state, cell = now.state, worked_cell(now)
    conditioning = state.phase == "condition" and is_shown(now, cell)
    tiny = len(state.X.word) <= MOST_TABULATED and len(now.data) <= MOST_SHOWN
    return Scene(
        panels=partial(topic_bars, now),
        figures=(("Iteration", str(iterations(now))),),
        columns=(
            (documents(now, cell), responsibilities(now, cell))
            if tiny
            else (documents(now, cell),),
            (top_words(now), factors(now, cell) if conditioning else proportions(now)),
        ),
        describe=describer(now.data),
    )


def iterations(now: Now) -> int:
    return int(vars(now.state).get("iteration", 0))


def topics_shown(now: Now) -> range:
    return range(min(now.state.K, MOST_TOPICS_SHOWN))


def topic_names(now: Now) -> tuple[str, ...]:
    shown = topics_shown(now)
    return tuple(f"topic {k + 1}" if len(shown) < 6 else str(k + 1) for k in shown)


def best_words(now: Now, topic: int, most: int) -> Ints:
    weights = now.state.n_word[topic]
    best = np.argpartition(-weights, min(most, len(weights)) - 1)[:most]
    return np.asarray(best[np.lexsort((best, -weights[best]))])


def documents(now: Now, cell: int) -> Passages:
    state, X, K = now.state, now.state.X, now.state.K
    topic = state.shown.argmax(axis=0)
    certainty = (K * state.shown.max(axis=0) - 1) / (K - 1) if K > 1 else np.ones(len(topic))
    touched = (np.arange(len(topic)) == cell) & (state.phase == "condition")
    if state.phase == "update":
        touched = topic != state.before.shown.argmax(axis=0)

    def passage(row: int) -> Passage:
        at = {X.words[X.word[c]]: c for c in range(len(topic))[X.cells_of(row)]}

        def dress(word: str) -> Word:
            if (c := at.get(word)) is None:
                return Word(word)
            return Word(word, int(topic[c]), 0.2 + 0.8 * certainty[c], bool(touched[c]))

        return Passage((row_number(row, X.doc[cell]), *opening(now.data.texts[row], dress)), id=row)

    rows = range(min(len(now.data), MOST_SHOWN))
    title = "Each word's main topic" + part(len(rows), len(now.data), "rows")
    return Passages("documents", title, tuple(map(passage, rows)))


def responsibilities(now: Now, cell: int) -> Grid:
    X, shown = now.state.X, topics_shown(now)
    gamma = now.state.shown[: len(shown)].T
    return Grid(
        "gamma",
        "Responsibilities γ" + part(len(shown), now.state.K, "topics"),
        gamma,
        lambda row, k: f"{gamma[row, k]:.3f}",
        tuple(
            f"{'▶ ' * (c == cell)}{X.doc[c] + 1}. {brief(X.words[w])}" for c, w in enumerate(X.word)
        ),
        topic_names(now),
        np.broadcast_to(np.array(shown), gamma.shape),
        row_ids=tuple(X.doc.tolist()),
    )


def top_words(now: Now) -> Passages:
    state, shown = now.state, topics_shown(now)
    most = 5 if len(shown) <= 3 else 3

    def passage(k: int) -> Passage:
        best = best_words(now, k, most)
        weights = state.n_word[k, best] + state.beta
        words = (
            Word(brief(state.X.words[w], 12), k, weight / weights[0])
            for w, weight in zip(best, weights, strict=True)
        )
        return Passage((Word(f"{k + 1}."), *words), k)

    title = "Top words of each topic" + part(len(shown), state.K, "topics")
    return Passages("topics", title, tuple(map(passage, shown)))


def proportions(now: Now) -> Grid:
    shown = topics_shown(now)
    theta = now.state.theta[: len(shown), :MOST_SHOWN].T
    return Grid(
        "theta",
        "Topic proportions θ" + part(len(theta), len(now.data), "rows"),
        theta,
        lambda row, k: f"{theta[row, k]:.0%}",
        tuple(str(row + 1) for row in range(len(theta))),
        topic_names(now),
        np.broadcast_to(np.array(shown), theta.shape),
        row_ids=tuple(range(len(theta))),
    )


def factors(now: Now, cell: int) -> Table:
    X = now.state.X
    a, b, p = (factor[:, cell] for factor in now.state.factors)
    shown = np.sort(np.argsort(-p)[:6]).tolist()
    return Table(
        "factors",
        f"“{brief(X.words[X.word[cell]])}” in document {X.doc[cell] + 1}",
        ("Topic", "Count a", "P(word) b", "P(topic) p"),
        tuple((str(k + 1), number(a[k]), number(b[k]), percent(p[k])) for k in shown),
        tuple(shown),
        chosen=shown.index(int(p.argmax())),
    )


def topic_bars(now: Now) -> tuple[Panel, ...]:
    phi, words, shown = topics(now), now.state.X.words, topics_shown(now)

    def bars(k: int) -> tuple[Bar, ...]:
        return tuple(
            Bar(brief(words[w]), phi[k, w], percent(phi[k, w]), k, word_id(now.data, w))
            for w in best_words(now, k, max(21 // len(shown), 3))
        )

    return tuple(
        Bars(f"topic-{k + 1}", f"Topic {k + 1}: word probabilities φ", bars(k)) for k in shown
    )
