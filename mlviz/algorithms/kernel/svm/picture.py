"""What the support vector machine draws: its margin, its support vectors and their multipliers."""

from functools import partial

import numpy as np

from mlviz.algorithms.kernel.machine import Machine, active_machine, machines_of, support_of, vote
from mlviz.algorithms.kernel.svm.formulas import Now
from mlviz.algorithms.kernel.svm.lift import lifted_view
from mlviz.algorithms.supervised import DECISION
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Arrow, Dots, Lines, Mark, Regions, halos, pointwise, segments
from mlviz.scene.panels import Bar, Bars, Grid, Panel, Plot, Table
from mlviz.scene.scene import Scene
from mlviz.scene.words import number

MOST_STICKS = 300
MOST_ROWS = 8  # for the table of multipliers and the kernel matrix
UNTRAINED = ("initialise", "lift")


def draw(now: Now) -> Scene:
    state, data, shown = now.state, now.data, _shown(now)
    machine, support = shown[-1], support_of(shown)
    marks: list[Mark] = [_regions(now, shown)] if state.phase not in UNTRAINED else []
    marks += _slack(now, shown)
    size = 17 if len(data.X) <= 1000 else 10
    marks.append(Dots("support", data.xy[support], "ink", "ring", size, legend="support vector"))
    figures = [("Support vectors", f"{support.sum():,}")]
    if len(shown) == 1 and machine.margin is not None:
        width = number(machine.margin) + " sd" * (is_linear(now) and data.standardized)
        figures.append(("Margin width" if is_linear(now) else "Margin (kernel)", width))
        if is_linear(now) and machine.w.any() and len(machine.w) == 2:
            marks.append(_width_arrow(now, machine, f"width {width}"))
    if "i" in state:
        pair = data.xy[machine.problem.rows[[state.i, state.j]]]
        marks.append(
            Dots("pair", pair, "accent", "ring", 27, ("i", "j"), legend="this step's pair")
        )
    columns = ((lifted_view(now, machine, support),),) if now.params.lift else ()
    panels, probe = partial(_panels, now, shown), partial(_probe, now, shown)
    return Scene(tuple(marks), panels, tuple(figures), probe, columns=columns)


def is_linear(now: Now) -> bool:
    return now.params.kernel == "linear" and not now.params.lift


def _shown(now: Now) -> tuple[Machine, ...]:
    """The machine in training, or at the end all of them."""
    return machines_of(now.state) if now.state.phase == "finish" else (active_machine(now.state),)


def _regions(now: Now, machines: tuple[Machine, ...]) -> Regions:
    classes = sorted({k for machine in machines for k in machine.problem.classes})
    data = now.data
    shift, scale = data.scaler.shift, data.scaler.scale

    def decide(machine: Machine, xs: Floats, ys: Floats) -> Floats:
        if data.X.shape[1] == 2 and data.points.plane.axes == (0, 1):
            return machine.decide_on_grid((xs - shift[0]) / scale[0], (ys - shift[1]) / scale[1])
        return pointwise(lambda xy: machine.decide(data.from_canvas(xy)))(xs, ys)

    def leads(xs: Floats, ys: Floats) -> Floats:
        """A class's lead is its score in the machine where it does worst."""
        worst = np.full((len(classes), len(ys), len(xs)), np.inf)
        for machine in machines:
            f = decide(machine, xs, ys)
            first, second = map(classes.index, machine.problem.classes)
            worst[first], worst[second] = np.minimum(worst[first], -f), np.minimum(worst[second], f)
        return worst

    groups = tuple(now.data.classes[classes].tolist())
    return Regions(
        DECISION, leads, groups, 1.2, margin=1, margin_legend="margin", legend="boundary"
    )


def _slack(now: Now, machines: tuple[Machine, ...]) -> list[Mark]:
    """Sticks back to the margin where that is a straight line, and halos where it is not."""
    inside = [(m, m.support & (m.slack > 2 * now.params.tol)) for m in machines]
    xy = now.data.xy[np.concatenate([m.problem.rows[rows] for m, rows in inside])]
    if not is_linear(now) or len(xy) > MOST_STICKS or any(m.has_zero_w for m in machines):
        slack = np.concatenate([m.slack[rows] for m, rows in inside])
        return [halos("slack", xy, slack / 2, "muted", "slack")]
    shortfalls = [
        np.outer((m.slack * m.problem.y)[rows], m.w / (m.w @ m.w or 1)) for m, rows in inside
    ]
    ends = xy + np.concatenate(shortfalls) * now.data.scaler.scale @ now.data.points.plane.onto
    return [Lines("slack", segments(xy, ends), "muted", 1.6, legend="slack")]


def _width_arrow(now: Now, machine: Machine, label: str) -> Arrow:
    across = machine.w / (machine.w @ machine.w)
    along = np.array([-machine.w[1], machine.w[0]]) / np.linalg.norm(machine.w)
    places = np.sort((machine.problem.X - machine.problem.kernel.origin) @ along)
    # Where there are few points to cover: towards the margin's end, or in the widest gap.
    gap = np.diff(places).argmax()
    beside = np.quantile(places, 0.97) if len(places) > MOST_ROWS else places[gap : gap + 2].mean()
    middle = machine.problem.kernel.origin - machine.b * across + beside * along
    tail, tip = now.data.to_canvas(np.array([middle - across, middle + across]))
    return Arrow("width", tail, tip, "ink", label, both_ends=True, legend="margin width")


def _probe(now: Now, shown: tuple[Machine, ...], xy: Floats) -> str:
    x = now.data.from_canvas(xy[None])
    if now.state.phase in UNTRAINED:
        return "no prediction yet"
    if len(shown) > 1:
        return f"{now.data.class_name(vote(shown, x)[0])}\nwins the vote"
    f = shown[0].decide(x)[0]
    # Training stops within `tol` of the margin, and f is shown to three digits.
    on_it = abs(abs(f) - 1) <= now.params.tol or number(abs(f)) == "1"
    zone = f"{'on' if on_it else 'inside' if abs(f) < 1 else 'beyond'} the margin"
    return (
        f"{now.data.class_name(shown[0].problem.classes[int(f > 0)])}\nf(x) = {number(f)}, {zone}"
    )


def _panels(now: Now, machines: tuple[Machine, ...]) -> tuple[Panel, ...]:
    state, C = now.state, now.params.C
    margins = np.concatenate([machine.problem.y * machine.fitted for machine in machines])
    alphas = np.concatenate([machine.alpha for machine in machines])
    members = np.concatenate([machine.problem.rows for machine in machines])
    groups = now.data.classes[now.data.y[members]]
    xy = np.column_stack([margins, alphas])
    bounds = Bounds(min(margins.min(), -0.5) - 0.2, max(margins.max(), 2) + 0.2, -0.08 * C, 1.1 * C)
    goal = np.array([[bounds.left, C], [1, C], [1, 0], [bounds.right, 0]])
    marks: list[Mark] = [
        Lines("goal", (goal,), "muted", dashed=True, legend="KKT conditions"),
        Dots("points", xy, groups, "point", 8, ids=now.data.ids[members]),
    ]
    if "i" in state:
        marks.append(
            Dots("pair", xy[[state.i, state.j]], "accent", "ring", 19, ("i", "j"), legend="pair")
        )
    kinds = {
        "α = 0": (alphas == 0).sum(),
        "0 < α < C: free": ((alphas > 0) & (alphas < C)).sum(),
        "α = C: bounded": (alphas >= C).sum(),
    }
    panels: list[Panel] = [
        Plot(
            "kkt",
            "Each point's multiplier and margin",
            tuple(marks),
            bounds,
            "y·f(x): below 1 is slack",
            "multiplier α",
            height=270,
        ),
        Bars(
            "kinds",
            "Points by multiplier",
            tuple(Bar(kind, n, f"{n:,}") for kind, n in kinds.items()),
        ),
    ]
    if len(state.ensemble.untrained) > 1:
        rows = tuple(
            (m.problem.name, f"{m.support.sum():,}", f"{m.iteration:,}") for m in machines_of(state)
        )
        panels.append(
            Table("machines", "One-versus-one machines", ("", "Vectors", "Iterations"), rows)
        )
    few = len(machines) == 1 and len(members) <= MOST_ROWS
    return (*_tables(now, machines[0]), *panels) if few else tuple(panels)


def _tables(now: Now, machine: Machine) -> list[Panel]:
    """All that a pencil needs for the next step."""
    problem, data = machine.problem, now.data
    rows, ids = tuple(map(str, now.rows.numbers[problem.rows])), tuple(problem.ids.tolist())
    up, low = machine.index_sets
    sets = np.array(["", "up", "low", "both"])[up + 2 * low]
    cells = tuple(
        (row, number(y), number(alpha, 4), number(round(E, 12), 4), str(among))
        for row, y, alpha, E, among in zip(
            rows, problem.y, machine.alpha, machine.E, sets, strict=True
        )
    )
    roles = tuple(data.classes[data.y[problem.rows]].tolist())
    header, K = ("row", "y", "α", "E", "set"), problem.kernel(problem.X, problem.X)
    tints = np.nan_to_num(K / (np.abs(K).max() or 1))
    return [
        Table("multipliers", "Multipliers, and errors without b", header, cells, roles, ids=ids),
        Grid("kernel", "Kernel matrix K", tints, lambda n, m: number(K[n, m]), rows, rows),
    ]
