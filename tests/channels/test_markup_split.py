from itertools import accumulate

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from channels.markup import Span, Styled, render, split

FAMILY = "👨‍👩‍👧"


def units(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize(
    ("text", "limit", "parts"),
    [
        ("", 10, []),
        (" \n" * 20, 10, []),
        ("just right", 10, ["just right"]),
        ("First one.\n\nTwo.\nThree four", 20, ["First one.", "Two.\nThree four"]),
        ("First one\nTwo. Three four", 20, ["First one", "Two. Three four"]),
        ("First one. Two three four", 20, ["First one.", "Two three four"]),
        ("one two three four", 7, ["one two", "three", "four"]),
        ("Hi\n\none two three four five", 20, ["Hi\n\none two three", "four five"]),
        ("你好世界。再见了朋友", 8, ["你好世界。", "再见了朋友"]),
        ("abcdefg", 3, ["abc", "def", "g"]),
        ("😀😀😀", 5, ["😀😀", "😀"]),
        (FAMILY * 2, 12, [FAMILY, FAMILY]),
        ("🇫🇷🇩🇪🇮🇹", 6, ["🇫🇷", "🇩🇪", "🇮🇹"]),
        ("e\u0301" * 3, 5, ["e\u0301e\u0301", "e\u0301"]),
        ("e" + "\u0301" * 4, 3, ["e\u0301\u0301", "\u0301\u0301"]),
        ("a" + " " * 50 + "b", 10, ["a", "b"]),
    ],
)
def test_text_is_cut_at_the_best_break(text, limit, parts):
    assert [part.text for part in split(Styled(text), limit)] == parts


def test_a_code_block_that_fits_in_a_part_stays_whole():
    prose, code = "word " * 779 + "done.", "x = 1\n\n" * 85 + "print"
    assert split(render(f"{prose}\n\n```python\n{code}\n```"), 4096) == [
        Styled(prose),
        Styled(code, (Span("pre", 0, 600, language="python"),)),
    ]


def test_a_longer_code_block_is_cut_at_lines_and_keeps_its_indentation():
    parts = split(render("```py\nif a:\n    b = 1\n    c = 2\n```"), 16)
    assert parts == [
        Styled(text, (Span("pre", 0, len(text), language="py"),)) for text in ("if a:\n    b = 1", "    c = 2")
    ]


def test_a_style_carries_over_a_cut():
    assert split(render("a [b c](https://example.org) d"), 3) == [
        Styled("a b", (Span("text_link", 2, 3, url="https://example.org"),)),
        Styled("c d", (Span("text_link", 0, 1, url="https://example.org"),)),
    ]


def test_too_many_spans_start_a_new_part():
    assert [len(part.spans) for part in split(render("**a** " * 250), 4096)] == [100, 100, 50]


def test_a_limit_too_small_for_a_character_is_refused():
    with pytest.raises(ValueError, match="room for one character"):
        split(Styled("😀"), 1)


FRAGMENTS = [*"*` \n", "**", "\n\n", "\n> ", "\n- ", "\n```\n", "    ", "word", "End. ", FAMILY, "🇫🇷", "e\u0301", "。"]


def styled_characters(styled):
    return [
        (char, [span.kind for span in styled.spans if span.start <= index < span.end])
        for index, char in enumerate(styled.text)
        if not char.isspace()
    ]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(
    st.lists(st.sampled_from(FRAGMENTS), min_size=15, max_size=80).map("".join), st.integers(8, 60), st.integers(3, 6)
)
def test_any_text_is_split_within_limits_and_without_loss(markdown, limit, max_spans):
    styled = render(markdown)
    parts = split(styled, limit, max_spans)
    for part in parts:
        assert part.text.strip()
        assert units(part.text) <= limit
        assert len(part.spans) <= max_spans
        assert all(0 <= span.start < span.end <= len(part.text) for span in part.spans)
    assert [each for part in parts for each in styled_characters(part)] == styled_characters(styled)
    clusters = [len(cluster.strip()) for cluster in regex.findall(r"\X", styled.text)]
    assert set(accumulate(len("".join(part.text.split())) for part in parts)) <= set(accumulate(clusters))
    for span in styled.spans:
        if span.kind == "pre" and units(block := styled.text[span.start : span.end]) <= limit:
            assert any(block.strip() in part.text for part in parts)
