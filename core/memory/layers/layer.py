"""What a table says of itself, so that it is exported and erased."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from core.people.roles import Caller
from models.agent import Agent
from models.people import Person

Export = Callable[[Caller, datetime], Iterable[dict[str, Any]]]
Erase = Callable[[Person, datetime], None]


@dataclass(frozen=True)
class Layer:
    title: str
    export: Export
    erase: Erase | str  # or why it stays
    is_long: bool = False  # its export is a generator that can be carried on in later transactions


def rows(owner: Any, *columns: str) -> Export:
    """These columns of each row whose `owner` is the person."""

    def export(caller: Caller, _: datetime) -> Iterable[dict[str, Any]]:
        for row in owner.model.select().where(owner == caller.person.id):
            yield {name: cell.name if isinstance(cell := getattr(row, name), Agent) else cell for name in columns}

    return export


def delete(owner: Any, *conditions: Any) -> Erase:
    return lambda person, _: owner.model.delete().where(owner == person.id, *conditions).execute()
