"""Finds what in a file can be trained, and how it is called, from its syntax alone."""

import ast
import re
import warnings
from functools import lru_cache
from typing import Literal

from mlviz.immutable import immutable

ROWS = re.compile(
    r"(x|xs|data|dataset|points|pts|samples|features|inputs|rows|examples|instances|D)"
    r"(_?(train|tr|data|set|mat|matrix|arr|in|b|raw|vals|values))?$|(train|training|input)_?"
    r"(x|data|features|inputs|set|points)$|data_?points$",
    re.IGNORECASE,
)
TARGETS = re.compile(
    r"(y|ys|t|labels?|targets?|classes|outputs?)(_?(train|tr|true|data|vals|values))?$"
    r"|(train|training|class|true)_?(y|labels|targets|outputs)$",
    re.IGNORECASE,
)
NOT_TRAINING = re.compile(
    r"^_|predict|classify_?point|plot|draw|show|visuali|score|accuracy|evaluate|^test|load|split"
    r"|main|demo|standardi[sz]e|normali[sz]e|sigmoid|softmax|relu|shuffle"
    r"|(^|_)(loss|cost|error|mse|inertia|entropy|gini|distances?)(_?function)?$",
    re.IGNORECASE,
)
ESTIMATORS = re.compile(
    r"Classifier|Regress|^(Linear|Nu)?SV[CR]$|NB$|Perceptron|Discriminant|Ridge|Lasso|ElasticNet"
    r"|[pP]ipeline|SearchCV|NearestCentroid"
)
UNSUPERVISED = re.compile(r"KMeans|Mixture|DBSCAN|Clustering|MeanShift|Birch|OPTICS|PCA|TSNE|ICA")


@immutable(eq=False)
class Entry:
    style: Literal["function", "class", "estimator"]
    node: ast.FunctionDef | ast.ClassDef | ast.Call
    fit: ast.FunctionDef | None  # an estimator's is the library's
    supervised: bool
    init: ast.FunctionDef | None = None


@lru_cache(maxsize=32)
def parsed(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes in the user's strings
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def parameters(function: ast.FunctionDef) -> dict[str, ast.expr | None]:
    """Each with its default. `self` is left out."""
    args = function.args
    positional = [*args.posonlyargs, *args.args]
    defaults = [None] * (len(positional) - len(args.defaults)) + args.defaults + args.kw_defaults
    named = zip([*positional, *args.kwonlyargs], defaults, strict=True)
    return {argument.arg: default for argument, default in named if argument.arg != "self"}


def called_names(node: ast.AST) -> set[str]:
    calls = (part.func for part in ast.walk(node) if isinstance(part, ast.Call))
    return {getattr(call, "id", None) or getattr(call, "attr", "") for call in calls}


def is_estimator(node: ast.expr) -> bool:
    if not isinstance(node, ast.Call) or not re.fullmatch(
        r"[\w.]+", name := ast.unparse(node.func)
    ):
        return False
    name = name.rpartition(".")[2]
    is_class = name[0].isupper() or name == "make_pipeline"
    return is_class and bool(ESTIMATORS.search(name) or UNSUPERVISED.search(name))


@lru_cache(maxsize=32)
def entries_of(source: str) -> dict[str, Entry]:
    """Everything that could be called on the data, helpers included."""
    body, found = tree.body if (tree := parsed(source)) else [], dict[str, Entry]()
    classes = {node.name: node for node in body if isinstance(node, ast.ClassDef)}
    for node in body:
        if isinstance(node, ast.FunctionDef) and ROWS.match(next(iter(parameters(node)), "")):
            found[node.name] = Entry("function", node, node, _takes_targets(node, False))
        elif isinstance(node, ast.ClassDef):
            if (fit := method(node, "fit", classes)) and parameters(fit):
                init = method(node, "__init__", classes)
                found[node.name] = Entry("class", node, fit, _takes_targets(fit, True), init)
        elif isinstance(node, ast.Assign) and isinstance(call := node.value, ast.Call):
            own = ast.unparse(call.func) in classes
            if isinstance(target := node.targets[0], ast.Name) and is_estimator(call) and not own:
                names = " ".join(called_names(call) - {"make_pipeline", "Pipeline"})
                supervised = any(map(ESTIMATORS.search, names.split()))
                found[target.id] = Entry("estimator", call, None, supervised)
    return found


def method(
    node: ast.ClassDef, name: str, classes: dict[str, ast.ClassDef]
) -> ast.FunctionDef | None:
    own = (each for each in node.body[::-1] if isinstance(each, ast.FunctionDef))
    others = {key: each for key, each in classes.items() if each is not node}
    bases = (others[base] for base in map(ast.unparse, node.bases) if base in others)
    inherited = (found for base in bases if (found := method(base, name, others)))
    return next((each for each in own if each.name == name), None) or next(inherited, None)


def _takes_targets(function: ast.FunctionDef, by_position: bool) -> bool:
    """scikit-learn's convention gives a clustering's `fit` a `y=None` that it ignores."""
    given = list(parameters(function).items())
    if len(given) < 2:
        return False
    name, default = given[1]
    used = any(isinstance(part, ast.Name) and part.id == name for part in ast.walk(function))
    if TARGETS.match(name):
        return default is None or (used and ast.unparse(default) == "None")
    return by_position and default is None and len(given) == 2 and name not in ("k", "K")


def candidates(source: str) -> list[str]:
    """Those that look like the file's purpose: no helper of another, and no plot or score."""
    entries = entries_of(source)
    likely = {
        name: entry
        for name, entry in entries.items()
        if entry.style != "function" or not NOT_TRAINING.search(name)
    }
    used = {
        other
        for name, entry in likely.items()
        for other in called_names(entry.node)
        | set(map(ast.unparse, getattr(entry.node, "bases", ())))
        if other != name
    }
    roots = [name for name in likely if name not in used]
    return [name for name in roots if not _is_slight(likely[name])] or roots or list(entries)


def _is_slight(entry: Entry) -> bool:
    """Such as `add_bias(X)`."""
    statements = sum(isinstance(part, ast.stmt) for part in ast.walk(entry.node))
    return entry.style == "function" and not entry.supervised and statements <= 3


def clear_choice(source: str) -> str:
    """ "" if there is none, or there are several."""
    names = candidates(source)
    return names[0] if len(names) == 1 else ""
