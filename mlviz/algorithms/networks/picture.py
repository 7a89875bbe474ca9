"""What every network that `fit.train` trains draws: its batch, its diagram and its loss."""

from dataclasses import replace

import numpy as np

from mlviz.algorithms.networks.layers import Dropout, Net
from mlviz.algorithms.networks.phases import Now, batch_of, steepest
from mlviz.algorithms.networks.wiring import Wiring, with_edges
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Dots, Lines, Mark, curve, some_dots
from mlviz.scene.network import Layer, Network
from mlviz.scene.panels import Plot
from mlviz.scene.series import outline_steps
from mlviz.scene.words import capitalised, number

MOST_RINGS = 256
CURVE_POINTS = 300
FORWARD, BACKWARD = ("forward_layer", "forward"), ("backward_layer", "backward")


def in_update(now: Now) -> bool:
    """The step is a part of one batch's update."""
    return now.state.phase in (*FORWARD, "loss", *BACKWARD, "update")


def before_update(now: Now) -> Net:
    net: Net = now.state.network.at(now.state.before.w)
    return net


def batch_marks(now: Now) -> list[Mark]:
    if not in_update(now):
        return []
    xy, i = now.data.xy[now.state.batch], batch_of(now)
    marks: list[Mark] = [
        some_dots(Dots("batch", xy, "accent", "ring", 17, legend="this batch"), MOST_RINGS)
    ]
    if now.state.phase != "update":
        legend = f"row {i.numbers[i.chosen]}, worked"
        marks.append(Dots("worked row", xy[[i.chosen]], "accent", "frame", 25, legend=legend))
    return marks


def unit_marks(now: Now, wiring: Wiring) -> list[Mark]:
    """What the hovered unit responds to, or the one whose chain rule is worked."""
    if hovered := wiring.find(now.hovered):
        return [wiring.heat(hovered)]
    return [wiring.heat((1, steepest(now)[0]))] if now.state.phase == "backward" else []


def _brief(value: float) -> str:
    if abs(value) >= 10 or 0 < abs(value) < 5e-4:
        return number(value, 2)
    return f"{value:.{2 + (0 < abs(value) < 0.1)}f}".replace("-", "−")


def _badges(now: Now) -> dict[int, Floats]:
    state, last = now.state, len(now.state.network.activations)
    if state.phase in FORWARD:
        outputs = {last: state.task.prediction(state.a[last])} if last in state.a else {}
        return dict(state.a | outputs)
    if state.phase in BACKWARD:
        return dict(state.delta)
    return {last: state.error} if state.phase == "loss" else {}


def _annotated(now: Now, layers: list[Layer]) -> list[Layer]:
    """Writes the worked row's numbers on the units, and turns the dropped ones off."""
    state = now.state
    if "batch" not in state or now.ending:
        return layers
    badges, column = _badges(now), batch_of(now).chosen
    worked = (1, steepest(now)[0]) if state.phase == "backward" else None
    for k, layer in enumerate(layers):
        whole, f = len(layer.units) + layer.left_out == state.network.sizes[k], state.f.get(k)
        in_hand = state.phase.endswith("_layer") and k == state.k
        units = tuple(
            replace(
                unit,
                badge=_brief(badges[k][j, column]) if k in badges and whole else "",
                off=isinstance(f, Dropout) and not f.mask[j, column],
                role="accent" if in_hand or (k, j) == worked else unit.role,
            )
            for j, unit in enumerate(layer.units)
        )
        layers[k] = replace(layer, units=units)
    return layers


def diagram(now: Now, wiring: Wiring, layers: list[Layer]) -> Network:
    state, layers = now.state, _annotated(now, layers)
    if not in_update(now):
        dropped = any(unit.off for layer in layers for unit in layer.units)
        title = "What each unit responds to"
        title = "Crossed out: dropped in the last batch" if dropped else title
        return replace(wiring.panel(title, layers), hint="hover to enlarge")
    i, none = batch_of(now), {k: 0 * W for k, W in state.W.items()}
    row = f"row {i.numbers[i.chosen]}"
    if state.phase in FORWARD:
        sent = {k: state.W[k] * state.a[k - 1][:, i.chosen] for k in state.z}
        network = wiring.panel(f"Forward pass: each activation for {row}", layers)
        network = with_edges(network, [*(none | sent).values()], "weight × activation")
        return replace(network, flow="forwards")
    if state.phase in BACKWARD:
        network = wiring.panel(f"Backpropagation: each δ = ∂ℓ/∂z for {row}", layers)
        network = with_edges(network, [*(none | state.dW).values()], "batch's gradient")
        return replace(network, flow="backwards")
    if state.phase == "loss":
        return wiring.panel(f"The output's δ = ŷ − y for {row}", layers)
    changes, _ = state.network.unpack(state.w - state.before.w)
    network = wiring.panel("Update: how each weight has just changed", layers)
    return with_edges(network, [*changes.values()], "change")


def loss_curves(now: Now, height: int = 165) -> Plot:
    steps = outline_steps(now.columns["loss"][: now.step + 1], CURVE_POINTS)
    per_epoch = np.ceil(len(now.data.X) / now.params.batch_size)
    whole = now.columns["epoch"][steps]
    epochs = np.clip(now.columns["updates"][steps] / per_epoch, whole, whole + 1)
    training, tested = (
        np.nan_to_num(now.columns[name][steps], nan=1e30).clip(0, 1e30)
        for name in ("loss", "test_loss")
    )
    marks = [Lines("training", curve(epochs, training), "ink", legend="training")]
    if now.state.task.Y_test.size:
        path = curve(epochs, tested)
        marks.append(Lines("test set", path, "muted", dashed=True, legend="test set"))
    top = 1.08 * float(max(training.max(), tested.max())) or 1.0
    bounds = Bounds(0, max(float(epochs[-1]), 1), 0, top)
    return Plot("losses", capitalised(now.loss_name), tuple(marks), bounds, "epoch", height=height)
