"""Reads MATLAB and NumPy files, whose arrays of one length stand side by side as a table."""

import io
import math
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlviz.tables.cells import Cells, Row, check_array, check_size
from mlviz.tables.table import listed
from mlviz.training.spec import MOST_CLASSES

PART = re.compile(r"train|test|val(?:id(?:ation)?)?(?![a-z])|(?<![a-z])dev(?![a-z])|cv$")
TARGET = re.compile(r"[yt]|labels?|targets?|class(es)?")
COLUMN_NAMES = re.compile(r"(?i).*(names|columns|header)")
DAMAGE = (OSError, EOFError, zipfile.BadZipFile, zlib.error)

Arrays = dict[str, NDArray[Any]]


def read_numpy(content: bytes, title: str, sheet: str | None) -> Cells:
    arrays: Arrays = {}
    unread: list[str] = []
    try:
        members = {Path(title).stem: content}
        if not content.startswith(np.lib.format.MAGIC_PREFIX):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                check_size(sum(entry.file_size for entry in archive.infolist()))
                members = {n.removesuffix(".npy"): archive.read(n) for n in archive.namelist()}
    except DAMAGE as error:
        raise ValueError(f"{title} is damaged or not a NumPy file: {error}.") from None
    for name, member in members.items():
        try:
            array = np.lib.format.read_array(io.BytesIO(member), allow_pickle=False)
        except (ValueError, MemoryError):
            unread.append(name)
        else:
            fields = array.dtype.names
            arrays |= {field: array[field] for field in fields} if fields else {name: array}
    notes = [f"Not read, being damaged or a pickle, which can run code: {listed(unread)}."]
    return _as_cells(arrays, title, sheet, notes if unread else [])


def read_matlab(content: bytes, title: str, sheet: str | None) -> Cells:
    from scipy.io import loadmat
    from scipy.io.matlab import MatReadError

    try:
        variables = loadmat(io.BytesIO(content), simplify_cells=True)
    except NotImplementedError:
        raise ValueError(f"{title} is in MATLAB's format 7.3. Save it with -v7.") from None
    except (*DAMAGE, MatReadError, ValueError, TypeError, IndexError, MemoryError) as error:
        raise ValueError(f"{title} is damaged or not a MATLAB file: {error}.") from None
    return _as_cells(dict(_variables(variables)), title, sheet, [])


def _variables(struct: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _variables(value, f"{prefix}{name}.")
        elif hasattr(value, "toarray"):
            check_array(*value.shape)
            yield prefix + name, value.toarray()
        elif isinstance(value, np.ndarray) and not name.startswith("__"):
            texts = value.dtype == object and all(isinstance(v, str) for v in value.flat)
            yield prefix + name, value.astype(str) if texts else value


def _as_cells(arrays: Arrays, title: str, sheet: str | None, notes: list[str]) -> Cells:
    usable = {
        name: array.reshape(len(array), -1)
        for name, whole in arrays.items()
        if whole.size > 1 and (array := whole.squeeze()).dtype.kind in "biufUSM"
    }
    headers = [
        _texts(usable.pop(name)).ravel().tolist()
        for name, array in list(usable.items())
        if COLUMN_NAMES.fullmatch(name)
        and array.dtype.kind in "US"
        and any(other.shape[1] == array.size for other in usable.values())
    ]
    if not usable:
        raise ValueError(" ".join([f"{title} holds no array of numbers or texts.", *notes]))
    tables = _tables(usable)
    chosen = tables[sheet or (sheet := next(iter(tables)))]
    if len(tables) > 1:
        others = "; ".join(name for name in tables if name != sheet)
        notes.append(f"The table is made of {sheet}. Left out: {others[:200]}.")
    target = next((name for name in chosen if _is_target(name) and len(chosen) > 1), None)
    if target is not None:
        chosen[target] = _from_one_hot(target, chosen.pop(target), notes)
    length = len(next(iter(chosen.values())))
    check_array(length, sum(array.shape[1] for array in chosen.values()))
    names = tuple(n for name, a in chosen.items() for n in _names(name, a.shape[1], headers))
    last = len(names) - 1 if target and chosen[target].shape[1] == 1 else None
    return Cells(
        array_rows(chosen.values(), range(1, length + 1)),
        sheets=tuple(tables),
        sheet=sheet,
        notes=notes,
        names=names,
        target=last if target and is_labels(chosen[target]) else None,
        usual_target=last,
    )


def _tables(arrays: Arrays) -> dict[str, Arrays]:
    """Arrays go together by their length and their part, such as test. Training data is first."""
    lengths = {len(array) for array in arrays.values() if array.shape[1] == 1}
    groups: dict[tuple[str, int], Arrays] = {}
    for name, array in arrays.items():
        if len(array) < array.shape[1] and array.shape[1] in lengths and len(array) not in lengths:
            array = array.T  # it has a column for each sample
        part = PART.search(name.casefold())
        groups.setdefault((part[0] if part else "", len(array)), {})[name] = array

    def rank(key: tuple[str, int]) -> tuple[bool, float]:
        return key[0] not in ("", "train"), -sum(math.prod(a.shape) for a in groups[key].values())

    return {listed(list(groups[key])): groups[key] for key in sorted(groups, key=rank)}


def _is_target(name: str) -> bool:
    words = re.findall("[a-z]+", PART.sub(" ", name.casefold()))
    return bool(words and TARGET.fullmatch(words[-1]))


def _from_one_hot(name: str, array: NDArray[Any], notes: list[str]) -> NDArray[Any]:
    if array.shape[1] == 1 or not (np.isin(array, (0, 1)).all() and (array.sum(1) == 1).all()):
        return array
    notes.append(f"{name!r} is one-hot, so the class is the position of its 1, from 0.")
    return np.asarray(array.argmax(1))[:, None]


def _names(name: str, width: int, headers: list[list[str]]) -> list[str]:
    numbered = [name] if width == 1 else [f"{name}{n + 1}" for n in range(width)]
    return next((header for header in headers if len(header) == width), numbered)


def is_labels(values: NDArray[Any]) -> bool:
    distinct = np.unique(values)
    whole = values.dtype.kind != "f" or not (np.floor(distinct) < distinct).any()
    return whole and len(distinct) <= min(MOST_CLASSES, max(2, len(values) / 2))


def array_rows(blocks: Iterable[NDArray[Any]], lines: Iterable[int]) -> list[Row]:
    texts = np.hstack([_texts(block) for block in blocks])
    return [Row(n, tuple(cells), len(cells)) for n, cells in zip(lines, texts, strict=True)]


def _texts(array: NDArray[Any]) -> NDArray[Any]:
    """Equal values share one text, which keeps a table of pixels small."""
    values, where = np.unique(array, return_inverse=True)
    kind = array.dtype.kind
    if kind == "S":
        values = np.char.decode(values, "utf-8", "replace")
    texts = (values.astype(int) if kind == "b" else values).astype(str).tolist()
    plain = [text.removesuffix(".0") if kind == "f" else text.strip() for text in texts]
    return np.array(plain, dtype=object)[where.reshape(array.shape)]
