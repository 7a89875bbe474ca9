"""What text naive Bayes draws: counts that fill, and then a message whose words move the odds."""

import numpy as np

from mlviz.algorithms.staged import brief, fixed, part
from mlviz.algorithms.text.naive.reading import (
    MOST_ROWS,
    Now,
    leading_pair,
    log_odds_terms,
    name,
    smoothed_cell,
    whole_message,
    words_read,
    worked_document,
)
from mlviz.algorithms.text.pages import MOST_SHOWN, describer, is_tiny, opening, row_number, word_id
from mlviz.arrays import Bounds, Ints
from mlviz.scene.marks import Arrow, Boxes, Labels, Lines, Mark
from mlviz.scene.panels import Bar, Bars, Grid, Panel, Passage, Passages, Plot, Word
from mlviz.scene.scene import Scene
from mlviz.scene.words import number, percent

PAGE = 12  # words of the message that are shown at once
MOST_COLUMNS = 10
FULL_TINT = 1.6  # a log likelihood ratio
COUNTING = "prior", "count_words"


def draw(now: Now) -> Scene:
    state, classifying = now.state, "scores" in now.state
    columns: tuple[tuple[Panel, ...], ...]
    if classifying:
        inputs = (documents(now),) if is_tiny(state.X) else ()
        columns = (message(now), waterfall(now)), (*inputs, table(now, False), posteriors(now))
    elif state.phase == "smooth" and is_tiny(state.X):
        columns = (documents(now),), (table(now, True), table(now, False))
    else:
        columns = (documents(now),), (table(now, state.phase in COUNTING),)
    tested = [("Test accuracy", number(each)) for each in scores_on_test_set(now).values()]
    off_stage = classifying and not is_tiny(state.X)
    return Scene(
        panels=lambda: (documents(now), ratios(now)) if off_stage else (ratios(now),),
        figures=(*tested, ("Vocabulary", f"{len(state.X.words):,}")),
        columns=columns,
        describe=describer(now.data),
    )


def fitted(now: Now) -> Ints:
    return np.asarray(now.data.classes[now.state.y_hat])


def scores_on_test_set(now: Now) -> dict[str, float]:
    data = now.data
    if not (rows := data.is_test & (data.y >= 0)).any():
        return {}
    return {"test_accuracy": np.mean(fitted(now)[rows] == data.y[rows])}


def page(now: Now) -> slice:
    """The part of the message that is being read."""
    first = max(words_read(now) - PAGE, 0)
    return slice(first, first + PAGE)


def documents(now: Now) -> Passages:
    data, state, vocabulary = now.data, now.state, now.state.X.vocabulary
    counting = state.phase == "count_words"
    worked = worked_document(now) if counting or state.phase == "smooth" else None
    last = np.flatnonzero(state.batch)[-1] if counting else len(data)

    def passage(row: int) -> Passage:
        label, done = int(data.y[row]), data.taught[row] and row <= last and state.phase != "prior"

        def dress(word: str) -> Word:
            if not counting and done and word in vocabulary:
                logs = np.log(state.likelihood[:, vocabulary[word]])
                lead = float(np.diff(np.sort(logs)[-2:])[0])
                return Word(word, int(data.classes[logs.argmax()]), lead / FULL_TINT)
            return Word(word, label, 0.5, counting and state.batch[row]) if done else Word(word)

        notes = [f"({brief(data.class_names[label])})"] if label >= 0 and is_tiny(state.X) else []
        notes += ["(test)"] * int(data.is_test[row])
        words = row_number(row, worked), *opening(data.texts[row], dress), *map(Word, notes)
        return Passage(words, label, row)

    rows = range(min(len(data), MOST_SHOWN))
    title = "Labelled documents" if state.phase in COUNTING else "Each word's likeliest class"
    title += part(len(rows), len(data), "rows")
    return Passages("documents", title, tuple(map(passage, rows)))


def table(now: Now, of_counts: bool) -> Grid:
    """The counts or the likelihoods, with a row for each word and a column for each class."""
    state, X, classes = now.state, now.state.X, now.data.classes
    words: Ints = np.arange(len(X.words)) if is_tiny(X) else X.commonest[:MOST_ROWS]
    shown = np.sort(np.argsort(-state.sizes, kind="stable")[:MOST_COLUMNS])
    title = ("Word counts" if of_counts else "Likelihoods") + part(
        len(words), len(X.words), "words"
    )
    typed = dict.fromkeys(state.message[page(now)] if "message" in state else ())
    if known := [X.vocabulary[word] for word in typed if word in X.vocabulary]:
        words, title = np.array(known), "Likelihoods of the message's words"
    values = (state.counts if of_counts else state.likelihood)[np.ix_(shown, words)].T
    touched = np.zeros(values.shape, dtype=bool)
    if state.phase == "count_words":
        touched = (state.counts != state.before.counts)[np.ix_(shown, words)].T
    elif state.phase == "word":
        touched[words == state.w] = True
    elif state.phase == "smooth":
        k, w = smoothed_cell(now)
        touched = np.outer(words == w, shown == k)
    return Grid(
        "counts" if of_counts else "likelihood",
        title,
        values / max(values.max(), 3 * of_counts),
        lambda row, column: number(values[row, column], 3 if len(shown) <= 4 else 2),
        tuple(brief(X.words[w]) for w in words),
        tuple(name(now, k) for k in shown),
        np.broadcast_to(classes[shown], values.shape),
        touched=touched,
        row_ids=tuple(word_id(now.data, w) for w in words),
    )


def message(now: Now) -> Passages:
    state, terms = now.state, log_odds_terms(now)[1:]
    a, b = now.data.classes[list(leading_pair(now))].tolist()
    words = [
        Word(brief(word), a if terms[n] > 0 else b, abs(terms[n]) / FULL_TINT)
        if n < len(terms)
        else Word(brief(word))
        for n, word in enumerate(state.message)
    ]
    if state.phase == "word":
        words[state.position] = words[state.position]._replace(touched=True)
    shown = tuple(words[page(now)])
    title = "Your message" + part(len(shown), len(words), "words")
    hint = "" if shown else "type one on the left"
    return Passages("message", title, (Passage(shown or (Word("(empty)"),)),), hint=hint)


def waterfall(now: Now) -> Plot:
    """A row for each word, whose bar starts where the one above it ended."""
    (a, b), terms, first = leading_pair(now), log_odds_terms(now), page(now).start
    roles = now.data.classes[[a, b]].tolist()
    added = whole_message(now)
    whole = np.cumsum(added[:, a] - added[:, b])
    extent, rows = max(1.15 * np.abs(whole).max(), 1), max(min(len(whole), PAGE + 1), 6)
    ends = np.cumsum(terms)[first:]
    starts, y = ends - terms[first:], -np.arange(len(ends), dtype=float)
    names = ["(prior)", *now.state.message][first : len(terms)]
    edges = np.column_stack(
        [np.minimum(starts, ends), np.maximum(starts, ends), y - 0.36, y + 0.36]
    )
    sides = np.where(ends > starts, *roles)
    marks: list[Mark] = [
        Boxes("terms", edges, sides),
        Lines("even", np.array([[[0, 0.6], [0, -rows]]]), "muted", 1.2, True, legend="even odds"),
        Labels(
            "words",
            np.column_stack([np.full(len(y), -1.8 * extent), y]),
            tuple(brief(word, 9) for word in names),
            size=15,
        ),
        Labels(
            "sides",
            np.array([[extent / 2, 1.1], [-extent / 2, 1.1]]),
            (f"{brief(name(now, a), 9)} →", f"← {brief(name(now, b), 9)}"),
            np.array(roles),
            15,
            centred=True,
        ),
    ]
    for n in np.flatnonzero(np.abs(ends - starts) > 0.02 * extent).tolist():
        latest = n == len(ends) - 1 and now.state.phase != "predict"
        tail, tip = np.array([starts[n], y[n]]), np.array([ends[n], y[n]])
        key = f"term {first + n}"
        marks.append(Arrow(key, tail, tip, "accent" if latest else int(sides[n]), width=3))
    return Plot(
        "odds",
        f"Log-odds: {fixed(ends[-1], '+')}",
        tuple(marks),
        Bounds(-1.8 * extent, extent, 0.4 - rows, 1.8),
        f"log-odds of {name(now, a)} to {name(now, b)}",
        ticks=False,
    )


def posteriors(now: Now) -> Bars:
    scores, classes = now.state.scores, now.data.classes
    p = np.exp(scores - np.logaddexp.reduce(scores))
    shown = np.sort(np.argsort(-p)[:4])
    bars = tuple(Bar(name(now, k), p[k], percent(p[k]), int(classes[k])) for k in shown)
    title = {"begin": "Prior", "word": "Posterior so far"}.get(now.state.phase, "Posterior")
    return Bars("posterior", title + part(len(shown), len(p), "classes"), bars)


def ratios(now: Now) -> Bars:
    state, (a, b) = now.state, leading_pair(now)
    ratio = np.log(state.likelihood[a]) - np.log(state.likelihood[b])
    order = np.argsort(-ratio, kind="stable")
    bars = tuple(
        Bar(
            brief(state.X.words[w]),
            ratio[w],
            fixed(ratio[w], "+"),
            int(now.data.classes[a if ratio[w] > 0 else b]),
            word_id(now.data, w),
        )
        for w in dict.fromkeys([*order[:6].tolist(), *order[-6:].tolist()])
    )
    title = f"Log likelihood ratios, {name(now, a)} to {name(now, b)}"
    return Bars("ratios", title + part(len(bars), len(ratio), "words"), bars)
