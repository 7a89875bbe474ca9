"""The neural network's insides, and its galleries for pictures."""

from dataclasses import replace

import numpy as np

from mlviz.algorithms.networks.backprop_explain import Now, diagram, in_detail, loss_curves
from mlviz.algorithms.networks.settings import LAYERS
from mlviz.algorithms.networks.wiring import SIDE, Wiring, with_buttons, with_unit
from mlviz.algorithms.supervised import DECISION
from mlviz.arrays import Bounds, Ints
from mlviz.scene.network import Layer, Unit
from mlviz.scene.panels import Bitmap, Gallery, Panel, Tile

COLUMNS = 8
MOST_WEIGHT_IMAGES = 16


def wiring_of(now: Now) -> Wiring:
    data, task = now.data, now.state.task
    outputs = [data.target_name]
    if not data.regression:
        outputs = [data.class_name(k) for k in range(len(data.classes))][-len(task.Y) :]
    return Wiring(
        now.state.net,
        lambda xy: task.inputs(data.from_canvas(xy)),
        Bounds.around(data.xy, 0.12),
        task.inputs.names(data.feature_names),
        outputs,
        curves=data.regression,
    )


def shows_pictures(now: Now) -> bool:
    return now.data.points.image_shape is not None and not now.data.regression


def panels(now: Now, wiring: Wiring) -> tuple[Panel, ...]:
    layers, hidden = wiring.layers(), now.params.hidden_layer_sizes
    for k in range(len(hidden)):
        layers[k + 1] = with_buttons(layers[k + 1], hidden, k, LAYERS.most_units)
    if not now.data.regression:
        layers[-1] = _class_outputs(now, layers[-1], wiring.view)
    if not _weighs_pixels(now):
        return diagram(now, wiring, layers), loss_curves(now)
    # One picture stands for all the pixels, and the first layer's weights are pictures too.
    row = now.state.batch.rows[0] if now.state.batch and in_detail(now) else 0
    picture = Bitmap(now.data.points.image(now.data.features[row]))
    layers[0] = Layer("in", (Unit("", f"{picture.values.size} pixels", picture),))
    for j, image in enumerate(_weight_images(now)[: len(layers[1].units)]):
        layers[1] = with_unit(layers[1], j, replace(layers[1].units[j], image=image))
    network = diagram(now, wiring, layers)
    network = replace(
        network,
        edges=(0 * network.edges[0], *network.edges[1:]),
        edge_text=lambda gap, *ends, text=network.edge_text: (
            text(gap, *ends) if gap else "one weight for each pixel"
        ),
        height=390,
    )
    return network, loss_curves(now, 135)


def _class_outputs(now: Now, layer: Layer, view: Bounds) -> Layer:
    """Each output shows where its class wins. A lone one shows both classes."""
    data, (xs, ys) = now.data, view.axes(2 * SIDE, 2 * SIDE)
    xy = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys[::-1], len(xs))])
    p = np.nan_to_num(now.state.probabilities(data.from_canvas(xy))).reshape(-1, len(ys), len(xs))
    if len(p) == 2:
        image = Bitmap(data.classes[p.argmax(axis=0)], "groups", smooth=True)
        unit = layer.units[0]
        return with_unit(layer, 0, replace(unit, key=DECISION, image=image, label=""))
    units = tuple(
        replace(unit, image=Bitmap(0.6 * p[k], smooth=True), role=int(data.classes[k]))
        for k, unit in enumerate(layer.units)
    )
    return replace(layer, units=units)


def _weighs_pixels(now: Now) -> bool:
    return shows_pictures(now) and "linear" in now.params.inputs


def _weight_images(now: Now) -> list[Bitmap]:
    shape = now.data.points.image_shape
    assert shape
    W = now.state.net.layers[0][0][:MOST_WEIGHT_IMAGES, : now.data.X.shape[1]]
    full = float(np.quantile(np.abs(W), 0.99)) or 1.0
    return [Bitmap(w.reshape(shape) / full, "signed") for w in W]


def galleries(now: Now) -> tuple[Panel, ...]:
    """Of the held-out pictures if there are any; while one update is shown, of its batch."""
    data, points, state = now.data, now.data.points, now.state
    rows, which = np.flatnonzero(data.is_test), "held-out"
    if state.batch and in_detail(now):
        rows, which = np.flatnonzero(~data.is_test)[state.batch.rows], "batch"
    elif not len(rows):
        rows, which = np.arange(len(points)), "training"
    guesses = data.classes[state.predict(data.scaler.to_model(points.features[rows]))]
    wrong = guesses != points.y[rows]

    def tiles(chosen: Ints) -> tuple[Tile, ...]:
        found = []
        for n in chosen[: 2 * COLUMNS]:
            guess, truth = (points.class_names[k] for k in (guesses[n], points.y[rows[n]]))
            image, id = Bitmap(points.image(points.features[rows[n]])), int(points.ids[rows[n]])
            caption = f"{truth}→{guess}" if wrong[n] else guess
            found.append(Tile(image, caption, "negative" if wrong[n] else None, id=id))
        return tuple(found)

    mistakes = f"Mistakes, true→guess: {wrong.sum():,} of {len(rows):,}"
    shown = [
        Gallery("guesses", f"Guesses for {which} pictures", tiles(np.arange(len(rows))), COLUMNS),
        Gallery("mistakes", mistakes, tiles(np.flatnonzero(wrong)), COLUMNS),
    ]
    if _weighs_pixels(now):
        weights = (Tile(image, key=f"network/1/{j}") for j, image in enumerate(_weight_images(now)))
        title = "First-layer weights: green +, red −"
        shown.append(Gallery("weights", title, tuple(weights), COLUMNS))
    return tuple(shown)
