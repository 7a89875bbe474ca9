"""Which panels are on the stage, and how the room is shared out."""

from collections.abc import Mapping
from dataclasses import field, replace

from mlviz.immutable import immutable
from mlviz.training.messages import MODEL

CANVAS = "canvas"
# The panels that every algorithm has, with their titles.
COMMON = {
    CANVAS: "Canvas",
    "formulas": "Formulas",
    "code": "The code that ran",
    "variables": "Variables",
    "data": "Data",
    "loss": "Loss",
    MODEL: "The model",
}
MOST_COLUMNS = MOST_ROWS = 3
# The names of the dividers' groups.
INSPECTOR, COLUMNS = "inspector", "columns"


TABLE_AND_MODEL = (("data",), (MODEL,))


def rows_of(column: int) -> str:
    return f"rows {column + 1}"


@immutable
class Layout:
    stage: tuple[tuple[str, ...], ...] = ((CANVAS,),)  # columns of panels, by name
    # Each part's share, for the groups whose dividers have been dragged.
    sizes: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    inspector_folded: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for column in self.stage for name in column)

    def filled_by(self, name: str) -> "Layout":
        return self._staging(((name,),))

    def beside(self, name: str) -> "Layout":
        """Two columns fill up before a third begins. A full stage gives up its last panel."""
        if name in self.names:
            return self
        columns = list(self.stage)
        shortest = min(reversed(range(len(columns))), key=lambda n: len(columns[n]))
        if len(columns) == 1 or (len(columns) < MOST_COLUMNS and len(columns[shortest]) > 1):
            columns.append((name,))
        else:
            columns[shortest] = (*columns[shortest][: MOST_ROWS - 1], name)
        return self._staging(tuple(columns))

    def without(self, name: str) -> "Layout":
        columns = (tuple(each for each in column if each != name) for column in self.stage)
        return self._staging(tuple(filter(None, columns)) or ((CANVAS,),))

    def swapped(self, old: str, new: str) -> "Layout":
        stage = (tuple(new if name == old else name for name in column) for column in self.stage)
        return replace(self, stage=tuple(stage))

    def resized(self, group: str, lengths: list[int]) -> "Layout":
        shares = tuple(round(length / max(sum(lengths), 1), 3) for length in lengths)
        return replace(self, sizes={**self.sizes, group: shares})

    def _staging(self, stage: tuple[tuple[str, ...], ...]) -> "Layout":
        if stage == self.stage:
            return self
        sizes = {group: shares for group, shares in self.sizes.items() if group == INSPECTOR}
        return replace(self, stage=stage, sizes=sizes)
