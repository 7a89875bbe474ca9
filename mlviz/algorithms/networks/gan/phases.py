"""What the GAN says and works out at each kind of step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlviz.algorithms.cross_entropy import probability
from mlviz.algorithms.cross_entropy_formulas import cross_entropy_of, is_sure
from mlviz.algorithms.descent.formulas import Entries, update_formulas
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.networks.gan.evaluation import compared, evaluate
from mlviz.algorithms.networks.gan.fit import ITERATIONS_A_STEP, WATCHED
from mlviz.algorithms.networks.gan.params import Params
from mlviz.algorithms.networks.layers import Net
from mlviz.algorithms.networks.schedule import is_shown
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.variables import Variables
from mlviz.data.sample import Sample
from mlviz.maths import Expr, Formula, Index, Symbol, absolute, exp, larger, ln, total
from mlviz.maths.code import value_of
from mlviz.scene.words import count, number, percent

Now = Moment[Sample, Params]
MOST_GIVEN = 8  # points of a batch, for it to be written out


def _is_shown(live: Variables, done: int) -> bool:
    return is_shown(live.params.detail, done // 2, done % ITERATIONS_A_STEP == 0)


def _as_trained(now: Now, name: str) -> Net:
    """With the weights that its gradient was measured at."""
    model = getattr(now.state.before, name)
    net: Net = model.network.at(model.optimizer.look_ahead(model.w))
    return net


def _last_layer(net: Net, inputs: Any, j: Index, name: str) -> tuple[Symbol, Symbol, Symbol]:
    (W, b, _), deep = net.layers[-1], len(net.layers) > 1
    tex = f"h^{name}" if deep else "z" if name == "G" else "x"
    meaning = f"{name}'s last hidden layer" if deep else "the noise" if name == "G" else "the point"
    value = net.signals(value_of(inputs))[-2].T if deep else inputs.T
    one = slice(None) if name == "G" else 0
    weights = Symbol(f"W_{name}", f"the weights of {name}'s output layer", W[one])
    return weights, Symbol(tex, meaning, value, j), Symbol(f"b_{name}", "and its bias", b[one, 0])


def _rating(now: Now, net: Net, inputs: Any, j: Index) -> tuple[Formula, Formula]:
    W, h, b = _last_layer(net, inputs, j, "D")
    score = Formula("s", "the discriminator's score", W @ h + b, now.code.score[0])
    computed = probability(now.state.score)[0]
    return score, Formula("D", "probability that it is real", 1 / (1 + exp(-score)), computed)


def _update(now: Now, name: str, j: Index, delta: Expr, inputs: Any) -> Iterator[Formula]:
    """Of the first output's bias, and with no hidden layer of its weights too."""
    code, n = now.code, Symbol("n", "the batch size", now.code.n)
    model, earlier = getattr(code, name), getattr(code.before, name)
    bias = len(now.state.g) - (len(now.state.X) if name == "G" else 1)
    entries = Entries("bias", bias, letter="b")
    if not now.params.hidden_layer_sizes:
        entries = Entries("weights and bias", [*range(len(inputs)), bias])
        given = np.vstack([inputs, np.ones(len(j))]).T
        delta = delta * Symbol("u", f"{name}'s input, and a 1 for the bias", given, j)
    mean = 1 / (n if name == "G" else 2 * n) * total(j, delta)
    yield entries.formula("g", f"gradient for the first output's {entries.noun}", mean, code.g)
    yield from update_formulas(
        entries, model.w, earlier.w, code.g, model.optimizer, earlier.optimizer
    )


def _chamfer(now: Now) -> Formula:
    found, meaning = evaluate(now.state), "mean distance from a {} to the nearest {}"
    to_fake = Symbol(
        r"\bar{d}_{\text{real}}", meaning.format("real point", "sample"), found.to_fake
    )
    to_real = Symbol(r"\bar{d}_{\text{gen}}", meaning.format("sample", "real point"), found.to_real)
    return Formula("C", now.loss_name, (to_fake + to_real) / 2, now.loss)


def _value(now: Now) -> Iterator[Formula]:
    state = now.state
    rows = np.sort(compared(state))
    real, fake = state.D(state.X[:, rows])[0], state.D(state.G(state.noise))[0]
    i, j = now.rows.only(rows), Index.of("j", "sample", len(fake))
    on_real = Symbol("D(x_{<i>})", "D's output on a real point", probability(real[None])[0], i)
    on_fake = Symbol("D(G(z_{<j>}))", "D's output on a sample", probability(fake[None])[0], j)
    if max(abs(real).max(), abs(fake).max()) < 18:  # past that, a rating rounds to 0 or 1
        n, m = (
            Symbol("n", "the number of real points", len(i)),
            Symbol("m", "and of samples", len(j)),
        )
        value = 1 / n * total(i, ln(on_real)) + 1 / m * total(j, ln(1 - on_fake))
        meaning = "value of the minimax game"
        yield Formula("V", meaning, value, -2 * evaluate(state).discriminator_loss)


def _mean_outputs(now: Now) -> str:
    """These are not the batch's, which the formulas work."""
    found = evaluate(now.state)
    return (
        f"Mean D(x) is now {percent(found.real_score)} on the data and {percent(found.fake_score)} "
        f"on the {WATCHED} samples drawn."
    )


@phase("Initialise both networks")
def initialise(now: Now) -> Account:
    scaler, names = now.state.scaler, now.data.feature_names
    yield (
        "The generator turns random noise into the orange samples. The discriminator shades where "
        f"it takes points to be real. Both start at random: the samples get "
        f"{percent(evaluate(now.state).fake_score)}."
    )
    row = Symbol("x", "the row's features", now.data.X, now.rows, labels=names)
    centre = Symbol("c", "their means", scaler.shift, labels=names)
    scaled = (row - centre) / Symbol("r", "the points' spread", scaler.scale[0])
    yield Formula("x'", "the point as both networks see it", scaled, now.code.X.T, labels=names)
    if not now.params.hidden_layer_sizes:
        for name in "GD":
            meaning = f"{name}'s weights and then its bias, drawn at random"
            yield Symbol(rf"\theta_{name}", meaning, getattr(now.code, name).w)
    yield from (*_value(now), _chamfer(now))


@phase(
    "Train the discriminator", detail=True, numbered=lambda live: _is_shown(live, live.iteration)
)
def discriminator(now: Now) -> Account:
    state, code = now.state, now.code
    yield (
        f"The discriminator learns from {count(state.n, 'real point')} and as many samples, on "
        f"which its cross-entropy is {number(state.loss)}. {_mean_outputs(now)}"
    )
    names = [f"row {row}" for row in now.rows.numbers[state.batch]] + ["a sample"] * state.n
    j, n = Index.of("j", "point of the batch", names), Symbol("n", "the batch size", code.n)
    if len(j) <= MOST_GIVEN:
        rows = ", ".join(names[: state.n])
        yield Symbol("X", f"the batch, a column each: {rows}, and then the samples", code.x)
    score, p = _rating(now, _as_trained(now, "D"), code.x, j)
    y = Symbol("y", "1 for a real point and 0 for a sample", code.y, j)
    each = cross_entropy_of(score, p, y, j, None)
    yield from (score, p, each)
    yield Formula("L_D", "discriminator's loss", 1 / (2 * n) * total(j, each), code.loss)
    yield from _update(now, "D", j, p - y, state.x)


@phase(
    "Train the generator", detail=True, numbered=lambda live: _is_shown(live, live.iteration - 1)
)
def generator(now: Now) -> Account:
    state, code = now.state, now.code
    yield (
        "The generator never sees a real point: backpropagation through the discriminator says "
        f"which way each sample looks more real. {_mean_outputs(now)}"
    )
    j, n = Index.of("j", "sample", state.n), Symbol("n", "the batch size", code.n)
    W, h, b = _last_layer(_as_trained(now, "G"), code.z, j, "G")
    if len(j) <= MOST_GIVEN:
        yield Symbol("Z", "the noise, a column for each sample", code.z)
    yield Formula("x", "the generated sample, G(z)", W @ h + b, code.fake.T)
    score, p = _rating(now, state.D.net, code.fake, j)
    each = larger(-score, 0) + ln(1 + exp(-absolute(score))) if is_sure(score) else -ln(p)
    yield from (score, p)
    yield Formula("L_G", "generator's loss (non-saturating)", 1 / n * total(j, each), code.loss)
    tex, meaning = r"\frac{\partial \ell_{<j>}}{\partial x}", "gradient for its first coordinate"
    dx = Symbol(tex, meaning, code.dx[0], j)
    if not now.params.hidden_layer_sizes:
        first = Symbol("W_{D,1}", "the first of those weights", state.D.w[0])
        yield (dx := Formula(tex, meaning, (p - 1) * first, code.dx[0]))
    yield from _update(now, "G", j, dx, state.z)


@phase("Alternate the two updates")
def iterations(now: Now) -> Account:
    found = evaluate(now.state)
    yield (
        f"After {count(now.state.iteration, 'iteration')}, the samples cover "
        f"{percent(found.coverage)} of the points. {_mean_outputs(now)} {now.loss_change()}."
    )
    k, n = Index.of("k", "sample", now.state.n), Symbol("n_b", "the batch size", now.code.n)
    rating = Symbol("p", "D's output on a sample of the last batch", now.code.ratings[0], k)
    yield Formula(
        r"\bar{p}",
        "mean output of D on the last batch of samples",
        1 / n * total(k, rating),
        now.code.mean_rating,
    )
    yield from (*_value(now), _chamfer(now))
