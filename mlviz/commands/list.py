"""`mlviz list`: the algorithms with their parameters, and the datasets."""

import argparse
import json
from dataclasses import asdict
from typing import Any

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import public_settings
from mlviz.data.datasets import DATASETS
from mlviz.data.objective import SURFACES
from mlviz.data.samples import samples
from mlviz.data.shapes import SHAPES


def main(options: argparse.Namespace) -> None:
    print(json.dumps(catalogue(), allow_nan=False) if options.json else _catalogue_text())


def catalogue() -> dict[str, Any]:
    kinds: dict[str, Any] = {"points": DATASETS | SHAPES, "surface": SURFACES}
    for name, sample in samples().items():
        kinds.setdefault(sample.kind, {})[name] = sample
    return {
        "algorithms": {id: _describe(algorithm) for id, algorithm in ALGORITHMS.items()},
        "datasets": {
            id: {"name": entry.title, "kind": kind}
            for kind, entries in kinds.items()
            for id, entry in entries.items()
        },
    }


def _describe(algorithm: AnyAlgorithm) -> dict[str, Any]:
    defaults = asdict(algorithm.params())
    parameters = {
        name: {"default": defaults[name], "accepts": setting.accepts(), "help": setting.help}
        for name, setting in public_settings(algorithm.params).items()
    }
    return {"name": algorithm.name, "summary": algorithm.tagline, "parameters": parameters}


def _catalogue_text() -> str:
    found, lines = catalogue(), ["Algorithms"]
    for id, algorithm in found["algorithms"].items():
        lines += ["", f"  {id}: {algorithm['summary']}"]
        for name, parameter in algorithm["parameters"].items():
            lines.append(f"    {name + '=' + str(parameter['default']):24} {parameter['accepts']}")
    lines += ["", "Datasets", ""]
    lines += [
        f"  {id:15} {entry['name']} ({entry['kind']})" for id, entry in found["datasets"].items()
    ]
    return "\n".join(lines)
