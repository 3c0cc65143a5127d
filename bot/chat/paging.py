"""Long lists, a page at a time."""

from bot.chat.capability import button
from core.delivery.cards import Button

SIZE = 8


class Page:
    def __init__(self, total: int, wanted: int) -> None:
        self.last = max(1, -(-total // SIZE))
        self.number = max(1, min(wanted, self.last))
        self.rows = slice((self.number - 1) * SIZE, self.number * SIZE)
        self.label = f" (page {self.number} of {self.last})" if self.last > 1 else ""

    def buttons(self, action: str, **args: object) -> list[Button]:
        turns = [("Previous", self.number - 1), ("Next", self.number + 1)]
        return [button(label, action, page=page, **args) for label, page in turns if 1 <= page <= self.last]
