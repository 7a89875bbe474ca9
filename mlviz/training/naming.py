"""Tells compared runs apart."""

from functools import lru_cache

from mlviz.algorithms.settings import settings_of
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
                parts.append(f"{name} {_written(value)}")
        names.append(", ".join(parts) or spec.algorithm.name)
    return tuple(names)


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return (
            "placed"
            if value and isinstance(value[0], tuple)
            else "-".join(map(str, value)) or "none"
        )
    return number(value) if isinstance(value, float) else str(value).lower()
