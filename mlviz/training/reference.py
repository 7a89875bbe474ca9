"""Fits scikit-learn's version of a run, to compare the two."""

import inspect
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import field, replace
from time import perf_counter
from types import FrameType
from typing import Any

import numpy as np

from mlviz.algorithms.base import Estimator
from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.settings import Starts, settings_of
from mlviz.algorithms.supervised import curve_in_view
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.immutable import immutable
from mlviz.scene.marks import Lines, Mark, Regions, leads_of, pointwise
from mlviz.scene.words import count, number, percent
from mlviz.training.run import Run
from mlviz.training.sampling import Viewport
from mlviz.training.scores import is_supervised
from mlviz.training.spec import RunSpec
from mlviz.training.spelling import as_installed, class_of

MOST_ROWS = 5000
MOST_SECONDS = 20


class GivenUp(BaseException):
    """Not an Exception, which scikit-learn might catch."""


@contextmanager
def given_up_when(stop: Callable[[], bool]) -> Iterator[None]:
    """scikit-learn has no way to stop a fit, so this asks whenever one of its functions is called.

    Its compiled solvers call none, and need a `max_iter` that suits the data's size.
    """

    def ask(frame: FrameType, _event: str, _value: object) -> None:
        theirs = frame.f_globals.get("__name__", "").startswith("sklearn.")
        # A generator that is being closed would swallow the exception, and end the asking.
        if theirs and not frame.f_code.co_flags & inspect.CO_GENERATOR and stop():
            raise GivenUp

    before = sys.gettrace()
    sys.settrace(ask)
    try:
        yield
    finally:
        sys.settrace(before)


def build(estimator: Estimator, seed: int) -> Any:
    arguments = {
        key: build(value, seed) if isinstance(value, Estimator) else value
        for key, value in estimator.arguments.items()
    }
    made = class_of(estimator)(**arguments)
    return made.set_params(random_state=seed) if "random_state" in made.get_params() else made


def estimators(spec: RunSpec) -> tuple[Estimator, ...]:
    """Starts that were picked at random are handed over, so that both can reach the same end.

    With restarts, the first start need not be the one that is kept, so each makes its own.
    """
    algorithm, params = spec.algorithm, spec.params
    for name, setting in settings_of(algorithm.params).items():
        once = getattr(params, "n_init", 1) == 1
        if once and isinstance(setting, Starts) and isinstance(getattr(params, name), str):
            run = Run(spec)
            while run.ending is None and isinstance(getattr(params, name), str):
                run.reach(run.last + 1)
                handles = algorithm.draw(run.moment(run.last)).handles if run.last >= 0 else None
                if handles and handles.value and len(handles.xy) == getattr(params, setting.count):
                    params = replace(params, **{name: setting.tidy(handles.value(handles.xy))})
    return tuple(map(as_installed, algorithm.reference(spec.prepared(), params)))


def why_unmatched(spec: RunSpec, otherwise: str) -> str:
    """For a run that has no estimators."""
    if getattr(spec.params, "categorical", "") == "native" and estimators(
        replace(spec, params=replace(spec.params, categorical="one-hot"))
    ):
        return "scikit-learn's version has no native categories. Set Categories to One-hot."
    return otherwise


@immutable(eq=False)
class Reference:
    spec: RunSpec
    data: Sample
    name: str
    model: Any
    predictions: Floats  # of every row; of the training rows, for a clustering
    sampled: dict[tuple[Viewport, bool], tuple[Mark, ...]] = field(default_factory=dict)

    def mark(self, now: AnyMoment) -> Mark | None:
        if self.spec.kind == "values":
            path = curve_in_view(now, self.model.predict)
            return Lines("reference", path, "negative", 2.6, dashed=True, legend="scikit-learn")
        if self.spec.kind != "classes":
            return None
        leads = pointwise(lambda xy: leads_of(self._scores(self.data.from_canvas(xy))))
        groups = tuple(self.data.classes.tolist())
        return Regions(
            "reference",
            leads,
            groups,
            proposal=True,
            proposal_role="negative",
            legend="scikit-learn",
        )

    def _scores(self, X: Floats) -> Floats:
        if hasattr(self.model, "predict_proba"):
            return np.asarray(self.model.predict_proba(X).T)
        if len(self.data.classes) == 2:
            return np.outer([-1, 1], self.model.decision_function(X))
        return np.eye(len(self.data.classes))[:, self.model.predict(X)]

    def agreement(self, ours: Floats) -> str:
        theirs, who = self.predictions, f"scikit-learn's {self.name}"
        if self.spec.kind == "values":
            gap = float(np.abs(ours - theirs).max())
            span = float(np.ptp(self.data.points.truth)) or 1
            return (
                f"This step's predictions differ from those of {who} by at most {number(gap, 2)}, "
                f"where the target spans {number(span, 2)}."
            )
        if self.spec.kind == "classes":
            same = int((ours == theirs).sum())
            return (
                f"This step agrees with {who} on {same:,} of {count(len(ours), 'point')} "
                f"({percent(same / len(ours))})."
            )
        from sklearn.metrics import adjusted_rand_score

        index = adjusted_rand_score(theirs, ours[~self.data.is_test])
        return f"The adjusted Rand index between this step and {who} is {index:.3f}. 1 is the same."


def fit_reference(spec: RunSpec, stop: Callable[[], bool] = lambda: False) -> Reference | str:
    """Slow. A string says why there is nothing to compare with."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.pipeline import make_pipeline

    data = spec.prepared()
    if not isinstance(data, Sample) or spec.objection():
        return "There is no model to check yet."
    if len(data.X) > MOST_ROWS:
        return f"The check takes up to {MOST_ROWS:,} training points."
    if not (steps := estimators(spec)):
        return why_unmatched(spec, "scikit-learn has no model with these settings.")
    name = steps[-1].path.rpartition(".")[2]
    model = make_pipeline(*(build(step, spec.seed) for step in steps))
    if not (is_supervised(spec.algorithm) or hasattr(model, "fit_predict")):
        return f"scikit-learn's {name} makes no predictions to compare."
    deadline = perf_counter() + MOST_SECONDS
    try:
        with (
            warnings.catch_warnings(record=True, action="always") as warned,
            given_up_when(lambda: stop() or perf_counter() > deadline),
        ):
            if is_supervised(spec.algorithm):
                found = model.fit(data.X, data.y).predict(
                    data.scaler.to_model(data.points.features)
                )
            else:
                found = model.fit_predict(data.X)
    except GivenUp:
        return f"scikit-learn's {name} takes too long on this data."
    except Exception as error:  # awkward data can break it in any way
        cause = str(error).partition("\n")[0]
        return f"scikit-learn's {name} refuses this data: {cause}"
    if is_supervised(spec.algorithm) and any(w.category is ConvergenceWarning for w in warned):
        name += " (not converged)"
    return Reference(
        spec, data, name, model, data.classes[found] if spec.kind == "classes" else found
    )
