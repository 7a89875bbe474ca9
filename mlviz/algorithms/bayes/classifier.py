"""What naive Bayes and discriminant analysis have in common: a score for each class."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Classifier:
    phase: str
    X: Floats  # the training rows
    y: Ints
    prior: Floats

    def scores(self, X: Floats) -> Floats:
        """Log probabilities, up to a constant, with a row for each class."""
        return np.repeat(np.log(self.prior)[:, None], len(X), axis=1)

    def probabilities(self, X: Floats) -> Floats:
        scores = np.maximum(self.scores(X), -1e300)
        odds = np.exp(scores - scores.max(axis=0))
        return np.asarray(odds / odds.sum(axis=0))

    def predict(self, X: Floats) -> Ints:
        return np.asarray(self.scores(X).argmax(axis=0))

    @cached_property
    def fitted(self) -> Ints:
        return self.predict(self.X)

    @property
    def mistakes(self) -> int:
        return int((self.fitted != self.y).sum())
