"""What the optimizer race draws: the paths, the parts of a step, and the standings."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.algorithms.descent.optimizers import Adam, Momentum
from mlviz.algorithms.descent.race.phases import Now
from mlviz.algorithms.descent.settings import NAMES, SHORT_NAMES
from mlviz.algorithms.moment import Ending
from mlviz.arrays import Bounds, Floats
from mlviz.data.objective import Objective
from mlviz.scene.marks import Arrow, Dots, Landscape, Lines, Mark, curve
from mlviz.scene.panels import Panel, Plot, Table
from mlviz.scene.scene import Handles, Scene
from mlviz.scene.space import RAISED, Camera, Dots3D, Lines3D, Space, Surface
from mlviz.scene.words import number, place

LOSS = "loss, low to high"


def draw(now: Now) -> Scene:
    start = now.columns["position"][:1]
    marks: list[Mark] = [Landscape("map", now.data.heights, legend=LOSS)]
    racers = now.rivals or (now,)
    for racer in racers:
        name, chosen = racer.params.optimizer, racer.params.optimizer == now.params.optimizer
        path = after_each_move(racer, "position")
        marks.append(Lines(f"path {name}", (path,), _role(racer), 3 if chosen else 2, glide=True))
    marks.append(Dots("start", start, "ink", "ring", 24, legend="start"))
    if not now.ending:
        marks += _magnified_arrows(now)
    for racer in racers:
        name, ball = racer.params.optimizer, racer.state.w[None]
        marks.append(
            Dots(name, ball, _role(racer), "ball", 14, glide=True, legend=SHORT_NAMES[name])
        )
    marks.append(Dots("followed", now.state.w[None], _role(now), "ball", 19, glide=True))
    return Scene(
        tuple(marks),
        partial(_panels, now),
        (
            ("Gradient norm", number(gradient_norm(now))),
            ("Iteration", f"{now.state.iteration:,}"),
        ),
        partial(_probe, now.data),
        handles=Handles("start", start, follows_clicks=True),
        on_request={RAISED: partial(_surface, now)},
    )


def _surface(now: Now) -> Space:
    marks: list[Mark] = [
        Surface("map", now.data.heights, basin=True),
        Dots3D("start", now.columns["position"][:1], "ink", "ring", 22),
    ]
    for racer in now.rivals or (now,):
        name, role, path = racer.params.optimizer, _role(racer), after_each_move(racer, "position")
        width, size = (3, 19) if name == now.params.optimizer else (2, 14)
        marks.append(Lines3D(f"path {name}", path[None], role, width))
        marks.append(Dots3D(name, path[-1:], role, "ball", size, legend=SHORT_NAMES[name]))
    labels, camera = ("x", "y", "loss"), Camera(25, 42)
    return Space(
        RAISED, "The loss surface", tuple(marks), now.data.bounds, labels,
        equal_axes=2, tallness=0.42, camera=camera,
    )  # fmt: skip


def gradient_norm(now: Now) -> float:
    return float(np.hypot(*now.data.gradient(now.state.w)))


def after_each_move(racer: Now, name: str) -> Floats:
    """A tracked column without the gradient steps, at which nothing moves."""
    return racer.trail(name)[racer.trail("moved") > 0]


def _role(racer: Now) -> int:
    return list(NAMES).index(racer.params.optimizer)


def _last_step(now: Now) -> tuple[Floats, Floats]:
    """The step, and the part of it that is due to the last gradient."""
    positions, g = after_each_move(now, "position")[-2:], after_each_move(now, "g")[-1]
    step, rule = positions[-1] - positions[0], vars(now.state).get("optimizer")
    if isinstance(rule, Momentum):
        return step, -rule.learning_rate * g * (len(positions) > 1)
    if isinstance(rule, Adam) and rule.t:
        return step, step * (1 - rule.beta) * g / np.where(rule.m, rule.m, 1)
    return step, step


def _arrows(now: Now, origin: Floats, zoom: float) -> list[Arrow]:
    """The velocity and the gradient's part tip to tail, and the step that is their sum."""
    move, push = _last_step(now)
    joint, tip = origin + zoom * (move - push), origin + zoom * move
    # Wide and underneath, since its parts often lie right along it.
    step = Arrow("step", origin, tip, "accent", width=9, legend="step")
    if now.params.optimizer == "sgd":
        return [step]
    if now.params.optimizer in ("adagrad", "rmsprop"):
        downhill = -after_each_move(now, "g")[-1]
        length = np.hypot(*move) / (np.hypot(*downhill) or 1)
        return [step, Arrow("g", origin, origin + zoom * length * downhill, legend="−gradient")]
    return [
        step,
        Arrow("velocity", origin, joint, "muted", legend="velocity"),
        Arrow("g", joint, tip, legend="gradient's part"),
    ]


def _magnified_arrows(now: Now) -> list[Arrow]:
    """A step is far too short to see on the map, so its arrows are drawn a stated factor longer."""
    state, length = now.state, now.data.bounds.size.max() / 7
    if state.phase == "gradient":
        spot = state.ahead
        downhill = -state.g / (np.hypot(*state.g) or 1)
        return [Arrow("g", spot, spot + 0.7 * length * downhill, legend="−gradient")]
    move, push = _last_step(now)
    longest = max(np.hypot(*move), np.hypot(*push))
    if longest < 1e-6 * length:
        return []
    zoom = float(f"{max(length / longest, 1):.1g}")
    step, *parts = _arrows(now, state.w - move, zoom)
    return [replace(step, label=f"step ×{number(zoom)}"), *parts]


def _probe(surface: Objective, xy: Floats) -> str:
    with np.errstate(all="ignore"):
        height, slope = surface.at(xy)
    if not np.isfinite([height, *slope]).all():
        return "The formula has no value here"
    return f"loss {number(height)}\ngradient {place(slope)}"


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
        "sgd": [("g", "Gradient (no average is kept)")],
        "momentum": [("step", "Velocity, v")],
        "nesterov": [("step", "Velocity, v")],
        "adagrad": [("size", "Root of the summed squares, √s")],
        "rmsprop": [("size", "Root mean square, √s")],
        "adam": [("mean", "Moving average of the gradient, m"), ("size", "Root mean square, √v")],
    }[now.params.optimizer]
    plots = []
    for slot, (name, title) in enumerate(kept):
        values = after_each_move(now, name)
        iterations = np.arange(len(values))
        marks = (
            Lines("x", curve(iterations, values[:, 0]), legend="along x"),
            Lines("y", curve(iterations, values[:, 1]), "muted", dashed=True, legend="along y"),
        )
        extremes = np.array([[0, min(values.min(), 0)], [max(len(values), 20), values.max()]])
        bounds = Bounds.around(extremes, 0.06)._replace(left=0)
        plots.append(Plot(f"average-{slot + 1}", title, marks, bounds, height=190 // len(kept)))
    return plots


def _standings(now: Now) -> Table:
    racers = sorted(now.rivals or (now,), key=lambda racer: racer.loss)
    status = {
        Ending.CONVERGED: "converged",
        Ending.DIVERGED: "diverged",
        Ending.STEP_LIMIT: "at the limit",
    }
    rows = tuple(
        (
            NAMES[racer.params.optimizer],
            number(racer.loss),
            f"{status[racer.ending]}, {racer.state.iteration}" if racer.ending else "moving",
        )
        for racer in racers
    )
    return Table(
        "standings",
        "Standings",
        ("", "Loss", "Iterations"),
        rows,
        tuple(map(_role, racers)),
        "dot",
    )
