"""The Inside tab at a step of the user's code."""

import re
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.roles import NOTHING, as_array
from mlviz.arrays import LARGEST, Bounds, Floats
from mlviz.debugger.values import preview
from mlviz.scene.marks import Dots, Lines
from mlviz.scene.panels import GO_TO, Choices, Option, Panel, Paragraph, Plot, Table, Text
from mlviz.scene.series import outline_steps
from mlviz.scene.subsets import some_rows
from mlviz.usercode.difference import methods_for
from mlviz.usercode.history import History
from mlviz.usercode.parameters import METHODS
from mlviz.usercode.predictions import Predictor

MOST_CURVES, MOST_VARIABLES, MOST_COMPARED = 3, 10, 12
MOST_PRINTED = 10  # lines
RECORDS = re.compile(r"loss|cost|hist|errors|^J", re.IGNORECASE)


def panels(now: AnyMoment, predictor: Predictor) -> tuple[Panel, ...]:
    state: Any = now.state
    return (
        *_warnings(state, predictor),
        *_comparison(now),
        *_output(state.step),
        *_transformed(now, predictor),
        *_curves(now),
        *_drawn_as(state),
    )


def _warnings(state: Any, predictor: Predictor) -> Iterator[Panel]:
    history: History = state.history
    found = [
        Paragraph(history.said(each), "warning", {GO_TO: each.step})
        for each in sorted(history.findings.values(), key=lambda each: each.step)[:5]
    ]
    if predictor.failure and (state.step.kind == "return" or history.predict_failure):
        found.append(Paragraph(f"predict gives nothing to draw: {predictor.failure}.", "warning"))
    if found:
        yield Text("warnings", "Likely bugs", tuple(found), hint="click one to go to its step")


def _output(step: Any) -> Iterator[Panel]:
    """This step's own lines come last, under the latest of those before."""
    own = step.output.splitlines()
    earlier = "".join(step.earlier_output).splitlines()[len(own) - MOST_PRINTED :]
    if len(own) > MOST_PRINTED:
        left_out = f"… {len(own) - MOST_PRINTED + 1:,} more lines …"
        own = [*own[: MOST_PRINTED - 3], left_out, *own[-2:]]
    lines = [
        Paragraph(line[:200], "earlier output") for line in earlier * (len(own) < MOST_PRINTED)
    ]
    if lines := lines + [Paragraph(line[:200], "output") for line in own]:
        yield Text("output", "Printed", tuple(lines))


def _comparison(now: AnyMoment) -> Iterator[Panel]:
    state: Any = now.state
    history, reading, chosen = state.history, state.step.reading, now.params.compared_with
    iterates = history.plan.stepping in ("loop", "yield")
    if chosen == "none" and not (
        iterates and {"centroids", "boundary"} & {*history.roles.values()}
    ):
        return
    options = tuple(
        Option(METHODS[method], method == chosen, {"compared_with": method, GO_TO: sys.maxsize})
        for method in ("none", *methods_for(history.plan, now.params))
    )
    yield Choices("difference", "First difference", (("Compare with", options),))
    if chosen == "none":
        return
    if (theirs := history.built_in.get(now.step)) is None or state.step.kind == "line":
        yield Text("verdict", "Yours and the built-in's", (Paragraph(history.verdict),))
        return
    if theirs.ndim == 2:
        own, name = reading.centroids, reading.roles["centroids"].name
        names = [f"{name}[{k}]" for k in range(len(own))]
    else:
        own, (name, *bias) = reading.weights.values[:, 0], reading.weights.names
        count = len(own) - len(bias)
        names = [*(f"{name}[{k}]" if count > 1 else name for k in range(count)), *bias]
    rows = [(n, preview(a), preview(b)) for n, a, b in zip(names, own, theirs, strict=True)]
    gaps = np.nan_to_num(np.abs(own - theirs), nan=np.inf).reshape(len(own), -1).max(axis=1)
    worst = int(gaps.argmax()) if now.ending == "error" else None
    yield Table(
        "verdict", "Yours and the built-in's", ("", "yours", "built-in"),
        tuple(rows[:MOST_COMPARED]), chosen=worst, note=history.verdict * bool(now.ending),
    )  # fmt: skip


def _transformed(now: AnyMoment, predictor: Predictor) -> Iterator[Panel]:
    found = predictor.of_training_rows
    if predictor.method != "transform" or found is None or not (np.abs(found) < LARGEST).all():
        return
    found, rows = found.reshape(len(found), -1), some_rows(len(found), 3000)
    xy = np.column_stack([found, 0 * found[:, 0]])[rows, :2]
    dots = Dots("rows", xy, now.data.classes[now.data.y[rows]], "point", 7, ids=now.data.ids[rows])
    up, bounds = "column 1" * (found.shape[1] > 1), Bounds.around(xy, 0.08)
    yield Plot("transform", "transform(X)", (dots,), bounds, "column 0", up, y_ticks=bool(up))


def _records(state: Any) -> Iterator[tuple[str, Floats]]:
    """Such as a list of the losses so far."""
    for name, value in vars(state).items():
        array = as_array(value) if RECORDS.search(name) else None
        if array is not None and array.ndim == 1 and 1 < len(array) != len(state.history.data.X):
            yield name, array


def _curves(now: AnyMoment) -> Iterator[Panel]:
    state: Any = now.state
    history: History = state.history
    names = [n for n in history.changing_numbers() if history.chosen.get(n) != NOTHING]
    asked = [name for name in names if name in history.chosen]
    for name in dict.fromkeys((*asked, *names[:MOST_CURVES])):
        yield from _curve(name, np.column_stack(history.numbers[name]), now.step, "step")
    for name, values in [*_records(state)][:1] * (history.loss_name not in names):
        path = np.column_stack([np.arange(len(values)), values])
        yield from _curve(name, path, len(values), "position")


def _curve(name: str, path: Floats, step: int, across: str) -> Iterator[Plot]:
    if len(path := path[np.abs(path[:, 1]) < LARGEST]):
        here = path[path[:, 0] <= step][-1:]
        path = path[outline_steps(path[:, 1])]
        marks = (
            Lines("to come", (np.vstack([here, path[path[:, 0] > step]]),), "muted", 1.2),
            Lines("so far", (np.vstack([path[path[:, 0] < step], here]),), "ink", 2.4),
            Dots("now", here, "accent", "ball", 10),
        )
        yield Plot(f"curve {name}", name, marks, Bounds.around(path, 0.08), across, height=120)


def _drawn_as(state: Any) -> Iterator[Panel]:
    history: History = state.history
    drawn = {option.name: role for role, option in state.step.reading.roles.items()}
    weights = state.step.reading.weights
    biases = weights.names[1:] if weights else ()
    others = {*biases, *vars(history.params), history.loss_name}
    possible = {o.name: o.roles for o in history.options(vars(state)) if o.name not in others}
    curves = history.changing_numbers()
    shown = [name for name in curves if history.chosen.get(name) != NOTHING][:MOST_CURVES]
    for name in curves:
        possible[name] = (*possible.get(name, ()), "curve")
        if name in shown or history.chosen.get(name) == "curve":
            drawn.setdefault(name, "curve")

    def option(name: str, role: str) -> Option:
        rivals = (each for each, other in history.chosen.items() if other == role != NOTHING)
        chosen = history.chosen | dict.fromkeys(rivals if role != "curve" else (), NOTHING)
        text = "\n".join(f"{each}={other}" for each, other in (chosen | {name: role}).items())
        label = "line" if role == "boundary" and history.data.regression else role
        return Option(label, drawn.get(name, NOTHING) == role, {"drawn_as": text})

    names = sorted(
        possible, key=lambda name: name not in history.roles and name not in history.chosen
    )
    rows = tuple(
        (name, tuple(option(name, role) for role in (*possible[name], NOTHING)))
        for name in names[:MOST_VARIABLES]
    )
    if rows:
        yield Choices("drawn", "Drawn as", rows, hint="click to correct it")
