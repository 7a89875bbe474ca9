"""What discriminant analysis draws: the covariances, and the points projected on a direction."""

from functools import partial

import numpy as np

from mlviz.algorithms.bayes.discriminant.model import Now, criterion_text, probabilities, scores
from mlviz.algorithms.bayes.discriminant.panels import panels
from mlviz.algorithms.bayes.drawing import ellipses, mean_dots, onto_canvas, regions, spokes
from mlviz.algorithms.supervised import probe_probabilities
from mlviz.arrays import Floats
from mlviz.scene.marks import Dots, Labels, Lines, Mark, Role, segments
from mlviz.scene.scene import Scene
from mlviz.scene.subsets import some_rows

MOST_PROJECTED = 300
SHARES = (1, 0.8, 0.6, 0.4, 0.2, 0)


def _rounded_scores(now: Now, X: Floats) -> Floats:
    """Where the means coincide, as on XOR, rounding would pass for a boundary."""
    return scores(now, X).round(12)


def draw(now: Now) -> Scene:
    state, data = now.state, now.data
    marks: list[Mark] = [regions(data, partial(_rounded_scores, now))] if "coef" in state else []
    rows, n = some_rows(len(data.X), MOST_PROJECTED), len(data.X)
    if state.phase == "means":
        marks.append(spokes(data, state.means))
    elif state.phase in ("covariances", "pool", "classify"):
        name = "pooled covariance" if "S_W" in state else "class covariance"
        shapes = [state.S_W] * len(state.S) if "S_W" in state else state.S
        marks += ellipses(data, state.means, shapes, name)
    if state.phase in ("pca", "fisher"):
        marks += _direction(now, state.w_pca, "PCA", "muted" if "w" in state else "accent")
    if "w" in state:
        marks += _direction(now, state.w, "Fisher", "accent")
    marks.append(mean_dots(data, state.means))
    if state.phase in ("pca", "fisher"):
        direction = state.w if "w" in state else state.w_pca
        feet = _on_line(now, direction, (data.X[rows] - state.mean) @ direction)
        roles, ids = data.classes[data.y[rows]], data.ids[rows]
        marks += [
            Lines("drops", segments(data.xy[rows], feet), "muted", 1, opacity=0.25, glide=True),
            Dots(
                "projections",
                feet,
                roles,
                "dot",
                7,
                glide=True,
                ids=ids,
                legend="projection",
                out_of=n,
            ),
        ]
    figures = []
    if "J_pca" in state:
        J = state.J if "J" in state else state.J_pca
        figures.append(("Fisher criterion J", criterion_text(J)))
    probe = partial(probe_probabilities, data, partial(probabilities, now))
    return Scene(tuple(marks), partial(panels, now), tuple(figures), probe)


def _on_line(now: Now, direction: Floats, along: Floats) -> Floats:
    """Places on a line that is set to one side, where the points do not hide their projections."""
    state, data = now.state, now.data
    aside = state.w_pca - (state.w_pca @ direction) * direction
    aside = aside * np.copysign(2 * (data.X @ state.w_pca).std(), (aside @ onto_canvas(data))[0])
    # Only as far aside as keeps the projections in view, where that can be done.
    projected = (data.X - state.mean) @ direction
    ends = state.mean + np.outer([projected.min(), projected.max()], direction)
    share = next((s for s in SHARES if _is_in_view(now, data.to_canvas(ends + s * aside))), 1)
    return data.to_canvas(state.mean + share * aside + np.outer(along, direction))


def _is_in_view(now: Now, xy: Floats) -> bool:
    view = now.view
    return bool(((xy >= (view.left, view.bottom)) & (xy <= (view.right, view.top))).all())


def _direction(now: Now, direction: Floats, name: str, role: Role) -> list[Mark]:
    along = (now.data.X - now.state.mean) @ direction
    span = np.array([along.min(), along.max()]) + 0.12 * np.ptp(along) * np.array([-1, 1])
    ends = _on_line(now, direction, span)
    return [
        Lines(name, (ends,), role, 3, dashed=role == "muted"),
        Labels(f"{name} name", ends[[ends[:, 0].argmin()]], (name,), role, 16),
    ]
