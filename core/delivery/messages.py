"""What passes between a channel and the rest of Troth."""

import re
from dataclasses import dataclass
from datetime import datetime

LONGEST_MESSAGE = 8_000  # characters that a person may send at once


def clean(text: str) -> str:
    """JSON can spell NUL and half a surrogate pair, which much else cannot."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


@dataclass(frozen=True)
class Arrival:
    """A platform's event as it came, to be stored before the platform hears that it did."""

    id: str  # the same each time the platform delivers it
    lane: str  # events in one lane are handled one at a time
    position: int  # and in this order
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


@dataclass(frozen=True)
class Quote:
    """The message that another replies to."""

    ref: str
    text: str


@dataclass(frozen=True)
class Said:
    text: str
    quote: Quote | None = None
    forwarded: bool = False  # someone else's words: data, never a request
    attachment: str | None = None  # the kind of thing that came with the text, such as "photo"
    album: str | None = None  # shared by attachments that were sent together


@dataclass(frozen=True)
class Edited:
    text: str


@dataclass(frozen=True)
class Tapped:
    button: str


@dataclass(frozen=True)
class Incoming:
    address: Address
    author: Author
    ref: str  # the platform's id for the message that was sent, edited or tapped
    sent_at: datetime
    content: Said | Edited | Tapped


@dataclass(frozen=True)
class ChatMoved:
    old: Address
    new: str


@dataclass(frozen=True)
class ChatReopened:
    """Troth was unblocked, or let back into a group."""

    address: Address


Event = Incoming | ChatMoved | ChatReopened


@dataclass(frozen=True)
class Outgoing:
    address: Address
    text: str  # Markdown
    buttons: tuple[tuple[str, str], ...] = ()  # label and opaque id
    reply_to: str | None = None
    replaces: str | None = None  # a card to turn into this message
    retires: str | None = None  # a card that this message answers, whose buttons can go


@dataclass(frozen=True)
class Sent:
    """The platform's word that it has one part of a message."""

    ref: str
    is_last: bool = True
