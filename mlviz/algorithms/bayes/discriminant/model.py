"""What discriminant analysis makes of new rows, as far as it has got."""

from mlviz.algorithms.bayes.classifier import prior_scores, softmax
from mlviz.algorithms.bayes.discriminant.params import Params
from mlviz.algorithms.moment import Moment
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.scene.words import number

Now = Moment[Sample, Params]

UNLIMITED = 1e9  # a Fisher criterion past this has only rounding below its line


def scores(now: Now, X: Floats) -> Floats:
    state = now.state
    if "coef" not in state:
        return prior_scores(state.prior, X)
    delta: Floats = state.coef @ (X - state.mean).T + state.b[:, None]
    return delta


def probabilities(now: Now, X: Floats) -> Floats:
    return softmax(scores(now, X))


def criterion_text(J: float) -> str:
    return number(J) if J < UNLIMITED else "unlimited"
