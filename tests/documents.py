"""Compares documents by their values, as a file must keep them."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace

import numpy as np

from mlviz.algorithms.base import Algorithm
from mlviz.data.drawing import Extract
from mlviz.document.slide import SlideState


def plain(value):
    """Data is equal only to itself, so it is turned into what compares by value."""
    if isinstance(value, Algorithm):
        return value.id
    if isinstance(value, SlideState):  # less what no longer belongs to its runs
        speed = value.view.speed and min(value.view.speed, 1e9)
        view = replace(value.view, journals=value.journals, sweep=None, speed=speed)
        sweep = value.sweep and (value.sweep.name, value.sweep.results)
        return {"setup": plain(value.setup), "view": plain(view), "sweep": plain(sweep)}
    if isinstance(value, Extract):  # its table is only ever seen on the extract's own plane
        value = replace(value, whole=replace(value.whole, plane=value.plane()))
    if isinstance(value, np.ndarray):
        return value.shape, value.tolist()
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return list(map(plain, value)) if isinstance(value, tuple | list) else value


def differences(first, second, path=""):
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        return [d for key in first for d in differences(first[key], second[key], f"{path}.{key}")]
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        pairs = enumerate(zip(first, second, strict=True))
        return [d for n, pair in pairs for d in differences(*pair, f"{path}[{n}]")]
    return [] if first == second else [f"{path}: {first!s:.80} != {second!s:.80}"]


def assert_equal(reopened, saved):
    """A slide that was only looked at is saved as it was captured."""
    saved = replace(saved, slides=tuple(slide.at_rest() for slide in saved.slides), has_work=False)
    found = differences(plain(reopened), plain(saved))
    assert not found, found[:3]
    assert [slide.changed for slide in reopened.slides] == [s.changed for s in saved.slides]
