"""A linear model's terms: the features and their powers and products, rescaled or as given."""

from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from math import comb

import numpy as np

from mlviz.algorithms.base import Estimator
from mlviz.arrays import Floats
from mlviz.data.features import Feature
from mlviz.data.plane import spread
from mlviz.data.sample import Sample, Scaler

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
Categories = tuple[Feature, ...]
Term = tuple[int, ...]  # the features that are multiplied together


def term_count(features: int, degree: int) -> int:
    return comb(features + degree, degree) - 1


def terms_up_to(features: int, degree: int) -> tuple[Term, ...]:
    """In the order of scikit-learn's PolynomialFeatures."""
    powers = range(1, degree + 1)
    return tuple(t for n in powers for t in combinations_with_replacement(range(features), n))


def terms_with_baselines(features: int, degree: int, categories: Categories) -> tuple[Term, ...]:
    """A category's first value has no column, and its columns are never multiplied together."""
    owner = {n: each for each in categories for n in range(each.first, each.columns.stop)}
    baselines = {each.first for each in categories if each.held == each.values}
    kept = [n for n in range(features) if n not in baselines]

    def is_new(term: Term) -> bool:
        owners = [owner[n] for n in term if n in owner]
        return len(set(owners)) == len(owners)

    return tuple(
        filter(is_new, (tuple(kept[n] for n in t) for t in terms_up_to(len(kept), degree)))
    )


def native_categories(data: Sample, categorical: str) -> Categories:
    return data.points.categories if categorical == "native" else ()


def rounding_in(features: Floats) -> float:
    """The share of a feature's spread that may be rounding alone, as in 2000.1 - 2000."""
    offsets = np.abs(features).max(axis=0) / spread(features)
    return float(np.clip(1e-15 * offsets.max(), 1e-13, 1e-7))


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
    for term in filter(None, terms):
        rows[term] = rows[term[:-1]] * X[:, term[-1]]
    return np.array([rows[term] for term in terms])


@dataclass(frozen=True, eq=False)
class Basis:
    """Weights are [intercept, term 1, term 2, ...], or a row of those for each class."""

    terms: tuple[Term, ...]
    rescaled: bool
    centring: Scaler  # applied to the features before they are raised to powers
    mean: Floats  # of each term
    scale: Floats
    categories: Categories = ()  # those that have a baseline level

    @classmethod
    def of(
        cls,
        X: Floats,
        degree: int,
        rescale: bool,
        least_scale: float,
        centred: bool = False,
        categories: Categories = (),
    ) -> "Basis":
        terms, d = terms_with_baselines(X.shape[1], degree, categories), X.shape[1]
        centring = Scaler(np.zeros(d), np.ones(d))
        if not rescale:
            return cls(
                terms, False, centring, np.zeros(len(terms)), np.ones(len(terms)), categories
            )
        centring = Scaler(X.mean(axis=0), spread(X)) if centred else centring
        values = expand(centring.to_model(X), terms)
        scale = np.hypot(spread(values.T), least_scale)
        return cls(terms, True, centring, values.mean(axis=1), scale, categories)

    @property
    def columns(self) -> list[int]:
        """The feature of each term of degree 1. Those terms come first."""
        return [term[0] for term in self.terms if len(term) == 1]

    @property
    def baselines(self) -> list[str]:
        return [f"{each.name} is {each.values[0]}" for each in self.categories]

    def plain(self, X: Floats) -> Floats:
        """The design matrix of features as they are."""
        return expand(X, ((), *self.terms)).T

    def design(self, X: Floats) -> Floats:
        """The design matrix. It has a row for each point: a 1, and then its terms."""
        values = expand(self.centring.to_model(X), self.terms)
        return np.vstack([np.ones(len(X)), (values - self.mean[:, None]) / self.scale[:, None]]).T

    def unscaled(self, w: Floats) -> Floats:
        """The same model, as weights on the plain terms."""
        coef = w[..., 1:] / self.scale
        return np.concatenate([w[..., :1] - (coef @ self.mean)[..., None], coef], axis=-1)

    def scaled(self, plain: Floats) -> Floats:
        coef = plain[..., 1:]
        intercept = plain[..., :1] + (coef @ self.mean)[..., None]
        return np.concatenate([intercept, coef * self.scale], axis=-1)

    def in_user_units(self, w: Floats, standardize: Scaler) -> Floats:
        """Rows of weights. Each term's factors (x - shift) / scale are multiplied out."""
        plain, centring = self.unscaled(w), self.centring
        scaler = Scaler(standardize.to_user(centring.shift), standardize.scale * centring.scale)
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
