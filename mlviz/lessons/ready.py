"""The lessons that come with mlviz."""

import json
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple


class Ready(NamedTuple):
    file: Traversable
    picture: Traversable
    title: str
    summary: str


def ready_lessons() -> list[Ready]:
    folder, found = files("mlviz_resources") / "lessons", []
    for file in sorted(folder.iterdir(), key=str):
        if file.name.endswith(".mlviz"):
            lesson = json.loads(file.read_bytes())
            picture = folder / f"{file.name.removesuffix('.mlviz')}.png"
            found.append(Ready(file, picture, lesson["title"], lesson["summary"]))
    return found
