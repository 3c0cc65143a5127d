"""What templates can do with a value."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context
from markdown_it import MarkdownIt
from markupsafe import Markup

from core.schedule.timing import day_text, moment_text, zone_text
from core.text import counted, days_or_years

_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["strikethrough", "table"])
_MARKDOWN.disable("image")


@pass_context
def day(context: Context, at: datetime) -> str:
    return day_text(at, context["visit"].zone)


@pass_context
def moment(context: Context, at: datetime) -> str:
    return moment_text(at, context["visit"].zone, context["visit"].now)


def markdown(text: str) -> Markup:
    """A model's or a person's Markdown. It can hold no HTML, and load nothing."""
    tokens = _MARKDOWN.parse(text)
    for token in [each for block in tokens for each in (block, *(block.children or ()))]:
        token.attrs.pop("style", None)  # a table's alignment, which the content policy would block
        if token.type == "link_open":
            token.attrs["rel"] = "noreferrer nofollow"
        elif token.type in ("heading_open", "heading_close"):
            token.tag = "h3"
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def as_options(values: Iterable[str]) -> dict[str, str]:
    return {value: value for value in values}


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


FILTERS: dict[str, Callable[..., Any]] = {
    each.__name__: each for each in (day, moment, markdown, counted, sentence, as_options, zone_text)
} | {"span": days_or_years}
