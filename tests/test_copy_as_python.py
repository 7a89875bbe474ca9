import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from support import example_spec

from mlviz.data.points import Points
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
