"""A corpus's documents and words, as the panels and the formulas show them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.staged import brief
from mlviz.algorithms.text.bag import Bag
from mlviz.algorithms.text.tokens import words_of
from mlviz.arrays import Ints
from mlviz.data.corpus import Corpus
from mlviz.data.samples import samples
from mlviz.maths import Index
from mlviz.maths.working import MOST_ENTRIES
from mlviz.scene.panels import Tip, Word

MOST_SHOWN = 14  # documents
MOST_WORDS = 16  # of each
LONGEST_OPENING = 400  # characters


def sample(name: str) -> Corpus:
    corpus = samples()[name]
    assert isinstance(corpus, Corpus)
    return corpus


def opening(text: str, dress: Callable[[str], Word]) -> tuple[Word, ...]:
    """The first words of a document, each dressed in its colour."""
    words = words_of(text[:LONGEST_OPENING])
    shown = tuple(dress(word)._replace(text=brief(word)) for word in words[:MOST_WORDS])
    cut = len(words) > MOST_WORDS or len(text) > LONGEST_OPENING
    return (*shown, Word("…")) if cut else shown or (Word("(no words)"),)


def _tip(data: Corpus, row: int) -> Tip | None:
    known = 0 <= row < len(data)
    return Tip(f"{row + 1}. {brief(data.texts[row][:LONGEST_OPENING], 44)}") if known else None


def describer(data: Corpus) -> Callable[[int], Tip | None]:
    return partial(_tip, data)


def word_id(data: Corpus, word: int) -> int:
    """After the documents' ids, which are their rows."""
    return len(data) + int(word)


def picked_word(now: AnyMoment, X: Bag) -> int | None:
    """The word that was clicked last, if the last click was on a word."""
    word = -1 if now.row is None else now.row - len(now.data)
    return word if 0 <= word < len(X.words) else None


def picked_document(now: AnyMoment) -> int | None:
    return now.rows.chosen if now.row == now.rows.chosen else None


def row_number(row: int, worked: int | None) -> Word:
    """Leads a document, and points at the one that the formulas are worked for."""
    return Word(f"▶ {row + 1}.", "ink") if row == worked else Word(f"{row + 1}.")


def is_tiny(X: Bag) -> bool:
    """Whether the stage has space for every number, and a formula for every word."""
    return max(X.shape) <= MOST_ENTRIES


def names_of(X: Bag, words: Ints) -> list[str]:
    return [brief(X.words[w]) for w in words.tolist()]


def word_index(X: Bag, words: Ints, chosen: int | None = None) -> Index:
    """Over those words, numbered by their places in the vocabulary."""
    at = int(np.argmax(words == chosen)) if len(words) else 0
    return Index("w", "word", words + 1, at, names_of(X, words))
