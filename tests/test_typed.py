import pytest

from mlviz.data.formula import parse
from mlviz.data.ratings import Ratings
from mlviz.data.sheets import SHEETS
from mlviz.data.typed import typed_number, typed_parts
from mlviz.exercises.numbers import typed_place


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,001", 0.001),
        (",5", 0.5),
        ("−1,5e-3", -0.0015),
        ("1,5/3", 0.5),
        ("1,2500", 1.25),
        ("1,000,000", 1e6),
    ],
)
def test_a_comma_is_read_in_the_only_way_that_it_can_be(text, value):
    assert typed_number(text) == value


def test_what_may_be_thousands_is_not_guessed_at():
    with pytest.raises(ValueError, match=r"could be 1\.250 or 1250"):
        typed_number("1,250")
    assert typed_number("1,250", whole=True) == 1250


@pytest.mark.parametrize("text", ["", "1,2,3", "1.000,5", "1/", "1/0", "nan", "inf"])
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="is not a number"):
        typed_number(text)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("1,5", ["1,5"]),
        ("-1,5 2,5 A", ["-1,5", "2,5", "A"]),
        ("1,5, 2,5, A", ["1,5", "2,5", "A"]),
        ("(1,5;2,5) A", ["1,5", "2,5", "A"]),
        ("1, 2, Iris setosa", ["1", "2", "Iris setosa"]),
        ("1,2,A", ["1", "2", "A"]),
        ("(1,2) A", ["1", "2", "A"]),
        ("1.5,2", ["1.5", "2"]),
        ("1,-2", ["1", "-2"]),
    ],
)
def test_a_row_in_one_cell(text, parts):
    assert typed_parts(text, 3) == parts


def test_a_rating_a_place_and_a_formula():
    sheet = SHEETS[Ratings](Ratings.of("", [("Ann", "Up", 4.0)], {}))
    assert sheet.cells_in("7,12,4,5, short, old") == ["7", "12", "4,5", " short, old"]
    assert typed_place("(1,5; -2)") == typed_place("1,5 -2") == (1.5, -2)
    assert parse("0,5*x + y")(4.0, 1.0)[0] == 3
    with pytest.raises(ValueError, match="log"):
        parse("log(x+1,2)")
