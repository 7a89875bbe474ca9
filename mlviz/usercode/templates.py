"""The files that New algorithm, Edit a copy and exercises start from."""

from importlib.resources import files

from mlviz.algorithms.program import Program
from mlviz.usercode import consent

GIVEN = "# This calls your function."  # in a starter, above the part that is given
NEW = "my_algorithm"
COPIES = {
    "k-means": "my_kmeans",
    "linear-regression": "my_linear_regression",
    "logistic-regression": "my_logistic_regression",
    "gaussian-mixture": "my_mixture",
    "perceptron": "my_perceptron",
}


def template(name: str) -> Program:
    from mlviz.usercode.entries import clear_choice

    source = (files("mlviz_resources") / "templates" / f"{name}.py").read_text(encoding="utf-8")
    return Program(f"{name}.py", source, clear_choice(source))


def starter(function: str) -> Program:
    """An empty function, and code that calls it. It is mlviz's own, so it may run unasked."""
    file = files("mlviz_resources") / "exercises" / f"{function}.py"
    if not file.is_file():
        raise ValueError(f"There is no function called {function} to write.")
    source = file.read_text(encoding="utf-8")
    return consent.give(Program(file.name, source, "Model" if "class Model" in source else "fit"))
