"""The isolation forest as the catalogue has it."""

from mlviz.algorithms.base import Algorithm, Estimator, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValues, recorded
from mlviz.algorithms.trees.isolation import phases
from mlviz.algorithms.trees.isolation.fit import fit
from mlviz.algorithms.trees.isolation.panels import Now
from mlviz.algorithms.trees.isolation.params import Params, samples_per_tree
from mlviz.algorithms.trees.isolation.picture import draw, labels_of, scores_of, threshold_of
from mlviz.algorithms.trees.meanings import MEANINGS
from mlviz.algorithms.trees.options import TOO_LARGE, too_wide
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count, percent

MOST_PATHS = 50_000_000  # points times trees
MOST_GROWN = 2_000_000  # the subsample size times trees


def _flagged(now: Now) -> int:
    return int((labels_of(now, now.state.s) < 0).sum())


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


def row_values(now: Now) -> RowValues:
    yield from recorded(now, "mean_h", "mean path")
    yield from recorded(now, "s", "score")
    yield from recorded(now, "anomaly", "anomaly")


ALGORITHM = Algorithm(
    id="isolation-forest",
    fit=fit,
    params=Params,
    objection=objection,
    has_test_set=False,
    scratch=("total", "mean_h", "h"),
    tagline="Finds anomalies: the points that a few random splits isolate.",
    loss=Loss(
        "highest score",
        lambda state: float(state.s.max()),
        "Nothing is minimised: a point that few random splits isolate gets a high anomaly score.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings=MEANINGS
    | {
        "value": "the mean position in the subsample of each node's points; not used",
        "impurity": "0 where a node holds one point",
        "values": "the path length at each node of each tree",
        "T": "the number of trees to grow",
        "t": "the number of this tree",
        "psi": "the subsample size",
        "sample": "the rows that this tree is grown on",
        "points": "their features",
        "nodes": "the nodes of this level that hold more than one point",
        "j": "the feature drawn for each of those nodes",
        "low": "its least value in the node",
        "high": "its greatest value in the node",
        "u": "a uniform random number from 0 to 1 for each node",
        "path": "the path length of a point that ends at each node",
        "h": "each point's path length in this tree",
        "total": "the sum of h over the trees",
        "mean_h": "each point's mean path length",
        "s": "each point's anomaly score",
        "contamination": "the share of the points to flag",
        "tau": "the threshold on the anomaly score",
        "anomaly": "whether each point is flagged",
    },
    marks={"tree": "splits", "threshold": "splits", "h": "followed", "tau": "threshold"}
    | dict.fromkeys(("s", "mean_h", "forest"), "scores"),
    conclude=conclude,
    example=Example(
        Shape("strays", 120, seed=8), {"n_estimators": 25, "contamination": 0.07}, 2, True
    ),
    presets={
        BY_HAND: by_hand(
            typed_points([(9, 8), (1, 3), (2, 6), (3, 1), (4, 5), (2, 4)]),
            n_estimators=2,
            contamination=0.1,
        ),
        "False bands across a ring": Example(
            Shape("ring", 200), {"n_estimators": 50, "contamination": 0.05}, 8, True
        ),
        "Unusual wines": Example(
            Real("wine"), {"n_estimators": 50, "contamination": 0.05}, 8, True
        ),
    },
    row_values=row_values,
    learned=lambda now: {
        "offset": -threshold_of(now),
        "max_samples": len(now.state.sample),
        "score_samples": -now.state.s,
    },
    metrics=lambda now: {"anomalies": _flagged(now)},
    predict=lambda now, X: labels_of(now, scores_of(now, X)),
    fitted=lambda now: labels_of(now, now.state.s),
    reference=reference,
)
