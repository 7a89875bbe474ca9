"""Categories, gaps and DataFrames, whatever the algorithm."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from documents import assert_equal

import mlviz
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.cli import main
from mlviz.data.drawing import Drawing
from mlviz.data.loading import whole_dataset
from mlviz.data.points import Points
from mlviz.data.sample import prepare
from mlviz.data.sheets import PointsSheet
from mlviz.data.tennis import tennis
from mlviz.document import edits
from mlviz.document.document import Document
from mlviz.document.layout import TABLE_AND_MODEL, Layout
from mlviz.lessons.decode import decode
from mlviz.lessons.encode import encode
from mlviz.tables.choice import Choice, take
from mlviz.tables.columns import as_table
from mlviz.tables.sources import read_cells

SIZES = [1, 2, 3, 40, 50, 60, 7, "NA", 9, 100]
COLOURS = ["red", "red", "blue", "NA", "green", "green", "green", "blue", "red", "red"]
TABLE = "size,colour,weight,kind\n" + "".join(
    f"{size},{colour},{n * n},{'ab'[n % 2]}\n"
    for n, (size, colour) in enumerate(zip(SIZES, COLOURS, strict=True))
)


def with_gaps():
    choice = Choice("classes", (0, 1, 2), 3, fill_gaps=True)
    return take(as_table(read_cells(TABLE)), choice, "")


def frame():
    colours = ["red", "blue", "green"] * 4
    return pd.DataFrame({"size": np.arange(12.0) ** 2 % 7, "colour": colours, "n": range(12)})


def test_a_category_is_one_column_of_the_table_and_one_axis():
    points = tennis().points
    sheet = PointsSheet(points)
    assert sheet.header() == ("Outlook", "Temperature", "Humidity", "Wind", "class")
    assert [sheet.cell(2, n) for n in range(5)] == ["Overcast", "Hot", "High", "Weak", "Yes"]
    assert points.feature_names[0] == "Outlook is Overcast"
    assert (points.plane.names, points.xy[0].tolist()) == (("Outlook", "Temperature"), [2, 1])
    assert PointsSheet(sheet.with_cell(2, 0, "rain")).cell(2, 0) == "Rain"
    with pytest.raises(ValueError, match="Overcast, Rain, Sunny"):
        sheet.with_cell(2, 0, "Snow")


@pytest.mark.parametrize("axes", [(0, 3), (6, 0), None])
def test_a_point_that_is_drawn_or_moved_has_one_value_of_each_category(axes):
    points = tennis().seen_on(axes).points
    points = points.added(np.array([[0.8, 0.3]]), 0).moved(np.arange(15) < 3, np.array([0.7, -9]))
    assert set(points.X.ravel()) == {0, 1}
    assert (points.X[:, :3].sum(axis=1) == 1).all()
    assert axes is None or points.xy[-1].tolist() == [1, 0]


def test_training_on_the_axes_alone_keeps_their_categories():
    source = replace(tennis().source, axes=(7, 0), all_features=False)
    points = Drawing.of(source).points
    assert [feature.name for feature in points.given_features] == ["Wind", "Outlook"]
    assert np.array_equal(points.xy, tennis().seen_on((7, 0)).points.xy)


def test_gaps_are_filled_from_the_training_rows_alone():
    taken = with_gaps()
    assert (len(taken.data), taken.skipped) == (10, 0)
    assert "Filled 2 gaps (1 in size, 1 in colour)" in " ".join(taken.notes)
    points = taken.data.assigned(np.isin(taken.data.ids, [0, 1, 2]), to_test=True)
    sheet = PointsSheet(prepare(points, False, 0.0, 0).points)
    assert (sheet.cell(7, 0), sheet.cell(3, 1)) == (45, "green")
    assert (sheet.is_filled(7, 0), sheet.is_filled(7, 1)) == (True, False)
    typed = prepare(sheet.with_cell(7, 0, "8"), False, 0.0, 0).points
    assert PointsSheet(typed).cell(7, 0) == 8


def test_the_command_line_skips_gaps_unless_told_to_fill(tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text(TABLE)
    run = ["run", "knn", "--data", str(path), "--features", "size,colour", "--json"]
    for options, rows in (([], 8), (["--gaps", "fill"], 10)):
        assert main([*run, *options]) == 0
        report = json.loads(capsys.readouterr().out)
        assert (report["rows"], report["features"][1]) == (rows, "colour=blue")


def test_categories_and_gaps_are_saved():
    document = Document.of(edits.opening(ALGORITHMS["svm"], with_gaps().data))
    assert_equal(decode(encode(document).encode()), document)


def test_with_no_number_the_table_and_the_model_take_the_stage():
    svm = ALGORITHMS["svm"]
    setup = edits.with_algorithm(edits.opening(svm), svm, tennis())
    setup = edits.with_algorithm(setup, ALGORITHMS["decision-tree"])
    assert setup.layout.stage == TABLE_AND_MODEL
    assert edits.with_data(setup, edits.opening(svm).sourced).layout == Layout()


def test_the_axes_that_open_show_the_target_best():
    assert set(Drawing.given(whole_dataset("iris")).points.plane.axes) & {2, 3}
    assert Drawing.given(whole_dataset("diabetes")).points.plane.names[0] in ("s5", "bmi")
    X = np.random.default_rng(0).normal(size=(200, 5))
    y = (X[:, 4] - X[:, 2] > 0).astype(int)
    points = Points.of(np.c_[y, X], y)
    assert set(Drawing.given(points).points.plane.axes) == {3, 5}


def test_a_data_frame_with_text_trains_as_its_one_hot_columns_do():
    X, y = frame(), np.arange(12) % 3 + np.arange(12) / 5
    dummies = pd.get_dummies(X, dtype=float).iloc[:, [0, 2, 3, 4, 1]]
    ours, plain = (mlviz.train("linear-regression", each, y) for each in (X, dummies.to_numpy()))
    assert ours.model["coef"] == pytest.approx(plain.model["coef"])
    assert ours.predict(X[["n", "colour", "size"]]) == pytest.approx(ours.predictions)
    assert ours.predict([[0, "red", 0]]) == pytest.approx(ours.predictions[:1])
    with pytest.raises(ValueError, match="no value 'pink'"):
        ours.predict(X.assign(colour="pink"))


def test_predict_matches_columns_by_name():
    X = frame()[["size", "n"]]
    run = mlviz.train("linear-regression", X, X.n * 2)
    assert run.predict(frame()[["n", "colour", "size"]]) == pytest.approx(X.n.to_numpy() * 2)
    assert run.predict(pd.DataFrame(X.to_numpy())) == pytest.approx(X.n.to_numpy() * 2)
    with pytest.raises(ValueError, match="no column 'n'"):
        run.predict(X.rename(columns={"n": "m"}))


NUMBERS, CLASSES = np.arange(24.0).reshape(12, 2), [0, 1] * 6


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (NUMBERS, pd.Series(["a", pd.NA, "b"] * 4, dtype="string"), r"gaps, but y\[1\]"),
        (NUMBERS, ["a", pd.NA, "b"] * 4, r"gaps, but y\[1\]"),
        (NUMBERS, np.ma.masked_equal(CLASSES, 1), r"y\[1\] is masked"),
        (np.ma.masked_equal(NUMBERS, 3), CLASSES, r"X\[1, 1\] is masked"),
        (pd.DataFrame({"a": pd.array([1, None] * 6, dtype="Int64")}), CLASSES, "gaps"),
        (frame().assign(colour=["red", None] * 6), CLASSES, "row 1 of 'colour'"),
        (scipy.sparse.csr_array(NUMBERS), CLASSES, "toarray"),
    ],
)
def test_gaps_and_sparse_matrices_are_refused_by_name(X, y, cause):
    with pytest.raises(ValueError, match=cause):
        mlviz.train("knn", X, y)


def test_a_class_that_is_only_in_the_test_set_is_named(tmp_path, capsys):
    rows = "".join(f"{n},{'ab'[n > 9]}\n" for n in range(1, 20))
    (path := tmp_path / "t.csv").write_text(f"x,c\n{rows}50,odd\n")
    run = ["run", "naive-bayes", "--data", str(path), "--test-share", "0.3", "--json", "--seed"]
    named = []
    for seed in range(8):
        main([*run, str(seed)])
        out, err = capsys.readouterr()
        named.append("Class odd is only in the test set" in err)
        assert named[-1] == ("odd" not in json.loads(out)["model"]["classes"])
    assert any(named)
