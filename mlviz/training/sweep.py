"""Scores one setting's values by k-fold cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mlviz.algorithms.settings import Number, settings_of
from mlviz.arrays import Bounds, Floats
from mlviz.data.gaps import filled
from mlviz.data.points import Points
from mlviz.data.sample import points_for_testing
from mlviz.scene.marks import Dots, Lines, Mark, curve
from mlviz.scene.panels import Plot
from mlviz.scene.words import number
from mlviz.training.result import BUDGET_BYTES
from mlviz.training.run import END, Run
from mlviz.training.scores import judge, predict, predict_every_row
from mlviz.training.spec import RunSpec

FOLDS = 5
VALUES = 13


def sweepable(spec: RunSpec) -> dict[str, Number]:
    return {
        name: setting
        for name, setting in settings_of(spec.algorithm.params).items()
        if isinstance(setting, Number)
        and setting.label
        and setting.applies(spec.params)
        and not setting.look
        and setting.slider[0] < setting.slider[1]
    }


def folds(points: Points, seed: int) -> Floats:
    """Each row's fold. Every class is dealt out evenly."""
    order = np.lexsort([np.random.default_rng([seed, 4]).random(len(points)), points.y])
    return np.argsort(order) % FOLDS


def cross_validate(spec: RunSpec, stop: Callable[[], bool] = lambda: False) -> Floats:
    """A row for each fold that could be trained: the score on its training and validation rows.

    Test points take no part, so that they can still judge the value that is picked.
    """
    assert isinstance(spec.data, Points)
    points = spec.data.without(points_for_testing(spec.data, spec.test_share, spec.seed))
    fold_of, found = folds(points, spec.seed), []
    for fold in np.unique(fold_of):
        aside = fold_of == fold
        run = Run(replace(spec, data=points.without(aside), test_share=0.0), BUDGET_BYTES)
        run.reach(END, stop)
        if stop():
            break
        if run.last < 0:
            continue
        with np.errstate(all="ignore"):
            now, algorithm = run.moment(run.last), spec.algorithm
            unseen = predict(
                algorithm, now, now.data.scaler.to_model(filled(points, aside).features[aside])
            )
            both = (~aside, predict_every_row(algorithm, now)), (aside, unseen)
            judged = [judge(points.truth[rows], made, points.regression) for rows, made in both]
        found.append([scores.get("accuracy", scores.get("r2", -np.inf)) for scores in judged])
    return np.asarray(np.maximum(np.reshape(found, (-1, 2)), -1e6))


@dataclass(frozen=True, eq=False)
class Sweep:
    spec: RunSpec
    name: str
    results: tuple[Floats, ...] = ()  # of cross_validate, for the values tried so far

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

    def spec_at(self, value: object) -> RunSpec:
        return replace(self.spec, params=replace(self.spec.params, **{self.name: value}))

    def describes(self, spec: RunSpec) -> bool:
        """Nothing but the swept setting has changed since."""
        same_algorithm = spec.algorithm is self.spec.algorithm
        return same_algorithm and spec == self.spec_at(getattr(spec.params, self.name))

    def advanced(self, stop: Callable[[], bool]) -> "Sweep":
        result = cross_validate(self.spec_at(self.values[len(self.results)]), stop)
        return self if stop() else replace(self, results=(*self.results, result))

    def _scored(self) -> Floats:
        """Rows of value, training score, validation score and its deviation over the folds."""
        tried = zip(self.values, self.results, strict=False)
        return np.reshape(
            [(v, *r.mean(axis=0), r[:, 1].std()) for v, r in tried if len(r)], (-1, 4)
        )

    def summary(self) -> str:
        if not len(scored := self._scored()):
            return "No value could be trained on this data." if self.complete else ""
        value, training, validation, _ = scored[scored[:, 2].argmax()]
        return (
            f"The best{'' if self.complete else ' so far'} is {self.name} = {number(value)}: "
            f"{validation:.3f} in validation and {training:.3f} in training. Click to load a value."
        )

    def plot(self, current: object) -> Plot:
        setting, values, (tried, training, validation, deviation) = (
            self.setting,
            self.values,
            self._scored().T,
        )
        across: Callable[..., Floats] = np.log10 if setting.log else np.asarray
        xs, marks = across(tried), list[Mark]()
        if len(xs):
            band = curve(
                np.r_[xs, xs[::-1]], np.r_[validation + deviation, (validation - deviation)[::-1]]
            )
            best = np.array([[xs[validation.argmax()], validation.max()]])
            marks += [
                Lines("spread", band, "ink", 0, fill=0.08),
                Lines("training", curve(xs, training), "muted", 2, True, legend="training"),
                Lines(
                    "validation", curve(xs, validation), "ink", 2.6, legend="validation ± spread"
                ),
                Dots("tried", curve(xs, validation)[0], size=7),
                Dots("best", best, "ink", "spotlight", 16, legend="best"),
            ]
        if isinstance(current, int | float) and (current > 0 or not setting.log):
            upright = curve(np.full(2, across(current)), np.array([-9, 9]))
            marks.append(Lines("now", upright, "accent", 2.6, legend="now"))
        low = float(np.clip((validation - deviation).min(initial=0.9), -0.5, 0.9))
        return Plot(
            "sweep",
            f"{FOLDS}-fold cross-validation",
            tuple(marks),
            Bounds.around(np.column_stack([across([values[0], values[-1]]), [low, 1]]), 0.06),
            self.name,
            "R²" if self.spec.kind == "values" else "accuracy",
            height=270,
            log_x=setting.log,
            drag=lambda xy: {self.name: values[np.abs(across(values) - xy[0]).argmin()]},
        )
