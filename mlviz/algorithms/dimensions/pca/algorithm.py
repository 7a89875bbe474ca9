"""What PCA says."""

from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.dimensions.pca import picture
from mlviz.algorithms.dimensions.pca.fit import SCREE, Params, State, fit, wanted
from mlviz.algorithms.dimensions.pca.picture import Dial, Now, kept_axes, kept_share, variance_along
from mlviz.algorithms.dimensions.power import affordable
from mlviz.algorithms.legacy import Algorithm, Estimator, Example, Formula, Phase, Scene
from mlviz.arrays import Floats
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.words import change, column, count, number, percent, place, tex

MOST_FEATURES = 1000


def explain(now: Now) -> Any:
    dial = None if now.data.points.image_shape else Dial.of(now)
    figures = [("Variance kept", _kept(now))]
    if now.state.v is not None:
        share = variance_along(now.state, now.state.v) / now.state.total
        figures = [(f"Axis {len(now.state.axes) + 1}", percent(share))]
    if dial:
        figures.append(("Your axis", percent(float(dial.share(now.params.angle)))))
    sentence, formula = _words(now)
    return Scene(
        sentence,
        formula,
        (*picture.marks(now), *(dial.marks() if dial else ())),
        partial(picture.panels, now, dial),
        tuple(figures),
        partial(_probe, now),
        handles=dial.handles() if dial else None,
        stage=((picture.projection(now),),) if now.data.is_slice else (),
    )


def project(now: Now, X: Floats) -> Floats:
    return np.asarray((X - now.state.mean) @ kept_axes(now).T)


def _kept(now: Now) -> str:
    """Nearly all is not rounded up to all."""
    share = kept_share(now)
    return f"{number(100 * share, 6)}%" if share > 0.999 else percent(share)


def _probe(now: Now, xy: Floats) -> str:
    (z,) = project(now, now.data.from_canvas(xy[None]))
    return f"projects to {place(z)}" if len(z) else "no axis has been found yet"


def _words(now: Now) -> tuple[str, Formula]:
    state, data = now.state, now.data
    n, d = len(state.axes), len(state.mean)
    if state.phase == "centre":
        mean = data.scaler.to_user(state.mean)
        units = " in standardised units" if data.standardized else ""
        return (
            f"Every point is measured from the mean, {place(mean)}. The total variance about it "
            f"is {number(state.total)}{units}: PCA looks for the axes that hold most of that."
        ), Formula(r"x_i \leftarrow x_i - \mu", rf"\mu = {column(mean)}")
    if state.phase == "covariance":
        assert state.C is not None
        widest = int(state.C.diagonal().argmax())
        return (
            f"The {d} × {d} covariance matrix C sums up the cloud's shape. The widest single "
            f"feature, {data.feature_names[widest][:30]}, holds "
            f"{percent(state.C[widest, widest] / state.total)} of the variance."
        ), Formula(r"C = \frac{1}{n - 1} X^\top X", rf"\text{{trace}}\, C = {tex(state.total)}")
    if state.v is not None:
        return _turning_words(state, state.v)
    if state.phase == "keep":
        variance = state.variances[-1]
        return (
            f"C no longer turns the axis, so it is an eigenvector: PC {n}. Its variance is "
            f"{number(variance)}, which is {percent(variance / state.total)} of the total."
        ), Formula(
            r"C v = \lambda v",
            rf"\lambda_{{{n}}} = {tex(variance)},\quad v = {column(state.axes[-1])}",
        )
    if state.phase == "deflate":
        left = max(state.total - sum(state.variances), 0)
        return (
            f"Each point loses its part along PC {n}, so the cloud is squashed flat that way. "
            f"{percent(left / state.total)} of the variance is left for the next axis to look in."
        ), Formula(r"x_i \leftarrow x_i - (x_i \cdot v)\, v", rf"\text{{trace}}\, C = {tex(left)}")
    assert state.Z is not None
    k = state.Z.shape[1]
    axes = "PC 1" if k == 1 else f"the first {k} axes"
    if state.phase == "project":
        return (
            f"Each point is projected onto {axes}, so it takes "
            f"{count(k, 'number')} in place of {d}. That keeps {_kept(now)} of "
            "the variance."
        ), Formula(r"z_i = W (x_i - \mu)", f"z_1 = {column(state.Z[0])}")
    others = "axis loses" if k == 1 else f"{k} axes lose"
    error = state.error if k < d else 0
    return (
        f"Each point is rebuilt from {count(k, 'number')}. The mean squared distance to the "
        f"original is {number(error)}; no other {others} less."
    ), Formula(
        r"\hat{x}_i = \mu + W^\top z_i",
        rf"\frac{{1}}{{n}} \sum_i \|x_i - \hat{{x}}_i\|^2 = {tex(error)}",
    )


def _turning_words(state: State, v: Floats) -> tuple[str, Formula]:
    variance, n = variance_along(state, v), len(state.axes)
    numbers = rf"v = {column(v)},\quad v^\top C v = {tex(variance)}"
    if state.phase == "guess" or state.before is None:
        how = "at right angles to those found" if n else "as a poor guess"
        return (
            f"Axis {n + 1} starts {how}. The points' shadows on it have a variance of "
            f"{number(variance)}, which is {percent(variance / state.total)} of the total."
        ), Formula(r"\text{variance} = v^\top C v", numbers)
    angle = np.degrees(2 * np.arcsin(min(np.linalg.norm(v - state.before) / 2, 1)))
    times = "" if state.power == 1 else f" {number(state.power)} times at once"
    C = "C" if state.power == 1 else f"C^{{{tex(state.power)}}}"
    return (
        f"Multiplying by C{times} turns axis {n + 1} by {number(float(angle), 2)}°. The variance "
        f"of the shadows on it {change(variance_along(state, state.before), variance)}."
    ), Formula(rf"v \leftarrow \frac{{{C} v}}{{\|{C} v\|}}", numbers)


def conclude(now: Now) -> str:
    k, d = len(kept_axes(now)), len(now.state.mean)
    if now.state.phase != "rebuild":
        return "The numbers grew too large to compute with. Try Standardize."
    if now.params.n_components > d:
        return f"The points have only {count(d, 'feature')}, so n_components was lowered to {d}."
    keep, share = "keeps" if k == 1 else "keep", _kept(now)
    return f"Done: {k} of {count(d, 'axis', 'axes')} {keep} {share} of the variance."


def track(state: State) -> dict[str, float]:
    return {"curve": 100 * (sum(state.variances) + variance_along(state, state.v)) / state.total}


def learned(now: Now) -> dict[str, Any]:
    variances = np.array(now.state.variances[: now.params.n_components])
    return {
        "components": kept_axes(now),
        "explained_variance": variances,
        "explained_variance_ratio": variances / now.state.total,
        "mean": now.data.scaler.to_user(now.state.mean),
    }


def objection(data: Sample, params: Params) -> str:
    n, d = data.X.shape
    if np.ptp(data.X, axis=0).max() < 1e-150:
        return "Every point is in the same place, so there is no variance. Add some others."
    if d > MOST_FEATURES or affordable(n, d) < SCREE:
        return f"{n:,} points with {d:,} features are too many for PCA here. Use fewer of either."
    if wanted(params.n_components, d) > (most := affordable(n, d)):
        return f"With {n:,} points and {d:,} features, PCA finds up to {most} components."
    return ""


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    components = min(params.n_components, *data.X.shape)
    return (Estimator("decomposition.PCA", {"n_components": components}),)


ALGORITHM = Algorithm(
    id="pca",
    tagline="Principal components: the axes along which points spread most.",
    needs="points",
    params=Params,
    phases={
        "centre": Phase("Centre"),
        "covariance": Phase("Covariance"),
        "guess": Phase("Guess an axis", detail=True),
        "turn": Phase("Turn the axis", detail=True, slow=True),
        "keep": Phase("Keep the axis"),
        "deflate": Phase("Deflate", slow=True),
        "project": Phase("Project"),
        "rebuild": Phase("Rebuild"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=track,
    curve_label="% of variance on all axes found",
    learned=learned,
    metrics=lambda now: {"explained_variance": kept_share(now)},
    predict=project,
    example=Example(Shape("cloud", 100, 0.45), {"n_components": 1}, 1, inside_first=True),
    presets={
        "Iris: four features in two": Example(
            Real("iris"), {"n_components": 2}, 2, inside_first=True, standardize=False
        ),
        "Wine, standardised": Example(
            Real("wine"), {"n_components": 2}, 4, inside_first=True, standardize=True
        ),
        "Wine: one feature takes over": Example(
            Real("wine"), {"n_components": 2}, 2, inside_first=True, standardize=False
        ),
        "Digits: axes as pictures": Example(
            Real("digits", 600), {"n_components": 15}, 15, inside_first=True, standardize=False
        ),
    },
    objection=objection,
    carries_on=False,
    uses_distance=True,
    reference=reference,
)
