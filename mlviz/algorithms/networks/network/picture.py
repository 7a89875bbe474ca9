"""What the neural network draws: its model, its insides, and its galleries for pictures."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.algorithms import supervised
from mlviz.algorithms.cross_entropy import class_scores, probability
from mlviz.algorithms.networks import picture as common
from mlviz.algorithms.networks.layers import Net
from mlviz.algorithms.networks.phases import Now, batch_of, net_of
from mlviz.algorithms.networks.picture import diagram, in_update, loss_curves
from mlviz.algorithms.networks.settings import LAYERS
from mlviz.algorithms.networks.wiring import SIDE, Wiring, with_buttons, with_unit
from mlviz.algorithms.staged import part
from mlviz.algorithms.supervised import DECISION, label_places
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.scene.marks import Dots, Labels, Lines, Mark, halos, segments
from mlviz.scene.network import Layer, Unit
from mlviz.scene.panels import Bitmap, Gallery, Panel, Tile
from mlviz.scene.scene import Scene

COLUMNS = 8
MOST_WEIGHT_IMAGES = 16
MOST_LABELS = 16


def _outputs(now: Now, X: Floats, net: Net | None) -> Floats:
    return (net or net_of(now.state))(now.state.task.inputs(X))


def predict(now: Now, X: Floats, net: Net | None = None) -> Floats:
    return np.asarray(now.state.task.decided(_outputs(now, X, net)))


def probabilities(now: Now, X: Floats, net: Net | None = None) -> Floats:
    return probability(class_scores(_outputs(now, X, net)))


def draw(now: Now) -> Scene:
    data, wiring = now.data, wiring_of(now)
    probe = partial(supervised.probe_probabilities, data, partial(probabilities, now))
    if data.regression:
        probe = partial(supervised.probe_value, data, partial(predict, now))
    return Scene(
        (*_model_marks(now, wiring), *_step_marks(now), *common.batch_marks(now)),
        partial(panels, now, wiring),
        (("Epoch", f"{now.state.epoch:,}"),),
        probe,
        columns=(galleries(now),) if shows_pictures(now) else (),
    )


def _model_marks(now: Now, wiring: Wiring) -> list[Mark]:
    unit = common.unit_marks(now, wiring)
    if now.data.regression:
        return [*unit, supervised.fitted_curve(now, partial(predict, now))]
    regions = supervised.decision_regions(now.data, partial(probabilities, now))
    outline = replace(regions, key="outline", proposal=True, proposal_role="ink", tint_legend="")
    return [*unit, outline] if unit else [regions]


def _before_update(now: Now) -> Mark:
    before, legend = common.before_update(now), "before the update"
    if now.data.regression:
        path = supervised.curve_in_view(now, partial(predict, now, net=before))
        return Lines("before", path, "accent", dashed=True, legend=legend)
    earlier = partial(probabilities, now, net=before)
    regions = supervised.decision_regions(now.data, earlier, tint_legend="")
    return replace(regions, key="before", proposal=True, legend=legend)


def _step_marks(now: Now) -> list[Mark]:
    """Predictions are as the forward pass made them, with any units dropped."""
    state, data = now.state, now.data
    if state.phase not in ("forward", "loss"):
        return [_before_update(now)] if state.phase == "update" else []
    xy, z = data.xy[state.batch], state.a[len(state.W)]
    if data.regression:
        predicted = np.column_stack([xy[:, 0], state.task.decided(z)])[: common.MOST_RINGS]
        marks: list[Mark] = [
            Dots("y_hat", predicted, "accent", "dot", 10, legend="ŷ", out_of=len(xy))
        ]
        if state.phase == "loss":
            sticks = segments(xy[: len(predicted)], predicted)
            marks.append(Lines("error", sticks, "accent", 3, legend="error", out_of=len(xy)))
        return marks
    if state.phase == "loss":
        return [halos("error", xy, np.abs(state.error).max(axis=0), "accent", "error")]
    if shows_pictures(now):  # the gallery has the predictions
        return []
    each = probability(class_scores(z)).T[:MOST_LABELS]
    texts = tuple(f"{data.class_name(p.argmax())} {p.max():.0%}" for p in each)
    return [
        Labels(
            "y_hat",
            label_places(now, xy[:MOST_LABELS]),
            texts,
            "accent",
            14,
            True,
            legend="prediction" * (len(texts) < len(xy)),
            out_of=len(xy),
        )
    ]


def wiring_of(now: Now) -> Wiring:
    data, task = now.data, now.state.task
    outputs = [data.target_name]
    if not data.regression:
        outputs = [data.class_name(k) for k in range(len(data.classes))][-len(task.Y) :]
    return Wiring(
        net_of(now.state),
        lambda xy: task.inputs(data.from_canvas(xy)),
        Bounds.around(data.corners, 0.12),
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
    row = now.state.batch[batch_of(now).chosen] if in_update(now) else now.rows.chosen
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
    p = np.nan_to_num(probabilities(now, data.from_canvas(xy))).reshape(-1, len(ys), len(xs))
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
    W = net_of(now.state).layers[0][0][:MOST_WEIGHT_IMAGES, : now.data.X.shape[1]]
    full = float(np.quantile(np.abs(W), 0.99)) or 1.0
    return [Bitmap(w.reshape(shape) / full, "signed") for w in W]


def galleries(now: Now) -> tuple[Panel, ...]:
    """Of the test set's pictures if there are any; while one update is shown, of its batch."""
    data, points, state = now.data, now.data.points, now.state
    rows, which = np.flatnonzero(data.is_test), "test"
    if in_update(now):
        rows, which = np.flatnonzero(~data.is_test)[state.batch], "batch"
    elif not len(rows):
        rows, which = np.arange(len(points)), "training"
    predictions = data.classes[predict(now, data.scaler.to_model(points.features[rows]))]
    wrong = predictions != points.y[rows]

    def tiles(chosen: Ints) -> tuple[Tile, ...]:
        found = []
        for n in chosen[: 2 * COLUMNS]:
            predicted, truth = (points.class_names[k] for k in (predictions[n], points.y[rows[n]]))
            image, id = Bitmap(points.image(points.features[rows[n]])), int(points.ids[rows[n]])
            caption = f"{truth}→{predicted}" if wrong[n] else predicted
            found.append(Tile(image, caption, "negative" if wrong[n] else None, id=id))
        return tuple(found)

    mistakes = f"Mistakes, true→predicted: {wrong.sum():,} of {len(rows):,}"
    mistakes += f" (first {2 * COLUMNS})" * bool(wrong.sum() > 2 * COLUMNS)
    title = f"Predictions for {which} pictures" + f" (first {2 * COLUMNS})" * (
        len(rows) > 2 * COLUMNS
    )
    shown = [
        Gallery("predictions", title, tiles(np.arange(len(rows))), COLUMNS),
        Gallery("mistakes", mistakes, tiles(np.flatnonzero(wrong)), COLUMNS),
    ]
    if _weighs_pixels(now):
        weights = (Tile(image, key=f"network/1/{j}") for j, image in enumerate(_weight_images(now)))
        title = "First-layer weights: green +, red −"
        title += part(MOST_WEIGHT_IMAGES, len(net_of(state).layers[0][0]), "units")
        shown.append(Gallery("weights", title, tuple(weights), COLUMNS))
    return tuple(shown)
