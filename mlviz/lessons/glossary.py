"""The field's terms, with the other names that they go by. They are in `resources/glossary`."""

import tomllib
from functools import cache
from importlib.resources import files

from mlviz.immutable import immutable


@immutable
class Term:
    name: str
    meaning: str
    also: tuple[str, ...] = ()


@cache
def glossary() -> tuple[Term, ...]:
    terms = (
        Term(name, entry["meaning"], tuple(entry.get("also", ())))
        for file in (files("mlviz_resources") / "glossary").iterdir()
        for name, entry in tomllib.loads(file.read_text(encoding="utf-8")).items()
    )
    return tuple(sorted(terms, key=lambda term: term.name.casefold()))


def look_up(query: str) -> list[Term]:
    """The term of that name first, then those with it in a name, then those that mention it."""
    query = " ".join(query.casefold().split())

    def closeness(term: Term) -> int:
        names = [name.casefold() for name in (term.name, *term.also)]
        within = any(query in name for name in names)
        return [
            query == names[0],
            query in names,
            within,
            query in term.meaning.casefold(),
            True,
        ].index(True)

    return sorted((term for term in glossary() if closeness(term) < 4), key=closeness)
