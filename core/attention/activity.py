"""Updates that nobody asked for just now. Each is kept here first, so holding one back loses nothing."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from core.delivery import outbox
from core.delivery.cards import Button, Face
from core.errors import Refusal
from core.memory import rights
from core.people.roles import Caller
from core.store import Topic, announce
from core.sweeper import hourly, purge
from models.attention import Activity
from models.delivery import Card, Outbox
from models.keys import keyring
from models.people import Person

KEY = "memory"
KEPT = timedelta(days=30)  # once told
MOST = 200  # for one person; past that the oldest go, the told ones first


class Mode(StrEnum):
    """By what right Troth speaks."""

    FOLLOW_UP = "Requested follow-up"
    SAFE_INITIATIVE = "Safe initiative"
    APPROVED = "You approved this"
    GRADUATED = "Previously approved"
    SUGGESTION = "Suggestion"


@dataclass(frozen=True)
class Update:
    headline: str  # a line of plain text, for lists and the briefing
    text: str  # Markdown
    mode: Mode
    why: str  # plain text
    buttons: Sequence[Button] = ()  # they may be shown more than once, so their handlers check what still stands
    asks: bool = False
    chat: str | None = None  # the id of the chat where it was asked for, if it was


def record(person: Person, subject: str, update: Update, now: datetime, *, pings: bool = True) -> Activity:
    """Without `pings`, it waits for the briefing or for /activity."""
    key = keyring.key_for(person.id, KEY)
    row = Activity.create(
        key=key, person=person, subject=subject, content=asdict(update), created_at=now, next_at=now if pings else None
    )
    theirs = Activity.select(Activity.id).where(Activity.person == person)
    for old in list(theirs.order_by(Activity.is_told, Activity.created_at.desc()).offset(MOST)):
        old.delete_instance()
    announce(Topic.ACTIVITY)
    return row


def update_of(row: Activity) -> Update:
    content = row.content
    content.update(mode=Mode(content["mode"]), buttons=[Button(**one) for one in content["buttons"]])
    return Update(**content)


def face_of(row: Activity, *more: Button) -> Face:
    update = update_of(row)
    return Face(update.headline, [*update.buttons, *more], subject=row.subject, asks=update.asks, prose=not update.asks)


def listed(caller: Caller) -> list[Activity]:
    """The unread first, and then the newest."""
    theirs = Activity.select().where(Activity.person == caller.person)
    return [] if caller.in_group else list(theirs.order_by(Activity.is_read, Activity.created_at.desc(), Activity.id))


def get(caller: Caller, row_id: str) -> Activity:
    row = Activity.get_or_none(Activity.id == row_id, Activity.person == caller.person)
    if row is None or caller.in_group:
        raise Refusal("That update is no longer there. /activity shows those that are.")
    return row


def untold(caller: Caller) -> list[Activity]:
    return sorted((row for row in listed(caller) if not row.is_told), key=lambda row: row.created_at)


def is_untold(subject: str) -> bool:
    return Activity.select().where(Activity.subject == subject, ~Activity.is_told).exists()


def mark_told(row: Activity) -> None:
    row.change(is_told=True, next_at=None)


def mark_read(rows: Sequence[Activity]) -> None:
    for row in rows:
        row.change(is_told=True, is_read=True, next_at=None)


def settle(subject: str) -> None:
    """The matter has been answered. Its updates stay to be looked at, without their buttons, and ping no more."""
    for row in list(Activity.select().where(Activity.subject == subject)):
        row.change(content=row.content | {"buttons": [], "asks": False}, is_told=True, is_read=True, next_at=None)


def withdraw(subject: str, now: datetime) -> None:
    """Nothing more is said of it, even if that was on its way."""
    Activity.delete().where(Activity.subject == subject).execute()
    unshown = Card.select(Card.id).where(Card.subject == subject, ~Card.prompted)
    for row in list(Outbox.select().where(Outbox.card.in_(unshown), Outbox.state.in_(outbox.UNSENT))):
        outbox.discard(row, now)


def drop(person: Person, is_unwanted: Callable[[Update], object]) -> None:
    """With the cards that have shown them, as those hold their headlines."""
    for row in list(Activity.select().where(Activity.person == person)):
        if is_unwanted(update_of(row)):
            Card.delete().where(Card.subject == row.subject, Card.person == person).execute()
            row.delete_instance()
            announce(Topic.ERASED)


@rights.forgotten.connect
def _forget(person: Person, spellings: re.Pattern[str]) -> None:
    drop(person, lambda update: spellings.search(f"{update.headline}\n{update.text}\n{update.why}"))


def reconsider(person: Person, now: datetime) -> None:
    """Their settings have changed, so what waits may go sooner."""
    Activity.update(next_at=now).where(Activity.person == person, Activity.next_at.is_null(False)).execute()
    announce(Topic.ACTIVITY)


@hourly
def sweep(now: datetime) -> None:
    purge(Activity, Activity.created_at < now - KEPT, Activity.is_told)
