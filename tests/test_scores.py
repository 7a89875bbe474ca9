from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from support import VIEW, example_spec, finished

from mlviz.data.shapes import Shape
from mlviz.resampling import sweep
from mlviz.training.engine import Engine
from mlviz.training.messages import Request, Scoring, Seek
from mlviz.training.reference import fit_reference
from mlviz.training.run import END
from mlviz.training.thresholds import Detector, PrecisionRecall, Roc, rates_at

RNG = np.random.default_rng(0)
ACTUAL = RNG.random(80) < 0.3
SCORES = (RNG.random(80) + 0.4 * ACTUAL).round(1)  # with ties


def last_picture(spec, **more):
    return Engine().serve(Request((spec,), VIEW, commands=(Seek(END),), **more)).picture


def test_roc_and_its_area_match_scikit_learn():
    roc = Roc.of(SCORES, ACTUAL)
    expected = np.column_stack(metrics.roc_curve(ACTUAL, SCORES, drop_intermediate=False)[:2])
    assert roc.path == pytest.approx(expected)
    assert roc.area == pytest.approx(metrics.roc_auc_score(ACTUAL, SCORES))
    for corner in roc.path:
        found = rates_at(SCORES, ACTUAL, roc.threshold_near(corner))
        assert [found["False positive rate"], found["Recall"]] == pytest.approx(corner)


def test_the_precision_recall_curve_and_its_average_match_scikit_learn():
    ours = PrecisionRecall.of(SCORES, ACTUAL)
    precision, recall, _ = metrics.precision_recall_curve(ACTUAL, SCORES)
    assert ours.path[::-1] == pytest.approx(np.column_stack([recall, precision]))
    assert ours.area == pytest.approx(metrics.average_precision_score(ACTUAL, SCORES))
    for corner in ours.path[1:]:
        found = rates_at(SCORES, ACTUAL, ours.threshold_near(corner))
        assert [found["Recall"], found["Precision"]] == pytest.approx(corner)


@pytest.mark.parametrize("threshold", [-1, 0.5, 0.85, 9])
def test_rates_match_scikit_learn(threshold):
    found = rates_at(SCORES, ACTUAL, threshold)
    expected = metrics.precision_recall_fscore_support(
        ACTUAL, threshold < SCORES, average="binary", zero_division=0
    )
    assert [found["Precision"], found["Recall"], found["F1"]] == pytest.approx(expected[:3])
    assert found["Specificity"] == metrics.recall_score(ACTUAL, threshold < SCORES, pos_label=False)


@pytest.mark.parametrize("name", ["logistic-regression", "svm"])
@pytest.mark.parametrize("shape", ["overlapping", "blobs"])
def test_a_threshold_draws_what_it_predicts(name, shape):
    run = finished(spec := example_spec(name, Shape(shape, noise=0.7)))
    strict, lax = (Detector(spec.algorithm, run.moment(END), 0, t) for t in (0.9, 0.1))
    assert (strict.predictions() == 0).sum() < (lax.predictions() == 0).sum()
    assert np.array_equal(strict.leads(strict.row_scores).argmax(axis=0), strict.predictions())


def test_confusion_cells_hold_their_points():
    spec = example_spec("logistic-regression", test_share=0.3)
    picture = last_picture(spec, scoring=Scoring(threshold=0.8))
    training, held_out = picture.score_panels[1:]
    cells = [[grid.members(t, p) for t in (0, 1) for p in (0, 1)] for grid in (training, held_out)]
    assert sorted(np.concatenate(cells[0] + cells[1])) == spec.data.ids.tolist()
    assert spec.prepared().is_test[np.concatenate(cells[1])].all()
    assert training.text(1, 0) == str(len(cells[0][2]))
    assert sum(len(part[n]) for part in cells for n in (1, 2)) == len(picture.mistakes)


def test_a_sweep_shows_overfitting():
    study = sweep.Sweep(example_spec("svm", Shape("moons", 60, 0.8)), "gamma")
    assert study.advanced(lambda: True) is study
    while not study.complete:
        study = study.advanced(lambda: False)
    training, validation = np.mean(study.results, axis=1).T
    assert training[-1] == 1
    assert validation[-1] < validation.max() - 0.1


def test_the_check_overlays_only_the_run_it_was_made_for():
    spec = example_spec("svm", standardize=True, test_share=0.2)
    reference = fit_reference(spec)
    picture = last_picture(spec, reference=reference)
    assert "150 of 150" in picture.agreement
    assert len(picture.marks[-1].boundary)
    assert not last_picture(replace(spec, seed=1), reference=reference).agreement


def test_a_threshold_above_every_score_keeps_the_margins_and_has_no_precision():
    scoring = Scoring(page="threshold", threshold=5)
    picture = last_picture(example_spec("svm/By hand"), scoring=scoring, scores=True)
    assert dict(picture.figures)["Precision"] == "0 / 0"
    assert next(p for p in picture.score_panels if p.key == "f1").bounds.right > 5
    assert any(len(getattr(mark, "margins", ())) for mark in picture.marks)
