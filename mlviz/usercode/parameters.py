"""Makes settings of an entry's parameters, and the arguments of a call from those settings."""

import ast
import re
from contextlib import suppress
from dataclasses import field, make_dataclass, replace
from typing import Annotated, Any, NamedTuple

import numpy as np

from mlviz.algorithms.settings import TASK, Choice, Flag, Number, Setting, Text
from mlviz.data.sample import Sample
from mlviz.immutable import immutable
from mlviz.usercode.entries import parameters
from mlviz.usercode.plan import QUERY, Plan

USUAL_SECONDS = 30.0
RATE = re.compile(r"(lr|learn(ing)?_?rate|l_?rate|rate|alpha|eta0?|step(_?size)?)$", re.I)
CLUSTERS = re.compile(r"(k|(n|num|number)_?(of_)?(clusters|components|centroids|centers))$", re.I)
ITERATIONS = re.compile(r"iter|epoch|steps|rounds|passes|^T$", re.I)
REAL = re.compile(r"(C|lam\w*|reg\w*|tol\w*|eps\w*|sigma|gamma|bandwidth|momentum|thresh\w*)$")
CENTROIDS = re.compile(r"(init\w*_)?(centroids|centers|centres|means|mus?)(_?(0|init|in))?$", re.I)
WEIGHTS = re.compile(r"(init\w*_)?(w|weights|theta|beta|coefs?|params)(_?(0|init|in))?$", re.I)
BIAS = re.compile(r"(init\w*_)?(b|bias|intercept)(_?(0|init|in))?$")
SIGNED = re.compile(r"sign\(|\b(y\w*|t|label|target)(\[\w+\])? \* \(|else -1|, 1, -1\)")
CONVERTS = re.compile(r"where\(y\w* .{2,6}, (-1, 1|1, -1)\)|2 \* y\w* - 1|y\w* \* 2 - 1")
ADDS_ONES = re.compile(r"ones|insert|\[1(\.0)?\] \+|\+ \[1(\.0)?\]|\[1:\]|\[:-1\]|bias|intercept")
METHODS = {
    "none": "nothing",
    "k-means": "k-means",
    "linear": "linear regression",
    "logistic": "logistic regression",
    "perceptron": "perceptron",
}
LABELS = Choice(
    "Classes in y",
    "Predictions of −1 and +1 are understood either way.",
    options={"zero-one": "0, 1, …", "signed": "−1, +1"},
    main=True,
    public=False,
    when={"task": ("classification",)},
)
ONES = Flag("X starts with a column of ones", "For code that expects a bias column.", public=False)
FLAT = Flag("One feature comes as a vector", "With shape (n,), and not (n, 1).", public=False)
TIME_LIMIT = Number(
    "Time limit (seconds)", "The code is then stopped.", slider=(1, 300), log=True, public=False
)
COMPARISON = Choice("", "The built-in method to compare with.", options=METHODS, public=False)
DRAWN_AS = Text("", "Variables whose picture has been corrected.", longest=4000, public=False)
# mlviz reads these by name, so a parameter that has one of them keeps its default.
RESERVED = {
    *("task", "categorical", "given_labels", "given_ones", "time_limit", "compared_with"),
    *("given_flat", "drawn_as"),
}


@immutable(kw_only=True)
class Literal(Text):
    """A list or a tuple, written as in Python. It is read as data."""

    def accepts(self) -> str:
        return "a list of numbers, such as [4, 2]"

    def tidy(self, value: Any) -> str:
        text = super().tidy(value if isinstance(value, str) else repr(value))
        try:
            ast.literal_eval(text)
        except (SyntaxError, MemoryError, RecursionError):
            raise ValueError from None
        return text


class Parameter(NamedTuple):
    name: str
    of_construction: bool  # or else of the call that trains
    setting: Setting | None  # None for one that is made from the data
    default: Any = None


def parameters_of(plan: Plan) -> tuple[Parameter, ...]:
    if (entry := plan.entry) is None:
        return ()
    constructing: dict[str, Any] = parameters(entry.init) if entry.init else {}
    if isinstance(entry.node, ast.Call):
        constructing = {each.arg: each.value for each in entry.node.keywords if each.arg}
    training = list(parameters(entry.fit).items())[1 + entry.supervised :] if entry.fit else []
    if entry.style == "class":
        training = [each for each in training if each[0] != "y"]
    given = [(*each, True) for each in constructing.items()] + [(*e, False) for e in training]
    found = (_parameter(plan, *each) for each in given if each[0] not in RESERVED)
    return tuple(each for each in found if each)


def _parameter(plan: Plan, name: str, node: ast.expr | None, constructs: bool) -> Parameter | None:
    is_array = any(pattern.match(name) for pattern in (CENTROIDS, WEIGHTS, QUERY))
    if node is None and (is_array or re.match(r"(n|num)_?(features|classes|inputs)$|dim$", name)):
        return Parameter(name, constructs, None)
    try:
        value = _guess(name) if node is None else _constant(plan, node)
    except ValueError:
        return None
    if (value is None and is_array) or (setting := _setting(name, value)) is None:
        return None
    if node is None:
        setting = replace(setting, help="Your code gives no default, so this one is a guess.")
    with suppress(ValueError):
        return Parameter(name, constructs, setting, setting.check(name, value))
    return None


def _constant(plan: Plan, node: ast.expr) -> Any:
    """A literal, or the name of one at the top of the file."""
    for statement in getattr(plan.texts[0].tree, "body", ()) if isinstance(node, ast.Name) else ():
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == node.id:  # type: ignore[attr-defined]
            return ast.literal_eval(statement.value)
    return ast.literal_eval(node)


def _guess(name: str) -> float:
    guesses = (RATE, 0.05), (CLUSTERS, 3), (ITERATIONS, 100), (BIAS, 0.0)
    others = {"tol": 1e-4, "lam": 0.01, "reg": 0.01, "eps": 0.5, "max": 3, "dep": 3, "min": 2}
    known = (value for pattern, value in guesses if pattern.search(name))
    return next(known, others.get(name[:3].lower(), 1))


def _setting(name: str, value: Any) -> Setting | None:
    help = "A parameter of your code."
    if isinstance(value, bool):
        return Flag(name, help)
    if isinstance(value, str):
        return Text(name, help)
    if isinstance(value, list | tuple):
        return Literal(label=name, help=help)
    if value is None:
        whole = not (RATE.match(name) or REAL.match(name))
        return Number(name, help, slider=(1, 10), whole=whole, least=-1e12, none="none")
    if not isinstance(value, int | float):
        return None
    whole = isinstance(value, int) and not (
        RATE.match(name) or REAL.match(name) or BIAS.match(name)
    )
    size, log = abs(value), value > 20 if whole else value > 0
    slider = (min(value, 1), max(2 * size, 10)) if whole else (-2 * size or -1, 2 * size or 1)
    if log:
        slider = (1, 10 * size) if whole else (size / 100, size * 100)
    return Number(name, help, slider=slider, log=log, whole=whole, least=-1e12)


def params_class(plan: Plan, own: tuple[Parameter, ...]) -> type:
    settings = {each.name: each for each in own if each.setting}
    listed: list[tuple[str, Any, Any]] = [
        (name, replace(each.setting, main=n < 5 and each.default is not None), each.default)  # type: ignore[type-var]
        for n, (name, each) in enumerate(settings.items())
    ]
    if any(CENTROIDS.match(each.name) for each in own if not each.setting) and not any(
        map(CLUSTERS.match, settings)
    ):
        listed.insert(0, ("k", replace(_setting("k", 3), main=True), 3))  # type: ignore[type-var]
    if (entry := plan.entry) and entry.supervised:
        signed = SIGNED.search(plan.code) and not CONVERTS.search(plan.code)
        needs_weights = any(WEIGHTS.match(each.name) for each in own if not each.setting)
        has_bias = ADDS_ONES.search(plan.code) or any(BIAS.match(each.name) for each in own)
        listed += [
            ("task", replace(TASK, public=False), list(TASK.options)[plan.regresses]),
            ("given_labels", LABELS, "signed" if signed else "zero-one"),
            ("given_flat", FLAT, plan.takes_a_vector),
            ("given_ones", ONES, needs_weights and not has_bias),
        ]
    listed += [
        ("compared_with", COMPARISON, "none"),
        ("time_limit", TIME_LIMIT, USUAL_SECONDS),
        ("drawn_as", DRAWN_AS, ""),
    ]
    fields = [(name, Annotated[Any, each], field(default=usual)) for name, each, usual in listed]
    return make_dataclass("Params", fields, frozen=True)


def rows_for(params: Any, X: Any) -> Any:
    """As the code is given them."""
    if getattr(params, "given_ones", False):
        return np.ascontiguousarray(np.column_stack([np.ones(len(X)), X]))
    is_flat = getattr(params, "given_flat", False) and X.shape[1] == 1
    return np.ascontiguousarray(X[:, 0] if is_flat else X)


def targets_for(params: Any, data: Sample) -> Any:
    if data.regression:
        return data.y
    return 2 * data.y - 1 if params.given_labels == "signed" else data.y


def argument(parameter: Parameter, params: Any, data: Sample, seed: int) -> Any:
    if parameter.setting is not None:
        value = getattr(params, parameter.name)
        return ast.literal_eval(value) if isinstance(parameter.setting, Literal) else value
    X, name = rows_for(params, data.X), parameter.name
    if CENTROIDS.match(name):
        k = next(value for key, value in vars(params).items() if CLUSTERS.match(key)) or 3
        return X[data.draw(np.random.default_rng(seed), np.ones(len(X)), max(k, 1))]
    if WEIGHTS.match(name):
        return np.zeros(X[0].size)
    return X if QUERY.match(name) else len(data.classes) if "classes" in name else X[0].size
