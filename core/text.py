"""Small things that every capability does with plain text."""

import re
import unicodedata
from collections.abc import Iterable

_WORD = re.compile(r"[^\W_]+")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def days_or_years(days: int) -> str:
    return counted(days // 365, "year") if days and days % 365 == 0 else counted(days, "day")


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def shorten(text: str, longest: int) -> str:
    """One line, for lists and labels."""
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1].rstrip() + "…"


def words_in(text: str) -> list[str]:
    """In lower case, without punctuation."""
    return _WORD.findall(text.casefold())


def unaccented(text: str) -> str:
    """In lower case too."""
    return unicodedata.normalize("NFKD", text.casefold()).translate(_ACCENTS)
