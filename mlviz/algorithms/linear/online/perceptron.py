"""Rosenblatt's perceptron, with Novikoff's bound on its mistakes."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Annotated

import numpy as np

from mlviz.algorithms.base import Estimator, Loss, Steps
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.line_chart import Series, line_chart
from mlviz.algorithms.linear.online import classifier as online
from mlviz.algorithms.linear.online.classifier import ROW_STEPS, Now, Order, margins, whose
from mlviz.algorithms.linear.online.drawing import linear_scene, weight_plot
from mlviz.algorithms.linear.online.formulas import Terms
from mlviz.algorithms.linear.online.separability import separation
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.settings import Number
from mlviz.arrays import Floats
from mlviz.data.shapes import Shape
from mlviz.maths import Formula, Symbol, indicator, maximum, minimum, norm, sqrt
from mlviz.scene.panels import Panel
from mlviz.scene.words import change, count, number

RATE = Number("Learning rate", "Scales w and b, but moves no boundary.", slider=(0.1, 10), log=True)


@dataclass(frozen=True)
class Params:
    eta0: Annotated[float, RATE] = 1.0
    max_iter: Annotated[int, online.EPOCHS] = 1000
    shuffle: Annotated[bool, online.SHUFFLE] = True


def perceptron(
    X: Floats, y: Floats, w: Floats, b: float, order: Order, eta0: float, max_iter: int
) -> Steps:
    # Start from w and b, usually zero
    mistakes, epoch, converged = 0, 0, False
    yield "start"

    while not converged and epoch < max_iter:
        epoch, earlier = epoch + 1, mistakes
        for i in order():
            # Is this row on the wrong side?
            margin = y[i] * (X[i] @ w + b)
            if margin <= 0:
                yield "mistake"

                # Add the row, signed by its class
                w = w + eta0 * y[i] * X[i]
                b = b + eta0 * y[i]
                mistakes += 1
                yield "update"

        # Stop after an epoch with no mistake
        converged = mistakes == earlier
        yield "epoch"
    return w, b, epoch, converged


def _loss(now: Now) -> Iterator[Symbol]:
    yield (m := (terms := Terms(now)).margins())
    yield Formula("L", "0-1 loss", terms.mean(indicator(m, "≤", 0)), now.loss)


@phase("Start at zero")
def start(now: Now) -> Account:
    found, (x, y), i = separation(now.data, now.state.positive), Terms(now).every_row(), now.rows
    outlook = "No hyperplane separates them, so it will never stop." * (found.separable is False)
    opening = "The weights start at zero: there is no boundary yet, and no row is on its own side."
    yield f"{opening} Class {online.sides(now)}. {outlook}".strip()
    yield from _loss(now)
    if found.gamma:
        u = Symbol("u", "the widest separator's weights, with ‖u‖² + u₀² = 1", found.u[:-1])
        least = minimum(i, y * (u @ x + Symbol("u_0", "its intercept", found.u[-1])))
        longest = maximum(i, sqrt(norm(x) ** 2 + 1))
        yield (R := Formula("R", "radius, with a feature of 1 for b", longest, found.R))
        yield (gamma := Formula(r"\gamma", "margin of the data", least, found.gamma))
        yield Formula(r"M_{\max}", "mistake bound", (R / gamma) ** 2, (found.R / found.gamma) ** 2)


@phase("Find a mistake", detail=True, numbered=lambda state: state.mistakes < ROW_STEPS)
def mistake(now: Now) -> Account:
    side = "on the wrong side of the boundary" if now.state.margin else "on neither side"
    yield (
        f"{whose(now)}{online.row_name(now)} is {side}: its margin y(w·x + b) is "
        f"{number(now.state.margin)}. That is mistake {now.state.mistakes + 1:,}."
    )
    yield Terms(now).margin()


@phase("Update the weights", slow=True, numbered=lambda state: state.mistakes <= ROW_STEPS)
def update(now: Now) -> Account:
    state, terms = now.state, Terms(now, before=True)
    sign, verb, way = (
        ("+1", "added to", "towards") if state.y[state.i] > 0 else ("−1", "taken from", "away from")
    )
    effect = f"so it is {verb} w, which " + (f"turns {way} it" if state.w.any() else "becomes zero")
    if not state.X[state.i].any():
        effect = "and lies at the origin, so only b changes"
    yield (
        f"{whose(now)}{online.row_name(now)} has y = {sign}, {effect}. "
        f"Its margin {change(state.margin, margins(state)[state.i])}."
    )
    (x, y), eta = terms.visited(), Symbol(r"\eta", "the learning rate", now.code.eta0)
    yield from terms.updated(terms.w + eta * y * x, terms.b + eta * y)


@phase("End the epoch")
def epoch(now: Now) -> Account:
    state = now.state
    made = count(state.mistakes - state.earlier, "mistake")
    verdict = "so every row is on its own side" if state.converged else "so another has to follow"
    if not state.converged and state.epoch >= now.params.max_iter:
        verdict = "and is the last that is allowed"
    tied = " The weights are back at zero. Every row ties, which the 0-1 loss counts as wrong."
    zero = not (state.w.any() or state.b)
    yield f"{whose(now)}Epoch {state.epoch:,} made {made}, {verdict}.{tied * zero}"
    yield from _loss(now)


def panels(now: Now) -> Iterator[Panel]:
    yield weight_plot(now, "η y x")
    (_, _, gamma, R), eta = separation(now.data, now.state.positive), now.params.eta0
    epochs, made, length = online.history(now, "progress").T
    ends = np.flatnonzero(np.diff(epochs, append=-1))
    each = Series("", epochs[ends[1:]], np.diff(made[ends]))
    yield line_chart("mistakes", "Mistakes in each epoch", (each,), "epoch", "mistakes")
    if gamma:
        M = np.array([1, bound := (R / gamma) ** 2])
        upper = Series("at most ηR√M", M, eta * R * np.sqrt(M), "negative", dashed=True)
        lower = Series("at least ηγM", M, eta * gamma * M, "positive", dashed=True)
        title, own = f"Mistake bound: (R/γ)² = {number(bound)}", Series("‖(w, b)‖", made, length)
        yield line_chart("bound", title, (upper, lower, own), "mistakes M", "length", log=True)


def conclude(now: Now) -> str:
    epochs, left = count(online.epochs_run(now), "epoch"), online.unconverged(now)
    if not left:
        return f"Converged after {epochs}: the last made no mistake."
    which = f"{now.data.class_name(left[0])} from the rest" if whose(now) else "the classes"
    reason = {
        True: f"A hyperplane separates {which}, so more epochs will find one.",
        False: f"No hyperplane separates {which}, so the mistakes never end.",
        None: "The last still made mistakes.",
    }[separation(now.data, left[0]).separable]
    return f"Not converged after {epochs}. {reason}"


FEW = typed_points([(0, -2), (2, 1), (-1, 1), (2, -2), (0, 0)], "BABAB")
XOR = typed_points([(0, 0), (0, 1), (1, 0), (1, 1)], "ABBA")

ALGORITHM = online.online_classifier(
    perceptron,
    id="perceptron",
    params=Params,
    track=lambda s: {"progress": np.array([s.epoch, s.mistakes, np.linalg.norm([*s.w, s.b])])},
    tagline="Adds each misclassified point to the weights, until there are none.",
    loss=Loss("0-1 loss", online.zero_one_loss, "Put every row on its own side."),
    phases=(start, mistake, update, epoch),
    draw=lambda now: linear_scene(now, panels, ("Updates so far", f"{now.state.mistakes:,}")),
    meanings={
        "eta0": "the learning rate",
        "mistakes": "the mistakes so far",
        "earlier": "the mistakes before this epoch",
    },
    conclude=conclude,
    example=Example(Shape("separable", 30, 1, 5), {"max_iter": 20}, 1.5, inside_first=True),
    presets={
        BY_HAND: by_hand(FEW, shuffle=False),
        f"{BY_HAND}: XOR": by_hand(XOR, shuffle=False, max_iter=4),
        "No end on XOR": Example(Shape("xor", 60), {"max_iter": 30}, inside_first=True),
        "Three classes": Example(Shape("blobs", 60, 0.15), {"max_iter": 20}, 2),
    },
    reference=lambda _, p: (Estimator("linear_model.Perceptron", asdict(p) | {"tol": None}),),
)
