"""The readable part of a corpus."""

from collections.abc import Callable
from functools import partial

from mlviz.algorithms.staged import brief
from mlviz.algorithms.text.tokens import words_of
from mlviz.data.corpus import Corpus
from mlviz.data.samples import samples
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
