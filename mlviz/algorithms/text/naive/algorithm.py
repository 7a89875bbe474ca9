"""Text naive Bayes: tallies that fill, and then a message whose words push the odds."""

from typing import Any

import numpy as np

from mlviz.algorithms.legacy import Algorithm, Estimator, Example, Formula, Phase
from mlviz.algorithms.staged import Told, brief, fixed, part, staged
from mlviz.algorithms.text.bag import count_words, unreadable
from mlviz.algorithms.text.naive.fit import Params, fit
from mlviz.algorithms.text.naive.panels import (
    Now,
    chances,
    documents,
    message,
    name,
    pushes,
    rarest,
    rivals,
    tallies,
    telling_words,
    waterfall,
)
from mlviz.algorithms.text.pages import describer, sample
from mlviz.algorithms.text.tokens import PLAIN_WORD, words_of
from mlviz.data.corpus import Corpus
from mlviz.scene.panels import Bar, Bars, Panel
from mlviz.scene.words import count, number, percent, term, tex

MOST_CLASSES = 50
MOST_TALLIES = 5_000_000


def explain(now: Now) -> Any:
    state, found = now.state, metrics(now)
    stage: tuple[tuple[Panel, ...], ...] = (documents(now),), (tallies(now),)
    if state.scores:
        stage = (message(now), waterfall(now)), (tallies(now), verdict_bars(now))
    labels = {"accuracy": "Accuracy", "test_accuracy": "Held out"}
    figures = tuple((labels[key], percent(value)) for key, value in found.items())
    return staged(
        TELL[state.phase](now),
        stage,
        lambda: (documents(now), telling_words(now)) if state.scores else (telling_words(now),),
        (*figures, ("Words", f"{len(state.model.bag.words):,}")),
        describer(now.data),
    )


def verdict_bars(now: Now) -> Bars:
    p, classes = chances(now.state.scores[-1]), now.state.model.classes
    shown = np.sort(np.argsort(-p)[:4])
    bars = tuple(Bar(name(now, k), p[k], percent(p[k]), int(classes[k])) for k in shown)
    return Bars("chances", "Chances so far" + part(len(shown), len(p), "classes"), bars)


def tell_prior(now: Now) -> Told:
    sizes = now.state.model.sizes
    k, total = int(sizes.argmax()), sizes.sum()
    return (
        f"Of {count(total, 'labelled document')}, {sizes[k]:,} are {name(now, k)}: a prior of "
        f"{percent(sizes[k] / total)}. Until words are counted, that is the guess for everything.",
        Formula(
            r"P(c) = \frac{n_c}{n}", rf"\frac{{{sizes[k]}}}{{{total}}} = {tex(sizes[k] / total)}"
        ),
    )


def tell_count(now: Now) -> Told:
    model, batch = now.state.model, now.state.batch
    added = int(model.bag.value[np.isin(model.bag.doc, batch)].sum())
    what = f"{len(batch):,} more documents add {count(added, 'word')} to their classes' tallies"
    if len(batch) == 1:
        label = brief(now.data.class_names[now.data.y[batch[0]]])
        what = f"Document {batch[0] + 1} adds its {count(added, 'word')} to the {label} tally"
    total = int(model.counts.sum())
    return (
        f"{what}. Word order is thrown away: only the counts matter.",
        Formula(
            r"N_{c,w} \leftarrow N_{c,w} + x_w", rf"\sum N = {total - added} + {added} = {total}"
        ),
    )


def tell_smooth(now: Now) -> Told:
    model = now.state.model
    (k, w), alpha = rarest(now), now.params.alpha
    seen, p = int(model.counts[k, w]), float(np.exp(model.log_p[k, w]))
    return (
        f"Add α = {number(alpha)} to every count and divide by the class's total. "
        f"“{brief(model.bag.words[w])}” was seen {count(seen, 'time')} in {name(now, k)}, and "
        f"gets a chance of {number(100 * p, 2)}%" + ("." if seen else ", not 0."),
        Formula(
            r"P(w \mid c) = \frac{N_{c,w} + \alpha}{N_c + \alpha V}",
            rf"\frac{{{seen} + {tex(alpha)}}}{{{int(model.counts[k].sum())} + {tex(alpha)}"
            rf" \cdot {len(model.bag.words)}}} = {tex(p)}",
        ),
    )


def tell_begin(now: Now) -> Told:
    (a, b), sizes = rivals(now), now.state.model.sizes
    odds = pushes(now)[0]
    return (
        f"Before any word is read, the odds of {name(now, a)} against {name(now, b)} are those of "
        f"the training set, {sizes[a]:,} to {sizes[b]:,}: a log-odds of {fixed(odds, '+')}.",
        Formula(
            r"L = \log \frac{P(a)}{P(b)}", rf"\log \frac{{{sizes[a]}}}{{{sizes[b]}}} = {tex(odds)}"
        ),
    )


def tell_word(now: Now) -> Told:
    model, (a, b), moves = now.state.model, rivals(now), pushes(now)
    word, push, odds = words_of(now.params.message)[len(moves) - 2], moves[-1], moves.sum()
    symbols = r"L \leftarrow L + \log \frac{P(w \mid a)}{P(w \mid b)}"
    if (w := model.bag.position.get(word)) is None:
        return (
            f"“{brief(word)}” is in no training document, so it is passed over. The log-odds stays "
            f"at {fixed(odds, '+')}.",
            Formula(symbols, f"L = {tex(odds)}"),
        )
    p = np.exp(model.log_p[[a, b], w])
    more, less = (a, b) if push >= 0 else (b, a)
    return (
        f"“{brief(word)}” is {number(np.exp(abs(push)))} times as likely in {name(now, more)} as "
        f"in {name(now, less)}, so the log-odds moves by {fixed(push, '+')} to {fixed(odds, '+')}.",
        Formula(
            symbols,
            rf"{tex(odds - push)} + \log \frac{{{tex(p[0])}}}{{{tex(p[1])}}} = {tex(odds)}",
        ),
    )


def tell_verdict(now: Now) -> Told:
    scores = now.state.scores[-1]
    best, p = int(scores.argmax()), chances(scores)
    chance = percent(p[best]) if p[best] < 0.999 else "over 99.9%"
    how = "Every word was taken as independent evidence: that is the naive part."
    if not any(word in now.state.model.bag.position for word in words_of(now.params.message)):
        how = "It has no known word, so the prior decides. Type a message of your own."
    return (
        f"The message is called {name(now, best)}, with a chance of {chance}. {how}",
        Formula(
            r"P(c \mid m) = \frac{e^{s_c}}{\sum_k e^{s_k}}",
            rf"s_c = {term(scores[best])}, \quad P = {tex(p[best])}",
        ),
    )


TELL = {
    "prior": tell_prior,
    "count": tell_count,
    "smooth": tell_smooth,
    "begin": tell_begin,
    "word": tell_word,
    "verdict": tell_verdict,
}


def metrics(now: Now) -> dict[str, float]:
    data, found = now.data, {"accuracy": now.state.accuracy}
    if (tested := data.is_test & (data.y >= 0)).any():
        found["test_accuracy"] = np.mean(now.state.model.fitted[tested] == data.y[tested])
    return found


def learned(now: Now) -> dict[str, Any]:
    model = now.state.model
    return {
        "feature_names": model.bag.feature_names,
        "feature_count": model.counts,
        "feature_log_prob": model.log_p,
        "class_log_prior": model.log_prior,
    }


def conclude(now: Now) -> str:
    model = now.state.model
    return (
        f"Counted {count(int(model.counts.sum()), 'word')} in "
        f"{count(model.sizes.sum(), 'document')}. One pass is all the training there is."
    )


def objection(data: Corpus, params: Params) -> str:
    classes = len(data.classes)
    if not classes:
        return "No training document has a label. Type some in the Data tab."
    if classes == 1:
        label = brief(data.class_names[data.classes[0]])
        return f"Every training label is {label}. Add a second class to tell it from."
    if classes > MOST_CLASSES:
        return f"There are {classes:,} different labels, and the limit is {MOST_CLASSES}."
    if reason := unreadable(data, labelled=True):
        return reason
    if classes * len(count_words(data, labelled=True).words) > MOST_TALLIES:
        return f"Classes × different words may be up to {MOST_TALLIES:,}. Use fewer documents."
    return ""


MESSAGES = sample("messages")


def reference(data: Corpus, params: Params) -> tuple[Estimator, ...]:
    if not all(map(str.isascii, data.texts)):  # scikit-learn splits other scripts differently
        return ()
    return (
        Estimator("feature_extraction.text.CountVectorizer", {"token_pattern": PLAIN_WORD.pattern}),
        Estimator("naive_bayes.MultinomialNB", {"alpha": params.alpha}),
    )


ALGORITHM = Algorithm(
    id="text-naive-bayes",
    tagline="Counts words in each class, then lets each word push the odds.",
    needs="labelled texts",
    params=Params,
    phases={
        "prior": Phase("Count the classes"),
        "count": Phase("Count the words"),
        "smooth": Phase("Smooth the counts"),
        "begin": Phase("Start at the prior"),
        "word": Phase("Read a word"),
        "verdict": Phase("Give the verdict"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": state.accuracy},
    curve_label="training accuracy",
    learned=learned,
    metrics=metrics,
    example=Example(MESSAGES, {"message": "Team lunch? Click to win free pizza"}, speed=2),
    presets={
        "One word vetoes": Example(
            MESSAGES, {"message": "Free now? Free today? Free lunch", "alpha": 0.001}, speed=2
        ),
        "Three classes": Example(
            sample("stories"), {"message": "The star of the team scored in the cup"}, speed=2
        ),
    },
    objection=objection,
    fitted=lambda state: state.model.fitted,
    predict=lambda now, texts: now.state.model.predict(texts),
    carries_on=False,
    reference=reference,
)
