"""An autoencoder: a network that copies its input through a narrow middle."""

from dataclasses import dataclass, replace
from typing import Annotated

from mlviz.algorithms.descent.rules import Move
from mlviz.algorithms.descent.rules_explain import OPTIMIZER
from mlviz.algorithms.legacy import Steps, Streams
from mlviz.algorithms.networks import settings
from mlviz.algorithms.networks.backprop import Restraint, State, train
from mlviz.algorithms.networks.layers import Net
from mlviz.algorithms.networks.task import Task, even_scaler
from mlviz.algorithms.settings import Number
from mlviz.data.sample import Sample

LAYERS = replace(
    settings.LAYERS,
    help="The units in each of the encoder's layers. The decoder mirrors them.",
    most_layers=3,
)


@dataclass(frozen=True)
class Params:
    n_components: Annotated[
        int,
        Number(
            "Code size",
            "How many numbers each point is squeezed into.",
            slider=(1, 4),
            whole=True,
            least=1,
            most=64,
            main=True,
        ),
    ] = 1
    hidden_layer_sizes: Annotated[tuple[int, ...], LAYERS] = (8,)
    learning_rate: Annotated[float, settings.LEARNING_RATE] = 0.01
    activation: Annotated[str, settings.ACTIVATION] = "tanh"
    optimizer: Annotated[str, OPTIMIZER] = "adam"
    momentum: Annotated[float, settings.MOMENTUM] = 0.9
    batch_size: Annotated[int, settings.BATCH_SIZE] = 16
    max_iter: Annotated[int, settings.EPOCHS] = 200
    tol: Annotated[float, settings.TOLERANCE] = 1e-4
    n_iter_no_change: Annotated[int, settings.PATIENCE] = 20
    detail: Annotated[str, settings.DETAIL] = "start"


def layer_sizes(features: int, params: Params) -> tuple[int, ...]:
    hidden = params.hidden_layer_sizes
    return *hidden, params.n_components, *hidden[::-1], features


def halves(net: Net) -> tuple[Net, Net]:
    """The encoder and the decoder."""
    middle = len(net.activations) // 2
    return net.part(0, middle), net.part(middle, 2 * middle)


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    if start is None:
        # The target is the input itself, which
        # must get through the narrow middle
        task = Task.copying(data, even_scaler(data.X))
        sizes = layer_sizes(len(task.A), params)
        depth = len(params.hidden_layer_sizes)
        half = *[params.activation] * depth, "identity"
        net = Net.random(task.A, sizes, half + half, random.init)
        state = State("start", task, net, Move.none(net.w))
        yield state
    else:
        task = Task.copying(data, start.task.inputs.scaler)
        state = replace(start, task=task)

    return (yield from train(state, params, Restraint(), random.batches))
