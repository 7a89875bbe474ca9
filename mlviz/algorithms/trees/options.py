"""The settings and limits that tree models have in common."""

from dataclasses import asdict
from typing import Any

from mlviz.algorithms.base import Estimator
from mlviz.algorithms.settings import Choice, Number
from mlviz.algorithms.trees.inputs import is_native
from mlviz.data.sample import Sample

MOST_CELLS = 5_000_000
MOST_SCANNED = 1_000_000_000
MOST_STORED = 20_000_000
TOO_LARGE = "The values are too large to compute with."
NATIVE = {"categorical": "native"}
FOR_CLASSES = {"task": ("classification",)}

CRITERION = Choice(
    "Criterion",
    "The impurity: how mixed a node's classes are. Regression always uses the variance.",
    options={"gini": "Gini", "entropy": "Entropy"},
    when=FOR_CLASSES,
)
CLASS_WEIGHT = Choice(
    "Class weights",
    "When balanced, a rare class counts as much in all as a common one.",
    options={"none": "None", "balanced": "Balanced"},
    when=FOR_CLASSES,
)
MAX_DEPTH = Number(
    "Max depth",
    "The longest path from the root to a leaf.",
    slider=(1, 12),
    whole=True,
    least=1,
    none="no limit",
)
MIN_SAMPLES_LEAF = Number(
    "Min samples per leaf",
    "The fewest rows that a leaf may hold.",
    slider=(1, 50),
    whole=True,
    least=1,
)
MAX_FEATURES = Number(
    "Max features",
    "How many features, drawn at random, each node may choose from.",
    slider=(1, 10),
    whole=True,
    least=1,
    words=("sqrt", "log2"),
    none="all",
)
N_ESTIMATORS = Number(
    "Trees", "How many trees to grow.", slider=(1, 200), whole=True, least=1, most=2000, main=True
)


def too_wide(data: Sample) -> str:
    if data.X.size <= MOST_CELLS:
        return ""
    return (
        f"There are {data.X.size:,} values (points times features), and the limit for trees is "
        f"{MOST_CELLS:,}. Use fewer points or features."
    )


def counterpart(stem: str, data: Sample, params: Any) -> tuple[Estimator, ...]:
    """The scikit-learn classifier or regressor with these settings. Its trees are all binary."""
    if is_native(data, params):
        return ()
    left_out = {"task", "categorical", *(("criterion", "class_weight") if data.regression else ())}
    arguments = {
        name: None if value == "none" else value
        for name, value in asdict(params).items()
        if name not in left_out
    }
    kind = "Regressor" if data.regression else "Classifier"
    return (Estimator(stem + kind, arguments | {"random_state": 0}),)


def too_much(data: Sample, trees: int, depth: int | None, features: int | None = None) -> str:
    """Bounds an ensemble's time, by the values scanned, and its memory, by the leaves grown."""
    n, outputs = len(data.X), 1 if data.regression else len(data.classes)
    levels = min(depth or n, 2 * n.bit_length())
    leaves = min(n if data.regression else n // 4, 2**levels)
    scanned = trees * n * (features or data.X.shape[1]) * levels
    if scanned > MOST_SCANNED or trees * leaves * (4 + outputs) > MOST_STORED:
        return (
            f"{trees:,} trees of this depth on {n:,} points is over the limit on time and memory. "
            "Use fewer trees, shallower trees or fewer points."
        )
    return too_wide(data)
