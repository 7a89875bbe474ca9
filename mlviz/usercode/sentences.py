"""The title and the sentence of a step of the user's code."""

import ast
from collections.abc import Mapping
from textwrap import shorten
from typing import Any

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.phase import Account
from mlviz.debugger.snapshots import has_changed
from mlviz.debugger.values import ABSENT, preview
from mlviz.scene.words import change
from mlviz.usercode.history import History
from mlviz.usercode.state import Step
from mlviz.usercode.wire import RETURNED

LONGEST_VALUE, LONGEST_SENTENCE = 64, 150
MOST_NAMED = 6
TITLES = {"start": "Before the loop", "return": "Return", "error": "Error", "stopped": "Stopped"}


def title_of(history: History, step: Step, values: Mapping[str, Any]) -> str:
    if step.kind in TITLES or step.place is None:
        return (
            "Fit" if history.plan.function is None and step.kind == "return" else TITLES[step.kind]
        )
    plan, line = history.plan, step.place[1]
    text = plan.texts[step.place[0]]
    if step.kind == "pass":
        return plan.loop_comment or (
            "Epoch" if "epoch" in plan.loop_code.partition("\n")[0] else "Iteration"
        )
    if step.kind == "call":
        function = text.function_at(line)
        return f"Call {function.name}" if function else "Call"
    if step.kind == "line":
        return text.comment(line) or f"Line {line}"
    word = values.get("yielded")
    opening = next(n for n in text.paragraph(line) if not text.line(n).lstrip().startswith("#"))
    return text.comment(opening) or (
        word.capitalize() if isinstance(word, str) and word else "Yield"
    )


def _brief(value: Any) -> str:
    text = preview(value)
    return text if len(text) <= LONGEST_VALUE else ""


def account(now: AnyMoment) -> Account:
    state: Any = now.state
    step, history = state.step, state.history
    if step.kind in ("error", "stopped"):
        yield history.conclusion or "Your code stopped here."
        return
    printed = shorten(step.output, 70, placeholder=" …")
    parts = _opening(history, step, vars(state)), _loss(now), printed and f"It prints “{printed}”."
    room = LONGEST_SENTENCE - sum(map(len, parts))
    yield " ".join(filter(None, (parts[0], _changes(state, room), *parts[1:])))


def _opening(history: History, step: Step, values: Mapping[str, Any]) -> str:
    loop = history.plan.loop
    if step.kind == "pass":
        counter = ast.unparse(loop.target) if isinstance(loop, ast.For) else ""
        value = _brief(values[counter]) if counter in values else ""
        return f"Pass {step.count:,}{f' ({counter} = {value})' * bool(value)}."
    if step.kind == "call":
        return f"Call {step.count:,}, {step.depth} deep."
    if step.kind == "return":
        value = _brief(values[RETURNED]) if RETURNED in values else ""
        return f"{history.program.entry} {f'returns {value}' if value else 'has finished'}."
    return ""


def _changes(state: Any, room: int) -> str:
    """The model's variables come first, with their values as far as there is room."""
    history, values, earlier = state.history, vars(state), vars(state.before)
    unsaid = {*history.plan.counters, RETURNED, "yielded", history.loss_name}
    if not state.step.number:
        unsaid |= {name for name in values if not history.plan.assigning(name, state.step.ran)}
    if state.step.kind == "return" and history.plan.stepping == "call":
        unsaid |= {name for name in values if name[:5] != "self."}  # the first call's, once more
    names = [
        n for n in values if n not in unsaid and has_changed(values[n], earlier.get(n, ABSENT))
    ]
    names.sort(key=lambda name: name not in history.roles)
    if not names:
        return "No variable changes." * (state.step.kind != "return" and not _loss_changed(state))
    said = []
    for name in names[:MOST_NAMED]:
        value = _brief(values[name])
        said.append(f"{name} = {value}" if value and len(name) + len(value) < room else name)
        room -= len(said[-1]) + 4
    more = f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
    return f"It sets {', '.join(said)}{more}."


def _loss_changed(state: Any) -> bool:
    name = state.history.loss_name
    return has_changed(vars(state).get(name), vars(state.before).get(name))


def _loss(now: AnyMoment) -> str:
    state: Any = now.state
    name, loss = state.history.loss_name, state.step.loss
    before = now.columns["loss"][max(now.step - 1, 0)]
    if loss is None or loss == before:
        return f"{name} = {preview(loss)}." * (loss is not None and _loss_changed(state))
    return f"{'' if name in state else 'The '}{name} {change(before, loss)}."
