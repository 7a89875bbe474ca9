"""Arithmetic in x and y, with exact gradients.

The text is parsed to a syntax tree and rebuilt from the operations listed here. It is never
executed, and anything else in it is refused.
"""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

MAX_LENGTH = 200

# A value with its derivatives by x and by y. Each is a number or an array.
Dual = tuple[Any, Any, Any]

CONSTANTS = {"pi": np.pi, "e": np.e}

# Each function beside its derivative.
FUNCTIONS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "sin": (np.sin, np.cos),
    "cos": (np.cos, lambda a: -np.sin(a)),
    "tan": (np.tan, lambda a: 1 / np.cos(a) ** 2),
    "tanh": (np.tanh, lambda a: 1 - np.tanh(a) ** 2),
    "exp": (np.exp, np.exp),
    "log": (np.log, lambda a: 1 / a),
    "sqrt": (np.sqrt, lambda a: 0.5 / np.sqrt(a)),
    "abs": (np.abs, np.sign),
}


def _add(a: Dual, b: Dual) -> Dual:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def _subtract(a: Dual, b: Dual) -> Dual:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def _multiply(a: Dual, b: Dual) -> Dual:
    return a[0] * b[0], a[1] * b[0] + a[0] * b[1], a[2] * b[0] + a[0] * b[2]


def _divide(a: Dual, b: Dual) -> Dual:
    ratio = a[0] / b[0]
    return ratio, (a[1] - ratio * b[1]) / b[0], (a[2] - ratio * b[2]) / b[0]


def _fixed_power(a: Dual, b: Dual) -> Dual:
    slope = b[0] * a[0] ** (b[0] - 1) if b[0] else 0.0
    return a[0] ** b[0], slope * a[1], slope * a[2]


def _power(a: Dual, b: Dual) -> Dual:
    value, log = a[0] ** b[0], np.log(a[0])
    slope = b[0] * a[0] ** (b[0] - 1)
    return value, slope * a[1] + value * log * b[1], slope * a[2] + value * log * b[2]


OPERATORS = {
    ast.Add: _add,
    ast.Sub: _subtract,
    ast.Mult: _multiply,
    ast.Div: _divide,
    ast.Pow: _power,
}


@dataclass(frozen=True, eq=False)
class Term:
    at: Callable[[Any, Any], Dual]
    varies: bool = True


def syntax_of(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"The formula is longer than {MAX_LENGTH} characters.")
    source = " ".join(text.split()).lower()
    for written, meant in (("^", "**"), ("²", "**2"), ("³", "**3"), ("−", "-"), ("×", "*")):
        source = source.replace(written, meant)
    if "log" not in source:  # in log(x+1,2) the comma may be meant to give a base
        source = re.sub(r"(?<=\d),(?=\d)", ".", source)
    try:
        if "#" in source:  # Python would drop the rest as a comment
            raise SyntaxError
        return ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        raise ValueError(
            f"Cannot read the formula {text!r}. Check its brackets, and write every product "
            "with *, as in x^2 + 10*y^2."
        ) from None


def parse(text: str) -> Callable[[Any, Any], Dual]:
    """Returns a function from (x, y) to (value, d/dx, d/dy). Raises ValueError with the cause."""
    term = _build(syntax_of(text))
    if not term.varies:
        raise ValueError("The formula uses neither x nor y, so it has no slope.")
    return term.at


def _build(node: ast.expr) -> Term:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return _constant(number)
        case ast.Name(id="x"):
            return Term(lambda x, y: (x, 1.0, 0.0))
        case ast.Name(id="y"):
            return Term(lambda x, y: (y, 0.0, 1.0))
        case ast.Name(id=name) if name in CONSTANTS:
            return _constant(CONSTANTS[name])
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _build(operand)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return _combine(_multiply, _constant(-1), _build(operand))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            return _combine(OPERATORS[type(op)], _build(left), _build(right))
        case ast.Call(func=ast.Name(id=name), args=[inner], keywords=[]) if name in FUNCTIONS:
            return _call(name, _build(inner))
    raise ValueError(
        f"A formula cannot contain {ast.unparse(node)!r}. It may use x, y, numbers, + - * / ^, "
        f"{', '.join([*CONSTANTS, *FUNCTIONS])}."
    )


def _constant(number: float) -> Term:
    dual = np.float64(number), 0.0, 0.0
    return Term(lambda x, y: dual, varies=False)


def _combine(operator: Callable[[Dual, Dual], Dual], a: Term, b: Term) -> Term:
    # The general rule takes log(a), which a negative base does not have.
    if operator is _power and not b.varies:
        operator = _fixed_power
    return _folded(Term(lambda x, y: operator(a.at(x, y), b.at(x, y)), a.varies or b.varies))


def _call(name: str, inner: Term) -> Term:
    function, derivative = FUNCTIONS[name]

    def chain_rule(x: Any, y: Any) -> Dual:
        value, by_x, by_y = inner.at(x, y)
        slope = derivative(value)
        return function(value), slope * by_x, slope * by_y

    return _folded(Term(chain_rule, inner.varies))


def _folded(term: Term) -> Term:
    if term.varies:
        return term
    with np.errstate(all="ignore"):
        return _constant(term.at(0.0, 0.0)[0])
