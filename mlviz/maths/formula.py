"""A formula: a symbol, the expression that defines it, and what the code made of the same thing."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.maths.code import text_of, value_of
from mlviz.maths.expressions import Expr, Over, Symbol
from mlviz.maths.index import Index


class Formula(Symbol):
    """Its value is always evaluated from `expr`. In later formulas it stands as its symbol.

    `computed` is what `fit` got: a variable from `now.code`, or what the model gives when asked.
    It is never shown, and is there for the tests to compare with. A formula may go without, if
    it leads to one that has it.

    `over` orders the subscripts as the axes of `computed`. `each` works a line for every value of
    one of them. `tolerance` is for code that computes in single precision or by iteration.
    """

    def __init__(
        self,
        tex: str,
        meaning: str,
        expr: Expr,
        computed: Any = None,
        *,
        over: Over | None = None,
        each: Index | None = None,
        labels: Sequence[str] = (),
        tolerance: float = 1e-7,
    ) -> None:
        order = expr.over if over is None else over if isinstance(over, tuple) else (over,)
        if set(order) != set(expr.over):
            letters = ", ".join(index.letter for index in expr.over) or "no subscript"
            raise ValueError(f"The expression for {tex} runs over {letters}.")
        super().__init__(tex, meaning, expr.arranged(order), order, labels=labels, among=expr.among)
        self.expr, self.each, self.tolerance, self.code = expr, each, tolerance, text_of(computed)
        self.computed = None if computed is None else np.asarray(value_of(computed), dtype=float)
