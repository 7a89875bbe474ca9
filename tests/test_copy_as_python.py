import warnings
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from support import example_spec

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import Choice, Flag, Layers, Number, Switches, public_settings
from mlviz.data.points import Points
from mlviz.training.reference import estimators
from mlviz.training.result import Result
from mlviz.training.script import as_python


def executed(spec):
    names = {}
    exec(as_python(spec), names)
    return names


@pytest.mark.parametrize(
    "name",
    [
        "svm",
        "logistic-regression",
        "naive-bayes",
        "discriminant-analysis",
        "quadratic-discriminant",
        "knn",
        "adaboost",
    ],
)
def test_the_script_classifies_as_mlviz_does(name):
    # Logistic regression's opening example stops early, and scikit-learn goes to the minimum.
    closely = {"tol": 1e-6} if name == "logistic-regression" else {}
    spec = example_spec(name, standardize=True, test_share=0.2, **closely)
    script, ours = executed(spec), Result(spec, None)
    assert np.array_equal(script["predictions"], ours.predictions[~spec.prepared().is_test])
    assert (
        script["model"].score(script["X_test"], script["y_test"]) == ours.metrics["test_accuracy"]
    )


def test_the_script_regresses_as_mlviz_does():
    spec = example_spec("linear-regression", solver="exact", degree=3, penalty="l2")
    assert executed(spec)["predictions"] == pytest.approx(Result(spec, None).predictions)


def test_the_script_clusters_as_mlviz_does():
    spec = example_spec("k-means")
    assert adjusted_rand_score(executed(spec)["predictions"], Result(spec, None).predictions) == 1


def test_a_name_stays_a_string():
    name = "'''\"\nraise SystemExit #"
    points = Points.of(np.eye(2), np.arange(2), (name, "b"), (name, "other"))
    script = executed(example_spec("svm", points))
    assert script["feature_names"][0] == script["class_names"][0] == name


def test_with_no_match_it_says_so():
    with pytest.raises(ValueError, match="no call"):
        as_python(example_spec("gan"))


@pytest.mark.parametrize("name", ["pca", "text-naive-bayes"])
def test_the_script_gives_the_same_output(name):
    script, ours = executed(spec := example_spec(name)), Result(spec, None).predictions
    assert np.abs(script.get("transformed", script.get("predictions"))) == pytest.approx(
        np.abs(ours)
    )


def test_the_script_finds_the_same_singular_values():
    script, ours = executed(spec := example_spec("svd")), Result(spec, None).model
    assert script["model"][-1].singular_values_ == pytest.approx(ours["singular_values"])


def test_the_script_keeps_an_l1_penalty():
    settings = {"penalty": "l1", "C": 0.2, "degree": 2, "solver": "newton", "tol": 1e-6}
    spec = example_spec("logistic-regression", standardize=True, **settings)
    theirs, ours = executed(spec)["model"][-1].coef_, Result(spec, None).model["coef"]
    assert 0 < np.count_nonzero(theirs) == np.count_nonzero(ours) < theirs.size


def test_the_script_keeps_every_term_of_a_polynomial():
    x = np.linspace(0, 30, 40)
    points = Points.with_targets(x[:, None], np.sin(x / 3))
    spec = example_spec("linear-regression", points, solver="exact", degree=7, penalty="none")
    assert executed(spec)["predictions"] == pytest.approx(Result(spec, None).predictions, abs=1e-4)


MATCHED = [name for name in ALGORITHMS if estimators(example_spec(name))]
# scikit-learn goes to the minimum by a way of its own. docs/limits.md lists these.
DESCENT = {"solver", "learning_rate", "optimizer", "momentum", "batch_size", "max_iter", "tol"}
NOT_PASSED = {
    "linear-regression": DESCENT | {"rescale"},
    "logistic-regression": DESCENT | {"rescale"},
    "svm": {"max_iter"},
}


def other_value(setting, value):
    match setting:
        case Flag():
            return not value
        case Choice():
            return next(option for option in setting.options if option != value)
        case Switches():
            return tuple(setting.options)
        case Layers():
            return (*value, 2)
        case Number():
            return setting.tidy(next(end for end in setting.slider if end != value))


def described(spec):
    return repr([(step.path, step.arguments) for step in estimators(spec)])


@pytest.mark.parametrize("name", MATCHED)
def test_every_setting_reaches_scikit_learn(name):
    spec, ignored = example_spec(name), set()
    for key, setting in public_settings(spec.algorithm.params).items():
        if key == "task" or setting.needs_categories:  # these need other data
            continue
        needed = {
            other: values[0]
            for other, values in setting.when.items()
            if getattr(spec.params, other) not in values
        }
        before = replace(spec.params, **needed)
        after = replace(before, **{key: other_value(setting, getattr(before, key))})
        if described(replace(spec, params=before)) == described(replace(spec, params=after)):
            ignored.add(key)
    assert ignored == NOT_PASSED.get(name, set())


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *((name, {"max_iter": 250} if name == "t-sne" else {}) for name in MATCHED),
        *(("logistic-regression", {"penalty": each}) for each in ("none", "l1", "l2")),
        *(("linear-regression", {"penalty": each}) for each in ("l1", "l2")),
        *((name, {"task": "regression"}) for name in ("knn", "decision-tree", "neural-network")),
        *((name, {"task": "regression"}) for name in ("random-forest", "gradient-boosting")),
    ],
)
def test_the_installed_scikit_learn_takes_every_argument(name, settings):
    """It warns of one that it ignores, or that is on its way out."""
    with warnings.catch_warnings(record=True, action="always") as warned:
        executed(example_spec(name, **settings))
    assert [str(w.message) for w in warned if w.category in (UserWarning, FutureWarning)] == []
