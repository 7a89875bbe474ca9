"""Latent semantic indexing: tf-idf, then a truncated SVD of the term-document matrix."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.staged import unit
from mlviz.algorithms.text.bag import Bag, count_words, document_frequency
from mlviz.algorithms.text.lsi.params import Params
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, read_only
from mlviz.data.corpus import Corpus

OVERSAMPLES = 15  # vectors beyond those wanted, which speed the power iteration
TOLERANCE = 1e-3
ROUNDING = 1e-9


def index(X: Bag, k: int, max_iter: int, rng: np.random.Generator) -> Steps:
    # The term-document matrix has a row for
    # each word and a column for each document
    A, n = X.T, X.shape[0]
    df = document_frequency(X)
    yield "count_words"

    # tf-idf: rare words get more weight
    idf = np.log((1 + n) / (1 + df)) + 1
    A = tf_idf(A, idf)
    energy = (A.value**2).sum()
    yield "weigh"

    U, sigma, V, error = yield from svd(A, k, max_iter, rng)
    D = np.zeros((n, 0))
    for j in range(1, k + 1):
        # Keep the next largest singular value, and
        # project each document onto its vector
        U_k, sigma_k = U[:, :j], sigma[:j]
        d = tidy(A.T @ U_k[:, -1])
        D = np.column_stack([D, d])
        yield "concept"
    return A, idf, energy, U_k, sigma_k, D, error


def search(query: str, A: Bag, idf: Floats, U_k: Floats, D: Floats) -> Steps:
    # A keyword search compares tf-idf vectors
    q = query_vector(query, A, idf)
    cosines = A.T @ q
    yield "match"

    # LSI folds the query into the concept space,
    # and compares it with the documents there
    q_k = tidy(U_k.T @ q)
    cosines = tidy(unit(D) @ unit(q_k))
    yield "search"


def svd(A: Bag, k: int, max_iter: int, rng: np.random.Generator) -> Steps:
    """The first k singular values and vectors. For a small matrix, one iteration is exact."""
    size = k + OVERSAMPLES, A.shape[0]
    Z = A.T @ rng.normal(size=size).T
    for iteration in range(1, max_iter + 1):
        # Power iteration: orthonormalise, then
        # multiply by A and by its transpose
        Q = np.linalg.qr(Z).Q
        left, values, W = thin_svd(A @ Q)
        right, Z = Q @ W, A.T @ left
        misfit = Z - right * values
        error = np.linalg.norm(misfit[:, :k]) / values[0]
        if error <= TOLERANCE:
            break
        U_k, sigma_k, D = first(min(k, 2), left, values, Z)
        yield "refine"
    return *first(k, left, values, right), error


def tf_idf(counts: Bag, idf: Floats) -> Bag:
    """Each document is scaled to length 1."""
    weights = weighted(counts, idf).value
    (squares,) = counts.by_document([weights**2])
    return counts.holding(weights / np.sqrt(squares[counts.doc]))


def weighted(counts: Bag, idf: Floats) -> Bag:
    return counts.holding(counts.value * idf[counts.word])


def query_vector(query: str, A: Bag, idf: Floats) -> Floats:
    weights = tf_idf(A.read([query]), idf)
    q = np.zeros(len(idf))
    q[weights.word] = weights.value
    return q


def thin_svd(B: Floats) -> tuple[Floats, Floats, Floats]:
    """B = U Σ Wᵀ, for a B of few columns."""
    W, sigma, Ut = np.linalg.svd(B.T, full_matrices=False)
    # A vector's sign is arbitrary, so its
    # largest entry is made positive
    largest = np.abs(Ut).round(9).argmax(axis=1)
    signs = np.sign(Ut[range(len(Ut)), largest])
    # So is the order of equal singular values:
    # the earlier largest entry goes first
    order = np.lexsort((largest, -sigma.round(9)))
    return (Ut.T * signs)[:, order], sigma, (W * signs)[:, order]


def first(k: int, U: Floats, sigma: Floats, V: Floats) -> list[Floats]:
    """The first k columns of each."""
    return [read_only(tidy(each[..., :k])) for each in (U, sigma, V)]


def tidy(values: Floats) -> Floats:
    """Rounding error has a direction too, which a cosine would take seriously."""
    return np.where(np.abs(values) < ROUNDING, 0, values)


@hidden
def fit(data: Corpus, params: Params, random: Streams, start: Variables | None) -> Steps:
    X = count_words(data, params.stop_words)
    if start is None:
        k = min(params.n_components, *X.shape)
        model = yield from index(X, k, params.n_iter, random.init)
    else:
        model = start.A, start.idf, start.energy, start.U_k, start.sigma_k, start.D, start.error
    A, idf, energy, U_k, sigma_k, D, error = model
    yield from search(params.query, A, idf, U_k, read_only(D))
    return "converged" if error <= TOLERANCE else "step_limit"
