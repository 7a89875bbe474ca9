"""What the support vector machine shows and says."""

from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.kernel.lift import lift, lifted_view
from mlviz.algorithms.kernel.machine import Machine, closest_duels
from mlviz.algorithms.kernel.svm.fit import Params, State, fit
from mlviz.algorithms.legacy import (
    Algorithm,
    Ending,
    Estimator,
    Example,
    Formula,
    Moment,
    Phase,
    Scene,
    iterations_within,
)
from mlviz.algorithms.supervised import DECISION
from mlviz.arrays import Bools, Bounds, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Arrow, Dots, Lines, Mark, Regions, halos, pointwise, segments
from mlviz.scene.panels import Bar, Bars, Panel, Plot, Table
from mlviz.scene.words import count, number, percent, tex

Now = Moment[Sample, Params, State]

MOST_STICKS = 300
LIFTED = {"lift": True, "C": 10, "tol": 0.05}
UNTRAINED = ("start", "lift")


def explain(now: Now) -> Any:
    state, data = now.state, now.data
    machine, shown = state.machines[state.active], _shown(state)
    support = _support(now, shown)
    marks: list[Mark] = [_regions(now, shown)] if state.phase not in UNTRAINED else []
    marks += _slack(now, shown)
    size = 17 if len(data.X) <= 1000 else 10
    marks.append(Dots("support", data.xy[support], "ink", "ring", size, legend="support vector"))
    figures = [("Support vectors", f"{support.sum():,}")]
    if len(shown) == 1 and machine.w_length > 1e-9:
        space = "Margin width" if _is_linear(now) else "Margin (kernel)"
        figures.append((space, number(_width(now, machine))))
        if _is_linear(now) and machine.w.any() and len(machine.w) == 2:
            marks.append(_width_arrow(now, machine))
    if state.pair:
        pair = data.xy[machine.duel.rows[list(state.pair)]]
        marks.append(
            Dots("pair", pair, "accent", "ring", 27, ("i", "j"), legend="this step's pair")
        )
    sentence, formula = _words(now, machine)
    panels = partial(_panels, now, shown)
    stage = ((lifted_view(now, machine, support),),) if now.params.lift else ()
    probe = partial(_probe, now)
    return Scene(sentence, formula, tuple(marks), panels, tuple(figures), probe, stage=stage)


def _is_linear(now: Now) -> bool:
    return now.state.machines[0].duel.kernel.name == "linear"


def _shown(state: State) -> tuple[Machine, ...]:
    """The machine in training, or at the end all of them."""
    return state.machines if state.phase == "done" else (state.machines[state.active],)


def _support(now: Now, machines: tuple[Machine, ...]) -> Bools:
    support = np.zeros(len(now.data.X), dtype=bool)
    for machine in machines:
        support[machine.duel.rows[machine.support]] = True
    return support


def _regions(now: Now, machines: tuple[Machine, ...]) -> Regions:
    classes = sorted({k for machine in machines for k in machine.duel.classes})
    data = now.data
    shift, scale = data.scaler.shift, data.scaler.scale

    def decide(machine: Machine, xs: Floats, ys: Floats) -> Floats:
        if data.X.shape[1] == 2 and data.points.plane.axes == (0, 1):
            return machine.decide_on_grid((xs - shift[0]) / scale[0], (ys - shift[1]) / scale[1])
        return pointwise(lambda xy: machine.decide(data.from_canvas(xy)))(xs, ys)

    def leads(xs: Floats, ys: Floats) -> Floats:
        """A class's lead is its result in its closest duel."""
        worst = np.full((len(classes), len(ys), len(xs)), np.inf)
        for machine in machines:
            f = decide(machine, xs, ys)
            first, second = map(classes.index, machine.duel.classes)
            worst[first], worst[second] = np.minimum(worst[first], -f), np.minimum(worst[second], f)
        return worst

    groups = tuple(now.data.classes[classes].tolist())
    return Regions(
        DECISION, leads, groups, 1.2, margin=1, margin_legend="margin", legend="boundary"
    )


def _slack(now: Now, machines: tuple[Machine, ...]) -> list[Mark]:
    """Sticks back to the margin where that is a straight line, and halos where it is not."""
    inside = [(m, m.support & (m.slack > 2 * now.params.tol)) for m in machines]
    xy = now.data.xy[np.concatenate([m.duel.rows[rows] for m, rows in inside])]
    if not _is_linear(now) or len(xy) > MOST_STICKS:
        slack = np.concatenate([m.slack[rows] for m, rows in inside])
        return [halos("slack halos", xy, slack / 2, "muted", "slack")]
    pulls = [np.outer((m.slack * m.duel.y)[rows], m.w / (m.w @ m.w or 1)) for m, rows in inside]
    ends = xy + np.concatenate(pulls) * now.data.scaler.scale @ now.data.points.plane.onto
    return [Lines("slack", segments(xy, ends), "muted", 1.6, legend="slack")]


def _width(now: Now, machine: Machine) -> float:
    """In the user's units for a linear machine; otherwise in the kernel's own space."""
    if _is_linear(now) and machine.w.any():
        return 2 / float(np.linalg.norm(machine.w / now.data.scaler.scale))
    return 2 / machine.w_length


def _width_arrow(now: Now, machine: Machine) -> Arrow:
    across = machine.w / (machine.w @ machine.w)
    along = np.array([-machine.w[1], machine.w[0]]) / np.linalg.norm(machine.w)
    # Towards the end of the street, where there are fewer points to cover.
    beside = np.quantile((machine.duel.X - machine.duel.kernel.origin) @ along, 0.97)
    middle = machine.duel.kernel.origin - machine.bias * across + beside * along
    tail, tip = now.data.to_canvas(np.array([middle - across, middle + across]))
    label = f"width {number(_width(now, machine))}"
    return Arrow("width", tail, tip, "ink", label, both_ends=True, legend="margin width")


def _duel_name(now: Now, machine: Machine) -> str:
    return " against ".join(map(now.data.class_name, machine.duel.classes))


def _words(now: Now, machine: Machine) -> tuple[str, Formula]:
    state, several = now.state, len(now.state.machines) > 1
    model = r"f(x) = \sum_i y_i \alpha_i K(x_i, x) + b"
    if state.phase == "lift":
        heights = lift(now.data.X - machine.duel.kernel.origin)[:, -1]
        first, second = (heights[now.data.y == k].mean() for k in machine.duel.classes)
        names = [now.data.class_name(k) for k in machine.duel.classes]
        return (
            f"Each point rises by its squared distance from the middle: {names[0]} by "
            f"{number(first)} on average, {names[1]} by {number(second)}. The kernel gives dot "
            "products up there without ever lifting a point."
        ), Formula(
            r"\phi(x) = (x,\ |x|^2)", r"K(x, z) = \phi(x) \cdot \phi(z) = x \cdot z + |x|^2 |z|^2"
        )
    if state.phase == "start":
        plan = "Each pair of classes gets its own machine" if several else "Press Space to train"
        return (
            f"All {len(now.data.X):,} points have weight α = 0, so there is no boundary yet. "
            f"{plan}."
        ), Formula(model, "= 0")
    if state.pair is None:
        support = int(_support(now, state.machines).sum())
        voters = f"The {len(state.machines)} machines now vote. " if several else ""
        numbers = rf"{support}\text{{ terms}}" + (
            "" if several else rf",\quad b = {tex(_intercept(now, machine))}"
        )
        if now.params.lift and not several:
            right = percent(float(np.mean((machine.fitted > 0) == (machine.duel.y > 0))))
            cut = "straight line" if now.data.X.shape[1] == 1 else "flat plane"
            return (
                f"In the lifted space a {cut} gets {right} of the points right. Where it meets "
                "the bowl, seen from above, is the boundary on the left."
            ), Formula(model, numbers)
        return (
            f"{voters}{support:,} of the {len(now.data.X):,} points carry weight. These support "
            "vectors alone decide the boundary: erase any other point and it stays put."
        ), Formula(model, numbers)
    (i, j), lead_in = state.pair, f"{_duel_name(now, machine)}. " if several else ""
    if state.phase == "pick":
        errors = (
            rf"= {tex(machine.error[j] + machine.bias)} - ({tex(machine.error[i] + machine.bias)})"
        )
        return (
            f"{lead_in}The model scores point i too low compared with point j: their errors differ "
            f"by {number(state.gap)}. Training ends when no pair differs by "
            f"{number(now.params.tol)}."
        ), Formula(r"E_j - E_i, \qquad E = f(x) - y", rf"{errors} = {tex(state.gap)}")
    wanted = state.gap / state.curve
    capped = state.delta < wanted
    after = np.abs(machine.a[[i, j]])
    before = np.abs(machine.a[[i, j]] - [state.delta, -state.delta]).round(12)
    moves = [
        f"point {n} from {number(old)} to {number(new)}"
        for n, old, new in zip("ij", before, after, strict=True)
    ]
    why = "until one of them hits its limit, 0 or C" if capped else "until their errors match"
    result = rf"\to \text{{room: }}{tex(state.delta)}" if capped else f"= {tex(wanted)}"
    return (f"{lead_in}Their weights α shift {why}: {', '.join(moves)}."), Formula(
        r"\delta = \frac{E_j - E_i}{K_{ii} + K_{jj} - 2K_{ij}}",
        rf"= {tex(state.gap)} \,/\, {tex(state.curve)} {result}",
    )


def _probe(now: Now, xy: Floats) -> str:
    x, shown = now.data.from_canvas(xy[None]), _shown(now.state)
    if now.state.phase in UNTRAINED:
        return "no prediction yet"
    if len(shown) > 1:
        return f"{now.data.class_name(now.state.predict(x)[0])}\nwins the vote"
    f = shown[0].decide(x)[0]
    zone = "inside the margin" if abs(f) < 1 else "beyond the margin"
    return f"{now.data.class_name(shown[0].duel.classes[int(f > 0)])}\nf(x) = {number(f)}, {zone}"


def _panels(now: Now, machines: tuple[Machine, ...]) -> tuple[Panel, ...]:
    state, C = now.state, now.params.C
    margins = np.concatenate([machine.duel.y * machine.fitted for machine in machines])
    alphas = np.abs(np.concatenate([machine.a for machine in machines]))
    members = np.concatenate([machine.duel.rows for machine in machines])
    groups = now.data.classes[now.data.y[members]]
    xy = np.column_stack([margins, alphas])
    bounds = Bounds(min(margins.min(), -0.5) - 0.2, max(margins.max(), 2) + 0.2, -0.08 * C, 1.1 * C)
    goal = np.array([[bounds.left, C], [1, C], [1, 0], [bounds.right, 0]])
    marks: list[Mark] = [
        Lines("goal", (goal,), "muted", dashed=True, legend="where every point must end"),
        Dots("points", xy, groups, "point", 8, ids=now.data.ids[members]),
    ]
    if state.pair:
        marks.append(
            Dots("pair", xy[list(state.pair)], "accent", "ring", 19, ("i", "j"), legend="pair")
        )
    kinds = {
        "α = 0: no say": (alphas == 0).sum(),
        "0 < α < C": ((alphas > 0) & (alphas < C)).sum(),
        "α = C: capped": (alphas >= C).sum(),
    }
    panels: list[Panel] = [
        Plot(
            "kkt",
            "Each point's weight and margin",
            tuple(marks),
            bounds,
            "y·f(x): below 1 is slack",
            "weight α",
            height=270,
        ),
        Bars(
            "kinds", "Points by weight", tuple(Bar(kind, n, f"{n:,}") for kind, n in kinds.items())
        ),
    ]
    if len(state.machines) > 1:
        rows = tuple(
            (_duel_name(now, m), f"{m.support.sum():,}", f"{m.iteration:,}") for m in state.machines
        )
        panels.append(
            Table("duels", "One machine for each pair", ("", "Vectors", "Iterations"), rows)
        )
    return tuple(panels)


def conclude(now: Now) -> str:
    iterations = count(sum(machine.iteration for machine in now.state.machines), "iteration")
    if now.ending is Ending.CONVERGED:
        return f"Converged after {iterations}: no pair of points can improve the margin."
    if now.ending is Ending.DIVERGED:
        advice = "Lower C or gamma" if now.data.standardized else "Turn on Standardize"
        return f"The kernel's values are too large to compute with. {advice}."
    advice = "Lower C" if now.data.standardized else "Turn on Standardize, lower C"
    return f"Not converged at the limit, after {iterations}. {advice} or allow more iterations."


def _intercept(now: Now, machine: Machine) -> float:
    if not _is_linear(now):
        return machine.bias
    scaler = now.data.scaler
    return machine.bias - float(
        machine.w @ (machine.duel.kernel.origin + scaler.shift / scaler.scale)
    )


def learned(now: Now) -> dict[str, Any]:
    machines, data = now.state.machines, now.data
    support = np.flatnonzero(_support(now, machines))
    support = support[np.argsort(data.y[support], kind="stable")]
    # In scikit-learn, positive means the second of two classes, but the first in one of many duels.
    sign = 1 if len(machines) == 1 else -1
    dual = np.zeros((len(data.classes) - 1, len(data.X)))
    for machine in machines:
        first, second = machine.duel.classes
        dual[np.where(machine.duel.y < 0, second - 1, first), machine.duel.rows] = sign * machine.a
    model = {
        "support": np.flatnonzero(~data.is_test)[support],
        "support_vectors": data.xy[support],
        "n_support": np.bincount(data.y[support], minlength=len(data.classes)),
        "dual_coef": dual[:, support],
        "intercept": np.array([sign * _intercept(now, machine) for machine in machines]),
        "n_iter": np.array([machine.iteration for machine in machines]),
    }
    if _is_linear(now):
        model["coef"] = np.array([sign * machine.w / data.scaler.scale for machine in machines])
    return model


def fitted(state: State) -> Ints | None:
    return (state.machines[0].fitted > 0).astype(int) if len(state.machines) == 1 else None


def objection(data: Sample, params: Params) -> str:
    if params.lift and data.X.shape[1] > 2:
        return "The kernel trick can be drawn for one or two features. Train on the two shown."
    return ""


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    if params.lift:
        return ()
    names = ("kernel", "C", "gamma", *(("degree", "coef0") if params.kernel == "poly" else ()))
    limit = {"max_iter": iterations_within(5e8, len(data.X) * len(data.classes))}
    return (Estimator("svm.SVC", {name: getattr(params, name) for name in names} | limit),)


def dual_objective(state: State) -> float:
    return sum(machine.dual_objective for machine in state.machines)


ALGORITHM = Algorithm(
    id="svm",
    tagline="Finds the widest street between the classes.",
    needs="classes",
    params=Params,
    phases={
        "start": Phase("Start with no weights"),
        "lift": Phase("Lift the points", slow=True),
        "pick": Phase("Pick a pair", detail=True),
        "move": Phase("Move the pair"),
        "done": Phase("Keep the support vectors"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": dual_objective(state)},
    curve_label="dual objective",
    learned=learned,
    metrics=lambda now: {"dual_objective": dual_objective(now.state)},
    example=Example(Shape("moons", noise=0.35), {"C": 5, "gamma": 0.6}, speed=8),
    presets={
        "The widest street": Example(Shape("separable", 60), {"kernel": "linear", "C": 100}, 2),
        "Kernel trick on a line": Example(Shape("band", 40), LIFTED, 2),
        "Kernel trick on circles": Example(Shape("circles", 120, 0.2), LIFTED, 2),
    },
    objection=objection,
    fitted=fitted,
    decision=lambda state, X: closest_duels(state.machines, X),
    reference=reference,
    uses_distance=True,
)
