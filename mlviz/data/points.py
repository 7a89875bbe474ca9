"""Labelled points. An edit returns a new set, so a run never sees its data change."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.arrays import Bools, Floats, Ints

DRAWABLE_CLASSES = tuple("ABCDEFGH")


@dataclass(frozen=True, eq=False)
class Points:
    X: Floats
    y: Ints  # positions in class_names
    ids: Ints  # ascending; a point keeps its id through every edit
    next_id: int
    feature_names: tuple[str, ...]
    class_names: tuple[str, ...]

    @classmethod
    def of(
        cls,
        X: Floats,
        y: Ints,
        feature_names: tuple[str, ...] = (),
        class_names: tuple[str, ...] = (),
    ) -> "Points":
        """Names that are not given are made up, so that every drawable class has one."""
        features = feature_names or tuple(f"x{column + 1}" for column in range(X.shape[1]))
        spare = tuple(name for name in DRAWABLE_CLASSES if name not in class_names)
        classes = class_names + spare[: max(0, len(DRAWABLE_CLASSES) - len(class_names))]
        return cls(X, y, np.arange(len(X)), len(X), features, classes)

    def __len__(self) -> int:
        return len(self.X)

    def added(self, xy: Floats, label: int) -> "Points":
        next_id = self.next_id + len(xy)
        return replace(
            self,
            X=np.vstack([self.X, xy]),
            y=np.append(self.y, np.full(len(xy), label)),
            ids=np.append(self.ids, np.arange(self.next_id, next_id)),
            next_id=next_id,
        )

    def without(self, chosen: Bools) -> "Points":
        return replace(self, X=self.X[~chosen], y=self.y[~chosen], ids=self.ids[~chosen])

    def moved(self, chosen: Bools, offset: Floats) -> "Points":
        return replace(self, X=self.X + np.outer(chosen, offset))

    def relabelled(self, chosen: Bools, label: int) -> "Points":
        return replace(self, y=np.where(chosen, label, self.y))


def look_up(ids: Ints, known_ids: Ints, values: Floats, missing: float) -> Floats:
    """Carries one value a point over to another version of the data, by id."""
    found = np.full(len(ids), missing, dtype=values.dtype)
    _, here, there = np.intersect1d(ids, known_ids, assume_unique=True, return_indices=True)
    found[here] = values[there]
    return found
