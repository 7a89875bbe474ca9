"""Tries one setting across its range: each value is cross-validated, or has its error split."""

from collections.abc import Callable
from dataclasses import field, replace

import numpy as np

from mlviz.algorithms.base import Unsuitable
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.settings import Number, settings_of
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample
from mlviz.immutable import immutable
from mlviz.resampling.bias_variance.parts import averaged, part_names
from mlviz.resampling.charts import (
    BIAS_ROLE,
    LOWEST_SCORE,
    VARIANCE_ROLE,
    Scale,
    parts_scale,
    score_marks,
    score_scale,
)
from mlviz.resampling.choice import BIAS_VARIANCE, Plan, Resampling
from mlviz.resampling.folds import folds_of, objection_to_folds, title_of
from mlviz.resampling.methods import resampled
from mlviz.resampling.metrics import Metric
from mlviz.resampling.model import Model, Trainer, Training
from mlviz.scene.marks import Dots, Lines, Mark, Role, curve
from mlviz.scene.panels import Plot
from mlviz.scene.words import number
from mlviz.training.run import END, Run
from mlviz.training.spec import RunSpec

VALUES = 13
Stop = Callable[[], bool]


def sweepable(spec: RunSpec) -> dict[str, Number]:
    return {
        name: setting
        for name, setting in settings_of(spec.algorithm.params).items()
        if isinstance(setting, Number)
        and setting.label
        and setting.applies(spec.params)
        and not (setting.look or name == "time_limit")
        and setting.slider[0] < setting.slider[1]
    }


def _sample(spec: RunSpec) -> Sample:
    data = spec.prepared()
    assert isinstance(data, Sample)
    return data


def _finished(training: Training, stop: Stop) -> Model | None:
    try:
        while not stop():
            next(training)
    except StopIteration as finished:
        model: Model = finished.value
        return model
    except Unsuitable:
        pass
    return None


def fold_scores(spec: RunSpec, resampling: Resampling, stop: Stop = lambda: False) -> Floats:
    """A row for each fold that could be trained: the score on its training and validation rows.

    Test points take no part, so that they can still judge the value that is picked.
    """
    data, found = _sample(spec), []
    if objection_to_folds(len(data.X), resampling, data.regression):
        return np.zeros((0, 2))
    trainer, metric = Trainer(spec, data), resampling.metric_for(data.regression)
    folds, y = folds_of(trainer.table, resampling, spec.seed), trainer.table.truth
    for fold in np.unique(folds):
        if model := _finished(trainer.on_rows(folds != fold), stop):
            both = folds != fold, folds == fold
            found.append([metric.compute(y[rows], model.predict(rows)) for rows in both])
        if stop():
            break
    return np.asarray(np.nan_to_num(np.reshape(found, (-1, 2))).clip(-1e100, 1e100))


def error_parts(spec: RunSpec, plan: Plan, stop: Stop = lambda: False) -> Floats:
    """One row of bias², variance and noise, or none if the model could not be trained."""
    run = Run(resampled(spec, plan))
    run.reach(END, stop)
    if run.ending is not Ending.CONVERGED:
        return np.zeros((0, 3))
    return np.array([[averaged(run.moment(run.last).state, part) for part in part_names(True)]])


@immutable(eq=False)
class Sweep:
    spec: RunSpec  # of the model itself
    name: str
    results: tuple[Floats, ...] = ()  # of fold_scores or error_parts, for the values tried so far
    plan: Plan = field(default_factory=Plan)

    @property
    def setting(self) -> Number:
        return sweepable(self.spec)[self.name]

    @property
    def values(self) -> list[float]:
        setting = self.setting
        spread = (np.geomspace if setting.log else np.linspace)(*setting.slider, VALUES).tolist()
        return sorted({round(v) if setting.whole else float(f"{v:.2g}") for v in spread})

    @property
    def complete(self) -> bool:
        return len(self.results) == len(self.values)

    @property
    def splits_error(self) -> bool:
        return self.plan.resampling.method == BIAS_VARIANCE

    @property
    def _metric(self) -> Metric:
        return self.plan.resampling.metric_for(self.spec.kind == "values")

    def spec_at(self, value: object) -> RunSpec:
        return replace(self.spec, params=replace(self.spec.params, **{self.name: value}))

    def describes(self, spec: RunSpec, plan: Plan) -> bool:
        """Nothing but the swept setting has changed since."""
        same = spec.algorithm is self.spec.algorithm and plan.for_sweep == self.plan
        return same and spec == self.spec_at(getattr(spec.params, self.name))

    def advanced(self, stop: Stop) -> "Sweep":
        spec = self.spec_at(self.values[len(self.results)])
        with np.errstate(all="ignore"):
            if self.splits_error:
                result = error_parts(spec, self.plan, stop)
            else:
                result = fold_scores(spec, self.plan.resampling, stop)
        return self if stop() else replace(self, results=(*self.results, result))

    def _scored(self) -> Floats:
        """Rows of a value and its three parts; or its two mean scores and the second's spread."""
        tried = ((v, r) for v, r in zip(self.values, self.results, strict=False) if len(r))
        if self.splits_error:
            return np.reshape([(v, *r[0]) for v, r in tried], (-1, 4))
        return np.reshape([(v, *r.mean(axis=0), r[:, 1].std()) for v, r in tried], (-1, 4))

    def _best(self, scored: Floats) -> int:
        if self.splits_error:
            return int(scored[:, 1:].sum(axis=1).argmin())
        return self._metric.best(scored[:, 2])

    def summary(self) -> str:
        if not len(scored := self._scored()):
            return self._why_empty() if self.complete else ""
        value, *found = scored[self._best(scored)]
        if self.splits_error:
            result = f"an expected error of {number(sum(found))}"
        else:
            write = number if self._metric.regression and self._metric.is_error else "{:.3f}".format
            result = f"{write(found[1])} in validation and {write(found[0])} in training"
        lost = not self.splits_error and scored[:, 2].min() < LOWEST_SCORE
        advice = "The MSE shows what leaves this chart. " * bool(lost)
        return (
            f"The best{'' if self.complete else ' so far'} is {self.name} = {number(value)}: "
            f"{result}. {advice}Click to load a value."
        )

    def _why_empty(self) -> str:
        about = len(_sample(self.spec).X), self.plan.resampling, self.spec.kind == "values"
        objection = "" if self.splits_error else objection_to_folds(*about)
        return objection or "No value could be trained on this data."

    def plot(self, current: object) -> Plot:
        setting, values, scored = self.setting, self.values, self._scored()
        across: Callable[..., Floats] = np.log10 if setting.log else np.asarray
        xs, found, marks = across(scored[:, 0]), scored[:, 1:].T, list[Mark]()
        if self.splits_error:
            title, up, judged = "Bias and variance", "expected error", found.sum(axis=0)
            scale = parts_scale(judged)
        else:
            title = f"{title_of(self.plan.resampling)} cross-validation"
            up, judged, scale = self._metric.name, found[1], score_scale(self._metric, *found)
        if len(xs):
            marks += (
                self._parts(scale, xs, found)
                if self.splits_error
                else score_marks(scale, xs, *found)
            )
            best = curve(xs, scale.of(judged))[0][[self._best(scored)]]
            marks.append(Dots("best", best, "ink", "spotlight", 16, legend="best"))
        box = Bounds.around(np.column_stack([across([values[0], values[-1]]), scale[:2]]), 0.06)
        if isinstance(current, int | float) and (current > 0 or not setting.log):
            upright = curve(np.full(2, across(current)), np.array(box[2:]))
            marks.append(Lines("now", upright, "accent", 2.6, legend="now"))
        return Plot(
            "sweep",
            title,
            tuple(marks),
            box,
            self.name,
            scale.label(up),
            height=270,
            log_x=setting.log,
            log_y=scale.log,
            drag=lambda xy: {self.name: values[np.abs(across(values) - xy[0]).argmin()]},
        )

    def _parts(self, scale: Scale, xs: Floats, found: Floats) -> list[Mark]:
        roles: tuple[Role, ...] = BIAS_ROLE, VARIANCE_ROLE, "muted"
        parts = zip(part_names(self.plan.shape is not None).values(), found, roles, strict=False)
        lines = [scale.line(name, xs, values, role, 2.6) for name, values, role in parts]
        return [*lines, scale.line("their sum", xs, found.sum(axis=0), "ink", 3)]
