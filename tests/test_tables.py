import csv
import io
import json

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from odf import opendocument, table, text

from mlviz.cli import main
from mlviz.data.points import Points
from mlviz.data.sheets import PointsSheet
from mlviz.tables import cells
from mlviz.tables.choice import Choice
from mlviz.tables.columns import CELLS_AT_ONCE
from mlviz.tables.reading import Reading
from mlviz.tables.writing import as_text, sheet_rows

CLEAN = "größe,y,kind\n1.5,-2.5,café\n2.25,3,café\n8.5,9.5,thé\n1009.5,8.5,thé\n"
ROWS = [[1.5, -2.5], [2.25, 3], [8.5, 9.5], [1009.5, 8.5]]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SAVED_AS = {
    "byte-order mark": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": SEMICOLONS.encode("cp1252"),
    "grouped": SEMICOLONS.replace("1009", "1.009").encode(),
    "quoted thousands": CLEAN.replace("1009.5", '"1,009.5"').replace("-", "−").encode(),
    "title": ("Lab 3, group B\n\n" + CLEAN).encode(),
    "padded title": ("Lab 3,,\n" + CLEAN + ",,\n\n").encode(),
    "trailing separators": CLEAN.replace("\n", ",\n").encode(),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()).encode(),
    "padding": CLEAN.replace(",", " ,  ").encode(),
    "aligned": CLEAN.replace(",", "   ").replace("8.5 ", " 8.5 ").encode(),
    "old mac": CLEAN.replace("\n", "\r").encode(),
}


def read(source, wanted="classes", **options):
    return Reading(source, wanted, **options).completed()


def saved(tmp_path, content, name="table.csv"):
    (tmp_path / name).write_bytes(content)
    return tmp_path / name


@pytest.fixture
def run(tmp_path, capsys):
    def command(content, options="", algorithm="decision-tree"):
        path = saved(tmp_path, content.encode())
        code = main(["run", algorithm, "--data", str(path), "--json", *options.split()])
        printed = capsys.readouterr()
        return json.loads(printed.out) if code == 0 else None, printed.err

    return command


def assert_clean(reading):
    points = reading.taken.data
    assert (points.X.tolist(), points.y.tolist()) == (ROWS, [0, 0, 1, 1])
    assert (points.feature_names, points.class_names[:2]) == (("größe", "y"), ("café", "thé"))


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_saved_file_reads_like_the_clean_one(form, tmp_path):
    assert_clean(read(saved(tmp_path, SAVED_AS[form])))


def test_workbooks_offer_their_sheets(tmp_path):
    rows = [
        ["größe", "y", "kind"],
        *([*row, k] for row, k in zip(ROWS, ["café"] * 2 + ["thé"] * 2, strict=True)),
    ]
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    page = book.create_sheet("Data")
    for row in ([], *rows):
        page.append([None, *row])
    book.save(tmp_path / "book.xlsx")
    reading = read(tmp_path / "book.xlsx")
    assert_clean(reading)
    assert (reading.cells.sheets, reading.table.lines[0]) == (("Sheet", "Data"), 3)
    assert read(tmp_path / "book.xlsx", sheet="Sheet").cells.rows == [(1, ("Read me first",), 1)]

    document, page = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for row in rows:
        page.addElement(line := table.TableRow())
        for value in row:
            kind = (
                {"valuetype": "string"}
                if isinstance(value, str)
                else {"valuetype": "float", "value": value}
            )
            line.addElement(cell := table.TableCell(**kind))
            cell.addElement(text.P(text=str(value)))
    document.spreadsheet.addElement(page)
    document.save(tmp_path / "book.ods")
    assert_clean(read(tmp_path / "book.ods"))


def test_a_stray_cell_far_out_is_refused_before_the_sheet_is_laid_out(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(tmp_path / "far.xlsx")
    assert "XFD" in read(tmp_path / "far.xlsx").complaint


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", bytes(range(256)) * 9, "UTF-8"),
        ("a.xlsx", b"PK", "damaged"),
    ],
)
def test_what_is_no_table_is_named(tmp_path, name, content, cause):
    assert cause in read(saved(tmp_path, content, name)).complaint


def test_with_no_header_the_first_row_is_kept():
    reading = read(CLEAN.partition("\n")[2])
    assert reading.taken.data.X.tolist() == ROWS
    assert len(read(CLEAN.partition("\n")[2], header=1).taken.data) == 3


@pytest.mark.parametrize(
    ("content", "rows", "said"),
    [
        (CLEAN + "1021.75,18.5,Total\n", 4, "Row 6 looks like totals"),
        (CLEAN.replace("kind\n", "kind\ncm,kg,\n"), 4, "Row 2 looks like units"),
        (CLEAN + CLEAN, 8, "Row 6 repeats the header"),
        (CLEAN + "1,2,Thé\n", 5, "'Thé' in row 6 differs from 'thé' only in case"),
        (CLEAN + "1,2,thé.\n", 5, "'thé.' in row 6 differs from 'thé' only in how it is typed"),
        (CLEAN + "1,2,the\u0301\n", 5, "in row 6 differs from 'thé' only in how it is typed"),
        (CLEAN + "oops,2,thé\n", 5, "Row 6 has 'oops' in 'größe'"),
        (CLEAN + "1,2,thé,3\n", None, "Row 6 has 4 cells"),
        ("x\tkind\n1,234\ta\n2,345\tb\n", 2, "'1,234' in row 2"),
    ],
)
def test_what_is_ambiguous_is_named_with_its_row(run, content, rows, said):
    report, err = run(content, "--target kind")
    assert said in err
    assert (report and report["rows"]) == rows


def test_gaps_skip_a_row_only_in_a_chosen_column(run):
    content = "id,a,b,c,kind\n1,1,NA,5,p\n2,2,3,?,p\n3,,4,6,q\n4,4,5,7,q\n"
    assert [run(content, f"--features {f}")[0]["skipped_rows"] for f in ("a", "a,b")] == [1, 2]
    assert run(content + "5,1,1,1,p\n")[0]["features"] == ["a", "b", "c"]


@pytest.mark.parametrize("gap", ["-,-,-,-", ",7,1,p", "NA,7,1,p"])
def test_row_numbers_with_a_gap_are_still_no_feature(run, gap):
    content = f"rownames,a,b,kind\n{gap}\n1,1,5,p\n2,2,3,p\n3,4,6,q\n4,4,7,q\n"
    assert run(content)[0]["features"] == ["a", "b"]


def test_text_features_become_zeros_and_ones(run):
    content = "sex,port,y\nmale,S,1\nfemale,C,0\nmale,Q,1\nfemale,S,0\nmale,S,1\n"
    assert run(content, "--features 1,2")[0]["features"] == [
        "sex=male",
        "port=C",
        "port=Q",
        "port=S",
    ]
    model = run(content, "--features sex --target Y", "linear-regression")[0]["model"]
    assert np.ravel(model["coef"]) == pytest.approx([1])


def test_a_stray_quote_loses_no_row():
    texts = ['"win a prize now', "see you at lunch", 'he is 5 foot 11"', '"Free" entry for all']
    labels = ["spam", "ham", "ham", "spam"]
    lines = "".join(
        f"{label}\t{t}\n" for label, t in zip(labels * 2, texts + ["a b c d"] * 4, strict=True)
    )
    corpus = read("label\ttext\n" + lines).taken.data
    assert (list(corpus.texts[:4]), list(corpus.labels[:4])) == (texts, labels)


def test_a_quoted_line_break_stays_in_its_cell():
    reading = read(
        'label,text\nham,"Dear all,\nlunch is at noon"\nham,see you there\nspam,win a big prize\n'
    )
    assert reading.taken.data.texts[0] == "Dear all,\nlunch is at noon"
    assert "lines 2 to 3" in reading.taken.notes[0]


def test_ratings_come_in_with_zero_as_a_rating():
    ratings = read("userId,movieId,rating,time\n1,7,0,99\n1,8,4.5,98\n2,7,3,97\n").taken.data
    assert (ratings.users, ratings.items, ratings.value.tolist()) == (
        ("1", "2"),
        ("7", "8"),
        [0, 4.5, 3],
    )


def test_limits_are_refused_by_name(monkeypatch):
    assert "1,000" in read(",".join(["1"] * 1001) + "\n").complaint
    monkeypatch.setattr(cells, "MOST_ROWS", 5)
    assert not read("x,y\n" + "1,2.5\n" * 5).complaint
    assert "more rows" in read("x,y\n" + "1,2.5\n" * 6).complaint
    monkeypatch.setattr(cells, "MOST_BYTES", 10)
    assert "larger" in read(CLEAN).complaint


def test_hundreds_of_classes_suggest_regression():
    content = "x,label\n" + "".join(f"{n},{n}.5\n" for n in range(300))
    assert read(content).choice == Choice("values", (0,), 1)
    assert "regression" in read(content, choice=Choice("classes", (0,), 1)).complaint


def test_exported_names_are_never_formulas_and_come_back_unchanged():
    names = ("=1+1", "@SUM(A1)", "-x", "-1")
    points = Points.of(np.array([[0.1], [-2], [3], [4]] * 2), np.arange(8) % 4, ("+cmd",), names)
    written = as_text(sheet_rows(PointsSheet(points), {}))
    texts = [
        cell
        for row in csv.reader(io.StringIO(written), quoting=csv.QUOTE_NONNUMERIC)
        for cell in row
    ]
    assert {cell[0] for cell in texts if isinstance(cell, str) and cell != "-1"} == {"'", "c"}
    back = read(written).taken.data
    assert back.feature_names == ("+cmd",)
    assert tuple(back.class_names[k] for k in back.y[:4]) == names


NUMBERS = st.floats(-1e12, 1e12).map(lambda value: round(value, 2)) | st.integers(-999, 999)
LABELS = st.sampled_from(["red", "dark green", 'say "hi"', "a,b", "x;y", "naïve"])


@given(
    st.lists(st.tuples(NUMBERS, NUMBERS, LABELS), min_size=3, max_size=12),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["", "Results of the second week\n\n"]),
    st.booleans(),
)
def test_any_written_table_reads_back_whole(rows, separator, quoting, title, commas):
    def written(value):
        return str(value).replace(".", "," if commas and separator == ";" else ".")

    file = io.StringIO()
    lines = [["a", "b", "label"], *([written(a), written(b), label] for a, b, label in rows)]
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(lines)
    points = read(title + file.getvalue(), choice=Choice("classes", (0, 1), 2)).taken.data
    assert [
        (*x, points.class_names[k]) for x, k in zip(points.X.tolist(), points.y, strict=True)
    ] == rows


@given(
    st.lists(st.sampled_from([*',;\t "\n\n1.x-', "\0", "NA", "1e999", "25", "total"]), max_size=30)
)
def test_any_text_gives_data_or_a_message(parts):
    reading = read("".join(parts))
    assert reading.complaint.endswith(".") if reading.taken is None else len(reading.taken.data)


@pytest.mark.parametrize(("last", "meant"), [("2.5", 2.5), ("NA", np.nan), ("−2.5", -2.5)])
def test_a_long_column_is_read_whole_whatever_its_parts_hold(last, meant, tmp_path):
    """Its first part is all gaps, and its last may not be plainly written."""
    written = ["NA"] * CELLS_AT_ONCE + ["1.5"] * CELLS_AT_ONCE + [last]
    content = "a,b\n" + "".join(f"{n % 7},{cell}\n" for n, cell in enumerate(written))
    numbers = read(saved(tmp_path, content.encode())).table.columns[1].numbers
    expected = np.repeat([np.nan, 1.5, meant], [CELLS_AT_ONCE, CELLS_AT_ONCE, 1])
    np.testing.assert_array_equal(numbers, expected)
