"""Training a network by backpropagation.

Layers count from 1, and layer 0 is the input. Arrays have a row for each unit and a column for
each point.
"""

import numpy as np

from mlviz.algorithms.base import Steps
from mlviz.algorithms.descent.optimizers import Optimizer, optimizer_for
from mlviz.algorithms.networks.layers import Activations, Architecture, ByLayer, flatten
from mlviz.algorithms.networks.schedule import EarlyStopping, Schedule, Settings, WeightPenalty
from mlviz.algorithms.networks.task import Task
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats


def initialise(X: Floats, Y: Floats, network: Architecture, rng: np.random.Generator) -> Steps:
    # Start from small random weights, so
    # that no two units learn the same thing
    w = network.random_weights(X, rng)
    W, b = network.unpack(w)
    yield "initialise"
    return w


def train(
    X: Floats,
    Y: Floats,
    w: Floats,
    network: Architecture,
    task: Task,
    penalty: WeightPenalty,
    optimizer: Optimizer,
    schedule: Schedule,
    stop: EarlyStopping,
    epoch: int,
    updates: int,
) -> Steps:
    L = len(network.activations)
    while epoch < stop.max_iter:
        for batch in schedule.batches():
            ahead = optimizer.look_ahead(w)
            W, b = network.unpack(ahead)
            f = schedule.activations(len(batch))
            z, a = yield from forward(X.take(batch, 1), W, b, f)

            # Each row's loss, and its derivative
            y = Y.take(batch, 1)
            losses = task.losses(a[L], y)
            y_hat = task.prediction(a[L])
            error = y_hat - y
            yield "loss"

            g = yield from backward(error, W, z, a, f)
            g = penalty.added_to(g, ahead, len(batch))
            updates += 1
            w = yield from optimizer.update(w, g)

            if schedule.is_overdue():
                # Part of the way through a long epoch
                loss = task.loss(network, w)
                yield "batches"

        # An epoch: every row has had its turn
        epoch += 1
        loss = task.loss(network, w)
        yield "epoch"

        if ending := stop.ending(loss, penalty(w)):
            return ending
    return "step_limit"


def forward(inputs: Floats, W: ByLayer, b: ByLayer, f: Activations) -> Steps:
    # Forward pass, one layer at a time
    z, a = {}, {0: inputs}
    for k in W:
        z[k] = W[k] @ a[k - 1] + b[k]
        a[k] = f[k](z[k])
        yield "forward_layer"
    yield "forward"
    return z, a


def backward(error: Floats, W: ByLayer, z: ByLayer, a: ByLayer, f: Activations) -> Steps:
    # Backpropagation: the chain rule, from
    # the last layer to the first
    L, n = len(W), error.shape[1]
    delta, dW, db = {L: error}, {}, {}
    for k in range(L, 0, -1):
        if k < L:
            dA = W[k + 1].T @ delta[k + 1]
            delta[k] = dA * f[k].derivative(z[k])
        dW[k] = delta[k] @ a[k - 1].T / n
        db[k] = delta[k].sum(axis=1) / n
        yield "backward_layer"
    yield "backward"
    return flatten(dW, db)


@hidden
def fit_network(
    task: Task,
    network: Architecture,
    penalty: WeightPenalty,
    params: Settings,
    schedule: Schedule,
    init: np.random.Generator,
    start: Variables | None,
) -> Steps:
    X, Y = task.A, task.Y
    epoch, updates = (start.epoch, start.updates) if start else (0, 0)
    w = start.w if start else (yield from initialise(X, Y, network, init))
    optimizer = optimizer_for(params, w, vars(start).get("optimizer") if start else None)
    stop = EarlyStopping(params, task.loss(network, w), schedule.size)
    model = X, Y, w, network, task, penalty
    return (yield from train(*model, optimizer, schedule, stop, epoch, updates))
