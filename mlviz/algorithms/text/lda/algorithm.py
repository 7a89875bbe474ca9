"""LDA: words that change colour until the topics stand out."""

from typing import Any, TypeAlias

import numpy as np

from mlviz.algorithms.legacy import Algorithm, Ending, Example, Formula, Moment, Phase
from mlviz.algorithms.staged import Told, brief, part, staged
from mlviz.algorithms.text.bag import count_words, unreadable
from mlviz.algorithms.text.lda.fit import Params, State, fit, main_topics, normal, predict
from mlviz.algorithms.text.pages import MOST_SHOWN, describer, opening, sample, word_id
from mlviz.arrays import Ints
from mlviz.data.corpus import Corpus
from mlviz.scene.panels import Bar, Bars, Grid, Panel, Passage, Passages, Table, Word
from mlviz.scene.words import column, count, number, percent, tex

Now: TypeAlias = Moment[Corpus, Params, State]
MOST_SHARES = 20_000_000  # filled cells x topics
MOST_TOPICS_SHOWN = 10
UPDATE = r"z_k \propto (n_{d,k} + \alpha) \, \frac{n_{k,w} + \beta}{n_k + V \beta}"


def explain(now: Now) -> Any:
    state, cell = now.state, focus(now)
    below = mixtures(now) if cell is None else pulls(now, cell)
    return staged(
        tell(now, cell),
        ((documents(now, cell),), (top_words(now), below)),
        lambda: topic_bars(now),
        (("Perplexity", number(state.perplexity)), ("Round", str(state.round))),
        describer(now.data),
    )


def focus(now: Now) -> int | None:
    """The cell on show that is about to change the most."""
    state = now.state
    if not state.pulls or not state.shares.size:
        return None
    wanted = normal(state.pulls[0] * state.pulls[1])
    change = (wanted - state.shares).max(axis=0)
    bag, order = state.bag, np.argsort(-change).tolist()

    def visible(cell: int) -> bool:
        shown = opening(now.data.texts[bag.doc[cell]], Word)
        return Word(brief(bag.words[bag.word[cell]])) in shown

    return int(next(filter(visible, order), order[0]))


def topics_shown(now: Now) -> range:
    return range(min(now.params.n_components, MOST_TOPICS_SHOWN))


def best_words(now: Now, topic: int, most: int) -> Ints:
    weights = now.state.components[topic]
    best = np.argpartition(-weights, min(most, len(weights)) - 1)[:most]
    return np.asarray(best[np.lexsort((best, -weights[best]))])


def documents(now: Now, cell: int | None) -> Passages:
    state, bag, k = now.state, now.state.bag, now.params.n_components
    topic = state.shares.argmax(axis=0)
    sureness = (k * state.shares.max(axis=0) - 1) / (k - 1) if k > 1 else np.ones(len(topic))
    touched = np.arange(len(topic)) == cell
    if state.phase == "move" and state.before is not None:
        touched = topic != state.before.argmax(axis=0)

    def passage(row: int) -> Passage:
        cells = range(bag.cells_before(row), bag.cells_before(row + 1))
        at = {bag.words[bag.word[c]]: c for c in cells}

        def dress(word: str) -> Word:
            if (c := at.get(word)) is None:
                return Word(word)
            return Word(word, int(topic[c]), 0.2 + 0.8 * sureness[c], bool(touched[c]))

        return Passage((Word(f"{row + 1}."), *opening(now.data.texts[row], dress)), id=row)

    rows = range(min(len(now.data), MOST_SHOWN))
    title = "Each word's main topic" + part(len(rows), len(now.data), "rows")
    return Passages("documents", title, tuple(map(passage, rows)))


def top_words(now: Now) -> Passages:
    state, shown = now.state, topics_shown(now)
    most = 5 if len(shown) <= 3 else 3

    def passage(k: int) -> Passage:
        best, weights = best_words(now, k, most), state.components[k]
        words = (
            Word(brief(state.bag.words[w], 12), k, weights[w] / weights[best[0]]) for w in best
        )
        return Passage((Word(f"{k + 1}."), *words), k)

    title = "Top words of each topic" + part(len(shown), now.params.n_components, "topics")
    return Passages("topics", title, tuple(map(passage, shown)))


def mixtures(now: Now) -> Grid:
    shown = topics_shown(now)
    shares = now.state.mixtures[: len(shown), :MOST_SHOWN].T
    return Grid(
        "mixtures",
        "Each document's mixture",
        shares,
        lambda row, k: f"{shares[row, k]:.0%}",
        tuple(str(row + 1) for row in range(len(shares))),
        tuple(f"topic {k + 1}" if len(shown) < 6 else str(k + 1) for k in shown),
        np.broadcast_to(np.array(shown), shares.shape),
        row_ids=tuple(range(len(shares))),
    )


def pulls(now: Now, cell: int) -> Table:
    state, bag = now.state, now.state.bag
    doc, word = (pull[:, cell] for pull in state.pulls)
    wanted = normal(doc * word)
    shown = np.sort(np.argsort(-wanted)[:6]).tolist()
    return Table(
        "pulls",
        f"“{brief(bag.words[bag.word[cell]])}” in document {bag.doc[cell] + 1}",
        ("Topic", "Document", "× Word", "→ Share"),
        tuple((str(k + 1), *(percent(p[k]) for p in (doc, word, wanted))) for k in shown),
        tuple(shown),
        chosen=shown.index(int(wanted.argmax())),
    )


def topic_bars(now: Now) -> tuple[Panel, ...]:
    topics, words, shown = now.state.topics, now.state.bag.words, topics_shown(now)

    def bars(k: int) -> tuple[Bar, ...]:
        return tuple(
            Bar(brief(words[w]), topics[k, w], percent(topics[k, w]), k, word_id(now.data, w))
            for w in best_words(now, k, max(21 // len(shown), 3))
        )

    return tuple(Bars(f"topic {k}", f"Topic {k + 1}: chance of each word", bars(k)) for k in shown)


def tell(now: Now, cell: int | None) -> Told:
    state, bag, k = now.state, now.state.bag, now.params.n_components
    if state.phase == "start":
        return (
            f"Each of the {count(int(bag.value.sum()), 'word')} is shared at random among "
            f"{count(k, 'topic')}, and takes the colour of its largest share. No label is used.",
            Formula(r"\sum_k z_k = 1", f"K = {k}, V = {len(bag.words)}"),
        )
    if cell is not None:
        doc, word = (pull[:, cell] for pull in state.pulls)
        wanted = normal(doc * word)
        best = int(wanted.argmax())
        return (
            f"Where does “{brief(bag.words[bag.word[cell]])}” belong? Topic {best + 1} makes up "
            f"{percent(doc[best])} of the rest of its document, and gives the word a chance of "
            f"{percent(word[best])}. Multiplied, they give it a share of {percent(wanted[best])}.",
            Formula(UPDATE, rf"{column(doc)} \odot {column(word)} \propto {column(wanted)}"),
        )
    if state.phase == "weigh":
        return "Each word weighs its document's topics against its own.", Formula(UPDATE)
    assert state.before is not None
    changed = int(np.sum(state.shares.argmax(axis=0) != state.before.argmax(axis=0)))
    return (
        f"Round {state.round}: words move towards the topics that their documents and their other "
        f"copies favour. {number(100 * state.moved, 2)}% of the shares moved, and "
        f"{count(changed, 'word')} here changed colour.",
        Formula(UPDATE, rf"\text{{perplexity}} = {tex(state.perplexity, 4)}"),
    )


def conclude(now: Now) -> str:
    rounds = count(now.state.round, "round")
    if now.ending is Ending.CONVERGED:
        return (
            f"Converged after {rounds}: the words have settled. Another seed may find other topics."
        )
    return f"Words were still moving between topics at the limit of {rounds}."


def objection(data: Corpus, params: Params) -> str:
    if reason := unreadable(data, params.stop_words):
        return reason
    most = MOST_SHARES // max(len(count_words(data, params.stop_words).value), len(data))
    if params.n_components > most:
        return f"A corpus of this size allows {count(most, 'topic')}. Use a sample of it."
    return ""


def learned(now: Now) -> dict[str, Any]:
    state = now.state
    return {
        "feature_names": state.bag.feature_names,
        "components": state.components,
        "doc_topics": state.mixtures.T,
        "n_iter": state.round,
    }


STORIES = sample("stories")
USUAL = {"stop_words": "english", "doc_topic_prior": 0.3, "topic_word_prior": 0.1}
ALGORITHM = Algorithm(
    id="topic-lda",
    tagline="Sees each document as a mixture of topics, and finds the topics.",
    needs="texts",
    params=Params,
    phases={
        "start": Phase("Colour at random"),
        "weigh": Phase("Weigh one word", detail=True),
        "move": Phase("Recolour the words"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": state.perplexity},
    curve_label="perplexity",
    learned=learned,
    metrics=lambda now: {"perplexity": now.state.perplexity},
    example=Example(STORIES, USUAL, speed=2),
    presets={
        "Too many topics": Example(STORIES, USUAL | {"n_components": 6}, speed=15),
        "Stop words kept": Example(STORIES, USUAL | {"stop_words": "none"}),
    },
    objection=objection,
    fitted=lambda state: main_topics(state.bag, state.mixtures),
    predict=lambda now, texts: predict(now.state, now.params, texts),
    carries_on=False,
    has_test_set=False,
)
