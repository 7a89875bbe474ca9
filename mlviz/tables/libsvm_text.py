"""Reads the sparse format of libsvm and SVMlight: a target, then `index:value` pairs."""

import io
import re
from itertools import islice

import numpy as np

from mlviz.tables.array_files import array_rows, is_labels
from mlviz.tables.cells import Cells, check_array

SAMPLED = 50  # lines
NUMBER = r"[+-]?[\d.]++(?:[eE][+-]?\d++)?"
LINE = re.compile(rf"{NUMBER}(?:\s++qid:\d++)?((?:\s++\d++:{NUMBER})*+)\s*")
CLOCK = re.compile(r"[012]?\d:[0-5]\d")
CONTENT = re.compile(r"^[ \t]*+([^#\n]+)", re.MULTILINE)


def is_libsvm(text: str) -> bool:
    """Most of the first lines have the form, and their pairs are not all times of day."""
    lines = [LINE.fullmatch(line[1]) for line in islice(CONTENT.finditer(text), SAMPLED)]
    paired = [line[1].split() for line in lines if line and line[1]]
    clocks = all(CLOCK.fullmatch(pair) for pairs in paired for pair in pairs)
    return len(paired) > lines.count(None) and not clocks


def read_libsvm(text: str) -> Cells:
    from sklearn.datasets import load_svmlight_file

    lines = [(n, line.partition("#")[0].strip()) for n, line in enumerate(text.split("\n"), 1)]
    lines = [(n, line) for n, line in lines if line]
    try:
        X, y = load_svmlight_file(io.BytesIO(text.encode()))
    except (ValueError, OverflowError) as error:
        where = next((f"Row {n:,}" for n, line in lines if not LINE.fullmatch(line)), "The file")
        raise ValueError(f"{where} is not valid libsvm: {str(error).rstrip('.')}.") from None
    check_array(len(y), X.shape[1] + 1)
    first = 0 if re.search(r"\s0:", text) else 1
    names = (*(f"x{first + n}" for n in range(X.shape[1])), "target")
    rows = array_rows([np.column_stack([X.toarray(), y])], [n for n, _ in lines])
    last = len(names) - 1
    return Cells(rows, names=names, target=last if is_labels(y) else None, usual_target=last)
