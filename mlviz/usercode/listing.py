"""The user's file as the Code panel shows it at a step."""

from mlviz.debugger.source import Listing
from mlviz.usercode.plan import Plan, Text
from mlviz.usercode.state import ProgramState, Step


def listing_at(state: ProgramState) -> Listing:
    step, history = state.step, state.history
    file = step.place[0] if step.place else 0
    text = history.plan.texts[file]
    block = _block(history.plan, text, step) if step.place else range(0)
    ran = {n for at, line in step.ran if at == file for n in text.span(line)}
    judged = step.kind in ("start", "pass", "call", "return")
    function = text.function_at(step.place[1]) if step.place else None
    warnings = [(f.place, f.text) for f in history.findings.values() if f.place]
    if step.kind == "error" and step.place and history.conclusion:
        warnings.append((step.place, history.conclusion))
    return Listing(
        text.lines,
        range(block.start - 1, min(block.stop - 1, len(text.lines))),
        function.lineno - 1 if function else 0,
        frozenset(n - 1 for n in block if judged and n not in ran),
        text.name,
        tuple(
            (text.span(n)[-1] - 1, shape) for (at, n), shape in step.shapes.items() if at == file
        ),
        tuple((text.span(n)[-1] - 1, words) for (at, n), words in warnings if at == file),
    )


def _block(plan: Plan, text: Text, step: Step) -> range:
    assert step.place is not None
    file, line = step.place
    if step.kind == "pass" and plan.loop:
        return range(plan.loop.lineno, (plan.loop.end_lineno or line) + 1)
    if step.kind == "yield":
        return text.paragraph(line)
    function = text.function_at(line)
    inside = [n for at, n in step.ran if at == file and text.function_at(n) is function]
    if step.kind == "return" and plan.loop:
        inside = [n for n in inside if n != plan.loop.lineno]
    if step.kind in ("start", "call", "return") and inside:
        return range(min(inside), text.span(max(inside)).stop)
    return text.span(line)
