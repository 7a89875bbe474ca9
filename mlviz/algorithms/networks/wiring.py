"""Draws any network: what each unit responds to, and what runs along its edges."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlviz.algorithms.networks.layers import Net, Signals
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Heat, pointwise
from mlviz.scene.network import Layer, Network, Unit
from mlviz.scene.panels import Bitmap
from mlviz.scene.words import number

MOST_UNITS = 10  # drawn in a layer
SIDE = 24  # of a unit's map, in samples
MAP_TINT = 0.8
FULL_WEIGHT = 1.5  # drawn at the full width, until a weight outgrows it

Place = tuple[int, int]  # a layer, with the inputs as 0, and a unit in it


@dataclass(frozen=True, eq=False)
class Wiring:
    net: Net
    feed: Callable[[Floats], Floats]  # from places to the network's inputs
    view: Bounds  # the places that a unit's picture covers
    input_names: Sequence[str]
    output_names: Sequence[str]
    curves: bool = False  # only x matters, so a unit is a curve
    key: str = "network"

    def name(self, place: Place) -> str:
        layer, unit = place
        if layer == 0:
            return f"input {self.input_names[unit]}"
        if layer == len(self.net.activations):
            return f"output {self.output_names[unit]}"
        return f"unit {unit + 1} of layer {layer}"

    def find(self, hovered: str) -> Place | None:
        """A key may be left over from a network of another shape."""
        key, *numbers = hovered.split("/")
        if key != self.key:
            return None
        layer, unit = map(int, numbers)
        return (layer, unit) if unit < sum(self.net.sizes[layer : layer + 1]) else None

    def heat(self, place: Place, legend: str = "") -> Heat:
        layer, unit = place
        fullest = self._fullest(self._samples())[layer][unit]
        values = pointwise(lambda xy: self.net.signals(self.feed(xy))[layer][unit] / fullest)
        return Heat("unit", values, legend=legend or self.name(place))

    def _samples(self) -> Signals:
        xs, ys = self.view.axes(SIDE, 1 if self.curves else SIDE)
        xy = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys[::-1], SIDE)])
        return tuple(map(np.nan_to_num, self.net.signals(self.feed(xy))))

    def _fullest(self, samples: Signals) -> list[Floats]:
        """The value drawn at full tint: 1 for a unit that cannot pass it."""
        return [
            np.ones(len(a)) if name in ("tanh", "logistic") else np.abs(a).max(axis=1) + 1e-300
            for a, name in zip(samples, ("", *self.net.activations), strict=True)
        ]

    def layers(self) -> list[Layer]:
        samples, last = self._samples(), len(self.net.activations)
        layers = []
        for k, (a, fullest) in enumerate(zip(samples, self._fullest(samples), strict=True)):
            names = {0: self.input_names, last: self.output_names}.get(k)
            units = []
            for j, values in enumerate(a[:MOST_UNITS] / fullest[:MOST_UNITS, None]):
                bias = f"\nbias {number(self.net.layers[k - 1][1][j, 0])}" if k else ""
                image, line = None, None
                if self.curves:
                    line = np.column_stack([np.linspace(0, 1, SIDE), 0.5 + 0.42 * values])
                else:
                    image = Bitmap(MAP_TINT * values.reshape(SIDE, SIDE), "signed", smooth=True)
                key, label = f"{self.key}/{k}/{j}", names[j] if names else ""
                units.append(Unit(key, self.name((k, j)) + bias, image, line, label))
            title = {0: "in", last: "out"}.get(k, f"layer {k}" if last < 5 else str(k))
            layers.append(Layer(title, tuple(units), len(a) - len(units)))
        return layers

    def panel(self, title: str, layers: Sequence[Layer]) -> Network:
        weights = [W for W, _, _ in self.net.layers]
        network = Network(self.key, title, tuple(layers), (), "", lambda *_: "")
        return with_edges(network, weights, "weight", FULL_WEIGHT)


def with_edges(network: Network, values: list[Floats], name: str, least: float = 0) -> Network:
    """One scale for all layers, so that a gradient can be seen to fade on its way back."""
    counts = [len(layer.units) for layer in network.layers]
    shown = [np.nan_to_num(v[: counts[k + 1], : counts[k]]) for k, v in enumerate(values)]
    sizes = np.abs(np.concatenate([v.ravel() for v in shown]))
    full = max(least, float(np.quantile(sizes, 0.9)) or float(sizes.max()) or 1.0)
    return replace(
        network,
        edges=tuple(np.clip(v / full, -1, 1) for v in shown),
        edge_legend=f"{name}, widest from {number(full, 2)}",
        edge_text=lambda gap, to, source: f"{name} {number(shown[gap][to, source])}",
    )


def with_unit(layer: Layer, position: int, unit: Unit) -> Layer:
    return replace(layer, units=(*layer.units[:position], unit, *layer.units[position + 1 :]))


def with_buttons(layer: Layer, hidden: tuple[int, ...], k: int, most: int) -> Layer:
    """Buttons that resize hidden layer k. Taking its last unit removes the layer."""

    def sized(units: int) -> dict[str, tuple[int, ...]]:
        return {"hidden_layer_sizes": tuple(filter(None, (*hidden[:k], units, *hidden[k + 1 :])))}

    more = sized(hidden[k] + 1) if hidden[k] < most else None
    return replace(layer, fewer=sized(hidden[k] - 1), more=more)
