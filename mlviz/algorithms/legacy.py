"""Runs an algorithm whose `fit` yields its own states under the current contract."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeAlias, TypeVar

from mlviz.algorithms import base, phase
from mlviz.algorithms.base import Estimator, Race, Streams, iterations_within
from mlviz.algorithms.example import Example
from mlviz.algorithms.moment import Ending
from mlviz.arrays import Bounds, Floats
from mlviz.scene import scene

__all__ = ["Ending", "Estimator", "Example", "Race", "Streams", "iterations_within"]
D = TypeVar("D")
P = TypeVar("P")
S = TypeVar("S")
Steps: TypeAlias = Generator[S, None, Ending]


@dataclass(frozen=True)
class Formula:
    symbols: str = ""
    numbers: str = ""


def Scene(sentence: str, formula: Formula, *more: Any, **named: Any) -> Any:
    made = scene.Scene(*more, **named)
    vars(made)["sentence"] = sentence
    return made


@dataclass(frozen=True)
class Phase:
    title: str
    detail: bool = False
    slow: bool = False


@dataclass(frozen=True, eq=False)
class Moment(Generic[D, P, S]):
    data: D
    params: P
    state: S
    step: int
    columns: Mapping[str, Floats]
    ending: Ending | None
    rivals: tuple["Moment[D, P, S]", ...]
    view: Bounds
    hovered: str

    def trail(self, name: str) -> Floats:
        return self.columns[name][: self.step + 1]


AnyMoment: TypeAlias = Any


def _old(now: Any) -> Any:
    rivals, state = tuple(map(_old, now.rivals)), now.state.state
    return Moment(
        now.data,
        now.params,
        state,
        now.step,
        now.columns,
        now.ending,
        rivals,
        now.view,
        now.hovered,
    )


def Algorithm(**old: Any) -> Any:
    def lifted(function: Callable[..., Any] | None) -> Any:
        return function and (lambda now, *more: function(_old(now), *more))

    fit, explain, track = old.pop("fit"), old.pop("explain"), old.pop("track")
    fitted, decision = old.pop("fitted", lambda state: None), old.pop("decision", None)
    old.setdefault("predict", lambda now, X: now.state.predict(X))
    old.setdefault("carries_on", True)
    log = old.pop("curve_is_log", False)

    def account(now: Any) -> Any:
        yield explain(_old(now)).sentence

    phases = old.pop("phases").items()
    return replace(
        base.Algorithm(id="", fit=fit),
        fit=lambda data, params, random, start: fit(data, params, random, start and start.state),
        draw=lifted(explain),
        loss=base.Loss(old.pop("curve_label"), lambda s: track(s.state)["curve"], "", log),
        track=lambda s: track(s.state),
        phases=tuple(phase.Phase(n, p.title, account, p.detail, p.slow) for n, p in phases),
        fitted=lambda now: fitted(now.state.state),
        decision=decision and (lambda now, X: decision(now.state.state, X)),
        probabilities=None if decision else lambda now, X: now.state.state.probabilities(X),
        **{n: lifted(old.pop(n)) for n in ("conclude", "learned", "metrics", "predict")},
        **old,
    )
