"""What a zipped workbook's XML tells that calamine does not."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

MOST_SHEET_CELLS = 5 * 10**7  # a sheet is read as a full rectangle, empty cells included
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
ODS_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
FORMULA = re.compile(rb'<c r="([A-Z]+\d+)"([^>]*+)>\s*<f\b(?:[^>]*/>|[^<]*+</f>)\s*(<v>[^<]+)?')

Corner = tuple[int, int]  # a row and a column, from 0


def check_reach(xml: bytes) -> None:
    rows, letters = 0, b""
    for match in re.finditer(rb'<c r="([A-Z]+)(\d+)"[^>]*+(?<!/)>', xml):
        rows, letters = int(match[2]), max(letters, match[1], key=lambda name: (len(name), name))
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
    if rows * columns > MOST_SHEET_CELLS:
        raise ValueError(
            f"A sheet reaches to column {letters.decode()} and row {rows:,}, which is past the "
            "limits. Delete any stray cells out there."
        )


def uncalculated_rows(archive: ZipFile, sheet: str) -> list[int]:
    """The row, from 1, of each formula that was saved without its result."""
    if "content.xml" in archive.namelist():
        cells = _ods_cells(archive, sheet, b":formula=")
        return [row + 1 for (row, _), c in cells if c.get(f"{ODS}formula") and not c.get(ODS_TYPE)]
    return [
        int(re.sub(rb"\D", b"", place))
        for place, attributes, value in FORMULA.findall(_xlsx_sheet(archive, sheet))
        if not value and b't="str"' not in attributes  # an empty text is a result
    ]


def ods_merges(archive: ZipFile, sheet: str) -> list[tuple[Corner, Corner]]:
    return [
        ((row, column), (row + down - 1, column + _number(cell, "columns-spanned") - 1))
        for (row, column), cell in _ods_cells(archive, sheet, b"number-rows-spanned")
        if (down := _number(cell, "rows-spanned")) > 1
    ]


def _xlsx_sheet(archive: ZipFile, sheet: str) -> bytes:
    if "xl/workbook.xml" not in archive.namelist():
        return b""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    entries = (entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    ids = [value for entry in entries for key, value in entry.items() if key.endswith("}id")]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    ends = tuple(link.get("Target", "").lstrip("/") for link in links if link.get("Id") in ids)
    return b"".join(archive.read(name) for name in archive.namelist() if name.endswith(ends))


def _ods_cells(
    archive: ZipFile, sheet: str, sought: bytes
) -> Iterator[tuple[Corner, ElementTree.Element]]:
    """Parsing is slow, so there are none unless the file holds what is sought."""
    if "content.xml" not in archive.namelist() or sought not in (
        xml := archive.read("content.xml")
    ):
        return
    for table in ElementTree.fromstring(xml).iter(f"{ODS}table"):
        row = 0
        for line in table.iter(f"{ODS}table-row") if table.get(f"{ODS}name") == sheet else ():
            column = 0
            for cell in line:
                yield (row, column), cell
                column += _number(cell, "columns-repeated")
            row += _number(line, "rows-repeated")


def _number(element: ElementTree.Element, name: str) -> int:
    return int(element.get(f"{ODS}number-{name}", 1))
