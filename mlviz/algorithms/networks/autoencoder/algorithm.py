"""What the autoencoder shows and says."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.legacy import Algorithm, Example, Formula, Scene
from mlviz.algorithms.networks import backprop_explain as common
from mlviz.algorithms.networks.autoencoder.fit import LAYERS, Params, fit, halves, layer_sizes
from mlviz.algorithms.networks.backprop import State
from mlviz.algorithms.networks.backprop_explain import Now
from mlviz.algorithms.networks.task import size_objection
from mlviz.algorithms.networks.wiring import Wiring, with_buttons
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Labels, Lines, Mark, segments
from mlviz.scene.panels import Bitmap, Gallery, Panel, Plot, Tile, Tip
from mlviz.scene.scene import Grouping
from mlviz.scene.words import column, count, number, percent, place, tex

MOST_STICKS = 300
MOST_CODES = 1500
CURVE_POINTS = 160
GRID_LINES = 9
PICTURES = 8


def encode(state: State, X: Floats) -> Floats:
    """A row of codes for each of the model's rows."""
    return halves(state.net)[0](state.task.inputs(X)).T


def decode(state: State, codes: Floats) -> Floats:
    return state.task.inputs.scaler.to_user(halves(state.net)[1](codes.T).T)


def _some(data: Sample, most: int) -> Ints:
    return np.linspace(0, len(data.X) - 1, min(most, len(data.X))).astype(int)


def explain(now: Now) -> Any:
    state, data = now.state, now.data
    wiring = Wiring(
        state.net,
        lambda xy: state.task.inputs(data.from_canvas(xy)),
        Bounds.around(data.xy, 0.12),
        data.feature_names,
        data.feature_names,
    )
    sentence, formula = _words(now, wiring)
    return Scene(
        sentence,
        formula,
        (*_marks(now, wiring), *common.batch_marks(now)),
        partial(_panels, now, wiring),
        (("Variance kept", percent(max(_variance_kept(state), 0))), *common.figures(now)),
        partial(_probe, now),
        _by_code(now),
        stage=((_code_plot(now),),) if data.points.image_shape else (),
    )


def _by_code(now: Now) -> Grouping | None:
    """Where colour is not taken by classes, it ties each point to its place among the codes."""
    if now.params.n_components > 1 or len(now.data.classes) > 1:
        return None
    codes = np.nan_to_num(encode(now.state, _every_row(now))[:, 0])
    high = (codes - codes.min()) / (np.ptp(codes) or 1)
    names, shares = ("low code", "high code"), np.column_stack([1 - high, high])
    return Grouping(now.data.points.ids, shares.argmax(axis=1), names, shares=shares)


def _variance_kept(state: State) -> float:
    return 1 - state.loss / (state.task.blind_loss() or 1)


def _decoded_paths(data: Sample, state: State) -> Floats:
    """Where the decoder sends the line of codes, or a grid over the plane of codes."""
    codes = encode(state, data.X[_some(data, MOST_CODES)])
    along = np.linspace(codes.min(axis=0), codes.max(axis=0), CURVE_POINTS)
    lines = along[None]
    if codes.shape[1] == 2:
        across = np.linspace(along[0], along[-1], GRID_LINES)[:, None]
        lines = np.concatenate([np.where(varies, along[::4], across) for varies in np.eye(2)])
    rows = decode(state, lines.reshape(-1, codes.shape[1]))
    return np.nan_to_num(data.to_canvas(rows)).reshape(len(lines), -1, 2)


def _marks(now: Now, wiring: Wiring) -> list[Mark]:
    state, data, size = now.state, now.data, now.params.n_components
    marks: list[Mark] = []
    if hovered := wiring.find(now.hovered):
        marks.append(wiring.heat(hovered))
    elif state.phase == "backward":
        blamed = common.most_blamed(state)
        marks.append(wiring.heat(blamed, f"most to blame: {wiring.name(blamed)}"))
    if size <= 2 and not data.points.image_shape:
        paths, width = tuple(_decoded_paths(data, state)), 3 if size == 1 else 1.2
        marks.append(Lines("decoded", paths, "ink", width, glide=True, legend="decoded codes"))
        if state.phase == "update":
            paths = tuple(_decoded_paths(data, common.before_update(state)))
            marks.append(Lines("before", paths, "accent", dashed=True, legend="before the update"))
    if state.batch and state.phase in ("forward", "loss"):
        rows = state.batch.rows[:MOST_STICKS]
        copies = data.to_canvas(state.task.inputs.scaler.to_user(state.batch.a[-1].T[:MOST_STICKS]))
        marks.append(Dots("batch copies", copies, "accent", "dot", 10, legend="copy"))
        if state.phase == "loss":
            marks.append(Lines("errors", segments(data.xy[rows], copies), "accent", legend="error"))
    elif not (common.in_detail(now) or data.points.image_shape):
        rows = _some(data, MOST_STICKS)
        copies = np.nan_to_num(data.to_canvas(decode(state, encode(state, data.X[rows]))))
        sticks = segments(data.xy[rows], copies)
        marks.append(Lines("sticks", sticks, "muted", 1.3, opacity=0.7, glide=True, legend="error"))
        marks.append(Dots("copies", copies, "ink", "dot", 5, glide=True, legend="copy"))
    return marks


def _probe(now: Now, xy: Floats) -> str:
    code = encode(now.state, now.data.from_canvas(xy[None]))
    return f"code {place(code[0])}\ncopy at {place(now.data.to_canvas(decode(now.state, code))[0])}"


def _panels(now: Now, wiring: Wiring) -> tuple[Panel, ...]:
    layers, hidden = wiring.layers(), now.params.hidden_layer_sizes
    for k in range(1, len(layers) - 1):
        title = "encode" if k <= len(hidden) else "code" if k == len(hidden) + 1 else "decode"
        layers[k] = replace(layers[k], title=title if len(hidden) < 2 or title == "code" else "")
        if k <= len(hidden):
            layers[k] = with_buttons(layers[k], hidden, k - 1, LAYERS.most_units)
    if now.data.points.image_shape:
        for k in (0, -1):
            layers[k] = replace(
                layers[k], units=tuple(replace(unit, label="") for unit in layers[k].units)
            )
        network = replace(common.diagram(now, wiring, layers), height=290)
        return _copies(now), network, common.loss_curves(now, 125)
    network = replace(common.diagram(now, wiring, layers), height=290)
    if now.params.n_components > 1:
        return _code_plot(now), network
    return _code_plot(now), network, common.loss_curves(now, 125)


def _code_plot(now: Now) -> Plot:
    """With more than two numbers in a code, the first two; the rest are held at their means."""
    state, data, rows = now.state, now.data, _some(now.data, MOST_CODES)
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
    if shown == 1:
        line = Lines("line", (np.array([[bounds.left, 0], [bounds.right, 0]]),), "muted", 1)
        title = f"The line of codes, from {number(xy[:, 0].min())} to {number(xy[:, 0].max())}"
        return Plot("codes", title, (line, *marks), bounds, height=56, ticks=False, probe=probe)
    if data.points.image_shape:
        present = np.unique(groups)
        middles = np.array([np.median(xy[groups == k], axis=0) for k in present])
        names = tuple(data.points.class_names[k] for k in present)
        marks.append(Labels("names", middles, names, size=20, centred=True, glide=True))
    title = "The codes: hover to decode one"
    return Plot("codes", title, tuple(marks), bounds, "code 1", "code 2", height=230, probe=probe)


def _copies(now: Now) -> Gallery:
    state, data = now.state, now.data
    in_batch = state.batch is not None and common.in_detail(now)
    rows = (state.batch.rows if state.batch and in_batch else np.arange(len(data.X)))[:PICTURES]
    copies = data.scaler.to_user(decode(state, encode(state, data.X[rows])))
    tiles = (
        Tile(Bitmap(data.points.image(np.nan_to_num(picture))), id=int(id))
        for pictures in (data.features[rows], copies)
        for picture, id in zip(pictures, data.ids[rows], strict=True)
    )
    return Gallery("copies", "Pictures, and below them their copies", tuple(tiles), len(rows))


def _words(now: Now, wiring: Wiring) -> tuple[str, Formula]:
    state, batch, loss = now.state, now.state.batch, now.trail("curve")[-1]
    symbols = r"L = \frac{1}{2n} \sum_i \| \hat{x}_i - x_i \|^2"
    if batch is None:
        return (
            f"The encoder squeezes {count(state.net.sizes[0], 'number')} into "
            f"{now.params.n_components}, and the decoder tries to get them back. "
            f"Both start at random, with a loss of {number(loss)}."
        ), Formula(symbols, f"= {tex(loss)}")
    if state.phase == "forward":
        code = batch.a[len(batch.a) // 2][:, 0]
        copy = now.data.scaler.to_user(state.task.inputs.scaler.to_user(batch.a[-1][:, 0]))
        return (
            f"A batch of {count(len(batch.rows), 'point')} is encoded and decoded. The one in the "
            f"black ring gets the code {place(code)} and comes back at {place(copy)}."
        ), Formula(
            r"z = \text{encode}(x),\quad \hat{x} = \text{decode}(z)",
            rf"z = {column(code)},\quad \hat{{x}} = {column(copy)}",
        )
    if state.phase == "loss":
        loss = common.batch_loss(state)
        return (
            "No labels are needed: each copy is compared with the point it came from. Half the "
            f"squared length of the sticks is {number(loss)} on average."
        ), Formula(symbols, f"= {tex(loss)}")
    sentence, formula = common.training_words(now, wiring)
    return sentence, formula if common.in_detail(now) else replace(formula, symbols=symbols)


def _every_row(now: Now) -> Floats:
    return now.data.scaler.to_model(now.data.points.features)


def learned(now: Now) -> dict[str, Any]:
    scaler = common.chained(now.data.scaler, now.state.task.inputs.scaler)
    embedding = encode(now.state, _every_row(now))
    weights = common.in_user_units(now.state.net, scaler, scaler)
    return weights | {"embedding": embedding, "n_iter": now.state.epoch}


def objection(data: Sample, params: Params) -> str:
    if not np.ptp(data.X, axis=0).any():
        return "Every point is in the same place, so there is nothing to encode. Add some others."
    features = data.X.shape[1]
    return size_objection(len(data.points), (features, *layer_sizes(features, params)))


ALGORITHM = Algorithm(
    id="autoencoder",
    tagline="Learns to copy each point through a narrow middle.",
    needs="points",
    params=Params,
    phases=common.PHASES,
    fit=fit,
    explain=explain,
    conclude=common.conclude,
    track=common.track,
    curve_label="loss",
    learned=learned,
    metrics=lambda now: common.metrics(now) | {"explained_variance": _variance_kept(now.state)},
    predict=lambda now, X: now.data.scaler.to_user(decode(now.state, encode(now.state, X))),
    example=Example(Shape("arc"), {"tol": 1e-3, "hidden_layer_sizes": (6,)}, 8, inside_first=True),
    presets={
        "With no bends, it is PCA": Example(
            Shape("cloud"), {"hidden_layer_sizes": (), "n_iter_no_change": 10}, inside_first=True
        ),
        "A map of the digits": Example(
            Real("digits", 1000),
            {"n_components": 2, "hidden_layer_sizes": (48,), "batch_size": 32, "max_iter": 80},
            8,
            inside_first=True,
        ),
    },
    objection=objection,
    uses_distance=True,
)
