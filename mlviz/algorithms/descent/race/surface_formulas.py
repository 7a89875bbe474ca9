"""A surface and its partial derivatives as formulas, by the rules of calculus.

The descent gets its gradient another way, from dual numbers, so each checks the other.
"""

import ast
from collections.abc import Callable

import numpy as np

from mlviz.data.formula import CONSTANTS, syntax_of
from mlviz.maths import Constant, Expr, Symbol, absolute, exp, function, ln, sign, sqrt, tanh

sin, cos, tan = function(r"\sin", np.sin), function(r"\cos", np.cos), function(r"\tan", np.tan)
# Each function beside its derivative.
FUNCTIONS: dict[str, tuple[Callable[[Expr], Expr], Callable[[Expr], Expr]]] = {
    "sin": (sin, cos),
    "cos": (cos, lambda a: -sin(a)),
    "tan": (tan, lambda a: 1 / cos(a) ** 2),
    "tanh": (tanh, lambda a: 1 - tanh(a) ** 2),
    "exp": (exp, exp),
    "log": (ln, lambda a: 1 / a),
    "sqrt": (sqrt, lambda a: 1 / (2 * sqrt(a))),
    "abs": (absolute, sign),
}
Slope = Expr | None  # None is 0
ONE = Constant(1)


def height_of(formula: str, x: Symbol, y: Symbol) -> Expr:
    return _with_slope(syntax_of(formula), {"x": x, "y": y}, "")[0]


def slope_of(formula: str, x: Symbol, y: Symbol, by: str) -> Expr:
    return _with_slope(syntax_of(formula), {"x": x, "y": y}, by)[1] or Constant(0)


def _times(a: Slope, b: Slope) -> Slope:
    if a is None or b is None:
        return None
    if a is ONE or b is ONE:
        return b if a is ONE else a
    if isinstance(a, Constant) and isinstance(b, Constant):
        return Constant(float(a.value * b.value))
    return b * a if isinstance(b, Constant) else a * b


def _plus(a: Slope, b: Slope) -> Slope:
    return a + b if a and b else a or b


def _minus(a: Slope, b: Slope) -> Slope:
    if b is None:
        return a
    return a - b if a else Constant(-float(b.value)) if isinstance(b, Constant) else -b


def _with_slope(node: ast.expr, names: dict[str, Symbol], by: str) -> tuple[Expr, Slope]:
    match node:
        case ast.Constant(value=int() | float() as number):
            return Constant(number), None
        case ast.Name(id=name) if name in names:
            return names[name], ONE if name == by else None
        case ast.Name(id=name):
            return Symbol({"pi": r"\pi"}.get(name, name), "the constant", CONSTANTS[name]), None
        case ast.UnaryOp(op=op, operand=operand):
            a, da = _with_slope(operand, names, by)
            return (a, da) if isinstance(op, ast.UAdd) else (_minus(None, a) or a, _minus(None, da))
        case ast.Call(func=ast.Name(id=name), args=[inner]):
            (a, da), (value, derivative) = _with_slope(inner, names, by), FUNCTIONS[name]
            return value(a), _times(derivative(a), da)
    assert isinstance(node, ast.BinOp)
    return _binary(node.op, *_with_slope(node.left, names, by), *_with_slope(node.right, names, by))


def _binary(op: ast.operator, a: Expr, da: Slope, b: Expr, db: Slope) -> tuple[Expr, Slope]:
    match op:
        case ast.Add():
            return a + b, _plus(da, db)
        case ast.Sub():
            return a - b, _minus(da, db)
        case ast.Mult():
            return a * b, _plus(_times(da, b), _times(a, db))
        case ast.Div():
            return a / b, _minus(da and da / b, db and (_times(a, db) or a) / b**2)
    lowered = Constant(float(b.value) - 1) if isinstance(b, Constant) else b - 1
    power = a if isinstance(lowered, Constant) and lowered.value == 1 else a**lowered
    by_base = None if isinstance(b, Constant) and not b.value else _times(b * power, da)
    return a**b, _plus(by_base, _times(a**b * ln(a), db))
