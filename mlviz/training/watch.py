"""Shows one variable large: an array as its cells, and a number over the run."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample
from mlviz.debugger.values import Number, Variable, preview
from mlviz.maths.working import plain_number
from mlviz.scene.marks import Dots, Lines
from mlviz.scene.panels import Grid, Panel, Plot, Table
from mlviz.training.timeline import Entry

MOST_ROWS = 12
MOST_COLUMNS = 7


def watch_panel(variable: Variable, now: AnyMoment, entries: Sequence[Entry]) -> Panel:
    name, value = variable.name, variable.value
    if isinstance(value, Number) and np.isfinite(value):
        return _over_the_run(name, float(value), now.step, entries)
    if isinstance(value, np.ndarray) and value.ndim and value.size and value.dtype.kind in "biuf":
        return _cells(variable, now)
    items = [*value.items()] if isinstance(value, dict) else [("", value)]
    if isinstance(value, tuple | list | frozenset | set):
        items = [*enumerate(value)]
    rows = tuple((str(key), preview(item)) for key, item in items[:MOST_ROWS])
    return Table("watched", f"{name}  {variable.shape}", ("", "value"), rows)


def _over_the_run(name: str, value: float, step: int, entries: Sequence[Entry]) -> Plot:
    def at(entry: Entry) -> Any:
        whole, _, field = (name, "", "") if name in entry.state else name.partition(".")
        found = vars(entry.state).get(whole)
        return getattr(found, field, None) if field else found

    known = [(entry.step, found) for entry in entries if isinstance(found := at(entry), Number)]
    here = np.array([[step, value]])
    path = np.array(known, dtype=float).reshape(-1, 2)
    path = path[np.abs(path[:, 1]) < 1e300]
    marks = Lines("values", (path,)), Dots("here", here, "accent", size=10)
    bounds = Bounds.around(np.vstack([path, here]), 0.08)
    return Plot("watched", f"{name} over the run", marks, bounds, "step", height=120)


def _cells(variable: Variable, now: AnyMoment) -> Grid:
    """Positions count from 0, as in the code. The picked row is kept in view."""
    array: Floats = variable.value
    by_row = isinstance(now.data, Sample) and len(array) == len(now.data.X)
    table = array.reshape(len(array), -1).astype(float)
    first = max(min(now.rows.chosen - MOST_ROWS // 2, len(table) - MOST_ROWS), 0) if by_row else 0
    part = table[first : first + MOST_ROWS, :MOST_COLUMNS]
    finite = np.where(np.isfinite(part), part, 0)
    rows = range(first, first + len(part))
    title = f"{variable.name}  {variable.shape}"
    if part.shape != table.shape:
        title += f", {len(part)} × {part.shape[1]} shown"
    return Grid(
        "watched",
        title,
        finite / (np.abs(finite).max() or 1),
        lambda row, column: plain_number(part[row, column], 3),
        tuple(f"[{n}] row {now.rows.numbers[n]}" if by_row else f"[{n}]" for n in rows),
        tuple(f"[{n}]" for n in range(part.shape[1])) if array.ndim == 2 else (),
        row_ids=tuple(now.data.ids[rows].tolist()) if by_row else (),
    )
