"""Writes a worked solution as Markdown, LaTeX or JSON. A user's text stays text in each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from mlviz.data.sample import Sample
from mlviz.debugger.values import as_json
from mlviz.maths.notation import latex
from mlviz.maths.working import Worked, plain_number
from mlviz.training.solution import Part, SolvedStep
from mlviz.training.spec import RunSpec

MOST_TABLED = 12  # rows and columns of data that are written out


class Markup(Protocol):
    def text(self, text: str) -> str: ...
    def heading(self, level: int, text: str) -> str: ...
    def name(self, code: str) -> str: ...
    def display(self, tex: str) -> str: ...
    def table(self, rows: Sequence[Sequence[str]]) -> str: ...
    def code(self, code: str) -> str: ...


class Markdown:
    def text(self, text: str) -> str:
        return re.sub(r"([\\`*_$<>\[\]|#~&])", r"\\\1", " ".join(text.split()))

    def heading(self, level: int, text: str) -> str:
        return f"{'#' * level} {self.text(text)}"

    def name(self, code: str) -> str:
        return f"`{code}`"

    def display(self, tex: str) -> str:
        return f"$$\n{tex}\n$$"

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        header, *body = (f"| {' | '.join(cells)} |" for cells in rows)
        return "\n".join([header, "|---" * len(rows[0]) + "|", *body])

    def code(self, code: str) -> str:
        return f"```python\n{code}\n```"


class Latex:
    """For a document with amsmath and amssymb, and an engine that reads Unicode."""

    def text(self, text: str) -> str:
        words = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum"}
        return re.sub(
            r"[\\~^&%$#_{}]",
            lambda found: rf"\{words[found[0]]}{{}}" if found[0] in words else rf"\{found[0]}",
            " ".join(text.split()),
        )

    def heading(self, level: int, text: str) -> str:
        return rf"\{'sub' * (level - 1)}section*{{{self.text(text)}}}"

    def name(self, code: str) -> str:
        return rf"\texttt{{{self.text(code)}}}"

    def display(self, tex: str) -> str:
        return f"\\[\n{tex}\n\\]"

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        width = f"p{{{0.8 / len(rows[0]):.2f}\\linewidth}}"
        header, *body = (" & ".join(cells) + r" \\" for cells in rows)
        opening = rf"\begin{{tabular}}{{{width * len(rows[0])}}}"
        return "\n".join([opening, header, r"\hline", *body, r"\end{tabular}"])

    def code(self, code: str) -> str:
        return f"\\begin{{verbatim}}\n{code}\n\\end{{verbatim}}"


def _gathered(lines: Sequence[str]) -> str:
    if len(lines) < 2:
        return "".join(lines)
    return "\\begin{gathered}\n" + " \\\\\n".join(lines) + "\n\\end{gathered}"


def paragraphs(spec: RunSpec, steps: Iterable[SolvedStep], markup: Markup) -> Iterator[str]:
    for n, step in enumerate(steps):
        if not n:
            yield markup.heading(1, spec.algorithm.name)
            yield markup.text(f"Objective: {spec.loss.objective}")
            yield from _data(step.now.data, markup)
        yield markup.heading(2, f"Step {step.now.step}: {step.own.title}")
        yield markup.text(step.own.sentence)
        for part in step.finer:
            yield markup.heading(3, part.title)
            yield markup.text(part.sentence)
            yield from _working(part, markup)
        if step.left_out:
            yield f"{step.left_out:,} more finer steps follow in the same way."
        if step.finer:
            yield markup.heading(3, "The step as a whole")
        yield from _working(step.own, markup)
        yield markup.code(step.code)
        if step.conclusion:
            yield markup.text(step.conclusion)


def _data(data: Any, markup: Markup) -> Iterator[str]:
    if isinstance(data, Sample) and max(data.points.X.shape) <= MOST_TABLED:
        points = data.points
        classes = [] if data.regression or len(data.classes) < 2 else ["class"]
        rows = [["row", *points.column_names, *classes]]
        for n, (values, k) in enumerate(zip(points.X, points.y, strict=True)):
            number = f"{n + 1}{' (test set)' * bool(data.is_test[n])}"
            label = [points.class_names[k]] * len(classes)
            rows.append([number, *(plain_number(value, 10) for value in values), *label])
        yield markup.table([list(map(markup.text, cells)) for cells in rows])


def _working(part: Part, markup: Markup) -> Iterator[str]:
    for formula in part.working.formulas:
        yield markup.text(f"{formula.caption}:")
        yield markup.display(_gathered([latex(line) for line in formula.shown]))
    if part.working.key:
        rows = [
            (
                f"${latex(entry.symbol)}$",
                markup.text(entry.meaning),
                markup.text(entry.value),
                markup.name(entry.code) if entry.code else "",
            )
            for entry in part.working.key
        ]
        yield markup.table([("Symbol", "Meaning", "Value", "In the code"), *rows])


def _formula(formula: Worked) -> dict[str, str]:
    return {"symbols": latex(formula.symbols), "numbers": _gathered([*map(latex, formula.lines)])}


def as_fields(step: SolvedStep) -> dict[str, Any]:
    parts = (*step.finer, step.own)
    return {
        "step": step.now.step,
        "title": step.own.title,
        "sentence": step.own.sentence,
        "formulas": [_formula(formula) for part in parts for formula in part.working.formulas],
        "code": step.code,
        "variables": {variable.name: as_json(variable.value) for variable in step.variables},
        "model": step.model,
    }
