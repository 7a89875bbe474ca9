"""Calls one function of a program on several inputs, in a child process of its own."""

from typing import NamedTuple

import numpy as np

from mlviz.algorithms.program import Program
from mlviz.arrays import Floats
from mlviz.usercode import consent
from mlviz.usercode.processes import MOST_MEMORY, Job
from mlviz.usercode.state import decoded
from mlviz.usercode.wire import Encoder

LIMIT_SECONDS = 5
ENDS = {
    "time": f"yours takes more than {LIMIT_SECONDS} seconds",
    "memory": f"yours takes more than {MOST_MEMORY // 2**30} GB of memory",
    "stopped": "yours was stopped",
}


class Outcome(NamedTuple):
    value: Floats | None
    error: str = ""  # such as "yours returns nothing"


def outcomes_of(program: Program, name: str, cases: list[dict[str, object]]) -> list[Outcome]:
    """One for each case. The process is not used again, so this code can affect no other."""
    if consent.is_lacking(program):
        raise ValueError(consent.LACKING)
    encoded = [Encoder().encode(list(case.values())) for case in cases]
    order = {"task": "call", "seconds": LIMIT_SECONDS, "files": program.files, "entry": name}
    job = Job(order | {"cases": encoded, "folder": "", "seed": 0, "lines": [], "stepping": ""})
    found: list[Outcome] = []
    while (message := job.next(lambda: False)) and message[0] != "end":
        if message[0] == "called":
            value = decoded(message[1])
            found.append(Outcome(value if type(value) is np.ndarray else None, str(message[2])))
    failure = Outcome(None, ENDS.get(message[1] if message else "", "Python crashed or quit"))
    return [*found, *[failure] * len(cases)][: len(cases)]
