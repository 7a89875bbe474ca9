"""What the isolation forest shows and says."""

from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.legacy import (
    Algorithm,
    Ending,
    Estimator,
    Example,
    Formula,
    Moment,
    Phase,
    Scene,
)
from mlviz.algorithms.trees.ensemble_picture import EnsemblePicture, outline
from mlviz.algorithms.trees.isolation.fit import (
    USUAL_THRESHOLD,
    Params,
    State,
    fit,
    samples_per_tree,
    score_of,
    usual_path,
)
from mlviz.algorithms.trees.isolation.panels import (
    Followed,
    company_plot,
    followed_pair,
    histogram,
    leaf_of,
    path_plot,
)
from mlviz.algorithms.trees.options import TOO_LARGE, too_wide
from mlviz.algorithms.trees.tree_picture import TreePicture, rings
from mlviz.arrays import Floats
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Boxes, Dots, Heat, Labels, Lines, Mark
from mlviz.scene.panels import Tip
from mlviz.scene.scene import Grouping, Handles, Sizing
from mlviz.scene.words import count, number, percent, tex

Now = Moment[Sample, Params, State]

MOST_PATHS = 50_000_000  # points times trees
MOST_GROWN = 2_000_000  # points a tree times trees
PALEST, DARKEST = 0.4, 0.8  # the scores at the ends of the map's tint
PATH = r"h(x) = \text{cuts} + c(\text{points left})"


def explain(now: Now) -> Any:
    state, data, pair = now.state, now.data, followed_pair(now)
    growing, flagged = state.phase in ("cut", "path"), state.flags(state.scores) < 0
    sentence, formula = _tree_words(now, pair) if growing else _forest_words(now, pair)
    figures, sizing = [("Trees", f"{len(state.forest):,}")], None
    grouping = Grouping(data.points.ids, np.zeros(len(data.points), dtype=int), ("point",))
    if state.phase == "flag":
        figures.insert(0, ("Anomalies", f"{flagged.sum():,}"))
        grouping = Grouping(data.points.ids, flagged.astype(int), ("ordinary", "anomaly"))
    if growing and len(state.rows) < len(data.X):
        unused = np.bincount(state.rows, minlength=len(data.X)) == 0
        sizing = Sizing(data.ids, np.ones(len(unused)), "", unused, "not in this tree")
    return Scene(
        sentence,
        formula,
        tuple(_tree_marks(now, pair) if growing else _map(now, pair)),
        lambda: (
            (histogram(now), path_plot(now, pair))
            if len(state.forest)
            else (company_plot(now, pair),)
        ),
        tuple(figures),
        partial(_probe, now),
        grouping,
        Handles("follow", data.xy[[pair[0].row]], is_start=False, value=lambda xy: tuple(xy[0])),
        sizing,
        describe=partial(_describe, now),
    )


def _ring(now: Now, point: Followed, text: str) -> list[Mark]:
    xy, hint = now.data.xy[[point.row]], " (drag it)" if point.role == "accent" else ""
    ring = Dots(point.name, xy, point.role, "ring", 22, legend=f"{point.name} point{hint}")
    # Words could not be read in the crowd.
    return [ring, Labels(point.name, xy, (f"  {text}",), point.role, 15)] if hint else [ring]


def _tree_marks(now: Now, pair: tuple[Followed, ...]) -> list[Mark]:
    tree, picture = now.state.tree, TreePicture(now.state.tree, now.data)
    marks: list[Mark] = [picture.cuts("muted", 1, "random cut")]
    for point in pair[::-1]:
        leaf = leaf_of(now, point)
        cuts = picture.slice.cuts_made(np.array(tree.path_to(leaf)[:-1], dtype=int))
        marks.append(Lines(point.name, cuts, point.role, 3 if point.role == "accent" else 2))
        if now.data.is_slice:
            left = now.data.xy[picture.rows(leaf)]
            marks.append(
                rings(f"with {point.name}", left, f"in the {point.name} point's leaf", point.role)
            )
        elif picture.slice.met[leaf]:
            marks.append(Boxes(point.name, picture.slice.boxes[[leaf]], point.role, 0.6))
        marks += _ring(now, point, count(int(tree.depth[leaf]), "cut"))
    return marks


def _map(now: Now, pair: tuple[Followed, ...]) -> list[Mark]:
    state, picture = now.state, EnsemblePicture(now.state.forest, now)

    def scores(total: Floats) -> Floats:
        return score_of(total[0] / len(state.forest), len(state.rows))

    def tint(score: Any) -> Any:
        return (score - PALEST) / (DARKEST - PALEST)

    traced = state.threshold is not None and not picture.is_exact
    marks: list[Mark] = [
        Heat(
            "scores",
            lambda xs, ys: np.maximum(tint(scores(picture.total(xs, ys))), 0),
            "muted",
            level=tint(state.threshold) if traced else None,
            level_legend="threshold" if traced else "",
            legend="anomaly score",
        )
    ]
    if state.threshold is not None and picture.is_exact:
        xs, ys, total = picture.cells()
        edge = outline(xs, ys, state.flags(scores(total)))
        marks.append(Lines("threshold", edge, "ink", 2.2, legend="threshold"))
    for point in pair:
        marks += _ring(now, point, f"{state.scores[point.row]:.2f}")
    return marks


def _tree_words(now: Now, pair: tuple[Followed, Followed]) -> tuple[str, Formula]:
    tree, nth = now.state.tree, len(now.state.forest) + 1
    chosen = leaf_of(now, pair[0])

    def fate(point: Followed) -> str:
        leaf = leaf_of(now, point)
        cuts, size = count(int(tree.depth[leaf]), "cut"), int(tree.size[leaf])
        if point.row not in now.state.rows:
            return f"lands beside {count(size, 'point')} after {cuts}"
        return f"is alone after {cuts}" if size == 1 else f"is one of {size:,} after {cuts}"

    fates = f"The followed point {fate(pair[0])}; the crowded one {fate(pair[1])}."
    if now.state.phase == "cut":
        return f"Tree {nth} cuts every group at a random place. {fates}", Formula(
            r"\text{cut} \sim \text{Uniform}(\min x_j, \max x_j)",
            rf"\text{{level }} {tree.depth.max()}: \ {len(tree.leaves)} \text{{ groups}}",
        )
    cuts, size = tree.depth[chosen], tree.size[chosen]
    return f"Tree {nth} is grown. {fates}", Formula(
        PATH, rf"= {cuts} + c({size}) = {tex(float(cuts + usual_path(size)))}"
    )


def _forest_words(now: Now, pair: tuple[Followed, Followed]) -> tuple[str, Formula]:
    state, rows = now.state, [point.row for point in pair]
    if state.threshold is not None:
        flagged = _flagged(now)
        return (
            f"Points that score above {number(state.threshold)} are anomalies: {flagged:,} of "
            f"{len(state.scores):,}. Drag the line on the histogram to flag more or fewer."
        ), Formula(r"\text{anomaly if } s(x) > \tau", rf"\tau = {tex(state.threshold)}")
    paths, scores = state.forest.mean(now.data.X[rows])[0], state.scores[rows]
    usual = float(usual_path(len(state.rows)))
    return (
        f"Over {count(len(state.forest), 'tree')}, the followed point's mean path is "
        f"{number(paths[0])}, which scores {scores[0]:.2f}. The crowded one's is "
        f"{number(paths[1])}, which scores {scores[1]:.2f}."
    ), Formula(
        r"s(x) = 2^{-\bar h(x) / c(m)}",
        rf"= 2^{{-{tex(paths[0])} / {tex(usual)}}} = {tex(scores[0])}",
    )


def _probe(now: Now, xy: Floats) -> str:
    if not len(now.state.forest):
        return "no score yet"
    row = now.data.from_canvas(xy[None])
    path = now.state.forest.mean(row)[0, 0]
    return f"score {now.state.score(row)[0]:.2f}\nmean path {number(path)}"


def _describe(now: Now, id: int) -> Tip | None:
    scores = now.state.scores[now.data.ids == id]
    return Tip(f"score {scores[0]:.2f}") if len(scores) and len(now.state.forest) else None


def _flagged(now: Now) -> int:
    return int((now.state.flags(now.state.scores) < 0).sum())


def conclude(now: Now) -> str:
    if now.ending is not Ending.CONVERGED:
        return TOO_LARGE
    flagged = _flagged(now)
    return (
        f"Finished: {count(len(now.state.forest), 'tree')} grown, and "
        f"{count(flagged, 'point')} ({percent(flagged / len(now.data.X))}) flagged."
    )


def objection(data: Sample, params: Params) -> str:
    n, trees = len(data.X), params.n_estimators
    if n < 2:
        return "One point has nothing to stand out from. Add some more."
    if n * trees > MOST_PATHS or samples_per_tree(n, params) * trees > MOST_GROWN:
        return (
            f"{trees:,} trees on {n:,} points is over the limit on time and memory. "
            "Use fewer trees, or fewer points for each."
        )
    return too_wide(data)


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    arguments = {
        "n_estimators": params.n_estimators,
        "contamination": params.contamination,
        "max_samples": samples_per_tree(len(data.X), params),
        "random_state": 0,
    }
    return (Estimator("ensemble.IsolationForest", arguments),)


ALGORITHM = Algorithm(
    id="isolation-forest",
    tagline="Finds anomalies: the points that a few random cuts set apart.",
    needs="points",
    params=Params,
    phases={
        "cut": Phase("Cut at random", detail=True),
        "path": Phase("Count the cuts", detail=True),
        "score": Phase("Average the paths"),
        "flag": Phase("Flag the anomalies"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": float(state.scores.max())},
    curve_label="highest score",
    learned=lambda now: {
        "offset": -float(now.state.threshold or USUAL_THRESHOLD),
        "max_samples": len(now.state.rows),
        "score_samples": -now.state.scores,
    },
    metrics=lambda now: {"anomalies": _flagged(now)},
    example=Example(
        Shape("strays", 120, seed=8), {"n_estimators": 25, "contamination": 0.07}, 2, True
    ),
    presets={
        "False bands across a ring": Example(
            Shape("ring", 200), {"n_estimators": 50, "contamination": 0.05}, 8, True
        ),
        "Odd wines": Example(Real("wine"), {"n_estimators": 50, "contamination": 0.05}, 8, True),
    },
    objection=objection,
    fitted=lambda state: state.flags(state.scores),
    reference=reference,
    carries_on=False,
    has_test_set=False,
)
