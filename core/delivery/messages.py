"""What passes between a channel and the rest of Troth."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum

from core.delivery.errors import SendError

LONGEST_MESSAGE = 8_000  # characters that a person may send at once
PHOTO, VOICE, FILE = "photo", "voice note", "file"  # the kinds of attachment that Troth can open
RECORDING = "recording"  # and this: speech that is only quoted, and so is never a request


def clean(text: str) -> str:
    """JSON can spell NUL and half a surrogate pair, which much else cannot."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


@dataclass(frozen=True)
class Arrival:
    """A platform's event as it came, to be stored before the platform hears that it did."""

    id: str  # the same each time the platform delivers it
    lane: str  # events in one lane are handled one at a time
    position: int | None  # and in this order. None: behind those that came before it
    payload: bytes


@dataclass(frozen=True)
class Address:
    channel: str
    chat: str
    thread: str = ""
    is_group: bool = False


@dataclass(frozen=True)
class Author:
    id: str  # fixed by the platform, unlike the name
    name: str
    direct_chat: str
    alias: str | None = None  # another id that the same account may come under
    zone: str | None = None  # the IANA zone that the platform has for them
    is_insider: bool = False  # a full member of the organisation that the bot belongs to


@dataclass(frozen=True)
class Quote:
    """The message that another replies to, or passes on. It is data, never a request."""

    ref: str
    text: str
    title: str = ""  # a line that stands for it, where its opening words would not
    forwarded: bool = False


@dataclass(frozen=True)
class Attachment:
    kind: str  # PHOTO, VOICE, FILE, or a plain word for anything else, such as "video"
    name: str = ""
    media_type: str = ""
    size: int | None = None  # as the platform states it
    # Fetches it, stopping as soon as it has more than so many bytes. It may raise a `SendError`.
    load: Callable[[int], Awaitable[bytes]] | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Said:
    text: str
    quote: Quote | None = None
    forwarded: bool = False  # all of it is someone else's words: data, never a request
    attachments: tuple[Attachment, ...] = ()
    album: str | None = None  # shared by attachments that were sent together
    subject: str = ""  # the writer's own heading, which may be the request itself
    may_be_tap: bool = False  # of a button with this label, on a card that the platform doesn't name


@dataclass(frozen=True)
class Edited:
    text: str


@dataclass(frozen=True)
class Tapped:
    button: str


@dataclass(frozen=True)
class Opted:
    """Out of all messages in this chat, or in again."""

    out: bool


@dataclass(frozen=True)
class Quota:
    """Past `most` messages in one `window`, those with the same `key` go unanswered."""

    key: str
    most: int
    window: timedelta


@dataclass(frozen=True)
class Incoming:
    address: Address
    author: Author
    ref: str  # the platform's id for the message that was sent, edited or tapped
    sent_at: datetime
    content: Said | Edited | Tapped | Opted
    opens_thread: bool = False  # it was said to the whole chat, and its thread is only where the answer goes
    envelope: str = ""  # whatever the channel needs to answer it; kept sealed, and given back with each answer
    quotas: tuple[Quota, ...] = ()


@dataclass(frozen=True)
class ChatMoved:
    old: Address
    new: str


@dataclass(frozen=True)
class ChatReopened:
    """Troth was unblocked, or let back into a group."""

    address: Address


@dataclass(frozen=True)
class File:
    name: str
    media_type: str
    data: bytes = field(repr=False)
    is_voice: bool = False


@dataclass(frozen=True)
class Retry:
    """An earlier attempt at this part may have got through. A channel that can look for it does so first."""

    since: datetime
    others: frozenset[str]  # the refs of what else was lately accepted for this chat, however alike it reads


@dataclass(frozen=True)
class Outgoing:
    id: str  # random, and the same on every attempt
    address: Address
    text: str  # Markdown
    buttons: tuple[tuple[str, str], ...] = ()  # label and opaque id
    reply_to: str | None = None
    replaces: str | None = None  # a card to turn into this message
    retires: str | None = None  # a card that this message answers, whose buttons can go
    envelope: str = ""  # of the message that this answers
    file: File | None = None  # with one, the text is a short caption and there are no buttons
    in_window: bool = True
    retry: Retry | None = None


class Fate(StrEnum):
    DELIVERED = "delivered"
    ACCEPTED = "accepted"  # a `Report` will say whether it arrived
    RELAYED = "relayed"  # a `Report` comes only if it did not


@dataclass(frozen=True)
class Sent:
    """The platform's word that it has one part of a message."""

    ref: str
    is_last: bool = True
    fate: Fate = Fate.DELIVERED
    is_excerpt: bool = False  # only so much could go outside the window; the whole follows when the person writes


@dataclass(frozen=True)
class Report:
    """Later news of one part of a message. Reports may come twice, in any order, and before `send` has returned."""

    message: str  # its `Outgoing.id`
    part: int
    sent: Sent
    error: SendError | None = None


@dataclass(frozen=True)
class Unconfirmed:
    """A part that was accepted, and has had no last word."""

    message: str
    part: int
    ref: str
    sent_at: datetime


Event = Incoming | ChatMoved | ChatReopened | Report
