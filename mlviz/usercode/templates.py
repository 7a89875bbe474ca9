"""The files that New algorithm and Edit a copy start from."""

from importlib.resources import files

from mlviz.algorithms.program import Program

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
