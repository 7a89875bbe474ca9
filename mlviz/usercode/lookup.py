"""Finds the algorithm that a caller names: by its id, or as FILE.py or FILE.ipynb, with :NAME."""

import os
import re
from typing import Any

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.registry import find
from mlviz.usercode import consent


def names_code(name: Any) -> bool:
    text = os.fspath(name) if isinstance(name, os.PathLike) else name
    return isinstance(text, str) and re.search(r"\.(py|ipynb)(:\w+)?$", text, re.I) is not None


def algorithm_named(name: Any) -> AnyAlgorithm:
    """To name a file is to open it, and so it may run."""
    if not names_code(name):
        return find(name)
    from mlviz.usercode.algorithm import algorithm_of
    from mlviz.usercode.reading import program_named

    return algorithm_of(consent.give(program_named(os.fspath(name))))
