"""Cross-validation, learning curves and the bias-variance decomposition."""

import json
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pencil
import pytest
from documents import assert_equal
from sklearn import model_selection
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import VIEW, example_spec, finished, leaves
from words import HOME_MADE

from mlviz.algorithms.program import Program
from mlviz.algorithms.registry import ALGORITHMS, find
from mlviz.algorithms.settings import settings_of
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.points import Points
from mlviz.data.populations import POPULATIONS, class_probabilities, true_function
from mlviz.data.shapes import GALLERIES, Shape
from mlviz.data.tennis import tennis
from mlviz.debugger.source import listing_of
from mlviz.debugger.values import variables_of
from mlviz.document import edits
from mlviz.document.document import Document
from mlviz.lessons.decode import decode
from mlviz.lessons.encode import encode
from mlviz.maths import Formula
from mlviz.maths.notation import names_in
from mlviz.maths.working import work
from mlviz.resampling.bias_variance.parts import averaged
from mlviz.resampling.choice import Plan, Resampling
from mlviz.resampling.methods import resampled
from mlviz.resampling.metrics import METRICS
from mlviz.resampling.sweep import Sweep, fold_scores
from mlviz.training.engine import Engine
from mlviz.training.finer import locate
from mlviz.training.messages import Request, Seek
from mlviz.training.run import END, Run
from mlviz.training.scores import is_supervised
from mlviz.training.workings import formulas_of
from mlviz.usercode.algorithm import algorithm_of
from mlviz.views.typesetting import typeset

CV, BV, CURVE = "cross-validation", "bias-variance", "learning-curve"
MOONS, SINE = Shape("moons", 60, 0.7), Shape("sine", 40, 0.4)
SCORERS = {
    "accuracy": ("accuracy", 0, 1),
    "error_rate": ("accuracy", 1, -1),
    "balanced_accuracy": ("balanced_accuracy", 0, 1),
    "f1": ("f1_macro", 0, 1),
    "r2": ("r2", 0, 1),
    "mse": ("neg_mean_squared_error", 0, -1),
    "mae": ("neg_mean_absolute_error", 0, -1),
}


def knn(data=MOONS, **more):
    return example_spec("knn", data, **{"n_neighbors": 3} | more)


def ridge(data=SINE, **more):
    return example_spec("linear-regression", data, solver="exact", penalty="l2", alpha=1.0, **more)


def around(spec, method, shape=None, **choices):
    return resampled(spec, Plan(Resampling(method, **choices), shape))


def last_state(spec):
    run = finished(spec)
    assert run.ending == "converged", run.message
    return run.moment(run.last).state


def with_gaps(points):
    gaps = {name: points.ids[n::4] for n, name in enumerate(points.feature_names[:3])}
    X = points.features.copy()
    for n in range(3):
        X[n::4, n] = np.nan
    return replace(points, gaps=gaps), X


@pytest.mark.parametrize("metric", METRICS)
def test_fold_scores_match_scikit_learn_with_scaling_and_filling_inside_each_fold(metric):
    regression, about = METRICS[metric].regression, {"standardize": True, "test_share": 0.2}
    spec = ridge(Real("diabetes"), **about) if regression else knn(Real("wine"), **about)
    points, X = with_gaps(spec.data)
    spec, kept = replace(spec, data=points), ~spec.prepared().is_test
    state = last_state(around(spec, CV, folds=4, metric=metric))
    model = Ridge() if regression else KNeighborsClassifier(3)
    scorer, offset, sign = SCORERS[metric]
    theirs = model_selection.cross_validate(
        make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), model),
        X[kept],
        points.truth[kept],
        cv=model_selection.PredefinedSplit(state.folds),
        scoring=scorer,
        return_train_score=True,
    )
    both = offset + sign * np.array([theirs["train_score"], theirs["test_score"]])
    assert np.array([state.training_scores, state.scores]) == pytest.approx(both)
    assert (state.score, state.spread) == pytest.approx((both[1].mean(), both[1].std()))
    assert pytest.approx(both) == fold_scores(spec, Resampling(folds=4, metric=metric)).T


def test_leave_one_out_matches_scikit_learn_and_has_the_mse_in_place_of_r2():
    spec = ridge()
    state = last_state(around(spec, CV, folds=None, metric="r2"))
    rows, cv = (spec.data.features, spec.data.truth), model_selection.LeaveOneOut()
    theirs = model_selection.cross_val_score(Ridge(), *rows, cv=cv, scoring=SCORERS["mse"][0])
    assert state.scores == pytest.approx(-theirs)


def test_stratified_folds_share_out_a_rare_class_evenly():
    spec = knn(Shape("imbalanced", 100))
    rare = [
        np.bincount(last_state(around(spec, CV, stratify=on)).folds[spec.data.y == 1]).tolist()
        for on in (True, False)
    ]
    assert rare[0] == [2] * 5 != rare[1]


@pytest.mark.parametrize("method", [CV, BV, CURVE])
def test_the_test_set_takes_no_part(method):
    spec = ridge(test_share=0.3)
    moved = spec.data.moved(spec.prepared().is_test, np.array([1.0, 50.0]))
    first, second = (finished(around(each, method)) for each in (spec, replace(spec, data=moved)))
    assert np.array_equal(first.timeline.columns()["loss"], second.timeline.columns()["loss"])


def test_the_learning_curve_matches_scikit_learn():
    spec = knn()
    state = last_state(around(spec, CURVE))
    sizes, training, validation = model_selection.learning_curve(
        KNeighborsClassifier(3), spec.data.X, spec.data.y, train_sizes=state.sizes, cv=state.splits
    )
    assert sizes[-1] == 48
    theirs = [training.mean(axis=1), validation.mean(axis=1), validation.std(axis=1)]
    assert pytest.approx(np.array(theirs)) == np.array(state.curve).T


@pytest.mark.parametrize("name", POPULATIONS)
def test_a_shapes_truth_is_what_its_samples_follow(name):
    shape = Shape(name, 12_000, 0.9)
    points = shape.points()
    if shape.regression:
        mean, deviation = true_function(shape, points.features)
        z = (points.truth - mean) / deviation
        for part in np.array_split(z[points.X[:, 0].argsort()], 6):
            assert (part.mean(), part.std()) == pytest.approx((0, 1), abs=0.08)
        return
    p = class_probabilities(shape, points.X)
    # True probabilities expect just the log loss that they get, and sharper or softer do worse.
    entropy = -(p * np.log(p + 1e-300)).sum(axis=1).mean()
    assert log_loss(points.y, p) == pytest.approx(entropy, abs=0.012)
    assert p.mean(axis=0) == pytest.approx(np.bincount(points.y) / len(points), abs=0.01)


def test_every_labelled_shape_has_a_truth_even_with_no_noise():
    assert {*GALLERIES["classes"], *GALLERIES["values"]} <= set(POPULATIONS)
    for name in GALLERIES["classes"]:
        points = (shape := Shape(name, 200, 0)).points()
        assert np.mean(class_probabilities(shape, points.X).argmax(axis=1) == points.y) > 0.98


@pytest.mark.parametrize("shape", [Shape("growing-noise", 300, 0.5), Shape("blobs", 300, 0.9)])
def test_bias_variance_and_noise_add_up_to_the_error_on_new_points(shape):
    spec = knn(shape, task="regression") if shape.regression else knn(shape)
    state = last_state(around(spec, BV, shape, samples=20))
    assert state.bias2 + state.variance + state.noise == pytest.approx(state.error)
    assert min(state.bias2.mean(), state.variance.mean(), state.noise.mean()) > 0
    # New targets for the same rows, scored with no use of the decomposition.
    rng, repeats = np.random.default_rng(0), (400, 1, 300)
    if shape.regression:
        x = spec.data.X[:, 0]
        y = 1 + 0.5 * x + 0.5 * (0.1 + 0.6 * x) * rng.normal(size=repeats)
        measured = np.mean((y - state.y_hat) ** 2)
    else:
        y = (rng.random((*repeats, 1)) > state.p.cumsum(axis=1)).sum(axis=-1)
        measured = np.mean(y != state.y_hat)
    assert averaged(state, "total") == pytest.approx(measured, rel=0.03)


def test_the_variance_of_least_squares_is_the_textbooks():
    """σ² p / n, for p weights and n rows."""
    shape = Shape("line", 100, 0.5)
    spec = example_spec("linear-regression", shape, solver="exact")
    state = last_state(around(spec, BV, shape, samples=200))
    assert averaged(state, "variance") == pytest.approx(0.25 * 2 / 100, rel=0.2)
    assert averaged(state, "bias2") < 2e-4


def test_the_bootstrap_scores_a_row_only_by_fits_that_left_it_out():
    spec = knn(Real("wine"), n_neighbors=1, standardize=False)
    state = last_state(around(replace(spec, data=with_gaps(spec.data)[0]), BV))
    assert np.mean(state.unseen) == pytest.approx(1 / np.e, abs=0.02)
    wrong = np.ma.array(state.y_hat != spec.data.y, mask=~np.array(state.unseen))
    assert state.total == pytest.approx(wrong.mean(axis=0).data)
    assert averaged(state, "total") > 0.15


def test_the_probe_agrees_with_the_steps_at_a_row():
    run = finished(around(ridge(), BV, SINE, samples=5))
    now = run.moment(run.last)
    text = run.spec.algorithm.draw(now).probe(now.data.xy[7])
    parts = [vars(now.state)[part][7] for part in ("bias2", "variance", "noise", "error")]
    assert [float(line.split()[-1]) for line in text.splitlines()] == pytest.approx(parts, 0.01)


def swept(spec, name, plan):
    sweep = Sweep(spec, name, plan=plan)
    while not sweep.complete:
        sweep = sweep.advanced(lambda: False)
    return sweep


def test_a_sweep_of_the_error_keeps_both_sides_of_the_u_in_view():
    spec = example_spec("linear-regression", Shape("sine", 24, 0.35, 9), solver="exact")
    plot = swept(spec, "degree", Plan(Resampling(metric="mse"))).plot(1)
    (tried,) = (mark.xy for mark in plot.marks if mark.key == "tried")
    assert 2 < tried[tried[:, 1].argmin(), 0] < 8
    assert plot.bounds.contains(tried[:9]).all()


def test_more_neighbours_trade_variance_for_bias():
    plan = Plan(Resampling(BV, samples=8), shape := Shape("sine", 60, 0.4))
    sweep = swept(knn(shape, task="regression"), "n_neighbors", plan)
    bias2, variance, noise = np.vstack(sweep.results).T
    assert bias2[0] < bias2[-1] / 10
    assert variance[0] > 2 * variance[2]
    assert noise == pytest.approx(0.16)
    assert "expected error" in sweep.summary()


def supervised():
    for id, algorithm in ALGORITHMS.items():
        tasks = (
            ("classification", "regression") if "task" in settings_of(algorithm.params) else [""]
        )
        yield from ((id, task) for task in tasks if is_supervised(algorithm))


@pytest.mark.parametrize(("name", "task"), list(supervised()))
def test_every_supervised_model_can_be_resampled_and_drawn(name, task):
    regression = task == "regression" or find(name).kind == "values"
    shape = Shape("sine", 16) if regression else Shape("blobs", 18)
    quick = {s: 3 for s in ("max_iter", "n_estimators") if s in settings_of(find(name).params)}
    spec = example_spec(name, shape, **quick, **({"task": task} if task else {}))
    for method, source in ((CV, None), (CURVE, None), (BV, None), (BV, shape)):
        engine, specs = Engine(), (around(spec, method, source, folds=2, samples=2),)
        for step in (1, END):
            frame = engine.serve(Request(specs, VIEW, commands=(Seek(step),), table=True))
            assert frame.picture, frame.message
            assert frame.picture.panels
            assert frame.picture.scene.probe(np.array([1.0, 1.0])) is not None
        assert frame.ending == "converged", frame.message


def awkward():
    two = Points.of(np.array([[0.0, 0], [1, 1]]), np.array([0, 1]))
    flat = Points.with_targets(np.arange(12.0)[:, None], np.ones(12))
    blobs = Shape("blobs", 30).points()
    lone = blobs.relabelled(blobs.ids == 0, 5)
    return {
        "two rows": replace(knn(n_neighbors=1), data=two),
        "a constant target": replace(ridge(), data=flat),
        "a class of one": replace(example_spec("logistic-regression"), data=lone),
        "a class only in the test set": replace(knn(), data=lone.assigned(lone.ids == 0, True)),
        "one feature": knn(Shape("band", 20)),
        "categories": example_spec("decision-tree", tennis(), categorical="native"),
        "divergence": example_spec("linear-regression", SINE, learning_rate=50, max_iter=300),
    }


@pytest.mark.parametrize("name", awkward())
@pytest.mark.parametrize("method", [CV, BV, CURVE])
def test_awkward_data_gets_a_picture_or_a_reason(name, method):
    engine, specs = Engine(), (around(awkward()[name], method, samples=4),)
    for step in (0, 1, END):
        frame = engine.serve(Request(specs, VIEW, commands=(Seek(step),), table=True))
        assert frame.picture or frame.ending == "unsuitable_data", frame.message
        assert not frame.picture or "nan" not in frame.picture.sentence.split()
    assert frame.ending in ("converged", "unsuitable_data"), frame.message


@cache
def explained():
    blobs = Shape("blobs", 30, 0.9)
    specs = [around(knn(standardize=True), CURVE), around(ridge(), CV, folds=None)]
    for id, metric in METRICS.items():
        specs.append(around(ridge() if metric.regression else knn(blobs), CV, folds=3, metric=id))
    for spec, shape in ((ridge(test_share=0.2), SINE), (knn(blobs, standardize=True), blobs)):
        specs += [around(spec, BV, source, samples=4) for source in (shape, None)]
    return [(spec, now, site) for spec in specs for now, site in pencil.moments(spec)]


def test_every_formula_gives_what_was_computed_and_its_printed_arithmetic_holds():
    for spec, now, _ in explained():
        assert not list(pencil.faults(spec.algorithm, now))
        formulas = formulas_of(spec.algorithm, now)
        assert any(isinstance(each, Formula) for each in formulas)
        verdicts = [
            pencil.misprint(line) for each in work(formulas).formulas for line in each.lines
        ]
        assert set(verdicts) <= {"", "≈", None}
        assert "" in verdicts


def test_symbols_variables_code_and_words_are_fit_to_be_shown():
    firsts = {(spec, site): (spec, now, site) for spec, now, site in explained()}
    for spec, now, site in firsts.values():
        algorithm, listing = spec.algorithm, listing_of(site)
        working = work(formulas_of(algorithm, now))
        for tex in names_in(tuple(formula.shown for formula in working.formulas)):
            assert b"<path" in typeset(tex), tex
        assert all(each.meaning for each in variables_of(now.state, site, algorithm.meanings))
        assert re.fullmatch(r"# .*yield \S+", listing.block.strip(), re.DOTALL)
        assert max(len(line) for line in listing.lines if line[:4] != "def ") <= 72
        said = algorithm.phase(now.state.phase).sentence(now), working, algorithm.draw(now).panels()
        assert not [t for t in leaves(said) if isinstance(t, str) and HOME_MADE.search(t)]


@pytest.mark.parametrize("method", [CV, BV, CURVE])
def test_step_into_follows_the_resampling_and_not_the_model(method):
    run = finished(around(knn(), method, samples=2))
    now = run.moment(1)
    count = locate(run, now, (0,), lambda: False).count
    lines = [locate(run, now, (n,), lambda: False).line for n in range(count)]
    assert all("resampling" in line.site[-1][0].co_filename for line in lines)
    assert run.spec.loss.value(lines[-1].state) == now.loss


def test_a_slow_fit_can_be_interrupted_and_goes_on_to_the_same_result(monkeypatch):
    spec = around(example_spec("logistic-regression", MOONS), CV)
    whole = last_state(spec).scores
    monkeypatch.setattr("mlviz.resampling.model.SLICE_SECONDS", -1)
    run = Run(spec)
    run.reach(0)
    run.reach(END, lambda: True)
    assert (run.last, run.ending) == (0, None)
    run.reach(END)
    assert run.moment(run.last).state.scores == whole


@pytest.mark.parametrize(
    ("spec", "choices", "cause"),
    [
        (lambda: knn(Shape("moons", 4)), {}, "5 folds need at least 5 training rows"),
        (lambda: knn(Shape("moons", 1200)), {"folds": None}, "would fit 1,200 models"),
        (lambda: ridge(Shape("sine", 8)), {}, "R² needs two rows"),
        (lambda: knn(Shape("imbalanced", 10)), {}, "one of the training sets. Every point is of"),
    ],
)
def test_what_cannot_be_cross_validated_is_refused_with_the_cause(spec, choices, cause):
    run = finished(around(spec(), CV, **choices))
    assert run.ending == "unsuitable_data"
    assert cause in run.message


def resampling_setup(method):
    setup = edits.with_data(edits.opening(find("knn")), Drawing.of(MOONS))
    return edits.with_resampling(setup, {"method": method, "samples": 3})


def test_edited_points_are_bootstrapped_since_they_no_longer_follow_their_shape():
    setup = resampling_setup(BV)
    assert setup.plan.shape == MOONS
    assert edits.with_points(setup, setup.points.added(np.zeros((1, 2)), 0)).plan.shape is None


def test_resampling_waits_while_the_algorithm_has_no_target_or_is_the_users_own():
    source = "def fit(X, y):\n    for n in range(3):\n        w = X[n]\n"
    for algorithm in (find("k-means"), algorithm_of(Program("own.py", source, "fit"))):
        setup = edits.with_algorithm(resampling_setup(CV), algorithm)
        assert setup.why_not_resampled
        assert setup.spec.algorithm is algorithm
        assert edits.with_algorithm(setup, find("svm")).spec.algorithm.resamples is find("svm")


@pytest.mark.parametrize("method", [CV, BV])
def test_a_lesson_keeps_the_choice_and_its_sweep(method):
    setup = resampling_setup(method)
    sweep = Sweep(setup.model, "n_neighbors", plan=setup.plan.for_sweep).advanced(lambda: False)
    document = Document.of(setup).with_sweep(sweep)
    reopened = decode(encode(document).encode())
    assert_equal(reopened, document)
    assert reopened.state.sweep.plan == sweep.plan
    assert reopened.state.setup.spec.algorithm is setup.spec.algorithm


def test_a_lesson_with_a_bad_choice_is_refused_with_the_cause():
    written = json.loads(encode(Document.of(resampling_setup(CV))))
    written["slides"][0]["resampling"]["folds"] = 1
    with pytest.raises(ValueError, match="folds must be a whole number from 2"):
        decode(json.dumps(written).encode())


@pytest.mark.parametrize("method", [CV, CURVE])
def test_the_first_step_waits_for_no_fit(method, monkeypatch):
    monkeypatch.delattr("mlviz.resampling.model.Trainer.on_points")
    run = Run(around(knn(), method))
    run.reach(0)
    assert run.moment(0).state.score == 0.5
