"""What the optimizer race shows and says."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.descent.race.fit import Params, State, fit
from mlviz.algorithms.descent.rules import look_ahead
from mlviz.algorithms.descent.rules_explain import NAMES, step_formula
from mlviz.algorithms.legacy import Algorithm, Ending, Example, Formula, Moment, Phase, Race, Scene
from mlviz.arrays import Bounds, Floats
from mlviz.data.objective import SURFACES, Objective
from mlviz.scene.marks import Arrow, Dots, Landscape, Lines, Mark, curve
from mlviz.scene.panels import Panel, Plot, Table
from mlviz.scene.scene import Handles
from mlviz.scene.words import column, count, number, place, tex

Now = Moment[Objective, Params, State]

# How each rule makes its step, to follow the racer's name.
HABITS = {
    "sgd": "steps against the gradient",
    "momentum": "adds the slope's push to the velocity it already had",
    "nesterov": "adds the push from the slope ahead to its velocity",
    "adagrad": "divides each direction's slope by all the slope seen there so far",
    "rmsprop": "divides each direction's slope by its recent size",
    "adam": "follows its average slope, divided by the slope's usual size",
}


def explain(now: Now) -> Any:
    start = now.columns["position"][:1]
    marks: list[Mark] = [Landscape("map", now.data.heights, legend="greyer is lower")]
    racers = now.rivals or (now,)
    for racer in racers:
        name, chosen = racer.params.optimizer, racer.params.optimizer == now.params.optimizer
        path = _after_each_move(racer, "position")
        marks.append(Lines(f"path {name}", (path,), _role(racer), 3 if chosen else 2, glide=True))
    marks.append(Dots("start", start, "ink", "ring", 24, legend="start"))
    if not now.ending:
        marks += _magnified_arrows(now)
    for racer in racers:
        name, ball = racer.params.optimizer, racer.state.position[None]
        marks.append(Dots(name, ball, _role(racer), "ball", 14, glide=True, legend=NAMES[name]))
    marks.append(Dots("followed", now.state.position[None], _role(now), "ball", 19, glide=True))
    return Scene(
        _sentence(now),
        _formula(now),
        tuple(marks),
        partial(_panels, now),
        (
            ("Height", number(now.state.height)),
            ("Slope", number(np.hypot(*now.state.slope))),
            ("Iteration", f"{now.state.move.count:,}"),
        ),
        partial(_probe, now.data),
        handles=Handles("start", start, follows_clicks=True),
    )


def _after_each_move(racer: Now, name: str) -> Floats:
    """A tracked column without the slope steps, at which nothing moves."""
    return racer.trail(name)[racer.trail("moved") > 0]


def _role(racer: Now) -> int:
    return list(NAMES).index(racer.params.optimizer)


def _sentence(now: Now) -> str:
    state, name = now.state, NAMES[now.params.optimizer]
    if state.phase == "start":
        return (
            f"The descent starts at {place(state.position)}, at height {number(state.height)}. "
            "Click the map to start somewhere else."
        )
    if state.phase == "slope":
        ahead = now.params.optimizer == "nesterov" and state.move.count
        where = "where its velocity is about to carry it" if ahead else "under its feet"
        noise = ", noise included" if now.params.noise else ""
        return f"{name} measures the slope {where}: the gradient is {place(state.g)}{noise}."
    before = now.columns["curve"][now.step - 1]
    direction = "uphill" if state.height > before else "down"
    return (
        f"{name} {HABITS[now.params.optimizer]}. It moves {number(np.hypot(*state.move.step))}, "
        f"{direction} to height {number(state.height)}."
    )


def _formula(now: Now) -> Formula:
    state = now.state
    if state.phase == "start":
        x, y = state.position
        return Formula("f(x, y)", rf"= f({tex(x)}, {tex(y)}) = {tex(state.height)}")
    if state.phase == "step":
        return step_formula(state.move, now.params)
    ahead = r" + \beta\,\Delta_{\text{last}}" if now.params.optimizer == "nesterov" else ""
    noise = r" + \text{noise}" if now.params.noise else ""
    return Formula(rf"g = \nabla f(w{ahead}){noise}", f"= {column(state.g)}")


def _arrows(now: Now, origin: Floats, zoom: float) -> list[Arrow]:
    """The velocity and the gradient's push tip to tail, and the step that is their sum."""
    move = now.state.move
    joint, tip = origin + zoom * (move.step - move.push), origin + zoom * move.step
    # Wide and underneath, since its parts often lie right along it.
    step = Arrow("step", origin, tip, "accent", width=9, legend="step")
    if now.params.optimizer == "sgd":
        return [step]
    if now.params.optimizer in ("adagrad", "rmsprop"):
        downhill = -_after_each_move(now, "g")[-1]
        length = np.hypot(*move.step) / (np.hypot(*downhill) or 1)
        return [step, Arrow("push", origin, origin + zoom * length * downhill, legend="downhill")]
    return [
        step,
        Arrow("velocity", origin, joint, "muted", legend="velocity"),
        Arrow("push", joint, tip, legend="gradient's push"),
    ]


def _magnified_arrows(now: Now) -> list[Arrow]:
    """A step is far too short to see on the map, so its arrows are drawn a stated factor longer."""
    state, length = now.state, now.data.bounds.size.max() / 7
    if state.phase == "slope":
        spot = look_ahead(state.position, state.move, now.params)
        downhill = -state.g / (np.hypot(*state.g) or 1)
        return [Arrow("push", spot, spot + 0.7 * length * downhill, legend="downhill")]
    longest = max(np.hypot(*state.move.step), np.hypot(*state.move.push))
    if longest < 1e-6 * length:
        return []
    zoom = float(f"{max(length / longest, 1):.1g}")
    step, *parts = _arrows(now, state.position - state.move.step, zoom)
    return [replace(step, label=f"step ×{number(zoom)}"), *parts]


def _probe(surface: Objective, xy: Floats) -> str:
    with np.errstate(all="ignore"):
        height, slope = surface.at(xy)
    if not np.isfinite([height, *slope]).all():
        return "The formula has no value here"
    return f"height {number(height)}\ngradient {place(slope)}"


def _panels(now: Now) -> tuple[Panel, ...]:
    return (_close_up(now), _standings(now), *_averages(now))


def _close_up(now: Now) -> Plot:
    arrows = _arrows(now, np.zeros(2), 1)
    ends = np.array([np.zeros(2), *(arrow.tip for arrow in arrows)])
    title = f"{NAMES[now.params.optimizer]}'s last step, close up"
    return Plot(
        "close-up", title, tuple(arrows), Bounds.around(ends, 0.2), equal_axes=True, height=170
    )


def _averages(now: Now) -> list[Plot]:
    """The memory that this rule keeps, or the bare gradient if it keeps none."""
    kept = {
        "sgd": [("g", "Gradient (SGD keeps no average)")],
        "momentum": [("step", "Velocity, a running sum of pushes")],
        "nesterov": [("step", "Velocity, a running sum of pushes")],
        "adagrad": [("size", "Root of the summed squares, √s")],
        "rmsprop": [("size", "Root of the average square, √s")],
        "adam": [("mean", "Average gradient, m"), ("size", "Root of the average square, √s")],
    }[now.params.optimizer]
    plots = []
    for slot, (name, title) in enumerate(kept):
        values = _after_each_move(now, name)
        iterations = np.arange(len(values))
        marks = (
            Lines("x", curve(iterations, values[:, 0]), legend="along x"),
            Lines("y", curve(iterations, values[:, 1]), "muted", dashed=True, legend="along y"),
        )
        extremes = np.array([[0, min(values.min(), 0)], [max(len(values), 20), values.max()]])
        bounds = Bounds.around(extremes, 0.06)._replace(left=0)
        plots.append(Plot(f"average {slot}", title, marks, bounds, height=190 // len(kept)))
    return plots


def _standings(now: Now) -> Table:
    racers = sorted(now.rivals or (now,), key=lambda racer: racer.state.height)
    status = {
        Ending.CONVERGED: "at rest",
        Ending.DIVERGED: "diverged",
        Ending.STEP_LIMIT: "timed out",
    }
    rows = tuple(
        (
            NAMES[racer.params.optimizer],
            number(racer.state.height),
            f"{status[racer.ending]}, {racer.state.move.count}" if racer.ending else "moving",
        )
        for racer in racers
    )
    return Table(
        "standings",
        "Standings",
        ("", "Height", "Iterations"),
        rows,
        tuple(map(_role, racers)),
        "dot",
    )


def conclude(now: Now) -> str:
    state, name = now.state, NAMES[now.params.optimizer]
    iterations = count(state.move.count, "iteration")
    if now.ending is Ending.CONVERGED:
        return f"{name} came to rest on flat ground at {place(state.position)} after {iterations}."
    rate = f"learning rate, {number(now.params.learning_rate)}"
    heights = _after_each_move(now, "curve")[-20:]
    if now.ending is Ending.DIVERGED:
        if state.height > now.columns["curve"][0]:
            return f"{name} diverged: each step overshoots more than the last. Lower its {rate}."
        return (
            f"{name} ran off to where the formula has no lowest point or no value. "
            f"Try another start, or lower its {rate}."
        )
    if now.params.noise:
        return f"{name} stopped after {iterations}. The noise keeps it from ever coming to rest."
    if (np.diff(heights) > 0).any():
        return f"{name} was still bouncing about after {iterations}. Lower its {rate}."
    return f"{name} had not come to rest after {iterations}. Allow more, or raise its {rate}."


def suggest_rates(surface: Objective) -> dict[str, float]:
    """Rates at which every racer is stable on this surface and takes a while to cross it."""
    xs, ys = surface.bounds.axes(41, 41)
    height, by_x, by_y = surface.on_grid(xs, ys)
    across = surface.bounds.size.max()
    with np.errstate(all="ignore"):
        bend = np.abs(np.gradient(by_x, xs, axis=1)) + np.abs(np.gradient(by_y, ys, axis=0))
        stiffness = np.maximum(bend, np.hypot(by_x, by_y) / (0.05 * across))
        reachable = np.isfinite(stiffness) & ~(height > surface.at(np.array(surface.start))[0])
    plain = 1.2 / np.clip(stiffness[reachable].max(initial=0), 1e-6, 1e12)
    rates = {
        "sgd": plain,
        "momentum": plain / 3,
        "nesterov": plain / 3,
        "adagrad": across / 25,
        "rmsprop": across / 200,
        "adam": across / 80,
    }
    return {name: float(f"{rate:.1g}") for name, rate in rates.items()}


ALGORITHM = Algorithm(
    id="optimizers",
    tagline="Six ways down the same hill, seeing only the slope.",
    needs="objective",
    params=Params,
    phases={
        "start": Phase("Put the ball down"),
        "slope": Phase("Measure the slope", detail=True),
        "step": Phase("Take a step"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {
        "curve": state.height,
        "moved": state.phase != "slope",
        "position": state.position,
        "g": state.g,
        "step": state.move.step,
        "mean": state.move.mean,
        "size": np.sqrt(state.move.square),
    },
    curve_label="height",
    curve_is_log=True,
    learned=lambda now: {"position": now.state.position, "n_iter": now.state.move.count},
    metrics=lambda now: {"loss": now.state.height, "slope": float(np.hypot(*now.state.slope))},
    example=Example(
        SURFACES["ravine"], {"optimizer": "momentum", "max_iter": 300, "tol": 1e-3}, 15, True
    ),
    uses_distance=True,
    race=Race("optimizer", "learning_rate", suggest_rates),
)
