"""Documents as counts of words. Only the cells that are not zero are kept."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count
from types import MappingProxyType

import numpy as np

from mlviz.algorithms.settings import Choice
from mlviz.algorithms.text.tokens import ENGLISH_STOP_WORDS, words_of
from mlviz.algorithms.variables import hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.corpus import Corpus

MOST_DOCUMENTS = 200_000
MOST_CHARACTERS = 40_000_000
STOP_WORDS = Choice(
    "Stop words",
    "Whether to remove common English words, such as “the” and “of”.",
    options={"none": "Keep", "english": "Remove"},
)
BAG_MEANINGS = {
    "words": "the vocabulary, in alphabetical order",
    "documents": "the number of documents",
    "doc": "the document of each entry that is not 0",
    "word": "the word of each entry that is not 0",
    "value": "the matrix's entries that are not 0",
    "transposed": "whether its rows are words, not documents",
}


@dataclass(frozen=True, eq=False)
class Bag:
    """A sparse matrix of documents x words, which has `.T` and `@` as an array does."""

    words: tuple[str, ...]  # sorted
    documents: int
    doc: Ints  # these three have an entry for each cell, in order of document and then word
    word: Ints
    value: Floats
    transposed: bool = False

    __array_ufunc__ = None  # so that an array on the left of `@` defers to this class

    @property
    @hidden
    def shape(self) -> tuple[int, int]:
        n, V = self.documents, len(self.words)
        return (V, n) if self.transposed else (n, V)

    @property
    @hidden
    def T(self) -> "Bag":
        return replace(self, transposed=not self.transposed)

    @hidden
    def __rmatmul__(self, rows: Floats) -> Floats:
        if self.transposed:
            return self.by_document(self.value * row[self.word] for row in rows)
        return self.by_word(self.value * row[self.doc] for row in rows)

    @hidden
    def __matmul__(self, columns: Floats) -> Floats:
        rows = self.T.__rmatmul__(np.atleast_2d(columns.T))
        return rows.T.reshape(-1) if columns.ndim == 1 else rows.T

    # The caches have private names, so that they are not listed among a step's variables.
    @cached_property
    @hidden
    def _vocabulary(self) -> Mapping[str, int]:
        return MappingProxyType({word: n for n, word in enumerate(self.words)})

    @cached_property
    def _commonest(self) -> Ints:
        return np.argsort(-document_frequency(self), kind="stable")

    @property
    @hidden
    def vocabulary(self) -> Mapping[str, int]:
        """Each word's position."""
        return self._vocabulary

    @property
    def commonest(self) -> Ints:
        return self._commonest

    @property
    def feature_names(self) -> Floats:
        return np.array(self.words, dtype=object)

    @hidden
    def holding(self, value: Floats) -> "Bag":
        return replace(self, value=value)

    @hidden
    def by_document(self, cells: Iterable[Floats]) -> Floats:
        """Adds up each row of cell values within each document."""
        return np.array([np.bincount(self.doc, row, self.documents) for row in cells], dtype=float)

    @hidden
    def by_word(self, cells: Iterable[Floats]) -> Floats:
        return np.array([np.bincount(self.word, row, len(self.words)) for row in cells], float)

    @hidden
    def cells_before(self, document: int) -> int:
        return int(np.searchsorted(self.doc, document))

    def cells_of(self, document: int) -> slice:
        return slice(self.cells_before(document), self.cells_before(document + 1))

    def document(self, row: int) -> "Bag":
        cells = self.cells_of(row)
        return Bag(self.words, 1, 0 * self.doc[cells], self.word[cells], self.value[cells])

    def corner(self, documents: int, words: Ints) -> Floats:
        """These words' values in the first documents, with a row for each word."""
        dense, end = np.zeros((len(words), documents)), self.cells_before(documents)
        rows, cells = np.nonzero(words[:, None] == self.word[:end])
        dense[rows, self.doc[cells]] = self.value[cells]
        return dense

    @hidden
    def read(self, texts: Sequence[str]) -> "Bag":
        """Other texts, counted in this vocabulary."""
        return _within(_counted(texts), self.words)


def document_frequency(X: Bag) -> Ints:
    """How many documents have each word."""
    return np.bincount(X.word, minlength=len(X.words))


@hidden
def _counted(texts: Sequence[str]) -> Bag:
    met: defaultdict[str, int] = defaultdict(count().__next__)
    rows = [list(map(met.__getitem__, words_of(text))) for text in texts]
    words = tuple(sorted(met))
    rank = np.argsort([met[word] for word in words])
    doc = np.repeat(np.arange(len(rows)), np.array(list(map(len, rows)), dtype=int))
    word = rank[np.array([n for row in rows for n in row], dtype=int)]
    width = max(len(words), 1)
    cells, counts = np.unique(doc * width + word, return_counts=True)
    return Bag(words, len(texts), cells // width, cells % width, counts.astype(float))


@hidden
def _within(bag: Bag, words: tuple[str, ...]) -> Bag:
    position = {word: n for n, word in enumerate(words)}
    word = np.array([position.get(word, -1) for word in bag.words], dtype=int)[bag.word]
    known = word >= 0
    return Bag(words, bag.documents, bag.doc[known], word[known], bag.value[known])


# Reading is the slow part, and the texts outlive many changes of setting.
_remembered = lru_cache(maxsize=1)(_counted)


@lru_cache(maxsize=1)
def _bag(texts: tuple[str, ...], training: bytes, stop_words: str) -> Bag:
    whole, unwanted = _remembered(texts), ENGLISH_STOP_WORDS if stop_words == "english" else ()
    met = np.unique(whole.word[np.frombuffer(training, dtype=bool)[whole.doc]])
    words = (whole.words[n] for n in met.tolist())
    return _within(whole, tuple(word for word in words if word not in unwanted))


def count_words(data: Corpus, stop_words: str = "none", labelled: bool = False) -> Bag:
    """Every document, in a vocabulary that comes from the training ones."""
    return _bag(data.texts, (data.taught if labelled else ~data.is_test).tobytes(), stop_words)


def unreadable(data: Corpus, stop_words: str = "none", labelled: bool = False) -> str:
    if len(data) > MOST_DOCUMENTS or sum(map(len, data.texts)) > MOST_CHARACTERS:
        return (
            f"The limit is {MOST_DOCUMENTS:,} documents and {MOST_CHARACTERS:,} characters. "
            "Use a sample of them."
        )
    if not count_words(data, stop_words, labelled).words:
        but = "" if stop_words == "none" else ", stop words aside"
        return f"There are no words to learn from{but}. Type some in the Data tab."
    return ""
