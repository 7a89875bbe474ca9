"""Evaluates printed LaTeX arithmetic as a student would, knowing nothing of how it was made."""

import re

import numpy as np

TOKEN = re.compile(
    r"\\begin\{bmatrix\}|\\end\{bmatrix\}|\\(?:left|right)(?:\\\||[()\[\]|])|\\log_2"
    r"|\\(?:operatorname|text)\{[^}]*\}|\\[a-zA-Z]+|\\\\|\d+(?:\.\d+)?|[^\s\\]"
)
FUNCTIONS = {
    r"\exp": np.exp,
    r"\ln": np.log,
    r"\log_2": np.log2,
    r"\sin": np.sin,
    r"\cos": np.cos,
    r"\tanh": np.tanh,
    r"\sigma": lambda z: 1 / (1 + np.exp(-z)),
    r"\det": np.linalg.det,
    r"\max": lambda *values: np.max(np.broadcast_arrays(*values), axis=0),
    r"\min": lambda *values: np.min(np.broadcast_arrays(*values), axis=0),
    r"\operatorname{ReLU}": lambda z: np.maximum(z, 0),
    r"\operatorname{sign}": np.sign,
    r"\operatorname{clip}": np.clip,
    "I": lambda test: test * 1.0,
}
COMPARISONS = {
    "=": np.equal,
    r"\ne": np.not_equal,
    "<": np.less,
    r"\le": np.less_equal,
    ">": np.greater,
    r"\ge": np.greater_equal,
}
ENDS = {"+", "-", "}", ",", "&", "\\\\", r"\end{bmatrix}", "", *COMPARISONS}


class Unreadable(Exception):
    """It has dots for entries left out, or a function that a calculator lacks."""


def evaluate(latex):
    reader = Reader(latex)
    with np.errstate(all="ignore"):
        value = reader.sum()
    assert not reader.tokens, f"{reader.tokens} is left over in {latex}"
    return np.asarray(value, dtype=float)


class Reader:
    """Vectors are matrices of one column."""

    def __init__(self, latex):
        self.tokens = TOKEN.findall(latex.replace(r"\,", " ").replace(r",\ ", ","))

    def peek(self):
        return self.tokens[0] if self.tokens else ""

    def take(self, *expected):
        return self.tokens.pop(0) if not expected or self.peek() in expected else None

    def sum(self):
        value = -self.product() if self.take("-") else self.product()
        while sign := self.take("+", "-"):
            value = value + self.product() * (1 if sign == "+" else -1)
        if comparison := self.take(*COMPARISONS):
            return COMPARISONS[comparison](value, self.sum())
        return value

    def product(self):
        value = self.power()
        while self.peek() not in ENDS and not self.peek().startswith(r"\right"):
            sign, other = self.take(r"\times", r"\cdot", r"\odot"), self.power()
            if sign == r"\cdot":
                value = (value.T @ other).item()
            elif np.ndim(value) and np.ndim(other) and sign != r"\odot":
                value = value @ other
            else:  # by convention, 0 log 0 is 0
                value = np.where(np.equal(value, 0), 0, value * other)[()]
        return value

    def group(self):
        assert self.take("{")
        value = self.sum()
        assert self.take("}")
        return value

    def power(self):
        value = self.atom()
        if not self.take("^"):
            return value
        if self.tokens[1] == r"\top":
            del self.tokens[:3]
            return value.T
        exponent = self.group()
        if np.ndim(value) and value.shape[0] == value.shape[1] > 1 and exponent == -1:
            return np.linalg.inv(value)
        return np.float_power(value, exponent)

    def atom(self):
        if self.peek() == "{":
            return self.group()
        token = self.take()
        if token[0].isdigit() or token == r"\infty":
            return np.float64(token.replace(r"\infty", "inf"))
        if token == r"\frac":
            return self.group() / self.group()
        if token == r"\sqrt":
            return np.sqrt(self.group())
        if token == r"\underbrace":
            value = self.group()
            del self.tokens[:4]
            return value
        if token == r"\begin{bmatrix}":
            return self.matrix()
        if token in FUNCTIONS:
            self.take()
            return FUNCTIONS[token](*self.fenced())
        if token.startswith(r"\left"):
            (value,) = self.fenced()
            return self.measured(value, token.removeprefix(r"\left"))
        raise Unreadable(token)

    def fenced(self):
        values = [self.sum()]
        while self.take(","):
            values.append(self.sum())
        assert self.take().startswith(r"\right")
        return values

    def measured(self, value, fence):
        if fence != r"\|":
            return np.abs(value) if fence == "|" else value
        kind = "".join(self.take() for _ in range(3)) if self.take("_") else ""
        return np.abs(value).sum() if kind == "{1}" else np.sqrt(np.sum(value**2))

    def matrix(self):
        rows = [[self.sum()]]
        while (token := self.take()) != r"\end{bmatrix}":
            rows += [[]] * (token == "\\\\")
            rows[-1] = [*rows[-1], self.sum()]
        return np.array(rows)
