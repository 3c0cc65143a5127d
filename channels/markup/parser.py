"""markdown-it, adjusted wherever it would discard something that was written."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph, table

_CELL_BORDER = re.compile(r"(?<!\\)\|")


class _Parser(MarkdownIt):
    """Hands addresses over as written. The renderer decides which become links, and shows the rest."""

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return True

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url

    def normalizeLinkText(self, link: str) -> str:  # noqa: N802
        return link


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read as a paragraph what lies just short of the nesting limit, past which markdown-it skips text."""
    levels_per_list = 2
    return state.level + levels_per_list >= state.md.options.maxNesting and paragraph(state, start, end, silent)


def _ragged_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a table as one token with the source of every cell. The stock rule drops cells beyond the header's."""
    if not table(state, start, end, silent=True):
        return False
    if silent:
        return True
    stop = start + 2
    while stop < end and state.sCount[stop] >= state.blkIndent and "|" in _line(state, stop):
        stop += 1
    header, rule, *body = (_cells(_line(state, number)) for number in range(start, stop))
    token = state.push("table", "table", 0)
    token.map = [start, stop]
    token.meta = {"rows": [header, *body], "rule": rule}
    state.line = stop
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _cells(row: str) -> list[str]:
    cells = _CELL_BORDER.split(row.strip().removeprefix("|"))
    if not cells[-1]:
        cells.pop()
    return [cell.strip().replace("\\|", "|") for cell in cells]


# Without the rule for references, "[1]: address" stays in the text whether or not anything refers to it.
PARSER = _Parser("commonmark", {"html": False}).enable(["strikethrough", "table"]).disable("reference")
PARSER.block.ruler.at("table", _ragged_table, {"alt": ["paragraph"]})
PARSER.block.ruler.before("table", "too_deep", _too_deep)
