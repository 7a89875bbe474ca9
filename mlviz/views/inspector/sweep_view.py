"""Runs a sweep of one setting in the background, and plots it as it grows."""

from functools import partial
from threading import Event

from PySide6.QtWidgets import QProgressBar, QWidget

from mlviz.resampling.choice import BIAS_VARIANCE
from mlviz.resampling.sweep import Sweep, sweepable
from mlviz.views.controls.fields import Combo
from mlviz.views.links import Links
from mlviz.views.panels.stack import PanelStack
from mlviz.views.priority import giving_way
from mlviz.views.widgets import column, label, row, text_button
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace

INVITATION = "Tries the setting across its range, and {}."
VALIDATES, SPLITS = "cross-validates each value", "finds the bias and variance of each value"


class SweepView(QWidget):
    def __init__(self, workspace: Workspace, scorer: Worker, links: Links) -> None:
        super().__init__()
        self._workspace, self._scorer = workspace, scorer
        self._cancelled = Event()
        self._cancelled.set()
        self.setting = Combo("Setting to sweep", {}, lambda _: self._store(None))
        self.start = text_button("Sweep", "Train with each value of this setting")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Sweep progress")
        self.panels, self.summary = PanelStack(links), label(wrap=True)
        controls = row(self.setting, self.start)
        controls.setStretch(0, 1)
        self.setLayout(column(controls, self.progress, self.summary, self.panels, None))
        self.start.clicked.connect(self._toggle)
        workspace.edited.connect(self._follow)
        workspace.view_changed.connect(self._follow)

    @property
    def sweep(self) -> Sweep | None:
        return self._workspace.state.sweep

    @property
    def running(self) -> bool:
        return not self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def go_on(self, preferred: tuple[str, ...]) -> None:
        """With the slide's sweep, or else with the first of these settings that can be swept."""
        self.cancel()
        found = (row for row in map(self.setting.findData, preferred) if row >= 0)
        if self.sweep is None and (row := next(found, None)) is not None:
            self.setting.setCurrentIndex(row)
            self._toggle()
        elif self.sweep is not None and not self.sweep.complete:
            self._toggle()

    def _toggle(self) -> None:
        if self.running:
            self.cancel()
        elif self.setting.currentData():
            self._cancelled = Event()
            sweep = self.sweep
            if sweep is None or sweep.complete:
                setup = self._workspace.setup
                sweep = Sweep(setup.model, self.setting.currentData(), plan=setup.plan.for_sweep)
            self._receive(self._cancelled, sweep)
        self._show()

    def _receive(self, cancelled: Event, sweep: Sweep) -> None:
        if cancelled.is_set():
            return
        if sweep.complete:
            cancelled.set()
        else:
            job = partial(sweep.advanced, giving_way(cancelled))
            self._scorer.submit(job, partial(self._receive, cancelled))
        self._store(sweep)

    def _store(self, sweep: Sweep | None) -> None:
        self._workspace.amend(self._workspace.document.with_sweep(sweep))

    def _follow(self) -> None:
        spec, sweep = self._workspace.setup.model, self.sweep
        chosen = sweep.name if sweep else self.setting.currentData()
        self.setting.set_options({n: " ".join(s.label.split()) for n, s in sweepable(spec).items()})
        self.setting.setCurrentIndex(max(self.setting.findData(chosen), 0))
        if sweep is None:
            self.cancel()
        self._show()

    def _show(self) -> None:
        sweep = self.sweep
        paused = sweep is not None and not sweep.complete
        self.start.setText("Cancel" if self.running else "Go on" if paused else "Sweep")
        self.start.setEnabled(self.setting.count() > 0)
        self.progress.setMaximum(len(sweep.values) if sweep else 1)
        self.progress.setValue(len(sweep.results) if sweep else 0)
        self.panels.show_panels(
            (sweep.plot(self._workspace.setup.values[sweep.name]),) if sweep else (), 0
        )
        does = SPLITS if self._workspace.setup.method == BIAS_VARIANCE else VALIDATES
        self.summary.setText(sweep.summary() if sweep else INVITATION.format(does))
