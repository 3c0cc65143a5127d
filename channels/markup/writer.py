"""Building styled text from left to right."""

import re
from typing import NamedTuple

from channels.markup.styled import Kind, Span, Styled

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def printable(text: str) -> str:
    """Return the text without what could command a terminal or fail to encode."""
    return _SURROGATE.sub("\ufffd", _CONTROL.sub("", text))


class Style(NamedTuple):
    kind: Kind
    url: str | None = None
    language: str | None = None


Styles = tuple[Style, ...]
"""The styles on a piece of text, outermost first."""


class Writer:
    """Joins pieces of text. A span runs for as long as successive pieces share its style, so spans always nest."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._styles: Styles = ()
        self._starts: list[int] = []
        self._closed: list[Span] = []

    def __len__(self) -> int:
        return self._length

    def write(self, text: str, styles: Styles = ()) -> None:
        if text := printable(text):
            self._restyle(styles)
            self._pieces.append(text)
            self._length += len(text)

    def separate(self, gap: str, upcoming: Styles) -> None:
        """Write a gap in the styles that the text on both sides of it has."""
        self.write(gap, upcoming[: self._shared(upcoming)])

    def finish(self) -> Styled:
        self._restyle(())
        text = "".join(self._pieces)
        # Inner spans close first, so reversing puts the outer one first among spans of the same extent.
        spans = [span for span in reversed(self._closed) if not text[span.start : span.end].isspace()]
        return Styled(text, tuple(sorted(spans, key=lambda span: span.start)))

    def _shared(self, styles: Styles) -> int:
        count = 0
        while count < min(len(styles), len(self._styles)) and styles[count] == self._styles[count]:
            count += 1
        return count

    def _restyle(self, styles: Styles) -> None:
        shared = self._shared(styles)
        for kind, url, language in reversed(self._styles[shared:]):
            self._closed.append(Span(kind, self._starts.pop(), self._length, url, language))
        self._starts += [self._length] * (len(styles) - shared)
        self._styles = styles
