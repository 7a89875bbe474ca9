"""All that the preview shows about a file, worked out in one go off the GUI thread."""

from dataclasses import replace
from pathlib import Path

from mlviz.data.drawing import Drawing
from mlviz.data.kinds import Kind, SourcedData
from mlviz.data.points import Points
from mlviz.immutable import immutable
from mlviz.tables.cells import Cells
from mlviz.tables.choice import Choice, Taken, take
from mlviz.tables.columns import as_table
from mlviz.tables.guesses import likely_choice, likely_kind, words_notes
from mlviz.tables.sources import read_cells
from mlviz.tables.table import Table
from mlviz.training.spec import MOST_CLASSES

MOST_FILTER_VALUES = 50


@immutable(eq=False)
class Reading:
    """A part that is None has yet to be worked out, or could not be: see `complaint`."""

    source: Path | str
    wanted: Kind
    separator: str | None = None
    sheet: str | None = None
    header: int | None = None
    encoding: str | None = None
    cells: Cells | None = None
    table: Table | None = None
    choice: Choice | None = None
    taken: Taken | None = None
    sourced: SourcedData | None = None
    complaint: str = ""
    filters: tuple[tuple[int, tuple[str, ...]], ...] = ()  # columns with few values, and those

    @property
    def title(self) -> str:
        return self.source.name if isinstance(self.source, Path) else "Pasted table"

    def completed(self) -> "Reading":
        done = replace(self, taken=None, sourced=None, complaint="")
        try:
            cells = self.cells or read_cells(self.source, self.separator, self.sheet, self.encoding)
            done = replace(done, cells=cells)
            stem = self.source.stem if isinstance(self.source, Path) else ""
            table = self.table or as_table(cells, self.header, stem)
            choice = self.choice or likely_choice(table, likely_kind(table, self.wanted))
            done = replace(done, table=table, choice=choice, filters=_filters(table))
            taken = take(table, choice, self.title)
            taken = replace(taken, notes=(*taken.notes, *words_notes(table, choice)))
            return replace(done, taken=taken, sourced=self._sourced(taken))
        except ValueError as error:
            return replace(done, complaint=str(error))

    def used_for(self, kind: Kind) -> "Reading":
        assert self.table is not None
        return replace(self, choice=likely_choice(self.table, kind)).completed()

    def _sourced(self, taken: Taken) -> SourcedData:
        if taken.labels is not None and len(taken.labels) > MOST_CLASSES:
            raise ValueError(
                f"The target has {len(taken.labels):,} different values, and the limit is "
                f"{MOST_CLASSES} classes. If it is a number to predict, use regression."
            )
        return (
            Drawing.given(taken.data, self.title) if isinstance(taken.data, Points) else taken.data
        )


def _filters(table: Table) -> tuple[tuple[int, tuple[str, ...]], ...]:
    return tuple(
        (n, tuple(column.distinct))
        for n, column in enumerate(table.columns)
        if column.has_few(MOST_FILTER_VALUES)
    )
