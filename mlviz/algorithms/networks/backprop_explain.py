"""What every network trained by `backprop.train` shows and says."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.algorithms.descent.rules_explain import NAMES, step_formula
from mlviz.algorithms.legacy import Ending, Formula, Moment, Phase
from mlviz.algorithms.networks.backprop import State
from mlviz.algorithms.networks.layers import Net, kept
from mlviz.algorithms.networks.wiring import Place, Wiring, with_edges
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample, Scaler
from mlviz.scene.marks import Dots, Lines, Mark, curve
from mlviz.scene.network import Layer, Network
from mlviz.scene.panels import Plot
from mlviz.scene.words import change, column, count, length, number, term, tex

Now = Moment[Sample, Any, State]

PHASES = {
    "start": Phase("Start at random"),
    "forward": Phase("Forward pass", detail=True),
    "loss": Phase("Measure the loss", detail=True),
    "backward": Phase("Backward pass", detail=True),
    "update": Phase("Update the weights", detail=True),
    "batches": Phase("Many updates"),
    "epoch": Phase("Finish an epoch"),
}
MOST_RINGS = 256
CURVE_POINTS = 300
BENDS = {"relu": r"\text{ReLU}", "tanh": r"\tanh", "logistic": r"\sigma", "identity": ""}


def track(state: State) -> dict[str, float]:
    unit = state.task.loss_unit
    return {
        "curve": state.loss * unit,
        "held_out": state.task.loss(state.net, held_out=True) * unit,
        "epoch": state.epoch,
        "updates": state.move.count,
    }


def figures(now: Now) -> tuple[tuple[str, str], ...]:
    return ("Epoch", f"{now.state.epoch:,}"), ("Loss", number(now.trail("curve")[-1]))


def in_detail(now: Now) -> bool:
    return PHASES[now.state.phase].detail


def before_update(state: State) -> State:
    return replace(state, net=state.net.at(state.net.w - state.move.step))


def batch_marks(now: Now) -> list[Mark]:
    """The diagram's numbers are those of the batch's first point."""
    if not (now.state.batch and in_detail(now)):
        return []
    xy = now.data.xy[now.state.batch.rows[:MOST_RINGS]]
    marks: list[Mark] = [Dots("batch", xy, "accent", "ring", 17, legend="this batch")]
    if now.state.phase != "update":
        marks.append(Dots("followed", xy[:1], "ink", "ring", 27, legend="point in the diagram"))
    return marks


def most_blamed(state: State) -> Place:
    """The hidden unit whose own weights have the steepest gradient; failing that, an input."""
    assert state.batch
    slopes = [W for W, _, _ in state.net.at(state.batch.g).layers]
    if len(slopes) == 1:
        return 0, int(np.abs(slopes[0]).sum(axis=0).argmax())
    sizes = [np.linalg.norm(W, axis=1) for W in slopes[:-1]]
    layer = int(np.argmax([size.max() for size in sizes]))
    return layer + 1, int(sizes[layer].argmax())


def _brief(value: float) -> str:
    return f"{value:.2f}".replace("-", "−") if abs(value) < 10 else number(value, 2)


def _annotated(now: Now, layers: list[Layer]) -> list[Layer]:
    """Writes this step's numbers on the units, and turns the dropped ones off."""
    state, batch, last = now.state, now.state.batch, len(layers) - 1
    if batch is None or now.ending:
        return layers
    badges: dict[int, Floats] = {}
    if state.phase == "forward":
        badges = dict(enumerate((*batch.a[:-1], state.task.guess(batch.a[-1]))))
    elif state.phase == "loss":
        badges = {last: batch.error}
    elif state.phase == "backward":
        badges = dict(list(enumerate(batch.blame))[1:])
    blamed = most_blamed(state) if state.phase == "backward" else None
    for k, (layer, mask) in enumerate(zip(layers, (*batch.on, None), strict=True)):
        whole = len(layer.units) + layer.left_out == state.net.sizes[k]
        units = tuple(
            replace(
                unit,
                badge=_brief(badges[k][j, 0]) if k in badges and whole else "",
                off=mask is not None and not mask[j, 0],
                role="accent" if (k, j) == blamed else unit.role,
            )
            for j, unit in enumerate(layer.units)
        )
        layers[k] = replace(layer, units=units)
    return layers


def diagram(now: Now, wiring: Wiring, layers: list[Layer]) -> Network:
    state, batch, net = now.state, now.state.batch, now.state.net
    title = {
        "forward": "Forward: one point's value at each unit",
        "loss": "Loss: that point's error, guess − truth",
        "backward": "Backward: each unit's blame for that error",
        "update": "Update: how each weight has just changed",
    }.get(state.phase, "What each unit responds to (hover to enlarge)")
    layers = _annotated(now, layers)
    if not in_detail(now) and any(unit.off for layer in layers for unit in layer.units):
        title = "Crossed out: dropped for the latest point"
    network = wiring.panel(title, layers)
    if batch and state.phase == "forward":
        sent = [W * kept(batch.a[k], batch.on[k])[:, 0] for k, (W, _, _) in enumerate(net.layers)]
        return replace(with_edges(network, sent, "weight × value"), flow="forwards")
    if batch and state.phase == "backward":
        slopes = [W for W, _, _ in net.at(batch.g).layers]
        return replace(with_edges(network, slopes, "batch's gradient"), flow="backwards")
    if state.phase == "update":
        return with_edges(network, [W for W, _, _ in net.at(state.move.step).layers], "change")
    return network


def loss_curves(now: Now, height: int = 165) -> Plot:
    steps = np.unique(np.linspace(0, now.step, CURVE_POINTS).astype(int))
    per_epoch = np.ceil(len(now.data.X) / now.params.batch_size)
    whole = now.columns["epoch"][steps]
    epochs = np.clip(now.columns["updates"][steps] / per_epoch, whole, whole + 1)
    training, held_out = (
        np.nan_to_num(now.columns[name][steps], nan=1e30).clip(0, 1e30)
        for name in ("curve", "held_out")
    )
    marks = [Lines("training", curve(epochs, training), "ink", legend="training")]
    if now.state.task.Y_test.size:
        path = curve(epochs, held_out)
        marks.append(Lines("held out", path, "muted", dashed=True, legend="held out"))
    top = 1.08 * float(max(training.max(), held_out.max())) or 1.0
    bounds = Bounds(0, max(float(epochs[-1]), 1), 0, top)
    return Plot("losses", "Loss", tuple(marks), bounds, "epoch", height=height)


def loss_symbols(state: State) -> str:
    if state.task.targets:
        return r"L = \frac{1}{2n} \sum_i \| \hat{y}_i - y_i \|^2"
    return r"L = -\frac{1}{n} \sum_i \log p_i(\text{true class})"


def batch_loss(state: State) -> float:
    assert state.batch
    losses = state.task.losses(state.batch.a[-1], state.task.Y[:, state.batch.rows])
    return float(losses.mean()) * state.task.loss_unit


def forward_formula(state: State) -> Formula:
    """With the numbers of the first unit, for the point that the diagram follows."""
    assert state.batch
    (W, b, _), bend = state.net.layers[0], BENDS[state.net.activations[0]]
    weighed, value = float(W[0] @ state.batch.a[0][:, 0]), state.batch.a[1][0, 0]
    return Formula(
        rf"a = {bend}(w \cdot x + b)",
        rf"a_1 = {bend}({tex(weighed)} + {term(b[0, 0])}) \approx {tex(value)}",
    )


def training_words(now: Now, wiring: Wiring) -> tuple[str, Formula]:
    """For the phases that mean the same whatever is being learned."""
    state, params, losses = now.state, now.params, now.trail("curve")
    assert state.batch
    if state.phase == "backward":
        return (
            "The errors flow back, shared out by the weights, into a gradient of size "
            f"{length(state.batch.g)}. It is steepest for {wiring.name(most_blamed(state))}."
        ), Formula(
            r"\delta = f'(z)\; W^T \delta_{\text{next}},\quad g = \delta\, a^T / n",
            f"g = {column(state.batch.g)}",
        )
    if state.phase == "update":
        why = ": a batch can mislead, or a step overshoot" if losses[-1] > losses[-2] else ""
        return (
            f"{NAMES[params.optimizer]} nudges the {len(state.net.w):,} weights and biases, by "
            f"{number(np.abs(state.move.step).max())} at most. "
            f"The loss over all points {change(losses[-2], losses[-1])}{why}."
        ), step_formula(state.move, params)
    updates = now.trail("updates")
    since = now.step - 1
    which, done = f"Epoch {state.epoch + 1:,} goes on", int(updates[-1] - updates[since])
    if state.phase == "epoch":
        since = int(np.searchsorted(now.trail("epoch"), state.epoch - 1))
        which, done = f"Epoch {state.epoch:,}", int(updates[-1] - updates[since])
    held_out = ""
    if state.task.Y_test.size:
        held_out = f" On held-out points it is {number(now.trail('held_out')[-1])}."
    return (
        f"{which}: {count(done, 'update')}, each forward, back and a step downhill. "
        f"The loss {change(losses[since], losses[-1])}.{held_out}"
    ), Formula(loss_symbols(state), f"= {tex(losses[-1])}")


def conclude(now: Now) -> str:
    state, params = now.state, now.params
    epochs, loss = count(state.epoch, "epoch"), number(now.trail("curve")[-1])
    if now.ending is Ending.DIVERGED:
        return (
            f"Diverged: the loss shot up. Lower the learning rate, {number(params.learning_rate)}, "
            "or turn on Standardize."
        )
    if state.loss > 0.97 * state.task.blind_loss() > 0:
        return (
            f"Stopped after {epochs}, no better than a blind guess. "
            "Try more units, another learning rate, or Standardize."
        )
    if now.ending is Ending.CONVERGED:
        least = number(params.tol * state.task.loss_unit)
        return f"Settled after {epochs}: the loss, {loss}, no longer falls by {least} an epoch."
    return f"Stopped at the limit of {epochs}, with the loss at {loss} and not yet settled."


def metrics(now: Now) -> dict[str, float]:
    found = {"loss": now.trail("curve")[-1]}
    if now.state.task.Y_test.size and np.isfinite(held_out := now.trail("held_out")[-1]):
        found["test_loss"] = held_out
    return found


def chained(first: Scaler, second: Scaler) -> Scaler:
    return Scaler(first.to_user(second.shift), first.scale * second.scale)


def in_user_units(net: Net, inputs: Scaler | None, outputs: Scaler | None) -> dict[str, Any]:
    """scikit-learn's `coefs` and `intercepts`. `inputs` covers the leading inputs."""
    coefs = [W.T.copy() for W, _, _ in net.layers]
    intercepts = [b[:, 0].copy() for _, b, _ in net.layers]
    if inputs:
        plain = coefs[0][: len(inputs.scale)]
        plain /= inputs.scale[:, None]
        intercepts[0] -= inputs.shift @ plain
    if outputs:
        coefs[-1], intercepts[-1] = coefs[-1] * outputs.scale, outputs.to_user(intercepts[-1])
    return {"coefs": coefs, "intercepts": intercepts}
