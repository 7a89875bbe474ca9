"""A user's Markdown as HTML. As in the window, it shows only its own text: no HTML or links."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from mlviz.lessons.markup import Math
from mlviz.views.markdown import LONGEST_MARKDOWN, PLACEHOLDER, with_placeholders
from mlviz.views.typesetting import typeset_within_limits


def as_html(markdown: str, set_formula: Callable[[Math, bytes], str]) -> str:
    """`set_formula` gets each formula that can be typeset, with its SVG."""
    text, formulas = with_placeholders(markdown[:LONGEST_MARKDOWN])
    drawings = typeset_within_limits(formula.latex for formula in formulas)
    by_number = {str(n): pair for n, pair in enumerate(zip(formulas, drawings, strict=True))}

    def written(content: str, is_code: bool = False) -> str:
        def piece(n: int, text: str) -> str:
            if n % 2 == 0 or text not in by_number:
                return escape(text)
            formula, svg = by_number[text]
            return escape(formula.source) if is_code or not svg else set_formula(formula, svg)

        return "".join(piece(*each) for each in enumerate(content.split(PLACEHOLDER)))

    rules: dict[str, Callable[[Token], str]] = {
        "text": lambda token: written(token.content),
        "image": lambda token: written(token.content),
        "code_inline": lambda token: f"<code>{written(token.content, True)}</code>",
        "code_block": lambda token: f"<pre>{written(token.content.rstrip(), True)}</pre>",
        "fence": lambda token: f"<pre>{written(token.content.rstrip(), True)}</pre>",
        "heading_open": lambda _: "<h4>",
        "heading_close": lambda _: "</h4>",
        "link_open": lambda _: "",
        "link_close": lambda _: "",
    }

    def render(_renderer: Any, tokens: Sequence[Token], n: int, *_: Any) -> str:
        return rules[tokens[n].type](tokens[n])

    reader = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    for name in rules:
        reader.add_render_rule(name, render)
    rest = markdown[LONGEST_MARKDOWN:]
    return str(reader.render(text)) + f"<p>{escape(rest)}</p>" * bool(rest)


def paragraph(text: str, style: str = "") -> str:
    """Of plain text."""
    opening = f'<p class="{style}">' if style else "<p>"
    return f"{opening}{escape(text)}</p>" if text else ""


def code(source: str) -> str:
    return f"<pre>{escape(source.rstrip())}</pre>" if source else ""


def choices(options: Sequence[str]) -> str:
    items = "".join(f"<li>{escape(option)}</li>" for option in options)
    return f'<ol type="A">{items}</ol>' if options else ""
