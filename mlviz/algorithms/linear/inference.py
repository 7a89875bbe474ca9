"""Standard errors, p values and confidence intervals, or the reason that there are none."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from mlviz.algorithms.linear.basis import rounding_in
from mlviz.algorithms.linear.distributions import critical_value, p_value
from mlviz.algorithms.moment import AnyMoment, Ending
from mlviz.arrays import Floats
from mlviz.data.sample import Sample

MOST_WORK = 2e9  # points x weights²
NEWTON_STEPS = 30
NEAR_ENOUGH = 0.02
CHECKED_ROWS = 500
SEPARATED = "A term separates the classes, so its weight has no finite estimate"


@dataclass(frozen=True, eq=False)
class Inference:
    """In the user's units, with the intercept first."""

    se: Floats
    p: Floats
    margin: Floats  # half the width of the 95 % interval


def inference(now: AnyMoment) -> Inference | str:
    state, loss = now.state, now.state.objective
    if state.w.ndim > 1:
        return "They are given for two classes only"
    if loss.penalty.l1.any() or loss.penalty.l2.any():
        return "A penalty biases the coefficients, so the usual formulas do not hold"
    if now.ending is not Ending.CONVERGED:
        return "They come once the fit has converged"
    if loss.X.size * len(state.w) > MOST_WORK:
        return "There are too many terms and points to compute them"
    with np.errstate(all="ignore"):
        return _inferred(now.data, loss, state.w.tobytes())


@lru_cache(maxsize=4)
def is_collinear(data: Sample, loss: Any) -> bool:
    lengths = np.linalg.norm(loss.X, axis=0)
    if len(loss.X) < len(lengths) or not (lengths > 1e-8 * loss.basis.rescaled).all():
        return True
    sizes = np.linalg.svd(loss.X / lengths, compute_uv=False)
    return bool(sizes[-1] < rounding_in(data.features) * sizes[0])


@lru_cache(maxsize=4)
def _inferred(data: Sample, loss: Any, weights: bytes) -> Inference | str:
    X, w, degrees = loss.X, np.frombuffer(weights), None
    if is_collinear(data, loss):
        return "Some terms are collinear, so their coefficients are not unique"
    if data.regression:
        degrees, squares = len(X) - len(w), len(X) * loss.mse(w)
        if not degrees or squares <= 1e-26 * (loss.y**2).sum():
            return "The fit is exact, which leaves no residuals to estimate the noise from"
        root = _inverse_root(X) * np.sqrt(variance := squares / degrees)
    elif is_separated(loss, weights):
        return SEPARATED
    else:
        p, variance = loss.predict(X @ w), 1
        root = _inverse_root(X * np.sqrt(p * (1 - p))[:, None])
    # The Newton step to the minimum, measured in standard errors.
    if np.linalg.norm(root.T @ loss.gradient(w)) * len(X) / variance > NEAR_ENOUGH:
        solver = "the normal equations" if data.regression else "Newton's method"
        return f"The fit stopped short of the minimum: lower the tolerance, or use {solver}"
    coef, *spreads = loss.basis.in_user_units(np.vstack([w, root.T]), data.scaler)
    se = np.linalg.norm(spreads, axis=0)
    if not (np.isfinite(se).all() and se.all()):
        return "They are too large or too small to compute"
    p_values = np.array([p_value(statistic, degrees) for statistic in (coef / se).tolist()])
    return Inference(se, p_values, critical_value(0.05, degrees) * se)


def _inverse_root(X: Floats) -> Floats:
    """A matrix B for which B Bᵀ is the inverse of XᵀX."""
    lengths = np.linalg.norm(X, axis=0)
    _, sizes, Vt = np.linalg.svd(np.linalg.qr(X / lengths, mode="r"))
    return np.asarray(Vt.T / sizes / lengths[:, None])


@lru_cache(maxsize=4)
def is_separated(loss: Any, weights: bytes) -> bool:
    """Wholly or in part. Newton's method then never settles: some log odds keep growing."""
    X, sign = loss.X / np.linalg.norm(loss.X, axis=0), 2 * loss.y - 1
    if (sign * (loss.X @ np.frombuffer(weights)) > 0).all():
        return True
    z = np.zeros(len(X))
    for _ in range(NEWTON_STEPS):
        missed = 1 / (1 + np.exp(np.clip(sign * z, -60, 60)))
        root = np.sqrt(missed * (1 - missed)) + 1e-14
        step = X @ np.linalg.lstsq(X * root[:, None], sign * missed / root, rcond=1e-14)[0]
        z += step
        if np.abs(step).max() < 1e-3:
            return False
    return True


def fields(now: AnyMoment) -> dict[str, Any]:
    """For `model`, shaped like its coefficients and its intercept."""
    if isinstance(found := inference(now), str):
        return {}
    named: dict[str, Any] = {}
    for name, values in (("se", found.se), ("p", found.p)):
        coef, intercept = values[1:], values[:1]
        named[f"coef_{name}"] = coef if now.data.regression else coef[None]
        named[f"intercept_{name}"] = float(intercept[0]) if now.data.regression else intercept
    return named


def caveat(now: AnyMoment) -> str:
    """Why the coefficients of a converged fit should not be taken at their word, if so."""
    data, loss, w = now.data, now.state.objective, np.atleast_2d(now.state.w)
    penalised = loss.penalty.l1.any() or loss.penalty.l2.any()
    if loss.X.size * w.shape[1] > MOST_WORK:
        return ""
    if not penalised and is_collinear(data, loss):
        return " Some terms are collinear, or as good as, so other weights fit equally well."
    with np.errstate(all="ignore"):
        given = (
            loss.basis.in_user_units(w, data.scaler)
            @ loss.basis.plain(data.features[:CHECKED_ROWS]).T
        )
        fitted = w @ loss.X[:CHECKED_ROWS].T
        close = np.abs(given - fitted).max() <= 1e-6 * max(np.ptp(fitted), 1e-6 * abs(fitted).max())
    lost = " In the features' own units the coefficients cancel, and cannot reproduce this fit."
    return "" if close else lost
