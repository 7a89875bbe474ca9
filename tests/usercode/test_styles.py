"""Ordinary files, in the styles that students use."""

import json
from dataclasses import replace

import numpy as np
import pytest
from own_code import STYLES, frame_of, run_of, saved, spec_of, variables
from sklearn.cluster import KMeans
from sklearn.svm import SVC
from support import VIEW, finished

from mlviz.algorithms.settings import settings_of
from mlviz.training.engine import Engine
from mlviz.training.messages import Into, Move, Request, Seek
from mlviz.training.run import END
from mlviz.usercode.algorithm import algorithm_of
from mlviz.usercode.lookup import algorithm_named
from mlviz.usercode.templates import COPIES, NEW, template

UNSCORED = {"pca"}


def unchanged(source, *names):
    """What the file gives when Python runs it with no recorder."""
    found = {"__name__": "plain"}
    exec(source, found)
    return [found[name] for name in names]


@pytest.mark.parametrize("style", STYLES)
def test_each_style_runs_and_is_drawn_and_scored_with_no_warning(style, tmp_path):
    spec = spec_of(saved(tmp_path, STYLES[style]["source"]))
    run = finished(spec)
    assert (run.ending, run.warnings) == ("converged", [])
    assert run.moment(0).state.history.drawn == STYLES[style]["drawn"]
    for step in (0, 1, END):
        picture = frame_of(spec, Seek(step)).picture
        assert picture.title
        assert picture.sentence
    assert picture.marks
    if spec.algorithm.has_test_set:
        assert picture.metrics.get("accuracy", picture.metrics.get("r2")) > 0.85
    elif style not in UNSCORED:
        best = KMeans(3, n_init=5, random_state=0).fit(spec.prepared().X).inertia_
        assert float(picture.figures[0][1]) == pytest.approx(best, rel=0.03)


def test_recording_does_not_change_the_result(tmp_path):
    source = STYLES["perceptron_signed"]["source"]
    run = run_of(tmp_path, source)
    data, (perceptron,) = run.moment(0).data, unchanged(source, "perceptron")
    w, b = variables(run, run.last)["return value"]
    expected = perceptron(data.X, 2 * data.y - 1)
    assert (w.tolist(), b) == (expected[0].tolist(), expected[1])


def test_updates_in_place_keep_their_history(tmp_path):
    run = run_of(tmp_path, STYLES["logistic_theta"]["source"], num_iter=5)
    assert len({tuple(variables(run, step)["self.theta"]) for step in range(6)}) == 6


def test_regions_come_from_predict_with_that_steps_state(tmp_path):
    source = STYLES["network"]["source"]
    spec = spec_of(saved(tmp_path, source))
    data, (network,) = spec.prepared(), unchanged(source, "Network")
    for epochs in (3, 150):
        np.random.seed(0)
        model = network(epochs=epochs)
        model.fit(data.X, data.y)
        expected = np.mean((model.predict(data.X)[:, 0] > 0.5) == data.y)
        assert frame_of(spec, Seek(epochs)).picture.metrics["accuracy"] == expected


def test_an_estimator_takes_its_settings(tmp_path):
    spec = spec_of(saved(tmp_path, STYLES["estimator"]["source"]), C=0.02)
    data = spec.prepared()
    expected = SVC(C=0.02).fit(data.X, data.y).score(data.X, data.y)
    assert frame_of(spec, Seek(END)).picture.metrics["accuracy"] == pytest.approx(expected)


def test_keyword_arguments_become_settings(tmp_path):
    algorithm = algorithm_named(saved(tmp_path, STYLES["logistic_theta"]["source"]))
    public = {name: each for name, each in settings_of(algorithm.params).items() if each.public}
    assert list(public) == ["lr", "num_iter", "verbose"]
    assert public["lr"].slider[0] < 0.5 < public["lr"].slider[1]
    assert public["num_iter"].whole


@pytest.mark.parametrize("style", ["kmeans_numpy", "kmeans_lists", "kmeans_class"])
def test_every_generator_follows_the_seed(style, tmp_path):
    def start(seed):
        return run_of(tmp_path, STYLES[style]["source"], seed=seed).moment(0).state.step.reading

    assert np.array_equal(start(1).centroids, start(1).centroids)
    assert not np.array_equal(start(1).centroids, start(2).centroids)


def test_a_step_has_its_comment_and_its_own_output(tmp_path):
    assert run_of(tmp_path, STYLES["kmeans_numpy"]["source"]).phase(1).title == "Assign, then move"
    run = run_of(tmp_path, STYLES["kmeans_given_start"]["source"])
    assert run.moment(4).state.step.output == "K-Means iteration 3/9\n"


def test_recursion_steps_by_call_and_straight_code_by_line(tmp_path):
    assert run_of(tmp_path, STYLES["tree_recursive"]["source"]).phase(2).title == "Call _grow"
    run = run_of(tmp_path, STYLES["normal_equations"]["source"])
    titles = [run.phase(step).title for step in range(run.last + 1)]
    assert titles == ["Add a column of ones", "Line 6", "solve the normal equations", "Return"]


def test_step_into_replays_the_lines_of_a_late_step(tmp_path):
    spec = spec_of(saved(tmp_path, STYLES["logistic_columns"]["source"]))
    engine, blocks = Engine(), []
    for commands in ((Seek(70), Into()), (Move(1),), (Move(1),)):
        workings = engine.serve(Request((spec,), VIEW, commands=commands)).picture.workings
        blocks.append(workings.listing.block.split(" =")[0])
    assert blocks == ["for it in range(iterations):", "p", "w"]
    shapes = {workings.listing.lines[n].split()[0]: shape for n, shape in workings.listing.shapes}
    assert (shapes["p"], shapes["w"]) == ("(60, 1)", "(3, 1)")


def test_a_picture_can_be_corrected(tmp_path):
    path = saved(tmp_path, STYLES["kmeans_numpy"]["source"])
    panels = frame_of(spec_of(path), Seek(2)).picture.panels
    (choices,) = (panel for panel in panels if panel.key == "drawn")
    wanted = next(o for o in dict(choices.rows)["new_centroids"] if o.label == "centroids")
    marks = frame_of(spec_of(path, **wanted[2]), Seek(2)).picture.marks
    assert {"centroids", "new_centroids"} & {mark.key for mark in marks} == {"new_centroids"}


def test_a_neighbour_is_imported_and_stepped_through(tmp_path):
    saved(tmp_path, STYLES["perceptron_signed"]["source"], "learning.py")
    source = "from learning import perceptron\n\ndef fit(X, y):\n    return perceptron(X, y)\n"
    picture = frame_of(spec_of(saved(tmp_path, source)), Seek(1)).picture
    assert (picture.title, picture.workings.listing.file) == ("Epoch", "learning.py")


def test_a_notebook_gives_its_imports_and_definitions(tmp_path):
    cells = [
        "%matplotlib inline\n!pip install nothing",
        STYLES["perceptron_signed"]["source"],
        "table = open('absent.csv').read()\nperceptron(table)",
    ]
    notebook = {"cells": [{"cell_type": "code", "source": [cell]} for cell in cells]}
    spec = spec_of(saved(tmp_path, json.dumps(notebook), "week.ipynb"))
    assert frame_of(spec, Seek(END)).picture.metrics["accuracy"] == 1


def test_an_unclear_entry_is_asked_for(tmp_path):
    both = STYLES["perceptron_signed"]["source"] + STYLES["kmeans_class"]["source"]
    path = saved(tmp_path, both)
    with pytest.raises(ValueError, match="several candidates: perceptron, KMeans"):
        algorithm_named(path)
    assert algorithm_named(f"{path}:KMeans").program.entry == "KMeans"
    with pytest.raises(ValueError, match="nothing to run"):
        algorithm_named(saved(tmp_path, "x = 1\n"))


@pytest.mark.parametrize(
    ("name", "method"),
    [
        (NEW, "logistic"),
        (COPIES["k-means"], "k-means"),
        (COPIES["linear-regression"], "linear"),
        (COPIES["logistic-regression"], "logistic"),
        (COPIES["perceptron"], "perceptron"),
    ],
)
def test_a_template_does_what_the_built_in_does(name, method, tmp_path):
    run = run_of(tmp_path, template(name).source, compared_with=method)
    assert "It agrees with the built-in" in run.message
    assert "factor" not in run.message
    assert not run.warnings


def test_the_copy_of_the_mixture_reaches_scikit_learns_likelihood(tmp_path):
    from sklearn.mixture import GaussianMixture

    run = run_of(tmp_path, template(COPIES["gaussian-mixture"]).source, tol=1e-9, max_iter=500)
    X, start = run.moment(0).data.X, variables(run, 0)
    reference = GaussianMixture(
        3, tol=1e-9, max_iter=500, means_init=start["mu"], weights_init=start["pi"],
        precisions_init=np.linalg.inv(start["Sigma"]),
    ).fit(X)  # fmt: skip
    assert variables(run, run.last)["log_likelihood"] == pytest.approx(reference.score(X))
    assert run.phase(1).title.startswith("E step")


def test_code_does_not_run_until_it_is_agreed_to(tmp_path):
    mark = tmp_path / "ran"
    source = f"open({str(mark)!r}, 'w')\n" + STYLES["perceptron_signed"]["source"]
    opened = spec_of(saved(tmp_path, STYLES["perceptron_signed"]["source"]))
    other = algorithm_of(replace(opened.algorithm.program, source=source))
    frame = frame_of(replace(opened, algorithm=other), Seek(END))
    assert "only once you have seen it" in frame.message
    assert not mark.exists()


@pytest.mark.parametrize(
    "body",
    [
        "A = np.c_[np.ones(len(X)), X]\n    return np.linalg.inv(A.T @ A) @ A.T @ y",
        "w = np.zeros(1)\n    J = np.sum((X @ w - y) ** 2)\n    return w",
    ],
)
def test_regression_is_recognised_without_the_word(body, tmp_path):
    source = f"import numpy as np\ndef solve(X, y):\n    {body}\n"
    assert spec_of(saved(tmp_path, source)).kind == "values"


def test_a_notebook_keeps_the_globals_that_its_definitions_use(tmp_path):
    source = STYLES["kmeans_numpy"]["source"].replace("np.random.choice", "rng.choice")
    cells = [
        "import numpy as np\nseeds = [4]\nrng = np.random.default_rng(seeds)",
        source,
        "X = f()",
    ]
    notebook = {"cells": [{"cell_type": "code", "source": [cell]} for cell in cells]}
    assert finished(spec_of(saved(tmp_path, json.dumps(notebook), "a.ipynb"))).ending == "converged"
