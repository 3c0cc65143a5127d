import re
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from channels.markup import Span, Styled, render

URL = "https://example.org/a_b"


def styles(styled):
    return [(span.kind, styled.text[span.start : span.end]) for span in styled.spans]


@pytest.mark.parametrize(
    ("markdown", "text", "expected"),
    [
        ("", "", []),
        ("one\ntwo\n\n\nthree", "one\ntwo\n\nthree", []),
        (
            "😀 **b** *i* ~~s~~ `c`",
            "😀 b i s c",
            [("bold", "b"), ("italic", "i"), ("strikethrough", "s"), ("code", "c")],
        ),
        ("<b>raw</b> &amp; <!-- kept -->", "<b>raw</b> & <!-- kept -->", []),
        ("# A **plan**\nText\n\n---\n## Next", "A plan\nText\n\n———\nNext", [("bold", "A plan"), ("bold", "Next")]),
        ("- a\n  more\n  - b\n-\n- c", "• a\n  more\n  • b\n•\n• c", []),
        ("1. a\n1. b\n\n   c", "1. a\n2. b\n\n   c", []),
        ("1999. a\n2005. b", "1999. a\n2005. b", []),
        ("- run\n  ```\n  a\n    b\n  ```", "• run\na\n  b", [("pre", "a\n  b")]),
        ("> a\n>\n> > b\n\nc", "a\n\nb\n\nc", [("blockquote", "a\n\nb")]),
        ("**a `b` c**", "a b c", [("bold", "a "), ("code", "b"), ("bold", " c")]),
        (f"[`a`]({URL})", "a", [("text_link", "a")]),
        (f"![a cat]({URL}) ![]({URL})", f"a cat {URL}", [("text_link", "a cat"), ("text_link", URL)]),
        ("```\nnever **closed**", "never **closed**", [("pre", "never **closed**")]),
        ("a\x1b[31m\x9b\x00\ud800&#13;\tb", "a[31m\ufffd\tb", []),
    ],
)
def test_markdown_becomes_text_and_spans(markdown, text, expected):
    styled = render(markdown)
    assert (styled.text, styles(styled)) == (text, expected)


def test_spans_carry_their_address_or_language():
    assert render(f"[a]({URL})\n```c++\nb\n```") == Styled(
        "a\nb", (Span("text_link", 0, 1, url=URL), Span("pre", 2, 3, language="c++"))
    )


@pytest.mark.parametrize("address", ["tg://user?id=1", "javascript:alert(1)", "../notes.md", "https://", "data:,x"])
def test_other_addresses_are_shown_and_not_linked(address):
    assert render(f"[here]({address})") == Styled(f"here ({address})")


def test_plain_spells_out_addresses_that_the_label_does_not_show():
    styled = render(f"**See [this]({URL})**, <{URL}> or <me@example.org>.")
    assert styled.plain() == f"See this ({URL}), {URL} or me@example.org."


def test_a_table_is_aligned_and_keeps_surplus_cells():
    styled = render("| Item | Qty |\n|---|--:|\n| **茶** | 2 |\n| a\\|b | 10 | spare |\nAfter")
    table = "Item | Qty\n-----+-----+------\n茶   |   2\na|b  |  10 | spare"
    assert styled == Styled(f"{table}\nAfter", (Span("pre", 0, len(table)),))


@pytest.mark.parametrize(
    "markdown",
    [
        ">" * 200 + " needle",
        "- " * 200 + "needle",
        "[" * 200 + "needle" + "](x)" * 200,
        "![" * 200 + "needle" + "](x)" * 200,
        "*a " * 2000 + "needle" + " a*" * 2000,
        "[unused]: https://example.org/needle",
        f'[a]({URL} "needle")',
        "```needle",
        "```a needle\ncode\n```",
        "a|b\n-|-\n[c](https://example.org/needle)|d",
        f"[![a](https://example.org/needle)]({URL})",
    ],
    ids=lambda markdown: markdown[:20],
)
def test_nothing_written_vanishes(markdown):
    assert "needle" in render(markdown).text


FRAGMENTS = [*"*_`[]()<>|#-! \n", "**", "~~", "\n\n", "> ", "- ", "    ", "\n```\n", "\n-|-\n", f"]({URL})", " word "]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=8, max_size=40).map("".join))
def test_any_markdown_keeps_its_words_and_nests_as_telegram_requires(markdown):
    styled = render(markdown)
    languages = [span.language for span in styled.spans]
    assert styled.text.count("word") + languages.count("word") == markdown.count("word")
    assert all(re.search(r"\S", text) for _, text in styles(styled))
    for outer, inner in combinations(styled.spans, 2):
        assert outer.start <= inner.start
        if inner.start < outer.end:
            assert inner.end <= outer.end
            assert outer.kind not in ("code", "pre", inner.kind)
