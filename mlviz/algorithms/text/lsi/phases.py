"""What LSI says and works out at each kind of step."""

import numpy as np

from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.staged import brief, fixed
from mlviz.algorithms.text.bag import Bag
from mlviz.algorithms.text.lsi.fit import ROUNDING, TOLERANCE, weighted
from mlviz.algorithms.text.lsi.reading import (
    CLOSE,
    MOST_ROWS,
    Now,
    approximation,
    best_find,
    shares_a_word,
    worked_document,
)
from mlviz.algorithms.text.pages import is_tiny, names_of, picked_word, word_index
from mlviz.arrays import Floats
from mlviz.maths import Formula, Index, Symbol, indicator, ln, norm, sqrt, total
from mlviz.scene.words import count, number, percent

COORDINATES = "the document's coordinates, one for each concept"


class Worked:
    """The worked document, and the words that its vectors have entries for.

    Those are all the words of a tiny corpus. Otherwise they are the words of the document and the
    query, since the rest add nothing to a product.
    """

    def __init__(self, now: Now) -> None:
        state, X = now.state, now.state.X
        self.now, self.row = now, worked_document(now)
        self.rows, self.i = now.rows.at(self.row), now.rows.only([self.row])
        words = np.arange(len(X.words)) if is_tiny(X) else X.word[X.cells_of(self.row)]
        words = np.union1d(words, np.flatnonzero(vars(state).get("q", ())))
        self.words = words if len(words) else X.commonest[:1]
        self.labels = names_of(X, self.words)
        self.note = "" if len(self.words) == len(X.words) else ", for the words that occur here"

    def entries(self, matrix: Bag, row: int) -> Floats:
        document, dense = matrix.document(row), np.zeros(len(matrix.words))
        dense[document.word] = document.value
        return dense[self.words]

    def vector(self, tex: str, meaning: str, value: object, *over: Index) -> Symbol:
        return Symbol(tex, meaning + self.note, value, over, labels=self.labels)

    def tf(self) -> Symbol:
        counts = self.entries(self.now.state.X, self.row)[None]
        return self.vector(r"\text{tf}", "term frequencies of the document", counts, self.i)

    def a(self) -> Symbol:
        column = self.entries(self.now.state.A, self.row)[None]
        return self.vector("a", "the document's column of A", column, self.i)

    def U(self, columns: object) -> Symbol:
        return self.vector("U_k", "the left singular vectors", columns)


def _concepts(k: int) -> list[str]:
    return [f"concept {j + 1}" for j in range(k)]


@phase("Count the terms")
def count_words(now: Now) -> Account:
    X = now.state.X
    empty = 1 - len(X.value) / (X.documents * len(X.words))
    yield (
        f"{count(len(X.words), 'word')} and {count(X.documents, 'document')} make a term-document "
        f"matrix of counts. {percent(empty)} of its entries are 0, and nothing yet says that two "
        "words are alike."
    )
    worked, picked = Worked(now), picked_word(now, X)
    yield worked.tf()
    words = np.array([picked]) if picked is not None else worked.words[:8]
    i, w = worked.rows, word_index(X, words)
    tf = Symbol(r"\text{tf}", "the word's count in the document", X.corner(len(i), words), (w, i))
    meaning = "document frequency: how many documents have the word"
    df = total(i, indicator(tf, ">", 0))
    yield Formula(r"\text{df}", meaning, df, now.code.df[words], each=w)


@phase("Weight by tf-idf")
def weigh(now: Now) -> Account:
    state, code, X = now.state, now.code, now.state.X
    common, rare = X.commonest[:MOST_ROWS][[0, -1]]
    yield (
        f"Rare words get more weight. “{brief(X.words[common])}” is in "
        f"{count(state.df[common], 'document')} and has an idf of {number(state.idf[common])}; "
        f"“{brief(X.words[rare])}” is in {state.df[rare]:,} and has {number(state.idf[rare])}. "
        "Each column is then scaled to length 1."
    )
    worked, picked = Worked(now), picked_word(now, X)
    words = np.array([picked]) if picked is not None else worked.words
    w, n = word_index(X, words), Symbol("n", "the number of documents", code.n)
    df = Symbol(r"\text{df}", "the number of documents with the word", code.df[words], w)
    meaning = "inverse document frequency, smoothed"
    yield Formula(r"\text{idf}", meaning, ln((1 + n) / (1 + df)) + 1, code.idf[words], each=w)
    if (tf := worked.tf()).value.any():
        idf = worked.vector(r"\text{idf}", "every word's idf", code.idf[worked.words])
        weights = worked.entries(weighted(X.document(worked.row), state.idf), 0)[None]
        yield (t := Formula("t", "weights by tf-idf", tf * idf, weights, labels=worked.labels))
        a = worked.a()
        yield Formula("a", "the document's column of A", t / norm(t), a.value, labels=a.labels)


@phase("Power iteration")
def refine(now: Now) -> Account:
    state, code = now.state, now.code
    yield (
        f"Iteration {state.iteration}: multiplying by A and Aᵀ turns trial vectors towards the "
        f"leading singular vectors. Their relative error is {number(state.error, 2)}, and the "
        f"tolerance is {TOLERANCE}."
    )
    worked, k = Worked(now), state.k
    i, labels = worked.rows, _concepts(k)
    U = worked.U(code.left[worked.words, :k])
    yield Formula("z", COORDINATES, U.T @ worked.a(), code.Z[[worked.row], :k], labels=labels)
    z = Symbol("z", COORDINATES, code.Z[:, :k], i, labels=labels)
    sigma = Symbol(r"\sigma", "the singular values so far", code.values[:k], labels=labels)
    v = Symbol("v", "the document's row of V so far", code.right[:, :k], i, labels=labels)
    largest = Symbol(r"\sigma_1", "the largest singular value", code.values[0])
    error = sqrt(total(i, norm(z - sigma * v) ** 2)) / largest
    yield Formula(r"\epsilon", "relative error, which is 0 when AᵀU = VΣ", error, code.error)


@phase("Keep a singular vector", slow=True)
def concept(now: Now) -> Account:
    state, code, j = now.state, now.code, now.state.j - 1
    weights, words = state.U[:, j], state.X.words
    top, bottom = (f"“{brief(words[w])}”" for w in (weights.argmax(), weights.argmin()))
    what = f"sets {top} against {bottom}" if weights.min() < -0.05 else f"is led by {top}"
    yield (
        f"Concept {j + 1}, the next left singular vector, {what}. {now.loss_change()}. Grey "
        "entries were 0 before the approximation."
    )
    worked = Worked(now)
    i, row, labels = worked.rows, worked.row, worked.labels
    every = Index.of("j", "concept", j + 1, j)
    c = every.only([j])
    u = worked.vector(
        "u", "left singular vector, from the SVD A = UΣVᵀ", code.U[worked.words].T[[j]], c
    )
    yield u
    meaning = "the document's coordinate on the concept"
    yield Formula("d", meaning, u @ worked.a(), code.D[[row]][:, [j]], over=(worked.i, c))
    d = Symbol("d", meaning, code.D[:, [j]], (i, c))
    if state.error < ROUNDING:
        length = sqrt(total(i, d**2))
    else:  # where the SVD is approximate, only σ = uᵀAv is exact
        length = total(
            i, d * Symbol("v", "entry of the right singular vector", code.V[:, [j]], (i, c))
        )
    yield (sigma := Formula(r"\sigma", "singular value", length, code.sigma[[j]]))
    if is_tiny(state.X) and sigma.value.all():
        a = worked.vector(
            "a", "the document's column of A", state.A.corner(len(i), worked.words).T, i
        )
        meaning = "a check that u is an eigenvector: AAᵀu = σ²u"
        yield Formula("u", meaning, 1 / sigma**2 * total(i, d * a), code.U.T[[j]], labels=labels)
    d = Symbol("d", COORDINATES, code.D[[row]], worked.i, labels=_concepts(j + 1))
    yield Formula(
        r"\hat{a}",
        "the document's column of the rank-k approximation",
        worked.U(code.U_k[worked.words]) @ d,
        approximation(now, worked.words, slice(row, row + 1)).T,
        labels=labels,
    )
    kept = total(every, Symbol(r"\sigma", "singular value", code.sigma_k, every) ** 2)
    energy = Symbol(r"\|A\|_F^2", "the sum of A's squared entries: 1 for each column", code.energy)
    yield Formula("E", now.loss_name, kept / energy, now.loss)


def _query(now: Now, worked: Worked) -> Symbol:
    return worked.vector("q", "the query's tf-idf vector", now.code.q[worked.words])


NO_KNOWN_WORD = "The query has no word that the documents use. Type one that is on the map."


@phase("Search by keywords")
def match(now: Now) -> Account:
    state, shared = now.state, shares_a_word(now)
    yield (
        f"A keyword search for “{brief(state.query, 30)}” finds {count(shared.sum(), 'document')}. "
        f"The other {(~shared).sum():,} share no word with it, so their cosine similarity is 0, "
        "whatever they are about."
        if shared.any()
        else NO_KNOWN_WORD
    )
    worked = Worked(now)
    q = _query(now, worked)
    if shared.any():
        counts = state.X.read([state.query])
        weights = worked.entries(weighted(counts, state.idf), 0)
        tf = worked.vector(r"\text{tf}", "term frequencies of the query", worked.entries(counts, 0))
        t = tf * worked.vector(r"\text{idf}", "every word's idf", now.code.idf[worked.words])
        yield (t := Formula("t", "the query's tf-idf weights", t, weights, labels=q.labels))
        yield Formula("q", q.meaning, t / norm(t), now.code.q[worked.words], labels=q.labels)
    meaning = "cosine similarity, as both have length 1"
    yield Formula(r"\cos(q, a_{<i>})", meaning, q @ worked.a(), now.code.cosines[[worked.row]])


@phase("Search in the concept space")
def search(now: Now) -> Account:
    state, code, shared, best = now.state, now.code, shares_a_word(now), best_find(now)
    query, cosine = brief(state.query, 30), fixed(state.cosines[best])
    if not shared.any():
        yield NO_KNOWN_WORD
    elif not shared[best] and state.cosines[best] > CLOSE:
        yield (
            f"Document {best + 1} shares no word with “{query}”, yet has a cosine similarity of "
            f"{cosine}: their words co-occur with the same others, so they point the same way."
        )
    else:
        yield (
            f"Document {best + 1} is closest to “{query}”, with a cosine similarity of {cosine}. "
            f"With {count(len(state.sigma_k), 'concept')}, none without its words passes {CLOSE}."
        )
    worked, labels = Worked(now), _concepts(len(state.sigma_k))
    U, meaning = worked.U(code.U_k[worked.words]), "the query, folded into the concept space"
    yield (q := Formula("q_k", meaning, U.T @ _query(now, worked), code.q_k, labels=labels))
    yield (d := Formula("d", COORDINATES, U.T @ worked.a(), code.D[[worked.row]], labels=labels))
    if state.q_k.any() and state.D[worked.row].any():
        similarity = q @ d / (norm(q) * norm(d))
        tex = r"\cos(q_k, d_{<i>})"
        yield Formula(tex, "cosine similarity", similarity, code.cosines[[worked.row]])
