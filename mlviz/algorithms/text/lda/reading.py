"""What the picture and the formulas of LDA both read from a step."""

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.staged import brief
from mlviz.algorithms.text.lda.fit import normalised
from mlviz.algorithms.text.lda.params import Params
from mlviz.algorithms.text.pages import opening, picked_document, picked_word
from mlviz.arrays import Floats
from mlviz.data.corpus import Corpus
from mlviz.scene.panels import Word

Now = Moment[Corpus, Params]


def topics(now: Now) -> Floats:
    """Each word's probability, with a row for each topic."""
    return normalised(now.state.n_word + now.state.beta, axis=1)


def worked_cell(now: Now) -> int:
    """The word that changes most, in the picked document or else in those on show."""
    state, X = now.state, now.state.X
    change = np.zeros(state.shown.shape)
    if state.phase == "condition":
        change = state.factors[-1] - state.shown
    elif state.phase == "update":
        change = state.shown - state.before.shown
    order = np.argsort(-change.max(axis=0), kind="stable")
    row, word = picked_document(now), picked_word(now, X)
    if row is not None and (cells := X.cells_of(row)).start < cells.stop:
        if cells.start >= len(order):
            return int(cells.start)
        order = order[X.doc[order] == row]
    elif word is not None and (X.word[order] == word).any():
        order = order[X.word[order] == word]

    def visible(cell: int) -> bool:
        return Word(brief(X.words[X.word[cell]])) in opening(now.data.texts[X.doc[cell]], Word)

    return int(next(filter(visible, order), order[0])) if len(order) else 0


def is_shown(now: Now, cell: int) -> bool:
    return bool(cell < now.state.shown.shape[1])
