"""What every network that `fit.train` trains says and works out at each kind of step."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from mlviz.algorithms.descent.formulas import Entries, update_formulas
from mlviz.algorithms.descent.settings import NAMES
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.networks.formulas import Pass, layer, row_loss
from mlviz.algorithms.networks.layers import Architecture, Dropout, Net
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.variables import Variables
from mlviz.data.sample import Sample
from mlviz.maths import Formula, Index, Symbol, norm, norm1, sign, total
from mlviz.scene.words import count, length, number, percent, place

Now = Moment[Sample, Any]
MOST_GIVEN = 16  # weights and biases, for all of them to be written out


def net_of(state: Variables) -> Net:
    net: Net = state.network.at(state.w)
    return net


def batch_of(now: Now) -> Index:
    return now.rows.only(now.state.batch)


def steepest(now: Now) -> tuple[int, int]:
    """The unit and the input of the first layer's weight that has the steepest gradient."""
    state = now.state
    dW = state.dW[1] if "dW" in state else state.network.unpack(state.g)[0][1]
    unit, source = np.unravel_index(np.abs(dW).argmax(), dW.shape)
    return int(unit), int(source)


def _is_shown(live: Variables) -> bool:
    return bool(live.schedule.shown)


def _pass(now: Now) -> Pass:
    names = now.state.task.inputs.names(now.data.feature_names)
    return Pass(now.code, batch_of(now), now.state.network.activations, names)


def _classes(now: Now) -> list[str]:
    data = now.data
    return [] if now.state.task.targets else [*map(data.class_name, range(len(data.classes)))]


def _copies(now: Now) -> bool:
    return now.state.task.Y is now.state.task.A


def _scaling(now: Now, rows: Any, i: Index) -> Iterator[Formula]:
    """Wherever the network is not given the features and the targets as they are."""
    task, data, names = now.state.task, now.data, now.data.feature_names
    scaler = task.inputs.scaler
    if (scaler.shift.any() or (scaler.scale != 1).any()) and "linear" in task.inputs.kinds:
        x = Symbol("x", "the row's features", data.X[rows], i, labels=names)
        centre = Symbol("c", "the features' means", scaler.shift, labels=names)
        scale = Symbol("s", "the root of their mean variance", scaler.scale[0])
        scaled = (x - centre if scaler.shift.any() else x) / scale
        computed = now.code.X[: len(names), rows].T
        yield Formula(layer("a", 0), "the network's inputs", scaled, computed, labels=names)


def _target_scaling(now: Now, rows: Any, i: Index) -> Iterator[Formula]:
    targets = now.state.task.targets
    if targets and not _copies(now):
        raw = Symbol(r"y^{\text{raw}}", "the target in the table", now.data.y[rows, None], i)
        centred = raw - Symbol(r"\bar{y}", "its mean", targets.shift)
        if targets.scale[0] != 1:
            centred = centred / Symbol("s", "its standard deviation", targets.scale[0])
        yield Formula("y", "the target that is learned", centred, now.code.Y[:, rows].T)


def _mean_loss(now: Now, each: Formula, n: Symbol, name: str, computed: float) -> Iterator[Formula]:
    """Training differentiates the loss on scaled targets, and the tile undoes that scale."""
    (i,), unit = each.over, now.state.task.loss_unit
    if unit == 1:
        yield Formula("L", name, 1 / n * total(i, each), computed)
        return
    mean = Formula("L", "the mean, which training differentiates", 1 / n * total(i, each))
    scale = Symbol("s", "the scale, to undo it", unit**0.5)
    yield mean
    yield Formula(r"L^{\text{raw}}", f"{name}, in the data's units", scale**2 * mean, computed)


def _whole_loss(now: Now) -> Iterator[Formula]:
    state, i, task = now.state, now.rows, now.state.task
    z = task.outputs(state.network, state.w)
    yield from _target_scaling(now, slice(None), i)
    *steps, each = row_loss(z.T, now.code.Y.T, i, _classes(now), task.prediction(z).T)
    n = Symbol("n", "the number of training rows", len(i))
    yield from (*steps, each, *_mean_loss(now, each, n, now.loss_name, now.loss))


def _penalty(now: Now) -> Iterator[Formula]:
    state, penalty = now.state, now.state.penalty
    if penalty.kind != "none":
        alpha = Symbol(r"\alpha", "the regularisation strength", now.code.penalty.alpha)
        n = Symbol("n_b", "the batch size", state.schedule.size)
        w = Symbol(
            "w", "the weights, without the biases", now.code.w[state.network.is_weight() > 0]
        )
        charged = alpha / n * norm1(w) if penalty.kind == "l1" else alpha / (2 * n) * norm(w) ** 2
        meaning = f"{penalty.kind.upper()} penalty, which training adds to the loss"
        yield Formula("P", meaning, charged, penalty(state.w) / state.schedule.size)


@phase("Initialise the weights")
def initialise(now: Now) -> Account:
    state = now.state
    start = f"The {len(state.w):,} weights and biases start at random"
    if _copies(now):
        start = (
            f"The encoder squeezes {count(state.network.sizes[0], 'number')} into a code of "
            f"{now.params.n_components}, and the decoder reconstructs them. Both start at random"
        )
    yield f"{start}, and the {now.loss_name} is {number(now.loss)}."
    if len(state.w) <= MOST_GIVEN:
        for k in state.W:
            yield Symbol(layer("W", k), f"layer {k}'s weights, drawn at random", now.code.W[k])
            yield Symbol(layer("b", k), f"layer {k}'s biases", now.code.b[k][:, 0])
    yield from _scaling(now, slice(None), now.rows)
    yield from _whole_loss(now)


@phase("Forward through one layer", numbered=False)
def forward_layer(now: Now) -> Account:
    k, i = now.state.k, batch_of(now)
    name = now.state.network.activations[k - 1]
    source = f"layer {k - 1}" if k > 1 else "the inputs"
    then = " and adds its bias"
    if name != "identity":
        then = ", adds its bias, and applies its activation function"
    yield (
        f"Each unit of layer {k} takes a weighted sum of {source}{then}. "
        f"Row {i.numbers[i.chosen]} gives {place(now.state.a[k][:, i.chosen])}."
    )
    yield from _pass(now).forward(k)


def _output_words(now: Now, i: Index) -> str:
    state, data = now.state, now.data
    z = state.a[len(state.W)][:, i.chosen]
    if _copies(now):
        rebuilt = data.scaler.to_user(state.task.targets.to_user(z))
        code = state.a[len(state.W) // 2][:, i.chosen]
        return f"gets the code {place(code)} and is reconstructed at {place(rebuilt)}"
    if state.task.targets:
        return f"is predicted to be {number(state.task.targets.to_user(z)[0])}"
    p = state.task.prediction(z[:, None])[:, 0]
    p = np.append(1 - p, p) if len(p) == 1 else p
    return f"is given {percent(p.max())} for class {data.class_name(p.argmax())}"


@phase("Forward pass", detail=True, numbered=_is_shown)
def forward(now: Now) -> Account:
    state, i = now.state, batch_of(now)
    masks = (f.mask[:, i.chosen] for f in state.f.values() if isinstance(f, Dropout))
    dropped = sum(int((mask == 0).sum()) for mask in masks)
    without = f", with {count(dropped, 'unit')} dropped out," if dropped else ""
    linear = " The code and output layers are linear, with no activation." * _copies(now)
    yield (
        f"A batch of {count(len(i), 'row')} passes through the layers. "
        f"Row {i.numbers[i.chosen]}{without} {_output_words(now, i)}.{linear}"
    )
    yield from _scaling(now, state.batch, i)
    for k in state.W:
        yield from _pass(now).forward(k)
    if _copies(now):
        scaler, z = state.task.targets, _pass(now).z(len(state.W))
        scale = Symbol("s", "the root of their mean variance", scaler.scale[0])
        centre = Symbol("c", "the features' means", scaler.shift, labels=now.data.feature_names)
        rebuilt = scale * z + centre
        computed = scaler.to_user(state.a[len(state.W)].T)
        yield Formula(r"\hat{x}", "the reconstruction, with the scaling undone", rebuilt, computed)


def _output_error(now: Now, i: Index, computed: Any) -> Formula:
    y_hat = Symbol(r"\hat{\mathbf{y}}", "the prediction", now.code.y_hat.T, i)
    y = Symbol(r"\mathbf{y}", "the target", now.code.Y[:, now.state.batch].T, i)
    last = len(now.state.W)
    return Formula(
        layer(r"\delta", last), f"∂ℓ/∂z at layer {last}, the output", y_hat - y, computed.T
    )


@phase("Compute the loss", detail=True, numbered=_is_shown)
def loss(now: Now) -> Account:
    state, code, i, task = now.state, now.code, batch_of(now), now.state.task
    z = state.a[len(state.W)]
    mean = float(task.losses(z, task.Y[:, state.batch]).mean()) * task.loss_unit
    compared = (
        "reconstruction is compared with its input"
        if _copies(now)
        else "prediction is compared with its target"
    )
    yield (
        f"Each {compared}: the batch's {now.loss_name} is {number(mean)}. A row's loss has the "
        f"derivative δ = ŷ − y: for row {i.numbers[i.chosen]}, {place(state.error[:, i.chosen])}."
    )
    yield from _target_scaling(now, state.batch, i)
    *steps, each = row_loss(code.a[len(state.W)].T, code.y.T, i, _classes(now), code.y_hat.T)
    yield from (*steps, each)
    computed = float(state.losses.mean()) * task.loss_unit
    yield from _mean_loss(now, each, _pass(now).n, "mean over the batch", computed)
    yield _output_error(now, i, code.error)


def _delta(now: Now, worked: Pass, k: int) -> Formula:
    if k < len(now.state.W):
        return worked.backward(k)
    return _output_error(now, worked.i, now.code.delta[k])


@phase("Backward through one layer", numbered=False)
def backward_layer(now: Now) -> Account:
    k, worked = now.state.k, _pass(now)
    source = "The output layer's δ is ŷ − y"
    if k < len(now.state.W):
        source = (
            f"Layer {k}'s δ is layer {k + 1}'s, sent back through the weights and multiplied by "
            "the activation's derivative"
        )
    yield f"{source}. Each weight's gradient is its unit's δ times its input."
    yield _delta(now, worked, k)
    yield from worked.gradients(k)


@phase("Backpropagation", detail=True, numbered=_is_shown)
def backward(now: Now) -> Account:
    state, worked, (unit, source) = now.state, _pass(now), steepest(now)
    yield (
        "The chain rule carries δ = ∂ℓ/∂z from the output back through each layer, and so gives "
        f"every weight's gradient. In layer 1 the steepest, {number(state.dW[1][unit, source])}, "
        f"is from input {source + 1} to unit {unit + 1}."
    )
    for k in reversed(state.W):
        yield _delta(now, worked, k)
    yield from worked.chain_rule(unit, source)
    for k in reversed(state.W) if len(state.w) <= MOST_GIVEN else ():
        yield from worked.gradients(k)


def _each_layer(network: Architecture) -> Iterator[Entries]:
    for k, (first, last) in enumerate(pairwise(network.starts), start=1):
        noun = f"weights of layer {k}, unit by unit, and then its biases"
        yield Entries(noun, slice(first, last), subscript=rf"_{{\text{{layer {k}}}}}")


@phase("Update the weights", detail=True, numbered=_is_shown)
def update(now: Now) -> Account:
    state, code, (unit, source) = now.state, now.code, steepest(now)
    rose = bool(now.loss > now.columns["loss"][now.step - 1])
    yield (
        f"{NAMES[now.params.optimizer]} moves the {len(state.w):,} weights and biases by "
        f"{length(state.w - state.before.w)} in all. {now.loss_change()}"
        f"{': a batch can mislead, or a step overshoot' * rose}."
    )
    at = unit * state.network.sizes[0] + source
    if state.penalty.kind != "none":
        dW = Symbol(
            r"\frac{\partial L}{\partial w}",
            "from backpropagation",
            code.before.dW[1][unit, source],
        )
        w = Symbol("w'", "the weight, where the gradient was measured", code.W[1][unit, source])
        alpha = Symbol(r"\alpha", "the regularisation strength", code.penalty.alpha)
        slope = alpha / _pass(now).n * (sign(w) if state.penalty.kind == "l1" else w)
        yield Formula("g", "gradient, with the penalty's", dW + slope, code.g[at])
    one = Entries(f"weight from input {source + 1} to unit {unit + 1}", at)
    rule = code.optimizer, code.before.optimizer
    for entries in (one, *(_each_layer(state.network) if len(state.w) <= MOST_GIVEN else ())):
        yield from update_formulas(entries, code.w, code.before.w, code.g, *rule)


def _progress(now: Now, which: str, since: int) -> str:
    updates, tested = now.trail("updates"), ""
    if now.state.task.Y_test.size:
        tested = f" On the test set it is {number(now.trail('test_loss')[-1])}."
    return (
        f"{which}: {count(int(updates[-1] - updates[since]), 'update')}, each a forward pass, "
        f"backpropagation and a step. {now.loss_change(since)}.{tested}"
    )


@phase("Many updates")
def batches(now: Now) -> Account:
    yield _progress(now, f"Epoch {now.state.epoch + 1:,} goes on", now.step - 1)
    yield from _whole_loss(now)


@phase("Finish an epoch")
def epoch(now: Now) -> Account:
    since = int(np.searchsorted(now.trail("epoch"), now.state.epoch - 1))
    yield _progress(now, f"Epoch {now.state.epoch:,}", since)
    yield from _whole_loss(now)
    yield from _penalty(now)
