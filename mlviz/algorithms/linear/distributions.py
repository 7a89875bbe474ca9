"""Two-sided tails of the normal distribution and of Student's t."""

import math

MOST_TERMS = 2000


def p_value(statistic: float, degrees: float | None) -> float:
    """With no degrees of freedom, the distribution is the normal one."""
    if degrees is None:
        return math.erfc(abs(statistic) / math.sqrt(2))
    return _incomplete_beta(degrees / (degrees + statistic * statistic), degrees / 2, 0.5)


def critical_value(p: float, degrees: float | None) -> float:
    """The statistic that has this p value."""
    low, high = 0.0, 1000.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if p_value(middle, degrees) > p else (low, middle)
    return high


def _incomplete_beta(x: float, a: float, b: float) -> float:
    """Regularised, by its continued fraction (DLMF 8.17.22)."""
    if x in (0, 1):
        return x
    if x > (a + 1) / (a + b + 2):  # where the fraction is slow, its mirror image is quick
        return 1 - _incomplete_beta(1 - x, b, a)
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    front = math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / a
    fraction, above, below = 1.0, 1.0, math.inf  # ratios of successive convergents' parts
    for n in range(1, MOST_TERMS):
        m = n // 2
        term = (-(a + m) * (a + b + m) if n % 2 else m * (b - m)) * x / ((a + n - 1) * (a + n))
        above, below = 1 + term / above, 1 + term / below
        fraction *= above / below
        if abs(above / below - 1) < 1e-15:
            break
    return front / fraction
