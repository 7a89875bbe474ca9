import numpy as np

from mlviz.algorithms.program import Program
from mlviz.lessons.decode import read_lesson
from mlviz.lessons.ready import ready_lessons
from mlviz.usercode.algorithm import algorithm_of
from mlviz.views.files.offscreen import OffscreenStage
from mlviz.views.tasks import run_at_once


def choose(app, method):
    app.show_tab(app.window.inspector.scores_page)
    form = app.window.scores.resampling
    app.choose(form.method, method)
    return form


def test_cross_validation_is_chosen_stepped_changed_and_undone(app):
    form = choose(app, "cross-validation")
    assert app.frame.picture.title == "Split into folds"
    assert app.window.scores.names[:2] == ["folds", "fold-scores"]
    app.press("End")
    assert (app.frame.step, app.frame.ending) == (6, "converged")
    app.type(form.numbers["folds"].box, "3")
    app.wait(lambda: app.frame.step == 4)
    app.press("Ctrl+Z", "Ctrl+Z")
    assert not app.window.workspace.setup.is_resampled
    assert form.method.currentData() == "none"
    assert not form.numbers["folds"].isVisible()


def test_the_sweep_follows_the_choices_and_loads_a_value(app):
    app.algorithm("knn")
    form, scores = choose(app, "bias-variance"), app.window.scores
    app.type(form.numbers["samples"].box, "3")
    app.push(scores.pages.buttons["sweep"])
    app.push(scores.sweep.start)
    app.wait(lambda: scores.sweep.sweep.complete)
    plot = scores.sweep.panels.views["sweep"].panel
    assert plot.title == "Bias and variance"
    app.window.links.settings_asked.emit(plot.drag(np.array([9.0, 0])))
    assert app.window.workspace.setup.values["n_neighbors"] == 9
    assert scores.sweep.sweep.complete
    app.type(form.numbers["samples"].box, "4")
    assert scores.sweep.sweep is None


def test_the_users_own_code_is_told_why_it_has_none(app):
    form = choose(app, "learning-curve")
    source = "def fit(X, y):\n    for n in range(3):\n        w = X[n]\n"
    app.window.workspace.choose(algorithm_of(Program("own.py", source, "fit")))
    app.show_tab(app.window.inspector.scores_page)
    assert not form.method.isEnabled()
    assert form.refusal.isVisible()
    assert "your own code" in form.refusal.text()


def test_an_export_finishes_the_sweep_that_its_slide_shows(app):
    (ready,) = (each for each in ready_lessons() if "validation" in each.file.name)
    (state,) = (s.state for s in read_lesson(ready.file).slides if s.state.sweep)
    offscreen = OffscreenStage(state)
    run_at_once(offscreen.show_step(0))
    (tried,) = (m for m in offscreen.stage.cards["sweep"].panel.marks if m.key == "tried")
    assert len(tried.xy) == len(state.sweep.values)
