"""Free Markdown as separate entries: a paragraph, a row of a table, or an item of a list with all that is under it."""

import re
from collections import Counter
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from core.errors import Refusal
from core.importing.files import DEEPEST, TOO_DEEP

_BLOCKS = MarkdownIt("commonmark", {"html": False, "maxNesting": DEEPEST + 3}).enable("table")
_BLOCKS.disable(["code", "reference", "inline"])
_INLINE = MarkdownIt("commonmark", {"html": False, "maxNesting": 5})
_LONGEST_STYLED = 4_000  # the marks in a longer run of text are left in, as reading them can take minutes
_UNSEEN = re.compile(r"(?s)\A---\n\w+:.*?\n---\n|<!--(?:(?!<!--).)*?-->")  # front matter, and comments
_PROMOTION = re.compile(r" ?\[score=[^\[\]]*\]")
_BLANK = re.compile(r"(?:[^:]{1,60}:)? ?(?:\([^()\d]*\))?")  # "Name: (your name)"
_BOILERPLATE = re.compile(
    r"Information about the user to help personalize|Edit this file to customize nanobot"
    r"|This file (?:stores important information that should|is automatically updated by nanobot)"
    r"|Learn about the person you.re helping|The more you know, the better you can help"
)
_TITLE = re.compile(  # of a file, or of a part that says nothing about what is in it
    r"(?i)(?:user|memory)\.md\b.*|(?:long-term )?memory|user profile|\d{4}-\d\d-\d\d|promoted from short-term .*"
)
UNFILLED, CODE = "unfilled or boilerplate", "code"


def entries(text: str, left_out: Counter[str], *, is_form: bool = False) -> Iterator[tuple[int, str]]:
    """Each with its line, and led by its headings, without which "Casual" would mean nothing."""
    text = text.replace("\xa0", " ")  # as pasted from a page; after a dash it would not begin a list item
    tokens = _BLOCKS.parse(_UNSEEN.sub(lambda found: "\n" * found[0].count("\n"), text))
    if any(token.level > DEEPEST for token in tokens):  # the parser would drop the rest
        raise Refusal(TOO_DEEP)
    left_out[CODE] += sum(token.type == "fence" for token in tokens)
    lead, headings = "", dict[str, str]()  # by tag
    columns: list[str] = []
    blocks = _blocks(tokens)
    for index, (opening, parts) in enumerate(blocks):
        following = blocks[index + 1][0] if index + 1 < len(blocks) else None
        lead = lead if opening.type == "list_item_open" else ""
        words = _joined([_ticked(part) for part in parts if not (is_form and part.startswith("[ ]"))])
        if opening.type == "heading_open":
            headings = {tag: above for tag, above in headings.items() if tag < opening.tag}
            headings[opening.tag] = "" if _TITLE.fullmatch(words) else words[:100]
            is_bare = following is None or (following.type == opening.type and following.tag <= opening.tag)
            if is_bare and not is_form and len(headings[opening.tag].split()) > 2:  # "## Allergic to penicillin"
                yield _line_of(opening), words
            else:
                left_out[UNFILLED] += is_bare
        elif opening.type == "thead_open":
            columns = parts
        elif opening.tag == "p" and re.fullmatch(r".{1,100}:", words) and following and following.tag == "li":
            lead = words
        elif _BLANK.fullmatch(words) or _BOILERPLATE.match(words):
            left_out[UNFILLED] += 1
        else:
            if opening.type == "tr_open":
                words = "; ".join(f"{name}: {cell}" for name, cell in zip(columns, parts, strict=False) if cell)
            context = [f"{one.rstrip(':')}:" for one in (*headings.values(), lead) if one]
            yield _line_of(opening), " ".join([*context, words])


def _line_of(opening: Token) -> int:
    return (opening.map or [0])[0] + 1


def _blocks(tokens: list[Token]) -> list[tuple[Token, list[str]]]:
    """Each entry's opening token, with the runs of text inside it."""
    blocks: list[tuple[Token, list[str]]] = []
    for token in tokens:
        is_row = token.type == "tr_open" and token.level == 2 and blocks[-1][0].type != "thead_open"
        is_part = token.level == 1 and token.tag in ("li", "thead", "tbody")
        if token.nesting == 1 and (token.level == 0 or is_row or is_part):
            blocks.append((token, []))
        elif token.type == "inline":
            blocks[-1][1].append(_plain(token.content))
    return [block for block in blocks if block[1]]


def _plain(text: str) -> str:
    if len(text) > _LONGEST_STYLED:
        return " ".join(text.split())
    pieces, address = [], ""
    for token in _INLINE.parseInline(text)[0].children or ():
        if token.type == "link_open":
            address = f" ({token.attrs['href']})" * (token.markup != "autolink")
        pieces.append(address if token.type == "link_close" else " " if token.type.endswith("break") else token.content)
    return " ".join(_PROMOTION.sub("", "".join(pieces)).split())


def _ticked(part: str) -> str:
    return re.sub(r"^\[ \] ", "To do: ", re.sub(r"^\[[xX]\] ", "✓ ", part))


def _joined(parts: list[str]) -> str:
    said = list(filter(None, parts))
    return " ".join([*(part if part.endswith((":", ".", "!", "?")) else f"{part};" for part in said[:-1]), *said[-1:]])
