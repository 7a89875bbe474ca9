"""What discriminant analysis shows and says."""

from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.bayes.discriminant.fit import Params, State, fit
from mlviz.algorithms.bayes.discriminant.panels import Now, panels, ratio_text, spreads
from mlviz.algorithms.bayes.drawing import mean_dots, onto_canvas, regions, rings
from mlviz.algorithms.legacy import Algorithm, Estimator, Example, Formula, Phase, Scene
from mlviz.algorithms.supervised import probe_probabilities
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Labels, Lines, Mark, Role, segments
from mlviz.scene.words import column, count, percent, place, tex

MOST_FEATURES = 1000
MOST_CELLS = 10_000_000  # classes x features x features
MOST_SHADOWS = 300


def explain(now: Now) -> Any:
    state, data, onto = now.state, now.data, onto_canvas(now.data)
    means = state.centre + state.means
    marks: list[Mark] = [] if state.coef is None else [regions(data, state)]
    rows = slice(None, None, 1 + len(data.X) // MOST_SHADOWS)
    if state.phase == "means":
        spokes = segments(data.xy[rows], data.to_canvas(means)[data.y[rows]])
        marks.append(Lines("spokes", spokes, "muted", 1, opacity=0.4))
    elif state.phase in ("scatter", "pool", "boundary"):
        assert state.scatters is not None
        name = "own scatter" if state.within is None else "pooled scatter"
        for k, own in enumerate(state.scatters):
            shape = onto.T @ (own if state.within is None else state.within) @ onto
            marks.append(rings(data, k, means[k], shape, "" if k else name))
    if state.widest is not None and state.coef is None:
        marks += _direction(now, state.widest, "PCA", "accent" if state.best is None else "muted")
    if state.best is not None:
        marks += _direction(now, state.best, "Fisher", "accent")
    marks.append(mean_dots(data, means))
    direction = state.widest if state.best is None else state.best
    if direction is not None and state.coef is None:
        along = (data.X[rows] - state.centre) @ direction
        feet = _on_line(now, direction, along)
        roles = data.classes[data.y[rows]]
        marks += [
            Lines("drops", segments(data.xy[rows], feet), "muted", 1, opacity=0.25, glide=True),
            Dots(
                "shadows", feet, roles, "dot", 7, glide=True, ids=data.ids[rows], legend="projected"
            ),
        ]
    figures = () if direction is None else (("Separation J", ratio_text(now, direction)),)
    sentence, formula = _words(now)
    probe = partial(probe_probabilities, data, state.probabilities)
    return Scene(sentence, formula, tuple(marks), partial(panels, now), figures, probe)


def _on_line(now: Now, direction: Floats, along: Floats) -> Floats:
    """Places on a line that is set to one side, where the points do not hide their shadows."""
    state, data = now.state, now.data
    assert state.widest is not None
    aside = state.widest - (state.widest @ direction) * direction
    aside = aside * np.copysign(2 * (data.X @ state.widest).std(), (aside @ onto_canvas(data))[0])
    return data.to_canvas(state.centre + aside + np.outer(along, direction))


def _direction(now: Now, direction: Floats, name: str, role: Role) -> list[Mark]:
    along = (now.data.X - now.state.centre) @ direction
    reach = np.array([along.min(), along.max()]) + 0.12 * np.ptp(along) * np.array([-1, 1])
    ends = _on_line(now, direction, reach)
    return [
        Lines(name, (ends,), role, 3, dashed=role == "muted"),
        Labels(f"{name} name", ends[[ends[:, 0].argmin()]], (name,), role, 16),
    ]


def _ratio_formula(state: State, w: Floats) -> str:
    between, within = (max(float(part), 0) for part in spreads(state, w))
    result = f" = {tex(between / within)}" if within else ""
    return rf"J = \frac{{{tex(between)}}}{{{tex(within)}}}{result}"


def _words(now: Now) -> tuple[str, Formula]:
    state, data = now.state, now.data
    scale, first = data.scaler.scale, data.class_name(0)
    if state.scatters is None:
        means = data.scaler.to_user(state.centre + state.means)
        return (
            f"Each of the {len(means)} classes is summed up by its mean: {first} at "
            f"{place(means[0])}, {data.class_name(1)} at {place(means[1])}"
            f"{', and so on' if len(means) > 2 else ''}."
        ), Formula(r"\mu_k = \frac{1}{n_k} \sum_{i \in k} x_i", rf"\mu_1 = {column(means[0])}")
    if state.within is None:
        deviations = np.sqrt(state.scatters[0].diagonal()) * scale
        return (
            "The rings show how each class scatters round its mean, tilt included. "
            f"Class {first} has standard deviations {place(deviations)}."
        ), Formula(
            r"S_k = \frac{1}{n_k} \sum_{i \in k} (x_i - \mu_k)(x_i - \mu_k)^T",
            rf"\text{{diag}}\, S_1 = {column(deviations**2)}",
        )
    if state.widest is None:
        deviations, share = np.sqrt(state.within.diagonal()) * scale, now.params.shrinkage
        blend = f", then made {percent(share)} round" if share else ""
        return (
            f"The scatters are averaged into one shape that all classes share{blend}. "
            f"It has standard deviations {place(deviations)}."
        ), Formula(
            r"S_W = (1 - s) \sum_k \frac{n_k}{n} S_k + s\, \bar{\sigma}^2 I"
            if share
            else r"S_W = \sum_k \frac{n_k}{n} S_k",
            rf"\text{{diag}}\, S_W = {column(deviations**2)}",
        )
    if state.best is None:
        return (
            "PCA ignores the classes and projects on the widest direction. There, the scatter "
            f"between the classes over that within them is J = {ratio_text(now, state.widest)}."
        ), Formula(r"J(w) = \frac{w^T S_B\, w}{w^T S_W\, w}", _ratio_formula(state, state.widest))
    if state.coef is None:
        return (
            "Fisher's direction puts the means far apart and keeps each class tight: "
            f"J = {ratio_text(now, state.best)}, against {ratio_text(now, state.widest)} "
            "for PCA's. No direction does better."
        ), Formula(r"S_W^{-1} S_B\, w = J\, w", _ratio_formula(state, state.best))
    return (
        "Each place goes to the nearest mean, measured in rings, with a head start for common "
        "classes. One shared shape makes the boundaries straight, "
        f"with {count(state.mistakes, 'mistake')}."
    ), Formula(
        r"\delta_k = \mu_k^T S_W^{-1} (x - \tfrac{1}{2}\mu_k) + \log P(k)",
        rf"S_W^{{-1}} \mu_1 = {column(state.coef[0] / scale)}",
    )


def conclude(now: Now) -> str:
    state = now.state
    return (
        f"Solved in one pass: {len(state.prior)} means and one shared scatter make "
        f"{count(state.mistakes, 'mistake')} on {len(state.y):,} training points."
    )


def objection(data: Sample, params: Params) -> str:
    features = data.X.shape[1]
    most = min(MOST_FEATURES, int(np.sqrt(MOST_CELLS / len(data.classes))))
    if features > most:
        return f"There are {features:,} features, and the limit here is {most:,}."
    return ""


def learned(now: Now) -> dict[str, Any]:
    state, scaler = now.state, now.data.scaler
    found = {"means": scaler.to_user(state.centre + state.means), "priors": state.prior}
    if state.coef is None or state.ratios is None:
        return found
    coef = state.coef / scaler.scale
    intercept = state.offsets - coef @ scaler.to_user(state.centre)
    if len(coef) == 2:
        coef, intercept = np.diff(coef, axis=0), np.diff(intercept)
    ratios = np.maximum(state.ratios[: len(state.prior) - 1], 0)
    shares = ratios / (ratios.sum() or 1)
    return found | {"coef": coef, "intercept": intercept, "explained_variance_ratio": shares}


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    arguments = {"solver": "lsqr", "shrinkage": params.shrinkage}
    return (Estimator("discriminant_analysis.LinearDiscriminantAnalysis", arguments),)


ALGORITHM = Algorithm(
    id="discriminant-analysis",
    tagline="Fisher's LDA: the direction that best separates the classes.",
    needs="classes",
    params=Params,
    phases={
        "means": Phase("Find the means"),
        "scatter": Phase("Measure the scatter"),
        "pool": Phase("Pool the scatter"),
        "widest": Phase("Try PCA's direction"),
        "best": Phase("Turn to Fisher's direction"),
        "boundary": Phase("Draw the boundaries"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": state.mistakes},
    curve_label="mistakes",
    learned=learned,
    metrics=lambda now: {},
    example=Example(Shape("stretched", 120, 0.3), speed=0.5, inside_first=True),
    presets={
        "Only the means": Example(Shape("stretched", 120, 0.3), {"shrinkage": 1}, 1, True),
        "Equal means defeat it": Example(Shape("circles"), speed=1, inside_first=True),
    },
    objection=objection,
    fitted=lambda state: state.fitted,
    reference=reference,
    carries_on=False,
    uses_distance=True,
)
