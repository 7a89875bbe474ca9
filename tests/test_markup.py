"""Finding the formulas in Markdown, and typesetting them within limits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlviz.lessons.markup import Math, formulas_in, split
from mlviz.views.typesetting import MOST_FORMULAS, typeset, typeset_within_limits


@pytest.mark.parametrize(
    ("source", "latex", "display"),
    [
        ("$x^2$", "x^2", False),
        (r"$\$5 + x$", r"\$5 + x", False),
        (r"\( f(x) \)", "f(x)", False),
        ("$$x$$", "x", True),
        ("$$ a * b * c $$", "a * b * c", True),
        ("$$\na \\\\\n  - b\n$$", r"a \\ - b", True),
        (r"\[ [a] \\[2pt] b \]", r"[a] \\[2pt] b", True),
    ],
)
def test_each_pair_of_delimiters(source, latex, display):
    assert split(f"So {source}.") == ["So ", Math(source, latex, display), "."]


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $6",
        "from $5 to US$6",
        r"\$x\$",
        r"\\(x\\)",
        "$$ $$",
        "$$a\n\nb$$",
        "`$x$`",
        r"``a ` \(x\)``",
        "`a\n$x$`",
        "$5 for `a$b`",
        "```\n$x$\n\n$$y$$\n```",
        "~~~ python\n$x$\n~~~",
        "````\n```\n$x$\n````",
        "> ```\n> $x$\n> ```",
        "- ```\n\n  $x$\n  ```",
    ],
)
def test_money_escapes_and_code_hold_no_formula(text):
    assert split(text) == [text]
    assert formulas_in(f"{text}\n\n$z$") == ["z"]


def test_an_unclosed_fence_runs_to_the_end_and_an_unclosed_span_is_text():
    assert formulas_in("$a$\n```\n$b$") == ["a"]
    assert formulas_in("` $a$\n\n`` $b$ `") == ["a", "b"]
    assert formulas_in("```\r\n$a$\r\n```\r\n$b$") == ["b"]


@given(st.lists(st.sampled_from([*"$`\\ \nx5", "$$", "```", r"\(", r"\)", r"\[", r"\]"])))
def test_splitting_loses_nothing(pieces):
    parts = split(text := "".join(pieces))
    assert "".join(part if isinstance(part, str) else part.source for part in parts) == text


def nested(shape, depth):
    latex = "x"
    for _ in range(depth):
        latex = shape.replace("@", latex)
    return latex


@pytest.mark.parametrize("shape", [r"\frac{1}{1+@}", r"\phantom{@}"])
def test_deep_nesting_is_refused_and_shallow_nesting_is_typeset(shape):
    deep, shallow = nested(shape, 40), nested(shape, 4)
    assert list(typeset_within_limits([deep, shallow])) == [None, typeset(shallow)]


@pytest.mark.parametrize(
    "latex",
    [
        r"\left(\rule{1em}{9999999em}\right)",
        r"\rule{999em}{999em}",
        r"\def\a{x}\a",
        "x" + " " * 1000,
        r"\frac{",
    ],
)
def test_what_is_too_large_or_unreadable_is_refused(latex):
    assert list(typeset_within_limits([latex])) == [None]


def test_a_long_derivation_is_within_the_limits():
    p = r"\frac{1}{1+e^{-w^{T}x_i}}"
    terms = rf"y_i\log\left({p}\right)+(1-y_i)\log\left(1-{p}\right)"
    line = rf"L &= -\frac{{1}}{{n}}\sum_{{i=1}}^{{n}}\left[{terms}\right]"
    assert all(typeset_within_limits([rf"\begin{{aligned}}{line}\\{line}\end{{aligned}}"]))


def test_one_text_has_a_limit_on_its_formulas_and_on_their_work():
    drawings = list(typeset_within_limits(["x"] * (MOST_FORMULAS + 1)))
    assert drawings == [typeset("x")] * MOST_FORMULAS + [None]
    assert list(typeset_within_limits([nested(r"\phantom{@}", 40)] * 2 + ["x"])) == [None] * 3
