"""What LDA says and works out at each kind of step."""

from collections.abc import Iterator

import numpy as np

from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.staged import brief
from mlviz.algorithms.text.lda.fit import STEP_SIZE
from mlviz.algorithms.text.lda.reading import Now, is_shown, worked_cell
from mlviz.algorithms.text.pages import word_index
from mlviz.maths import Expr, Formula, Index, Symbol, exp, ln, total
from mlviz.maths.code import Code
from mlviz.scene.words import count, number, percent

IN_DETAIL = 3  # iterations; in later ones only Step into stops at one word's probabilities
GAMMA = "the topic's responsibility for the word in the document"
COUNT = "the word's count in the document"
IN_DOCUMENT = "expected count of the topic in the document"
OF_WORD = "expected count of the word in the topic"


class Worked:
    """The symbols for one word of one document."""

    def __init__(self, now: Now) -> None:
        state, code, X = now.state, now.code, now.state.X
        self.now, self.cell = now, worked_cell(now)
        self.row, self.word = int(X.doc[self.cell]), int(X.word[self.cell])
        self.cells = X.cells_of(self.row)
        self.i, self.w = now.rows.only([self.row]), word_index(X, X.word[[self.cell]])
        self.words = word_index(X, X.word[self.cells], self.word)
        self.k = Index.of("k", "topic", state.K, state.gamma[:, self.cell].argmax())
        self.x = Symbol("x", COUNT, code.X.value[None, self.cells], (self.i, self.words))
        self.alpha = Symbol(r"\alpha", "the document prior", code.alpha)
        self.beta = Symbol(r"\beta", "the topic prior", code.beta)
        self.V = Symbol("V", "the size of the vocabulary", len(X.words))
        self.n_topic = Symbol("n", "expected count of the topic", state.n_word.sum(axis=1), self.k)

    @property
    def over(self) -> tuple[Index, ...]:
        return self.i, self.w, self.k

    def here(self, variable: Code) -> Code:
        """A variable with a column for each cell, at this one, with an axis for each subscript."""
        return variable.T[np.array([[self.cell]])]

    def formula(self, tex: str, meaning: str, expr: Expr, variable: Code) -> Formula:
        return Formula(tex, meaning, expr, self.here(variable), over=self.over, each=self.k)

    def in_document(self) -> Formula:
        code, over = self.now.code, (self.i, self.words, self.k)
        gamma = Symbol(r"\gamma", GAMMA, code.gamma.T[None, self.cells], over)
        summed = total(self.words, self.x * gamma)
        return Formula("m", IN_DOCUMENT, summed, code.n_doc.T[[self.row]], each=self.k)

    def of_word(self) -> Formula:
        code, X = self.now.code, self.now.state.X
        cells = np.flatnonzero(X.word == self.word)
        i = self.now.rows.at(self.row).only(X.doc[cells])
        x = Symbol("x", COUNT, code.X.value[cells, None], (i, self.w))
        gamma = Symbol(r"\gamma", GAMMA, code.gamma.T[cells, None], (i, self.w, self.k))
        return Formula("n", OF_WORD, total(i, x * gamma), code.n_word.T[[self.word]], each=self.k)

    def estimates(self, m: Symbol, n: Symbol) -> Iterator[Formula]:
        """The topic proportions, the topics and the perplexity, from those expected counts."""
        now, i, k, words = self.now, self.i, self.k, self.words
        code, X = now.code, now.state.X
        K = Symbol("K", "the number of topics", code.K)
        length = Symbol("N", "the number of words in the document", self.x.value.sum(axis=1), i)
        theta = (m + self.alpha) / (length + K * self.alpha)
        yield Formula(r"\theta", "topic proportions", theta, code.theta.T[[self.row]], each=k)
        phi = (n + self.beta) / (self.n_topic + self.V * self.beta)
        meaning = "probability of the word in each topic"
        yield Formula(r"\phi", meaning, phi, code.phi.T[[self.word]], each=k)

        labels = [f"topic {number}" for number in k.numbers]
        theta = Symbol(r"\theta", "topic proportions", code.theta.T[[self.row]], i, labels=labels)
        phi = Symbol(r"\phi", meaning, code.phi.T[X.word[self.cells]], words, labels=labels)
        meaning, summed = "log-likelihood of the document", total(words, self.x * ln(theta @ phi))
        yield Formula(r"\ell", meaning, summed, code.log_p[[self.row]])
        rows, N = now.rows.at(self.row), Symbol("N", "the number of words in all", X.value.sum())
        mean = 1 / N * total(rows, Symbol(r"\ell", meaning, code.log_p, rows))
        yield Formula(r"\text{PP}", now.loss_name, exp(-mean), code.perplexity)


@phase("Initialise at random")
def initialise(now: Now) -> Account:
    state = now.state
    yield (
        f"Each of the {count(int(state.X.value.sum()), 'word')} gets random responsibilities for "
        f"{count(state.K, 'topic')}, and takes the colour of the largest. No label is used. The "
        f"perplexity is {number(now.loss)}."
    )
    worked = Worked(now)
    yield (m := worked.in_document())
    yield (n := worked.of_word())
    yield from worked.estimates(m, n)


@phase(
    "A word's topic probabilities", detail=True, numbered=lambda state: state.iteration < IN_DETAIL
)
def condition(now: Now) -> Account:
    state, code, X, cell = now.state, now.code, now.state.X, worked_cell(now)
    word = f"“{brief(X.words[X.word[cell]])}”"
    if is_shown(now, cell):
        a, b, p = (factor[:, cell] for factor in state.factors)
        best = int(p.argmax())
        yield (
            f"Leave {word} out of document {X.doc[cell] + 1}. Topic {best + 1} has a smoothed "
            f"count of {number(a[best])} in the rest, and gives the word a probability of "
            f"{number(b[best])}. Their product, normalised, is {percent(p[best])}."
        )
    else:
        yield (
            f"Leave {word} out of document {X.doc[cell] + 1}. A topic is probable if the rest of "
            "the document uses it, and it uses the word elsewhere."
        )
    worked = Worked(now)
    gamma = Symbol(r"\gamma", GAMMA, worked.here(code.gamma), worked.over)
    yield (m := worked.in_document())
    yield (n := worked.of_word())
    meaning = "how much the rest of the document uses the topic"
    yield (a := worked.formula("a", meaning, m - gamma + worked.alpha, code.a))
    b = (n - gamma + worked.beta) / (worked.n_topic - gamma + worked.V * worked.beta)
    yield (b := worked.formula("b", "how much the topic uses the word elsewhere", b, code.b))
    meaning = "conditional probability of each topic"
    yield worked.formula("p", meaning, a * b / total(worked.k, a * b), code.p)


@phase("Update the responsibilities")
def update(now: Now) -> Account:
    state, code = now.state, now.code
    switched = np.flatnonzero(state.shown.argmax(axis=0) != state.before.shown.argmax(axis=0))
    changed = int(state.X.value[switched].sum())
    yield (
        f"Iteration {state.iteration}: every word's responsibilities move {STEP_SIZE:.0%} of the "
        f"way to its conditional probabilities, and {count(changed, 'word')} here changed topic. "
        f"{now.loss_change()}."
    )
    worked = Worked(now)
    old = Symbol(
        r"\gamma^{\text{old}}",
        "the same before this step",
        worked.here(code.before.gamma),
        worked.over,
    )
    p = Symbol("p", "conditional probability of the topic", worked.here(code.p), worked.over)
    eta = Symbol(r"\eta", "the step size, which damps oscillation", STEP_SIZE)
    yield worked.formula(r"\gamma", "new responsibilities", old + eta * (p - old), code.gamma)
    m = Symbol("m", IN_DOCUMENT, code.n_doc.T[[worked.row]], (worked.i, worked.k))
    n = Symbol("n", OF_WORD, code.n_word.T[[worked.word]], (worked.w, worked.k))
    yield from worked.estimates(m, n)
