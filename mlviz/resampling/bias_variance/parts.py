"""Reads the parts of the error out of a step."""

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Ints
from mlviz.maths import Index
from mlviz.resampling.bias_variance.fit import over_rows


def part_names(fresh: bool) -> dict[str, str]:
    """By their variables. The bootstrap cannot tell the noise from the bias."""
    if fresh:
        return {"bias2": "bias²", "variance": "variance", "noise": "noise"}
    return {"bias2": "bias² + noise", "variance": "variance"}


def names_so_far(state: Variables) -> dict[str, str]:
    names = part_names(state.shape is not None) | {"error": "expected error"}
    return {variable: name for variable, name in names.items() if variable in state}


def averaged(state: Variables, variable: str) -> float:
    values = vars(state)[variable]
    return over_rows(values, state.unseen) if "unseen" in state else float(values.mean())


def measured(state: Variables) -> Ints:
    """Positions in `rows`. The bootstrap has an error only for rows that some sample left out."""
    if "unseen" not in state:
        return np.arange(len(state.rows))
    return np.flatnonzero(np.any(state.unseen, axis=0))


def measured_rows(now: AnyMoment) -> Index:
    """Until a row is picked, the probe is at the one nearest the middle of the data."""
    rows = now.state.rows[measured(now.state)]
    i = now.rows.only(rows)
    if now.row is not None and now.row in now.data.ids[rows]:
        return i
    xy = now.data.xy[rows][:, : 1 if now.data.regression else 2]
    return i.at(int(np.abs(xy - xy.mean(axis=0)).sum(axis=1).argmin()))
