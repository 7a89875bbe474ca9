"""The user's points as marks, coloured and sized as the step asks."""

import numpy as np

from mlviz.arrays import Bools, Ints
from mlviz.data.points import Points, look_up
from mlviz.scene.marks import Dots, Glyph
from mlviz.scene.scene import Grouping, Sizing
from mlviz.views.plot.legend import Entry

MOST_NAMED_GROUPS = 10
SMALLEST, LARGEST = 4, 46


def point_size(points: Points) -> int:
    return int(np.interp(len(points), [300, 1000, 5000], [10, 7, 4]))


def groups_of(points: Points, grouping: Grouping | None) -> Ints:
    return points.y if grouping is None else look_up(points.ids, grouping.ids, grouping.groups, -1)


def point_marks(
    points: Points, is_test: Bools, grouping: Grouping | None, sizing: Sizing | None
) -> tuple[Dots, ...]:
    groups, usual = groups_of(points, grouping), point_size(points)
    shares, sizes, hollow = None, None, np.zeros(len(points), dtype=bool)
    if grouping and grouping.shares is not None and np.array_equal(grouping.ids, points.ids):
        shares = grouping.shares
    if sizing:
        areas = look_up(points.ids, sizing.ids, sizing.areas.astype(float), 1)
        sizes = np.clip(usual * np.sqrt(areas), SMALLEST, LARGEST)
        if sizing.hollow is not None:
            hollow = look_up(points.ids, sizing.ids, sizing.hollow, False)

    def dots(key: str, rows: Bools, glyph: Glyph, legend: str) -> Dots:
        return Dots(
            key,
            points.xy.compress(rows, axis=0),
            groups.compress(rows),
            glyph,
            usual if sizes is None else sizes[rows],
            glide=sizing is not None and sizing.hollow is None,
            shares=None if shares is None else shares[rows],
            legend=legend,
        )

    training = dots("training", ~is_test & ~hollow, "point", sizing.legend if sizing else "")
    if sizing and hollow.any():
        # Hollow already means something here, so the test points step back.
        return (
            training,
            dots("hollow", hollow, "hollow", sizing.hollow_legend),
            Dots("test set", points.xy[is_test], groups[is_test], "dot", 4, legend="test set"),
        )
    return training, dots("test set", is_test, "hollow", "test set")


def group_legend(points: Points, grouping: Grouping | None) -> tuple[Entry, ...]:
    names = grouping.names if grouping else points.class_names
    present = np.flatnonzero(np.bincount(groups_of(points, grouping) + 1)) - 1
    named = tuple(
        Entry(grouping.ungrouped if grouping and k < 0 else names[k], "point", k, 9)
        for k in present[:MOST_NAMED_GROUPS].tolist()
        if k < 0 or names[k]
    )
    more = len(present) - MOST_NAMED_GROUPS
    return named + (Entry(f"and {more:,} more, in the same colours", "dot", -1, 4),) * (more > 0)
