"""The public functions and the command line."""

import json
import os
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from support import shape

import mlviz
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.cli import main

ROOT = Path(__file__).parent.parent
X, Y = shape("moons", 40)


def test_classes_come_back_as_they_were_given():
    labels = np.array(["no", "yes"])[Y]
    run = mlviz.train("decision-tree", X.tolist(), labels.tolist())
    assert run.predictions.tolist() == run.predict(X).tolist() == labels.tolist()


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (("svn", X, Y), {}, "Did you mean 'svm'"),
        (("svm", X, Y), {"gama": 1}, "Did you mean 'gamma'"),
        (("svm", X, Y), {"C": -1}, "C must be"),
        (("svm", X, Y), {"seed": 0.5}, "seed must be"),
        (("svm", X, Y[:5]), {}, "40 rows"),
        (("svm", X), {}, "needs y"),
        (("svm", [[0, 1], [np.nan, 2]], [0, 1]), {}, r"X\[1, 0\]"),
        (("svm", [[0, 1], [2]], [0, 1]), {}, "one length"),
        (("k-means", X), {"init": [[0, 0]]}, "n_clusters"),
    ],
)
def test_bad_input_names_its_cause(arguments, settings, cause):
    with pytest.raises(ValueError, match=cause):
        mlviz.train(*arguments, **settings)


def test_run_prints_one_json_object(capsys):
    command = "run logistic-regression --data iris --features 3,4 --test-share 0.2 --json"
    assert main([*command.split(), "--keep", "species=versicolor,virginica"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["rows"] == len(report["predictions"]) == 100
    assert set(report["predictions"]) == {"versicolor", "virginica"}
    assert report["metrics"]["test_accuracy"] > 0.8


def test_run_prints_no_negative_zero(capsys, tmp_path):
    (table := tmp_path / "line.csv").write_text("a,b,y\n1,0,2\n2,1,3.999999\n3,0,6\n4,1,7.999999\n")
    assert main(["run", "linear-regression", "--data", str(table), "--set", "solver=exact"]) == 0
    assert "coef: [ 2.  0.]" in capsys.readouterr().out


def test_list_names_every_algorithm(capsys):
    assert main(["list", "--json"]) == 0
    assert list(json.loads(capsys.readouterr().out)["algorithms"]) == list(ALGORITHMS)


@pytest.mark.parametrize(
    "command",
    ["run svm", "run svm --data nothing", "run svm --data iris --set C", "run svm --data iris -x"],
)
def test_bad_commands_exit_2_with_one_line(command, capsys):
    assert main(command.split()) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def python(code):
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in screens}
    return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)


def test_a_reader_that_stops_early_gets_no_traceback():
    done = python(
        "import os; from mlviz.cli import main; reader, writer = os.pipe();"
        "os.close(reader); os.dup2(writer, 1); raise SystemExit(main(['list']))"
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_training_imports_neither_qt_nor_scikit_learn():
    done = python(
        "import mlviz, sys; mlviz.train('svm', [[0, 0], [1, 1]], [0, 1]);"
        "print({'PySide6', 'sklearn'} & set(sys.modules))"
    )
    assert done.stdout == "set()\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_so():
    done = python("from mlviz.cli import main; raise SystemExit(main([]))")
    assert done.returncode == 2
    assert "no display" in done.stderr


def test_the_wheel_lists_every_package_and_resource():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    folders = {file.parent.relative_to(ROOT) for file in (ROOT / "mlviz").rglob("*.py")}
    assert {".".join(folder.parts) for folder in folders} <= set(setup["packages"])
    resources = ROOT / "resources"
    packed = {f for glob in setup["package-data"]["mlviz_resources"] for f in resources.glob(glob)}
    assert {f for f in resources.rglob("*.*") if f.suffix not in (".py", ".pyc")} <= packed


def test_the_reference_page_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert script["page"]() == script["PAGE"].read_text("utf-8"), "run `make docs`"


def test_no_view_names_an_algorithm():
    views = "".join(file.read_text("utf-8") for file in (ROOT / "mlviz" / "views").rglob("*.py"))
    assert [name for name in ALGORITHMS if f'"{name}"' in views] == []
    imported = set(re.findall(r"from mlviz\.algorithms\.(\w+)", views))
    general = {"base", "catalogue", "example", "moment", "program", "registry", "settings"}
    assert imported <= general


def test_the_windows_own_settings_are_not_public():
    with pytest.raises(ValueError, match="no parameter 'lift'"):
        mlviz.train("svm", X, Y, lift=True)
