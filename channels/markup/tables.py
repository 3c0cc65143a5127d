"""Tables as aligned text, for a fixed-width font."""

from collections.abc import Sequence
from unicodedata import category, east_asian_width

# One long cell overhangs its column, so that it does not pad every other row.
_WIDEST_COLUMN = 40


def lay_out(rows: Sequence[Sequence[str]], rule: Sequence[str]) -> str:
    """Align rows of any length under the first. `rule` holds the cells of the Markdown rule, such as `--:`."""
    widths = [1] * max(map(len, rows))
    for row in rows:
        for column, cell in enumerate(row):
            widths[column] = max(widths[column], min(_width(cell), _WIDEST_COLUMN))
    alignments = [*rule, *[""] * len(widths)]
    header, *body = (" | ".join(map(_pad, row, widths, alignments)).rstrip() for row in rows)
    return "\n".join([header, "-+-".join("-" * width for width in widths), *body])


def _pad(cell: str, width: int, alignment: str) -> str:
    spare = width - _width(cell)
    before = 0
    if alignment.endswith(":"):
        before = spare // 2 if alignment.startswith(":") else spare
    return " " * before + cell + " " * (spare - before)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text if category(char) not in ("Mn", "Me", "Cf"))
