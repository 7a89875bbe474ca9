"""The optimizer race as the catalogue has it."""

import math
from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Loss, Race
from mlviz.algorithms.descent.formulas import MEANINGS
from mlviz.algorithms.descent.race import phases
from mlviz.algorithms.descent.race.fit import fit
from mlviz.algorithms.descent.race.params import Params
from mlviz.algorithms.descent.race.phases import Now
from mlviz.algorithms.descent.race.picture import after_each_move, draw, gradient_norm
from mlviz.algorithms.descent.settings import NAMES
from mlviz.algorithms.example import BY_HAND, Example, by_hand
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Bounds
from mlviz.data.objective import SURFACES, Objective
from mlviz.scene.words import count, number, place


def loss(state: Variables) -> float:
    """A place with no gradient ends the run, as one with no height does."""
    height, gradient = state.surface.at(state.w)
    return float(height) if np.isfinite(gradient).all() else math.nan


def track(state: Variables) -> dict[str, Any]:
    zero, rule = np.zeros(2), vars(state).get("optimizer")
    return {
        "moved": state.phase != "gradient",
        "position": state.w,
        "g": state.g if "g" in state else state.surface.gradient(state.w),
        "step": getattr(rule, "velocity", zero),
        "mean": getattr(rule, "m", zero),
        "size": np.sqrt(getattr(rule, "v", getattr(rule, "s", zero))),
    }


def conclude(now: Now) -> str:
    state, name = now.state, NAMES[now.params.optimizer]
    iterations = count(state.iteration, "iteration")
    if now.ending is Ending.CONVERGED:
        return f"{name} converged to {place(state.w)} after {iterations}."
    rate = f"learning rate, {number(now.params.learning_rate)}"
    heights = after_each_move(now, "loss")[-20:]
    if now.ending is Ending.DIVERGED:
        if now.loss > now.columns["loss"][0]:
            return f"{name} diverged: each step overshoots more than the last. Lower its {rate}."
        return (
            f"{name} ran off to where the formula has no lowest point or no value. "
            f"Try another start, or lower its {rate}."
        )
    if now.params.noise:
        return f"{name} stopped after {iterations}. The noise keeps it from converging."
    if (np.diff(heights) > 0).any():
        return f"{name} was still oscillating after {iterations}. Lower its {rate}."
    return f"{name} had not converged after {iterations}. Allow more, or raise its {rate}."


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
    fit=fit,
    kind="objective",
    params=Params,
    uses_distance=True,
    carries_on=True,
    track=track,
    tagline="Six optimizers descend the same surface, seeing only its gradient.",
    loss=Loss("loss", loss, "Minimise the loss f(x, y), the height of the surface.", log=True),
    phases=phases_of(phases),
    draw=draw,
    meanings=MEANINGS
    | {
        "w": "the position, (x, y)",
        "old_w": "the position before this update",
        "start": "the starting point",
        "ahead": "where the gradient is measured: w, but for Nesterov",
        "noise": "the size of the gradient's noise",
        "epsilon": "two standard normal draws",
    },
    marks={"w": "followed", "optimizer": "step", "self": "step"},
    conclude=conclude,
    example=Example(
        SURFACES["ravine"], {"optimizer": "momentum", "max_iter": 300, "tol": 1e-3}, 15, True
    ),
    presets={
        BY_HAND: by_hand(
            Objective("By hand", "x^2 + 2*y^2", (3, 2), Bounds(-4, 4, -3, 3)), max_iter=3
        )
    },
    learned=lambda now: {"position": now.state.w, "n_iter": now.state.iteration},
    metrics=lambda now: {"loss": now.loss, "slope": gradient_norm(now)},
    race=Race("optimizer", "learning_rate", suggest_rates),
)
