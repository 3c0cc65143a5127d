"""A copy of all that Troth holds of a person."""

import asyncio
import json
from collections.abc import Iterable
from datetime import datetime
from functools import partial
from itertools import islice
from typing import Any

from core.delivery.messages import File
from core.errors import Refusal
from core.memory.layers import LAYERS
from core.people.roles import Caller
from core.store import Store
from models.people import Person

AT_ONCE = 500  # entries of a long layer in one transaction, during which everyone else waits


async def copy_for(store: Store, caller: Caller, now: datetime) -> File:
    if caller.in_group:
        raise Refusal("That is private, so ask me in a direct chat.")

    def read_short() -> dict[str, list[Any]]:
        return {one.title: [] if one.is_long else list(one.export(caller, now)) for one in LAYERS.values()}

    layers = await store.run(read_short, durable=False)
    for layer in (one for one in LAYERS.values() if one.is_long):
        entries = iter(layer.export(caller, now))
        while some := await store.run(partial(_next, entries), durable=False):
            layers[layer.title] += some
    whole = {"exported_at": now} | dict(sorted(layers.items(), key=lambda layer: not layer[1]))  # the empty ones last
    text = await asyncio.to_thread(json.dumps, whole, default=datetime.isoformat, ensure_ascii=False, indent=2)
    data = text.encode(errors="backslashreplace")  # half a character, as a watched source may send, is spelt as JSON's
    return File(f"troth-{now:%Y-%m-%d}.json", "application/json", data)


def require_current(asked_by: Person, now_is: Person) -> None:
    """Call it in the transaction that hands a copy over."""
    if now_is.forgettings != asked_by.forgettings:
        raise Refusal("You had something forgotten while I made the copy, so I've thrown it away. Ask again.")


def _next(entries: Iterable[Any]) -> list[Any]:
    return list(islice(entries, AT_ONCE))
