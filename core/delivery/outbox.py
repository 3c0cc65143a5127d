"""The outbox: a message is queued in the same transaction as the thing it reports, and stays until delivered."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from cryptography.exceptions import InvalidTag
from peewee import Query

from core import events
from core.delivery import cards, chats, lanes
from core.delivery.cards import Face
from core.delivery.channel import Channel
from core.delivery.chats import Place
from core.delivery.errors import UnreachableError, WindowClosedError
from core.delivery.messages import Fate, File, Outgoing, Retry, Unconfirmed
from core.sweeper import purge, some
from models.delivery import Card, Outbox
from models.people import Chat, Person
from models.prepared import Prepared

DELIVERED = "delivered"
HELD = "held"  # the chat is unreachable; it goes out when someone there is heard from
FAILED = "failed"
UNSENT = (lanes.PENDING, HELD, FAILED)
UNDELIVERED = (*UNSENT, Fate.ACCEPTED)
KEPT = timedelta(days=7)
BOUNCES_WITHIN = timedelta(days=1)  # after which a relayed message is taken to have arrived
STUCK_AFTER, STUCK_FAILURES = timedelta(minutes=10), 5


@dataclass(frozen=True)
class Occurrence:
    """Marks a message as one firing of a schedule."""

    series: str
    due_at: datetime
    late_at: datetime  # if it is sent after this,
    late_note: str  # this is added


@dataclass(frozen=True)
class Message:
    text: str  # Markdown: pass anyone's words through `markdown.escape`
    face: Face | None = None
    reply_to: str | None = None
    replaces: str | None = None
    retires: str | None = None
    once: str | None = None  # of several messages with this key, only the first is queued; for notices
    occurrence: Occurrence | None = None
    prompted: bool = False  # it answers something that the person has just said
    envelope: str = ""
    file: File | None = None
    is_farewell: bool = False  # it confirms an opt-out, and so goes despite it


def post(
    place: Place, message: Message, now: datetime, *, person: Person | None = None, tried: Sequence[str] | None = None
) -> Outbox | None:
    """Queue a message. `person` is who may use its buttons.

    With `tried`, the chats that have failed it so far, it may go to another chat of theirs if this one fails.
    """
    if message.once is not None and _with_key.scalar(message.once):
        return None
    card = message.face and cards.create(place, message.face, person, prompted=message.prompted)
    buttons = message.face.buttons if message.face else ()
    occurrence, file = message.occurrence, message.file
    row = Outbox(
        key=place.key,
        channel=place.chat.channel,
        lane=f"{place.chat.id}:{place.thread}",
        chat=place.chat,
        thread=place.thread,
        card=card,
        once=message.once,
        series=occurrence and occurrence.series,
        due_at=occurrence and occurrence.due_at,
        recipient=None if tried is None else person,
        tried=" ".join(tried or ()),
        is_bulk=not message.prompted,
        created_at=now,
        file=file and file.data,
        content={
            "text": message.text,
            "labels": [button.label for button in buttons],
            "reply_to": message.reply_to,
            "replaces": message.replaces,
            "retires": message.retires,
            "envelope": message.envelope,
            "file": file and {"name": file.name, "media_type": file.media_type, "is_voice": file.is_voice},
            "is_farewell": message.is_farewell,
            "late": occurrence and {"at": occurrence.late_at.timestamp(), "note": occurrence.late_note},
        },
    )
    lanes.join(row, now)
    if message.prompted and row.ready_at is None:
        _bring_forward.run(place.chat.id, row.lane)
    row.save(force_insert=True)
    events.made("outbox", row.id)
    return row


def outgoing(row: Outbox, channel: Channel, now: datetime) -> Outgoing:
    """The message as it should read if it is sent at `now`. Raises a `SendError` if it may not be."""
    content, chat = row.content or {}, chats.get(row.chat_id)
    in_window, is_copy = channel.in_window(chat.heard_at, now), content.get("is_copy", False)
    if channel.window is not None:
        heard_at = chat.heard_at.timestamp() if chat.heard_at else 0
        attempt = {"at": now.timestamp(), "in_window": in_window, "heard_at": heard_at}
        row.change(content=content | {"attempt": attempt})
    if chat.opted_out and not content["is_farewell"]:
        raise UnreachableError("they have opted out of messages there")
    if not in_window and (is_copy or content["is_farewell"] or not channel.reaches_past_window):
        raise WindowClosedError(f"{channel.title} takes messages only for a while after they last wrote")
    text, late = content["text"], content["late"]
    if late and now.timestamp() >= late["at"]:
        text += f"\n\n{late['note']}"
    is_answered = is_copy and (row.card is None or row.card.content is None)
    labels = [] if is_answered else content["labels"]
    return Outgoing(
        row.id,
        Place(chat, row.thread).address,
        text,
        tuple((label, cards.button_id(row.card_id, index)) for index, label in enumerate(labels)),
        content["reply_to"],
        content["replaces"],
        content["retires"],
        content["envelope"],
        file_of(row),
        in_window,
        Retry(max(row.created_at, now - KEPT), _recent_refs(chat)) if row.attempts > 1 else None,
    )


def last_attempt(row: Outbox, now: datetime) -> dict[str, Any]:
    """When `outgoing` last made the message, whether that was within the window, and when the chat had been heard."""
    attempt: dict[str, Any] = readable(row, "content").get("attempt", {"at": now.timestamp(), "in_window": True})
    return attempt


def readable(row: Outbox, column: Literal["content", "refs"]) -> dict[str, Any]:
    """Empty if it is damaged, which must neither keep the row from being given up nor stall work on others."""
    try:
        return getattr(row, column) or {}
    except (InvalidTag, ValueError):
        return {}


def file_of(row: Outbox) -> File | None:
    about = (row.content or {}).get("file")
    return File(data=row.file or b"", **about) if about else None


def file_on_its_way(channel: str, message: str) -> File | None:
    row = Outbox.get_or_none(Outbox.id == message, Outbox.channel == channel)
    return file_of(row) if row and row.state in (lanes.PENDING, Fate.ACCEPTED, Fate.RELAYED) else None


def mark_delivered(row: Outbox, now: datetime) -> None:
    row.content = row.file = row.problem = row.recipient = None
    lanes.leave(row, DELIVERED, now)


def hold_copy(row: Outbox, now: datetime) -> Outbox:
    """Keep the whole of a message, with its buttons, for when its chat is next heard from."""
    content = row.content or {}
    copy = post(Place(row.chat, row.thread), Message(content["text"], file=file_of(row)), now)
    assert copy is not None
    copy.change(card=row.card_id, content=(copy.content or {}) | {"labels": content["labels"], "is_copy": True})
    lanes.leave(copy, HELD, now)
    return copy


def unconfirmed(channel: str) -> list[Unconfirmed]:
    rows = Outbox.select().where(Outbox.state == Fate.ACCEPTED, Outbox.channel == channel)
    return [
        Unconfirmed(row.id, entry["part"], ref, sent_at(entry))
        for row in rows.order_by(Outbox.created_at)
        for ref, entry in readable(row, "refs").items()
        if entry["fate"] == Fate.ACCEPTED
    ]


def sent_at(entry: dict[str, Any]) -> datetime:
    return datetime.fromtimestamp(entry["at"], UTC)


def redirect(row: Outbox, place: Place, now: datetime) -> None:
    """Queue an undelivered message in another chat of its recipient's instead."""
    content = row.content or {}
    face, occurrence = cards.face_of(row.card) if row.card else None, None
    if row.series and row.due_at:
        late = content["late"]
        occurrence = Occurrence(row.series, row.due_at, datetime.fromtimestamp(late["at"], UTC), late["note"])
    message = Message(content["text"], face, once=row.once, occurrence=occurrence, file=file_of(row))
    discard(row, now)
    post(place, message, now, person=row.recipient, tried=[*row.tried.split(), row.chat_id])


def withdraw(series: str, now: datetime) -> datetime | None:
    """Take back a schedule's undelivered messages, and return when the oldest was due. One on its way is let go."""
    rows = _unsent_of.rows(series)
    for row in rows:
        discard(row, now)
    return min((row.due_at for row in rows if row.due_at), default=None)


def forget(series: str, now: datetime) -> None:
    """Delete a schedule's messages, wherever they have got to."""
    for row in list(Outbox.select().where(Outbox.series == series)):
        discard(row, now)


def discard(row: Outbox, now: datetime) -> None:
    lanes.leave(row, FAILED, now)
    row.delete_instance()
    Card.delete().where(Card.id == row.card_id).execute()


def undelivered(series: Collection[str]) -> dict[str | None, Outbox]:
    rows = Outbox.select().where(Outbox.series.in_(series), Outbox.state.in_(UNDELIVERED))
    return {row.series: row for row in rows}


def reopen(chat: Chat, now: datetime) -> None:
    """A chat has been heard from, so send what was held for it."""
    if chat.opted_out:
        return
    if chat.unreachable:
        chat.change(unreachable=False)
    for row in _held.rows(chat.id):
        lanes.join(row, now)
        row.change(failures=0)


def count(state: str) -> int:
    return int(Outbox.select().where(Outbox.state == state).count())


def is_stuck(row: Outbox, now: datetime) -> bool:
    return row.failures >= STUCK_FAILURES and now - (row.due_at or row.created_at) >= STUCK_AFTER


def sweep(now: datetime) -> None:
    """Notices go stale. Anything else held stays until it arrives, and a refused reminder until it is deleted."""
    old = Outbox.created_at < now - KEPT
    purge(Outbox, Outbox.state == DELIVERED, old)
    for row in _sent_before(Fate.ACCEPTED, now - KEPT):
        row.delete_instance()
    for row in _sent_before(Fate.RELAYED, now - BOUNCES_WITHIN):
        mark_delivered(row, now)
    stale_notice = Outbox.state.in_([lanes.PENDING, HELD]) & Outbox.once.is_null(False) & Outbox.claim.is_null()
    for row in some(Outbox.select().where((Outbox.state == FAILED) | stale_notice, old, Outbox.series.is_null())):
        discard(row, now)


def _sent_before(state: Fate, moment: datetime) -> list[Outbox]:
    """A message may have been held for long before it was sent."""
    rows = _queued_before.rows(state, moment)
    return [row for row in rows if all(sent_at(entry) < moment for entry in readable(row, "refs").values())]


def _recent_refs(chat: Chat) -> frozenset[str]:
    rows = Outbox.select().where(Outbox.chat == chat, Outbox.refs.is_null(False)).order_by(Outbox.created_at.desc())
    return frozenset(ref for row in rows.limit(100) for ref in readable(row, "refs"))


@Prepared
def _bring_forward(chat: str, lane: str) -> Query:
    """What stands before an answer is as urgent as the answer."""
    waiting = (Outbox.lane == lane) & (Outbox.state == lanes.PENDING) & Outbox.claim.is_null()
    return Outbox.update(is_bulk=False).where(waiting, Outbox.is_bulk)


@Prepared
def _queued_before(state: Fate, moment: datetime) -> Query:
    return Outbox.select().where(Outbox.state == state, Outbox.created_at < moment)


@Prepared
def _with_key(once: str) -> Query:
    return Outbox.select(Outbox.id).where(Outbox.once == once)


@Prepared
def _unsent_of(series: str) -> Query:
    return Outbox.select().where(Outbox.series == series, Outbox.state.in_(UNSENT), Outbox.claim.is_null())


@Prepared
def _held(chat: str) -> Query:
    held = Outbox.select().where(Outbox.chat == chat, Outbox.state == HELD)
    return held.order_by(Outbox.created_at, Outbox.position)
