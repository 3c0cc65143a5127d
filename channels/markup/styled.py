"""Text and its styles, held apart so that no platform has markup to parse."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["bold", "italic", "strikethrough", "code", "pre", "text_link", "blockquote"]


@dataclass(frozen=True, slots=True)
class Span:
    """A style on `text[start:end]`. Offsets count code points."""

    kind: Kind
    start: int
    end: int
    url: str | None = None
    language: str | None = None


@dataclass(frozen=True, slots=True)
class Styled:
    """Spans are in order of their start, outer before inner, and never overlap in part."""

    text: str
    spans: tuple[Span, ...] = ()

    def plain(self) -> str:
        """Return the text with each link's address spelled out after its label."""
        pieces = []
        done = 0
        for span in self.spans:
            if span.url and self.text[span.start : span.end] not in (span.url, span.url.removeprefix("mailto:")):
                pieces.append(f"{self.text[done : span.end]} ({span.url})")
                done = span.end
        return "".join(pieces) + self.text[done:]
