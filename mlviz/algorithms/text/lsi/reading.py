"""What the picture and the formulas of LSI both read from a step."""

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.text.lsi.params import Params
from mlviz.algorithms.text.pages import picked_document
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.corpus import Corpus

Now = Moment[Corpus, Params]

CLOSE = 0.7  # a cosine that counts as found
MOST_ROWS = 16  # words in a table


def shares_a_word(now: Now) -> Bools:
    """Which documents have a word of the query."""
    X = now.state.X
    return np.bincount(X.doc[now.state.q[X.word] > 0], minlength=X.documents) > 0


def best_find(now: Now) -> int:
    """The closest document, or one that is close although it has no word of the query."""
    cosines = now.state.cosines
    others = np.where(shares_a_word(now), -2, cosines)
    return int((others if others.max() > CLOSE else cosines).argmax())


def worked_document(now: Now) -> int:
    if (picked := picked_document(now)) is not None:
        return picked
    return best_find(now) if "cosines" in now.state else 0


def approximation(now: Now, words: Ints, documents: slice) -> Floats:
    """A part of the rank-k approximation of the matrix."""
    return np.asarray(now.state.U_k[words] @ now.state.D[documents].T)
