"""The support vector machine as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss, iterations_within
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.kernel.machine import (
    Machine,
    active_machine,
    least_scores,
    machines_of,
    support_of,
    vote,
)
from mlviz.algorithms.kernel.svm import phases
from mlviz.algorithms.kernel.svm.fit import fit
from mlviz.algorithms.kernel.svm.formulas import Now
from mlviz.algorithms.kernel.svm.memory import working_bytes
from mlviz.algorithms.kernel.svm.params import Params
from mlviz.algorithms.kernel.svm.picture import draw, is_linear
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValue, RowValues
from mlviz.algorithms.supervised import DECISION
from mlviz.arrays import Ints
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import count

LIFTED = {"lift": True, "C": 10, "tol": 0.05}


def conclude(now: Now) -> str:
    iterations = count(sum(machine.iteration for machine in machines_of(now.state)), "iteration")
    if now.ending is Ending.CONVERGED:
        return f"Converged after {iterations}: no pair of points violates the KKT conditions."
    if now.ending is Ending.DIVERGED:
        advice = "Lower C or gamma" if now.data.standardized else "Turn on Standardize"
        return f"The kernel's values are too large to compute with. {advice}."
    advice = "Lower C" if now.data.standardized else "Turn on Standardize, lower C"
    return f"Not converged at the limit, after {iterations}. {advice} or allow more iterations."


def _intercept(now: Now, machine: Machine) -> float:
    if not is_linear(now):
        return machine.b
    scaler = now.data.scaler
    return machine.b - float(
        machine.w @ (machine.problem.kernel.origin + scaler.shift / scaler.scale)
    )


def learned(now: Now) -> dict[str, Any]:
    machines, data = machines_of(now.state), now.data
    support = np.flatnonzero(support_of(machines))
    support = support[np.argsort(data.y[support], kind="stable")]
    # In scikit-learn, positive means the second of two classes, but the first in one of many pairs.
    sign = 1 if len(machines) == 1 else -1
    dual = np.zeros((len(data.classes) - 1, len(data.X)))
    for machine in machines:
        first, second = machine.problem.classes
        dual[np.where(machine.problem.y < 0, second - 1, first), machine.problem.rows] = (
            sign * machine.problem.y * machine.alpha + 0.0
        )
    model = {
        "support": np.flatnonzero(~data.is_test)[support],
        "support_vectors": data.xy[support],
        "n_support": np.bincount(data.y[support], minlength=len(data.classes)),
        "dual_coef": dual[:, support],
        "intercept": np.array([sign * _intercept(now, machine) for machine in machines]),
        "n_iter": np.array([machine.iteration for machine in machines]),
    }
    if is_linear(now):
        model["coef"] = np.array([sign * machine.w / data.scaler.scale for machine in machines])
    return model


def fitted(now: Now) -> Ints | None:
    return (
        (active_machine(now.state).fitted > 0).astype(int) if len(now.data.classes) == 2 else None
    )


def objection(data: Sample, params: Params) -> str:
    if params.lift and data.X.shape[1] > 2:
        return "The kernel trick can be drawn for one or two features. Train on the two shown."
    return ""


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    if params.lift:
        return ()
    names = (
        "kernel",
        "C",
        "gamma",
        "tol",
        *(("degree", "coef0") if params.kernel == "poly" else ()),
    )
    limit = {"max_iter": iterations_within(5e8, len(data.X) * len(data.classes))}
    return (Estimator("svm.SVC", {name: getattr(params, name) for name in names} | limit),)


def row_values(now: Now) -> RowValues:
    """Of the machine that is being trained, if there is one for each pair of classes."""
    machine = active_machine(now.state)
    pair = f", {machine.problem.name}" * (len(now.data.classes) > 2)
    for name, own in (("α", machine.alpha), ("slack", machine.slack)):
        values = np.full(len(now.data.X), np.nan)
        values[machine.problem.rows] = own
        yield RowValue(name + pair, values)


ALGORITHM = Algorithm(
    id="svm",
    fit=fit,
    kind="classes",
    params=Params,
    objection=objection,
    working_bytes=working_bytes,
    scratch=("w_squared", "margin", "P"),  # the margin is infinite while w is 0
    uses_distance=True,
    carries_on=True,
    tagline="Finds the boundary with the widest margin between the classes.",
    loss=Loss(
        "dual objective",
        lambda state: state.others + state.W,
        "Find the widest margin, at a cost of C for each unit of slack, by maximising the dual "
        "objective.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "y": "each point's class, as −1 or +1",
        "alpha": "each point's Lagrange multiplier, from 0 to C",
        "u": "each point's output Σ α y K, before the intercept b is added",
        "E": "each point's error u − y, where u is its output without the intercept b",
        "K": "the kernel matrix",
        "C": "the regularisation parameter, and the upper bound on each multiplier",
        "i": "the first point of the pair, counted from 0",
        "j": "the second point of the pair, counted from 0",
        "gap": "the largest violation of the KKT conditions",
        "eta": "the curvature of the dual objective along the pair",
        "a_i": "the first point's multiplier before the update",
        "a_j": "the second point's multiplier before the update",
        "L": "the lower bound on the second point's multiplier",
        "H": "the upper bound on the second point's multiplier",
        "best": "the second point's optimal multiplier before clipping",
        "change": "the change in the second point's multiplier",
        "W": "the dual objective",
        "support": "whether each point is a support vector",
        "kernel": "the kernel's name",
        "w": "the weights, which only a linear kernel has in the features' own space",
        "w_squared": "the squared norm of the weights, in the kernel's feature space",
        "margin": "the width of the margin",
        "P": "the primal objective",
        "b": "the intercept",
        "f": "the decision function u + b at each point",
        "slack": "how far each point falls short of its side of the margin",
        "centre": "the mean point",
        "height": "each point's squared distance from the mean",
        "phi": "each point in the feature space",
    },
    marks={
        "alpha": "support",
        **dict.fromkeys(("i", "j", "a_i", "a_j", "eta", "L", "H", "best"), "pair"),
        **dict.fromkeys(("b", "f"), DECISION),
    },
    conclude=conclude,
    example=Example(Shape("moons", noise=0.35), {"C": 5, "gamma": 0.6}, speed=8),
    presets={
        BY_HAND: by_hand(
            typed_points([(5, 1), (3, 4), (4, 5), (1, 2), (3, 0), (5, 2)], "AAABBB"),
            kernel="linear",
            C=1,
        ),
        "The maximal margin": Example(Shape("separable", 60), {"kernel": "linear", "C": 100}, 2),
        "Kernel trick on a line": Example(Shape("band", 40), LIFTED, 2),
        "Kernel trick on circles": Example(Shape("circles", 120, 0.2), LIFTED, 2),
    },
    row_values=row_values,
    learned=learned,
    metrics=lambda now: {"dual_objective": now.loss},
    predict=lambda now, X: vote(machines_of(now.state), X),
    fitted=fitted,
    decision=lambda now, X: least_scores(machines_of(now.state), X),
    reference=reference,
)
