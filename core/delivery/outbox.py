"""The outbox: a message is queued in the same transaction as the thing it reports, and stays until delivered."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from core.delivery import cards, chats, lanes
from core.delivery.cards import Face
from core.delivery.chats import Place
from core.delivery.messages import Outgoing
from models.delivery import Card, Outbox
from models.people import Chat, Person

DELIVERED = "delivered"
HELD = "held"  # the chat is unreachable; it goes out when someone there is heard from
FAILED = "failed"
UNDELIVERED = (lanes.PENDING, HELD, FAILED)
KEPT = timedelta(days=7)
STUCK_AFTER = timedelta(minutes=10)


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


def post(
    place: Place, message: Message, now: datetime, *, person: Person | None = None, tried: Sequence[str] | None = None
) -> None:
    """Queue a message. `person` is who may use its buttons.

    With `tried`, the chats that have failed it so far, it may go to another chat of theirs if this one fails.
    """
    if message.once is not None and Outbox.select().where(Outbox.once == message.once).exists():
        return
    card = message.face and cards.create(place, message.face, person, prompted=message.prompted)
    buttons = message.face.buttons if message.face else ()
    occurrence = message.occurrence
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
        created_at=now,
        content={
            "text": message.text,
            "labels": [button.label for button in buttons],
            "reply_to": message.reply_to,
            "replaces": message.replaces,
            "retires": message.retires,
            "late": occurrence and {"at": occurrence.late_at.timestamp(), "note": occurrence.late_note},
        },
    )
    lanes.join(row, now)
    row.save(force_insert=True)


def outgoing(row: Outbox, now: datetime) -> Outgoing:
    """The message as it should read if it is sent at `now`."""
    content = row.content or {}
    text, late = content["text"], content["late"]
    if late and now.timestamp() >= late["at"]:
        text += f"\n\n{late['note']}"
    buttons = tuple((label, cards.button_id(row.card_id, index)) for index, label in enumerate(content["labels"]))
    address = Place(chats.get(row.chat_id), row.thread).address
    return Outgoing(address, text, buttons, content["reply_to"], content["replaces"], content["retires"])


def mark_delivered(row: Outbox, ref: str, now: datetime) -> None:
    if row.card_id is not None:
        Card.update(ref=ref, shown_at=now).where(Card.id == row.card_id).execute()
    row.content = row.problem = row.recipient = None
    lanes.leave(row, DELIVERED, now)


def redirect(row: Outbox, place: Place, now: datetime) -> None:
    """Queue an undelivered message in another chat of its recipient's instead."""
    content = row.content or {}
    face, occurrence = cards.face_of(row.card) if row.card else None, None
    if row.series and row.due_at:
        late = content["late"]
        occurrence = Occurrence(row.series, row.due_at, datetime.fromtimestamp(late["at"], UTC), late["note"])
    message = Message(content["text"], face, once=row.once, occurrence=occurrence)
    discard(row, now)
    post(place, message, now, person=row.recipient, tried=[*row.tried.split(), row.chat_id])


def withdraw(series: str, now: datetime) -> datetime | None:
    """Take back a schedule's undelivered messages, and return when the oldest was due. One on its way is let go."""
    rows = list(Outbox.select().where(Outbox.series == series, Outbox.state.in_(UNDELIVERED), Outbox.claim.is_null()))
    for row in rows:
        discard(row, now)
    return min((row.due_at for row in rows if row.due_at), default=None)


def discard(row: Outbox, now: datetime) -> None:
    lanes.leave(row, FAILED, now)
    row.delete_instance()
    Card.delete().where(Card.id == row.card_id).execute()


def undelivered(series: Collection[str]) -> dict[str | None, Outbox]:
    rows = Outbox.select().where(Outbox.series.in_(series), Outbox.state.in_(UNDELIVERED))
    return {row.series: row for row in rows}


def reopen(chat: Chat, now: datetime) -> None:
    """A chat has been heard from, so send what was held for it."""
    if not chat.unreachable:
        return
    chat.change(unreachable=False)
    held = Outbox.select().where(Outbox.chat == chat, Outbox.state == HELD)
    for row in list(held.order_by(Outbox.created_at, Outbox.position)):
        lanes.join(row, now)
        row.change(failures=0)


def count(state: str) -> int:
    return int(Outbox.select().where(Outbox.state == state).count())


def is_stuck(row: Outbox, now: datetime) -> bool:
    return row.failures >= 5 and now - (row.due_at or row.created_at) >= STUCK_AFTER


def any_stuck(now: datetime) -> bool:
    return any(is_stuck(row, now) for row in Outbox.select().where(Outbox.state == lanes.PENDING, Outbox.failures > 0))


def sweep(now: datetime) -> None:
    """Notices go stale. Anything else held stays until it arrives, and a refused reminder until it is deleted."""
    old = Outbox.created_at < now - KEPT
    Outbox.delete().where(Outbox.state == DELIVERED, old).execute()
    stale_notice = Outbox.state.in_([lanes.PENDING, HELD]) & Outbox.once.is_null(False) & Outbox.claim.is_null()
    for row in list(Outbox.select().where((Outbox.state == FAILED) | stale_notice, old, Outbox.series.is_null())):
        discard(row, now)
