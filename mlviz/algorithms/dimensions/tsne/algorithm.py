"""What t-SNE says."""

from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.dimensions.tsne import picture
from mlviz.algorithms.dimensions.tsne.fit import EARLY, Params, State, boost, fit
from mlviz.algorithms.dimensions.tsne.picture import Followed, Now, nearest_row, width
from mlviz.algorithms.legacy import Algorithm, Ending, Estimator, Example, Formula, Phase, Scene
from mlviz.arrays import Floats
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.scene import Handles
from mlviz.scene.words import change, count, number, percent, place, tex


def explain(now: Now) -> Any:
    state, point = now.state, Followed.of(now)
    figures = ("KL divergence", number(state.kl)), ("Iteration", f"{state.iteration:,}")
    if state.P is None:
        figures = ("Its perplexity", number(state.reached[point.row])), ("Try", str(state.tries))
    sentence, formula = _words(now, point)
    return Scene(
        sentence,
        formula,
        tuple(picture.marks(now, point)),
        partial(picture.panels, now, point),
        figures,
        partial(_probe, now),
        picture.sides(now.data),
        Handles("follow", now.data.xy[[point.row]], is_start=False, value=lambda xy: tuple(xy[0])),
        stage=((picture.map_plot(now, point),),),
    )


def _probe(now: Now, xy: Floats) -> str:
    return f"the nearest point is mapped to {place(now.state.Y[nearest_row(now.data, xy)])}"


def _on_target(now: Now) -> int:
    return int(np.sum(np.abs(now.state.reached / now.state.goal - 1) < 0.01))


def _words(now: Now, point: Followed) -> tuple[str, Formula]:
    state, n, t = now.state, len(now.state.Y), now.state.iteration
    if state.phase == "calibrate":
        goal, sigma = state.goal, width(state)[point.row]
        reached = state.reached[point.row]
        return (
            f"Try {state.tries}: each point sizes a bell to cover {number(goal)} neighbours. The "
            f"ringed one's, of width {number(sigma)}, covers {number(reached)}. On target: "
            f"{_on_target(now):,} of {n:,} points."
        ), Formula(
            r"p_{j|i} \propto e^{-\|x_i - x_j\|^2 / 2\sigma_i^2}",
            rf"\sigma_i = {tex(sigma)},\quad 2^{{H(p)}} = {tex(reached)}",
        )
    if state.phase == "pair":
        return (
            "Each pair averages its two chances of picking each other. The ringed point gives "
            f"{percent(point.p.max())} to its closest. The random map is far off: KL is "
            f"{number(state.kl)}."
        ), Formula(r"p_{ij} = \frac{p_{j|i} + p_{i|j}}{2n}", rf"\text{{KL}} = {tex(state.kl)}")
    times = boost(now.params, t)
    what = "neighbours pull together and all points push apart"
    if times > 1:
        what = f"neighbours pull {number(times)} times too hard, so that groups gather first"
    elif EARLY < t <= EARLY + 10 and now.params.early_exaggeration > 1:
        what = "the exaggeration is over, so the tight groups swell and sort themselves out"
    return (
        f"Iteration {t:,}: {what}. The KL divergence {change(state.kl_before, state.kl)}."
    ), Formula(
        r"g_i = 4 \sum_j \frac{(a\, p_{ij} - q_{ij})(y_i - y_j)}{1 + \|y_i - y_j\|^2}",
        rf"a = {tex(times)},\quad \sum p \log \frac{{p}}{{q}} = {tex(state.kl)}",
    )


def conclude(now: Now) -> str:
    state, n = now.state, len(now.state.Y)
    iterations = count(state.iteration, "iteration")
    if now.ending is Ending.DIVERGED:
        message = "The map flew apart. Lower the learning rate."
    elif now.ending is Ending.CONVERGED:
        message = f"KL has levelled off at {number(state.kl)}, after {iterations}."
    else:
        message = f"Stopped at the limit of {iterations}, with KL at {number(state.kl)}."
    if (used := state.goal) != now.params.perplexity:
        return f"{message} Perplexity was lowered to {number(used)}: there are only {n:,} points."
    if missed := n - _on_target(now):
        return f"{message} Equal distances kept {count(missed, 'point')} off the perplexity."
    return message


def track(state: State) -> dict[str, float]:
    # Until pairs agree, this is how far picks of the wanted perplexity are from a random map.
    unpaired = float(np.log((len(state.Y) - 1) / state.goal))
    mapped = state.P is not None
    return {
        "curve": state.kl if mapped else unpaired,
        "iteration": state.iteration,
        "mapped": mapped,
    }


def objection(data: Sample, params: Params) -> str:
    if len(data.X) < 3:
        return "t-SNE compares neighbours, so it needs at least three points."
    if np.ptp(data.X, axis=0).max() < 1e-100:
        return "Every point is in the same place, so none is closer than another. Add some others."
    return ""


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    if params.perplexity >= len(data.X) or data.X.shape[1] < 2:
        return ()
    arguments = {name: getattr(params, name) for name in ("perplexity", "early_exaggeration")}
    return (Estimator("manifold.TSNE", arguments),)


ALGORITHM = Algorithm(
    id="t-sne",
    tagline="Draws a map on which neighbours stay neighbours.",
    needs="points",
    params=Params,
    phases={
        "calibrate": Phase("Size the bells"),
        "pair": Phase("Pair up"),
        "exaggerate": Phase("Pull hard"),
        "settle": Phase("Pull and push"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=track,
    curve_label="KL divergence",
    learned=lambda now: {"embedding": now.state.Y, "kl_divergence": now.state.kl},
    metrics=lambda now: {"kl_divergence": now.state.kl},
    predict=None,
    example=Example(Shape("blobs"), {"perplexity": 15}, 4, inside_first=True),
    presets={
        "A map of the digits": Example(
            Real("digits", 500), {"perplexity": 30}, 4, inside_first=True, standardize=False
        ),
        "Too low: false clusters": Example(Shape("cloud"), {"perplexity": 2}, 8, inside_first=True),
        "Spirals come undone": Example(
            Shape("spirals", 200, 0.1), {"perplexity": 8}, 8, inside_first=True
        ),
    },
    objection=objection,
    most_points=2500,
    carries_on=False,
    has_test_set=False,
    uses_distance=True,
    reference=reference,
)
