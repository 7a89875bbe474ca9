"""What naive Bayes makes of new rows, as far as it has got."""

import numpy as np

from mlviz.algorithms.bayes.classifier import prior_scores, softmax
from mlviz.algorithms.bayes.naive.columns import Columns
from mlviz.algorithms.bayes.naive.fit import LOG_OF_ZERO, log_gaussian, log_of
from mlviz.algorithms.bayes.naive.params import Params
from mlviz.algorithms.moment import Moment
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.scene.words import number

Now = Moment[Sample, Params]

DECIDED = ("compare", "posterior")
FEW_ROWS = 8


def gaussians(now: Now) -> list[tuple[Floats, Floats]]:
    """The means and variances of each class so far."""
    state = now.state
    return [*zip(state.mean, state.var, strict=True)] if "mean" in state else []


def columns_of(now: Now) -> Columns:
    return Columns.of(now.data, now.params)


def classes_fitted(now: Now) -> int:
    only_counts = "theta" in now.state and not len(columns_of(now).numeric)
    return len(now.state.theta) if only_counts else len(gaussians(now))


def log_likelihoods(now: Now, X: Floats) -> Floats:
    """A row for each class that has been fitted."""
    columns = columns_of(now)
    logs, numbers = np.zeros((classes_fitted(now), len(X))), columns.numbers_of(X)
    for log, (mean, var) in zip(logs, gaussians(now), strict=False):
        log += log_gaussian(numbers, mean, var).sum(axis=1)
    if columns.categories and len(logs):
        logs += log_of(np.array(now.state.theta[: len(logs)]))[:, columns.values_of(X)].sum(axis=2)
    return logs


def scores(now: Now, X: Floats) -> Floats:
    if now.state.phase == "compare":
        return log_likelihoods(now, X)
    priors = prior_scores(now.state.prior, X)
    return priors + log_likelihoods(now, X) if now.state.phase == "posterior" else priors


def probabilities(now: Now, X: Floats) -> Floats:
    return softmax(scores(now, X))


def worked_row(now: Now) -> int:
    """The picked row, or else one near the boundary, the same with and without the priors.

    The standardization above the formulas is always the first row's, so that must be worked.
    """
    if (
        now.row is not None
        or now.data.standardized
        or len(now.rows) <= FEW_ROWS
        or "theta" in now.state
    ):
        return now.rows.chosen
    X = now.data.X[:500]
    best = softmax(prior_scores(now.state.prior, X) + log_likelihoods(now, X)).max(axis=0)
    return int(np.abs(best - 0.7).argmin())


def density_text(log: float) -> str:
    """A density, which may be beyond what a float can hold."""
    if log <= LOG_OF_ZERO / 2:
        return "0"
    return number(np.exp(log)) if abs(log) < 700 else f"exp({number(log)})"
