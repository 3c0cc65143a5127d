"""Markdown on its way out: escaping, rendering and splitting."""

import re
import zlib

from channels.markup import render, split, utf16_length
from channels.markup.writer import printable
from core.delivery.markdown import escape, prose
from tests.fuzz.inputs import as_text

LONGEST = 16_000
SOURCE = ["channels/markup/*.py"]
EXAMPLES = ["tests/channels/test_markup_*.py"]
STARTS = [
    "# Plan\n\n1. **Buy** _paint_ ~~today~~\n   - `white`, see [the *list*](https://example.org/a_(b) 'Prices')\n",
    "> quoted\n> ```py\n> x = 1\n> ```\n\n| a | b |\n|--:|:-:|\n| 😀 | ![alt](x.png) | over |\n\n---\n<b>&amp; \\*",
]
FOUND = []


def check(data):
    text = as_text(data)
    meant = printable(re.sub(r"\r\n?", "\n", text))
    for markdown in (escape(text), prose(text)):
        shown = render(f"a {markdown} z")
        assert (shown.text, shown.spans) == (f"a {meant} z", ()), "someone's words don't stay as they were"
    styled = render(text)
    assert printable(styled.text) == styled.text
    limit = (2, 9, 40, 1_600, 4_096)[zlib.crc32(data) % 5 if len(data) < 1_000 else 4]
    parts = split(styled, limit, max_spans=5)
    assert "".join("".join(part.text.split()) for part in parts) == "".join(styled.text.split()), "something is lost"
    for part in parts:
        assert part.text.strip()
        assert utf16_length(part.text) <= limit
        assert len(part.spans) <= 5
        assert all(0 <= span.start < span.end <= len(part.text) for span in part.spans)
        assert not any(one.start < other.start < one.end < other.end for one in part.spans for other in part.spans)
