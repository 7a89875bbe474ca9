"""An immutable class behaves as the frozen dataclass that it stands in for."""

from dataclasses import dataclass, field, replace
from functools import partial

import pytest

from mlviz.immutable import immutable

pytestmark = pytest.mark.parametrize(
    "declare", [immutable, partial(dataclass, frozen=True)], ids=["immutable", "frozen"]
)


def test_values_are_equal_by_their_class_and_their_compared_fields(declare):
    @declare
    class Run:
        steps: int
        name: str = "a"
        focus: int = field(default=0, compare=False)

    @declare
    class Race(Run):
        pass

    assert {Run(1), Run(1, focus=2), Run(1, "b"), Race(1)} == {Run(1), Run(1, "b"), Race(1)}
    assert Run(1) != Race(1) != Race(2)
    assert Run(1) != (1, "a")
    assert replace(Run(1), name="b") == Run(1, "b")
    assert repr(Run(1)).endswith("Run(steps=1, name='a', focus=0)")


def test_a_class_with_no_fields_has_one_value(declare):
    @declare
    class Stop:
        pass

    assert len({Stop(), Stop()}) == 1


def test_without_eq_a_value_is_equal_only_to_itself(declare):
    @declare(eq=False, kw_only=True)
    class Mark:
        size: int

    mark = Mark(size=1)
    assert len({mark, mark, Mark(size=1)}) == 2
    with pytest.raises(TypeError):
        Mark(1)
