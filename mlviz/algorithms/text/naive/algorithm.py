"""Text naive Bayes as the catalogue has it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import MOST_ALIKE, RowValue, RowValues
from mlviz.algorithms.staged import brief
from mlviz.algorithms.text.bag import BAG_MEANINGS, count_words, unreadable
from mlviz.algorithms.text.naive import phases
from mlviz.algorithms.text.naive.fit import fit, log_joint, most_probable
from mlviz.algorithms.text.naive.params import Params
from mlviz.algorithms.text.naive.picture import draw, fitted, scores_on_test_set
from mlviz.algorithms.text.naive.reading import Now
from mlviz.algorithms.text.pages import sample
from mlviz.algorithms.text.tokens import PLAIN_WORD
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Ints
from mlviz.data.corpus import Corpus
from mlviz.scene.words import count

MOST_CLASSES = 50
MOST_COUNTS = 5_000_000


def accuracy(state: Variables) -> float:
    correct = state.Y[state.y_hat, np.arange(len(state.y_hat))]
    return float(correct.sum() / state.sizes.sum())


def predict(now: Now, texts: Sequence[str]) -> Ints:
    state = now.state
    y_hat = most_probable(state.X.read(texts), state.prior, state.likelihood)
    return np.asarray(now.data.classes[y_hat])


def learned(now: Now) -> dict[str, Any]:
    state = now.state
    return {
        "feature_names": state.X.feature_names,
        "feature_count": state.counts,
        "feature_log_prob": np.log(state.likelihood),
        "class_log_prior": np.log(state.prior),
    }


def conclude(now: Now) -> str:
    state = now.state
    return (
        f"Counted {count(int(state.counts.sum()), 'word')} in "
        f"{count(state.sizes.sum(), 'document')}. One pass is all the training there is."
    )


def objection(data: Corpus, params: Params) -> str:
    classes = len(data.classes)
    if not classes:
        return "No training document has a label. Type some in the Data tab."
    if classes == 1:
        label = brief(data.class_names[data.classes[0]])
        return f"Every training label is {label}. Add a second class to tell it from."
    if classes > MOST_CLASSES:
        return f"There are {classes:,} different labels, and the limit is {MOST_CLASSES}."
    if reason := unreadable(data, labelled=True):
        return reason
    if classes * len(count_words(data, labelled=True).words) > MOST_COUNTS:
        return f"Classes × different words may be up to {MOST_COUNTS:,}. Use fewer documents."
    return ""


def reference(data: Corpus, params: Params) -> tuple[Estimator, ...]:
    if not all(map(str.isascii, data.texts)):  # scikit-learn splits other scripts differently
        return ()
    return (
        Estimator("feature_extraction.text.CountVectorizer", {"token_pattern": PLAIN_WORD.pattern}),
        Estimator("naive_bayes.MultinomialNB", {"alpha": params.alpha}),
    )


MESSAGES = sample("messages")
FIVE_MESSAGES = Corpus.of(
    BY_HAND,
    ("win cash", "team lunch", "win cash now", "lunch now", "team win lunch"),
    ("spam", "ham", "spam", "ham", "ham"),
)


def row_values(now: Now) -> RowValues:
    state, data = now.state, now.data
    yield RowValue("prediction", fitted(now), data.class_names)
    scores = log_joint(state.X, state.prior, state.likelihood)
    joint = np.exp(scores - scores.max(axis=1, keepdims=True))
    for k, p in zip(data.classes[:MOST_ALIKE], joint.T / joint.sum(axis=1), strict=False):
        yield RowValue(f"P({data.class_names[k]})", p)


ALGORITHM = Algorithm(
    id="text-naive-bayes",
    fit=fit,
    kind="labelled texts",
    params=Params,
    objection=objection,
    tagline="Counts the words of each class, then classifies by Bayes' theorem.",
    loss=Loss(
        "training accuracy",
        accuracy,
        "Predict the class with the highest posterior: its prior times each word's likelihood.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={f"X.{field}": meaning for field, meaning in BAG_MEANINGS.items()}
    | {
        "Y": "which training documents each class has, a row for each class",
        "alpha": "the smoothing that is added to every count",
        "sizes": "the number of training documents in each class",
        "prior": "each class's prior probability",
        "counts": "each word's count, a row for each class",
        "likelihood": "each word's probability, a row for each class",
        "y_hat": "each document's predicted class, counted from 0",
        "batch": "which documents this step counts",
        "totals": "each class's number of words, after smoothing",
        "message": "the words of the message",
        "scores": "each class's log prior plus its log likelihoods so far",
        "position": "the word's place in the message, counted from 0",
        "word": "the word that is read",
        "w": "its place in the vocabulary, counted from 0",
        "joint": "prior times likelihood, divided by the largest",
        "posterior": "each class's probability, given the message",
        "prediction": "the message's predicted class, counted from 0",
    },
    marks={"scores": "terms", "prior": "term 0", "message": "words", "totals": "counts"},
    conclude=conclude,
    example=Example(MESSAGES, {"message": "Team lunch? Click to win free pizza"}, speed=2),
    presets={
        BY_HAND: by_hand(FIVE_MESSAGES, message="win cash lunch"),
        "The zero-frequency problem": Example(
            MESSAGES, {"message": "Free now? Free today? Free lunch", "alpha": 0.001}, speed=2
        ),
        "Three classes": Example(
            sample("stories"), {"message": "The star of the team scored in the cup"}, speed=2
        ),
    },
    row_values=row_values,
    learned=learned,
    metrics=lambda now: {"accuracy": now.loss} | scores_on_test_set(now),
    predict=predict,
    fitted=fitted,
    reference=reference,
)
