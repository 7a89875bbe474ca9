"""Tells compared runs apart."""

from functools import lru_cache

from mlviz.algorithms.settings import Choice, Setting, settings_of
from mlviz.scene.words import number
from mlviz.training.spec import RunSpec


@lru_cache(maxsize=4)
def pane_names(specs: tuple[RunSpec, ...]) -> tuple[str, ...]:
    """Each by its algorithm if those differ, and by the settings in which it differs."""
    names = []
    for spec in specs:
        alike = [other for other in specs if other.algorithm is spec.algorithm]
        parts = [spec.algorithm.name] if len(alike) < len(specs) else []
        for name, setting in settings_of(spec.algorithm.params).items():
            value = getattr(spec.params, name)
            others = (getattr(o.params, name) for o in alike if setting.applies(o.params))
            if setting.label and setting.applies(spec.params) and any(v != value for v in others):
                parts.append(_written(setting, value))
        names.append(", ".join(parts) or spec.algorithm.name)
    return tuple(names)


def _written(setting: Setting, value: object) -> str:
    if isinstance(setting, Choice):
        option = setting.options[value] if isinstance(value, str) else "Placed by hand"
        return option if len(option) > 6 else f"{setting.label}: {option}"
    if isinstance(value, tuple):
        value = "-".join(map(str, value)) or None
    # A label may end in its symbol, as in "Neighbours  k".
    _, gap, symbol = setting.label.rpartition("  ")
    text = number(value) if isinstance(value, float) else str(value).lower()
    return f"{symbol} = {text}" if gap else f"{symbol}: {text}"
