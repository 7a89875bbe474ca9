"""What the picture and the formulas of text naive Bayes both read from a step."""

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.staged import brief
from mlviz.algorithms.text.naive.params import Params
from mlviz.algorithms.text.pages import picked_word
from mlviz.algorithms.text.tokens import words_of
from mlviz.arrays import Floats
from mlviz.data.corpus import Corpus

Now = Moment[Corpus, Params]

MOST_ROWS = 20  # words in the table


def name(now: Now, k: int) -> str:
    return brief(now.data.class_names[now.data.classes[k]])


def worked_document(now: Now) -> int:
    """The picked one, unless a step counts others."""
    state, row = now.state, now.rows.chosen
    if state.phase == "count_words" and not state.batch[row]:
        return int(state.batch.argmax())
    return row


def smoothed_cell(now: Now) -> tuple[int, int]:
    """The class and word for which smoothing matters most, of the picked or the common words."""
    state, picked = now.state, picked_word(now, now.state.X)
    words = state.X.commonest[:MOST_ROWS] if picked is None else np.array([picked])
    k, row = divmod(int(state.counts[:, words].argmin()), len(words))
    return k, int(words[row])


def words_read(now: Now) -> int:
    return int(vars(now.state).get("position", -1)) + 1


def whole_message(now: Now) -> Floats:
    """What the prior and then each word adds to each class, for laying out the steps to come."""
    state = now.state
    found = map(state.X.vocabulary.get, words_of(now.params.message))
    ignored = np.ones(len(state.prior))
    return np.log([state.prior, *(ignored if w is None else state.likelihood[:, w] for w in found)])


def leading_pair(now: Now) -> tuple[int, int]:
    """The two classes that end up ahead, in an order that does not give the winner away."""
    first, second = sorted(np.argsort(-whole_message(now).sum(axis=0), kind="stable")[:2].tolist())
    return second, first


def log_odds_terms(now: Now) -> Floats:
    """The prior log-odds, and the log likelihood ratio of each word that has been read."""
    (a, b), terms = leading_pair(now), whole_message(now)[: words_read(now) + 1]
    return np.asarray(terms[:, a] - terms[:, b])
