"""Everything that determines a run."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm, Loss
from mlviz.algorithms.settings import Number, Setting, make_params, settings_of
from mlviz.arrays import LARGEST
from mlviz.data.corpus import Corpus
from mlviz.data.kinds import Data, Kind
from mlviz.data.matrix import Matrix
from mlviz.data.objective import Objective
from mlviz.data.points import Points
from mlviz.data.ratings import Ratings
from mlviz.data.sample import Sample, prepare
from mlviz.immutable import immutable
from mlviz.scene.words import number

MOST_CLASSES = 50
SEED = Number(
    "Seed",
    "The same seed gives the same result.",
    slider=(0, 99),
    whole=True,
    least=0,
    most=2**32 - 1,
)
TEST_SHARE = Number("Test set", "", slider=(0, 0.5), least=0, most=0.95)


@immutable
class RunSpec:
    algorithm: AnyAlgorithm
    data: Data
    params: Any
    seed: int = 0
    standardize: bool = False
    test_share: float = 0.0

    @property
    def kind(self) -> Kind:
        return self.algorithm.kind_with(getattr(self.params, "task", None))

    @property
    def loss(self) -> Loss:
        return self.algorithm.loss_with(self.params)

    def prepared(self) -> Sample | Objective | Corpus | Ratings | Matrix:
        if isinstance(self.data, Points):
            share = self.test_share if self.algorithm.has_test_set else None
            return prepare(self.data, self.standardize, share, self.seed)
        if isinstance(self.data, Corpus | Ratings):
            return self.data.split(self.test_share, self.seed)
        return self.data

    def objection(self) -> str:
        """Why there is nothing to train, or "" if there is."""
        if _largest(self.data) > LARGEST:
            return (
                f"Values beyond {number(LARGEST)} are too large to compute with. Scale them down."
            )
        data = self.prepared()
        if objection := data.objection():
            return objection
        if isinstance(data, Sample):
            if len(data.X) > (most := self.algorithm.most_points or len(data.X)):
                return (
                    f"{self.algorithm.name} takes up to {most:,} points, and there are "
                    f"{len(data.X):,}. Use a sample of them."
                )
            if self.kind == "classes" and (objection := _class_objection(data)):
                return objection
        return self.algorithm.objection(data, self.params)

    def changed_settings(self, earlier: "RunSpec") -> list[Setting]:
        return [
            setting
            for name, setting in settings_of(self.algorithm.params).items()
            if getattr(self.params, name) != getattr(earlier.params, name, None)
        ]

    def differs_only_in_settings(self, earlier: "RunSpec") -> bool:
        return replace(self, params=earlier.params) == earlier

    def can_follow(self, earlier: "RunSpec") -> bool:
        """Whether a run of the earlier spec can carry on as this one."""
        changed = self.changed_settings(earlier)
        if not (
            self.algorithm is earlier.algorithm
            and self.algorithm.carries_on
            and (self.seed, self.standardize) == (earlier.seed, earlier.standardize)
            and all(setting.live or setting.look for setting in changed)
        ):
            return False
        before, after = earlier.prepared(), self.prepared()
        if not isinstance(before, Sample) or not isinstance(after, Sample):
            return earlier.data is self.data and earlier.test_share == self.test_share
        same_classes = self.kind != "classes" or np.array_equal(before.classes, after.classes)
        same_axes = before.points.column_names == after.points.column_names
        return same_classes and same_axes and not self.objection()


def _largest(data: Data) -> float:
    match data:
        case Points(X=values) | Ratings(value=values) | Matrix(values=values):
            return float(max(values.max(initial=0), -values.min(initial=0)))
    return 0


def _class_objection(data: Sample) -> str:
    if len(data.points) == 1:
        return "One point is not enough. Add a point of another class."
    if len(data.classes) == 1:
        which = "training point" if data.is_test.any() else "point"
        return (
            f"Every {which} is of class {data.class_name(0)}. Add a second class to tell it from."
        )
    if len(data.classes) > MOST_CLASSES:
        return (
            f"The target has {len(data.classes):,} different values, and the limit is "
            f"{MOST_CLASSES} classes. If it is a number to predict, use regression."
        )
    return ""


def checked_spec(
    algorithm: AnyAlgorithm,
    data: Data,
    values: Mapping[str, Any],
    seed: Any = 0,
    standardize: Any = False,
    test_share: Any = 0.0,
) -> RunSpec:
    """A spec from a caller's values. Raises ValueError and names the one that is wrong."""
    if not isinstance(standardize, bool | np.bool_):
        raise ValueError(f"standardize must be True or False, not {standardize!r}.")
    if test_share and not algorithm.has_test_set:
        raise ValueError(f"{algorithm.id} learns from every row, so it has no test set.")
    return RunSpec(
        algorithm,
        data,
        make_params(algorithm.params, values),
        SEED.check("seed", seed),
        bool(standardize),
        TEST_SHARE.check("The test share", test_share),
    )
