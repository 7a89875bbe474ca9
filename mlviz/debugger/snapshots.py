"""Copies variables, so that a later update in place cannot rewrite history."""

import math
from collections import deque
from copy import copy
from typing import Any

import numpy as np

from mlviz.algorithms.variables import Unkept

PLAIN = frozenset((int, str, bool, type(None), np.int64, np.bool_, slice, range))
FLOATS = frozenset((float, np.float64))
LARGEST_SCRATCH = 8192  # bytes that a scratch variable may take and still be stored
OBJECT_BYTES = 130  # of an array's or a container's own, beside its contents


class Snapshots:
    """What has not changed since the last snapshot is shared with it, and costs nothing.

    Arrays, lists, sets, dicts and dataclasses are copied. Read-only arrays are shared, and frozen
    dataclasses are shared once their arrays have been made read-only. Anything else, such as a
    random generator or a cache, is only referred to, and has no history.
    """

    def __init__(self, scratch: tuple[str, ...], whole: bool, seals: bool = True) -> None:
        """Between two lines a frozen dataclass may still be being built, so nothing `seals`."""
        self._scratch, self._whole, self._seals = frozenset(scratch), whole, seals
        self.last: dict[str, Any] = {}
        self.new_bytes, self.finite = 0, True  # both of the last snapshot

    def take(self, live: dict[str, Any]) -> dict[str, Any]:
        last, scratch, kept = self.last, self._scratch, live.copy()
        self.new_bytes, self.finite = 40 * len(live), True
        for name, value in live.items():
            if (kind := type(value)) in PLAIN or value is (earlier := last.get(name)):
                continue
            if name not in scratch:
                # The two commonest kinds skip a call, which counts over thousands of steps.
                if kind is np.ndarray:
                    kept[name] = self._array(value, earlier)
                elif kind in FLOATS:
                    self.finite &= math.isfinite(value)
                else:
                    kept[name] = self._copy(value, earlier)
            elif not self._whole and _bytes_in(value) > LARGEST_SCRATCH:
                kept[name] = Unkept(value.shape if type(value) is np.ndarray else (len(value),))
            else:
                finite = self.finite
                kept[name], self.finite = self._copy(value, earlier), finite
        self.last = kept
        return kept

    def _copy(self, value: Any, earlier: Any) -> Any:
        kind = type(value)
        if kind is np.ndarray:
            return self._array(value, earlier)
        if isinstance(value, float):
            self.finite &= math.isfinite(value)
        elif isinstance(value, list | tuple | deque):
            return self._sequence(value, earlier if isinstance(earlier, tuple) else ())
        elif isinstance(value, set):
            if isinstance(earlier, frozenset) and earlier == value:
                return earlier
            self.new_bytes += OBJECT_BYTES + 40 * len(value)
            return frozenset(value)
        elif isinstance(value, dict):
            return self._entries(value, earlier if isinstance(earlier, dict) else {})
        elif (declared := getattr(kind, "__dataclass_params__", None)) is not None:
            shared = declared.frozen and (self._seals or "_sealed" in vars(value))
            return self._seal(value) if shared else self._record(value, earlier)
        return value

    def _array(self, value: Any, earlier: Any) -> Any:
        flags = value.flags
        if not flags.writeable:
            return value
        order = "F" if flags.fnc else "C"
        content = value.tobytes(order)
        if (
            type(base := getattr(earlier, "base", None)) is bytes
            and base == content
            and earlier.shape == value.shape
            and earlier.dtype == value.dtype
            and (value.ndim == 1 or earlier.flags.fnc == flags.fnc)
        ):
            return earlier
        self._count(value)
        return np.ndarray(value.shape, value.dtype, content, 0, None, order)  # type: ignore[arg-type]

    def _count(self, array: Any) -> None:
        self.new_bytes += OBJECT_BYTES + array.nbytes
        if array.dtype.kind != "f":
            return
        # A finite dot product clears a vector in a third of the time.
        if not (array.ndim == 1 and math.isfinite(np.vdot(array, array))):
            self.finite &= int(np.count_nonzero(np.isfinite(array))) == array.size

    def _sequence(self, value: Any, earlier: tuple[Any, ...]) -> tuple[Any, ...]:
        if not value or (len(value) > 16 and _is_plain(value[0]) and _is_plain(value[-1])):
            items = tuple(value)
            same = bool(earlier) and _is_plain(earlier[0]) and items == earlier
        else:
            known = (*earlier, *[None] * (len(value) - len(earlier)))
            items = tuple(
                old if new is old else self._copy(new, old)
                for new, old in zip(value, known, strict=False)
            )
            same = len(items) == len(earlier) and all(map(_same, items, earlier))
        if same:
            return earlier
        self.new_bytes += OBJECT_BYTES + 8 * len(items)
        return value._make(items) if hasattr(value, "_make") else items

    def _entries(self, value: dict[Any, Any], earlier: dict[Any, Any]) -> dict[Any, Any]:
        entries = {
            key: item if type(item) in PLAIN else self._copy(item, earlier.get(key))
            for key, item in value.items()
        }
        alike = entries.keys() == earlier.keys()
        if alike and all(_same(item, earlier[key]) for key, item in entries.items()):
            return earlier
        self.new_bytes += OBJECT_BYTES + 60 * len(entries)
        return entries

    def _record(self, value: Any, earlier: Any) -> Any:
        before = vars(earlier) if type(earlier) is type(value) else {}
        fields = self._entries(vars(value), before)
        if fields is before:
            return earlier
        duplicate = copy(value)
        vars(duplicate).update(fields)
        return duplicate

    def _seal(self, value: Any) -> Any:
        """Steps share most of what is frozen, so each part is looked through only once."""
        parts = [value]
        for part in parts:
            if isinstance(part, float):
                self.finite &= math.isfinite(part)
            elif isinstance(part, np.ndarray):
                if part.flags.writeable:
                    part.setflags(write=False)
                    self._count(part)
            elif isinstance(part, tuple):
                parts += part
            elif hasattr(part, "__dataclass_params__") and "_sealed" not in (fields := vars(part)):
                parts += fields.values()
                fields["_sealed"] = True
                self.new_bytes += 2 * OBJECT_BYTES
        return value


def _is_plain(value: Any) -> bool:
    """A number or a word, or a tuple of them, such as an entry of a heap."""
    if type(value) is tuple:
        return all(map(_is_plain, value))
    return type(value) in PLAIN or isinstance(value, float)


def _same(new: Any, old: Any) -> bool:
    return new is old or (type(new) is type(old) and _is_plain(new) and bool(new == old))


def has_changed(new: Any, old: Any) -> bool:
    """Between two snapshots, where the second was taken after the first."""
    return not _same(new, old)


def _bytes_in(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, list | tuple) and value and not _is_plain(value[-1]):
        return sum(map(_bytes_in, value))
    return 8 * len(value) if isinstance(value, list | tuple | deque | set | dict) else 0
