"""Finding all that holds some words, so that it can be forgotten.

A search ranks, and may miss or guess. This reads everything, private notes too, and even while memory is paused.
"""

from collections.abc import Callable
from datetime import datetime

from core.recall import sources, words
from core.recall.searching import Hit, Why
from core.recall.sources import Source
from core.store import Store
from models.agent import Exchange
from models.people import Person


def holding(text: str) -> Callable[[str], bool]:
    """A test for all of its telling words, in any order."""
    found = words.split(text)
    sought = {word.removesuffix("s") for word in set(found) - words.SMALL or found}
    return lambda other: bool(sought) and sought <= {word.removesuffix("s") for word in words.split(other)}


async def trace(store: Store, person: Person, text: str, now: datetime) -> list[Hit]:
    """Newest first. It reads a page at a time, so that nobody else waits."""
    holds = holding(text)
    found: list[tuple[datetime, Hit]] = []

    async def read(source: Source, after: int) -> int | None:
        items, end = await store.run(lambda: source.page(person, after, now), durable=False)
        found.extend((item.at, Hit(source.name, item.id, Why.WORDS, 0)) for item in items if holds(item.text))
        return end if items else None

    for source in sources.ALL.values():
        after: int | None = 0
        while after is not None:
            after = await read(source, after)
    return [hit for _, hit in sorted(found, reverse=True)]


def is_in_conversation(person: Person, text: str) -> bool:
    """The recent conversation has things that history leaves out, and a guest has nothing else."""
    holds, exchanges = holding(text), Exchange.select().where(Exchange.person == person)
    return any(holds(one["content"] or "") for exchange in exchanges for one in exchange.messages)
