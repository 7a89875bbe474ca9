"""What a table is probably for, and which columns are its target and features."""

from mlviz.data.kinds import Kind
from mlviz.tables.choice import TEXTS, Choice
from mlviz.tables.table import Table


def likely_kind(table: Table, wanted: Kind) -> Kind:
    """What the table seems to be for. Where it could be several things, what is wanted."""
    names, numeric = [name.casefold() for name in table.names], table.numeric_features(None)
    rated = "user" in names[0] and any("rating" in name for name in names)
    if len(names) >= 3 and numeric and (rated or wanted == "ratings"):
        return "ratings"
    wordy = any(column.is_prose for column in table.columns) and len(numeric) < 2
    if wordy or not numeric or (wanted in TEXTS and any(c.is_prose for c in table.columns)):
        return "texts" if table.likely_classes() is None else "labelled texts"
    if wanted == "values" and len(numeric) > 1:
        return wanted
    if table.likely_classes() is not None and table.numeric_features(table.likely_classes()):
        return "classes"
    return "points" if wanted == "points" or len(numeric) < 2 else "values"


def usual_choice(
    table: Table, kind: Kind, target: int | None = None, given: tuple[int, ...] = ()
) -> Choice:
    """Guesses the target and the features, where they are not given."""
    if target is None and kind in ("classes", "labelled texts"):
        target = table.likely_classes(given)
    elif target is None and kind == "ratings":
        named = (n for n, name in enumerate(table.names) if "rating" in name.casefold())
        target = next(named, 2 if len(table.columns) > 2 else None)
    elif target is None:
        target = table.likely_values(given) if kind == "values" else table.target
    if target in given and kind in ("points", "matrix"):
        target = None
    others = [n for n in range(len(table.columns)) if n != target]
    if kind in TEXTS:
        features = sorted(others, key=lambda n: -sum(map(len, table.columns[n].texts[:200])))[:1]
    elif kind == "ratings":
        features = others[:2] + [n for n in others[2:3] if table.columns[n].numbers is None]
    else:
        features = table.numeric_features(target)
    return Choice(kind, given or tuple(features), target)
