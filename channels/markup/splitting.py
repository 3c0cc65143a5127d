"""Cutting styled text into messages, at the places a reader would choose."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import regex

from channels.markup.styled import Span, Styled

# Flags are paired off first, because at each one \X counts back through all the flags before it.
_CLUSTER = regex.compile(r"\p{Regional_Indicator}{2}(?=\p{Regional_Indicator})|\X")
# Each pattern ends where the next part would begin, and is searched for from the right.
_LINE = regex.compile(r"(?r)\n")
_BREAKS = (
    regex.compile(r"(?r)\n\n"),
    _LINE,
    regex.compile(r"""(?r)[.!?…]["'”’)]?\s|[。！？]"""),
    regex.compile(r"(?r)[^\S\u00a0\u202f]"),
)


def split(styled: Styled, limit: int, max_spans: int = 100) -> list[Styled]:
    """Cut into parts of at most `limit` UTF-16 units and `max_spans` spans, losing only white space at the cuts."""
    if limit < 2 or max_spans < 1:
        raise ValueError("A part needs room for one character (two units) and one span.")
    if utf16_length(styled.text) <= limit and len(styled.spans) <= max_spans:
        return [styled] if styled.text.strip() else []
    return list(_Splitter(styled, limit, max_spans).parts())


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class _Splitter:
    def __init__(self, styled: Styled, limit: int, max_spans: int) -> None:
        self._text = styled.text
        self._limit = limit
        self._max_spans = max_spans
        self._unreached = deque(styled.spans)
        self._reached: list[Span] = []
        self._units_before = [0, *accumulate(1 + (char > "\uffff") for char in self._text)]
        self._cluster_edges = {0, *accumulate(map(len, _CLUSTER.findall(self._text)))}

    def parts(self) -> Iterator[Styled]:
        start = self._skip_gap(0)
        while start < len(self._text):
            reach = self._reach(start)
            cut = reach if reach == len(self._text) else self._cut(start, reach)
            if words := self._text[start:cut].rstrip():
                yield self._part(start, start + len(words))
            start = self._skip_gap(cut)

    def _skip_gap(self, cut: int) -> int:
        """Pass the white space after a cut, but not the indentation of a line."""
        end = cut
        while end < len(self._text) and self._text[end].isspace() and end + 1 in self._cluster_edges:
            end += 1
        line = self._text.rfind("\n", max(cut - 1, 0), end) + 1
        return line if (line or not cut) and end - line < self._limit else end

    def _reach(self, start: int) -> int:
        """Find how far a part from `start` may go, and take in the spans up to there."""
        reach = bisect_right(self._units_before, self._units_before[start] + self._limit) - 1
        self._reached = [span for span in self._reached if span.end > start]
        while self._unreached and self._unreached[0].start < reach:
            if len(self._reached) >= self._max_spans and self._unreached[0].start > start:
                return self._unreached[0].start
            if (span := self._unreached.popleft()).end > start:
                self._reached.append(span)
        return reach

    def _cut(self, start: int, reach: int) -> int:
        blocks = [span for span in self._reached if span.kind == "pre"]
        whole = [block for block in blocks if self._fits(block)]
        for block in blocks:
            if block.start < reach < block.end:
                if block in whole and block.start > start:
                    return block.start
                if cut := self._last(_LINE, start, reach, whole):
                    return cut
        # A better kind of break is not worth leaving most of a message empty.
        earliest = start + (reach - start) // 3
        for pattern in _BREAKS:
            if cut := self._last(pattern, earliest, reach, whole):
                return cut
        return next((edge for edge in range(reach, start, -1) if edge in self._cluster_edges), reach)

    def _fits(self, span: Span) -> bool:
        return self._units_before[span.end] - self._units_before[span.start] <= self._limit

    def _last(self, pattern: regex.Pattern[str], earliest: int, reach: int, whole: Sequence[Span]) -> int | None:
        """Find the last break of a kind that lies within neither a cluster nor a block to be kept whole."""
        # The white space of a break is trimmed, so it may lie beyond the reach.
        for found in pattern.finditer(self._text, earliest, reach + len("\n\n")):
            cut = found.end()
            if (
                not self._text[reach:cut].strip()
                and cut in self._cluster_edges
                and not any(block.start < cut < block.end for block in whole)
            ):
                return cut
        return None

    def _part(self, start: int, end: int) -> Styled:
        text = self._text[start:end]
        clipped = (
            replace(span, start=max(span.start, start) - start, end=min(span.end, end) - start)
            for span in self._reached
            if span.start < end
        )
        # Only styles stacked on a single character can outnumber the allowance here. The innermost give way.
        return Styled(text, tuple(span for span in clipped if text[span.start : span.end].strip())[: self._max_spans])
