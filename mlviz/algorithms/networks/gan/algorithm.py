"""What the GAN shows and says."""

from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from mlviz.algorithms.cross_entropy import point_losses, probability
from mlviz.algorithms.legacy import Algorithm, Ending, Example, Formula, Moment, Phase, Scene
from mlviz.algorithms.networks.gan.fit import NOISE, Params, State, fit
from mlviz.algorithms.networks.task import size_objection
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Heat, Labels, Lines, Mark, curve, pointwise, segments
from mlviz.scene.panels import Bitmap, Gallery, Panel, Plot, Tile
from mlviz.scene.scene import Grouping
from mlviz.scene.words import change, count, percent, tex

Now = Moment[Sample, Params, State]

MOST_COMPARED = 300  # real points
NEAR = 0.15  # of the points' spread, unless they lie further apart than that
CONTRAST = 8  # in a fair fight the verdicts stay near 50%, and would barely show
HUDDLE = 0.1  # of the points' spread
TIME_TO_SPREAD = 200  # rounds; the samples start close together
PULLS = 60
LONGEST_PULL = 0.06  # of the canvas's width
SHEET = 2.0  # how far the drawn grid of noise reaches
CURVE_POINTS = 300
PICTURES = 30
G_LOSS = r"L_G = -\text{mean}\, \log D(G(z))"
D_LOSS = r"L_D = -\text{mean}\, [\log D(x) + \log(1 - D(G(z)))] / 2"


class Standing(NamedTuple):
    gap: float  # to the nearest of the other kind, on average; in the points' spreads
    coverage: float  # the share of real points with a sample near
    precision: float  # the share of samples with a real point near
    real_score: float
    fake_score: float
    discriminator_loss: float
    generator_loss: float


def _distances(first: Floats, second: Floats) -> Floats:
    squares = (first**2).sum(axis=0)[:, None] + (second**2).sum(axis=0) - 2 * first.T @ second
    return np.asarray(np.sqrt(np.maximum(squares, 0)))


def _compared(state: State) -> Floats:
    n = state.real.shape[1]
    return state.real[:, np.random.default_rng(0).permutation(n)[:MOST_COMPARED]]


@lru_cache(maxsize=8)
def standing(state: State) -> Standing:
    real, fake = _compared(state), state.G(state.watched)
    apart = _distances(real, fake)
    to_fake, to_real = apart.min(axis=1), apart.min(axis=0)
    own = _distances(real[:, :40], real)
    near = max(NEAR, 1.5 * float(np.median(np.partition(own, 1, axis=1)[:, 1])))
    on_real, on_fake = state.D(real), state.D(fake)
    missed = point_losses(on_real, np.ones(1)).mean() + point_losses(on_fake, np.zeros(1)).mean()
    found = (
        (to_fake.mean() + to_real.mean()) / 2,
        np.mean(to_fake < near),
        np.mean(to_real < near),
        probability(on_real).mean(),
        probability(on_fake).mean(),
        missed / 2,
        point_losses(on_fake, np.ones(1)).mean(),
    )
    return Standing(*map(float, found))


def track(state: State) -> dict[str, float]:
    found = standing(state)
    return {"curve": found.gap * state.scaler.scale[0], "round": state.rounds, **found._asdict()}


def _on_canvas(now: Now, columns: Floats) -> Floats:
    return np.asarray(np.nan_to_num(now.data.to_canvas(now.state.scaler.to_user(columns.T))))


def _generated(now: Now, noise: Floats) -> Floats:
    """Rows in the user's units."""
    return now.data.scaler.to_user(now.state.scaler.to_user(now.state.G(noise).T))


def realness(state: State, X: Floats) -> Floats:
    return np.asarray(probability(state.D(state.scaler.to_model(X).T))[0])


def explain(now: Now) -> Any:
    state, data, found = now.state, now.data, standing(now.state)
    sentence, formula = _words(now, found)
    return Scene(
        sentence,
        formula,
        tuple(_marks(now)),
        partial(_panels, now),
        (
            ("Covered", percent(found.coverage)),
            ("On target", percent(found.precision)),
            ("Round", f"{state.rounds:,}"),
        ),
        lambda xy: f"looks {percent(realness(state, data.from_canvas(xy[None]))[0])} real",
        Grouping(data.points.ids, np.zeros(len(data.points), dtype=int), ("real",)),
        stage=((_pictures(now),),) if data.points.image_shape else (),
    )


def _marks(now: Now) -> list[Mark]:
    state, fake = now.state, now.state.G(now.state.watched)
    xy = _on_canvas(now, fake)
    verdict = pointwise(
        lambda at: np.tanh(CONTRAST * (realness(state, now.data.from_canvas(at)) - 0.5))
    )
    marks: list[Mark] = [Heat("verdict", verdict, legend="green looks real, red fake")]
    if state.phase == "generator":
        before = state.G.at(state.G.w - state.G_move.step)(state.watched)
        moves = segments(_on_canvas(now, before), xy)
        marks.append(Lines("moves", moves, "accent", 1.3, opacity=0.6, legend="move"))
    elif state.phase != "start":
        marks.append(_pulls(now, fake[:, :PULLS]))
    marks.append(Dots("samples", xy, 1, "dot", 6, glide=True, legend="generated"))
    if fake.std(axis=1).max() < HUDDLE:  # or they would pass for one stray dot
        middle = xy.mean(axis=0, keepdims=True)
        marks.append(Dots("huddle", middle, 1, "ring", 34, glide=True))
        marks.append(Labels("huddle", middle, (f"     all {len(xy)} samples",), glide=True))
    if state.phase == "discriminator" and state.batch is not None:
        batch = _on_canvas(now, state.batch[:, :: 1 + state.batch.shape[1] // 300])
        marks.append(Dots("batch", batch, "accent", "ring", 12, legend="batch"))
    return marks


def _pulls(now: Now, fake: Floats) -> Lines:
    """Down the slope of the generator's loss. Only their relative lengths mean anything."""
    a = now.state.D.signals(fake)
    _, blame = now.state.D.gradient(a, probability(a[-1]) - 1)
    xy = _on_canvas(now, fake)
    pulls = _on_canvas(now, fake - blame[0]) - xy
    pulls *= LONGEST_PULL * now.view.size[0] / (np.hypot(*pulls.T).max() or 1)
    paths = np.nan_to_num(segments(xy, xy + pulls))
    return Lines("pulls", paths, "ink", 1.4, opacity=0.7, glide=True, legend="pull")


def _panels(now: Now) -> tuple[Panel, ...]:
    return (
        _sheet(now),
        _curves(
            now,
            "How real the discriminator finds them",
            ("real_score", 0, "real"),
            ("fake_score", 1, "generated"),
        ),
        _curves(
            now,
            "Points covered, and samples on target",
            ("coverage", 0, "covered"),
            ("precision", 1, "on target"),
        ),
    )


def _sheet(now: Now) -> Plot:
    across, along = np.linspace(-SHEET, SHEET, 11), np.linspace(-SHEET, SHEET, 51)
    lines = np.stack(np.meshgrid(along, across))
    noise = np.concatenate([lines, lines[::-1]], axis=1).reshape(NOISE, -1)
    paths = _on_canvas(now, now.state.G(noise)).reshape(-1, len(along), 2)
    real = _on_canvas(now, _compared(now.state))
    marks = (
        Dots("real", real, 0, "dot", 3),
        Dots("crossings", paths[:11, ::5].reshape(-1, 2), 1, "dot", 4, glide=True),
        Lines("sheet", tuple(paths), 1, 1, glide=True),
    )
    title, bounds = "The generator folds a flat sheet of noise", Bounds.around(real, 0.15)
    return Plot("sheet", title, marks, bounds, equal_axes=True, height=215, ticks=False)


def _curves(now: Now, title: str, *lines: tuple[str, int, str]) -> Plot:
    steps = np.unique(np.linspace(0, now.step, CURVE_POINTS).astype(int))
    rounds = now.columns["round"][steps]
    marks = tuple(
        Lines(name, curve(rounds, np.nan_to_num(now.columns[name][steps])), role, legend=legend)
        for name, role, legend in lines
    )
    bounds = Bounds(0, max(float(rounds[-1]), 1), 0, 1.04)
    return Plot(lines[0][0], title, marks, bounds, "round", height=145)


def _pictures(now: Now) -> Gallery:
    rows = np.nan_to_num(_generated(now, now.state.watched[:, :PICTURES]))
    tiles = tuple(Tile(Bitmap(now.data.points.image(row))) for row in rows)
    return Gallery("pictures", "Generated pictures", tiles, 5)


def _words(now: Now, found: Standing) -> tuple[str, Formula]:
    state, real, fake = now.state, percent(found.real_score), percent(found.fake_score)
    if state.phase == "start":
        return (
            "The generator turns random noise into the orange samples. The discriminator shades "
            f"where it thinks points are real. Both start at random: the samples get {fake}."
        ), Formula(
            r"x = G(z),\quad D(x) = P(x \text{ is real})",
            rf"\text{{mean}}\, D(G(z)) = {tex(found.fake_score)}",
        )
    if state.phase == "discriminator":
        losses = now.trail("discriminator_loss")
        return (
            f"The discriminator learns from {now.params.batch_size:,} real points and as many "
            f"samples. It now rates real points {real} real and samples {fake}; its loss "
            f"{change(losses[-2], losses[-1])}."
        ), Formula(D_LOSS, f"= {tex(losses[-1])}")
    if state.phase == "generator":
        losses = now.trail("generator_loss")
        return (
            "The generator never sees a real point: it only moves its samples up the "
            f"discriminator's slope. They now look {fake} real; its loss "
            f"{change(losses[-2], losses[-1])}."
        ), Formula(G_LOSS, f"= {tex(losses[-1])}")
    return (
        f"After round {state.rounds:,}, the discriminator rates real points {real} real and "
        f"samples {fake}. The samples chase the green, and cover {percent(found.coverage)} of "
        "the points."
    ), Formula(
        r"\min_G \max_D\; \log D(x) + \log(1 - D(G(z)))",
        rf"D(x) \approx {tex(found.real_score)},\quad D(G(z)) \approx {tex(found.fake_score)}",
    )


def conclude(now: Now) -> str:
    state, found = now.state, standing(now.state)
    if now.ending is Ending.DIVERGED:
        return "Diverged: the weights grew too large to compute with. Lower the learning rates."
    rounds, covered = count(state.rounds, "round"), percent(found.coverage)
    spread = state.G(state.watched).var(axis=1).sum() / state.real.var(axis=1).sum()
    huddled = spread < 0.25 or found.precision > 0.7
    if huddled and found.coverage < 0.5 and state.rounds >= TIME_TO_SPREAD:
        return (
            f"Mode collapse: the samples cover {covered} of the points. Try a faster discriminator."
        )
    return f"Stopped after {rounds}, with {covered} covered. This game has no last move."


def objection(data: Sample, params: Params) -> str:
    if not np.ptp(data.X, axis=0).any():
        return "Every point is in the same place, so there is nothing to imitate. Add some others."
    features, hidden = data.X.shape[1], params.hidden_layer_sizes
    return size_objection(len(data.X), (NOISE, *hidden, features), (features, *hidden, 1))


def learned(now: Now) -> dict[str, Any]:
    return {"samples": _generated(now, now.state.watched), "n_iter": now.state.rounds}


def metrics(now: Now) -> dict[str, float]:
    names = "coverage", "precision", "discriminator_loss", "generator_loss"
    return {name: getattr(standing(now.state), name) for name in names}


RING = Shape("ring", 240, 0.25)

ALGORITHM = Algorithm(
    id="gan",
    tagline="A generator learns to fool a discriminator that learns to catch it.",
    needs="points",
    params=Params,
    phases={
        "start": Phase("Start at random"),
        "discriminator": Phase("Train the discriminator", detail=True),
        "generator": Phase("Train the generator", detail=True),
        "rounds": Phase("Many rounds"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=track,
    curve_label="gap between samples and points",
    learned=learned,
    metrics=metrics,
    predict=None,
    example=Example(Shape("arc", 200, 0.25), {"max_iter": 1000}, 15, inside_first=True),
    presets={
        "Covering a ring": Example(RING, {"max_iter": 1500}, 15, inside_first=True),
        "Mode collapse": Example(
            RING,
            {"discriminator_rate": 0.0005, "max_iter": 1000},
            15,
            inside_first=True,
        ),
    },
    objection=objection,
    has_test_set=False,
    uses_distance=True,
)
