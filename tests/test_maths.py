import numpy as np
import pencil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlviz.algorithms.variables import Variables
from mlviz.maths import Constant, Formula, Index, Symbol, argmin, exp, norm, outer, sqrt, total
from mlviz.maths.code import Code
from mlviz.maths.notation import latex
from mlviz.maths.working import work
from mlviz.maths.writing import numbers, rounded
from mlviz.scene.words import number

A, B, C = Symbol("a", "", 2), Symbol("b", "", -3), Symbol("c", "", 0.5)


def written(expr):
    (worked,) = work([Formula("f", "", expr)]).formulas
    return [latex(line).replace(r"\left", "").replace(r"\right", "") for line in worked.shown]


def rows(n, chosen):
    return Index("i", "row", np.arange(n) + 1, chosen, ids=np.arange(n))


@pytest.mark.parametrize(
    ("expr", "symbols", "numbers"),
    [
        (A - (B + C), "a - ( b + c )", "2 - ( -3 + 0.5 ) = 4.5"),
        (A + B * C, r"a + b\,c", r"2 + ( -3 \times 0.5 ) = 0.5"),
        (B**2, "b^{2}", "( -3 )^{2} = 9"),
        (-(B**2), "-b^{2}", "-( -3 )^{2} = -9"),
        ((A / B) ** 2, r"( \frac{a}{b} )^{2}", r"( \frac{2}{-3} )^{2} = 0.444"),
    ],
)
def test_one_expression_gives_the_symbols_the_numbers_and_the_value(expr, symbols, numbers):
    assert written(expr) == [f"f = {symbols}", f"f = {numbers}"]


def test_operands_get_the_figures_that_the_result_needs():
    third = Symbol("p", "", 1 / 3)
    assert written(1 - third**2 - third**2 - third**2)[1].count("0.333^") == 3
    close = Symbol("u", "", 1.23456789) - Symbol("v", "", 1.2333333333)
    assert written(close)[1] == "f = 1.234568 - 1.233333 = 0.00123"


def test_terms_that_cancel_past_seven_figures_are_not_called_equal():
    line = written(Symbol("u", "", 1 / 3 + 1e-11) - Symbol("v", "", 1 / 3))[1]
    assert line == r"f = 0.3333 - 0.3333 \approx 1 \times 10^{-11}"


def test_a_sum_over_the_data_is_worked_for_the_picked_row_and_then_totalled():
    i = rows(3, chosen=1)
    assert written(total(i, Symbol("x", "", [1, 2, 3], i) ** 2))[1:] == [
        "x_{2}^{2} = 2^{2} = 4",
        "f = 1 + 4 + 9 = 14",
    ]
    many = rows(100, chosen=6)
    line = written(total(many, Symbol("x", "", np.arange(100), many)))[1]
    assert (
        line == r"f = \underbrace{6}_{\text{row 7}} + \underbrace{4944}_{\text{99 others}} = 4950"
    )


def test_the_terms_of_a_batch_are_in_row_order_or_say_whose_they_are():
    whole, some = rows(3, 0).only([2, 0, 1]), rows(5, 0).only([4, 1])
    assert written(total(whole, Symbol("x", "", [30, 10, 20], whole)))[1] == "f = 10 + 20 + 30 = 60"
    assert written(total(some, Symbol("x", "", [50, 20], some)))[1] == (
        r"f = \underbrace{20}_{\text{row 2}} + \underbrace{50}_{\text{row 5}} = 70"
    )


def test_a_half_rounds_up_as_on_paper():
    assert [number(22.25), number(-0.4445), number(1024.5)] == ["22.3", "−0.445", "1025"]
    assert rounded(1.0000625, 7) == 1.000063


def test_subscripts_line_up_whatever_their_order():
    i, k, rng = rows(4, 0), Index.of("k", "cluster", 3), np.random.default_rng(0)
    X, centroids = rng.normal(size=(4, 2)), rng.normal(size=(3, 2))
    offset = Symbol("m", "", centroids, k) - Symbol("x", "", X, i)
    squares = ((X[:, None] - centroids) ** 2).sum(axis=2)
    assert Formula("d", "", norm(offset) ** 2, over=(i, k)).value == pytest.approx(squares)
    assert np.array_equal(argmin(k, norm(offset)).value, squares.argmin(axis=1))
    x = Symbol("x", "", X, i)
    assert total(i, outer(x, x)).value == pytest.approx(X.T @ X)


def test_the_key_has_each_symbols_meaning_value_and_name_in_the_code():
    code = Code(Variables("", {"W": {1: np.array([0.5, 2])}}, {}))
    w = Symbol("w", "the weights", code.W[1], labels=("intercept", "$age_"))
    working = work([Formula("n", "their norm", norm(w))])
    assert (working.key[1].meaning, working.key[1].code) == ("the weights", "W[1]")
    assert working.key[1].value == "(intercept: 0.5, $age_: 2)"
    assert "age" not in "".join(map(latex, working.formulas[0].shown))


NUMBERS = st.floats(-50, 50).map(
    lambda value: Symbol("x", "", value if abs(value) > 1e-3 else 1 / 7)
)
EXPRESSIONS = st.recursive(
    NUMBERS | st.integers(1, 9).map(Constant),
    lambda parts: st.one_of(
        st.builds(lambda a, b: a + b, parts, parts),
        st.builds(lambda a, b: a - b, parts, parts),
        st.builds(lambda a, b: a * b, parts, parts),
        st.builds(lambda a, b: a / (1 + b**2), parts, parts),
        st.builds(lambda a: -a, parts),
        st.builds(lambda a: sqrt(a**2) * exp(1 / (1 + a**2)), parts),
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_any_printed_arithmetic_reads_back_as_its_result(expr):
    for line in work([Formula("f", "", expr)]).formulas[0].lines:
        assert pencil.misprint(line) in ("", "≈", None)


def test_the_key_lists_a_subscript_once_with_every_name():
    k = Index.of("k", "class", ["A", "B", "C"])
    parts = (k.only([2]), k.only([0, 1]), k)
    key = work(Formula("f", "", total(i, Symbol("n", "", np.ones(len(i)), i))) for i in parts).key
    assert [entry.value for entry in key if entry.meaning == "class"] == ["1: A, 2: B, 3: C"]


def test_a_matrix_is_printed_without_its_rounding_in_any_units():
    dusty, mixed = np.array([[0.5, 2e-31], [2e-31, 0.5]]), np.array([[1e20, 1e-3], [1e-3, 1e-20]])
    assert numbers(dusty, 3).value.tolist() == [[0.5, 0], [0, 0.5]]
    assert numbers(mixed, 3).value.tolist() == mixed.tolist()
