"""Documents as counts of words. Only the cells that are not zero are kept."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count

import numpy as np

from mlviz.algorithms.settings import Choice
from mlviz.algorithms.text.tokens import ENGLISH_STOP_WORDS, words_of
from mlviz.arrays import Floats, Ints
from mlviz.data.corpus import Corpus

MOST_DOCUMENTS = 200_000
MOST_CHARACTERS = 40_000_000
STOP_WORDS = Choice(
    "Stop words",
    "Whether to leave out common English words, such as “the” and “of”.",
    options={"none": "Keep", "english": "Leave out"},
)


@dataclass(frozen=True, eq=False)
class Bag:
    """A sparse matrix of documents x words."""

    words: tuple[str, ...]  # sorted
    documents: int
    doc: Ints  # these three have an entry for each cell, in order of document and then word
    word: Ints
    value: Floats

    @cached_property
    def position(self) -> dict[str, int]:
        return {word: n for n, word in enumerate(self.words)}

    @cached_property
    def frequency(self) -> Floats:
        """How many documents have each word."""
        return np.bincount(self.word, minlength=len(self.words))

    @cached_property
    def commonest(self) -> Ints:
        return np.argsort(-self.frequency, kind="stable")

    @property
    def feature_names(self) -> Floats:
        return np.array(self.words, dtype=object)

    def holding(self, value: Floats) -> "Bag":
        return replace(self, value=value)

    def by_document(self, cells: Iterable[Floats]) -> Floats:
        """Adds up each row of cell values within each document."""
        return np.array([np.bincount(self.doc, row, self.documents) for row in cells], dtype=float)

    def by_word(self, cells: Iterable[Floats]) -> Floats:
        return np.array([np.bincount(self.word, row, len(self.words)) for row in cells])

    def times(self, rows: Floats) -> Floats:
        """rows @ matrix.T: from rows over the words to rows over the documents."""
        return self.by_document(self.value * row[self.word] for row in rows)

    def gather(self, rows: Floats) -> Floats:
        """rows @ matrix: from rows over the documents to rows over the words."""
        return self.by_word(self.value * row[self.doc] for row in rows)

    def cells_before(self, document: int) -> int:
        return int(np.searchsorted(self.doc, document))

    def corner(self, documents: int, words: Ints) -> Floats:
        """These words' values in the first documents, with a row for each word."""
        dense, end = np.zeros((len(words), documents)), self.cells_before(documents)
        rows, cells = np.nonzero(words[:, None] == self.word[:end])
        dense[rows, self.doc[cells]] = self.value[cells]
        return dense

    def read(self, texts: Sequence[str]) -> "Bag":
        """Other texts, counted in this vocabulary."""
        return _within(_counted(texts), self.words)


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


def _within(bag: Bag, words: tuple[str, ...]) -> Bag:
    position = {word: n for n, word in enumerate(words)}
    word = np.array([position.get(word, -1) for word in bag.words], dtype=int)[bag.word]
    known = word >= 0
    return Bag(words, bag.documents, bag.doc[known], word[known], bag.value[known])


# Reading is the slow part, and the texts outlive many changes of setting.
_remembered = lru_cache(maxsize=1)(_counted)


@lru_cache(maxsize=1)
def _bag(texts: tuple[str, ...], teaching: bytes, stop_words: str) -> Bag:
    whole, unwanted = _remembered(texts), ENGLISH_STOP_WORDS if stop_words == "english" else ()
    met = np.unique(whole.word[np.frombuffer(teaching, dtype=bool)[whole.doc]])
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
