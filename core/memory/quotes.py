"""One sentence can state several values, and each keeps it as its quote. A value that goes must leave them all."""

import re
from collections import defaultdict
from collections.abc import Iterable

from core.memory import spellings
from core.store import Topic, announce
from models.memory import Value


def delete_values(rows: Iterable[Value]) -> None:
    """For whatever reason they go: forgotten, replaced, expired, or left without a field."""
    gone = defaultdict[str, list[str]](list)
    for row in list(rows):
        gone[row.person_id] += [row.content["value"], row.content["quote"]]
        row.delete_instance()
        announce(Topic.ERASED)
    for person_id, texts in gone.items():
        cut(person_id, spellings.of(texts))


def cut(person_id: str, unwanted: re.Pattern[str]) -> None:
    """Of each quote that has this, leave only its own value, as it was written."""
    for row in list(Value.select().where(Value.person == person_id)):
        content = row.content
        if unwanted.search(quote := content["quote"]):
            own = re.search(re.escape(content["value"]), quote, re.IGNORECASE)
            left = f"{'… ' * (own.start() > 0)}{own[0]}{' …' * (own.end() < len(quote))}" if own else "…"
            row.change(content=content | {"quote": left})
