"""What naive Bayes says and works out at each kind of step."""

from collections.abc import Iterator

import numpy as np

from mlviz.algorithms.bayes.formulas import (
    classes,
    error_rate,
    members,
    prior_of,
    priors,
    standardized,
)
from mlviz.algorithms.bayes.naive.fit import log_gaussian, log_of
from mlviz.algorithms.bayes.naive.model import (
    Now,
    columns_of,
    density_text,
    log_likelihoods,
    probabilities,
    worked_row,
)
from mlviz.algorithms.phase import Account, phase
from mlviz.maths import Formula, Index, Symbol, argmax, exp, ln, maximum, product, sqrt, total
from mlviz.scene.words import count, number, percent, place

LARGEST_LOG = 600  # past this a product of densities is lost, and their logs are added instead
PRIORS_DIFFER = 0.02
PI = Symbol(r"\pi", "the constant pi, where it has no subscript", np.pi)


@phase("Estimate the priors")
def prior(now: Now) -> Account:
    state, k = now.state, classes(now, now.data.y[now.rows.chosen])
    shares = [f"{name} {percent(p)}" for name, p in zip(k.names[:3], state.prior, strict=False)]
    listed = ", ".join(shares) + (", …" if len(k) > 3 else "")
    yield (
        f"A class's prior is its share of the training points: {listed}. Predicting the most "
        f"common class gives a training error rate of {percent(now.loss)}."
    )
    yield priors(now, k)
    yield error_rate(now, k, now.rows.chosen)


@phase("Count the values")
def counts(now: Now) -> Account:
    state, code, columns = now.state, now.code, columns_of(now)
    own = state.C[now.rows.chosen]
    first, name = own[0], now.data.class_name(state.k)
    smoothing = f", with α = {number(state.alpha)} added to each count," * bool(state.alpha)
    yield (
        f"Of class {name}'s {count(int(state.n_k), 'row')}, {state.counts[first]:,} "
        f"{'has' if state.counts[first] == 1 else 'have'} {columns.values[first]}. That{smoothing} "
        f"gives it the probability {number(state.theta[-1][first])}, and so for every value."
    )
    j = Index.of("j", "feature", tuple(columns.values[value] for value in own))
    n_v = Symbol("n_{<j>}", "the class's rows that have this value", code.counts[own], j)
    n = Symbol("n", "the number of rows in the class", code.n_k)
    alpha = Symbol(r"\alpha", "Laplace smoothing", code.alpha)
    V = Symbol("V", "the number of values that the feature has", code.V[own], j)
    share = (n_v + alpha) / (n + alpha * V) if state.alpha else n_v / n
    meaning = f"probability in the class of each value of row {now.rows.numbers[now.rows.chosen]}"
    yield Formula(r"\theta", meaning, share, state.theta[-1][own], each=j)


@phase("Fit a Gaussian per feature")
def gaussians(now: Now) -> Account:
    state, code, names = now.state, now.code, columns_of(now).names
    yield (
        f"Class {now.data.class_name(state.k)} gets a Gaussian for each {standardized(now)}feature"
        f", from its {count(int((state.y == state.k).sum()), 'point')}: means "
        f"{place(state.mean[-1])} and variances {place(state.var[-1])}."
    )
    k = classes(now, 0).only([state.k])
    x, n, i = members(now, k, names)
    mean = 1 / n * total(i, x)
    yield (mu := Formula(r"\mu", "each feature's mean", mean, code.mean[-1:], labels=names))
    meaning = "variance smoothing × the largest feature variance"
    variance = 1 / n * total(i, (x - mu) ** 2) + Symbol(r"\epsilon", meaning, code.epsilon)
    yield Formula(r"\sigma^2", "each feature's variance", variance, code.var[-1:], labels=names)


def _likelihoods(now: Now, row: int, k: Index) -> Iterator[Formula]:
    """Of one row: each feature's density, and then their product, or the same in logs."""
    code, places = now.code, k.numbers - 1
    if "theta" in now.state:
        yield from _counted_likelihoods(now, row, k)
        return
    i, j = now.rows.only([row]), Index.of("j", "feature", now.data.feature_names)
    x = Symbol("x", "the row's feature", code.X[[row]], (i, j))
    mu = Symbol(r"\mu", "its mean in the class", code.mean[places], (k, j))
    var = Symbol(r"\sigma^2", "its variance in the class", code.var[places], (k, j))
    logs = log_gaussian(x.value, mu.value, var.value)
    computed = now.state.log_likelihood[places][:, [row]]
    exponent = (x - mu) ** 2 / (2 * var)
    one, whole = r"p(x_{<i>,<j>} \mid y{=}<k>)", r"p(x_{<i>} \mid y{=}<k>)"
    if np.abs(logs).sum(axis=1).max() < LARGEST_LOG:
        density = 1 / sqrt(2 * PI * var) * exp(-exponent)
        yield (p := Formula(one, "Gaussian density of each feature", density, each=j))
        yield Formula(whole, "likelihood", product(j, p), np.exp(computed), over=(k, i), each=k)
    else:
        density = -exponent - ln(2 * PI * var) / 2
        yield (p := Formula(rf"\ln {one}", "log density of each feature", density, each=j))
        yield Formula(rf"\ln {whole}", "log likelihood", total(j, p), computed, over=(k, i), each=k)


def _counted_likelihoods(now: Now, row: int, k: Index) -> Iterator[Formula]:
    """The categories' probabilities, times the densities of any numbers."""
    code, state, places, columns = now.code, now.state, k.numbers - 1, columns_of(now)
    own, i = state.C[row], now.rows.only([row])
    j = Index.of("j", "feature", tuple(columns.values[value] for value in own))
    meaning, values = (
        "probability in the class of the row's value",
        np.array(state.theta)[places][:, own],
    )
    theta, logs = (
        Symbol(r"\theta_{<k>,<j>}", meaning, code.theta[places][:, None, own], (k, i, j)),
        np.zeros((len(places), 1)),
    )
    computed, whole = state.log_likelihood[places][:, [row]], r"p(x_{<i>} \mid y{=}<k>)"
    likelihood = product(j, theta)
    if len(columns.numeric):
        m = Index.of("m", "numeric feature", columns.names)
        x = Symbol("x", "the row's numeric feature", code.X[[row]], (i, m))
        mu = Symbol(r"\mu", "its mean in the class", code.mean[places], (k, m))
        var = Symbol(r"\sigma^2", "its variance in the class", code.var[places], (k, m))
        logs, exponent = log_gaussian(x.value, mu.value, var.value), (x - mu) ** 2 / (2 * var)
    one = r"p(x_{<i>,<m>} \mid y{=}<k>)"
    if (np.abs(logs).sum(axis=1) - log_of(values + (values == 0)).sum(axis=1)).max() < LARGEST_LOG:
        if len(columns.numeric):
            density = 1 / sqrt(2 * PI * var) * exp(-exponent)
            yield (p := Formula(one, "Gaussian density of each numeric feature", density, each=m))
            likelihood = likelihood * product(m, p)
        yield Formula(whole, "likelihood", likelihood, np.exp(computed), over=(k, i), each=k)
        return
    log = total(
        j, Symbol(r"\ln\theta_{<k>,<j>}", f"log {meaning}", log_of(values)[:, None], (k, i, j))
    )
    if len(columns.numeric):
        density = -exponent - ln(2 * PI * var) / 2
        yield (p := Formula(rf"\ln {one}", "log density of each numeric feature", density, each=m))
        log = log + total(m, p)
    yield Formula(rf"\ln {whole}", "log likelihood", log, computed, over=(k, i), each=k)


@phase("Compute the likelihood")
def likelihood(now: Now) -> Account:
    state, row, columns = now.state, now.rows.chosen, columns_of(now)
    features = len(columns.numeric) + len(columns.categories)
    factors, factor = (
        ("probabilities", "probability") if columns.categories else ("densities", "density")
    )
    name = now.data.class_name(state.k)
    how = (
        f"Naive Bayes assumes that the features are independent within a class, so class {name}'s "
        f"likelihood is the product of {features:,} {factors}."
        if features > 1
        else f"With one feature, its {factor} is itself class {name}'s likelihood."
    )
    log = log_likelihoods(now, now.data.X[[row]])[state.k, 0]
    yield f"{how} At {standardized(now)}row {now.rows.numbers[row]} it is {density_text(log)}."
    yield from _likelihoods(now, row, classes(now, 0).only([state.k]))


def _best_two(now: Now, row: int) -> tuple[int, int]:
    first, second = np.argsort(-probabilities(now, now.data.X[[row]])[:, 0], kind="stable")[:2]
    return first, second


@phase("Compare the likelihoods")
def compare(now: Now) -> Account:
    data, row = now.data, worked_row(now)
    (first, second), logs = _best_two(now, row), log_likelihoods(now, data.X[[row]])[:, 0]
    yield (
        "Without the priors, the class with the largest likelihood wins. At "
        f"{standardized(now)}row {now.rows.numbers[row]}, {data.class_name(first)} has likelihood "
        f"{density_text(logs[first])} and {data.class_name(second)} has "
        f"{density_text(logs[second])}."
    )
    k = classes(now, first)
    *densities, likelihoods = _likelihoods(now, row, k)
    yield from (*densities, likelihoods)
    meaning = "class of maximum likelihood"
    yield Formula(r"\hat{y}", meaning, argmax(k, likelihoods), now.code.y_hat[[row]])
    yield error_rate(now, k, row)


@phase("Bayes' rule: the posterior")
def posterior(now: Now) -> Account:
    data, code, row = now.data, now.code, worked_row(now)
    (first, second), p = _best_two(now, row), probabilities(now, data.X[[row]])[:, 0]
    unequal = np.ptp(now.state.prior) > PRIORS_DIFFER
    effect = "favours the common classes" if unequal else "changes little here"
    yield (
        f"Bayes' rule weights each likelihood by its prior, which {effect}. Row "
        f"{now.rows.numbers[row]}'s posterior is {percent(p[first])} for {data.class_name(first)} "
        f"and {percent(p[second])} for {data.class_name(second)}."
    )
    k = classes(now, first)
    *_, likelihoods = _likelihoods(now, row, k)
    yield likelihoods
    pi, over = prior_of(now, k), likelihoods.over
    if likelihoods.meaning == "likelihood":
        evidence = Formula("p(x_{<i>})", "evidence", total(k, pi * likelihoods))
        yield evidence
        share = pi * likelihoods / evidence
    else:
        joint = ln(pi) + likelihoods
        meaning = "log of prior × likelihood"
        yield (a := Formula("a", meaning, joint, code.log_joint[:, [row]], over=over, each=k))
        top = Symbol(r"a^{\max}", "the largest of them, which cancels", maximum(k, a).value[0])
        share = exp(a - top) / total(k, exp(a - top))
    tex, computed = r"P(y{=}<k> \mid x_{<i>})", code.posterior[:, [row]]
    yield (P := Formula(tex, "posterior", share, computed, over=over, each=k))
    yield Formula(r"\hat{y}", "class of largest posterior", argmax(k, P), code.y_hat[[row]])
    yield error_rate(now, k, row)
