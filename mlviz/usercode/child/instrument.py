"""Puts calls of the recorder's hooks into a file's syntax tree. Line numbers stay as they were.

Unlike `sys.settrace`, this leaves an inner loop at nearly its full speed: a statement calls its
hook only the first time that it runs in a step.
"""

import ast
import re
from typing import Any

from mlviz.usercode.wire import FILE, LINE

CHECKED = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Eq: "eq",
    ast.NotEq: "ne",
}  # fmt: skip
NEW_AXIS = re.compile(r"None|newaxis|reshape|keepdims|expand_dims|\.T\b")
PAIRWISE = re.compile(r"dist|kernel|gram|pair|outer|^K$|^D2?$|^d2$|^sq", re.IGNORECASE)


def _hook(name: str, *arguments: Any) -> ast.Call:
    given = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
    return ast.Call(ast.Name(f"__{name}__", ast.Load()), given, [])


def _names_set(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for part in target.elts for name in _names_set(part)]
    plain = target.value if isinstance(target, ast.Attribute) else target
    return [ast.unparse(target)] if isinstance(plain, ast.Name) else []


def _is_meant_pairwise(left: ast.expr, right: ast.expr) -> bool:
    """As `a[:, None] - a` and `a[:, None] - b[None, :]` are."""
    sides = [ast.unparse(side) for side in (left, right)]
    names = [set(re.findall(r"[A-Za-z_]\w*", NEW_AXIS.sub("", side))) - {"np"} for side in sides]
    return names[0] == names[1] or all(re.search("None|newaxis", side) for side in sides)


class Instrumenter(ast.NodeTransformer):
    def __init__(self, file: int, stepping: str, lines: tuple[int, ...]) -> None:
        """`lines` are those of the loop, or of the functions, that make the steps in this file."""
        self._file, self._stepping, self._lines = file, stepping, lines
        self._in_function = self._pairwise = False

    def _key(self, node: ast.stmt | ast.expr) -> int:
        return self._file * FILE + node.lineno * LINE + min(node.col_offset, LINE - 3)

    def _note(self, node: ast.stmt, names: list[str], outcome: bool | None = None) -> ast.stmt:
        key = self._key(node) + (0 if outcome is None else 1 + outcome)
        unseen = ast.Compare(ast.Constant(key), [ast.NotIn()], [ast.Name("__seen__", ast.Load())])
        values = (ast.parse(name, mode="eval").body for name in names)
        call = ast.Expr(_hook("ran", key, outcome, tuple(names), *values))
        return self._at(node, ast.If(unseen, [call], []))

    def _at(self, node: ast.stmt, added: ast.stmt) -> ast.stmt:
        for part in ast.walk(added):
            ast.copy_location(part, node)
            vars(part).update(end_lineno=node.lineno, end_col_offset=node.col_offset)
        return added

    def _guarded(self, node: ast.stmt, body: list[ast.stmt], hook: str) -> ast.stmt:
        """The hook is called however the body is left, unless by an exception."""
        failing = [ast.Expr(_hook("failing")), ast.Raise()]
        handler = ast.ExceptHandler(None, None, failing)
        guarded: Any = self._at(node, ast.Try([], [handler], [], [ast.Expr(_hook(hook))]))
        guarded.body = body
        return guarded  # type: ignore[no-any-return]

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        if any("jit" in ast.unparse(decorator) for decorator in node.decorator_list):
            return node  # a compiler would not know the hooks
        outer, self._in_function = self._in_function, True
        start = int(ast.get_docstring(node) is not None)
        body = self._block(node.body[start:]) or [self._at(node, ast.Pass())]
        self._in_function = outer
        if self._stepping == "call" and node.lineno in self._lines:
            body = [self._at(node, ast.Expr(_hook("called"))), self._guarded(node, body, "left")]
        node.body[start:] = body
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        outer, self._in_function = self._in_function, False
        self.generic_visit(node)
        self._in_function = outer
        return node

    def _block(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return [made for node in body for made in self._statement(node)]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.AsyncFunctionDef):
            return [self.visit(node)]
        targets = getattr(node, "targets", [getattr(node, "target", None)])
        assigns = not isinstance(node, ast.Delete) and getattr(node, "value", True) is not None
        names = [name for target in targets if target and assigns for name in _names_set(target)]
        self._pairwise = any(map(PAIRWISE.search, names))
        for field, value in ast.iter_fields(node):
            if isinstance(value, ast.expr):
                setattr(node, field, self.visit(value))
        holders: list[Any] = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
        for holder in holders:
            for field in ("body", "orelse", "finalbody"):
                if hasattr(holder, field):
                    setattr(holder, field, self._block(getattr(holder, field)))
        match node:
            case ast.If() | ast.While() | ast.For():
                return self._branching(node, names)
            case ast.Return():
                node.value = _hook("returned", self._key(node), node.value)
                return [node]
            case ast.Break() | ast.Continue():
                return [self._note(node, []), node]
            case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Expr():
                yields = isinstance(node.value, ast.Yield | ast.YieldFrom)
                return [node] if yields else [node, self._note(node, names)]
        return [node]

    def _branching(self, node: ast.If | ast.While | ast.For, names: list[str]) -> list[ast.stmt]:
        tested = not isinstance(node, ast.For)
        node.body.insert(0, self._note(node, names, True if tested else None))
        if tested:
            node.orelse.insert(0, self._note(node, [], False))
        if isinstance(node, ast.If) or self._stepping != "loop" or node.lineno not in self._lines:
            return [node]
        node.body = [self._guarded(node, node.body, "passed")]
        return [self._at(node, ast.Expr(_hook("looping"))), node]

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return self._checked(node, node.op, node.left, node.right)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) > 1:
            return self.generic_visit(node)
        return self._checked(node, node.ops[0], node.left, node.comparators[0])

    def _checked(self, node: Any, operator: ast.AST, left: ast.expr, right: ast.expr) -> ast.AST:
        """Where a column could meet a row by mistake, the hook does the operation and looks."""
        name = CHECKED.get(type(operator))
        constant = isinstance(left, ast.Constant) or isinstance(right, ast.Constant)
        if not (name and self._in_function) or constant or self._pairwise:
            return self.generic_visit(node)
        if _is_meant_pairwise(left, right):
            return self.generic_visit(node)
        texts = ast.unparse(left), ast.unparse(right)
        call = _hook(name, self.visit(left), self.visit(right), (self._key(node), *texts))
        return ast.copy_location(call, node)


def instrumented(source: str, file: int, stepping: str, lines: tuple[int, ...]) -> ast.Module:
    tree = Instrumenter(file, stepping, lines).visit(ast.parse(source))
    return ast.fix_missing_locations(tree)  # type: ignore[no-any-return]
