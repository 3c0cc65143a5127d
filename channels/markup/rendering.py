"""Markdown's blocks, laid out as lines of a chat message."""

import re
from dataclasses import dataclass

from markdown_it.token import Token

from channels.markup import inline, tables
from channels.markup.parser import PARSER
from channels.markup.styled import Styled
from channels.markup.writer import Style, Styles, Writer

_LINE_ENDING = re.compile(r"\r\n?")
_LANGUAGE = re.compile(r"[\w+#.-]{1,32}", re.ASCII)
_BULLET = "• "
_RULE = "———"


def render(markdown: str) -> Styled:
    """Turn CommonMark, with strikethrough and tables, into text and spans. Raw HTML is text like any other."""
    # The parser would show NUL as U+FFFD. As another control it is dropped with the rest.
    source = _LINE_ENDING.sub("\n", markdown).replace("\x00", "\x01")
    page = _Page(source)
    for token in PARSER.parse(source):
        page.add(token)
    return page.writer.finish()


@dataclass(frozen=True, slots=True)
class _Container:
    styles: Styles = ()
    indent: str = ""


class _Page:
    def __init__(self, source: str) -> None:
        self.writer = Writer()
        self._lines = source.split("\n")
        self._containers = [_Container()]
        self._numbers: list[tuple[int, int]] = []  # of each open numbered list: its first number, and its next
        self._markers = ""  # of list items that have no text yet, with the indentation before them
        self._gap = "\n"

    def add(self, token: Token) -> None:
        # Blocks stand as far apart as they did in the source: one line or two.
        if token.map and not self._lines[token.map[0] - 1].strip("> \t"):
            self._gap = "\n\n"
        if token.nesting > 0:
            self._containers.append(self._open(token))
        elif token.nesting < 0:
            self._close(token)
        else:
            self._leaf(token)

    @property
    def _here(self) -> _Container:
        return self._containers[-1]

    def _open(self, token: Token) -> _Container:
        styles, indent = self._here.styles, self._here.indent
        match token.type:
            case "heading_open":
                styles = inline.within(styles, Style("bold"))
            case "blockquote_open":
                styles = inline.within(styles, Style("blockquote"))
            case "ordered_list_open":
                first = int(token.attrs.get("start", 1))
                self._numbers.append((first, first))
            case "list_item_open":
                marker = f"{self._number(int(token.info))}{token.markup} " if token.info else _BULLET
                self._markers = (self._markers or indent) + marker
                indent += " " * len(marker)
        return _Container(styles, indent)

    def _number(self, written: int) -> int:
        """Count on through "1. 1. 1.", but keep any other number: it may be a year or a score."""
        first, following = self._numbers[-1]
        number = following if written == first else written
        self._numbers[-1] = first, number + 1
        return number

    def _close(self, token: Token) -> None:
        if token.type == "ordered_list_close":
            self._numbers.pop()
        elif token.type == "list_item_close":
            self._flush_markers()
        self._containers.pop()

    def _leaf(self, token: Token) -> None:
        match token.type:
            case "inline":
                self._prose(list(inline.pieces(token.children or (), self._here.styles)))
            case "hr":
                self._prose([(_RULE, self._here.styles)])
            case "table":
                rows = [[_cell(source) for source in row] for row in token.meta["rows"]]
                self._verbatim(tables.lay_out(rows, token.meta["rule"]))
            case _:
                self._code(token.content.strip("\n"), token.info.strip())

    def _code(self, code: str, info: str) -> None:
        language = _LANGUAGE.fullmatch(info) if code.strip() else None
        if info and not language:  # a file name, or text that began on the line of the fence
            self._prose([(info, self._here.styles)])
        self._verbatim(code, info if language else None)

    def _prose(self, pieces: list[inline.Piece]) -> None:
        if not any(text for text, _ in pieces):
            return
        indent = self._here.indent
        self._start_line(self._markers or indent)
        for text, styles in pieces:
            self.writer.write(text.replace("\n", "\n" + indent), styles)

    def _verbatim(self, text: str, language: str | None = None) -> None:
        """Write a block at the margin even within a list, so that it can be copied as it is."""
        if text.strip():
            self._flush_markers()
            self._start_line("")
            self.writer.write(text, (*self._here.styles, Style("pre", language=language)))

    def _flush_markers(self) -> None:
        if self._markers:
            self._start_line(self._markers.rstrip())

    def _start_line(self, lead: str) -> None:
        quote = tuple(style for style in self._here.styles if style.kind == "blockquote")
        if len(self.writer):
            self.writer.separate(self._gap, quote)
        self.writer.write(lead, quote)
        self._markers, self._gap = "", "\n"


def _cell(source: str) -> str:
    writer = Writer()
    for text, styles in inline.pieces(PARSER.parseInline(source)[0].children or (), ()):
        writer.write(text, styles)
    return " ".join(writer.finish().plain().split())
