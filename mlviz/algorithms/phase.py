"""A kind of step, declared once: its title, its sentence and its formulas."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from mlviz.algorithms.variables import Variables
from mlviz.immutable import immutable
from mlviz.maths import Symbol

# The sentence comes first and then the formulas, which cost nothing until they are asked for.
Account: TypeAlias = Iterator[str | Symbol]


@immutable
class Phase:
    name: str  # what `fit` yields
    title: str
    account: Callable[[Any], Account] = lambda now: iter(("",))
    detail: bool = False  # passed over by a whole-iteration step
    slow: bool = False  # its movement is the lesson, so it glides for longer
    # Where this is false the yield has no number. It is a finer step inside the next one that has.
    numbered: bool | Callable[[Variables], bool] = True

    def sentence(self, now: Any) -> str:
        return str(next(self.account(now)))

    def formulas(self, now: Any) -> list[Symbol]:
        return [part for part in self.account(now) if isinstance(part, Symbol)]


def phase(
    title: str,
    *,
    detail: bool = False,
    slow: bool = False,
    numbered: bool | Callable[[Variables], bool] = True,
) -> Callable[[Callable[[Any], Account]], Phase]:
    """Makes a phase of a function that has the name that `fit` yields."""
    return lambda account: Phase(account.__name__, title, account, detail, slow, numbered)


def phases_of(module: object) -> tuple[Phase, ...]:
    """Those that a module declares or imports."""
    return tuple(found for found in vars(module).values() if isinstance(found, Phase))
