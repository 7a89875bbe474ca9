"""A run's predictions and its scores at each step, as rows to export. Both run it again."""

from collections.abc import Callable, Iterator

import numpy as np

from mlviz.training.result import BUDGET_BYTES
from mlviz.training.run import END, Journal, Run
from mlviz.training.scores import is_supervised, own_metrics, predict_every_row, score

Cell = str | float
Report = Callable[[float], object]  # the share that is done; it raises to cancel


def predictions_at(journal: Journal, step: int, report: Report) -> dict[str, list[Cell]]:
    """More columns for the data's own rows, at a step."""
    run = Run.replaying(journal)
    run.reach(step, lambda: bool(report(run.last / max(step, 1))))
    if run.last < 0:
        raise ValueError(f"There are no predictions. {run.message}")
    now, spec = run.moment(step), run.spec
    if run.segment(now.step).spec.data is not spec.data:
        raise ValueError(
            "This step came before your edit, so it has no predictions for these rows."
        )
    with np.errstate(all="ignore"):
        made = predict_every_row(spec.algorithm, now)
    columns: dict[str, list[Cell]] = {}
    if spec.algorithm.resamples:
        raise ValueError("Resampling fits many models. For predictions, choose one fit in Scores.")
    if not len(made):
        raise ValueError(f"{spec.algorithm.name} makes no predictions for the rows.")
    if spec.kind in ("classes", "labelled texts"):
        names = now.data.points.class_names if spec.kind == "classes" else now.data.class_names
        columns["prediction"] = [names[k] for k in made.tolist()]
    elif made.ndim == 1:
        columns["prediction"] = made.tolist()
    else:
        columns = {f"prediction {n + 1}": column.tolist() for n, column in enumerate(made.T)}
    if spec.test_share or now.data.is_test.any():
        columns["test set"] = now.data.is_test.astype(int).tolist()
    return columns


def metrics_by_step(journal: Journal, report: Report) -> list[list[Cell]]:
    """To the end of the run. It is trained once to learn its length, and again to be scored."""
    run = Run.replaying(journal, BUDGET_BYTES)
    run.reach(END, lambda: bool(report(0)))
    steps = list(_each_step(Run.replaying(journal, BUDGET_BYTES), run.last, report))
    names = list(dict.fromkeys(name for step in steps for name in step))
    return [list(names), *([step.get(name, "") for name in names] for step in steps)]


def _each_step(run: Run, last: int, report: Report) -> Iterator[dict[str, Cell]]:
    algorithm = run.spec.algorithm
    for step in range(last + 1):
        run.reach(step)
        if run.last < step:
            return
        report(step / max(last, 1))
        now, found = run.moment(step), dict[str, float]()
        with np.errstate(all="ignore"):
            if is_supervised(algorithm):
                found = score(now.data, predict_every_row(algorithm, now)).metrics
            found |= own_metrics(algorithm, now)
        curve = {now.loss_name.replace(" ", "_"): now.loss}
        yield {"step": step, "phase": run.phase(step).title, **curve, **found}
