"""Reads a Python file or a notebook, with the files beside it that it imports. Nothing is run."""

import ast
import json
import re
import tokenize
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mlviz.algorithms.program import MOST_CHARACTERS, Files, Program
from mlviz.algorithms.settings import unknown
from mlviz.usercode.entries import (
    NOT_TRAINING,
    candidates,
    clear_choice,
    entries_of,
    is_estimator,
    parsed,
)

NO_ENTRY = (
    "{} has nothing to run. mlviz takes a function whose first parameter is a NumPy array with a "
    "name such as X, data or points; a class with fit; or a scikit-learn estimator with a name."
)


def program_named(text: str) -> Program:
    """From FILE or FILE:NAME. Raises ValueError with the cause."""
    file, _, name = text.rpartition(":") if re.search(r":\w+$", text) else (text, "", "")
    program = read_program(Path(file))
    if name and parsed(program.source) and name not in (known := list(entries_of(program.source))):
        raise ValueError(unknown(f"entry in {program.name} called", name, known))
    if not (name or program.entry):
        names = ", ".join(candidates(program.source))
        raise ValueError(f"{program.name} has several candidates: {names}. Give {file}:NAME.")
    return replace(program, entry=name or program.entry)


def read_program(path: Path) -> Program:
    """Its entry is "" if the user has to choose. A file with a syntax error opens, to show it."""
    source = read_source(path)
    if parsed(source) is None:
        entry = "fit"
    elif candidates(source):
        entry = clear_choice(source)
    else:
        raise ValueError(NO_ENTRY.format(path.name))
    path = path.resolve()
    return Program(path.name, source, entry, neighbours_of(source, path), path=path)


def with_source(program: Program, source: str, neighbours: Files | None = None) -> Program:
    """An entry that has been renamed is followed, where the choice is clear."""
    entry = program.entry if program.entry in entries_of(source) else clear_choice(source)
    return replace(
        program,
        source=source,
        entry=entry or program.entry,
        neighbours=program.neighbours if neighbours is None else neighbours,
        last_readable="" if entry else program.last_readable or program.source,
    )


def reread(program: Program) -> Program:
    assert program.path is not None
    source = read_source(program.path)
    neighbours = neighbours_of(source, program.path) if parsed(source) else None
    return with_source(program, source, neighbours)


def read_source(path: Path) -> str:
    try:
        if path.suffix.lower() == ".ipynb":
            source = _definitions(path)
        else:
            with tokenize.open(path) as file:
                source = file.read(MOST_CHARACTERS + 1)
    except OSError as error:
        raise ValueError(f"Cannot read {path.name}: {error.strerror or error}.") from None
    except (SyntaxError, UnicodeError):
        raise ValueError(f"Cannot read {path.name}: it is not UTF-8 text.") from None
    if len(source) > MOST_CHARACTERS:
        raise ValueError(f"{path.name} is too long: the limit is {MOST_CHARACTERS:,} characters.")
    return source


def neighbours_of(source: str, path: Path) -> Files:
    found, waiting = dict[str, str](), [source]
    for text in waiting:
        for module in _imported(text):
            file = path.with_name(f"{module}.py")
            if file.name not in found and file != path and file.is_file():
                found[file.name] = read_source(file)
                waiting.append(found[file.name])
    return tuple(found.items())


def _imported(source: str) -> Iterator[str]:
    for node in ast.walk(parsed(source) or ast.Pass()):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


def _definitions(path: Path) -> str:
    """A notebook's imports, definitions and what they use. The rest would load data and plot it."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        texts = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"Cannot read {path.name}: it is not a Jupyter notebook.") from None
    texts = [
        re.sub(r"(?m)^(\s*)[%!][%A-Za-z].*$", r"\1pass", text)
        for text in texts
        if not re.match(r"\s*%%(?!time|capture|writefile)", text)
    ]
    nodes = [node for tree in map(parsed, texts) if tree for node in tree.body]
    kept, needed = list[str](), _needed(nodes)
    for text in texts:
        if (tree := parsed(text)) is None:
            kept += [text] * bool(re.search(r"(?m)^(def|class) ", text))  # to show its error
            continue
        lines = text.split("\n")
        for node in (each for each in tree.body if _is_kept(each) or _sets(each) & needed):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            gap = "\n" * isinstance(node, ast.FunctionDef | ast.ClassDef)
            kept.append(gap + "\n".join(lines[first - 1 : node.end_lineno]) + gap)
    return "\n".join(kept).strip() + "\n"


def _names(node: ast.AST, context: type) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def _sets(node: ast.stmt) -> set[str]:
    return _names(node, ast.Store) if isinstance(node, ast.Assign) else set()


def _needed(nodes: list[ast.stmt]) -> set[str]:
    """The global variables that the definitions use, such as `rng`, and what those are made of."""
    needed = set[str]()
    for node in nodes[::-1] * 2:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            if not NOT_TRAINING.search(node.name):
                given = {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
                needed |= _names(node, ast.Load) - _names(node, ast.Store) - given
        elif _sets(node) & needed:
            needed |= _names(node, ast.Load)
    return needed


def _is_kept(node: ast.stmt) -> bool:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return not re.search(r"google\.colab|ipywidgets", ast.unparse(node))
    if isinstance(node, ast.Assign):
        plain = ast.Constant | ast.UnaryOp | ast.BinOp | ast.Tuple | ast.operator | ast.unaryop
        constant = all(isinstance(part, plain | ast.Load) for part in ast.walk(node.value))
        return constant or isinstance(node.value, ast.Lambda) or is_estimator(node.value)
    return isinstance(node, ast.FunctionDef | ast.ClassDef)
