"""Gets the user's points ready to draw: at once, or in the background if they are many and new."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from mlviz.data.points import Points
from mlviz.document.setup import Setup
from mlviz.scene.marks import Dots, Mark
from mlviz.scene.scene import Grouping, Sizing
from mlviz.views.plot.dots import styled
from mlviz.views.plot.legend import Entry, entries
from mlviz.views.plot.piles import Piles, piled
from mlviz.views.plot.point_marks import group_legend, point_marks
from mlviz.views.priority import give_way
from mlviz.views.workers import Jobs

MANY = 50_000

Styles = tuple[Grouping | None, Sizing | None]


class Placed(NamedTuple):
    points: Points | None = None
    marks: tuple[Mark, ...] = ()
    legend: tuple[Entry, ...] = ()


def _placed(setup: Setup, styles: Styles) -> Placed:
    if not setup.uses_points:
        return Placed()
    give_way()
    marks = point_marks(setup.points, setup.is_test, *styles)
    shown = piled(marks, gliding_too=True)
    for mark in shown:
        if isinstance(mark, Dots) and len(mark.xy) > MANY:
            styled(mark.tops if isinstance(mark, Piles) else mark)  # remembered for the paint
    piles = (mark for mark in shown if isinstance(mark, Piles))
    legend = group_legend(setup.points, styles[0]) + entries((*marks, *piles))
    return Placed(setup.points, shown, legend)


class PointPlacer:
    def __init__(self, background: Jobs, show: Callable[[Placed, int | None], None]) -> None:
        self._background, self._show = background, show
        self._shown = Placed()
        self._wanted: tuple[Setup, Styles] | None = None
        self._busy = False

    def place(self, setup: Setup, styles: Styles, glide_ms: int | None) -> None:
        points = setup.points
        if not setup.uses_points or len(points) <= MANY or points is self._shown.points:
            self._wanted = None
            self._take(_placed(setup, styles), glide_ms)
            return
        self._wanted = setup, styles
        # The points from before an edit stay for the moment. Other data would mislead.
        self._take(self._shown if _is_version_of(self._shown, points) else Placed(), 0)
        self._submit()

    def _take(self, placed: Placed, glide_ms: int | None) -> None:
        self._shown = placed
        self._show(placed, glide_ms)

    def _submit(self) -> None:
        """One job at a time, so that in a drag the newest edit wins."""
        if self._wanted and not self._busy:
            self._busy = True
            job = partial(_placed, *self._wanted)
            self._background.submit(job, partial(self._receive, self._wanted))

    def _receive(self, asked: tuple[Setup, Styles], placed: Placed) -> None:
        self._busy, wanted = False, self._wanted
        if wanted is asked:
            self._wanted = None
        if wanted and _is_version_of(placed, wanted[0].points):
            self._take(placed, 0)
        self._submit()


def _is_version_of(placed: Placed, points: Points) -> bool:
    return placed.points is not None and placed.points.plane is points.plane
