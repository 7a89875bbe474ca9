"""What the GAN draws: its samples, the discriminator's ratings, and how both have fared."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.algorithms.cross_entropy import probability
from mlviz.algorithms.networks.gan.evaluation import compared
from mlviz.algorithms.networks.gan.fit import NOISE
from mlviz.algorithms.networks.gan.phases import Now
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Dots, Heat, Labels, Lines, Mark, curve, pointwise, segments, some_dots
from mlviz.scene.panels import Bitmap, Gallery, Panel, Plot, Tile
from mlviz.scene.scene import Grouping, Scene
from mlviz.scene.series import outline_steps
from mlviz.scene.words import percent

CONTRAST = 8  # between equals the ratings stay near 50%, and would barely show
HUDDLE = 0.1  # of the points' spread
GRADIENTS = 60
MOST_RINGS = 300
LONGEST_GRADIENT = 0.06  # of the canvas's width
SHEET = 2.0  # how far the drawn grid of noise reaches
CURVE_POINTS = 300
PICTURES = 30


def _on_canvas(now: Now, columns: Floats) -> Floats:
    return np.asarray(np.nan_to_num(now.data.to_canvas(now.state.scaler.to_user(columns.T))))


def generated(now: Now, noise: Floats) -> Floats:
    """Rows in the user's units."""
    return now.data.scaler.to_user(now.state.scaler.to_user(now.state.G(noise).T))


def realness(state: Variables, X: Floats) -> Floats:
    return np.asarray(probability(state.D(state.scaler.to_model(X).T))[0])


def draw(now: Now) -> Scene:
    state, data = now.state, now.data
    return Scene(
        tuple(_marks(now)),
        partial(_panels, now),
        (
            ("Coverage", percent(now.columns["coverage"][now.step])),
            ("Iteration", f"{state.iteration:,}"),
        ),
        lambda xy: f"looks {percent(realness(state, data.from_canvas(xy[None]))[0])} real",
        Grouping(data.points.ids, np.zeros(len(data.points), dtype=int), ("real",)),
        columns=((_pictures(now),),) if data.points.image_shape else (),
    )


def _verdict(now: Now, at: Floats) -> Floats:
    """From -1 to 1. Single precision is twice as quick, and finer than the shades."""
    D, x = now.state.D, now.state.scaler.to_model(now.data.from_canvas(at)).T
    score = D.network.at(D.w.astype(np.float32))(np.ascontiguousarray(x, np.float32))
    return np.asarray(np.tanh(CONTRAST * (probability(score)[0] - 0.5)))


def _marks(now: Now) -> list[Mark]:
    state, fake = now.state, now.state.G(now.state.noise)
    xy = _on_canvas(now, fake)
    verdict = pointwise(partial(_verdict, now))
    marks: list[Mark] = [Heat("verdict", verdict, legend="green looks real, red fake")]
    if state.phase == "generator":
        before = state.before.G(state.noise)
        moves = segments(_on_canvas(now, before), xy)
        marks.append(Lines("moves", moves, "accent", 1.3, opacity=0.6, legend="move"))
    elif state.phase != "initialise":
        marks.append(replace(_gradients(now, fake[:, :GRADIENTS]), out_of=len(xy)))
    marks.append(Dots("samples", xy, 1, "dot", 6, glide=True, legend="generated"))
    if fake.std(axis=1).max() < HUDDLE:  # or they would pass for one stray dot
        middle = xy.mean(axis=0, keepdims=True)
        marks.append(Dots("huddle", middle, 1, "ring", 34, glide=True))
        marks.append(Labels("huddle", middle, (f"     all {len(xy)} samples",), glide=True))
    if state.phase == "discriminator":
        batch = _on_canvas(now, state.x)
        marks.append(
            some_dots(Dots("batch", batch, "accent", "ring", 12, legend="batch"), MOST_RINGS)
        )
    return marks


def _gradients(now: Now, fake: Floats) -> Lines:
    """Down the slope of the generator's loss. Only their relative lengths mean anything."""
    D = replace(now.state.D)  # a forward pass leaves its mark on a model
    dx = D.backward_to_input(probability(D.forward(fake, frozen=True)) - 1)
    xy = _on_canvas(now, fake)
    gradients = _on_canvas(now, fake - dx) - xy
    gradients *= LONGEST_GRADIENT * now.view.size[0] / (np.hypot(*gradients.T).max() or 1)
    paths = np.nan_to_num(segments(xy, xy + gradients))
    return Lines("gradients", paths, "ink", 1.4, opacity=0.7, glide=True, legend="−gradient")


def _panels(now: Now) -> tuple[Panel, ...]:
    return (
        _sheet(now),
        _curves(
            now,
            "realness",
            "How real the discriminator finds them",
            ("real_score", 0, "real"),
            ("fake_score", 1, "generated"),
        ),
        _curves(
            now,
            "coverage",
            "Coverage of the points, precision of the samples",
            ("coverage", 0, "coverage"),
            ("precision", 1, "precision"),
        ),
    )


def _sheet(now: Now) -> Plot:
    across, along = np.linspace(-SHEET, SHEET, 11), np.linspace(-SHEET, SHEET, 51)
    lines = np.stack(np.meshgrid(along, across))
    noise = np.concatenate([lines, lines[::-1]], axis=1).reshape(NOISE, -1)
    paths = _on_canvas(now, now.state.G(noise)).reshape(-1, len(along), 2)
    real = _on_canvas(now, now.state.X[:, compared(now.state)])
    marks = (
        Dots("real", real, 0, "dot", 3, out_of=len(now.data.X)),
        Dots("crossings", paths[:11, ::5].reshape(-1, 2), 1, "dot", 4, glide=True),
        Lines("sheet", tuple(paths), 1, 1, glide=True),
    )
    title, bounds = "The generator folds a flat sheet of noise", Bounds.around(real, 0.15)
    return Plot("sheet", title, marks, bounds, equal_axes=True, height=215, ticks=False)


def _curves(now: Now, key: str, title: str, *lines: tuple[str, int, str]) -> Plot:
    steps = outline_steps(now.columns[lines[0][0]][: now.step + 1], CURVE_POINTS)
    iterations = now.columns["iteration"][steps]
    marks = tuple(
        Lines(name, curve(iterations, np.nan_to_num(now.columns[name][steps])), role, legend=legend)
        for name, role, legend in lines
    )
    bounds = Bounds(0, max(float(iterations[-1]), 1), 0, 1.04)
    return Plot(key, title, marks, bounds, "iteration", height=145)


def _pictures(now: Now) -> Gallery:
    rows = np.nan_to_num(generated(now, now.state.noise[:, :PICTURES]))
    tiles = tuple(Tile(Bitmap(now.data.points.image(row))) for row in rows)
    return Gallery("pictures", "Generated pictures", tiles, 5)
