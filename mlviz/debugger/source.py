"""The code as a student sees it: the functions under way, without their types and docstrings."""

import ast
import linecache
import re
from dataclasses import replace
from functools import cache
from textwrap import dedent
from types import CodeType
from typing import NamedTuple

from mlviz.debugger.recorder import Site
from mlviz.immutable import immutable

TOOL_COMMENT = re.compile(r"\s*# (type: ignore|noqa|fmt:).*")


class Statement(NamedTuple):
    lines: range  # of a loop or an `if`, only its heading
    yields: bool
    returns: bool
    conditional: bool  # it is under an `if`, or in a `while` that may not go round
    guards: range  # the lines that run if its condition holds


@immutable
class Function:
    lines: dict[int, str]  # by their numbers in the file
    statements: dict[int, Statement]  # by each of their lines


@immutable
class Listing:
    lines: tuple[str, ...]
    highlighted: range
    innermost: int  # the line at which the last function begins
    skipped: frozenset[int] = frozenset()  # lines of that block in a branch that was not taken
    # Of the user's own code, which is listed whole, with its line numbers:
    file: str = ""
    shapes: tuple[tuple[int, str], ...] = ()  # that a line has made
    warnings: tuple[tuple[int, str], ...] = ()

    @property
    def block(self) -> str:
        return dedent("\n".join(self.lines[n] for n in self.highlighted))


@cache
def _definitions(file: str) -> dict[int, ast.FunctionDef]:
    nodes = ast.walk(ast.parse("".join(linecache.getlines(file))))
    return {
        min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)]): node
        for node in nodes
        if isinstance(node, ast.FunctionDef)
    }


@cache
def function_of(code: CodeType) -> Function:
    node = _definitions(code.co_filename)[code.co_firstlineno]
    source = linecache.getlines(code.co_filename)
    last = node.end_lineno or node.lineno
    heading = (*ast.walk(node.args), node.returns)
    heading_end = max(node.lineno, *(getattr(part, "end_lineno", 0) for part in heading))
    lines = {node.lineno: f"def {node.name}({_parameters(node.args)}):"}
    for number in range(heading_end + 1, last + 1):
        lines[number] = TOOL_COMMENT.sub("", source[number - 1].rstrip())[node.col_offset :]
    if lines.get(heading_end + 1, "").startswith(")"):
        del lines[heading_end + 1]
    statements: dict[int, Statement] = {}
    choices = (part for part in ast.walk(node) if isinstance(part, ast.If | ast.While))
    branches = ((*c.body, *c.orelse) for c in choices if isinstance(c, ast.If) or not _yields(c))
    conditional = {inner for branch in branches for part in branch for inner in ast.walk(part)}
    for part in ast.walk(node):
        if not isinstance(part, ast.stmt) or part is node:
            continue
        body = getattr(part, "body", None)
        span = range(part.lineno, (part.end_lineno or 0) + 1)
        if body:
            tests = (child for child in ast.iter_child_nodes(part) if isinstance(child, ast.expr))
            ends = (child.end_lineno or 0 for child in tests)
            span = range(part.lineno, max(ends, default=part.lineno) + 1)
        guards = range(0)
        if isinstance(part, ast.If | ast.While) and not isinstance(part.test, ast.Constant):
            guards = range(part.body[0].lineno, (part.body[-1].end_lineno or 0) + 1)
        yields, returns = not body and _yields(part), isinstance(part, ast.Return)
        statements |= dict.fromkeys(
            span, Statement(span, yields, returns, part in conditional, guards)
        )
        if _is_for_tools(part):
            lines = {number: text for number, text in lines.items() if number not in span}
        elif isinstance(part, ast.AnnAssign):
            lines[part.lineno] = re.sub(r": .*? = ", " = ", lines[part.lineno], count=1)
    return Function(_without_gap(lines, node.lineno), statements)


def _yields(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Yield | ast.YieldFrom) for part in ast.walk(node))


def _parameters(arguments: ast.arguments) -> str:
    listed = [argument.arg for argument in arguments.args]
    for n, default in enumerate(arguments.defaults, start=len(listed) - len(arguments.defaults)):
        listed[n] += f"={ast.unparse(default)}"
    return ", ".join([*listed, *(argument.arg for argument in arguments.kwonlyargs)])


def _is_for_tools(part: ast.stmt) -> bool:
    """A docstring, an assertion or a declaration with no value."""
    if isinstance(part, ast.Expr):
        return isinstance(part.value, ast.Constant)
    return isinstance(part, ast.Assert) or (isinstance(part, ast.AnnAssign) and not part.value)


def _without_gap(lines: dict[int, str], heading: int) -> dict[int, str]:
    first = next((number for number, text in lines.items() if text and number > heading), heading)
    return {number: text for number, text in lines.items() if not heading < number < first}


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def block_of(code: CodeType, line: int) -> range:
    """From the comment that opens a `yield`'s paragraph to the `yield`, past any deeper ones."""
    lines, first = function_of(code).lines, line
    depth, commented = _indent(lines[line]), False
    for number in sorted((n for n in lines if n < line), reverse=True)[:-1]:
        text = lines[number]
        is_comment = text.lstrip().startswith("#") and _indent(text) <= depth
        earlier_yield = text.lstrip().startswith("yield ") and _indent(text) <= depth
        if not text or earlier_yield or (commented and not is_comment):
            break
        first, commented, depth = number, is_comment, min(depth, _indent(text))
    return range(first, line + 1)


@cache
def listing_of(site: Site, one_statement: bool = False) -> Listing:
    lines: list[str] = []
    for code, _ in site:
        lines += [""] * bool(lines)
        innermost = len(lines)
        lines += function_of(code).lines.values()
    code, line = site[-1]
    function = function_of(code)
    ran = function.statements[line].lines if one_statement else block_of(code, line)
    lit = [n for n, number in enumerate(function.lines, start=innermost) if number in ran]
    return Listing(tuple(lines), range(lit[0], lit[-1] + 1), innermost)


@cache
def branches_in(site: Site) -> tuple[range, ...]:
    """The statements of the highlighted block that may not have run."""
    code, line = site[-1]
    statements = function_of(code).statements
    found = (statements[n] for n in block_of(code, line)[:-1] if n in statements)
    return tuple(dict.fromkeys(each.lines for each in found if each.conditional))


def as_it_ran(site: Site, ran: tuple[tuple[CodeType, int], ...]) -> Listing:
    """What ran before the block last began, such as the end of a loop's last pass, is left out."""
    listing, (code, line) = listing_of(site), site[-1]
    function = function_of(code)
    first = next(n for n in block_of(code, line) if n in function.statements)
    if (code, first) in ran and not re.match(r"\s*(for|while) ", function.lines[first]):
        ran = ran[-1 - ran[::-1].index((code, first)) :]
    unused = [lines for lines in branches_in(site) if not any((code, n) in ran for n in lines)]
    numbered = enumerate(function.lines, start=listing.innermost)
    skipped = {n for n, number in numbered if any(number in lines for lines in unused)}
    # An `else` is no statement, and goes with the first one under it.
    skipped |= {n - 1 for n in skipped if listing.lines[n - 1].strip() == "else:"}
    return replace(listing, skipped=frozenset(skipped))
