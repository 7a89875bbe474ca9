"""Looks at each step for the usual bugs of NumPy code, and finds the line of each."""

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from mlviz.algorithms.roles import as_array
from mlviz.scene.words import change
from mlviz.usercode.history import Finding, History
from mlviz.usercode.losses import direction_of
from mlviz.usercode.plan import Place
from mlviz.usercode.state import ProgramState, Step, place_of
from mlviz.usercode.templates import GIVEN

CAUSES = {
    "divide by zero": "A division by zero, or the logarithm of zero, happens here.",
    "invalid value": "An undefined result, such as 0 / 0 or the mean of no points, arises here.",
    "overflow": "A number grows too large here. Is the learning rate too high?",
}
DELIBERATE = re.compile(r"\binf\b|\bnan\b|\bInf|empty", re.IGNORECASE)
ROUNDING = 1e-7  # a loss may rise by this share of itself
NOISE = 1.0  # or, where each step sees only some rows, by this share of its first value


class Checks:
    def __init__(self, history: History) -> None:
        self._history, self._plan = history, history.plan
        self._deliberate: set[str] = set()
        self._first_loss: float | None = None
        self._last_loss: float | None = None
        if history.groups > 2 and self._plan.is_for_two_classes:
            text = f"This code seems to be for two classes, and the data has {history.groups}."
            history.findings["loss"] = Finding(0, None, text)  # its update is not at fault

    def look_at(self, state: ProgramState, changed: Iterable[str], events: dict[Any, Any]) -> None:
        step = state.step
        for (kind, key), details in events.items():
            if kind == "broadcast":
                self._note((kind, key), step, place_of(key), _broadcast(*details))
            elif kind == "input":
                text = f"{key} has been modified in place, which changes the caller's data too."
                place = self._plan.assigning(key, step.ran)
                self._note((kind, key), step, place, f"{text} Work on {key}.copy().")
        if "not finite" not in self._history.findings:
            floating = {
                kind: place for (event, kind), place in events.items() if event == "floating"
            }
            for name in changed:
                self._check_finite(name, vars(state)[name], step, floating)

    def place_modification(self, name: str, place: Place | None) -> None:
        findings = self._history.findings
        if place and (found := findings.get(("input", name))):
            findings["input", name] = found._replace(place=place)

    def look_at_loss(self, step: Step) -> None:
        """A value that was set before the loop may be only a placeholder."""
        name, before = self._history.loss_name, self._last_loss
        is_own = name in self._history.numbers
        if step.loss is None or step.kind not in ("pass", "yield", *["start"] * (not is_own)):
            return
        self._last_loss = step.loss
        if before is None or self._first_loss is None:
            self._first_loss = step.loss
            return
        allowed = ROUNDING * max(abs(before), ROUNDING * abs(self._first_loss))
        if self._plan.is_stochastic:
            allowed = NOISE * abs(self._first_loss) + abs(self._first_loss - before)
        if direction_of(name) * (step.loss - before) > allowed:
            weights, roles = step.reading.weights, step.reading.roles
            model = [*(weights.names if weights else ()), *(each.name for each in roles.values())]
            lines = (self._plan.assigning(each, step.ran) for each in (*model[:1], name))
            advice = "the update's sign, and the learning rate" if weights else "the update"
            text = f"{name} {change(before, step.loss)} at step {step.number:,}. Check {advice}."
            place = next(filter(None, lines), step.place)
            self._note("loss", step, place, text if is_own else f"The {text}")

    def _check_finite(self, name: str, value: Any, step: Step, floating: dict[str, Place]) -> None:
        if type(value) is float:
            has_nan, finite = math.isnan(value), math.isfinite(value)
        elif (array := as_array(value)) is None or array.dtype.kind != "f":
            return
        else:
            finite = bool(np.isfinite(array).all())
            has_nan = not finite and bool(np.isnan(array).any())
        if finite:
            return
        place = self._plan.assigning(name, step.ran)
        cause = next((kind for kind in CAUSES if kind in floating), "")
        cause = "overflow" if "overflow" in floating and cause != "divide by zero" else cause
        text = self._plan.texts[place[0]].line(place[1]) if place else ""
        if DELIBERATE.search(text) or (not has_nan and not cause and step.kind == "start"):
            self._deliberate.add(name)
        if not cause and (name in self._deliberate or (self._deliberate and not has_nan)):
            return
        if name in self._deliberate and not has_nan:
            return
        what = f"{name} has the first {'NaN' if has_nan else 'infinity'}, at step {step.number:,}."
        words = f"{what} {CAUSES.get(cause, '')}".strip()
        self._note("not finite", step, floating.get(cause) or place or step.place, words)

    def _note(self, kind: object, step: Step, place: Place | None, text: str) -> None:
        if place and not place[0] and GIVEN in self._plan.texts[0].lines[: place[1]]:
            place, text = None, text.partition(" Check ")[0]  # the cause is in what it calls
        self._history.findings.setdefault(kind, Finding(step.number, place, text))


def _broadcast(left: str, right: str, *shapes: tuple[int, ...]) -> str:
    return (
        f"{left} has shape {shapes[0]} and {right} has shape {shapes[1]}, so they broadcast to "
        f"{shapes[2]}. Give both one shape, as with .ravel()."
    )
