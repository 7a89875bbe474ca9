"""The made-up documents and ratings in `resources/samples`.

A file is named NAME.texts.tsv or NAME.ratings.tsv, and its first line is its title. Texts follow as
a label, a tab and the document. Ratings follow as a row of items, a row of their features, and
then a row for each user, where a gap is an empty cell.
"""

from collections.abc import Hashable
from functools import cache
from importlib.resources import files

from mlviz.data.corpus import Corpus
from mlviz.data.ratings import Ratings, Tags, read_tags


@cache
def samples() -> dict[str, Corpus | Ratings]:
    found: dict[str, Corpus | Ratings] = {}
    for file in sorted((files("mlviz_resources") / "samples").iterdir(), key=str):
        name, kind, _ = file.name.split(".")
        title, *lines = file.read_text(encoding="utf-8").splitlines()
        rows = [line.split("\t") for line in lines]
        found[name] = _corpus(title, rows) if kind == "texts" else _ratings(title, rows)
    return found


def _corpus(title: str, rows: list[list[str]]) -> Corpus:
    labels, texts = zip(*rows, strict=True)
    return Corpus.of(title, texts, labels)


def _ratings(title: str, rows: list[list[str]]) -> Ratings:
    (_, *items), (_, *tags), *users = rows
    given = (
        (user, item, float(cell))
        for user, *cells in users
        for item, cell in zip(items, cells, strict=False)
        if cell
    )
    features: dict[Hashable, Tags] = dict(zip(items, map(read_tags, tags), strict=True))
    return Ratings.of(title, given, features, (user for user, *_ in users))
