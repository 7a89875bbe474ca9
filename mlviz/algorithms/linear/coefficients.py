"""The table of a linear model's coefficients, in the user's units and names."""

import numpy as np

from mlviz.algorithms.linear.basis import term_name
from mlviz.algorithms.linear.inference import inference
from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.staged import part
from mlviz.scene.panels import Table
from mlviz.scene.words import number

MOST_TERMS = 100
MOST_CLASSES = 5
SMALLEST_P = 1e-4


def coefficient_table(now: AnyMoment) -> Table:
    data, basis = now.data, now.state.objective.basis
    weights = basis.in_user_units(np.atleast_2d(now.state.w), data.scaler)
    names = "intercept", *(term_name(term, data.feature_names) for term in basis.terms[:MOST_TERMS])
    title = "Coefficients" + ("" if data.regression else " of the log odds")
    title += part(len(names) - 1, len(basis.terms), "terms")
    header = ["term", "coefficient"]
    if len(weights) > 1:
        weights = (weights[1:] - weights[0])[:MOST_CLASSES]
        header[1:] = (data.class_name(k + 1) for k in range(len(weights)))
        title += f" against {data.class_name(0)}" + part(
            len(weights), len(data.classes) - 1, "classes"
        )
    columns = [[number(value, 4) for value in row[: len(names)]] for row in weights]
    notes = []
    if isinstance(found := inference(now), str):
        notes.append(f"No standard errors. {found}.")
    else:
        ends = zip(weights[0] - found.margin, weights[0] + found.margin, strict=True)
        header += "std. error", "t" if data.regression else "z", "p", "95% interval"
        columns += (
            [number(se) for se in found.se],
            [number(statistic, 4) for statistic in weights[0] / found.se],
            [f"{p:.4f}" if p >= SMALLEST_P else f"<{SMALLEST_P:.4f}" for p in found.p],
            [f"{number(low)}, {number(high)}" for low, high in ends],
        )
    if baselines := basis.baselines:
        notes.append(f"Baseline levels: {', '.join(baselines)}.")
    rows = tuple(zip(names, *columns, strict=False))
    return Table(
        "coefficients",
        title,
        tuple(header),
        rows,
        note=" ".join(notes),
        optional=None if isinstance(found, str) else 3,
    )
