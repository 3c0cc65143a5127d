"""Imported memory, which came without consent and may be about anyone.

It is no source for recall or for any prompt. An entry becomes a note when its one reviewer keeps it.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Any
from zoneinfo import ZoneInfo

from peewee import fn

from core.errors import Refusal
from core.importing.found import Entry
from core.memory import rights, values
from core.notes import notes
from core.people.roles import Caller
from core.recall import choices
from core.schedule import upkeep
from core.store import Topic, announce
from core.sweeper import some
from models.importing import Staged
from models.keys import keyring
from models.people import Chat, Person

MOST = notes.MOST
AT_ONCE = 500  # kept in one transaction, during which everyone else waits
WAITS = timedelta(days=90)
UNDO_WITHIN = timedelta(days=1)
REMEMBERED = timedelta(days=365)  # that an entry was reviewed


class State(StrEnum):
    WAITING = "unconfirmed"
    KEPT = "kept"
    DISCARDED = "discarded"


def fingerprint(entry: Entry) -> str:
    return keyring.digest(" ".join(entry.text.casefold().split()))


def known(person: Person, digests: Sequence[str], *, again: bool) -> set[str]:
    rows = Staged.select(Staged.digest).where(Staged.person == person, Staged.digest.in_(list(digests)))
    return {row.digest for row in (rows.where(Staged.state != State.DISCARDED) if again else rows)}


def stage(person: Person, peer: str, entries: Sequence[Entry], now: datetime) -> None:
    key = keyring.key_for(person.id, values.KEY)
    last = highest(person)
    for number, entry in enumerate(entries, start=last + 1):
        Staged.create(
            key=key,
            person=person,
            number=number,
            digest=fingerprint(entry),
            state=State.WAITING,
            content={"text": entry.text, "source": f"{peer}, {entry.file}:{entry.line}", "day": entry.day},
            expires_at=now + WAITS,
        )


def count(person: Person) -> int:
    return int(_of(person, State.WAITING).count())


def waiting(caller: Caller, most: int, skip: int = 0, *, first: int = 0, last: int = 2**31 - 1) -> list[Staged]:
    choices.require_own(caller)
    return list(_of(caller.person, State.WAITING).where(Staged.number.between(first, last)).limit(most).offset(skip))


def highest(person: Person) -> int:
    return int(Staged.select(fn.MAX(Staged.number)).where(Staged.person == person).scalar() or 0)


def keep(caller: Caller, ids: Sequence[str], zone: ZoneInfo, now: datetime) -> list[Staged]:
    """The words move to the note, so that deleting it leaves no copy here."""
    rows = _still_waiting(caller, ids)
    for row in rows:
        content, at = row.content or {}, now
        with suppress(ValueError):
            at = min(now, datetime.combine(date.fromisoformat(content["day"]), time(12), zone))
        note = notes.add(caller, content.pop("text"), at, by_agent=True)
        row.change(state=State.KEPT, content=content | {"note": note.id}, expires_at=now + UNDO_WITHIN)
    return rows


def discard(caller: Caller, ids: Sequence[str], now: datetime) -> list[Staged]:
    rows = _still_waiting(caller, ids)
    for row in rows:
        row.change(state=State.DISCARDED, expires_at=now + UNDO_WITHIN)
    return rows


def discard_all(caller: Caller, last: int, now: datetime) -> int:
    """For good, up to the number that the question counted."""
    choices.require_own(caller)
    theirs = (Staged.person == caller.person) & (Staged.state == State.WAITING) & (Staged.number <= last)
    return _blank(theirs, now, state=State.DISCARDED)


def undo(caller: Caller, ids: Sequence[str], now: datetime) -> int:
    choices.require_own(caller)
    restored = 0
    for row in list(_of(caller.person, State.KEPT, State.DISCARDED).where(Staged.id.in_(list(ids)))):
        content = row.content or {}
        for note in notes.SOURCE.some(caller.person, [content.pop("note")], now) if "note" in content else ():
            content["text"] = note.text
            notes.delete(caller, note.id)
        if "text" in content:
            row.change(state=State.WAITING, content=content, expires_at=now + WAITS)
            restored += 1
    if not restored:
        raise Refusal("It's too late to undo that.")
    return restored


def sweep(now: datetime) -> None:
    if rows := some(Staged.select(Staged.id).where(Staged.expires_at < now)):
        expired = Staged.id.in_([row.id for row in rows])
        Staged.delete().where(expired, (Staged.state == State.WAITING) | Staged.content.is_null()).execute()
        _blank(expired, now)


@rights.forgotten.connect
def _forget(person: Person, pattern: re.Pattern[str]) -> None:
    for row in list(Staged.select().where(Staged.person == person, Staged.content.is_null(False))):
        if pattern.search((row.content or {}).get("text", "")):
            row.change(state=State.DISCARDED, content=None)
            announce(Topic.ERASED)


@upkeep.merged.connect
def _after_merge(owner: Person | Chat, _: datetime) -> None:
    rows = list(Staged.select().where(Staged.person == owner.id).order_by(Staged.key, Staged.number))
    if len({row.number for row in rows}) < len(rows):
        for number, row in enumerate(rows, start=1):
            row.change(number=number)


def _of(person: Person, *states: State) -> Any:
    return Staged.select().where(Staged.person == person, Staged.state.in_(states)).order_by(Staged.number)


def _still_waiting(caller: Caller, ids: Sequence[str]) -> list[Staged]:
    choices.require_own(caller)
    if not (rows := list(_of(caller.person, State.WAITING).where(Staged.id.in_(list(ids))))):
        raise Refusal("That is not waiting for review. /imported review shows what is.")
    return rows


def _blank(which: Any, now: datetime, **more: object) -> int:
    announce(Topic.ERASED)
    return int(Staged.update(content=None, expires_at=now + REMEMBERED, **more).where(which).execute())
