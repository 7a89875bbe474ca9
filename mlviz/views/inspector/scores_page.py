"""The Scores tab: errors, thresholds and sweeps, and the check against scikit-learn."""

from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from mlviz.algorithms.settings import Number
from mlviz.scene.words import number
from mlviz.training.comparison import score_panels_of
from mlviz.training.messages import Frame, Scoring
from mlviz.training.reference import Reference, fit_reference
from mlviz.training.score_panels import PAGE_OF
from mlviz.training.spec import RunSpec
from mlviz.training.thresholds import own_threshold
from mlviz.views.controls.fields import ChoiceField, Combo, NumberField
from mlviz.views.inspector.resampling_form import ResamplingForm
from mlviz.views.inspector.sweep_view import SweepView
from mlviz.views.links import Links
from mlviz.views.panels.stack import PanelStack
from mlviz.views.priority import giving_way
from mlviz.views.theme import font
from mlviz.views.widgets import Readout, column, label, row, text_button
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace

THRESHOLD = Number(
    "Threshold", "The score above which a point is called positive.", slider=(0, 1), least=-1e12
)
DECISION_SCORES = -2, 2  # the slider's range for them. An SVM's margins are at ±1
PAGES = {"errors": "Errors", "threshold": "Threshold", "sweep": "Sweep"}


class ScoresPage(QWidget):
    changed = Signal()  # the reference

    def __init__(self, workspace: Workspace, scorer: Worker, links: Links) -> None:
        super().__init__()
        self._workspace, self._scorer = workspace, scorer
        self.reference: Reference | None = None
        self._fitting: RunSpec | None = None
        self._fitted: RunSpec | None = None
        self._unwanted = Event()  # the fit under way
        self._checkable, self._refusal, self._presenting = False, "", False
        self.pages = ChoiceField("", PAGES, lambda page: self._change(page=page))
        self.positive = Combo("Positive class", {}, lambda k: self._change(positive=k))
        self.reset = text_button("", "Go back to the model's own rule")
        self._detection = QWidget()
        detection = row(label("Positive class"), self.positive, self.reset)
        detection.setStretch(1, 1)
        self._detection.setLayout(detection)
        self.threshold = NumberField(
            THRESHOLD, lambda t: self._change(threshold=t), label("Threshold"), True
        )
        self.check = QCheckBox("Check against scikit-learn")
        self.check.setToolTip("Fit scikit-learn's version, and draw it over this one.")
        self.verdict = Readout(font(13), lines=3)
        self.panels, self.sweep = PanelStack(links), SweepView(workspace, scorer, links)
        self.resampling = ResamplingForm(workspace)
        parts = (
            self.pages,  # first, so that nothing moves it from under the mouse
            self.resampling,
            self._detection,
            self.threshold,
            self.check,
            self.verdict,
            self.panels,
            self.sweep,
        )
        self.setLayout(column(*parts, None, gap=7))
        self.reset.clicked.connect(lambda: self._change(threshold=None))
        self.check.toggled.connect(lambda check: workspace.look(check=check))
        workspace.view_changed.connect(self._follow_view)
        workspace.edited.connect(self._check)
        workspace.algorithm_changed.connect(self._show_algorithm)

    @property
    def scoring(self) -> Scoring:
        return self._workspace.view.scoring

    @property
    def _page(self) -> str:
        """A threshold belongs to one model, and resampling has many."""
        lacks = self._workspace.setup.is_resampled and self.scoring.page == "threshold"
        return "errors" if lacks else self.scoring.page

    @property
    def names(self) -> list[str]:
        return self.sweep.panels.names if self.scoring.page == "sweep" else self.panels.names

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        self._lay_out()

    def cancel(self) -> None:
        """Ends the work in the background."""
        self.sweep.cancel()
        self._unwanted.set()

    def _follow_view(self) -> None:
        self.check.setChecked(self._workspace.view.check)
        self._check()

    def show_frame(self, frame: Frame | None, glide_ms: int | None) -> None:
        picture = frame.picture if frame else None
        page, panels = self._page, score_panels_of(frame) if frame else ()
        panels = tuple(panel for panel in panels if PAGE_OF.get(panel.key, page) == page)
        self.panels.show_panels(panels, glide_ms)
        self.verdict.set_text((picture and picture.agreement) or self._refusal or "Fitting…")
        if picture and picture.scene.grouping and not self._checkable:
            self._checkable = True
            self._check()

    def _change(self, **changes: Any) -> None:
        self._workspace.look(scoring=replace(self.scoring, **changes))

    def _show_algorithm(self) -> None:
        kind = self._workspace.setup.kind
        self._checkable = kind in ("classes", "values")
        self.pages.setVisible(self._checkable)

    def _list_classes(self) -> None:
        points = self._workspace.setup.points
        present = np.flatnonzero(np.bincount(points.y)).tolist()
        self.positive.set_options({k: points.class_names[k] for k in present})
        self.positive.show_value(
            self.scoring.positive if self.scoring.positive in present else max(present, default=0)
        )

    def showEvent(self, _: QShowEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        if not self.isVisible():  # an edit is painted sooner
            return
        self._list_classes()
        setup, page, threshold = self._workspace.setup, self._page, self.scoring.threshold
        detects = setup.kind == "classes" and not setup.is_resampled
        needs_room = self._presenting and (page == "sweep" or not setup.is_resampled)
        self.resampling.setVisible(setup.kind in ("classes", "values") and not needs_room)
        self.resampling.refresh()
        self.pages.buttons["threshold"].setVisible(detects)
        self.pages.show_value(page)
        self._detection.setVisible(detects and page != "sweep")
        self.threshold.setVisible(page == "threshold")
        self._show_threshold()
        self.reset.setVisible(threshold is not None)
        self.reset.setText("Reset" if page == "threshold" else f"Reset {number(threshold or 0)}")
        offered = self.check.isChecked() or not self._presenting
        checks = self._checkable and page == "errors" and not setup.is_resampled
        self.check.setVisible(checks and offered)
        self.verdict.setVisible(checks and self.check.isChecked())
        self.panels.setVisible(page != "sweep")
        self.sweep.setVisible(page == "sweep")

    def _show_threshold(self) -> None:
        level, algorithm = self.scoring.threshold, self._workspace.setup.algorithm
        self.threshold.set_range(DECISION_SCORES if algorithm.decision else THRESHOLD.slider)
        if level is None:
            level = own_threshold(algorithm, self.positive.count())
        self.threshold.show_value(0.5 if level is None else float(f"{level:.4g}"))
        if level is None:  # a word leaves the slider where it is
            self.threshold.show_value("none")

    def _check(self) -> None:
        """One fit at a time. An edit cuts it short, and the newest one is fitted next."""
        self._lay_out()
        if self._fitting and (
            self._fitting != self._workspace.setup.model or not self.check.isChecked()
        ):
            self._unwanted.set()
        fitted = self._fitted == self._workspace.setup.model
        if not self.check.isChecked() and self.reference is not None:
            self.reference = self._fitted = None
            self.changed.emit()
        elif self.check.isChecked() and self._checkable and not (self._fitting or fitted):
            self._fitting, self._refusal = self._workspace.setup.model, ""
            self._unwanted.clear()
            fit = partial(fit_reference, self._fitting, giving_way(self._unwanted))
            self._scorer.submit(fit, self._receive)

    def _receive(self, answer: Reference | str) -> None:
        spec, self._fitting = self._fitting, None
        if self._unwanted.is_set():
            self._check()
            return
        self._fitted = spec
        self.reference, self._refusal = (None, answer) if isinstance(answer, str) else (answer, "")
        self.changed.emit()
