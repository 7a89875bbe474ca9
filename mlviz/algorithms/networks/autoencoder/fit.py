"""An autoencoder: a network whose target is its input, which must get through a bottleneck."""

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.networks.autoencoder.params import Params
from mlviz.algorithms.networks.fit import fit_network
from mlviz.algorithms.networks.layers import Architecture, Net
from mlviz.algorithms.networks.schedule import Schedule, WeightPenalty
from mlviz.algorithms.networks.task import Task, even_scaler
from mlviz.algorithms.variables import Variables, hidden
from mlviz.data.sample import Sample


def layer_sizes(features: int, params: Params) -> tuple[int, ...]:
    units = params.hidden_layer_sizes
    return *units, params.n_components, *units[::-1], features


def halves(net: Net) -> tuple[Net, Net]:
    """The encoder and the decoder."""
    middle = len(net.activations) // 2
    return net.part(0, middle), net.part(middle, 2 * middle)


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    task = Task.copying(data, start.task.inputs.scaler if start else even_scaler(data.X))
    half = *[params.activation] * len(params.hidden_layer_sizes), "identity"
    network = Architecture((len(task.A), *layer_sizes(len(task.A), params)), half + half)
    updates = start.updates if start else 0
    schedule = Schedule(len(data.X), network, params, 0, random.batches, updates)
    penalty = WeightPenalty.of(network)
    return fit_network(task, network, penalty, params, schedule, random.init, start)
