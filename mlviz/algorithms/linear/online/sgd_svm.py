"""A linear support vector machine, by stochastic subgradient descent on the hinge loss."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Annotated

import numpy as np

from mlviz.algorithms.base import Estimator, Loss, Steps
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.linear.online import classifier as online
from mlviz.algorithms.linear.online.classifier import ROW_STEPS, Now, Order, margins, whose
from mlviz.algorithms.linear.online.drawing import is_at_a_row, linear_scene, weight_plot
from mlviz.algorithms.linear.online.formulas import Terms
from mlviz.algorithms.linear.online.losses import LOSSES, hinge, loss_plot
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.settings import Flag, Number
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Floats
from mlviz.data.shapes import Shape
from mlviz.maths import Formula, Symbol, indicator, larger, norm
from mlviz.scene.marks import Dots, some_dots
from mlviz.scene.panels import Bar, Bars, Panel
from mlviz.scene.scene import Scene
from mlviz.scene.words import count, number

PATIENCE = 5  # epochs, as n_iter_no_change in scikit-learn
MOST_RINGED = 300
ALPHA = Number(
    "Penalty α",
    "The higher it is, the wider the margin. It is 1 / (n C) for an SVM on n points.",
    slider=(1e-4, 10),
    log=True,
    least=1e-12,
    main=True,
)
TOL = Number(
    "Tolerance",
    f"It stops when {PATIENCE} epochs in a row fail to beat the best mean loss by this much.",
    slider=(1e-6, 0.1),
    log=True,
    least=0,
    none="never",
)


@dataclass(frozen=True)
class Params:
    alpha: Annotated[float, ALPHA] = 1e-4
    max_iter: Annotated[int, online.EPOCHS] = 1000
    tol: Annotated[float | None, TOL] = 1e-3
    shuffle: Annotated[bool, Flag(online.SHUFFLE.label, online.SHUFFLE.help, public=False)] = True


def sgd_svm(
    X: Floats,
    y: Floats,
    w: Floats,
    b: float,
    order: Order,
    alpha: float,
    max_iter: int,
    tol: float | None,
) -> Steps:
    # Start from w and b, usually zero
    t, t0 = 0, alpha**-0.75
    epoch, converged, means = 0, False, []
    yield "start"

    while not converged and epoch < max_iter:
        epoch, total = epoch + 1, 0.0
        for i in order():
            # A subgradient of this row's loss
            margin = y[i] * (X[i] @ w + b)
            total += max(0, 1 - margin)
            total += alpha / 2 * (w @ w)
            g_b = -y[i] if margin <= 1 else 0
            g = alpha * w + g_b * X[i]
            yield "subgradient"

            # Step against it, less each time
            eta = 1 / (alpha * (t0 + t))
            w = w - eta * g
            b = b - eta * g_b
            t += 1
            yield "update"

        # Stop once the loss stops falling
        means.append(total / len(y))
        converged = stalls(means, tol) >= PATIENCE
        yield "epoch"
    return w, b, epoch, converged


def stalls(means: Sequence[float], tol: float | None) -> int:
    """How many of the latest epochs have not beaten the best before them by `tol`."""
    if tol is None:
        return 0
    best = np.minimum.accumulate([np.inf, *means[:-1]])
    return int(np.argmax(np.asarray(means)[::-1] <= best[::-1] - tol))


def objective(state: Variables) -> float:
    return float(state.alpha / 2 * (state.w @ state.w) + hinge(margins(state)).mean())


def _alpha(now: Now) -> Symbol:
    return Symbol(r"\alpha", "the strength of the penalty", now.code.alpha)


def _objective(now: Now) -> Iterator[Symbol]:
    yield (m := (terms := Terms(now)).margins())
    yield (mean := Formula("H", "mean hinge loss", terms.mean(larger(0, 1 - m))))
    yield Formula("J", now.loss_name, mean + _alpha(now) / 2 * norm(terms.w) ** 2, now.loss)


@phase("Start at zero")
def start(now: Now) -> Account:
    yield (
        f"The weights start at zero, so every row has a margin of 0 and a hinge loss of 1. Class "
        f"{online.sides(now)}."
    )
    yield from _objective(now)
    yield Formula("t_0", "offset of the learning rate", _alpha(now) ** -0.75, now.code.t0)


@phase("Take a subgradient", detail=True, numbered=lambda state: state.t < ROW_STEPS)
def subgradient(now: Now) -> Account:
    state, terms = now.state, Terms(now)
    if state.margin == 1:
        verdict = "the hinge's corner. Any slope from −1 to 0 is a subgradient, and it takes −1"
    elif state.g_b:
        verdict = f"short of 1. Its hinge loss is {number(1 - state.margin)}, with a slope of −1"
    else:
        verdict = "beyond 1. The hinge is flat there, so only the penalty has a gradient"
    yield f"{whose(now)}{online.row_name(now)} has a margin of {number(state.margin)}, {verdict}."
    (x, y), m = terms.visited(), terms.margin()
    yield m
    yield (g_b := Formula("g_b", "subgradient for b", -y * indicator(m, "≤", 1), now.code.g_b))
    g = _alpha(now) * terms.w + g_b * x
    yield Formula("g", "subgradient for w", g, now.code.g, labels=terms.names)


@phase("Update the weights", numbered=lambda state: state.t <= ROW_STEPS)
def update(now: Now) -> Account:
    state, code, terms = now.state, now.code, Terms(now, before=True)
    effect = "only shrinks, which widens the margin"
    if state.g_b:
        way = "towards" if state.y[state.i] > 0 else "away from"
        decays = "decays by the penalty and " * bool(state.before.w.any())
        effect = f"{decays}moves {way} {online.row_name(now).lower()}"
    yield f"{whose(now)}At a learning rate of {number(state.eta)}, w {effect}. {now.loss_change()}."
    t0 = Symbol("t_0", "the offset of the learning rate", code.t0)
    t = Symbol("t", "the updates before this one", code.before.t)
    yield (eta := Formula(r"\eta", "learning rate", 1 / (_alpha(now) * (t0 + t)), code.eta))
    g = Symbol("g", "the subgradient for w", code.g, labels=terms.names)
    g_b = Symbol("g_b", "the subgradient for b", code.g_b)
    yield from terms.updated(terms.w - eta * g, terms.b - eta * g_b)


@phase("End the epoch")
def epoch(now: Now) -> Account:
    state, stalled = now.state, stalls(now.state.means, now.params.tol)
    yield (
        f"{whose(now)}Epoch {state.epoch:,} leaves the objective at {number(now.loss)}. Along the "
        f"way it averaged {number(state.means[-1])}"
        + f", which makes {count(stalled, 'epoch')} with no clear gain" * bool(stalled)
        + "."
    )
    yield from _objective(now)
    if length := float(np.linalg.norm(state.w)):
        yield Formula(r"\text{width}", "margin width", 2 / norm(Terms(now).w), 2 / length)


def panels(now: Now) -> Iterator[Panel]:
    yield loss_plot(now, now.state.i if is_at_a_row(now) else None)
    yield weight_plot(now, "−η g")
    means = {name: float(loss(margins(now.state)).mean()) for name, loss in LOSSES.items()}
    bars = tuple(Bar(name, mean, number(mean)) for name, mean in means.items())
    yield Bars("mean-losses", "Each loss's mean over the training rows", bars)


def draw(now: Now) -> Scene:
    length, xy = float(np.linalg.norm(now.state.w)), now.data.xy[margins(now.state) < 1]
    width = number(2 / length) + " sd" * now.data.standardized if length else "none yet"
    short = Dots("short", xy, "muted", "ring", 17, legend="hinge loss > 0")
    rings = [some_dots(short, MOST_RINGED)] if length else []
    return linear_scene(now, panels, ("Margin width", width), *rings, margin=True)


def conclude(now: Now) -> str:
    epochs = count(online.epochs_run(now), "epoch")
    if now.ending is Ending.DIVERGED:
        return "The weights are too large to compute with. Turn on Standardize, or raise α."
    if now.ending is Ending.STEP_LIMIT:
        return f"Stopped at the limit of {epochs}. More would bring it nearer the minimum."
    stopped = f"Stopped after {epochs}: the last {PATIENCE} gained less than the tolerance."
    if now.loss > 1:
        return f"{stopped} It is worse than at the start: raise α, or turn on Standardize."
    return f"{stopped} The steps are noisy, so this is not the exact minimum."


FEW = typed_points([(2, 1), (-1, -1), (1, 2), (0, -2)], "BABA")
OVERLAPPING = Shape("overlapping", 60, 0.2)

ALGORITHM = online.online_classifier(
    sgd_svm,
    id="sgd-svm",
    params=Params,
    tagline="A linear SVM, by subgradient descent on the hinge loss, one point at a time.",
    loss=Loss("objective", objective, "Minimise the mean hinge loss plus an L2 penalty."),
    phases=(start, subgradient, update, epoch),
    draw=draw,
    meanings={
        "alpha": "the strength of the penalty",
        "t": "the updates so far",
        "t0": "the offset that keeps the first learning rates moderate",
        "eta": "the learning rate",
        "g": "a subgradient of the row's loss with respect to w",
        "g_b": "a subgradient of the row's loss with respect to b",
        "total": "the sum of this epoch's losses, each with the penalty as it was then",
        "means": "each epoch's mean loss",
    },
    conclude=conclude,
    example=Example(OVERLAPPING, {"alpha": 0.1}, inside_first=True),
    presets={
        BY_HAND: by_hand(FEW, alpha=1, max_iter=2, shuffle=False),
        "A wide margin": Example(OVERLAPPING, {"alpha": 2}, inside_first=True),
        "Small α, large steps": Example(OVERLAPPING, {"alpha": 1e-3}, 8, inside_first=True),
        "Three classes": Example(Shape("blobs", 90), {"alpha": 0.05}, 12),
    },
    metrics=lambda now: {"objective": now.loss} if len(now.data.classes) == 2 else {},
    reference=lambda _, p: (Estimator("linear_model.SGDClassifier", asdict(p)),),
)
