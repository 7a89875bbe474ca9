"""Writes docs/algorithms.md from the algorithms' own records."""

from dataclasses import asdict
from pathlib import Path

from mlviz.algorithms.catalogue import FAMILIES
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import public_settings
from mlviz.data.shapes import Shape
from mlviz.training.result import Result
from mlviz.training.spec import checked_spec

PAGE = Path(__file__).parent.parent / "docs" / "algorithms.md"
OPENING = """# Algorithms and their settings

`make docs` writes this page from the code. [Limits](limits.md) has each algorithm's largest size
and how it differs from scikit-learn. Some learned values and metrics exist only with certain
settings; those listed are the opening example's. Classifiers also learn `classes`.
"""


def names(values) -> str:
    return ", ".join(f"`{name}`" for name in values if not name.startswith("test_"))


def section(algorithm) -> str:
    example, defaults = algorithm.example, asdict(algorithm.params())
    data = example.data.points() if isinstance(example.data, Shape) else example.data
    result = Result(checked_spec(algorithm, data, example.settings), None)
    rows = [
        f"| `{name}` | `{defaults[name]!r}` | {setting.accepts()} | {setting.help} |"
        for name, setting in public_settings(algorithm.params).items()
    ]
    table = "\n".join(["| Parameter | Default | Accepts | Meaning |", "|---|---|---|---|", *rows])
    about = f"{algorithm.tagline} Learns {names(result.model)}. Reports {names(result.metrics)}."
    return f"### {algorithm.name}: `{algorithm.id}`\n\n{about}\n" + f"\n{table}\n" * bool(rows)


def page() -> str:
    parts = [OPENING]
    for title, family in FAMILIES.items():
        parts += [f"## {title}\n", *(section(ALGORITHMS[id]) for id in family)]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
