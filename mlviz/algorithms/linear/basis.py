"""Polynomial terms, centred and scaled so that descent works on data in any units."""

from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from math import comb

import numpy as np

from mlviz.algorithms.legacy import Estimator
from mlviz.arrays import Floats
from mlviz.data.plane import spread
from mlviz.data.sample import Scaler

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
Term = tuple[int, ...]  # the features that are multiplied together


def term_count(features: int, degree: int) -> int:
    return comb(features + degree, degree) - 1


def terms_up_to(features: int, degree: int) -> tuple[Term, ...]:
    """In the order of scikit-learn's PolynomialFeatures."""
    powers = range(1, degree + 1)
    return tuple(t for n in powers for t in combinations_with_replacement(range(features), n))


def polynomial_terms(degree: int) -> tuple[Estimator, ...]:
    """The step that scikit-learn needs before a linear model of this degree."""
    terms = Estimator("preprocessing.PolynomialFeatures", {"degree": degree, "include_bias": False})
    return (terms,) if degree > 1 else ()


def term_name(term: Term, names: tuple[str, ...]) -> str:
    powers = {feature: term.count(feature) for feature in term}
    return "·".join(
        names[feature] + (str(power).translate(SUPERSCRIPTS) if power > 1 else "")
        for feature, power in powers.items()
    )


def expand(X: Floats, terms: tuple[Term, ...]) -> Floats:
    """A row for each term."""
    rows: dict[Term, Floats] = {(): np.ones(len(X))}
    for term in terms:
        rows[term] = rows[term[:-1]] * X[:, term[-1]]
    return np.array([rows[term] for term in terms])


@dataclass(frozen=True, eq=False)
class Basis:
    """Weights are rows of [intercept, term 1, term 2, ...] on the scaled terms."""

    terms: tuple[Term, ...]
    mean: Floats
    scale: Floats

    @classmethod
    def of(cls, X: Floats, degree: int, least_scale: float) -> "Basis":
        terms = terms_up_to(X.shape[1], degree)
        values = expand(X, terms)
        return cls(terms, values.mean(axis=1), np.hypot(spread(values.T), least_scale))

    def design(self, X: Floats) -> Floats:
        """A column for each point: a 1, then its scaled terms."""
        scaled = (expand(X, self.terms) - self.mean[:, None]) / self.scale[:, None]
        return np.vstack([np.ones(len(X)), scaled])

    def unscaled(self, w: Floats) -> Floats:
        """The same model, as weights on the plain terms."""
        coef = w[:, 1:] / self.scale
        return np.column_stack([w[:, 0] - coef @ self.mean, coef])

    def scaled(self, plain: Floats) -> Floats:
        coef = plain[:, 1:]
        return np.column_stack([plain[:, 0] + coef @ self.mean, coef * self.scale])

    def in_user_units(self, w: Floats, scaler: Scaler) -> Floats:
        """Also undoes Standardize, by multiplying out each term's factors (x - shift) / scale."""
        plain = self.unscaled(w)
        if not scaler.shift.any() and (scaler.scale == 1).all():
            return plain
        slots = {term: slot for slot, term in enumerate(((), *self.terms))}
        result = np.zeros_like(plain)
        for term, slot in slots.items():
            features = sorted(set(term))
            powers = [term.count(feature) for feature in features]
            for kept in product(*(range(power + 1) for power in powers)):
                factor, lower = 1.0, []
                for feature, power, k in zip(features, powers, kept, strict=True):
                    shift, scale = scaler.shift[feature], scaler.scale[feature]
                    factor *= comb(power, k) * (-shift / scale) ** (power - k) / scale**k
                    lower += [feature] * k
                result[:, slots[tuple(lower)]] += factor * plain[:, slot]
        return result
