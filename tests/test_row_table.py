"""Each row's own values, against what the run reports in other ways."""

from dataclasses import replace

import numpy as np
import pytest
from support import VIEW, example_spec
from test_every_algorithm import TASKS

from mlviz.data.shapes import Shape
from mlviz.training.engine import Engine
from mlviz.training.messages import Move, Request, Scoring, Seek
from mlviz.training.row_table import ComputedColumn
from mlviz.training.run import END, Edit, Run
from mlviz.training.tabulate import predictions_at


def columns_at(spec, step, **wanted):
    engine, request = Engine(), Request((spec,), VIEW, commands=(Seek(step),), table=True, **wanted)
    engine.serve(request)
    return {c.name: c for c in engine.polish(request).picture.table.columns}


def moment(spec, step):
    run = Run(spec)
    run.reach(step)
    return run.moment(min(step, run.last))


@pytest.mark.parametrize(("name", "task"), [t for t in TASKS if t[0] != "optimizers"])
def test_every_algorithm_has_values_for_every_row_and_predicts_as_the_export_does(name, task):
    spec, engine = example_spec(name, test_share=0.2, **task), Engine()
    request = Request((spec,), VIEW, panels=False, scores=False, workings=False, table=True)
    for command in (Seek(0), *[Move(1)] * 12, Seek(150)):
        frame = engine.serve(replace(request, commands=(command,)))
        assert frame.picture, frame.message
        columns = {column.name: column for column in frame.picture.table.columns}
        assert all(column.values.shape == (len(spec.data),) for column in columns.values())
    assert any(np.isfinite(column.values).any() for column in columns.values())
    if shown := columns.get("prediction"):
        exported = predictions_at((Edit(-1, spec),), frame.step, lambda _: None)["prediction"]
        assert [shown.words[int(v)] if shown.words else v for v in shown.values] == exported


def test_nothing_is_computed_for_a_table_that_is_not_shown():
    assert Engine().serve(Request((example_spec("svm"),), VIEW)).picture.table is None


def test_multipliers_belong_to_training_rows_and_balance():
    spec = example_spec("svm", test_share=0.3)
    columns, is_test = columns_at(spec, END), spec.prepared().is_test
    alpha, y = columns["α"].values, 2 * spec.data.y - 1
    assert np.array_equal(np.isnan(alpha), is_test)
    assert np.nansum(alpha * y) == pytest.approx(0, abs=1e-9)
    slack = np.maximum(1 - y * columns["score B"].values, 0)
    assert columns["slack"].values[~is_test] == pytest.approx(slack[~is_test], abs=1e-6)


def test_residuals_give_the_loss_of_that_step():
    spec = example_spec("gradient-boosting", test_share=0)
    columns = columns_at(spec, 6)
    residuals = columns["residual"].values
    assert residuals + columns["prediction"].values == pytest.approx(spec.data.truth)
    assert np.mean(residuals**2) == pytest.approx(moment(spec, 6).loss)


def test_distances_to_the_own_centroid_sum_to_the_inertia():
    spec = example_spec("k-means", test_share=0)
    columns = columns_at(spec, 4)
    own = [columns[f"d² to {k:.0f}"].values[n] for n, k in enumerate(columns["cluster"].values)]
    assert sum(own) == pytest.approx(moment(spec, 4).loss)


def test_the_prediction_follows_the_threshold():
    spec = example_spec("logistic-regression")
    columns = columns_at(spec, END, scoring=Scoring("threshold", threshold=0.9))
    assert np.array_equal(columns["prediction"].values == 1, columns["P(B)"].values > 0.9)


def test_a_variable_too_large_to_record_is_computed_again():
    spec = example_spec("knn", Shape("moons", 3000), test_share=0, query=(0, 0))
    assert columns_at(spec, 1)["distance"].values == pytest.approx(np.hypot(*spec.data.X.T))


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([1.23456, -1e-9, 0, np.nan], ["1.235", "0.000", "0", ""]),
        ([0.0125, 0.05], ["0.0125", "0.0500"]),
        ([1234.56, -2], ["1234.6", "−2"]),
        ([3.21e-9], ["3.2e−9"]),
    ],
)
def test_a_column_has_one_number_of_decimals(values, texts):
    column = ComputedColumn("", np.array(values), ())
    assert [column.text(n) for n in range(len(values))] == texts
