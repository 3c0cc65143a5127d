"""Emphasis, code and links within one block."""

import re
from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from channels.markup.styled import Kind
from channels.markup.writer import Style, Styles, printable

_EMPHASIS: dict[str, Kind] = {"strong_open": "bold", "em_open": "italic", "s_open": "strikethrough"}
# Other schemes can act for the reader: tg:// joins chats and sets proxies.
_LINKABLE = re.compile(r"(?ai:https?://[^/?#\s]|mailto:)\S+")

Piece = tuple[str, Styles]


def pieces(tokens: Sequence[Token], styles: Styles) -> Iterator[Piece]:
    """Yield the text of inline tokens, each piece with `styles` and those it adds to them."""
    outer: list[Styles] = []
    links: list[int] = []
    for index, token in enumerate(tokens):
        match token.type:
            case "link_open":
                links.append(index)
            case "link_close":
                opening = links.pop()
                if not links:
                    yield from _link(tokens[opening], tokens[opening + 1 : index], styles)
            case _ if links:
                pass  # a label waits for the end of its link
            case "strong_open" | "em_open" | "s_open":
                outer.append(styles)
                styles = within(styles, Style(_EMPHASIS[token.type]))
            case "strong_close" | "em_close" | "s_close":
                styles = outer.pop()
            case _:
                yield from _leaf(token, styles)


def within(styles: Styles, style: Style) -> Styles:
    """Add a style, unless one of its kind already applies: Telegram refuses quotes in quotes and links in links."""
    return styles if _has(styles, style.kind) else (*styles, style)


def _has(styles: Styles, kind: Kind) -> bool:
    return any(style.kind == kind for style in styles)


def _leaf(token: Token, styles: Styles) -> Iterator[Piece]:
    match token.type:
        case "softbreak" | "hardbreak":
            yield "\n", styles
        case "image":
            yield from _link(token, token.children or (), styles)
        case "code_inline" if not _has(styles, "text_link"):
            # Telegram combines code with neither emphasis, which gives way to it, nor a link, which does not.
            yield token.content, (*(style for style in styles if style.kind == "blockquote"), Style("code"))
        case _:
            yield token.content, styles


def _link(token: Token, label_tokens: Sequence[Token], styles: Styles) -> Iterator[Piece]:
    address = printable(str(token.attrs.get("href") or token.attrs.get("src") or ""))
    linked = bool(_LINKABLE.fullmatch(address)) and not _has(styles, "text_link")
    label_styles = (*styles, Style("text_link", url=address)) if linked else styles
    label = list(pieces(label_tokens, label_styles))
    words = printable("".join(text for text, _ in label)).strip()
    yield from label if words else [(address, label_styles)]
    if words and not linked and address not in ("", words):
        yield f" ({address})", styles
    if title := token.attrs.get("title"):
        yield f" ({title})", styles
