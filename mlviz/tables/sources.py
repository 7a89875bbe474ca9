"""Hands a file or pasted text to the reader of its format."""

from dataclasses import replace
from pathlib import Path

from mlviz.tables import cells
from mlviz.tables.arff_text import is_arff, read_arff
from mlviz.tables.array_files import read_matlab, read_numpy
from mlviz.tables.cells import Cells, check_size
from mlviz.tables.delimited import read_delimited
from mlviz.tables.libsvm_text import is_libsvm, read_libsvm
from mlviz.tables.workbooks import read_workbook

WORKBOOKS = (".xlsx", ".xlsm", ".ods")
PICKLES = (".pkl", ".pickle", ".joblib")
DETECTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (1250)",
    "iso8859-2": "Central European (ISO)",
    "cp1251": "Cyrillic (1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "cp1258": "Vietnamese (1258)",
    "cp874": "Thai (874)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC)",
    "gb18030": "Chinese (GB 18030)",
    "cp950": "Chinese (Big5)",
    "cp949": "Korean (949)",
}


def read_cells(
    source: Path | str,
    separator: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Cells:
    """A string is pasted text. Raises ValueError with the cause."""
    if isinstance(source, str):
        check_size(len(source))
        return _read_text(source, separator)
    suffix = source.suffix.lower()
    if suffix in PICKLES:
        raise ValueError(
            f"{source.name} is a pickle, which can run code, so it is never opened. "
            "Save the table as CSV or npz."
        )
    try:
        with source.open("rb") as file:
            content = file.read(cells.MOST_BYTES + 1)
    except OSError as error:
        raise ValueError(f"Cannot read {source.name}: {error.strerror or error}.") from None
    check_size(len(content))
    if not content:
        raise ValueError(f"{source.name} is empty.")
    # Plain text is often named .xls or .mat. It never has two zero bytes in a run.
    binary = b"\0\0" in content[:256]
    if suffix in WORKBOOKS or (suffix == ".xls" and binary):
        return read_workbook(content, source.name, sheet)
    if suffix == ".mat" and binary:
        return read_matlab(content, source.name, sheet)
    if suffix in (".npz", ".npy"):
        return read_numpy(content, source.name, sheet)
    found = _read_text(_decoded(content, source.name, encoding), separator)
    return replace(found, encoded=True)


def _decoded(content: bytes, name: str, encoding: str | None) -> str:
    import chardet

    try:
        return content.decode(
            encoding
            or chardet.detect(content, include_encodings=DETECTED, max_bytes=cells.MOST_BYTES)[
                "encoding"
            ]
            or "utf-8"
        )
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. Try cp1250, cp1251 or gbk.") from None
    except UnicodeError:
        raise ValueError(
            f"{name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Choose its "
            "encoding, or save it as UTF-8 text or an xlsx workbook."
        ) from None


def _read_text(text: str, separator: str | None) -> Cells:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a").removeprefix("\ufeff")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"Row {line:,} holds a NUL character, so the file is damaged or not text.")
    if separator is None and is_arff(text):
        return read_arff(text)
    if separator is None and is_libsvm(text):
        return read_libsvm(text)
    return read_delimited(text, separator)
