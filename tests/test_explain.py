"""`mlviz explain`, and the worked solution in each of its forms."""

import json
from pathlib import Path

import pytest
from support import example_spec

from mlviz.cli import main
from mlviz.data.points import Points
from mlviz.training.run import Edit
from mlviz.training.solution import solve
from mlviz.training.solution_text import Latex, Markdown, paragraphs

LESSON = str(Path(__file__).parent / "fixtures" / "released" / "every-algorithm.mlviz")
DESCENT = "--set solver=batch --set rescale=False --set learning_rate=0.1 --set max_iter=1"


@pytest.fixture
def explain(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("x,y\n2,2\n5,3\n3,5\n")

    def call(arguments):
        code, printed = main(["explain", *arguments.split()]), capsys.readouterr()
        return (
            printed.err
            if code
            else json.loads(printed.out)
            if "--json" in arguments
            else printed.out
        )

    return call


def test_each_step_has_its_words_formulas_code_variables_and_model(explain):
    shown = explain(f"linear-regression --data t.csv --target y {DESCENT} --row 2 --json")
    _, gradient, update, _ = shown["steps"]
    assert set(update) == {"step", "title", "sentence", "formulas", "code", "variables", "model"}
    assert gradient["variables"]["g"] == pytest.approx([-10 / 3, -34 / 3])
    assert r"\hat{y}_{2}" in gradient["formulas"][0]["numbers"]
    assert r"-3.33 \\ -11.3" in gradient["formulas"][1]["numbers"]
    assert "w = w - learning_rate * g" in update["code"]
    assert update["model"]["coef"] == pytest.approx([34 / 30])
    assert update["sentence"].startswith("Batch gradient descent")


@pytest.mark.parametrize(
    ("steps", "numbers"),
    [("2:4", [2, 3, 4]), ("end:end", [13]), ("12:end", [12, 13]), ("12:99", [12, 13])],
)
def test_a_range_includes_both_ends(explain, steps, numbers):
    assert [step["step"] for step in explain(f"k-means --steps {steps} --json")["steps"]] == numbers


def test_a_large_array_is_given_by_its_shape(explain):
    (step,) = explain("k-means --steps 3:3 --json")["steps"]
    assert step["variables"]["X"] == {"shape": [150, 2]}
    assert len(step["variables"]["centroids"]) == 3


def test_a_step_includes_the_formulas_of_its_finer_steps_once(explain):
    (step,) = explain("neural-network --steps 3:3 --json")["steps"]
    symbols = [formula["symbols"].partition(" = ")[0] for formula in step["formulas"]]
    assert [symbols.count(rf"\nabla W^{{({k})}}") for k in (1, 2, 3)] == [1, 1, 1]
    assert symbols.count(r"\delta^{(1)}_{i}") == 1


def test_a_slide_is_explained_at_its_own_step_or_at_others(explain):
    assert [step["step"] for step in explain(f"{LESSON} --slide 2 --json")["steps"]] == [12]
    assert "## Step 1: Compute the gradient" in explain(f"{LESSON} --slide 2 --steps 1:1")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("k-means --steps 3", "A:B"),
        ("k-means --steps 5:2", "ends before it begins"),
        ("k-means --steps 90:95", "ends at step 13"),
        ("k-means --row 0", "from 1 to 150"),
        ("k-means --row 151", "from 1 to 150"),
        ("k-means --test-share 0.95 --row 2", "test set"),
        ("k-means --slide 1", "only to a lesson"),
        ("k-means --target y", "give --data"),
        ("k-means --data t.csv --set n_clusters=9", "at least 9 points"),
        ("kmeans", "Did you mean 'k-means'"),
        ("optimizers --row 1", "no rows"),
        ("missing.mlviz", "Cannot read"),
        (f"{LESSON} --slide 99", "from 1 to"),
        (f"{LESSON} --seed 3", "has its own"),
    ],
)
def test_bad_input_is_refused_with_its_cause(explain, arguments, cause):
    assert cause in explain(arguments)


@pytest.mark.parametrize(
    ("markup", "escaped"),
    [(Markdown(), r"\<b\>\$a\_1\|\\x"), (Latex(), r"<b>\$a\_1|\textbackslash{}x")],
)
def test_a_users_names_stay_text(markup, escaped):
    data = example_spec("k-means/By hand").data
    spec = example_spec("k-means/By hand", Points.of(data.X, data.y, (r"<b>$a_1|\x", "b")))
    text = "\n".join(paragraphs(spec, solve(((Edit(-1, spec),),), 0, 0, 2), markup))
    assert escaped in text
    assert r"$a_1|\x" not in text
