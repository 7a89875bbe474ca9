"""The columns that a command takes when its options name none.

Scripts rely on them, so the target follows a fixed rule, which is simpler than the preview's.
"""

from dataclasses import replace

from mlviz.data.kinds import Kind
from mlviz.tables.choice import Choice, Taken, take
from mlviz.tables.guesses import rating_column, usual_features, without_words, words_notes
from mlviz.tables.table import TARGET_NAMES, Table
from mlviz.tables.targets import likely_classes, likely_values


def take_completed(table: Table, given: Choice, title: str) -> Taken:
    """Fills in the target and the features where they are not given, and says what it took."""
    target, notes = given.target, tuple[str, ...]()
    if target is None:
        target, notes = _target(table, given.kind, given.features)
    features = given.features or usual_features(table, given.kind, target)
    choice = replace(given, target=target, features=features)
    try:
        taken = take(table, choice, title)
    except ValueError:
        # Only now, since words do no harm in rows that are filtered out or skipped.
        if given.features or (plain := without_words(table, choice)) == features:
            raise
        choice = replace(choice, features=plain)
        taken, notes = take(table, choice, title), (*words_notes(table, choice), *notes)
    return replace(taken, notes=(*taken.notes, *notes))


def _target(
    table: Table, kind: Kind, features: tuple[int, ...]
) -> tuple[int | None, tuple[str, ...]]:
    if kind == "ratings":
        fixed = likely = rating_column(table)
    elif kind not in ("classes", "labelled texts", "values"):
        unused = table.target in features and kind in ("points", "matrix")
        return None if unused else table.target, ()
    elif table.target is not None:
        return table.target, ()
    elif kind == "values":
        fixed, likely = _last_numbers(table, features), likely_values(table, features)
    else:
        fixed, likely = _last_classes(table, features), likely_classes(table, features)
    target = likely if fixed is None else fixed
    if target is None or table.target is not None:
        return target, ()
    other = "" if likely is None or likely == target else table.names[likely]
    doubt = f", though {other!r} looks likelier" if other else ""
    return target, (
        f"The target is taken to be {table.names[target]!r}{doubt}; --target chooses another.",
    )


def _last_classes(table: Table, features: tuple[int, ...]) -> int | None:
    few = [n for n, column in enumerate(table.columns) if column.is_categorical]
    named = [n for n, name in enumerate(table.names) if name.casefold() in TARGET_NAMES]
    texts = [n for n in few if table.columns[n].numbers is None]
    last = [n for n in few if n == len(table.columns) - 1]
    plain = [n for n in few if table.names[n].casefold() == "y"]
    return next((n for n in (*named, *texts[::-1], *plain, *last) if n not in features), None)


def _last_numbers(table: Table, features: tuple[int, ...]) -> int | None:
    numeric = [n for n in table.numeric_features(None) if n not in features]
    named = [n for n in numeric if table.names[n].casefold() in ("y", "target")]
    return next(iter([*named, *numeric[::-1]]), None)
