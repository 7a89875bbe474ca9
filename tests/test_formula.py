import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import numerical_gradient

from mlviz.data.objective import objective

AT = np.array([0.7, 1.3])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-x^2", -0.49),
        ("2^3^2 + 0*x", 512),
        ("x**2 / y - 1", 0.49 / 1.3 - 1),
        ("sin(x)*exp(y) + sqrt(y)", math.sin(0.7) * math.exp(1.3) + math.sqrt(1.3)),
        ("abs(x - y) + log(y) * tanh(x)^y", 0.6 + math.log(1.3) * math.tanh(0.7) ** 1.3),
    ],
)
def test_values_and_gradients(text, value):
    surface = objective(text)
    height, slope = surface.at(AT)
    assert height == pytest.approx(value)
    assert slope == pytest.approx(numerical_gradient(lambda w: surface.at(w)[0], AT), abs=1e-6)


@pytest.mark.parametrize("text", ["", "x +", "z", "x.real", "(lambda: 1)()", "[x]", "(" * 5000])
def test_what_is_not_arithmetic_is_refused(text):
    with pytest.raises(ValueError, match="ormula"):
        objective(text)


def test_a_formula_is_never_executed(tmp_path):
    with pytest.raises(ValueError, match="ormula"):
        objective(f"open({str(tmp_path / 'made')!r}, 'w')")
    assert not list(tmp_path.iterdir())


@given(st.lists(st.sampled_from([*"xy()+-*/^., 019e", "sin", "log", "1e999"]), max_size=12))
def test_any_text_gives_a_surface_or_a_message(parts):
    try:
        outcome = objective("".join(parts)).heights(AT, AT).shape
    except ValueError as error:
        outcome = str(error)
    assert outcome == (2, 2) or outcome.endswith(".")
