"""Deals rows into folds."""

import numpy as np

from mlviz.arrays import Ints
from mlviz.data.points import Points
from mlviz.resampling.choice import MOST_FOLDS, Resampling


def dealing_order(table: Points, resampling: Resampling, seed: int) -> Ints:
    """Shuffled. Stratified, it goes class by class, so that each class is dealt out evenly."""
    if resampling.folds is None:
        return np.arange(len(table))
    luck = np.random.default_rng([seed, 4]).random(len(table))
    return np.lexsort([luck, table.y * resampling.stratify])


def folds_of(table: Points, resampling: Resampling, seed: int) -> Ints:
    """Each row's fold."""
    order = dealing_order(table, resampling, seed)
    return np.asarray(np.argsort(order) % (resampling.folds or len(table)))


def objection_to_folds(rows: int, resampling: Resampling, regression: bool) -> str:
    k = resampling.folds or max(rows, 2)
    if k > rows:
        return f"{k:,} folds need at least {k:,} training rows, and there are only {rows:,}."
    if k > MOST_FOLDS:
        return (
            f"Leave-one-out would fit {rows:,} models, and the limit is {MOST_FOLDS:,}. "
            "Use fewer folds."
        )
    if resampling.metric_for(regression).id == "r2" and rows < 2 * k:
        return "R² needs two rows or more in every fold. Use fewer folds, or the MSE."
    return ""


def title_of(resampling: Resampling) -> str:
    return f"{resampling.folds}-fold" if resampling.folds else "Leave-one-out"
