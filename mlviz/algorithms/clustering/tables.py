"""A table of the rows round the picked one."""

from collections.abc import Callable, Sequence

from mlviz.algorithms.moment import AnyMoment
from mlviz.scene.marks import Role
from mlviz.scene.panels import Table

FEW_ROWS = 8  # so few that all are shown, and the table comes first


def row_table(
    now: AnyMoment,
    key: str,
    title: str,
    header: Sequence[str],
    cells: Callable[[int], Sequence[str]],
    role: Callable[[int], Role],
) -> Table:
    i = now.rows
    first = max(min(i.chosen - FEW_ROWS // 2, len(i) - FEW_ROWS), 0)
    shown = range(first, min(first + FEW_ROWS, len(i)))
    return Table(
        key,
        title + f" ({len(shown)} of {len(i):,} rows)" * (len(shown) < len(i)),
        ("row", *header),
        tuple((str(i.numbers[row]), *cells(row)) for row in shown),
        tuple(map(role, shown)),
        ids=tuple(now.data.ids[shown].tolist()),
        chosen=i.chosen - first,
    )
