"""Reads Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterator

from mlviz.tables.cells import Cells, Row, cell_text, check_array, check_shape

START = re.compile(r"(?:\s*+%.*+)*+\s*+@relation\b", re.IGNORECASE)
BEFORE_COMMENT = re.compile(r"""(?:'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|[^%]|(?<=[^\s}])%)*+""")
ATTRIBUTE = re.compile(r"""@attribute\s+('.*?'|".*?"|[^\s{]+)\s*(.*)""", re.IGNORECASE)
VALUE = r"""(?:'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|[^\s,{}]*+)"""
NOMINAL = re.compile(rf"\{{\s*+{VALUE}(?:\s*+,\s*+{VALUE})*+\s*+\}}")


def is_arff(text: str) -> bool:
    return START.match(text) is not None


def read_arff(text: str) -> Cells:
    import arff

    number = 0

    def lines() -> Iterator[str]:
        nonlocal number
        for line in text.split("\n"):
            number += 1
            yield _plain(line.strip())

    rows: list[Row] = []
    try:
        found = arff.load(lines(), return_type=arff.DENSE_GEN)
        names = tuple(name for name, _ in found["attributes"])
        check_shape(0, len(names))
        for values in found["data"]:
            check_array(len(rows) + 1, len(names))
            cells = tuple("?" if value is None else cell_text(value) for value in values)
            rows.append(Row(number, cells, len(cells)))
    except arff.ArffException as error:
        cause = {
            arff.BadDataFormat: "does not have one value for each attribute",
            arff.BadNominalValue: "has a value that its attribute does not list",
            arff.BadNumericalValue: "has a word in a numeric attribute",
            arff.BadAttributeName: "repeats an attribute's name",
            arff.BadAttributeType: "has an unknown type or a badly quoted list",
        }.get(type(error), "is not valid ARFF")
        line = text.split("\n")[number - 1].strip()[:60]
        raise ValueError(f"Row {number:,} {cause}: {line!r}.") from None
    return Cells(rows, names=names, usual_target=len(names) - 1)


def _plain(line: str) -> str:
    """Rewrites what Weka allows and the library does not: tabs, dates, ranges, end comments."""
    if "%" in line and (before := BEFORE_COMMENT.match(line)):
        line = before[0].strip()
    if line[:9].casefold() == "@relation":
        return "@relation table"
    if found := ATTRIBUTE.fullmatch(line):
        name, kind = found.groups()
        if kind.startswith("{") and not NOMINAL.fullmatch(kind):
            kind = "invalid"  # the library takes exponential time to refuse a list
        kind = re.sub(r"(?i)^(integer|real|numeric)\b.*", "numeric", kind)
        return f"@attribute {name} {re.sub(r'(?i)^date.*', 'string', kind)}"
    return line
