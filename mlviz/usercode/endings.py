"""Why a program's run ended, in words."""

import re
import sys
from importlib.util import find_spec
from typing import Any

import numpy as np

from mlviz.algorithms.moment import Ending
from mlviz.scene.words import count, number
from mlviz.usercode.history import History
from mlviz.usercode.plan import Place
from mlviz.usercode.processes import MOST_MEMORY
from mlviz.usercode.state import Step

MOST_STEPS = 200_000
DISTRIBUTIONS = {
    "sklearn": "scikit-learn", "cv2": "opencv-python", "PIL": "pillow", "skimage": "scikit-image",
    "yaml": "pyyaml",
}  # fmt: skip
ON_IMPORT = 'mlviz gives the data, so move that line under if __name__ == "__main__":'
UNDRAWN = "Nothing is drawn, since it has no predict, and no variable has a shape that fits."
KEPT = "The steps so far are kept."


def place_of_crash(history: History, details: Any) -> Place | None:
    """Python's own report of a crash lists the innermost call first."""
    names = [text.name for text in history.plan.texts]
    calls = re.findall(r'File "(?:.*[\\/])?(.+?)", line (\d+)', details[1])
    return next(((names.index(name), int(line)) for name, line in calls if name in names), None)


def ending_of(
    history: History, how: str, details: Any, last: Step, passes: int
) -> tuple[Ending, str]:
    where = f" on {history.plan.where(last.place)}" if last.place else ""
    match how:
        case "returned":
            return _returned(history, details, last, passes)
        case "raised":
            text = last.place and history.plan.texts[last.place[0]]
            on_import = text and last.place and not text.function_at(last.place[1])
            loads = on_import and re.search("File|OS|URL|EOF|Parser", details[0])
            return Ending.ERROR, _raised(where, *details) + f" {ON_IMPORT}" * bool(loads)
        case "crashed":
            return Ending.ERROR, f"Python crashed or quit{where}, with code {details[0]}. {KEPT}"
        case "memory":
            limit = f"{MOST_MEMORY // 2**30} GB of memory"
            return Ending.ERROR, f"Stopped{where}: your code took more than {limit}. {KEPT}"
        case "time":
            limit = f"the time limit of {number(history.params.time_limit)} s"
            return Ending.STEP_LIMIT, f"Stopped{where} at {limit}. Does the loop ever end?"
        case "steps":
            return Ending.STEP_LIMIT, f"Stopped after {MOST_STEPS:,} steps. Does the loop ever end?"
    return Ending.STEP_LIMIT, f"Stopped{where}, as you asked. {KEPT}"


def _returned(history: History, word: str, last: Step, passes: int) -> tuple[Ending, str]:
    reading, name = last.reading, history.program.entry
    model = reading.weights.values if reading.weights else reading.centroids
    after = f" after {count(passes, 'pass', 'passes')} of its loop" * bool(passes)
    if model is not None and not np.isfinite(model).all():
        return Ending.DIVERGED, f"{name} finished{after}, with NaN or infinity in its model."
    ending = Ending(word) if word in ("step_limit", "diverged") else Ending.CONVERGED
    undrawn = UNDRAWN * (not history.roles and not history.plan.may_predict)
    return ending, f"{name} finished{after}. {history.verdict or undrawn}".strip()


def _raised(where: str, kind: str, text: str, missing: str) -> str:
    if package := missing.partition(".")[0] * ("." not in missing):
        return f"The package {package}, imported{where}, is not installed. {_remedy(package)}"
    if kind == "SystemExit":
        return f"Your code called exit{where}. {KEPT}"
    return f"{kind}{where}: {text}".strip(": ")


def _remedy(package: str) -> str:
    name = DISTRIBUTIONS.get(package, package)
    if find_spec("pip") is None:  # as in the Windows build
        return (
            f"This copy of mlviz has no pip to add it with. Do without it, "
            f"or install mlviz and {name} in a Python of your own."
        )
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"To install it: {python} -m pip install {name}"
