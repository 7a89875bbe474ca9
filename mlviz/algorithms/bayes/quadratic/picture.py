"""What quadratic discriminant analysis draws: each class's ellipses, and distances by them."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mlviz.algorithms.bayes.drawing import ellipses, mean_dots, onto_canvas, regions, spokes
from mlviz.algorithms.bayes.estimates import MOST_WORKED, class_table, covariance_grid
from mlviz.algorithms.bayes.quadratic.model import Now, picked_distances, probabilities, scores
from mlviz.algorithms.supervised import probe_probabilities
from mlviz.scene.marks import Dots, Lines, Mark, ellipse
from mlviz.scene.panels import Bar, Bars, Panel, Table
from mlviz.scene.scene import Scene
from mlviz.scene.words import number, percent


def parameter_counts(classes: int, features: int) -> dict[str, int]:
    """Of the means, the covariances and the priors, which sum to 1."""
    shared, triangle = classes * features + classes - 1, features * (features + 1) // 2
    return {
        "naive Bayes": shared + classes * features,
        "LDA": shared + triangle,
        "QDA": shared + classes * triangle,
    }


def draw(now: Now) -> Scene:
    state, data = now.state, now.data
    marks: list[Mark] = [regions(data, partial(scores, now))] if "b" in state else []
    if state.phase == "means":
        marks.append(spokes(data, state.means))
    else:
        marks += ellipses(data, state.means, state.Sigma, "class covariance")
    if state.phase == "regularise":
        onto, centres = onto_canvas(data), data.to_canvas(state.means)
        paths = (ellipse(c, onto.T @ S @ onto, 2) for c, S in zip(centres, state.S, strict=True))
        marks.append(Lines("S", tuple(paths), "muted", 1.6, dashed=True, legend="before"))
    if state.phase == "distances":
        marks += _distances(now)
    marks.append(mean_dots(data, state.means))
    figures = (("Parameters", f"{parameter_counts(*state.means.shape)['QDA']:,}"),)
    probe = partial(probe_probabilities, data, partial(probabilities, now))
    return Scene(tuple(marks), lambda: tuple(panels(now)), figures, probe)


def _distances(now: Now) -> Iterator[Mark]:
    """For the nearest classes, the ellipse that passes through the picked row."""
    data, D, onto = now.data, np.sqrt(picked_distances(now)), onto_canvas(now.data)
    xy, centres = data.xy[now.rows.chosen], data.to_canvas(now.state.means)
    for n, k in enumerate(np.argsort(D)[:MOST_WORKED]):
        paths, role = [np.array([xy, centres[k]])], int(data.classes[k])
        if not data.is_slice:  # or the ellipse's outline would miss the row
            paths.append(ellipse(centres[k], onto.T @ now.state.Sigma[k] @ onto, D[k]))
        legend = "" if n else "the row's distance"
        yield Lines(f"distance {k}", tuple(paths), role, 2.4, dashed=True, legend=legend)
    yield Dots("worked", xy[None], "accent", "spotlight", 24, hint="click another point")


def panels(now: Now) -> Iterator[Panel]:
    state, data = now.state, now.data
    yield _discriminants(now) if "b" in state else class_table(now)
    if "Sigma" in state:
        own = int(data.y[now.rows.chosen])
        for n, k in enumerate(sorted({own, 0 if own else 1})):
            key = "other-covariance" if n else "covariance"
            yield covariance_grid(now, f"covariance of {data.class_name(k)}", state.Sigma[k], key)
    counts = parameter_counts(*state.means.shape).items()
    bars = tuple(Bar(name, n, f"{n:,}", "ink" if name == "QDA" else "muted") for name, n in counts)
    yield Bars("parameters", "Parameters to estimate", bars)


def _discriminants(now: Now) -> Table:
    state, data, row = now.state, now.data, now.rows.chosen
    terms = np.array([np.log(state.prior), -state.log_det / 2, -picked_distances(now) / 2])
    delta, p = terms.sum(axis=0), probabilities(now, data.X[[row]])[:, 0]
    rows = tuple(
        (data.class_name(k), *map(number, terms[:, k]), number(delta[k]), percent(p[k]))
        for k in range(len(delta))
    )
    return Table(
        "discriminants",
        f"The discriminant functions of row {now.rows.numbers[row]}",
        ("", "ln π", "−½ ln det", "−½ D²", "δ", "posterior"),
        rows,
        tuple(data.classes.tolist()),
        chosen=int(delta.argmax()),
        optional=5,
        hint="click a point",
    )
