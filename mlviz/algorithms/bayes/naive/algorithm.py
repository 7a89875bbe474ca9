"""What Gaussian naive Bayes shows and says."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.bayes.drawing import former_boundary, onto_canvas, regions, rings
from mlviz.algorithms.bayes.naive.fit import Params, fit
from mlviz.algorithms.bayes.naive.panels import (
    DECIDED,
    SPREAD,
    Now,
    density_text,
    panels,
    probe,
    user_log_likelihoods,
    worked_row,
)
from mlviz.algorithms.legacy import Algorithm, Estimator, Example, Formula, Phase, Scene
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Labels, Lines, Mark, segments
from mlviz.scene.words import column, count, percent, place, tex

BELL_SHARE = 0.17  # of the canvas, for the tallest bell
EDGE = 0.055  # of the canvas, left for the tick labels
MOST_RINGED = 300
MOST_CELLS = 50_000_000  # points x features x classes


def explain(now: Now) -> Any:
    state, data, k = now.state, now.data, len(now.state.theta) - 1
    marks: list[Mark] = [regions(data, state)] if state.phase in DECIDED else []
    if state.phase == "posterior" and np.ptp(state.prior) > 0.02:
        marks.append(former_boundary(data, replace(state, phase="compare"), "without priors"))
    marks += _gaussians(now) if state.theta else [_counts(data)]
    if state.phase == "bells":
        own = data.xy[data.y == k][:MOST_RINGED]
        marks.append(Dots("own", own, "accent", "halo", 20, legend="this class"))
    elif state.phase in DECIDED:
        xy = data.xy[[worked_row(now)]]
        marks.append(Dots("worked", xy, "accent", "spotlight", 24, legend="worked example"))
    sentence, formula = _words(now)
    figures = (("Classes fitted", f"{k + 1} of {len(state.prior)}"),)
    return Scene(
        sentence, formula, tuple(marks), partial(panels, now), figures, partial(probe, now)
    )


def _counts(data: Sample) -> Labels:
    counts = np.bincount(data.y).tolist()
    xy = np.array([data.xy[data.y == k].mean(axis=0) for k in range(len(counts))])
    texts = tuple(f"{data.class_name(k)}: {n:,} of {len(data.y):,}" for k, n in enumerate(counts))
    return Labels("counts", xy, texts, size=20, centred=True)


def _gaussians(now: Now) -> list[Mark]:
    """Each class's bells along the canvas's edges, and the rings of their product."""
    state, data, view = now.state, now.data, now.view
    onto, last = onto_canvas(data), len(state.theta) - 1
    centres = data.to_canvas(np.array(state.theta))
    covariances = [onto.T * var @ onto for var in state.var]
    deviations = np.sqrt([covariance.diagonal() for covariance in covariances])
    corner, axes = np.array([view.left, view.bottom]) + EDGE * view.size, onto.any(axis=0)
    # One needle-thin bell must not flatten all the others.
    narrowest = np.maximum(deviations.min(axis=0), deviations.max(axis=0) / 6)
    marks: list[Mark] = []
    for k, (centre, deviation) in enumerate(zip(centres, deviations, strict=True)):
        paths = []
        for along in np.flatnonzero(axes):
            across, tallest = 1 - along, BELL_SHARE * view.size[1 - along] * (1 - 0.3 * along)
            height = tallest * min(narrowest[along] / deviation[along], 1.5)
            path = np.empty((len(SPREAD), 2))
            path[:, along] = centre[along] + deviation[along] * SPREAD
            path[:, across] = corner[across] + height * np.exp(-(SPREAD**2) / 2)
            paths.append(path)
        role, legend = int(data.classes[k]), "" if k else "bell curves"
        marks.append(Lines(f"bells {k}", tuple(paths), role, 2.2, fill=0.2, legend=legend))
        if axes.all() and (k < last or state.phase != "bells"):
            marks.append(rings(data, k, state.theta[k], covariances[k], ""))
    if state.phase == "multiply":
        feet = np.where(np.eye(2), centres[last], corner)[axes]
        guides = segments(feet, np.broadcast_to(centres[last], feet.shape))
        marks.append(Lines("guides", guides, "accent", 2, dashed=True, legend="means"))
    return marks


def _words(now: Now) -> tuple[str, Formula]:
    state, data, k = now.state, now.data, len(now.state.theta) - 1
    features = data.X.shape[1]
    if state.phase == "prior":
        top = int(state.prior.argmax())
        shares = [f"{data.class_name(c)} {percent(p)}" for c, p in enumerate(state.prior[:3])]
        listed = ", ".join(shares) + (", …" if len(state.prior) > 3 else "")
        return (
            f"Before looking at any feature, a class is as likely as it is common: {listed}. "
            "These are the priors."
        ), Formula(
            "P(k) = n_k / n", f"= {(data.y == top).sum()} / {len(data.y)} = {tex(state.prior[top])}"
        )
    mean, deviation = data.scaler.to_user(state.theta[k]), np.sqrt(state.var[k]) * data.scaler.scale
    if state.phase == "bells":
        return (
            f"Class {data.class_name(k)} gets a bell curve for each feature, from its "
            f"{count(int((data.y == k).sum()), 'point')}: means {place(mean)}, "
            f"standard deviations {place(deviation)}."
        ), Formula(
            r"p(x_j \mid k) = \mathcal{N}(x_j;\, \mu_{kj}, \sigma_{kj}^2)",
            rf"\mu = {column(mean)},\quad \sigma = {column(deviation)}",
        )
    if state.phase == "multiply":
        peaks = 1 / (np.sqrt(2 * np.pi) * deviation)
        factors = r" \times ".join([*map(tex, peaks[:3]), *[r"\cdots"] * (features > 3)])
        how = (
            f"Multiplying the {features:,} bells gives class {data.class_name(k)}'s likelihood. "
            "That treats the features as unrelated, so it cannot tilt to follow them."
            if features > 1
            else f"With one feature, the bell is itself class {data.class_name(k)}'s likelihood."
        )
        return f"{how} Its peak is {density_text(np.log(peaks).sum())}.", Formula(
            r"p(x \mid k) = \prod_j p(x_j \mid k)", rf"p(\mu \mid k) = {factors}"
        )
    row = data.X[[worked_row(now)]]
    logs, p = user_log_likelihoods(now, row), state.probabilities(row)[:, 0]
    first, second = np.argsort(-p, kind="stable")[:2]
    if state.phase == "compare":
        return (
            "Each place goes to the class that makes it likeliest. At the ringed point, "
            f"{data.class_name(first)} has likelihood {density_text(logs[first])} and "
            f"{data.class_name(second)} has {density_text(logs[second])}."
        ), Formula(r"\arg\max_k\; p(x \mid k)", rf"p(x \mid k) = {column(np.exp(logs))}")
    effect = "favours the common classes" if np.ptp(state.prior) > 0.02 else "changes little here"
    evidence = float(np.exp(logs) @ state.prior)
    return (
        f"Bayes' rule weighs each likelihood by its prior, which {effect}. The ringed point is "
        f"{percent(p[first])} {data.class_name(first)} and "
        f"{percent(p[second])} {data.class_name(second)}."
    ), Formula(
        r"P(k \mid x) = \frac{P(k)\, p(x \mid k)}{\sum_c P(c)\, p(x \mid c)}",
        rf"= \frac{{{tex(state.prior[first])} \times {tex(np.exp(logs[first]))}}}"
        rf"{{{tex(evidence)}}} = {tex(p[first])}",
    )


def conclude(now: Now) -> str:
    state = now.state
    return (
        f"Done in one pass: {len(state.prior)} priors and {np.size(state.theta):,} bell curves "
        f"make {count(state.mistakes, 'mistake')} on {len(state.y):,} training points."
    )


def objection(data: Sample, params: Params) -> str:
    cells = data.X.size * len(data.classes)
    if cells > MOST_CELLS:
        return f"Points × features × classes comes to {cells:,}, and the limit is {MOST_CELLS:,}."
    return ""


def learned(now: Now) -> dict[str, Any]:
    state, scaler = now.state, now.data.scaler
    shape = (-1, len(scaler.scale))
    return {
        "theta": scaler.to_user(np.reshape(state.theta, shape)),
        "var": np.reshape(state.var, shape) * scaler.scale**2,
        "class_prior": state.prior,
    }


ALGORITHM = Algorithm(
    id="naive-bayes",
    tagline="Fits a bell curve to each feature, and applies Bayes' rule.",
    needs="classes",
    params=Params,
    phases={
        "prior": Phase("Count the classes"),
        "bells": Phase("Fit bell curves"),
        "multiply": Phase("Multiply the bells"),
        "compare": Phase("Compare likelihoods"),
        "posterior": Phase("Weigh by the priors"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": state.mistakes},
    curve_label="mistakes",
    learned=learned,
    metrics=lambda now: {},
    example=Example(Shape("blobs", 120, 0.4), speed=0.5, inside_first=True),
    presets={
        "Priors matter": Example(Shape("imbalanced", 200, 0.4), speed=0.5, inside_first=True),
        "Too naive for a tilt": Example(Shape("stretched"), speed=1, inside_first=True),
        "Same mean, other spread": Example(Shape("circles"), speed=1, inside_first=True),
    },
    objection=objection,
    fitted=lambda state: state.fitted,
    reference=lambda data, params: (
        Estimator("naive_bayes.GaussianNB", {"var_smoothing": params.var_smoothing}),
    ),
    carries_on=False,
)
