"""Imports a program from the text that mlviz holds, afresh for each run."""

import builtins
import os
import random
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib import import_module, invalidate_caches
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any, NoReturn

import numpy as np

from mlviz.usercode.child.instrument import instrumented
from mlviz.usercode.child.plotting import PACKAGES, ignore_uses_of

MAIN = "__recorded_program__"  # its own name may be that of a library, such as "statistics"
USUAL_PATH = list(sys.path)
USUAL_FOLDER = os.getcwd()
_default_rng, _seed_numpy, _seed_python = np.random.default_rng, np.random.seed, random.seed


@lru_cache(maxsize=16)
def _compiled(source: str, path: str, file: int, stepping: str, lines: tuple[int, ...]) -> CodeType:
    compile(source, path, "exec", dont_inherit=True)  # its own syntax errors, in its own words
    return compile(instrumented(source, file, stepping, lines), path, "exec", dont_inherit=True)


class Sources(MetaPathFinder, Loader):
    def __init__(self) -> None:
        self.paths: dict[str, int] = {}  # each file's number
        self._job: dict[str, Any] = {}
        self._modules: dict[str, int] = {}
        self._known: set[str] = set()  # the modules that were there before the program
        sys.meta_path.insert(0, self)

    def take(self, job: dict[str, Any]) -> None:
        """Forgets the last program, and whatever it imported from beside it."""
        folder, names = self._job.get("folder", ""), [name for name, _ in job["files"]]
        for name in sys.modules.keys() - self._known if folder else ():
            file = str(getattr(sys.modules[name], "__file__", ""))
            if file.startswith(os.path.join(folder, "")) and not file.startswith(tuple(USUAL_PATH)):
                del sys.modules[name]
        for name in self._modules:
            sys.modules.pop(name, None)
        self._known = set(sys.modules)
        self._job, folder = job, job["folder"] if os.path.isdir(job["folder"]) else ""
        self.paths = {os.path.join(folder, name): n for n, name in enumerate(names)}
        self._modules = {name.removesuffix(".py"): n for n, name in enumerate(names) if n}
        self._modules[MAIN] = 0
        sys.path[:] = [*USUAL_PATH, folder] if folder else USUAL_PATH
        sys.argv[:] = names[:1]
        os.chdir(folder or USUAL_FOLDER)
        invalidate_caches()

    def load(self) -> ModuleType:
        follow_seed(self._job["seed"])
        return import_module(MAIN)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in self._modules:
            return ModuleSpec(name, self)
        ignored = name.partition(".")[0] in PACKAGES
        return ModuleSpec(name, self, is_package=True) if ignored else None

    def exec_module(self, module: ModuleType) -> None:
        if (file := self._modules.get(module.__name__)) is None:
            ignore_uses_of(module)
            return
        job, path = self._job, list(self.paths)[file]
        lines = tuple(line for number, line in job["lines"] if number == file)
        vars(module).update(__file__=path, __recorded__=True)
        exec(_compiled(job["files"][file][1], path, file, job["stepping"], lines), vars(module))


def follow_seed(seed: int) -> None:
    """A generator that is given no seed would make a run that could not be replayed."""
    seeds = _default_rng(seed)

    def seeded(make: Callable[[Any], Any]) -> Callable[..., Any]:
        return lambda seed=None: make(int(seeds.integers(2**32)) if seed is None else seed)

    _seed_numpy(seed)
    _seed_python(seed)
    vars(np.random).update(default_rng=seeded(_default_rng), seed=seeded(_seed_numpy))
    vars(random).update(seed=seeded(_seed_python))


def _refuse_input(*_: object) -> NoReturn:
    raise EOFError("input() has no keyboard here. Make that value a keyword argument")


builtins.input = _refuse_input
