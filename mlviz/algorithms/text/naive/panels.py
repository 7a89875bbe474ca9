"""The panels of text naive Bayes."""

from typing import TypeAlias

import numpy as np

from mlviz.algorithms.legacy import Moment
from mlviz.algorithms.staged import brief, fixed, part
from mlviz.algorithms.text.naive.fit import Params, State
from mlviz.algorithms.text.pages import MOST_SHOWN, opening, word_id
from mlviz.algorithms.text.tokens import words_of
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.data.corpus import Corpus
from mlviz.scene.marks import Arrow, Boxes, Labels, Lines, Mark
from mlviz.scene.panels import Bar, Bars, Grid, Passage, Passages, Plot, Word
from mlviz.scene.words import number

Now: TypeAlias = Moment[Corpus, Params, State]
PAGE = 12  # words of the message that are shown at once
MOST_ROWS, MOST_COLUMNS = 20, 10
FULL_PUSH = 1.6


def name(now: Now, k: int) -> str:
    return brief(now.data.class_names[now.state.model.classes[k]])


def chances(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())


def whole_message(now: Now) -> Floats:
    """What the prior and then each word adds to each class, for laying out the steps to come."""
    model = now.state.model
    found = map(model.bag.position.get, words_of(now.params.message))
    nothing = np.zeros(len(model.classes))
    return np.array(
        [model.log_prior, *(nothing if w is None else model.log_p[:, w] for w in found)]
    )


def rivals(now: Now) -> tuple[int, int]:
    """The two classes that end up ahead, in an order that does not give the winner away."""
    first, second = sorted(np.argsort(-whole_message(now).sum(axis=0), kind="stable")[:2].tolist())
    return second, first


def pushes(now: Now) -> Floats:
    """How the prior and each word read so far moved the log-odds."""
    a, b = rivals(now)
    return np.diff([score[a] - score[b] for score in now.state.scores], prepend=0)


def rarest(now: Now) -> tuple[int, int]:
    """The class and common word for which smoothing matters most."""
    model = now.state.model
    words = model.bag.commonest[:MOST_ROWS]
    k, row = divmod(int(model.counts[:, words].argmin()), len(words))
    return k, int(words[row])


def page(now: Now) -> slice:
    """The part of the message that is being read."""
    first = max(len(now.state.scores) - 1 - PAGE, 0)
    return slice(first, first + PAGE)


def documents(now: Now) -> Passages:
    data, state, model = now.data, now.state, now.state.model
    counted = state.batch.max(initial=-1)

    def passage(row: int) -> Passage:
        label, done = int(data.y[row]), data.taught[row] and row <= counted
        touched = state.phase == "count" and row in state.batch

        def dress(word: str) -> Word:
            if state.phase != "count" and done and word in model.bag.position:
                log_p = model.log_p[:, model.bag.position[word]]
                lead = float(np.diff(np.sort(log_p)[-2:])[0])
                return Word(word, int(model.classes[log_p.argmax()]), lead / FULL_PUSH)
            return Word(word, label, 0.5, touched) if done else Word(word)

        note = (Word("(held out)"),) if data.is_test[row] else ()
        return Passage(opening(data.texts[row], dress) + note, label, row)

    rows = range(min(len(data), MOST_SHOWN))
    title = "Labelled documents" if state.phase in ("prior", "count") else "Where each word points"
    title += part(len(rows), len(data), "rows")
    return Passages("documents", title, tuple(map(passage, rows)))


def tallies(now: Now) -> Grid:
    state, model, bag = now.state, now.state.model, now.state.model.bag
    words: Ints = bag.commonest[:MOST_ROWS]
    shown = np.sort(np.argsort(-model.sizes, kind="stable")[:MOST_COLUMNS])
    title = "Counts" if state.phase in ("prior", "count") else "Chance of a word"
    title += part(len(words), len(bag.words), "words")
    typed = words_of(now.params.message)
    known = [bag.position[word] for word in dict.fromkeys(typed[page(now)]) if word in bag.position]
    if state.scores and known:
        words, title = np.array(known), "Chance of each word in each class"
    counts, p = model.counts[np.ix_(shown, words)].T, np.exp(model.log_p[np.ix_(shown, words)]).T
    counting, touched = state.phase in ("prior", "count"), np.zeros(counts.shape, dtype=bool)
    if state.phase == "count" and len(state.batch) == 1:
        has = np.isin(words, bag.word[bag.doc == state.batch[0]])
        touched = np.outer(has, model.classes[shown] == now.data.y[state.batch[0]])
    elif state.phase == "word":
        touched[words == bag.position.get(typed[len(state.scores) - 2], -1)] = True
    elif state.phase == "smooth":
        k, w = rarest(now)
        touched = np.outer(words == w, shown == k)
    return Grid(
        "tallies",
        title,
        counts / max(counts.max(), 3) if counting else p / p.max(),
        lambda r, c: f"{counts[r, c]:.0f}" if counting else f"{number(100 * p[r, c], 2)}%",
        tuple(brief(bag.words[w]) for w in words),
        tuple(name(now, k) for k in shown),
        np.broadcast_to(model.classes[shown], counts.shape),
        touched=touched,
        row_ids=tuple(word_id(now.data, w) for w in words),
    )


def message(now: Now) -> Passages:
    state, moves = now.state, pushes(now)[1:]
    a, b = state.model.classes[list(rivals(now))].tolist()
    words = [
        Word(brief(word), a if moves[n] > 0 else b, abs(moves[n]) / FULL_PUSH)
        if n < len(moves)
        else Word(brief(word))
        for n, word in enumerate(words_of(now.params.message))
    ]
    if state.phase == "word":
        words[len(moves) - 1] = words[len(moves) - 1]._replace(touched=True)
    shown = tuple(words[page(now)])
    title = "Your message" + part(len(shown), len(words), "words")
    return Passages("message", title, (Passage(shown or (Word("Type one on the left."),)),))


def waterfall(now: Now) -> Plot:
    """A row for each word, whose bar starts where the one above it ended."""
    (a, b), moves, first = rivals(now), pushes(now), page(now).start
    roles = now.state.model.classes[[a, b]].tolist()
    added = whole_message(now)
    whole = np.cumsum(added[:, a] - added[:, b])
    reach, rows = max(1.15 * np.abs(whole).max(), 1), max(min(len(whole), PAGE + 1), 6)
    ends = np.cumsum(moves)[first:]
    starts, y = ends - moves[first:], -np.arange(len(ends), dtype=float)
    names = ["(prior)", *words_of(now.params.message)][first : len(moves)]
    edges = np.column_stack(
        [np.minimum(starts, ends), np.maximum(starts, ends), y - 0.36, y + 0.36]
    )
    sides = np.where(ends > starts, *roles)
    marks: list[Mark] = [
        Boxes("pushes", edges, sides),
        Lines("even", np.array([[[0, 0.6], [0, -rows]]]), "muted", 1.2, True, legend="even odds"),
        Labels(
            "words",
            np.column_stack([np.full(len(y), -1.8 * reach), y]),
            tuple(brief(word, 9) for word in names),
            size=15,
        ),
        Labels(
            "sides",
            np.array([[reach / 2, 1.1], [-reach / 2, 1.1]]),
            (f"{brief(name(now, a), 9)} →", f"← {brief(name(now, b), 9)}"),
            np.array(roles),
            15,
            centred=True,
        ),
    ]
    for n in np.flatnonzero(np.abs(ends - starts) > 0.02 * reach).tolist():
        latest = n == len(ends) - 1 and now.state.phase != "verdict"
        tail, tip = np.array([starts[n], y[n]]), np.array([ends[n], y[n]])
        marks.append(Arrow(f"push {n}", tail, tip, "accent" if latest else int(sides[n]), width=3))
    title = f"Log-odds: {fixed(ends[-1], '+')}"
    bounds = Bounds(-1.8 * reach, reach, 0.4 - rows, 1.8)
    return Plot(
        "odds",
        title,
        tuple(marks),
        bounds,
        f"log-odds of {name(now, a)} to {name(now, b)}",
        ticks=False,
    )


def telling_words(now: Now) -> Bars:
    model, (a, b) = now.state.model, rivals(now)
    lean = model.log_p[a] - model.log_p[b]
    order = np.argsort(-lean, kind="stable")
    bars = tuple(
        Bar(
            brief(model.bag.words[w]),
            lean[w],
            fixed(lean[w], "+"),
            int(model.classes[a if lean[w] > 0 else b]),
            word_id(now.data, w),
        )
        for w in dict.fromkeys([*order[:6].tolist(), *order[-6:].tolist()])
    )
    return Bars("telling", f"Strongest pushes: {name(now, a)} against {name(now, b)}", bars)
