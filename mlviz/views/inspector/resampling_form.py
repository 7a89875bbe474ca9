"""Chooses how the model is resampled, and shows only the choices that the method reads."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from mlviz.algorithms.settings import Number, settings_of
from mlviz.resampling.choice import METHODS, Resampling
from mlviz.views.controls.fields import Combo, FlagField, NumberField
from mlviz.views.widgets import column, label, row
from mlviz.views.workspace import Workspace

SETTINGS = settings_of(Resampling)


class ResamplingForm(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.method = Combo("Resampling", METHODS, partial(self._set, "method"))
        self.scored_by = Combo("Metric", {}, partial(self._set, "metric"))
        self.stratify = FlagField(SETTINGS["stratify"].label, partial(self._set, "stratify"))
        self.numbers = {
            name: NumberField(setting, partial(self._set, name), inline=True)
            for name, setting in SETTINGS.items()
            if isinstance(setting, Number)
        }
        self.refusal = label(style="small", wrap=True)
        self._fields: dict[str, Any] = {"method": self.method, "metric": self.scored_by}
        self._fields |= {"stratify": self.stratify, **self.numbers}
        for name, field in self._fields.items():
            field.setToolTip(SETTINGS[name].help)
        scoring = row(self.scored_by, self.stratify)
        scoring.setStretch(0, 1)
        self.setLayout(column(self.method, self.refusal, *self.numbers.values(), scoring, gap=5))

    def _set(self, name: str, value: Any) -> None:
        stroke = self.numbers[name].stroke if name in self.numbers else None
        self._workspace.resample({name: value}, stroke)

    def refresh(self) -> None:
        setup = self._workspace.setup
        chosen, regression = setup.plan.resampling, setup.kind == "values"
        in_use = setup.is_resampled or self._workspace.view.scoring.page == "sweep"
        self.scored_by.set_options(
            {id: m.label for id, m in chosen.metrics_for(regression).items()}
        )
        for name, field in self._fields.items():
            field.show_value(
                chosen.metric_for(regression).id if name == "metric" else getattr(chosen, name)
            )
            suits = name != "stratify" or (not regression and chosen.folds is not None)
            field.setVisible(
                name == "method" or (in_use and suits and SETTINGS[name].applies(chosen))
            )
        self.method.setEnabled(not setup.why_not_resampled)
        self.refusal.setText(setup.why_not_resampled)
        self.refusal.setVisible(bool(setup.why_not_resampled))
