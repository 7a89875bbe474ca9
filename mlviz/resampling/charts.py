"""Curves of scores or errors against a setting or the number of rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlviz.arrays import Floats
from mlviz.resampling.metrics import Metric
from mlviz.scene.marks import Dots, Lines, Mark, Role, curve

LOG_FROM = 20  # errors that differ by this factor go on a log scale
ABOVE_BEST, BELOW_BEST = 1e4, 30  # how far such a scale reaches
PARTS_ABOVE_BEST = 5
LOWEST_SCORE = -0.5
# The parts of the expected error. No point is in these charts, so they take the groups' colours.
BIAS_ROLE, VARIANCE_ROLE = 4, 2


class Scale(NamedTuple):
    """An upright axis. Its ends are logarithms if it is a log scale."""

    low: float
    high: float
    log: bool = False

    def of(self, values: Floats) -> Floats:
        heights = np.log10(np.maximum(values, 1e-300)) if self.log else values
        span = self.high - self.low
        return np.asarray(np.clip(heights, self.low - 20 * span, self.high + 20 * span))

    def line(self, name: str, xs: Floats, values: Floats, role: Role, width: float) -> Lines:
        heights, margin = self.of(values), 0.06 * (self.high - self.low)
        leaves = heights.min() < self.low - margin or heights.max() > self.high + margin
        legend = name + " (leaves the scale)" * bool(leaves and role == "ink")  # said once
        return Lines(name, curve(xs, heights), role, width, role == "muted", legend=legend)

    def label(self, name: str) -> str:
        return name + " (log scale)" * self.log


def parts_scale(sums: Floats) -> Scale:
    """Plain, so that the parts are seen to add up. Where they explode, they leave it."""
    if not len(sums):
        return Scale(0, 1)
    lower_end = 1.1 * min(sums[0], sums[-1])
    return Scale(0, float(min(sums.max(), max(PARTS_ABOVE_BEST * sums.min(), lower_end))) or 1)


def _error_scale(errors: Floats, others: Sequence[Floats], may_be_log: bool) -> Scale:
    """It shows the least of `errors` well, however large the others are."""
    if not len(errors):
        return Scale(0, 1)
    best, worst = float(errors.min()), max(float(each.max()) for each in (errors, *others))
    if not (may_be_log and best > 0 and worst > LOG_FROM * best):
        return Scale(0, worst or 1)
    least = max(min(float(each.min()) for each in (errors, *others)), best / BELOW_BEST)
    return Scale(np.log10(least), np.log10(min(worst, best * ABOVE_BEST)), True)


def score_scale(metric: Metric, training: Floats, validation: Floats, spread: Floats) -> Scale:
    if not metric.is_error:
        least = np.minimum(validation - spread, training).min(initial=0.9)
        return Scale(float(np.clip(least, LOWEST_SCORE if metric.regression else 0, 0.9)), 1)
    return _error_scale(validation, (training, validation + spread), metric.regression)


def score_marks(
    scale: Scale, xs: Floats, training: Floats, validation: Floats, spread: Floats
) -> list[Mark]:
    edge = curve(
        np.r_[xs, xs[::-1]], scale.of(np.r_[validation + spread, (validation - spread)[::-1]])
    )
    band = Lines("spread", edge, "ink", 0, fill=0.08, legend="± 1 sd")
    return [
        *([] if scale.log else [band]),  # it may go below 0, where a log scale has no place
        scale.line("training", xs, training, "muted", 2),
        scale.line("validation", xs, validation, "ink", 2.6),
        Dots("tried", curve(xs, scale.of(validation))[0], size=7),
    ]
