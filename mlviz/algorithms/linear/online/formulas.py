"""The symbols of a linear classifier at one step, and the formulas of its margins."""

from mlviz.algorithms.linear.online.classifier import Now, margins
from mlviz.maths import Expr, Formula, Symbol, total


class Terms:
    """`w` and `b` are as they were `before` the step, where the step changes them."""

    def __init__(self, now: Now, before: bool = False) -> None:
        self.now, self.names = now, now.data.feature_names
        code, when = (now.code.before, " before this step") if before else (now.code, "")
        self.w = Symbol("w", f"the weights{when}", code.w, labels=self.names)
        self.b = Symbol("b", f"the intercept{when}", code.b)
        self.n = Symbol("n", "the number of rows", len(now.rows))

    def visited(self) -> tuple[Symbol, Symbol]:
        """The x and y of row i."""
        code, i = self.now.code, self.now.state.i
        x = Symbol("x_i", "the row being visited", code.X[i], labels=self.names)
        return x, Symbol("y_i", "its class, as −1 or +1", code.y[i])

    def every_row(self) -> tuple[Symbol, Symbol]:
        code, i = self.now.code, self.now.rows
        x = Symbol("x", "the row", code.X, i, labels=self.names)
        return x, Symbol("y", "its class, as −1 or +1", code.y, i)

    def margin(self) -> Formula:
        x, y = self.visited()
        return Formula("m_i", "functional margin", y * (self.w @ x + self.b), self.now.code.margin)

    def margins(self) -> Formula:
        x, y = self.every_row()
        return Formula("m", "functional margin", y * (self.w @ x + self.b), margins(self.now.state))

    def mean(self, term: Expr) -> Expr:
        return 1 / self.n * total(self.now.rows, term)

    def updated(self, w: Expr, b: Expr) -> tuple[Formula, Formula, Formula]:
        """The new weights and intercept, and the margin that they give row i."""
        code, state, (x, y) = self.now.code, self.now.state, self.visited()
        new_w = Formula(r"w^{\text{new}}", "new weights", w, code.w, labels=self.names)
        new_b = Formula(r"b^{\text{new}}", "new intercept", b, code.b)
        margin, computed = y * (new_w @ x + new_b), margins(state)[state.i]
        return new_w, new_b, Formula(r"m_i^{\text{new}}", "the row's new margin", margin, computed)
