"""The settings of the content-based recommender."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.recommenders.common import USER


@dataclass(frozen=True)
class Params:
    user: Annotated[int, USER] = 0
