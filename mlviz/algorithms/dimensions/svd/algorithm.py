"""What the SVD says."""

import math
from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.dimensions.drawing import indexed
from mlviz.algorithms.dimensions.power import affordable, signed
from mlviz.algorithms.dimensions.svd.fit import Params, fit, is_planar, kept
from mlviz.algorithms.dimensions.svd.picture import Now, error_share, factors, panels, stage
from mlviz.algorithms.legacy import Algorithm, Estimator, Example, Formula, Phase, Scene
from mlviz.data.matrix import Matrix, SamplePhoto
from mlviz.scene.words import change, column, count, number, percent, place, tex

MOST_ENTRIES = 2_000_000


def explain(now: Now) -> Any:
    sentence, formula = _acting_words(now) if now.state.M is not None else _layer_words(now)
    rank = min(len(now.state.layers), kept(now.data, now.params))
    figures = ("Rank", str(rank)), ("Missing", percent(error_share(now.state, rank)))
    return Scene(
        sentence, formula, (), partial(panels, now), figures, lambda xy: "", stage=stage(now)
    )


def _layer_words(now: Now) -> tuple[str, Formula]:
    state, data, k = now.state, now.data, len(now.state.layers)
    if not k:
        sentence = (
            "A takes the unit circle to the dashed shape. The SVD does the same in three simple "
            "moves: rotate, stretch, rotate."
            if is_planar(data)
            else f"A holds {data.extent} numbers. The SVD writes it as a sum of layers, strongest "
            "first, and each layer is just one column times one row."
        )
        return sentence, Formula(
            r"A = U \Sigma V^\top = \sum_k \sigma_k u_k v_k^\top", rf"\|A\| = {tex(state.size)}"
        )
    layer, sigma = state.layers[-1], indexed("σ", k)
    if is_planar(data):
        which = "Power iteration finds the direction that A stretches most"
        if k == 2:
            which = "At right angles to it is the direction that A stretches least"
        return (
            f"{which}: {indexed('v', k)} = {place(layer.v.round(6))}. Its length is multiplied by "
            f"{sigma} = {number(layer.sigma)}."
        ), Formula(
            rf"A v_{k} = \sigma_{k} u_{k}",
            f"A {column(layer.v.round(6))} = {tex(layer.sigma)} {column(layer.u.round(6))}",
        )
    stored = k * (sum(data.values.shape) + 1)
    before, after = (round(100 * error_share(state, rank), 8) for rank in (k - 1, k))
    sentence = (
        f"Layer {k} has strength {sigma} = {number(layer.sigma)}. The percentage of A still "
        f"missing {change(before, after)}. The layers so far take {stored:,} numbers; A takes "
        f"{data.values.size:,}."
    )
    if not layer.sigma:
        sentence = f"Nothing of A is left to explain, so {sigma} = 0 and layer {k} adds nothing."
    return sentence, Formula(
        r"A_k = A_{k-1} + \sigma_k u_k v_k^\top",
        rf"\sigma_{{{k}}} = {tex(layer.sigma)},\quad \|A - A_{{{k}}}\| = {tex(layer.error)}",
    )


def _acting_words(now: Now) -> tuple[str, Formula]:
    state = now.state
    if state.phase == "stretch":
        first, second = (layer.sigma for layer in state.layers)
        shape = "an ellipse" if second else "a line" if first else "a point"
        if first and math.isclose(first, second):
            shape = "a circle again"
        sentence = (
            f"Σ scales by σ₁ = {number(first)} across and by σ₂ = {number(second)} upwards. "
            f"The circle becomes {shape}."
        )
        if kept(now.data, now.params) == 1:
            sentence = (
                f"Σ scales by σ₁ = {number(first)} across. At rank 1, σ₂ = {number(second)} is "
                "replaced by 0, so the circle is squashed flat."
            )
            second = 0
        return sentence, Formula(
            r"\Sigma V^\top x",
            rf"\Sigma = \begin{{bmatrix}}{tex(first)} & 0\\0 & {tex(second)}\end{{bmatrix}}",
        )
    name, symbols = ("Vᵀ", r"V^\top x") if state.factor == "V" else ("U", r"U \Sigma V^\top x")
    if state.phase == "reflect":
        return (
            f"{name} is a reflection, not a rotation: no turn can make a mirror image. It is shown "
            "as a flip from top to bottom, and then a turn."
        ), Formula(symbols, rf"\det {state.factor} = -1")
    turned, angle = (round(abs(math.degrees(a)), 1) for a in (state.turned, state.angle))
    way = "anticlockwise" if state.angle > 0 else "clockwise"
    if state.M is not None and np.linalg.det(state.M) < 0:
        name = f"After the flip, {name}"
    sentence = f"{name} turns the plane {number(angle)}° {way}"
    if not angle:
        sentence = f"{name} has no turning to do"
    if turned < angle:
        sentence += f": {number(turned)}° so far. No length changes in a turn."
    elif state.factor == "V":
        sentence += ". Now v₁ and v₂ lie along the axes, ready to be stretched."
    elif kept(now.data, now.params) == 1:
        sentence += ". No matrix of rank 1 comes closer to A than this."
    else:
        sentence += ". The shape lands on the dashed one: the three moves together are A."
    return sentence, Formula(
        symbols, rf"\theta = {tex(round(math.degrees(state.turned), 1))}^\circ"
    )


def conclude(now: Now) -> str:
    k, state = kept(now.data, now.params), now.state
    if (now.params.n_components or 0) > k:
        return (
            f"A {now.data.extent} matrix has only {count(k, 'singular value')}, so n_components "
            f"was lowered to {k}."
        )
    if not state.size:
        return "Every entry is 0, and so is every singular value."
    if missing := error_share(state, k):
        return (
            f"Done: at rank {k}, {number(100 * missing)}% of A is missing. "
            "No matrix of that rank is closer."
        )
    rank = sum(layer.sigma > 0 for layer in state.layers)
    return f"Done: A has rank {rank}, and U Σ Vᵀ rebuilds all of it."


def learned(now: Now) -> dict[str, Any]:
    _, values, Vt = factors(now, kept(now.data, now.params))
    return {"singular_values": values, "components": signed(Vt)}


def objection(data: Matrix, params: Params) -> str:
    A = data.values
    most = affordable(max(A.shape), min(A.shape))
    if A.size > MOST_ENTRIES:
        return f"The SVD takes up to {MOST_ENTRIES:,} entries, and this matrix is {data.extent}."
    if kept(data, params) > most:
        return f"For a {data.extent} matrix, the SVD finds up to {most} values. Lower n_components."
    return ""


def _matrix(title: str, *rows: tuple[float, ...]) -> Matrix:
    return Matrix(title, np.array(rows, dtype=float))


def reference(data: Matrix, params: Params) -> tuple[Estimator, ...]:
    return (Estimator("decomposition.TruncatedSVD", {"n_components": kept(data, params)}),)


ALGORITHM = Algorithm(
    id="svd",
    tagline="Any matrix is a rotation, a stretch and another rotation.",
    needs="matrix",
    params=Params,
    phases={
        "start": Phase("The matrix"),
        "layer": Phase("Find a layer"),
        "rotate": Phase("Rotate", slow=True),
        "reflect": Phase("Reflect", slow=True),
        "stretch": Phase("Stretch", slow=True),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": 100 * error_share(state)},
    curve_label="% missing",
    learned=learned,
    metrics=lambda now: {"relative_error": error_share(now.state, kept(now.data, now.params))},
    predict=lambda now, X: X @ learned(now)["components"].T,
    example=Example(_matrix("A 2 × 2 matrix", (1, 0.9), (0, 0.8)), speed=0.5, inside_first=True),
    presets={
        "A photo, rank by rank": Example(SamplePhoto(), {"n_components": 50}, 4, inside_first=True),
        "A reflection": Example(
            _matrix("A matrix that mirrors", (0.5, 1.4), (1, 0.4)), speed=0.5, inside_first=True
        ),
        "Squashed onto a line": Example(
            _matrix("A singular matrix", (1, 1), (0.5, 0.5)), speed=0.5, inside_first=True
        ),
        "A table with two patterns": Example(
            _matrix(
                "Six made-up viewers' marks for four films",
                *(
                    (5, 4, 1, 0),
                    (4, 5, 0, 1),
                    (5, 5, 1, 1),
                    (1, 0, 4, 5),
                    (0, 1, 5, 4),
                    (1, 1, 3, 3),
                ),
            ),
            speed=0.5,
            inside_first=True,
        ),
    },
    objection=objection,
    carries_on=False,
    has_test_set=False,
    reference=reference,
)
