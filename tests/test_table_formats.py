import io
import json
import pickle

import numpy as np
import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text
from PIL import Image
from scipy import io as matlab
from scipy import sparse

from mlviz.cli import main
from mlviz.data.matrix import read_photo
from mlviz.tables.reading import Reading

X = np.array([[1.5, 0], [0, 3], [8.5, 9.5], [7, 8.25]])
Y = np.array([0, 0, 1, 1])
ROWS = [["a", "b", "kind"], *([*x, "pq"[y]] for x, y in zip(X.tolist(), Y, strict=True))]


def read(source, **options):
    return Reading(source, "classes", **options).completed()


def assert_read(reading, names=("a", "b")):
    assert not reading.complaint
    points = reading.taken.data
    assert (points.X.tolist(), points.y.tolist()) == (X.tolist(), Y.tolist())
    assert points.feature_names == names


def notes(reading):
    return " ".join(reading.taken.notes)


ARFF = """% about, the, plants
@RELATION\tsome plants
@ATTRIBUTE\t'leaf size'\tINTEGER [0, 10] % in cm
@attribute b real
@attribute seen date "yyyy-MM-dd"
@attribute c{ 'é 5%', ü}
@data
1.5, 0, 2020-01-01, 'é 5%' % the first
{1 3, 2 2020-01-02}
% between
8.5,9.5,?,ü
7,8.25,2020-01-04,ü
% the end, at last, really, yes
"""


def test_arff_keeps_its_names_and_its_line_numbers():
    reading = read(ARFF)
    assert_read(reading, ("leaf size", "b"))
    assert reading.taken.labels.tolist() == ["é 5%", "ü"]
    assert reading.table.lines.tolist() == [8, 9, 11, 12]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("8.5,9.5", "8.5", "Row 11 does not have one value"),
        ("?,ü", "?,z", "Row 11 has a value"),
        ("9.5", "big", "Row 11 has a word"),
        ("{ 'é", "{" + "v," * 60 + "not quoted, 'é", "Row 6 has an unknown type"),
    ],
)
def test_bad_arff_names_its_row(old, new, said):
    assert said in read(ARFF.replace(old, new)).complaint


def test_libsvm_is_told_by_its_lines():
    lines = "# heart\n-1 1:1.5\n-1 2:3 # odd\n+1 1:8.5 2:9.5\n+1 1:7 2:8.25\n"
    assert_read(read(lines), ("x1", "x2"))
    assert_read(read(lines.replace(" 1:", " 0:").replace(" 2:", " 1:")), ("x0", "x1"))
    assert read(lines.replace("+1 1:7", "2.5 1:7")).choice.kind == "values"
    assert "Row 5 is not valid libsvm" in read(lines.replace("1:7", "1:x")).complaint
    assert "limit" in read(lines + "1 90000:1\n").complaint
    assert read("1 9:30 17:45\n2 8:15 16:00\n").table.columns[1].texts == ["9:30", "8:15"]


@pytest.mark.parametrize(
    "arrays",
    [
        {"X": X, "y": Y, "version": 3},
        {"y": Y[:, None], "X": X.T},
        {"X": X, "Y": np.eye(2)[Y]},
        {"X": X.reshape(4, 1, 2), "labels": np.array(["p", "p", "q", "q"])},
        {"Xval": X + 1, "yval": Y, "X": X, "y": Y},
    ],
)
def test_arrays_of_one_length_make_a_table(arrays, tmp_path):
    np.savez_compressed(tmp_path / "a.npz", **arrays)
    matlab.savemat(tmp_path / "a.mat", arrays)
    assert_read(read(tmp_path / "a.npz"), ("X1", "X2"))
    assert_read(read(tmp_path / "a.mat"), ("X1", "X2"))


def test_other_arrays_are_offered_as_sheets(tmp_path):
    arrays = {"x_test": X, "y_test": Y, "x_train": X + 1, "y_train": Y, "feature_names": ["a", "b"]}
    np.savez(tmp_path / "a.npz", **arrays)
    assert read(tmp_path / "a.npz").cells.sheets == ("x_train, y_train", "x_test, y_test")
    assert_read(read(tmp_path / "a.npz", sheet="x_test, y_test"))


def test_matlab_structs_cells_and_sparse_matrices(tmp_path):
    labels = np.array(["p", "p", "qq", "qq"], dtype=object)
    matlab.savemat(tmp_path / "a.mat", {"d": {"X": sparse.csc_matrix(X), "y": labels}})
    assert_read(read(tmp_path / "a.mat"), ("d.X1", "d.X2"))


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize("name", ["a.npz", "a.npy", "a.pkl", "pickled.npz"])
def test_pickles_are_never_loaded(name, tmp_path):
    objects = np.array([Trap(tmp_path / "ran")] * 2)
    np.savez(tmp_path / "a.npz", X=objects)
    np.save(tmp_path / "a.npy", objects)
    for pickled in ("a.pkl", "pickled.npz"):
        (tmp_path / pickled).write_bytes(pickle.dumps(objects))
    assert "pickle" in read(tmp_path / name).complaint
    assert not (tmp_path / "ran").exists()


def xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("Lists").write_merge(0, 3, 0, 0, "unused")
    book.get_sheet(0).visibility = 1
    page = book.add_sheet("Data")
    for n, row in enumerate(ROWS):
        for k, value in enumerate(row[: 2 if n else 3]):
            page.write(n, k, value)
    page.write_merge(1, 2, 2, 2, "p")
    page.write_merge(3, 4, 2, 2, "q")
    book.save(file)
    return file.getvalue()


def test_xls_with_a_hidden_sheet_and_merged_labels(tmp_path):
    (tmp_path / "a.xls").write_bytes(xls())
    assert_read(read(tmp_path / "a.xls"))


@pytest.mark.parametrize("name", ["a.xls", "a.mat"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
def test_text_under_a_binary_suffix_is_text(name, encoding, tmp_path):
    (tmp_path / name).write_text("\n".join("\t".join(map(str, row)) for row in ROWS), encoding)
    assert_read(read(tmp_path / name, encoding=encoding))


@pytest.mark.parametrize("name", ["a.xls", "a.mat", "a.npz"])
def test_a_file_cut_short_is_called_damaged(name, tmp_path):
    (tmp_path / "a.xls").write_bytes(xls())
    matlab.savemat(tmp_path / "a.mat", {"X": X})
    np.savez(tmp_path / "a.npz", X=X)
    whole = (tmp_path / name).read_bytes()
    for size in (140, len(whole) // 3 + 70):
        (tmp_path / name).write_bytes(whole[:size])
        assert "damaged" in read(tmp_path / name).complaint


def test_xlsx_with_a_hidden_sheet_merged_labels_and_uncalculated_formulas(tmp_path):
    book = openpyxl.Workbook()
    hidden, page = book.active, book.create_sheet("Data")
    hidden.sheet_state = "hidden"
    for row in ROWS:
        hidden.append([1, 2])
        page.append([None, *row])
    page.merge_cells("D2:D3")
    page.merge_cells("D4:D5")
    book.save(path := tmp_path / "a.xlsx")
    assert_read(read(path))
    assert "formula" not in notes(read(path))
    page["C3"] = page["C4"] = "=1+2"
    book.save(path)
    assert "No value is stored for 2 formulas, from row 3" in notes(read(path))
    assert "formula" not in " ".join(read(path, sheet="Sheet").table.notes)


def test_ods_with_merged_labels_and_an_uncalculated_formula(tmp_path):
    document, page = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for n, row in enumerate(ROWS):
        page.addElement(line := table.TableRow())
        for k, value in enumerate(row):
            if k == 2 and n in (2, 4):
                line.addElement(table.CoveredTableCell())
                continue
            span = 1 + (k == 2 and n > 0)
            line.addElement(cell := table.TableCell(valuetype="string", numberrowsspanned=span))
            cell.addElement(text.P(text=str(value)))
    line.addElement(table.TableCell(formula="of:=1+2"))
    document.spreadsheet.addElement(page)
    document.save(tmp_path / "a.ods")
    assert_read(reading := read(tmp_path / "a.ods"))
    assert "1 formula, from row 5" in notes(reading)


def test_a_sheet_of_typed_numbers_after_a_read_me(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "Exported today", "Ask the lab"
    page = book.create_sheet("Data")
    for row in (["a", "b", "c"], ["0,5", "1.037", 1.037], ["2,25", "2.000", 2.125]):
        page.append(row)
    book.save(tmp_path / "a.xlsx")
    columns = read(tmp_path / "a.xlsx").table.columns
    assert [c.numbers.tolist() for c in columns] == [[0.5, 2.25], [1037, 2000], [1.037, 2.125]]


@pytest.mark.parametrize(
    ("cell", "value"), [("(2.5)", -2.5), ("2.5-", -2.5), ("２．５", 2.5), ("#DIV/0!", np.nan)]
)
def test_other_spellings_among_numbers(cell, value):
    column = read(f"a,b\n1.5,1\n3,2\n{cell},3\n4,4\n").table.columns[0]
    np.testing.assert_array_equal(column.numbers, [1.5, 3, value, 4])
    assert not column.words.any()


CLEAN = "a;b;kind\n1,5;0;p\n0;3;p\n8,5;9,5;q\n7;8,25;q\n"
TABS = CLEAN.replace(";", "\t").replace("p\n", "pale red\n")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", ";;\n").replace("kind;;", "kind;;,,,") + ";;;;,,,\n" * 300,
        CLEAN + ",,,\n" * 9,
        CLEAN.replace(";", "::"),
        CLEAN.replace(";", "::").replace("::p", '::"p::"'),
        CLEAN.replace("\n", ";;\n").replace("3;p;;", "3;p;;check this"),
        TABS.replace("0\t3", "0\t\t3"),
        TABS.replace("a\tb", "a\t\tb"),
    ],
)
def test_filler_remarks_and_doubled_tabs_change_no_value(content):
    assert_read(read(content))


def test_an_empty_cell_between_tabs_is_still_a_gap():
    reading = read("a\tb\tnote\n1\t2\n3\t\tlost\n5\t6\n7\t8\n")
    assert reading.table.columns[1].texts == ["2", "", "6", "8"]


@pytest.mark.parametrize("header", ["v1,v2,,,", "v1,v2"])
def test_spilled_text_is_joined_up(header):
    rows = "spam,win a prize now,,,\nham,see you at noon,,,\n" * 3 + "ham,bring milk, eggs,tea,\n"
    reading = read(f"{header}\n{rows}")
    assert reading.taken.data.texts[-1] == "bring milk, eggs, tea"
    assert "row 8 spills" in notes(reading)


@pytest.mark.parametrize(("encoding", "word"), [("cp1251", "длина"), ("shift_jis", "長さ")])
def test_an_encoding_can_be_chosen(encoding, word, tmp_path, capsys):
    (path := tmp_path / "a.csv").write_text(CLEAN.replace("a;", f"{word};"), encoding)
    assert_read(read(path, encoding=encoding), (word, "b"))
    command = ["run", "naive-bayes", "--data", str(path), "--json", "--encoding"]
    assert main([*command, encoding]) == 0
    assert json.loads(capsys.readouterr().out)["features"] == [word, "b"]
    for wrong, said in (("klingon", "no encoding 'klingon'"), ("utf-8", "not text in utf-8")):
        assert main([*command, wrong]) == 2
        assert said in capsys.readouterr().err


@pytest.mark.parametrize(
    ("pixels", "options", "greys"),
    [
        (np.array([[0, 257 * 100, 65535]], "u2"), {}, [0, 100, 255]),
        (np.array([[0, 257 * 100, 7]], "u2"), {"transparency": 7}, [0, 100, 255]),
        (np.array([[[0, 0, 0, 255], [0, 0, 0, 155], [0, 0, 0, 0]]], "u1"), {}, [0, 100, 255]),
        (np.array([[[0, 255], [0, 155], [0, 0]]], "u1"), {}, [0, 100, 255]),
        (np.array([[0, 100, 7]], "u1"), {"transparency": 7}, [0, 100, 255]),
    ],
)
def test_a_png_is_read_as_it_looks_on_white(pixels, options, greys, tmp_path):
    Image.fromarray(pixels).save(tmp_path / "a.png", **options)
    assert read_photo(tmp_path / "a.png").values.tolist() == [greys]


@pytest.mark.parametrize("lines", [2, 15, 70])
@pytest.mark.parametrize("row", ['"{1}",{0}', '{0},"{1}"', '"{1}"\t{0}'])
def test_documents_of_many_lines_do_not_hide_the_separator(row, lines):
    document = "\n".join(["see you at noon, and win a prize"] * lines)
    rows = [row.format("label", "text"), *(row.format("pq"[n % 2], document) for n in range(120))]
    assert read("\n".join(rows)).taken.data.texts == (document,) * 120
