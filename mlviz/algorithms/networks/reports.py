"""What the records of the network and the autoencoder share."""

from typing import Any

import numpy as np

from mlviz.algorithms.descent.formulas import MEANINGS as RULE_MEANINGS
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.networks.layers import Net
from mlviz.algorithms.networks.phases import Now
from mlviz.algorithms.variables import Variables
from mlviz.data.sample import Scaler
from mlviz.scene.words import count, number

MEANINGS = RULE_MEANINGS | {
    "X": "the inputs, a column for each point",
    "Y": "the targets, a column for each point",
    "w": "all the weights and biases, layer by layer",
    "ahead": "where the gradient is measured: w, but for Nesterov",
    "W": "each layer's weights, a row for each unit",
    "b": "each layer's biases",
    "f": "each layer's activation function",
    "z": "each layer's weighted sums, a column for each row of the batch",
    "a": "each layer's activations; a[0] is the input",
    "k": "the layer, counted from 1",
    "L": "the number of layers",
    "n": "the number of rows in the batch",
    "inputs": "the batch's inputs",
    "batch": "this batch's rows, in the order of the columns of its arrays",
    "y_hat": "the batch's predictions",
    "losses": "the loss of each row of the batch",
    "y": "the batch's targets",
    "error": "each prediction less its target",
    "delta": "each layer's δ, the derivative of the loss by z",
    "dA": "the derivative of the loss by the layer's activations",
    "dW": "the gradient for each layer's weights",
    "db": "the gradient for each layer's biases",
    "loss": "the loss on all the training rows, when last measured",
    "epoch": "the number of epochs completed",
    "updates": "the number of updates so far",
    "ending": "why it should stop, if it should",
    "sizes": "the number of inputs, and of units in each layer",
    "activations": "each layer's activation function",
    "kind": "which penalty",
    "alpha": "the regularisation strength",
}


def loss_of(state: Variables) -> float:
    return float(state.task.loss(state.network, state.w) * state.task.loss_unit)


def track(state: Variables) -> dict[str, float]:
    tested = state.task.test_loss(state.network.at(state.w)) * state.task.loss_unit
    return {"test_loss": tested, "epoch": state.epoch, "updates": state.updates}


def conclude(now: Now) -> str:
    task, params, name = now.state.task, now.params, now.loss_name
    epochs, loss = count(now.state.epoch, "epoch"), number(now.loss)
    if now.ending is Ending.DIVERGED:
        return (
            f"Diverged: the {name} shot up. Lower the learning rate, "
            f"{number(params.learning_rate)}, or turn on Standardize."
        )
    if now.ending is Ending.STEP_LIMIT and now.state.epoch < 10:
        return f"Stopped at the limit of {epochs}, with the {name} at {loss}."
    if now.loss > 0.97 * task.baseline_loss() * task.loss_unit > 0:
        return (
            f"Stopped after {epochs}, no better than a constant prediction. "
            "Try more units, another learning rate, or Standardize."
        )
    if now.ending is Ending.CONVERGED:
        least = number(params.tol * task.loss_unit)
        return f"Converged after {epochs}: the {name}, {loss}, no longer falls by {least} an epoch."
    return f"Stopped at the limit of {epochs}, with the {name} at {loss} and not yet converged."


def metrics(now: Now) -> dict[str, float]:
    found = {"loss": now.loss}
    if now.state.task.Y_test.size and np.isfinite(tested := now.trail("test_loss")[-1]):
        found["test_loss"] = tested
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
