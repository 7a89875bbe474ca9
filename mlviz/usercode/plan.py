"""Decides from a program's syntax what its steps are, and reads what each line is."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import field
from functools import cached_property, lru_cache
from textwrap import shorten
from typing import NamedTuple

from mlviz.algorithms.program import Program
from mlviz.immutable import immutable
from mlviz.usercode.entries import ROWS, Entry, called_names, entries_of, parameters, parsed
from mlviz.usercode.wire import RETURNED

Place = tuple[int, int]  # a file's number and a line
Loop = ast.For | ast.While
LONGEST_TITLE = 70
QUERY = re.compile(
    r"(x_?(test|new|query|q)|(test|new|query)(_?(x|data|points?))?|queries|point|row)$", re.I
)
CLASSIFYING = re.compile(
    r"logist|sigmoid|softmax|classif|perceptron|hinge|gini|entropy|bayes|vote|bincount|counter"
)
REGRESSING = re.compile(r"r.gress|mse|lstsq|least.?squares|ridge|lasso|polyfit|slope|svr|linreg")
# With none of those words: it solves equations or squares an error, and tests no class.
FITS_NUMBERS = re.compile(r"linalg\.(p?inv|solve)|(- y\w*\)|\(y\w* - [^)]*\)|err\w*) \*\* 2")
TESTS_CLASSES = re.compile(r"\by\w*(\[\w+\])? [=!]= |sign\(|exp\(|unique|[<>]=? 0\b(?!\.)")
TWO_CLASSES = re.compile(r"sigmoid|expit|exp\(-|perceptron|hinge", re.IGNORECASE)
ANY_CLASSES = re.compile(r"softmax|argmax|unique|classes|eye\(|hot", re.IGNORECASE)
STOCHASTIC = re.compile(r"shuffle|permutation|batch|randint|choice|sample\b|integers")


class Function(NamedTuple):
    file: int
    qualified_name: str
    node: ast.FunctionDef


@immutable(eq=False)
class Text:
    """One file."""

    name: str
    lines: tuple[str, ...]
    tree: ast.AST
    spans: dict[int, range] = field(default_factory=dict)  # of each line's statement or heading
    assigned: dict[int, tuple[str, ...]] = field(
        default_factory=dict
    )  # by a statement's first line

    def __post_init__(self) -> None:
        for node in ast.walk(self.tree):
            if isinstance(node, ast.stmt):
                last = node.end_lineno or node.lineno
                if body := getattr(node, "body", None):
                    last = max(body[0].lineno - 1, node.lineno)
                    while last > node.lineno and self.line(last).lstrip()[:1] in ("", "#"):
                        last -= 1
                span = range(node.lineno, last + 1)
                self.spans.update(dict.fromkeys(span, span))
                self.assigned[node.lineno] = tuple(_assigned(node))

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    def span(self, line: int) -> range:
        return self.spans.get(line, range(line, line + 1))

    def comment(self, line: int) -> str:
        """The one above that line, or else the one that ends it."""
        above: list[str] = []
        while (text := self.line(line - len(above) - 1).strip()).startswith("#"):
            above.insert(0, text)
        after = re.search(r"\s#([^'\"]*)$", self.line(line))
        words = " ".join(each.strip("#-=* ") for each in above) or (after[1] if after else "")
        return shorten(words, LONGEST_TITLE, placeholder=" …")

    def paragraph(self, line: int) -> range:
        """Up to the comment that opens it, a blank line or another `yield`."""
        first = line
        while (text := self.line(first - 1).strip()) and not re.match(r"yield\b|def ", text):
            if self.line(first).lstrip().startswith("#") and not text.startswith("#"):
                break
            first -= 1
        return range(first, line + 1)

    def function_at(self, line: int) -> ast.FunctionDef | None:
        around = [node for node in self._functions if node.lineno <= line <= (node.end_lineno or 0)]
        return max(around, key=lambda node: node.lineno, default=None)

    @cached_property
    def _functions(self) -> list[ast.FunctionDef]:
        return [node for node in ast.walk(self.tree) if isinstance(node, ast.FunctionDef)]


def _assigned(node: ast.AST) -> Iterator[str]:
    for target in getattr(node, "targets", [getattr(node, "target", None)]):
        for part in getattr(target, "elts", [target]) if target else ():
            yield ast.unparse(part).partition("[")[0]
    if isinstance(node, ast.Expr) and (grown := re.match(r"([\w.]+)\.append\(", ast.unparse(node))):
        yield grown[1]


class Plan:
    def __init__(self, program: Program) -> None:
        self.texts = tuple(
            Text(name, tuple(source.expandtabs(4).split("\n")), parsed(source) or ast.parse(""))
            for name, source in program.files
        )
        self.entry: Entry | None = entries_of(program.source).get(program.entry)
        self._functions = [
            found for file, text in enumerate(self.texts) for found in _functions(file, text.tree)
        ]
        fit = self.entry and self.entry.fit
        self.function = next((each for each in self._functions if each.node is fit), None)
        self.loop: Loop | None = None
        self.stepping, self.lines = self._stepping(self.function) if self.function else ("line", [])

    def _stepping(self, function: Function) -> tuple[str, list[Place]]:
        if any(isinstance(part, ast.Yield | ast.YieldFrom) for part in _own_parts(function.node)):
            return "yield", []
        reached = self._reached_from(function)
        recursive = [each for each in reached if each in self._reached_from(each)]
        if function not in recursive and any(_loops(function.node)):
            reached, recursive = [function], []
        if recursive:
            return "call", [(each.file, each.node.lineno) for each in recursive]
        loops = [(each.file, loop) for each in reached for loop in _loops(each.node)]
        if not loops:
            return "line", []
        file, self.loop = max(loops, key=lambda found: self._weight(found[1]))
        return "loop", [(file, self.loop.lineno)]

    def _callees(self, node: ast.AST) -> list[Function]:
        calls = (ast.unparse(part.func) for part in ast.walk(node) if isinstance(part, ast.Call))
        names = {call.rpartition(".")[2] for call in calls if not re.match(r"np\.|super\(", call)}
        return [each for each in self._functions if each.node.name in names]

    def _reached_from(self, function: Function) -> list[Function]:
        """`self.tree.fit(…)` inside a `fit` is another model's, and no recursion."""
        found = [e for e in self._callees(function.node) if e != function or e.node.name != "fit"]
        for each in found:
            found += [other for other in self._callees(each.node) if other not in found]
        return found

    def _weight(self, loop: Loop) -> int:
        parts = loop, *(each.node for each in self._callees(loop))
        return sum(1 for part in parts for _ in ast.walk(part))

    @cached_property
    def counters(self) -> frozenset[str]:
        """The variables of `for` loops."""
        nodes = (node for text in self.texts for node in ast.walk(text.tree))
        targets = (ast.walk(node.target) for node in nodes if isinstance(node, ast.For))
        return frozenset(
            part.id for parts in targets for part in parts if isinstance(part, ast.Name)
        )

    @cached_property
    def inner_variables(self) -> frozenset[str]:
        """Those that only loops inside the main one set, so that a step shows just their last."""
        if self.loop is None:
            return frozenset()
        inner = {part for loop in _loops(self.loop) for part in ast.walk(loop)}
        outer = (part for part in ast.walk(self.loop) if part not in inner)
        inside, outside = ({n for part in each for n in _assigned(part)} for each in (inner, outer))
        return frozenset(inside - outside)

    @cached_property
    def code(self) -> str:
        """Of the entry and what it calls, without comments."""
        reached = self._reached_from(self.function) if self.function else []
        nodes = [self.entry.node] if self.entry else []
        return "\n".join(map(ast.unparse, (*nodes, *(each.node for each in reached))))

    @cached_property
    def regresses(self) -> bool:
        """A guess, which the Task setting corrects."""
        text = self.code.lower()
        unnamed = FITS_NUMBERS.search(text) and not TESTS_CLASSES.search(text)
        return not CLASSIFYING.search(text) and bool(REGRESSING.search(text) or unnamed)

    @cached_property
    def is_for_two_classes(self) -> bool:
        return bool(TWO_CLASSES.search(self.code)) and not ANY_CLASSES.search(self.code)

    @cached_property
    def takes_a_vector(self) -> bool:
        """As `fit_line(x, y)` does, which treats its one feature as n numbers."""
        rows = next(iter(parameters(self.entry.fit)), "") if self.entry and self.entry.fit else ""
        return rows in ("x", "xs") and not re.search(r"@|dot\(|shape\[1\]|\[:, |\.T\b", self.code)

    @cached_property
    def results(self) -> frozenset[str]:
        """The variables that the entry returns, or that its `predict` is given."""
        parts = _own_parts(self.function.node) if self.function else ()
        values = (part.value for part in parts if isinstance(part, ast.Return) and part.value)
        names = (n.id for value in values for n in ast.walk(value) if isinstance(n, ast.Name))
        given = self.predict[2] if self.predict else ()
        return frozenset((*names, *given, RETURNED, f"{RETURNED}[0]"))

    def where(self, place: Place) -> str:
        return f"line {place[1]}" + (f" of {self.texts[place[0]].name}" if place[0] else "")

    def assigning(self, name: str, among: Iterable[Place]) -> Place | None:
        """The last of those lines that gives the variable a value."""
        whole = name.partition("[")[0]
        lines = (p for p in among if whole in self.texts[p[0]].assigned.get(p[1], ()))
        return max(lines, default=None)

    @cached_property
    def is_stochastic(self) -> bool:
        """A step may see only some rows, or one at a time, so its loss need not fall."""
        inner = self.loop is not None and any(
            any(name in text for name in ("-=", "+=")) and re.search(r"(lr|rate|alpha|eta)\b", text)
            for loop in _loops(self.loop)
            for text in [ast.unparse(loop)]
        )
        return inner or bool(STOCHASTIC.search(self.loop_code))

    @cached_property
    def loop_comment(self) -> str:
        """The one on the loop, or else those inside it."""
        if self.loop is None:
            return ""
        text, body = self.texts[self.lines[0][0]], self.loop.body
        inside = [found for statement in body if (found := text.comment(statement.lineno))]
        joined = shorten("; ".join(inside), LONGEST_TITLE, placeholder=" …")
        return text.comment(self.loop.lineno) or joined

    @cached_property
    def loop_code(self) -> str:
        """Of the loop that makes the steps, or else of every loop of the entry."""
        loops = [self.loop] if self.loop else _loops(self.function.node) if self.function else ()
        return "\n".join(map(ast.unparse, loops))

    @cached_property
    def may_predict(self) -> bool:
        """False spares asking a child at every step."""
        if self.entry is None or self.entry.style != "function":
            return self.entry is not None
        assert self.entry.fit is not None
        makes_a_model = re.search(r"lambda|\n +def |\b[A-Z][a-z]\w+\(", self.code)
        return bool(
            self.predict or makes_a_model or any(map(QUERY.match, parameters(self.entry.fit)))
        )

    @cached_property
    def predict(self) -> tuple[str, str, list[str]] | None:
        """A function beside the entry: its name, its parameter for rows, and its others."""
        if self.entry is None or not isinstance(fit := self.entry.node, ast.FunctionDef):
            return None
        beside = (
            each for each in self._functions if not each.file and "." not in each.qualified_name
        )
        named = [each.node for each in beside if re.search("predict|classify", each.node.name)]
        for node in sorted(named, key=lambda node: len(node.name)):
            needed = [name for name, default in parameters(node).items() if default is None]
            rows = [name for name in needed if ROWS.match(name) or QUERY.match(name)]
            if rows and node is not fit and fit.name not in called_names(node):
                return node.name, rows[-1], [name for name in needed if name != rows[-1]]
        return None


plan_of = lru_cache(maxsize=16)(Plan)


def _functions(file: int, node: ast.AST, prefix: str = "") -> Iterator[Function]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef):
            yield Function(file, prefix + child.name, child)
            yield from _functions(file, child, f"{prefix}{child.name}.<locals>.")
        elif isinstance(child, ast.ClassDef):
            yield from _functions(file, child, f"{prefix}{child.name}.")


def _own_parts(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.Lambda | ast.ClassDef):
            yield child
            yield from _own_parts(child)


def _loops(node: ast.AST) -> Iterator[Loop]:
    """The outermost ones inside it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Loop):
            yield child
        elif not isinstance(child, ast.FunctionDef | ast.ClassDef):
            yield from _loops(child)
