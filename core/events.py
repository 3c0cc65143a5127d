"""What Troth does, as events with named fields: ids, counts and times. The log writes them, and the metrics count them.

A worker says which row it is `working_on`, and every line that is logged on the way bears that row's ids.
"""

import json
import logging
import re
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from core.store import after_commit

log = logging.getLogger(__name__)
_BARE = re.compile(r"[\w.,:/+-]+", re.ASCII)
_ids: ContextVar[dict[str, str] | None] = ContextVar("ids", default=None)


class Kind(StrEnum):
    RECEIVED = "received"
    TURN = "turn"
    MODEL = "model"
    STEP = "step"  # of a run
    RUN = "run"  # has ended
    SEND = "send"


@dataclass(frozen=True)
class Event:
    kind: Kind
    fields: Mapping[str, Any]

    def __str__(self) -> str:
        return f"{self.kind}{pairs(self.fields)}"


listeners: list[Callable[[Event], None]] = []


def note(kind: Kind, level: int = logging.INFO, **fields: Any) -> None:
    """A field that is None is left out."""
    event = Event(kind, {**at_hand(), **{name: value for name, value in fields.items() if value is not None}})
    log.log(level, event)
    for listener in listeners:
        listener(event)


def working_on(**ids: str) -> None:
    """For the rest of this asyncio task."""
    _ids.set(ids)


def at_hand() -> Mapping[str, str]:
    return _ids.get() or {}


def made(name: str, row_id: str) -> None:
    """From inside a lease's transaction: if it commits, the work at hand has made this row."""
    if (ids := _ids.get()) is not None:
        after_commit(lambda: ids.update({name: f"{ids[name]},{row_id}" if name in ids else row_id}))


def pairs(fields: Mapping[str, Any]) -> str:
    """As ` name=value`, quoted where need be, so that no value can break the line or pass for another field."""
    return "".join(f" {name}={_quoted(str(value))}" for name, value in fields.items())


def _quoted(text: str) -> str:
    return text if _BARE.fullmatch(text) else json.dumps(text, ensure_ascii=False)
