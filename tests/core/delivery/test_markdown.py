import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from channels.markup import Span, Styled, render
from core.delivery.markdown import escape

WORDS = [
    *("*stars* and **more**", "_under_ __scores__", "`code`", "```\nfence\n```", "~~gone~~", "<b>bold</b>"),
    *("&amp; &#35;", "[x](y)", "![x](https://example.org)", "<https://example.org>", "[1]: https://example.org"),
    *("# heading", "1. first", "2) second", "3.", "- item", "+ item", "> quote", "---", "title\n==="),
    *("a | b\n--|--\n1 | 2", "back\\slash\\", "\\*", "one\ntwo\n\n\nthree", "    indented\n\tand tabbed"),
    *("trailing  \nspaces ", "https://example.org/a_b_c?x=1&copy;=2", "wow!"),
]


@pytest.mark.parametrize("words", WORDS)
def test_words_come_out_as_typed(words):
    assert render(escape(words)) == Styled(words)
    assert render(f"Before {escape(words)} after") == Styled(f"Before {words} after")
    assert render(f"Above\n{escape(words)}\nbelow") == Styled(f"Above\n{words}\nbelow")


@pytest.mark.parametrize("words", WORDS)
def test_words_stay_inside_the_style_around_them(words):
    assert render(f"**{escape(words)}**") == Styled(words, (Span("bold", 0, len(words)),))


def test_ordinary_words_are_left_readable():
    words = "Call Dr. O'Neill (re: 3.5 mg), it's well-known?"
    assert escape(words) == words


def test_words_do_not_join_with_the_markdown_beside_them():
    assert render(f"[see]{escape('(https://example.org)')}") == Styled("[see](https://example.org)")
    assert render(f"{escape('wow!')}[a](https://example.org)").text == "wow!a"


def test_a_dropped_control_uncovers_no_markup():
    assert render(escape("\x00- a\r\n\x1b1. b\x0b")) == Styled("- a\n1. b")


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text(st.sampled_from("\\`*_~[]()<>&|#!-+=:.;1a \t\n\xa0") | st.characters(exclude_categories=["Cc", "Cs"])))
def test_any_text_comes_out_as_typed(words):
    assert render(escape(words)) == Styled(words)
