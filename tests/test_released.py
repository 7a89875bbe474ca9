"""What the first release offered, returned and saved. It wrote the files in fixtures/released."""

import json
from pathlib import Path

import pytest

import mlviz
from mlviz.cli import main
from mlviz.commands.list import catalogue
from mlviz.lessons.decode import decode, read_lesson
from mlviz.lessons.encode import encode

RELEASED = Path(__file__).parent / "fixtures" / "released"
RESULTS, DEFAULTS, SLIDES = (
    json.loads((RELEASED / f"{name}.json").read_bytes())
    for name in ("results", "defaults", "slides")
)
DATA, DATASETS = RESULTS.pop("data"), DEFAULTS.pop("datasets")


def differences(then, now, place):
    """More keys are no difference."""
    now = now.tolist() if hasattr(now, "tolist") else now
    if isinstance(then, dict):
        for key, value in then.items():
            yield from differences(value, now.get(key, "missing"), f"{place} {key}")
    elif isinstance(then, list) and len(then) == len(now):
        for n, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{place} {n}")
    elif now != (pytest.approx(then, 1e-3, 1e-4) if isinstance(then, float) else then):
        yield f"{place} was {then}, and is {now}"


def test_every_parameter_keeps_its_default_and_every_dataset_its_name():
    listed = catalogue()
    defaults = {
        id: {name: parameter["default"] for name, parameter in algorithm["parameters"].items()}
        for id, algorithm in listed["algorithms"].items()
    }
    assert not list(differences(DEFAULTS, defaults, ""))
    assert set(DATASETS) <= set(listed["datasets"])


@pytest.mark.parametrize("case", RESULTS)
def test_results_stay(case):
    then = RESULTS[case]
    run = mlviz.train(then["algorithm"], *DATA[then["data"]], **then["params"])
    promised = {name: then[name] for name in ("ending", "steps", "metrics", "model", "predictions")}
    if then["algorithm"] == "svm":  # only its converged model is promised
        del promised["steps"], promised["model"]["n_iter"]
    assert not list(differences(promised, {name: getattr(run, name) for name in promised}, ""))


@pytest.mark.parametrize("slide", SLIDES, ids=lambda slide: f"{SLIDES[slide]['algorithm']} {slide}")
def test_a_format_1_slide_reopens_on_the_same_model_at_the_same_step(slide, capsys):
    file, number = slide.split()
    assert main(["explain", str(RELEASED / file), "--slide", number, "--json"]) == 0
    shown = json.loads(capsys.readouterr().out)
    assert not list(differences(SLIDES[slide], shown | shown["steps"][-1], ""))


def test_a_setting_that_format_1_lacks_behaves_as_released_and_survives_saving():
    lesson = decode(encode(read_lesson(RELEASED / "every-algorithm.mlviz")).encode())
    assert [slide.state.setup.spec.params.rescale for slide in lesson.slides[:2]] == [True, True]
