"""What the autoencoder draws: the reconstructions, the codes and the network."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.algorithms.networks import picture as common
from mlviz.algorithms.networks.autoencoder.fit import halves
from mlviz.algorithms.networks.autoencoder.params import LAYERS
from mlviz.algorithms.networks.layers import Net
from mlviz.algorithms.networks.phases import Now, net_of
from mlviz.algorithms.networks.wiring import Wiring, with_buttons
from mlviz.algorithms.staged import part
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Labels, Lines, Mark, segments
from mlviz.scene.panels import Bitmap, Gallery, Panel, Plot, Tile, Tip
from mlviz.scene.scene import Grouping, Scene
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import number, percent, place

MOST_STICKS = 300
MOST_CODES = 1500
CURVE_POINTS = 160
GRID_LINES = 9
PICTURES = 8


def encode(state: Variables, X: Floats, net: Net | None = None) -> Floats:
    """A row of codes for each of the model's rows."""
    return halves(net or net_of(state))[0](state.task.inputs(X)).T


def decode(state: Variables, codes: Floats, net: Net | None = None) -> Floats:
    return np.asarray(state.task.inputs.scaler.to_user(halves(net or net_of(state))[1](codes.T).T))


def draw(now: Now) -> Scene:
    state, data = now.state, now.data
    wiring = Wiring(
        net_of(state),
        lambda xy: state.task.inputs(data.from_canvas(xy)),
        Bounds.around(data.corners, 0.12),
        data.feature_names,
        data.feature_names,
    )
    return Scene(
        (*_marks(now, wiring), *common.batch_marks(now)),
        partial(_panels, now, wiring),
        (
            ("Explained variance", percent(max(explained_variance(now), 0))),
            ("Epoch", f"{state.epoch:,}"),
        ),
        partial(_probe, now),
        _by_code(now),
        columns=((_code_plot(now),),) if data.points.image_shape else (),
    )


def _by_code(now: Now) -> Grouping | None:
    """Where colour is not taken by classes, it ties each point to its place among the codes."""
    if now.params.n_components > 1 or len(now.data.classes) > 1:
        return None
    codes = np.nan_to_num(encode(now.state, every_row(now))[:, 0])
    high = (codes - codes.min()) / (np.ptp(codes) or 1)
    names, shares = ("low code", "high code"), np.column_stack([1 - high, high])
    return Grouping(now.data.points.ids, shares.argmax(axis=1), names, shares=shares)


def explained_variance(now: Now) -> float:
    task = now.state.task
    return float(1 - now.loss / task.loss_unit / (task.baseline_loss() or 1))


def _decoded_paths(data: Sample, state: Variables, net: Net | None = None) -> Floats:
    """Where the decoder sends the line of codes, or a grid over the plane of codes."""
    codes = encode(state, data.X[some_rows(len(data.X), MOST_CODES)], net)
    along = np.linspace(codes.min(axis=0), codes.max(axis=0), CURVE_POINTS)
    lines = along[None]
    if codes.shape[1] == 2:
        across = np.linspace(along[0], along[-1], GRID_LINES)[:, None]
        lines = np.concatenate([np.where(varies, along[::4], across) for varies in np.eye(2)])
    rows = decode(state, lines.reshape(-1, codes.shape[1]), net)
    return np.nan_to_num(data.to_canvas(rows)).reshape(len(lines), -1, 2)


def _marks(now: Now, wiring: Wiring) -> list[Mark]:
    state, data, size = now.state, now.data, now.params.n_components
    marks = common.unit_marks(now, wiring)
    if size <= 2 and not data.points.image_shape:
        paths, width = tuple(_decoded_paths(data, state)), 3 if size == 1 else 1.2
        marks.append(Lines("decoded", paths, "ink", width, glide=True, legend="decoded codes"))
        if state.phase == "update":
            paths = tuple(_decoded_paths(data, state, common.before_update(now)))
            marks.append(Lines("before", paths, "accent", dashed=True, legend="before the update"))
    if state.phase in ("forward", "loss"):
        rows = state.batch[:MOST_STICKS]
        reconstructions = data.to_canvas(
            state.task.inputs.scaler.to_user(state.a[len(state.W)].T[:MOST_STICKS])
        )
        marks.append(
            Dots(
                "y_hat",
                reconstructions,
                "accent",
                "dot",
                10,
                legend="reconstruction",
                out_of=len(state.batch),
            )
        )
        if state.phase == "loss":
            marks.append(
                Lines("error", segments(data.xy[rows], reconstructions), "accent", legend="error")
            )
    elif not (common.in_update(now) or data.points.image_shape):
        rows = some_rows(len(data.X), MOST_STICKS)
        reconstructions = np.nan_to_num(data.to_canvas(decode(state, encode(state, data.X[rows]))))
        sticks = segments(data.xy[rows], reconstructions)
        marks.append(Lines("sticks", sticks, "muted", 1.3, opacity=0.7, glide=True, legend="error"))
        marks.append(
            Dots(
                "reconstructions",
                reconstructions,
                "ink",
                "dot",
                5,
                glide=True,
                legend="reconstruction",
                out_of=len(data.X),
            )
        )
    return marks


def _probe(now: Now, xy: Floats) -> str:
    code = encode(now.state, now.data.from_canvas(xy[None]))
    (rebuilt,) = now.data.to_canvas(decode(now.state, code))
    return f"code {place(code[0])}\nreconstructed at {place(rebuilt)}"


def _panels(now: Now, wiring: Wiring) -> tuple[Panel, ...]:
    layers, hidden = wiring.layers(), now.params.hidden_layer_sizes
    for k in range(1, len(layers) - 1):
        title = "encoder" if k <= len(hidden) else "code" if k == len(hidden) + 1 else "decoder"
        layers[k] = replace(layers[k], title=title if len(hidden) < 2 or title == "code" else "")
        if k <= len(hidden):
            layers[k] = with_buttons(layers[k], hidden, k - 1, LAYERS.most_units)
    if now.data.points.image_shape:
        for k in (0, -1):
            layers[k] = replace(
                layers[k], units=tuple(replace(unit, label="") for unit in layers[k].units)
            )
        network = replace(common.diagram(now, wiring, layers), height=290)
        return _reconstructions(now), network, common.loss_curves(now, 125)
    network = replace(common.diagram(now, wiring, layers), height=290)
    if now.params.n_components > 1:
        return _code_plot(now), network
    return _code_plot(now), network, common.loss_curves(now, 125)


def _code_plot(now: Now) -> Plot:
    """With more than two numbers in a code, the first two; the rest are held at their means."""
    state, data, rows = now.state, now.data, some_rows(len(now.data.X), MOST_CODES)
    codes = np.nan_to_num(encode(state, data.X[rows]))
    groups, shown = data.classes[data.y[rows]], min(codes.shape[1], 2)
    xy = codes[:, :2] if shown == 2 else np.column_stack([codes, 0 * codes])

    def probe(at: Floats) -> Tip:
        code = np.concatenate([at[:shown], codes.mean(axis=0)[shown:]])
        row = data.scaler.to_user(decode(state, code[None])[0])
        if data.points.image_shape:
            return Tip(f"code {place(code)}", Bitmap(data.points.image(row)))
        return Tip(f"code {place(code)} decodes to {place(row)}")

    dots = Dots("codes", xy, groups, "point", 6, glide=True, ids=data.ids[rows])
    if (by_code := _by_code(now)) and by_code.shares is not None:
        dots = replace(dots, shares=by_code.shares[~data.is_test][rows])
    marks: list[Mark] = [dots]
    bounds = Bounds.around(xy, 0.05)
    some = part(len(rows), len(data.X), "points")
    if shown == 1:
        line = Lines("line", (np.array([[bounds.left, 0], [bounds.right, 0]]),), "muted", 1)
        title = (
            f"The line of codes, from {number(xy[:, 0].min())} to {number(xy[:, 0].max())}{some}"
        )
        return Plot("codes", title, (line, *marks), bounds, height=56, ticks=False, probe=probe)
    if data.points.image_shape:
        present = np.unique(groups)
        middles = np.array([np.median(xy[groups == k], axis=0) for k in present])
        names = tuple(data.points.class_names[k] for k in present)
        marks.append(Labels("names", middles, names, size=20, centred=True, glide=True))
    title = "The codes" + some
    return Plot(
        "codes",
        title,
        tuple(marks),
        bounds,
        "code 1",
        "code 2",
        height=230,
        probe=probe,
        hint="hover to decode one",
    )


def _reconstructions(now: Now) -> Gallery:
    state, data = now.state, now.data
    rows = (state.batch if common.in_update(now) else np.arange(len(data.X)))[:PICTURES]
    reconstructions = data.scaler.to_user(decode(state, encode(state, data.X[rows])))
    tiles = (
        Tile(Bitmap(data.points.image(np.nan_to_num(picture))), id=int(id))
        for pictures in (data.features[rows], reconstructions)
        for picture, id in zip(pictures, data.ids[rows], strict=True)
    )
    return Gallery(
        "reconstructions", "Pictures, and below them their reconstructions", tuple(tiles), len(rows)
    )


def every_row(now: Now) -> Floats:
    return now.data.scaler.to_model(now.data.points.features)
