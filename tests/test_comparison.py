"""Compared panes share their ROC and loss plots."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from support import VIEW, example_spec, finished

from mlviz.data.shapes import Shape
from mlviz.scene.series import outline_steps
from mlviz.training.comparison import loss_plot, score_panels_of
from mlviz.training.engine import Engine
from mlviz.training.messages import Pin, Request, Scoring, Seek
from mlviz.training.run import END
from mlviz.training.score_panels import PAGE_OF

MOONS = Shape("moons", 120, 0.9)


def frame_of(*specs, steps=(END,), **more):
    return Engine().serve(Request(specs, VIEW, commands=tuple(map(Seek, steps)), **more))


def by_key(things):
    return {each.key: each for each in things}


@pytest.mark.parametrize("share", [0, 0.3])
@pytest.mark.parametrize("focus", [0, 1])
def test_each_panes_roc_is_drawn_in_its_colour_with_its_area(share, focus):
    specs = [example_spec(n, MOONS, test_share=share) for n in ("logistic-regression", "knn")]
    frame = frame_of(*specs, focus=focus, scoring=Scoring("threshold", positive=0))
    roc = by_key(score_panels_of(frame))["roc"]
    assert ("test set" if share else "training set") in roc.title
    for n, spec in enumerate(specs):
        now = finished(spec).moment(END)
        rows = now.data.is_test if share else ~now.data.is_test
        X = now.data.X_test if share else now.data.X
        area = roc_auc_score(spec.data.y[rows] == 0, spec.algorithm.probabilities(now, X)[0])
        line = by_key(roc.marks)[f"pane {n}"]
        assert (line.role, line.legend) == (n, f"AUC {area:.3f}: {spec.algorithm.name}")


def test_each_score_panel_is_on_the_page_that_is_listed_for_it():
    specs = [example_spec(n, MOONS, test_share=0.3) for n in ("logistic-regression", "knn")]
    keys = {
        page: list(by_key(score_panels_of(frame_of(*specs, scoring=Scoring(page)))))
        for page in ("errors", "threshold", "all")
    }
    assert keys["all"] == keys["errors"] + keys["threshold"]
    assert keys["all"] == [key for key in PAGE_OF if key != "truth"]
    assert all(PAGE_OF[key] == page for page in ("errors", "threshold") for key in keys[page])


def test_like_losses_share_an_axis_and_the_current_step_is_marked():
    specs = [
        example_spec("logistic-regression", MOONS, solver="batch", learning_rate=r)
        for r in (0.05, 0.5)
    ]
    frame = frame_of(*specs, steps=(END, 3))
    plot = loss_plot(frame)
    marks, scale = by_key(plot.marks), np.log10 if plot.log_y else np.asarray
    assert plot.y_ticks
    for n, losses in enumerate(frame.progress.curves):
        steps, heights = marks[f"so far {n}"].paths[0].T
        assert (steps[0], steps[-1]) == (0, 3)
        assert heights == pytest.approx(scale(losses[steps.astype(int)]))
        assert marks[f"now {n}"].xy[0] == pytest.approx([3, scale(losses)[3]])
        assert marks[f"to come {n}"].paths[0][-1, 0] == len(losses) - 1


def test_unlike_losses_get_no_common_numbers_and_are_named():
    frame = frame_of(*(example_spec(name, MOONS) for name in ("logistic-regression", "svm")))
    plot = loss_plot(frame)
    assert not plot.y_ticks
    assert "separate scales" in plot.title
    for n, quantity in enumerate(frame.progress.quantities):
        assert by_key(plot.marks)[f"so far {n}"].legend.startswith(quantity)


def test_the_pinned_run_and_a_run_that_leaves_the_scale_are_named():
    spec = example_spec("linear-regression", solver="batch", learning_rate=0.1)
    wild = replace(spec, params=replace(spec.params, learning_rate=3.0))
    plot = loss_plot(frame_of(wild, pin=Pin(finished(spec).journal, END)))
    legends = [mark.legend for mark in plot.marks if mark.legend]
    assert legends == ["Linear regression (leaves the scale)", "pinned run"]


def test_a_long_curve_keeps_its_spikes():
    values = np.ones(20_001)
    values[[777, 12_345]] = 9, -9
    steps = outline_steps(values)
    assert len(steps) <= 600
    assert {0, 777, 12_345, 20_000} <= set(steps.tolist())
