"""What text naive Bayes says and works out at each kind of step."""

import numpy as np

from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.staged import brief, fixed
from mlviz.algorithms.text.bag import Bag
from mlviz.algorithms.text.naive.fit import log_joint
from mlviz.algorithms.text.naive.reading import (
    Now,
    leading_pair,
    log_odds_terms,
    name,
    smoothed_cell,
    worked_document,
)
from mlviz.algorithms.text.pages import is_tiny, names_of, word_index
from mlviz.arrays import Ints
from mlviz.maths import Formula, Index, Symbol, argmax, exp, indicator, ln, maximum, product, total
from mlviz.maths.working import MOST_ENTRIES
from mlviz.scene.words import count, number, percent

LEAST_SCORE = -600  # the exponential of anything much lower is 0 in floating point
SCORE = "score: the log of prior × likelihood"


def _classes(now: Now, chosen: int = 0) -> Index:
    names = [name(now, label) for label in range(len(now.state.prior))]
    return Index.of("k", "class", names, chosen)


def _words(X: Bag, words: Ints) -> Index:
    return word_index(X, words).called("j")


def _prior(now: Now, k: Index) -> Symbol:
    return Symbol("P(C_{<k>})", "prior", now.code.prior, k)


def _likelihood(now: Now, k: Index, j: Index) -> Symbol:
    values = now.code.likelihood[:, j.numbers - 1]
    return Symbol(r"P(w_{<j>} \mid C_{<k>})", "likelihood of the word", values, (k, j))


@phase("Estimate the priors")
def prior(now: Now) -> Account:
    state = now.state
    label = int(state.sizes.argmax())
    yield (
        f"Of {count(state.sizes.sum(), 'training document')}, {state.sizes[label]:,} are "
        f"{name(now, label)}: a prior of {percent(state.prior[label])}. Until words are "
        "counted, that class is the prediction for every document."
    )
    k = _classes(now, label)
    n_k = Symbol("n", "the number of documents in the class", now.code.sizes, k)
    yield (n := Formula("n", "number of training documents", total(k, n_k)))
    yield Formula("P(C_{<k>})", "prior", n_k / n, now.code.prior, each=k)


@phase("Count the words")
def count_words(now: Now) -> Account:
    state, code, X, row = now.state, now.code, now.state.X, worked_document(now)
    label, size = int(state.Y[:, row].argmax()), int(state.batch.sum())
    added = count(int(X.value[state.batch[X.doc]].sum()), "word")
    what = f"{size:,} more documents add {added} to the counts of their classes"
    if size == 1:
        what = f"Document {row + 1} adds its {added} to the counts of {name(now, label)}"
    yield f"{what}. In a bag of words only the counts matter, not the order."

    words = np.arange(len(X.words)) if is_tiny(X) else X.word[X.cells_of(row)][:MOST_ENTRIES]
    words = words if len(words) else X.commonest[:1]
    members, labels = np.flatnonzero(state.batch & state.Y[label]), names_of(X, words)
    i, k = now.rows.at(row).only(members, r"i \in B"), _classes(now).only([label])
    counted = X.corner(members[-1] + 1, words).T[members]
    x = Symbol("x", "the document's word counts", counted, i, labels=labels)
    cells = np.ix_(np.array([label]), words)
    old, new = (rf"N^{{\text{{{age}}}}}_{{<k>,:}}" for age in ("old", "new"))
    meaning = "the class's row of word counts before this step"
    N = Symbol(old, meaning, code.before.counts[cells], k, labels=labels)
    meaning = "the class's new counts" + ("" if is_tiny(X) else " of the document's words")
    if len(i) == 1:
        yield Formula(new, meaning, N + x, code.counts[cells][None], over=(i, k), labels=labels)
    else:
        meaning += ", from its batch B"
        yield Formula(new, meaning, N + total(i, x), code.counts[cells], labels=labels)


@phase("Apply Laplace smoothing")
def smooth(now: Now) -> Account:
    state, code, X, (label, word) = now.state, now.code, now.state.X, smoothed_cell(now)
    seen, size = int(state.counts[label, word]), int(state.counts[label].sum())
    yield (
        f"Laplace smoothing adds α = {number(now.params.alpha)} to each of {name(now, label)}'s "
        f"{count(len(X.words), 'count')}, so their total of {size:,} becomes "
        f"{number(state.totals[label])}. “{brief(X.words[word])}” occurs {count(seen, 'time')}, "
        f"and gets a likelihood of {number(state.likelihood[label, word])}"
        + ("." if seen else ", not 0.")
    )
    k, j, meaning = _classes(now, label), _words(X, np.array([word])), "the word's count in a class"
    every = Index("j", "word", np.arange(len(X.words)) + 1, word)
    summed = total(every, Symbol("N", meaning, code.counts, (k, every)))
    yield (N_k := Formula("N", "number of words in each class", summed, each=k))
    N = Symbol("N", meaning, code.counts[:, [word]], (k, j))
    alpha = Symbol(r"\alpha", "the smoothing", code.alpha)
    V = Symbol("V", "the size of the vocabulary", len(X.words))
    yield Formula(
        r"P(w_{<j>} \mid C_{<k>})",
        "likelihood of the word",
        (N + alpha) / (N_k + alpha * V),
        code.likelihood[:, [word]],
        each=k,
    )
    yield from _accuracy(now)


def _accuracy(now: Now) -> Account:
    state, code, row = now.state, now.code, worked_document(now)
    document, i, k = state.X.document(row), now.rows.only([row]), _classes(now, state.y_hat[row])
    j = _words(document, document.word)
    scores = log_joint(document, state.prior, state.likelihood)
    x = Symbol("x", "the word's count in the document", document.value[None], (i, j))
    if len(j):
        summed = ln(_prior(now, k)) + total(j, x * ln(_likelihood(now, k, j)))
        yield Formula("s", SCORE, summed, scores, over=(i, k), each=k)
    else:
        yield Formula("s", SCORE, ln(_prior(now, k)), scores[0], each=k)
    best = argmax(k, Symbol("s", SCORE, scores, (i, k)))
    yield Formula(r"\hat{y}", "predicted class", best, code.y_hat[[row]])

    rows = np.flatnonzero(now.data.taught)
    i = now.rows.at(row).only(rows)
    y_hat = Symbol(r"\hat{y}", "predicted class", code.y_hat[rows], i, among=k)
    y = Symbol("y", "the document's class", state.Y[:, rows].argmax(axis=0), i, among=k)
    n = Symbol("n", "the number of training documents", len(rows))
    correct = total(i, indicator(y_hat, "=", y))
    yield Formula(r"\text{accuracy}", now.loss_name, 1 / n * correct, now.loss)


def _log_odds(now: Now, tex: str) -> Formula:
    a, b = (
        Symbol(f"{tex}_{{{label + 1}}}", SCORE, now.code.scores[label])
        for label in leading_pair(now)
    )
    first, second = (label + 1 for label in leading_pair(now))
    meaning = f"log-odds of class {first} to class {second}"
    return Formula("L", meaning, a - b, log_odds_terms(now).sum())


@phase("Start from the priors")
def begin(now: Now) -> Account:
    (a, b), sizes, k = leading_pair(now), now.state.sizes, _classes(now)
    yield (
        f"Before any word of the message is read, the odds of {name(now, a)} to {name(now, b)} are "
        f"the prior odds, {sizes[a]:,} to {sizes[b]:,}: a log-odds of "
        f"{fixed(log_odds_terms(now)[0], '+')}."
    )
    yield Formula("s", SCORE, ln(_prior(now, k)), now.code.scores, each=k)
    yield _log_odds(now, "s")


@phase("Add a word's log likelihood")
def word(now: Now) -> Account:
    state, (a, b), terms, k = now.state, leading_pair(now), log_odds_terms(now), _classes(now)
    term, odds = terms[-1], fixed(terms.sum(), "+")
    if state.w is None:
        yield (
            f"“{brief(state.word)}” is in no training document, so it is out of the vocabulary and "
            f"is ignored. The log-odds stays at {odds}."
        )
        yield _log_odds(now, "s")
        return
    more, less = (a, b) if term >= 0 else (b, a)
    yield (
        f"The likelihood of “{brief(state.word)}” is {number(np.exp(abs(term)))} times as high in "
        f"{name(now, more)} as in {name(now, less)}, so the log-odds moves by {fixed(term, '+')} "
        f"to {odds}."
    )
    j = _words(state.X, np.array([state.w]))
    old = Symbol("s", "the score before this word", now.code.before.scores, k)
    new = old + ln(_likelihood(now, k, j))
    tex = r"s^{\text{new}}"
    yield Formula(f"{tex}_{{<k>}}", SCORE, new, now.code.scores[:, None], over=(k, j), each=k)
    yield _log_odds(now, tex)


@phase("Compute the posterior")
def predict(now: Now) -> Account:
    state, code, best = now.state, now.code, int(now.state.prediction)
    known = [state.vocabulary[word] for word in state.message if word in state.vocabulary]
    posterior = percent(state.posterior[best]) if state.posterior[best] < 0.999 else "over 99.9%"
    how = "The words were taken as independent given the class: that is the naive assumption."
    if not known:
        how = "It has no known word, so the prior decides. Type a message of your own."
    yield f"The message is classified as {name(now, best)}, with a posterior of {posterior}. {how}"

    k, j = _classes(now, best), _words(state.X, np.array(known, dtype=int))
    if state.scores.max() > LEAST_SCORE:
        joint = Formula(
            "P(C_{<k>}, m)",
            "prior × likelihood of the message m",
            _prior(now, k) * product(j, _likelihood(now, k, j)) if known else _prior(now, k),
            np.exp(state.scores),
            each=k,
        )
    else:
        s = Symbol("s", SCORE, code.scores, k)
        meaning = "prior × likelihood, divided by the largest, since all are tiny"
        joint = Formula("J", meaning, exp(s - maximum(k, s)), code.joint, each=k)
    yield joint
    tex = r"P(C_{<k>} \mid m)"
    yield Formula(
        tex, "posterior, by Bayes' theorem", joint / total(k, joint), code.posterior, each=k
    )
    largest = argmax(k, Symbol(tex, "posterior, by Bayes' theorem", code.posterior, k))
    yield Formula(r"\hat{y}", "predicted class", largest, code.prediction)
