"""What a handler is given: who said what, where and when, and a way to answer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from core.agent.claims import Fact
from core.delivery import outbox
from core.delivery.cards import Face
from core.delivery.channel import Channel
from core.delivery.chats import Place
from core.delivery.markdown import escape
from core.delivery.messages import Incoming, Said, Tapped
from core.delivery.outbox import Message
from core.errors import Refusal
from core.people import accounts
from core.people.roles import Caller
from core.store import savepoint
from models.delivery import Card
from models.people import Person


@dataclass(frozen=True)
class Install:
    """What handlers may know of the running program."""

    default_zone: ZoneInfo
    channels: Mapping[str, Channel]
    model_name: str | None


@dataclass
class Turn:
    """Lives inside one transaction: what a handler changes and what it says are committed together."""

    install: Install
    incoming: Incoming
    caller: Caller
    now: datetime
    replied_to: Card | None = None
    answering: Card | None = None  # the card whose button is being handled; the next thing said takes its place
    done: Sequence[Fact] = ()  # what the model's tools have done so far in this turn

    @property
    def person(self) -> Person:
        return self.caller.person

    @property
    def place(self) -> Place:
        return self.caller.place

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.person.zone) if self.person.zone else self.install.default_zone

    @property
    def asked_at(self) -> datetime:
        """When the message was sent, on the person's own clock. "In 10 minutes" counts from here."""
        return self.incoming.sent_at.astimezone(self.zone)

    @property
    def said(self) -> Said | None:
        return self.incoming.content if isinstance(self.incoming.content, Said) else None

    def say(self, markdown: str, face: Face | None = None, *, once: str | None = None) -> None:
        message = Message(markdown, face, once=once)
        card, self.answering = self.answering, None
        if card is not None and isinstance(self.incoming.content, Tapped):
            message = replace(message, replaces=self.incoming.ref)
        else:
            # Someone who typed their answer is looking at the foot of the chat, not at the card.
            reply_to = self.incoming.ref if self.caller.in_group else None
            message = replace(message, reply_to=reply_to, retires=card.ref if card else None)
        outbox.post(self.place, message, self.now, person=self.person)

    @contextmanager
    def refusals_said(self) -> Iterator[None]:
        """If a `Refusal` is raised inside, undo what was done there and tell the person why."""
        try:
            with savepoint():
                yield
        except Refusal as refusal:
            self.answering = None
            self.say(escape(str(refusal)))

    def in_private(self) -> "Turn":
        """This turn, as if it had come in the person's direct chat."""
        account = accounts.find(self.incoming.address.channel, self.incoming.author.id)
        assert account is not None
        return Turn(self.install, self.incoming, Caller(self.person, Place(account.chat)), self.now)

    def step_aside(self) -> "Turn":
        """For a private matter: if it was raised in a group, say so there and go on in the direct chat."""
        if not self.caller.in_group:
            return self
        self.say("I've answered you in private.")
        return self.in_private()


def tell(person: Person, message: Message, now: datetime) -> None:
    """Write to someone in each of their direct chats."""
    for place in accounts.direct_places(person):
        once = message.once and f"{message.once}:{place.chat.id}"
        outbox.post(place, replace(message, once=once), now, person=person)


def name_of(person: Person) -> str:
    return f"**{escape(person.name)}**"


def shorten(text: str, longest: int) -> str:
    """One line, for lists and labels."""
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1].rstrip() + "…"
