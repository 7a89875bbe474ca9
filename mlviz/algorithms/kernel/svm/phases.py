"""What the support vector machine says and works out at each kind of step."""

import numpy as np

from mlviz.algorithms.kernel.kernels import kernel_matrix
from mlviz.algorithms.kernel.machine import machines_of, support_of
from mlviz.algorithms.kernel.svm.fit import TINY
from mlviz.algorithms.kernel.svm.formulas import (
    DRIFT,
    I_LOW,
    I_UP,
    OUTPUT,
    Now,
    Terms,
    half_squared,
)
from mlviz.algorithms.neighbours.words import listed
from mlviz.algorithms.phase import Account, phase
from mlviz.maths import (
    Expr,
    Formula,
    Symbol,
    argmax,
    argmin,
    clip,
    larger,
    norm,
    smaller,
    total,
)
from mlviz.scene.words import number, percent


def _lead_in(terms: Terms) -> str:
    return f"{terms.problem.name}. " * terms.several


def _at_least_tiny(eta: Expr) -> Expr:
    return larger(eta, TINY) if (eta.value < TINY).any() else eta


@phase("Initialise the multipliers")
def initialise(now: Now) -> Account:
    terms = Terms(now)
    first, second = map(now.data.class_name, terms.problem.classes)
    plan = "Each pair of classes gets its own machine" if terms.several else "Press Space to train"
    yield (
        f"All {len(now.data.X):,} points start with Lagrange multiplier α = 0, so there is no "
        f"boundary yet. Class {first} has y = −1 and {second} has y = +1. {plan}."
    )
    row, m = [terms.n.chosen], terms.n.called("m")
    n = terms.n.only(row)
    K = Symbol("K", "the kernel of two rows", terms.kernel(terms.X[row], terms.X), (n, m))
    signed = terms.alpha(m, slice(None)) * terms.y(m)
    yield (u := Formula("u", OUTPUT, total(m, signed * K), now.code.u[row]))
    yield Formula("E", "error of a point", u - terms.y(n, row), now.code.E[row])


@phase("Lift into the feature space", slow=True)
def lift(now: Now) -> Account:
    terms, state = Terms(now), now.state
    first, second = (number(state.height[state.y == y].mean()) for y in (-1, 1))
    names = [now.data.class_name(k) for k in terms.problem.classes]
    yield (
        f"The feature map φ adds a height, the squared distance from the mean: on average {first} "
        f"for {names[0]} and {second} for {names[1]}. The kernel gives dot products of φ without "
        "computing φ."
    )
    n, other = terms.n, int(terms.n.chosen == 0)
    x, z = terms.point("x", slice(None), n), terms.point("z", other)
    yield Formula("h", "height, the last entry of φ", norm(x) ** 2, now.code.height)
    labels = (*terms.names, "height")
    phi = Symbol(r"\phi(x_{<n>})", "the lifted point", now.code.phi, n, labels=labels)
    phi_z = Symbol(
        r"\phi(z)", f"row {n.numbers[other]}, lifted", now.code.phi[other], labels=labels
    )
    computed = terms.kernel(terms.X, terms.X[[other]])[:, 0]
    meaning = f"dot product with z, row {n.numbers[other]}, in the feature space"
    yield Formula("K(x_{<n>}, z)", meaning, phi @ phi_z, computed)
    yield Formula("K(x_{<n>}, z)", "the same without computing φ", terms.kernel_of(x, z), computed)


@phase("SMO: select a pair", detail=True)
def select(now: Now) -> Account:
    terms, state, code = Terms(now), now.state, now.code
    i, j, numbers = state.i, state.j, terms.n.numbers
    yield (
        f"{_lead_in(terms)}Rows i = {numbers[i]} and j = {numbers[j]} violate the KKT conditions: "
        f"j's error exceeds i's by {number(state.E[j] - state.E[i])}, and their multipliers can "
        f"move to close that gap. SMO stops when no gap reaches {number(state.tol)}."
    )
    I_up, I_low = terms.index_sets()
    yield I_up
    up, ups = terms.among(terms.machine.index_sets[0], "n", rf"n \in {I_UP}")
    up = up.at(int(np.searchsorted(ups, i)))
    meaning = f"first row with the lowest E, among {listed(up)}"
    yield Formula("i", meaning, argmin(up, terms.E(up, ups)), up.chosen)

    K = kernel_matrix(terms.kernel, terms.X)
    partners = terms.machine.index_sets[1] & (state.E[i] < state.E)
    partners[j] = True  # even where the gains have overflowed
    yield I_low
    n, places = terms.among(partners, "n", rf"n \in {I_LOW}")
    n = n.at(int(np.searchsorted(places, j)))
    K_ii = Symbol("K_{ii}", "the kernel of i with itself", K[i, i])
    K_nn = Symbol("K_{<n>,<n>}", "the kernel of a row with itself", K.diagonal()[places], n)
    K_in = Symbol("K_{i,<n>}", "the kernel of i and a row", K[i][places], n)
    E_i = Symbol("E_i", "the error of i", code.E[i])
    gain = (terms.E(n, places) - E_i) ** 2 / _at_least_tiny(K_ii + K_nn - 2 * K_in)
    meaning = f"best gain, among those with a higher E than i: {listed(n)}"
    yield Formula("j", meaning, argmax(n, gain), n.chosen)

    x_i, x_j = terms.point("x_i", i), terms.point("x_j", j)
    yield (K_ij := Formula("K_{ij}", "kernel of the pair", terms.kernel_of(x_i, x_j)))
    K_jj = Symbol("K_{jj}", "the kernel of j with itself", K[j, j])
    eta = _at_least_tiny(K_ii + K_jj - 2 * K_ij)
    yield Formula(r"\eta", "curvature of the dual along the pair", eta, code.eta)


@phase("SMO: optimise the pair")
def optimise(now: Now) -> Account:
    terms, state, code = Terms(now), now.state, now.code
    i, j, n = state.i, state.j, terms.n
    how = (
        "until their errors match"
        if state.L <= state.best <= state.H
        else "as far as 0 ≤ α ≤ C allows"
    )
    yield (
        f"{_lead_in(terms)}The multipliers move {how}: i's from {number(state.a_i)} to "
        f"{number(state.alpha[i])} and j's from {number(state.a_j)} to {number(state.alpha[j])}. "
        f"{now.loss_change()}."
    )
    C, eta = terms.C, Symbol(r"\eta", "the curvature along the pair", code.eta)
    a_i = Symbol(r"\alpha_i^{\text{old}}", f"row {n.numbers[i]}'s multiplier before", code.a_i)
    a_j = Symbol(r"\alpha_j^{\text{old}}", f"row {n.numbers[j]}'s multiplier before", code.a_j)
    y_i, y_j = Symbol("y_i", "i's class", code.y[i]), Symbol("y_j", "j's class", code.y[j])
    E_i = Symbol(r"E_i^{\text{old}}", "i's error before", code.before.E[i])
    E_j = Symbol(r"E_j^{\text{old}}", "j's error before", code.before.E[j])
    best = a_j + y_j * (E_i - E_j) / eta
    yield (best := Formula(r"\alpha_j^*", "unclipped optimum", best, code.best))
    same = state.y[i] == state.y[j]
    least, most = (a_i + a_j - C, a_i + a_j) if same else (a_j - a_i, C + a_j - a_i)
    case = "for a pair of one class" if same else "for a pair of different classes"
    yield (L := Formula("L", f"lower bound, {case}", larger(0, least), code.L))
    yield (H := Formula("H", f"upper bound, {case}", smaller(C, most), code.H))
    yield (
        new_j := Formula(
            r"\alpha_j", "new multiplier of j, clipped", clip(best, L, H), code.alpha[j]
        )
    )
    meaning = "new multiplier of i, which keeps the sum of yα at 0"
    yield Formula(r"\alpha_i", meaning, a_i + y_i * y_j * (a_j - new_j), code.alpha[i])

    K = kernel_matrix(terms.kernel, terms.X)
    K_in = Symbol("K_{i,<n>}", "the kernel of i and the row", K[i], n)
    K_jn = Symbol("K_{j,<n>}", "the kernel of j and the row", K[j], n)
    old = Symbol(r"E_{<n>}^{\text{old}}", "the row's error before", code.before.E, n)
    new = old + y_j * (new_j - a_j) * (K_jn - K_in)
    yield Formula("E", "new error u − y, where u is the output without b", new, code.E)
    yield (w := terms.weights())
    yield from terms.margin(w)
    yield from terms.intercept()
    yield from terms.dual(w)


def _outcome(now: Now, terms: Terms) -> str:
    machine, machines = terms.machine, machines_of(now.state)
    share = f"{support_of(machines).sum():,} of the {len(now.data.X):,} points have α > 0"
    if terms.several:
        return (
            f"The {len(machines):,} machines now vote, one versus one. {share}, and are the "
            f"support vectors. The last machine, {terms.problem.name}, is worked here."
        )
    if now.params.lift:
        right = percent(float(np.mean((machine.fitted > 0) == (terms.problem.y > 0))))
        cut = "line" if now.data.X.shape[1] == 1 else "plane"
        return (
            f"In the feature space a {cut} classifies {right} of the points correctly. Where it "
            "meets the lifted surface, seen from above, is the decision boundary on the left."
        )
    if len(guesses := np.unique(machine.fitted > 0)) == 1:
        name = now.data.class_name(terms.problem.classes[int(guesses[0])])
        cause = "They cancel, so w = 0 and" if machine.has_zero_w else "With this kernel and C,"
        return f"{share}. {cause} every point is predicted to be {name}."
    return (
        f"{share}. These support vectors alone decide the boundary: erase any other point and it "
        "stays put."
    )


@phase("Keep the support vectors")
def finish(now: Now) -> Account:
    terms, code = Terms(now), now.code
    if now.row is None and not now.data.standardized:
        # Only a support vector has a term in every formula. Standardizing works the first row.
        terms.n = terms.n.at(int(terms.machine.support.argmax()))
    n = terms.n
    yield _outcome(now, terms)
    yield (w := terms.weights())
    yield from terms.margin(w)
    if w.rank:
        score = w @ terms.point("x", slice(None), n)
    else:
        score = terms.expansion(n, slice(None)) or terms.E(n) + terms.y(n)
    yield (u := Formula("u", OUTPUT, score, code.u, tolerance=DRIFT))
    *sets, b = terms.intercept()
    yield from (*sets, b)
    yield (f := Formula("f(x_{<n>})", "decision function", u + b, code.f, tolerance=DRIFT))
    slack = larger(0, 1 - terms.y(n) * f)
    yield (xi := Formula(r"\xi", "slack, or hinge loss", slack, code.slack, tolerance=DRIFT))
    primal = half_squared(w) + terms.C * total(n, xi)
    meaning = "primal objective, which equals the dual at the optimum"
    yield Formula("P", meaning, primal, code.P, tolerance=DRIFT)
    yield from terms.dual(w)
