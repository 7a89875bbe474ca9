"""Makes a whole classifier of a generator that learns `w` and `b` from labels of −1 and +1.

The generator yields "start" first and "epoch" after each epoch, and any other phase is about the
row `i`. It returns `w, b, epoch, converged`. More than two classes go one-versus-rest.
"""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mlviz.algorithms.base import Algorithm, Steps, Streams
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.row_values import RowValue, RowValues
from mlviz.algorithms.settings import Flag, Number
from mlviz.algorithms.supervised import DECISION
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints, read_only
from mlviz.data.sample import Sample

Now: TypeAlias = Moment[Sample, Any]
Order: TypeAlias = Callable[[], Ints]  # gives the rows of the next epoch

ROW_STEPS = 40  # updates that are steps of their own; later ones are inside their epoch's step
EPOCHS = Number(
    "Max epochs",
    "How many times it may pass through the training rows.",
    slider=(1, 1000),
    log=True,
    whole=True,
    least=1,
    main=True,
)
SHUFFLE = Flag("Shuffle", "Visit the rows in a new random order in each epoch.", main=True)
MEANINGS = {
    "y": "each point's class, as −1 or +1",
    "w": "the weight vector, which is perpendicular to the boundary",
    "b": "the intercept",
    "i": "the row being visited, counted from 0",
    "margin": "that row's functional margin, which is positive on the correct side",
    "epoch": "the number of this pass through the rows",
    "converged": "whether the stopping rule is met",
    "order": "gives the rows in the order of the next epoch",
}


class Binary(NamedTuple):
    """One classifier of a class against the rest."""

    w: Floats
    b: float
    epochs: int
    converged: bool


def margins(state: Variables) -> Floats:
    return np.asarray(state.y * (state.X @ state.w + state.b))


def zero_one_loss(state: Variables) -> float:
    return float(np.mean(margins(state) <= 0))


def trained(state: Variables) -> list[Binary]:
    """Those that are finished, and the one in training."""
    return [*state.finished, Binary(state.w, state.b, state.epoch, state.converged)]


def weights(now: Now) -> tuple[Floats, Floats]:
    """A row for each binary classifier. Those still to come are at their start, which is zero."""
    rows, each = len(positives(now.data)), trained(now.state)
    W, b = np.zeros((rows, now.data.X.shape[1])), np.zeros(rows)
    W[: len(each)], b[: len(each)] = [one.w for one in each], [one.b for one in each]
    return W, b


def positives(data: Sample) -> range:
    """The class that is +1 in each binary classifier."""
    return range(len(data.classes) == 2, len(data.classes))


def scores(now: Now, X: Floats) -> Floats:
    """A row for each class."""
    W, b = weights(now)
    f = W @ X.T + b[:, None]
    return np.vstack([-f, f]) if len(f) == 1 else f


def sides(now: Now) -> str:
    """Such as "B is +1 and A is −1"."""
    other = f"{now.data.class_name(0)} is" if len(now.data.classes) == 2 else "the rest are"
    return f"{now.data.class_name(now.state.positive)} is +1 and {other} −1"


def whose(now: Now) -> str:
    """To open a sentence, where there are several binary classifiers."""
    several = len(now.data.classes) > 2
    return f"{now.data.class_name(now.state.positive)} against the rest. " * several


def row_name(now: Now) -> str:
    return f"Row {now.rows.numbers[now.state.i]}"


def unconverged(now: Now) -> list[int]:
    """The positive class of each binary classifier that has not met its stopping rule."""
    pairs = zip(positives(now.data), trained(now.state), strict=False)
    return [k for k, one in pairs if not one.converged]


def epochs_run(now: Now) -> int:
    return max(one.epochs for one in trained(now.state))


def history(now: Now, name: str) -> Floats:
    """What was tracked at each step so far of the binary classifier in training."""
    return np.asarray(now.trail(name)[now.trail("positive") == now.state.positive])


def learned(now: Now) -> dict[str, Any]:
    (W, b), scaler = weights(now), now.data.scaler
    coef = W / scaler.scale
    return {"coef": coef, "intercept": b - coef @ scaler.shift, "n_iter": epochs_run(now)}


def row_values(now: Now) -> RowValues:
    several = len(now.data.classes) > 2
    name = f", {now.data.class_name(now.state.positive)} against the rest" * several
    yield RowValue(f"margin{name}", margins(now.state))


def online_classifier(
    train: Callable[..., Steps],
    meanings: dict[str, str],
    track: Callable[[Variables], dict[str, Any]] = lambda state: {},
    **fields: Any,
) -> Algorithm[Sample, Any]:
    """`train` takes X, y, the first w and b, `order`, and each setting but `shuffle`."""

    @hidden
    def fit(data: Sample, params: Any, random: Streams, start: Variables | None) -> Steps:
        def order() -> Ints:
            n = len(data.X)
            return data.draw(random.batches, np.ones(n), n) if params.shuffle else np.arange(n)

        settings = {name: value for name, value in asdict(params).items() if name != "shuffle"}
        finished: list[Binary] = []
        for positive in positives(data):
            y = read_only(np.where(data.y == positive, 1.0, -1.0))
            steps = train(data.X, y, np.zeros(data.X.shape[1]), 0.0, order, **settings)
            finished.append(Binary(*(yield from steps)))
        return "converged" if all(one.converged for one in finished) else "step_limit"

    return Algorithm(
        fit=fit,
        kind="classes",
        uses_distance=True,
        track=lambda state: {"positive": state.positive, **track(state)},
        meanings=MEANINGS | meanings,
        marks={"b": DECISION, "margin": "i"},
        learned=learned,
        predict=lambda now, X: scores(now, X).argmax(axis=0),
        decision=scores,
        row_values=row_values,
        **fields,
    )
