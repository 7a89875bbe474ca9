"""A multi-layer perceptron, for classes or numbers."""

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.networks.fit import fit_network
from mlviz.algorithms.networks.layers import Architecture
from mlviz.algorithms.networks.network.params import Params
from mlviz.algorithms.networks.schedule import Schedule, WeightPenalty
from mlviz.algorithms.networks.task import Task
from mlviz.algorithms.variables import Variables, hidden
from mlviz.data.sample import Sample


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    task, units = Task.supervised(data, params.inputs), params.hidden_layer_sizes
    activations = *[params.activation] * len(units), "identity"
    network = Architecture((len(task.A), *units, len(task.Y)), activations)
    penalty = WeightPenalty.of(network, params.penalty, params.alpha)
    updates = start.updates if start else 0
    schedule = Schedule(len(data.X), network, params, params.dropout, random.batches, updates)
    return fit_network(task, network, penalty, params, schedule, random.init, start)
