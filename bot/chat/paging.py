"""Long lists, a page at a time."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from bot.chat.capability import button
from core.delivery.cards import Button

T = TypeVar("T")
SIZE = 8


class Page:
    def __init__(self, total: int, wanted: int) -> None:
        self.last = max(1, -(-total // SIZE))
        self.number = max(1, min(wanted, self.last))
        self.rows = slice((self.number - 1) * SIZE, self.number * SIZE)
        self.label = f" (page {self.number} of {self.last}, {total:,} in all)" if self.last > 1 else ""

    def numbered(self, items: Iterable[T]) -> list[tuple[int, T]]:
        """This page's, each with its place in the whole list."""
        return list(enumerate(items, start=1))[self.rows]

    def buttons(self, action: str, **args: object) -> list[Button]:
        turns = [("Previous", self.number - 1), ("Next", self.number + 1)]
        return [button(label, action, page=page, **args) for label, page in turns if 1 <= page <= self.last]


def bullets(lines: Sequence[str], most: int) -> list[str]:
    """For a list inside another message, which has no pages."""
    return [f"- {line}" for line in lines[:most]] + [f"- and {len(lines) - most:,} more"] * (len(lines) > most)
